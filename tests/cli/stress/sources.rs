//! A source file is a command, and a command that cannot start gets advice.

use crate::scratch::Scratch;

/// Each prints 7, and then its argument.
const SOURCES: [(&str, &str, &str); 6] = [
    (
        "sol.c",
        "gcc -O2",
        "#include <stdio.h>\nint main(int n, char **words) { printf(\"7%s\\n\", words[1]); }",
    ),
    (
        "-my sol.cpp",
        "g++ -O2",
        "#include <iostream>\nint main(int, char **words) {\n#ifdef ONLINE_JUDGE\nstd::cout << 7 << words[1];\n#endif\n}",
    ),
    ("sol.py", "python3", "import sys\nprint('7' + sys.argv[1])"),
    (
        "sol.java",
        "javac",
        "package a.b;\npublic class Main { public static void main(String[] words) { System.out.println(7 + words[0]); } }",
    ),
    (
        "Other.java",
        "java -Xss",
        "class A {}\nclass Solution { public static void main(String[] words) { System.out.println(7 + words[0]); } }",
    ),
    ("my.sol.rs", "rustc -O", "fn main() { println!(\"7{}\", std::env::args().nth(1).unwrap()); }"),
];

#[test]
fn each_language_is_built_once_and_outside_the_users_folder() {
    for (name, command, source) in SOURCES {
        let scratch = Scratch::new();
        // Without a `#!` line, the right to run it changes nothing.
        scratch.write(name, source).ok(&format!("chmod +x './{name}'; mkdir tmp"));
        let files = scratch.ok("find . | sort");
        let ran = scratch.run(&format!("TMPDIR=$PWD/tmp gridbatch check data --timeout 1m -- '{name}' 5"));
        let ran = ran.code(1).reports("got 75").tells(command);
        assert_eq!(ran.stderr.matches(command).count(), 1);
        assert_eq!(scratch.ok("find . | sort"), files);
    }
}

#[test]
fn a_script_that_can_run_is_run_as_it_is() {
    let scratch = Scratch::new();
    scratch.write("sol.py", "#!/bin/sh\nexec gridbatch solve");
    assert_eq!(scratch.run("chmod +x sol.py; gridbatch check data -- ./sol.py").code(0).stderr, "");
}

#[test]
fn a_compile_error_or_a_missing_compiler_is_trouble() {
    let scratch = Scratch::new();
    for name in ["bad.cpp", "bad.py", "Bad.java"] {
        scratch.write(name, "no program \x1b[2J (");
        let ran = scratch.run(&format!("gridbatch stress knights -- {name}")).code(2).prints("");
        assert!(!ran.tells(&format!("{name} does not compile")).stderr.contains('\x1b'));
        let bare = format!("PATH=$(dirname $(command -v gridbatch)) gridbatch stress knights -- {name}");
        scratch.run(&bare).code(2).tells("not installed");
    }
}

#[test]
fn a_command_that_cannot_start_gets_the_advice_that_mends_it() {
    let scratch = Scratch::new();
    scratch
        .write("sol", "#!/bin/sh\nexec gridbatch solve")
        .write("right.py", "import os; os.system('gridbatch solve')");
    scratch.run("gridbatch check data -- ./sol").code(2).tells("chmod +x ./sol");
    scratch.ok("chmod +x sol");
    for (command, mended) in [
        ("sol", "-- ./sol"),
        ("'python3 right.py'", "-- python3 right.py"),
        ("'cat | ./sol'", "-- sh -c 'cat | ./sol'"),
        ("./right", "-- ./right.py"),
    ] {
        scratch.run(&format!("gridbatch stress knights -- {command}")).code(2).tells(&format!("{mended}\n"));
        scratch.ok(&format!("gridbatch check data/killbots.in {mended}"));
    }
}
