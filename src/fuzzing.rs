//! What the targets in `fuzz/` hold to be true of any bytes.

use std::{
    io::{self, Write},
    num::NonZero,
};

use bstr::ByteSlice;

use crate::{
    Engine, Puzzle,
    batch::{Batch, BatchRun, Plan},
    bits::SimdLevel,
    compression::{Format, Stream},
    input::{CaseLimit, ReadMode, Sources},
    internal::MemberFilter,
    parallel::Pool,
    puzzles::Solver,
    text::blank,
};

/// The vector path takes only what the tolerant parser takes, and answers as the reference does.
pub fn parser(puzzle: Puzzle, text: &[u8]) {
    let reference =
        |text: &[u8]| puzzle.rules().parse(text).map(|parsed| (parsed.case.answer(), parsed.skipped));
    let expected = reference(text);
    for level in SimdLevel::available() {
        let mut solver = Solver::with_engine(puzzle, Engine::Fast, level);
        if let Some(solved) = solver.solve_fast(text) {
            assert_eq!(reference(&text[..solved.lines.end]), Ok((solved.answer, solved.skipped)), "{level}");
        }
        assert_eq!(
            solver.solve_tolerantly(text).map(|parsed| (parsed.case, parsed.skipped)),
            expected,
            "{level}"
        );
    }
    // This also places the fault, and cuts its excerpt.
    let answer = crate::solve(puzzle, text);
    assert!(text.contains(&b'$') || answer.ok() == expected.ok().map(|(answer, _)| answer));
}

/// A file and a pipe give the same records under any cut and any limit, and those of a plain split at the `$` lines.
pub fn scanner(block_len: u8, text: &[u8]) {
    if Format::of(&mut Stream::new(text)) != Format::Plain {
        return;
    }
    let file = saved(text);
    let limit = if block_len < 128 { CaseLimit::default() } else { CaseLimit(block_len.into()) };
    let plan = Plan { keep_going: true, limit, ..Plan::default() };
    let read =
        |sources, plan: &Plan| Vec::from_iter(records(sources, plan).into_iter().map(|record| record.case));
    let stored = || Sources::list(&[file.path().into()], MemberFilter::Inputs);
    let uncut = read(stored(), &Plan { engine: Engine::Reference, ..plan.clone() });

    let cut =
        Plan { pool: Pool::new(NonZero::new(1)), block_len: Some(1 + usize::from(block_len % 128)), ..plan };
    assert_eq!(read(stored(), &cut), uncut);
    assert_eq!(read(stored(), &Plan { access: ReadMode::Read, ..cut.clone() }), uncut);
    assert_eq!(read(Sources::of_reader(io::Cursor::new(text.to_vec())), &cut), uncut);

    let mut cases = vec![Vec::new()];
    for line in text.lines_with_terminator() {
        match blank::trim(line.strip_suffix(b"\n").unwrap_or(line)) {
            b"$" => cases.push(Vec::new()),
            _ => cases.last_mut().unwrap().extend(line),
        }
    }
    if let Some(first) = uncut.first().filter(|_| cases.len() > 1 && block_len < 128) {
        let rules = first.as_ref().unwrap().puzzle.rules();
        let answer = |case: &Vec<u8>| rules.parse(case).ok().map(|it| it.case.answer());
        let unclosed = cases.pop().filter(|last| !rules.is_blank(last));
        let last = unclosed.map(|last| answer(&last).filter(|_| rules.states_case_len()));
        let expected = cases.iter().map(answer).chain(last);
        assert_eq!(
            Vec::from_iter(uncut.into_iter().map(|case| case.unwrap().result.ok())),
            Vec::from_iter(expected)
        );
    }
}

/// Any bytes can be walked as an archive, and one that is read without an error reads the same on any threads.
pub fn members(stored: &[u8]) {
    let file = saved(stored);
    let read = |threads, block_len| {
        let plan = Plan {
            pool: Pool::new(NonZero::new(threads)),
            block_len,
            limit: CaseLimit(1 << 16),
            ..Plan::default()
        };
        records(Sources::list(&[file.path().into()], MemberFilter::Inputs), &plan)
    };
    let (alone, shared) = (read(1, None), read(2, Some(61)));
    let is_sound = |records: &[Record]| records.iter().all(|record| record.case.is_ok());
    assert_eq!(is_sound(&alone), is_sound(&shared));
    assert!(!is_sound(&alone) || alone == shared);
}

pub(crate) fn saved(bytes: &[u8]) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) member: Option<std::path::PathBuf>,
    /// The case, or the error that ended the input.
    pub(crate) case: Result<CaseRecord, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CaseRecord {
    pub(crate) puzzle: Puzzle,
    pub(crate) number: Option<u64>,
    pub(crate) offset: u64,
    /// The answer, or the message.
    pub(crate) result: Result<u64, String>,
}

pub(crate) fn records(sources: Sources, plan: &Plan) -> Vec<Record> {
    let outcomes = |batch: &Batch| {
        let outcomes = batch.rows().map(|row| CaseRecord {
            puzzle: batch.info.puzzle,
            number: batch.cases_before.map(|before| before + row.place),
            offset: row.offset,
            result: row.bad().map_or(Ok(row.answer()), |bad| Err(bad.to_string())),
        });
        Vec::from_iter(outcomes)
    };
    let mut plan = plan.clone();
    plan.needs.numbers = true;
    let (mut run, mut records) = (BatchRun::start(sources, plan, outcomes).unwrap(), Vec::new());
    while let Some(input) = run.next_input() {
        let (name, mut cases) = match input {
            Ok(info) => (info.name.clone(), Vec::new()),
            Err((name, error)) => (name, vec![Err(error.to_string())]),
        };
        while let Some(output) = run.next_part() {
            match output {
                Ok(output) => cases.extend(output.part.into_iter().map(Ok)),
                Err(error) => cases.push(Err(error.to_string())),
            }
        }
        records.extend(cases.into_iter().map(|case| Record { member: name.member.clone(), case }));
    }
    records
}

#[test]
fn the_samples_and_their_beginnings_hold() {
    for &puzzle in Puzzle::ALL {
        let sample = std::fs::read(format!("data/{puzzle}.in")).unwrap();
        for len in 0..=sample.len() {
            parser(puzzle, &sample[..len]);
            scanner(len as u8 % 7 + len as u8 % 2 * 128, &sample[..len]);
        }
    }
}
