//! Takes times: of the solver within this process, and of whole programs in a race.

mod course;
mod figures;
mod floor;
mod machine;
mod meter;
mod race;
mod ratio;
mod reference;
mod rivals;
mod subject;
mod terms;
mod times;

pub(crate) use self::{
    course::Course,
    figures::{Figures, NoSpeed, Timing},
    machine::cpu_name,
    meter::run_as_meter,
    race::{Entrant, Race},
    ratio::{Interval, Ratio},
    rivals::Rivals,
    subject::Subject,
    terms::Terms,
    times::Times,
};

/// Unless another number is asked for.
const USUAL_ROUNDS: usize = 7;
