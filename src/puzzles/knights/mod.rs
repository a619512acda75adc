//! The Knights' duel: rectangular knights push each other over traps. How much damage do the survivors take?

mod builder;
mod construct;
mod duel;
mod editor;
mod fast;
#[cfg(feature = "cli")]
mod judging;
mod parse;
mod profiles;
mod reference;
mod words;

use fearless_simd::{Level, dispatch};

use self::duel::Duel;
use super::{Case, FastSolver, JudgeLimit, Profile, Rules, Sides, Size};
use crate::text::{Fault, Line, Parsed, Preamble};

const JUDGE_SIDES: Sides = 3..=40;
const JUDGE_KNIGHTS: usize = 30;
const JUDGE_COMMANDS: usize = 100;
const JUDGE_HEALTH: u32 = 100;

static JUDGE_LIMITS: [JudgeLimit; 3] = [
    JudgeLimit {
        name: "knights",
        noun: "knight",
        allowed: 1..=JUDGE_KNIGHTS,
        counts: |case| vec![case.downcast_ref::<Duel>().knights.len()],
    },
    JudgeLimit {
        name: "commands",
        noun: "command",
        allowed: 1..=JUDGE_COMMANDS,
        counts: |case| vec![case.downcast_ref::<Duel>().commands.len()],
    },
    JudgeLimit {
        name: "health",
        noun: "health point",
        allowed: 1..=JUDGE_HEALTH as usize,
        counts: |case| {
            case.downcast_ref::<Duel>().knights.iter().map(|knight| knight.health as usize).collect()
        },
    },
];

pub(super) struct Knights;

impl Rules for Knights {
    fn vote_weight(&self, line: Line) -> u8 {
        if words::is_numbers(line) || words::is_commented_out(line) { 3 } else { 0 }
    }

    fn signature_bytes(&self) -> &'static [u8] {
        b"0123456789"
    }

    fn parse(&self, text: &[u8]) -> Result<Parsed<Box<dyn Case>>, Fault> {
        Ok(parse::duel(text)?.map(|duel| Box::new(duel) as _))
    }

    fn preamble(&self, line: Line) -> Option<Preamble> {
        words::preamble(line)
    }

    fn is_blank(&self, text: &[u8]) -> bool {
        words::content(text).next().is_none()
    }

    fn states_case_len(&self) -> bool {
        true
    }

    fn first_case_len(&self, text: &[u8]) -> usize {
        parse::first_duel_len(text).unwrap_or(text.len())
    }

    fn next_case(&self, below: &[u8]) -> Option<usize> {
        words::next_duel(below)
    }

    fn holds_several_cases(&self, text: &[u8]) -> bool {
        words::has_second_header(text)
    }

    fn fast_solver(&self, level: Level) -> Box<dyn FastSolver> {
        dispatch!(level, simd => Box::new(fast::DuelSolver::new(simd)) as Box<dyn FastSolver>)
    }

    fn judge_sides(&self) -> Sides {
        JUDGE_SIDES
    }

    fn judge_limits(&self) -> &'static [JudgeLimit] {
        &JUDGE_LIMITS
    }

    fn counts(&self) -> &'static [&'static str] {
        &["knights", "commands", "survivors"]
    }

    fn profiles(&self) -> &'static [Profile] {
        profiles::PROFILES
    }
}

impl Case for Duel {
    fn answer(&self) -> u64 {
        reference::answer(self)
    }

    fn write(&self, text: &mut Vec<u8>) {
        Duel::write(self, text);
    }

    fn count(&self, index: usize) -> u64 {
        match index {
            0 => self.knights.len() as u64,
            1 => self.commands.len() as u64,
            _ => reference::survivors(self),
        }
    }

    fn size(&self) -> Size {
        Size::of(&self.board)
    }

    fn past_judge_limit(&self) -> Option<(usize, String)> {
        let first_lines = [0, 0, self.side() + 1];
        JUDGE_LIMITS.iter().zip(first_lines).find_map(|(limit, line)| limit.first_breach(self, line))
    }
}
