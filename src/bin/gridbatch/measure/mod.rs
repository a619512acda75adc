//! Measures speed: of the solver inside this process (`solver`), and of whole programs that take turns (`comparison`).

mod candidate;
mod comparison;
mod error;
mod ratio;
mod reference;
mod rivals;
mod round;
mod solver;
mod stop_rule;
mod times;
mod usage;
mod workload;

pub(crate) use self::{
    candidate::{Candidate, FailedRun, Series},
    comparison::SpeedComparison,
    error::BenchError,
    ratio::{Interval, Ratio},
    rivals::{Rival, Rivals},
    round::RoundInputs,
    solver::{SolverResults, SolverTiming},
    stop_rule::StopRule,
    times::Times,
    usage::run_as_usage_wrapper,
    workload::Workload,
};

/// The least number of rounds, unless the user asks for another.
const DEFAULT_ROUNDS: usize = 7;
