use crate::scratch::{PUZZLES, Scratch};

#[test]
fn a_suite_leaves_no_survivor_and_gets_the_table_that_suite_printed() {
    let scratch = Scratch::new();
    let table = scratch.ok("gridbatch suite knights t");
    let audit = scratch
        .ok("cd t && tar cf - sample/* secret/* | gzip > ../t.tgz && cd .. && gridbatch audit t.tgz")
        .replace("t.tgz/", "");
    let mistake_and_test = |line: &str| Vec::from_iter(line.split_whitespace().take(2).map(String::from));
    for (in_suite, in_audit) in table.lines().zip(audit.lines()).skip(2) {
        assert_eq!(mistake_and_test(in_suite), mistake_and_test(in_audit));
    }
    assert!(audit.contains("knights        1 to 30 (allowed: 1 to 30): both ends are reached"), "{audit}");
    assert!(audit.contains(" right, 0 wrong, 0 missing"), "{audit}");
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
    let ran = scratch.run(&format!("gridbatch audit data/knights.in {wrong} --into new --time 1s")).code(1);
    let ran = ran.reports("`docs/duel.c`: SURVIVES").reports("and 1 of 3 wrong programs");
    let ran = ran.reports("`echo 3`: caught by data/knights.in: case 2: expected 2, got 3");
    ran.reports("wrote new/program-1-2.in").reports("`gridbatch solve` is perhaps right");
    assert_eq!(scratch.read("new/program-1.ans"), "mine");
    scratch.run("gridbatch check new/program-1-2.in -- docs/duel.c").code(1);
    scratch.run("gridbatch audit data/knights.in --wrong ./absent").code(2).tells("cannot start");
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
        .run("printf '@+\\n$\\n@\\n$\\n@ +' | gridbatch audit -")
        .reports("<stdin> case 3 is the same as <stdin> case 1");
}

#[test]
fn a_wrong_answer_file_alone_fails_the_audit() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch suite knights t && echo 99 > t/sample/01-example.ans");
    assert!(!scratch.run("gridbatch audit t").code(1).stdout.contains("SURVIVES"));
}

#[test]
fn a_catch_far_into_a_dump_has_its_case_number() {
    let scratch = Scratch::new();
    let ran = scratch.write("in", "@\n$\n".repeat(100_000) + "+@+\n$\n").run("gridbatch audit in").code(1);
    assert!(
        ran.stdout.lines().any(|line| line.starts_with("collide-at-hero") && line.contains("in case 100001"))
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
fn a_large_case_past_the_limits_is_left_out_and_the_report_says_so() {
    let ran = Scratch::new().run("gridbatch gen knights --side 200 --count 2 | gridbatch audit -").code(1);
    ran.reports("not tried, as past the judge's limits: 2 large cases").reports("catch 0 of");
}
