//! Who a wrong game takes to be in a knight's way.

use super::{
    game::WrongGame,
    slip::{Contact, Slip::*},
};
use crate::{
    puzzles::knights::duel::{Knight, Way},
    text::Cell,
};

impl WrongGame<'_> {
    /// By number.
    pub(super) fn in_the_way(&self, knight: usize, way: Way) -> Vec<usize> {
        let moved = self.knights[knight].stepped(way);
        let is_seen = |&cell: &Cell| {
            self.slip != DeadObeysOnGrid { is_drawn: false } || !self.knights[knight].covers(cell)
        };
        let is_drawn =
            |other| moved.cells().filter(is_seen).any(|cell| self.owners.get(cell) == Some(Some(other)));
        let is_met = |&other: &usize| match self.slip {
            _ if other == knight => false,
            DeadGetPushed | DeadGetRevived | DeadAreWalls => cells_of_contact(moved, self.knights[other]) > 0,
            DeadReturn if !self.last_moved.contains(&other) => {
                cells_of_contact(moved, self.knights[other]) > 0
            }
            DeadObeysOnGrid { .. } => is_drawn(other),
            _ if !self.is_alive(other) => false,
            Collides(contact) => collides(contact, self.knights[knight], self.knights[other], way),
            slip if slip.keeps_a_grid() => is_drawn(other),
            _ => cells_of_contact(moved, self.knights[other]) > 0,
        };
        self.everyone().filter(is_met).collect()
    }
}

/// The rows or the columns of a knight. They may lie off the board.
#[derive(Clone, Copy)]
struct Span {
    start: isize,
    len: isize,
}

impl Span {
    /// Its rows, and its columns.
    fn of(Knight { corner, height, width, .. }: Knight) -> [Self; 2] {
        let span = |start: usize, len: usize| Self { start: start as isize, len: len as isize };
        [span(corner.row, height), span(corner.col, width)]
    }

    fn end(self) -> isize {
        self.start + self.len
    }

    /// How many lines they share. It is 0 if they touch, and less across a gap.
    fn shared(self, other: Self) -> isize {
        self.end().min(other.end()) - self.start.max(other.start)
    }

    fn holds(self, line: isize) -> bool {
        (self.start..self.end()).contains(&line)
    }
}

/// Which of a knight's two spans changes when it steps this way.
fn axis(way: Way) -> usize {
    usize::from(matches!(way, Way::Left | Way::Right))
}

pub(super) fn place_along_front(knight: Knight, way: Way) -> isize {
    Span::of(knight)[1 - axis(way)].start
}

/// Where its back is. The further this way, the larger.
pub(super) fn place_ahead(knight: Knight, way: Way) -> isize {
    let span = Span::of(knight)[axis(way)];
    if matches!(way, Way::Right | Way::Down) { span.start } else { -span.end() }
}

/// How many rows and how many columns they share.
fn shared(a: Knight, b: Knight) -> [isize; 2] {
    let ([rows, cols], [other_rows, other_cols]) = (Span::of(a), Span::of(b));
    [rows.shared(other_rows), cols.shared(other_cols)]
}

#[inline]
pub(super) fn cells_of_contact(a: Knight, b: Knight) -> usize {
    let [rows, cols] = shared(a, b);
    (rows.max(0) * cols.max(0)) as usize
}

/// Two rectangles overlap if each ends past the other's start, on both axes. These are the knight whose end is
/// taken, the mover being 0, and the axis.
const BOUNDS: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

fn collides(contact: Contact, mover: Knight, other: Knight, way: Way) -> bool {
    let moved = mover.stepped(way);
    let spans = [moved, other].map(Span::of);
    let reaches =
        |(who, axis): (usize, usize), len: isize| spans[who][axis].start + len > spans[1 - who][axis].start;
    let holds_corner = |who: usize| (0..2).all(|axis| spans[who][axis].holds(spans[1 - who][axis].start));
    let is_ahead = place_ahead(other, way) > place_ahead(mover, way);
    let [along, across] = [axis(way), 1 - axis(way)].map(|axis| shared(mover, other)[axis]);
    match contact {
        Contact::RowsOrColumns => shared(moved, other).iter().any(|&lines| lines > 0),
        Contact::Touching { mover, other } => BOUNDS.into_iter().all(|bound @ (who, axis)| {
            reaches(bound, spans[who][axis].len + isize::from([mover, other][who]))
        }),
        Contact::CornerInside { either } => holds_corner(0) || either && holds_corner(1),
        Contact::WrongSize { bounds, of_other_knight } => {
            BOUNDS.into_iter().zip(bounds).all(|(bound @ (who, axis), is_wrong)| {
                let span = match (is_wrong, of_other_knight) {
                    (false, _) => spans[who][axis],
                    (true, true) => spans[1 - who][axis],
                    (true, false) => spans[who][1 - axis],
                };
                reaches(bound, span.len)
            })
        }
        Contact::Lane { behind_too, .. } => across > 0 && (is_ahead || behind_too),
        Contact::AnySide { behind_too } => {
            across == 0 && along > 0 || along == 0 && across > 0 && (is_ahead || behind_too)
        }
    }
}
