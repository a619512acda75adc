//! Right programs with the habits of contestants get no false verdict, and failures are called what they are.

use super::{PATIENT, passes_runs};
use crate::scratch::Scratch;

/// Each verb that runs a program, on a command that must pass.
fn passes_everywhere(scratch: &Scratch, command: &str) {
    passes_runs(scratch, 5, &format!("killbots --side 1-9 -- {command}"));
    scratch.ok(&format!("cat data/killbots.in | gridbatch check - -- {command}"));
    scratch.ok(&format!("gridbatch check data/knights.in -- {command}"));
    scratch.ok(&format!("gridbatch bench data/killbots.in --rounds 1 -j 1 --against '{command}'"));
}

#[test]
fn standard_input_is_a_regular_file() {
    let scratch = Scratch::new();
    scratch.write(
        "sol.c",
        "#include <stdio.h>\n#include <sys/mman.h>\n#include <sys/stat.h>\n\
         int main(void) {\n\
             struct stat input;\n\
             if (fstat(0, &input) || !S_ISREG(input.st_mode)) return 1;\n\
             char *text = mmap(0, input.st_size, PROT_READ, MAP_PRIVATE, 0, 0);\n\
             FILE *solver = popen(\"gridbatch solve\", \"w\");\n\
             return text == MAP_FAILED || !fwrite(text, input.st_size, 1, solver) || pclose(solver);\n\
         }\n",
    );
    passes_everywhere(&scratch, "sol.c");
}

#[test]
fn a_deep_recursion_has_its_stack() {
    let scratch = Scratch::new();
    scratch.write(
        "deep.c",
        "#include <stdlib.h>\n\
         int down(int n) { volatile char frame[1 << 16]; frame[0] = 0; return n ? down(n - 1) + frame[0] : 0; }\n\
         int main(void) { return down(4000) + system(\"gridbatch solve\"); }\n",
    );
    passes_everywhere(&scratch, "deep.c");
    let limited =
        "ulimit -s 20000; gridbatch check data/knights.in -- sh -c 'ulimit -s > stack; gridbatch solve'";
    scratch.ok(limited);
    assert_eq!(scratch.read("stack"), "20000\n");
}

/// It ends at once, and leaves the answer to a child that has left its process group.
const LATE: &str = r#"
#include <unistd.h>

int main(void) {
    if (fork()) return 0;
    setsid();
    usleep(getpid() % 5 * 10000);
    return execlp("gridbatch", "gridbatch", "solve", (char *)0);
}
"#;

#[test]
fn a_child_that_answers_is_not_ended_by_another_run() {
    let scratch = Scratch::new();
    scratch.write("late.c", LATE).ok("cc -o late late.c");
    scratch.ok("gridbatch gen knights --count 40 --side 6 -o in");
    for threads in [1, 4] {
        scratch.ok(&format!("gridbatch check in -j {threads} --timeout 1m -- ./late"));
        passes_runs(&scratch, 12, &format!("knights -j {threads} -- ./late"));
    }
}

/// A program that does `first` on the first run that reads a line like `line`, and is right on all others.
fn once(line: &str, first: &str) -> String {
    format!(
        "if grep -qx '{line}' /dev/stdin && mkdir once 2> /dev/null; then {first}; else gridbatch solve; fi"
    )
}

#[cfg(target_os = "linux")]
#[test]
fn a_timeout_that_does_not_repeat_is_only_noted() {
    for verb in [
        "stress knights --from data/knights.in --time 100ms --timeout 2s -- sh sol",
        "check data/knights.in --timeout 2s -- sh sol",
        "check data/knights.in --batch --timeout 2s -- sh sol",
        "bench data/knights.in --rounds 1 -j 1 --timeout 2s --against 'sh sol' 2>&1",
    ] {
        let scratch = Scratch::new();
        scratch.write("sol", once(".*", "sleep 600"));
        scratch.run(&format!("gridbatch {verb}")).code(0).reports("1 time-out did not repeat");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    for first in ["echo 77", "exit 3"] {
        let scratch = Scratch::new();
        scratch.write("sol", once("4 2 2", first));
        let ran =
            scratch.run(&format!("gridbatch stress knights {PATIENT} -- sh sol")).code(1).reports("is flaky");
        assert!(!ran.stdout.contains("shrunk"));
        scratch.write("sol", once(".*", first));
        scratch
            .run("rmdir once; gridbatch check data/knights.in -- sh sol")
            .code(1)
            .reports("wrong and flaky");
    }
}

#[test]
fn a_timeout_or_a_crash_is_no_differing_answer() {
    let scratch = Scratch::new();
    for (rest, verdict) in [
        ("knights.in -- false", "wrong: 3 of 3 cases crash"),
        ("knights.in --timeout 50ms -- sleep 600", "wrong: 3 of 3 cases time out"),
        ("killbots.in -- false", "wrong: the run on 4 cases ended in a crash"),
        ("killbots.in --timeout 50ms -- sleep 600", "wrong: the run on 4 cases ended in a time-out"),
    ] {
        assert!(
            !scratch
                .run(&format!("gridbatch check data/{rest}"))
                .code(1)
                .reports(verdict)
                .stdout
                .contains("differ")
        );
    }
}

#[test]
fn more_threads_than_work_do_no_harm() {
    let scratch = Scratch::new();
    scratch.ok("gridbatch check data/knights.in -j 2048 -- gridbatch solve");
    passes_runs(&scratch, 20, "knights -j 2048 -- gridbatch solve");
}
