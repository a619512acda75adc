//! The members of a folder.

use std::{collections::BTreeSet, io, path::Path};

use walkdir::{DirEntry, WalkDir};

use super::{
    content::Content,
    found::Found,
    member::{Member, Storage, sort_naturally},
    name::shown,
    pick::{Pick, is_hidden},
    picker::Picker,
};
use crate::files::Identity;

#[derive(Default)]
pub(super) struct Listing {
    pub(super) members: Vec<Member>,
    /// They come before the members.
    pub(super) notes: Vec<String>,
    /// They come after all sources.
    pub(super) last_notes: BTreeSet<String>,
    /// Why no member was picked.
    pub(super) no_match: Option<io::Error>,
}

pub(super) fn list(root: &Path, pick: &Pick) -> io::Result<Listing> {
    let (mut picker, mut listing) = (Picker::of_folder(pick, root), Listing::default());
    let name = |path: &Path| {
        bstr::join("/", path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.as_encoded_bytes()))
    };
    let is_wanted = |entry: &DirEntry| !is_hidden(entry.file_name().as_encoded_bytes()) && !leads_up(entry);
    for entry in WalkDir::new(root).follow_links(true).min_depth(1).into_iter().filter_entry(is_wanted) {
        let found = match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) => {
                let stored = match entry.metadata() {
                    Ok(data) if data.is_file() => {
                        (data.len(), Storage::Disk(Identity::of(entry.path(), &data)))
                    }
                    Ok(_) => (0, Storage::Special),
                    Err(_) => (0, Storage::Disk(None)),
                };
                picker.offer(&name(entry.path()), stored, Content::of_member).map(Found::Member)
            }
            Err(error) => match (error.path().unwrap_or(root), error.io_error()) {
                // A link to an ancestor.
                (_, None) => None,
                (path, _) if !path.is_dir() => {
                    picker.offer_broken_link(&name(path), (0, Storage::Disk(None)))
                }
                (path, Some(cause)) => {
                    return Err(io::Error::new(
                        cause.kind(),
                        format!("cannot list {}: {cause}", shown(path)),
                    ));
                }
            },
        };
        match found {
            Some(Found::Member(member)) => listing.members.push(member),
            Some(Found::Note(note)) => listing.notes.push(note),
            _ => {}
        }
    }
    listing.members.extend(picker.finish()?);
    sort_naturally(&mut listing.members);
    Ok(Listing { no_match: picker.no_match(), last_notes: picker.notes, ..listing })
}

/// Whether it is a link to a folder above one of those that lead to it. `walkdir` stops only at those themselves.
fn leads_up(entry: &DirEntry) -> bool {
    let mut above = entry.path().ancestors().skip(1).take(entry.depth()).flat_map(Path::canonicalize);
    entry.path_is_symlink()
        && entry.file_type().is_dir()
        && entry.path().canonicalize().is_ok_and(|real| above.any(|folder| folder.starts_with(&real)))
}
