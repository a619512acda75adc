//! Encodes the game for the page: a JSON head, then columns of variable-length numbers, all deflated.
//! `game.js` reads them in the same order.
//!
//! Like values stand together, and most are differences from a value nearby: that is what deflates well.

use std::io::{self, Write};

use flate2::{Compression, write::ZlibEncoder};
use gridbatch::internal::{Leg, Replay};
use serde_json::json;

pub(super) fn pack(replay: &Replay, title: &str, opening: u32) -> io::Result<Vec<u8>> {
    let mut game = ColumnWriter(ZlibEncoder::new(Vec::new(), Compression::default()));
    game.head(replay, title, opening)?;
    game.ground(replay)?;
    game.pieces(replay)?;
    game.legs(replay)?;
    game.readings(replay)?;
    game.steps(replay)?;
    game.events(replay)?;
    game.0.finish()
}

struct ColumnWriter(ZlibEncoder<Vec<u8>>);

impl ColumnWriter {
    fn head(&mut self, replay: &Replay, title: &str, opening: u32) -> io::Result<()> {
        let head = json!({
            "title": title,
            "rows": replay.ground.first.rows,
            "cols": replay.ground.first.cols,
            "focus": replay.ground.index_of(replay.focus),
            "legend": replay.legend,
            "skipped": replay.skipped,
            "length": replay.length,
            "opening": opening,
        });
        self.bytes(head.to_string().as_bytes())
    }

    fn ground(&mut self, Replay { ground, .. }: &Replay) -> io::Result<()> {
        self.bytes(&ground.first.cells)?;
        self.bytes(&ground.paint.cells)?;
        self.numbers(ground.painted_in.cells.iter().copied())
    }

    fn pieces(&mut self, replay: &Replay) -> io::Result<()> {
        let pieces = || replay.pieces.iter();
        self.numbers(pieces().map(|piece| piece.look))?;
        self.differences(pieces().map(|piece| piece.start))?;
        self.numbers(pieces().map(|piece| piece.rows))?;
        self.numbers(pieces().map(|piece| piece.cols))?;
        self.differences(pieces().map(|piece| piece.comes))?;
        // Most pieces leave with their last move, so a piece's leaving is counted from that. 0 means that it stays.
        self.numbers(pieces().map(|piece| {
            let last_move = replay.legs_of(piece).last().map_or(piece.comes, Leg::last_step);
            piece.leaves.map_or(0, |step| step - last_move + 1)
        }))
    }

    fn legs(&mut self, replay: &Replay) -> io::Result<()> {
        self.numbers(replay.pieces.iter().map(|piece| replay.legs_of(piece).len() as i64))?;
        self.numbers(replay.pieces.iter().flat_map(|piece| {
            let legs = replay.legs_of(piece);
            let ends = std::iter::once(piece.comes).chain(legs.iter().map(Leg::last_step));
            legs.iter().zip(ends).map(|(leg, before)| leg.first_step - before)
        }))?;
        let legs = || replay.legs.iter();
        self.numbers(legs().map(|leg| leg.interval))?;
        self.numbers(legs().map(|leg| leg.moves))?;
        self.numbers(legs().map(|leg| leg.way[0]))?;
        self.numbers(legs().map(|leg| leg.way[1]))
    }

    fn readings(&mut self, Replay { readings, .. }: &Replay) -> io::Result<()> {
        self.numbers(readings.chunk_by(|a, b| a.piece == b.piece).map(|own| own.len() as i64))?;
        self.differences(readings.iter().map(|reading| reading.step))?;
        self.differences(readings.iter().map(|reading| reading.value))
    }

    fn steps(&mut self, replay: &Replay) -> io::Result<()> {
        let steps = || replay.steps.iter();
        self.lines(steps().map(|step| &*step.title))?;
        self.differences(steps().map(|step| step.score as i64))?;
        self.numbers(steps().map(|step| step.omitted as i64))?;
        self.numbers(steps().map(|step| step.events.len() as i64))
    }

    /// An event's other pieces are counted from its first, and its cells from where that one stands.
    fn events(&mut self, replay: &Replay) -> io::Result<()> {
        let events = || (0..replay.events.len()).map(|index| replay.events.get(index));
        self.lines(replay.events.phrases.iter().map(String::as_str))?;
        self.numbers(events().map(|event| event.phrase))?;
        self.differences(events().map(|event| event.pieces[0]))?;
        self.numbers(events().map(|event| event.pieces.len() as i64 - 1))?;
        self.numbers(events().flat_map(|event| counted_from(event.pieces[0], &event.pieces[1..])))?;
        self.numbers(events().map(|event| event.cells.len() as i64))?;
        self.numbers((0..=replay.last_step()).flat_map(|step| {
            replay.events_of(step).flat_map(move |event| {
                counted_from(replay.ground.index_of(replay.position(event.pieces[0], step)), event.cells)
            })
        }))
    }

    fn lines<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> io::Result<()> {
        self.bytes(Vec::from_iter(lines).join("\n").as_bytes())
    }

    fn differences(&mut self, values: impl Iterator<Item = impl Into<i64>>) -> io::Result<()> {
        let mut before = 0;
        self.numbers(values.map(Into::into).map(|value| value - std::mem::replace(&mut before, value)))
    }

    /// Writes each number in zigzag encoding, with seven bits in a byte.
    fn numbers(&mut self, values: impl Iterator<Item = impl Into<i64>>) -> io::Result<()> {
        let mut bytes = Vec::new();
        values.map(Into::into).for_each(|value| {
            let mut rest = (value << 1 ^ value >> 63) as u64;
            while rest >= 0x80 {
                bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            bytes.push(rest as u8);
        });
        self.bytes(&bytes)
    }

    fn bytes(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_all(&(bytes.len() as u32).to_le_bytes())?;
        self.0.write_all(bytes)
    }
}

fn counted_from(origin: u32, values: &[u32]) -> impl Iterator<Item = i64> {
    values.iter().map(move |&value| i64::from(value) - i64::from(origin))
}
