//! An archive gives what its unpacked folder gives, and no test is passed over quietly.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::{Read, Write},
    path::Path,
};

use bstr::ByteSlice;
use rawzip::{ZipArchiveWriter, extra_fields::ExtraFieldId, path::EntryPath};
use tar::{EntryType, Header};

use super::{Sources, WalkItem, filter::MemberFilter};
use crate::{fuzzing::saved, puzzles::Rng};

#[derive(Clone, Debug)]
enum Node {
    File(Vec<u8>),
    Symlink(Vec<u8>),
}

type Files = Vec<(Vec<u8>, Node)>;

/// The text of each member, or else the first refusal.
type Outcome = Result<BTreeMap<Vec<u8>, Vec<u8>>, String>;

const FOLDERS: [&str; 9] = ["", "", "a/", "a/b c/", "in/", "in/", "tests/", "invalid_input/", ".git/"];
const TESTS: [&str; 9] = ["*.in", "*.IN", "*.inp", "*.in.1a", "input#.txt", "I.#", "#", "*.txt", "*.in.bak"];
const OTHERS: [(&str, &str); 7] = [
    ("README.md", "---\nTitle\n|-|\n"),
    ("problem.yaml", "---\n"),
    ("*.ans", "1\n"),
    ("output#.txt", "1\n"),
    ("*.c", "int main() {}\n"),
    ("notes.txt", "|\n"),
    ("tests.zip", "PK\x03\x04"),
];

fn random_name(rng: &mut Rng, form: &str) -> Vec<u8> {
    let long = [b'x'; 120];
    // The last is in Shift JIS, where 0x5C is half a letter. Only Linux takes such a name.
    let stems: [&[u8]; 8] =
        [b"1", b"10", b"-a b", b"it's[1]", b"a\nb", "기사".as_bytes(), &long, b"\x90\xab\x94\x5c"];
    let stem = rng.pick(&stems[..if cfg!(target_os = "linux") { 8 } else { 7 }]);
    let name = form.replace('#', &rng.below(12).to_string()).as_bytes().replace("*", stem);
    [rng.pick(&FOLDERS).as_bytes(), &name].concat()
}

fn random_files(rng: &mut Rng) -> Files {
    let mut files = Files::new();
    for index in 0..rng.among(&(2..=9)) {
        let (test, (other, text)) = (rng.pick(&TESTS), rng.pick(&OTHERS));
        let (name, node) = match rng.below(8) {
            0..=3 => (random_name(rng, test), Node::File(format!("@{}\n$\n", "+".repeat(index)).into())),
            6.. if index > 0 => {
                let (name, file) = (random_name(rng, &test.replace("*.txt", "link")), rng.below(files.len()));
                let target = rng.pick(&[&files[file].0[..], &files[file].0, b"a", b"in", b".", b"absent"]);
                let to_top = b"../".repeat(name.find_iter("/").count());
                (name, Node::Symlink([&to_top, target].concat()))
            }
            _ => (random_name(rng, other), Node::File(text.into())),
        };
        if !files.iter().any(|(old, _)| old.eq_ignore_ascii_case(&name)) {
            files.push((name, node));
        }
    }
    files
}

fn unpack(files: &Files, folder: &Path) {
    for (name, node) in files {
        let path = folder.join(name.to_path_lossy());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match node {
            Node::File(text) => fs::write(path, text).unwrap(),
            Node::Symlink(target) => std::os::unix::fs::symlink(target.to_path_lossy(), path).unwrap(),
        }
    }
}

fn zip(files: &Files, unicode_name: Option<(&[u8], &str)>) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, node) in files {
        let (mode, text) = match node {
            Node::File(text) => (0o100644, text),
            Node::Symlink(target) => (0o120777, target),
        };
        let mut file = archive.new_file(EntryPath::verbatim(&name[..])).unix_permissions(mode);
        if let Some((plain, unicode)) = unicode_name {
            let field = [&[1], &rawzip::crc32(plain).to_le_bytes()[..], unicode.as_bytes()].concat();
            file = file
                .extra_field(ExtraFieldId::INFO_ZIP_UNICODE_PATH, &field, rawzip::Header::default())
                .unwrap();
        }
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(text).unwrap();
        let (_, written) = writer.finish().unwrap();
        entry.finish(written).unwrap();
    }
    archive.finish().unwrap()
}

