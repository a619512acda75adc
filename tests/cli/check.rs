use crate::scratch::Scratch;

#[test]
fn line_ends_blanks_and_a_bom_make_no_difference() {
    let scratch = Scratch::new();
    let utf16: Vec<u8> = "\u{feff}3\r\n2\r\n1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for output in [&b"3\n2\n1"[..], "\u{feff}3 \r\n2\t\r\n1\r\n\r\n".as_bytes(), &utf16] {
        scratch
            .write("out", output)
            .run("gridbatch check data/knights.in out")
            .code(0)
            .reports("ok: 3 cases");
    }
}

#[test]
fn differences_are_named_with_the_commands_that_show_them() {
    let scratch = Scratch::new();
    for (output, finding, case) in [
        ("3\\n20\\n1\\n", "case 2: expected 2, got 20", 2),
        ("3\\n\\n2\\n1\\n", "case 2: expected 2, got a blank line", 2),
        ("3\\n2\\n", "missing: 1 answer, from case 3 on", 3),
        ("", "missing: 3 answers", 1),
    ] {
        let ran = scratch.run(&format!("printf '{output}' | gridbatch check data/knights.in -"));
        let ran =
            ran.code(1).reports(finding).reports(&format!("gridbatch extract data/knights.in --case {case}"));
        assert!(ran.stdout.ends_with(&format!("gridbatch show data/knights.in --case {case}\n")));
    }
    scratch
        .run("printf '3\\n2\\n1\\n0\\n' | gridbatch check data/knights.in -")
        .code(1)
        .reports("extra: 1 line");
}

#[test]
fn the_report_stays_short() {
    let scratch = Scratch::new();
    scratch.write("in", "@+\n$\n".repeat(100_000)).write("out", "0\n".repeat(100_000));
    let ran = scratch.run("gridbatch check in out").code(1).reports("100000 of 100000 cases differ");
    assert!(ran.stdout.lines().count() < 12);
}

#[test]
fn a_bad_or_empty_input_is_never_ok() {
    let scratch = Scratch::new();
    for (text, cause) in [("@+\n$\n@?\n$\n", "in:3:2"), ("", "no case")] {
        for rest in ["out", "-- cat out"] {
            scratch.write("in", text).write("out", "1\n");
            scratch.run(&format!("gridbatch check in {rest}")).code(1).prints("").tells(cause);
        }
    }
}

#[test]
fn a_program_gets_the_judges_form() {
    let scratch = Scratch::new();
    scratch.write("spy", "cat > $$.seen; cat $$.seen >> log; echo . >> log; gridbatch solve $$.seen");
    for (text, flag, seen) in [
        ("| - |\r\n$\r\n||\r\n$\r\n", "", "|-|\n.\n||\n.\n"),
        ("| - |\r\n$\r\n||\r\n$\r\n", "--batch", "|-|\n$\n||\n$\n.\n"),
        ("Title\n@ +\n$\n#@\n$", "", "@+\n$\n#@\n$\n.\n"),
    ] {
        for script in ["gridbatch check in", "cat in | gridbatch check -"] {
            scratch.write("in", text).write("log", "").ok(&format!("{script} {flag} -j 1 -- sh spy"));
            assert_eq!(scratch.read("log"), seen);
        }
    }
}

#[test]
fn a_program_may_read_more_than_a_pipe_holds_before_it_answers_or_none() {
    let scratch = Scratch::new();
    scratch.write("in", "@+\n$\n".repeat(100_000));
    scratch.ok("gridbatch check in -- sh -c 'cat > copy; gridbatch solve copy'");
    scratch.ok("gridbatch check in -- sh -c 'yes 1 | head -100000'");
    scratch.run("gridbatch check in -- cat").code(1).reports("got @+");
}

#[test]
fn a_right_answer_does_not_excuse_a_crash() {
    let script = "gridbatch check data/killbots.in -- sh -c 'gridbatch solve; echo oops >&2; exit 3'";
    Scratch::new().run(script).code(1).reports("a crash (exit status: 3)").reports("oops");
}

