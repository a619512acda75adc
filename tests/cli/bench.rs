//! What `bench` reports. How fast anything is, is no test's business.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::scratch::{Scratch, wait_until};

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
    for program in [&race["gridbatch"], &race["rivals"][0], &race["rivals"][1]] {
        assert_eq!(program["seconds"]["samples"].as_array().unwrap().len(), rounds.len());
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
fn a_crash_a_hang_and_a_child_that_answers_late_are_seen_through_the_wrapper() {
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

fn json(text: &str) -> Value {
    text.parse().unwrap()
}

/// The value of one key in each entry of a list.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn several_inputs_are_a_workload_each_and_a_folder_is_one() {
    let scratch = Scratch::new();
    scratch.write("t/1.in", "@+\n").write("t/2.in", "@#\n");
    let table = scratch.ok("gridbatch bench data/fenceposts.in t -j 1 -o run.json");
    let rows = Vec::from_iter(table.lines().skip(2).take(3));
    assert!(rows[1].starts_with("data/fenceposts.in ") && rows[2].starts_with("t "), "{table}");
    assert_eq!(
        rows[0].find("threads").unwrap() + "threads".len(),
        rows[2].find("1 ").unwrap() + 1,
        "{table}"
    );

    let report = json(&scratch.read("run.json"));
    assert_eq!(each(&report["workloads"], "path"), json!(["data/fenceposts.in", "t"]));
    assert_eq!(report["workloads"][1]["cases"], 2);
    assert_eq!((&report["partial"], &report["system"]["os"]), (&json!(false), &json!(std::env::consts::OS)));
    assert!(report["cores"].as_u64() >= Some(1) && report["date"].as_str().unwrap().ends_with('Z'));
}

#[test]
fn each_side_is_a_workload_that_its_gen_command_makes_again() {
    let scratch = Scratch::new();
    let rival = "--against 'cat > in; cksum < in >> seen; gridbatch solve in'";
    scratch
        .ok(&format!("gridbatch bench --puzzle killbots --side 5,20-30 --size 9KB -j 1 {rival} -o run.json"));
    let workloads = json(&scratch.read("run.json"))["workloads"].take();
    assert_eq!(each(&workloads, "name"), json!(["killbots-side-5", "killbots-side-20-30"]));
    assert_eq!(each(&workloads, "side"), json!([{"min": 5, "max": 5}, {"min": 20, "max": 30}]));
    for (workload, side) in workloads.as_array().unwrap().iter().zip(["5", "20-30"]) {
        let made = scratch.ok(&format!("{} | cksum", workload["gen"].as_str().unwrap()));
        assert!(scratch.read("seen").contains(&made) && made.ends_with(&format!(" {}\n", workload["bytes"])));
        let by_default =
            format!("gridbatch gen killbots --side {side} --count {} | cksum", workload["cases"]);
        assert_eq!(scratch.ok(&by_default), made);
    }
}

#[test]
fn a_mistake_in_the_flags_is_found_before_anything_is_measured() {
    let scratch = Scratch::new();
    scratch.write("t/dump.json", "@\n");
    for (flags, message) in [
        ("--side 4", "--puzzle"),
        ("--puzzle knights --side 4,0", "expected a side"),
        ("--puzzle knights --side 4 data/knights.in", "cannot be used with"),
        ("--puzzle knights --side 10-5000 --per-case --against true", "no workload is left"),
        ("data/knights.in absent.in", "absent.in: "),
        ("data/knights.in -", "expected a regular file"),
        ("data/knights.in -o run.txt", ".json, .md or .csv"),
        ("data/knights.in -o absent/run.json", "cannot write"),
        ("t/dump.json -o t/dump.json", "also the output"),
        ("t --glob '*.json' -o t/dump.json", "also the output"),
    ] {
        scratch.run(&format!("gridbatch bench {flags}")).code(2).prints("").tells(message);
    }
}

#[test]
fn a_rival_with_the_placeholder_runs_on_each_number_of_threads() {
    let scratch = Scratch::new();
    let rivals = "--against 'threads=v; echo {threads}{threads} ${threads} {} {thread} >> log; cat data/knights.ans' \
        --against 'echo ${threads} >> plain; cat data/knights.ans'";
    let ran = scratch.run(&format!("gridbatch bench data/knights.in -j 2,3,1 {rivals} -o run.json"));
    ran.code(0).reports("scaling  time over gridbatch's");
    assert_eq!(scratch.ok("sort -u log"), "11 v {} {thread}\n22 v {} {thread}\n33 v {} {thread}\n");

    let race = json(&scratch.read("run.json"))["workloads"][0]["race"].take();
    let (gridbatch, swept, plain) = (&race["gridbatch"], &race["rivals"][0], &race["rivals"][1]);
    assert_eq!(each(&plain["runs"], "threads"), json!([null]));
    assert_eq!(plain["seconds"]["rounds"], scratch.read("plain").lines().count());
    for program in [gridbatch, swept] {
        assert_eq!(each(&program["runs"], "threads"), json!([2, 3, 1]));
        assert_eq!(program["seconds"], program["runs"][1]["seconds"]);
        let median = |run: usize| program["runs"][run]["seconds"]["median"].as_f64().unwrap();
        assert!((program["runs"][2]["scaling"].as_f64().unwrap() - median(0) / median(2)).abs() < 1e-9);
    }

    // Each ratio is the trimmed geometric mean of the ratios to the right one of gridbatch's runs.
    for (run, own_run) in [(&swept["runs"][0], 0), (&swept["runs"][2], 2), (plain, 1)] {
        let samples =
            |run: &Value| serde_json::from_value::<Vec<f64>>(run["seconds"]["samples"].clone()).unwrap();
        let pairs = samples(run).into_iter().zip(samples(&gridbatch["runs"][own_run]));
        let mut logs = Vec::from_iter(pairs.map(|(time, own)| (time / own).ln()));
        logs.sort_by(f64::total_cmp);
        let kept = &logs[logs.len() / 5..logs.len() - logs.len() / 5];
        let mean = kept.iter().sum::<f64>() / kept.len() as f64;
        assert!((run["time_over_gridbatch"].as_f64().unwrap().ln() - mean).abs() < 1e-6);
    }
}

#[test]
fn the_gate_judges_the_largest_number_of_threads_but_every_number_must_be_right() {
    let scratch = Scratch::new();
    let gate = |first: &str, second: &str| {
        let rivals =
            [first, second].map(|start| format!("--against '{start}; cat data/knights.ans'")).join(" ");
        scratch.run(&format!("gridbatch bench data/knights.in -j 2,1 --max-ratio 3 {rivals}"))
    };
    gate("true", "test {threads} = 1 || sleep 0.3").code(1).reports("too slow");
    gate("sleep 0.02", "test {threads} = 2 || sleep 0.3").code(0).reports("passes the gate");
    gate("true", "test {threads} = 2 || echo 77").code(1).reports("wrong, so no speed: on 1 thread: ");
}

#[test]
fn the_files_name_sets_its_format_and_users_text_stays_text() {
    let scratch = Scratch::new();
    scratch.ok("cp data/knights.in '=a,\"b\"|*.in'");
    let bench = "gridbatch bench =* -j 1 --against 'gridbatch solve # <b>' --against '+() { :; }; echo 77'";
    let printed = scratch.run(&format!("{bench} --format markdown -o run.MD")).code(1).stdout;
    assert_eq!(scratch.read("run.MD"), printed);
    assert!(printed.contains(r#"| =a,"b"\|\*.in | 1 |"#), "{printed}");

    scratch.run(&format!("{bench} -o run.csv")).code(1).reports("Whole processes");
    let mut reader = csv::Reader::from_path(scratch.path("run.csv")).unwrap();
    let rows: Vec<HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    let column = |name: &str| Vec::from_iter(rows.iter().map(|row| &row[name][..]));
    assert_eq!(column("workload"), ["'=a,\"b\"|*.in"; 5]);
    assert_eq!(column("kind"), ["solver", "floor", "process", "process", "process"]);
    assert_eq!(column("program")[2..], ["gridbatch", "gridbatch solve # <b>", "'+() { :; }; echo 77"]);
    assert!(column("gb_per_s")[3].parse::<f64>().unwrap() > 0.0 && column("error")[3].is_empty());
    assert!(column("gb_per_s")[4].is_empty() && !column("error")[4].is_empty());
}

#[test]
fn ctrl_c_keeps_the_finished_workloads_and_replaces_no_file() {
    let scratch = Scratch::new();
    scratch.write("a.in", "@\n$\n").write("b.in", "@+\n$\n");
    scratch.write("stalls", "grep -q + && touch stalled && sleep 600; echo 0");
    let interrupted = |inputs: &str| {
        scratch.ok("rm -f stalled");
        let flags = "-j 1 --against 'sh stalls' --format json -o run.json";
        let running = scratch.start(&format!("exec gridbatch bench {inputs} {flags}"));
        wait_until(|| scratch.path("stalled").exists());
        running.signal("INT");
        running.finish().code(130)
    };
    assert_eq!(json(&interrupted("b.in").stdout)["workloads"], json!([]));
    assert!(!scratch.path("run.json").exists());

    let names = ["run.json", "run.partial.json", "run.partial-2.json"];
    let printed = names.map(|name| interrupted("a.in b.in").tells(&format!("is in {name}")).stdout);
    assert_eq!(names.map(|name| scratch.read(name)), printed);
    let report = json(&printed[0]);
    assert_eq!((&report["partial"], each(&report["workloads"], "name")), (&json!(true), json!(["a.in"])));
    assert!(!scratch.has_temporary_file());
}

#[test]
fn an_error_keeps_the_finished_workloads_too() {
    let scratch = Scratch::new();
    scratch.write("bad.in", "@+\n$\n@?\n$\n").write("run.md", "old");
    let ran = scratch.run("gridbatch bench data/knights.in bad.in -j 1 -o run.md");
    ran.code(1).tells("bad.in:3:2").reports("partial result: only 1 of 2 workloads finished");
    assert_eq!(scratch.read("run.md"), "old");
    assert!(scratch.read("run.partial.md").contains("- partial result"));
}
