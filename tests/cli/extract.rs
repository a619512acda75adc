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

#[test]
fn many_inputs_become_one_dump_of_one_puzzle() {
    let scratch = Scratch::new();
    scratch.write("t/2.in", "| - |\r\n").write("t/10.in", "Title\n|-|\n$\n|?|\n$\n||\n");
    scratch.run("gridbatch extract t").code(0).prints("| - |\r\n$\nTitle\n|-|\n$\n|?|\n$\n||\n$\n");
    scratch.run("gridbatch extract t --clean").code(1).prints("|-|\n$\n|-|\n$\n").tells("t/10.in:4:2");
    scratch
        .run("gridbatch extract t --clean --keep-going --unique")
        .code(1)
        .prints("|-|\n$\n||\n$\n")
        .tells("1 bad case")
        .tells("dropped 1 duplicate");
    scratch
        .run("gridbatch extract t --keep-going --into files; ls files")
        .prints("000000001.in\n000000002.in\n000000003.in\n");
    scratch.run("gridbatch extract data -o all.in").code(2).tells("a dump holds one puzzle");
    assert!(!scratch.path("all.in").exists());
}

#[test]
fn a_limit_stops_the_reading() {
    let scratch = Scratch::new();
    scratch
        .run("yes '@+\n$\n#@#\n$' | gridbatch extract - --where 'answer=2' --limit 2")
        .code(0)
        .prints("#@#\n$\n#@#\n$\n");
    scratch
        .write("in", "@\n$\n?\n$\n")
        .run("gridbatch extract in --clean --limit 1")
        .code(0)
        .prints("@\n$\n");
    scratch.run("gridbatch extract in --limit 0").code(0).prints("");
}

#[test]
fn the_top_cases_stay_in_their_order_and_the_first_wins_a_tie() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen killbots --size 8MB -o in");
    let best = "gridbatch solve in --format csv --fields junk | sed 1d | sort -s -t, -k7,7nr | head -25 | cut -d, -f2 > best";
    let expected = scratch.ok(&format!("{best}; gridbatch extract in --case @best"));
    for threads in [1, 5] {
        scratch
            .run(&format!("gridbatch extract in --top 25 --by junk -j {threads}"))
            .code(0)
            .prints(&expected);
    }
    scratch
        .run("gridbatch extract in --top 2 --by knights")
        .prints("")
        .tells("no input has the field `knights`");
}

#[test]
fn a_sample_is_uniform_and_the_same_however_it_is_read() {
    let scratch = Scratch::new();
    // The answer tells which tenth of the dump a case is from, and the tenths differ in size.
    let tenths: String = (0..10).map(|tenth| format!("{}@\n$\n", "+".repeat(tenth)).repeat(50_000)).collect();
    let sample =
        scratch.write("in", tenths).ok("gridbatch extract in --sample 5000 --seed 3 -j 1 | tee sample");
    for script in ["gridbatch extract in -j 5", "gzip -1 < in | gridbatch extract -"] {
        scratch.run(&format!("{script} --sample 5000 --seed 3")).code(0).prints(&sample);
    }
    assert_ne!(scratch.ok("gridbatch extract in --sample 5000"), sample);
    let counts: Vec<u32> = scratch
        .ok("gridbatch solve sample | uniq -c")
        .lines()
        .map(|line| line.split_whitespace().next().unwrap().parse().unwrap())
        .collect();
    // Four standard deviations.
    assert!(counts.len() == 10 && counts.iter().all(|count| count.abs_diff(500) < 85), "{counts:?}");
}
