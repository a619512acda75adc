//! Files as people save and type them, and the causes of refusals.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::scratch::Scratch;

#[test]
fn typed_forms_give_the_clean_answers_and_their_notes() {
    let scratch = Scratch::new();
    let duel = "3 2 1\n0 0 1\n0 0 0\n0 0 0\n1 1 1 1 4\n1 2 1 1 4\n1 1\n";
    for (text, answers, note) in [
        ("\u{feff}+ . @\r\n\r\n. . #\t\r\n $ \r\n", "2\n", ""),
        ("1 +.@\n2 ..#", "2\n", ""),
        ("+@\n$\n#@#\n$", "1\n2\n", ""),
        (&format!("{duel}$\n{duel}"), "1\n1\n", "may be cut off"),
        ("Case 1:\n|-|\n$\nCase 2:\n|--|\n$\n", "1\n1\n", "titles above cases were skipped"),
        ("###\n", "0\n", ""),
        (&format!("# a duel\n{}", duel.replace(' ', ", ")), "1\n", ""),
        (&duel.repeat(3), "1\n1\n1\n", ""),
        ("+@\n\nboth get through\n$\n", "1\n", "notes below cases were skipped"),
        ("|-|\n\nOutput: 1\n", "1\n", "notes below cases were skipped"),
        (&format!("{duel}=> 1\n-----\n{duel}\nanswer: 1\n"), "1\n1\n", "notes below cases were skipped"),
        (&format!("// 1st try\n{}", duel.replace('\n', " // 2 more\n")), "1\n", ""),
        (&format!("\u{feff}{duel}\u{feff}{duel}"), "1\n1\n", ""),
        ("### Case one ###\n+@.\n", "1\n", "titles above cases were skipped"),
        ("Wait for it...\n+@.\n", "1\n", "titles above cases were skipped"),
        ("", "", "holds no case"),
        ("\n \n", "", "holds no case"),
    ] {
        scratch.write("in", text);
        for script in ["gridbatch solve in", "cat in | gridbatch solve"] {
            let ran = scratch.run(script).code(0).prints(answers).tells(note);
            assert_eq!(ran.stderr.lines().count(), usize::from(!note.is_empty()), "{text:?}");
        }
    }
}

#[test]
fn each_fault_has_its_place_and_its_cause() {
    let scratch = Scratch::new();
    let faults: &[(&[u8], &str, &str)] = &[
        (b"..@\n..\n", "2:3", "found 2 cells, expected 3"),
        (b"\n..\n.+\n", "2:1", "found no hero"),
        (b"@.\n.@\n", "2:2", "found a second hero"),
        (b"abc\n.@.\n", "1:1", "a row, not a title"),
        (b"@.\r..\r$\r", "1:3", "lone CR"),
        (b"@\0.\0\n\0", "1:2", "UTF-16 without a BOM"),
        (b"@.\xff\n", "1:3", "not UTF-8"),
        (b"@+\n$\n$\n", "3:1", "the case is empty"),
        (b"@+\n$\nThe end\n", "3:1", "a title with no case"),
        (b"|-|\n\n|-|\n", "2:1", "one grid or two"),
        ("|-|\n|\u{2013}|\n".as_bytes(), "2:2", "an en dash"),
        (b"1 0 0\n3\n$\n", "2:1", "found '3'"),
        (b"1 1 0\n2\n1 1 1 1 1\n$\n", "3:1", "wall"),
        (b"1 2 0\n0\n1 1 1 1 1\n1 1 1 1 1\n$\n", "4:1", "overlap"),
        (b"1 1 1\n0\n1 1 1 1 1\n2 0\n$\n", "4:1", "knight"),
        (b"1 1 0\n0\n1 1 1 1 2147483648\n$\n", "3:9", "limit"),
        (b"Case 1: ..+\n.@.\n", "1:9", "among words"),
        (b"Case 1: . . +\n. @ .\n", "1:9", "among words"),
        (b"+.. // the robot\n.@.\n", "1:1", "among words"),
        (b"The hero: .@.\n+..\n", "1:11", "among words"),
        (b"Input: |-|\n###\n", "1:8", "among words"),
        (b".@.\n\n..+ // the robot\n", "3:1", "a row, a case or a note"),
        (b"|-|\n\nThe next\n|-|\n", "3:1", "one grid or two"),
        (b"+@.\nthe end\n", "2:1", "needs a blank line above it"),
        ("|-|\n\u{feff}|-|\n".as_bytes(), "2:1", "joined"),
        ("|-|\u{feff}|-|\n".as_bytes(), "1:4", "joined"),
        (b"# 1 0 0\n# 0\n", "1:1", "is a comment"),
        (b"Input: 2 0 0\n0 0\n0 0\n", "1:1", "a line of its own"),
        (b"1 1 1\n0\n1 1 1 1 1\n1 0 0\n0\n", "4:5", "has 0 of its 1 command"),
        (b"1 0 0\n0\n+@+\n$\n", "3:1", "after the last command"),
        (b"2 0 0\n0 0\n", "3:1", "cut off"),
    ];
    for (text, place, cause) in faults {
        scratch
            .write("in", text)
            .run("gridbatch solve in")
            .code(1)
            .tells(&format!("in:{place}: case "))
            .tells(cause);
    }
}

