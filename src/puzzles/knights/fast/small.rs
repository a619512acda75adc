//! A duel whose rows each fit a word, and whose knights fit the bytes of a vector.
//!
//! Four vectors hold every knight's first and last row and column. So four comparisons find all who are in the way,
//! and two additions step a whole chain.

use fearless_simd::{i8x64, mask8x64, mask64x8, prelude::*, u64x8};

use super::{
    Referee, Step,
    board::{Board, Ground, PART},
};
use crate::bits::{any, low_bits, ones, pairs, read_ahead};

/// With the wall round it, the board has so many rows and columns.
const LINES: usize = 64;
const SEATS: usize = 64;

pub(super) const MAX_SIDE: u32 = LINES as u32 - 2;
pub(super) const MAX_KNIGHTS: u32 = SEATS as u32;

/// From so many knights on, it is quicker to find the end of a file than to go from knight to knight.
const LONG_FILE: u32 = 6;

/// Rows or columns, from the first to the last.
#[derive(Clone, Copy)]
struct Span([u8; 2]);

impl Span {
    #[inline(always)]
    fn bits(self) -> u64 {
        (2u64 << self.0[1]) - (1 << self.0[0])
    }
}

/// Every knight's span of rows, or of columns.
#[repr(align(64))]
struct Spans([[i8; SEATS]; 2]);

impl Spans {
    #[inline(always)]
    fn of(&self, knight: usize) -> Span {
        Span([self.0[0][knight % SEATS] as u8, self.0[1][knight % SEATS] as u8])
    }

    #[inline(always)]
    fn ends<S: Simd>(&self, simd: S, end: usize) -> i8x64<S> {
        i8x64::load_array_ref(simd, &self.0[end])
    }

    #[inline(always)]
    fn overlapping<S: Simd>(&self, simd: S, Span([first, last]): Span) -> mask8x64<S> {
        self.ends(simd, 0).simd_le(last as i8) & self.ends(simd, 1).simd_ge(first as i8)
    }

    #[inline(always)]
    fn equal_to<S: Simd>(&self, simd: S, Span([first, last]): Span) -> u64 {
        (self.ends(simd, 0).simd_eq(first as i8) & self.ends(simd, 1).simd_eq(last as i8)).to_bitmask()
    }

    #[inline(always)]
    fn step<S: Simd>(&mut self, simd: S, knights: u64, step: Step) {
        let by = mask8x64::from_bitmask(simd, knights)
            .select(i8x64::splat(simd, step.sign()), i8x64::splat(simd, 0));
        for end in 0..2 {
            (self.ends(simd, end) + by).store_array(&mut self.0[end]);
        }
    }
}

pub(super) struct SmallDuel {
    /// A word for each row, and room to read eight from any row on.
    traps: [u64; 2 * LINES],
    /// A word for each row, then one for each column.
    walls: [u64; 2 * LINES],
    /// Rows, then columns.
    spans: [Spans; 2],
    health: [u32; SEATS],
    damage: [u32; SEATS],
    count: usize,
    alive: u64,
}

impl Default for SmallDuel {
    fn default() -> Self {
        let spans = [Spans([[0; _]; _]), Spans([[0; _]; _])];
        Self { traps: [0; _], walls: [0; _], spans, health: [0; _], damage: [0; _], count: 0, alive: 0 }
    }
}

