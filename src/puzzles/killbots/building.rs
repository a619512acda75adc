//! Arenas to order.

use super::{Arena, EMPTY, FASTBOT, HERO, JUNK, Killbots, ROBOT, profiles};
use crate::{
    puzzles::{
        Bounds, Building, Case, Change, Dice, Profile, Size, Span,
        building::{any_of, oversized, window},
    },
    text::{Cell, Grid},
};

/// In the order of the counts.
const PIECES: [u8; 3] = [ROBOT, FASTBOT, JUNK];
const BOTS: [u8; 2] = [ROBOT, FASTBOT];

/// The steps away from the hero, in rows and columns.
const DIRECTIONS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)];

impl Building for Killbots {
    fn is_result(&self, _: usize) -> bool {
        false
    }

    fn tightened(&self, mut bounds: Bounds) -> Bounds {
        let Size { rows, cols } = bounds.largest();
        let (room, [robots, fastbots, junk]) = (rows * cols - 1, bounds.counts.map(|count| count.least));
        let bots = robots.saturating_add(fastbots).max(bounds.answer.least);
        bounds.counts[0].cap_at(room.saturating_sub(fastbots).saturating_sub(junk));
        bounds.counts[1].cap_at(room.saturating_sub(robots).saturating_sub(junk));
        bounds.counts[2].cap_at(room.saturating_sub(bots));

        // One bot arrives from a direction in a phase. Along an axis, robots may follow the last fastbot.
        let (axes, diagonals) = (rows + cols - 2, 2 * (rows.min(cols) - 1));
        bounds.answer.cap_at(axes + axes / 2 + 2 + diagonals);
        bounds.answer.cap_at(room.saturating_sub(junk).min(bounds.counts[0].most + bounds.counts[1].most));
        bounds
    }

    fn draft(&self, dice: &mut Dice, profile: &Profile, bounds: &Bounds) -> Box<dyn Case> {
        let size = bounds.largest();
        let made = if profile.name == "mixed" { None } else { oversized(dice, profile, bounds) };
        let arena: Arena = made.unwrap_or_else(|| profiles::mixed(dice, (size.rows, size.cols))).into_known();
        let hero = arena.hero();
        let mut grid = window(dice, arena.0, size, hero);
        if bounds.counts != [Span::ANY; 3] {
            set_counts(dice, &mut grid, self.tightened(*bounds).counts);
        }
        Box::new(Arena(grid))
    }

    fn changed(&self, dice: &mut Dice, case: &dyn Case, change: &Change) -> Box<dyn Case> {
        let arena: &Arena = case.known_as();
        let (counts, allowed) = (change.values.counts, change.bounds.counts);
        let mut editor = Editor { grid: arena.0.clone(), hero: arena.hero(), counts, allowed };
        let kind = dice.below(8);
        if change.is_up && kind < 2 {
            editor.line_up(dice, change.amount);
        } else {
            for _ in 0..change.amount {
                let bot = dice.pick(&BOTS);
                let (at, symbol) = match (kind, change.is_up) {
                    (..5, true) => (editor.on_the_way(dice, false), bot),
                    (..3, false) => (editor.on_the_way(dice, true), bot),
                    (3, false) => (editor.on_the_way(dice, true), JUNK),
                    (4 | 5, false) => (editor.on_the_way(dice, true), EMPTY),
                    (5 | 6, _) => (editor.any_piece(dice), EMPTY),
                    _ => (dice.below(editor.grid.cells.len()), dice.pick(&[EMPTY, ROBOT, FASTBOT, JUNK])),
                };
                editor.put(dice, at, symbol);
            }
        }
        Box::new(Arena(editor.grid))
    }
}

fn count(grid: &Grid, symbol: u8) -> usize {
    memchr::memchr_iter(symbol, &grid.cells).count()
}

