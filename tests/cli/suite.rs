use std::fmt::Write;

use crate::scratch::Scratch;

/// The rows of the table in a report: each known mistake, and the first word on what catches it.
#[track_caller]
pub fn table(report: &str) -> Vec<[&str; 2]> {
    let rows = report.lines().skip_while(|line| !line.starts_with("known mistake")).skip(1);
    let rows = rows.take_while(|line| !line.is_empty()).map(|line| {
        let mut words = line.split_whitespace();
        [(); 2].map(|()| words.next().expect(line))
    });
    Some(Vec::from_iter(rows)).filter(|rows| !rows.is_empty()).expect(report)
}

/// The mistakes that a report lists apart, as they cannot show.
pub fn listed_apart(report: &str) -> Vec<&str> {
    let list = report.lines().skip_while(|line| !line.starts_with("no case of the subtask")).skip(1);
    list.map_while(|line| line.strip_prefix("  ")).collect()
}

/// Users keep seeds in place of tests. So a line of the snapshots never changes, and new tests come last.
#[track_caller]
fn assert_pinned(scratch: &Scratch, suite: &str, folder: &str) {
    let mut lines = String::new();
    for line in scratch.ok(&format!("cksum {folder}/*/*.in")).lines() {
        let [sum, bytes, _] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        writeln!(lines, "{suite}: {sum} {bytes}").unwrap();
    }
    let pinned = include_str!("snapshots/suites.txt").lines();
    let pinned = Vec::from_iter(pinned.filter(|line| line.starts_with(&format!("{suite}: "))));
    assert!(!pinned.is_empty() && pinned.iter().all(|&line| lines.lines().any(|it| it == line)), "\n{lines}");

    // A line of this snapshot has a number of tests, and one checksum of their names and bytes.
    let mut pinned = include_str!("snapshots/suite-names.txt").lines();
    let pinned = pinned.find_map(|line| line.strip_prefix(suite)?.strip_prefix(": ")?.split_once(' '));
    let (count, sum) = pinned.expect(suite);
    let found = scratch.ok(&format!("cd {folder} && cksum */*.in | head -{count} | cksum"));
    assert_eq!(found.trim_end(), sum, "{suite}");
}

/// Writes it into `t`, and returns the report.
fn whole_suite(scratch: &Scratch, puzzle: &str, least_mistakes: usize) -> String {
    let report = scratch.ok(&format!("gridbatch suite {puzzle} t --ext out"));
    let table = table(&report);
    assert!(table.len() >= least_mistakes && listed_apart(&report).is_empty(), "{report}");
    assert!(table.iter().all(|[_, test]| scratch.path("t").join(test).is_file()), "{report}");
    scratch.ok(&format!("gridbatch validate --puzzle {puzzle} t && gridbatch expect t --check --ext out"));
    assert_pinned(scratch, puzzle, "t");
    report
}

#[test]
fn the_killbots_suite_is_valid_and_right_and_catches_every_known_mistake() {
    whole_suite(&Scratch::new(), "killbots", 11);
}

#[test]
fn the_fenceposts_suite_is_valid_and_right_and_catches_every_known_mistake() {
    whole_suite(&Scratch::new(), "fenceposts", 8);
}

#[test]
fn the_knights_suite_is_valid_and_right_and_its_audit_has_the_same_table() {
    let scratch = Scratch::new();
    let suite = whole_suite(&scratch, "knights", 31);
    let audit = scratch.ok("(cd t && tar cf - sample/* secret/*) | gzip > t.tgz && gridbatch audit t.tgz");
    assert_eq!(table(&audit.replace("t.tgz/", "")), table(&suite));
    assert!(audit.contains("knights        1 to 30 (allowed: 1 to 30): both ends are reached"), "{audit}");
    assert!(audit.contains("44 right, 0 wrong, 0 missing"), "{audit}");
}

#[test]
fn an_audit_knows_the_appended_mistakes_and_writes_tests_that_catch_them() {
    let scratch = Scratch::new();
    scratch.write("t/1.in", "3 1 1\n0 0 0\n0 0 0\n0 0 0\n1 1 1 1 9\n1 1\n");
    let report = scratch.run("gridbatch audit t --into t/more").code(1).stdout;
    for row in [["unmoved-vanish", "SURVIVES"], ["overlap-by-ends", "SURVIVES"], ["health-summed", "t/1.in"]]
    {
        assert!(table(&report).contains(&row), "{report}");
    }
    scratch.run("gridbatch audit t").code(0).reports("The tests catch 31 of 31 known mistakes");
}

/// Returns the report of `suite`, and that of `audit` on its tests.
fn subtask_suite(puzzle: &str, conditions: &[&str]) -> [String; 2] {
    let (scratch, flags) = (Scratch::new(), format!("--where '{}'", conditions.join("' --where '")));
    let report = scratch.ok(&format!("gridbatch suite {puzzle} t {flags}"));
    assert!(table(&report).iter().all(|[_, test]| scratch.path("t").join(test).is_file()), "{report}");
    scratch.ok(&format!("gridbatch validate --puzzle {puzzle} t && gridbatch expect t --check"));
    let count = |flags: &str| scratch.ok(&format!("gridbatch solve t --puzzle {puzzle} {flags} | wc -l"));
    assert_eq!(count(&flags), count(""));
    assert_pinned(&scratch, &format!("{puzzle} {}", conditions.join(" ")), "t");

    let audit = scratch.ok(&format!("gridbatch audit t --puzzle {puzzle} {flags}"));
    assert_eq!(listed_apart(&audit), listed_apart(&report));
    assert!(audit.contains("0 other tests left out") && !audit.contains("reached;"), "{audit}");
    [report, audit]
}

