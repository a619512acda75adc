//! The scanner loses and repeats no case, however a dump is spelled, read and cut.

use std::io::{self, Write};

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select};

use super::*;
use crate::{
    input::Access,
    puzzles::{
        Dice, Solver,
        tests::{random_case, seeded},
    },
};

/// Number, offset, and the answer or the message.
type Row = (Option<u64>, u64, Result<u64, String>);

fn rows(input: Input, plan: &Plan) -> Vec<Row> {
    let outcomes =
        Run::start(input, plan, Solver::fast).unwrap().flat_map(|batch| batch.unwrap().into_outcomes());
    outcomes
        .map(|case| (case.number.map(NonZero::get), case.offset, case.result.map_err(|bad| bad.to_string())))
        .collect()
}

fn from_file(text: &[u8], access: Access) -> Input {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(text).unwrap();
    io::Seek::rewind(&mut file).unwrap();
    Input::from_file(file, access).unwrap()
}

fn from_pipe(text: &[u8]) -> Input {
    Input::from_reader(io::Cursor::new(text.to_vec())).unwrap()
}

fn cut(puzzle: Puzzle, chunk_len: usize) -> Plan {
    Plan {
        puzzle: Some(puzzle),
        threads: NonZero::new(1 + chunk_len % 3),
        chunk_len: Some(chunk_len),
        ..Plan::default()
    }
}

const AWKWARD: &str = "@+\n$\n\n +@#\r\n \u{a0}$\t \r\n$\n@$\n$$\n$\nTitle\n+@+\n+++\n  $\n@\n$\n#\n@";