fn set_counts(dice: &mut Dice, grid: &mut Grid, allowed: [Span; 3]) {
    let (found, mut room) = (PIECES.map(|piece| count(grid, piece)), grid.cells.len() - 1);
    let wanted: [usize; 3] = std::array::from_fn(|index| {
        let reserved = allowed[index + 1..].iter().map(|later| later.least).sum();
        let wanted = allowed[index].settle(found[index], dice).min(room.saturating_sub(reserved));
        room -= wanted;
        wanted
    });
    // The surplus goes first, to make room.
    for (index, piece) in PIECES.into_iter().enumerate() {
        replace(dice, grid, piece, EMPTY, found[index].saturating_sub(wanted[index]));
    }
    for (index, piece) in PIECES.into_iter().enumerate() {
        replace(dice, grid, EMPTY, piece, wanted[index].saturating_sub(found[index]));
    }
}

/// Turns so many of the cells that hold `old` into `new`. There must be enough of them.
fn replace(dice: &mut Dice, grid: &mut Grid, old: u8, new: u8, mut left: usize) {
    // A pass over all cells gets near the number at the cost of a few single ones.
    if left > 8 + grid.cells.len() / 64 {
        let before = count(grid, old);
        let share = (left as u64 * 256 / before as u64).min(255) as u8;
        let chosen = dice.scatter((grid.rows, grid.cols), old, [(new, share)]);
        for (cell, &chosen) in grid.cells.iter_mut().zip(&chosen.cells) {
            *cell = if *cell == old { chosen } else { *cell };
        }
        let done = before - count(grid, old);
        if done > left {
            return replace(dice, grid, new, old, done - left);
        }
        left -= done;
    }
    for _ in 0..left {
        let at = any_of(dice, &grid.cells, old).expect("there are enough");
        grid.cells[at] = new;
    }
}

/// An arena whose counts stay inside their bounds.
struct Editor {
    grid: Grid,
    hero: Cell,
    /// Only those that are bounded are right.
    counts: [usize; 3],
    allowed: [Span; 3],
}

impl Editor {
    /// Where a count may not change, the symbol comes from another cell in exchange.
    fn put(&mut self, dice: &mut Dice, at: usize, new: u8) {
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
        } else if let Some(other) = any_of(dice, &self.grid.cells, new) {
            self.grid.cells.swap(at, other);
        }
    }

    fn any_piece(&self, dice: &mut Dice) -> usize {
        let piece = dice.pick(&PIECES);
        any_of(dice, &self.grid.cells, piece).unwrap_or(0)
    }

    /// A direction, and how many cells lie that way.
    fn any_direction(&self, dice: &mut Dice) -> Option<((isize, isize), usize)> {
        let room = |at: usize, len: usize, step| match step {
            0 => usize::MAX,
            1 => len - 1 - at,
            _ => at,
        };
        let reach = |(down, right)| {
            room(self.hero.row, self.grid.rows, down).min(room(self.hero.col, self.grid.cols, right))
        };
        (0..16).map(|_| dice.pick(&DIRECTIONS)).map(|way| (way, reach(way))).find(|&(_, reach)| reach > 0)
    }

    /// The cell at this distance on the axis or diagonal, and the places of all cells as far away whose bots come in
    /// by it: the first, their step and their number.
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

    /// A place where a piece matters. All bots pass the axes and diagonals near the hero.
    fn on_the_way(&self, dice: &mut Dice, is_near: bool) -> usize {
        let Some((direction, reach)) = self.any_direction(dice) else { return 0 };
        let reach = if is_near { reach >> dice.below(reach.ilog2() as usize + 1) } else { reach };
        let (middle, [first, step, len]) = self.rank(direction, 1 + dice.below(reach));
        if dice.one_in(if is_near { 2 } else { 8 }) { middle } else { first + step * dice.below(len) }
    }

    /// Leaves one bot at each of some distances in one direction. They are of one kind, and so never meet.
    fn line_up(&mut self, dice: &mut Dice, distances: usize) {
        let Some((direction, reach)) = self.any_direction(dice) else { return };
        let (bot, distances) = (dice.pick(&BOTS), (distances + dice.below(3)).min(reach));
        // Drawn as if it could stick out, so that it often lies at an end.
        let nearest = dice.below(reach + distances).saturating_sub(distances).min(reach - distances) + 1;
        for distance in nearest..nearest + distances {
            let (_, [first, step, len]) = self.rank(direction, distance);
            let kept = dice.below(len);
            for nth in 0..len {
                self.put(dice, first + nth * step, if nth == kept { bot } else { EMPTY });
            }
        }
    }
}
