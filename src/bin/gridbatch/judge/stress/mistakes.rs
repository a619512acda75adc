//! Lets [`naming`] run the real program, and picks an example for each mistake that it names.

use std::{cell::RefCell, collections::HashMap, io};

use gridbatch::internal::{Cases, Mistake, SolverFailure, SolverOutput};

use super::{
    naming::{self, Name, Observation, ProgramUnderTest},
    tester::{Attempt, StressTester},
};
use crate::judge::{Failure, control::is_interrupted, parallel};

pub(crate) struct NamedMistake {
    pub(crate) mistake: &'static Mistake,
    /// The shortest other run that shows the mistake and that the program has failed. No two names share one.
    pub(crate) example: Option<Attempt>,
    /// Whether the mistake alone gives just what the program gave on the failing input.
    pub(crate) explains_input: bool,
}

/// Runs the program for [`naming`], and keeps the runs as possible examples.
struct RecordingRunner<'a> {
    tester: &'a StressTester,
    /// The runs so far, by their input's text.
    attempts: RefCell<HashMap<Vec<u8>, Attempt>>,
    show: &'a dyn Fn(usize),
}

impl StressTester {
    /// Names the program's mistakes, first those that explain the failing attempt. `show` gets the number of runs
    /// so far.
    pub(super) fn name_mistakes(
        &self,
        failed: &Attempt,
        show: &dyn Fn(usize),
    ) -> io::Result<Vec<NamedMistake>> {
        let program = RecordingRunner { tester: self, attempts: RefCell::default(), show };
        let failure = Observation { run: failed.cases.clone(), output: output(failed) };
        let names = naming::name_mistakes(self.puzzle, &program, failure)?;
        let named = |name: Name| NamedMistake {
            mistake: name.mistake,
            example: program.take_example(&name.examples, failed),
            explains_input: name.explains_failure,
        };
        Ok(names.into_iter().map(named).collect())
    }
}

impl RecordingRunner<'_> {
    /// Returns the run on the first of these inputs that the program has failed, other than the one that is `shown`.
    fn take_example(&self, inputs: &[Cases], shown: &Attempt) -> Option<Attempt> {
        let mut attempts = self.attempts.borrow_mut();
        let mut texts = inputs.iter().map(|cases| self.tester.form.text(cases));
        let text = texts.find(|text| *text != shown.text && attempts.get(text).is_some_and(is_wrong))?;
        attempts.remove(&text)
    }
}

impl ProgramUnderTest for RecordingRunner<'_> {
    fn accepts(&self, run: &Cases) -> bool {
        self.tester.accepts(run)
    }

    fn outputs(&self, runs: &[Cases]) -> io::Result<Vec<Option<SolverOutput>>> {
        let (tester, mut attempts) = (self.tester, self.attempts.borrow_mut());
        (self.show)(attempts.len());
        if is_interrupted() {
            return Ok(Vec::new());
        }
        let is_enough = |attempt: &io::Result<Attempt>| {
            is_interrupted()
                || attempt.as_ref().map_or(true, |it| it.result.failure() == Some(Failure::Timeout))
        };
        let keep = |attempt: io::Result<Attempt>| {
            let attempt = attempt?;
            Ok(output(attempts.entry(attempt.text.clone()).or_insert(attempt)))
        };
        let made = parallel::map_until(tester.threads, runs, |run| tester.attempt(run.clone()), is_enough);
        made.into_iter().map(keep).collect()
    }
}

/// Whether the run has failed by more than the layout of its output.
fn is_wrong(attempt: &Attempt) -> bool {
    output(attempt).is_some_and(|output| output.as_ref() != Ok(&attempt.answers))
}

/// Returns what the program made of the cases, if a wrong solver could have made that.
fn output(Attempt { result, answers, .. }: &Attempt) -> Option<SolverOutput> {
    match result.failure() {
        None => Some(Ok(answers.clone())).filter(|_| result.tally.agrees()),
        Some(Failure::Crash(_)) => Some(Err(SolverFailure::Crash)),
        Some(Failure::Timeout) => Some(Err(SolverFailure::Timeout)),
        Some(_) => {
            let words = str::from_utf8(&result.stdout).ok()?.split_whitespace();
            words.map(|word| word.parse().ok()).collect::<Option<_>>().map(Ok)
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use gridbatch::{
        Puzzle,
        internal::{Form, PuzzleExt},
    };

    use super::*;
    use crate::judge::{Program, Timeout};

    #[test]
    fn an_example_has_been_run_has_failed_and_is_not_the_shown_input() {
        let program = Program::from_shell_line("echo 0", Timeout::GENEROUS, drop).unwrap();
        let tester = StressTester::new(Puzzle::Killbots, program, Form::Dump, 1);
        let runner = RecordingRunner { tester: &tester, attempts: RefCell::default(), show: &drop };
        let input = |text: &str| vec![Puzzle::Killbots.rules().parse(text.as_bytes()).unwrap().case.into()];
        let [never_run, right, shown, wrong]: [Cases; 4] = ["@#\n", "@\n", "@+\n", "+@+\n"].map(input);
        runner.outputs(&[right.clone(), shown.clone(), wrong.clone()]).unwrap();

        let (failed, inputs) = (tester.attempt(shown.clone()).unwrap(), [never_run, right, shown, wrong]);
        assert_eq!(runner.take_example(&inputs, &failed).unwrap().text, b"+@+\n$\n");
        assert!(runner.take_example(&inputs, &failed).is_none());
    }
}
