use std::fmt::Write;

use crate::scratch::{PUZZLES, Scratch};

/// Users keep seeds in place of dumps. A line of the snapshot may be added, but never changed.
#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    let (scratch, mut sums) = (Scratch::new(), String::new());
    for line in scratch.ok("gridbatch gen --list").lines().skip(1) {
        let [puzzle, profile, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{line}") };
        for options in ["--count 2", "--count 300 --side 1-70 --seed 18446744073709551615"] {
            let script = format!("gridbatch gen {puzzle} --profile {profile} {options}");
            let (dump, mut crc) = (scratch.ok(&script), flate2::Crc::new());
            crc.update(dump.as_bytes());
            writeln!(sums, "{:08x} {:8} {script}", crc.sum(), dump.len()).unwrap();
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
