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

/// Knights in single file along the top row, pushed from its two ends in turn.
fn chain(side: usize, commands: usize) -> String {
    let row = format!("{}0\n", "0 ".repeat(side - 1));
    let knights: String = (1..side).map(|col| format!("1 {col} 1 1 9\n")).collect();
    let commands_text = format!("1 1\n{} 3\n", side - 1).repeat(commands / 2);
    format!("{side} {} {commands}\n{}{knights}{commands_text}", side - 1, row.repeat(side))
}

#[test]
fn a_chain_says_who_pushed_whom() {
    let scratch = Scratch::new();
    scratch.write("in", chain(4, 2));
    let pushes = "- knight 2 is pushed by knight 1, unhurt\n- knight 3 is pushed by knight 2, unhurt\n";
    scratch.run("gridbatch show in --step 1").code(0).reports(pushes);

    for (side, blocked) in [
        (4, "knight 1 would push knight 2, who would push knight 3, who would cross the board's edge"),
        (9, "knight 1 would push a line of 7 knights, and the last, knight 8, would cross the board's edge"),
    ] {
        scratch.write("in", chain(side, 2).replace(&format!("\n{} 3\n", side - 1), "\n1 1\n"));
        scratch.run("gridbatch show in --step 2").code(0).reports(blocked);
    }
}

/// Knight 1 lies along the top row and is told to step down, twice. The last knight lies along the third row, with
/// small ones in between, and traps below it.
fn fork(side: usize) -> String {
    let row = |y| {
        format!(
            "{}\n",
            vec![
                if y == 3 {
                    "1"
                } else if y == 4 {
                    "2"
                } else {
                    "0"
                };
                side
            ]
            .join(" ")
        )
    };
    let board: String = (0..side).map(row).collect();
    let small: String = (1..=side).step_by(3).map(|col| format!("2 {col} 1 1 9\n")).collect();
    let knights = 2 + small.lines().count();
    format!("{side} {knights} 2\n{board}1 1 1 {side} 9\n{small}3 1 1 {} 99\n1 2\n1 2\n", side - 1)
}

#[test]
fn a_push_that_forks_and_joins_names_every_pusher_and_the_traps() {
    let scratch = Scratch::new();
    for (side, moved, blocked) in [
        (
            5,
            "knight 4 is pushed by knight 2 and knight 3 onto 4 traps \
             (row 4, column 1; row 4, column 2; row 4, column 3; row 4, column 4): its health falls to 95",
            "knight 1 would push 3 knights, and the last, knight 4, pushed by knight 2 and knight 3, \
             would enter the wall at row 5, column 1",
        ),
        (
            17,
            "knight 8 is pushed by knight 2, knight 3, knight 4, knight 5 and 2 more onto 16 traps \
             (row 4, column 1; row 4, column 2; row 4, column 3; row 4, column 4; 12 more)",
            "knight 1 would push 7 knights, and the last, knight 8, pushed by knight 2, knight 3, ",
        ),
    ] {
        scratch.write("in", fork(side));
        scratch.run("gridbatch show in").code(0).reports(moved).reports(blocked);
    }
}

#[test]
fn a_score_that_drops_says_why() {
    let scratch = Scratch::new();
    scratch.write("in", "4 2 2\n0 0 1 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n1 1 1 1 5\n1 2 1 1 2\n1 1\n1 1\n");
    scratch.run("gridbatch show in --step 1").code(0).reports("surviving knights: 1");
    scratch
        .run("gridbatch show in --step 2")
        .code(0)
        .reports("so it leaves, and its earlier damage of 1 no longer counts")
        .reports("surviving knights: 0");
}

#[test]
fn a_game_past_the_budget_shows_its_first_part_and_no_answer() {
    let scratch = Scratch::new();
    scratch.write("in", chain(2, 200_010).replace("1 3\n", "1 0\n"));
    let ran = scratch.run("gridbatch show in").code(0).reports("stops after step 200000");
    assert!(!ran.stdout.contains("answer: "));
    scratch.run("gridbatch show in --step 200010").code(0).reports("step 200010 of 200010");
    scratch.run("gridbatch show in --html page").code(0).tells("holds steps 0 to 200000");
    scratch.run("gridbatch show in --html page --step 200005").code(0).tells("holds steps 200004 to 200010");
    scratch.run("gridbatch show in --html none --step 200011").code(2).tells("from 0 to 200010");
    assert!(!scratch.path("none").exists());
}

/// Each of these has hundreds of millions of moves, or millions of candidates.
#[cfg(target_os = "linux")]
#[test]
fn one_step_of_a_long_game_takes_little_memory() {
    let scratch = Scratch::new();
    let lattice = format!("{}\n{}\n", "|-".repeat(500), "-|".repeat(500)).repeat(500);
    for (case, heading) in [
        (chain(1000, 200_000), "step 2 of 200000: knight 999 is told to step left"),
        (format!("@{}\n", "+".repeat(60_000)), "turn 1, phase 2"),
        (lattice, "step 2 of 2: 0 real posts"),
    ] {
        scratch.write("in", case);
        scratch.run("ulimit -d 150000; gridbatch show in --step 2 -j 1").code(0).reports(heading);
    }
}

#[test]
fn an_oversized_case_is_refused_before_it_is_parsed() {
    let scratch = Scratch::new();
    // The parser would find the strange cell.
    scratch.write("in", ["@+\n$\n?", &(".".repeat(9999) + "\n").repeat(3400), "$\n+@+\n$\n"].concat());
    scratch.run("gridbatch show in --case 2").code(2).tells("too large to replay");
    scratch.run("gridbatch show in --case 3").code(0).reports("killbots, 1x3");
}
