//! A field for watching: first the candidates that fall, then the posts that stand.

use std::collections::HashMap;

use super::{
    DASH, Field, PIPE,
    reference::{Candidate, candidates, cover},
};
use crate::{
    puzzles::{
        Size,
        replay::{Budget, Legend, Look, Replay, Shape, Tone},
    },
    text::{Cell, Grid, counted},
};

const LEGEND: Legend = Legend {
    looks: &[
        Look::new("rubble", '#', Shape::Bare, Tone::Faint),
        Look::new("pipe", '|', Shape::Upright, Tone::Grey),
        Look::new("dash", '-', Shape::Level, Tone::Grey),
        Look::new("rejected pipe", '!', Shape::Upright, Tone::Amber),
        Look::new("rejected dash", '~', Shape::Level, Tone::Amber),
        Look::new("shared pipe", 'X', Shape::Upright, Tone::Red),
        Look::new("shared dash", 'x', Shape::Level, Tone::Red),
        Look::new("real pipe", 'I', Shape::Upright, Tone::Green),
        Look::new("real dash", '=', Shape::Level, Tone::Green),
        Look { name: "rejected candidate", symbol: None, shape: Shape::Outline, tone: Tone::Amber },
        Look { name: "real post", symbol: None, shape: Shape::Outline, tone: Tone::Green },
    ],
    score: "real posts",
    gauge: None,
    lettered: true,
};

/// Places in the legend. Each of the first four is a pipe's, and the dash's follows it.
const LOOSE: u8 = 1;
const REJECTED: u8 = 3;
const SHARED: u8 = 5;
const REAL: u8 = 7;
const REJECTED_OUTLINE: u8 = 9;
const REAL_OUTLINE: u8 = 10;

pub(super) fn replay(Field(grid): &Field, Budget { events }: Budget) -> Replay {
    let look = |cell: Cell, pipe: u8| match grid[cell] {
        PIPE => pipe,
        DASH => pipe + 1,
        _ => 0,
    };
    let mut replay =
        Replay::new(&LEGEND, Grid::from_fn(grid.rows, grid.cols, |cell| look(cell, LOOSE)), events, 2);
    let candidates = candidates(grid);
    let cover = cover(grid, &candidates);
    let (real, rejected): (Vec<&Candidate>, Vec<_>) =
        candidates.iter().partition(|candidate| candidate.first_shared(&cover).is_none());
    let mut sharers: HashMap<Cell, Vec<Candidate>> = HashMap::new();
    for &&candidate in &rejected {
        for cell in candidate.cells().filter(|&cell| cover[cell] > 1) {
            sharers.entry(cell).or_default().push(candidate);
        }
    }

    replay
        .begin_step(format!("{} of {} rejected", rejected.len(), counted(candidates.len(), "candidate")), 0);
    for &&candidate in &rejected {
        outline(&mut replay, candidate, REJECTED_OUTLINE);
        let shared = candidate.first_shared(&cover).expect("it is rejected");
        replay.tell(shared, || {
            let others = sharers[&shared].iter().filter(|&&other| other != candidate);
            let names: Vec<_> = others.copied().map(name).collect();
            format!("{} is rejected: it shares {shared} with {}", name(candidate), names.join(" and "))
        });
        for cell in candidate.cells().filter(|cell| cover[*cell] == 1 || sharers[cell][0] == candidate) {
            replay.paint(cell, look(cell, if cover[cell] > 1 { SHARED } else { REJECTED }));
        }
    }

    replay.begin_step(counted(real.len(), "real post"), real.len() as u64);
    for &post in real {
        outline(&mut replay, post, REAL_OUTLINE);
        replay.tell(post.start, || format!("{} is a real post: it shares no cell", name(post)));
        post.cells().for_each(|cell| replay.paint(cell, look(cell, REAL)));
    }
    replay.focus = candidates.first().map(|first| first.start).unwrap_or_default();
    replay
}

fn outline(replay: &mut Replay, Candidate { start, vertical, len }: Candidate, look: u8) {
    replay.add_piece(
        look,
        start,
        if vertical { Size { rows: len, cols: 1 } } else { Size { rows: 1, cols: len } },
    );
}

fn name(candidate: Candidate) -> String {
    let way = if candidate.vertical { "vertical" } else { "horizontal" };
    format!("the {way} {}-{}", candidate.start, candidate.cell(candidate.len - 1))
}
