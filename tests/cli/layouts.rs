//! Test sets as the judges lay them out, and the other files that lie among them.

use crate::{archives::with_archives, scratch::Scratch};

/// A test and its answer file. `#` stands for its number.
const LAYOUTS: [(&str, &str); 12] = [
    ("a#.in", "a#.out"),
    ("in/#.in", "out/#.out"),
    ("Test#/SUM.INP", "Test#/SUM.OUT"),
    ("sum.in.#a", "sum.out.#a"),
    ("input#.txt", "output#.txt"),
    ("input/input0#.txt", "output/output0#.txt"),
    ("#/input.txt", "#/output.txt"),
    ("input.#", "output.#"),
    ("I.#", "O.#"),
    ("tests/0#", "tests/0#.a"),
    ("in/a#.txt", "out/a#.txt"),
    ("in/#", "out/#"),
];

fn numbered(name: &str, number: u8) -> String {
    format!("t/{}", name.replace('#', &number.to_string()))
}

fn with_tests(test: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(&numbered(test, 1), "@+\n$\n").write(&numbered(test, 2), "#@#\n$\n");
    scratch.write("t/README.md", "---\n# Tests\n").write("t/problem.yaml", "---\n");
    scratch
}

#[test]
fn each_test_is_paired_with_its_answer_file() {
    for (test, answers) in LAYOUTS {
        let (scratch, wrong) = (with_tests(test), numbered(answers, 2));
        scratch.write(&numbered(answers, 1), "1\n").write(&wrong, "7\n").ok("tar czf a.tgz --sort=name t");
        for set in ["t", "a.tgz"] {
            assert_eq!(scratch.run(&format!("gridbatch solve {set}")).code(0).prints("1\n2\n").stderr, "");
            scratch.run(&format!("gridbatch check {set} {set}")).code(1).reports("1 of 2 files right");
            scratch
                .run(&format!("gridbatch check {set} -- gridbatch solve 2>&1"))
                .code(0)
                .reports(&format!("{wrong}: note"));
            scratch
                .run(&format!("gridbatch expect {set} --check"))
                .code(1)
                .reports(&format!("{wrong}: differs"))
                .reports("1 already right, 1 different\n");
        }
        if test == "input#.txt" || test == "a#.in" {
            scratch
                .run("gridbatch audit a.tgz")
                .code(1)
                .reports("1 right, 1 wrong, 0 missing")
                .reports(&wrong);
        }
    }
}

#[test]
fn expect_creates_the_answer_file_of_the_layout() {
    for (test, answers) in LAYOUTS.into_iter().filter(|(test, _)| !test.ends_with(".in")) {
        let (scratch, answers) = (with_tests(test), numbered(answers, 2));
        scratch.ok("tar cf a.tar t && gridbatch expect t && gridbatch expect a.tar --into new");
        assert_eq!([scratch.read(&answers), scratch.read(&format!("new/{answers}"))], ["2\n", "2\n"]);
        scratch.run("gridbatch check a.tar new").code(0).reports("2 of 2 files right");
    }
}

#[test]
fn an_answer_file_is_the_first_that_is_there() {
    let scratch = with_tests("input#.txt");
    scratch.write("t/input1.ans", "1\n").write("t/output1.txt", "7\n").write("t/OUTPUT2.TXT", "2\n");
    scratch.ok("gzip t/OUTPUT2.TXT && tar cf a.tar t");
    for set in ["t", "a.tar"] {
        scratch.run(&format!("gridbatch expect {set} --check")).code(0).prints("2 inputs: 2 already right\n");
        let check = format!("gridbatch expect {set} --check --glob 'input*.txt'");
        scratch.run(&check).code(0).prints("2 inputs: 2 already right\n");
    }

    let scratch = with_tests("#.in");
    scratch
        .write("t/1.out", "7\n")
        .run("gridbatch expect t")
        .code(0)
        .tells("--ext out")
        .prints("2 inputs: 2 written\n");
    assert_eq!([scratch.read("t/1.ans"), scratch.read("t/1.out")], ["1\n", "7\n"]);
}

#[test]
fn a_test_is_never_its_own_answer_file() {
    for (test, answers) in LAYOUTS.into_iter().filter(|(test, _)| test.ends_with(".txt")) {
        let (scratch, wrong) = (with_tests(test), numbered(answers, 2));
        scratch.ok("gridbatch expect t --ext txt");
        assert_eq!(scratch.read(&wrong), "2\n");
        scratch.write(&wrong, "7\n").ok("tar cf a.tar t");
        for sets in ["t t", "t ./t", "a.tar a.tar", "a.tar ."] {
            scratch.run(&format!("gridbatch check {sets} --ext txt")).code(1).reports("1 of 2 files right");
        }
        let glob = test.replace('#', "*");
        scratch
            .run(&format!("gridbatch expect a.tar --glob 't/{glob}' --ext txt --check"))
            .code(1)
            .reports(&format!("{wrong}: differs"));
    }
    with_tests("#.in").run("gridbatch expect t --ext in").code(2);
}

