use std::collections::BTreeSet;

use gridbatch::{Generator, Puzzle};

use crate::scratch::{PUZZLES, Scratch};

/// A line of a snapshot.
fn summed(scratch: &Scratch, script: &str) -> String {
    let (dump, mut crc) = (scratch.ok(script), flate2::Crc::new());
    crc.update(dump.as_bytes());
    format!("{:08x} {:8} {script}\n", crc.sum(), dump.len())
}

/// Users keep seeds in place of dumps. A line of the snapshot may be added, but never changed.
#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let (scratch, mut sums) = (Scratch::new(), String::new());
    for line in scratch.ok("gridbatch gen --list").lines().skip(1) {
        let [puzzle, profile, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{line}") };
        for options in ["--count 2", "--count 300 --side 1-70 --seed 18446744073709551615"] {
            sums += &summed(&scratch, &format!("gridbatch gen {puzzle} --profile {profile} {options}"));
        }
    }
    assert_eq!(sums, include_str!("snapshots/generated.txt"), "\n{sums}");
}

#[test]
fn a_case_depends_on_neither_the_threads_nor_the_amount() {
    let scratch = Scratch::new();
    for puzzle in PUZZLES {
        let dump = scratch.ok(&format!("gridbatch gen {puzzle} --count 5000 -j 1"));
        scratch.run(&format!("gridbatch gen {puzzle} --count 5000 -j 5")).prints(&dump);
        assert!(dump.starts_with(&scratch.ok(&format!("gridbatch gen {puzzle} --count 7"))));
        assert!(!dump.starts_with(&scratch.ok(&format!("gridbatch gen {puzzle} --count 7 --seed 2"))));

        let reaching = 500_000 + dump[499_998..].find("$\n").unwrap();
        scratch.run(&format!("gridbatch gen {puzzle} --size 500kB")).prints(&dump[..reaching]);
    }
}

#[test]
fn the_default_profile_is_within_the_judges_limits() {
    for puzzle in PUZZLES {
        let script = format!("gridbatch gen {puzzle} --count 2000 | gridbatch validate --dump");
        Scratch::new().run(&script).code(0).reports(&format!("{puzzle}, 2000 cases"));
    }
}

#[test]
fn an_unknown_profile_is_refused_with_the_known_ones() {
    Scratch::new().run("gridbatch gen killbots --profile huge").code(2).prints("").tells("parade");
}

/// As for plain seeds, a line of the snapshot may be added, but never changed.
#[test]
fn conditions_give_the_same_bytes_in_every_release() {
    let (scratch, mut sums) = (Scratch::new(), String::new());
    let snapshot = include_str!("snapshots/generated-to-order.txt");
    for script in snapshot.lines().map(|line| &line[line.find("gridbatch").unwrap()..]) {
        sums += &summed(&scratch, script);
    }
    assert_eq!(sums, snapshot, "\n{sums}");
}

/// A field of each case that `gen` makes with these flags.
fn column(flags: &str, field: &str) -> Vec<u64> {
    let script = format!("gridbatch gen {flags} | gridbatch solve --format jsonl --fields {field}");
    let records = Scratch::new().ok(&script);
    let value = |record| serde_json::from_str::<serde_json::Value>(record).unwrap()[field].as_u64().unwrap();
    records.lines().map(value).collect()
}

fn sorted(mut values: Vec<u64>) -> Vec<u64> {
    values.sort();
    values
}

#[test]
fn a_range_is_covered_evenly_and_its_ends_come_first() {
    for puzzle in PUZZLES {
        let answers = column(
            &format!("{puzzle} --side 12 --where 'answer>=0' --where 'answer<16' --count 48"),
            "answer",
        );
        assert_eq!(answers[..2], [15, 0]);
        assert_eq!(sorted(answers), Vec::from_iter((0..48).map(|nth| nth / 3)));
    }
    let cols = column("killbots --where rows=1 --where 'cols>=900' --where 'cols!=950' --count 100", "cols");
    assert_eq!(sorted(cols), Vec::from_iter((900..=1000).filter(|&cols| cols != 950)));
    assert_eq!(sorted(column("knights --where 'commands<=5' --count 5", "commands")), [1, 2, 3, 4, 5]);
    assert_eq!(sorted(column("knights --where 'rows<=5' --count 3", "cols")), [3, 4, 5]);
}

#[test]
fn a_range_is_the_same_as_its_two_ends() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch gen killbots --count 200 -o many.in");
    for (range, ends) in [
        ("--where answer=2-9", "--where 'answer>=2' --where 'answer<=9'"),
        ("--where 'rows == 5 - 5' --where junk=1-", "--where rows=5 --where 'junk>=1'"),
    ] {
        for verb in ["gen killbots", "solve many.in", "extract many.in", "stats many.in"] {
            let expected = scratch.ok(&format!("gridbatch {verb} {ends}"));
            assert!(!expected.is_empty());
            scratch.run(&format!("gridbatch {verb} {range}")).prints(&expected);
        }
    }
    let made = Generator::new(Puzzle::Killbots).condition("answer=2-9").case(1).unwrap() + "$\n";
    scratch.run("gridbatch gen killbots --where answer=2-9 --count 1 | tee one.in").prints(&made);
    scratch.run("gridbatch validate one.in --require answer=2-9").code(0);
    scratch.run("gridbatch validate one.in --require answer=2-8").code(1).tells("answer=2-8");
}

#[test]
fn a_case_that_the_search_cannot_reach_is_constructed() {
    assert_eq!(column("knights --where commands=1 --where answer=200 --case 29", "answer"), [200]);
    assert_eq!(column("knights --where answer=2800 --count 2", "answer"), [2800, 2800]);
}