#[test]
fn a_cut_at_any_byte_changes_nothing() {
    let expected = rows(from_file(AWKWARD.as_bytes(), Access::Map), &Plan::default());
    let answers: Vec<_> = expected.iter().map(|(.., result)| result.clone().ok()).collect();
    assert_eq!(answers, [Some(1), Some(2), None, None, Some(5), Some(0), Some(1)]);
    for chunk_len in 1..=AWKWARD.len() {
        let plan = cut(Puzzle::Killbots, chunk_len);
        assert_eq!(rows(from_file(AWKWARD.as_bytes(), Access::Map), &plan), expected, "{chunk_len}");
        assert_eq!(rows(from_pipe(AWKWARD.as_bytes()), &plan), expected, "{chunk_len}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_page_stays_mapped_behind_a_run() {
    let good = format!("@{}\n$\n", "+".repeat(996)).repeat(5_000);
    for text in [good.repeat(2), format!("{good}{good}@?\n$\n")] {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        let input = Input::open(file.path(), Access::Map).unwrap();
        let mut run = Run::start(input, &cut(Puzzle::Killbots, 30_000), Solver::fast).unwrap();
        run.by_ref().for_each(|batch| drop(batch.unwrap()));

        let maps = std::fs::read_to_string("/proc/self/smaps").unwrap();
        let (_, map) = maps.split_once(file.path().to_str().unwrap()).unwrap();
        let resident = map.lines().find_map(|line| line.strip_prefix("Rss:")).unwrap();
        assert_eq!(resident.trim(), "0 kB");
    }
}

#[test]
fn choices_take_the_same_cases_under_any_cut() {
    let text = AWKWARD.as_bytes();
    let all = rows(from_pipe(text), &Plan::default());
    for chunk_len in 1..=text.len() {
        let plan = |choice| Plan { choice, ..cut(Puzzle::Killbots, chunk_len) };
        for input in [from_pipe, |text: &[u8]| from_file(text, Access::Map)] {
            let chosen = rows(input(text), &plan(Choice::Numbers("6-,2,4,2".parse().unwrap())));
            assert_eq!(chosen, [1, 3, 5, 6].map(|index| all[index].clone()));

            let byte = chunk_len as u64 - 1;
            let holder = all.iter().rfind(|(_, offset, _)| *offset <= byte).unwrap();
            let offsets: Vec<_> =
                rows(input(text), &plan(Choice::Holding(byte))).iter().map(|row| row.1).collect();
            assert_eq!(offsets, [holder.1]);
        }
    }
}

#[test]
fn spans_that_meet_at_any_byte_share_the_cases() {
    // Large enough to be mapped, or to be read from the middle.
    let text = [" ".repeat(300_000).as_bytes(), AWKWARD.as_bytes()].concat();
    let brief = |rows: Vec<Row>| rows.into_iter().map(|(_, offset, result)| (offset, result.ok()));
    let expected: Vec<_> = brief(rows(from_pipe(&text), &Plan::default())).collect();
    for access in [Access::Map, Access::Read] {
        for middle in 299_999..=text.len() as u64 {
            let halves = [0..middle, middle..text.len() as u64].map(|span| {
                let mut input = from_file(&text, access);
                input.span = span;
                brief(rows(input, &Plan { puzzle: Some(Puzzle::Killbots), ..Plan::default() }))
            });
            assert_eq!(halves.into_iter().flatten().collect::<Vec<_>>(), expected, "{middle}");
        }
    }
}

#[test]
fn one_giant_case_among_tiny_ones() {
    let tiny = "|-|\n$\n".repeat(10_000);
    let text = [&tiny, &("|-|#".repeat(500) + "\n").repeat(2000), "$\n", &tiny].concat();
    let expected = [vec![1; 10_000], vec![1_000_000], vec![1; 10_000]].concat();
    for plan in [Plan::default(), cut(Puzzle::Fenceposts, 1000)] {
        for input in [from_file(text.as_bytes(), Access::Map), from_pipe(text.as_bytes())] {
            let answers: Vec<_> =
                rows(input, &plan).into_iter().map(|(.., result)| result.unwrap()).collect();
            assert_eq!(answers, expected);
        }
    }
}

/// Writes a case in one of the ways that people do.
fn untidy(puzzle: Puzzle, case: &[u8], dice: &mut Dice, text: &mut Vec<u8>) {
    let blanks = ["", "", " ", "\t", "  ", "\u{a0}"];
    let end_line = |text: &mut Vec<u8>, dice: &mut Dice| {
        text.extend([dice.pick(&blanks), dice.pick(&["\n", "\r\n"])].concat().bytes());
    };
    let (is_duel, numbered, gap) = (puzzle == Puzzle::Knights, dice.one_in(3), dice.pick(&blanks));
    for above in ["", "Case #12:", "예제 입력 1", ""] {
        if dice.one_in(4) {
            text.extend(above.bytes());
            end_line(text, dice);
        }
    }
    for (row, line) in case.lines().enumerate() {
        text.extend(dice.pick(&blanks).bytes());
        if is_duel {
            text.extend(line.replace(" ", dice.pick(&[" ", ",", ", ", "\t", "\u{a0}"])));
            text.extend(dice.pick(&["", "", " # 1 2", "\n# note"]).bytes());
        } else {
            text.extend(if numbered { format!("{} ", row + 1) } else { String::new() }.bytes());
            text.extend(line.iter().flat_map(|&cell| [cell].into_iter().chain(gap.bytes())));
        }
        end_line(text, dice);
        if puzzle != Puzzle::Fenceposts && dice.one_in(6) {
            end_line(text, dice);
        }
    }
    text.extend([dice.pick(&["", "\n"]), dice.pick(&blanks), "$"].concat().bytes());
    end_line(text, dice);
}

fn stored(text: &[u8], dice: &mut Dice) -> Vec<u8> {
    let with_bom = ["\u{feff}", text.to_str().unwrap()].concat();
    let encoded = match dice.below(6) {
        0 => with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        2 => with_bom.into_bytes(),
        _ => text.to_vec(),
    };
    let members = <[&[u8]; 2]>::from(encoded.split_at(dice.below(encoded.len())));
    let gzip = |member| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(member).unwrap();
        encoder.finish().unwrap()
    };
    match dice.below(6) {
        0 => members.map(gzip).concat(),
        1 => members.map(|member| zstd::encode_all(member, 1).unwrap()).concat(),
        _ => encoded,
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn untidy_spellings_give_the_clean_answers(
        puzzle in select(Puzzle::ALL), seed: u64, count in 1..6u64, chunk_len in 1..100usize,
    ) {
        let mut dice = Dice::new(seed, 1);
        let cases: Vec<_> = (0..count).map(|index| random_case(puzzle, seed ^ index, &(3..=12))).collect();
        let mut text = Vec::new();
        for case in &cases {
            untidy(puzzle, &case.text(), &mut dice, &mut text);
        }
        match dice.below(4) {
            0 => text.truncate(text.rfind_byte(b'$').unwrap()),
            1 => drop(text.pop()),
            _ => {}
        }
        let text = stored(&text, &mut dice);

        let expected: Vec<_> = cases.iter().map(|case| Ok(case.answer())).collect();
        let recognised = Plan { puzzle: None, ..cut(puzzle, chunk_len) };
        for plan in [Plan::default(), recognised, cut(puzzle, chunk_len)] {
            for input in [from_file(&text, Access::Map), from_pipe(&text)] {
                prop_assert_eq!(&rows(input, &plan).into_iter().map(|row| row.2).collect::<Vec<_>>(), &expected);
            }
        }
    }
}
