use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::scratch::{PUZZLES, Scratch};

const ONE_BAD: &str = "@+\n$\n.@\n.?\n$\n#@#\n$\n";

#[test]
fn every_way_of_reading_gives_the_same_answers() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        scratch
            .run(&format!("gridbatch solve data/{puzzle}.in"))
            .prints(&scratch.read(&format!("data/{puzzle}.ans")));
        let answers = scratch
            .ok(&format!("gridbatch gen {puzzle} --size 2MB -o in; gridbatch solve in --engine reference"));
        for script in [
            "gridbatch solve in -j 1",
            "gridbatch solve in -j 7",
            "gridbatch solve in --no-mmap",
            "gridbatch solve < in",
            "cat in | gridbatch solve -",
            "cat in | gridbatch solve /dev/stdin",
            "gzip -1 < in > in.gz; gridbatch solve in.gz",
            "awk '{ print $0 \"\\r\" }' in > crlf; gridbatch solve crlf",
        ] {
            assert_eq!(scratch.run(script).code(0).prints(&answers).stderr, "");
        }
    }
}

#[test]
fn several_files_are_solved_in_order_each_as_its_own_puzzle() {
    let scratch = Scratch::new();
    let answers = scratch.ok("cat data/knights.ans data/killbots.ans data/fenceposts.ans");
    scratch
        .run("gridbatch solve data/knights.in - data/fenceposts.in < data/killbots.in")
        .code(0)
        .prints(&answers);
    scratch.run("gridbatch solve data/knights.in absent").code(2).prints("3\n2\n1\n").tells("absent");
    scratch.run("gridbatch solve data").code(0).prints(&scratch.ok("cat data/*.ans"));
}

#[test]
fn a_bad_case_ends_the_answers() {
    let ran = Scratch::new().write("in", ONE_BAD).run("gridbatch solve in").code(1).prints("1\n");
    assert_eq!(
        ran.stderr,
        "in:4:2: case 2: found '?', expected a Killbots cell: . @ + # *\n    .?\n     ^\n"
    );
}

#[test]
fn the_first_fault_is_reported_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.write("in", ("@+\n$\n".repeat(300_000) + "@@\n$\n").repeat(4));
    for script in ["gridbatch solve in -j 1", "gridbatch solve in -j 8", "cat in | gridbatch solve -j 3"] {
        scratch.run(script).code(1).prints(&"1\n".repeat(300_000)).tells(":600001:2: case 300001: ");
    }
}

#[test]
fn keep_going_keeps_each_case_on_its_line() {
    let scratch = Scratch::new();
    scratch.write("in", ONE_BAD).run("gridbatch solve in --keep-going").code(1).prints("1\nerror\n2\n");

    let ran = scratch.write("in", "@?\n$\n".repeat(500_000)).run("gridbatch solve in --keep-going");
    let ran = ran.code(1).prints(&"error\n".repeat(500_000)).tells("500000 bad cases");
    assert_eq!(ran.stderr.matches("found '?'").count(), 20);
}

#[test]
fn records_place_each_case() {
    let scratch = Scratch::new();
    let ran =
        scratch.write("a\"b", ONE_BAD).run("gridbatch solve 'a\"b' --keep-going --format jsonl").code(1);
    let records: Vec<Value> = ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        records[2],
        json!({"file": "a\"b", "case": 3, "offset": 13, "puzzle": "killbots", "answer": 2})
    );
    assert_eq!(records[1]["answer"], Value::Null);
    assert!(records[1]["error"].as_str().unwrap().contains("found '?'"));

    let ran = scratch.write("=1+1,x", "@+\n$\n").run("gridbatch solve =1+1,x --format csv");
    ran.code(0).prints("file,case,offset,puzzle,answer,error\n\"'=1+1,x\",1,0,killbots,1,\n");
}

#[test]
fn a_file_name_does_not_reach_the_terminal_raw() {
    let ran = Scratch::new().write("a\x1b[2J", "@\x07\n").run("gridbatch solve a*").code(1);
    assert!(!ran.stderr.contains(['\x1b', '\x07']), "{:?}", ran.stderr);
    let ran = Scratch::new().write("a\x1b[2J", "@\n").run("tar cf t a*; gridbatch solve t --format csv");
    ran.code(0).reports("t/a\u{fffd}1b[2J,1,");
}

#[test]
fn cases_are_chosen_by_number() {
    let scratch = Scratch::new();
    scratch.write("bad", ONE_BAD).run("gridbatch solve bad --case 3,1").code(0).prints("1\n2\n");
    scratch.run("gridbatch solve bad --case 2-").code(1).tells("bad:4:2: case 2");
    scratch
        .run("gridbatch solve bad --case 4")
        .code(2)
        .tells("case 4 is past the end: the input has 3 cases");
    for list in ["0", "3-2", "x", "''"] {
        scratch.run(&format!("gridbatch solve bad --case {list}")).code(2).prints("");
    }

    let some = scratch
        .ok("gridbatch gen killbots --count 9000 -o in; gridbatch solve in | sed -n '5p;4000,4100p;8990,$p'");
    scratch.run("gridbatch solve in --case 8990-,5,4000-4100").code(0).prints(&some);
}

