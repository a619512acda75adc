//! Fenceposts: `|--|` along a row, or the same turned upright, is a candidate. How many overlap no other?

mod builder;
mod construct;
mod fast;
#[cfg(feature = "cli")]
mod judging;
mod profiles;
mod reference;

use fearless_simd::{Level, dispatch};

use super::{Case, FastSolver, Profile, Puzzle, Rules, Size, Solver};
use crate::text::{Fault, Grid, GridForm, Line, Parsed, Preamble};

const PIPE: u8 = b'|';
const DASH: u8 = b'-';
const RUBBLE: u8 = b'#';

static FORM: GridForm = GridForm::new("Fenceposts", &[PIPE, DASH, RUBBLE], None);

pub(super) struct Fenceposts;

#[derive(Clone, Debug)]
struct Yard(Grid);

impl Rules for Fenceposts {
    fn vote_weight(&self, line: Line) -> u8 {
        let has_signature = line.text.iter().any(|byte| self.signature_bytes().contains(byte));
        u8::from(has_signature && FORM.title(line).is_none())
    }

    fn signature_bytes(&self) -> &'static [u8] {
        &[PIPE, DASH]
    }

    fn parse(&self, text: &[u8]) -> Result<Parsed<Box<dyn Case>>, Fault> {
        let parsed = FORM.read(text, |grid| Solver::new(Puzzle::Fenceposts).answer(&Yard(grid.clone())))?;
        Ok(parsed.map(|grid| Box::new(Yard(grid)) as _))
    }

    fn preamble(&self, line: Line) -> Option<Preamble> {
        FORM.title(line)
    }

    fn fast_solver(&self, level: Level) -> Box<dyn FastSolver> {
        dispatch!(level, simd => Box::new(fast::YardSolver::new(simd)) as Box<dyn FastSolver>)
    }

    fn counts(&self) -> &'static [&'static str] {
        &["candidates"]
    }

    fn profiles(&self) -> &'static [Profile] {
        profiles::PROFILES
    }
}

impl Case for Yard {
    fn answer(&self) -> u64 {
        reference::answer(&self.0)
    }

    fn write(&self, text: &mut Vec<u8>) {
        self.0.write(text);
    }

    fn count(&self, _: usize) -> u64 {
        reference::candidates(&self.0).len() as u64
    }

    fn size(&self) -> Size {
        Size::of(&self.0)
    }
}