#[test]
fn a_grid_that_may_have_lost_rows_gets_no_answer_from_any_verb() {
    let scratch = Scratch::new();
    for (whole, cut) in
        [("@+\n$\n", ".@.\n"), ("|-|\n$\n", "|-|\r\n\r\n"), ("@+\n$\n", "...\n."), ("@+\n$\n", "@")]
    {
        scratch.write("t/1.in", [whole, cut].concat()).write("own", "1\n0\n");
        scratch.ok("gzip < t/1.in > in.gz; tar cf t.tar t");
        for verb in [
            "solve t/1.in -o out",
            "solve in.gz -o out",
            "solve t.tar -o out",
            "solve < <(cat t/1.in) -o out",
            "solve t/1.in --shard 1/1 -o out",
            "solve t/1.in --case 2 -o out",
            "extract t/1.in -o out",
            &format!("extract t/1.in --at {} --clean -o out", whole.len()),
            "expect t --force",
            "check t/1.in own",
            "stats t/1.in",
            "validate --dump t/1.in",
            "show t/1.in --case 2",
        ] {
            scratch.run(&format!("gridbatch {verb}")).code(1).tells("may be cut off").tells("add a `$` line");
            assert!(!scratch.path("out").exists() && !scratch.path("t/1.ans").exists(), "{verb}");
        }
        scratch.run("gridbatch solve t/1.in --keep-going").code(1).prints("1\nerror\n");
        scratch.run("gridbatch extract t/1.in --keep-going").code(1).prints(whole);
        scratch.run("rm -rf into; gridbatch extract t/1.in --into into").code(1);
        assert_eq!(scratch.ok("ls into").lines().count(), 1);
    }
}

#[test]
fn half_an_archive_gives_no_answer_for_half_a_case() {
    let scratch = Scratch::new();
    let answers = scratch.ok("gridbatch gen fenceposts --count 2000 -o in; gridbatch solve in");
    let ran = scratch
        .run("gzip < in > whole.gz; head -c 100000 whole.gz > in.gz; gridbatch solve in.gz")
        .code(1)
        .tells("cut off");
    assert!(!ran.stdout.is_empty() && answers.starts_with(&ran.stdout));
}

/// Elsewhere the shell cannot cap memory.
#[cfg(target_os = "linux")]
#[test]
fn input_past_a_limit_is_refused_under_a_memory_cap() {
    let scratch = Scratch::new();
    for (input, cause) in [
        ("yes '|-|-|-|-|-|-|-|-|-|-|-|-|-|-|-|'", "256 MiB"),
        ("cat /dev/zero", "256 MiB"),
        ("yes ''", "256 MiB"),
        ("yes 'Case no. 1'", "256 MiB"),
        ("yes '|' | head -65537", "more rows than the limit of 65536"),
        ("head -c 65537 /dev/zero | tr '\\0' -", "past the limit of 65536"),
        ("echo 65537 0 0", "65536"),
        ("echo 65536 2147483647 2147483647", "cut off"),
        ("printf '1 2147483647 2147483647\\n0\\n'", "cut off"),
    ] {
        scratch
            .run(&format!("ulimit -v 1000000; gridbatch solve -j 2 < <({input})"))
            .code(1)
            .prints("")
            .tells(cause);
    }
}

#[test]
fn chosen_cases_of_an_archive_are_verified_or_said_not_to_be() {
    let scratch = Scratch::new();
    for (cases, code, message) in [(3, 1, "damaged"), (100_000, 0, "checksum was not checked")] {
        let mut archive = GzEncoder::new(Vec::new(), Compression::none());
        archive.write_all("+@+\n$\n".repeat(cases).as_bytes()).unwrap();
        let mut archive = archive.finish().unwrap();
        scratch.write("intact.gz", &archive).run("gridbatch solve intact.gz --case 1").code(0).prints("2\n");
        let robot = archive.windows(3).position(|row| row == b"+@+").unwrap();
        archive[robot] = b'.';
        for verb in ["solve", "extract", "show", "solve --puzzle killbots"] {
            scratch
                .write("in.gz", &archive)
                .run(&format!("gridbatch {verb} in.gz --case 1"))
                .code(code)
                .tells(message);
        }
    }
}

#[test]
fn a_fault_in_duels_back_to_back_ends_the_input_in_every_verb() {
    let scratch = Scratch::new();
    let good = "3 2 1\n0 0 1\n0 0 0\n0 0 0\n1 1 1 1 4\n1 2 1 1 4\n1 1\n";
    let bad = good.replace("0 0 1", "0 0 7");
    for before in [0, 1] {
        scratch.write("in", [good.repeat(before), bad.clone(), good.repeat(3)].concat());
        for (verb, output) in [
            ("solve in", "1\n".repeat(before)),
            ("solve in --keep-going", "1\n".repeat(before) + "error\n"),
            ("solve in --case 4", String::new()),
            ("extract in", format!("{good}$\n").repeat(before)),
            ("extract in --keep-going", format!("{good}$\n").repeat(before)),
            ("extract in --into t --force", String::new()),
        ] {
            scratch
                .run(&format!("gridbatch {verb}"))
                .code(1)
                .prints(&output)
                .tells("26 lines after it could not be read");
        }
        scratch.run("gridbatch stats in").code(1).tells("26 lines");
        scratch.run("ls t").prints(&"000000001.in\n".repeat(before));
    }
    scratch.run("gridbatch solve in --case 1").code(0).prints("1\n");
    // One bad duel has taken no other with it, and is copied like any bad case.
    scratch.write("in", &bad).run("gridbatch extract in").code(0).prints(&(bad + "$\n"));
}