/// Packs a tar with GNU's long names, or with pax records after one whose value ends in a newline.
fn tar(files: &Files, is_pax: bool) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, node) in files {
        let mut header = Header::new_gnu();
        let (kind, text, target) = match node {
            Node::File(text) => (EntryType::Regular, &text[..], &b""[..]),
            Node::Symlink(target) => (EntryType::Symlink, &b""[..], &target[..]),
        };
        header.set_entry_type(kind);
        header.set_size(text.len() as u64);
        if is_pax {
            archive
                .append_pax_extensions([("comment", &b"a\n"[..]), ("path", name), ("linkpath", target)])
                .unwrap();
            archive.append_data(&mut header, "cut", text).unwrap();
        } else if kind == EntryType::Symlink {
            archive.append_link(&mut header, name.to_path_lossy(), target.to_path_lossy()).unwrap();
        } else {
            archive.append_data(&mut header, name.to_path_lossy(), text).unwrap();
        }
    }
    archive.into_inner().unwrap()
}

fn read(path: &Path, globs: &[&str]) -> Outcome {
    let filter = MemberFilter::Globs(globs.iter().map(|glob| glob.parse().unwrap()).collect());
    let (mut members, mut unsupported) = (BTreeMap::new(), None);
    let walked = Sources::list(&[path.into()], filter).walk(&mut |item| {
        let (name, input) = match item {
            WalkItem::Member(member) => (member.name.clone(), member.open()),
            WalkItem::Open(name, input) => (name, Ok(input)),
            WalkItem::Unread(name, error) => (name, Err(error)),
            WalkItem::Note(_) => return Ok(()),
        };
        let mut text = Vec::new();
        match (input.and_then(|input| input.into_stream()?.read_to_end(&mut text)), name.member) {
            // A broken link has other words in a folder, so it counts as a member with no text.
            (Err(error), member) if member.is_none() || error.to_string().contains("two files") => {
                unsupported = Some(error.to_string());
            }
            (_, member) => {
                assert!(members.insert(member.unwrap().into_os_string().into_encoded_bytes(), text).is_none())
            }
        }
        Ok(())
    });
    assert!(walked.is_ok());
    unsupported.map_or(Ok(members), Err)
}

fn read_bytes(archive: &[u8]) -> Outcome {
    read(saved(archive).path(), &[])
}

#[test]
fn an_archive_gives_what_its_folder_gives() {
    let (mut taken, mut refused) = (0, 0);
    for seed in 0..400 {
        let (mut rng, folder) = (Rng::new(seed, 0), tempfile::tempdir().unwrap());
        let mut files = random_files(&mut rng);
        // An archive's only file has a rule of its own.
        files.extend(["LICENSE.md", "NEWS.md"].map(|name| (name.into(), Node::File("Text\n".into()))));
        unpack(&files, folder.path());
        let globs = rng.pick(&[&[][..], &[], &["!*.txt"], &["*.in", "in/*", "!1*"]]);
        let expected = read(folder.path(), globs);
        for archive in [zip(&files, None), tar(&files, false), tar(&files, true)] {
            assert_eq!(read(saved(&archive).path(), globs), expected, "seed {seed}");
        }
        match expected {
            Ok(members) if globs.is_empty() => {
                taken += 1;
                for (name, node) in &files {
                    let is_test = matches!(node, Node::File(text) if text.starts_with(b"@"));
                    let is_aside =
                        [".git/", "invalid_input/", ".bak"].iter().any(|part| name.contains_str(part));
                    assert!(!is_test || members.contains_key(name) != is_aside, "seed {seed}");
                }
            }
            Err(message) if globs.is_empty() && !message.contains("found no") => {
                refused += 1;
                follow_advice(folder.path(), &message, seed);
            }
            _ => {}
        }
    }
    assert!(taken > 30 && refused > 30, "{taken} taken, {refused} refused");
}

fn follow_advice(folder: &Path, message: &str, seed: u64) {
    let (stray, advice) = message.split_once(" starts with a case").unwrap();
    let globs = Vec::from_iter(advice.split("--glob '").skip(1).map(|rest| rest.split_once('\'').unwrap().0));
    let names = |members: BTreeMap<Vec<u8>, _>| {
        BTreeSet::from_iter(members.keys().map(|name| crate::text::printable(name)))
    };
    assert!(names(read(folder, &globs[..1]).unwrap()).contains(stray), "seed {seed}");
    match read(folder, &globs[1..]) {
        Ok(members) => assert!(!names(members).contains(stray), "seed {seed}"),
        Err(next) => assert!(!next.starts_with(&format!("{stray} starts")), "seed {seed}"),
    }
}

fn files(names: &[&[u8]]) -> Files {
    names.iter().zip(b'0'..).map(|(name, text)| (name.to_vec(), Node::File(vec![text]))).collect()
}

