//! The least that a program can do and still look at every byte: count the `$` signs.

use std::io;

use super::Subject;
use crate::{
    batch::ordered::{Closed, Ordered, Outbox, Work},
    input::Chunk,
};

/// A way to count on so many threads. `None` where it does not apply.
type Way = fn(&Subject, usize) -> io::Result<Option<usize>>;

/// Which is faster depends on the kernel, so the floor is the best of them.
pub(super) const WAYS: &[Way] = &[
    mapped,
    #[cfg(unix)]
    copied,
];

/// For an archive this unpacks the text, as the solver must.
fn mapped(subject: &Subject, threads: usize) -> io::Result<Option<usize>> {
    let input = subject.input()?;
    let (is_small, chunks) = (input.is_small(), input.into_chunks(8 << 20)?);
    let counts = if is_small {
        Ordered::at_once(chunks, Counter)
    } else {
        Ordered::spawn(chunks, threads, || Counter)?
    };
    counts.sum::<io::Result<usize>>().map(Some)
}

struct Counter;

impl Work for Counter {
    type Job = io::Result<Chunk>;
    type Part = io::Result<usize>;

    fn work(&mut self, chunk: Self::Job, send: Outbox<Self::Part>) -> Result<(), Closed> {
        send(chunk.map(|chunk| {
            chunk.map_in();
            let dollars = count(&chunk.text()[chunk.range.clone()]);
            chunk.release(0);
            dollars
        }))
    }
}

/// Reads into buffers that stay in the cache.
#[cfg(unix)]
fn copied(subject: &Subject, threads: usize) -> io::Result<Option<usize>> {
    use std::{
        os::unix::fs::FileExt,
        sync::atomic::{AtomicU64, Ordering},
    };

    const BUFFER: u64 = 256 << 10;

    if subject.input()?.why_unseekable().is_some() {
        return Ok(None);
    }
    let next = AtomicU64::new(0);
    let read_on = |_: rayon::BroadcastContext| {
        let (mut buffer, mut dollars) = (vec![0; BUFFER as usize], 0);
        loop {
            match subject.file.read_at(&mut buffer, next.fetch_add(BUFFER, Ordering::Relaxed))? {
                0 => return Ok(dollars),
                len => dollars += count(&buffer[..len]),
            }
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
    pool.broadcast(read_on).into_iter().sum::<io::Result<usize>>().map(Some)
}

fn count(text: &[u8]) -> usize {
    memchr::memchr_iter(b'$', text).count()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn every_way_sees_every_byte() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&b"|-|\n$\n".repeat(1_500_000)).unwrap();
        let subject = Subject { file: &file, puzzle: None, simd: Default::default() };
        for way in WAYS {
            assert_eq!(way(&subject, 3).unwrap(), Some(1_500_000));
        }
    }
}
