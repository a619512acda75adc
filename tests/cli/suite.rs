use crate::scratch::{PUZZLES, Scratch};

#[test]
fn a_suite_is_valid_and_right_and_catches_every_known_mistake() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        let table = scratch.ok(&format!("gridbatch suite {puzzle} {puzzle} --ext out"));
        assert!(table.lines().skip(3).all(|line| line.contains(".in")), "{table}");
        scratch
            .ok(&format!("gridbatch validate --puzzle {puzzle} {puzzle}/sample/*.in {puzzle}/secret/*.in"));
        scratch.ok(&format!("gridbatch expect {puzzle} --check --ext out"));
        assert!((20..=80).contains(&scratch.ok(&format!("find {puzzle} -type f")).lines().count()));
    }
}

#[test]
fn nothing_is_overwritten_without_force() {
    let scratch = Scratch::new();
    scratch
        .write("t/sample/01-example.ans", "mine")
        .run("gridbatch suite knights t")
        .code(2)
        .tells("--force");
    scratch.run("find t -type f | xargs cat").prints("mine");
    scratch.ok("gridbatch suite knights t --force && gridbatch expect t --check");
}
