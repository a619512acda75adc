//! A grid of at most 64 a side: one word a row, one word a column.

use fearless_simd::{prelude::*, u64x8};

use super::{
    Surroundings,
    cells::{self, Cells},
};
use crate::{
    bits::{CleanRows, transpose},
    puzzles::Size,
    text::Cell,
};

/// Lines of junk stand before and after the grid's own, so that no offset needs a bounds check.
const FIRST: usize = 64;

struct Plane {
    rows: [u64; 256],
    columns: [u64; 256],
}

pub(super) struct Packed {
    planes: Box<Cells<Plane>>,
    pub(super) size: Size,
}

impl Default for Packed {
    fn default() -> Self {
        let plane = || Plane { rows: [0; 256], columns: [0; 256] };
        Self {
            planes: Box::new(Cells { empty_or_robot: plane(), empty_or_fastbot: plane() }),
            size: Size::default(),
        }
    }
}

impl Packed {
    /// `None` if the grid is not clean, or has more than 64 rows.
    #[inline(always)]
    pub(super) fn pack<S: Simd>(&mut self, simd: S, rows: &mut CleanRows<S>) -> Option<View<'_, S>> {
        let Cells { empty_or_robot: first, empty_or_fastbot: second } = &mut *self.planes;
        first.rows[FIRST..FIRST + 64].fill(0);
        second.rows[FIRST..FIRST + 64].fill(0);
        let (mut row, mut hero) = (0, None);
        while !rows.finished() {
            if row == 64 {
                return None;
            }
            let mut line = [Cells::default()];
            cells::pack_row(simd, rows, row, &mut line, &mut hero)?;
            (first.rows[FIRST + row], second.rows[FIRST + row]) =
                (line[0].empty_or_robot, line[0].empty_or_fastbot);
            row += 1;
        }
        for plane in [first, second] {
            let columns = transpose(simd, plane.rows[FIRST..].first_chunk()?);
            plane.columns[FIRST..FIRST + 64].copy_from_slice(&columns);
        }

        self.size = Size { rows: row, cols: rows.width };
        let hero = hero?;
        let (row, col) = (hero.row as u64, hero.col as u64);
        let hero_bit = u64x8::load_array(simd, [col, row, 63 - col, 63 - row, col, row, 63 - col, 63 - row]);
        Some(View { planes: &self.planes, hero, hero_bit })
    }

    #[inline(always)]
    pub(super) fn count_where(&self, kind: impl Fn(Cells<u64>) -> u64) -> u64 {
        let Cells { empty_or_robot: first, empty_or_fastbot: second } = &*self.planes;
        let mut count = 0;
        for row in FIRST..FIRST + 64 {
            let cells = Cells { empty_or_robot: first.rows[row], empty_or_fastbot: second.rows[row] };
            count += u64::from(kind(cells).count_ones());
        }
        count
    }
}

pub(super) struct View<'a, S: Simd> {
    planes: &'a Cells<Plane>,
    hero: Cell,
    /// Where the hero stands in each lane's line, once the west and north lanes are mirrored.
    hero_bit: u64x8<S>,
}

impl<S: Simd> View<'_, S> {
    #[inline(always)]
    fn beside(&self, plane: &Plane, offset: usize) -> u64x8<S> {
        let simd = self.hero_bit.simd;
        let (row, col) = (FIRST + self.hero.row, FIRST + self.hero.col);
        let [above, below] = [plane.rows[(row - offset) % 256], plane.rows[(row + offset) % 256]];
        let [left, right] = [plane.columns[(col - offset) % 256], plane.columns[(col + offset) % 256]];
        let lines = u64x8::load_array(simd, [above, left, above, left, below, right, below, right]);
        // At offset 64 the lines are zero whatever the shift.
        (super::outwards(lines) >> self.hero_bit) >> (offset % 64) as u32
    }
}

impl<S: Simd> Surroundings<S> for View<'_, S> {
    const DIAGONALS_ARE_RIBS: bool = true;

    #[inline(always)]
    fn line(&mut self, offset: usize, _word: usize, _wanted: u64) -> Cells<u64x8<S>> {
        Cells {
            empty_or_robot: self.beside(&self.planes.empty_or_robot, offset),
            empty_or_fastbot: self.beside(&self.planes.empty_or_fastbot, offset),
        }
    }
}
