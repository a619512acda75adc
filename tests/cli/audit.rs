use crate::{
    scratch::{PUZZLES, Scratch},
    suite::{listed_apart, table},
};

#[test]
fn a_wrong_answer_file_alone_fails_the_audit() {
    let scratch = Scratch::new();
    scratch.run("mkdir t && cp data/killbots.* t && gridbatch audit t --into t").code(1);
    scratch.ok("gridbatch audit t && echo 99 > t/killbots.ans");
    let ran = scratch.run("gridbatch audit t").code(1).reports("1 wrong");
    assert!(table(&ran.stdout).iter().all(|&[_, test]| test != "SURVIVES"));
}

#[test]
fn the_tests_that_it_writes_are_valid_and_catch_every_survivor() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        scratch.run(&format!("gridbatch audit data/{puzzle}.in --into {puzzle}")).code(1).reports("SURVIVES");
        scratch.ok(&format!(
            "gridbatch validate --puzzle {puzzle} {puzzle} && gridbatch expect {puzzle} --check"
        ));
        scratch
            .run(&format!("gridbatch audit data/{puzzle}.in {puzzle}"))
            .code(0)
            .reports("duplicates: 0 tests");
    }
}

#[test]
fn a_program_is_caught_or_gets_a_test_or_is_perhaps_right() {
    let scratch = Scratch::new();
    scratch.write("new/program-1.ans", "mine");
    let wrong = "--wrong docs/duel.c --wrong 'echo 3' --wrong 'gridbatch solve'";
    let ran =
        scratch.run(&format!("gridbatch audit data/knights.in {wrong} --into new --time 100ms")).code(1);
    let ran = ran.reports("`docs/duel.c`: SURVIVES").reports("and 1 of 3 wrong programs");
    let ran = ran.reports("`echo 3`: caught by data/knights.in: case 2: expected 2, got 3");
    ran.reports("wrote new/program-1-2.in").reports("`gridbatch solve` is perhaps right");
    assert_eq!(scratch.read("new/program-1.ans"), "mine");
    scratch.run("gridbatch check new/program-1-2.in -- docs/duel.c").code(1);
    scratch.run("gridbatch audit data/knights.in --wrong ./absent").code(2).tells("cannot start");
}

#[test]
fn a_new_test_takes_no_name_that_a_stale_answer_file_has() {
    for stale in ["pushed-twice.ans.gz", "PUSHED-TWICE.ANS", "pushed-twice.out"] {
        let scratch = Scratch::new();
        scratch.write(&format!("t/{stale}"), "9\n");
        let ran = scratch.run("gridbatch audit data/knights.in --into t --ext out").code(1);
        assert!(!ran.reports("wrote t/pushed-twice-2.in").stdout.contains("pushed-twice.in"));
    }
}

#[test]
fn limits_duplicates_zeros_and_wrong_answer_files_are_named() {
    let scratch = Scratch::new();
    scratch
        .write("t/a.in", "|-|\n")
        .write("t/a.ans", "1\n")
        .write("t/b.in", "| - |\r\n")
        .write("t/b.ans", "2\n");
    let ran = scratch.write("t/c.in", "#".repeat(1001)).run("gridbatch audit t --puzzle fenceposts").code(1);
    let ran = ran.reports("rows           1 to 1 (allowed: 1 to 1000): 1000 is not reached");
    let ran = ran.reports(
        "columns        3 to 1001 (allowed: 1 to 1000): neither end is reached; some cases are past",
    );
    let ran = ran.reports("t/b.in is the same as t/a.in").reports("answers that are 0: 1 of 3 (33%)");
    ran.reports("1 right, 1 wrong, 1 missing").reports("t/b.ans: case 1: expected 1, got 2");
    scratch
        .run("printf '@+\\n$\\n@\\n$\\n@ +\\n$' | gridbatch audit -")
        .reports("<stdin> case 3 is the same as <stdin> case 1");
}

