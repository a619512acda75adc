//! Whole zstd frames, BGZF blocks or xz blocks, which any thread can unpack.

use std::{io, ops::RangeInclusive};

use super::{MIN_JOB_TEXT_LEN, as_damage, damaged, xz::XzBlock};

/// Text that is still packed.
pub(crate) enum Packed {
    Frames(Frames),
    Xz(XzBlock),
}

impl Packed {
    pub(crate) fn max_text_len(&self) -> usize {
        match self {
            Self::Frames(frames) => frames.max_text_len,
            Self::Xz(block) => block.text_len(),
        }
    }

    /// Fills `text`, which has room for [`Self::max_text_len`], up to any damage. Returns the text's length, and the damage.
    pub(crate) fn unpack(self, text: &mut [u8]) -> (usize, io::Result<()>) {
        match self {
            Self::Frames(frames) => frames.unpack(text),
            Self::Xz(block) => block.unpack(text),
        }
    }
}

/// Unpacks one or more frames, and returns the length of their text.
type UnpackFrames = fn(&[u8], &mut [u8]) -> io::Result<usize>;

/// Short frames of zstd or BGZF that follow each other.
#[derive(Default)]
pub(crate) struct Frames {
    stored: Vec<u8>,
    /// Each frame's length, and what the format says of its text's length.
    lengths: Vec<(usize, RangeInclusive<usize>)>,
    min_text_len: usize,
    max_text_len: usize,
    unpack: Option<UnpackFrames>,
}

impl Frames {
    pub(super) fn push(&mut self, stored: &[u8], text_len: RangeInclusive<usize>, unpack: UnpackFrames) {
        self.stored.extend_from_slice(stored);
        self.min_text_len += text_len.start();
        self.max_text_len += text_len.end();
        self.lengths.push((stored.len(), text_len));
        self.unpack = Some(unpack);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    pub(super) fn is_worth_a_job(&self) -> bool {
        self.max_text_len.max(self.stored.len()) >= MIN_JOB_TEXT_LEN
    }

    pub(crate) fn max_text_len(&self) -> usize {
        self.max_text_len
    }

    /// Fills `text`, which has room for [`Self::max_text_len`], up to the first damaged frame. Returns the text's
    /// length, and the damage.
    pub(crate) fn unpack(&self, text: &mut [u8]) -> (usize, io::Result<()>) {
        let unpack = |stored: &[u8], text: &mut [u8], stated: &RangeInclusive<usize>| match self
            .unpack
            .map_or(Ok(0), |unpack| unpack(stored, &mut text[..*stated.end()]))
        {
            Ok(len) if stated.contains(&len) => Ok(len),
            Ok(_) => Err(damaged("a frame does not have its stated length")),
            Err(error) => Err(as_damage(error)),
        };
        // A decoder for each frame is slow where they are tiny, so that is only the way to find the damage.
        if let Ok(len) = unpack(&self.stored, text, &(self.min_text_len..=self.max_text_len)) {
            return (len, Ok(()));
        }
        let (mut start, mut filled) = (0, 0);
        let result = self.lengths.iter().try_for_each(|(len, stated)| {
            filled += unpack(&self.stored[start..][..*len], &mut text[filled..], stated)?;
            start += len;
            Ok(())
        });
        (filled, result)
    }
}
