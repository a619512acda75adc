//! A grid of any size. Its columns are made 64×64 cells at a time, and only where an open rib leads.

use std::ops::RangeInclusive;

use fearless_simd::{prelude::*, u64x8};

use super::{
    Surroundings,
    cells::{self, Cells},
    file::File,
    lines::{Lines, Walk},
};
use crate::{
    bits::{CleanRows, ones, transpose},
    puzzles::Size,
    text::{Cell, MAX_SIDE},
};

#[derive(Default)]
pub(super) struct Packed {
    rows: Lines,
    columns: Lines,
    /// Which blocks of `columns` hold this grid.
    turned: Vec<bool>,
    runs: Vec<Run>,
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
            cells::pack_row(simd, rows, row, self.rows.add_line(), &mut hero)?;
        }

        (self.columns.count, self.columns.len) = (0, self.rows.count);
        for _ in 0..self.rows.len {
            self.columns.add_line();
        }
        self.turned.clear();
        self.turned.resize(self.rows.stride() * self.columns.stride(), false);
        Some(View { simd, hero: hero?, grid: self })
    }

    pub(super) fn size(&self) -> Size {
        Size { rows: self.rows.count, cols: self.rows.len }
    }

    #[inline(always)]
    pub(super) fn count_where(&self, kind: impl Fn(Cells<u64>) -> u64) -> u64 {
        let mut count = 0;
        for &cells in self.rows.words() {
            count += u64::from(kind(cells).count_ones());
        }
        count
    }

    /// Makes sure that `columns` holds these cells.
    #[inline(always)]
    fn turn<S: Simd>(&mut self, simd: S, rows: RangeInclusive<usize>, cols: RangeInclusive<usize>) {
        for band in rows.start() / 64..rows.end() / 64 + 1 {
            for word in cols.start() / 64..cols.end() / 64 + 1 {
                if !std::mem::replace(&mut self.turned[band * self.rows.stride() + word], true) {
                    self.turn_block(simd, band, word);
                }
            }
        }
    }

    #[inline(always)]
    fn turn_block<S: Simd>(&mut self, simd: S, band: usize, word: usize) {
        let (mut first, mut second) = ([0; 64], [0; 64]);
        for (row, cells) in self.rows.block(band, word).enumerate() {
            (first[row], second[row]) = (cells.empty_or_robot, cells.empty_or_fastbot);
        }
        let (first, second) = (transpose(simd, &first), transpose(simd, &second));
        for (col, cells) in self.columns.block(word, band).enumerate() {
            *cells = Cells { empty_or_robot: first[col], empty_or_fastbot: second[col] };
        }
    }
}

/// How many offsets are gathered at once. A lane's bounds are then worked out once for all of them.
const RUN: usize = 16;

/// One stretch's lines at `RUN` offsets, not yet mirrored.
type Run = [Cells<[u64; 8]>; RUN];

pub(super) struct View<'a, S> {
    simd: S,
    hero: Cell,
    grid: &'a mut Packed,
}

impl<S: Simd> View<'_, S> {
    /// A main diagonal is a single file, and often delivers bots long after junk has closed the axes.
    #[inline(always)]
    pub(super) fn diagonal_arrivals(&self) -> u64 {
        let mut arrivals = 0;
        for (down, right) in [(false, false), (false, true), (true, false), (true, true)] {
            let (grid, mut file) = (&self.grid.rows, File::default());
            for word in 0.. {
                let Some(rows) = Walk::new(self.hero.row, word * 64, down, grid.count) else { break };
                let Some(cols) = Walk::new(self.hero.col, word * 64, right, grid.len) else { break };
                let cells = grid.diagonal(&rows, &cols);
                let reach = cells.junk().wrapping_sub(1) & !cells.junk();
                if file.extend(word, cells.robots() & reach, cells.fastbots() & reach).is_break()
                    || reach != !0
                {
                    break;
                }
            }
            arrivals += file.arrivals;
        }
        arrivals
    }

    #[inline(never)]
    fn gather(&mut self, offset: usize, word: usize, wanted: u64) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                if self.grid.runs.len() <= word {
                    self.grid.runs.resize(word + 1, Run::default());
                }
                self.grid.runs[word] = Run::default();
                for lane in ones(wanted) {
                    self.gather_lane(lane % 8, offset, word);
                }
            },
        );
    }

    /// Leaves junk where the lane is outside the grid.
    #[inline(always)]
    fn gather_lane(&mut self, lane: usize, offset: usize, word: usize) {
        let (vertical, backwards, far_side) = (lane & 1 != 0, lane & 2 != 0, lane & 4 != 0);
        let Cell { row, col } = self.hero;
        let (lines, across, along) =
            if vertical { (&self.grid.columns, col, row) } else { (&self.grid.rows, row, col) };
        let Some(line) = Walk::new(across, offset, far_side, lines.count) else { return };
        let Some(nearest) = Walk::new(along, offset + word * 64, !backwards, lines.len) else { return };
        let count = line.room.min(nearest.room).min(RUN);
        let to_end = if backwards { 1 } else { 64 };
        if vertical {
            let (first, last) = nearest.span(count).into_inner();
            let rows = (first + to_end).saturating_sub(64)..=(last + to_end).min(lines.len) - 1;
            self.grid.turn(self.simd, rows, line.span(count));
        }

        let lines = if vertical { &self.grid.columns } else { &self.grid.rows };
        for (step, gathered) in self.grid.runs[word][..count].iter_mut().enumerate() {
            let cells = lines.window(line.at(step), nearest.at(step) + to_end);
            gathered.empty_or_robot[lane] = cells.empty_or_robot;
            gathered.empty_or_fastbot[lane] = cells.empty_or_fastbot;
        }
    }
}

impl<S: Simd> Surroundings<S> for View<'_, S> {
    const DIAGONALS_ARE_RIBS: bool = false;

    #[inline(always)]
    fn line(&mut self, offset: usize, word: usize, wanted: u64) -> Cells<u64x8<S>> {
        if offset.is_multiple_of(RUN) {
            self.gather(offset, word, wanted);
        }
        let cells = &self.grid.runs[word][offset % RUN];
        Cells {
            empty_or_robot: super::outwards(u64x8::load_array_ref(self.simd, &cells.empty_or_robot)),
            empty_or_fastbot: super::outwards(u64x8::load_array_ref(self.simd, &cells.empty_or_fastbot)),
        }
    }
}
