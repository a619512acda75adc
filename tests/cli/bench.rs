//! What `bench` reports. How fast anything is, is no test's business.

use serde_json::Value;

use crate::scratch::Scratch;

#[test]
fn the_figures_describe_the_dump_and_agree_with_each_other() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen knights --count 1000 -o in");
    let script = "gridbatch bench in --threads 1,3 --rounds 2 --format json --against 'gridbatch solve'";
    let report: Value = scratch.ok(script).parse().unwrap();
    let (workload, bytes) = (&report["workloads"][0], scratch.read("in").len());
    assert_eq!((&workload["cases"], &workload["bytes"]), (&1000.into(), &bytes.into()));
    assert!(workload["against"]["gb_per_s"].is_f64());

    let figure = |path: &str| workload.pointer(&format!("/runs/{path}")).unwrap().as_f64().unwrap();
    let seconds = figure("1/seconds/median");
    for (reported, worked_out) in [
        ("1/threads", 3.0),
        ("1/gb_per_s", bytes as f64 / 1e9 / seconds),
        ("1/cases_per_s", 1000.0 / seconds),
        ("1/scaling", figure("0/seconds/median") / seconds),
        ("1/time_over_floor", seconds / figure("1/floor_seconds/median")),
    ] {
        assert!((figure(reported) / worked_out - 1.0).abs() < 1e-9, "{reported}");
    }
}

#[test]
fn without_a_file_the_standard_workloads_are_measured() {
    let ran = Scratch::new().run("gridbatch bench --puzzle fenceposts --size 1MB --rounds 1");
    ran.code(0).reports("SIMD level").reports("fenceposts-large").reports("fenceposts-small");
}

#[test]
fn wrong_answers_and_bad_cases_get_no_speed() {
    let scratch = Scratch::new();
    let ran = scratch.run("gridbatch bench data/knights.in --against 'gridbatch solve | tr 2 5'");
    ran.code(1).reports("against: wrong, so no speed: case 2: expected 2, got 5");
    scratch.run("gridbatch bench data/knights.in --against ./absent").code(2).tells("cannot start");
    scratch.write("in", "@+\n$\n@?\n$\n").run("gridbatch bench in").code(1).prints("").tells("in:3:2");
}
