use crate::{archives::with_archives, scratch::Scratch};

#[test]
fn answers_are_written_through_folders() {
    let scratch = Scratch::new();
    scratch.write("t/a.in", "@+\n$\n").write("t/deep/B.IN", "|-|#|-|").write("t/c.in", "#@#\n+++\n");
    scratch.write("t/.hidden.in", "?").write("t/__MACOSX/a.in", "?").write("t/notes.txt", "?");
    scratch.write("t/d.in.zst", zstd::encode_all(&b"|||"[..], 1).unwrap()).ok("gzip t/c.in");
    scratch.run("gridbatch expect t ./t/deep").code(0).prints("4 inputs: 4 written\n");
    scratch.run("cat t/a.ans t/deep/B.ans t/c.ans t/d.ans").prints("1\n2\n5\n0\n");
    scratch.run("gridbatch expect t docs").code(0).prints("4 inputs: 4 already right\n").tells("docs: note");
    scratch.run("gridbatch expect docs").code(2).tells("--glob");
    scratch.run("gridbatch expect t/a.in --ext out > /dev/null; cat t/a.out").prints("1\n");
}

#[test]
fn a_file_that_differs_is_replaced_only_with_force() {
    let scratch = Scratch::new();
    scratch.write("t/a.in", "@+\n$\n").write("t/a.ans", "7\n").write("t/b.in", "@+\n$\n");
    scratch.write("t/c.in", "@+\n$\n").write("t/c.ans", "\u{feff}1 \r\n");
    let ran = scratch.run("gridbatch expect t --check").code(1);
    ran.reports("t/a.ans: differs: case 1 has 7, expected 1")
        .reports("t/b.ans: missing")
        .reports("1 already right");
    assert!(!scratch.path("t/b.ans").exists());

    scratch.run("gridbatch expect t").code(1).reports("t/a.ans: differs");
    scratch.run("cat t/a.ans t/b.ans").prints("7\n1\n");
    scratch.run("gridbatch expect t --force").code(0).reports("1 replaced");
    assert_eq!(scratch.read("t/a.ans"), "1\n");
}

#[test]
fn a_bad_or_empty_input_gets_no_answer_file_and_the_rest_are_done() {
    let scratch = Scratch::new();
    scratch.write("t/bad.in", "@+\n$\n@?\n$\n").write("t/empty.in", "").write("t/good.in", "@+\n$\n");
    scratch.run("gridbatch expect t").code(1).tells("t/bad.in:3:2").tells("t/empty.in").reports("2 failed");
    scratch.run("ls -A t").prints("bad.in\nempty.in\ngood.ans\ngood.in\n");

    scratch.write("t/bad.ans", "old").run("gridbatch expect t --force").code(1);
    assert_eq!(scratch.read("t/bad.ans"), "old");
}

#[test]
fn what_would_destroy_a_file_is_refused_before_any_is_written() {
    let scratch = Scratch::new();
    scratch.write("t/a.in", "@+\n$\n").write("t/b.in", "@+\n$\n").write("c.txt", "@+\n$\n");
    for rest in ["t --ext in", "t --ext .IN", "t --ext in.gz", "t c.txt --ext txt"] {
        scratch.run(&format!("gridbatch expect {rest} --force")).code(2).tells("overwrite");
    }
    scratch
        .run("gzip < t/b.in > t/b.in.gz; gridbatch expect t")
        .code(2)
        .tells("would both be answered in t/b.ans");
    scratch.run("ls t").prints("a.in\nb.in\nb.in.gz\n");
}

#[test]
fn an_answer_file_is_shared_only_by_links_to_one_input() {
    let scratch = Scratch::new();
    scratch.write("t/one/a.in", "@+\n$\n").ok("cd t; ln -s one/a.in b.in; ln -s one/a.ans b.ans");
    scratch.run("gridbatch expect t && cat t/b.ans").prints("1 input: 1 written\n1\n");
    scratch.ok("rm t/b.in; cp data/knights.in t/b.in");
    scratch.run("gridbatch expect t --force").code(2).tells("would both be answered");
    scratch.run("rm t/b.ans; mkfifo t/b.ans; gridbatch expect t").code(2).tells("expected a regular file");
}

