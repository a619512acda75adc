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
fn the_answer_file_is_the_one_that_check_reads() {
    for (test, answers) in [
        ("in/a.in", "out/a.ans"),
        ("a.in", "A.ANS"),
        ("a.in", "a.ans.gz"),
        ("a.in", "a.ans.zst"),
        ("a.txt", "a.ANS.gz"),
    ] {
        let (scratch, flag) = (Scratch::new(), if test == "a.txt" { "--glob '*.txt'" } else { "" });
        scratch.write(&format!("t/{test}"), "@+\n$\n").write("seven", "|-|#".repeat(7));
        let files = scratch.ok(&format!("mkdir t/out; gridbatch solve seven -o t/{answers}; find t | sort"));
        scratch.run(&format!("gridbatch expect t {flag}")).code(1).reports(&format!("t/{answers}: differs"));
        scratch.run(&format!("gridbatch check t t {flag}")).code(1);
        scratch.run(&format!("gridbatch expect t --force {flag}")).code(0).reports("1 replaced");
        scratch
            .run(&format!("gridbatch check t t {flag} > /dev/null && find t | sort"))
            .code(0)
            .prints(&files);
        let is_plain = std::fs::read(scratch.path("t").join(answers)).unwrap() == b"1\n";
        assert_eq!(is_plain, !answers.ends_with(".gz") && !answers.ends_with(".zst"));
    }
}

#[test]
fn an_answer_file_in_a_form_that_cannot_be_written_is_not_replaced() {
    let scratch = Scratch::new();
    let mut xz = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    std::io::Write::write_all(&mut xz, b"1\n").unwrap();
    scratch.write("t/a.in", "@+\n$\n").write("t/a.ans.xz", xz.finish().unwrap());
    scratch.run("gridbatch expect t --force").code(0).reports("1 already right");
    scratch
        .write("t/a.in", "#@#\n$\n")
        .run("gridbatch expect t --force")
        .code(2)
        .tells("only to .gz and .zst");
    scratch.run("ls t").prints("a.ans.xz\na.in\n");
}

#[test]
#[cfg(target_os = "linux")]
fn tests_that_differ_only_in_letter_case_keep_their_own_answer_files() {
    let scratch = Scratch::new();
    scratch.write("t/a.in", "@+\n$\n").write("t/a.ans", "1\n").write("t/A.in", "#@#\n$\n");
    scratch.run("gridbatch expect t/A.in --force > /dev/null && cat t/a.ans t/A.ans").prints("1\n2\n");
}

#[test]
fn an_out_file_is_checked_but_never_replaced_unasked() {
    for (test, stem) in [("t/a.in", "t/a"), ("t/in/a.in", "t/out/a")] {
        let scratch = Scratch::new();
        scratch.write(test, "@+\n$\n").write(&format!("{stem}.out"), "1\n");
        scratch.run("gridbatch expect t --check").code(0).reports("1 already right");
        assert_eq!(scratch.run("gridbatch expect t").code(0).reports("1 written").stderr, "");

        scratch.write(&format!("{stem}.out"), "7\n").ok(&format!("rm {stem}.ans"));
        scratch.run("gridbatch expect t --check").code(1).reports(&format!("{stem}.out: differs"));
        scratch
            .run("gridbatch expect t --force")
            .code(0)
            .tells(&format!("{stem}.out: note: it differs from {stem}.ans"));
        scratch.run(&format!("cat {stem}.ans {stem}.out")).prints("1\n7\n");
    }
}

#[test]
fn no_new_file_may_become_the_answer_file_of_another_test() {
    let scratch = Scratch::new();
    scratch.write("t/0.in", "@+\n$\n").write("t/1.in", "@+\n$\n").write("t/1.inp", "#@#\n$\n");
    for paths in ["t", "t/0.in t/1.inp t/1.in"] {
        scratch.run(&format!("gridbatch expect {paths}")).code(2).tells("would both be answered in t/1.ans");
        scratch.run("ls t").prints("0.in\n1.in\n1.inp\n");
    }
}

#[test]
fn the_layout_is_that_of_the_real_folder() {
    for (test, answers) in [("input/input00.txt", "output/output00.txt"), ("in/a.txt", "out/a.txt")] {
        let (scratch, (folder, name)) = (Scratch::new(), test.split_once('/').unwrap());
        scratch
            .write(&format!("t/{test}"), "@+\n$\n")
            .ok(&format!("mkdir t/{folder}/x; ln -s t/{folder} link"));
        for (place, path) in [("", "."), ("", name), ("x", ".."), ("../..", "link")] {
            scratch.ok(&format!("rm -f t/{answers}; cd t/{folder}/{place}; gridbatch expect {path}"));
            scratch.run("find t -type f | sort").prints(&format!("t/{test}\nt/{answers}\n"));
        }
        let check = format!("cd t/{folder}; gridbatch expect . --check");
        scratch.write(&format!("t/{answers}"), "7\n").run(&check).reports(&format!("../{answers}: differs"));
    }
}

#[test]
fn a_test_in_the_folder_in_is_answered_in_out_if_that_exists() {
    let scratch = Scratch::new();
    scratch.write("t/in/02.in", "@+\n$\n").ok("cp -R t u; mkdir t/out; gridbatch expect t u --ext out");
    scratch.run("find t u -name '*.out'").prints("t/out/02.out\nu/in/02.out\n");
}

#[test]
fn what_is_wrong_on_purpose_in_a_kattis_package_stays() {
    let scratch = Scratch::new();
    scratch.write("t/secret/x.in", "@+\n$\n");
    for folder in ["invalid_answer", "invalid_output"] {
        scratch.write(&format!("t/{folder}/x.in"), "@+\n$\n").write(&format!("t/{folder}/x.ans"), "7\n");
    }
    scratch.run("gridbatch expect t --force && cat t/*/x.ans").prints("1 input: 1 written\n7\n7\n1\n");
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

#[test]
fn a_grid_that_may_be_cut_off_gets_no_answer_even_with_force() {
    let scratch = Scratch::new();
    scratch.write("t/cut.in", "@+\n$\n.@.\n").run("gridbatch expect t --force").code(1).tells("cut off");
    assert!(!scratch.path("t/cut.ans").exists());
}
