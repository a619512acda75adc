//! A duel played as contestants write it, and with their bugs.

use std::sync::Arc;

use super::{
    bug::{Bug::*, ChainSubset, CrashTrigger, Leftover, LoopOrArray, Misreading, RedrawOrder},
    bug_set::BugSet,
    rectangles::LineRange,
    search::{ChainSearch, SearchOutcome},
    state::GameState,
};
use crate::puzzles::{
    Case,
    judging::{SolverFailure, SolverOutput},
    knights::duel::{Command, Direction, Duel, Knight},
};

pub(super) fn play(run: &[Arc<dyn Case>], bugs: BugSet) -> SolverOutput {
    let answer = |case: &Arc<dyn Case>| {
        let duel = case.downcast_ref::<Duel>();
        let (state, count) = (GameState::new(duel, &bugs), duel.knights.len());
        let mut game =
            WrongGame { bugs: &bugs, state, search: ChainSearch::new(count), hurts: vec![0; count] };
        for &command in &duel.commands {
            game.obey(match bugs.reading {
                Misread(Misreading::Ways(ways)) => {
                    Command { way: Direction::ALL[usize::from(ways[command.way as usize])], ..command }
                }
                _ => command,
            });
            game.state.failure.take().map_or(Ok(()), Err)?;
        }
        let summed = game.state.wrong_length(LoopOrArray::SumLoop).unwrap_or(count);
        game.state.failure.take().map_or(Ok(()), Err)?;
        Ok(game.state.health.iter().take(summed).map(|health| health.counted_damage(&bugs)).sum())
    };
    run.iter().map(answer).collect()
}

struct WrongGame<'a> {
    bugs: &'a BugSet,
    state: GameState<'a>,
    search: ChainSearch,
    /// The number of times that each knight is still to be hurt by this command.
    hurts: Vec<u32>,
}

