//! The duel on the vector path: one reader, and an engine each for small and large boards.

mod board;
mod large;
mod numbers;
mod owners;
mod small;

use fearless_simd::prelude::*;

use self::{board::Board, numbers::Numbers};
use super::duel::MAX_NUMBER;
use crate::{puzzles::FastSolver, text::MAX_SIDE};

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
}

pub(super) struct Solver<S: Simd> {
    simd: S,
    numbers: Box<Numbers>,
    small: Box<small::Small>,
    large: large::Large<u16>,
    crowded: large::Large<u32>,
}

impl<S: Simd> Solver<S> {
    pub(super) fn new(simd: S) -> Self {
        let (numbers, small, large, crowded) = Default::default();
        Self { simd, numbers, small, large, crowded }
    }
}

impl<S: Simd> FastSolver for Solver<S> {
    fn solve(&mut self, text: &[u8]) -> Option<(u64, usize)> {
        let Self { simd, numbers, .. } = self;
        let mut at = 0;
        let header @ [side, knights, commands] = simd.vectorize(
            #[inline(always)]
            || Some(numbers.read::<S, 3>(*simd, text, &mut at, 1)?[0]),
        )?;
        if !(1..=MAX_SIDE as u32).contains(&side) || knights.max(commands) > MAX_NUMBER {
            None
        } else if side <= small::MAX_SIDE && knights <= small::MAX_KNIGHTS {
            play(*simd, &mut *self.small, numbers, header, text, at)
        } else if knights <= owners::MAX_KNIGHTS_IN_16_BITS {
            play(*simd, &mut self.large, numbers, header, text, at)
        } else {
            play(*simd, &mut self.crowded, numbers, header, text, at)
        }
    }
}

/// Reads and plays all that follows the header.
fn play<S: Simd>(
    simd: S,
    engine: &mut impl Engine<S>,
    numbers: &mut Numbers,
    [side, knights, commands]: [u32; 3],
    text: &[u8],
    at: usize,
) -> Option<(u64, usize)> {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut board = Board::new(simd, text, at, side as usize)?;
            engine.read_board(&mut board)?;
            let mut at = board.position();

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