#[test]
fn a_link_that_leads_out_of_an_archive_gets_a_note() {
    let scratch = with_tests("#.in");
    scratch.ok("ln -s ../data t/more; ln -s ../data t/more.v2; tar cf a.tar t");
    for flags in ["", "--glob '*.in'"] {
        scratch.run(&format!("gridbatch solve a.tar {flags}")).code(0).tells("more: note").tells("v2: note");
    }
}

#[test]
fn no_test_is_passed_over_quietly() {
    let scratch = Scratch::new();
    for name in ["1.in", "f.txt", "g", "e"] {
        scratch.write(&format!("t/{name}"), "@+\n$\n");
    }
    scratch.ok("gzip t/g && gzip < t/e > t/e.tgz && rm t/e && tar cf a.tar t");
    for set in ["t", "a.tar", "- < a.tar"] {
        let ran = scratch.run(&format!("gridbatch stats {set}")).code(2).tells("f.txt, ").tells("g.gz");
        ran.tells("e.tgz starts with a case")
            .tells("--glob '*.tgz' takes it, and --glob '!*.tgz' leaves it out");
        scratch.run(&format!("gridbatch solve {set} --glob '!*gz' --glob '!*.txt'")).code(0).prints("1\n");
        scratch.run(&format!("gridbatch solve {set} --glob '*' --glob '!1*'")).code(0).prints("1\n1\n1\n");
    }
    scratch.run("gridbatch expect data t").code(2).tells("starts with a case");
}

#[test]
fn a_large_test_of_a_piped_tar_is_looked_into_and_still_read() {
    let scratch = Scratch::new();
    let answers = scratch.ok("mkdir in && gridbatch gen knights --size 2MB -o in/a && gridbatch solve in/a");
    scratch.run("tar c in | gridbatch solve").code(0).prints(&answers);
    scratch
        .run("echo @ > in/b.in; tar c in/a in/b.in | gridbatch solve")
        .code(2)
        .tells("in/a starts with a case");
}

