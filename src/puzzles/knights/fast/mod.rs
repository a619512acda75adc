//! The duel on the vector path: one reader, and an engine each for small and large boards.

mod board;
mod large;
mod numbers;
mod owners;
mod small;

use fearless_simd::prelude::*;

use self::{board::Board, numbers::Numbers};
use super::{JUDGE_COMMANDS, JUDGE_HEALTH, JUDGE_KNIGHTS, duel::MAX_NUMBER};
use crate::{
    puzzles::{FastSolver, Size},
    text::MAX_SIDE,
};

/// A way to play a duel. A method that returns `None` has found the duel to be invalid.
trait Engine<S: Simd> {
    /// Starts a new duel on this board.
    fn read_board(&mut self, board: &mut Board<S>) -> Option<()>;

    /// Adds a knight that lies inside the board: row, column, height, width, health.
    fn add_knight(&mut self, simd: S, knight: [u32; 5]) -> Option<()>;

    /// Called between the last knight and the first command.
    fn begin(&mut self, simd: S) -> Option<()>;

    /// Obeys commands that name a knight, from 1, and a direction.
    fn obey(&mut self, simd: S, commands: &[[u32; 2]]);

    fn damage_of_survivors(&self) -> u64;

    fn survivors(&self) -> u64;

    /// The most health that any knight started with.
    fn most_health(&self) -> u32;
}

/// A duel's first line.
#[derive(Clone, Copy, Default)]
struct Header {
    side: u32,
    knights: u32,
    commands: u32,
}

impl Header {
    fn is_small(self) -> bool {
        self.side <= small::MAX_SIDE && self.knights <= small::MAX_KNIGHTS
    }

    fn is_crowded(self) -> bool {
        self.knights > owners::MAX_KNIGHTS_IN_16_BITS
    }
}

pub(super) struct Solver<S: Simd> {
    simd: S,
    numbers: Box<Numbers>,
    small: Box<small::Small>,
    large: large::Large<u16>,
    crowded: large::Large<u32>,
    /// Of the last duel.
    header: Header,
}

impl<S: Simd> Solver<S> {
    pub(super) fn new(simd: S) -> Self {
        let (numbers, small, large, crowded, header) = Default::default();
        Self { simd, numbers, small, large, crowded, header }
    }

    /// The engine that played the last duel.
    fn played(&self) -> &dyn Engine<S> {
        match self.header {
            header if header.is_small() => &*self.small,
            header if header.is_crowded() => &self.crowded,
            _ => &self.large,
        }
    }
}

impl<S: Simd> FastSolver for Solver<S> {
    fn solve(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let Self { simd, numbers, .. } = self;
        let mut at = 0;
        numbers.met_padding = false;
        let [side, knights, commands] = simd.vectorize(
            #[inline(always)]
            || Some(numbers.read::<S, 3>(*simd, text, &mut at, 1)?[0]),
        )?;
        let header = Header { side, knights, commands };
        self.header = header;
        if !(1..=MAX_SIDE as u32).contains(&side) || knights.max(commands) > MAX_NUMBER {
            None
        } else if header.is_small() {
            play(*simd, &mut *self.small, numbers, header, text, at)
        } else if header.is_crowded() {
            play(*simd, &mut self.crowded, numbers, header, text, at)
        } else {
            play(*simd, &mut self.large, numbers, header, text, at)
        }
    }

    fn size(&self) -> Size {
        Size { rows: self.header.side as usize, cols: self.header.side as usize }
    }

    fn count(&self, index: usize) -> u64 {
        match index {
            0 => self.header.knights.into(),
            1 => self.header.commands.into(),
            _ => self.played().survivors(),
        }
    }

    fn is_tidy(&self, _: &[u8]) -> bool {
        !self.numbers.met_padding
    }

    fn has_judges_numbers(&self) -> bool {
        (1..=JUDGE_KNIGHTS).contains(&(self.header.knights as usize))
            && (1..=JUDGE_COMMANDS).contains(&(self.header.commands as usize))
            && self.played().most_health() <= JUDGE_HEALTH
    }
}

/// Reads and plays all that follows the header.
fn play<S: Simd>(
    simd: S,
    engine: &mut impl Engine<S>,
    numbers: &mut Numbers,
    Header { side, knights, commands }: Header,
    text: &[u8],
    at: usize,
) -> Option<(u64, usize)> {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut board = Board::new(simd, &text[at..], side as usize);
            engine.read_board(&mut board)?;
            let board_len = text.len() - board.rest.len() - at;
            numbers.met_padding |= board_len != 2 * board.side * board.side;
            let mut at = at + board_len;

            let fits =
                |start: u32, len: u32| start.wrapping_sub(1) < side && len.wrapping_sub(1) <= side - start;
            let mut left = knights as usize;
            while left > 0 {
                let batch = numbers.read::<S, 5>(simd, text, &mut at, left)?;
                for &knight @ [row, col, height, width, health] in batch {
                    if !(fits(row, height) && fits(col, width) && (1..=MAX_NUMBER).contains(&health)) {
                        return None;
                    }
                    engine.add_knight(simd, knight)?;
                }
                left -= batch.len();
            }
            engine.begin(simd)?;

            let mut left = commands as usize;
            while left > 0 {
                let batch = numbers.read::<S, 2>(simd, text, &mut at, left)?;
                let mut valid = true;
                for &[knight, way] in batch {
                    valid &= (knight.wrapping_sub(1) < knights) & (way < 4);
                }
                if !valid {
                    return None;
                }
                engine.obey(simd, batch);
                left -= batch.len();
            }
            Some((engine.damage_of_survivors(), at))
        },
    )
}
