//! Constructs a duel with a given answer and given counts, without a search.
//!
//! The knights cover all rows but one, and the first and the last are as wide as the board. These two push the whole
//! formation down and up again, in turn. So the damage that a trap does is known before it is laid.
//!
//! ```text
//! a a a a      . . . .
//! b b c c      a a a a
//! d d d d  <>  b b c c
//! . . . .      d d d d
//! ```

use super::{
    JUDGE_HEALTH,
    duel::{Command, Direction, Duel, EMPTY, Knight, TRAP},
};
use crate::{
    puzzles::{Bounds, Rng},
    text::{Cell, Grid},
};

/// The most damage that a knight can survive.
const MAX_DAMAGE: usize = JUDGE_HEALTH as usize - 1;

/// Returns `None` if the bounds allow no such formation, or no command.
pub(super) fn construct(rng: &mut Rng, bounds: &Bounds) -> Option<Duel> {
    let (side, answer, [knights, commands, survivors]) = (bounds.rows.high, bounds.answer.low, bounds.counts);
    let max_knights = knights.high.min(2 + side.checked_sub(3)? * side);
    let max_alive = survivors.high.min(max_knights);
    let min_alive = (answer.div_ceil(MAX_DAMAGE) + 1).max(survivors.low).min(max_alive);
    let alive = if rng.one_in(2) { max_alive } else { rng.among(&(min_alive..=max_alive)) };
    let count = alive.max(knights.low).max(2);
    if alive == 0 || count > max_knights || commands.high == 0 {
        return None;
    }
    // With few pushes a trap does little damage, and the sum can be met exactly. A small knight needs many.
    let min_pushes = answer.div_ceil(side * (side - 2)).max(1);
    let pushes = rng
        .among(&(min_pushes..=2 * (min_pushes + 1 + MAX_DAMAGE / side)))
        .min(commands.high)
        .min(MAX_DAMAGE);

    // Below the first knight there are bands of rows. With fewer bands, the last knight is larger than the others.
    let max_bands = (count - 1).min(side - 2);
    let bands =
        if rng.one_in(2) { max_bands } else { rng.among(&(1 + (count - 2).div_ceil(side)..=max_bands)) };

    let mut formation = Formation::new(side, count, bands, pushes, answer);
    formation.doom(count - alive)?;
    // A first pass over some of the cells gives variety. The first two rows do the least damage, and so come last.
    for share in [rng.below(3), 4] {
        for cell in (2..side).chain(0..2).flat_map(|row| (0..side).map(move |col| Cell::new(row, col))) {
            if formation.damage_left > 0 && rng.below(4) < share {
                formation.try_trap(cell);
            }
        }
    }
    let duel = formation.finish(rng, commands.low);
    Some(if rng.one_in(2) { transposed(duel) } else { duel })
}

struct Formation {
    board: Grid,
    knights: Vec<Knight>,
    /// For each row but the last, this has the first knight that starts the game in it, and how many do.
    rows: Vec<(usize, usize)>,
    pushes: usize,
    damage: Vec<usize>,
    is_doomed: Vec<bool>,
    /// How much damage the survivors are still to take.
    damage_left: usize,
}

impl Formation {
    fn new(side: usize, count: usize, bands: usize, pushes: usize, damage_left: usize) -> Self {
        let (mut knights, mut rows) = (Vec::with_capacity(count), Vec::new());
        let start = |nth: usize, parts: usize, whole: usize| (nth * whole).div_ceil(parts);
        let len = |nth, parts, whole| start(nth + 1, parts, whole) - start(nth, parts, whole);
        let mut add_band = |height: usize, pieces: usize| {
            let row = rows.len();
            rows.resize(row + height, (knights.len(), pieces));
            knights.extend((0..pieces).map(|nth| Knight {
                corner: Cell::new(row, start(nth, pieces, side)),
                height,
                width: len(nth, pieces, side),
                health: JUDGE_HEALTH,
            }));
        };
        add_band(1, 1);
        for band in 0..bands {
            add_band(
                len(band, bands, side - 2),
                if band + 1 < bands { len(band, bands - 1, count - 2) } else { 1 },
            );
        }
        let (board, damage, is_doomed) =
            (Grid::filled(side, side, EMPTY), vec![0; count], vec![false; count]);
        Self { board, knights, rows, pushes, damage, is_doomed, damage_left }
    }

