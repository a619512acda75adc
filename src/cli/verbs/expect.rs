use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, ensure};

use crate::{
    batch::Batch,
    cli::{
        exit::{Exit, Rejected, tell},
        flags::{Extension, Scan},
        output::{Output, say},
        reading::Reading,
        records::push_answers,
    },
    expect::{Mode, Options, State, Targets},
    input::Source,
    parallel::Pool,
    text::{counted, shown},
};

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

    /// Replace files that exist and differ, and answer an input that may be cut off
    #[arg(long)]
    force: bool,

    /// Write nothing, and name the answer files that differ or are missing
    #[arg(long, conflicts_with = "force")]
    check: bool,

    #[command(flatten)]
    scan: Scan,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let (sources, plan) = (args.scan.globs.list(&args.paths).excusing_empty_folders(), args.scan.plan());
    let options = Options {
        mode: if args.check {
            Mode::Check
        } else if args.force {
            Mode::Force
        } else {
            Mode::Add
        },
        pick: args.scan.globs.pick(),
        extension: args.extension.given(),
        into: args.into.as_deref(),
    };
    let (mut targets, pool) = (Targets::new(&args.paths, &sources, options)?, plan.pool.clone());
    let mut reading =
        Reading::start(sources, plan, |batch: &Batch| batch.answers().to_vec())?.needing_cases();

    let (mut exit, mut states) = (Exit::Done, BTreeMap::<State, u64>::new());
    while let Some(input) = reading.next_input() {
        targets.check_archive(reading.name())?;
        let state = match input.and_then(|_| answer(&args, &mut targets, &mut reading, &pool)) {
            Ok(Some(state)) => state,
            Ok(None) => continue,
            Err(error) => {
                exit = exit.max(reading.progress.suspend(|| Exit::report(&error)));
                State::Failed
            }
        };
        exit = exit.max(Exit::verdict(!matches!(state, State::Differs | State::Missing)));
        *states.entry(state).or_default() += 1;
    }
    drop(reading);
    if let Some(out) = targets.unused_out {
        tell(format_args!(
            "{out}: note: .out files were not used; --ext out takes them for the answer files"
        ));
    }
    say(summary(&states, &args))?;
    Ok(exit)
}

fn answer(
    args: &Args,
    targets: &mut Targets,
    reading: &mut Reading<Vec<u64>>,
    pool: &Pool,
) -> Result<Option<State>> {
    let Some(mut update) = targets.update(reading.name())? else { return Ok(None) };
    let (mut new, mut text) =
        (update.new_file()?.map(|path| Output::file(path, pool)).transpose()?, Vec::new());
    while let Some(answers) = reading.next_part()? {
        update.compare(&answers)?;
        if let Some(new) = &mut new {
            text.clear();
            push_answers(&mut text, &answers);
            new.write(&text, &reading.progress)?;
        }
    }
    let (name, (state, difference)) = (shown(&update.path), update.finish()?);
    if let Some(new) = new.filter(|_| state != State::Right) {
        // A cut grid looks whole, and an answer file is trusted for years.
        ensure!(
            args.force || !reading.totals().open_end,
            Rejected(format!(
                "{name}: not written; end the input with a `$` line if it is whole, or use --force"
            ))
        );
        new.finish()?;
    }
    let finding = match (state, difference) {
        (State::Replaced, Some(how)) => format!("replaced, as {how}"),
        (_, Some(how)) => format!("differs: {how}"),
        (State::Missing, _) => "missing".into(),
        _ => return Ok(Some(state)),
    };
    reading.progress.suspend(|| say(format_args!("{name}: {finding}"))).map(|()| Some(state))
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
