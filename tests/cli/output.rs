//! What `-o` does with the name that it gets.

use crate::scratch::Scratch;

#[test]
fn a_compressed_name_gets_the_same_bytes_on_any_threads() {
    let scratch = Scratch::new();
    for size in ["--count 0", "--count 3", "--size 3MB"] {
        scratch.ok(&format!("gridbatch gen killbots {size} -o plain"));
        for name in ["a.GZ", "a.zst"] {
            scratch.ok(&format!("gridbatch gen killbots {size} -j 3 -o {name}"));
            scratch.ok(&format!("gridbatch extract plain -j 1 -o b{name} && cmp {name} b{name}"));
            scratch.ok(&format!("gridbatch extract {name} | cmp - plain"));
        }
        scratch.ok("gzip -d < a.GZ | cmp - plain");
        let unpacked = zstd::decode_all(std::fs::File::open(scratch.path("a.zst")).unwrap()).unwrap();
        assert!(unpacked == scratch.read("plain").as_bytes());
    }
    for name in ["a.xz", "a.zip", "a.tar.gz", "a.BZ2", "a.Z"] {
        scratch.run(&format!("gridbatch solve data/knights.in -o {name}")).code(2).tells("cannot write");
        assert!(!scratch.path(name).exists());
    }
    scratch
        .run("gridbatch expect data/knights.in --ext ans.gz > /dev/null && gzip -d < data/knights.ans.gz")
        .prints("3\n2\n1\n");
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let scratch = Scratch::new();
    scratch.ok("ln -s /dev/stderr link");
    for rest in ["/dev/fd/3 3>>log", "/dev/stderr 2>>log", "/dev/stdout >>log", "link 2>>log"] {
        scratch.write("log", "old\n").ok(&format!("gridbatch solve data/knights.in -o {rest}"));
        assert_eq!(scratch.read("log"), "old\n3\n2\n1\n", "{rest}");
    }
    scratch
        .run("(echo a; gridbatch solve data/knights.in -o /dev/stdout; echo b) > log; cat log")
        .prints("a\n3\n2\n1\nb\n");
}

#[test]
fn a_replaced_file_keeps_its_owner() {
    let scratch = Scratch::new();
    // Only root can give a file away. Anybody else at least keeps it.
    let owner = scratch
        .write("out", "old")
        .ok("chown 1234:5678 out 2> /dev/null; ls -n out | awk '{ print $3, $4 }'");
    scratch.run("gridbatch solve data/knights.in -o out; ls -n out | awk '{ print $3, $4 }'").prints(&owner);
    assert_eq!(scratch.read("out"), "3\n2\n1\n");
}
