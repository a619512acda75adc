//! A grid of at most 64 a side: a row is one word, and so is a column. One stretch, in registers, holds the whole game.
//!
//! Its bit 0 is the hero's cell, and the ribs that join there are the main diagonals.

use fearless_simd::{prelude::*, u64x4, u64x8};

use super::{
    cells::{self, ALL_JUNK},
    lines::Lines,
    ribs::WaitingRobots,
    stretch::{self, AxisStretch, RibCells, StretchEnds},
};
use crate::{
    bits::{
        NarrowRows, any,
        pairs::{self, HALF_BLOCK, WordPair},
    },
    text::Cell,
};

pub(super) const MAX_SIDE: usize = 64;

/// The grid's lines have this many others before and after them, so that no offset needs a bounds check. The nearest
/// two are junk. That closes the ribs, so it does not matter what the others hold.
const MARGIN: usize = MAX_SIDE;

#[repr(C)]
pub(super) struct SmallGrid<S: Simd> {
    rows: [WordPair; MAX_SIDE + 2 * MARGIN],
    columns: [WordPair; MAX_SIDE + 2 * MARGIN],
    queue: [WaitingRobots<S>; MAX_SIDE],
}

impl<S: Simd> SmallGrid<S> {
    pub(super) fn new(simd: S) -> Self {
        Self { rows: [ALL_JUNK; _], columns: [ALL_JUNK; _], queue: [WaitingRobots::nobody(simd); _] }
    }

    #[inline(always)]
    pub(super) fn fill_from_bands(&mut self, narrow: &NarrowRows<S>) {
        // This copies as many rows as are transposed anyway, which is easier to predict than the grid's own number.
        let rows = if narrow.has_row(HALF_BLOCK) { MAX_SIDE } else { HALF_BLOCK };
        for (band, rows) in self.rows[MARGIN..][..rows].as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let [first, second] = narrow.band(band);
            let (upper, lower) = rows.as_flattened_mut().split_at_mut(8);
            first.zip_low(second).store_slice(upper);
            first.zip_high(second).store_slice(lower);
        }
    }

    #[inline(always)]
    pub(super) fn fill_from_lines(&mut self, rows: &Lines) {
        for (row, pair) in self.rows[MARGIN..][..rows.count].iter_mut().enumerate() {
            *pair = rows.word(row, 0);
        }
    }

    /// How many bots reach the hero, once `height` rows are filled.
    #[inline(always)]
    pub(super) fn play(&mut self, simd: S, height: usize, hero: Cell) -> u64 {
        debug_assert!(hero.row < height && height <= MAX_SIDE && hero.col < MAX_SIDE);
        let Self { rows, columns, queue } = self;
        pairs::transpose(simd, height, |row| rows[MARGIN + row], |col, pair| columns[MARGIN + col] = pair);
        rows[MARGIN + height] = ALL_JUNK;

        let (row, col) = (hero.row as u64, hero.col as u64);
        let hero_bit = stretch::both_sides(u64x4::load_array(simd, [col, 63 - col, row, 63 - row]));
        let view = HeroView { rows: around(rows, hero.row), columns: around(columns, hero.col), hero_bit };
        let mut stretch = AxisStretch::new(view.line(0), u64x4::splat(simd, !0));
        // East and west bring the main diagonals, so south and north must not.
        stretch.ribs.open &= stretch::both_sides(u64x4::load_array(simd, [!0, !0, !HERO, !HERO]));

        let mut arrivals =
            Arrivals { along_axes: u64x4::splat(simd, 0), along_diagonals: u64x8::splat(simd, 0) };
        // The loops go by the reach of one turn ago. Their ends, which the CPU cannot guess, are then known sooner.
        let mut reach = stretch.ribs_in_reach();
        while any(stretch.ribs.open & reach) {
            reach = stretch.ribs_in_reach();
            let offset = stretch.ribs.next_offset();
            stretch.turn(Some([view.line(offset), view.line(offset + 1)]), queue, &mut arrivals);
        }
        while any(stretch.ribs.busy() & reach) {
            reach = stretch.ribs_in_reach();
            stretch.turn(None, queue, &mut arrivals);
        }
        arrivals.along_axes.reduce_sum()
            + arrivals.along_diagonals.reduce_sum()
            + stretch::finish(&[stretch], 0)
    }
}

/// The lines of one plane pair, with the hero's line in the middle.
type LinesAroundHero = [WordPair; 2 * MARGIN + 1];

#[inline(always)]
fn around(lines: &[WordPair], hero: usize) -> &LinesAroundHero {
    lines[hero..].first_chunk().expect("the hero is inside the grid")
}

struct HeroView<'a, S: Simd> {
    rows: &'a LinesAroundHero,
    columns: &'a LinesAroundHero,
    /// Where the hero stands in each lane's line, once the west and north lanes are mirrored.
    hero_bit: u64x8<S>,
}

impl<S: Simd> HeroView<'_, S> {
    #[inline(always)]
    fn line(&self, offset: usize) -> RibCells<S> {
        let Self { rows, columns, hero_bit } = *self;
        let [above, left] = [rows[MARGIN - offset], columns[MARGIN - offset]];
        let [below, right] = [rows[MARGIN + offset], columns[MARGIN + offset]];
        let lines = pairs::join(hero_bit.simd, [above, left, below, right]);
        let [first, second] = cells::outwards(lines, lines);
        let (shift, junk) = (hero_bit + offset as u64, u64x8::splat(hero_bit.simd, 0));
        let is_inside = shift.simd_lt(64);
        [is_inside.select(first >> shift, junk), is_inside.select(second >> shift, junk)].into()
    }
}

const HERO: u64 = 1;

/// How many bots have reached the hero, by lane.
struct Arrivals<S: Simd> {
    along_axes: u64x4<S>,
    along_diagonals: u64x8<S>,
}

impl<S: Simd> StretchEnds<S> for Arrivals<S> {
    const HERO: u64 = HERO;

    #[inline(always)]
    fn note(&mut self, stepped: u64x4<S>, joined: u64x8<S>) {
        self.along_axes += stepped & HERO;
        self.along_diagonals += joined & HERO;
    }
}
