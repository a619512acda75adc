//! A duel for watching: one step a command.

use super::{
    duel::{Command, Duel, EMPTY},
    reference::{Game, Outcome},
};
use crate::{
    puzzles::{
        Size,
        replay::{Budget, Legend, Look, Replay, Shape, Tone},
    },
    text::{Grid, counted},
};

/// The ground's looks are in the order of the board's digits.
const LEGEND: Legend = Legend {
    looks: &[
        Look::new("empty", '.', Shape::Bare, Tone::Faint),
        Look::new("trap", '^', Shape::Spikes, Tone::Red),
        Look::new("wall", '#', Shape::Block, Tone::Grey),
        Look::new("knight", '1', Shape::Tile, Tone::Blue),
    ],
    score: "damage of the surviving knights",
    gauge: Some("health"),
    lettered: false,
};

const KNIGHT: u8 = 3;

pub(super) fn replay(duel: &Duel, Budget { events }: Budget) -> Replay {
    let ground = Grid::from_fn(duel.side(), duel.side(), |cell| duel.board[cell] - EMPTY);
    // A command has few events, and a long duel takes room for its commands anyway.
    let mut replay = Replay::new(&LEGEND, ground, events, duel.commands.len().min(1000));
    for (index, knight) in duel.knights.iter().enumerate() {
        replay.add_piece(KNIGHT, knight.corner, Size { rows: knight.height, cols: knight.width });
        replay.set_gauge(index, knight.health.into());
    }
    replay.focus = duel.commands.first().map(|first| duel.knights[first.knight].corner).unwrap_or_default();

    let (mut game, mut score) = (Game::new(duel), 0);
    for &command @ Command { knight, way } in &duel.commands {
        let outcome = game.obey(command);
        if let Outcome::Moved { pushed } = &outcome {
            for &(other, traps) in pushed {
                score = score + traps - if game.health(other) == 0 { game.damage[other] } else { 0 };
            }
        }
        let way = ["up", "right", "down", "left"][way as usize];
        replay.begin_step(format!("knight {} is told to step {way}", knight + 1), score);
        record(&mut replay, &game, knight, outcome);
    }
    replay
}

fn record(replay: &mut Replay, game: &Game, commanded: usize, outcome: Outcome) {
    let (at, number) = (|knight: usize| game.knights[knight].corner, commanded + 1);
    match outcome {
        Outcome::Ignored => {
            replay.tell(at(commanded), || format!("knight {number} has left the board: nothing happens"))
        }
        Outcome::Blocked { knight, wall } => {
            let who = match knight == commanded {
                true => format!("knight {number} would"),
                false => format!("it would push knight {}, who would", knight + 1),
            };
            match replay.ground.get(wall) {
                Some(_) => replay.tell(wall, || {
                    format!(
                        "{who} enter the wall at row {}, column {}: nobody moves",
                        wall.row + 1,
                        wall.col + 1
                    )
                }),
                None => replay.tell(at(knight), || format!("{who} cross the board's edge: nobody moves")),
            }
        }
        Outcome::Moved { pushed } => {
            replay.move_piece(commanded, at(commanded));
            if pushed.is_empty() {
                replay.tell(at(commanded), || format!("knight {number} steps, and pushes nobody"));
            }
            for (knight, traps) in pushed {
                let (number, health) = (knight + 1, game.health(knight));
                replay.move_piece(knight, at(knight));
                replay.tell(at(knight), || match (counted(traps, "trap"), health) {
                    _ if traps == 0 => format!("knight {number} is pushed, unhurt"),
                    (traps, 0) => {
                        format!("knight {number} is pushed onto {traps}: no health is left, so it leaves")
                    }
                    (traps, _) => {
                        format!("knight {number} is pushed onto {traps}: its health falls to {health}")
                    }
                });
                if traps > 0 {
                    replay.set_gauge(knight, health);
                }
                if health == 0 {
                    replay.remove_piece(knight);
                }
            }
        }
    }
}