#[test]
fn answers_in_an_archive_are_checked_and_new_ones_go_elsewhere() {
    let scratch = with_archives();
    scratch
        .write("t/1.in", "@+\n$\n")
        .write("t/1.ans", "1\n")
        .write("t/deep/2.in", "#@#\n$\n")
        .write("t/deep/2.ans", "7\n");
    scratch.write("t/3.in", "|-|\n").ok("gzip t/3.in && cp made/answered.zip t.zip && tar czf t.tgz t");
    for archive in ["t.zip", "t.tgz"] {
        let ran = scratch.run(&format!("gridbatch expect {archive} --check")).code(1);
        ran.reports(&format!("{archive}/t/deep/2.ans: differs: case 1 has 7, expected 2"))
            .reports("1 already right, 1 different, 1 missing");
        scratch.run(&format!("gridbatch expect {archive}")).code(2).tells("--into");
        scratch
            .run(&format!("rm -rf out; gridbatch expect {archive} --into out"))
            .code(0)
            .prints("3 inputs: 3 written\n");
        scratch.run("cat out/t/1.ans out/t/deep/2.ans out/t/3.ans").prints("1\n2\n1\n");
        scratch.run(&format!("gridbatch check {archive} out")).code(0).reports("3 of 3 files right");
        scratch.run(&format!("gridbatch check {archive}/t/1.in {archive}/t/1.ans")).code(0);
    }
}

#[test]
fn no_member_writes_outside_the_folder() {
    let scratch = Scratch::new();
    scratch.write("a/up.in", "@+\n$\n").write("a/b/link/x.in", "@+\n$\n").write("a/b/good.in", "@+\n$\n");
    scratch.ok("cd a/b; tar cPf ../../t.tar ../up.in link good.in ./good.in --hard-dereference --transform 's|^\\./|/top/|'; cd ../..; mkdir out elsewhere; ln -s ../elsewhere out/link");
    scratch
        .run("gridbatch expect t.tar --into out")
        .code(2)
        .tells("leads out of out")
        .reports("2 written, 2 failed");
    scratch.run("find . -name '*.ans' ! -path './data/*' ! -path './out/*'").prints("");
}

#[test]
fn a_clash_in_an_archive_is_refused_before_any_file_is_written() {
    let scratch = Scratch::new();
    scratch
        .write("t/0.in", "@+\n")
        .write("t/1.in", "@+\n")
        .write("t/1.IN.gz", "#@#\n")
        .write("t/dump", "@+\n");
    scratch
        .run("tar cf a.tar t/0.in t/1.* && gridbatch expect a.tar --into out")
        .code(2)
        .tells("would both be answered");
    scratch
        .run("tar cf a.tar t/0.in t/dump && gridbatch expect a.tar --into out")
        .code(2)
        .tells("starts with a case");
    assert!(!scratch.path("out").exists());
}

#[test]
fn duels_that_may_be_cut_off_get_their_answers_only_with_force() {
    let scratch = Scratch::new();
    scratch.write("t/cut.in", "1 0 0\n0\n$\n1 0 0\n0\n").write("t/one.in", "@.+\n");
    scratch
        .run("gridbatch expect t")
        .code(1)
        .tells("t/cut.ans: not written")
        .prints("2 inputs: 1 written, 1 failed\n");
    assert!(!scratch.path("t/cut.ans").exists());
    scratch.run("gridbatch expect t --force").code(0).prints("2 inputs: 1 written, 1 already right\n");
    scratch.run("gridbatch expect t").code(0).tells("may be cut off").prints("2 inputs: 2 already right\n");
}