#[test]
fn reading_stops_after_the_last_chosen_case() {
    Scratch::new().run("gridbatch solve --case 100000 < <(yes '@+\n$')").code(0).prints("1\n");
}

#[test]
fn a_reader_that_leaves_is_no_error() {
    let scratch = Scratch::new();
    let ran = scratch.run("yes '@+\n$' 2>&- | (gridbatch solve; echo $? > code) | head -1").prints("1\n");
    assert_eq!((&*ran.stderr, &*scratch.read("code")), ("", "0\n"));
}

#[test]
fn a_case_just_past_the_limit_loses_no_other() {
    let scratch = Scratch::new();
    let giant = (".".repeat(65_536) + "\n").repeat(4096);
    scratch.write(
        "in",
        ["@+\n$\n", &giant, "$\n", &"+@+\n$\n".repeat(50_000), &"+@++\n$\n".repeat(50_000)].concat(),
    );
    for script in ["gridbatch solve in", "gridbatch solve in --no-mmap", "cat in | gridbatch solve"] {
        scratch.run(&format!("{script} --case 50000,50002-50003")).code(0).prints("2\n2\n3\n");
    }
}

#[test]
fn a_pipe_gets_each_answer_before_it_sends_the_next_case() {
    let scratch = Scratch::new();
    for (puzzle, threads) in PUZZLES.into_iter().zip(1..) {
        let mut running = scratch.start(&format!("exec gridbatch solve -j {threads}"));
        let mut output = BufReader::new(running.child.stdout.take().unwrap()).lines();
        let (cases, answers) =
            (scratch.read(&format!("data/{puzzle}.in")), scratch.read(&format!("data/{puzzle}.ans")));
        for (case, answer) in cases.split_inclusive("$\n").zip(answers.lines()) {
            running.child.stdin.as_mut().unwrap().write_all(case.as_bytes()).unwrap();
            assert_eq!(output.next().unwrap().unwrap(), answer);
        }
        running.finish().code(0);
    }
}

#[test]
fn a_silent_pipe_holds_up_no_other_input() {
    // It fills a read, and so does not show that the pipe has run dry.
    let (scratch, full) = (Scratch::new(), "@+\n$\n".repeat((64 << 10) / 5) + "\n");
    for (verb, sent, code, output) in [
        ("solve --case 1 - data/killbots.in", &*full, 0, "1\n4\n"),
        ("extract - --limit 0", "", 0, ""),
        ("solve --case 1 - data/killbots.in", "@+\n$\n", 0, "1\n4\n"),
        ("validate - data/killbots.in", "@+\n$\n@?\n$\n", 1, "killbots.in: valid"),
        ("extract data/killbots.in - --case 2 --limit 1", "", 0, "+.@.#\n$\n"),
    ] {
        let mut running = scratch.start(&format!("exec gridbatch {verb}"));
        let mut stays_open = running.child.stdin.take().unwrap();
        stays_open.write_all(sent.as_bytes()).unwrap();
        running.finish().code(code).reports(output);
    }
}

#[test]
fn a_valid_first_case_settles_the_puzzle_and_a_bad_one_is_outvoted() {
    let scratch = Scratch::new();
    for (text, answers) in [("|-|\n$\n@.\n..\n$\n", "1\nerror\n"), ("|?|\n$\n@+\n..\n$\n", "error\n1\n")] {
        for script in ["gridbatch solve in", "cat in | gridbatch solve"] {
            scratch.write("in", text).run(&format!("{script} --keep-going")).code(1).prints(answers);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf_8_stay_distinct() {
    let scratch = Scratch::new();
    scratch.ok(r"mkdir t; for name in '\376' '\377' '\\xff'; do echo @ > t/$(printf $name).in; done");
    let records = scratch.ok("gridbatch solve t --format csv | tee records | cut -d, -f1");
    assert_eq!(records, "file\nt/\\xff.in\nt/\u{fffd}fe.in\nt/\u{fffd}ff.in\n");
    scratch.run("tail -1 records | cut -d, -f1,2 | gridbatch solve t --case @-").code(0).prints("0\n");
}

#[test]
fn a_long_run_draws_no_progress_without_a_terminal() {
    let scratch = Scratch::new();
    let slowly = "(echo '@\n$'; sleep 1; echo '@\n$') | gridbatch solve --puzzle killbots";
    assert_eq!(scratch.run(slowly).code(0).prints("0\n0\n").stderr, "");
}
