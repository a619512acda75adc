//! Tests the solving of many tiny grids at once against the reference, at every SIMD level that the CPU has.

use bstr::ByteSlice;

use super::{engines::with_fast_solvers, random_case};
use crate::{
    bits::tiny::{TINY_READ_LEN, TinyGrids},
    puzzles::*,
    text::{Cell, Grid, dollar},
};

pub(crate) const GRID_PUZZLES: [Puzzle; 2] = [Puzzle::Killbots, Puzzle::Fenceposts];

/// Makes the text of a random grid, with its `$` line.
fn grid_of(puzzle: Puzzle, rows: usize, cols: usize, rng: &mut Rng) -> Vec<u8> {
    let symbols: &[u8] = match puzzle {
        Puzzle::Killbots => rng.pick(&[&b"..++##*"[..], b".......+#", b"......................+#"]),
        _ => rng.pick(&[&b"|-#"[..], b"|-", b"|-----", b"|||||-"]),
    };
    let (mut grid, mut text) = (Grid::from_fn(rows, cols, |_| rng.pick(symbols)), Vec::new());
    if puzzle == Puzzle::Killbots {
        grid[Cell::new(rng.below(rows), rng.below(cols))] = b'@';
    }
    grid.write(&mut text);
    [&text[..], b"$\n"].concat()
}

pub(crate) fn tiny_case(puzzle: Puzzle, rng: &mut Rng) -> Vec<u8> {
    if rng.one_in(4) {
        return [&random_case(puzzle, rng.below(1 << 30) as u64, &(1..=8)).text()[..], b"$\n"].concat();
    }
    grid_of(puzzle, 1 + rng.below(8), 1 + rng.below(8), rng)
}

/// Cases that are too large, untidy or bad, each with its `$` line.
pub(crate) fn other_cases(puzzle: Puzzle, rng: &mut Rng) -> Vec<Vec<u8>> {
    let mut cases = Vec::from(
        [(9, 1), (1, 9), (9, 8), (8, 9), (1, 127), (20, 20)]
            .map(|(rows, cols)| grid_of(puzzle, rows, cols, rng)),
    );
    let good = grid_of(puzzle, 3, 3, rng);
    let changes =
        [("\n", "#\n"), ("\n", "\r\n"), ("\n$", "?\n$"), ("\n$", "\n\n$"), ("$", "$ "), ("\n", "\n@@@\n")];
    cases.extend(changes.map(|(from, to)| good.replacen(from, to, 1)));
    cases.extend([[&b"Next case\n"[..], &good].concat(), b"$\n".into(), b"...\n$\n".into()]);
    cases
}

/// Returns where the accepted grids start. Each is checked against the tolerant parser and the reference.
fn taken(puzzle: Puzzle, text: &[u8]) -> Vec<usize> {
    let (mut grids, mut widest) = (TinyGrids::default(), None);
    with_fast_solvers(puzzle, |solver, level| {
        solver.solve_tiny(text, &mut grids);
        assert_eq!(
            widest.get_or_insert_with(|| grids.all().to_vec()),
            grids.all(),
            "{level}\n{}",
            text.as_bstr()
        );
    });
    for grid in grids.all() {
        let (lines, below) = text[grid.start.into()..].split_at(grid.len.into());
        let case = puzzle.rules().parse(lines).unwrap_or_else(|_| panic!("{}", lines.as_bstr())).case;
        let counts = (0..puzzle.rules().counts().len()).map(|index| case.count(index));
        let expected = Vec::from_iter([case.answer()].into_iter().chain(counts));
        assert_eq!(grid.tallies.map(u64::from)[..expected.len()], expected, "{}", lines.as_bstr());
        assert_eq!(Size { rows: grid.rows.into(), cols: grid.cols.into() }, case.size());
        assert_eq!(dollar::next(below), Some(0..grid.terminator_len.into()));
        assert_eq!(grid.terminator_len == 2, lines == case.text());
    }
    Vec::from_iter(grids.all().iter().map(|grid| grid.start.into()))
}

