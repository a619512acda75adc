//! Solves the cases of many inputs in parallel, and hands on the results in order. Every verb reads through it.
//!
//! Start with `pipeline.rs`, which follows a dump from its path to the verb's parts.

mod bad_case;
mod columns;
mod cursor;
mod evaluate;
pub(crate) mod events;
pub(crate) mod filter;
#[cfg(feature = "cli")]
pub mod floor;
#[cfg(feature = "cli")]
mod members;
mod open;
mod pipeline;
pub(crate) mod rows;
pub(crate) mod run;
mod single;
mod solve_chunk;
mod strict;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod tiny_cache;

pub use self::{
    bad_case::{BadCase, Error},
    single::Fields,
};
pub(crate) use self::{
    events::{InputInfo, Part, Totals},
    filter::{CaseFilter, CaseList, CaseSelector},
    rows::{Batch, Row},
    run::BatchRun,
};
pub(crate) use crate::puzzles::{Condition, Field};
use crate::{
    bits::SimdLevel,
    input::{CaseLimit, ReadMode},
    parallel::Pool,
    puzzles::{Engine, Puzzle},
};

/// What a run reads, what it works out, and how.
#[derive(Clone, Default)]
pub struct Plan {
    /// With `None`, the puzzle is recognised from each input's text.
    pub puzzle: Option<Puzzle>,
    pub filter: CaseFilter,
    pub check: CheckLevel,
    /// With a strict check, a case that does not meet them all is bad.
    pub required: Vec<Condition>,
    pub needs: BatchNeeds,
    /// Whether a bad case gets a row in its batch. If not, it ends its input.
    pub keep_going: bool,
    pub pool: Pool,
    pub engine: Engine,
    pub simd: SimdLevel,
    pub access: ReadMode,
    /// With `None`, the length of the blocks is suited to the input.
    pub block_len: Option<usize>,
    pub limit: CaseLimit,
}

/// What is done to each chosen case.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "the library always solves"))]
pub enum CheckLevel {
    /// The case gets its text, and no answer.
    Nothing,
    /// The case gets its clean text too, and no answer: a long game would cost more than the part that is shown of it.
    /// A case that is longer than `max_len` ends the input before it is parsed.
    Parse { max_len: usize },
    #[default]
    Solve,
    /// The case must also be in the judge's form, and within the judge's limits. With `dump` every puzzle has `$` lines.
    Strict { dump: bool },
}

/// What a batch has beside answers and offsets. Nothing else is worked out.
#[derive(Clone, Default)]
pub struct BatchNeeds {
    pub fields: Vec<Field>,
    pub text: bool,
    /// Whether a batch needs its case numbers. Its job is then parked until all earlier cases are counted. The caller's
    /// thread has the numbers for free.
    pub numbers: bool,
}
