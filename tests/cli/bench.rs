//! What `bench` reports. How fast anything is, is no test's business.

use serde_json::Value;

use crate::scratch::Scratch;

#[test]
fn the_figures_describe_the_dump_and_agree_with_each_other() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen knights --count 100 -o in");
    let script = "gridbatch bench in --threads 1,3 --rounds 2 --format json --against 'gridbatch solve'";
    let report: Value = scratch.ok(script).parse().unwrap();
    let (workload, bytes) = (&report["workloads"][0], scratch.read("in").len());
    assert_eq!((&workload["cases"], &workload["bytes"]), (&100.into(), &bytes.into()));
    assert!(workload["against"]["gb_per_s"].is_f64());

    let figure = |path: &str| workload.pointer(&format!("/runs/{path}")).unwrap().as_f64().unwrap();
    let seconds = figure("1/seconds/median");
    for (reported, worked_out) in [
        ("1/threads", 3.0),
        ("1/gb_per_s", bytes as f64 / 1e9 / seconds),
        ("1/cases_per_s", 100.0 / seconds),
        ("1/scaling", figure("0/seconds/median") / seconds),
        ("1/time_over_floor", seconds / figure("1/floor_seconds/median")),
    ] {
        assert!((figure(reported) / worked_out - 1.0).abs() < 1e-9, "{reported}");
    }
}

#[test]
fn without_a_file_the_standard_workloads_are_measured() {
    let ran = Scratch::new().run("gridbatch bench --puzzle fenceposts --size 100KB --rounds 1");
    ran.code(0).reports("SIMD level").reports("fenceposts-large").reports("fenceposts-small");
}

#[test]
fn wrong_answers_and_bad_cases_get_no_speed() {
    let scratch = Scratch::new();
    let ran = scratch.run("gridbatch bench data/knights.in --against 'gridbatch solve | tr 2 5'");
    ran.code(1).reports("tr 2 5): wrong, so no speed: case 2: expected 2, got 5");
    scratch.run("gridbatch bench data/knights.in --against ./absent").code(2).tells("cannot start");
    scratch.write("in", "@+\n$\n@?\n$\n").run("gridbatch bench in").code(1).prints("").tells("in:3:2");
}

fn workload(scratch: &Scratch, flags: &str, code: i32) -> Value {
    let ran = scratch.run(&format!("gridbatch bench -j 1 --format json {flags}")).code(code);
    ran.stdout.parse::<Value>().unwrap()["workloads"][0].take()
}

#[test]
fn rivals_take_turns_in_changing_order_and_each_round_is_a_sample() {
    let scratch = Scratch::new();
    let rivals =
        ["a", "b"].map(|name| format!("--against 'printf {name} >> log; gridbatch solve'")).join(" ");
    let workload = workload(&scratch, &format!("data/knights.in --rounds 12 {rivals}"), 0);
    let (race, log) = (&workload["race"], scratch.read("log"));
    let rounds = Vec::from_iter(log.as_bytes().chunks(2));
    assert!(rounds.len() >= 12 && rounds.contains(&&b"ab"[..]) && rounds.contains(&&b"ba"[..]), "{log}");
    assert!(rounds.iter().all(|round| round[0] != round[1]), "{log}");
    for standing in [&race["gridbatch"], &race["rivals"][0], &race["rivals"][1]] {
        assert_eq!(standing["seconds"]["samples"].as_array().unwrap().len(), rounds.len());
    }
    let ratio = &race["rivals"][1]["over_first"];
    assert!(ratio["interval"]["low"].as_f64() < ratio["estimate"].as_f64());
    assert!(ratio["estimate"].as_f64() < ratio["interval"]["high"].as_f64());
    assert_eq!(workload["against"], race["rivals"][0]);
}

#[test]
fn the_gate_stops_only_a_later_rival_that_is_slower() {
    let scratch = Scratch::new();
    let gate = |first: &str, second: &str| {
        scratch.run(&format!(
            "gridbatch bench data/knights.in --max-ratio 1.5 --against '{first}' --against '{second}'"
        ))
    };
    let (fast, slow) = ("cat data/knights.ans", "sleep 0.3; cat data/knights.ans");
    gate(fast, slow).code(1).reports("rival 2 (sleep 0.3; cat data/knights.ans): too slow");
    gate(slow, fast).code(0).reports("passes the gate of 1.5");
    gate("true", fast).code(1).reports("rival 1 (true): wrong");
    scratch.run("gridbatch bench data/knights.in --against true --max-ratio 2").code(2).tells("twice");
    scratch
        .run("gridbatch bench data/knights.in --against true --max-ratio nan")
        .code(2)
        .tells("such as 1.05");
}

