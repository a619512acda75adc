//! What every program in a race must solve in each round.

use std::{collections::BTreeMap, fs::File, io};

use crate::{
    Puzzle,
    judge::{Program, Trial},
    puzzles::{Dice, Form},
};

/// The most that a sample holds.
const MAX_SAMPLE_CASES: usize = 1000;
const MAX_SAMPLE_BYTES: usize = 32 << 20;

pub(crate) struct RoundInputs {
    /// Each is one run.
    pub(super) runs: Vec<RunInput>,
    /// Where the runs are single cases: a case that takes no time to solve.
    pub(super) start_up: Option<RunInput>,
}

pub(super) enum RunInput {
    Dump { file: File, bytes: u64, answers: Vec<u64> },
    Case { number: u64, text: Vec<u8>, answer: u64 },
}

impl RoundInputs {
    pub(crate) fn of_dump(file: File, answers: Vec<u64>) -> io::Result<Self> {
        let bytes = file.metadata()?.len();
        Ok(Self { runs: vec![RunInput::Dump { file, bytes, answers }], start_up: None })
    }

    pub(crate) fn cases(&self) -> usize {
        self.runs
            .iter()
            .map(|task| if let RunInput::Dump { answers, .. } = task { answers.len() } else { 1 })
            .sum()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.runs.iter().map(RunInput::bytes).sum()
    }
}

impl RunInput {
    fn bytes(&self) -> u64 {
        match self {
            Self::Dump { bytes, .. } => *bytes,
            Self::Case { text, .. } => text.len() as u64,
        }
    }

    pub(super) fn run(&self, program: &Program) -> io::Result<Trial> {
        let (mut trial, number) = match self {
            Self::Dump { file, answers, .. } => return program.run_alone(file, answers),
            Self::Case { number, text, answer } => (program.run_alone_on_text(text, &[*answer])?, *number),
        };
        // To the program it was the first case.
        trial.tally.first_missing = trial.tally.first_missing.and(Some(number));
        trial.tally.examples.iter_mut().for_each(|difference| difference.case = number);
        Ok(trial)
    }
}

/// Draws cases from all over a dump: each gets a lot, and the lowest lots stay.
pub(super) struct Sampler {
    puzzle: Puzzle,
    dice: Dice,
    seen: u64,
    bytes: usize,
    kept: BTreeMap<(usize, u64), (Vec<u8>, u64)>,
    /// The lowest lot that did not fit.
    too_high: usize,
}

impl Sampler {
    pub(crate) fn new(puzzle: Puzzle) -> Self {
        Self { puzzle, dice: Dice::new(1, 0), seen: 0, bytes: 0, kept: BTreeMap::new(), too_high: usize::MAX }
    }

    /// Takes the next case, in the judge's spelling and without its `$`.
    pub(crate) fn push(&mut self, text: &[u8], answer: u64) {
        self.seen += 1;
        let lot = self.dice.below(usize::MAX);
        if lot < self.too_high {
            self.bytes += text.len();
            self.kept.insert((lot, self.seen), (text.to_vec(), answer));
        }
        while (self.kept.len() > MAX_SAMPLE_CASES || self.bytes > MAX_SAMPLE_BYTES && self.kept.len() > 1)
            && let Some(((lot, _), (text, _))) = self.kept.pop_last()
        {
            (self.bytes, self.too_high) = (self.bytes - text.len(), lot);
        }
    }

    /// The cases are in a random order, so the first few are a sample too.
    pub(crate) fn into_inputs(self) -> RoundInputs {
        let (puzzle, form) = (self.puzzle, Form::of_judge(self.puzzle));
        let task = |number, text: Vec<u8>, answer| RunInput::Case {
            number,
            text: [&text, form.closer()].concat(),
            answer,
        };
        let written = puzzle.judging().suite().iter().filter(|test| test.is_written());
        let smallest = written.flat_map(|test| test.cases(puzzle, 1)).min_by_key(|case| case.text().len());
        RoundInputs {
            runs: self
                .kept
                .into_iter()
                .map(|((_, number), (text, answer))| task(number, text, answer))
                .collect(),
            start_up: smallest.map(|case| task(1, case.text(), case.answer())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_cases_of_a_sample_come_from_all_over_the_dump() {
        let mut sampler = Sampler::new(Puzzle::ALL[0]);
        (1..=100_000).for_each(|number| sampler.push(b"case\n", number));
        let inputs = sampler.into_inputs();
        assert_eq!(inputs.cases(), MAX_SAMPLE_CASES);
        let mut quarters = [0; 4];
        for task in &inputs.runs[..200] {
            let RunInput::Case { number, answer, .. } = task else { panic!("a sample has cases") };
            assert_eq!(number, answer);
            quarters[(*number as usize - 1) / 25_000] += 1;
        }
        assert!(quarters.iter().all(|count| (30..=70).contains(count)), "{quarters:?}");
    }
}
