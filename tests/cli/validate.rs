use crate::scratch::Scratch;

#[test]
fn a_valid_file_is_described() {
    let scratch = Scratch::new();
    let ran = scratch.run("gridbatch validate data/killbots.in");
    ran.code(0).prints("data/killbots.in: valid: killbots, 4 cases, largest 7x7\n");
    scratch.run("gridbatch validate data/knights.in").code(1).tells("--dump");
    scratch
        .run("gridbatch validate --dump data/knights.in data/fenceposts.in")
        .code(0)
        .reports("fenceposts, 3 cases");
}

#[test]
fn what_solve_forgives_is_invalid() {
    let scratch = Scratch::new();
    let duel = |health| format!("3 1 1\n0 0 0\n0 0 0\n0 0 0\n1 1 1 1 {health}\n1 1\n");
    for (text, cause) in [
        ("@+\r\n$\r\n", "1:3: case 1: found a CR"),
        ("@+\n", "expected a `$` line"),
        ("@+\n$", "final newline"),
        ("@+\n$\n\n", "blank text"),
        ("\u{feff}|-|\n", "BOM"),
        ("|-| \n", "extra space"),
        ("Title\n|-|\n", "a title"),
        (&"|\n".repeat(1001), "sides of 1 to 1000"),
        (&duel("101"), "the judge allows 1 to 100"),
        (&duel("01"), "leading zero"),
        (&duel("1").repeat(2), "in:7:1"),
    ] {
        scratch.write("in", text).ok("gridbatch solve in");
        scratch.run("gridbatch validate in").code(1).tells(cause);
    }
    scratch.write("in", "").run("gridbatch validate in").code(1).tells("no case");
}

#[test]
fn kattis_has_its_own_exit_codes() {
    let scratch = Scratch::new();
    scratch.run("gridbatch validate --kattis --puzzle killbots < data/killbots.in").code(42);
    scratch.run("gridbatch validate --kattis --puzzle knights < data/killbots.in").code(43);
    scratch.run("gridbatch validate --kattis < data/killbots.in").code(2).tells("--puzzle");
}

#[test]
fn a_case_outside_the_subtask_is_rejected_with_its_value() {
    let scratch = Scratch::new();
    scratch
        .write("in", "@+\n$\n@+\n++\n$\n")
        .ok("gridbatch validate in --require 'rows<=2' --require 'answer>0'");
    scratch
        .run("gridbatch validate in --require rows=1")
        .code(1)
        .tells("in:3:1: case 2: found rows=2, expected rows=1");
    scratch.run("gridbatch validate in --require knights=1").code(1).tells("no field `knights`");
    for (condition, code) in [("robots<=3", 42), ("robots<3", 43), ("knights=1", 2), ("size=1", 2)] {
        scratch
            .run(&format!("gridbatch validate --kattis --puzzle killbots --require '{condition}' < in"))
            .code(code);
    }
}

#[test]
fn only_a_dump_may_be_compressed() {
    let scratch = Scratch::new();
    scratch.ok("gzip < data/killbots.in > in.gz; printf '@ \\n$\\n' | gzip > untidy.gz");
    scratch.run("gridbatch validate --dump in.gz").code(0).reports("valid: killbots, 4 cases");
    scratch.run("gridbatch validate --dump untidy.gz").code(1).tells("untidy.gz:1:2");
    scratch.run("gridbatch validate in.gz").code(1).tells("plain ASCII");
}
