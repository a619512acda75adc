//! Where the knights of a wrong game stand, and how they are.

use std::cell::OnceCell;

use super::{
    bug::{Bug::*, ContactTest, Length, LoopOrArray, Misreading},
    bug_set::BugSet,
    health::Health,
    prefix_sums::PrefixSums,
    rectangles::{LineRange, Rectangle, RectangleIndex, axis},
};
use crate::{
    puzzles::{
        judging::SolverFailure,
        knights::duel::{Direction, Duel, Knight},
    },
    text::Grid,
};

pub(super) struct GameState<'a> {
    pub(super) bugs: &'a BugSet,
    pub(super) board: &'a Grid,
    pub(super) prefix_sums: PrefixSums,
    /// The knights' places. Only [`Self::step`] changes them, so that the index stays in step.
    pub(super) knights: Vec<Knight>,
    pub(super) health: Vec<Health>,
    /// The index of each knight's [`bounding_box`].
    pub(super) index: RectangleIndex,
    /// The grid of owners. It has no cells unless a bug lies in keeping it.
    pub(super) owners: Grid<Option<u32>>,
    /// The knights that moved in the last command, sorted by number.
    pub(super) last_moved: Vec<usize>,
    pub(super) failure: OnceCell<SolverFailure>,
}

impl<'a> GameState<'a> {
    pub(super) fn new(duel: &'a Duel, bugs: &'a BugSet) -> Self {
        let read = |&knight: &Knight| match bugs.reading {
            Misread(Misreading::HeightForWidth) => {
                Knight { height: knight.width, width: knight.height, ..knight }
            }
            Misread(Misreading::CountedFromOne) => knight.stepped(Direction::Down).stepped(Direction::Right),
            _ => knight,
        };
        let knights = Vec::from_iter(duel.knights.iter().map(read));
        let side = if bugs.keeps_a_grid() { duel.side() } else { 0 };
        let mut state = Self {
            bugs,
            board: &duel.board,
            prefix_sums: PrefixSums::of(&duel.board),
            health: knights.iter().map(|knight| Health::new(knight.health)).collect(),
            index: RectangleIndex::new(duel.side(), knights.iter().map(|&knight| bounding_box(knight, bugs))),
            knights,
            owners: Grid::filled(side, side, None),
            last_moved: Vec::new(),
            failure: OnceCell::new(),
        };
        state.everyone().for_each(|knight| state.draw(state.knights[knight], Some(knight)));
        state.crash_if(
            state.wrong_length(LoopOrArray::KnightArray).is_some_and(|len| len < state.knights.len()),
        );
        state.crash_if(state.wrong_length(LoopOrArray::BoardArray).is_some_and(|len| len < duel.side()));
        state.everyone().for_each(|knight| state.check_owner_array(knight));
        state
    }

    /// Returns the length of this loop or array, if a bug has changed it. A checked loop that is too long crashes here.
    pub(super) fn wrong_length(&self, part: LoopOrArray) -> Option<usize> {
        let length = match self.bugs.lengths {
            WrongLength(wrong, length) if wrong == part => length,
            _ => return None,
        };
        let (right, swapped) = match part {
            LoopOrArray::SumLoop | LoopOrArray::SearchLoop | LoopOrArray::KnightArray => {
                (self.knights.len(), self.board.rows)
            }
            LoopOrArray::TrapLoop | LoopOrArray::BoardArray | LoopOrArray::OwnerArray => {
                (self.board.rows, self.knights.len())
            }
        };
        self.crash_if(length == Length::SwappedAndChecked && swapped > right);
        Some(match length {
            Length::Swapped | Length::SwappedAndChecked => swapped,
            Length::SwappedWithBorder => swapped + 1,
            Length::OneShort => right - 1,
            Length::Constant(len) => len.into(),
        })
    }

    /// Crashes if the knight lies past the end of a grid of owners that is too small.
    fn check_owner_array(&self, knight: usize) {
        if let Some(len) = self.wrong_length(LoopOrArray::OwnerArray) {
            self.crash_if(LineRange::of(self.knights[knight]).iter().any(|range| range.end() > len as isize));
        }
    }

    pub(super) fn everyone(&self) -> std::ops::Range<usize> {
        0..self.knights.len()
    }

    pub(super) fn is_alive(&self, knight: usize) -> bool {
        self.health[knight].is_in_play(self.bugs)
    }

    pub(super) fn step(&mut self, knight: usize, way: Direction) {
        let (from, axis) = (self.knights[knight], axis(way));
        self.knights[knight] = from.stepped(way);
        let range = |place| bounding_box(place, self.bugs)[axis];
        self.index.shift(knight, axis, range(from), range(self.knights[knight]));
        self.check_owner_array(knight);
    }

    pub(super) fn draw(&mut self, place: Knight, owner: Option<usize>) {
        let [rows, cols] = LineRange::of(place);
        let (cols, owner) = (cols.within(self.owners.cols), owner.map(|owner| owner as u32));
        for row in rows.within(self.owners.rows) {
            self.owners.cells[row * self.owners.cols..][cols.clone()].fill(owner);
        }
    }

    pub(super) fn crash_if(&self, crashes: bool) {
        if crashes {
            self.fail(SolverFailure::Crash);
        }
    }

    /// Records a crash or a time-out. Only the first one of a command counts.
    pub(super) fn fail(&self, failure: SolverFailure) {
        let _ = self.failure.set(failure);
    }
}

/// Returns a box round the knight. Two knights collide only if their boxes overlap, unless the wrong test looks along
/// whole rows or columns.
pub(super) fn bounding_box(knight: Knight, bugs: &BugSet) -> Rectangle {
    let margin = match bugs.contact {
        Collides(ContactTest::WrongSize { .. }) => knight.height.max(knight.width) as isize,
        Collides(ContactTest::Touching { .. } | ContactTest::AnySide { .. } | ContactTest::TwoAhead) => 1,
        _ => 0,
    };
    LineRange::of(knight).map(|range| range.grown(margin))
}
