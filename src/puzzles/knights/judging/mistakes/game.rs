//! A duel played as contestants write it, and with one slip.

use std::{cell::OnceCell, sync::Arc};

use super::{
    health::Health,
    search::Chain,
    slip::{
        Leftover, Order,
        Slip::{self, *},
    },
};
use crate::{
    puzzles::{
        Case,
        judging::{Breakdown, Reply},
        knights::duel::{Command, Duel, Knight, Way},
    },
    text::Grid,
};

pub(super) fn play(run: &[Arc<dyn Case>], slip: Slip) -> Reply {
    let answer = |case: &Arc<dyn Case>| {
        let duel = case.known_as::<Duel>();
        let mut game = WrongGame::new(duel, slip);
        for &command in &duel.commands {
            game.obey(command);
            game.breakdown.take().map_or(Ok(()), Err)?;
        }
        Ok(game.health.iter().map(|health| health.counted_damage(slip)).sum())
    };
    run.iter().map(answer).collect()
}

pub(super) struct WrongGame<'a> {
    pub(super) slip: Slip,
    pub(super) duel: &'a Duel,
    pub(super) knights: Vec<Knight>,
    health: Vec<Health>,
    /// Who stands where. It has no cells unless the slip lies in keeping it.
    pub(super) owners: Grid<Option<usize>>,
    /// The knights that blocked commands have left to the next.
    pub(super) leftovers: Vec<usize>,
    pub(super) last_moved: Vec<usize>,
    pub(super) breakdown: OnceCell<Breakdown>,
}

impl<'a> WrongGame<'a> {
    fn new(duel: &'a Duel, slip: Slip) -> Self {
        let side = if slip.keeps_a_grid() { duel.side() } else { 0 };
        let mut game = Self {
            slip,
            duel,
            knights: duel.knights.clone(),
            health: duel.knights.iter().map(|knight| Health::new(knight.health)).collect(),
            owners: Grid::filled(side, side, None),
            leftovers: Vec::new(),
            last_moved: Vec::new(),
            breakdown: OnceCell::new(),
        };
        game.everyone().for_each(|knight| game.draw(duel.knights[knight], Some(knight)));
        game
    }

    pub(super) fn everyone(&self) -> std::ops::Range<usize> {
        0..self.knights.len()
    }

    pub(super) fn is_alive(&self, knight: usize) -> bool {
        self.health[knight].is_in_play(self.slip)
    }

    fn obey(&mut self, command @ Command { knight: commanded, way }: Command) {
        if !self.is_alive(commanded) && self.slip == DeadObeysAndCrashes {
            let _ = self.breakdown.set(Breakdown::Crash);
        }
        if !self.is_alive(commanded) && !matches!(self.slip, DeadObeys | DeadObeysOnGrid { .. }) {
            return;
        }
        if let PartMoves { hurts_last, .. } = self.slip {
            let mut pushed = Vec::new();
            if self.push_at_once(commanded, command, &mut pushed) && hurts_last {
                pushed.into_iter().for_each(|knight| self.hurt(knight, self.knights[knight], way));
            }
            return;
        }
        let Chain { knights: chain, blocked_at } = self.chain(command);
        match (blocked_at, self.slip) {
            (None, _) => self.advance(chain, command),
            (Some(_), BystandersHurt { if_blocked: true }) => self.hurt_all_but(commanded, way),
            (Some(_), BlockedChainHurt) => {
                chain[1..].iter().for_each(|&it| self.hurt(it, self.knights[it], way))
            }
            (Some(at), HurtWhileSearching) => {
                chain[..at].iter().skip(1).for_each(|&it| self.hurt(it, self.knights[it].stepped(way), way));
            }
            (Some(at), Leftovers(Leftover::Queue)) => self.leftovers = chain[at + 1..].to_vec(),
            (Some(_), Leftovers(Leftover::Marks { .. })) => {
                self.leftovers = once_each(&[&self.leftovers[..], &chain].concat());
            }
            (Some(_), _) => {}
        }
    }

