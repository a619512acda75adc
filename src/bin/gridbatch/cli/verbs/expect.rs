use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, ensure};
use gridbatch::internal::{Batch, Pool, Shard, Source, counted, shown};

use crate::{
    cli::{
        exit::{Exit, InvalidInput, print_message},
        flags::{Extension, InputArgs},
        output::{Output, print_line},
        reporter::RunReporter,
        stored::StoredAnswers,
    },
    expect::{Mode, Options, State, Targets},
    records::push_answers,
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

    /// Replace files that exist and differ, and answer duels whose last `$` line is missing
    #[arg(long)]
    force: bool,

    /// Write nothing, and name the answer files that differ or are missing
    #[arg(long, conflicts_with = "force")]
    check: bool,

    /// Take only the I-th of N shares of the tests, which are about equal in stored bytes
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    input_args: InputArgs,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let (sources, plan) =
        (args.input_args.globs.list(&args.paths).excusing_empty_folders(), args.input_args.plan());
    let options = Options {
        mode: if args.check {
            Mode::Check
        } else if args.force {
            Mode::Force
        } else {
            Mode::Add
        },
        filter: args.input_args.globs.pick(),
        extension: args.extension.given(),
        into: args.into.as_deref(),
    };
    let (mut targets, pool) = (Targets::new(&args.paths, &sources, options)?, plan.pool.clone());
    let mut reporter =
        RunReporter::start(sources.in_shard(args.shard), plan, |batch: &Batch| batch.answers().to_vec())?
            .require_cases();

    let (mut exit, mut states) = (Exit::Done, BTreeMap::<State, u64>::new());
    while let Some(input) = reporter.next_input() {
        targets.check_archive(reporter.name())?;
        // A lone file comes to every shard, but its one answer file cannot be shared out.
        let is_lone_file = input.as_ref().is_ok_and(|info| info.is_lone_file());
        if is_lone_file && args.shard.is_some_and(|shard| !shard.is_first()) {
            break;
        }
        let state = match input.and_then(|_| answer(&args, &mut targets, &mut reporter, &pool)) {
            Ok(Some(state)) => state,
            Ok(None) => continue,
            Err(error) => {
                exit = exit.max(reporter.progress.suspend(|| Exit::report(&error)));
                State::Failed
            }
        };
        exit = exit.max(Exit::verdict(!matches!(state, State::Differs | State::Missing)));
        *states.entry(state).or_default() += 1;
    }
    drop(reporter);
    print_line(summary(&states, &args))?;
    Ok(exit)
}

fn answer(
    args: &Args,
    targets: &mut Targets,
    reporter: &mut RunReporter<Vec<u64>>,
    pool: &Pool,
) -> Result<Option<State>> {
    let Some(mut update) = targets.update(reporter.name())? else { return Ok(None) };
    let mut output = update.output.take().and_then(|file| StoredAnswers::open(file, &mut targets.files));
    // An old file that cannot be replaced, such as `NAME.ans.xz`, is a fault only if it differs.
    let (mut new, mut text) = (update.new_file()?.map(|path| Output::file(path, pool)), Vec::new());
    while let Some(answers) = reporter.next_part()? {
        update.compare(&answers)?;
        output.iter_mut().for_each(|output| output.expect(&answers));
        if let Some(Ok(new)) = &mut new {
            text.clear();
            push_answers(&mut text, &answers);
            new.write(&text, &reporter.progress)?;
        }
    }
    let (name, (state, difference)) = (shown(&update.path), update.finish()?);
    if let Some(new) = new.filter(|_| state != State::Right) {
        // A duel whose `$` is missing may have had others behind it, and an answer file is trusted for years.
        ensure!(
            args.force || !reporter.totals().is_unclosed,
            InvalidInput(format!(
                "{name}: not written; end the input with a `$` line if it is whole, or use --force"
            ))
        );
        new?.finish()?;
    }
    if let Some((file, fault)) = output.and_then(StoredAnswers::fault) {
        let note = format!("{file}: note: it differs from {name}, which is now the answer file: {fault}");
        reporter.progress.suspend(|| print_message(format_args!("{note}; --ext out --force replaces it")));
    }
    let finding = match (state, difference) {
        (State::Replaced, Some(how)) => format!("replaced, as {how}"),
        (_, Some(how)) => format!("differs: {how}"),
        (State::Missing, _) => "missing".into(),
        _ => return Ok(Some(state)),
    };
    reporter.progress.suspend(|| print_line(format_args!("{name}: {finding}"))).map(|()| Some(state))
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
    let parts = if parts.is_empty() { "nothing to do".into() } else { parts.join(", ") };
    format!("{}: {parts}", counted(states.values().sum::<u64>(), "input"))
}
