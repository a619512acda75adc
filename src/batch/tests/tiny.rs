//! Tiny grids that are solved ahead get the rows that the reference engine gives them one by one.

use bstr::ByteSlice;

use super::{at, choosing, cut, piped};
use crate::{
    batch::*,
    bits::SimdLevel,
    fuzzing::saved,
    input::{CaseLimit, Sources},
    puzzles::{
        Rng,
        tests::tiny::{GRID_PUZZLES, other_cases, tiny_case},
    },
};

/// All that the batches say of each case, and how many cases were counted.
fn rows(sources: Sources, plan: &Plan) -> (Vec<String>, [u64; 2]) {
    let needs = BatchNeeds { fields: Field::all().collect(), text: true, numbers: true };
    let mut run = BatchRun::start(sources, Plan { needs, ..plan.clone() }, |batch: &Batch| {
        let columns = Vec::from_iter(Field::all().filter_map(|field| batch.column(field)));
        let describe = |row: Row| {
            let mut texts = Vec::new();
            row.write_clean(&mut texts);
            if row.is_whole() {
                row.write_verbatim(&mut texts);
            }
            let fields = Vec::from_iter(columns.iter().map(|column| column[row.index]));
            let (number, bad) = (batch.cases_before.unwrap() + row.place, row.bad().map(BadCase::to_string));
            format!("{number} at {}: {fields:?} {:x} {bad:?} {:?}", row.offset, row.hash(), texts.as_bstr())
        };
        Vec::from_iter(batch.rows().map(describe))
    })
    .unwrap();
    assert!(run.next_input().unwrap().is_ok());
    let rows = Vec::from_iter(std::iter::from_fn(|| run.next_part()).flat_map(|part| part.unwrap().part));
    (rows, [run.totals.cases, run.totals.evaluated])
}

fn reference(text: &[u8], plan: &Plan) -> (Vec<String>, [u64; 2]) {
    rows(piped(text), &Plan { engine: Engine::Reference, ..plan.clone() })
}

/// One case in `odds` is larger, untidy or bad.
fn mixed_dump(puzzle: Puzzle, cases: usize, odds: usize) -> Vec<u8> {
    let mut rng = Rng::new(cases as u64, odds as u64);
    let others = other_cases(puzzle, &mut rng);
    let case = |_| match rng.one_in(odds) {
        true => others[rng.below(others.len())].clone(),
        false => tiny_case(puzzle, &mut rng),
    };
    (0..cases).flat_map(case).collect()
}

#[test]
fn tiny_cases_among_others_keep_their_rows_under_any_cut() {
    for puzzle in GRID_PUZZLES {
        for (odds, line_end) in [(2, "\n"), (9, "\r\n"), (40, "\n")] {
            let text = mixed_dump(puzzle, 600, odds).replace("\n", line_end);
            let (file, expected) = (saved(&text), reference(&text, &cut(puzzle, 1 << 20)));
            assert_eq!(expected.0.len(), 600);
            let levels = SimdLevel::available().map(|simd| Plan { simd, ..cut(puzzle, 1 << 20) });
            for plan in levels.chain([333, 4096].map(|block_len| cut(puzzle, block_len))) {
                assert_eq!(rows(at(file.path()), &plan), expected, "{}", plan.simd);
            }
            assert_eq!(rows(piped(&text), &cut(puzzle, 1000)), expected);
        }
    }
}

#[test]
fn a_chunk_and_a_file_may_end_at_any_byte_of_a_tiny_case() {
    for puzzle in GRID_PUZZLES {
        let text = mixed_dump(puzzle, 20, 1000);
        let (file, expected) = (saved(&text), reference(&text, &cut(puzzle, 1 << 20)));
        for len in 200..280 {
            assert_eq!(rows(at(file.path()), &cut(puzzle, len)), expected, "{len}");
            let (start, plan) = (&text[..len], cut(puzzle, 1 << 20));
            assert_eq!(rows(piped(start), &plan), reference(start, &plan), "{len}");
        }
    }
}

#[test]
fn tiny_cases_are_chosen_and_checked_as_others_are() {
    let conditions = |list: &str| Vec::from_iter(list.split(',').map(|condition| condition.parse().unwrap()));
    for (puzzle, line_end) in
        GRID_PUZZLES.into_iter().flat_map(|puzzle| ["\n", "\r\n"].map(|end| (puzzle, end)))
    {
        let (text, plan) = (mixed_dump(puzzle, 150, 30).replace("\n", line_end), cut(puzzle, 1 << 20));
        let only = |list| Plan {
            filter: CaseFilter { conditions: conditions(list), ..CaseFilter::default() },
            ..plan.clone()
        };
        let plans = [
            only("answer>=1,rows<8"),
            only("junk=0"),
            choosing(CaseSelector::Numbers("2-30,32,34-35,90-".parse::<CaseList>().unwrap().into()), &plan),
            Plan { check: CheckLevel::Strict { dump: false }, ..plan.clone() },
            Plan { check: CheckLevel::Strict { dump: true }, required: conditions("cols>1"), ..plan.clone() },
            Plan { limit: CaseLimit(40), ..plan.clone() },
        ];
        for (index, plan) in plans.iter().enumerate() {
            assert_eq!(rows(piped(&text), plan), reference(&text, plan), "{puzzle}, plan {index}");
        }
    }
}
