//! What a report says beside the small input.

use super::PATIENT;
use crate::scratch::{Ran, Scratch};

/// The report on the solution in the docs, after these replacements.
fn report(scratch: &Scratch, options: &str, edits: &[(&str, &str)]) -> Ran {
    let edited = |source: String, &(old, new): &(&str, &str)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    };
    scratch.write("sol.c", edits.iter().fold(scratch.read("docs/duel.c"), edited));
    scratch.run(&format!("TMPDIR=$PWD gridbatch stress knights {options} -- sol.c")).code(1)
}

const MENDED: (&str, &str) = ("!seen[j] &&", "!seen[j] && alive(j) &&");

fn names(ran: &Ran) -> Vec<&str> {
    let mut names =
        Vec::from_iter(ran.stdout.split("known mistake, ").skip(1).filter_map(|rest| rest.split(':').next()));
    names.sort_unstable();
    names
}

#[test]
fn every_mistake_is_named_and_one_explains_the_input() {
    let edits = [("if (alive(commanded)) obey", "obey")];
    let ran = report(&Scratch::new(), PATIENT, &edits).reports("The right answer, step by step");
    assert_eq!(names(&ran), ["dead-obeys", "dead-still-block"]);
    assert_eq!(ran.stdout.matches("It explains the input above").count(), 1);
    assert_eq!(ran.stdout.matches("    case 1: expected").count(), 2);
}

/// The input of each example in the report, with the line that gives the right and the wrong answer.
fn examples(ran: &Ran) -> Vec<(String, &str)> {
    let example = |text| {
        let mut lines = Vec::from_iter(str::lines(text).filter_map(|line| line.strip_prefix("    ")));
        let outcome = lines.pop().unwrap();
        (lines.join("\n") + "\n", outcome)
    };
    ran.stdout.split("known mistake, ").skip(1).map(example).collect()
}

#[test]
fn every_example_is_another_input_that_the_program_fails() {
    let scratch = Scratch::new();
    let edits = [("if (alive(commanded)) obey", "obey")];
    let ran = report(&scratch, &format!("{PATIENT} -o small"), &edits);
    assert_eq!(examples(&ran).len(), 2, "{}", ran.stdout);
    for (input, outcome) in examples(&ran) {
        assert_ne!(input, scratch.read("small"));
        scratch.write("in", input).run("gridbatch check in -- sol.c").code(1).reports(outcome);
    }
}

#[test]
fn a_mistake_that_does_not_explain_the_input_is_listed_apart() {
    let scratch = Scratch::new();
    scratch.write("in", "3 1 1\n0 0 0\n0 0 0\n0 0 0\n1 1 1 1 77\n1 1\n");
    let edit = ("int total = 0;", "int total = health[1] == 77;");
    let ran = report(&scratch, &format!("{PATIENT} --from in"), &[edit]).reports(
        "No known mistake explains the input above by itself.\n\n\
         Apart from that, other inputs show 1 mistake.\n\n\
         The answers match a known mistake, dead-still-block:",
    );
    assert!(!ran.stdout.contains("It explains"));
}

#[test]
fn a_program_that_prints_0_for_most_small_duels_is_not_called_constant() {
    let ran = report(&Scratch::new(), PATIENT, &[MENDED, ("r > side || c > side", "r > count || c > count")]);
    assert_eq!(names(&ran), ["knights-for-side"]);
}

#[test]
fn a_crash_is_named_unless_it_has_another_cause() {
    let crashes = |condition: &str| {
        let edit = format!("if ({condition}) __builtin_trap(); if (cells(chain[k], way, 2)) return;");
        let edits = [MENDED, ("> side ? 2", "> side ? 3"), ("if (cells(chain[k], way, 2)) return;", &edit)];
        report(&Scratch::new(), PATIENT, &edits).reports("found a crash")
    };
    assert_eq!(names(&crashes("cells(chain[k], way, 3)")), ["no-edge-test"]);
    assert_eq!(names(&crashes("cells(chain[k], way, 3) + cells(chain[k], way, 2)")), [""; 0]);
}

