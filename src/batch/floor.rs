//! The floor of a benchmark: the least that a program can do and still look at every byte. It counts the `$` signs.

use std::{
    io::{self, BufRead, BufReader},
    iter,
    sync::Arc,
};

use crate::{
    compression::{FileRange, Format},
    input::{Block, Blocks, BufferPool, CaseLimit, Destination, Input, Member, ReadMode, Sources, WalkItem},
    parallel::{Closed, Feeder, Outbox, Pool, Window},
};

const BLOCK_LEN: usize = 8 << 20;

/// Reads of this size stay in the cache.
const READ_LEN: usize = 256 << 10;

/// Which is faster depends on the kernel, so the floor is the best of them.
pub const ACCESS_MODES: [ReadMode; 2] = [ReadMode::Map, ReadMode::Read];

/// Counts the `$` signs of all inputs. For an archive this unpacks the text, as the solver must.
pub fn count_dollars(sources: Sources, access: ReadMode, pool: &Pool) -> io::Result<usize> {
    let list = move |window: &Feeder<io::Result<usize>>| {
        let buffers = BufferPool::default();
        let submit = |job: CountJob| {
            window.submit(|outbox: Arc<Outbox<_>>| async move { outbox.send(job.count().await, 0) })
        };
        sources.walk(&mut |found| match found {
            WalkItem::Open(_, input) => list_input(input, access, &buffers, submit),
            WalkItem::Member(member) => submit(CountJob::Member(member)),
            WalkItem::Unread(_, error) => window.send(Err(error)),
            WalkItem::Note(_) => Ok(()),
        })
    };
    Window::with_reader(pool, list)?.sum()
}

fn list_input<'a>(
    input: Input<'a>,
    access: ReadMode,
    buffers: &BufferPool,
    submit: impl Fn(CountJob) -> Result<(), Closed>,
) -> Result<(), Closed> {
    if let (Some(file), Format::Plain, ReadMode::Read) = (&input.file, input.format, access) {
        return (0..file.len())
            .step_by(BLOCK_LEN)
            .try_for_each(|start| submit(CountJob::Range(file.part(start..start + BLOCK_LEN as u64))));
    }
    let cut = |input: Input<'a>| match input.map(access, None) {
        Some(map) => Ok(Blocks::of_map(map, 0..u64::MAX, BLOCK_LEN)),
        None => Blocks::of_stream(input, 0..u64::MAX, BLOCK_LEN, CaseLimit::default(), buffers),
    };
    match input.into_text().and_then(cut) {
        Ok(mut blocks) => iter::from_fn(|| blocks.next(Destination::OtherThread).transpose())
            .map(CountJob::Block)
            .try_for_each(submit),
        Err(error) => submit(CountJob::Block(Err(error))),
    }
}

enum CountJob {
    Block(io::Result<Block>),
    Range(FileRange),
    Member(Member),
}

impl CountJob {
    async fn count(self) -> io::Result<usize> {
        match self {
            Self::Range(range) => count_to_end(BufReader::with_capacity(READ_LEN, range)),
            Self::Member(member) => count_to_end(member.open()?.into_stream()?),
            Self::Block(block) => {
                let Some((chunk, damage)) = block?.into_chunk().await else {
                    return Err(io::Error::other("an earlier block has failed"));
                };
                let dollars = chunk.as_ref().map_or(0, |chunk| count(&chunk.text()[chunk.range.clone()]));
                chunk.inspect(|chunk| chunk.release(0));
                damage.map(|()| dollars)
            }
        }
    }
}

fn count(text: &[u8]) -> usize {
    memchr::memchr_iter(b'$', text).count()
}

fn count_to_end(mut text: impl BufRead) -> io::Result<usize> {
    let mut dollars = 0;
    while let bytes @ [_, ..] = text.fill_buf()? {
        let len = bytes.len();
        dollars += count(bytes);
        text.consume(len);
    }
    Ok(dollars)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internal::MemberFilter;

    #[test]
    fn every_way_sees_every_byte() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.in");
        std::fs::write(&file, b"|-|\n$\n".repeat(1_500_000)).unwrap();
        for (way, path) in ACCESS_MODES.into_iter().flat_map(|way| [(way, folder.path()), (way, &file)]) {
            let sources = Sources::list(&[path.into()], MemberFilter::Inputs);
            assert_eq!(count_dollars(sources, way, &Pool::new(3.try_into().ok())).unwrap(), 1_500_000);
        }
    }
}