#[test]
fn a_folder_gets_a_verdict_for_each_file() {
    let scratch = Scratch::new();
    scratch.run("gridbatch check data data").code(0).reports("3 of 3 files right");
    let ran = scratch.run("gridbatch check data -- sh -c 'gridbatch solve | tr 4 5'").code(1);
    ran.reports("s  wrong: 1 of 4 cases differs; case 1: expected 4, got 5").reports("2 of 3 files right");
    scratch.run("gridbatch check data -- ./absent").code(2).tells("cannot start ./absent");
}

#[test]
fn a_program_in_the_outputs_place_gets_a_hint() {
    let scratch = Scratch::new();
    scratch.run("gridbatch check data/knights.in docs/duel.c").code(1).tells("put `--` before it");
    assert_eq!(scratch.run("gridbatch check data/knights.in data/killbots.ans").code(1).stderr, "");
}

#[test]
fn one_cause_of_many_differences_is_named_and_the_verdict_stays() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen killbots --count 3000 --side 3-9 -o in && gridbatch solve in -o out");
    for (filter, cause) in [
        ("tr '\\n' ' '", "all the numbers are right, and only the layout differs"),
        ("sed 1000d", "one missing line, at case 100"),
        ("sed '1s/^/debug\\n/'", "one extra line, at case 1 "),
    ] {
        scratch.run(&format!("< out {filter} | gridbatch check in -")).code(1).reports(cause);
        scratch.run(&format!("gridbatch check in -- sh -c \"< out {filter}\"")).code(1).reports(cause);
    }
    assert!(
        !scratch.run("sed '1000d; 2000s/^/9/' out | gridbatch check in -").code(1).stdout.contains("shifted")
    );
    scratch
        .run("gridbatch check data/knights.in -- sh -c 'echo; gridbatch solve'")
        .code(1)
        .reports("only the layout");
    let report = scratch.run("gridbatch check data/killbots.in -- echo 4 2 2 0").code(1).stdout;
    assert!(report.contains("only the layout") && !report.contains("missing"), "{report}");
    let ran = scratch.write("bom", "\u{feff}3\n2\n1\n").run("gridbatch check data/knights.in bom");
    ran.code(0).tells("Kattis rejects it");
}

