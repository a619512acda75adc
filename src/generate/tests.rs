//! Tests with random conditions. The tolerant parser and the reference engine confirm every case.

use std::collections::BTreeSet;

use super::{GenSpec, Subtask};
use crate::puzzles::{Case, Condition, Field, Puzzle, Rng};

fn fields(puzzle: Puzzle) -> Vec<Field> {
    Field::numbers_of(puzzle).filter(|&field| field != Field::Bytes).collect()
}

/// The values of [`fields`], if the text is a case.
fn values(puzzle: Puzzle, text: &[u8]) -> Option<Vec<u64>> {
    let case = puzzle.rules().parse(text).ok()?.case;
    let value = |field| match field {
        Field::Rows => case.size().rows as u64,
        Field::Cols => case.size().cols as u64,
        Field::Count(_, index) => case.count(index),
        _ => case.answer(),
    };
    Some(fields(puzzle).into_iter().map(value).collect())
}

fn meet(puzzle: Puzzle, values: &[u64], conditions: &[Condition]) -> bool {
    fields(puzzle).into_iter().zip(values).all(|(field, &value)| {
        conditions.iter().all(|condition| condition.field != field || condition.holds(value.into()))
    })
}

/// Makes one to four conditions, each with a value near one of `values`.
fn conditions_near(rng: &mut Rng, puzzle: Puzzle, values: &[u64]) -> Vec<Condition> {
    let condition = |rng: &mut Rng| {
        let place = rng.below(values.len());
        let sign = rng.pick(&["=", "=", "!=", "<", "<=", ">", ">="]);
        let value = (values[place] + rng.pick(&[0, 1, 1, 2, 3])).saturating_sub(1);
        format!("{}{sign}{value}", fields(puzzle)[place]).parse().unwrap()
    };
    (0..=rng.below(4)).map(|_| condition(rng)).collect()
}

fn confirm(subtask: &Subtask, case: &dyn Case) {
    let (puzzle, text) = (subtask.puzzle(), case.text());
    let is_met = values(puzzle, &text).is_some_and(|values| meet(puzzle, &values, subtask.conditions()));
    assert!(is_met && subtask.is_met_by(case), "{subtask}:\n{}", text.escape_ascii());
}

/// `texts` must hold every case that meets the conditions of `space`, or one with the same values.
fn is_refused_only_if_no_case_meets(puzzle: Puzzle, space: &[&str], texts: impl Iterator<Item = String>) {
    let all = BTreeSet::from_iter(texts.filter_map(|text| values(puzzle, text.as_bytes())));
    let (all, mut refused) = (Vec::from_iter(all), 0);
    for seed in 0..150 {
        let rng = &mut Rng::new(seed, 0);
        let near = &all[rng.below(all.len())];
        let mut conditions = conditions_near(rng, puzzle, near);
        conditions.extend(space.iter().map(|text| text.parse::<Condition>().unwrap()));
        let made = Subtask::new(puzzle, &conditions).and_then(|subtask| {
            confirm(&subtask, &*subtask.case(&puzzle.rules().profiles()[0], seed, seed % 5, None)?);
            Ok(())
        });
        assert_eq!(made.is_ok(), all.iter().any(|values| meet(puzzle, values, &conditions)), "{made:?}");
        refused += u32::from(made.is_err());
    }
    assert!((15..135).contains(&refused), "{refused}");
}

fn grids(symbols: &[u8], max_rows: usize, max_cols: usize) -> impl Iterator<Item = String> {
    let sizes = (1..=max_rows).flat_map(move |rows| (1..=max_cols).map(move |cols| (rows, cols)));
    sizes.flat_map(move |(rows, cols)| {
        (0..symbols.len().pow((rows * cols) as u32)).map(move |number| {
            let cell = |at: usize| char::from(symbols[number / symbols.len().pow(at as u32) % symbols.len()]);
            (0..rows).flat_map(|row| (row * cols..(row + 1) * cols).map(cell).chain(['\n'])).collect()
        })
    })
}

#[test]
fn a_small_arena_is_refused_only_if_there_is_none() {
    let arenas = grids(b".@+#*", 2, 3).filter(|text| text.matches('@').count() == 1);
    is_refused_only_if_no_case_meets(Puzzle::Killbots, &["rows<=2", "cols<=3"], arenas);
}

