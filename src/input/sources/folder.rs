//! The members of a folder.

use std::{fs, io, path::Path};

use super::{
    Member, Pick,
    member::Storage,
    pick::{Picker, is_hidden, sort_naturally},
    shown,
};
use crate::files::Identity;

#[derive(Default)]
pub(super) struct Listing {
    pub(super) members: Vec<Member>,
    pub(super) notes: Vec<String>,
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
            let found = match data {
                Ok(data) if data.is_dir() => {
                    let real = path.canonicalize()?;
                    if !above.iter().any(|folder| folder.starts_with(&real)) {
                        folders.push((path, [&name, &b"/"[..]].concat(), [&above[..], &[real]].concat()));
                    }
                    continue;
                }
                _ if !picker.takes(&name) => {
                    listing.notes.extend(data.err().and_then(|_| picker.note_on_link(&name)));
                    continue;
                }
                Ok(data) if data.is_file() => (data.len(), Storage::Disk(Identity::of(&path, &data))),
                Ok(_) => (0, Storage::Nowhere("expected a regular file")),
                Err(_) => (0, Storage::Disk(None)),
            };
            listing.members.push(picker.member(&name, found));
        }
    }
    listing.no_match = picker.finish().err();
    sort_naturally(&mut listing.members);
    Ok(listing)
}