#[test]
fn a_program_that_reads_one_case_is_timed_case_by_case() {
    let scratch = Scratch::new();
    scratch.run("gridbatch bench data/knights.in --against docs/duel.c").code(1).reports("needs --per-case");
    let race = workload(&scratch, "data/knights.in --per-case --against docs/duel.c", 0)["race"].take();
    assert!(race["cases"].as_u64() >= Some(1) && race["rivals"][0]["start_up_seconds"]["median"].is_f64());
    let ran = scratch
        .run("gridbatch bench data/knights.in --per-case --rounds 1 --against 'gridbatch solve | tr 2 5'");
    ran.code(1).reports("case 2: expected 2, got 5");
}

#[test]
fn a_rival_gets_the_text_of_a_folder_an_archive_or_a_compressed_dump() {
    let scratch = Scratch::new();
    scratch.write("t/1.in", "@ +").write("t/2.in", "@#\r\n$\r\n").write("t/3.txt", "@\n");
    scratch.ok("tar czf t.tgz t && printf '@+\\n$\\n@#\\n$\\n' | gzip > t.gz");
    for path in ["t", "t.tgz", "t.gz"] {
        let workload =
            workload(&scratch, &format!("{path} --glob '!*.txt' --against 'tee seen | gridbatch solve'"), 0);
        assert_eq!(scratch.read("seen"), "@+\n$\n@#\n$\n");
        assert!(workload["runs"][0]["peak_memory_bytes"].is_u64());
    }
    assert!(workload(&scratch, "t --glob '*.txt'", 0)["runs"][0]["cpu_seconds"].is_f64());
    scratch.run("gridbatch bench data --against 'gridbatch solve'").code(2).tells("one puzzle");
}

#[test]
fn each_programs_memory_is_its_own() {
    let scratch = Scratch::new();
    // Their answers alone take bench 8 MB.
    scratch.write("in", "@\n$\n".repeat(1_000_000)).write("out", "0\n".repeat(1_000_000));
    let hungry = "dd if=/dev/zero bs=60000000 count=1 of=/dev/null; cat out";
    let race =
        workload(&scratch, &format!("in --rounds 1 --against '{hungry}' --against 'cat out'"), 0)["race"]
            .take();
    let megabytes = |rival: usize| race["rivals"][rival]["peak_memory_bytes"].as_u64().unwrap() / 1_000_000;
    assert!(megabytes(0) >= 60 && megabytes(1) < 8, "{} and {}", megabytes(0), megabytes(1));
}

#[test]
fn a_crash_a_hang_and_a_child_that_answers_late_are_seen_through_the_meter() {
    let scratch = Scratch::new();
    let bench = |rest: &str| scratch.run(&format!("gridbatch bench data/knights.in -j 1 {rest}")).code(1);
    bench("--against 'echo oops >&2; kill -SEGV $$'").reports("SIGSEGV").reports(": oops");
    // These two fail on the sample alone, so their set-up is sound.
    scratch.write(
        "picky",
        "test $(wc -c < /dev/stdin) = $(wc -c < data/knights.in) && eval \"$1\"; gridbatch solve",
    );
    bench("--against 'sh picky \"seq 3 >&2; exit 1\"'").reports("standard error:\n    1\n    2\n    3\n");
    bench("--timeout 1s --against 'sh picky \"sleep 600\"'").reports("a time-out");
    let late = "data/knights.in --rounds 1 --against '(sleep 0.2; cat data/knights.ans) &'";
    if cfg!(target_os = "linux") {
        assert!(workload(&scratch, late, 0)["against"]["seconds"]["min"].as_f64() >= Some(0.2));
    }
}

#[test]
fn a_slow_rival_gets_a_small_workload() {
    let flags = "--puzzle fenceposts --rounds 1 --against 'sleep 0.5; gridbatch solve'";
    assert_eq!(workload(&Scratch::new(), flags, 0)["cases"], 1);
}

#[test]
fn a_slow_rivals_speed_is_not_shown_as_zero() {
    let rival = "sleep 0.1; cat data/knights.ans";
    let report = Scratch::new().ok(&format!("gridbatch bench data/knights.in -j 1 --against '{rival}'"));
    let speed = report.split_once(&format!("1: {rival}")).unwrap().1.split_whitespace().next().unwrap();
    assert!(speed.parse::<f64>().unwrap() > 0.0, "{report}");
}

#[test]
fn markdown_keeps_a_command_as_text() {
    let ran = Scratch::new()
        .run("gridbatch bench data/knights.in --format markdown --against 'gridbatch solve | cat # <b>'");
    ran.code(0).reports("| --- | ---: |").reports(r"| 1: gridbatch solve \| cat \# \<b\> | ");
}
