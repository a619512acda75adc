//! One step of a wrong search: whom a knight pushes, and whether it is blocked.

use super::{
    bug::{Bug::*, ChainSubset, ContactTest},
    contact::place_along_front,
    state::GameState,
};
use crate::puzzles::knights::duel::Command;

impl GameState<'_> {
    /// Returns the knights that this knight pushes, in the order in which the game meets them.
    pub(super) fn pushed_by(&self, knight: usize, Command { knight: commanded, way }: Command) -> Vec<usize> {
        let passes_on = self.bugs.branches != NotPassedOn
            && !matches!(self.bugs.contact, Collides(ContactTest::Lane { passes_on: false, .. }));
        let mut others =
            if passes_on || knight == commanded { self.in_the_way(knight, way) } else { Vec::new() };
        if others.len() > 1 && self.bugs.finds_by_cell() {
            others.sort_by_key(|&other| place_along_front(self.knights[other], way));
        }
        others
    }

    /// Whether the knight cannot move. `others` are the knights in its way.
    pub(super) fn is_blocked(
        &self,
        knight: usize,
        others: &[usize],
        chain: &[usize],
        command: Command,
    ) -> bool {
        match self.bugs.walls {
            _ if self.bugs.dead == DeadAreWalls && others.iter().any(|&other| !self.is_alive(other)) => true,
            WallsStop(who) => {
                self.is_stopped(knight, command.way, self.is_among(who, knight, chain, command))
            }
            _ => self.hits_a_wall(knight, command.way),
        }
    }

    pub(super) fn is_among(
        &self,
        who: ChainSubset,
        knight: usize,
        chain: &[usize],
        command: Command,
    ) -> bool {
        let is_on_branch = |pick: fn(&[usize]) -> Option<&usize>| {
            let next = |&knight: &usize| pick(&self.in_the_way(knight, command.way)).copied();
            std::iter::successors(Some(command.knight), next).take(self.knights.len()).any(|it| it == knight)
        };
        match who {
            ChainSubset::Nobody => false,
            ChainSubset::Commanded => knight == command.knight,
            ChainSubset::Pushed => knight != command.knight,
            ChainSubset::FirstPushed => chain.get(1) == Some(&knight),
            ChainSubset::LastPushed => chain.last() == Some(&knight),
            ChainSubset::Neighbours => self.in_the_way(command.knight, command.way).contains(&knight),
            ChainSubset::Ends => self.in_the_way(knight, command.way).is_empty(),
            ChainSubset::FirstBranch => is_on_branch(<[usize]>::first),
            ChainSubset::LastBranch => is_on_branch(<[usize]>::last),
        }
    }
}