#[test]
fn a_catch_far_into_a_dump_has_its_case_number() {
    let scratch = Scratch::new();
    let ran = scratch.write("in", "@\n$\n".repeat(20_000) + "+@+\n$\n").run("gridbatch audit in").code(1);
    assert!(
        ran.stdout.lines().any(|line| line.starts_with("collide-at-hero") && line.contains("in case 20001"))
    );
}

#[test]
fn bad_empty_or_mixed_tests_get_no_audit() {
    let scratch = Scratch::new();
    scratch.write("in", "@+\n$\n@?\n$\n").run("gridbatch audit in").code(1).prints("").tells("in:3:2");
    scratch.write("in", "").run("gridbatch audit in").code(1).prints("").tells("no case");
    scratch.run("gridbatch audit data").code(2).prints("").tells("one puzzle");
}

#[test]
fn an_empty_test_is_called_empty_wherever_it_stands() {
    for (name, text) in [("t/1.in", ""), ("t/3.in", ""), ("t/1.in", "\n\n"), ("t/3.in", " \r\n")] {
        let scratch = Scratch::new();
        scratch.write(name, text).write("t/2.in", scratch.read("data/knights.in"));
        let ran = scratch.run("gridbatch audit t --where 'commands<=9'");
        ran.code(1).tells(&format!("{name}: the input is empty"));
    }
}

#[test]
fn a_program_that_never_reads_its_input_is_not_called_caught() {
    let scratch = Scratch::new();
    scratch.write("input.txt", "@\n").write("t/1.in", "@\n$\n").write("t/2.in", "@+\n$\n");
    for tests in ["t", "data/killbots.in", "data/knights.in"] {
        let ran = scratch.run(&format!("gridbatch audit {tests} --wrong 'gridbatch solve input.txt'"));
        ran.code(2).prints("").tells("never reads its input");
    }
    scratch.run("gridbatch audit t --wrong 'cat > copy; echo 0'").code(1).reports("caught by t/2.in");
}

#[test]
fn a_large_case_past_the_limits_is_left_out_and_the_report_says_so() {
    let ran = Scratch::new().run("gridbatch gen knights --side 200 --count 2 | gridbatch audit -").code(1);
    ran.reports("not tried, as past the judge's limits: 2 large cases").reports("catch 0 of");
}

#[test]
fn a_program_that_answers_no_input_is_not_called_caught() {
    let scratch = Scratch::new();
    let to_a_file = "#include <stdio.h>\nint main() { freopen(\"output.txt\", \"w\", stdout); puts(\"1\"); }";
    scratch.write("file.c", to_a_file);
    for (puzzle, program, output) in [
        ("knights", "sh typo.sh", "typo.sh"),
        ("knights", "awk -f typo.awk", "typo.awk"),
        ("killbots", "echo no module >&2; exit 1", "no module"),
        ("killbots", "echo 1; kill -SEGV $$", "a crash"),
        ("fenceposts", "echo cannot open input.txt", "cannot open input.txt"),
        ("killbots", "file.c", "prints nothing"),
    ] {
        scratch
            .run(&format!("gridbatch audit data/{puzzle}.in --wrong '{program}'"))
            .code(2)
            .prints("")
            .tells(output);
    }
}

#[test]
fn a_constant_answer_and_a_crash_on_some_inputs_are_caught() {
    let (scratch, crash) = (Scratch::new(), "grep -q [*] && exit 3; echo 0");
    let ran = scratch
        .write("in", "@*+\n$\n")
        .run(&format!("gridbatch audit in --wrong 'echo -1' --wrong '{crash}'"));
    ran.code(1).reports("expected 0, got -1").reports("in: a crash").reports("2 of 2 wrong programs");
}

