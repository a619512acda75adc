//! What a file's name says of its form. Reading goes by the first bytes, and never by this.

use std::path::Path;

use bstr::ByteSlice;

/// Both lists also have what gridbatch cannot unpack: such a test gets a message, and is not left out.
const COMPRESSIONS: [&str; 11] = ["bgz", "br", "bz2", "gz", "lz", "lz4", "lzma", "xz", "z", "zst", "zstd"];
const ARCHIVES: [&str; 9] = ["7z", "rar", "tar", "tbz", "tbz2", "tgz", "txz", "tzst", "zip"];

/// Whether a file of this name is expected to hold anything but plain text.
pub fn is_named_as_packed(path: &Path) -> bool {
    has_extension(path, &COMPRESSIONS) || has_extension(path, &ARCHIVES)
}

/// Whether it is expected to have members, as `tests.zip` and `tests.tar.gz` are.
pub fn is_named_as_archive(path: &Path) -> bool {
    has_extension(path, &ARCHIVES)
        || has_extension(path, &COMPRESSIONS) && has_extension(&path.with_extension(""), &ARCHIVES)
}

/// Takes the extension of a compression off a name: `a.txt` for `a.txt.gz`.
pub fn without_compression(name: &[u8]) -> &[u8] {
    let is_compression = |end: &[u8]| COMPRESSIONS.iter().any(|it| end.eq_ignore_ascii_case(it.as_bytes()));
    name.rsplit_once_str(".").filter(|(_, end)| is_compression(end)).map_or(name, |(stem, _)| stem)
}

/// Whether the path has one of these extensions, in any letter case.
pub fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|found| wanted.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_say_what_is_packed_and_what_has_members() {
        let kinds = |name: &str| (is_named_as_packed(name.as_ref()), is_named_as_archive(name.as_ref()));
        assert_eq!(["a.in", "gz", "a.zip.in"].map(kinds), [(false, false); 3]);
        assert_eq!(["a.in.gz", "a.Z", "a.ZST"].map(kinds), [(true, false); 3]);
        assert_eq!(["a.zip", "a.tar.xz", "a.TGZ"].map(kinds), [(true, true); 3]);
    }
}
