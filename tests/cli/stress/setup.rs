//! A fault in how a program is set up is told plainly, and is neither shrunk nor named.

use super::PATIENT;
use crate::scratch::{Ran, Scratch};

fn told(scratch: &Scratch, command: &str, fault: &str) -> Ran {
    let ran = scratch.run(&format!("gridbatch stress knights {PATIENT} -- {command}")).code(1).reports(fault);
    assert!(!ran.stdout.contains("shrunk") && !ran.stdout.contains("known mistake"), "{}", ran.stdout);
    ran
}

/// The solution in the docs, with one more statement at the start of `main`.
fn starting_with(scratch: &Scratch, statement: &str) {
    let source = scratch.read("docs/duel.c").replace("main(void) {", &format!("main(void) {{ {statement};"));
    scratch.write("sol.cpp", source);
}

#[test]
fn files_in_place_of_the_standard_streams() {
    let scratch = Scratch::new();
    starting_with(&scratch, r#"freopen("input.txt", "r", stdin)"#);
    told(&scratch, "sol.cpp", "never reads its input").reports("tried: 0\n");
    starting_with(&scratch, r#"freopen("output.txt", "w", stdout)"#);
    assert!(!told(&scratch, "sol.cpp", "prints nothing").stdout.contains("never reads"));
    told(&scratch, "sh -c 'echo $$'", "never reads its input");
}

#[test]
fn the_same_for_everything() {
    let scratch = Scratch::new();
    told(&scratch, "echo 0", "prints the same for all");
    told(&scratch, "java Main.class", "fails in the same way").reports("Could not find or load main class");
}

#[test]
fn the_right_answer_among_other_text() {
    let scratch = Scratch::new();
    starting_with(&scratch, r#"puts("starting")"#);
    told(&scratch, "sol.cpp", "right answer among other text").reports("it printed:\n  starting\n");
    told(&scratch, "sh -c 'gridbatch solve | sed \"s/^/#1 /\"'", "right answer among other text");
    told(&scratch, "sh -c 'gridbatch solve; echo done'", "right answer among other text");
}
