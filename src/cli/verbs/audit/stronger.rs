//! Writes a small test for each survivor.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::Result;

use super::{Args, programs::WrongProgram};
use crate::{
    Puzzle,
    cli::{output::say, progress::Progress, test_sets},
    input::shown,
    judge::{Coverage, Failure, Find, Hunt, Schedule, SmallTests, control::Stopwatch},
    puzzles::{Form, Solver, judging::Cases},
    text::counted,
};

const SEED: u64 = 1;
const SHRINK_TIME: Duration = Duration::from_secs(30);

/// How many runs are made between two looks at the clock.
const RUNS_IN_A_ROUND: usize = 8;

pub(super) fn write(
    args: &Args,
    folder: &Path,
    puzzle: Puzzle,
    coverage: &Coverage,
    programs: &[WrongProgram],
) -> Result<()> {
    let mut written = HashMap::<Vec<u8>, String>::new();
    let mut save = |stem: &str, form: Form, cases: &Cases| match written.entry(form.text(cases)) {
        Entry::Occupied(earlier) => Ok(format!("{} is also for {stem}", earlier.get())),
        Entry::Vacant(new) => {
            let (paths, mut solver) =
                (free_paths(folder, stem, args.extension.or_default()), Solver::new(puzzle));
            let (name, size) = (shown(&paths[0]), counted(new.key().len(), "byte"));
            test_sets::write(
                paths,
                new.key(),
                &Vec::from_iter(cases.iter().map(|case| solver.answer(&**case))),
            )?;
            anyhow::Ok(format!("wrote {}, {size}", new.insert(name)))
        }
    };
    let small_tests = (coverage.survivors() > 0).then(|| SmallTests::of(puzzle));
    for score in coverage.scores() {
        for cases in small_tests.iter().flat_map(|tests| tests.catching(&score.survivors)) {
            say(save(score.mistake.name, Form::of_judge(puzzle), cases)?)?;
        }
    }
    for (program, number) in programs.iter().zip(1..).filter(|(program, _)| !program.is_caught()) {
        let form = Form::chosen(puzzle, args.batch.batch);
        let hunt = Hunt::new(puzzle, program.program.clone(), form, args.scan.threads.count());
        let Some(find) = catch(&hunt, args.time, &program.name)? else {
            say(format_args!(
                "`{}` is perhaps right: no test was found for it; --time searches longer",
                program.name
            ))?;
            continue;
        };
        let wrote = save(&format!("program-{number}"), form, &find.attempt.cases)?;
        let luck = if find.is_flaky { ", though not in every run" } else { "" };
        say(format_args!("{wrote}: `{}` has {} on it{luck}", program.name, find.failure))?;
    }
    Ok(())
}

/// Searches as `stress` does, and then tries the whole suite, which has the largest and slowest cases.
fn catch(hunt: &Hunt, time: Duration, name: &str) -> Result<Option<Find>> {
    let (puzzle, stopwatch, progress) = (hunt.puzzle, Stopwatch::start(), Progress::steps(None));
    let schedule = Schedule::new(puzzle, hunt.form, SEED, puzzle.rules().judge_sides());
    let (mut runs, mut found) = (0.., None);
    while found.is_none() && stopwatch.elapsed() < time {
        progress.show(0, || format!("searching for a test that catches {name}"));
        let round = Vec::from_iter(runs.by_ref().take(RUNS_IN_A_ROUND));
        found = hunt.first_failure(&round, |&run| Some(schedule.input(run)))?;
    }
    if found.is_none() {
        found = hunt.first_failure(puzzle.judging().suite(), |test| Some(test.cases(puzzle, SEED)))?;
    }
    // The smallest input that times out would do so only now and then.
    if let Some(find) = found.as_mut().filter(|find| !find.is_flaky && find.failure != Failure::Timeout) {
        hunt.shrink(find, SHRINK_TIME, |best| {
            progress.show(0, || format!("shrinking: {} bytes", best.text.len()))
        })?;
    }
    Ok(found)
}

/// `STEM.in` and its answer file, or `STEM-2.in` if one of them exists, and so on.
fn free_paths(folder: &Path, stem: &str, extension: &str) -> [PathBuf; 2] {
    let stems = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    let mut paths =
        stems.map(|stem| ["in", extension].map(|extension| folder.join(format!("{stem}.{extension}"))));
    paths
        .find(|paths| paths.iter().all(|path| path.symlink_metadata().is_err()))
        .expect("the numbers have no end")
}
