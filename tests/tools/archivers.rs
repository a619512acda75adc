//! What the real archivers and compressors write is read, and they read what gridbatch writes.

use crate::scratch::Scratch;

#[test]
fn large_compressed_dumps_give_the_plain_answers_or_an_error() {
    let scratch = Scratch::new();
    let answers = scratch
        .ok("gridbatch gen fenceposts --size 3MB -o one; cat one one one one > in; gridbatch solve in");
    for pack in ["gzip -1", "bgzip -l1", "zstd -q1", "zstd -q1 --long=31", "pzstd -qc1", "xz -0", "bzip2 -1"]
    {
        scratch.run(&format!("{pack} < in > packed && gridbatch solve packed")).code(0).prints(&answers);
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
fn a_compressed_output_is_what_the_real_tools_accept() {
    let scratch = Scratch::new();
    for size in ["--count 0", "--count 3", "--size 5MB"] {
        scratch.ok(&format!("gridbatch gen killbots {size} -o plain"));
        for (name, tool) in [("a.gz", "bgzip"), ("a.zst", "zstd")] {
            scratch.ok(&format!(
                "gridbatch extract plain -o {name} && {tool} -t < {name} && {tool} -d < {name} | cmp - plain"
            ));
        }
    }
}

#[test]
fn the_stored_archives_read_as_fresh_ones_do() {
    let (scratch, project) = (Scratch::new(), env!("CARGO_MANIFEST_DIR"));
    scratch.ok(&format!(
        "'{project}/scripts/make-test-archives' fresh && cp -R '{project}/tests/archives' stored"
    ));
    let [fresh, stored] = ["fresh", "stored"].map(|folder| {
        scratch.ok(&format!(
            "cd {folder}; for file in *; do gridbatch solve $file --format csv 2>&1; echo $?; done"
        ))
    });
    assert!(fresh.contains("deflate64.zip/long.in,1,0,fenceposts,999"));
    assert_eq!(fresh, stored);
}

#[test]
fn a_large_zip_is_read_in_deflate64_and_a_split_one_as_its_message_says() {
    let scratch = Scratch::new();
    let answers = scratch.ok("gridbatch gen knights --size 1MB -o 1.in && gridbatch solve 1.in");
    scratch.ok("7z a -mm=Deflate64 a.zip 1.in && zip -s 64k b.zip 1.in");
    for part in ["b.z01", "b.zip"] {
        scratch.run(&format!("gridbatch solve {part}")).code(2).tells("`7z x FILE.zip`");
    }
    scratch.run("7z x -bso0 -ot b.zip && gridbatch solve a.zip t").code(0).prints(&answers.repeat(2));
}
