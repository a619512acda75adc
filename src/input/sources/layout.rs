//! Knows how judges name their tests and answer files. Names fit in any letter case, and under any compression.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::compression::{has_extension, is_named_as_archive, is_named_as_packed, without_compression};

/// A test's name has `word` in it, and its answer file has one of `answers` in that place.
struct JudgeLayout {
    before: Predicate,
    word: &'static str,
    after: Predicate,
    answers: &'static [&'static str],
    /// A test in the first of these folders has its answer file in the second, or else beside it.
    folders: Option<[&'static str; 2]>,
}

/// Says whether a part of a name may stand before or after a layout's word.
type Predicate = fn(&[u8]) -> bool;

const IN_OUT: [&str; 2] = ["in", "out"];
const INPUT_OUTPUT: [&str; 2] = ["input", "output"];

#[rustfmt::skip]
const LAYOUTS: [JudgeLayout; 8] = [
    // Kattis, USACO and online-judge-tools have `a.in`.
    JudgeLayout { before: any,    word: ".in",   after: none,      answers: &[".ans", ".out"], folders: Some(IN_OUT) },
    // Themis has `a.inp`.
    JudgeLayout { before: any,    word: ".inp",  after: none,      answers: &[".out"],         folders: None },
    // COCI has `a.in.1a`.
    JudgeLayout { before: any,    word: ".in.",  after: label,     answers: &[".out."],        folders: None },
    // CMS and HackerRank have `input7.txt`, `input/input07.txt` or `7/input.txt`.
    JudgeLayout { before: none,   word: "input", after: label_txt, answers: &["output"],       folders: Some(INPUT_OUTPUT) },
    // CMS also has `input.7`.
    JudgeLayout { before: none,   word: "input.", after: digits,   answers: &["output."],      folders: Some(INPUT_OUTPUT) },
    // Older USACO sets have `I.7`.
    JudgeLayout { before: none,   word: "i.",    after: digits,    answers: &["o."],           folders: None },
    // Polygon has `tests/07`.
    JudgeLayout { before: digits, word: "",      after: none,      answers: &[".a"],           folders: None },
    // AtCoder has `in/a.txt` or `in/a`.
    JudgeLayout { before: text,   word: "",      after: none,      answers: &[""],             folders: Some(IN_OUT) },
];

/// The last two layouts have no word, and so count only in some folders.
const POLYGON: usize = LAYOUTS.len() - 2;
const ATCODER: usize = LAYOUTS.len() - 1;

fn any(_: &[u8]) -> bool {
    true
}

fn none(part: &[u8]) -> bool {
    part.is_empty()
}

fn digits(part: &[u8]) -> bool {
    !part.is_empty() && part.iter().all(u8::is_ascii_digit)
}

/// Whether the part is a test's label, such as `1a`.
fn label(part: &[u8]) -> bool {
    part.first().is_some_and(u8::is_ascii_digit) && !part.contains(&b'.')
}

/// Whether the part is `.txt` with an optional label before it, such as `7.txt` or `_1a.txt`.
fn label_txt(part: &[u8]) -> bool {
    part.strip_suffix(b".txt").is_some_and(|stem| match stem {
        [] => true,
        [b'_' | b'-' | b'.', rest @ ..] | rest => label(rest),
    })
}

fn text(name: &[u8]) -> bool {
    name.ends_with(b".txt") || !name.contains(&b'.')
}

impl JudgeLayout {
    /// Finds where the word starts, if the name fits this layout.
    fn find(&self, word: &str, lower_name: &[u8]) -> Option<usize> {
        let at = lower_name.rfind(word)?;
        ((self.before)(&lower_name[..at]) && (self.after)(&lower_name[at + word.len()..])).then_some(at)
    }
}

/// The role that a file has by its name alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Test,
    /// The file is a test, unless its folder has one that is named in another way.
    Fallback,
    /// Only the file's content can tell that it is no test.
    Unknown,
    LeftOut,
}

/// Says what a file's name makes it. `path` is below the folder given, which is called `top`.
pub(super) fn role(top: &[u8], path: &[u8]) -> Role {
    let mut parts = path.rsplit_str("/");
    let (file, parent) = (parts.next().unwrap_or(path), parts.next());
    let (name, is_in) = (key(file), |folder: &[u8]| parent.unwrap_or(top).eq_ignore_ascii_case(folder));
    let fits = |layout: &JudgeLayout| layout.find(layout.word, &name).is_some();
    if is_left_out(path, &name) {
        Role::LeftOut
    } else if is_named_as_archive(&file.to_path_lossy()) {
        Role::Unknown
    } else if name.ends_with(b".in") {
        Role::Test
    } else if is_named_as_answers(&name) {
        Role::LeftOut
    } else if is_document(&name) && text(&name)
        || parent.is_some() && is_in(b"out") && fits(&LAYOUTS[ATCODER])
    {
        Role::Unknown
    } else if LAYOUTS[..POLYGON].iter().any(fits) {
        Role::Test
    } else if is_in(b"in") && fits(&LAYOUTS[ATCODER]) {
        Role::Fallback
    } else if (parent.is_none() || is_in(b"tests")) && fits(&LAYOUTS[POLYGON]) {
        Role::Test
    } else {
        Role::Unknown
    }
}

