mod args;
mod notes;
mod report;
mod table;

use std::num::NonZero;

use anyhow::{Context, Result, anyhow, ensure};

pub(in crate::cli) use self::args::Args;
use self::{
    args::Format,
    report::{ComparisonReport, Report, WorkloadReport},
    table::Printer,
};
use crate::{
    Puzzle,
    cli::{
        exit::{Exit, Rejected, tell},
        findings,
        output::say,
        progress::Progress,
    },
    input::Source,
    judge::Program,
    measure::{BenchError, Rivals, StopRule, Workload, cpu_name},
    parallel::Pool,
    puzzles::Profile,
};

pub(in crate::cli) fn run(mut args: Args) -> Result<Exit> {
    ensure!(
        args.max_ratio.is_none() || args.against.len() > 1,
        "--max-ratio compares later rivals with the first, so it needs --against twice"
    );
    if args.threads.is_empty() {
        args.threads = [1, Pool::available()].into_iter().filter_map(NonZero::new).collect();
    }
    args.threads.dedup();
    let (rivals, simd) = (rivals(&args)?, args.simd.level());
    let mut report = Report {
        version: env!("CARGO_PKG_VERSION"),
        cpu: cpu_name(),
        simd: simd.to_string(),
        workloads: vec![],
    };
    let printer =
        (args.format != Format::Json).then_some(Printer { is_markdown: args.format == Format::Markdown });
    let mut add = |subject: &Workload| {
        let workload = measure(&args, subject, rivals.as_ref())?;
        printer.map_or(Ok(()), |printer| printer.workload(&report, &workload))?;
        report.workloads.push(workload);
        anyhow::Ok(())
    };

    if let Some(source) = args.file.as_ref().map(Source::from) {
        let is_piped =
            source.is_stdin() || source.0.metadata().is_ok_and(|data| !data.is_file() && !data.is_dir());
        ensure!(!is_piped, "{source}: expected a regular file, as it is read many times");
        add(&Workload::at(source, args.globs.pick(), args.puzzle, simd, args.mapping.access()))?;
    } else {
        for &puzzle in args.puzzle.as_ref().map_or(Puzzle::ALL, std::slice::from_ref) {
            for profile in puzzle.rules().profiles().iter().filter(|profile| profile.is_workload) {
                standard(&args, puzzle, profile, rivals.as_ref())?.as_ref().map_or(Ok(()), &mut add)?;
            }
        }
    }
    match printer {
        Some(printer) => printer.ending(&report)?,
        None => say(serde_json::to_string_pretty(&report)?)?,
    }
    Ok(Exit::verdict(report.workloads.iter().all(WorkloadReport::has_passed)))
}

/// `None` if there are none.
fn rivals(args: &Args) -> Result<Option<Rivals>> {
    let timeout = args.timeout.into();
    let programs = args.against.iter().map(|line| Program::from_shell_line(line, timeout, tell));
    let rivals = Rivals {
        programs: programs.collect::<Result<_, _>>()?,
        per_case: args.per_case,
        stop_rule: StopRule { min_rounds: args.rounds, max_ratio: args.max_ratio },
        threads: *args.threads.iter().max().expect("there is a default"),
        timeout,
    };
    Ok(Some(rivals).filter(|rivals| !rivals.programs.is_empty()))
}

/// A standard workload, unless the rivals need not solve it.
fn standard(
    args: &Args,
    puzzle: Puzzle,
    profile: &'static Profile,
    rivals: Option<&Rivals>,
) -> Result<Option<Workload>> {
    let (name, progress) = (format!("{puzzle}-{}", profile.name), Progress::steps(None));
    if args.per_case && !puzzle.is_within_limits(&*profile.case(1, 0, &profile.sides)) {
        tell(format_args!("{name}: note: left out, as it is past the judge's limits"));
        return Ok(None);
    }
    let generate = |size| {
        progress.show(0, || format!("finding a size for {name}"));
        Workload::generate(puzzle, profile, size, args.simd.level(), args.mapping.access())
    };
    Ok(Some(match rivals {
        Some(rivals) => rivals.fit(puzzle, args.size, generate).map_err(|cause| to_error(&name, cause))?,
        None => generate(args.size)?,
    }))
}

fn measure(args: &Args, subject: &Workload, rivals: Option<&Rivals>) -> Result<WorkloadReport> {
    let (name, progress) = (&subject.name, Progress::steps(None));
    let figures = subject
        .measure(&args.threads, args.rounds, || progress.show(0, || format!("measuring {name}")))
        .map_err(|cause| to_error(name, cause))?;
    let comparison =
        rivals.map(|rivals| race(args, subject, figures.puzzle, rivals, &progress)).transpose()?;
    let workload = WorkloadReport::new(name, figures, comparison);
    Ok(WorkloadReport { notes: notes::on(&workload, args), ..workload })
}

fn race(
    args: &Args,
    subject: &Workload,
    puzzle: Puzzle,
    rivals: &Rivals,
    progress: &Progress,
) -> Result<ComparisonReport> {
    let name = &subject.name;
    let (race, inputs) = rivals
        .race(subject, puzzle, |round| progress.show(0, || format!("{name}: round {round}")))
        .map_err(|cause| to_error(name, cause))?;
    for (rival, command) in race.rivals().iter().zip(&args.against) {
        if let Some(trial) = &rival.failed {
            findings::ensure_started(command, trial.failure(), &trial.stderr)?;
        }
    }
    ComparisonReport::of(&race, &inputs, &rivals.setup_faults(&race, puzzle)?, args)
        .with_context(|| name.to_string())
}

fn to_error(name: impl std::fmt::Display, cause: BenchError) -> anyhow::Error {
    match cause {
        BenchError::BadCase(name, bad) => Rejected::case(name, &bad).into(),
        BenchError::Unread(name, error) => anyhow!(error).context(name.to_string()),
        BenchError::Io(error) => anyhow!(error).context(name.to_string()),
        cause => Rejected(format!("{name}: {cause}")).into(),
    }
}
