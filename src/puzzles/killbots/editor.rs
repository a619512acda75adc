//! Changes an arena in the places that matter. A place is an index into its cells.

use super::{Arena, EMPTY, FASTBOT, HERO, JUNK, ROBOT};
use crate::{
    puzzles::{Rng, Size, ValueRange, builder::random_index_of},
    text::{Cell, Grid},
};

/// The symbols of the pieces, in the order of the counts.
pub(super) const PIECES: [u8; 3] = [ROBOT, FASTBOT, JUNK];
pub(super) const BOTS: [u8; 2] = [ROBOT, FASTBOT];

/// The steps away from the hero, in rows and columns.
const DIRECTIONS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

/// How many cells lie in this direction from the hero.
pub(super) fn reach(size: Size, hero: Cell, (down, right): (isize, isize)) -> usize {
    let room = |at: usize, len: usize, step| match step {
        0 => usize::MAX,
        1 => len - 1 - at,
        _ => at,
    };
    room(hero.row, size.rows, down).min(room(hero.col, size.cols, right))
}

/// An arena whose counts stay inside their bounds.
pub(super) struct ArenaEditor {
    pub(super) grid: Grid,
    hero: Cell,
    /// The numbers of the pieces. Only the counts that are bounded are accurate.
    counts: [usize; 3],
    allowed: [ValueRange; 3],
}

impl ArenaEditor {
    pub(super) fn new(arena: &Arena, counts: [usize; 3], allowed: [ValueRange; 3]) -> Self {
        Self { grid: arena.0.clone(), hero: arena.hero(), counts, allowed }
    }

    /// Puts the symbol on a cell. If a count may not change, the symbol is swapped in from another cell.
    pub(super) fn put(&mut self, rng: &mut Rng, at: usize, new: u8) {
        let old = self.grid.cells[at];
        if old == HERO || old == new {
            return;
        }
        let after: [usize; 3] = std::array::from_fn(|index| {
            let is = |symbol| usize::from(symbol == PIECES[index]);
            (self.counts[index] + is(new)).saturating_sub(is(old))
        });
        if after.iter().zip(self.allowed).all(|(&count, allowed)| allowed.contains(count)) {
            (self.grid.cells[at], self.counts) = (new, after);
        } else if let Some(other) = random_index_of(rng, &self.grid.cells, new) {
            self.grid.cells.swap(at, other);
        }
    }

    pub(super) fn any_piece(&self, rng: &mut Rng) -> usize {
        let piece = rng.pick(&PIECES);
        random_index_of(rng, &self.grid.cells, piece).unwrap_or(0)
    }

    fn reach(&self, direction: (isize, isize)) -> usize {
        reach(Size::of(&self.grid), self.hero, direction)
    }

    fn any_direction(&self, rng: &mut Rng) -> Option<((isize, isize), usize)> {
        (0..16).map(|_| rng.pick(&DIRECTIONS)).map(|way| (way, self.reach(way))).find(|&(_, reach)| reach > 0)
    }

    /// Returns the cell at this distance on the axis or diagonal. With it come all cells that are as far away and whose
    /// bots pass through it, as their first place, their step and their number.
    fn rank(&self, (down, right): (isize, isize), distance: usize) -> (usize, [usize; 3]) {
        let Grid { rows, cols, .. } = self.grid;
        let away = |from: usize, step: isize| from.wrapping_add_signed(step * distance as isize);
        let (row, col) = (away(self.hero.row, down), away(self.hero.col, right));
        let (middle, step, at, len) = match (down, right) {
            (0, _) => (row * cols + col, cols, row, rows),
            (_, 0) => (row * cols + col, 1, col, cols),
            _ => (row * cols + col, 1, 0, 1),
        };
        let before = at.min(distance - 1);
        (middle, [middle - before * step, step, before + distance.min(len - at)])
    }

    /// Picks a place where a piece matters. All bots pass the axes and diagonals near the hero.
    pub(super) fn on_the_way(&self, rng: &mut Rng, is_near: bool) -> usize {
        let Some((direction, reach)) = self.any_direction(rng) else { return 0 };
        let reach = if is_near { reach >> rng.below(reach.ilog2() as usize + 1) } else { reach };
        let (middle, [first, step, len]) = self.rank(direction, 1 + rng.below(reach));
        if rng.one_in(if is_near { 2 } else { 8 }) { middle } else { first + step * rng.below(len) }
    }

    /// Picks a place and a bot that will crash into a bot of this kind. That is a twin that is as far away, or a bot of
    /// the other kind that is caught up or catches up.
    pub(super) fn rival(&self, rng: &mut Rng, bot: u8) -> Option<(usize, u8)> {
        let at = random_index_of(rng, &self.grid.cells, bot)?;
        let down = (at / self.grid.cols) as isize - self.hero.row as isize;
        let right = (at % self.grid.cols) as isize - self.hero.col as isize;
        let distance = down.abs().max(right.abs());
        let (direction, distance) = ((down / distance, right / distance), distance as usize);
        let (distance, rival) = match (self.rank(direction, distance).1, bot) {
            ([_, _, len], _) if len > 1 && !rng.one_in(4) => (distance, bot),
            (_, ROBOT) => (distance + 1, FASTBOT),
            _ => (distance - 1, ROBOT),
        };
        let [first, step, len] =
            (1..=self.reach(direction)).contains(&distance).then(|| self.rank(direction, distance).1)?;
        Some((first + step * rng.below(len), rival))
    }

    /// Leaves one bot at each of some distances in one direction. They are of one kind, and so never meet.
    pub(super) fn line_up(&mut self, rng: &mut Rng, distances: usize) {
        let Some((direction, reach)) = self.any_direction(rng) else { return };
        let (bot, distances) = (rng.pick(&BOTS), (distances + rng.below(3)).min(reach));
        // The start is drawn from a wider range and then clamped, so that the row of bots often touches an end.
        let nearest = rng.below(reach + distances).saturating_sub(distances).min(reach - distances) + 1;
        for distance in nearest..nearest + distances {
            let (_, [first, step, len]) = self.rank(direction, distance);
            let kept = rng.below(len);
            for nth in 0..len {
                self.put(rng, first + nth * step, if nth == kept { bot } else { EMPTY });
            }
        }
    }
}