#[test]
fn every_mismatch_gets_one_record() {
    let scratch = Scratch::new();
    let record = |rest: &str| format!("{{\"file\":\"in\",{rest}}}\n");
    let wrong = record(r#""case":1,"expected":1,"got":"7","verdict":"wrong-answer""#);
    let missing = record(r#""case":2,"expected":0,"got":null,"verdict":"missing-answer""#);
    let extra = record(r#""case":null,"expected":null,"got":"x","verdict":"extra-line""#);
    let crash = record(r#""case":null,"expected":null,"got":"a crash (exit status: 3)","verdict":"crash""#);
    scratch.write("in", "@+\n$\n@\n$\n").write("short", "7\n").write("long", "1\n0\nx\n");
    let check = |rest: &str| scratch.run(&format!("gridbatch check in --format jsonl {rest}"));
    check("short").code(1).prints(&format!("{wrong}{missing}")).tells("2 of 2 cases differ");
    check("long").code(1).prints(&extra);
    check("-- sh -c 'echo 7; exit 3'").code(1).prints(&format!("{wrong}{missing}{crash}"));
    check("-- gridbatch solve").code(0).prints("");
    scratch.write("in", "|-|\n$\n|\n$\n");
    check("-- sh -c 'gridbatch solve | tr 1 7'").code(1).prints(&wrong);

    scratch.write("in", "@+\n$\n".repeat(150_000)).write("zeros", "0\n".repeat(150_000));
    for rest in ["zeros", "-- cat zeros"] {
        let records = check(rest).code(1).stdout;
        assert!(records.lines().count() == 150_000 && records.lines().last().unwrap().contains(":150000,"));
    }
}

#[test]
fn quiet_prints_failures_only_and_a_summary_names_the_slowest_test() {
    let scratch = Scratch::new();
    scratch.run("gridbatch check data --quiet -- gridbatch solve").code(0).prints("");
    let ran = scratch.run("gridbatch check data -q -- sh -c 'gridbatch solve | tr 4 5'").code(1);
    assert!(ran.stdout.lines().count() == 2 && ran.stdout.starts_with("data/killbots.in"), "{}", ran.stdout);
    scratch.write("t/a.in", "@+\n").write("t/b.in", "@#\n").write("t/c.in", "@+\n");
    let ran = scratch.run("gridbatch check t -- sh -c 'grep -q \"#\" && sleep 2; echo 1'");
    ran.code(0).reports("slowest: t/b.in");
}

#[test]
fn a_wrong_answer_file_is_noted_and_does_not_count_against_a_program() {
    let scratch = Scratch::new();
    scratch.write("data/knights.ans", "3\n5\n1\n").ok("tar cf data.tar data");
    for input in ["data/knights.in", "data", "data.tar"] {
        let ran = scratch.run(&format!("gridbatch check {input} -- gridbatch solve")).code(0);
        let ran =
            ran.tells("knights.ans: note: this answer file is wrong").tells("case 2: expected 2, got 5");
        assert_eq!(ran.stderr.lines().count(), 1);
    }
}

const WITH_BAD_CASES: &str = "@+\n$\n@?\n$\n@\n$\n@@\n$\n@#\n$\n";

#[test]
fn keeping_going_error_is_the_right_answer_of_a_bad_case_and_of_no_other() {
    let scratch = Scratch::new();
    scratch.write("in", WITH_BAD_CASES).run("gridbatch solve in --keep-going > out").code(1);
    let check = |rest: &str| {
        scratch
            .run(&format!("sed {rest} out | gridbatch check in - --keep-going"))
            .code(1)
            .tells("in:3:2: case 2")
    };
    check("''")
        .reports("ok: 5 cases (the input has 2 bad cases)")
        .tells("in:7:2: case 4")
        .tells("2 bad cases");
    check("2s/error/0/").reports("1 of 5 cases differs").reports("case 2: expected error, got 0");
    check("3s/0/error/").reports("case 3: expected 0, got error");
    check("2d").reports("one missing line, at case 2");
    let ran = scratch.run("head -3 out | gridbatch check in - --keep-going --format jsonl");
    ran.code(1).reports(r#""case":4,"expected":null,"got":null"#).reports(r#""case":5,"expected":1,"#);
    scratch.ok("gridbatch check data data --keep-going");
}

#[test]
fn keeping_going_a_program_gets_the_good_cases_under_their_own_numbers() {
    let scratch = Scratch::new();
    let fences = "-\n$\n|?\n$\n|\n$\n?\n$\n|-|\n$\n";
    for (text, last) in [(WITH_BAD_CASES, "sed '3s/^/9/'"), (fences, "tr 1 7")] {
        let check = |rest: &str| scratch.run(&format!("gridbatch check in --keep-going -- {rest}")).code(1);
        scratch.write("in", text);
        check("gridbatch solve").reports("ok: 3 cases (the input has 2 bad cases)").tells("case 4");
        check(&format!("sh -c \"gridbatch solve | {last}\""))
            .reports("1 of 3 cases differs")
            .reports("--case 5");
    }
    let ran = scratch.run("gridbatch check in --keep-going --batch -- sh -c 'gridbatch solve | sed 2,3d'");
    ran.code(1).reports("missing: 2 answers, from case 3 on");

    scratch.write("t/1.in", "@?\n").write("t/2.in", WITH_BAD_CASES).write("t/3.in", "@+\n");
    scratch.ok("gridbatch solve t/2.in --keep-going > t/2.ans || true");
    let ran = scratch.run("gridbatch check t --keep-going -- gridbatch solve").code(1);
    let ran = ran.reports("ok: 0 cases").reports("3 of 3 files right").tells("3 bad cases");
    assert!(!ran.stderr.contains("answer file"), "{}", ran.stderr);
}
