use crate::scratch::Scratch;

const UNTIDY: &str = "@+\n$\n @ ?\r\n $\r\nTitle\n1 # @";

#[test]
fn cases_are_printed_as_they_stand() {
    let scratch = Scratch::new();
    scratch.write("in", UNTIDY);
    scratch.run("gridbatch extract in --case 2-").code(0).prints(" @ ?\r\n $\r\nTitle\n1 # @\n$\n");
    for (offset, case) in [(0, "@+\n$\n"), (4, "@+\n$\n"), (5, " @ ?\r\n $\r\n")] {
        scratch.run(&format!("gridbatch extract in --at {offset}")).code(0).prints(case);
        scratch.run(&format!("cat in | gridbatch extract - --at {offset}")).code(0).prints(case);
    }
    scratch.run("gridbatch extract in --at 999").code(2).tells("past the end");
}

#[test]
fn a_records_offset_finds_its_case() {
    let scratch = Scratch::new();
    let case = scratch.ok("gridbatch gen knights --count 3000 -o in; gridbatch extract in --case 2500");
    let offset = "$(gridbatch solve in --case 2500 --format csv | tail -1 | cut -d, -f3)";
    scratch.run(&format!("gridbatch extract in --at {offset}")).code(0).prints(&case);
}

#[test]
fn files_are_in_the_judges_form_and_sort_in_order() {
    let scratch = Scratch::new();
    let answers = scratch.ok("gridbatch gen knights --count 12 | sed 's/ /, /g' | tee in | gridbatch solve");
    scratch.ok("gridbatch extract in --into t && gridbatch validate t/*");
    scratch.run("gridbatch solve t/*").prints(&answers);

    scratch.write("t/000000002.in", "mine").run("gridbatch extract in --into t").code(2).tells("--force");
    assert_eq!(scratch.read("t/000000002.in"), "mine");
    scratch.run("gridbatch extract in --into t --force && gridbatch solve t/*").prints(&answers);
}

#[test]
fn a_bad_case_is_kept_as_it_stands() {
    let scratch = Scratch::new();
    scratch.write("in", UNTIDY).run("gridbatch extract in --into t").code(1).tells("000000002.in");
    scratch.run("cat t/*").prints("@+\n$\n @ ?\r\n $\r\n#@\n$\n");
}