#[test]
fn only_tests_wholly_inside_a_subtask_count() {
    let scratch = Scratch::new();
    // The case that puts this test outside comes long after those that catch something.
    let late = "+@+\n$\n".to_owned() + &format!("@{}\n$\n", ".".repeat(500)).repeat(4000) + "@\n.\n$\n";
    scratch
        .write("t/1.in", late)
        .write("t/1.ans", "9\n")
        .write("t/2.in", "@\n$\n")
        .write("t/3.in", "@\n+\n$\n");
    let ran = scratch.run("gridbatch audit t --where rows=1 --wrong 'echo 0'").code(1);
    let ran = ran.reports("1 test, 1 case with rows=1; 2 other tests left out").reports("`echo 0`: SURVIVES");
    let ran = ran.reports("duplicates: 0 tests, 0 cases").reports("0 right, 0 wrong, 1 missing");
    assert!(table(&ran.stdout).iter().all(|&[_, test]| test == "SURVIVES"));
    assert_eq!(listed_apart(&ran.stdout), ["two-of-three"]);

    scratch.run("gridbatch audit t/3.in --where rows=1").code(2).prints("").tells("does not meet rows=1");
    scratch.run("gridbatch audit t --where knights=1").code(2).prints("").tells("a field of knights");
}

#[test]
fn the_tests_that_it_writes_for_a_subtask_keep_to_it() {
    let (scratch, flags) =
        (Scratch::new(), "--where cols=1 --where 'rows>=9' --where 'rows<=12' --wrong 'echo 0'");
    scratch.write("t/1.in", "@\n".to_owned() + &".\n".repeat(8) + "$\n");
    scratch.run(&format!("gridbatch audit t {flags} --into t")).code(1).reports("t/program-1.in");
    let ran = scratch.run(&format!("gridbatch audit t {flags}")).code(0).reports("0 other tests left out");
    ran.reports("10 of 10 known mistakes that can show there, and 1 of 1");
}

#[test]
fn a_program_that_fails_only_on_much_damage_in_one_push_gets_a_test() {
    let (scratch, conditions) = (Scratch::new(), "--where 'rows<=10' --where 'commands<=20'");
    let source = scratch.read("docs/duel.c").replace("!seen[j] &&", "!seen[j] && alive(j) &&");
    scratch.write("sol.c", source.replace("way, 1);", "way, 1) % 16;"));
    let audit = format!("gridbatch audit data/knights.in {conditions} --wrong sol.c --into t --time 2m");
    scratch.run(&audit).code(1).reports("wrote t/program-1.in");
    scratch.run("gridbatch check t/program-1.in -- sol.c").code(1);
    assert_eq!(
        scratch.ok(&format!("gridbatch extract t/program-1.in {conditions} | gridbatch solve")),
        "16\n"
    );
}

#[test]
fn the_answer_files_of_every_layout_are_judged() {
    for [test, answer] in [
        ["N.in", "N.out"],
        ["N.inp", "N.out"],
        ["x.in.Na", "x.out.Na"],
        ["input/input0N.txt", "output/output0N.txt"],
        ["I.N", "O.N"],
        ["tests/0N", "tests/0N.a"],
        ["in/N.txt", "out/N.txt"],
    ] {
        let (scratch, path) =
            (Scratch::new(), |name: &str, number| format!("t/{}", name.replace('N', number)));
        scratch.write(&path(test, "1"), "|-|\n").write(&path(answer, "1"), "1\n");
        scratch.write(&path(test, "2"), "|-|-|\n").write(&path(answer, "2"), "2\n");
        let ran = scratch
            .run("gridbatch audit t --into t/more")
            .code(1)
            .reports("answer files: 1 right, 1 wrong, 0 missing");
        ran.reports(&format!("{}: case 1: expected 0, got 2", path(answer, "2")));
        scratch.write(&path(answer, "2"), "0\n");
        scratch.run("tar cf t.tar t && gridbatch audit t.tar").code(0).reports(" right, 0 wrong, 0 missing");
    }
}
