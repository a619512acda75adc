mod targets;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use self::targets::Targets;
use crate::{
    batch::Batch,
    cli::{
        exit::Exit,
        flags::{Extension, Scan},
        output::{Output, cannot_write, say},
        reading::Reading,
        records::push_answers,
    },
    input::{AnswerFiles, Name, Source, shown},
    judge::{Comparison, Tally},
    parallel::Pool,
    text::counted,
};

/// Write NAME.ans beside each NAME.in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch expect data
  gridbatch expect data --check
  gridbatch expect data --into answers")]
pub(in crate::cli) struct Args {
    /// Input files, folders and archives
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<Source>,

    #[command(flatten)]
    extension: Extension,

    /// Write the answer files into this folder, under the members' names
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,

    /// Replace files that exist and differ
    #[arg(long)]
    force: bool,

    /// Write nothing, and name the answer files that differ or are missing
    #[arg(long, conflicts_with = "force")]
    check: bool,

    #[command(flatten)]
    scan: Scan,
}

/// What became of one input's answer file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Written,
    Replaced,
    Right,
    Differs,
    Missing,
    Failed,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let (sources, plan) = (args.scan.globs.list(&args.paths).excusing_empty_folders(), args.scan.plan());
    let mut targets = Targets::new(&sources, &args.extension.ext, args.into.as_deref())?;
    let pool = plan.pool.clone();
    let reading = Reading::start(sources, plan, |batch: &Batch| batch.answers().to_vec())?.needing_cases();
    let mut job = Expect { args: &args, reading, pool, old_files: AnswerFiles::default() };

    let (mut exit, mut states) = (Exit::Done, BTreeMap::<State, u64>::new());
    while let Some(input) = job.reading.next_input() {
        job.check_place(job.reading.name())?;
        let state = match input
            .and_then(|info| targets.claim(&info.name)?.map(|path| job.answer(&path)).transpose())
        {
            Ok(Some(state)) => state,
            Ok(None) => continue,
            Err(error) => {
                exit = exit.max(job.reading.progress.suspend(|| Exit::report(&error)));
                State::Failed
            }
        };
        exit = exit.max(Exit::verdict(!matches!(state, State::Differs | State::Missing)));
        *states.entry(state).or_default() += 1;
    }
    drop(job);
    say(summary(&states, &args))?;
    Ok(exit)
}

struct Expect<'a> {
    args: &'a Args,
    reading: Reading<Vec<u64>>,
    pool: Pool,
    old_files: AnswerFiles,
}

impl Expect<'_> {
    /// Fails where no member of this archive could get an answer file.
    fn check_place(&self, name: &Name) -> Result<()> {
        if name.is_in_archive && self.args.into.is_none() {
            ensure!(
                self.args.check,
                "{name}: cannot write into an archive; --into DIR writes the answers elsewhere, and --check checks those in it"
            );
            ensure!(
                name.source.identity().is_some(),
                "{name}: --check reads a tar twice, so save it as a file"
            );
        }
        Ok(())
    }

    /// Compares and writes in one reading: a new file is kept only if it turns out to be wanted.
    fn answer(&mut self, path: &Path) -> Result<State> {
        let (&Args { check, force, .. }, name) = (self.args, shown(path));
        ensure!(path.metadata().ok().is_none_or(|old| old.is_file()), "{name}: expected a regular file");
        let mut old = match self.old_files.open(&path.into()) {
            Ok(text) => Some(Comparison::of_file(text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => bail!(anyhow::Error::from(error).context(name)),
        };
        let mut new = (!check && (force || old.is_none())).then(|| self.create(path)).transpose()?;

        let mut text = Vec::new();
        while let Some(answers) = self.reading.next_part()? {
            if let Some(old) = &mut old {
                answers.iter().try_for_each(|&answer| old.expect(answer)).with_context(|| name.clone())?;
            }
            if let Some(new) = &mut new {
                text.clear();
                push_answers(&mut text, &answers);
                new.write(&text, &self.reading.progress)?;
            }
        }
        let (state, finding) =
            match old.map(Comparison::finish).transpose().with_context(|| name.clone())?.map(difference) {
                None if check => (State::Missing, Some("missing".into())),
                None => (State::Written, None),
                Some(None) => return Ok(State::Right),
                Some(Some(how)) if force => (State::Replaced, Some(format!("replaced, as {how}"))),
                Some(Some(how)) => (State::Differs, Some(format!("differs: {how}"))),
            };
        new.map_or(Ok(()), Output::finish)?;
        finding.map_or(Ok(()), |finding: String| {
            self.reading.progress.suspend(|| say(format_args!("{name}: {finding}")))
        })?;
        Ok(state)
    }

    fn create(&self, path: &Path) -> Result<Output> {
        if let Some(folder) = path.parent().filter(|_| self.args.into.is_some()) {
            fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
        }
        Output::file(path, &self.pool)
    }
}

fn difference(tally: Tally) -> Option<String> {
    match tally.examples.first() {
        _ if tally.agrees() => None,
        Some(first) => Some(format!("case {} has {}, expected {}", first.case, first.got, first.expected)),
        None if tally.missing > 0 => Some(format!("it lacks the last {}", counted(tally.missing, "answer"))),
        None => Some(format!("it has {} too many", counted(tally.extra, "line"))),
    }
}

fn summary(states: &BTreeMap<State, u64>, args: &Args) -> String {
    let words = |state| match state {
        State::Written => "written",
        State::Replaced => "replaced",
        State::Right => "already right",
        State::Differs if args.check => "different",
        State::Differs => "different (--force replaces)",
        State::Missing => "missing",
        State::Failed => "failed",
    };
    let parts: Vec<_> = states.iter().map(|(&state, count)| format!("{count} {}", words(state))).collect();
    format!("{}: {}", counted(states.values().sum::<u64>(), "input"), parts.join(", "))
}
