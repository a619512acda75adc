//! The members of a folder.
//!
//! No input is solved before the list is whole, so its speed counts. `walkdir` is slower, as it asks for each file's
//! length by its whole path. It would also follow a link to a folder above the one given.

use std::{collections::BTreeSet, fs, io, path::Path};

use super::{
    content::Content,
    found::Found,
    member::{Member, Storage, sort_naturally},
    pick::{Pick, is_hidden},
    picker::Picker,
};
use crate::{files::Identity, text::shown};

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
    // Each folder comes with its name, and with the real paths of itself and of those that lead to it.
    let mut folders = vec![(root.to_owned(), Vec::new(), vec![root.canonicalize()?])];
    while let Some((folder, prefix, above)) = folders.pop() {
        let in_folder = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot list {}: {error}", shown(&folder)))
        };
        for entry in fs::read_dir(&folder).map_err(in_folder)? {
            let entry = entry.map_err(in_folder)?;
            let part = entry.file_name();
            if is_hidden(part.as_encoded_bytes()) {
                continue;
            }
            let (name, path) = ([&prefix, part.as_encoded_bytes()].concat(), entry.path());
            let data = if entry.file_type()?.is_symlink() { path.metadata() } else { entry.metadata() };
            let stored = match data {
                Ok(data) if data.is_dir() => {
                    let real = path.canonicalize()?;
                    if !above.iter().any(|folder| folder.starts_with(&real)) {
                        folders.push((path, [&name, &b"/"[..]].concat(), [&above[..], &[real]].concat()));
                    }
                    continue;
                }
                Ok(data) if data.is_file() => (data.len(), Storage::Disk(Identity::of(&path, &data))),
                Ok(_) => (0, Storage::Special),
                Err(_) => {
                    match picker.offer_broken_link(&name, (0, Storage::Disk(None))) {
                        Some(Found::Member(member)) => listing.members.push(member),
                        Some(Found::Note(note)) => listing.notes.push(note),
                        _ => {}
                    }
                    continue;
                }
            };
            listing.members.extend(picker.offer(&name, stored, Content::of_member));
        }
    }
    listing.members.extend(picker.finish()?);
    sort_naturally(&mut listing.members);
    Ok(Listing { no_match: picker.no_match(), last_notes: picker.notes, ..listing })
}