impl WrongGame<'_> {
    fn obey(&mut self, command @ Command { knight: commanded, way }: Command) {
        match self.bugs.obeying {
            _ if self.state.is_alive(commanded) => {}
            DeadObeysAndCrashes => return self.state.fail(SolverFailure::Crash),
            Correct => return,
            _ => {}
        }
        if let UnmovedVanish { for_good: true, .. } = self.bugs.drawing
            && self.state.owners.get(self.state.knights[commanded].corner) != Some(Some(commanded as u32))
        {
            return;
        }
        let (chain, blocked_at) = match self.search.run(&self.state, command) {
            SearchOutcome::Free(chain) => return self.advance(chain, command, true),
            SearchOutcome::Blocked(chain, blocked_at) => (chain, blocked_at),
        };
        self.crash_on(CrashTrigger::Blocked, |_| true);
        if self.bugs.victims == (BystandersHurt { if_blocked: true }) {
            self.hurt_all_but(commanded, way);
        }
        match self.bugs.blocking {
            PartMoves { hurts_last, .. } => {
                let moved = self.search.moved_at_once(&self.state, command);
                self.advance(moved, command, !hurts_last);
            }
            BlockedChainHurt => chain[1..].iter().for_each(|&it| self.hurt(it, self.state.knights[it], way)),
            HurtWhileSearching => {
                for &knight in chain[..blocked_at].iter().skip(1) {
                    self.hurt(knight, self.state.knights[knight].stepped(way), way);
                }
            }
            Leftovers(Leftover::Queue) => self.search.leftovers = chain[blocked_at + 1..].to_vec(),
            Leftovers(Leftover::Marks { .. }) => {
                self.search.leftovers = once_each([&self.search.leftovers[..], &chain].concat());
            }
            _ => {}
        }
    }

    /// Moves the knights, and hurts them if `hurts`.
    fn advance(&mut self, mut chain: Vec<usize>, command @ Command { way, .. }: Command, hurts: bool) {
        let (bugs, leftovers) = (self.bugs, std::mem::take(&mut self.search.leftovers));
        if bugs.blocking == Leftovers(Leftover::Marks { move_along: true }) {
            chain = once_each([chain, leftovers].concat());
        } else if bugs.moving == (EveryoneMoves { are_hurt: true }) {
            chain = self.all_in_play(command.knight);
        }
        // A knight that is in the chain twice is hurt at each place, or else only at the last.
        let is_hurt_once = matches!(bugs.repeats, PushedTwice { hurts: false, .. });
        for &knight in &chain {
            if hurts && self.is_victim(knight, &chain, command) {
                self.hurts[knight] = if is_hurt_once { 1 } else { self.hurts[knight] + 1 };
            }
        }
        if bugs.moving == (EveryoneMoves { are_hurt: false }) {
            chain = self.all_in_play(command.knight);
        }
        if matches!(bugs.repeats, PushedTwice { moves: false, .. } | PushedInEachWave { moves: false })
            || bugs.drawing == ErasedLate(RedrawOrder::ByNumber)
        {
            chain = once_each(chain);
        }
        if let ErasedLate(RedrawOrder::Backwards { .. }) = bugs.drawing {
            chain.reverse();
        }
        if let OldPlace | Unmoved { hurt_there: true, .. } = bugs.moving {
            self.hurt_where_they_stand(&chain, way);
        }
        self.redraw(&chain, way);
        for &knight in &chain {
            let place = self.state.knights[knight].stepped(way);
            self.crash_on(CrashTrigger::LastLine, |state| {
                LineRange::of(place).iter().any(|range| range.end() >= state.board.rows as isize)
            });
            if !self.stays(knight == command.knight) {
                self.state.step(knight, way);
            }
            if self.hurts[knight] > 0 && !is_hurt_once {
                self.hurts[knight] -= 1;
                self.hurt(knight, place, way);
            }
        }
        self.hurt_where_they_stand(&chain, way);
        self.settle(chain, command);
    }

    fn all_in_play(&self, commanded: usize) -> Vec<usize> {
        self.state.everyone().filter(|&it| it == commanded || self.state.is_alive(it)).collect()
    }

    fn is_victim(&self, knight: usize, chain: &[usize], command: Command) -> bool {
        match self.bugs.victims {
            CommandedHurt => true,
            BystandersHurt { .. } => false,
            _ if knight == command.knight => self.bugs.victims == Hurt(ChainSubset::Commanded),
            Hurt(who) => self.state.is_among(who, knight, chain, command),
            _ => true,
        }
    }

    fn stays(&self, is_commanded: bool) -> bool {
        match (self.bugs.moving, self.bugs.drawing) {
            (Unmoved { commanded, .. }, _) if is_commanded => commanded,
            (Unmoved { pushed, .. }, _) => pushed,
            (_, StaleGrid { moves, .. }) => !moves,
            _ => false,
        }
    }

    /// Applies what follows the move of a chain.
    fn settle(&mut self, chain: Vec<usize>, Command { knight: commanded, way }: Command) {
        if let BystandersHurt { .. } = self.bugs.victims {
            self.hurt_all_but(commanded, way);
        }
        self.crash_on(CrashTrigger::Death, |state| chain.iter().any(|&knight| !state.is_alive(knight)));
        let (bugs, state) = (self.bugs, &mut self.state);
        if let SubtractedAgain { from_everyone: true, .. } = bugs.counting {
            state.health.iter_mut().for_each(|health| health.subtract_all_damage());
        }
        if bugs.keeps_a_grid() && bugs.dead == Correct {
            let erase_if_dead = |knight: usize| {
                if !state.is_alive(knight) {
                    state.draw(state.knights[knight], None);
                }
            };
            match bugs.drawing {
                DeadErasedAgain => (0..self.hurts.len()).for_each(erase_if_dead),
                _ if bugs.obeying == Correct => {}
                _ => chain.iter().copied().filter(|&knight| knight != commanded).for_each(erase_if_dead),
            }
        }
        if bugs.dead == DeadReturn {
            state.last_moved = once_each(chain);
        }
    }

    fn crash_on(&self, trigger: CrashTrigger, has_come: impl Fn(&GameState) -> bool) {
        self.state.crash_if(self.bugs.crashing == Crashes(trigger) && has_come(&self.state));
    }

    fn hurt(&mut self, knight: usize, place: Knight, way: Direction) {
        let traps = self.state.traps(place, way);
        self.state.health[knight].hurt(traps, self.bugs);
    }

    fn hurt_where_they_stand(&mut self, chain: &[usize], way: Direction) {
        for &knight in chain {
            if let times @ 1.. = std::mem::take(&mut self.hurts[knight]) {
                let traps = self.state.traps(self.state.knights[knight], way);
                (0..times).for_each(|_| self.state.health[knight].hurt(traps, self.bugs));
            }
        }
    }

    fn hurt_all_but(&mut self, commanded: usize, way: Direction) {
        for knight in self.state.everyone() {
            if knight != commanded && self.state.is_alive(knight) {
                self.hurt(knight, self.state.knights[knight], way);
            }
        }
    }

    /// Moves the chain on the grid of owners.
    fn redraw(&mut self, chain: &[usize], way: Direction) {
        let (bugs, state) = (self.bugs, &mut self.state);
        if !bugs.keeps_a_grid() {
            return;
        }
        if let UnmovedVanish { .. } = bugs.drawing {
            state.owners.cells.fill(None);
        }
        let at_once = if matches!(bugs.drawing, ErasedLate(_)) { 1 } else { chain.len().max(1) };
        for group in chain.chunks(at_once) {
            if !matches!(bugs.drawing, StaleGrid { erases: false, .. }) {
                group.iter().for_each(|&knight| state.draw(state.knights[knight], None));
            }
            for &knight in group {
                let is_left_out =
                    bugs.obeying == DeadObeysOnGrid { is_drawn: false } && !state.is_alive(knight);
                if !is_left_out && !matches!(bugs.drawing, StaleGrid { draws: false, .. }) {
                    state.draw(state.knights[knight].stepped(way), Some(knight));
                }
            }
        }
    }
}

/// Sorts the knights by number, and keeps each once.
fn once_each(mut knights: Vec<usize>) -> Vec<usize> {
    knights.sort_unstable();
    knights.dedup();
    knights
}