#[test]
fn a_subtask_of_one_row_lists_apart_what_needs_two() {
    let [report, audit] = subtask_suite("killbots", &["rows=1", "cols>=20", "cols<=30"]);
    assert_eq!(listed_apart(&report), ["two-of-three"]);
    assert!(audit.contains("20 to 30 (allowed: 20 to 30): both ends are reached"), "{audit}");
}

#[test]
fn a_subtask_reaches_the_ends_of_its_answers() {
    let [report, audit] = subtask_suite("fenceposts", &["rows<=12", "cols<=12", "answer>=2", "answer<=9"]);
    assert_eq!(listed_apart(&report), [""; 0]);
    assert!(audit.contains("2 to 9 (allowed: 2 to 9): both ends are reached"), "{audit}");
}

#[test]
fn a_subtask_with_lower_limits_still_catches_what_tiny_cases_show() {
    let [report, audit] = subtask_suite("knights", &["rows=12", "knights>=8", "knights<=10", "commands<=5"]);
    assert_eq!(listed_apart(&report), [""; 0]);
    assert!(audit.contains("8 to 10 (allowed: 8 to 10): both ends are reached"), "{audit}");
}

#[test]
fn a_subtask_gets_the_slow_tests_that_can_be_cut_to_fit_and_what_shows_rarely() {
    for (flags, mistake) in [
        ("--where commands=1 --where 'rows<=20' --where answer=0", "no-visited-set"),
        ("--where knights=3 --where 'commands<=2' --where 'rows<=10'", "dead-still-block"),
    ] {
        // Alone, this test catches nothing. So all that can show survives.
        let scratch = Scratch::new();
        scratch.write("weak.in", "3 3 1\n0 0 0\n0 0 0\n0 0 0\n1 1 1 1 1\n1 2 1 1 1\n1 3 1 1 1\n1 0\n");
        let report = scratch.run(&format!("gridbatch audit weak.in {flags}")).code(1).stdout;
        assert!(table(&report).contains(&[mistake, "SURVIVES"]), "{report}");
    }
}

#[test]
fn a_subtask_that_cannot_be_made_is_refused_and_leaves_no_file() {
    let scratch = Scratch::new();
    for (flags, cause) in [
        ("killbots t --where knights=2", "a field of knights"),
        ("killbots t --where 'rows>5' --where 'rows<3'", "no value of rows"),
        ("killbots t --where rows=2000", "judge's limits"),
        ("knights t --where knights=31", "judge's limits"),
        ("knights t --where rows=3 --where knights=10", "knights is at most 9"),
    ] {
        scratch.run(&format!("gridbatch suite {flags}")).code(2).prints("").tells(cause);
        assert!(!scratch.path("t").exists());
    }
}

#[test]
fn nothing_is_overwritten_without_force() {
    let (scratch, suite) = (Scratch::new(), "gridbatch suite killbots t --where 'rows<=7' --where 'cols<=7'");
    scratch.write("t/sample/01-example.ans", "mine").run(suite).code(2).tells("--force");
    scratch.run("find t -type f | xargs cat").prints("mine");
    scratch.write("t/secret/old.in", "@\n$\n").write("t/secret/old.ans", "0\n");
    scratch.run(&format!("{suite} --force && gridbatch expect t --check")).code(0).tells("1 older test");
}

#[test]
fn an_older_test_keeps_its_answers() {
    let (scratch, suite) = (Scratch::new(), "gridbatch suite killbots t --where 'rows<=7' --where 'cols<=7'");
    for older in ["01-example.in.gz", "01-example.inp"] {
        scratch.write(&format!("t/sample/{older}"), "@+\n$\n").write("t/sample/01-example.ans", "1\n");
        scratch
            .run(&format!("{suite} --force"))
            .code(2)
            .tells(&format!("{older} would share its answer file"));
        scratch.run("cat t/sample/*.ans; ls t; rm -r t").prints("1\nsample\n");
    }
    scratch.write("t/secret/old.in.gz", "@+\n$\n").run(suite).code(0).tells("1 older test");
}

#[test]
fn force_rewrites_every_answer_file_of_a_test() {
    let (scratch, suite) =
        (Scratch::new(), "gridbatch suite fenceposts t --where 'rows<=6' --where 'cols<=6'");
    scratch.ok(&format!("{suite} && gzip t/secret/02-*.ans"));
    scratch.ok(&format!("for old in t/*/*.ans; do echo 99 > $old; done; echo 99 | gzip > $(ls t/*/*.gz); {suite} --seed 2 --ext out --force"));
    scratch.ok("gridbatch expect t --check && gridbatch expect t --check --ext out");
    // An answer file is in the way even without its test.
    scratch.run(&format!("rm t/*/*.in t/*/*.out; {suite} --ext out")).code(2).tells(".ans exists");
}
