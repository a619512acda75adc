//! Fenceposts: `|--|` along a row, or the same turned upright, is a candidate. How many overlap no other?

mod fast;
mod frames;
mod mistakes;
mod profiles;
mod reference;
mod shrink;
mod suite;

use fearless_simd::{Level, dispatch};

use super::{Case, FastSolver, Mistake, Pass, Profile, Replay, Rules, Size, Test, replay::Budget};
use crate::text::{Fault, Grid, GridForm, Line, Parsed};

const PIPE: u8 = b'|';
const DASH: u8 = b'-';
const RUBBLE: u8 = b'#';

const FORM: GridForm = GridForm { puzzle: "Fenceposts", symbols: &[PIPE, DASH, RUBBLE], unique: None };

pub(super) struct Fenceposts;

#[derive(Clone, Debug)]
struct Field(Grid);

impl Rules for Fenceposts {
    fn claim(&self, line: Line) -> u8 {
        u8::from(memchr::memchr2(PIPE, DASH, line.text).is_some() && !line.is_title(FORM.symbols))
    }

    fn parse(&self, text: &[u8]) -> Result<Parsed<Box<dyn Case>>, Fault> {
        let Parsed { case, titled } = FORM.read(text)?;
        Ok(Parsed { case: Box::new(Field(case)), titled })
    }

    fn fast_solver(&self, level: Level) -> Box<dyn FastSolver> {
        dispatch!(level, simd => Box::new(fast::Solver::new(simd)) as Box<dyn FastSolver>)
    }

    fn counts(&self) -> &'static [&'static str] {
        &["candidates"]
    }

    fn profiles(&self) -> &'static [Profile] {
        profiles::PROFILES
    }

    fn mistakes(&self) -> &'static [Mistake] {
        mistakes::MISTAKES
    }

    fn suite(&self) -> &'static [Test] {
        suite::SUITE
    }
}

impl Case for Field {
    fn answer(&self) -> u64 {
        reference::answer(&self.0)
    }

    fn write(&self, text: &mut Vec<u8>) {
        self.0.write(text);
    }

    fn count(&self, _: usize) -> u64 {
        reference::candidates(&self.0).len() as u64
    }

    fn shrinking(&self) -> Vec<Pass<'_>> {
        shrink::passes(self)
    }

    fn replay(&self, budget: Budget) -> Replay {
        frames::replay(self, budget)
    }

    fn size(&self) -> Size {
        Size::of(&self.0)
    }
}
