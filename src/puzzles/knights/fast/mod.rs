//! The duel on the vector path has one reader, and an engine each for small and large boards.

mod board;
mod edges;
mod large;
mod numbers;
mod packed_knight;
mod small;
mod strips;

use fearless_simd::prelude::*;

use self::{board::BoardReader, large::LargeDuel, numbers::NumberReader, small::SmallDuel};
use super::{JUDGE_LIMITS, duel::MAX_NUMBER};
use crate::puzzles::{FastSolver, Size};

/// A way to play a duel. A method that returns `None` has found the duel to be invalid.
trait DuelEngine<S: Simd> {
    /// Starts a new duel on this board.
    fn read_board(&mut self, board: &mut BoardReader<S>) -> Option<()>;

    /// Adds a knight that lies inside the board: row, column, height, width, health.
    fn add_knight(&mut self, knight: [u32; 5]);

    /// Prepares the game. It is called between the last knight and the first command.
    fn begin(&mut self, simd: S) -> Option<()>;

    /// Obeys commands that name a knight, from 1, and a direction. The `rest` of the text is what follows them.
    fn obey(&mut self, simd: S, commands: &[[u32; 2]], rest: &[u8]);

    fn damage_of_survivors(&self) -> u64;
}

/// What an engine knows of the duel that it has played. As a `dyn`, the whole engine would be compiled twice.
trait PlayedDuel {
    fn survivors(&self) -> u64;

    /// The most health that any knight started with.
    fn max_health(&self) -> u32;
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
        self.knights > packed_knight::MAX_KNIGHTS_IN_16_BITS
    }
}

pub(super) struct DuelSolver<S: Simd> {
    simd: S,
    numbers: Box<NumberReader>,
    small: Box<SmallDuel>,
    large: LargeDuel<u16>,
    crowded: LargeDuel<u32>,
    /// The header of the last duel.
    header: Header,
}

impl<S: Simd> DuelSolver<S> {
    pub(super) fn new(simd: S) -> Self {
        let (numbers, small, large, crowded, header) = Default::default();
        Self { simd, numbers, small, large, crowded, header }
    }

    /// The engine that played the last duel.
    fn played(&self) -> &dyn PlayedDuel {
        match self.header {
            header if header.is_small() => &*self.small,
            header if header.is_crowded() => &self.crowded,
            _ => &self.large,
        }
    }
}

impl<S: Simd> FastSolver for DuelSolver<S> {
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
        if !(1..=packed_knight::MAX_SIDE).contains(&side) || knights.max(commands) > MAX_NUMBER {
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

    fn has_numbers_within_limits(&self) -> bool {
        let numbers = [self.header.knights, self.header.commands, self.played().max_health()];
        JUDGE_LIMITS.iter().zip(numbers).all(|(limit, number)| limit.allowed.contains(&(number as usize)))
    }
}

/// Reads and plays all that follows the header.
fn play<S: Simd>(
    simd: S,
    engine: &mut impl DuelEngine<S>,
    numbers: &mut NumberReader,
    Header { side, knights, commands }: Header,
    text: &[u8],
    at: usize,
) -> Option<(u64, usize)> {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut board = BoardReader::new(simd, &text[at..], side as usize)?;
            engine.read_board(&mut board).filter(|()| board.is_clean())?;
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
                    engine.add_knight(knight);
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
                obey(simd, engine, batch, &text[at..]);
                left -= batch.len();
            }
            Some((engine.damage_of_survivors(), at))
        },
    )
}

/// Obeys the commands. This is a function of its own, so that the loop has all registers to itself.
#[inline(never)]
fn obey<S: Simd>(simd: S, engine: &mut impl DuelEngine<S>, commands: &[[u32; 2]], rest: &[u8]) {
    simd.vectorize(
        #[inline(always)]
        || engine.obey(simd, commands, rest),
    );
}
