//! However a case is spelled, it has the answer, the fields and the clean text of its tidy self.

use bstr::ByteSlice;
use proptest::{prelude::*, sample::select};

use super::{cut, piped};
use crate::{
    batch::*,
    bits::SimdLevel,
    fuzzing,
    input::{CaseLimit, RawCase},
    puzzles::{
        Rng,
        tests::{random_case, seeded},
    },
};

/// Writes a case in one of the ways that people do.
pub(super) fn untidy(puzzle: Puzzle, case: &[u8], rng: &mut Rng, text: &mut Vec<u8>) {
    let blanks = ["", "", " ", "\t", "  ", "\u{a0}"];
    let end_line = |text: &mut Vec<u8>, rng: &mut Rng| {
        text.extend([rng.pick(&blanks), rng.pick(&["\n", "\r\n"])].concat().bytes());
    };
    // Half of the cases are untidy only round their lines, and so stay on the vector path.
    let is_mild = rng.one_in(2);
    let (is_duel, numbered, gap) = (puzzle == Puzzle::Knights, rng.one_in(3), rng.pick(&blanks));
    let padding = rng.pick(&["\n", "\n", " \n", " \r\n", "\t \n"]);
    for above in ["", "Case #12:", "예제 입력 1", ""] {
        if rng.one_in(4) {
            text.extend(above.bytes());
            end_line(text, rng);
        }
    }
    for (row, line) in case.lines().enumerate() {
        if is_mild {
            text.extend([line, padding.as_bytes()].concat());
            continue;
        }
        text.extend(rng.pick(&blanks).bytes());
        if is_duel {
            text.extend(line.replace(" ", rng.pick(&[" ", ",", ", ", "\t", "\u{a0}"])));
            text.extend(rng.pick(&["", "", " # 1 2", "\n# note", " // 3rd"]).bytes());
        } else {
            text.extend(if numbered { format!("{} ", row + 1) } else { String::new() }.bytes());
            text.extend(line.iter().flat_map(|&cell| [cell].into_iter().chain(gap.bytes())));
        }
        end_line(text, rng);
        if puzzle != Puzzle::Fenceposts && rng.one_in(6) {
            end_line(text, rng);
        }
    }
    if rng.one_in(5) {
        text.extend(if is_duel { "=> 3\n" } else { "\nthat is all of it, 2\n" }.bytes());
    }
    text.extend([rng.pick(&["", "\n"]), rng.pick(&blanks), "$"].concat().bytes());
    end_line(text, rng);
}

/// The numbers of each case, its hash, and its clean text.
fn described(text: &[u8], mut plan: Plan) -> Vec<(Vec<u64>, u128, Vec<u8>)> {
    plan.needs = BatchNeeds { fields: Field::all().collect(), text: true, ..BatchNeeds::default() };
    let mut run = BatchRun::start(piped(text), plan, |batch: &Batch| {
        let columns: Vec<_> = Field::all().filter_map(|field| batch.column(field)).collect();
        let describe = |row: Row| {
            let mut clean = Vec::new();
            row.write_clean(&mut clean);
            (columns.iter().map(|column| column[row.index]).collect(), row.hash(), clean)
        };
        batch.rows().map(describe).collect::<Vec<_>>()
    })
    .unwrap();
    assert!(run.next_input().unwrap().is_ok());
    std::iter::from_fn(|| run.next_part()).flat_map(|report| report.unwrap().part).collect()
}

fn damage(text: &mut Vec<u8>, rng: &mut Rng) {
    let (at, byte) = (rng.below(text.len()), rng.pick(b".@+#*|-0123 \t\r\n\n$/a"));
    match rng.below(3) {
        0 => text.insert(at, byte),
        1 if text.len() > 1 => drop(text.remove(at)),
        _ => text[at] = byte,
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_engine_describes_an_untidy_case_as_its_tidy_self(
        puzzle in select(Puzzle::ALL), seed: u64, sides in select(&[3..=12, 3..=12, 60..=70][..]),
    ) {
        let (mut rng, mut text, mut expected) = (Rng::new(seed, 1), Vec::new(), Vec::new());
        for index in 0..3 {
            let (case, start) = (random_case(puzzle, seed ^ index, &sides), text.len());
            untidy(puzzle, &case.text(), &mut rng, &mut text);
            let mut numbers = vec![case.answer(), case.size().rows as u64, case.size().cols as u64, (text.len() - start) as u64];
            numbers.extend((0..puzzle.rules().counts().len()).map(|index| case.count(index)));
            let judges = [case.text(), if puzzle == Puzzle::Killbots { b"$\n".into() } else { vec![] }].concat();
            expected.push((numbers, xxhash_rust::xxh3::xxh3_128(&judges), case.text()));
        }
        let levels = SimdLevel::available().map(|simd| Plan { simd, ..cut(puzzle, 1 << 20) });
        for plan in levels.chain([Plan { engine: Engine::Reference, puzzle: None, ..cut(puzzle, 97) }]) {
            prop_assert_eq!(&described(&text, plan), &expected);
        }

        let cleaned = |cases: &[(_, _, Vec<u8>)]| cases.iter().flat_map(|(.., text)| [text, &b"$\n"[..]].concat()).collect::<Vec<u8>>();
        let again = described(&cleaned(&expected), Plan::default());
        prop_assert_eq!(cleaned(&again), cleaned(&expected));
        prop_assert!(again.iter().map(|case| (case.0[0], case.1)).eq(expected.iter().map(|case| (case.0[0], case.1))));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_quick_path_skips_only_what_the_parser_skips(puzzle in select(Puzzle::ALL), seed: u64, edits in 0..3) {
        let mut rng = Rng::new(seed, 1);
        let above = ["\n", " \r\n", "Next case\n", "Case #7:\n", "abc\n", "a . b\n", "Case one: ..+\n", "Input: |-|\n", "### Case one ###\n", "// 1 2\n", "#\n"];
        let mut text: Vec<u8> = (0..rng.below(3)).flat_map(|_| rng.pick(&above).bytes()).collect();
        text.extend(random_case(puzzle, seed, &(2..=4)).text());
        (0..edits).for_each(|_| damage(&mut text, &mut rng));
        fuzzing::parser(puzzle, &text);
    }

    /// The plain twin checks every case with the tolerant parser.
    #[test]
    fn validating_on_the_vector_path_changes_no_verdict(
        puzzle in select(Puzzle::ALL), seed: u64, dump: bool, edits in 0..3, sides in select(&[1..=5, 1..=5, 38..=42][..]),
    ) {
        let (mut rng, mut text) = (Rng::new(seed, 1), random_case(puzzle, seed, &sides).text());
        text.extend(rng.pick(&["", "$\n"]).bytes());
        if rng.one_in(8) {
            text = text.replacen("\n", rng.pick(&[" \n", "\r\n", "00\n"]), rng.pick(&[1, usize::MAX]));
        }
        (0..edits).for_each(|_| damage(&mut text, &mut rng));
        let plan = Plan { check: CheckLevel::Strict { dump }, ..cut(puzzle, 1 << 20) };
        let verdicts = fuzzing::records(piped(&text), &plan);
        prop_assert_eq!(&verdicts, &fuzzing::records(piped(&text), &Plan { engine: Engine::Reference, ..plan }));

        let terminator: &[u8] = if dump || puzzle == Puzzle::Killbots { b"$\n" } else { b"" };
        let first = strict::check(puzzle, RawCase::first_of(&text, CaseLimit::default(), 0), terminator);
        prop_assert_eq!(verdicts[0].case.as_ref().unwrap().result.is_ok(), first.is_ok());
    }
}