#[test]
fn an_ordinary_folder_is_never_refused() {
    let scratch = with_archives();
    for name in [
        "1.in",
        "1.in~",
        "1.in.bak",
        "invalid_input/1.in",
        "1.in.statement",
        "1.in.download",
        "statement/sum.input0.txt",
        "en/example.01",
        "validator-tests/01",
    ] {
        scratch.write(&format!("t/{name}"), "@+\n$\n");
    }
    for name in ["README", "statement.md", "in/README.txt", "sol.py"] {
        scratch.write(&format!("t/{name}"), "Example input:\n\n+.@.#\n$\n");
    }
    scratch.write("t/a.yaml", "---\n").write("t/rule", "|\n|\n").write("t/empty", "");
    scratch.ok(r#"cp -RL docs made/plain.zip "$BASH" t && mkfifo t/pipe && tar cf a.tar t"#);
    for set in ["t", "a.tar"] {
        let ran = scratch.run(&format!("gridbatch solve {set}")).code(0).prints("1\n");
        assert_eq!(ran.tells("t/plain.zip: note: this is a zip archive").stderr.lines().count(), 1);
        scratch.run(&format!("gridbatch solve {set} --glob '*.in'")).code(0).prints("1\n1\n");
    }
}

#[test]
fn an_archive_that_is_named_like_a_test_gets_a_note() {
    let scratch = with_archives();
    scratch.write("t/1.in", "@+\n$\n").ok("cp made/long.7z t/tests.in.7z; cp made/plain.zip t/tests.in.zip");
    let ran = scratch.run("gridbatch solve t").code(0).prints("1\n");
    ran.tells("tests.in.7z: note: this is a 7z archive").tells("tests.in.zip: note: this is a zip archive");
}

#[test]
fn an_untidy_or_damaged_test_of_another_name_ends_the_run() {
    for text in ["+ . @\n", "1\t0\t0\n0\n", "1,0,0\n0\n", "@?\n$\n@+\n$\n"] {
        with_tests("#.in")
            .write("t/b.txt", text)
            .run("gridbatch solve t")
            .code(2)
            .tells("b.txt starts with a case");
    }
}

#[test]
fn a_glob_that_fits_no_member_ends_the_run() {
    let scratch = with_archives();
    scratch.write("t/sample/1.in", "@+\n$\n").write("t/secret/2.in", "#@#\n$\n").ok("tar cf a.tar -C t .");
    let globs = "--glob 'sample/*' --glob 'secrets/*'";
    for command in
        ["solve t", "solve t t", "expect t", "expect t --shard 1/9", "check t -- echo 1", "audit t"]
    {
        let (verb, rest) = command.split_once(' ').unwrap();
        let ran = scratch.run(&format!("gridbatch {verb} {globs} {rest}")).code(2);
        ran.tells("t: --glob 'secrets/*' fits no file");
    }
    assert!(!scratch.path("t/sample/1.ans").exists());
    scratch.run(&format!("gridbatch solve a.tar {globs}")).code(2).tells("'secrets/*' fits no file");
    scratch
        .run("gridbatch solve made/plain.zip --glob '*.in' --glob x")
        .code(2)
        .prints("")
        .tells("'x' fits no");

    // One input is enough for a glob, also if an exclusion wins there. Plain files need none.
    scratch.write("u/secrets/3.in", "@+\n$\n").ok("tar cf u.tar -C u .");
    for paths in ["t u", "t u.tar", "a.tar u"] {
        scratch.run(&format!("gridbatch solve {paths} {globs}")).code(0).prints("1\n1\n");
    }
    scratch.run("gridbatch solve t --glob '1*' --glob '2*' --glob '!secret'").code(0).prints("1\n");
    scratch.run(&format!("gridbatch solve t/secret/2.in a.tar/secret/2.in {globs}")).code(0).prints("2\n2\n");
}

#[test]
fn an_exclusion_fits_folders_and_has_braces() {
    let scratch = Scratch::new();
    scratch
        .write("t/sample/1.in", "@+\n$\n")
        .write("t/old/x/1.in", "@+\n$\n")
        .write("t/secret/2.in", "#@#\n$\n");
    scratch.ok("tar cf a.tar -C t .");
    for set in ["t", "a.tar"] {
        for globs in ["'!sample' --glob '!old/'", "'!{old,sample}/**'", "'!{old,sample}' --glob '*.in'"] {
            scratch.run(&format!("gridbatch solve {set} --glob {globs}")).code(0).prints("2\n");
        }
    }
}

#[test]
fn a_glob_fits_under_any_compression_and_so_does_the_advice() {
    let scratch = Scratch::new();
    scratch.write("t/a.txt", "@+\n$\n").write("t/b.txt", "#@#\n$\n").ok("gzip t/b.txt");
    scratch.run("gridbatch solve t").code(2).tells("--glob '*.txt' takes it");
    scratch.run("gridbatch solve t --glob '*.txt'").code(0).prints("1\n2\n");
    // `!*.txt` would now leave out a test too.
    scratch.run("mv t/b.txt.gz t/input1.txt.gz; gridbatch solve t").code(2).tells("--glob '!a.txt' leaves");
}

#[test]
fn a_note_on_an_archive_does_not_change_a_sample() {
    let scratch = with_archives();
    scratch.ok("mkdir t && cp data/killbots.in t && gridbatch gen killbots --count 50 --side 2-4 -o more");
    let sample = "gridbatch extract t more --sample 9 --seed 1";
    let before = scratch.ok(sample);
    scratch.run(&format!("cp made/plain.zip t && {sample}")).code(0).tells("not opened").prints(&before);
}

/// Other systems may have only one folder for both spellings.
#[cfg(target_os = "linux")]
#[test]
fn only_a_folder_that_a_layout_names_fits_in_another_letter_case() {
    let scratch = Scratch::new();
    scratch
        .write("t/A/1.in", "@+\n")
        .write("t/a/1.in", "+@+\n")
        .write("t/a.gz/1.in", "@\n")
        .write("to/a/1.ans", "2\n");
    scratch.ok("gridbatch expect t --glob 'A/*' --into to --force; gridbatch expect t --into TO");
    scratch.run("cat to/{A,a}/1.ans TO/{A,a,a.gz}/1.ans").prints("1\n2\n1\n2\n0\n");
    scratch.write("t/A/1.in", "+@+\n").ok("rm -r to/A t/a.gz; tar cf to.tar -C to a");
    for answers in ["to", "to.tar"] {
        scratch.run(&format!("gridbatch check t {answers}")).code(2).tells("A/1.ans").reports("1 of 2");
    }

    scratch.write("u/input/input1.txt", "@+\n").write("u/OUTPUT/output1.txt", "1\n");
    scratch.run("gridbatch expect u").code(0).prints("1 input: 1 already right\n");
}
