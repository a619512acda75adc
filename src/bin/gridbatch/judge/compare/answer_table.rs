//! Holds any number of right answers in bounded memory, until their records come.

use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::RightAnswer;

/// Answers past this many bytes go to a temporary file.
const MAX_MEMORY_LEN: usize = 16 << 20;

/// Records in the input's order load each page once. Records in any other order may load a page each, so it is short.
const SLOTS_PER_PAGE: u64 = 128;

type Slot = [u8; 8];

/// A list of answers, of which each can be taken once.
pub(super) struct AnswerTable {
    pages: SpooledTempFile,
    len: u64,
    /// One page is in hand. It is written back when another is needed.
    page: [Slot; SLOTS_PER_PAGE as usize],
    page_index: u64,
}

impl AnswerTable {
    pub(super) fn new() -> Self {
        Self::with_memory(MAX_MEMORY_LEN)
    }

    fn with_memory(max_len: usize) -> Self {
        Self { pages: SpooledTempFile::new(max_len), len: 0, page: [encode(None); _], page_index: 0 }
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn push(&mut self, answer: RightAnswer) -> io::Result<()> {
        *self.slot(self.len)? = encode(Some(answer));
        self.len += 1;
        Ok(())
    }

    /// Returns `None` if this answer has been taken before.
    pub(super) fn take(&mut self, index: u64) -> io::Result<Option<RightAnswer>> {
        assert!(index < self.len);
        Ok(decode(std::mem::replace(self.slot(index)?, encode(None))))
    }

    fn slot(&mut self, index: u64) -> io::Result<&mut Slot> {
        if index / SLOTS_PER_PAGE != self.page_index {
            self.load(index / SLOTS_PER_PAGE).map_err(|error| {
                io::Error::other(format!("cannot keep the right answers in a temporary file: {error}"))
            })?;
        }
        Ok(&mut self.page[(index % SLOTS_PER_PAGE) as usize])
    }

    fn load(&mut self, page_index: u64) -> io::Result<()> {
        let start = |page_index| SeekFrom::Start(page_index * SLOTS_PER_PAGE * size_of::<Slot>() as u64);
        self.pages.seek(start(self.page_index))?;
        self.pages.write_all(self.page.as_flattened())?;
        if page_index * SLOTS_PER_PAGE < self.len {
            self.pages.seek(start(page_index))?;
            self.pages.read_exact(self.page.as_flattened_mut())?;
        }
        self.page_index = page_index;
        Ok(())
    }
}

fn encode(answer: Option<RightAnswer>) -> Slot {
    u64::to_ne_bytes(match answer {
        None => 0,
        Some(RightAnswer::Error) => 1,
        Some(RightAnswer::Number(number)) => number + 2,
    })
}

fn decode(slot: Slot) -> Option<RightAnswer> {
    match u64::from_ne_bytes(slot) {
        0 => None,
        1 => Some(RightAnswer::Error),
        code => Some(RightAnswer::Number(code - 2)),
    }
}

#[cfg(test)]
mod tests {
    use gridbatch::internal::Rng;

    use super::*;

    #[test]
    fn it_acts_like_a_vector_in_memory_and_in_a_file() {
        for max_len in [0, 3000, MAX_MEMORY_LEN] {
            let (mut table, mut plain) = (AnswerTable::with_memory(max_len), Vec::new());
            let mut rng = Rng::new(1, 0);
            for _ in 0..2000 {
                let answer = [RightAnswer::Error, 0.into(), (rng.below(1 << 30) as u64).into()][rng.below(3)];
                table.push(answer).unwrap();
                plain.push(Some(answer));
                let index = rng.below(plain.len());
                assert_eq!(table.take(index as u64).unwrap(), plain[index].take());
            }
            assert_eq!(Vec::from_iter((0..table.len()).map(|index| table.take(index).unwrap())), plain);
        }
    }
}
