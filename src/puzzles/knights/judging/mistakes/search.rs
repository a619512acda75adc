//! How a wrong game finds the knights that a command moves.

use super::{
    contact::{cells_of_contact, place_ahead, place_along_front},
    game::WrongGame,
    slip::{Contact, Leftover, Order, Slip::*, Who},
};
use crate::puzzles::{
    judging::Breakdown,
    knights::duel::{Command, Way},
};

/// A search that forgets whom it has seen can take exponential time. One that keeps them all is cut off here.
const LONGEST_CHAIN: usize = 10_000;
const LONGEST_CHAIN_BY_CELL: usize = 200;

/// One that only walks over them has passed its budget of work after so many visits.
const MOST_VISITS: u64 = 100_000;

pub(super) struct Chain {
    /// As they were found.
    pub(super) knights: Vec<usize>,
    /// The place among them of the one that stops all.
    pub(super) blocked_at: Option<usize>,
}

impl WrongGame<'_> {
    pub(super) fn chain(&self, command @ Command { knight: commanded, way }: Command) -> Chain {
        let mut chain = vec![commanded];
        if self.slip == Leftovers(Leftover::Queue) {
            chain.splice(..0, self.leftovers.iter().copied().filter(|&knight| knight != commanded));
        }
        // Those that move, and pass nothing on.
        let (mut ends, mut next) = (Vec::new(), 0);
        while let Some(&knight) = chain.get(next).filter(|_| next < LONGEST_CHAIN) {
            let mut others = self.pushed_by(knight, command);
            let is_blocked = match self.slip {
                DeadAreWalls if others.iter().any(|&other| !self.is_alive(other)) => true,
                WallsStop(who) if !self.is_among(who, knight, &chain, command) => {
                    self.leaves_the_board(knight, way)
                }
                _ => self.hits_a_wall(knight, way),
            };
            match self.slip {
                BlockedStay { search_ends: true } if is_blocked => {
                    return Chain { knights: chain[..next].to_vec(), blocked_at: None };
                }
                BlockedStay { .. } if is_blocked => others.clear(),
                PushersStay => {}
                _ if is_blocked => return Chain { knights: chain, blocked_at: Some(next) },
                PushedTwice { passes_on: false, .. } if chain[..next].contains(&knight) => others.clear(),
                FirstNeighbour { even_if_seen, .. } => {
                    others.retain(|other| even_if_seen || !chain.contains(other));
                    others.truncate(1);
                }
                LastNeighbour { others_move: false, .. } => others = Vec::from_iter(others.pop()),
                LastNeighbour { .. } if ends.contains(&knight) => others.clear(),
                LastNeighbour { .. } => ends.extend(others.iter().rev().skip(1)),
                Leftovers(Leftover::Marks { .. }) => others.retain(|other| !self.leftovers.contains(other)),
                _ => {}
            }
            others.retain(|other| {
                matches!(self.slip, PushedTwice { .. }) && *other != commanded || !chain.contains(other)
            });
            chain.extend(others);
            if matches!(self.slip, PushedTwice { by_cell: true, .. }) {
                chain.truncate(LONGEST_CHAIN_BY_CELL);
            }
            next += 1;
        }
        Chain { knights: self.finished(chain, way), blocked_at: None }
    }

    pub(super) fn pushed_by(&self, knight: usize, Command { knight: commanded, way }: Command) -> Vec<usize> {
        if knight != commanded
            && matches!(self.slip, NotPassedOn | Collides(Contact::Lane { passes_on: false, .. }))
        {
            return Vec::new();
        }
        let mut others = self.in_the_way(knight, way);
        if self.slip.finds_by_cell() {
            others.sort_by_key(|&other| place_along_front(self.knights[other], way));
        }
        if let PushedTwice { by_cell: true, .. } = self.slip {
            let each_cell = |other| std::iter::repeat_n(other, self.contact(knight, other, way));
            others = others.into_iter().flat_map(each_cell).collect();
        }
        others
    }

    /// What becomes of a chain in which nobody has stopped all.
    fn finished(&self, mut chain: Vec<usize>, way: Way) -> Vec<usize> {
        match self.slip {
            BlockedStay { .. } | PushedTwice { .. } => chain.retain(|&knight| !self.hits_a_wall(knight, way)),
            PushersStay => {
                let is_free =
                    |knight| !self.depth_first(knight, way).into_iter().any(|it| self.hits_a_wall(it, way));
                chain.retain(|&knight| is_free(knight));
            }
            ErasedLate(Order::Backwards { depth_first: true, .. }) => chain = self.depth_first(chain[0], way),
            NoVisitedSet if self.visits(chain.clone(), way) > MOST_VISITS => {
                let _ = self.breakdown.set(Breakdown::Timeout);
            }
            _ => {}
        }
        chain
    }

    /// The knight and all that it pushes, in the order of a recursive search.
    fn depth_first(&self, knight: usize, way: Way) -> Vec<usize> {
        let (mut found, mut waiting) = (Vec::new(), vec![knight]);
        while let Some(knight) = waiting.pop() {
            if !found.contains(&knight) {
                found.push(knight);
                waiting.extend(self.pushed_by(knight, Command { knight, way }).into_iter().rev());
            }
        }
        found
    }

    /// How many visits a search makes that goes on from each cell of contact. They are counted, and not made.
    fn visits(&self, mut chain: Vec<usize>, way: Way) -> u64 {
        // A knight stands ahead of all that push it.
        chain.sort_by_key(|&knight| place_ahead(self.knights[knight], way));
        let mut visits = vec![1_u64];
        for &other in &chain[1..] {
            let through = |(&knight, &visits): (&usize, &u64)| {
                visits.saturating_mul(self.contact(knight, other, way) as u64)
            };
            visits.push(chain.iter().zip(&visits).map(through).fold(0, u64::saturating_add));
        }
        visits.into_iter().fold(0, u64::saturating_add)
    }

    fn contact(&self, knight: usize, other: usize, way: Way) -> usize {
        cells_of_contact(self.knights[knight].stepped(way), self.knights[other])
    }

    pub(super) fn is_among(&self, who: Who, knight: usize, chain: &[usize], command: Command) -> bool {
        match who {
            Who::Nobody => false,
            Who::Commanded => knight == command.knight,
            Who::Pushed => knight != command.knight,
            Who::FirstPushed => chain.get(1) == Some(&knight),
            Who::LastPushed => chain.last() == Some(&knight),
            Who::Neighbours => self.in_the_way(command.knight, command.way).contains(&knight),
            Who::Ends => self.in_the_way(knight, command.way).is_empty(),
        }
    }
}