    /// Marks knights to die in the last push, and gives each the trap for that. Dying sooner would break the formation.
    fn doom(&mut self, count: usize) -> Option<()> {
        let (last, is_down) = (self.knights.len() - 1, self.pushes % 2 == 1);
        let doomed = (1..last).chain([if is_down { last } else { 0 }]).take(count);
        doomed.clone().for_each(|knight| self.is_doomed[knight] = true);
        for knight in doomed {
            let corner = self.knights[knight].corner;
            self.try_trap(if is_down { Direction::Down.step(corner) } else { corner }).then_some(())?;
        }
        Some(())
    }

    /// Lays a trap, unless it would be too much for a knight or for the answer. Returns whether it did.
    fn try_trap(&mut self, cell: Cell) -> bool {
        // For each direction, this finds the knight that is pushed onto the cell, and the damage that it takes there.
        let hit = |row: usize, pusher: usize, pushes: usize| {
            let &(first, pieces) = self.rows.get(row)?;
            let knight = first + cell.col * pieces / self.board.cols;
            (knight != pusher).then_some((knight, pushes))
        };
        let down = hit(cell.row.wrapping_sub(1), 0, self.pushes.div_ceil(2));
        let hits = [down, hit(cell.row, self.knights.len() - 1, self.pushes / 2)].into_iter().flatten();
        let damage_to = |is_meant: &dyn Fn(usize) -> bool| -> usize {
            hits.clone().filter(|&(knight, _)| is_meant(knight)).map(|(_, damage)| damage).sum()
        };
        let counted = damage_to(&|knight| !self.is_doomed[knight]);
        let fits = self.board[cell] == EMPTY
            && counted <= self.damage_left
            && hits
                .clone()
                .all(|(knight, _)| self.damage[knight] + damage_to(&|it| it == knight) <= MAX_DAMAGE);
        if fits {
            (self.board[cell], self.damage_left) = (TRAP, self.damage_left - counted);
            hits.for_each(|(knight, damage)| self.damage[knight] += damage);
        }
        fits
    }

    /// Gives the knights their health, and adds blocked commands until there are `min_commands`.
    fn finish(mut self, rng: &mut Rng, min_commands: usize) -> Duel {
        for ((knight, damage), is_doomed) in self.knights.iter_mut().zip(self.damage).zip(self.is_doomed) {
            knight.health = if is_doomed { damage } else { rng.among(&(damage + 1..=MAX_DAMAGE + 1)) } as u32;
        }
        let ends = [
            Command { knight: 0, way: Direction::Down },
            Command { knight: self.knights.len() - 1, way: Direction::Up },
        ];
        let mut commands = Vec::from_iter(ends.into_iter().cycle().take(self.pushes));
        commands.resize_with(min_commands.max(self.pushes), || Command {
            way: rng.pick(&[Direction::Left, Direction::Right]),
            ..rng.pick(&ends)
        });
        Duel { board: self.board, knights: self.knights, commands }
    }
}

/// Swaps rows with columns, which changes no result.
fn transposed(mut duel: Duel) -> Duel {
    duel.board = Grid::from_fn(duel.side(), duel.side(), |cell| duel.board[Cell::new(cell.col, cell.row)]);
    for Knight { corner, height, width, .. } in &mut duel.knights {
        *corner = Cell::new(corner.col, corner.row);
        std::mem::swap(height, width);
    }
    for command in &mut duel.commands {
        command.way = Direction::ALL[3 - command.way as usize];
    }
    duel
}
