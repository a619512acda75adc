//! The members of a tar, in one pass and in their stored order.

mod headers;

use std::{
    io::{self, Read},
    sync::Arc,
};

use self::headers::{Entry, Headers, Kind};
use super::{
    content::{Content, LONGEST_HEAD},
    found::{Stop, Visit, WalkItem},
    listing::Listing,
    member::{FullLength, Member, Storage, TarMember},
    picker::Picker,
    tree::{Node, Tree},
};
use crate::{compression::Stream, input::Input};

/// A member up to this size is read into memory, and solved while the walk goes on.
const SMALL: u64 = 1 << 20;

/// So much of the first members stays in memory, for links to them.
const KEPT: u64 = 16 << 20;

const GONE: &str = "its text has gone by, and a pipe cannot be read twice: save the tar as a file, or pick the file itself with --glob";

/// Visits the members as they come. The listing has those that only the end of the tar could tell.
pub(super) fn walk(input: Input, mut picker: Picker, visit: Visit) -> Result<Listing, Stop> {
    let mut tar = Headers { stream: input.stream, position: 0 };
    let (mut tree, mut later, mut room) = (Tree::default(), Vec::new(), KEPT);
    while let Some(Entry { name, kind, len }) = tar.next()? {
        let (start, mut unread) = (tar.position, len);
        let node = match kind {
            Kind::Nothing => None,
            Kind::HardLink(target) => Some(tree.hard_link(&target)),
            Kind::Symlink(target) => Some(Node::Symlink(target)),
            Kind::Special => Some(Node::File((0, Storage::Special), start)),
            Kind::Unreadable(why) => Some(Node::File((0, Storage::Nowhere(why)), start)),
            Kind::File if tree.has(&name) => Some(Node::File((0, Storage::Twice), start)),
            Kind::File => {
                let small =
                    (len <= SMALL).then(|| tar.stream.peek(len as usize).get(..len as usize)).flatten();
                let in_memory = small.map(|text| Storage::Memory(Arc::from(text)));
                let storage = match (&in_memory, input.file.clone()) {
                    (Some(in_memory), _) if len <= room => {
                        room -= len;
                        in_memory.clone()
                    }
                    (_, Some(tar)) => {
                        Storage::Tar(TarMember { tar, range: start..start.saturating_add(len) })
                    }
                    (_, None) => Storage::Nowhere(GONE),
                };
                tree.add(&name, Node::File((len, storage.clone()), start))?;
                match (picker.offer(&name, (len, storage), |it| look(it, &mut tar.stream)), in_memory) {
                    (Some(member), Some(storage)) => visit(WalkItem::Member(Member { storage, ..member }))?,
                    (Some(member), None) => {
                        let mut text = FullLength(tar.stream.by_ref().take(len));
                        visit(WalkItem::Open(member.name, Input::new(Stream::new(&mut text), None)?))?;
                        unread = text.0.limit();
                    }
                    (None, _) => {}
                }
                None
            }
        };
        tar.pass(len, unread)?;
        if let Some(node) = node
            && tree.add(&name, node)?
        {
            match tree.file(&name) {
                Some(_) => tree
                    .follow(&name, &mut picker)?
                    .into_iter()
                    .map(WalkItem::from)
                    .try_for_each(&mut *visit)?,
                None => later.push(name),
            }
        }
    }
    for name in later {
        tree.follow(&name, &mut picker)?.into_iter().map(WalkItem::from).try_for_each(&mut *visit)?;
    }
    Ok(picker.finish()?)
}

/// Looks at the member's bytes, which come next, and leaves them in the stream.
fn look(member: &Member, stream: &mut Stream) -> Content {
    // UTF-16 takes two bytes for one.
    let ahead = Peeking { stream, at: 0 }.take(member.len.min(2 * LONGEST_HEAD as u64 + 2));
    Content::of(member, Input::new(Stream::of_len(ahead, member.len), None))
}

struct Peeking<'a, 's> {
    stream: &'a mut Stream<'s>,
    at: usize,
}

impl Read for Peeking<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = (&self.stream.peek(self.at + 1)[self.at..]).read(buffer)?;
        self.at += read;
        Ok(read)
    }
}