#[test]
fn a_small_yard_is_refused_only_if_there_is_none() {
    is_refused_only_if_no_case_meets(Puzzle::Fenceposts, &["rows<=3", "cols<=3"], grids(b"|-#", 3, 3));
}

/// Turned and renumbered, the one command sends the first knight right. Only the last column's traps can then do harm.
#[test]
fn a_small_duel_is_refused_only_if_there_is_none() {
    let spans = || (1..=3).flat_map(|start| (1..=4 - start).map(move |len| (start, len)));
    let shapes = || spans().flat_map(move |(r, h)| spans().map(move |(c, w)| format!("{r} {c} {h} {w}")));
    let pairs = shapes().flat_map(|one| shapes().map(move |other| format!("{one} 1\n{other}")));
    let duels = pairs.flat_map(|pair| {
        (0..16).map(move |bits| {
            let [a, b, c, is_strong] = [0, 1, 2, 3].map(|bit| bits >> bit & 1);
            format!("3 2 1\n0 0 {a}\n0 0 {b}\n0 0 {c}\n{pair} {}\n1 1\n", 1 + 99 * is_strong)
        })
    });
    is_refused_only_if_no_case_meets(Puzzle::Knights, &["rows=3", "knights=2", "commands=1"], duels);
}

#[test]
fn what_one_case_of_a_profile_meets_is_made_within_the_judges_limits() {
    for &puzzle in Puzzle::ALL {
        let (profiles, mut solver) = (puzzle.rules().profiles(), None);
        for seed in 0..150 {
            let (rng, sides) = (&mut Rng::new(seed, 1), 3..=14);
            let profile = &profiles[rng.below(profiles.len())];
            let witness = values(puzzle, &profile.case(!seed, 0, &sides).text()).unwrap();
            let mut conditions = conditions_near(rng, puzzle, &witness);
            conditions.retain(|condition| meet(puzzle, &witness, &[*condition]));
            let subtask = Subtask::new(puzzle, &conditions).unwrap();
            let spec = GenSpec::new(subtask.clone(), profile, seed, Some(&sides)).unwrap();
            for index in 0..3 {
                let case =
                    spec.case(index, &mut solver).unwrap_or_else(|why| panic!("{}: {why}", profile.name));
                confirm(&subtask, &*case);
                // A condition may ask for no commands, or for more than the judge allows.
                let is_asked = conditions.iter().any(|it| matches!(it.field.name(), "knights" | "commands"));
                assert!(is_asked || case.past_judge_limit().is_none(), "{subtask}");
            }
        }
    }
}

/// Constructs a case for the bounds of these conditions, and returns whether it meets them.
fn is_constructed(puzzle: Puzzle, rng: &mut Rng, conditions: &str) -> bool {
    let conditions = Vec::from_iter(conditions.split(' ').map(|text| text.parse().unwrap()));
    let spec =
        GenSpec::new(Subtask::new(puzzle, &conditions).unwrap(), &puzzle.rules().profiles()[0], 1, None)
            .unwrap();
    puzzle.builder().constructed(rng, &spec.bounds).is_some_and(|case| {
        assert_eq!(case.size(), spec.bounds.largest());
        meet(puzzle, &values(puzzle, &case.text()).expect("the case is valid"), &conditions)
    })
}

#[test]
fn an_arena_is_constructed_exactly() {
    for seed in 0..400 {
        let rng = &mut Rng::new(seed, 0);
        let (rows, cols) = (1 + rng.below(40), 1 + rng.below(40));
        let answer = rng.below(rows + cols - 2 + 3 * (rows.min(cols) - 1) / 2 + 1);
        let mut conditions = format!("rows={rows} cols={cols} answer={answer}");
        match rng.below(4) {
            0 => conditions += rng.pick(&[" robots=0", " fastbots=0"]),
            1 if rows.min(cols) >= 20 => {
                conditions += &format!(" robots={} junk<=200", answer + rng.below(40))
            }
            2 if rows.min(cols) >= 20 => {
                conditions += &format!(" fastbots={answer} junk={}", 150 + rng.below(20))
            }
            _ => {}
        }
        // The place of the hero decides whether there is room for the other pieces.
        let tries = if conditions.contains("junk") { 16 } else { 1 };
        assert!((0..tries).any(|_| is_constructed(Puzzle::Killbots, rng, &conditions)), "{conditions}");
    }
}