/// Whether some layout takes the file for a test. `path` is below the test set's folder.
pub fn is_named_as_test(path: &Path) -> bool {
    role(b"", &with_slashes(path)) == Role::Test
}

/// Whether the file is an editor's backup, or a part of a judge's package that only looks like a test.
fn is_left_out(path: &[u8], lower_name: &[u8]) -> bool {
    let is_cms_example = || lower_name.rsplit_once_str(".input").is_some_and(|(_, end)| label_txt(end));
    let is_left_out_in = |folder: &[u8]| match &folder.to_ascii_lowercase()[..] {
        b"validator-tests" | b"checker-tests" => true,
        b"statement" | b"testo" | b"att" => is_cms_example(),
        folder => folder.starts_with(b"invalid_"),
    };
    ["~", ".bak", ".orig", ".in.statement", ".in.download"].iter().any(|end| lower_name.ends_with_str(end))
        || lower_name.strip_prefix(b"example.").is_some_and(digits)
        || path.rsplit_str("/").skip(1).any(is_left_out_in)
}

/// Whether the name is that of a text for people, a program or its settings.
pub(super) fn is_document(lower_name: &[u8]) -> bool {
    const EXTENSIONS: &str = "adoc c c++ cc cpp cs cxx go h hpp htm html java js json kt md pas py rb rs rst sh tex toml xml yaml yml";
    let (stem, extension) = lower_name.rsplit_once_str(".").unwrap_or((lower_name, b""));
    stem == b"readme" || EXTENSIONS.split(' ').any(|known| known.as_bytes() == extension)
}

fn is_named_as_answers(lower_name: &[u8]) -> bool {
    let fits =
        |layout: &JudgeLayout| layout.answers.iter().any(|word| layout.find(word, lower_name).is_some());
    LAYOUTS[..ATCODER].iter().any(fits)
}

/// Whether some test would have its answers at this path.
pub(super) fn is_answer_path(path: &Path) -> bool {
    let name = key(last_part(path));
    is_named_as_answers(&name) || is_in(path, IN_OUT[1]) && text(&name)
}

/// The paths at which the layouts have the test's answer file, best first.
pub(super) fn answer_paths(test: &Path) -> Vec<PathBuf> {
    let (stored, name, mut paths) = (last_part(test), key(last_part(test)), Vec::new());
    let folder = test.parent().unwrap_or(test);
    let is_for_folder = |row| row != if is_in(test, IN_OUT[0]) { POLYGON } else { ATCODER };
    for (row, layout) in LAYOUTS.iter().enumerate().filter(|&(row, _)| is_for_folder(row)) {
        let Some(at) = layout.find(layout.word, &name) else { continue };
        let (old, after) = stored[at..name.len()].split_at(layout.word.len());
        let twin = layout.folders.filter(|[tests, _]| is_in(test, tests)).map(|[_, answers]| {
            folder.with_file_name(with_case_of(last_part(folder), answers).to_os_str_lossy())
        });
        for word in layout.answers {
            let answers = [&stored[..at], &with_case_of(old, word), after].concat();
            let folders = twin.as_deref().into_iter().chain((row != ATCODER).then_some(folder));
            paths.extend(folders.map(|folder| folder.join(answers.to_os_str_lossy())));
        }
    }
    paths
}

/// The folder under its real name, if that is `in` or `input` and the path hides it, as `.` or a link may.
pub(super) fn with_real_name(folder: &Path) -> PathBuf {
    let is_paired = |folder: &Path| {
        [IN_OUT, INPUT_OUTPUT]
            .iter()
            .any(|[tests, _]| last_part(folder).eq_ignore_ascii_case(tests.as_bytes()))
    };
    match folder.join(".").canonicalize() {
        Ok(real) if is_paired(&real) && !is_paired(folder) && folder.file_name().is_some() => real,
        // A path that ends in dots stays relative, so that messages show `../output`.
        Ok(real) if is_paired(&real) && !is_paired(folder) => {
            folder.strip_prefix(".").unwrap_or(folder).join("..").join(real.file_name().unwrap_or_default())
        }
        _ => folder.into(),
    }
}