#[test]
fn a_crash_that_does_not_need_the_edge_is_not_called_a_missing_edge_test() {
    // The program has a border of walls. It looks past that, since it adds the step in rows to a column.
    for column in
        ["col[i] + right[way] + width[i] + down[way]", "col[i] + right[way] + width[i] - 1 + 2 * down[way]"]
    {
        let edit = format!("if ({column} > side + 1) __builtin_trap(); int found = 0;");
        let ran = report(&Scratch::new(), PATIENT, &[MENDED, ("int found = 0;", &edit)]);
        assert_eq!(names(&ran.reports("found a crash")), [""; 0]);
    }
}

#[test]
fn a_crash_is_named_beside_another_crash() {
    let edits = [
        MENDED,
        ("> side ? 2", "> side ? (r > side || c > side ? (__builtin_trap(), 2) : 2)"),
        ("int total = 0;", "int total = 0; if (count == 4) __builtin_trap();"),
    ];
    assert_eq!(names(&report(&Scratch::new(), PATIENT, &edits)), ["no-edge-test"]);
}

#[test]
fn a_mistake_is_named_though_another_spoils_its_stored_cases() {
    let edits =
        [MENDED, ("chain[length++] = j;", "chain[length++] = j, j = count;"), ("way, 1);", "way, 1) * 2;")];
    assert_eq!(names(&report(&Scratch::new(), PATIENT, &edits)), ["first-neighbour-only"]);
}

#[test]
fn a_program_in_which_every_knight_moves_gets_no_name() {
    let edits = [("in_the_way(chain[k], way, j))", "alive(j))")];
    report(&Scratch::new(), PATIENT, &edits).reports("No known mistake");
}

#[test]
fn a_long_chain_is_shrunk_to_the_knights_that_matter() {
    // Only a knight of 77 health is hurt twice. It ends a file of eleven, and must be pushed.
    let edit = ("+= cells(chain[k], way, 1);", "+= cells(chain[k], way, 1) << (health[chain[k]] == 77);");
    let scratch = Scratch::new();
    let board = format!("{}1\n{}", "0 ".repeat(11), format!("{}0\n", "0 ".repeat(11)).repeat(11));
    let knights = String::from_iter((1..=11).map(|col| format!("1 {col} 1 1 {}\n", 66 + col)));
    scratch.write("in", format!("12 11 1\n{board}{knights}1 1\n"));
    report(&scratch, &format!("{PATIENT} --from in -o small"), &[MENDED, edit]);
    assert!(scratch.read("small").starts_with("3 2 1\n"), "{}", scratch.read("small"));
}

#[test]
fn an_exponential_search_is_found_and_named() {
    let search = "void visit(int i, int way) {
        for (int j = 1; j <= count; j++)
            if (j != i && alive(j) && in_the_way(i, way, j))
                for (volatile int cell = contact(i, j, way); cell > 0; cell--) visit(j, way);
    }
    void obey(int commanded, int way) { visit(commanded, way);";
    let contact = "int contact(int i, int j, int way) {
        int *start = way % 2 ? row : col, *len = way % 2 ? height : width, shared = 0;
        for (int at = start[i]; at < start[i] + len[i]; at++) shared += at >= start[j] && at < start[j] + len[j];
        return shared;
    }";
    let edits = [MENDED, ("void obey(int commanded, int way) {", &format!("{contact}\n{search}"))];
    let ran = report(&Scratch::new(), "--time 5m --timeout 500ms --shrink-time 1ms", &edits)
        .reports("found a time-out");
    assert_eq!(names(&ran), ["no-visited-set"]);
}

#[test]
fn the_step_that_goes_wrong_silently_is_pointed_at() {
    let edit = ("row[chain[k]] += down[way], col", "if (k > 0) row[chain[k]] += down[way], col");
    let scratch = Scratch::new();
    scratch.write("in", "4 2 2\n0 0 0 1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n1 1 1 1 9\n1 3 1 1 9\n1 1\n1 1\n");
    report(&scratch, &format!("{PATIENT} --from in"), &[MENDED, edit]).reports("Look at step 1:");
}

#[test]
fn a_failure_at_the_largest_size_points_at_bounds_and_is_saved() {
    let scratch = Scratch::new();
    let ran = report(&scratch, PATIENT, &[MENDED, ("int total = 0;", "int total = side == 40;")]);
    let ran = ran
        .reports("needs 40 rows, and the judge allows 40")
        .reports("array bounds")
        .reports("No known mistake");
    assert!(ran.stdout.len() < 1000 && scratch.ok("cat knights-*.in").starts_with("40 1 1\n"));
    scratch.ok(ran.stdout.lines().last().unwrap());
}
