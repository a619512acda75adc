//! Files that are unpacked at the same time give the records that they give one after another.

use std::{fs, num::NonZero};

use super::{at, choosing, storing::gzip};
use crate::{
    batch::*,
    compression::testing,
    fuzzing::{Record, records},
};

/// A dump of many blocks, in which neighbouring cases have different answers.
fn dump(first: usize) -> Vec<u8> {
    let case = |number: usize| format!("{}\n$\n", "|-|#".repeat(200 + number % 100)).into_bytes();
    (first..first + 900).flat_map(case).collect()
}

fn stored_forms() -> [Vec<u8>; 4] {
    let texts = [0, 1, 2, 3].map(dump);
    let parts = texts.each_ref().map(|text| Vec::from_iter(text.chunks(150_001)));
    [
        gzip(&texts[0]),
        testing::xz_blocks(&parts[1], |block| block != 3),
        testing::seekable(&parts[2]),
        testing::bgzf(&parts[3]),
    ]
}

/// The records of a folder on one thread, which must also be those on more.
fn on_any_threads(files: &[Vec<u8>], plan: &Plan) -> Vec<Record> {
    let folder = tempfile::tempdir().unwrap();
    for (number, file) in files.iter().enumerate() {
        fs::write(folder.path().join(format!("{number}.in")), file).unwrap();
    }
    let read = |threads| {
        records(at(folder.path()), &Plan { pool: Pool::new(NonZero::new(threads)), ..plan.clone() })
    };
    let expected = read(1);
    for threads in [2, 3, 8] {
        assert!(read(threads) == expected, "{threads} threads");
    }
    expected
}

#[test]
fn compressed_files_give_the_records_of_their_texts() {
    let (stored, plain) = (stored_forms(), [0, 1, 2, 3].map(dump));
    let early_stop =
        choosing(CaseSelector::Numbers("2,500".parse::<CaseList>().unwrap().into()), &Plan::default());
    for (plan, cases) in [(Plan::default(), 900), (early_stop, 2)] {
        let expected = on_any_threads(&plain, &plan);
        assert_eq!(expected.len(), 4 * cases);
        assert!(on_any_threads(&stored, &plan) == expected);
        // A lone file forks from its first block on.
        assert!(on_any_threads(&stored[1..2], &plan) == on_any_threads(&plain[1..2], &plan));
    }
}

#[test]
fn a_damaged_file_ends_at_the_same_case_on_any_threads() {
    let sound = stored_forms();
    for (damaged, tenths, is_cut) in
        (0..4).flat_map(|file| [(file, 2, false), (file, 7, false), (file, 6, true)])
    {
        let (mut files, at) =
            ([sound[damaged].clone(), sound[0].clone()], sound[damaged].len() * tenths / 10);
        if is_cut {
            files[0].truncate(at)
        } else {
            files[0][at] ^= 0x55
        }
        for files in [files.clone(), [files[1].clone(), files[0].clone()]] {
            let found = on_any_threads(&files, &Plan::default());
            assert_eq!(found.iter().filter(|record| record.case.is_err()).count(), 1, "{damaged} at {at}");
        }
    }
}
