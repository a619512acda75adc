//! How a wrong game finds the knights that a command moves.

use std::ops::Range;

use super::{
    bug::{Bug::*, Leftover, RedrawOrder},
    contact::place_ahead,
    state::GameState,
};
use crate::puzzles::{
    judging::SolverFailure,
    knights::duel::{Command, Direction},
};

/// A search that forgets whom it has seen can take exponential time, so its chain is cut off at this length.
const MAX_CHAIN_LEN: usize = 10_000;
const MAX_CHAIN_LEN_BY_CELL: usize = 200;

/// A second bug may lead such a search round in a circle, even among three knights, so the chain is cut off sooner.
const MAX_CHAIN_LEN_WITH_CYCLES: usize = 50;

/// A search that repeats its visits but moves each knight once times out after this many visits.
const MAX_VISITS: u64 = 100_000;

/// The search for a command's chain. One serves all commands of a duel, so that a command costs no more than its chain.
pub(super) struct ChainSearch {
    /// The knights of the chain, in the order in which they were found.
    chain: Vec<usize>,
    /// What the search knows of each knight. Only the knights of the chain have other than default values.
    entries: Vec<SearchEntry>,
    /// The knights that blocked commands have left to the next one. They are sorted if they stand for marks.
    pub(super) leftovers: Vec<usize>,
}

#[derive(Clone, Default)]
struct SearchEntry {
    is_found: bool,
    /// Whether the knight moves but passes no push on.
    is_end: bool,
    /// Whether the knight stays while others move.
    stays: bool,
    /// The part of the chain that the knight's first visit has added.
    added: Option<Range<usize>>,
    visits: u64,
    /// Bit `n` is set if a path of `n` pushes leads to the knight.
    path_lengths: u64,
}

pub(super) enum SearchOutcome {
    Free(Vec<usize>),
    /// The knight at this index of the chain is blocked, and stops all.
    Blocked(Vec<usize>, usize),
}

impl ChainSearch {
    pub(super) fn new(knights: usize) -> Self {
        Self { chain: Vec::new(), entries: vec![SearchEntry::default(); knights], leftovers: Vec::new() }
    }

    pub(super) fn run(&mut self, state: &GameState, command: Command) -> SearchOutcome {
        self.clear();
        if state.bugs.blocking == Leftovers(Leftover::Queue) {
            self.chain.extend(self.leftovers.iter().filter(|&&knight| knight != command.knight));
        }
        self.chain.push(command.knight);
        self.mark_from(0);
        let (mut next, repeats) = (0, state.bugs.repeats);
        let max_len = match repeats {
            PushedTwice { .. } if state.bugs.are_several => MAX_CHAIN_LEN_WITH_CYCLES,
            PushedTwice { by_cell: true, .. } => MAX_CHAIN_LEN_BY_CELL,
            _ => usize::MAX,
        };
        while let Some(&knight) = self.chain.get(next).filter(|_| next < MAX_CHAIN_LEN) {
            let start = self.chain.len().min(max_len);
            match self.entries[knight].added.clone() {
                Some(_) if matches!(repeats, PushedTwice { passes_on: false, .. }) => {}
                Some(added) => self.chain.extend_from_within(added),
                None => {
                    let others = state.pushed_by(knight, command);
                    self.entries[knight].stays = state.is_blocked(knight, &others, &self.chain, command);
                    match (self.entries[knight].stays, state.bugs.blocking) {
                        (false, _) | (_, PushersStay) => self.follow(knight, others, state, command),
                        (_, BlockedStay { search_ends: false }) => {}
                        (_, BlockedStay { .. }) => return SearchOutcome::Free(self.chain[..next].to_vec()),
                        _ => return SearchOutcome::Blocked(self.chain.clone(), next),
                    }
                    self.chain.truncate(max_len);
                    self.entries[knight].added = Some(start..self.chain.len());
                    self.mark_from(start);
                }
            }
            self.chain.truncate(max_len);
            next += 1;
        }
        SearchOutcome::Free(self.movers(state, command))
    }

    /// Returns the knights that a recursive search moves before it finds the command blocked. It moves each as soon as
    /// that knight's own way is clear.
    pub(super) fn moved_at_once(&mut self, state: &GameState, command: Command) -> Vec<usize> {
        self.clear();
        let mut moved = Vec::new();
        self.push_at_once(command.knight, state, command, &mut moved);
        moved
    }

    /// Returns whether the knight has made way.
    fn push_at_once(
        &mut self,
        knight: usize,
        state: &GameState,
        command: Command,
        moved: &mut Vec<usize>,
    ) -> bool {
        if !std::mem::replace(&mut self.entries[knight].is_found, true) {
            self.chain.push(knight);
            let tries_all = matches!(state.bugs.blocking, PartMoves { tries_all: true, .. });
            let others = state.pushed_by(knight, command);
            let mut is_clear = !state.is_blocked(knight, &others, &self.chain, command);
            for other in if is_clear { self.followed(knight, others, state) } else { Vec::new() } {
                if is_clear || tries_all {
                    is_clear &= self.push_at_once(other, state, command, moved);
                }
            }
            self.entries[knight].stays = !is_clear;
            moved.extend(is_clear.then_some(knight));
        }
        !self.entries[knight].stays
    }

    fn clear(&mut self) {
        self.chain.drain(..).for_each(|knight| self.entries[knight] = SearchEntry::default());
    }

