//! Random duels. Up to the judge's side they keep to all the judge's limits; past it the counts grow with the board.

use super::{
    JUDGE_COMMANDS, JUDGE_HEALTH, JUDGE_KNIGHTS, JUDGE_SIDES,
    duel::{Command, Direction, Duel, EMPTY, Knight, TRAP, WALL},
};
use crate::{
    puzzles::{Case, Profile, Rng},
    text::{Cell, Grid},
};

pub(super) const PROFILES: &[Profile] = &[
    Profile {
        name: "mixed",
        about: "a crowd that pushes, is blocked and dies",
        sides: 6..=40,
        is_workload: false,
        make: |rng, sides| {
            let (side, longest, cells_per_wall) =
                (rng.among(sides), rng.among(&(1..=4)), rng.pick(&[20, 60, 400]));
            let mut duel = DuelBuilder::new(rng, side, cells_per_wall);
            duel.health = rng.pick(&[3, 10, 30, 100]);
            let count = 1 + (side * side / (longest + 1).pow(2)).min(duel.max_knights() - 1);
            let crowd = ((count * (longest + 1).pow(2)).isqrt() * 3 / 4 + 1).min(side);
            let corner = Cell::new(rng.below(side - crowd + 1), rng.below(side - crowd + 1));
            duel.scatter_knights(rng, count, longest, corner, crowd);
            duel.charges(rng, 4)
        },
    },
    Profile {
        name: "contest",
        about: "the contest's largest duel: 30 knights, 100 commands",
        sides: 40..=40,
        is_workload: true,
        make: |rng, sides| {
            let side = rng.among(sides);
            DuelBuilder::new(rng, side, 100).at_random(rng, 7)
        },
    },
    Profile {
        name: "huge",
        about: "10,000 knights and 100,000 commands on a side of 1000",
        sides: 1000..=1000,
        is_workload: true,
        make: |rng, sides| {
            let side = rng.among(sides);
            DuelBuilder::new(rng, side, 1000).at_random(rng, 12)
        },
    },
    Profile {
        name: "chains",
        about: "knights in single file, pushed from its ends",
        sides: 10..=40,
        is_workload: false,
        make: |rng, sides| {
            let side = rng.among(sides);
            let mut duel = DuelBuilder::new(rng, side, 200);
            let (line, upright, len) = (rng.below(side), rng.one_in(2), rng.among(&(side / 2..=side - 1)));
            let first = rng.below(side - len);
            for along in first..=first + len {
                if along == first || !rng.one_in(8) {
                    duel.add(
                        rng,
                        if upright { Cell::new(along, line) } else { Cell::new(line, along) },
                        1,
                        1,
                    );
                }
            }
            let ends =
                if upright { [Direction::Down, Direction::Up] } else { [Direction::Right, Direction::Left] };
            duel.pushed_from_the_ends(rng, ends)
        },
    },
    Profile {
        name: "branching",
        about: "knights laid like bricks, so that a push forks and joins again",
        sides: 10..=40,
        is_workload: false,
        make: |rng, sides| {
            let side = rng.among(sides);
            let mut duel = DuelBuilder::new(rng, side, 100);
            let (upright, bricks) = (rng.one_in(2), (side / 3).clamp(1, duel.max_knights().isqrt()));
            let margin = side.saturating_sub(2 * bricks + 1) / 2;
            duel.add(rng, Cell::new(side - 1, side - 1), 1, 1);
            for (course, brick) in
                (0..bricks).flat_map(|course| (0..bricks).map(move |brick| (course, brick)))
            {
                let (across, along) = (margin + course, margin + 2 * brick + course % 2);
                match upright {
                    true => duel.add(rng, Cell::new(across, along), 1, 2),
                    false => duel.add(rng, Cell::new(along, across), 2, 1),
                }
            }
            duel.charges(rng, 3)
        },
    },
    Profile {
        name: "giants",
        about: "a few knights of up to half the board's side",
        sides: 10..=40,
        is_workload: false,
        make: |rng, sides| {
            let side = rng.among(sides);
            let mut duel = DuelBuilder::new(rng, side, 1 + side * side / 2);
            duel.scatter_knights(rng, 8, side.div_ceil(2), Cell::default(), side);
            duel.charges(rng, side.div_ceil(2))
        },
    },
];

