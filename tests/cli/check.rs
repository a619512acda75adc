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
    scratch.write("in", "@+\n$\n".repeat(1_000_000)).write("out", "0\n".repeat(1_000_000));
    let ran = scratch.run("gridbatch check in out").code(1).reports("1000000 of 1000000 cases differ");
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
        ("Title\n@ +\n$\n#@", "", "@+\n$\n#@\n$\n.\n"),
    ] {
        for script in ["gridbatch check in", "cat in | gridbatch check -"] {
            scratch.write("in", text).write("log", "").ok(&format!("{script} {flag} -j 1 -- sh spy"));
            assert_eq!(scratch.read("log"), seen);
        }
    }
}

#[test]
fn a_program_may_read_megabytes_before_it_answers_or_none() {
    let scratch = Scratch::new();
    scratch.write("in", "@+\n$\n".repeat(2_000_000));
    scratch.ok("gridbatch check in -- sh -c 'cat > copy; gridbatch solve copy'");
    scratch.ok("gridbatch check in -- sh -c 'yes 1 | head -2000000'");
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
