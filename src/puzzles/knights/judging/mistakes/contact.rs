//! Which knights a wrong game takes to be in a knight's way.

use super::{
    bug::{Bug::*, ContactTest, LoopOrArray},
    rectangles::{LineRange, axis},
    state::{GameState, bounding_box},
};
use crate::{
    puzzles::{
        judging::SolverFailure,
        knights::duel::{Direction, Knight},
    },
    text::Cell,
};

impl GameState<'_> {
    /// Returns the knights in this knight's way, sorted by number.
    pub(super) fn in_the_way(&self, knight: usize, way: Direction) -> Vec<usize> {
        let mut others = if self.bugs.keeps_a_grid() && self.bugs.contact == Correct {
            self.drawn_in_the_way(knight, way)
        } else {
            self.colliding(knight, way)
        };
        if let Some(len) = self.wrong_length(LoopOrArray::SearchLoop) {
            others.retain(|&other| other < len);
        }
        others.retain(|&other| self.is_alive(other) || self.meets_though_dead(other));
        others
    }

    fn drawn_in_the_way(&self, knight: usize, way: Direction) -> Vec<usize> {
        let (place, mut others) = (self.knights[knight], Vec::new());
        let sees_only_ahead = self.bugs.obeying == DeadObeysOnGrid { is_drawn: false }
            || matches!(self.bugs.drawing, UnmovedVanish { sees_only_ahead: true, .. });
        let [rows, cols] = LineRange::of(place.stepped(way));
        for row in rows.within(self.owners.rows) {
            for cell in cols.within(self.owners.cols).map(|col| Cell::new(row, col)) {
                let other = self.owners[cell].map_or(knight, |owner| owner as usize);
                if other != knight
                    && others.last() != Some(&other)
                    && !(sees_only_ahead && place.covers(cell))
                {
                    others.push(other);
                }
            }
        }
        others.sort_unstable();
        others.dedup();
        others
    }

    fn colliding(&self, knight: usize, way: Direction) -> Vec<usize> {
        let (mover, mut others) = (self.knights[knight], Vec::new());
        let moved = mover.stepped(way);
        let may_collide = |lines @ [rows, cols]: [u64; 2]| match self.bugs.contact {
            Collides(ContactTest::Always) => u64::MAX,
            Collides(ContactTest::RowsOrColumns) => rows | cols,
            Collides(ContactTest::Lane { .. }) => lines[1 - axis(way)],
            _ => rows & cols,
        };
        let is_met = |&other: &Knight| match self.bugs.contact {
            Collides(contact) => collides(contact, mover, other, way),
            _ => cells_of_contact(moved, other) > 0,
        };
        self.index.select(bounding_box(moved, self.bugs), may_collide, |other| {
            if other != knight && self.knights.get(other).is_some_and(is_met) {
                others.push(other);
            }
        });
        others
    }

    fn meets_though_dead(&self, knight: usize) -> bool {
        match self.bugs.dead {
            Correct => matches!(self.bugs.obeying, DeadObeysOnGrid { .. }) && self.bugs.contact == Correct,
            DeadReturn => self.last_moved.binary_search(&knight).is_err(),
            DeadMetCrashes => {
                self.fail(SolverFailure::Crash);
                false
            }
            _ => true,
        }
    }

    /// Returns how many cells of the other knight this knight would enter.
    pub(super) fn contact(&self, knight: usize, other: usize, way: Direction) -> usize {
        cells_of_contact(self.knights[knight].stepped(way), self.knights[other])
    }
}

pub(super) fn place_along_front(knight: Knight, way: Direction) -> isize {
    LineRange::of(knight)[1 - axis(way)].start
}

/// Returns the position of the knight's back, which grows in the direction of the push.
pub(super) fn place_ahead(knight: Knight, way: Direction) -> isize {
    let range = LineRange::of(knight)[axis(way)];
    if matches!(way, Direction::Right | Direction::Down) { range.start } else { -range.end() }
}

/// Returns how many rows and how many columns two knights share.
fn shared(a: Knight, b: Knight) -> [isize; 2] {
    let ([rows, cols], [other_rows, other_cols]) = (LineRange::of(a), LineRange::of(b));
    [rows.shared(other_rows), cols.shared(other_cols)]
}

fn cells_of_contact(a: Knight, b: Knight) -> usize {
    let [rows, cols] = shared(a, b);
    (rows.max(0) * cols.max(0)) as usize
}

/// Two rectangles overlap if each ends past the other's start, on both axes. Each of these four bounds has the knight
/// whose end is taken (0 is the mover), and the axis.
const BOUNDS: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

fn collides(contact: ContactTest, mover: Knight, other: Knight, way: Direction) -> bool {
    let moved = mover.stepped(way);
    let ranges = [moved, other].map(LineRange::of);
    let reaches =
        |(who, axis): (usize, usize), len: isize| ranges[who][axis].start + len > ranges[1 - who][axis].start;
    let holds_corner = |who: usize| (0..2).all(|axis| ranges[who][axis].holds(ranges[1 - who][axis].start));
    let is_ahead = place_ahead(other, way) > place_ahead(mover, way);
    let [along, across] = [axis(way), 1 - axis(way)].map(|axis| shared(mover, other)[axis]);
    match contact {
        ContactTest::RowsOrColumns => shared(moved, other).iter().any(|&lines| lines > 0),
        ContactTest::Touching { mover, other } => BOUNDS.into_iter().all(|bound @ (who, axis)| {
            reaches(bound, ranges[who][axis].len + isize::from([mover, other][who]))
        }),
        ContactTest::CornerInside { either } => holds_corner(0) || either && holds_corner(1),
        ContactTest::EndInside { of_mover } => {
            let [tested, around] = if of_mover { ranges } else { [ranges[1], ranges[0]] };
            (0..2).all(|axis| {
                around[axis].holds(tested[axis].start) || around[axis].holds(tested[axis].end() - 1)
            })
        }
        ContactTest::WrongSize { bounds, of_other_knight } => {
            BOUNDS.into_iter().zip(bounds).all(|(bound @ (who, axis), is_wrong)| {
                let range = match (is_wrong, of_other_knight) {
                    (false, _) => ranges[who][axis],
                    (true, true) => ranges[1 - who][axis],
                    (true, false) => ranges[who][1 - axis],
                };
                reaches(bound, range.len)
            })
        }
        ContactTest::Lane { behind_too, .. } => across > 0 && (is_ahead || behind_too),
        ContactTest::AnySide { behind_too } => {
            across == 0 && along > 0 || along == 0 && across > 0 && (is_ahead || behind_too)
        }
        ContactTest::Always => true,
        ContactTest::FirstCell => {
            cells_of_contact(moved, other) > 0
                && ranges[1][1 - axis(way)].holds(place_along_front(mover, way))
        }
        ContactTest::TwoAhead => cells_of_contact(moved.stepped(way), other) > 0,
    }
}
