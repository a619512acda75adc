//! Lists the members of a folder.
//!
//! No input is solved before the list is whole, so its speed counts. `walkdir` is slower, as it asks for each file's
//! length by its whole path. It would also follow a link to a folder above the one given.

use std::{fs, io, path::Path};

use super::{
    content::Content,
    filter::{MemberFilter, is_hidden},
    item::ListItem,
    listing::Listing,
    member::Storage,
    picker::TestPicker,
};
use crate::{files::FileId, text::shown};

pub(super) fn list(root: &Path, filter: &MemberFilter) -> io::Result<Listing> {
    let (mut picker, mut items) = (TestPicker::of_folder(filter, root), Vec::new());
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
                Ok(data) if data.is_file() => (data.len(), Storage::Disk(FileId::of(&path, &data))),
                Ok(_) => (0, Storage::Special),
                Err(_) => {
                    items.extend(picker.offer_broken_link(&name, (0, Storage::Disk(None))));
                    continue;
                }
            };
            items.extend(picker.offer(&name, stored, Content::of_member).map(ListItem::Member));
        }
    }
    Ok(picker.finish()?.sorted_with(items))
}
