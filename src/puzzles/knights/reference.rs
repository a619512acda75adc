//! The reference solver, which follows the rules of the duel word for word.

use super::duel::{Command, Duel, Knight, TRAP, WALL};
use crate::text::{Cell, Grid};

pub(super) fn answer(duel: &Duel) -> u64 {
    played(duel).damage_of_survivors()
}

pub(super) fn survivors(duel: &Duel) -> u64 {
    let game = played(duel);
    (0..duel.knights.len()).filter(|&knight| game.health(knight) > 0).count() as u64
}

fn played(duel: &Duel) -> Game<'_> {
    let mut game = Game::new(duel);
    for &command in &duel.commands {
        game.obey(command);
    }
    game
}

/// What a command did.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "replays read it"))]
pub(super) enum Outcome {
    /// The knight had left the board.
    Ignored,
    /// The knight at this place in the chain would have entered the wall at this cell.
    Blocked {
        chain: Vec<Link>,
        place: usize,
        wall: Cell,
    },
    Moved {
        chain: Vec<Link>,
    },
}

/// A knight of a chain. The first is the commanded one.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) knight: usize,
    /// The place in the chain of the knight that pushes it.
    pub(super) pusher: Option<usize>,
}

pub(super) struct Game<'a> {
    board: &'a Grid,
    /// Where each knight stands now, with the health it had at the start.
    pub(super) knights: Vec<Knight>,
    pub(super) damage: Vec<u64>,
    owners: Grid<Option<u32>>,
}

impl<'a> Game<'a> {
    pub(super) fn new(duel: &'a Duel) -> Self {
        let owners = Grid::filled(duel.side(), duel.side(), None);
        let damage = vec![0; duel.knights.len()];
        let mut game = Self { board: &duel.board, knights: duel.knights.clone(), damage, owners };
        for knight in 0..duel.knights.len() {
            game.mark(knight, Some(knight as u32));
        }
        game
    }

    pub(super) fn health(&self, knight: usize) -> u64 {
        u64::from(self.knights[knight].health).saturating_sub(self.damage[knight])
    }

    pub(super) fn damage_of_survivors(&self) -> u64 {
        (0..self.knights.len())
            .filter(|&knight| self.health(knight) > 0)
            .map(|knight| self.damage[knight])
            .sum()
    }

    pub(super) fn obey(&mut self, Command { knight: commanded, way }: Command) -> Outcome {
        if self.health(commanded) == 0 {
            return Outcome::Ignored;
        }

        // A knight is lifted off the board as it joins the chain, so that it is found only once.
        let mut chain = vec![Link { knight: commanded, pusher: None }];
        self.mark(commanded, None);
        let mut blocked = None;
        let mut next = 0;
        while let Some(&Link { knight, .. }) = chain.get(next) {
            for cell in self.knights[knight].stepped(way).cells() {
                if self.board.get(cell).is_none_or(|ground| ground == WALL) {
                    blocked = blocked.or(Some((next, cell)));
                } else if let Some(other) = self.owners[cell] {
                    chain.push(Link { knight: other as usize, pusher: Some(next) });
                    self.mark(other as usize, None);
                }
            }
            next += 1;
        }

        for &Link { knight, pusher } in &chain {
            if blocked.is_none() {
                self.knights[knight] = self.knights[knight].stepped(way);
                if pusher.is_some() {
                    self.damage[knight] += self.traps_under(knight).count() as u64;
                }
            }
            if self.health(knight) > 0 {
                self.mark(knight, Some(knight as u32));
            }
        }
        match blocked {
            Some((place, wall)) => Outcome::Blocked { chain, place, wall },
            None => Outcome::Moved { chain },
        }
    }

    pub(super) fn traps_under(&self, knight: usize) -> impl Iterator<Item = Cell> {
        self.knights[knight].cells().filter(|&cell| self.board[cell] == TRAP)
    }

    fn mark(&mut self, knight: usize, owner: Option<u32>) {
        for cell in self.knights[knight].cells() {
            self.owners[cell] = owner;
        }
    }
}
