//! Writes a small test for each survivor, and says so.

use std::path::Path;

use anyhow::Result;

use super::Args;
use crate::{
    audit::{Audit, NewTests, SmallTests},
    cli::{output::say, progress::Progress, test_sets},
    judge::suite::answers,
    puzzles::{Form, judging::Cases},
    text::{counted, shown},
};

pub(super) fn write(args: &Args, folder: &Path, audit: &Audit, small_tests: &SmallTests) -> Result<()> {
    let (puzzle, mut new_tests) =
        (audit.subtask.puzzle(), NewTests::new(folder, args.extension.or_default()));
    let mut save = |stem: &str, form: Form, cases: &Cases| {
        let text = form.text(cases);
        if let Some(earlier) = new_tests.path_of(&text) {
            return Ok(format!("{} is also for {stem}", shown(earlier)));
        }
        let paths = new_tests.add(stem, &text);
        let wrote = format!("wrote {}, {}", shown(&paths[0]), counted(text.len(), "byte"));
        test_sets::write(paths, &text, &answers(puzzle, cases)).map(|()| wrote)
    };
    for score in audit.coverage.scores() {
        for cases in small_tests.catching(&score.survivors) {
            say(save(score.mistake.name, Form::of_judge(puzzle), cases)?)?;
        }
    }
    for (program, number) in audit.programs.iter().zip(1..).filter(|(program, _)| program.caught.is_none()) {
        let (name, progress) = (&program.name, Progress::steps(None));
        let found = program.search(&audit.limits, args.time, |doing| progress.show(0, || doing))?;
        drop(progress);
        let Some(failing) = found else {
            say(format_args!("`{name}` is perhaps right: no test was found for it; --time searches longer"))?;
            continue;
        };
        let wrote = save(&format!("program-{number}"), program.form, &failing.attempt.cases)?;
        let luck = if failing.is_flaky() { ", though not in every run" } else { "" };
        say(format_args!("{wrote}: `{name}` has {} on it{luck}", failing.failure))?;
    }
    Ok(())
}
