//! What signals do to the programs that run. Only on Linux are children found that have left the process group.

#![cfg(target_os = "linux")]

use std::fs;

use super::passes_runs;
use crate::scratch::{Scratch, wait_until};

/// Runs its arguments beside two children that wait, one of which has left the group, and lists all three.
const PARENT: &str = r#"
#include <stdio.h>
#include <unistd.h>

int waiter(int leaves) {
    int child = fork();
    if (child) return child;
    if (leaves) setsid();
    sleep(600), _exit(0);
}

int main(int count, char **words) {
    int stays = waiter(0), leaves = waiter(1);
    FILE *pids = fopen("pids", "a");
    fprintf(pids, "%d %d %d\n", stays, leaves, getpid());
    fclose(pids);
    return execvp(words[1], words + 1);
}
"#;

fn with_parent() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("parent.c", PARENT).ok("cc -o parent parent.c");
    scratch
}

/// The letter of each listed process that still exists: `T` for one that is stopped.
fn states(scratch: &Scratch) -> String {
    let pids = scratch.read("pids");
    assert!(!pids.is_empty());
    let state =
        |pid| fs::read_to_string(format!("/proc/{pid}/stat")).ok()?.rsplit_once(") ")?.1.chars().next();
    pids.split_whitespace().filter_map(state).collect()
}

#[test]
fn no_process_is_left_behind() {
    let scratch = with_parent();
    passes_runs(&scratch, 10, "killbots -j 1 -- ./parent gridbatch solve");
    assert_eq!(states(&scratch), "");
    scratch.run("gridbatch check data/killbots.in --timeout 200ms -- ./parent sleep 600").code(1);
    assert_eq!(states(&scratch), "");

    for verb in ["stress killbots", "check data/knights.in"] {
        for signal in
            [libc::SIGINT, libc::SIGTERM, libc::SIGUSR1, libc::SIGALRM, libc::SIGPWR, libc::SIGRTMIN() + 3]
        {
            let script =
                format!("exec env --default-signal gridbatch {verb} --timeout 10m -- ./parent sleep 600");
            let running = scratch.write("pids", "").start(&script);
            wait_until(|| scratch.read("pids").contains(' '));
            running.signal(&signal.to_string());
            running.finish().code(128 + signal);
            assert_eq!(states(&scratch), "");
        }
    }
}

#[test]
fn ctrl_z_stops_the_children_and_their_clock() {
    let scratch = with_parent();
    scratch.write("waits", ": > waiting; read word < gate; gridbatch solve");
    let script =
        "exec env --default-signal gridbatch check data/killbots.in --timeout 3s -- ./parent sh waits";
    let running = scratch.start(&format!("mkfifo gate; {script}"));
    wait_until(|| scratch.path("waiting").exists());
    running.signal("TSTP");
    wait_until(|| states(&scratch) == "TTT");
    std::thread::sleep(std::time::Duration::from_millis(3200));
    running.signal("CONT");
    scratch.write("gate", "go\n");
    assert!(!running.finish().code(0).stdout.contains("time-out"));
}

#[test]
fn inherited_signal_settings_stay_with_gridbatch() {
    let scratch = Scratch::new();
    // The program interrupts gridbatch, which must ignore that.
    let program = "kill -INT $PPID; gridbatch solve";
    let gridbatch = "env --ignore-signal=INT,CHLD,HUP --block-signal=USR1 gridbatch";
    scratch.write("sol", program).ok(&format!("{gridbatch} check data/knights.in -- sh sol"));
    let ran = scratch
        .run(&format!("{gridbatch} check data/killbots.in -- grep -E 'Sig(Ign|Blk)' /proc/self/status"));
    let ran = ran.code(1).reports("got SigBlk:\\t0000000000000000");
    // The C library keeps two signals past the usual 31 for itself.
    assert!(
        ran.stdout.lines().any(|line| line.contains("SigIgn") && line.ends_with("0000000")),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_signal_leaves_no_compiled_program() {
    let scratch = Scratch::new();
    scratch
        .write("sol.c", "#include <stdlib.h>\nint main() { return system(\"touch started; sleep 600\"); }");
    let running = scratch
        .start("mkdir tmp; TMPDIR=$PWD/tmp exec gridbatch check data/killbots.in --timeout 10m -- sol.c");
    wait_until(|| scratch.path("started").exists());
    running.signal("TERM");
    running.finish().code(143);
    assert_eq!(scratch.ok("ls -A tmp"), "");
}
