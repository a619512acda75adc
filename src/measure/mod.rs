//! Takes times: of the solver within this process, and of whole programs in a race.

mod comparison;
mod floor;
mod machine;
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
    comparison::{Candidate, SpeedComparison},
    machine::cpu_name,
    ratio::{Interval, Ratio},
    rivals::Rivals,
    round::RoundInputs,
    solver::{BenchError, SolverResults, SolverTiming},
    stop_rule::StopRule,
    times::Times,
    usage::run_as_meter,
    workload::Workload,
};

/// Unless another number is asked for.
const DEFAULT_ROUNDS: usize = 7;
