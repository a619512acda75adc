use std::collections::HashSet;

use crate::scratch::Scratch;

const UNTIDY: &str = "@+\n$\n @ ?\r\n $\r\nTitle\n1 # @\n$";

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
    scratch.write("t/2.in", "| - |\r\n").write("t/10.in", "Title\n|-|\n$\n|?|\n$\n||\n$");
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
fn duplicates_are_dropped_across_batches_and_counted_only_up_to_the_limit() {
    let scratch = Scratch::new();
    let dump = scratch.ok("gridbatch gen killbots --side 1-4 --count 150000 | tee in");
    let mut seen = HashSet::new();
    let firsts =
        Vec::from_iter(dump.split_inclusive("$\n").enumerate().filter(|&(_, case)| seen.insert(case)));
    let text = |firsts: &[(usize, &str)]| String::from_iter(firsts.iter().map(|&(_, case)| case));

    let all = scratch.run("gridbatch extract in --unique").code(0).prints(&text(&firsts));
    all.tells(&format!("dropped {} duplicates", 150_000 - firsts.len()));
    for limit in [100, firsts.len() / 2] {
        let some = scratch.run(&format!("gridbatch extract in --unique --limit {limit}")).code(0);
        let read = firsts[limit - 1].0 + 1;
        some.prints(&text(&firsts[..limit])).tells(&format!("dropped {} duplicates", read - limit));
    }
}

#[test]
fn a_limit_stops_the_reading() {
    let scratch = Scratch::new();
    scratch
        .run("gridbatch extract - --where 'answer=2' --limit 2 < <(yes '@+\n$\n#@#\n$')")
        .code(0)
        .prints("#@#\n$\n#@#\n$\n");
    scratch
        .write("in", "@\n$\n?\n$\n")
        .run("gridbatch extract in --clean --limit 1")
        .code(0)
        .prints("@\n$\n");
    scratch.run("gridbatch extract in --limit 0").code(0).prints("");
    for rest in ["absent --limit 0", "in absent --limit 0", "in absent --limit 1"] {
        scratch.run(&format!("gridbatch extract {rest}")).code(2).tells("absent");
    }
}

#[test]
fn the_top_cases_stay_in_their_order_and_the_first_wins_a_tie() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen killbots --size 8MB -o in");
    let best = "gridbatch solve in --format csv --fields junk | sed 1d | sort -s -t, -k7,7nr | sed -n 1,25p | cut -d, -f2 > best";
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

#[test]
fn nothing_is_said_of_the_cases_after_the_limit_however_the_work_is_cut() {
    let scratch = Scratch::new();
    for width in [1, 200] {
        let good = format!("@{}\n$\n", "+".repeat(width));
        scratch.write("in", [&good.repeat(3000), "@?\n$\nTitle\n", &good, "@+\n"].concat());
        for input in ["in -j 1", "in -j 5", "in --no-mmap", "<(cat in)"] {
            let ran = |limit| scratch.run(&format!("gridbatch extract {input} --keep-going --limit {limit}"));
            assert_eq!(ran(1).code(0).prints(&good).stderr, "");
            assert_eq!(ran(3000).code(0).stderr, "");
            assert!(!ran(3001).code(1).tells("1 bad case").tells("titles").stderr.contains("cut off"));
            ran(3002).code(1).tells("cut off");
        }
    }
}

#[test]
fn a_shortfall_gets_both_numbers() {
    let scratch = Scratch::new();
    for flags in ["--limit 9", "--sample 9", "--top 9 --by answer"] {
        scratch
            .run(&format!("gridbatch extract data/killbots.in {flags}"))
            .code(0)
            .tells("9 cases, and got 4");
        let enough = flags.replace('9', "4");
        assert_eq!(scratch.run(&format!("gridbatch extract data/killbots.in {enough}")).code(0).stderr, "");
    }
}

#[test]
fn kept_cases_keep_no_file_open() {
    let scratch = Scratch::new();
    // Large enough to be mapped.
    let case = format!("{}\n", "#".repeat(1000)).repeat(270) + "$\n|-|\n$\n";
    scratch.write("t/0.in", case).ok("for name in {1..79}; do ln t/0.in t/$name.in; done");
    let sample = "ulimit -n 64; gridbatch extract t -j 2 --sample 150 2> /dev/null | grep -c '^\\$'";
    scratch.run(sample).code(0).prints("150\n");
}

#[test]
fn cases_are_packed_by_count_and_by_size() {
    let scratch = Scratch::new();
    let answers =
        scratch.ok("gridbatch gen knights --count 25 --side 5-9 | sed 's/ /, /g' | tee in | gridbatch solve");
    let counts = |folder: &str| scratch.ok(&format!("grep -hc '^\\$' {folder}/*.in | tr '\\n' ' '"));
    scratch.run("gridbatch extract in data/killbots.in --into t --per-file 10").code(0).tells("4 files in t");
    assert_eq!(counts("t"), "10 10 5 4 ");
    scratch.ok("gridbatch validate --dump t");
    scratch.run("gridbatch solve t").prints(&(answers.clone() + &scratch.read("data/killbots.ans")));

    scratch
        .run("gridbatch extract in --into s --file-size 2KB --per-file 5 && gridbatch solve s")
        .prints(&answers);
    scratch.run("find s -type f -size +2000c").prints("");
    scratch.write("tiny", "@+\n$\n".repeat(7));
    for (flags, expected) in [
        ("--file-size 15", "3 3 1 "),
        ("--file-size 14", "2 2 2 1 "),
        ("--file-size 25 --per-file 4", "4 3 "),
    ] {
        scratch.ok(&format!("rm -rf u; gridbatch extract tiny --into u {flags}"));
        assert_eq!(counts("u"), expected);
    }
    scratch.run("gridbatch extract tiny --into v --file-size 4").code(2).tells("case 1 has 5 bytes");

    // A file that is there may be the start of the new one, or start with it.
    scratch.ok("gridbatch extract tiny --into u --per-file 4");
    for (cases, expected) in [(5, "5 2 "), (4, "4 3 ")] {
        let pack = format!("gridbatch extract tiny --into u --per-file {cases}");
        scratch.run(&pack).code(2).tells("--force");
        scratch.ok(&format!("{pack} --force"));
        assert_eq!(counts("u"), expected);
    }
}

#[test]
fn older_tests_and_stale_answers_in_the_folder_are_named() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen knights --count 3 | gridbatch extract - --into d; gridbatch expect d");
    let again = scratch.run("gridbatch gen knights --count 3 | gridbatch extract - --into d");
    assert_eq!(again.code(0).stderr, "3 files in d\n");
    scratch.ok("gridbatch gen knights -o d/packed.in.gz");
    scratch
        .run("gridbatch extract data/knights.in --case 1 --into d --force")
        .code(0)
        .tells("3 older tests that this run did not write, such as d/000000002.in")
        .tells("1 answer file that may now be wrong")
        .tells("d/000000001.ans");
    scratch
        .run("gzip d/000000002.ans; gridbatch extract data/knights.in --case 2 --into d --force")
        .tells("d/000000002.ans.gz");

    scratch.ok("mkdir in out; echo @+ | gridbatch extract --into in; gridbatch expect in; gzip in/*");
    scratch
        .run("echo @ | gridbatch extract --into in")
        .tells("1 older test that this run did not write, such as in/000000001.in.gz")
        .tells("out/000000001.ans");
}

#[test]
fn extract_reads_standard_input_when_it_has_no_path() {
    Scratch::new().run("gridbatch extract --case 2 < data/killbots.in").code(0).prints("+.@.#\n$\n");
}
