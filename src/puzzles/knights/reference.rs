//! The duel as the rules tell it.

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
pub(super) enum Outcome {
    /// The knight had left the board.
    Ignored,
    /// This knight of the chain would have entered the wall at this cell.
    Blocked { knight: usize, wall: Cell },
    /// These knights were pushed, and each lost so much health.
    Moved { pushed: Vec<(usize, u64)> },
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
        let mut chain = vec![commanded];
        self.mark(commanded, None);
        let mut blocked = None;
        let mut next = 0;
        while let Some(&knight) = chain.get(next) {
            for cell in self.knights[knight].stepped(way).cells() {
                if self.board.get(cell).is_none_or(|ground| ground == WALL) {
                    blocked = blocked.or(Some(Outcome::Blocked { knight, wall: cell }));
                } else if let Some(other) = self.owners[cell] {
                    chain.push(other as usize);
                    self.mark(other as usize, None);
                }
            }
            next += 1;
        }

        let outcome = blocked.unwrap_or_else(|| {
            for &knight in &chain {
                self.knights[knight] = self.knights[knight].stepped(way);
            }
            Outcome::Moved { pushed: chain[1..].iter().map(|&knight| (knight, self.hurt(knight))).collect() }
        });
        for knight in chain {
            if self.health(knight) > 0 {
                self.mark(knight, Some(knight as u32));
            }
        }
        outcome
    }

    /// Takes one health for each trap under the knight, and returns how many those are.
    fn hurt(&mut self, knight: usize) -> u64 {
        let traps = self.knights[knight].cells().filter(|&cell| self.board[cell] == TRAP).count() as u64;
        self.damage[knight] += traps;
        traps
    }

    fn mark(&mut self, knight: usize, owner: Option<u32>) {
        for cell in self.knights[knight].cells() {
            self.owners[cell] = owner;
        }
    }
}