    fn mark_from(&mut self, start: usize) {
        self.chain[start..].iter().for_each(|&knight| self.entries[knight].is_found = true);
    }

    /// Returns those of the `others` in the knight's way that it pushes.
    fn followed(&mut self, knight: usize, mut others: Vec<usize>, state: &GameState) -> Vec<usize> {
        if let Leftovers(Leftover::Marks { .. }) = state.bugs.blocking {
            others.retain(|other| self.leftovers.binary_search(other).is_err());
        }
        match state.bugs.branches {
            FirstNeighbour { even_if_seen, .. } => {
                others.retain(|&other| even_if_seen || !self.entries[other].is_found);
                others.truncate(1);
            }
            LastNeighbour { others_move: false, .. } => drop(others.drain(..others.len().saturating_sub(1))),
            LastNeighbour { .. } if self.entries[knight].is_end => others.clear(),
            LastNeighbour { .. } => {
                others.iter().rev().skip(1).for_each(|&it| self.entries[it].is_end = true)
            }
            _ => {}
        }
        others
    }

    fn follow(&mut self, knight: usize, others: Vec<usize>, state: &GameState, command: Command) {
        let others = self.followed(knight, others, state);
        let paths = |&other: &usize| match state.bugs.repeats {
            _ if other == command.knight => 0,
            PushedTwice { by_cell: true, .. } => state.contact(knight, other, command.way).max(1),
            PushedTwice { .. } => 1,
            _ => usize::from(!self.entries[other].is_found),
        };
        for other in &others {
            self.chain.extend(std::iter::repeat_n(*other, paths(other)));
        }
    }

    /// Returns the knights that move, once the search has ended without a knight that stops all.
    fn movers(&mut self, state: &GameState, command @ Command { way, .. }: Command) -> Vec<usize> {
        if state.bugs.blocking == PushersStay {
            self.hold_pushers(state, way);
        }
        if state.bugs.repeats == NoVisitedSet && self.visits(state, way) > MAX_VISITS {
            state.fail(SolverFailure::Timeout);
        }
        let moves = |&knight: &usize| match self.entries[knight] {
            SearchEntry { added: None, .. } => !state.hits_a_wall(knight, way),
            SearchEntry { stays, .. } => !stays,
        };
        let mut movers = Vec::from_iter(self.chain.iter().copied().filter(moves));
        if let ErasedLate(RedrawOrder::Backwards { depth_first: true, .. }) = state.bugs.drawing {
            self.visit_depth_first(state, command);
            movers.sort_by_key(|&knight| self.entries[knight].visits);
        }
        if let PushedInEachWave { .. } = state.bugs.repeats {
            self.find_path_lengths(state, command);
            // A path of 64 pushes or more has no bit.
            let waves = |knight: usize| self.entries[knight].path_lengths.count_ones().max(1) as usize;
            movers =
                movers.into_iter().flat_map(|knight| std::iter::repeat_n(knight, waves(knight))).collect();
        }
        movers
    }

    /// Returns the chain in an order in which each knight comes after all that push it.
    fn back_to_front(&self, state: &GameState, way: Direction) -> Vec<usize> {
        let mut chain = self.chain.clone();
        chain.sort_by_key(|&knight| place_ahead(state.knights[knight], way));
        chain
    }

    fn find_path_lengths(&mut self, state: &GameState, command: Command) {
        self.entries[command.knight].path_lengths = 1;
        for knight in self.back_to_front(state, command.way) {
            let longer = self.entries[knight].path_lengths << 1;
            for other in state.pushed_by(knight, command) {
                if other != command.knight && self.entries[other].is_found {
                    self.entries[other].path_lengths |= longer;
                }
            }
        }
    }

    /// Marks each knight that pushes a staying knight as staying too.
    fn hold_pushers(&mut self, state: &GameState, way: Direction) {
        let mut has_changed = self.chain.iter().any(|&knight| self.entries[knight].stays);
        while std::mem::take(&mut has_changed) {
            for &knight in self.chain.iter().rev() {
                let stays = |other: usize| self.entries[other].stays;
                if !stays(knight) && state.in_the_way(knight, way).into_iter().any(stays) {
                    (self.entries[knight].stays, has_changed) = (true, true);
                }
            }
        }
    }

    /// Notes at which visit a recursive search would find each knight of the chain.
    fn visit_depth_first(&mut self, state: &GameState, command: Command) {
        let (mut waiting, mut visits) = (vec![command.knight], 0);
        while let Some(knight) = waiting.pop() {
            if let entry @ SearchEntry { is_found: true, visits: 0, .. } = &mut self.entries[knight] {
                visits += 1;
                entry.visits = visits;
                waiting.extend(state.pushed_by(knight, command).into_iter().rev());
            }
        }
    }

    /// Counts, without making them, the visits of a search that goes on from each cell of contact.
    fn visits(&mut self, state: &GameState, way: Direction) -> u64 {
        let chain = self.back_to_front(state, way);
        self.entries[chain[0]].visits = 1;
        let mut all = 0_u64;
        for knight in chain {
            let visits = self.entries[knight].visits;
            all = all.saturating_add(visits);
            for other in state.in_the_way(knight, way) {
                if let SearchEntry { is_found: true, visits: theirs, .. } = &mut self.entries[other] {
                    *theirs = theirs
                        .saturating_add(visits.saturating_mul(state.contact(knight, other, way) as u64));
                }
            }
        }
        all
    }
}