/// A key that is equal for names that differ only in letter case and compression.
pub(super) fn key(name: &[u8]) -> Vec<u8> {
    without_compression(name).to_ascii_lowercase()
}

/// Whether a layout has named the answer file's folder, as `out` for `in`. Only such a folder fits in any letter case:
/// any other name comes from the test or the user, and another spelling of it is another folder.
pub(super) fn is_in_layouts_folder(answers: &Path, test: &Path) -> bool {
    [IN_OUT, INPUT_OUTPUT].iter().any(|[tests, twin]| is_in(test, tests) && is_in(answers, twin))
}

/// Gives a key that is equal for paths that differ only in letter case and compression.
pub fn path_key(path: &Path) -> Vec<u8> {
    key(&with_slashes(path))
}

fn with_slashes(path: &Path) -> Vec<u8> {
    bstr::join("/", path.iter().map(|part| part.as_encoded_bytes()))
}

/// The extension with its dot, under any compression: `.txt` for `a.txt.gz`.
pub(super) fn extension(path: &[u8]) -> &[u8] {
    let path = without_compression(path);
    path.rfind_byteset("./").map(|at| &path[at..]).filter(|end| end[0] == b'.').unwrap_or_default()
}

pub(super) fn last_part(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

fn is_in(file: &Path, folder: &str) -> bool {
    file.parent().is_some_and(|parent| last_part(parent).eq_ignore_ascii_case(folder.as_bytes()))
}

/// Writes the word in the model's letter case: `Output` for `Input`, and `.OUT` for `.INP`.
fn with_case_of(model: &[u8], word: &str) -> Vec<u8> {
    let mut word = Vec::from(word);
    if model.iter().any(u8::is_ascii_uppercase) && !model.iter().any(u8::is_ascii_lowercase) {
        word.make_ascii_uppercase();
    } else if model.first().is_some_and(u8::is_ascii_uppercase) {
        word[0].make_ascii_uppercase();
    }
    word
}

/// Whether the file is called `NAME.in`, under any compression.
pub fn is_input_name(path: &Path) -> bool {
    has_extension(&unpacked(path), &["in"])
}

/// Gives `NAME.extension` for `NAME.anything` under any compression.
pub(super) fn with_answer_extension(test: &Path, extension: &str) -> PathBuf {
    unpacked(test).with_extension(extension)
}

fn unpacked(path: &Path) -> PathBuf {
    if is_named_as_packed(path) { path.with_extension("") } else { path.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_its_role() {
        for (expected, paths) in [
            (
                Role::Test,
                "a.in A.IN.gz out/a.in a.INP a.in.1a a.in.2.xz input.txt x/Input_07.TXT input.0 I.7 07 x/tests/1.gz",
            ),
            (Role::Fallback, "in/a.txt x/IN/a in/07 in/a.txt.zst"),
            (
                Role::Unknown,
                "a.txt a.in.old input_format.txt I.md x/07 07.zip in/a.md in/README in/Readme.txt in/a.zip out/a out/input1.txt tests.in.7z a.in.zip input.7z a.input0.txt",
            ),
            (
                Role::LeftOut,
                "a.ans a.OUT a.out.1a in/output1.txt O.7 07.a a.in.1~ a.bak x/example.01 invalid_input/x/a.in invalid_answer/a.in output.0 1.in.statement 1.in.download statement/a.input0.txt",
            ),
        ] {
            paths.split(' ').for_each(|path| assert_eq!(role(b"t", path.as_bytes()), expected, "{path}"));
        }
        assert_eq!([role(b"in", b"a"), role(b"out", b"input1.txt")], [Role::Fallback, Role::Test]);
        assert_eq!(role(b"invalid_input", b"a.in"), Role::Test);
    }

    #[test]
    fn a_test_has_the_answer_files_of_its_rows() {
        for (test, answers) in [
            ("t/a.in.gz", "t/a.ans t/a.out"),
            ("in/a.in", "out/a.ans in/a.ans out/a.out in/a.out"),
            ("Sum.INP", "Sum.OUT"),
            ("a.dummy.in.1a", "a.dummy.out.1a"),
            ("Input/Input07.txt", "Output/Output07.txt Input/Output07.txt"),
            ("7/input.txt", "7/output.txt"),
            ("input.0", "output.0"),
            ("I.7", "O.7"),
            ("tests/07", "tests/07.a"),
            ("x/in/07", "x/out/07"),
            ("in/input1.txt", "in/output1.txt out/input1.txt"),
            ("a.txt", ""),
        ] {
            let paths = answer_paths(test.as_ref());
            assert_eq!(paths, Vec::from_iter(answers.split_whitespace().map(PathBuf::from)));
            assert!(paths.iter().all(|path| is_answer_path(path)), "{test}");
        }
    }
}
