//! Folders, and archives as the real tools make them. Those in `made/` come from `scripts/make-test-archives`.

use crate::scratch::Scratch;

const ANSWERS: &str = "1\n2\n0\n3\n";

/// It has `tests/archives` as `made`.
pub fn with_archives() -> Scratch {
    let scratch = Scratch::new();
    for entry in std::fs::read_dir("tests/archives").unwrap().map(Result::unwrap) {
        scratch.write(&format!("made/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
    }
    scratch
}

/// Three grids of one width, which must never be joined, among files that are no tests.
fn with_tests() -> Scratch {
    let scratch = with_archives();
    scratch.write("t/2.in", "|-|\n").write("t/10.IN", "|-|\n|-|\n$\n|||\n$\n");
    scratch
        .write("t/2.ans", "1\n")
        .write("t/.hidden.in", "?")
        .write("t/__MACOSX/2.in", "?")
        .ok("mkdir t/more && cp made/1.in.xz t/more && cp made/plain.zip a.zip && cp made/t.txz a.txz");
    scratch
}

#[test]
fn every_container_stands_for_its_members() {
    let scratch = with_tests();
    let in_order = "t/2.in t/2.ans t/10.IN t/.hidden.in t/__MACOSX t/more";
    for script in [
        "gridbatch solve t".into(),
        "gridbatch solve a.zip".into(),
        "gridbatch solve < made/zip64.zip".into(),
        "gridbatch solve made/streamed.zip".into(),
        format!("tar cf a.tar {in_order}; gridbatch solve a.tar"),
        format!("tar c --format=v7 {in_order} | gridbatch solve"),
        format!("tar cz --format=pax {in_order} | gridbatch solve"),
        format!("tar c -V 'my label' {in_order} | gridbatch solve"),
        format!("tar c -V 1.in --format=pax {in_order} | gridbatch solve"),
        format!("find {in_order} | tar c -T - t/2.in | gridbatch solve"),
        "gridbatch solve a.txz -j 1".into(),
        "gridbatch solve made/t.tar.zst".into(),
        "gridbatch solve made/t.tbz2".into(),
        "cat made/t.tar.bgz | gridbatch solve".into(),
    ] {
        assert_eq!(scratch.run(&script).code(0).prints(ANSWERS).stderr, "");
    }
    scratch.run("gridbatch solve a.zip --format csv").reports("a.zip/t/10.IN,2,10,fenceposts,0,\n");
    scratch
        .run("gridbatch validate a.tar")
        .code(1)
        .reports("a.tar/t/2.in: valid")
        .tells("1.in.xz: found an xz archive");
    scratch.run("gridbatch check a.zip -- gridbatch solve").code(0).reports("3 of 3 files right");
    scratch.run("gridbatch stats a.txz").code(0).reports("fenceposts: 3 files, 4 cases");
    scratch.run("gridbatch bench a.zip --rounds 1 -j 1").code(0);
}

#[test]
fn a_member_is_a_path() {
    let scratch = with_tests();
    scratch.ok("tar czf a.tgz ./t");
    for archive in ["a.zip", "a.tgz"] {
        scratch
            .run(&format!("gridbatch solve {archive}/t/more {archive}/t/10.IN"))
            .code(0)
            .prints("3\n2\n0\n");
        scratch.run(&format!("gridbatch show {archive}/t/10.IN --case 2")).code(0).reports("fenceposts, 1x3");
        scratch.run(&format!("gridbatch show {archive}")).code(2).tells("name one of them");
        scratch.run(&format!("gridbatch solve {archive}/t/3.in")).code(2).tells("no such member");
        scratch.run(&format!("gridbatch extract {archive} --at 1")).code(2).prints("").tells("one file");
    }
    scratch.run("gridbatch stress fenceposts --from a.zip/t/2.in --shrink-time 1s -- echo 7").code(1);
}

#[test]
fn an_only_file_is_taken_whatever_its_name() {
    let scratch = with_archives();
    scratch.write("deep/dump", "@+\n").ok("tar czf one.tgz deep");
    scratch.run("gridbatch solve made/only.zip one.tgz - < one.tgz").code(0).prints("2\n1\n1\n");
    scratch.run("gridbatch solve one.tgz --glob '!dump'").code(2).tells("It has: deep/dump");
}

/// Elsewhere a name must be UTF-8.
#[cfg(target_os = "linux")]
#[test]
fn a_backslash_in_another_encoding_is_half_a_letter() {
    let scratch = with_archives();
    scratch.write("t/1.in", "#@#\n").ok(r"echo @+ > t/$'\x90\xab\x94\x5c.in' && tar cf a.tar --sort=name t");
    for path in ["t", "a.tar", "made/cp932.zip"] {
        scratch.run(&format!("gridbatch solve {path}")).code(0).prints("2\n1\n");
    }
}

#[test]
fn a_tar_that_differs_from_its_folder_is_refused() {
    let scratch = Scratch::new();
    scratch.write("t/1.in", "@+\n").write("t/README", "Old").ok("tar cf a.tar t && tar rf a.tar t/README");
    scratch.run("gridbatch solve a.tar").code(0).prints("1\n");
    scratch.write("t/1.in", "#@#\n").ok("tar rf a.tar t/1.in");
    for verb in ["solve a.tar", "solve a.tar/t/1.in", "check a.tar -- echo 1", "expect a.tar --into out"] {
        scratch
            .run(&format!("gridbatch {verb}"))
            .code(2)
            .tells("t/1.in: the archive has two files of this name");
    }
    assert!(!scratch.path("out").exists());

    // So many holes that GNU's own format needs more blocks for their map.
    scratch
        .ok("for at in $(seq 30); do echo '|-|' | dd of=t/2.in bs=64k seek=$at conv=notrunc || exit; done");
    for format in ["-H gnu", "-H posix --sparse-version=0.0", "-H posix --sparse-version=0.1", "-H posix"] {
        scratch.ok(&format!("tar cSf b.tar --hole-detection=raw {format} t/2.in t/1.in"));
        scratch
            .run("gridbatch solve b.tar")
            .code(2)
            .tells("b.tar/t/2.in: the tar holds this as a sparse file");
        scratch.run("gridbatch solve b.tar --glob '!2.in'").code(0).prints("2\n");
    }
}

#[test]
fn every_name_of_a_file_is_a_member() {
    let scratch = with_archives();
    scratch
        .write("t/b/1.in", "@+\n")
        .ok("cd t; ln b/1.in b/2.in; ln -s b/1.in 3.in; ln -s b a; ln -s .. b/up; ln -s ../t self");
    scratch.ok("tar cf a.tar t && find t | tar cf again.tar -T -");
    for script in [
        "gridbatch solve t",
        "gridbatch solve a.tar",
        "cat a.tar | gridbatch solve",
        "gridbatch solve again.tar",
        "gridbatch solve made/links.zip",
    ] {
        let names =
            scratch.ok(&format!("{script} --format csv | sed '1d; s|.*t/||; s|,1,0,killbots,1,||' | sort"));
        assert_eq!(names, "3.in\na/1.in\na/2.in\nb/1.in\nb/2.in\n", "{script}");
    }
    scratch.run("gridbatch check t -- echo 7").code(1).reports("0 of 5 files right");

    scratch.ok("ln -s absent t/4.in; ln -s absent t/group; tar cf b.tar t");
    for path in ["t", "b.tar"] {
        scratch
            .run(&format!("gridbatch check {path} -- echo 1 2>&1"))
            .code(2)
            .reports("t/4.in")
            .reports("group: note");
    }
}

#[test]
fn a_large_member_of_a_tar_is_read_again_for_a_link_or_as_the_only_file() {
    let scratch = Scratch::new();
    let answers = scratch
        .ok("gridbatch gen knights --size 3MB -o 1.in; ln 1.in 2.in; cp 1.in dump; gridbatch solve 1.in");
    for flag in ["", "z"] {
        scratch
            .run(&format!("tar c{flag}f a 1.in 2.in; gridbatch solve a"))
            .code(0)
            .prints(&answers.repeat(2));
        scratch.run(&format!("tar c{flag}f b dump; gridbatch solve b")).code(0).prints(&answers);
    }
    scratch.run("cat b | gridbatch solve").code(2).tells("--glob");
    scratch.run("cat b | gridbatch solve --glob dump").code(0).prints(&answers);
}

#[test]
fn deflate64_bzip2_and_a_long_zstd_window_are_read() {
    with_archives()
        .run("gridbatch solve made/deflate64.zip made/bzip2.zip made/long.in.bz2 made/long-window.in.zst")
        .code(0)
        .prints(&"999\n".repeat(4));
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let scratch = with_tests();
    scratch
        .write("a.rar", b"Rar!\x1a\x07\0")
        .write("a.lz4", b"\x04\x22\x4d\x18\x64\x40")
        .write("a.z01", b"PK\x07\x08PK\x03\x04")
        .ok("tar cf a.tar t/2.in");
    for (script, name) in [
        ("gridbatch solve made/encrypted.zip", "encrypted"),
        ("gridbatch solve made/ppmd.zip", "ppmd"),
        ("gridbatch solve made/long.7z", "7z x"),
        ("gridbatch solve a.rar", "unrar x"),
        ("gridbatch solve made/nested.zip", "a zip archive"),
        ("gridbatch solve made/last-part.zip", "a split zip"),
        ("gridbatch solve a.z01", "a split zip"),
        (r#"cat "$BASH" a.zip > a.exe; gridbatch solve a.exe"#, "self-extracting"),
        ("seq 99999 | cat - a.zip > a.sh; gridbatch solve a.sh", "self-extracting"),
        ("cat a.zip | gridbatch solve", "from a pipe"),
        ("cp a.lz4 t/1.in.lz4; gridbatch solve t", "an lz4 file"),
    ] {
        scratch.run(script).code(2).prints("").tells(name);
    }
    scratch.run("cat a.zip made/first.zip > b.zip; gridbatch solve b.zip").code(1).prints("").tells("joined");
    scratch.run("head -c -30 made/nested.zip > b.zip; gridbatch solve b.zip").code(1).prints("").tells("cut");
    scratch.run("cat a.tar a.tar | gridbatch solve").code(1).tells("joined");
    scratch.run("head -c 1536 a.tar | gridbatch solve").code(1).tells("end blocks");
}

/// Elsewhere the shell cannot cap memory.
#[cfg(target_os = "linux")]
#[test]
fn an_endless_input_meets_a_limit_under_a_memory_cap() {
    let scratch = Scratch::new();
    scratch.write("a.ans", "").write("zeros.zst", zstd::encode_all(&vec![0; 16 << 20][..], 1).unwrap());
    scratch.ok("tar cf a.tar a.ans && head -c 512 a.tar > header && for i in $(seq 11); do cat header header > two; mv two header; done");
    for (part, verb, limit) in
        [("header", "solve -", "1000000 members"), ("zeros.zst", "check - -- true", "256 MiB")]
    {
        scratch
            .run(&format!(
                "while cat {part}; do :; done | (ulimit -v 1500000; ulimit -f 1000; gridbatch {verb})"
            ))
            .code(1)
            .tells(limit);
    }
}
