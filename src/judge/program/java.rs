//! Java ties a file's name to its public class, and runs a class and not a file. A judge hides both, and so does this.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;

/// The source, or a copy in the folder if its public class needs another name.
pub(super) fn named_for_its_class(source: &Path, folder: &Path) -> io::Result<PathBuf> {
    let text = fs::read(source)?;
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
    match public_class(&text.to_str_lossy()) {
        Some(class) if source.file_stem().is_none_or(|stem| stem != class) => {
            let copy = folder.join(class).with_extension("java");
            fs::write(&copy, text).map(|()| copy)
        }
        _ => Ok(source.into()),
    }
}

/// The name of the public class that is inside no other.
fn public_class(text: &str) -> Option<&str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_$".contains(c);
    let (mut rest, mut depth, mut is_public, mut is_next) = (text, 0, false, false);
    while let Some(first) = rest.chars().next() {
        let end_of = |closing: &str| rest[2..].find(closing).map_or(rest.len(), |at| 2 + at + closing.len());
        let len = match first {
            _ if rest.starts_with("//") => end_of("\n"),
            _ if rest.starts_with("/*") => end_of("*/"),
            '"' | '\'' => literal_len(rest, first),
            _ if is_in_name(first) => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        match &rest[..len] {
            name if is_next && is_in_name(first) => return Some(name),
            "{" => depth += 1,
            "}" => depth -= 1,
            "public" if depth == 0 => is_public = true,
            "class" | "enum" | "interface" | "record" if depth == 0 => is_next = is_public,
            _ => {}
        }
        rest = &rest[len..];
    }
    None
}

fn literal_len(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let closes = |c: char| {
        !std::mem::replace(&mut is_escaped, false) && {
            is_escaped = c == '\\';
            c == quote
        }
    };
    text[1..].find(closes).map_or(text.len(), |at| at + 2)
}

/// The compiled class that has a `main` method, with its package. Of several it is `Main`, or else the outermost.
pub(super) fn main_class(folder: &Path) -> Option<String> {
    // A class file spells out each name and each signature after its length.
    let has_main =
        |code: Vec<u8>| code.contains_str(b"\x00\x04main") && code.contains_str(b"([Ljava/lang/String;)V");
    let files = files_below(folder).into_iter();
    let classes = files.filter(|path| {
        path.extension().is_some_and(|it| it == "class") && fs::read(path).is_ok_and(has_main)
    });
    let name = |path: PathBuf| {
        Some(path.strip_prefix(folder).ok()?.with_extension("").to_str()?.replace(['/', '\\'], "."))
    };
    classes
        .filter_map(name)
        .min_by_key(|name| (name.rsplit('.').next() != Some("Main"), name.contains('$'), name.clone()))
}

fn files_below(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flatten().flat_map(|entry| files_below(&entry.path())).collect(),
        Err(_) => vec![path.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_class_at_the_top_counts() {
        for (text, class) in [
            ("import java.io.*;public final class Main{", Some("Main")),
            ("// public class A\n/* public class B */ public class 기사 {}", Some("기사")),
            (
                r#"class A { public class B { String s = "\"}}"; char c = '}'; } public class C {} } public class D"#,
                Some("D"),
            ),
            ("class Main { public class Inner {} }", None),
            ("/", None),
            ("\"\\", None),
        ] {
            assert_eq!(public_class(text), class, "{text}");
        }
    }
}
