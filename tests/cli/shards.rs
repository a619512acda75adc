use serde_json::Value;

use crate::{archives::with_archives, scratch::Scratch};

fn joined(shards: usize, flags: &str) -> String {
    format!("for i in $(seq {shards}); do gridbatch solve in --shard $i/{shards} {flags} || exit; done")
}

#[test]
fn shards_joined_are_the_whole_run() {
    let scratch = Scratch::new();
    // Only the start tells that this is Killbots, and the giant spans several shards.
    let giant = "#".repeat(999) + "\n";
    let text = "@+\n$\n".repeat(20_000) + &giant.repeat(800) + &giant.replacen('#', "@", 1) + "$\n";
    let answers =
        scratch.write("in", text).ok("gridbatch gen killbots --count 999 >> in; gridbatch solve in");
    for shards in [1, 2, 7, 31] {
        for flags in ["", "--no-mmap"] {
            assert_eq!(scratch.run(&joined(shards, flags)).code(0).prints(&answers).stderr, "");
        }
    }
    scratch.write("in", "@+\n$\n#@#\n$\n").run(&joined(20, "")).code(0).prints("1\n2\n");
}

#[test]
fn seekable_zstd_has_the_shards_and_the_offsets_of_its_text() {
    let scratch = Scratch::new();
    let answers = scratch.ok("gridbatch gen knights --size 6MB -o plain; gridbatch extract plain -o in.zst; mv in.zst in; gridbatch solve plain");
    for shards in [1, 2, 11] {
        assert_eq!(scratch.run(&joined(shards, "")).code(0).prints(&answers).stderr, "");
    }
    let case = scratch.ok("gridbatch extract plain --at 4000000");
    assert_eq!(scratch.run("gridbatch extract in --at 4000000").code(0).prints(&case).stderr, "");

    // Damage far from a shard is not in its way.
    let first = scratch.ok("gridbatch solve in --shard 1/6");
    scratch.ok("printf xxxxxxxx | dd of=in bs=1 seek=$(($(wc -c < in) * 5 / 6)) conv=notrunc");
    scratch.run("gridbatch solve in --shard 1/6").code(0).prints(&first);
    scratch.run(&joined(6, "")).code(1).tells("damaged");
}

#[test]
fn a_shard_places_a_case_by_its_offset() {
    let scratch = Scratch::new();
    scratch.write("in", "@+\n$\n@+\n$\n@+\n$\n@?\n$\n");
    let ran = scratch.run("gridbatch solve in --shard 2/2 --format jsonl").code(1);
    let record: Value = ran.tells("in: byte 16: the case at offset 15: found '?'").stdout.parse().unwrap();
    assert_eq!((&record["case"], &record["offset"]), (&Value::Null, &10.into()));
}

#[test]
fn what_has_no_shards_is_refused_with_the_reason() {
    let scratch = Scratch::new();
    scratch.write("wide", b"\xff\xfe@\0").ok("gzip < data/killbots.in > in.gz");
    for (file, reason) in [("-", "a pipe"), ("in.gz", "a gzip archive"), ("wide", "UTF-16")] {
        scratch.run(&format!("echo @ | gridbatch solve {file} --shard 1/2")).code(2).prints("").tells(reason);
    }
    for shard in ["0/2", "3/2", "1/0", "1"] {
        scratch.run(&format!("gridbatch solve data/killbots.in --shard {shard}")).code(2).tells("I/N");
    }
}

/// A folder `t` with tests of all puzzles, of very different sizes and in several stored forms.
fn with_tests() -> Scratch {
    let scratch = with_archives();
    scratch.write("t/empty.in", "").write("t/deep/10.in", "@+\n$\n").ok("cp data/*.in t");
    scratch.ok("gridbatch gen killbots --count 300 -o t/2.in.gz; gridbatch gen knights --count 50 -o t/deep/9.in.zst");
    scratch
}

#[test]
fn folders_zips_and_several_paths_are_shared_out_in_whole_tests() {
    let scratch = with_tests();
    for paths in
        ["t", "made/links.zip", "made/plain.zip/t/2.in", "t/2.in.gz made/plain.zip t/deep data/knights.in"]
    {
        for verb in ["solve --format jsonl", "solve", "extract --where robots=1"] {
            let whole = scratch.ok(&format!("gridbatch {verb} {paths}"));
            for shards in [2, 9] {
                let each = format!("gridbatch {verb} {paths} --shard $i/{shards}");
                scratch
                    .run(&format!("for i in $(seq {shards}); do {each} || exit; done"))
                    .code(0)
                    .prints(&whole);
            }
        }
    }
    scratch.run("gridbatch solve < made/plain.zip --shard 2/2").code(0).prints("3\n");
    scratch
        .run("gridbatch solve data/*.in --shard 1/2")
        .code(0)
        .prints(&scratch.ok("gridbatch solve data --shard 1/2"));
}

#[test]
fn an_empty_shard_is_no_error() {
    let scratch = Scratch::new();
    let empty = |verb: &str| scratch.run(&format!("gridbatch {verb} data --shard 1/999")).code(0);
    empty("solve --format csv").prints("file,case,offset,puzzle,answer,error\n");
    empty("extract").prints("");
    empty("stats --format json").reports("\"puzzles\": []");
    empty("expect").prints("0 inputs: nothing to do\n");
}

#[test]
fn the_shards_of_expect_write_each_answer_file_once() {
    for (paths, tests) in
        [("t", 6), ("t/2.in.gz", 1), ("t/2.in.gz t/deep", 3), ("made/plain.zip --into t", 3)]
    {
        let scratch = with_tests();
        let report = scratch.ok(&format!(
            "rm t/empty.in; for i in 3 1 4 2; do gridbatch expect {paths} --shard $i/4 || exit; done"
        ));
        let counts = report.lines().map(|line| line.split(' ').next().unwrap().parse::<usize>().unwrap());
        assert!(counts.sum::<usize>() == tests && !report.contains("already"), "{report}");
        scratch
            .run(&format!("gridbatch expect {paths} --check"))
            .code(0)
            .reports(&format!("{tests} already right"));
    }
}

#[test]
fn every_shard_refuses_what_cannot_be_shared_out() {
    let scratch = with_tests();
    scratch.ok("tar czf a.tgz t; mkfifo pipe; mkdir u; cp t/knights.in u/stray.txt");
    for (rest, reason) in [
        ("solve a.tgz", "a tar, which has no list"),
        ("solve < <(cat a.tgz)", "a tar, which has no list"),
        ("stats t a.tgz", "a tar, which has no list"),
        ("expect a.tgz --check", "a tar, which has no list"),
        ("solve t pipe", "a pipe has none"),
        ("solve t absent", "absent"),
        ("solve t u", "stray.txt starts with a case"),
        ("solve t --glob '*.in' --glob '*.inp'", "fits no file"),
    ] {
        for shard in ["1/2", "2/2"] {
            scratch.run(&format!("gridbatch {rest} --shard {shard}")).code(2).tells(reason);
        }
    }
}
