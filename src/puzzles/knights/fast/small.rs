//! A duel whose rows, and whose sets of knights, each fit a word. Where the knights stand is in [`super::edges`].

use std::hint::select_unpredictable;

use fearless_simd::{mask64x8, prelude::*, u64x8};

use super::{
    DuelEngine, PlayedDuel,
    board::{BoardReader, CELLS_PER_PART, Terrain},
    edges::{Edges, Extent, FACINGS, Facing, LANES, LEFTS, LINES, TOPS},
};
use crate::bits::{
    any, is_full_width, low_bits, ones,
    pairs::{self, HALF_BLOCK},
    read_ahead,
};

pub(super) const MAX_SIDE: u32 = LINES as u32 - 2;
pub(super) const MAX_KNIGHTS: u32 = LANES as u32;

/// From this many knights on, it is quicker to find the end of a file than to go from knight to knight.
const MIN_LONG_FILE: u32 = 6;

/// Each command prefetches this many bytes of the next duels. They then come from memory while this duel is played.
const PREFETCH_BYTES_PER_COMMAND: usize = 32;

pub(super) struct SmallDuel {
    /// The traps, with a word for each row, and room to read eight words from any row on.
    traps: [u64; 2 * LINES],
    /// The walls, with a word for each line.
    walls: [u64; 2 * LINES],
    edges: Edges,
    health: [u32; LANES],
    damage: [u32; LANES],
    count: usize,
    alive: u64,
}

impl Default for SmallDuel {
    fn default() -> Self {
        Self {
            traps: [0; _],
            walls: [0; _],
            edges: Edges::new(),
            health: [0; _],
            damage: [0; _],
            count: 0,
            alive: 0,
        }
    }
}

impl SmallDuel {
    #[inline(always)]
    fn read_rows<S: Simd, const WHOLE_PARTS: usize>(&mut self, board: &mut BoardReader<S>) -> Option<()> {
        let side = board.side.min(MAX_SIDE as usize);
        let (outside, shift) = (!(low_bits(side) << 1), 1 + WHOLE_PARTS * CELLS_PER_PART);
        for (traps, walls) in self.traps[1..=side].iter_mut().zip(&mut self.walls[1..=side]) {
            let first = if WHOLE_PARTS == 1 { board.part(0) } else { Terrain { traps: 0, walls: 0 } };
            let last = board.last_part()?;
            *traps = first.traps << 1 | last.traps << shift;
            *walls = first.walls << 1 | last.walls << shift | outside;
        }
        (self.walls[0], self.walls[side + 1]) = (u64::MAX, u64::MAX);
        Some(())
    }

    /// Hands on the cells of a `plane` that are under the knight, eight rows at a time.
    #[inline(always)]
    fn under<S: Simd>(
        &self,
        simd: S,
        plane: &[u64; 2 * LINES],
        knight: usize,
        mut each: impl FnMut(u64x8<S>),
    ) {
        let (Extent([top, bottom]), columns) =
            (self.edges.extent(knight, TOPS), self.edges.extent(knight, LEFTS).bits());
        let (mut row, mut rows) = (usize::from(top), Extent([0, bottom - top]).bits());
        loop {
            let cells = u64x8::from_slice(simd, &plane[row % LINES..][..8]) & columns;
            each(mask64x8::from_bitmask(simd, rows).select(cells, u64x8::splat(simd, 0)));
            (row, rows) = (row + 8, rows >> 8);
            if rows == 0 {
                return;
            }
        }
    }

    /// Returns the knights right before an edge that is on the line `front` and reaches `across`, or `None` if a wall
    /// is there.
    #[inline(always)]
    fn ahead<S: Simd>(&self, simd: S, front: u8, across: Extent, facing: &Facing) -> Option<u64> {
        let line = front.wrapping_add_signed(facing.sign);
        if self.walls[usize::from(line) % (2 * LINES)] & across.bits() != 0 {
            return None;
        }
        Some(self.edges.with_back_on(simd, line, across, facing) & self.alive)
    }

    /// Knights that have the same two sides, and stand with no gap between them, are pushed like one long knight.
    /// Returns its front, and the knights that make it up after the one at `front`.
    ///
    /// ```text
    /// file       a a b c c c . d     the lines that they cover
    /// from a       1 1 1 1 1 0       the run of ones ends at the front of c
    /// ```
    #[inline(always)]
    fn follow_file<S: Simd>(&self, simd: S, file: u64, front: u8, facing: &Facing) -> (u8, u64) {
        let mut covered = 0;
        for knight in ones(file) {
            covered |= self.edges.extent(knight, facing.along()).bits();
        }
        let last = front + covered.wrapping_shr(front.into()).trailing_ones() as u8 - 1;
        let first = front + 1 - covered.wrapping_shl((!front).into()).leading_ones() as u8;
        let end = select_unpredictable(facing.sign > 0, last, first);
        (
            end,
            file & self
                .edges
                .within(simd, facing.along(), Extent([front.min(end), front.max(end)]))
                .to_bitmask(),
        )
    }

