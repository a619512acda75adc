use std::path::Path;

use snapbox::Data;

use crate::scratch::{PUZZLES, Scratch};

/// `SNAPSHOTS=overwrite cargo test` rewrites the snapshots.
#[test]
fn the_samples_as_text() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        let cases = scratch.read(&format!("data/{puzzle}.ans")).lines().count();
        let text = scratch.ok(&format!(
            "for n in $(seq {cases}); do gridbatch show data/{puzzle}.in --case $n; echo; done"
        ));
        let snapshot = Path::new("tests/cli/snapshots").join(puzzle).with_extension("txt");
        snapbox::assert_data_eq!(text, Data::read_from(&snapshot, None).raw());
    }
}

#[test]
fn one_case_and_one_step_can_be_picked() {
    let scratch = Scratch::new();
    let ran =
        scratch.run("gridbatch show data/killbots.in --step 2").code(0).tells("--case N").reports("step 2");
    assert!(!ran.stdout.contains("step 1") && !ran.stdout.contains("step 3"));
    scratch.run("gridbatch show data/killbots.in --at 60").code(0).reports("1x5");
    scratch.run("gridbatch show data/killbots.in --step 99").code(2).tells("from 0 to 5");
    scratch.run("gridbatch show data/killbots.in --case 9").code(2).tells("past the end");
    scratch.run("echo @? | gridbatch show -").code(1).prints("").tells("found '?'");
}

#[test]
fn a_large_case_is_cropped_and_says_so() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        let answer =
            scratch.ok(&format!("gridbatch gen {puzzle} --side 300 --count 1 | tee in | gridbatch solve"));
        let text = scratch
            .run("gridbatch show in")
            .code(0)
            .reports("--all")
            .reports(&format!("answer: {answer}"))
            .stdout;
        assert!(text.lines().count() < 3000, "{puzzle}");
    }
}

#[test]
fn colour_is_for_terminals_only() {
    let is_coloured =
        |setting| Scratch::new().ok(&format!("{setting} gridbatch show data/knights.in")).contains('\x1b');
    assert_eq!(
        ["", "CLICOLOR_FORCE=1", "CLICOLOR_FORCE=1 NO_COLOR=1"].map(is_coloured),
        [false, true, false]
    );
}
