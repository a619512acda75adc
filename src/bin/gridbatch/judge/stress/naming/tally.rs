//! Counts the runs that speak for a guess and against it. Stored and fresh runs are weighed in the same way.

/// A run that speaks against a guess takes this many runs for it to make up.
const RUNS_TO_MAKE_UP: usize = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) agreed: usize,
    pub(super) against: usize,
}

impl Tally {
    pub(super) fn add(&mut self, agrees: bool) {
        *if agrees { &mut self.agreed } else { &mut self.against } += 1;
    }

    /// Counts a run on which the program does not give the guessed output. Another mistake may have disturbed it, but
    /// that is no excuse if the run `refutes` the guess outright, so such a run counts twice.
    pub(super) fn add_stray(&mut self, refutes: bool) {
        self.against += 1 + usize::from(refutes);
    }

    /// Whether at least `min_agreed` runs are left for the guess, once those against it are made up for.
    pub(super) fn is_convincing(self, min_agreed: usize) -> bool {
        self.agreed >= min_agreed + RUNS_TO_MAKE_UP * self.against
    }
}
