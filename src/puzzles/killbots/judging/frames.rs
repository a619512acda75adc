//! A game of Killbots for watching: one step a phase.

use crate::{
    puzzles::{
        Size,
        judging::replay::{Budget, Legend, Look, Recorder, Replay, Shape, Tone},
        killbots::{
            Arena, FASTBOT, HERO, JUNK, ROBOT,
            reference::{Bot, Fate, Game},
        },
    },
    text::{Cell, Grid},
};

const LEGEND: Legend = Legend {
    looks: &[
        Look::new("empty", '.', Shape::Bare, Tone::Faint),
        Look::new("hero", '@', Shape::Star, Tone::Green),
        Look::new("junk", '*', Shape::Cross, Tone::Grey),
        Look::new("robot", '+', Shape::Disc, Tone::Blue),
        Look::new("fastbot", '#', Shape::Diamond, Tone::Amber),
    ],
    score: "bots destroyed by the hero",
    gauge: None,
    lettered: true,
};

/// At most this much work is spent past the end of the record, only to learn how long the game is.
const MAX_LOOK_AHEAD_WORK: usize = 10_000_000;

/// Returns the index of a symbol's look in the legend.
fn look(symbol: u8) -> u8 {
    LEGEND.looks.iter().take_while(|look| look.symbol != Some(symbol.into())).count() as u8
}

pub(super) fn replay(arena: &Arena, budget: Budget) -> Replay {
    let mut game = Game::new(arena);
    while !game.bots.is_empty() && game.phases_played < budget.skipped as usize {
        game.play_phase();
    }
    let skipped = game.phases_played;
    let mut record = begin(arena, &mut game, Budget { skipped: skipped as u32, ..budget });

    while !game.bots.is_empty() && record.has_room() {
        record.spend(game.bots.len());
        let mut destroyed = game.play_phase();
        let (turn, robots_step) = (game.phases_played.div_ceil(2), game.phases_played % 2 == 1);
        let phase = if robots_step { "phase 1: every bot steps" } else { "phase 2: fastbots step again" };
        record.begin_step(format!("turn {turn}, {phase}"));
        *record.score() = game.destroyed_by_hero;

        destroyed.sort_unstable_by_key(|&(bot, fate)| (fate, bot.at, !bot.is_fast, bot.id));
        for together in destroyed.chunk_by(|(a, fate), (b, _)| a.at == b.at && *fate == Fate::Crash) {
            let (Bot { at, .. }, fate) = together[0];
            record.add_event(&phrase(together, robots_step), together.iter().map(|(bot, _)| bot.id), [at]);
            for &(bot, _) in together {
                trace(&mut record, bot, skipped);
                record.remove_piece(bot.id);
            }
            if fate == Fate::Crash {
                record.paint(at, look(JUNK));
            }
        }
    }
    game.bots.iter().for_each(|&bot| trace(&mut record, bot, skipped));
    record.finish(arena.hero(), length(game))
}

/// Starts the record where the game stands, and numbers the bots that are left as their pieces.
fn begin(arena: &Arena, game: &mut Game, budget: Budget) -> Recorder {
    let junk = look(JUNK);
    let mut ground = Grid::from_fn(arena.0.rows, arena.0.cols, |cell| if game.junk[cell] { junk } else { 0 });
    ground[arena.hero()] = look(HERO);
    let mut record = Recorder::new(&LEGEND, ground, game.destroyed_by_hero, budget);
    for (piece, bot) in game.bots.iter_mut().enumerate() {
        bot.id = piece;
        record.add_piece(look(if bot.is_fast { FASTBOT } else { ROBOT }), bot.at, Size { rows: 1, cols: 1 });
    }
    record
}

/// Records the bot's whole way so far. Its two ends settle it: first a diagonal, then a straight line.
fn trace(record: &mut Recorder, bot: Bot, skipped: usize) {
    let (start, end) = (record.start_of(bot.id), bot.at);
    let diagonal = start.row.abs_diff(end.row).min(start.col.abs_diff(end.col));
    let along = |from: usize, to: usize| if to > from { from + diagonal } else { from - diagonal };
    let bend = Cell::new(along(start.row, end.row), along(start.col, end.col));
    let (first_step, interval) = if bot.is_fast { (1, 1) } else { (1 + skipped as u32 % 2, 2) };
    record.add_leg(bot.id, [start, bend], first_step, interval);
    record.add_leg(bot.id, [bend, end], first_step + diagonal as u32 * u32::from(interval), interval);
}

/// Returns the phrase for bots that were destroyed together. A robot that stood still is the last of them.
fn phrase(together: &[(Bot, Fate)], robots_step: bool) -> String {
    let movers = together.iter().filter(|(bot, _)| bot.is_fast || robots_step);
    let names: Vec<_> = movers
        .map(|(bot, _)| if bot.is_fast { "the fastbot from {from}" } else { "the robot from {from}" })
        .collect();
    names.join(" and ")
        + match together[0].1 {
            Fate::Hero => " reaches the hero: destroyed and counted",
            Fate::Junk => " runs into the junk at {cell}",
            Fate::Crash if names.len() == together.len() => " crash at {cell}: junk",
            Fate::Crash if names.len() == 1 => " hits the robot at {cell}: junk",
            Fate::Crash => " hit the robot at {cell}: junk",
        }
}

/// Returns how many phases the game has, if its end is near.
fn length(mut game: Game) -> Option<usize> {
    let mut work = MAX_LOOK_AHEAD_WORK;
    while !game.bots.is_empty() {
        work = work.checked_sub(game.bots.len())?;
        game.play_phase();
    }
    Some(game.phases_played)
}