struct DuelBuilder {
    duel: Duel,
    taken: Grid<bool>,
    /// The greatest health that a knight gets.
    health: usize,
}

impl DuelBuilder {
    /// Starts with a board of which a quarter is traps.
    fn new(rng: &mut Rng, side: usize, cells_per_wall: usize) -> Self {
        let mut board = rng.scatter((side, side), EMPTY, [(TRAP, 64)]);
        rng.sprinkle(&mut board, WALL, (side * side).div_ceil(cells_per_wall));
        let duel = Duel { board, knights: Vec::with_capacity(JUDGE_KNIGHTS), commands: Vec::new() };
        Self { duel, taken: Grid::filled(side, side, false), health: JUDGE_HEALTH as usize }
    }

    fn max_knights(&self) -> usize {
        JUDGE_KNIGHTS.max(self.duel.board.cells.len() / 100)
    }

    fn max_commands(&self) -> usize {
        if self.duel.side() <= *JUDGE_SIDES.end() { JUDGE_COMMANDS } else { 10 * self.max_knights() }
    }

    /// Adds a knight if there is room for it, and clears the walls under it.
    fn add(&mut self, rng: &mut Rng, corner: Cell, height: usize, width: usize) {
        let side = self.duel.side();
        let rows =
            || (corner.row..corner.row + height).map(|row| row * side + corner.col).map(|at| at..at + width);
        let fits = (corner.row + height).max(corner.col + width) <= side;
        if !fits
            || self.duel.knights.len() == self.max_knights()
            || rows().any(|row| self.taken.cells[row].contains(&true))
        {
            return;
        }
        for row in rows() {
            self.taken.cells[row.clone()].fill(true);
            for cell in &mut self.duel.board.cells[row] {
                *cell = if *cell == WALL { EMPTY } else { *cell };
            }
        }
        self.duel.knights.push(Knight {
            corner,
            height,
            width,
            health: rng.among(&(1..=self.health)) as u32,
        });
    }

    /// Tries to put `count` knights into the square of side `room` at `corner`.
    fn scatter_knights(&mut self, rng: &mut Rng, count: usize, longest: usize, corner: Cell, room: usize) {
        for _ in 0..50 * count {
            if self.duel.knights.len() == count {
                break;
            }
            let (height, width) = rng.size(&(1..=longest.min(room)));
            let place = Cell::new(
                corner.row + rng.below(room - height + 1),
                corner.col + rng.below(room - width + 1),
            );
            self.add(rng, place, height, width);
        }
    }

    fn any_command(&self, rng: &mut Rng) -> Command {
        Command { knight: rng.below(self.duel.knights.len()), way: rng.pick(&Direction::ALL) }
    }

    fn at_random(mut self, rng: &mut Rng, longest: usize) -> Box<dyn Case> {
        self.scatter_knights(rng, self.max_knights(), longest, Cell::default(), self.duel.side());
        self.duel.commands = (0..self.max_commands()).map(|_| self.any_command(rng)).collect();
        Box::new(self.duel)
    }

    /// Gives each command several times over, which drives knights into each other.
    fn charges(self, rng: &mut Rng, longest: usize) -> Box<dyn Case> {
        self.commanded(rng, longest, Self::any_command)
    }

    fn pushed_from_the_ends(self, rng: &mut Rng, [forwards, backwards]: [Direction; 2]) -> Box<dyn Case> {
        self.commanded(rng, 4, |builder, rng| match rng.below(5) {
            0 | 1 => Command { knight: 0, way: forwards },
            2 | 3 => Command { knight: builder.duel.knights.len() - 1, way: backwards },
            _ => builder.any_command(rng),
        })
    }

    fn commanded(
        mut self,
        rng: &mut Rng,
        longest: usize,
        next: impl Fn(&Self, &mut Rng) -> Command,
    ) -> Box<dyn Case> {
        let max_count = self.max_commands();
        let count = if rng.one_in(2) { max_count } else { rng.among(&(max_count / 10..=max_count)) };
        self.duel.commands.reserve(count + longest);
        while self.duel.commands.len() < count {
            let (command, times) = (next(&self, rng), rng.among(&(1..=longest)));
            self.duel.commands.extend(std::iter::repeat_n(command, times));
        }
        self.duel.commands.truncate(count);
        Box::new(self.duel)
    }
}