#[test]
fn a_case_grows_for_its_answer_and_then_takes_another() {
    assert_eq!(column("killbots --where rows=1 --where answer=60 --count 2", "answer"), [60, 60]);
    assert_eq!(column("killbots --where robots=2000 --count 2", "robots"), [2000, 2000]);
    let answers = column("fenceposts --side 4 --where 'answer>=3' --where 'answer<=99' --count 3", "answer");
    assert!(answers.len() == 3 && answers.iter().all(|answer| (3..=5).contains(answer)));
}

#[test]
fn the_judges_limits_are_left_only_on_request() {
    let scratch = Scratch::new();
    for flags in ["answer=40", "'knights>=25'", "'survivors>=28'", "'commands>90' --where rows=3"] {
        scratch.run(&format!("gridbatch gen knights --where {flags} | gridbatch validate --dump")).code(0);
    }
    assert_eq!(column("knights --where 'commands>=150' --count 2", "commands"), [150, 150]);
    assert_eq!(column("knights --where knights=0 --count 1", "commands"), [0]);
    assert_eq!(column("fenceposts --where rows=2 --where cols=1500 --count 1", "cols"), [1500]);
}

#[test]
fn cases_stay_varied_and_eventful() {
    for profile in ["mixed", "contest", "chains", "branching", "giants"] {
        let flags = format!("knights --profile {profile} --where knights=3 --where commands=4 --count 100");
        assert!(column(&flags, "answer").iter().filter(|&&answer| answer > 0).count() >= 20, "{profile}");
    }
    for answer in [0, 20] {
        let flags = format!("killbots --side 12 --where answer={answer} --count 50");
        let bots = column(&flags, "robots").into_iter().zip(column(&flags, "fastbots"));
        assert!(bots.filter(|(robots, fastbots)| robots + fastbots > answer).count() >= 30, "few crashes");
        let dump = Scratch::new().ok(&format!("gridbatch gen {flags}"));
        assert_eq!(BTreeSet::from_iter(dump.split_terminator("$\n")).len(), 50);
    }
}

#[test]
fn what_cannot_be_made_is_refused_and_leaves_no_file() {
    let scratch = Scratch::new();
    for (flags, cause) in [
        ("killbots --where depth=1", "there is no field 'depth'"),
        ("killbots --where knights=2", "knights is a field of knights; killbots has answer, rows"),
        ("killbots --where 'bytes<99'", "no case can be made to its bytes"),
        ("killbots --where 'answer>5' --where 'answer<6'", "no value of answer meets answer>5 and answer<6"),
        ("killbots --where 'junk<0'", "no value of junk"),
        ("killbots --where answer=9-2", "the range 9-2 runs backwards"),
        ("killbots --where 'answer!=2-9'", "a range needs the sign ="),
        ("killbots --where answer=-2", "a whole number"),
        (
            "killbots --where answer=2-9 --where 'answer>9'",
            "no value of answer meets answer=2-9 and answer>9",
        ),
        ("killbots --where rows=0", "a side is 1 to 8192"),
        ("killbots --where 'cols>99999999999999999999999'", "a side is 1 to 8192"),
        ("killbots --side 10 --where rows=20", "its rows and cols are to be 10"),
        ("killbots --side 10 --where robots=60 --where junk=60", "up to 10x10, robots is at most 39"),
        ("killbots --where robots=1000000", "up to 1000x1000, robots is at most 999999"),
        ("knights --where rows=5 --where cols=6", "no value of rows meets rows=5 and cols=6"),
        ("knights --where knights=1 --where 'answer>0'", "answer is at most 0"),
        ("knights --where survivors=31", "survivors is at most 30"),
        ("knights --where survivors=0", "survivors is at least 1"),
        (
            "killbots --side 2 --where robots=3 --where answer=1",
            "case 1: found no case with robots=3, answer=1; the nearest had answer=3, robots=3 at 2x2",
        ),
        ("killbots --case 0", "cases are numbered from 1"),
    ] {
        scratch.run(&format!("gridbatch gen {flags} -o made.in")).code(2).prints("").tells(cause);
        assert!(!scratch.path("made.in").exists() && !scratch.has_temporary_file());
    }
}

#[test]
fn a_case_to_order_depends_on_its_number_alone() {
    let scratch = Scratch::new();
    for flags in
        ["killbots", "fenceposts --where 'answer>2' --where 'answer<9'", "knights --where 'knights<5'"]
    {
        let made = |more: &str| scratch.ok(&format!("gridbatch gen {flags} --side 6-9 {more}"));
        let dump = made("--count 40 -j 1");
        let cases = Vec::from_iter(dump.split_inclusive("$\n"));
        let those = |numbers: &[usize]| String::from_iter(numbers.iter().map(|number| cases[number - 1]));
        assert_eq!(made("--case 1-17 -j 3") + &made("--case 18-40 --count 2"), dump);
        assert_eq!(made("--case 9,3-5,4 --size 1"), those(&[3, 4, 5, 9]));
        assert_eq!(made("--case 2,30- --count 3"), those(&[2, 30, 31]));
        assert_eq!(made(&format!("--case 30- --size {}", cases[29].len() + 1)), those(&[30, 31]));
        assert_eq!(made("--case 2,3,30- --size 1"), those(&[2, 3]));
        assert_eq!(made("--case 18446744073709551614-").matches('$').count(), 2);
    }
}

#[test]
fn the_library_makes_the_same_cases() {
    let generator =
        Generator::new(Puzzle::Knights).profile("chains").seed(5).sides(8..=9).condition("answer=7");
    let cases = String::from_iter(generator.cases(3..=5).unwrap().map(|case| case.unwrap() + "$\n"));
    let script = "gridbatch gen knights --profile chains --seed 5 --side 8-9 --where answer=7 --case 3-5";
    Scratch::new().run(script).prints(&cases);
}
