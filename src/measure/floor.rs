//! The least that a program can do and still look at every byte: count the `$` signs.

use std::io::{self, Read};

use crate::{
    compression::{FileRange, Format},
    input::{Access, Block, BufferPool, CaseLimit, Cut, Found, Input, Member, Sources},
    parallel::{Closed, Ordered, Outbox, Pool, Work},
};

const BLOCK: usize = 8 << 20;

/// Reads of this size stay in the cache.
const READ: usize = 256 << 10;

/// Which is faster depends on the kernel, so the floor is the best of them.
pub(super) const WAYS: [Access; 2] = [Access::Map, Access::Read];

/// For an archive this unpacks the text, as the solver must.
pub(super) fn count_dollars(sources: Sources, access: Access, pool: &Pool) -> io::Result<usize> {
    let list = move |submit: Outbox<Portion>| {
        let buffers = BufferPool::default();
        sources.walk(&mut |found| match found {
            Found::Open(_, input) => list_input(input, access, &buffers, submit),
            Found::Member(member) => submit(Portion::Member(member)),
            Found::Unread(_, error) => submit(Portion::Block(Err(error))),
            Found::Note(_) => Ok(()),
        })
    };
    Ordered::start(pool, || Counter(vec![0; READ]), list)?.sum()
}

fn list_input(
    input: Input,
    access: Access,
    buffers: &BufferPool,
    submit: Outbox<Portion>,
) -> Result<(), Closed> {
    if let (Some(file), Format::Plain, Access::Read) = (&input.file, input.format, access) {
        return (0..file.len())
            .step_by(BLOCK)
            .try_for_each(|start| submit(Portion::FileRange(file.part(start..start + BLOCK as u64))));
    }
    let (map, cut) =
        (input.map(access, None), Cut { span: 0..u64::MAX, block_len: BLOCK, limit: CaseLimit::default() });
    match input.into_text().and_then(|input| input.into_blocks(map, cut, buffers)) {
        Ok(blocks) => blocks.map(Portion::Block).try_for_each(submit),
        Err(error) => submit(Portion::Block(Err(error))),
    }
}

enum Portion {
    Block(io::Result<Block>),
    FileRange(FileRange),
    Member(Member),
}

struct Counter(Vec<u8>);

impl Counter {
    fn count(&mut self, job: Portion) -> io::Result<usize> {
        let count = |text: &[u8]| memchr::memchr_iter(b'$', text).count();
        let mut text: Box<dyn Read> = match job {
            Portion::FileRange(part) => Box::new(part),
            Portion::Member(member) => Box::new(member.open()?.into_stream()?),
            Portion::Block(block) => {
                let Some(chunk) = block?.into_chunk()? else { return Ok(0) };
                let dollars = count(&chunk.text()[chunk.range.clone()]);
                chunk.release(0);
                return Ok(dollars);
            }
        };
        let mut dollars = 0;
        while let len @ 1.. = text.read(&mut self.0)? {
            dollars += count(&self.0[..len]);
        }
        Ok(dollars)
    }
}

impl Work for Counter {
    type Job = Portion;
    type Part = io::Result<usize>;

    fn work(&mut self, job: Portion, send: Outbox<Self::Part>) -> Result<(), Closed> {
        send(self.count(job))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Pick;

    #[test]
    fn every_way_sees_every_byte() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.in");
        std::fs::write(&file, b"|-|\n$\n".repeat(1_500_000)).unwrap();
        for (way, path) in WAYS.into_iter().flat_map(|way| [(way, folder.path()), (way, &file)]) {
            let sources = Sources::list(&[path.into()], Pick::Inputs);
            assert_eq!(count_dollars(sources, way, &Pool::new(3.try_into().ok())).unwrap(), 1_500_000);
        }
    }
}
