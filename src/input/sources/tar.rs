//! The members of a tar, in one pass and in their stored order.

use std::{
    cell::Cell,
    io::{self, BufRead, Read},
    ops::Range,
};

use tar::{Archive, EntryType};

use super::{
    Found, Stop, Visit,
    links::Links,
    member::Storage,
    pick::{Picker, tidy},
};
use crate::{
    compression::{FileRange, Format, Stream, TAR_BLOCK, as_damage, damaged},
    input::Input,
};

/// A member up to this size is read into memory, and solved while the walk goes on.
const SMALL: u64 = 1 << 20;

/// So much of the first members stays in memory, for links to them.
const KEPT: u64 = 16 << 20;

/// The headers of one member are held in memory.
const LONGEST_HEADERS: u64 = 1 << 20;

const GONE: &str = "its text has gone by, and a pipe cannot be read twice: save the tar as a file, or pick the file itself with --glob";

/// A member that is read a second time.
#[derive(Clone)]
pub(super) struct TarMember {
    tar: FileRange,
    range: Range<u64>,
}

pub(super) fn walk(input: Input, mut picker: Picker, visit: Visit) -> Result<(), Stop> {
    let allowed = Cell::new(0);
    let mut archive = Archive::new(Limited(input.stream, &allowed));
    let mut entries = archive.entries()?;
    let (mut links, mut later, mut room) = (Links::default(), Vec::new(), KEPT);
    loop {
        allowed.set(LONGEST_HEADERS);
        let Some(mut entry) = entries.next().transpose().map_err(as_damage)? else { break };
        allowed.set(u64::MAX);
        let (name, len) = (tidy(&entry.path_bytes()), entry.size());
        let target = entry.link_name_bytes().unwrap_or_default().into_owned();
        match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse
                if !entry.path_bytes().ends_with(b"/") =>
            {
                let range = entry.raw_file_position()..entry.raw_file_position().saturating_add(len);
                let mut storage = input
                    .file
                    .clone()
                    .map_or(Storage::Nowhere(GONE), |tar| Storage::Tar(TarMember { tar, range }));
                let (is_picked, mut text) = (picker.takes(&name), FullLength((&mut entry).take(len)));
                if len <= SMALL && (is_picked || len <= room) {
                    let mut bytes = vec![0; len as usize];
                    text.read_exact(&mut bytes)?;
                    let in_memory = Storage::Memory(bytes.into());
                    if is_picked {
                        visit(Found::Member(picker.member(&name, (len, in_memory.clone()))))?;
                    }
                    if let Some(left) = room.checked_sub(len) {
                        (room, storage) = (left, in_memory);
                    }
                } else if is_picked {
                    visit(Found::Open(picker.name(&name), Input::new(Stream::new(text), None)?))?;
                }
                links.add_file(name, (len, storage))?;
            }
            kind @ (EntryType::Link | EntryType::Symlink) => {
                // A hard link names its target from the archive's top.
                let to_top =
                    if kind.is_hard_link() { name.iter().filter(|&&byte| byte == b'/').count() } else { 0 };
                let target = if kind.is_hard_link() {
                    [b"../".repeat(to_top), tidy(&target)].concat()
                } else {
                    target
                };
                links.add_link(name.clone(), target)?;
                match links.file(&name) {
                    Some(_) => links.follow(&name, &mut picker)?.into_iter().try_for_each(&mut *visit)?,
                    None => later.push(name),
                }
            }
            _ => {}
        }
        io::copy(&mut entry, &mut io::sink()).map_err(as_damage)?;
    }
    check_end(archive.into_inner().0)?;

    for name in later {
        links.follow(&name, &mut picker)?.into_iter().try_for_each(&mut *visit)?;
    }
    let only = picker.finish()?.and_then(|only| Some(picker.member(only, links.file(only)?)));
    Ok(only.map(Found::Member).into_iter().try_for_each(visit)?)
}

/// The walk ends at a block of zeros, or at the end of the file. A second such block must follow, and nothing else.
fn check_end(mut rest: Stream) -> io::Result<()> {
    let mut zeros = 0;
    while let bytes @ [_, ..] = rest.fill_buf()? {
        if bytes.iter().any(|&byte| byte != 0) {
            return Err(damaged("more follows the end of the tar; were two of them joined?"));
        }
        let len = bytes.len();
        rest.consume(len);
        zeros += len;
    }
    if zeros < TAR_BLOCK { Err(damaged("the tar's end blocks are missing")) } else { Ok(()) }
}

impl TarMember {
    pub(super) fn open(&self) -> io::Result<Stream<'static>> {
        let Input { mut stream, format, .. } = Input::of_range(self.tar.clone())?;
        if format == Format::Tar {
            return Ok(Stream::new(self.tar.part(self.range.clone())));
        }
        io::copy(&mut stream.by_ref().take(self.range.start), &mut io::sink())?;
        Ok(Stream::new(FullLength(stream.take(self.range.end - self.range.start))))
    }
}

/// Fails if the text ends before its stated length.
struct FullLength<R>(io::Take<R>);

impl<R: Read> Read for FullLength<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer).map_err(as_damage)? {
            0 if self.0.limit() > 0 => Err(damaged("it ends inside a member")),
            read => Ok(read),
        }
    }
}

/// Fails once it has given as many bytes as are allowed.
struct Limited<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.set(
            self.1.get().checked_sub(read as u64).ok_or_else(|| damaged("a member's header is too long"))?,
        );
        Ok(read)
    }
}
