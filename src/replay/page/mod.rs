//! A replay as one page that needs no network.
//!
//! The game travels deflated and in base64: a JSON head, then columns of variable-length numbers, which
//! `game.js` reads in the same order. No text of the user's is ever part of the markup.

use std::io::{self, Write};

use base64::prelude::*;
use flate2::{Compression, write::ZlibEncoder};
use serde_json::json;

use crate::{puzzles::replay::Replay, text::Cell};

const SCRIPT: &str = concat!(include_str!("game.js"), include_str!("board.js"), include_str!("player.js"));

pub(crate) fn page(replay: &Replay, title: &str) -> io::Result<String> {
    let mut game = Columns(ZlibEncoder::new(Vec::new(), Compression::default()));
    game.head(replay, title)?;
    game.board(replay)?;
    game.pieces(replay)?;
    game.steps(replay)?;
    Ok(include_str!("page.html")
        .replace("/* style */", include_str!("page.css"))
        .replace("/* script */", SCRIPT)
        .replace("<!-- game -->", &BASE64_STANDARD.encode(game.0.finish()?)))
}

/// Like values stand together, and most are differences from the one before: that is what deflates well.
struct Columns(ZlibEncoder<Vec<u8>>);

impl Columns {
    fn head(&mut self, replay: &Replay, title: &str) -> io::Result<()> {
        let (rows, cols, focus) = (replay.ground.rows, replay.ground.cols, index(replay, replay.focus));
        let head =
            json!({ "title": title, "rows": rows, "cols": cols, "focus": focus, "legend": replay.legend });
        self.bytes(head.to_string().as_bytes())
    }

    fn board(&mut self, replay: &Replay) -> io::Result<()> {
        let paints = replay.paints.iter();
        self.bytes(&replay.ground.cells)?;
        self.differences(paints.clone().map(|paint| paint.step))?;
        self.differences(paints.clone().map(|paint| index(replay, paint.cell)))?;
        self.numbers(paints.map(|paint| paint.look))
    }

    fn pieces(&mut self, replay: &Replay) -> io::Result<()> {
        let pieces = || replay.pieces.iter();
        self.numbers(pieces().map(|piece| piece.look))?;
        self.differences(pieces().map(|piece| index(replay, piece.start)))?;
        self.numbers(pieces().map(|piece| piece.size.rows as i64))?;
        self.numbers(pieces().map(|piece| piece.size.cols as i64))?;
        self.differences(pieces().map(|piece| piece.comes))?;
        // Most pieces leave with their last move, so that is what it is counted from. 0 is never.
        self.numbers(pieces().map(|piece| {
            let last_move = piece.legs.last().map_or(piece.comes, |leg| leg.last_step());
            piece.leaves.map_or(0, |step| step - last_move + 1)
        }))?;

        let legs = || pieces().flat_map(|piece| &piece.legs);
        self.numbers(pieces().map(|piece| piece.legs.len() as i64))?;
        self.numbers(pieces().flat_map(|piece| {
            let ends = std::iter::once(piece.comes).chain(piece.legs.iter().map(|leg| leg.last_step()));
            piece.legs.iter().zip(ends).map(|(leg, before)| leg.first_step - before)
        }))?;
        self.numbers(legs().map(|leg| leg.interval))?;
        self.numbers(legs().map(|leg| leg.moves))?;
        self.numbers(legs().map(|leg| leg.way[0]))?;
        self.numbers(legs().map(|leg| leg.way[1]))?;

        let gauges = || pieces().flat_map(|piece| &piece.gauge);
        self.numbers(pieces().map(|piece| piece.gauge.len() as i64))?;
        self.differences(gauges().map(|&(step, _)| step))?;
        self.differences(gauges().map(|&(_, value)| value as i64))
    }

    fn steps(&mut self, replay: &Replay) -> io::Result<()> {
        let (steps, events) = (replay.steps.iter(), replay.steps.iter().flat_map(|step| &step.events));
        self.differences(steps.clone().map(|step| step.score as i64))?;
        self.numbers(steps.clone().map(|step| step.untold as i64))?;
        self.numbers(steps.clone().map(|step| step.events.len() as i64))?;
        self.differences(events.map(|event| index(replay, event.at)))?;
        let lines = steps
            .flat_map(|step| [&*step.title].into_iter().chain(step.events.iter().map(|event| &*event.text)));
        self.bytes(Vec::from_iter(lines).join("\n").as_bytes())
    }

    fn differences(&mut self, values: impl Iterator<Item = impl Into<i64>>) -> io::Result<()> {
        let mut before = 0;
        self.numbers(values.map(Into::into).map(|value| value - std::mem::replace(&mut before, value)))
    }

    /// Zigzag, then seven bits a byte.
    fn numbers(&mut self, values: impl Iterator<Item = impl Into<i64>>) -> io::Result<()> {
        let mut bytes = Vec::new();
        for value in values.map(Into::into) {
            let mut rest = (value << 1 ^ value >> 63) as u64;
            while rest >= 0x80 {
                bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            bytes.push(rest as u8);
        }
        self.bytes(&bytes)
    }

    fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(&(bytes.len() as u32).to_le_bytes())?;
        self.0.write_all(bytes)
    }
}

fn index(replay: &Replay, cell: Cell) -> i64 {
    (cell.row * replay.ground.cols + cell.col) as i64
}
