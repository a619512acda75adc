//! A duel played as contestants write it, on a list of rectangles, and with one slip.

use std::{collections::HashMap, sync::Arc};

use super::Slip::{self, *};
use crate::{
    puzzles::{
        Case,
        knights::duel::{Command, Duel, Knight, TRAP, WALL, Way},
    },
    text::Cell,
};

/// A search that forgets whom it has seen can take exponential time.
const LONGEST_CHAIN: usize = 10_000;

pub(super) fn play(run: &[Arc<dyn Case>], slip: Slip) -> Vec<u64> {
    let answer = |case: &Arc<dyn Case>| {
        let duel = case.known_as::<Duel>();
        let (knights, damage) = (duel.knights.clone(), vec![0; duel.knights.len()]);
        let mut game = WrongGame { slip, duel, knights, damage, drawn: HashMap::new() };
        (0..duel.knights.len()).for_each(|knight| game.redraw(knight, None));
        duel.commands.iter().for_each(|&command| game.obey(command));
        (0..duel.knights.len()).map(|knight| game.counted_damage(knight)).sum()
    };
    run.iter().map(answer).collect()
}

struct WrongGame<'a> {
    slip: Slip,
    duel: &'a Duel,
    knights: Vec<Knight>,
    damage: Vec<u64>,
    /// Who stands where, for the one slip that lies in keeping this.
    drawn: HashMap<Cell, usize>,
}

