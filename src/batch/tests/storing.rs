//! Every way of storing a dump gives the same records, and damage to it gives an error.

use std::{
    fs,
    io::{Cursor, Write},
    path::PathBuf,
};

use bstr::ByteSlice;
use flate2::{Compression, write::GzEncoder};
use lzma_rust2::{XzOptions, XzWriter};
use proptest::{prelude::*, sample::select};

use super::{answers, at, choosing, cut, every_way, outcomes, spelling::untidy};
use crate::{
    batch::*,
    compression::{compressor::Compressor, testing},
    fuzzing::{self, CaseRecord, Record, records, saved},
    puzzles::{
        Rng,
        tests::{random_case, seeded},
    },
};

pub(super) fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(text: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn xz(text: &[u8]) -> Vec<u8> {
    let mut encoder = XzWriter::new(Vec::new(), XzOptions::with_preset(0)).unwrap();
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

fn packed(mut compressor: Compressor, text: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    compressor.write(text, &mut file).and_then(|()| compressor.finish(&mut file)).unwrap();
    file
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        builder.append_data(&mut header, name, *text).unwrap();
    }
    builder.into_inner().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        let (mut entry, config) =
            archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(text).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Cases in any spelling, some of them bad, and the answers of those that are good.
fn dump(puzzle: Puzzle, rng: &mut Rng) -> (Vec<u8>, Vec<Option<u64>>) {
    let (mut text, mut expected) = (Vec::new(), Vec::new());
    for _ in 0..=rng.below(8) {
        let case = random_case(puzzle, rng.below(1 << 30) as u64, &(3..=9));
        if rng.one_in(6) {
            text.extend(b"?\n$\n");
            expected.push(None);
        }
        untidy(puzzle, &case.text(), rng, &mut text);
        expected.push(Some(case.answer()));
    }
    match rng.below(4) {
        0 => {
            text.truncate(text.rfind_byte(b'$').unwrap());
            if expected.len() > 1 && puzzle != Puzzle::Knights {
                *expected.last_mut().unwrap() = None;
            }
        }
        1 => drop(text.pop()),
        _ => {}
    }
    (text, expected)
}

fn in_parts<'a>(mut text: &'a [u8], rng: &mut Rng) -> Vec<&'a [u8]> {
    std::iter::from_fn(|| (!text.is_empty()).then(|| text.split_off(..text.len().min(1 + rng.below(300))))?)
        .collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_way_of_reading_gives_the_same_records(
        puzzle in select(Puzzle::ALL), seed: u64, block_len in 1..200usize, limit in 30..400usize,
    ) {
        let mut rng = Rng::new(seed, 1);
        let (text, right) = dump(puzzle, &mut rng);
        prop_assert_eq!(answers(&every_way(&text, &Plan { keep_going: true, ..Plan::default() })[0]), right);

        let plan = Plan { limit: CaseLimit(limit), ..cut(puzzle, block_len) };
        let [expected, read, piped] = every_way(&text, &plan);
        prop_assert_eq!([&read, &piped], [&expected; 2]);

        // An archive's first 64 KiB are unpacked in one piece, so its frames are reached only behind as much.
        let lead = [" ".repeat(70_000).as_bytes(), b"\n$\n"].concat();
        let led = [&lead[..], &text].concat();
        let [led_expected, ..] = every_way(&led, &Plan { block_len: Some(4096), ..plan.clone() });
        let parts = [vec![&lead[..]], in_parts(&text, &mut rng)].concat();
        let seekable = testing::seekable(&parts);
        let frames = parts.iter().flat_map(|part| zstd::encode_all(*part, 1).unwrap()).collect();
        for stored in [&testing::bgzf(&parts), &frames, &seekable] {
            let [found, _, piped] = every_way(stored, &Plan { block_len: Some(block_len + 2000), ..plan.clone() });
            prop_assert_eq!([&found, &piped], [&led_expected; 2]);
        }

        let halves = <[&[u8]; 2]>::from(text.split_at(rng.below(text.len())));
        let wide: Vec<u8> = ["\u{feff}", text.to_str().unwrap()].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
        let own = [Compressor::gzip, Compressor::zstd].map(|compressor| packed(compressor(&plan.pool), &text));
        let blocks = halves.map(|half| testing::xz_blocks(&Vec::from_iter(half.chunks(300)), |block| block % 3 != 1)).join(&[0; 4][..]);
        for stored in [halves.map(gzip).concat(), halves.map(xz).concat(), blocks, halves.map(bzip2).concat(), gzip(&wide), wide].iter().chain(&own) {
            let [found, _, piped] = every_way(stored, &plan);
            prop_assert_eq!([&found, &piped], [&expected; 2]);
        }

        let (folder, compressed) = (tempfile::tempdir().unwrap(), gzip(&text));
        let members = [("2.in", &text[..]), ("2.ans", b"?"), ("10.in.gz", &compressed)];
        members.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let of = |name: &str| Vec::from_iter(expected.iter().map(|case| Record { member: Some(PathBuf::from(name)), case: Ok(case.clone()) }));
        let archives = [zip(&members), tar(&members), gzip(&tar(&members))].map(|archive| saved(&archive));
        for path in archives.iter().map(|archive| archive.path()).chain([folder.path()]) {
            prop_assert_eq!(records(at(path), &plan), [of("2.in"), of("10.in.gz")].concat());
        }

        let brief = |cases: &[CaseRecord]| Vec::from_iter(cases.iter().map(|case| (case.offset, case.result.clone().ok())));
        let parts = in_parts(&text, &mut rng);
        for (file, access) in [(saved(&text), ReadMode::Map), (saved(&text), ReadMode::Read), (saved(&testing::seekable(&parts)), ReadMode::Map)] {
            let (plan, shards) = (Plan { access, ..plan.clone() }, 1 + rng.below(12));
            let shard = |number| outcomes(at(file.path()), &choosing(CaseSelector::Shard(format!("{number}/{shards}").parse().unwrap()), &plan));
            prop_assert_eq!(brief(&Vec::from_iter((1..=shards).flat_map(shard))), brief(&expected));

            let index = rng.below(expected.len());
            let end = expected.get(index + 1).map_or(text.len() as u64, |next| next.offset);
            let byte = end - 1 - rng.below((end - expected[index].offset) as usize) as u64;
            if expected[index].result.is_ok() {
                let found = outcomes(at(file.path()), &choosing(CaseSelector::Holding(byte), &plan));
                prop_assert_eq!(brief(&found), brief(&expected[index..=index]));
            }
        }
    }
}

