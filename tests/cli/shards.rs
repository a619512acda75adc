use serde_json::Value;

use crate::scratch::Scratch;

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
