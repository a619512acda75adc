//! Builds arenas that meet conditions.

use super::{
    Arena, EMPTY, FASTBOT, HERO, JUNK, Killbots, ROBOT,
    construct::construct,
    editor::{ArenaEditor, BOTS, PIECES},
    profiles,
};
use crate::{
    puzzles::{
        Bounds, Case, CaseBuilder, Mutation, Profile, Rng, Sides, Size, ValueRange,
        builder::{cropped_from_square, random_index_of, reshaped_from_square},
    },
    text::Grid,
};

impl CaseBuilder for Killbots {
    fn is_result(&self, _: usize) -> bool {
        false
    }

    fn tightened(&self, mut bounds: Bounds) -> Bounds {
        let Size { rows, cols } = bounds.largest();
        let (room, [robots, fastbots, junk]) = (rows * cols - 1, bounds.counts.map(|count| count.low));
        let bots = robots.saturating_add(fastbots).max(bounds.answer.low);
        bounds.counts[0].cap_at(room.saturating_sub(fastbots).saturating_sub(junk));
        bounds.counts[1].cap_at(room.saturating_sub(robots).saturating_sub(junk));
        bounds.counts[2].cap_at(room.saturating_sub(bots));

        // One bot arrives from a direction in a phase. Along an axis, robots may follow the last fastbot.
        let (axes, diagonals) = (rows + cols - 2, 2 * (rows.min(cols) - 1));
        bounds.answer.cap_at(axes + axes / 2 + 2 + diagonals);
        bounds.answer.cap_at(room.saturating_sub(junk).min(bounds.counts[0].high + bounds.counts[1].high));
        bounds
    }

    fn initial_case(&self, rng: &mut Rng, profile: &Profile, bounds: &Bounds) -> Box<dyn Case> {
        let size = bounds.largest();
        let make = |rng: &mut Rng, sides: &Sides| (profile.make)(rng, sides).downcast::<Arena>().0;
        let made = match profile.name {
            "mixed" if size.rows.min(size.cols) <= 2 && size.rows.max(size.cols) > 64 => {
                Some(thin_arena(rng, size))
            }
            "mixed" => None,
            "dense" | "swarm" | "sparse" | "small" => Some(reshaped_from_square(rng, size, Some(HERO), make)),
            _ => cropped_from_square(rng, bounds, Some(HERO), make),
        };
        let mut grid =
            made.unwrap_or_else(|| profiles::mixed(rng, (size.rows, size.cols)).downcast::<Arena>().0);
        if bounds.counts != [ValueRange::ANY; 3] {
            set_counts(rng, &mut grid, self.tightened(*bounds).counts);
        }
        Box::new(Arena(grid))
    }

    fn constructed(&self, rng: &mut Rng, bounds: &Bounds) -> Option<Box<dyn Case>> {
        Some(Box::new(construct(rng, &self.tightened(*bounds))))
    }

    fn mutated(&self, rng: &mut Rng, case: &dyn Case, mutation: &Mutation) -> Box<dyn Case> {
        let mut editor =
            ArenaEditor::new(case.downcast_ref(), mutation.values.counts, mutation.bounds.counts);
        let kind = rng.below(8);
        if mutation.is_up && kind < 2 {
            editor.line_up(rng, mutation.amount);
            return Box::new(Arena(editor.grid));
        }
        // One crash, or one piece of junk, can stop many bots.
        for _ in 0..if mutation.is_up { mutation.amount } else { mutation.amount.div_ceil(4) } {
            let bot = rng.pick(&BOTS);
            let (at, symbol) = match (kind, mutation.is_up) {
                (..5, true) => (editor.on_the_way(rng, false), bot),
                (..2, false) => editor.rival(rng, bot).unwrap_or((0, EMPTY)),
                (2 | 3, false) => (editor.on_the_way(rng, true), bot),
                (4, false) => (editor.on_the_way(rng, true), JUNK),
                (5, false) => (editor.on_the_way(rng, true), EMPTY),
                (5 | 6, _) => (editor.any_piece(rng), EMPTY),
                _ => (rng.below(editor.grid.cells.len()), rng.pick(&[EMPTY, ROBOT, FASTBOT, JUNK])),
            };
            editor.put(rng, at, symbol);
        }
        Box::new(Arena(editor.grid))
    }
}

