//! Finds the `.in` files in a folder.

use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

/// The inputs in a folder and below it, `2.in` before `10.in`. Any other path stands for itself.
pub(crate) fn find_inputs(root: &Path) -> io::Result<Vec<PathBuf>> {
    if !root.metadata()?.is_dir() {
        return Ok(vec![root.to_owned()]);
    }
    let mut inputs = Vec::new();
    for entry in WalkDir::new(root).into_iter().filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry))
    {
        let entry = entry?;
        let kind = entry.file_type();
        if is_input_name(entry.path()) && (kind.is_file() || kind.is_symlink() && !entry.path().is_dir()) {
            inputs.push((entry.path().to_string_lossy().into_owned(), entry.into_path()));
        }
    }
    inputs.sort_by(|(a, _), (b, _)| natord::compare(a, b).then_with(|| a.cmp(b)));
    Ok(inputs.into_iter().map(|(_, path)| path).collect())
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".") || entry.file_name() == "__MACOSX"
}

/// `NAME.in`, `NAME.in.gz` or `NAME.in.zst`, in any letter case.
pub(crate) fn is_input_name(path: &Path) -> bool {
    has_extension(&unpacked(path), "in")
}

/// `NAME.extension` for any of those.
pub(crate) fn answer_path(input: &Path, extension: &str) -> PathBuf {
    unpacked(input).with_extension(extension)
}

fn unpacked(path: &Path) -> PathBuf {
    if has_extension(path, "gz") || has_extension(path, "zst") {
        path.with_extension("")
    } else {
        path.to_owned()
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(OsStr::new(wanted)))
}