#[test]
fn a_zip_names_a_member_by_its_unicode_field_unless_that_is_stale() {
    let plain = b"\xb1\xe2\xbb\xe7.in";
    for (checked, expected) in [(&plain[..], "a/기사.in".as_bytes()), (b"old.in", plain)] {
        let archive = zip(&files(&[plain]), Some((checked, "a\\기사.in")));
        assert_eq!(Vec::from_iter(read_bytes(&archive).unwrap().into_keys()), [expected]);
    }
}

#[test]
fn two_files_of_one_name_are_refused_where_one_is_read() {
    for pack in [|files: &Files| zip(files, None), |files: &Files| tar(files, false)] {
        assert_eq!(read_bytes(&pack(&files(&[b"a.md", b"1.in", b"a.md"]))).unwrap().len(), 1);
        let mut beside = files(&[b"a.md", b"1.in", b"a.md"]);
        beside.insert(2, (b"2.in".into(), Node::Symlink(b"1.in".into())));
        assert_eq!(read_bytes(&pack(&beside)).unwrap().len(), 2);
        let mut linked = files(&[b"a.md", b"a.md"]);
        linked.insert(1, (b"1.in".into(), Node::Symlink(b"a.md".into())));
        for files in [files(&[b"1.in", b"2.in", b"1.in"]), files(&[b"in/a", b"in/a"]), linked] {
            assert!(read_bytes(&pack(&files)).unwrap_err().contains("two files of this name"));
        }
    }
}

#[test]
fn a_zip_is_the_whole_file() {
    let [a, b, longer, empty] =
        [&[&b"1.in"[..]][..], &[b"2.in"], &[b"3.in", b"4.in"], &[]].map(|names| zip(&files(names), None));
    for (first, second) in
        [(&a, &b), (&a, &longer), (&longer, &a), (&a, &empty), (&empty, &a), (&a, &vec![1])]
    {
        let message = read_bytes(&[&first[..], second].concat()).unwrap_err();
        assert!(message.contains("damaged"), "{message}");
    }
    assert_eq!(read_bytes(&[&a[..], &[0; 999]].concat()), Ok([(b"1.in".into(), b"0".into())].into()));

    let outer = zip(&vec![(b"inner.zip".into(), Node::File(a))], None);
    for len in 4..outer.len() {
        assert!(read_bytes(&outer[..len]).is_err(), "{len}");
    }
}

/// Reads all inputs to their ends, and gives the progress as it was before the first one and after the last.
fn progress(paths: &[&Path], globs: &[&str], shard: Option<&str>) -> [(u64, u64); 2] {
    let filter = MemberFilter::Globs(globs.iter().map(|glob| glob.parse().unwrap()).collect());
    let paths = Vec::from_iter(paths.iter().map(|&path| path.into()));
    let sources = Sources::list(&paths, filter).in_shard(shard.map(|shard| shard.parse().unwrap()));
    let (progress, mut first) = (sources.progress.clone(), None);
    let walked = sources.walk(&mut |item| {
        first = first.or(progress.get());
        let input = match item {
            WalkItem::Member(member) => progress.open(&member).unwrap(),
            WalkItem::Open(_, input) => input,
            _ => panic!("expected only inputs"),
        };
        input.into_stream().unwrap().read_to_end(&mut Vec::new()).unwrap();
        Ok(())
    });
    assert!(walked.is_ok());
    [first, progress.get()].map(Option::unwrap)
}

#[test]
fn progress_counts_the_stored_bytes_of_the_chosen_tests() {
    let files = [("1.in", 100), ("1.ans", 7), ("2.in", 300)]
        .map(|(name, len)| (name.into(), Node::File(vec![b'#'; len])));
    let (files, folder) = (Files::from(files), tempfile::tempdir().unwrap());
    unpack(&files, folder.path());
    let (zip, tar) = (saved(&zip(&files, None)), saved(&tar(&files, false)));
    for set in [folder.path(), zip.path()] {
        assert_eq!(progress(&[set], &[], None), [(0, 400), (400, 400)]);
        assert_eq!(progress(&[set], &["1.in"], None), [(0, 100), (100, 100)]);
        assert_eq!(progress(&[set], &[], Some("2/2")), [(0, 300), (300, 300)]);
        assert_eq!(progress(&[set, set], &[], Some("2/4")), [(0, 300), (300, 300)]);
        assert_eq!(progress(&[set, &folder.path().join("1.in")], &[], None), [(0, 500), (500, 500)]);
    }
    let len = tar.path().metadata().unwrap().len();
    assert_eq!(progress(&[tar.path()], &[], None)[1], (len, len));
}
