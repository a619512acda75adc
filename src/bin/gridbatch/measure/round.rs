//! What every program in a comparison must solve in each round.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    ops::ControlFlow,
    sync::Arc,
};

use gridbatch::{
    Puzzle, Solver,
    internal::{BatchNeeds, Form, InputInfo, Plan, PuzzleExt, Rng},
};

use super::{BenchError, Workload};
use crate::{
    extract::{CaseCopy, TopCases},
    judge::{CleanCases, Program, RunResult, cannot_copy, temporary_file},
};

const MAX_SAMPLE_CASES: u64 = 1000;

/// A sample of large cases has fewer of them, so that it is about this size.
const SAMPLE_BYTES: u64 = 32 << 20;

pub(crate) struct RoundInputs {
    /// A program is started once for each of these.
    pub(super) runs: Vec<RunInput>,
    /// A case that takes no time to solve, and so shows a program's start-up time. Only a sample has one.
    pub(super) start_up: Option<RunInput>,
}

/// The input of one run, with the right answers.
pub(super) enum RunInput {
    Dump { file: File, bytes: u64, answers: Vec<u64> },
    Case { number: u64, text: Vec<u8>, answer: u64 },
}

impl RoundInputs {
    /// The whole workload in one run. A plain dump is given as it is; anything else is unpacked, and joined into one.
    pub(super) fn whole(workload: &Workload, puzzle: Puzzle) -> Result<Self, BenchError> {
        let (plain, mut answers) = (workload.plain_file()?, Vec::new());
        let mut copy = BufWriter::new(temporary_file()?);
        read_cases(workload, puzzle, plain.is_none(), |_, cases| {
            answers.extend(&cases.answers);
            let mut parts = cases.iter().flat_map(|(text, _)| [text, Form::Dump.terminator()]);
            parts.try_for_each(|part| copy.write_all(part)).map_err(cannot_copy)
        })?;
        let file = plain.map_or_else(|| copy.into_inner().map_err(|error| cannot_copy(error.into())), Ok)?;
        let bytes = file.metadata()?.len();
        Ok(Self { runs: vec![RunInput::Dump { file, bytes, answers }], start_up: None })
    }

    /// A random sample of the cases, one in each run. Their order is random too, so the first few are also a sample.
    pub(super) fn sample(
        workload: &Workload,
        puzzle: Puzzle,
        mean_case_bytes: u64,
    ) -> Result<Self, BenchError> {
        let len = (SAMPLE_BYTES / mean_case_bytes).clamp(1, MAX_SAMPLE_CASES);
        let (mut top, mut rng, mut label) = (TopCases::new(len as usize), Rng::new(1, 0), 0);
        read_cases(workload, puzzle, true, |info, cases| {
            for (text, _) in cases.iter() {
                label += 1;
                top.offer(CaseCopy { info, label, is_bad: false, text }, rng.below(usize::MAX) as u64);
            }
            Ok(())
        })?;

        let input = |number, text: &[u8], answer| RunInput::Case {
            number,
            text: [text, Form::of_judge(puzzle).terminator()].concat(),
            answer,
        };
        let (mut solver, mut runs) = (Solver::new(puzzle), Vec::new());
        for CaseCopy { info, label, text, .. } in top.cases() {
            let answer = solver.solve(text).map_err(|bad| BenchError::BadCase(info.name.clone(), bad))?;
            runs.push(input(label, text, answer));
        }
        runs.sort_by_cached_key(|_| rng.below(usize::MAX));

        let smallest = puzzle.judging().written_runs().flatten().min_by_key(|case| case.text().len());
        Ok(Self { runs, start_up: smallest.map(|case| input(1, &case.text(), case.answer())) })
    }

    pub(crate) fn cases(&self) -> usize {
        self.runs.iter().map(RunInput::cases).sum()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.runs.iter().map(RunInput::bytes).sum()
    }
}

impl RunInput {
    fn cases(&self) -> usize {
        match self {
            Self::Dump { answers, .. } => answers.len(),
            Self::Case { .. } => 1,
        }
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::Dump { bytes, .. } => *bytes,
            Self::Case { text, .. } => text.len() as u64,
        }
    }

    pub(super) fn run(&self, program: &Program) -> io::Result<RunResult> {
        let (mut result, number) = match self {
            Self::Dump { file, answers, .. } => return program.run_alone(file, answers),
            Self::Case { number, text, answer } => (program.run_alone_on_text(text, &[*answer])?, *number),
        };
        // The program saw it as case 1, but the user knows it by its number in the workload.
        result.tally.first_missing = result.tally.first_missing.and(Some(number));
        result.tally.examples.iter_mut().for_each(|difference| difference.case = number);
        Ok(result)
    }
}

/// Gives `take` all cases of the workload, which must be of one puzzle.
fn read_cases(
    workload: &Workload,
    puzzle: Puzzle,
    needs_text: bool,
    mut take: impl FnMut(&Arc<InputInfo>, &CleanCases) -> io::Result<()>,
) -> Result<(), BenchError> {
    let plan = Plan { needs: BatchNeeds { text: needs_text, ..BatchNeeds::default() }, ..Plan::default() };
    workload.read(plan, CleanCases::of, |info, cases| {
        if info.puzzle != puzzle && !cases.answers.is_empty() {
            let found = info.puzzle;
            let fault =
                format!("found {found} after {puzzle}, but rivals get one puzzle; --glob picks files");
            return Err(BenchError::Unreadable(info.name.clone(), io::Error::other(fault)));
        }
        take(info, &cases)?;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_cases_of_a_sample_come_from_all_over_the_dump() {
        // Case N is a Killbots grid whose width tells N modulo 7.
        let case = |number: u64| format!("@{}+\n$\n", ".".repeat(number as usize % 7));
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(String::from_iter((1..=20_000).map(case)).as_bytes()).unwrap();
        let workload = Workload {
            name: "dump".into(),
            members: Default::default(),
            generated: Some(file),
            puzzle: Some(Puzzle::Killbots),
            simd: Default::default(),
            access: Default::default(),
        };
        let inputs = RoundInputs::sample(&workload, Puzzle::Killbots, 8).unwrap();
        assert_eq!(inputs.cases() as u64, MAX_SAMPLE_CASES);
        let mut quarters = [0; 4];
        for input in &inputs.runs[..200] {
            let RunInput::Case { number, text, .. } = input else { panic!("a sample has cases") };
            assert_eq!(text, case(*number).as_bytes());
            quarters[(*number as usize - 1) / 5000] += 1;
        }
        assert!(quarters.iter().all(|count| (30..=70).contains(count)), "{quarters:?}");

        let of_large_cases = RoundInputs::sample(&workload, Puzzle::Killbots, SAMPLE_BYTES / 5).unwrap();
        assert_eq!(of_large_cases.cases(), 5);
    }
}
