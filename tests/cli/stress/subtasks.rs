//! With `--where`, a program gets no case outside the conditions.

use super::{PATIENT, passes_runs};
use crate::scratch::Scratch;

/// It adds each input to the dump `seen`.
fn write_spy(scratch: &Scratch, program: &str) {
    scratch.write(
        "spy",
        format!("cat > input; cat input >> seen; grep -q '[$]' input || echo $ >> seen; {program} < input"),
    );
}

fn assert_all_seen_meet(scratch: &Scratch, conditions: &str) {
    let answers = |flags: &str| scratch.ok(&format!("gridbatch extract seen {flags} | gridbatch solve"));
    assert_eq!(answers(conditions), answers(""));
}

#[test]
fn it_searches_shrinks_and_names_inside_the_conditions() {
    // The smallest failing duel has four knights and two commands, and no stored case has six knights.
    let (scratch, conditions) =
        (Scratch::new(), "--where 'knights>=6' --where 'commands<=12' --where 'rows<=6'");
    scratch.ok("cc -o duel docs/duel.c");
    write_spy(&scratch, "./duel");
    let ran =
        scratch.run(&format!("gridbatch stress knights {PATIENT} {conditions} -j 1 -o small -- sh spy"));
    ran.code(1).reports("known mistake, dead-still-block");
    assert_eq!(scratch.read("small").split(' ').nth(1), Some("6"));
    assert_all_seen_meet(&scratch, conditions);
}

#[test]
fn a_program_that_is_right_for_its_subtask_passes() {
    for (puzzle, conditions) in
        [("killbots", "--where rows=1"), ("fenceposts", "--where answer=7"), ("knights", "--where answer=0")]
    {
        let scratch = Scratch::new();
        write_spy(&scratch, "gridbatch solve");
        let args = format!("{puzzle} {conditions} --from data/{puzzle}.in -j 1 -- sh spy");
        passes_runs(&scratch, 24, &args).tells("outside --where");
        assert_all_seen_meet(&scratch, conditions);
    }
}

#[test]
fn conditions_that_no_case_meets_are_refused() {
    for (flags, cause) in [
        ("--where robots=1", "a field of killbots"),
        ("--where 'rows>9' --where 'rows<5'", "no value of rows"),
        ("--where rows=9 --side 3-5", "no case can have"),
    ] {
        Scratch::new().run(&format!("gridbatch stress knights {flags} -- false")).code(2).tells(cause);
    }
}

/// Each program is wrong only from an answer on that random cases of its subtask do not reach.
#[test]
fn cases_with_large_answers_are_tried() {
    for (puzzle, first_wrong) in [("killbots", 36), ("fenceposts", 27), ("knights", 400)] {
        let (scratch, conditions) = (Scratch::new(), "--where 'rows<=10' --where 'cols<=10'");
        write_spy(&scratch, "sh sol");
        scratch.write("sol", format!("gridbatch solve | awk '{{ print $1 % {first_wrong} }}'"));
        let flags = format!("{conditions} --time 2m --timeout 1m --shrink-time 1ms -j 1");
        scratch
            .run(&format!("gridbatch stress {puzzle} {flags} -- sh spy"))
            .code(1)
            .reports("a wrong answer");
        assert_all_seen_meet(&scratch, conditions);
    }
}
