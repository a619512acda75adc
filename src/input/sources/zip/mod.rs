//! Lists the members of a zip, in natural order.

mod bounds;

use std::io::{self, Read};

use bstr::ByteSlice;
use rawzip::{
    ErrorKind, ZipFileHeaderRecord, ZipLocator,
    extra_fields::{ExtraFieldId, ExtraFields},
};

pub(super) use self::bounds::reject_partial;
use super::{
    content::Content,
    item::ListItem,
    listing::Listing,
    member::{Storage, ZipMember},
    name::{is_named_as_folder, normalize},
    picker::TestPicker,
    tree::{NameTree, Node, check_limits},
};
use crate::compression::{FileRange, as_damage, damaged};

/// The longest header fits in this many bytes: a name, extra fields and a comment of 64 KiB each.
const MAX_HEADER_LEN: usize = 256 << 10;

const MAX_LINK_LEN: u64 = 4096;

pub(super) fn list(file: &FileRange, mut picker: TestPicker) -> io::Result<Listing> {
    let (mut tree, mut items, mut links) = (read_list(file)?, Vec::new(), Vec::new());
    for (name, node) in tree.nodes() {
        match node {
            Node::File(stored, _) => {
                items.extend(picker.offer(name, stored.clone(), Content::of_member).map(ListItem::Member));
            }
            Node::Symlink(_) => links.push(name.clone()),
        }
    }
    for name in links {
        items.extend(tree.follow(&name, &mut picker)?);
    }
    drop(tree);
    Ok(picker.finish()?.sorted_with(items))
}

fn read_list(file: &FileRange) -> io::Result<NameTree> {
    let (mut buffer, mut local_buffer) = (vec![0; MAX_HEADER_LEN], vec![0; MAX_HEADER_LEN]);
    let archive = ZipLocator::new()
        .locate_in_reader(file.clone(), &mut buffer, file.len())
        .map_err(|(_, error)| zip_error(error))?;
    check_limits(archive.entries_hint(), 0)?;
    let (mut entries, mut count) = (archive.entries(&mut buffer), 0);
    let mut tree = NameTree::default();
    let mut used = archive.directory_offset()..archive.directory_offset();
    while let Some(header) = entries.next_entry().map_err(zip_error)? {
        count += 1;
        used = used.start.min(header.local_header_offset())..end_of(&header);
        let entry = archive.get_entry(header.wayfinder()).map_err(zip_error)?;
        let local = entry.local_header(&mut local_buffer).map_err(zip_error)?;
        let (bytes, local_bytes) = (header.file_path().as_bytes(), local.file_path().as_bytes());
        let stored_name = unicode_name(bytes, header.extra_fields()).unwrap_or(bytes);
        let name = normalize(stored_name);
        // No checksum covers a name, and a damaged one would not be picked. But each name is stored twice.
        let local_name = unicode_name(local_bytes, local.extra_fields()).filter(|_| stored_name != bytes);
        if normalize(bytes) != normalize(local_bytes)
            || local_name.is_some_and(|local_name| normalize(local_name) != name)
        {
            return Err(damaged("a member has two names"));
        }
        let (start, end) = entry.compressed_data_range();
        let stored = file.part(start..end);
        let (len, member) = (stored.len(), ZipMember::new(&header, stored));
        let node = if is_named_as_folder(stored_name) && header.uncompressed_size_hint() == 0 {
            continue;
        } else if header.mode().is_symlink() {
            let mut target = Vec::new();
            member.open()?.take(MAX_LINK_LEN).read_to_end(&mut target)?;
            Node::Symlink(target)
        } else {
            Node::File((len, Storage::Zip(member)), start)
        };
        tree.add(&name, node)?;
    }
    bounds::check(&archive, used)?;
    // Some programs let the count of an ordinary zip run over.
    if count as u16 != archive.entries_hint() as u16 && archive.entries_hint() != u64::from(u16::MAX) {
        return Err(damaged("its list of members is not as long as it says"));
    }
    Ok(tree)
}

/// The Unicode Path field. It has a checksum of the plain name, in case a program has changed only that.
fn unicode_name<'a>(plain: &[u8], mut fields: ExtraFields<'a>) -> Option<&'a [u8]> {
    let (_, field) = fields.find(|&(id, _)| id == ExtraFieldId::INFO_ZIP_UNICODE_PATH)?;
    let name = field.strip_prefix(&[1])?.strip_prefix(&rawzip::crc32(plain).to_le_bytes())?;
    (!name.is_empty() && name.is_utf8()).then_some(name)
}

fn end_of(header: &ZipFileHeaderRecord) -> u64 {
    /// The length of the header's part before the name.
    const FIXED_LEN: usize = 46;
    let lens = [
        header.file_path().len(),
        header.extra_fields().remaining_bytes().len(),
        header.comment().as_bytes().len(),
    ];
    header.central_directory_offset() + (FIXED_LEN + lens.iter().sum::<usize>()) as u64
}

fn zip_error(error: rawzip::Error) -> io::Error {
    let message = error.to_string();
    match error.into_kind() {
        ErrorKind::IO(error) => as_damage(error),
        _ => damaged(message),
    }
}
