//! A replaced file is never open to anyone new.

#![cfg(target_os = "linux")]

use crate::scratch::Scratch;

/// Root gives up its rights over other people's files.
const AS_A_USER: &str = "$([ $(id -u) != 0 ] || echo setpriv --bounding-set=-all --inh-caps=-all)";

#[test]
fn a_replaced_file_keeps_its_acl_and_gains_none() {
    let scratch = Scratch::new();
    scratch.write("d/with", "old").write("d/without", "old");
    let before = scratch.ok("chmod 600 d/with && chmod 660 d/without && setfacl -m u:1234:rw d/with && setfacl -dm u:5678:rw d && getfacl d/*");
    assert!(before.contains("user:1234:rw-\ngroup::---"));
    scratch
        .run("for file in d/*; do gridbatch solve data/knights.in -o $file || exit; done; getfacl d/*")
        .code(0)
        .prints(&before);
    assert_eq!(scratch.read("d/with"), "3\n2\n1\n");
}

#[test]
fn a_file_that_only_others_may_write_is_not_replaced() {
    let scratch = Scratch::new();
    scratch.write("out", "old").ok("chmod 466 out");
    scratch
        .run(&format!("{AS_A_USER} gridbatch solve data/knights.in -o out"))
        .code(2)
        .tells("ermission denied");
    assert_eq!(scratch.read("out"), "old");
}

#[test]
fn another_group_does_not_get_the_rights_of_the_old_one() {
    let scratch = Scratch::new();
    // Only root can give a file to a group that it is not in. Anybody else keeps the group, and its rights.
    let is_foreign = scratch.write("out", "old").run("chmod 664 out && chgrp 5678 out").code == 0;
    scratch
        .run(&format!("{AS_A_USER} gridbatch solve data/knights.in -o out && stat -c %a out"))
        .prints(if is_foreign { "644\n" } else { "664\n" });
}
