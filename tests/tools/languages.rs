//! Programs in C++, Java, Python and Rust.

use crate::scratch::{Ran, Scratch};

/// Checks a program on one case, whose answer is 1, with the argument `1`. Nothing may be left behind.
fn check(name: &str, source: impl AsRef<[u8]>) -> Ran {
    let scratch = Scratch::new();
    // Without a `#!` line, the right to run it changes nothing.
    scratch.write("in", "@+\n").write(name, source).ok(&format!("chmod +x './{name}'; mkdir tmp"));
    let files = scratch.ok("find . | sort");
    let ran = scratch.run(&format!("TMPDIR=$PWD/tmp gridbatch check in --timeout 1m -- './{name}' 1"));
    assert_eq!(scratch.ok("find . | sort"), files);
    ran
}

/// `MAIN` stands for the head of the method.
fn java(source: &str) -> String {
    source.replace("MAIN", "public static void main(String[] words)")
}

#[test]
fn cpp_has_many_extensions() {
    let source = "#include <cstdio>\nint main(int, char **words) {\n#ifdef ONLINE_JUDGE\nstd::puts(words[1]);\n#endif\n}";
    for name in ["my sol.cpp", "sol.cc", "sol.cxx", "sol.c++", "sol.C", "SOL.CC", "SOL.CPP"] {
        assert_eq!(check(name, source).code(0).stderr.matches("g++ -O2").count(), 1);
    }
}

#[test]
fn cpp_of_each_standard_compiles() {
    for (declaration, standard) in [
        ("int concept = 1, answer = concept;", "gnu++17"),
        (
            "#include <vector>\nusing namespace std; auto one() { return 1; } int data = one(), answer = data;",
            "gnu++14",
        ),
        ("auto unused = sizeof &gets; int answer = 1;", "gnu++11"),
        ("template <class T> concept Any = true; Any auto answer = 1;", "gnu++20"),
        ("#if __cplusplus > 202002\nint answer = 1uz;\n#endif", "gnu++2b"),
    ] {
        let source =
            format!("#include <cstdio>\n{declaration}\nint main() {{ std::printf(\"%d\", answer); }}");
        assert!(check("sol.cpp", source).code(0).stderr.lines().last().unwrap().contains(standard));
    }
    let typo = "template <class T> concept Any = true;\nint main() { return anser; }";
    assert!(!check("sol.cpp", typo).code(2).tells("anser").stderr.contains("concept"));
}

#[test]
fn java_runs_its_public_class_and_not_a_brute_force_beside_it() {
    let both =
        "class Brute { MAIN { System.out.println(1); } } class Solution { MAIN { System.out.println(7); } }";
    check("Solution.java", java(&both.replace("class S", "public class S"))).code(1).reports("got 7");
    check("sol.java", java(both)).code(2).tells("a `main` method in each of Brute, Solution");
}

#[test]
fn java_may_have_any_name_a_bom_or_comments_in_another_encoding() {
    let source = java("package a.b;\npublic class Main { MAIN { System.out.println(words[0]); } }");
    check("my.sol.JAVA", &source).code(0).tells("java -Xss");
    check("Main.java", format!("\u{feff}{source}")).code(0);
    check(
        "Main.java",
        [b"// \xb1\xe2\xbb\xe7\n", source.replace("public class", "class").as_bytes()].concat(),
    )
    .code(0);
}

#[test]
fn java_does_not_see_the_files_around_it() {
    let scratch = Scratch::new();
    let source = "import java.util.*; class A { MAIN { System.out.println(new Stack<Integer>().push(1)); } }";
    scratch.write("in", "@+\n").write("A.java", java(source)).write("Stack.java", "class Stack {}");
    for class_path in ["", "CLASSPATH=$PWD"] {
        scratch.ok(&format!("{class_path} gridbatch check in --timeout 1m -- A.java"));
    }
}

#[test]
fn java_is_told_that_it_is_at_a_judge() {
    let source =
        r#"class A { MAIN { if (System.getProperty("ONLINE_JUDGE") != null) System.out.println(1); } }"#;
    check("sol.java", java(source)).code(0);
}

#[test]
fn a_wrong_java_command_is_a_fault_of_the_set_up() {
    let ran = Scratch::new().run("gridbatch check data/killbots.in --timeout 1m -- java Main.class");
    ran.code(1).reports("fails in the same way").reports("Could not find or load main class");
}

#[test]
fn python_runs_however_it_was_saved() {
    let source = "import sys\nprint(sys.argv[1])\n";
    check("sol.py", source).code(0).tells("python3 -B");
    check("sol.py", format!("\u{feff}{source}")).code(0);
    for name in ["sol.py", "sol"] {
        check(name, format!("#!/usr/bin/env python3\n{source}").replace('\n', "\r\n")).code(0);
    }
}

#[test]
fn a_python_error_is_shown_without_a_guess() {
    for (source, error) in [("print(anser)", "NameError"), ("input().stirp()", "AttributeError")] {
        let report = check("sol.py", source).code(1).reports(error).stdout;
        assert!(!report.contains("reads its input") && !report.contains("set up"), "{report}");
    }
    check("sol.py", "open('input.txt')")
        .code(1)
        .reports("FileNotFoundError")
        .reports("never reads its input");
}

#[test]
fn rust_of_each_edition_compiles() {
    let old = r#"fn main() { let gen = cfg!(ONLINE_JUDGE); println!("{}", u8::from(gen)); }"#;
    let new = r#"fn main() { if let Some(word) = std::env::args().nth(1) && true { println!("{word}"); } }"#;
    check("my.sol.rs", old).code(0).tells("rustc -O");
    check("sol.rs", new).code(0).tells("--edition=2024");
}

#[test]
fn a_compile_error_is_trouble_and_stays_text() {
    for name in ["bad.cpp", "bad.py", "Bad.java", "bad.rs"] {
        let ran = check(name, "no program \x1b[2J (").code(2).prints("");
        assert!(!ran.tells(&format!("{name} does not compile")).stderr.contains('\x1b'));
    }
}
