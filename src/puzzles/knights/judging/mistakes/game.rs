//! A duel played as contestants write it, and with their slips.

use std::sync::Arc;

use super::{
    rectangles::Span,
    search::{Outcome, Search},
    slip::{Leftover, Misreading, Occasion, Order, Slip::*, Who},
    slips::Slips,
    state::State,
};
use crate::puzzles::{
    Case,
    judging::{Breakdown, Reply},
    knights::duel::{Command, Duel, Knight, Way},
};

pub(super) fn play(run: &[Arc<dyn Case>], slips: Slips) -> Reply {
    let answer = |case: &Arc<dyn Case>| {
        let duel = case.known_as::<Duel>();
        let (state, count) = (State::new(duel, &slips), duel.knights.len());
        let mut game = WrongGame { slips: &slips, state, search: Search::new(count), hurts: vec![0; count] };
        for &command in &duel.commands {
            game.obey(match slips.reading {
                Misread(Misreading::Ways(ways)) => {
                    Command { way: Way::ALL[usize::from(ways[command.way as usize])], ..command }
                }
                _ => command,
            });
            game.state.breakdown.take().map_or(Ok(()), Err)?;
        }
        Ok(game.state.health.iter().map(|health| health.counted_damage(&slips)).sum())
    };
    run.iter().map(answer).collect()
}

struct WrongGame<'a> {
    slips: &'a Slips,
    state: State<'a>,
    search: Search,
    /// The number of times that each knight is still to be hurt by this command.
    hurts: Vec<u32>,
}

impl WrongGame<'_> {
    fn obey(&mut self, command @ Command { knight: commanded, way }: Command) {
        match self.slips.obeying {
            _ if self.state.is_alive(commanded) => {}
            DeadObeysAndCrashes => return self.state.break_down(Breakdown::Crash),
            Correct => return,
            _ => {}
        }
        let (chain, blocked_at) = match self.search.run(&self.state, command) {
            Outcome::Free(chain) => return self.advance(chain, command, true),
            Outcome::Blocked(chain, blocked_at) => (chain, blocked_at),
        };
        self.crash_if(Occasion::Blocked, |_| true);
        if self.slips.victims == (BystandersHurt { if_blocked: true }) {
            self.hurt_all_but(commanded, way);
        }
        match self.slips.blocking {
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
        let (slips, leftovers) = (self.slips, std::mem::take(&mut self.search.leftovers));
        if slips.blocking == Leftovers(Leftover::Marks { move_along: true }) {
            chain = once_each([chain, leftovers].concat());
        } else if slips.moving == (EveryoneMoves { are_hurt: true }) {
            chain = self.all_in_play(command.knight);
        }
        // A knight that is in the chain twice is hurt at each place, or else only at the last.
        let is_hurt_once = matches!(slips.repeats, PushedTwice { hurts: false, .. });
        for &knight in &chain {
            if hurts && self.is_victim(knight, &chain, command) {
                self.hurts[knight] = if is_hurt_once { 1 } else { self.hurts[knight] + 1 };
            }
        }
        if slips.moving == (EveryoneMoves { are_hurt: false }) {
            chain = self.all_in_play(command.knight);
        }
        if matches!(slips.repeats, PushedTwice { moves: false, .. })
            || slips.drawing == ErasedLate(Order::ByNumber)
        {
            chain = once_each(chain);
        }
        if let ErasedLate(Order::Backwards { .. }) = slips.drawing {
            chain.reverse();
        }
        if let OldPlace | Unmoved { hurt_there: true, .. } = slips.moving {
            self.hurt_where_they_stand(&chain, way);
        }
        self.redraw(&chain, way);
        for &knight in &chain {
            let place = self.state.knights[knight].stepped(way);
            self.crash_if(Occasion::LastLine, |state| {
                Span::of(place).iter().any(|span| span.end() >= state.board.rows as isize)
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
        match self.slips.victims {
            CommandedHurt => true,
            BystandersHurt { .. } => false,
            _ if knight == command.knight => self.slips.victims == Hurt(Who::Commanded),
            Hurt(who) => self.state.is_among(who, knight, chain, command),
            _ => true,
        }
    }

    fn stays(&self, is_commanded: bool) -> bool {
        match (self.slips.moving, self.slips.drawing) {
            (Unmoved { commanded, .. }, _) if is_commanded => commanded,
            (Unmoved { pushed, .. }, _) => pushed,
            (_, StaleGrid { moves, .. }) => !moves,
            _ => false,
        }
    }

    /// Applies what follows the move of a chain.
    fn settle(&mut self, chain: Vec<usize>, Command { knight: commanded, way }: Command) {
        if let BystandersHurt { .. } = self.slips.victims {
            self.hurt_all_but(commanded, way);
        }
        self.crash_if(Occasion::Death, |state| chain.iter().any(|&knight| !state.is_alive(knight)));
        let (slips, state) = (self.slips, &mut self.state);
        if let SubtractedAgain { from_everyone: true, .. } = slips.counting {
            state.health.iter_mut().for_each(|health| health.subtract_all_damage());
        }
        if slips.keeps_a_grid() && slips.dead == Correct {
            let erase_if_dead = |knight: usize| {
                if !state.is_alive(knight) {
                    state.draw(state.knights[knight], None);
                }
            };
            match slips.drawing {
                DeadErasedAgain => (0..self.hurts.len()).for_each(erase_if_dead),
                _ if slips.obeying == Correct => {}
                _ => chain.iter().copied().filter(|&knight| knight != commanded).for_each(erase_if_dead),
            }
        }
        if slips.dead == DeadReturn {
            state.last_moved = once_each(chain);
        }
    }

    fn crash_if(&self, occasion: Occasion, has_come: impl Fn(&State) -> bool) {
        if self.slips.crashing == Crashes(occasion) && has_come(&self.state) {
            self.state.break_down(Breakdown::Crash);
        }
    }

    fn hurt(&mut self, knight: usize, place: Knight, way: Way) {
        let traps = self.state.traps(place, way);
        self.state.health[knight].hurt(traps, self.slips);
    }

    fn hurt_where_they_stand(&mut self, chain: &[usize], way: Way) {
        for &knight in chain {
            if let times @ 1.. = std::mem::take(&mut self.hurts[knight]) {
                let traps = self.state.traps(self.state.knights[knight], way);
                (0..times).for_each(|_| self.state.health[knight].hurt(traps, self.slips));
            }
        }
    }

    fn hurt_all_but(&mut self, commanded: usize, way: Way) {
        for knight in self.state.everyone() {
            if knight != commanded && self.state.is_alive(knight) {
                self.hurt(knight, self.state.knights[knight], way);
            }
        }
    }

    /// Moves the chain on the grid of owners.
    fn redraw(&mut self, chain: &[usize], way: Way) {
        let (slips, state) = (self.slips, &mut self.state);
        if !slips.keeps_a_grid() {
            return;
        }
        let at_once = if matches!(slips.drawing, ErasedLate(_)) { 1 } else { chain.len().max(1) };
        for group in chain.chunks(at_once) {
            if !matches!(slips.drawing, StaleGrid { erases: false, .. }) {
                group.iter().for_each(|&knight| state.draw(state.knights[knight], None));
            }
            for &knight in group {
                let is_left_out =
                    slips.obeying == DeadObeysOnGrid { is_drawn: false } && !state.is_alive(knight);
                if !is_left_out && !matches!(slips.drawing, StaleGrid { draws: false, .. }) {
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
