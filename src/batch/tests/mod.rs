//! The pipeline loses and repeats no case, however a dump is spelled, stored, read and cut.

mod members;
mod spelling;
mod storing;
mod tiny;

use std::{io, num::NonZero, path::Path};

use super::{events::InputEvent, *};
use crate::{
    fuzzing::{CaseRecord, records, saved},
    input::Sources,
    internal::MemberFilter,
    parallel::{Feeder, Sequencer, Window},
};

fn outcomes(sources: Sources, plan: &Plan) -> Vec<CaseRecord> {
    records(sources, plan).into_iter().map(|record| record.case.unwrap()).collect()
}

fn at(path: &Path) -> Sources {
    Sources::list(&[path.into()], MemberFilter::Inputs)
}

fn piped(text: &[u8]) -> Sources {
    Sources::of_reader(io::Cursor::new(text.to_vec()))
}

fn cut(puzzle: Puzzle, block_len: usize) -> Plan {
    let pool = Pool::new(NonZero::new(1 + block_len % 3));
    Plan { puzzle: Some(puzzle), pool, block_len: Some(block_len), keep_going: true, ..Plan::default() }
}

fn choosing(selector: CaseSelector, plan: &Plan) -> Plan {
    Plan { filter: CaseFilter { selector, conditions: Vec::new() }, ..plan.clone() }
}

/// Mapped, read and piped.
fn every_way(text: &[u8], plan: &Plan) -> [Vec<CaseRecord>; 3] {
    let (file, unmapped) = (saved(text), Plan { access: ReadMode::Read, ..plan.clone() });
    [outcomes(at(file.path()), plan), outcomes(at(file.path()), &unmapped), outcomes(piped(text), plan)]
}

fn answers(outcomes: &[CaseRecord]) -> Vec<Option<u64>> {
    outcomes.iter().map(|case| case.result.clone().ok()).collect()
}

const AWKWARD: &[u8] =
    "@+\n$\n\n +@#\r\n \u{a0}$\t \r\n$\n@$\n$$\n$\nTitle\n+@+\n+++\n  $\n@\n$\n#\n@".as_bytes();

#[test]
fn a_cut_at_any_byte_changes_nothing() {
    let expected = outcomes(piped(AWKWARD), &Plan { keep_going: true, ..Plan::default() });
    assert_eq!(answers(&expected), [Some(1), Some(2), None, None, Some(5), Some(0), None]);
    for block_len in 1..=AWKWARD.len() {
        for found in every_way(AWKWARD, &cut(Puzzle::Killbots, block_len)) {
            assert_eq!(found, expected, "{block_len}");
        }
    }
}

#[test]
fn a_case_past_the_limit_takes_no_other_with_it() {
    let long_terminator = format!("@+\n{0}${0}\r\n", " \u{a0}".repeat(20));
    let text =
        ["@+\n$\n", &"....\n".repeat(5), "$\n+@+\n$\n", &long_terminator, &".".repeat(99), "$\n$\n+@++\n$\n"]
            .concat();
    for (limit, block_len) in (5..25).flat_map(|limit| [1, 2, 3, 7, 40, 1000].map(|len| (limit, len))) {
        let found =
            every_way(text.as_bytes(), &Plan { limit: CaseLimit(limit), ..cut(Puzzle::Killbots, block_len) });
        assert_eq!(answers(&found[0]), [Some(1), None, Some(2), None, None, Some(3)]);
        assert!(found.iter().all(|way| *way == found[0]), "{limit}, {block_len}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_page_stays_mapped_behind_a_run() {
    let good = format!("@{}\n$\n", "+".repeat(996)).repeat(5_000);
    for text in [good.repeat(2), format!("{good}{good}@?\n$\n")] {
        let file = saved(text.as_bytes());
        let mut run =
            BatchRun::start(at(file.path()), cut(Puzzle::Killbots, 30_000), |_: &Batch| Vec::<()>::new())
                .unwrap();
        // The map would go with its last job.
        let _map = run.next_input().unwrap().unwrap().map.upgrade().unwrap();
        while run.totals.offset < text.len() as u64 {
            run.next_part().unwrap().unwrap();
        }

        let maps = std::fs::read_to_string("/proc/self/smaps").unwrap();
        let (_, map) = maps.split_once(file.path().to_str().unwrap()).unwrap();
        let resident = map.lines().find_map(|line| line.strip_prefix("Rss:")).unwrap();
        assert_eq!(resident.trim(), "0 kB");
    }
}

#[test]
fn choices_take_the_same_cases_under_any_cut() {
    let all = outcomes(piped(AWKWARD), &cut(Puzzle::Killbots, 1000));
    for block_len in 1..=AWKWARD.len() {
        let plan = cut(Puzzle::Killbots, block_len);
        for chosen in every_way(
            AWKWARD,
            &choosing(CaseSelector::Numbers("6-,2,4,2".parse::<CaseList>().unwrap().into()), &plan),
        ) {
            assert_eq!(chosen, [1, 3, 5, 6].map(|index| all[index].clone()));
        }
        let byte = block_len as u64 - 1;
        let holder = all.iter().rfind(|case| case.offset <= byte).unwrap();
        for chosen in every_way(AWKWARD, &choosing(CaseSelector::Holding(byte), &plan)) {
            assert_eq!(Vec::from_iter(chosen.iter().map(|case| case.offset)), [holder.offset]);
        }
    }
}

#[test]
fn a_bad_case_is_heard_of_when_it_is_the_last_that_was_chosen() {
    let text = ["@+\n$\n@?\n$\n", &"@\n$\n".repeat(50_000)].concat();
    for places in [CaseSelector::Numbers(CaseList::single(2).into()), CaseSelector::Holding(6)] {
        let found = records(piped(text.as_bytes()), &choosing(places, &Plan::default()));
        assert!(found[0].case.as_ref().unwrap_err().starts_with("3:2: case 2: found '?'"));
    }
}

#[test]
fn a_lost_block_or_a_missing_end_is_an_error() {
    for counted in [None, Some(0), Some(3)] {
        let mut run =
            BatchRun::start(piped(b"@+\n$\n"), Plan::default(), |_: &Batch| Vec::<()>::new()).unwrap();
        let start = InputEvent::<Vec<()>>::Start(run.next_input().unwrap().unwrap());
        let end = counted.map(|cases| InputEvent::End(Sequencer::new(cases).next().run(|cases| *cases)));
        let send =
            |window: &Feeder<_>| [start].into_iter().chain(end).try_for_each(|event| window.send(event));
        let mut run = BatchRun::new(Window::with_reader(&Pool::default(), send).unwrap());
        assert!(run.next_input().unwrap().is_ok());
        assert_eq!(run.next_part().is_some_and(|part| part.is_err()), counted != Some(0), "{counted:?}");
    }
}

#[test]
fn one_giant_case_among_tiny_ones() {
    let tiny = "|-|\n$\n".repeat(40_000);
    let text = [&tiny, &("|-|#".repeat(500) + "\n").repeat(2000), "$\n", &tiny].concat();
    let expected = [vec![Some(1); 40_000], vec![Some(1_000_000)], vec![Some(1); 40_000]].concat();
    for plan in [Plan::default(), cut(Puzzle::Fenceposts, 1000), cut(Puzzle::Fenceposts, 1 << 22)] {
        for found in every_way(text.as_bytes(), &plan) {
            assert_eq!(answers(&found), expected);
            assert!(found.iter().zip(1..).all(|(case, number)| case.number == Some(number)));
        }
    }
}