#[test]
fn shards_that_meet_at_any_byte_share_the_cases() {
    let brief = |cases: Vec<CaseRecord>| cases.into_iter().map(|case| (case.offset, case.result.ok()));
    let (text, plan) = (super::AWKWARD, cut(Puzzle::Killbots, 5));
    let expected = Vec::from_iter(brief(outcomes(super::piped(text), &plan)));
    for (stored, access) in [
        (text.to_vec(), ReadMode::Map),
        (text.to_vec(), ReadMode::Read),
        (testing::seekable(&Vec::from_iter(text.chunks(3))), ReadMode::Map),
    ] {
        let (file, plan) = (saved(&stored), Plan { access, ..plan.clone() });
        let shard = |number| {
            brief(outcomes(
                at(file.path()),
                &choosing(CaseSelector::Shard(format!("{number}/{}", text.len()).parse().unwrap()), &plan),
            ))
        };
        assert_eq!(Vec::from_iter((1..=text.len()).flat_map(shard)), expected);
    }
}

/// A byte that no checksum covers, such as a date's, may change. Then the records must not.
#[test]
fn a_cut_or_a_changed_byte_never_changes_the_records_quietly() {
    let text = b"|-|\n$\n|-|#|-|\n$\n-\n|\n-\n$\n";
    let (parts, members) =
        (Vec::from_iter(text.split_inclusive(|&byte| byte == b'$')), [("1.in", &text[..]), ("2.in", text)]);
    let archives = [
        gzip(text),
        testing::bgzf(&parts),
        testing::seekable(&parts),
        xz(text),
        testing::xz_blocks(&parts, |_| true),
        bzip2(text),
        zip(&members),
        gzip(&tar(&members)),
    ];
    for archive in archives.iter().chain([&tar(&members)]) {
        let read = |bytes: &[u8]| records(at(saved(bytes).path()), &Plan::default());
        let (sound, is_plain_tar) = (read(archive), archive.len() >= 3 * 1024);
        assert!(sound.len() >= 3 && sound.iter().all(|record| record.case.is_ok()));
        for at in 1..archive.len() {
            assert!(
                read(&archive[..at]).iter().any(|record| record.case.is_err()),
                "cut at {at} of {archive:?}"
            );
            let mut changed = archive.clone();
            changed[at] ^= 1 << (at % 8);
            let found = read(&changed);
            assert!(
                found == sound || found.iter().any(|record| record.case.is_err()),
                "changed at {at} of {archive:?}"
            );
            if !is_plain_tar {
                fuzzing::members(&changed);
            }
        }
    }
}

#[test]
fn the_frames_before_a_damaged_one_keep_their_answers_and_it_gives_none() {
    let part = "+@+\n$\n".repeat(500);
    let parts = vec![part.as_bytes(); 60];
    let kinds = [
        (testing::zstd_frame(parts[0]), Vec::new()),
        testing::bgzf(&parts[..1])
            .split_last_chunk::<28>()
            .map(|(block, end)| (block.to_vec(), end.to_vec()))
            .unwrap(),
    ];
    for ((frame, end), sound) in kinds.iter().flat_map(|kind| [1, 3, 50].map(|sound| (kind, sound))) {
        // The damage is in the frame's first byte, and then in its checksum.
        for byte in [0, frame.len() - if end.is_empty() { 1 } else { 5 }] {
            let mut stored = [frame.repeat(parts.len()), end.clone()].concat();
            stored[sound * frame.len() + byte] ^= 1;
            let file = saved(&stored);
            for sources in [at(file.path()), super::piped(&stored)] {
                let mut found = records(sources, &Plan::default());
                assert!(found.pop().unwrap().case.unwrap_err().contains("damaged"));
                assert_eq!(found.len(), sound * 500);
            }
        }
    }
}

#[test]
fn the_frames_before_a_cut_keep_their_answers() {
    let part = "+@+\n$\n".repeat(500);
    let stored = testing::seekable(&[part.as_bytes(); 60]);
    let table = 8 + 8 * 61 + 9;
    let mut found = records(super::piped(&stored[..stored.len() - table]), &Plan::default());
    assert!(found.pop().unwrap().case.unwrap_err().contains("ends before its last frame"));
    assert_eq!(found.len(), 60 * 500);
}
