//! Builds arenas that meet conditions.

use super::{
    Arena, EMPTY, FASTBOT, HERO, JUNK, Killbots, ROBOT,
    construct::construct,
    editor::{BOTS, Editor, PIECES},
    profiles,
};
use crate::{
    puzzles::{
        Bounds, Building, Case, Dice, Mutation, Profile, Sides, Size, Span,
        builder::{cropped_from_square, random_index_of, reshaped_from_square},
    },
    text::Grid,
};

impl Building for Killbots {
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

    fn initial_case(&self, dice: &mut Dice, profile: &Profile, bounds: &Bounds) -> Box<dyn Case> {
        let size = bounds.largest();
        let make = |dice: &mut Dice, sides: &Sides| (profile.make)(dice, sides).into_known::<Arena>().0;
        let made = match profile.name {
            "mixed" if size.rows.min(size.cols) <= 2 && size.rows.max(size.cols) > 64 => {
                Some(thin_arena(dice, size))
            }
            "mixed" => None,
            "dense" | "swarm" | "sparse" | "small" => {
                Some(reshaped_from_square(dice, size, Some(HERO), make))
            }
            _ => cropped_from_square(dice, bounds, Some(HERO), make),
        };
        let mut grid =
            made.unwrap_or_else(|| profiles::mixed(dice, (size.rows, size.cols)).into_known::<Arena>().0);
        if bounds.counts != [Span::ANY; 3] {
            set_counts(dice, &mut grid, self.tightened(*bounds).counts);
        }
        Box::new(Arena(grid))
    }

    fn constructed(&self, dice: &mut Dice, bounds: &Bounds) -> Option<Box<dyn Case>> {
        Some(Box::new(construct(dice, &self.tightened(*bounds))))
    }

    fn mutated(&self, dice: &mut Dice, case: &dyn Case, mutation: &Mutation) -> Box<dyn Case> {
        let mut editor = Editor::new(case.known_as(), mutation.values.counts, mutation.bounds.counts);
        let kind = dice.below(8);
        if mutation.is_up && kind < 2 {
            editor.line_up(dice, mutation.amount);
            return Box::new(Arena(editor.grid));
        }
        // One crash, or one piece of junk, can stop many bots.
        for _ in 0..if mutation.is_up { mutation.amount } else { mutation.amount.div_ceil(4) } {
            let bot = dice.pick(&BOTS);
            let (at, symbol) = match (kind, mutation.is_up) {
                (..5, true) => (editor.on_the_way(dice, false), bot),
                (..2, false) => editor.rival(dice, bot).unwrap_or((0, EMPTY)),
                (2 | 3, false) => (editor.on_the_way(dice, true), bot),
                (4, false) => (editor.on_the_way(dice, true), JUNK),
                (5, false) => (editor.on_the_way(dice, true), EMPTY),
                (5 | 6, _) => (editor.any_piece(dice), EMPTY),
                _ => (dice.below(editor.grid.cells.len()), dice.pick(&[EMPTY, ROBOT, FASTBOT, JUNK])),
            };
            editor.put(dice, at, symbol);
        }
        Box::new(Arena(editor.grid))
    }
}

/// Makes a long and thin arena like the profile `mixed`. That profile draws a number for each distance from the hero,
/// which here would be each cell. Fastbots near the hero and robots behind them never meet, until strays come between.
fn thin_arena(dice: &mut Dice, Size { rows, cols }: Size) -> Grid {
    let (len, width) = (rows.max(cols), rows.min(cols));
    let (hero, mut line) = (dice.below(len), Vec::with_capacity(len));
    let fast = dice.below(hero + 1)..dice.among(&(hero..=len));
    for (end, bot) in [(fast.start, ROBOT), (fast.end, FASTBOT), (len, ROBOT)] {
        let share = dice.pick(&[255, 128, 85, 64]);
        line.extend(dice.scatter((1, end - line.len()), EMPTY, [(bot, share)]).cells);
    }
    let (along, across) = if rows < cols { (1, cols) } else { (cols, 1) };
    let mut grid = Grid { rows, cols, cells: line };
    if width > 1 {
        let line = std::mem::replace(&mut grid.cells, vec![EMPTY; rows * cols]);
        for (at, symbol) in line.into_iter().enumerate() {
            grid.cells[at * along + dice.below(width) * across] = symbol;
        }
    }
    let high = dice.pick(&[1, 3, len.isqrt() / 2]);
    for piece in PIECES {
        let strays = dice.below(high + 1);
        dice.sprinkle(&mut grid, piece, strays);
    }
    grid.cells[hero * along + dice.below(width) * across] = HERO;
    grid
}

fn count(grid: &Grid, symbol: u8) -> usize {
    memchr::memchr_iter(symbol, &grid.cells).count()
}

fn set_counts(dice: &mut Dice, grid: &mut Grid, allowed: [Span; 3]) {
    let (found, mut room) = (PIECES.map(|piece| count(grid, piece)), grid.cells.len() - 1);
    let wanted: [usize; 3] = std::array::from_fn(|index| {
        let reserved = allowed[index + 1..].iter().map(|later| later.low).sum();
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

/// Turns `left` of the cells that hold `old` into `new`. There must be enough of them.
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
        let at = random_index_of(dice, &grid.cells, old).expect("there are enough");
        grid.cells[at] = new;
    }
}
