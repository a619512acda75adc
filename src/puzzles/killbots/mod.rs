//! Killbots: bots close in on a hero who stands still, and crash on the way. How many reach the hero?

mod builder;
mod construct;
mod editor;
mod fast;
#[cfg(feature = "cli")]
mod judging;
mod profiles;
mod reference;

use fearless_simd::{Level, dispatch};

use super::{Case, FastSolver, Profile, Puzzle, Rules, Size, Solver};
use crate::text::{Cell, Fault, Grid, GridForm, Line, Parsed, Preamble};

const EMPTY: u8 = b'.';
const HERO: u8 = b'@';
const ROBOT: u8 = b'+';
const FASTBOT: u8 = b'#';
const JUNK: u8 = b'*';

static FORM: GridForm = GridForm::new("Killbots", &[EMPTY, HERO, ROBOT, FASTBOT, JUNK], Some((HERO, "hero")));

pub(super) struct Killbots;

/// A grid with exactly one hero.
#[derive(Clone, Debug)]
struct Arena(Grid);

impl Arena {
    fn hero(&self) -> Cell {
        self.0.find(HERO).expect("an arena has a hero")
    }
}

impl Rules for Killbots {
    fn vote_weight(&self, line: Line) -> u8 {
        let has_signature = line.text.iter().any(|byte| self.signature_bytes().contains(byte));
        if has_signature && FORM.title(line).is_none() { 2 } else { 0 }
    }

    fn signature_bytes(&self) -> &'static [u8] {
        &[EMPTY, HERO, ROBOT, JUNK]
    }

    fn parse(&self, text: &[u8]) -> Result<Parsed<Box<dyn Case>>, Fault> {
        let parsed = FORM.read(text, |grid| Solver::new(Puzzle::Killbots).answer(&Arena(grid.clone())))?;
        Ok(parsed.map(|grid| Box::new(Arena(grid)) as _))
    }

    fn preamble(&self, line: Line) -> Option<Preamble> {
        FORM.title(line)
    }

    fn fast_solver(&self, level: Level) -> Box<dyn FastSolver> {
        dispatch!(level, simd => Box::new(fast::ArenaSolver::new(simd)) as Box<dyn FastSolver>)
    }

    fn judge_reads_dumps(&self) -> bool {
        true
    }

    fn counts(&self) -> &'static [&'static str] {
        &["robots", "fastbots", "junk"]
    }

    fn profiles(&self) -> &'static [Profile] {
        profiles::PROFILES
    }
}

impl Case for Arena {
    fn answer(&self) -> u64 {
        reference::answer(self)
    }

    fn write(&self, text: &mut Vec<u8>) {
        self.0.write(text);
    }

    fn count(&self, index: usize) -> u64 {
        memchr::memchr_iter([ROBOT, FASTBOT, JUNK][index], &self.0.cells).count() as u64
    }

    fn size(&self) -> Size {
        Size::of(&self.0)
    }
}
