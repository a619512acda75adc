//! Whatever goes wrong, no file is lost and none is left half written.

use std::{fs::File, io::Write};

use crate::scratch::Scratch;

fn with_old_output() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("out", "old\n");
    scratch
}

#[track_caller]
fn assert_untouched(scratch: &Scratch) {
    assert_eq!(scratch.read("out"), "old\n");
    assert!(!scratch.has_temporary_file());
}

#[test]
fn an_error_leaves_the_old_output() {
    let scratch = with_old_output();
    scratch.write("bad", "@+\n$\n?\n$\n").run("gridbatch solve bad -o out").code(1);
    scratch.run("gridbatch solve data/killbots.in absent -o out").code(2);
    scratch.run("gridbatch extract data/killbots.in --case 1,9 -o out").code(2);
    assert_untouched(&scratch);
}

#[test]
fn a_signal_leaves_the_old_output() {
    let scratch = with_old_output();
    for (signal, code) in [("INT", 130), ("TERM", 143), ("KILL", 137)]
        .into_iter()
        .take(if cfg!(target_os = "linux") { 3 } else { 2 })
    {
        let mut running = scratch.start("exec gridbatch solve -o out");
        // More than a pipe holds, so that answers have been written by the time it is taken.
        let mut stays_open = running.child.stdin.take().unwrap();
        stays_open.write_all("@+\n$\n".repeat(4_000_000).as_bytes()).unwrap();
        running.signal(signal);
        running.finish().code(code);
        assert_untouched(&scratch);
    }
}

#[test]
fn a_full_disk_leaves_the_old_output() {
    let scratch = with_old_output();
    scratch.write("big.in", "@+\n$\n".repeat(100_000));
    for verb in ["solve big.in -o out", "gen killbots --size 1MB -o out", "expect big.in"] {
        scratch.run(&format!("ulimit -f 8; gridbatch {verb}")).code(2).tells("cannot write");
        assert_untouched(&scratch);
    }
    assert!(!scratch.path("big.ans").exists());
    if cfg!(target_os = "linux") {
        scratch.run("gridbatch solve data/killbots.in > /dev/full").code(2).tells("No space left");
    }
}

#[test]
fn an_output_that_is_an_input_is_refused_by_any_name() {
    let scratch = Scratch::new();
    scratch.write("in", "@+\n$\n").ok("ln in hard; ln -s in soft");
    for rest in
        ["in -o in", "in -o data/../in", "in -o hard", "in -o soft", "soft -o in", "-o in < in", "in >> in"]
    {
        scratch.run(&format!("gridbatch solve {rest}")).code(2).tells("also the output");
    }
    for rest in [
        "extract in --case 1 -o hard",
        "show in --html soft",
        "stress killbots --from in -o in -- true",
        "stress killbots -o hard -- sh in",
    ] {
        scratch.run(&format!("gridbatch {rest}")).code(2).tells("also the output");
    }
    scratch.ok("mkdir t; ln in t/a.in; tar cf t.tar t");
    for rest in ["solve t -o in", "show t --html in", "extract t >> in", "solve t.tar/t/a.in -o t.tar"] {
        scratch.run(&format!("gridbatch {rest}")).code(2).tells("also the output");
    }
    assert_eq!(scratch.read("in"), "@+\n$\n");

    scratch.write("list", "1\n").write("u/000000001.in", "1\n");
    for rest in [
        "solve in --case @list -o list",
        "solve in --case @- -o list < list",
        "extract in --case @list >> list",
        "extract in --case @u/000000001.in --into u --force",
    ] {
        scratch.run(&format!("gridbatch {rest}")).code(2).tells("would be lost");
    }
    scratch.run("cat list u/*").prints("1\n1\n");
}

#[test]
fn an_output_keeps_its_mode_its_link_and_its_kind() {
    let scratch = with_old_output();
    scratch.ok("chmod 640 out; ln -s out link; gridbatch solve data/knights.in -o link && test -L link");
    assert_eq!(scratch.read("out"), "3\n2\n1\n");
    scratch.run("ls -l out").reports("-rw-r-----");
    scratch.run("umask 022; gridbatch solve data/knights.in -o new; ls -l new").reports("-rw-r--r--");
    scratch.ok("gridbatch solve data/knights.in -o /dev/null && test -c /dev/null");
}

#[test]
fn a_file_that_shrinks_gives_a_message() {
    let scratch = Scratch::new();
    let text = format!("{}\n$\n", "|-|#".repeat(10)).repeat(700_000);
    // A cut within the last page raises no signal, and reads as zeros.
    for (verb, cut) in [("solve --format jsonl", 10_000_003), ("extract", 10_000_003), ("extract", 7)] {
        for flag in ["", "--no-mmap"] {
            scratch.write("in", &text);
            // It cannot get far while nobody reads its output.
            let mut running = scratch.start(&format!("exec gridbatch {verb} in -j 1 {flag}"));
            running.await_output();
            File::options()
                .write(true)
                .open(scratch.path("in"))
                .unwrap()
                .set_len(text.len() as u64 - cut)
                .unwrap();
            assert!(!running.finish().code(2).tells("shrank").stdout.contains('\0'));
        }
    }
}