    /// Moves a chain that is not blocked, and hurts it.
    fn advance(&mut self, mut chain: Vec<usize>, command @ Command { knight: commanded, way }: Command) {
        let leftovers = std::mem::take(&mut self.leftovers);
        if self.slip == Leftovers(Leftover::Marks { move_along: true }) {
            chain = once_each(&[chain, leftovers].concat());
        }
        let mut hurt = match self.slip {
            PushedTwice { hurts: false, .. } => once_each(&chain),
            Hurt(who) => {
                chain.iter().copied().filter(|&knight| self.is_among(who, knight, &chain, command)).collect()
            }
            BystandersHurt { .. } => Vec::new(),
            _ => chain.clone(),
        };
        hurt.retain(|&knight| knight != commanded || self.slip == CommandedHurt);
        match self.slip {
            PushedTwice { moves: false, .. } | ErasedLate(Order::ByNumber) => chain = once_each(&chain),
            ErasedLate(Order::Backwards { .. }) => chain.reverse(),
            OldPlace | Unmoved { hurt_there: true, .. } => {
                hurt.drain(..).for_each(|knight| self.hurt(knight, self.knights[knight], way));
            }
            _ => {}
        }
        self.redraw(&chain, way);
        for &knight in &chain {
            let place = self.knights[knight].stepped(way);
            if !self.stays(knight == commanded) {
                self.knights[knight] = place;
            }
            // A knight that is in the chain twice is hurt at each place, or else only at the last.
            if let Some(at) = hurt.iter().position(|&other| other == knight)
                && !matches!(self.slip, PushedTwice { hurts: false, .. })
            {
                self.hurt(hurt.swap_remove(at), place, way);
            }
        }
        hurt.into_iter().for_each(|knight| self.hurt(knight, self.knights[knight], way));
        self.settle(&chain, command);
    }

    fn stays(&self, is_commanded: bool) -> bool {
        match self.slip {
            Unmoved { commanded, pushed, .. } => {
                if is_commanded {
                    commanded
                } else {
                    pushed
                }
            }
            StaleGrid { moves, .. } => !moves,
            _ => false,
        }
    }

    /// What happens when a chain has moved.
    fn settle(&mut self, chain: &[usize], Command { knight: commanded, way }: Command) {
        match self.slip {
            BystandersHurt { .. } => self.hurt_all_but(commanded, way),
            SubtractedAgain { from_everyone: true, .. } => {
                self.health.iter_mut().for_each(Health::subtract_all_damage)
            }
            DeadReturn => self.last_moved = chain.to_vec(),
            DeadObeysOnGrid { .. } | DeadErasedAgain => {
                for knight in self.everyone() {
                    let was_pushed = knight != commanded && chain.contains(&knight);
                    if !self.is_alive(knight) && (was_pushed || self.slip == DeadErasedAgain) {
                        self.draw(self.knights[knight], None);
                    }
                }
            }
            _ => {}
        }
    }

    /// Moves each knight as soon as its own way is clear. Returns whether this one moved.
    fn push_at_once(&mut self, knight: usize, command: Command, pushed: &mut Vec<usize>) -> bool {
        let tries_all = matches!(self.slip, PartMoves { tries_all: true, .. });
        let way = command.way;
        let mut is_clear = !self.hits_a_wall(knight, way);
        for other in if is_clear { self.pushed_by(knight, command) } else { Vec::new() } {
            if (is_clear || tries_all) && self.in_the_way(knight, way).contains(&other) {
                is_clear &= self.push_at_once(other, command, pushed);
            }
        }
        if is_clear {
            self.knights[knight] = self.knights[knight].stepped(way);
            match self.slip {
                _ if knight == command.knight => {}
                PartMoves { hurts_last: true, .. } => pushed.push(knight),
                _ => self.hurt(knight, self.knights[knight], way),
            }
        }
        is_clear
    }

    fn hurt(&mut self, knight: usize, place: Knight, way: Way) {
        let traps = self.traps(place, way);
        self.health[knight].hurt(traps, self.slip);
    }

    fn hurt_all_but(&mut self, commanded: usize, way: Way) {
        for knight in self.everyone() {
            if knight != commanded && self.is_alive(knight) {
                self.hurt(knight, self.knights[knight], way);
            }
        }
    }

    /// Moves the chain on the grid of owners.
    fn redraw(&mut self, chain: &[usize], way: Way) {
        let at_once = if matches!(self.slip, ErasedLate(_)) { 1 } else { chain.len().max(1) };
        for group in chain.chunks(at_once) {
            if !matches!(self.slip, StaleGrid { erases: false, .. }) {
                group.iter().for_each(|&knight| self.draw(self.knights[knight], None));
            }
            for &knight in group {
                let is_left_out = self.slip == DeadObeysOnGrid { is_drawn: false } && !self.is_alive(knight);
                if !is_left_out && !matches!(self.slip, StaleGrid { draws: false, .. }) {
                    self.draw(self.knights[knight].stepped(way), Some(knight));
                }
            }
        }
    }

    fn draw(&mut self, place: Knight, owner: Option<usize>) {
        if self.slip.keeps_a_grid() {
            place.cells().for_each(|cell| self.owners[cell] = owner);
        }
    }
}

/// By number.
fn once_each(chain: &[usize]) -> Vec<usize> {
    let mut knights = chain.to_vec();
    knights.sort_unstable();
    knights.dedup();
    knights
}
