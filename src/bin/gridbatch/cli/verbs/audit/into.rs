//! Writes a small test for each survivor, and says so.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::Result;
use gridbatch::internal::{AnswerFiles, Cases, Form, counted, shown};

use super::Args;
use crate::{
    audit::{Audit, SmallTests},
    cli::{output::print_line, progress::Progress, test_sets},
    judge::suite::answers,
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
            print_line(save(score.mistake.name, Form::of_judge(puzzle), cases)?)?;
        }
    }
    for (program, number) in audit.programs.iter().zip(1..).filter(|(program, _)| program.caught.is_none()) {
        let (name, progress) = (&program.name, Progress::steps(None));
        let found = program.search(&audit.limits, args.time, |doing| progress.show(0, || doing))?;
        drop(progress);
        let Some(failing) = found else {
            print_line(format_args!(
                "`{name}` is perhaps right: no test was found for it; --time searches longer"
            ))?;
            continue;
        };
        let wrote = save(&format!("program-{number}"), program.form, &failing.attempt.cases)?;
        let luck = if failing.is_flaky() { ", though not in every run" } else { "" };
        print_line(format_args!("{wrote}: `{name}` has {} on it{luck}", failing.failure))?;
    }
    Ok(())
}

/// The tests that an audit adds to a folder. No test is added twice, and no file is replaced.
struct NewTests<'a> {
    folder: &'a Path,
    /// The extension of the answer files.
    extension: &'a str,
    answer_files: AnswerFiles,
    by_text: HashMap<Vec<u8>, PathBuf>,
}

impl<'a> NewTests<'a> {
    fn new(folder: &'a Path, extension: &'a str) -> Self {
        Self { folder, extension, answer_files: AnswerFiles::default(), by_text: HashMap::new() }
    }

    /// Returns where this test has been added, if it has.
    fn path_of(&self, text: &[u8]) -> Option<&Path> {
        self.by_text.get(text).map(PathBuf::as_path)
    }

    /// Reserves the paths of `STEM.in` and its answer file, or of `STEM-2.in` if one of them exists, and so on.
    fn add(&mut self, stem: &str, text: &[u8]) -> [PathBuf; 2] {
        let stems = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let paths_of =
            |stem| ["in", self.extension].map(|extension| self.folder.join(format!("{stem}.{extension}")));
        // An answer file that is left from another test would be taken for this one's.
        let is_free = |paths: &[PathBuf; 2]| {
            paths.iter().all(|path| path.symlink_metadata().is_err())
                && self.answer_files.all_beside(&paths[0], Some(self.extension)).is_empty()
        };
        let paths = stems.map(paths_of).find(is_free).expect("the numbers have no end");
        self.by_text.insert(text.to_vec(), paths[0].clone());
        paths
    }
}