/// Without junk, the other bots need a hero who stands in the middle, so the search constructs several arenas.
#[test]
fn some_constructed_arena_without_junk_is_exact() {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed, 0);
        let (answer, others) = (rng.below(100), 2 + rng.below(200));
        let (kind, absent) = rng.pick(&[("robots", "fastbots"), ("fastbots", "robots")]);
        let conditions =
            format!("rows=40 cols=40 junk=0 {absent}=0 {kind}={} answer={answer}", answer + others);
        assert!((0..64).any(|_| is_constructed(Puzzle::Killbots, rng, &conditions)), "{conditions}");
    }
}

#[test]
fn a_yard_is_constructed_exactly() {
    for seed in 0..400 {
        let rng = &mut Rng::new(seed, 0);
        let (rows, cols) = (1 + rng.below(40), 1 + rng.below(40));
        let answer = rng.below((rows * cols - rows % 3 * (cols % 3)) / 3 + 1);
        // From its third row on, the chequer has no candidate that stands alone.
        let (answer, overlapping) = match rows.min(cols) >= 20 && rng.one_in(2) {
            true => (answer / 3, rows * cols / 4 + rng.below(rows * cols / 8)),
            false => (answer, 0),
        };
        let conditions =
            format!("rows={rows} cols={cols} answer={answer} candidates={}", answer + overlapping);
        assert!(is_constructed(Puzzle::Fenceposts, rng, &conditions), "{conditions}");
    }
}

/// With many pushes the damage comes in large steps, so the search constructs many duels.
#[test]
fn some_constructed_duel_is_exact() {
    for seed in 0..100 {
        let rng = &mut Rng::new(seed, 0);
        let conditions = match rng.below(5) {
            4 => format!("rows=40 knights=30 survivors=2 commands=1 answer={}", rng.below(100)),
            0 => format!("rows=40 commands=1 answer={}", rng.below(1521)),
            1 => format!("rows={} answer={}", 20 + rng.below(21), rng.below(2800)),
            2 => format!("rows=10 commands=100 answer={}", rng.below(2000)),
            _ => format!("rows=30 knights=20 survivors=11 answer={}", 100 + rng.below(800)),
        };
        assert!((0..128).any(|_| is_constructed(Puzzle::Knights, rng, &conditions)), "{conditions}");
    }
}

#[test]
fn a_case_is_constructed_only_where_the_search_gives_up() {
    for (answer, is_searched) in [(20, true), (1500, false)] {
        let conditions = ["commands=1".parse().unwrap(), Condition::equal(Field::Answer, answer)];
        let (subtask, profiles) =
            (Subtask::new(Puzzle::Knights, &conditions).unwrap(), Puzzle::Knights.rules().profiles());
        let spec = GenSpec::new(subtask.clone(), &profiles[0], 1, None).unwrap();
        let case = spec.case(0, &mut None).unwrap();
        confirm(&subtask, &*case);
        assert_eq!(
            spec.searched_case(0, &mut None).ok().map(|case| case.text()),
            is_searched.then(|| case.text())
        );
    }
}

#[test]
fn a_range_takes_its_missing_ends_from_the_judge() {
    let subtask = |puzzle, texts: &[&str]| {
        Subtask::new(puzzle, &Vec::from_iter(texts.iter().map(|text| text.parse().unwrap()))).unwrap()
    };
    let row = subtask(Puzzle::Killbots, &["rows=1", "cols>900", "cols!=1000"]);
    assert_eq!(
        [Field::Rows, Field::Cols, Field::Answer].map(|it| row.range(it)),
        [1..=1, 901..=999, 0..=998]
    );

    let duel = subtask(Puzzle::Knights, &["cols<=5", "commands>=200"]);
    let ranges = ["rows", "knights", "commands"].map(|name| duel.range(name.parse().unwrap()));
    assert_eq!(ranges, [3..=5, 1..=25, 200..=200]);
    assert!(duel.narrowed(&[Condition::at_least(Field::Rows, 6)]).is_err());
    assert_eq!(duel.narrowed(&[Condition::equal(Field::Rows, 4)]).unwrap().range(Field::Cols), 4..=4);
}
