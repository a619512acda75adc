//! Where the knights of a wrong game stand, and how they are.

use std::cell::OnceCell;

use super::{
    health::Health,
    rectangles::{Index, Rectangle, Span, axis},
    slip::{Contact, Misreading, Slip::*},
    slips::Slips,
    totals::Totals,
};
use crate::{
    puzzles::{
        judging::Breakdown,
        knights::duel::{Duel, Knight, Way},
    },
    text::Grid,
};

pub(super) struct State<'a> {
    pub(super) slips: &'a Slips,
    pub(super) board: &'a Grid,
    pub(super) totals: Totals,
    /// The knights' places. Only [`Self::step`] changes them, so that the index stays in step.
    pub(super) knights: Vec<Knight>,
    pub(super) health: Vec<Health>,
    /// The index of each knight's [`reach`].
    pub(super) index: Index,
    /// The grid of owners. It has no cells unless a bug lies in keeping it.
    pub(super) owners: Grid<Option<u32>>,
    /// The knights that moved in the last command, sorted by number.
    pub(super) last_moved: Vec<usize>,
    pub(super) breakdown: OnceCell<Breakdown>,
}

impl<'a> State<'a> {
    pub(super) fn new(duel: &'a Duel, slips: &'a Slips) -> Self {
        let read = |&knight: &Knight| match slips.reading {
            Misread(Misreading::HeightForWidth) => {
                Knight { height: knight.width, width: knight.height, ..knight }
            }
            Misread(Misreading::CountedFromOne) => knight.stepped(Way::Down).stepped(Way::Right),
            _ => knight,
        };
        let knights = Vec::from_iter(duel.knights.iter().map(read));
        let side = if slips.keeps_a_grid() { duel.side() } else { 0 };
        let mut state = Self {
            slips,
            board: &duel.board,
            totals: Totals::of(&duel.board),
            health: knights.iter().map(|knight| Health::new(knight.health)).collect(),
            index: Index::new(duel.side(), knights.iter().map(|&knight| reach(knight, slips))),
            knights,
            owners: Grid::filled(side, side, None),
            last_moved: Vec::new(),
            breakdown: OnceCell::new(),
        };
        state.everyone().for_each(|knight| state.draw(state.knights[knight], Some(knight)));
        state
    }

    pub(super) fn everyone(&self) -> std::ops::Range<usize> {
        0..self.knights.len()
    }

    pub(super) fn is_alive(&self, knight: usize) -> bool {
        self.health[knight].is_in_play(self.slips)
    }

    pub(super) fn step(&mut self, knight: usize, way: Way) {
        let (from, axis) = (self.knights[knight], axis(way));
        self.knights[knight] = from.stepped(way);
        let span = |place| reach(place, self.slips)[axis];
        self.index.shift(knight, axis, span(from), span(self.knights[knight]));
    }

    pub(super) fn draw(&mut self, place: Knight, owner: Option<usize>) {
        let [rows, cols] = Span::of(place);
        let (cols, owner) = (cols.within(self.owners.cols), owner.map(|owner| owner as u32));
        for row in rows.within(self.owners.rows) {
            self.owners.cells[row * self.owners.cols..][cols.clone()].fill(owner);
        }
    }

    /// Records a crash or a time-out. Only the first one of a command counts.
    pub(super) fn break_down(&self, breakdown: Breakdown) {
        let _ = self.breakdown.set(breakdown);
    }
}

/// Returns a box round the knight. Two knights collide only if their boxes overlap, unless the wrong test looks along
/// whole rows or columns.
pub(super) fn reach(knight: Knight, slips: &Slips) -> Rectangle {
    let margin = match slips.contact {
        Collides(Contact::WrongSize { .. }) => knight.height.max(knight.width) as isize,
        Collides(Contact::Touching { .. } | Contact::AnySide { .. } | Contact::TwoAhead) => 1,
        _ => 0,
    };
    Span::of(knight).map(|span| span.grown(margin))
}
