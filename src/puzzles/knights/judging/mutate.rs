//! What naming needs of a duel: small random changes, and what to avoid.

use crate::{
    puzzles::{
        Rng,
        knights::duel::{Command, Direction, Duel, EMPTY, Knight, TRAP, WALL},
    },
    text::{Cell, Grid},
};

/// No tiny duel takes this much health.
const AMPLE_HEALTH: u32 = 20;

/// Returns the duel's penalty as a naming case. Each command and each knight is a chance for another mistake to show,
/// and a death can hide one by accident.
pub(super) fn naming_penalty(duel: &Duel) -> f64 {
    let mortal = duel.knights.iter().filter(|knight| knight.health < AMPLE_HEALTH).count();
    2.5 * duel.commands.len() as f64 + 0.3 * duel.knights.len() as f64 + 4.0 * mortal as f64
}

/// Returns the duel with one random change, which may make it invalid. It is never rotated, as programs often have code
/// of their own for each way.
pub(super) fn mutated(duel: &Duel, rng: &mut Rng) -> Duel {
    let mut duel = duel.clone();
    let (side, cell, way) = (duel.side(), rng.cell(&duel.board), rng.pick(&Direction::ALL));
    let (knight, command) = (rng.below(duel.knights.len()), rng.below(duel.commands.len()));
    let (old, (height, width)) = (duel.knights[knight], rng.size(&(1..=3)));
    let onto_board = |Cell { row, col }| Cell::new(row.min(side), col.min(side));
    match rng.below(16) {
        0 => {
            duel.knights.iter_mut().filter(|_| !rng.one_in(3)).for_each(|knight| knight.health = AMPLE_HEALTH)
        }
        1 => duel.board[cell] = rng.pick(&[EMPTY, EMPTY, TRAP, TRAP, WALL]),
        2..5 => {
            let near =
                Vec::from_iter(old.stepped(way).cells().filter(|&cell| duel.board.get(cell).is_some()));
            let cell = near.get(rng.below(near.len())).copied().unwrap_or(cell);
            duel.board[cell] = rng.pick(&[EMPTY, EMPTY, TRAP, TRAP, TRAP, WALL]);
        }
        5 => duel.knights[knight].corner = onto_board(way.step(old.corner)),
        6 => duel.knights[knight] = Knight { height, width, ..old },
        7 => duel.knights[knight].health = rng.pick(&[1, 2, 3, 4, AMPLE_HEALTH, AMPLE_HEALTH, AMPLE_HEALTH]),
        8 => duel.knights[knight] = Knight { corner: cell, height, width, ..old },
        9 => duel.knights.push(Knight {
            corner: cell,
            height: height.div_ceil(2),
            width: width.div_ceil(2),
            health: AMPLE_HEALTH,
        }),
        10 => duel.commands[command] = Command { knight, way },
        11 => duel.commands.insert(command + rng.below(2), Command { knight, way }),
        12 => {
            let other = rng.below(duel.knights.len());
            duel.knights.swap(knight, other);
            for command in
                duel.commands.iter_mut().filter(|command| [knight, other].contains(&command.knight))
            {
                command.knight = knight + other - command.knight;
            }
        }
        13 => return doubled(duel, cell),
        14 => {
            // Traps tell where each knight has been, and change no path unless one dies.
            let ground = duel.board.cells.iter_mut().filter(|ground| **ground != WALL);
            ground.for_each(|ground| *ground = rng.pick(&[EMPTY, TRAP]));
        }
        _ => {
            let near = Knight {
                corner: onto_board(way.step(old.corner)),
                height: 1,
                width: 1,
                health: AMPLE_HEALTH,
            };
            let beside = std::iter::successors(Some(near), |knight| Some(knight.stepped(way)));
            duel.knights.extend(
                beside
                    .take(side)
                    .find(|knight| !old.covers(knight.corner))
                    .map(|knight| Knight { corner: onto_board(knight.corner), ..knight }),
            );
        }
    }
    duel
}

/// Returns the duel with this cell's row and column doubled.
fn doubled(mut duel: Duel, at: Cell) -> Duel {
    let old = |new: usize, doubled: usize| new - usize::from(new > doubled);
    let side = duel.side() + 1;
    duel.board =
        Grid::from_fn(side, side, |cell| duel.board[Cell::new(old(cell.row, at.row), old(cell.col, at.col))]);
    for Knight { corner, height, width, .. } in &mut duel.knights {
        for (start, len, doubled) in [(&mut corner.row, height, at.row), (&mut corner.col, width, at.col)] {
            *len += usize::from((*start..*start + *len).contains(&doubled));
            *start += usize::from(*start > doubled);
        }
    }
    duel
}

/// Rotates the duel clockwise by a quarter turn.
#[cfg(test)]
pub(super) fn rotated(mut duel: Duel) -> Duel {
    let side = duel.side();
    duel.board = Grid::from_fn(side, side, |cell| duel.board[Cell::new(side - 1 - cell.col, cell.row)]);
    for knight in &mut duel.knights {
        let corner = Cell::new(knight.corner.col, side - knight.corner.row - knight.height);
        *knight = Knight { corner, height: knight.width, width: knight.height, ..*knight };
    }
    for command in &mut duel.commands {
        command.way = Direction::ALL[(command.way as usize + 1) % 4];
    }
    duel
}
