//! Sets up a comparison with other people's programs: their commands, and a workload that they can finish.

use std::{io, num::NonZero, time::Duration};

use gridbatch::{Puzzle, internal::Form};

use super::{
    BenchError, Candidate, FailedRun, RoundInputs, SolverResults, SpeedComparison, StopRule, Workload,
    candidate::Invocation,
};
use crate::judge::{Program, SetupFault, Timeout};

/// In a rival's command, this stands for the number of threads.
const THREADS_PLACEHOLDER: &str = "{threads}";

/// A generated workload grows until the slowest rival takes at least half of this time for it.
const TARGET_RUN_TIME: Duration = Duration::from_secs(1);

/// A workload grows by at most this factor in one step, since a short run says little about a long one.
const MAX_GROWTH: f64 = 32.0;

/// A generated workload of this many bytes is large enough to draw a sample from.
const MAX_PER_CASE_SIZE: u64 = 32_000_000;

/// One program that is compared with gridbatch.
pub(crate) struct Rival {
    invocations: Vec<Invocation>,
}

impl Rival {
    /// A command with `{threads}` is run on each number of `threads`. `build` makes the program of one command line.
    pub(crate) fn new(
        command: &str,
        threads: &[NonZero<usize>],
        build: impl Fn(&str) -> io::Result<Program>,
    ) -> io::Result<Self> {
        let invocations = match &split_at_placeholders(command)[..] {
            [_] => vec![Invocation { threads: None, program: build(command)? }],
            parts => invocations(threads, |threads| build(&parts.join(&threads.to_string())))?,
        };
        Ok(Self { invocations })
    }

    fn takes_threads(&self) -> bool {
        self.invocations[0].threads.is_some()
    }
}

pub(crate) struct Rivals {
    pub(crate) programs: Vec<Rival>,
    /// Whether the rivals read one case in each run, and not a dump.
    pub(crate) per_case: bool,
    pub(crate) stop_rule: StopRule,
    /// The numbers of threads for gridbatch's own runs. Only the largest is used, unless a rival takes them too.
    pub(crate) threads: Vec<NonZero<usize>>,
    /// The time-out of gridbatch's own runs.
    pub(crate) timeout: Timeout,
}

impl Rivals {
    /// Generates a workload of a size that the slowest rival can finish. It grows from a single case.
    pub(crate) fn fit(
        &self,
        puzzle: Puzzle,
        max_bytes: u64,
        generate: impl Fn(u64) -> io::Result<Workload>,
    ) -> Result<Workload, BenchError> {
        if self.per_case {
            return Ok(generate(max_bytes.min(MAX_PER_CASE_SIZE))?);
        }
        let mut size = 1;
        loop {
            let workload = generate(size)?;
            if size >= max_bytes {
                return Ok(workload);
            }
            let mut comparison = self.new_comparison(&workload, RoundInputs::whole(&workload, puzzle)?)?;
            let Some(time) = comparison.slowest_run()?.filter(|&time| time < TARGET_RUN_TIME / 2) else {
                return Ok(workload);
            };
            let growth = TARGET_RUN_TIME.div_duration_f64(time).min(MAX_GROWTH);
            size = max_bytes.min((comparison.inputs.bytes() as f64 * growth) as u64);
        }
    }

    /// Runs the whole comparison. `tick` is called with the number of each round.
    pub(crate) fn compare(
        &self,
        workload: &Workload,
        &SolverResults { puzzle, bytes, cases, .. }: &SolverResults,
        tick: impl Fn(usize),
    ) -> Result<SpeedComparison, BenchError> {
        let inputs = if self.per_case {
            RoundInputs::sample(workload, puzzle, bytes.div_ceil(cases))?
        } else {
            RoundInputs::whole(workload, puzzle)?
        };
        let mut comparison = self.new_comparison(workload, inputs)?;
        comparison.run(tick)?;
        Ok(comparison)
    }

    /// Looks for a fault in the set-up of a rival that has failed.
    pub(crate) fn setup_fault(&self, run: &FailedRun, puzzle: Puzzle) -> io::Result<Option<SetupFault>> {
        let Some(failure) = run.result.failure() else { return Ok(None) };
        // Its runs do not overlap here either, since a rival may well keep its work in a file.
        SetupFault::behind(
            failure,
            &run.invocation.program,
            (puzzle, Form::chosen(puzzle, !self.per_case)),
            1,
        )
    }

    fn new_comparison(&self, workload: &Workload, inputs: RoundInputs) -> io::Result<SpeedComparison> {
        let largest = self.threads.iter().max().map_or(&[][..], std::slice::from_ref);
        let threads = if self.programs.iter().any(Rival::takes_threads) { &self.threads } else { largest };
        let own = invocations(threads, |threads| {
            Program::from_words(&workload.solve_command(threads)?, self.timeout, drop)
        })?;
        let all = [&own].into_iter().chain(self.programs.iter().map(|rival| &rival.invocations));
        let candidates = all.map(|invocations| Candidate::new(invocations)).collect::<io::Result<_>>()?;
        Ok(SpeedComparison { candidates, stop_rule: self.stop_rule, inputs })
    }
}

fn invocations(
    threads: &[NonZero<usize>],
    build: impl Fn(NonZero<usize>) -> io::Result<Program>,
) -> io::Result<Vec<Invocation>> {
    threads
        .iter()
        .map(|&threads| Ok(Invocation { threads: Some(threads), program: build(threads)? }))
        .collect()
}

/// Splits a command at each `{threads}`. With a `$` before it, that is a variable of the shell, and stays.
fn split_at_placeholders(command: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, placeholder) in command.match_indices(THREADS_PLACEHOLDER) {
        if !command[..at].ends_with('$') {
            parts.push(&command[start..at]);
            start = at + placeholder.len();
        }
    }
    parts.push(&command[start..]);
    parts
}
