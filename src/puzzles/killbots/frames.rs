//! A game of Killbots for watching: one step a phase.

use super::{
    Arena, HERO, JUNK,
    reference::{Bot, Fate, Game},
};
use crate::{
    puzzles::{
        Size,
        replay::{Budget, Legend, Look, Replay, Shape, Tone},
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

/// The place of a symbol in the legend.
fn look(symbol: u8) -> u8 {
    LEGEND.looks.iter().take_while(|look| look.symbol != Some(symbol.into())).count() as u8
}

pub(super) fn replay(arena: &Arena, Budget { events }: Budget) -> Replay {
    let (grid, mut game) = (&arena.0, Game::new(arena));
    let ground = Grid::from_fn(grid.rows, grid.cols, |cell| match grid[cell] {
        fixed @ (HERO | JUNK) => look(fixed),
        _ => 0,
    });
    let mut replay = Replay::new(&LEGEND, ground, events, 2 * grid.rows.max(grid.cols));
    replay.focus = arena.hero();
    for bot in &game.bots {
        replay.add_piece(look(grid[bot.at]), bot.at, Size { rows: 1, cols: 1 });
    }

    while !game.bots.is_empty() {
        let mut destroyed = game.play_phase();
        let (turn, robots_step) = (game.phases_played.div_ceil(2), game.phases_played % 2 == 1);
        let phase = if robots_step { "phase 1: every bot steps" } else { "phase 2: fastbots step again" };
        replay.begin_step(format!("turn {turn}, {phase}"), game.destroyed_by_hero);
        for bot in game.bots.iter().chain(destroyed.iter().map(|(bot, _)| bot)) {
            replay.move_piece(bot.id, bot.at);
        }

        destroyed.sort_by_key(|&(bot, fate)| (fate, bot.at, !bot.is_fast));
        for together in destroyed.chunk_by(|(a, fate), (b, _)| a.at == b.at && *fate == Fate::Crash) {
            let (Bot { at, .. }, fate) = together[0];
            let before = replay.last_step() - 1;
            let origin = |bot: Bot| replay.pieces[bot.id].position(before);
            let bots: Vec<_> = together.iter().map(|&(bot, _)| (bot, origin(bot))).collect();
            replay.tell(at, || story(&bots, fate));
            bots.iter().for_each(|(bot, _)| replay.remove_piece(bot.id));
            if fate == Fate::Crash {
                replay.paint(at, look(JUNK));
            }
        }
    }
    replay
}

/// `bots` were destroyed together, and each comes with the cell where it began the phase.
fn story(bots: &[(Bot, Cell)], fate: Fate) -> String {
    let at = bots[0].0.at;
    let movers = bots.iter().filter(|(_, from)| *from != at);
    let names: Vec<_> = movers
        .map(|(bot, from)| format!("the {} from {from}", if bot.is_fast { "fastbot" } else { "robot" }))
        .collect();
    let who = names.join(" and ");
    match fate {
        Fate::Hero => format!("{who} reaches the hero: destroyed and counted"),
        Fate::Junk => format!("{who} runs into the junk at {at}"),
        Fate::Crash if names.len() == bots.len() => format!("{who} crash at {at}: junk"),
        Fate::Crash => {
            format!("{who} {} the robot at {at}: junk", if names.len() == 1 { "hits" } else { "hit" })
        }
    }
}