/// The dump, with enough after it that all cases are in reach, and where each starts.
fn dump(cases: &[Vec<u8>]) -> (Vec<u8>, Vec<usize>) {
    let starts = cases.iter().scan(0, |at, case| Some(std::mem::replace(at, *at + case.len())));
    ([cases.concat(), vec![b'#'; TINY_READ_LEN]].concat(), starts.collect())
}

#[test]
fn tiny_grids_of_every_size_and_line_end_agree() {
    for (puzzle, seed) in GRID_PUZZLES.into_iter().flat_map(|puzzle| (0..60).map(move |seed| (puzzle, seed)))
    {
        let (mut rng, end) = (Rng::new(seed, 0), ["\n", "\r\n", " \n", "\t \r\n"][seed as usize % 4]);
        let cases =
            (0..64).map(|size| grid_of(puzzle, 1 + size / 8, 1 + size % 8, &mut rng).replace("\n", end));
        let (text, starts) = dump(&Vec::from_iter(cases));
        assert_eq!(taken(puzzle, &text), starts);
    }
}

#[test]
fn tiny_grids_agree_however_many_lanes_the_last_ones_fill() {
    for puzzle in GRID_PUZZLES {
        let mut rng = Rng::new(1, 0);
        for count in (0..=17).chain([255, 256, 257]) {
            let cases = (0..count).map(|_| {
                if count < 255 { tiny_case(puzzle, &mut rng) } else { grid_of(puzzle, 3, 4, &mut rng) }
            });
            let (text, starts) = dump(&Vec::from_iter(cases));
            assert_eq!(taken(puzzle, &text), starts[..count.min(256)]);
        }
    }
}

#[test]
fn another_case_in_any_lane_is_left_out_and_takes_no_tiny_grid_with_it() {
    for puzzle in GRID_PUZZLES {
        let mut rng = Rng::new(2, 0);
        for (other, lane) in
            other_cases(puzzle, &mut rng).iter().flat_map(|other| (0..=9).map(move |lane| (other, lane)))
        {
            let mut cases = Vec::from_iter((0..11).map(|_| tiny_case(puzzle, &mut rng)));
            cases.insert(lane, other.clone());
            let (text, starts) = dump(&cases);
            let found = taken(puzzle, &text);
            assert!(!found.contains(&starts[lane]), "{}", other.as_bstr());
            // Another line end after the `$` hides the next case. In the first case it sets the line end of all.
            let hidden = if other.ends_with(b"$\n") {
                lane
            } else if lane == 0 {
                11
            } else {
                lane + 1
            };
            assert!(starts[..lane].iter().chain(&starts[hidden + 1..]).all(|start| found.contains(start)));
        }
    }
}

#[test]
fn every_byte_of_a_tiny_grid_is_checked() {
    for (puzzle, end) in GRID_PUZZLES.into_iter().flat_map(|puzzle| ["\n", "\r\n"].map(|end| (puzzle, end))) {
        let mut rng = Rng::new(3, 0);
        let first = grid_of(puzzle, 1, 1, &mut rng).replace("\n", end);
        for (rows, cols) in [(1, 1), (3, 2), (2, 8), (8, 8)] {
            let case = grid_of(puzzle, rows, cols, &mut rng).replace("\n", end);
            for (at, &byte) in
                (0..case.len()).flat_map(|at| b"\0\n\r $@#;\xab".iter().map(move |byte| (at, byte)))
            {
                let mut damaged = case.clone();
                damaged[at] = byte;
                assert_eq!(taken(puzzle, &dump(&[first.clone(), damaged]).0)[0], 0);
            }
        }
    }
}

#[test]
fn tiny_grids_near_the_end_of_the_text_are_left_out() {
    for puzzle in GRID_PUZZLES {
        let mut rng = Rng::new(4, 0);
        let (text, starts) = dump(&Vec::from_iter((0..6).map(|_| tiny_case(puzzle, &mut rng))));
        for len in 0..=text.len() {
            let in_reach = starts.iter().copied().filter(|start| start + TINY_READ_LEN <= len);
            assert_eq!(taken(puzzle, &text[..len]), Vec::from_iter(in_reach));
        }
    }
}
