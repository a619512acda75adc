//! One step of a wrong search: whom a knight pushes, and whether it is blocked.

use super::{
    contact::place_along_front,
    slip::{Contact, Slip::*, Who},
    state::State,
};
use crate::puzzles::knights::duel::Command;

impl State<'_> {
    /// Returns the knights that this knight pushes, in the order in which the game meets them.
    pub(super) fn pushed_by(&self, knight: usize, Command { knight: commanded, way }: Command) -> Vec<usize> {
        let passes_on = self.slips.branches != NotPassedOn
            && !matches!(self.slips.contact, Collides(Contact::Lane { passes_on: false, .. }));
        let mut others =
            if passes_on || knight == commanded { self.in_the_way(knight, way) } else { Vec::new() };
        if others.len() > 1 && self.slips.finds_by_cell() {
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
        match self.slips.walls {
            _ if self.slips.dead == DeadAreWalls && others.iter().any(|&other| !self.is_alive(other)) => true,
            WallsStop(who) => {
                self.is_stopped(knight, command.way, self.is_among(who, knight, chain, command))
            }
            _ => self.hits_a_wall(knight, command.way),
        }
    }

    pub(super) fn is_among(&self, who: Who, knight: usize, chain: &[usize], command: Command) -> bool {
        let is_on_branch = |pick: fn(&[usize]) -> Option<&usize>| {
            let next = |&knight: &usize| pick(&self.in_the_way(knight, command.way)).copied();
            std::iter::successors(Some(command.knight), next).take(self.knights.len()).any(|it| it == knight)
        };
        match who {
            Who::Nobody => false,
            Who::Commanded => knight == command.knight,
            Who::Pushed => knight != command.knight,
            Who::FirstPushed => chain.get(1) == Some(&knight),
            Who::LastPushed => chain.last() == Some(&knight),
            Who::Neighbours => self.in_the_way(command.knight, command.way).contains(&knight),
            Who::Ends => self.in_the_way(knight, command.way).is_empty(),
            Who::FirstBranch => is_on_branch(<[usize]>::first),
            Who::LastBranch => is_on_branch(<[usize]>::last),
        }
    }
}
