//! A duel for watching: one step a command.

use std::iter::once;

use super::pushers::Pushers;
use crate::{
    puzzles::{
        Size,
        judging::replay::{Budget, Legend, Look, Recorder, Replay, Shape, Tone},
        knights::{
            duel::{Command, Direction, Duel, EMPTY},
            reference::{Game, Link, Outcome},
        },
    },
    text::{Cell, Grid, counted},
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

/// This is the work of lifting one cell of a knight, looking ahead of it, and putting it down.
const WORK_PER_CELL: usize = 4;

/// An event's words list no more knights or traps than this. The page marks them all.
const MAX_LISTED: usize = 4;

pub(super) fn replay(duel: &Duel, budget: Budget) -> Replay {
    let (skipped, commands) = duel.commands.split_at(duel.commands.len().min(budget.skipped as usize));
    let mut game = Game::new(duel);
    for &command in skipped {
        game.obey(command);
    }
    let mut record = begin(duel, &game, Budget { skipped: skipped.len() as u32, ..budget });
    let focus = commands.first().map(|first| game.knights[first.knight].corner).unwrap_or_default();

    for &command @ Command { knight, way } in commands {
        if !record.has_room() {
            break;
        }
        let way_name = ["up", "right", "down", "left"][way as usize];
        record.begin_step(format!("knight {} is told to step {way_name}", knight + 1));
        match game.obey(command) {
            Outcome::Ignored => {
                record.add_event("knight {number} has left the board: nothing happens", [knight], [])
            }
            Outcome::Blocked { chain, place, wall } => {
                record.spend(work(&game, &chain));
                let (pushers, ends) =
                    (Pushers::new(&game.knights, &chain, way), [knight, chain[place].knight]);
                record_blocked(&mut record, &pushers, ends, duel.board.get(wall).and(Some(wall)));
            }
            Outcome::Moved { chain } => {
                record.spend(work(&game, &chain));
                record_moved(&mut record, &game, &chain, way);
            }
        }
    }
    record.finish(focus, Some(duel.commands.len()))
}

/// Starts the record where the game stands.
fn begin(duel: &Duel, game: &Game, budget: Budget) -> Recorder {
    let ground = Grid::from_fn(duel.side(), duel.side(), |cell| duel.board[cell] - EMPTY);
    let mut record = Recorder::new(&LEGEND, ground, game.damage_of_survivors(), budget);
    for (index, knight) in game.knights.iter().enumerate() {
        record.add_piece(KNIGHT, knight.corner, Size { rows: knight.height, cols: knight.width });
        record.set_gauge(index, game.health(index) as u32);
        if game.health(index) == 0 {
            record.remove_piece(index);
        }
    }
    record
}

fn work(game: &Game, chain: &[Link]) -> usize {
    let knights = chain.iter().map(|link| game.knights[link.knight]);
    knights.map(|knight| knight.height * knight.width * WORK_PER_CELL).sum()
}

/// Adds an event that names all knights through whom the push reaches the blocked one. A `wall` of `None` is the
/// board's edge.
fn record_blocked(
    record: &mut Recorder,
    pushers: &Pushers,
    [commanded, blocked]: [usize; 2],
    wall: Option<Cell>,
) {
    let mut named = pushers.behind(blocked);
    let pushed = named.len() - 1;
    let is_a_line = named.iter().all(|&knight| pushers.of(knight).count() <= 1);
    let pushes = if is_a_line && named.len() <= MAX_LISTED {
        named.reverse();
        "push knight {number}, who would ".repeat(pushed)
    } else {
        named.retain(|&knight| knight != commanded);
        named.insert(0, commanded);
        if is_a_line {
            format!("push a line of {pushed} knights, and the last, knight {{number}}, would ")
        } else {
            let by = knights(pushers.of(blocked).count());
            format!("push {pushed} knights, and the last, knight {{number}}, pushed by {by}, would ")
        }
    };
    let obstacle = if wall.is_some() { "enter the wall at {cell}" } else { "cross the board's edge" };
    record.add_event(&format!("knight {{number}} would {pushes}{obstacle}: nobody moves"), named, wall);
}

fn record_moved(record: &mut Recorder, game: &Game, chain: &[Link], way: Direction) {
    let back = Direction::ALL[(way as usize + 2) % 4];
    let pushers = Pushers::new(&game.knights, chain, way);
    for &Link { knight, pusher } in chain {
        let corner = game.knights[knight].corner;
        record.add_leg(knight, [back.step(corner), corner], record.step(), 1);
        if pusher.is_some() {
            record_pushed(record, game, knight, &pushers);
        }
    }
    if let [alone] = chain {
        record.add_event("knight {number} steps, and pushes nobody", [alone.knight], []);
    }
}

fn record_pushed(record: &mut Recorder, game: &Game, knight: usize, pushers: &Pushers) {
    let named = once(knight).chain(pushers.of(knight));
    let push = format!("knight {{number}} is pushed by {}", knights(pushers.of(knight).count()));
    let traps: Vec<_> = game.traps_under(knight).collect();
    if traps.is_empty() {
        return record.add_event(&(push + ", unhurt"), named, []);
    }
    let (health, earlier_damage) = (game.health(knight), game.damage[knight] - traps.len() as u64);
    record.set_gauge(knight, health as u32);
    if health > 0 {
        *record.score() += traps.len() as u64;
    } else {
        *record.score() -= earlier_damage;
        record.remove_piece(knight);
    }
    let result = match (health, earlier_damage) {
        (1.., _) => "its health falls to {gauge}",
        (0, 0) => "no health is left, so it leaves",
        (0, _) => &format!(
            "no health is left, so it leaves, and its earlier damage of {earlier_damage} no longer counts"
        ),
    };
    let (onto, at) = (counted(traps.len(), "trap"), listed("{cell}", traps.len(), ["; ", "; "]));
    record.add_event(&format!("{push} onto {onto} ({at}): {result}"), named, traps);
}

fn knights(count: usize) -> String {
    listed("knight {number}", count, [", ", " and "])
}

/// Repeats the hole `count` times as a list. A long list has only the first few, and a count of the rest.
fn listed(hole: &str, count: usize, [between, before_last]: [&str; 2]) -> String {
    match count {
        1 => hole.into(),
        ..=MAX_LISTED => [&vec![hole; count - 1].join(between), before_last, hole].concat(),
        _ => format!("{}{before_last}{} more", [hole; MAX_LISTED].join(between), count - MAX_LISTED),
    }
}
