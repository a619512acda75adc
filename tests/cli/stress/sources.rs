//! A source file is a command, and a command that cannot start gets advice. The target `tools` has the other languages.

use crate::scratch::Scratch;

#[test]
fn a_source_is_built_once_and_outside_the_users_folder() {
    let source = "\u{feff}#include <stdio.h>\nint main(int n, char **words) { printf(\"%d%s\", 6 + ONLINE_JUDGE, words[1]); }";
    for name in ["-my sol.c", "SOL.C"] {
        let scratch = Scratch::new();
        // Without a `#!` line, the right to run it changes nothing.
        scratch.write(name, source).ok(&format!("chmod +x './{name}'; mkdir tmp"));
        let files = scratch.ok("find . | sort");
        let ran = scratch.run(&format!("TMPDIR=$PWD/tmp gridbatch check data --timeout 1m -- '{name}' 5"));
        assert_eq!(ran.code(1).reports("got 75").stderr.matches("gcc -O2").count(), 1);
        assert_eq!(scratch.ok("find . | sort"), files);
    }
}

#[test]
fn a_script_that_can_run_is_run_as_it_is() {
    let scratch = Scratch::new();
    scratch.write("sol.py", "#!/bin/sh\ntest \"$ONLINE_JUDGE\" && exec gridbatch solve");
    assert_eq!(scratch.run("chmod +x sol.py; gridbatch check data -- ./sol.py").code(0).stderr, "");
}

#[test]
fn a_script_that_was_saved_on_windows_runs() {
    let scratch = Scratch::new();
    scratch.write("in", "@+\n");
    let awk = scratch.ok("command -v awk");
    for (name, script) in [
        ("sol", "#!/bin/sh\r\nexec gridbatch solve\r\n"),
        ("sol.sh", "\u{feff}#! /usr/bin/env bash\nexec gridbatch solve\n"),
        ("sol.awk", &format!("#!{} -f \r\nEND {{ print NR - 1 }}", awk.trim())),
    ] {
        scratch.write(name, script).ok(&format!("chmod +x {name}; gridbatch check in -- ./{name}"));
    }
    scratch.ok("PATH=$PWD:$PATH gridbatch check in -- sol");
}

#[test]
fn a_shell_line_may_start_with_a_source_file_or_a_script_from_windows() {
    let scratch = Scratch::new();
    scratch
        .write("my sol", "#!/bin/sh\r\ntest \"$2\" = 'a b' && exec gridbatch $1\r\n")
        .write("sol.c", "#include <stdlib.h>\nint main(int n, char **words) { return system(words[1]); }")
        .ok("chmod +x 'my sol'");
    for line in ["'./my sol' solve 'a b'", r#"./my\ sol $VERB "a b" | cat"#, "sol.c 'gridbatch solve'"] {
        let run =
            |verb| scratch.write("line", line).run(&format!(r#"VERB=solve gridbatch {verb} "$(cat line)""#));
        run("audit data/killbots.in --wrong").code(1).reports("0 of 1 wrong program");
        run("bench data/killbots.in --rounds 1 -j 1 --against").code(0);
    }
}

#[test]
fn a_file_of_an_unknown_language_needs_its_interpreter() {
    let scratch = Scratch::new();
    scratch.write("sol.rb", "puts 4\n");
    for mode in ["-x", "+x"] {
        for rest in
            ["check data -- sol.rb", "stress knights -- ./sol.rb", "bench data/knights.in --against ./sol.rb"]
        {
            let ran = scratch.run(&format!("chmod {mode} sol.rb; gridbatch {rest}")).code(2).prints("");
            assert!(!ran.tells("put its interpreter before it").stderr.contains("No such file"));
        }
    }
    let ran = scratch.write("sol.jar", "PK\0").run("gridbatch check data -- sol.jar").code(2);
    assert!(!ran.tells("put its interpreter before it").stderr.contains("No such file"));
}

#[test]
fn a_compile_error_or_a_missing_compiler_is_trouble() {
    let scratch = Scratch::new();
    let ran = scratch.write("bad.c", "no program \x1b[2J (").run("gridbatch stress knights -- bad.c");
    assert!(!ran.code(2).prints("").tells("bad.c does not compile").stderr.contains('\x1b'));
    for name in ["sol.c", "sol.cpp", "sol.py", "Sol.java", "sol.rs"] {
        let bare = format!("PATH=$(dirname $(command -v gridbatch)) gridbatch stress knights -- {name}");
        scratch.write(name, "").run(&bare).code(2).tells("not installed");
    }
}

#[test]
fn an_old_compiler_shows_the_programs_error_and_not_that_of_a_flag() {
    let scratch = Scratch::new();
    let compiler = "#!/bin/sh\ncase $2 in *17) echo old;; *20) echo a typo;; *) echo \"unknown option $2\";; esac; exit 1";
    scratch.write("bin/g++", compiler).write("sol.cpp", "");
    let ran = scratch.run("chmod +x bin/g++; PATH=$PWD/bin:$PATH gridbatch check data -- sol.cpp");
    ran.code(2).tells("does not compile:\n  a typo\n");
}

#[test]
fn a_command_that_cannot_start_gets_the_advice_that_mends_it() {
    let scratch = Scratch::new();
    scratch
        .write("sol", "#!/bin/sh\nexec gridbatch solve")
        .write("right.c", "#include <stdlib.h>\nint main() { return system(\"gridbatch solve\"); }");
    scratch.run("gridbatch check data -- ./sol").code(2).tells("chmod +x ./sol");
    scratch.ok("chmod +x sol");
    for (command, mended) in [
        ("sol", "-- ./sol"),
        ("'sh sol'", "-- sh sol"),
        ("'cat | ./sol'", "-- sh -c 'cat | ./sol'"),
        ("./right", "-- ./right.c"),
    ] {
        scratch.run(&format!("gridbatch stress knights -- {command}")).code(2).tells(&format!("{mended}\n"));
        scratch.ok(&format!("gridbatch check data/killbots.in {mended}"));
    }
}