impl WrongGame<'_> {
    fn obey(&mut self, Command { knight: commanded, way }: Command) {
        if !self.is_alive(commanded) && self.slip != DeadObeys {
            return;
        }
        if let PartMoves { tries_all } = self.slip {
            self.push_at_once(commanded, commanded, way, tries_all);
            return;
        }
        let (mut chain, is_blocked) = self.chain(commanded, way);
        let mut hurt = match self.slip {
            BystandersHurt { if_blocked } if if_blocked || !is_blocked => {
                (0..self.knights.len()).filter(|&knight| self.is_alive(knight)).collect()
            }
            _ if is_blocked && self.slip != BlockedChainHurt => Vec::new(),
            Twice { hurts: false, .. } => once_each(&chain),
            _ => chain.clone(),
        };
        hurt.retain(|&knight| knight != commanded || self.slip == CommandedHurt);
        match self.slip {
            _ if is_blocked => chain.clear(),
            Twice { moves: false, .. } | ErasedLate { by_number: true } => chain = once_each(&chain),
            OldPlace => hurt.drain(..).for_each(|knight| self.hurt(knight)),
            _ => {}
        }
        for knight in chain {
            let old = self.knights[knight];
            self.knights[knight] = old.stepped(way);
            self.redraw(knight, Some(old));
            // A knight that is in the chain twice is hurt at each place.
            if let (Twice { moves: true, hurts: true, .. }, Some(at)) =
                (self.slip, hurt.iter().position(|&k| k == knight))
            {
                self.hurt(hurt.swap_remove(at));
            }
        }
        hurt.into_iter().for_each(|knight| self.hurt(knight));
    }

    /// All that the command would move, and whether one of them is blocked.
    fn chain(&self, commanded: usize, way: Way) -> (Vec<usize>, bool) {
        let (mut chain, mut next) = (vec![commanded], 0);
        while let Some(&knight) = chain.get(next).filter(|_| next < LONGEST_CHAIN) {
            let mut others = self.in_the_way(knight, way);
            let meets_the_dead =
                self.slip == DeadAreWalls && others.iter().any(|&other| !self.is_alive(other));
            let is_blocked = meets_the_dead || self.hits_a_wall(knight, way);
            let is_new = |other: &usize| !chain.contains(other);
            match self.slip {
                BlockedStay { search_ends: true } if is_blocked => return (chain[..next].to_vec(), false),
                BlockedStay { .. } if is_blocked => others.clear(),
                _ if is_blocked => return (chain, true),
                Twice { passes_on: false, .. } if chain[..next].contains(&knight) => others.clear(),
                FirstNeighbour { by_cell, even_if_seen } => {
                    others.retain(|other| even_if_seen || is_new(other));
                    others.sort_by_key(|&other| by_cell.then(|| along(self.knights[other].corner, way)));
                    others.truncate(1);
                }
                _ => {}
            }
            others.retain(|other| is_new(other) || matches!(self.slip, Twice { .. }) && *other != commanded);
            chain.extend(others);
            next += 1;
        }
        chain.retain(|&knight| !self.hits_a_wall(knight, way));
        (chain, false)
    }

    /// Moves each knight as soon as its own way is clear. Returns whether this one moved.
    fn push_at_once(&mut self, knight: usize, commanded: usize, way: Way, tries_all: bool) -> bool {
        let mut is_clear = !self.hits_a_wall(knight, way);
        for other in if is_clear { self.in_the_way(knight, way) } else { Vec::new() } {
            if (is_clear || tries_all) && self.in_the_way(knight, way).contains(&other) {
                is_clear &= self.push_at_once(other, commanded, way, tries_all);
            }
        }
        if is_clear {
            self.knights[knight] = self.knights[knight].stepped(way);
            if knight != commanded {
                self.hurt(knight);
            }
        }
        is_clear
    }

    fn in_the_way(&self, knight: usize, way: Way) -> Vec<usize> {
        let moved = self.knights[knight].stepped(way);
        let is_met = |&other: &usize| match self.slip {
            _ if other == knight => false,
            DeadGetPushed | DeadAreWalls => overlap(moved, self.knights[other]),
            _ if !self.is_alive(other) => false,
            ErasedLate { .. } => moved.cells().any(|cell| self.drawn.get(&cell) == Some(&other)),
            _ => overlap(moved, self.knights[other]),
        };
        (0..self.knights.len()).filter(is_met).collect()
    }

    fn hits_a_wall(&self, knight: usize, way: Way) -> bool {
        let moved = self.knights[knight].stepped(way);
        let side = self.duel.side().wrapping_add_signed(if let FarEdge { by } = self.slip { by } else { 0 });
        let is_outside =
            |cell: Cell| cell.row.max(cell.col) >= side && (self.slip != CornerOnly || cell == moved.corner);
        let blocks = |ground| match self.slip {
            Confused { traps_block, walls_hurt } => {
                ground == TRAP && traps_block || ground == WALL && !walls_hurt
            }
            _ => ground == WALL,
        };
        moved.cells().any(|cell| is_outside(cell) || self.duel.board.get(cell).is_some_and(blocks))
    }

    fn hurt(&mut self, knight: usize) {
        let hurts = |&ground: &u8| match self.slip {
            Confused { traps_block, walls_hurt } => {
                ground == TRAP && !traps_block || ground == WALL && walls_hurt
            }
            _ => ground == TRAP,
        };
        let traps =
            self.knights[knight].cells().filter_map(|cell| self.duel.board.get(cell)).filter(hurts).count();
        self.damage[knight] += traps as u64;
    }

    fn redraw(&mut self, knight: usize, old: Option<Knight>) {
        if let ErasedLate { .. } = self.slip {
            for cell in old.into_iter().flat_map(Knight::cells) {
                self.drawn.remove(&cell);
            }
            self.drawn.extend(self.knights[knight].cells().map(|cell| (cell, knight)));
        }
    }

    fn is_alive(&self, knight: usize) -> bool {
        self.damage[knight] < u64::from(self.knights[knight].health) + u64::from(self.slip == ZeroLives)
    }

    fn counted_damage(&self, knight: usize) -> u64 {
        match self.slip {
            DeadSummed { capped: true } => self.damage[knight].min(self.knights[knight].health.into()),
            DeadSummed { capped: false } => self.damage[knight],
            _ => self.damage[knight] * u64::from(self.is_alive(knight)),
        }
    }
}

/// By number.
fn once_each(chain: &[usize]) -> Vec<usize> {
    std::collections::BTreeSet::from_iter(chain).into_iter().copied().collect()
}

/// A cell's place along the front edge of a knight that steps this way.
fn along(cell: Cell, way: Way) -> usize {
    if matches!(way, Way::Up | Way::Down) { cell.col } else { cell.row }
}

fn overlap(a: Knight, b: Knight) -> bool {
    let meet = |a: usize, a_len: usize, b: usize, b_len: usize| {
        b.wrapping_sub(a) < a_len || a.wrapping_sub(b) < b_len
    };
    meet(a.corner.row, a.height, b.corner.row, b.height) && meet(a.corner.col, a.width, b.corner.col, b.width)
}
