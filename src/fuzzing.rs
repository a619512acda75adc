//! What the targets in `fuzz/` hold to be true of any bytes.

use std::{
    io::{self, Seek, Write},
    num::NonZero,
};

use bstr::ByteSlice;

use crate::{
    Engine, Puzzle,
    batch::{Plan, Run},
    bits::SimdLevel,
    input::{Access, Input, Packing},
    puzzles::Solver,
    text::blank,
};

/// The vector path takes only what the tolerant parser takes, and answers as the reference does.
pub fn parser(puzzle: Puzzle, text: &[u8]) {
    let reference = |text: &[u8]| puzzle.rules().parse(text).map(|parsed| parsed.case.answer());
    let expected = reference(text);
    for level in SimdLevel::available() {
        let mut solver = Solver::new(puzzle, Engine::Fast, level);
        if let Some((answer, len)) = solver.solve_clean(text) {
            assert_eq!(reference(&text[..len]), Ok(answer), "{level}");
        }
        assert_eq!(solver.solve(text).map(|parsed| parsed.case), expected, "{level}");
    }
    // This also places the fault, and cuts its excerpt.
    let answer = crate::solve(puzzle, text);
    assert!(text.contains(&b'$') || answer.ok() == expected.ok());
}

/// A file and a pipe give the same outcomes under any cut, and those of a plain split at the `$` lines.
pub fn scanner(chunk_len: u8, text: &[u8]) {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text).unwrap();
    let mut stored = || file.rewind().and_then(|()| Input::from_file(file.try_clone()?, Access::Map));
    let Ok(input) = stored() else { return };
    let is_plain = input.packing == Packing::Plain;
    let Ok((puzzle, uncut)) = outcomes(input, &Plan::default()) else { return };

    let cut =
        Plan { threads: NonZero::new(1), chunk_len: Some(1 + usize::from(chunk_len)), ..Plan::default() };
    for input in [stored(), Input::from_reader(io::Cursor::new(text.to_vec()))] {
        assert_eq!(outcomes(input.unwrap(), &cut).unwrap(), (puzzle, uncut.clone()));
    }

    let mut cases = vec![Vec::new()];
    for line in text.lines_with_terminator() {
        match blank::trim(line.strip_suffix(b"\n").unwrap_or(line)) {
            b"$" => cases.push(Vec::new()),
            _ => cases.last_mut().unwrap().extend(line),
        }
    }
    if is_plain && cases.len() > 1 {
        cases.pop_if(|last| puzzle.rules().is_blank(last));
        let expected = cases.iter().map(|case| puzzle.rules().parse(case).ok().map(|it| it.case.answer()));
        assert_eq!(
            Vec::from_iter(uncut.into_iter().map(|(_, result)| result.ok())),
            Vec::from_iter(expected)
        );
    }
}

/// An offset, and the answer or the message.
type Outcome = (u64, Result<u64, String>);

fn outcomes(input: Input, plan: &Plan) -> io::Result<(Puzzle, Vec<Outcome>)> {
    let run = Run::start(input, plan, Solver::fast)?;
    let (puzzle, mut all) = (run.puzzle, Vec::new());
    for batch in run {
        all.extend(
            batch?.into_outcomes().map(|case| (case.offset, case.result.map_err(|bad| bad.to_string()))),
        );
    }
    Ok((puzzle, all))
}

#[test]
fn the_samples_and_their_beginnings_hold() {
    for &puzzle in Puzzle::ALL {
        let sample = std::fs::read(format!("data/{puzzle}.in")).unwrap();
        for len in 0..=sample.len() {
            parser(puzzle, &sample[..len]);
            scanner(len as u8 % 7, &sample[..len]);
        }
    }
}
