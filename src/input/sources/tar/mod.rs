//! Walks the members of a tar, in one pass and in their stored order.

mod headers;

use std::{
    io::{self, Read},
    sync::Arc,
};

use self::headers::{Entry, EntryKind, HeaderReader};
use super::{
    content::{Content, MAX_HEAD_LEN},
    item::{Visit, WalkError, WalkItem},
    listing::Listing,
    member::{ExactLenReader, Member, Storage, TarMember},
    picker::TestPicker,
    tree::{NameTree, Node},
};
use crate::{compression::Stream, input::Input};

/// A member up to this size is read into memory, and solved while the walk goes on.
const MAX_SMALL_MEMBER_LEN: u64 = 1 << 20;

/// This many bytes of the first members stay in memory, for links to them.
const MAX_KEPT_LEN: u64 = 16 << 20;

const ALREADY_PASSED: &str = "its text has gone by, and a pipe cannot be read twice: save the tar as a file, or pick the file itself with --glob";

/// Visits the members as they come. The listing has those that only the end of the tar could tell.
pub(super) fn walk(input: Input, mut picker: TestPicker, visit: Visit) -> Result<Listing, WalkError> {
    let mut tar = HeaderReader { stream: input.stream, position: 0 };
    let (mut tree, mut pending_links, mut keep_budget) = (NameTree::default(), Vec::new(), MAX_KEPT_LEN);
    while let Some(Entry { name, kind, len }) = tar.next()? {
        let (start, mut unread) = (tar.position, len);
        let node = match kind {
            EntryKind::Nothing => None,
            EntryKind::HardLink(target) => Some(tree.hard_link(&target)),
            EntryKind::Symlink(target) => Some(Node::Symlink(target)),
            EntryKind::Special => Some(Node::File((0, Storage::Special), start)),
            EntryKind::Unreadable(why) => Some(Node::File((0, Storage::Unreadable(why)), start)),
            EntryKind::File if tree.has(&name) => Some(Node::File((0, Storage::Duplicate), start)),
            EntryKind::File => {
                let small = (len <= MAX_SMALL_MEMBER_LEN)
                    .then(|| tar.stream.peek(len as usize).get(..len as usize))
                    .flatten();
                let in_memory = small.map(|text| Storage::Memory(Arc::from(text)));
                let storage = match (&in_memory, input.file.clone()) {
                    (Some(in_memory), _) if len <= keep_budget => {
                        keep_budget -= len;
                        in_memory.clone()
                    }
                    (_, Some(tar)) => {
                        Storage::Tar(TarMember { tar, range: start..start.saturating_add(len) })
                    }
                    (_, None) => Storage::Unreadable(ALREADY_PASSED),
                };
                tree.add(&name, Node::File((len, storage.clone()), start))?;
                match (picker.offer(&name, (len, storage), |it| sniff(it, &mut tar.stream)), in_memory) {
                    (Some(member), Some(storage)) => visit(WalkItem::Member(Member { storage, ..member }))?,
                    (Some(member), None) => {
                        let mut text = ExactLenReader(tar.stream.by_ref().take(len));
                        visit(WalkItem::Open(member.name, Input::new(Stream::new(&mut text), None)?))?;
                        unread = text.0.limit();
                    }
                    (None, _) => {}
                }
                None
            }
        };
        tar.skip(len, unread)?;
        if let Some(node) = node
            && tree.add(&name, node)?
        {
            match tree.file(&name) {
                Some(_) => tree
                    .follow(&name, &mut picker)?
                    .into_iter()
                    .map(WalkItem::from)
                    .try_for_each(&mut *visit)?,
                None => pending_links.push(name),
            }
        }
    }
    for name in pending_links {
        tree.follow(&name, &mut picker)?.into_iter().map(WalkItem::from).try_for_each(&mut *visit)?;
    }
    Ok(picker.finish()?)
}

/// Looks at the member's bytes, which come next, and leaves them in the stream.
fn sniff(member: &Member, stream: &mut Stream) -> Content {
    // UTF-16 takes two stored bytes for each byte of text.
    let ahead = PeekReader { stream, at: 0 }.take(member.len.min(2 * MAX_HEAD_LEN as u64 + 2));
    Content::of(member, Input::new(Stream::of_len(ahead, member.len), None))
}

struct PeekReader<'a, 's> {
    stream: &'a mut Stream<'s>,
    at: usize,
}

impl Read for PeekReader<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = (&self.stream.peek(self.at + 1)[self.at..]).read(buffer)?;
        self.at += read;
        Ok(read)
    }
}
