//! Tests the fast solvers against their plain twins, at every SIMD level that the CPU has.

use std::{
    cell::RefCell,
    collections::HashMap,
    io::{self, Write},
    sync::LazyLock,
};

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select};

use super::{any_sides, random_case, seeded, word_edges};
use crate::{
    bits::SimdLevel,
    puzzles::{Rng, *},
    text::{Cell, Grid, MAX_SIDE},
};

/// Runs `check` on the solver of each SIMD level. All cases of a test share the solvers, so that what one case leaves
/// in a buffer meets the next.
pub(super) fn with_fast_solvers(puzzle: Puzzle, mut check: impl FnMut(&mut dyn FastSolver, SimdLevel)) {
    type Solvers = HashMap<(Puzzle, usize), Box<dyn FastSolver>>;
    static LEVELS: LazyLock<Vec<SimdLevel>> = LazyLock::new(|| SimdLevel::available().collect());
    thread_local!(static SOLVERS: RefCell<Solvers> = RefCell::default());
    SOLVERS.with_borrow_mut(|solvers| {
        for (index, &level) in LEVELS.iter().enumerate() {
            let solver =
                solvers.entry((puzzle, index)).or_insert_with(|| puzzle.rules().fast_solver(level.level));
            check(&mut **solver, level);
        }
    });
}

