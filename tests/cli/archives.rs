//! Folders, and archives as the real tools make them.

use crate::scratch::Scratch;

const ANSWERS: &str = "1\n2\n0\n3\n";

/// Three grids of one width, which must never be joined, among files that are no tests.
fn with_tests() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("t/2.in", "|-|\n")
        .write("t/10.IN", "|-|\n|-|\n$\n|||\n$\n")
        .write("t/more/1.in", "|-|\n|-|\n|-|\n");
    scratch
        .write("t/2.ans", "1\n")
        .write("t/.hidden.in", "?")
        .write("t/__MACOSX/2.in", "?")
        .ok("xz t/more/1.in");
    scratch
}

#[test]
fn every_container_stands_for_its_members() {
    let scratch = with_tests();
    let in_order = "t/2.in t/2.ans t/10.IN t/.hidden.in t/__MACOSX t/more";
    for script in [
        "gridbatch solve t".into(),
        "zip -qr a.zip t; gridbatch solve a.zip".into(),
        "zip -qr -0 -fz b.zip t; gridbatch solve < b.zip".into(),
        "zip -qr - t | cat > c.zip; gridbatch solve c.zip".into(),
        format!("tar cf a.tar {in_order}; gridbatch solve a.tar"),
        format!("tar c --format=v7 {in_order} | gridbatch solve"),
        format!("tar cz --format=pax {in_order} | gridbatch solve"),
        format!("tar cJf a.txz {in_order}; gridbatch solve a.txz -j 1"),
        format!("tar c {in_order} | pzstd -qc > a.tar.zst; gridbatch solve a.tar.zst"),
        format!("tar c {in_order} | bgzip | gridbatch solve"),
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
    scratch.ok("zip -qr a.zip t; tar czf a.tgz ./t");
    for archive in ["a.zip", "a.tgz"] {
        scratch
            .run(&format!("gridbatch solve {archive}/t/more {archive}/t/10.IN"))
            .code(0)
            .prints("3\n2\n0\n");
        scratch.run(&format!("gridbatch show {archive}/t/10.IN --case 2")).code(0).reports("fenceposts, 1x3");
        scratch.run(&format!("gridbatch show {archive}")).code(2).tells("name one of them");
        scratch.run(&format!("gridbatch solve {archive}/t/3.in")).code(2).tells("no such member");
        scratch.run(&format!("gridbatch solve {archive} --shard 1/2")).code(2).prints("").tells("one file");
    }
    scratch.run("gridbatch stress fenceposts --from a.zip/t/2.in --shrink-time 1s -- echo 7").code(1);
}

#[test]
fn a_glob_picks_other_names_and_an_only_file_needs_none() {
    let scratch = Scratch::new();
    scratch.write("t/input1.txt", "@+\n").write("t/deep/input2.txt", "#@#\n").write("t/output1.txt", "1\n");
    scratch.ok("cd t; zip -qr ../a.zip .; tar cf ../a.tar deep input1.txt output1.txt; zip -q ../one.zip input1.txt; tar czf ../one.tgz deep");
    for path in ["t", "a.zip", "a.tar"] {
        scratch.run(&format!("gridbatch solve {path}")).code(2).tells("--glob").tells("deep/input2.txt");
        scratch.run(&format!("gridbatch solve {path} --glob 'input*'")).code(0).prints("2\n1\n");
        scratch.run(&format!("gridbatch solve {path} --glob 'deep/*' --glob nothing")).code(0).prints("2\n");
    }
    scratch.run("gridbatch solve one.zip one.tgz; gridbatch solve < one.tgz").code(0).prints("1\n2\n2\n");
}

#[test]
fn every_name_of_a_file_is_a_member() {
    let scratch = Scratch::new();
    scratch
        .write("t/b/1.in", "@+\n")
        .ok("cd t; ln b/1.in b/2.in; ln -s b/1.in 3.in; ln -s b a; ln -s .. b/up; ln -s ../t self");
    scratch.ok("tar cf a.tar t; zip -qry a.zip t");
    for script in
        ["gridbatch solve t", "gridbatch solve a.tar", "cat a.tar | gridbatch solve", "gridbatch solve a.zip"]
    {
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
fn large_compressed_dumps_give_the_plain_answers_or_an_error() {
    let scratch = Scratch::new();
    let answers = scratch
        .ok("gridbatch gen fenceposts --size 3MB -o one; cat one one one one > in; gridbatch solve in");
    for pack in ["gzip -1", "bgzip -l1", "zstd -q1", "zstd -q1 --long=31", "pzstd -qc1", "xz -0"] {
        scratch.run(&format!("{pack} < in > packed; gridbatch solve packed")).code(0).prints(&answers);
        scratch.run("cat packed packed | gridbatch solve -j 3").code(0).prints(&answers.repeat(2));
        let ran = scratch
            .run("head -c $(($(wc -c < packed) - 28)) packed | gridbatch solve")
            .code(1)
            .tells("damaged or cut off");
        assert!(answers.starts_with(&ran.stdout));
    }
    scratch.run("(gzip -1 < in; head -c 999 /dev/zero) | gridbatch solve").code(0).prints(&answers);
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let scratch = with_tests();
    scratch.ok("zip -qr -P secret locked.zip t; seq 999 | tr -c '\\n' '#' > t/long.in; zip -q -Z bzip2 old.zip t/long.in; tar cf a.tar t/2.in; zip -q nested.zip a.tar");
    scratch.write("a.7z", b"7z\xbc\xaf\x27\x1c").write("a.rar", b"Rar!\x1a\x07\0");
    for (script, name) in [
        ("gridbatch solve locked.zip", "encrypted"),
        ("gridbatch solve old.zip", "bzip2"),
        ("gridbatch solve a.7z", "7z x"),
        ("gridbatch solve a.rar", "unrar x"),
        ("gridbatch solve nested.zip", "a tar archive"),
        ("cat old.zip | gridbatch solve", "from a pipe"),
        ("bzip2 t/2.in; gridbatch solve t", "a bzip2 file"),
    ] {
        scratch.run(script).code(2).prints("").tells(name);
    }
    scratch.run("cat a.tar a.tar | gridbatch solve").code(1).tells("joined");
    scratch.run("head -c 1536 a.tar | gridbatch solve").code(1).tells("end blocks");
}

/// Elsewhere the shell cannot cap memory.
#[cfg(target_os = "linux")]
#[test]
fn an_endless_input_meets_a_limit_under_a_memory_cap() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "").ok("tar cf - a.txt | head -c 512 > header; for i in $(seq 11); do cat header header > two; mv two header; done");
    for (input, verb, limit) in [
        ("while cat header; do :; done", "solve -", "1000000 members"),
        ("zstd -1 < /dev/zero", "check - -- true", "256 MiB"),
    ] {
        scratch
            .run(&format!("{input} | (ulimit -v 1500000; ulimit -f 1000; gridbatch {verb})"))
            .code(1)
            .tells(limit);
    }
}
