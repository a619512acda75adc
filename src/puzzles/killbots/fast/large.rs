//! A grid of any size. Its columns are made 64×64 cells at a time, and only where an open rib leads.

use fearless_simd::{prelude::*, u64x8};

use super::{
    Surroundings,
    cells::{self, Cells},
};
use crate::{
    bits::{CleanRows, transpose},
    text::{Cell, MAX_SIDE},
};

/// Rows or columns of bits. Each has a word of junk before it, and the last has one after it.
#[derive(Default)]
struct Lines {
    words: Vec<Cells<u64>>,
    count: usize,
    len: usize,
}

impl Lines {
    #[inline(always)]
    fn stride(&self) -> usize {
        self.len.div_ceil(64) + 1
    }

    #[inline(always)]
    fn index(&self, line: usize, word: usize) -> usize {
        line * self.stride() + 1 + word
    }

    /// Makes room for one more line, and sets the junk round it.
    #[inline(always)]
    fn add_line(&mut self) -> &mut [Cells<u64>] {
        let (start, end) = (self.index(self.count, 0), self.index(self.count + 1, 0));
        if self.words.len() < end {
            self.words.resize(end, Cells::default());
        }
        self.count += 1;
        (self.words[start - 1], self.words[end - 1]) = Default::default();
        &mut self.words[start..end - 1]
    }

    /// The 64 cells before `end`, which is 1 to `len + 63`.
    #[inline(always)]
    fn window(&self, line: usize, end: usize) -> Cells<u64> {
        let at = line * self.stride() + end / 64;
        let (low, high) = (self.words[at], self.words[at + 1]);
        let join = |low: u64, high: u64| ((u128::from(high) << 64 | u128::from(low)) >> (end % 64)) as u64;
        Cells {
            empty_or_robot: join(low.empty_or_robot, high.empty_or_robot),
            empty_or_fastbot: join(low.empty_or_fastbot, high.empty_or_fastbot),
        }
    }
}

#[derive(Default)]
pub(super) struct Packed {
    rows: Lines,
    columns: Lines,
    /// Which blocks of `columns` hold this grid.
    turned: Vec<bool>,
}

impl Packed {
    /// `None` if the grid is not clean.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(&mut self, simd: S, rows: &mut CleanRows<S>) -> Option<View<'_, S>> {
        (self.rows.count, self.rows.len) = (0, rows.width);
        let mut hero = None;
        while !rows.finished() {
            let row = self.rows.count;
            if row == MAX_SIDE {
                return None;
            }
            for (word, cells) in self.rows.add_line().iter_mut().enumerate() {
                *cells = cells::pack(rows, row, word, &mut hero)?;
            }
            rows.advance()?;
        }

        (self.columns.count, self.columns.len) = (0, self.rows.count);
        for _ in 0..self.rows.len {
            self.columns.add_line();
        }
        self.turned.clear();
        self.turned.resize(self.rows.stride() * self.columns.stride(), false);
        Some(View { simd, hero: hero?, grid: self })
    }

    /// Makes sure that `columns` holds the block with this cell.
    #[inline(always)]
    fn turn<S: Simd>(&mut self, simd: S, row: usize, col: usize) {
        let (band, word) = (row / 64, col / 64);
        if !std::mem::replace(&mut self.turned[band * self.rows.stride() + word], true) {
            self.turn_block(simd, band, word);
        }
    }

    #[inline(never)]
    fn turn_block<S: Simd>(&mut self, simd: S, band: usize, word: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut first, mut second) = ([0; 64], [0; 64]);
                for row in 0..64.min(self.rows.count - band * 64) {
                    let cells = self.rows.words[self.rows.index(band * 64 + row, word)];
                    (first[row], second[row]) = (cells.empty_or_robot, cells.empty_or_fastbot);
                }
                let (first, second) = (transpose(simd, &first), transpose(simd, &second));
                for col in 0..64.min(self.columns.count - word * 64) {
                    let at = self.columns.index(word * 64 + col, band);
                    self.columns.words[at] =
                        Cells { empty_or_robot: first[col], empty_or_fastbot: second[col] };
                }
            },
        );
    }
}

pub(super) struct View<'a, S> {
    simd: S,
    hero: Cell,
    grid: &'a mut Packed,
}

impl<S: Simd> View<'_, S> {
    /// One lane of a line, not yet mirrored. `None` outside the grid.
    #[inline(always)]
    fn lane(&mut self, lane: usize, offset: usize, word: usize) -> Option<Cells<u64>> {
        let (vertical, backwards, far_side) = (lane & 1 != 0, lane & 2 != 0, lane & 4 != 0);
        let Cell { row, col } = self.hero;
        let (lines, across, along) =
            if vertical { (&self.grid.columns, col, row) } else { (&self.grid.rows, row, col) };
        let line = if far_side { across + offset } else { across.wrapping_sub(offset) };
        let distance = offset + word * 64;
        let nearest = if backwards { along.wrapping_sub(distance) } else { along + distance };
        if line >= lines.count || nearest >= lines.len {
            return None;
        }
        let end = if backwards { nearest + 1 } else { nearest + 64 };
        if !vertical {
            return Some(lines.window(line, end));
        }
        let last = end.min(lines.len) - 1;
        self.grid.turn(self.simd, end.saturating_sub(64), line);
        self.grid.turn(self.simd, last, line);
        Some(self.grid.columns.window(line, end))
    }
}

impl<S: Simd> Surroundings<S> for View<'_, S> {
    #[inline(always)]
    fn line(&mut self, offset: usize, word: usize, wanted: u64) -> Cells<u64x8<S>> {
        let (mut first, mut second) = ([0; 8], [0; 8]);
        // Written out, so that each lane's direction is a constant.
        macro_rules! read {
            ($($lane:literal)*) => {$(
                if wanted & 1 << $lane != 0 && let Some(cells) = self.lane($lane, offset, word) {
                    (first[$lane], second[$lane]) = (cells.empty_or_robot, cells.empty_or_fastbot);
                }
            )*};
        }
        read!(0 1 2 3 4 5 6 7);
        Cells {
            empty_or_robot: super::outwards(u64x8::load_array(self.simd, first)),
            empty_or_fastbot: super::outwards(u64x8::load_array(self.simd, second)),
        }
    }
}
