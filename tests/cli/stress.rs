//! `scripts/hunt.py` does the same with every known mistake, and with others.

mod habits;
mod reports;
mod setup;
mod signals;
mod sources;
mod subtasks;

use crate::scratch::{Ran, Scratch, wait_until};

const PATIENT: &str = "--time 2m --shrink-time 5m --timeout 1m";

/// Runs `stress` on a right program for longer and longer, until the search has made this many runs.
/// A fixed time would let a busy machine pass the test with a single run.
#[track_caller]
fn passes_runs(scratch: &Scratch, min_runs: usize, args: &str) -> Ran {
    for millis in [250, 1000, 4000, 16_000, 64_000] {
        let ran = scratch.run(&format!("gridbatch stress --time {millis}ms --timeout 1m {args}"));
        let ran = ran.code(0).reports("no failure in ");
        let runs = ran.stdout.split(" and ").nth(1).and_then(|rest| rest.split(' ').next());
        if runs.unwrap().parse::<usize>().unwrap() >= min_runs {
            return ran;
        }
    }
    panic!("`stress {args}` never made {min_runs} runs");
}

#[test]
fn a_right_program_passes() {
    passes_runs(&Scratch::new(), 100, "knights -- gridbatch solve");
}

#[test]
fn a_search_that_ends_early_says_what_it_has_not_tried() {
    let ran =
        Scratch::new().run("gridbatch stress knights --time 1ns --timeout 1m --side 3-4 -- gridbatch solve");
    ran.code(0)
        .reports("no failure in 1 case and 1 run")
        .reports("for lack of time: 43 of the 44 tests of `suite`, and ")
        .reports("outside --side or --where: 1 of the 44 tests");
}

#[test]
fn a_known_mistake_is_found_shrunk_and_named() {
    let scratch = Scratch::new();
    scratch.ok("cc -o duel docs/duel.c; gridbatch gen knights --count 300 -o hidden.in");
    for start in ["--seed 5", "--from hidden.in"] {
        let ran = scratch.run(&format!("gridbatch stress knights {PATIENT} {start} -o small.in -- ./duel"));
        let small = scratch.read("small.in");
        ran.code(1)
            .reports(&small)
            .reports("Looking for known mistakes")
            .reports("known mistake, dead-still-block")
            .reports("gridbatch show small.in");
        assert!(small.len() <= 160);
        scratch
            .run("gridbatch validate small.in && gridbatch check small.in -- ./duel")
            .code(1)
            .reports("wrong");
    }
}

#[test]
fn an_unknown_mistake_is_shrunk_to_its_edge_and_not_named() {
    let script =
        format!("gridbatch stress fenceposts {PATIENT} -o small.in -- sh -c 'cut -c -32 | gridbatch solve'");
    let scratch = Scratch::new();
    let ran = scratch.run(&script).code(1).reports("no single step");
    assert!(!ran.stdout.contains("known mistake,"));
    // One post that needs column 33: lying in one row, or standing in three.
    let widths: Vec<_> = scratch.read("small.in").lines().map(str::len).collect();
    assert!(widths == [33] || widths == [33; 3], "{widths:?}");
}

#[test]
fn a_failure_that_needs_an_earlier_case_keeps_it() {
    let scratch = Scratch::new();
    for puzzle in ["killbots", "fenceposts --batch"] {
        let program = "sh -c 'gridbatch solve | sed 2s/^/9/'";
        scratch
            .run(&format!("gridbatch stress {puzzle} {PATIENT} -o small.in -- {program}"))
            .code(1)
            .reports("--case 2");
        assert_eq!(scratch.read("small.in").replace(['@', '|', '-'], "#"), "#\n$\n#\n$\n");
    }
}

#[test]
fn the_last_line_replays_the_find() {
    let scratch = Scratch::new();
    let ran = scratch
        .run(&format!("gridbatch stress fenceposts {PATIENT} -- sh -c 'gridbatch solve | tr 1 0'"))
        .code(1);
    scratch.run(ran.stdout.lines().last().unwrap()).code(0).reports("answer: 1");
}

#[test]
fn unruly_programs_get_a_verdict() {
    let scratch = Scratch::new();
    for (timeout, program, verdict) in [
        ("100ms", "sleep 600", "a time-out"),
        ("100ms", "exec >&- 2>&-; sleep 600", "a time-out"),
        ("100ms", "yes >&2", "a time-out"),
        ("1m", "yes", "a flood of output"),
        ("1m", "cat /dev/zero", "a flood of output"),
        ("1m", "true", "a missing answer"),
        ("1m", "echo last words >&2; kill -KILL $$", "last words"),
    ] {
        let options = format!("--timeout {timeout} --shrink-time 200ms");
        scratch
            .run(&format!("gridbatch stress killbots {options} -- sh -c '{program}'"))
            .code(1)
            .reports(verdict);
    }
    scratch.run("gridbatch stress killbots -- ./absent").code(2).tells("cannot start ./absent");
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let scratch = Scratch::new();
    let stalls = "case $(wc -c < /dev/stdin) in ?|??) gridbatch solve;; 1??) touch stalled; sleep 600;; *) echo wrong; esac";
    scratch.write("stalls", stalls);
    scratch.ok("gridbatch gen fenceposts --count 1 --side 40 -o big.in");
    let running = scratch
        .start("exec gridbatch stress fenceposts --from big.in --timeout 10m -j 1 -o best.in -- sh stalls");
    wait_until(|| scratch.path("stalled").exists());
    running.signal("INT");
    running.finish().code(1).reports("the best so far");
    assert!((200..1000).contains(&scratch.read("best.in").len()));
}

#[test]
fn a_file_of_many_tiny_cases_is_tried_in_parts() {
    let scratch = Scratch::new();
    scratch.write("many.in", "@\n$\n".repeat(300_000) + "#@#\n$\n");
    scratch.write("spy", "wc -c < /dev/stdin >> sizes; sed 's/#@#/#@./' | gridbatch solve");
    scratch
        .run(&format!("gridbatch stress killbots {PATIENT} --from many.in -- sh spy"))
        .code(1)
        .reports("in many.in");
    let largest = scratch.read("sizes").lines().map(|size| size.trim().parse::<usize>().unwrap()).max();
    assert!((100_000..600_000).contains(&largest.unwrap()));
}

#[test]
fn the_output_is_never_one_of_the_inputs() {
    let scratch = Scratch::new();
    for rest in ["--from data -o data/knights.in -- false", "-o docs/duel.c -- docs/duel.c"] {
        scratch.run(&format!("gridbatch stress knights {rest}")).code(2).tells("would be lost");
    }
}