impl SmallDuel {
    /// Hands on the cells of a `plane` that are under the knight, eight rows at a time.
    #[inline(always)]
    fn under<S: Simd>(
        &self,
        simd: S,
        plane: &[u64; 2 * LINES],
        knight: usize,
        mut each: impl FnMut(u64x8<S>),
    ) {
        let (Span([top, bottom]), columns) = (self.spans[0].of(knight), self.spans[1].of(knight).bits());
        let (mut row, mut rows) = (usize::from(top), (2u64 << (bottom - top)) - 1);
        loop {
            let cells = u64x8::from_slice(simd, &plane[row % LINES..][..8]) & columns;
            each(mask64x8::from_bitmask(simd, rows).select(cells, u64x8::splat(simd, 0)));
            (row, rows) = (row + 8, rows >> 8);
            if rows == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn front(&self, knight: usize, step: Step) -> u8 {
        self.spans[step.axis()].0[usize::from(step.is_rising())][knight % SEATS] as u8
    }

    /// Who stands right before an edge that is on the line `front`, and reaches `across`. `None` if a wall does.
    #[inline(always)]
    fn ahead<S: Simd>(&self, simd: S, front: u8, across: Span, step: Step) -> Option<u64> {
        let line = front.wrapping_add_signed(step.sign());
        if self.walls[step.axis() * LINES + usize::from(line) % LINES] & across.bits() != 0 {
            return None;
        }
        let backs = self.spans[step.axis()].ends(simd, usize::from(!step.is_rising()));
        Some(
            (backs.simd_eq(line as i8) & self.spans[1 - step.axis()].overlapping(simd, across)).to_bitmask()
                & self.alive,
        )
    }

    /// Knights that have the same two sides, and stand with no gap between them, are pushed like one long knight.
    /// Returns its front, and the knights that make it up after the one at `front`.
    ///
    /// ```text
    /// file       a a b c c c . d     the lines that they cover
    /// from a       1 1 1 1 1 0       the run of ones ends at the front of c
    /// ```
    #[inline(always)]
    fn follow_file<S: Simd>(&self, simd: S, file: u64, front: u8, step: Step) -> (u8, u64) {
        let (along, mut covered) = (&self.spans[step.axis()], 0);
        for knight in ones(file) {
            covered |= along.of(knight).bits();
        }
        let last = front + (covered >> front).trailing_ones() as u8 - 1;
        let first = front + 1 - (covered << (63 - front)).leading_ones() as u8;
        let (end, run) =
            std::hint::select_unpredictable(step.is_rising(), (last, [front, last]), (first, [first, front]));
        (end, file & along.overlapping(simd, Span(run)).to_bitmask())
    }

    /// The `pushed` and all whom they push. `None` if one of them would enter a wall.
    #[inline(always)]
    fn chain<S: Simd>(&self, simd: S, mut pushed: u64, step: Step) -> Option<u64> {
        let (mut unseen, sides) = (pushed, &self.spans[1 - step.axis()]);
        while unseen != 0 {
            let knight = unseen.trailing_zeros() as usize;
            let (mut front, across) = (self.front(knight, step), sides.of(knight));
            let file = sides.equal_to(simd, across) & self.alive;
            if file.count_ones() >= LONG_FILE {
                let followers;
                (front, followers) = self.follow_file(simd, file, front, step);
                pushed |= followers;
            }
            let next = self.ahead(simd, front, across, step)? & !pushed;
            pushed |= next;
            unseen = unseen & (unseen - 1) | next;
        }
        Some(pushed)
    }

    #[inline(always)]
    fn hurt<S: Simd>(&mut self, simd: S, pushed: u64) {
        let mut fallen = 0;
        for knight in ones(pushed) {
            let mut traps = u64x8::splat(simd, 0);
            self.under(
                simd,
                &self.traps,
                knight,
                #[inline(always)]
                |cells| traps += cells.count_ones(),
            );
            self.damage[knight] += traps.reduce_sum() as u32;
            fallen |= u64::from(self.damage[knight] >= self.health[knight]) << knight;
        }
        self.alive &= !fallen;
    }
}

impl<S: Simd> Referee<S> for SmallDuel {
    #[inline(always)]
    fn read_board(&mut self, board: &mut Board<S>) -> Option<()> {
        let side = board.side.min(MAX_SIDE as usize);
        let outside = !(low_bits(side) << 1);
        for row in 1..side + 1 {
            let (mut first, mut shift) = (Ground { traps: 0, walls: 0 }, 1);
            if board.whole_parts() == 1 {
                (first, shift) = (board.part(0), 1 + PART);
            }
            let last = board.last_part()?;
            self.traps[row] = first.traps << 1 | last.traps << shift;
            self.walls[row] = first.walls << 1 | last.walls << shift | outside;
        }
        (self.walls[0], self.walls[side + 1]) = (u64::MAX, u64::MAX);
        (self.damage, self.count) = ([0; _], 0);
        Some(())
    }

    #[inline(always)]
    fn add_knight(&mut self, [row, col, height, width, health]: [u32; 5]) {
        let knight = self.count % SEATS;
        for (Spans([firsts, lasts]), (first, len)) in self.spans.iter_mut().zip([(row, height), (col, width)])
        {
            (firsts[knight], lasts[knight]) = (first as i8, (first + len - 1) as i8);
        }
        self.health[knight] = health;
        self.count += 1;
    }

    #[inline(always)]
    fn begin(&mut self, simd: S) -> Option<()> {
        let (rows, columns) = self.walls.split_at_mut(LINES);
        pairs::transpose(simd, u64::MAX, |row| [rows[row], 0], |col, [walls, _]| columns[col] = walls);

        self.alive = low_bits(self.count);
        let ([rows, columns], mut walls) = (&self.spans, u64x8::splat(simd, 0));
        for knight in 0..self.count {
            let there =
                rows.overlapping(simd, rows.of(knight)) & columns.overlapping(simd, columns.of(knight));
            if there.to_bitmask() & low_bits(knight) != 0 {
                return None;
            }
            self.under(
                simd,
                &self.walls,
                knight,
                #[inline(always)]
                |cells| walls |= cells,
            );
        }
        (!any(walls)).then_some(())
    }

    #[inline(always)]
    fn obey(&mut self, simd: S, commands: &[[u32; 2]], rest: &[u8]) {
        for (index, &[knight, way]) in commands.iter().enumerate() {
            // The next duels come from memory while this one is played.
            read_ahead(rest, 64 * index);
            let (knight, step) = ((knight as usize - 1) % SEATS, Step::new(way));
            if self.alive >> knight & 1 == 0 {
                continue;
            }
            let across = self.spans[1 - step.axis()].of(knight);
            let Some(touched) = self.ahead(simd, self.front(knight, step), across, step) else { continue };
            if touched == 0 {
                self.spans[step.axis()].step(simd, 1 << knight, step);
            } else if let Some(pushed) = self.chain(simd, touched, step) {
                self.spans[step.axis()].step(simd, pushed | 1 << knight, step);
                self.hurt(simd, pushed);
            }
        }
    }

    #[inline(always)]
    fn damage_of_survivors(&self) -> u64 {
        let survivors = self.damage.iter().zip(&self.health);
        survivors.map(|(&damage, &health)| if damage < health { u64::from(damage) } else { 0 }).sum()
    }

    fn survivors(&self) -> u64 {
        self.alive.count_ones().into()
    }

    fn most_health(&self) -> u32 {
        self.health[..self.count].iter().fold(0, |most, &health| most.max(health))
    }
}