/// Another CPU tests other code, so a test run prints the levels that it covers. They must be all that the CPU has: with
/// a level missing, the other tests would pass without running its code.
#[test]
fn the_engine_tests_cover_every_simd_level_of_the_cpu() {
    let mut levels = Vec::new();
    with_fast_solvers(Puzzle::ALL[0], |_, level| levels.push(level.to_string()));
    // Unlike `eprintln!`, this is not captured by the test harness.
    let line = format!("the engine tests run at these SIMD levels: {}\n", levels.join(", "));
    io::stderr().write_all(line.as_bytes()).unwrap();

    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let expected = [
        ("avx512", is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("gfni")),
        ("avx2", is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2")),
        ("sse4.2", is_x86_feature_detected!("sse4.2")),
        ("sse2", true),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let expected = [("neon", cfg!(target_arch = "aarch64")), ("portable", !cfg!(target_arch = "aarch64"))];
    assert_eq!(levels, Vec::from_iter(expected.iter().filter(|(_, has)| *has).map(|(name, _)| *name)));
}

/// All that either engine can say of a case.
#[derive(Clone, Debug, PartialEq)]
struct Description {
    answer: u64,
    len: usize,
    size: Size,
    counts: Vec<u64>,
    is_tidy: bool,
    has_numbers_within_limits: bool,
}

impl Description {
    fn plain(puzzle: Puzzle, text: &[u8]) -> Option<Self> {
        let case = puzzle.rules().parse(text).ok()?.case;
        Some(Self {
            answer: case.answer(),
            len: text.len(),
            size: case.size(),
            counts: (0..puzzle.rules().counts().len()).map(|index| case.count(index)).collect(),
            is_tidy: case.text() == text,
            has_numbers_within_limits: case.past_judge_limit().is_none(),
        })
    }

    fn fast(puzzle: Puzzle, solver: &mut dyn FastSolver, text: &[u8]) -> Option<Self> {
        let (answer, len) = solver.solve(text)?;
        assert!(text[..len].ends_with(b"\n"));
        Some(Self {
            answer,
            len,
            size: solver.size(),
            counts: (0..puzzle.rules().counts().len()).map(|index| solver.count(index)).collect(),
            is_tidy: solver.is_tidy(&text[..len]),
            has_numbers_within_limits: solver.has_numbers_within_limits(),
        })
    }
}

const LINE_ENDS: [&str; 6] = ["\r\n", " \n", " \r\n", "\t\n", "  \t \n", "          \r\n"];

/// Gives other line ends to all lines, to a run of them, or to some.
fn padded(rng: &mut Rng, text: &[u8]) -> Vec<u8> {
    let count = text.lines().count();
    let run = if rng.one_in(2) { 0..count } else { rng.below(count)..rng.below(2 * count) };
    let (usual, varies) = (rng.pick(&LINE_ENDS), rng.one_in(4));
    let with_end = |(index, line): (usize, &[u8])| {
        let end = if varies { rng.pick(&LINE_ENDS) } else { usual };
        [line, if run.contains(&index) { end.as_bytes() } else { b"\n" }].concat()
    };
    text.lines().enumerate().flat_map(with_end).collect()
}

/// Compares the engines on a case in the judge's form, and on the same with other line ends. Each is tried alone, and
/// with more text after it.
fn assert_engines_agree(puzzle: Puzzle, text: &[u8]) {
    let tidy = Description::plain(puzzle, text).unwrap();
    let mut rng = Rng::new(tidy.answer, text.len() as u64);
    for spelling in [text.to_vec(), padded(&mut rng, text)] {
        let expected = Some(Description { len: spelling.len(), is_tidy: spelling == text, ..tidy.clone() });
        let gap = rng.pick(&["$\n", "$\r\n", "\n", "\r\n", " ", "\t"]);
        let followed = [&spelling, gap.as_bytes(), text].concat();
        with_fast_solvers(puzzle, |solver, level| {
            for text in [&spelling, &followed] {
                assert_eq!(Description::fast(puzzle, solver, text), expected, "{level}\n{}", text.as_bstr());
            }
        });
    }
}

/// Makes a duel with knights in lanes, so that many have the same sides, and commands that drive them into each other.
fn hardy_duel(rng: &mut Rng, side: usize, longest: usize) -> String {
    let (mut board, mut knights) = (Grid::filled(side, side, b'0'), Vec::new());
    let (upright, most) = (rng.one_in(2), rng.pick(&[30, 64, 300]));
    for cell in &mut board.cells {
        *cell += if rng.one_in(20 * side) { 2 } else { u8::from(rng.one_in(3)) };
    }
    let (mut lane, mut along, mut across) = (rng.below(side), 0, 1);
    while knights.len() < most && lane + across <= side {
        let len = 1 + rng.below(longest.min(side - along));
        let (row, col, height, width) =
            if upright { (along, lane, len, across) } else { (lane, along, across, len) };
        for cell in (0..height * width).map(|cell| Cell::new(row + cell / width, col + cell % width)) {
            board[cell] = board[cell].min(b'1');
        }
        let health = rng.pick(&[5, 100, 101, 5000, i32::MAX]);
        knights.push(format!("{} {} {height} {width} {health}\n", row + 1, col + 1));
        along += len + rng.pick(&[0, 0, 0, 1, 3]);
        if along >= side {
            (lane, along, across) = (lane + across + rng.below(2), rng.below(side), 1 + rng.below(longest));
        }
    }
    let commands = (0..rng.pick(&[25, 300]))
        .map(|_| format!("{} {}\n", 1 + rng.below(knights.len()), rng.below(4)).repeat(1 + rng.below(4)));
    let commands: String = commands.collect();
    let rows =
        board.cells.chunks(side).map(|row| bstr::join(" ", row.chunks(1)).as_bstr().to_string() + "\n");
    let header = format!("{side} {} {}\n", knights.len(), commands.lines().count());
    header + &rows.collect::<String>() + &knights.concat() + &commands
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn killbots_engines_agree(seed: u64, sides in any_sides()) {
        assert_engines_agree(Puzzle::Killbots, &random_case(Puzzle::Killbots, seed, &sides).text());
    }

    #[test]
    fn fenceposts_engines_agree(seed: u64, sides in any_sides()) {
        assert_engines_agree(Puzzle::Fenceposts, &random_case(Puzzle::Fenceposts, seed, &sides).text());
    }

    #[test]
    fn knights_engines_agree(seed: u64, sides in any_sides()) {
        assert_engines_agree(Puzzle::Knights, &random_case(Puzzle::Knights, seed, &sides).text());
    }

    /// Knights with much health live to be pushed for long, and large ones have edges of several segments.
    #[test]
    fn knights_engines_agree_on_hardy_knights_of_all_sizes(
        seed: u64, side in prop_oneof![3..=70usize, word_edges()], longest in select(&[1, 2, 5, 20, 70][..]),
    ) {
        assert_engines_agree(Puzzle::Knights, hardy_duel(&mut Rng::new(seed, 0), side, longest).as_bytes());
    }

    #[test]
    fn killbots_engines_agree_with_the_hero_on_every_edge(
        seed: u64, rows in word_edges(), cols in word_edges(), place in 0..9usize, bots in 1..200usize,
    ) {
        let (mut rng, mut grid) = (Rng::new(seed, 0), Grid::filled(rows, cols, b'.'));
        for (symbol, count) in [(b'+', bots), (b'#', bots), (b'*', bots / 16)] {
            rng.sprinkle(&mut grid, symbol, count.min(rows * cols / 8 + 1));
        }
        grid[Cell::new(place / 3 * (rows - 1) / 2, place % 3 * (cols - 1) / 2)] = b'@';
        let mut text = Vec::new();
        grid.write(&mut text);
        assert_engines_agree(Puzzle::Killbots, &text);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Long sides take several stretches, bursts and blocks in Killbots, and many tiles and strips in the other
    /// puzzles.
    #[test]
    fn engines_agree_on_long_sides(seed: u64) {
        for &puzzle in Puzzle::ALL {
            assert_engines_agree(puzzle, &random_case(puzzle, seed, &(194..=520)).text());
        }
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    /// The vector path may pass a text on, but what it takes, the tolerant parser takes and describes alike.
    #[test]
    fn parsers_agree_on_damaged_bytes(
        puzzle in select(Puzzle::ALL), seed: u64, sides in select(&[1..=5, 1..=12, 30..=34, 53..=58, 62..=66][..]), edits in 1..4,
    ) {
        let (mut rng, mut text) = (Rng::new(seed, 1), random_case(puzzle, seed, &sides).text());
        if rng.one_in(3) {
            text = padded(&mut rng, &text);
        }
        for _ in 0..edits {
            let any_byte = rng.below(256) as u8;
            let byte = if rng.one_in(4) { any_byte } else { rng.pick(b".@+#*|-0123459  \t\r\n$,") };
            // The end of a duel, where its numbers are, gets half of the damage.
            let at = text.len() - 1 - if rng.one_in(2) { rng.below(text.len()) } else { rng.below(text.len().min(600)) };
            match rng.below(4) {
                0 => text.insert(at, byte),
                1 if text.len() > 1 => drop(text.remove(at)),
                _ => text[at] = byte,
            }
        }
        with_fast_solvers(puzzle, |solver, level| {
            if let Some(fast) = Description::fast(puzzle, solver, &text) {
                assert_eq!(Description::plain(puzzle, &text[..fast.len]), Some(fast), "{level}\n{}", text.as_bstr());
            }
        });
    }
}

#[test]
fn engines_agree_on_every_profile_at_its_own_size() {
    for &puzzle in Puzzle::ALL {
        for profile in puzzle.rules().profiles() {
            assert_engines_agree(puzzle, &profile.case(1, 0, &profile.sides).text());
        }
    }
}

/// Each width has a shuffle of its own, and the heights end a band, a word of text and a word of a column.
#[test]
fn engines_agree_at_every_narrow_width() {
    for cols in 1..=66 {
        for rows in (1..=17).chain([63, 64, 65, 128, 129, 300]) {
            let mut rng = Rng::new(rows as u64, cols as u64);
            let field = Grid::from_fn(rows, cols, |_| rng.pick(b"|-#"));
            let mut arena =
                Grid::from_fn(rows, cols, |_| if rng.one_in(cols + 1) { rng.pick(b"+++###*") } else { b'.' });
            arena[Cell::new(rng.below(rows), rng.below(cols))] = b'@';
            for (puzzle, grid) in [(Puzzle::Fenceposts, field), (Puzzle::Killbots, arena)] {
                let mut text = Vec::new();
                grid.write(&mut text);
                assert_engines_agree(puzzle, &text);
            }
        }
    }
}

#[test]
fn a_narrow_grid_may_be_as_tall_as_the_limit_and_no_taller() {
    for (puzzle, first, rest) in [(Puzzle::Killbots, "@.\n", ".+\n"), (Puzzle::Fenceposts, "-#\n", "|-\n")] {
        let tallest = first.to_owned() + &rest.repeat(MAX_SIDE - 1);
        with_fast_solvers(puzzle, |solver, level| {
            assert_eq!(solver.solve(tallest.as_bytes()).map(|(_, len)| len), Some(tallest.len()), "{level}");
            for more in [1, 3 * MAX_SIDE] {
                assert_eq!(solver.solve((tallest.clone() + &rest.repeat(more)).as_bytes()), None, "{level}");
            }
        });
    }
}

#[test]
fn the_default_profiles_give_varied_answers() {
    for &puzzle in Puzzle::ALL {
        let profile = &puzzle.rules().profiles()[0];
        let mut answers: Vec<_> =
            (0..200).map(|index| profile.case(1, index, &profile.sides).answer()).collect();
        assert!(answers.iter().filter(|&&answer| answer == 0).count() < 20, "{puzzle}");
        answers.sort_unstable();
        answers.dedup();
        assert!(answers.len() > 20, "{puzzle}");
    }
}

#[test]
fn duels_take_numbers_of_every_length() {
    for health in (0..10).map(|digits| 10u32.pow(digits)).chain([99_999_999, i32::MAX as u32]) {
        let duel = format!("3 2 1\n0 0 1\n0 0 0\n0 0 0\n1 1 1 1 {health}\n1 2 1 1 {health}\n1 1\n");
        assert_engines_agree(Puzzle::Knights, duel.as_bytes());
    }
    for health in ["2147483648", "4294967297", "10000000001"] {
        let duel = format!("1 1 0\n0\n1 1 1 1 {health}\n");
        with_fast_solvers(Puzzle::Knights, |solver, _| assert!(solver.solve(duel.as_bytes()).is_none()));
    }
    assert_engines_agree(Puzzle::Knights, b"1 0 0\n2\n");
}

#[test]
fn engines_agree_where_the_knights_outgrow_a_word_and_sixteen_bits() {
    for (side, count) in [(12, 63), (12, 64), (12, 65), (264, 65_536), (264, 65_537), (264, 66_000)] {
        let mut rng = Rng::new(1, count as u64);
        let mut duel = format!("{side} {count} 300\n") + &(vec!["1"; side].join(" ") + "\n").repeat(side);
        for knight in 0..count {
            duel += &format!(
                "{} {} 1 1 {}\n",
                2 + knight / (side - 4),
                3 + knight % (side - 4),
                1 + rng.below(4)
            );
        }
        for _ in 0..300 {
            duel += &format!("{} {}\n", count - rng.below(60), rng.below(4));
        }
        assert_engines_agree(Puzzle::Knights, duel.as_bytes());
    }
}

/// The knights are columns of 20 cells. One more stands on the last cell of one of them, or a wall does.
#[test]
fn any_overlap_in_a_duel_is_refused() {
    for (side, count) in [(62, 62), (70, 62), (70, 70)] {
        let duel = |wall: Option<usize>, seat: usize, extra: &str| {
            let cell = |row, col| if row == 20 && wall == Some(col) { "2" } else { "0" };
            let row = |row| (1..=side).map(|col| cell(row, col)).collect::<Vec<_>>().join(" ") + "\n";
            let mut knights: Vec<_> = (1..=count).map(|col| format!("1 {col} 20 1 1\n")).collect();
            knights.splice(seat..seat, ["30 1 1 1 1\n".to_owned(), format!("{extra} 1 1 1\n")]);
            format!("{side} {} 0\n", count + 2) + &(1..=side).map(row).collect::<String>() + &knights.concat()
        };
        assert_engines_agree(Puzzle::Knights, duel(None, 0, "21 1").as_bytes());
        for col in 1..=count {
            let place = format!("20 {col}");
            for duel in [duel(Some(col), 0, "21 1"), duel(None, 0, &place), duel(None, count, &place)] {
                with_fast_solvers(Puzzle::Knights, |solver, level| {
                    assert_eq!(solver.solve(duel.as_bytes()), None, "{level}\n{duel}")
                });
            }
        }
    }
}