/// Makes a long and thin arena like the profile `mixed`. That profile draws a number for each distance from the hero,
/// which here would be each cell. Fastbots near the hero and robots behind them never meet, until strays come between.
fn thin_arena(rng: &mut Rng, Size { rows, cols }: Size) -> Grid {
    let (len, width) = (rows.max(cols), rows.min(cols));
    let (hero, mut line) = (rng.below(len), Vec::with_capacity(len));
    let fast = rng.below(hero + 1)..rng.among(&(hero..=len));
    for (end, bot) in [(fast.start, ROBOT), (fast.end, FASTBOT), (len, ROBOT)] {
        let share = rng.pick(&[255, 128, 85, 64]);
        line.extend(rng.scatter((1, end - line.len()), EMPTY, [(bot, share)]).cells);
    }
    let (along, across) = if rows < cols { (1, cols) } else { (cols, 1) };
    let mut grid = Grid { rows, cols, cells: line };
    if width > 1 {
        let line = std::mem::replace(&mut grid.cells, vec![EMPTY; rows * cols]);
        for (at, symbol) in line.into_iter().enumerate() {
            grid.cells[at * along + rng.below(width) * across] = symbol;
        }
    }
    let high = rng.pick(&[1, 3, len.isqrt() / 2]);
    for piece in PIECES {
        let strays = rng.below(high + 1);
        rng.sprinkle(&mut grid, piece, strays);
    }
    grid.cells[hero * along + rng.below(width) * across] = HERO;
    grid
}

fn count(grid: &Grid, symbol: u8) -> usize {
    memchr::memchr_iter(symbol, &grid.cells).count()
}

fn set_counts(rng: &mut Rng, grid: &mut Grid, allowed: [ValueRange; 3]) {
    let (found, mut room) = (PIECES.map(|piece| count(grid, piece)), grid.cells.len() - 1);
    let wanted: [usize; 3] = std::array::from_fn(|index| {
        let reserved = allowed[index + 1..].iter().map(|later| later.low).sum();
        let wanted = allowed[index].settle(found[index], rng).min(room.saturating_sub(reserved));
        room -= wanted;
        wanted
    });
    // The surplus goes first, to make room.
    for (index, piece) in PIECES.into_iter().enumerate() {
        replace(rng, grid, piece, EMPTY, found[index].saturating_sub(wanted[index]));
    }
    for (index, piece) in PIECES.into_iter().enumerate() {
        replace(rng, grid, EMPTY, piece, wanted[index].saturating_sub(found[index]));
    }
}

/// Turns `left` of the cells that hold `old` into `new`. There must be enough of them.
fn replace(rng: &mut Rng, grid: &mut Grid, old: u8, new: u8, mut left: usize) {
    // A pass over all cells gets near the number at the cost of a few single ones.
    if left > 8 + grid.cells.len() / 64 {
        let before = count(grid, old);
        let share = (left as u64 * 256 / before as u64).min(255) as u8;
        let chosen = rng.scatter((grid.rows, grid.cols), old, [(new, share)]);
        for (cell, &chosen) in grid.cells.iter_mut().zip(&chosen.cells) {
            *cell = if *cell == old { chosen } else { *cell };
        }
        let done = before - count(grid, old);
        if done > left {
            return replace(rng, grid, new, old, done - left);
        }
        left -= done;
    }
    for _ in 0..left {
        let at = random_index_of(rng, &grid.cells, old).expect("there are enough");
        grid.cells[at] = new;
    }
}