    /// Returns the `pushed` knights and all whom they push, or `None` if one of them would enter a wall.
    #[inline(always)]
    fn chain<S: Simd>(&self, simd: S, mut pushed: u64, facing: &Facing) -> Option<u64> {
        let mut unseen = pushed;
        while unseen != 0 {
            let knight = unseen.trailing_zeros() as usize;
            let (mut front, across) =
                (self.edges.front(knight, facing), self.edges.extent(knight, facing.across));
            let file = self.edges.sharing(simd, facing.across, across) & self.alive;
            if file.count_ones() >= MIN_LONG_FILE {
                let followers;
                (front, followers) = self.follow_file(simd, file, front, facing);
                pushed |= followers;
            }
            let next = self.ahead(simd, front, across, facing)? & !pushed;
            pushed |= next;
            unseen = unseen & (unseen - 1) | next;
        }
        Some(pushed)
    }

    #[inline(always)]
    fn traps_under<S: Simd>(&self, simd: S, knight: usize) -> u32 {
        if is_full_width::<S>() {
            let mut traps = u64x8::splat(simd, 0);
            self.under(
                simd,
                &self.traps,
                knight,
                #[inline(always)]
                |cells| traps += cells.count_ones(),
            );
            return traps.reduce_sum() as u32;
        }
        let (Extent([mut row, bottom]), columns) =
            (self.edges.extent(knight, TOPS), self.edges.extent(knight, LEFTS).bits());
        let mut traps = 0;
        loop {
            traps += (self.traps[usize::from(row) % LINES] & columns).count_ones();
            if row == bottom {
                return traps;
            }
            row += 1;
        }
    }

    #[inline(always)]
    fn hurt<S: Simd>(&mut self, simd: S, pushed: u64) {
        let mut fallen = 0;
        for knight in ones(pushed) {
            self.damage[knight] += self.traps_under(simd, knight);
            fallen |= u64::from(self.damage[knight] >= self.health[knight]) << knight;
        }
        self.alive &= !fallen;
    }
}

impl<S: Simd> DuelEngine<S> for SmallDuel {
    #[inline(always)]
    fn read_board(&mut self, board: &mut BoardReader<S>) -> Option<()> {
        match board.whole_parts() {
            0 => self.read_rows::<S, 0>(board)?,
            _ => self.read_rows::<S, 1>(board)?,
        }
        (self.damage, self.count) = ([0; _], 0);
        Some(())
    }

    #[inline(always)]
    fn add_knight(&mut self, [row, col, height, width, health]: [u32; 5]) {
        self.edges.set(self.count, [row, col], [height, width]);
        self.health[self.count % LANES] = health;
        self.count += 1;
    }

    #[inline(always)]
    fn begin(&mut self, simd: S) -> Option<()> {
        // The lower half of the rows goes as a second plane, which halves the work.
        let ((rows, columns), mut halves) = (self.walls.split_at_mut(LINES), [[0; 2]; LINES]);
        pairs::transpose(
            simd,
            HALF_BLOCK,
            |row| [rows[row], rows[row + HALF_BLOCK]],
            |col, pair| halves[col] = pair,
        );
        for (column, [upper, lower]) in columns.iter_mut().zip(&halves) {
            *column = upper | lower << HALF_BLOCK;
        }

        self.alive = low_bits(self.count);
        let (mut walls, mut overlaps) = (u64x8::splat(simd, 0), 0);
        for knight in 0..self.count {
            self.under(
                simd,
                &self.walls,
                knight,
                #[inline(always)]
                |cells| walls |= cells,
            );
        }
        for apart in 1..self.count {
            overlaps |= self.edges.overlapping_later(simd, apart) & self.alive >> apart;
        }
        (overlaps == 0 && !any(walls)).then_some(())
    }

    #[inline(always)]
    fn obey(&mut self, simd: S, commands: &[[u32; 2]], rest: &[u8]) {
        for (index, &[knight, way]) in commands.iter().enumerate() {
            read_ahead(rest, index * PREFETCH_BYTES_PER_COMMAND);
            let (knight, facing) = ((knight as usize - 1) % LANES, &FACINGS[way as usize % 4]);
            if self.alive >> knight & 1 == 0 {
                continue;
            }
            let (front, across) =
                (self.edges.front(knight, facing), self.edges.extent(knight, facing.across));
            let Some(touched) = self.ahead(simd, front, across, facing) else { continue };
            if touched == 0 {
                self.edges.step_one(simd, knight, facing);
            } else if let Some(pushed) = self.chain(simd, touched, facing) {
                self.edges.step(simd, pushed | 1 << knight, facing);
                self.hurt(simd, pushed);
            }
        }
    }

    #[inline(always)]
    fn damage_of_survivors(&self) -> u64 {
        let survivors = self.damage.iter().zip(&self.health);
        survivors.map(|(&damage, &health)| if damage < health { u64::from(damage) } else { 0 }).sum()
    }
}

impl PlayedDuel for SmallDuel {
    fn survivors(&self) -> u64 {
        self.alive.count_ones().into()
    }

    fn max_health(&self) -> u32 {
        self.health[..self.count].iter().fold(0, |most, &health| most.max(health))
    }
}
