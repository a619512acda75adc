//! The packed rows or columns of a large grid, and walks over them.

use std::ops::RangeInclusive;

use super::cells::Cells;

/// Rows or columns of bits. Each has a word of junk before it, and the last has one after it.
#[derive(Default)]
pub(super) struct Lines {
    words: Vec<Cells<u64>>,
    pub(super) count: usize,
    pub(super) len: usize,
}

impl Lines {
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.len.div_ceil(64) + 1
    }

    #[inline(always)]
    fn index(&self, line: usize, word: usize) -> usize {
        line * self.stride() + 1 + word
    }

    /// All lines, with the junk between them.
    #[inline(always)]
    pub(super) fn words(&self) -> &[Cells<u64>] {
        &self.words[..self.count * self.stride()]
    }

    /// Makes room for one more line, and sets the junk round it.
    #[inline(always)]
    pub(super) fn add_line(&mut self) -> &mut [Cells<u64>] {
        let (start, end) = (self.index(self.count, 0), self.index(self.count + 1, 0));
        if self.words.len() < end {
            self.words.resize(end, Cells::default());
        }
        self.count += 1;
        (self.words[start - 1], self.words[end - 1]) = Default::default();
        &mut self.words[start..end - 1]
    }

    /// One word of each of the 64 lines of a band.
    #[inline(always)]
    pub(super) fn block(&mut self, band: usize, word: usize) -> impl Iterator<Item = &mut Cells<u64>> {
        let (start, stride, count) = (self.index(band * 64, word), self.stride(), self.count - band * 64);
        self.words[start..].iter_mut().step_by(stride).take(count.min(64))
    }

    /// The first 64 cells of a diagonal, with junk past the grid's edge.
    #[inline(always)]
    pub(super) fn diagonal(&self, lines: &Walk, along: &Walk) -> Cells<u64> {
        let mut cells = Cells::<u64>::default();
        for step in (0..lines.room.min(along.room).min(64)).rev() {
            let (word, bit) =
                (self.words[self.index(lines.at(step), along.at(step) / 64)], along.at(step) % 64);
            cells.empty_or_robot = cells.empty_or_robot << 1 | word.empty_or_robot >> bit & 1;
            cells.empty_or_fastbot = cells.empty_or_fastbot << 1 | word.empty_or_fastbot >> bit & 1;
        }
        cells
    }

    /// The 64 cells before `end`, which is 1 to `len + 63`.
    #[inline(always)]
    pub(super) fn window(&self, line: usize, end: usize) -> Cells<u64> {
        let at = line * self.stride() + end / 64;
        let &[low, high] = &self.words[at..at + 2] else { unreachable!() };
        let join = |low: u64, high: u64| ((u128::from(high) << 64 | u128::from(low)) >> (end % 64)) as u64;
        Cells {
            empty_or_robot: join(low.empty_or_robot, high.empty_or_robot),
            empty_or_fastbot: join(low.empty_or_fastbot, high.empty_or_fastbot),
        }
    }
}

/// Rows or columns that lead away from the hero.
pub(super) struct Walk {
    first: usize,
    step: isize,
    /// How many lie inside the grid.
    pub(super) room: usize,
}

impl Walk {
    #[inline(always)]
    pub(super) fn new(hero: usize, distance: usize, rising: bool, len: usize) -> Option<Self> {
        let first = if rising { hero + distance } else { hero.wrapping_sub(distance) };
        (first < len).then(|| match rising {
            true => Self { first, step: 1, room: len - first },
            false => Self { first, step: -1, room: first + 1 },
        })
    }

    #[inline(always)]
    pub(super) fn at(&self, steps: usize) -> usize {
        self.first.wrapping_add_signed(self.step * steps as isize)
    }

    #[inline(always)]
    pub(super) fn span(&self, count: usize) -> RangeInclusive<usize> {
        self.first.min(self.at(count - 1))..=self.first.max(self.at(count - 1))
    }
}
