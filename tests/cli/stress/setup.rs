//! A fault in how a program is set up is told plainly by every verb, and is neither shrunk nor named.

use super::PATIENT;
use crate::scratch::Scratch;

/// What each verb printed.
fn told(scratch: &Scratch, program: &str, parts: &[&str]) -> String {
    told_as("how the program is set up", scratch, program, parts)
}

fn told_as(heading: &str, scratch: &Scratch, program: &str, parts: &[&str]) -> String {
    scratch.write("run", program);
    let scripts = [
        &format!("stress knights {PATIENT} -- sh run"),
        "check data/knights.in --timeout 1m -- sh run",
        "bench data/knights.in -j 1 --rounds 1 --per-case --against 'sh run'",
    ];
    let report = |script| {
        let ran = scratch.run(&format!("gridbatch {script}")).code(1).reports(heading);
        let report = parts.iter().fold(ran, |ran, part| ran.reports(part)).stdout;
        assert!(["shrunk", "known mistake", "extract"].iter().all(|part| !report.contains(part)), "{report}");
        report
    };
    scripts.map(report).concat()
}

/// Builds `sol`: the solution in the docs, with one more statement at the start of `main`.
fn starting_with(statement: &str) -> Scratch {
    let scratch = Scratch::new();
    let source = scratch.read("docs/duel.c").replace("main(void) {", &format!("main(void) {{ {statement};"));
    scratch.write("sol.c", source).ok("cc -w -o sol sol.c");
    scratch
}

#[test]
fn a_file_in_place_of_standard_input() {
    let scratch = starting_with(r#"freopen("input.txt", "r", stdin)"#);
    told(&scratch, "./sol", &["never reads its input", "remove any freopen", "tried: 0\n"]);
}

#[test]
fn a_file_in_place_of_standard_output() {
    let scratch = starting_with(r#"freopen("output.txt", "w", stdout)"#);
    assert!(!told(&scratch, "./sol", &["prints nothing"]).contains("never reads"));
}

#[test]
fn output_that_cannot_come_from_the_input() {
    told(&Scratch::new(), "echo 9$$", &["never reads its input"]);
}

#[test]
fn a_crash_on_every_input_is_shown_with_all_its_output() {
    let program = "echo usage: sol FILE; printf 'no such class\\n  at line 1\\n' >&2; exit 3";
    let parts = ["fails in the same way", "usage: sol FILE", "no such class", "at line 1"];
    let report = told_as("does not depend on the input", &Scratch::new(), program, &parts);
    assert!(!report.contains("reads its input") && !report.contains("set up"), "{report}");
}

#[test]
fn a_crash_without_a_message_gets_advice() {
    told(&Scratch::new(), "exit 3", &["fails in the same way", "Check the command", "never reads its input"]);
}

#[test]
fn the_right_answer_among_other_text() {
    let scratch = starting_with(r#"puts("starting")"#);
    told(&scratch, "./sol", &["right answer among other text", "it printed:", "  starting\n"]);
    for program in ["./sol | sed '1d; s/^/#1 /'", "./sol | sed 1d; echo done"] {
        let ran = scratch.write("run", program).run(&format!("gridbatch stress knights {PATIENT} -- sh run"));
        ran.code(1).reports("right answer among other text");
    }
}

#[test]
fn an_ordinary_mistake_is_no_fault_of_the_set_up() {
    let scratch = starting_with("");
    scratch.ok("gridbatch gen knights --count 10 -o in");
    for script in ["check in -- ./sol", "bench in -j 1 --rounds 1 --per-case --against ./sol"] {
        let report = scratch.run(&format!("gridbatch {script}")).code(1).reports("expected").stdout;
        assert!(!report.contains("set up"), "{report}");
    }
}

#[test]
fn a_program_that_only_takes_large_inputs_has_no_fault_of_the_set_up() {
    let scratch = Scratch::new();
    scratch
        .write("run", "test $(wc -c) -gt 50000 && echo 99")
        .write("in", format!("@{}\n", ".".repeat(60_000)));
    let report = scratch.run("gridbatch check in -- sh run").code(1).reports("got 99").stdout;
    assert!(!report.contains("set up"), "{report}");
}

#[test]
fn records_and_json_stay_apart_from_the_explanation() {
    let scratch = Scratch::new();
    let ran = scratch.run("gridbatch check data --format jsonl -- true").code(1).tells("prints nothing");
    assert!(ran.stdout.lines().count() == 10 && ran.stdout.lines().all(|line| line.starts_with('{')));
    let report =
        scratch.run("gridbatch bench data/killbots.in -j 1 --format json --against true").code(1).stdout;
    let details = report.parse::<serde_json::Value>().unwrap()["workloads"][0]["against"]["details"].take();
    assert!(details.to_string().contains("prints nothing"), "{report}");
}

#[test]
fn a_program_that_starts_slowly_is_not_said_to_ignore_its_input() {
    let scratch = Scratch::new();
    scratch.write("run", "sleep 600; gridbatch solve");
    for verb in ["stress knights", "check data/knights.in", "check data/killbots.in"] {
        let ran = scratch.run(&format!("gridbatch {verb} --timeout 50ms -- sh run")).code(1);
        assert!(!ran.reports("If it only starts slowly, raise --timeout").stdout.contains("reads its input"));
    }
}

#[test]
fn check_names_the_fault_first_and_once() {
    let scratch = Scratch::new();
    scratch.ok("mkdir t; for n in 1 2 3 4 5; do cp data/knights.in t/$n.in; done");
    for input in ["t", "t/1.in"] {
        let report = scratch.run(&format!("gridbatch check {input} -- true")).code(1).stdout;
        assert!(report.starts_with("The fault is in how the program is set up"), "{report}");
        assert_eq!([report.matches("prints nothing").count(), report.matches("wrong:").count()], [1, 1]);
    }
    // A file that fails in another way keeps its row.
    scratch.write("t/6.in", "1 1 1\n0\n1 1 1 1 777\n1 1\n");
    let ran =
        scratch.run("gridbatch check t -- sh -c '! grep -q 777'").code(1).reports("1 of 1 case crashes");
    ran.reports("the same failure in 4 more files").reports("0 of 6 files right");
}
