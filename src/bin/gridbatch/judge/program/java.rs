//! Java ties a file's name to its public class, and runs a class and not a file. A judge hides both, and so does this.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;
use gridbatch::internal::BOM;

/// What a source file declares.
#[derive(Default)]
pub(super) struct Declarations {
    /// The package's name and a dot, or nothing if there is no package.
    package: String,
    /// The public class that is inside no other.
    public: Option<String>,
    /// The class that the public class extends.
    parent: Option<String>,
    /// The classes that have a `main` method. A nested one is written `Outer$Inner`.
    runnable: Vec<String>,
}

/// Returns a file that `javac` accepts: the source, or a copy in the folder with the right name, no BOM, and only
/// UTF-8.
pub(super) fn prepare(source: &Path, folder: &Path) -> io::Result<(PathBuf, Declarations)> {
    let bytes = fs::read(source)?;
    let text = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(&bytes).to_str_lossy();
    let classes = Declarations::of(&text);
    let mut name =
        classes.public.as_ref().map_or(source.file_stem().unwrap_or_default().into(), PathBuf::from);
    name.as_mut_os_string().push(".java");
    if source.ends_with(&name) && text.as_bytes() == bytes {
        return Ok((source.into(), classes));
    }
    let copy = folder.join(name);
    fs::write(&copy, text.as_bytes()).map(|()| (copy, classes))
}

impl Declarations {
    fn of(text: &str) -> Self {
        let (tokens, mut classes) = (Vec::from_iter(tokens(text)), Self::default());
        // `open` has an entry for each open brace: the class whose body it starts, if any.
        let (mut open, mut declared, mut is_public) = (Vec::new(), None, false);
        for start in 0..tokens.len() {
            match tokens[start..] {
                ["package", ref rest @ ..] => classes.package = until(rest, ";").concat() + ".",
                ["public", ..] if open.is_empty() => is_public = true,
                ["class" | "enum" | "interface" | "record", name, ref rest @ ..]
                    if name.starts_with(is_in_name) =>
                {
                    declared = Some(name);
                    if std::mem::take(&mut is_public) {
                        classes.public = Some(name.into());
                        classes.parent =
                            if let ["extends", parent, ..] = *rest { Some(parent.into()) } else { None };
                    }
                }
                ["{", ..] => open.push(declared.take()),
                ["}", ..] => drop(open.pop()),
                ["void", "main", "(", ref rest @ ..]
                    if is_string_array(until(until(rest, "{"), "throws")) =>
                {
                    let path: Option<Vec<_>> = open.iter().copied().collect();
                    classes.runnable.extend(path.map(|path| path.join("$")));
                }
                _ => {}
            }
        }
        classes
    }

    /// Returns the class to run, with its package. It never guesses, as that could judge a brute force in the same
    /// file.
    pub(super) fn main(&self, source: &Path) -> Result<String, String> {
        let is_public = |class: &str| self.public.as_deref() == Some(class);
        let is_parent = |class: &str| self.parent.as_deref() == Some(class);
        let is_inside_public =
            |class: &str| self.public.as_deref().is_none_or(|it| class.split('$').next() == Some(it));
        let is_usual = |class: &str| class == "Main" || source.file_stem().is_some_and(|stem| stem == class);
        let ranks: [&dyn Fn(&str) -> bool; 4] = [&is_public, &is_parent, &is_usual, &is_inside_public];
        let among = |rank: &dyn Fn(&str) -> bool| Vec::from_iter(self.runnable.iter().filter(|it| rank(it)));
        match ranks.into_iter().map(among).find(|classes| !classes.is_empty()).as_deref() {
            None => Err(match &self.public {
                Some(public) => format!("has no `main` method in its public class, {public}"),
                None => "has no class with a `main` method".into(),
            }),
            Some([class]) => Ok(format!("{}{class}", self.package)),
            Some(_) => Err(format!(
                "has a `main` method in each of {}; make the one to run the file's public class",
                self.runnable.join(", ")
            )),
        }
    }
}

fn until<'a>(tokens: &'a [&'a str], end: &str) -> &'a [&'a str] {
    tokens.split(|&token| token == end).next().unwrap_or_default()
}

fn is_string_array(parameters: &[&str]) -> bool {
    let is_array = parameters.contains(&"[") || parameters.windows(2).any(|pair| pair == [".", "."]);
    is_array && parameters.contains(&"String") && !parameters.contains(&",")
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_$".contains(c)
}

/// Splits the text into names, literals and single signs, and drops the comments.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let next = move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let len = match first {
            _ if rest.starts_with("//") => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            _ if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |at| at + "/**/".len()),
            _ if rest.starts_with(r#"""""#) => literal_len(rest, r#"""""#),
            '"' | '\'' => literal_len(rest, &rest[..1]),
            _ if is_in_name(first) => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(len);
        Some(token)
    };
    std::iter::from_fn(next).filter(|token| !token.starts_with("//") && !token.starts_with("/*"))
}

fn literal_len(text: &str, quote: &str) -> usize {
    let mut at = quote.len();
    while let Some(rest @ [first, ..]) = text.as_bytes().get(at..) {
        if rest.starts_with(quote.as_bytes()) {
            return at + quote.len();
        }
        at += if *first == b'\\' { 2 } else { 1 };
    }
    text.len()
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
            ("class A { String s = \"\"\"\n\"} public class B {\"\"\"; }", None),
            ("class Main { public class Inner {} }", None),
            ("/", None),
            ("\"\\", None),
        ] {
            assert_eq!(Declarations::of(text).public.as_deref(), class, "{text}");
        }
    }

    #[test]
    fn the_class_to_run_is_never_a_guess() {
        for (text, class) in [
            ("class Brute { MAIN } public class Sol { MAIN }", Some("Sol")),
            ("class Main { MAIN } public class Other { MAIN }", Some("Other")),
            ("class Brute { MAIN } class Sol { MAIN }", Some("Sol")),
            ("package a . b; class Brute { MAIN } class Main { MAIN }", Some("a.b.Main")),
            ("public class Sol { static class Run { MAIN } }", Some("Sol$Run")),
            ("public class Sol { void f() { B.main(new String[0]); } } class B { MAIN }", None),
            ("class Base { MAIN } class Main { MAIN } public class Sol extends Base {}", Some("Base")),
            (
                "class Brute { MAIN } public class Sol { void main(@A(\"a\") String[] a) throws B, C {} }",
                Some("Sol"),
            ),
            ("// old Mac\rclass A { MAIN }", Some("A")),
            (
                "class A { static void main(String a) {} } class B { static void main(String... a) {} }",
                Some("B"),
            ),
            (
                "class A { static void main(int[] a) {} } enum B { X; static void main(String a[]) {} }",
                Some("B"),
            ),
            ("class Main { MAIN } class Sol { MAIN }", None),
            ("class Brute { MAIN } class Fast { MAIN }", None),
            ("class Brute { MAIN } public class Sol { static class Run { MAIN } }", Some("Sol$Run")),
            ("public class Sol { /* MAIN */ }", None),
        ] {
            let classes =
                Declarations::of(&text.replace("MAIN", "public static void main(String[] words) {}"));
            assert_eq!(classes.main("dir/Sol.java".as_ref()).ok().as_deref(), class, "{text}");
        }
    }
}
