//! `bench` measures one workload after another, and reports those that were finished.

mod args;
mod csv;
mod format;
mod notes;
mod report;
mod table;
mod workloads;

use std::num::NonZero;

use anyhow::{Context, Result, anyhow, ensure};
use gridbatch::internal::{Pool, Source};

pub(in crate::cli) use self::args::Args;
use self::{
    format::ReportFile,
    report::{BenchReport, ComparisonReport, WorkloadReport},
    workloads::WorkloadSpec,
};
use crate::{
    cli::{
        exit::{Exit, InvalidInput, print_message},
        findings,
        output::print_line,
        progress::Progress,
        signals,
    },
    judge::{Program, control::is_interrupted},
    measure::{BenchError, FailedRun, Rival, Rivals, SolverResults, StopRule, Workload},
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
    let specs = WorkloadSpec::list(&args)?;
    let file = args.output.as_ref().map(|path| ReportFile::create(path, &args)).transpose()?;
    let rivals = rivals(&args)?;

    signals::survive_first_interrupt();
    let mut report = BenchReport::new(&args, specs.iter().map(WorkloadSpec::report_name).collect());
    let outcome = measure_all(&args, &specs, rivals.as_ref(), &mut report);
    signals::block_if_terminating();
    report.partial = report.workloads.len() < specs.len();
    let exit = match outcome {
        Ok(()) => Exit::verdict(report.has_passed()),
        Err(_) if is_interrupted() => Exit::Interrupted,
        Err(error) if report.workloads.is_empty() => return Err(error),
        Err(error) => Exit::report(&error),
    };

    // A failure of one output must not lose the other.
    let printed = match args.format.table() {
        Some(table) => print(&table.ending(&report)),
        None => print(&args.format.render(&report)?),
    };
    file.map_or(Ok(()), |file| file.write(&report)).and(printed).map(|()| exit)
}

/// The rivals of `--against`, if there are any. Source files are compiled here.
fn rivals(args: &Args) -> Result<Option<Rivals>> {
    let timeout = args.timeout.into();
    let build = |line: &str| Program::from_shell_line(line, timeout, print_message);
    let programs = args.against.iter().map(|command| Rival::new(command, &args.threads, build));
    let rivals = Rivals {
        programs: programs.collect::<Result<_, _>>()?,
        per_case: args.per_case,
        stop_rule: StopRule { min_rounds: args.rounds, max_ratio: args.max_ratio },
        threads: args.threads.clone(),
        timeout,
    };
    Ok(Some(rivals).filter(|rivals| !rivals.programs.is_empty()))
}

/// Adds each finished workload to the report, and prints its rows.
fn measure_all(
    args: &Args,
    specs: &[WorkloadSpec],
    rivals: Option<&Rivals>,
    report: &mut BenchReport,
) -> Result<()> {
    for (index, spec) in specs.iter().enumerate() {
        let workload = measure(args, spec, rivals)?;
        // Ctrl-C may have cut the last step short.
        ensure!(!is_interrupted(), BenchError::Interrupted);
        report.workloads.push(workload);
        if let Some(table) = args.format.table() {
            print(&table.workload(report, index))?;
        }
    }
    Ok(())
}

fn measure(args: &Args, spec: &WorkloadSpec, rivals: Option<&Rivals>) -> Result<WorkloadReport> {
    let name = &spec.name;
    let workload = spec.open(args, rivals).map_err(|error| name_error(name, error))?;
    let progress = Progress::steps(None);
    let tick = || progress.show(0, || format!("measuring {name}"));
    let solver = SolverResults::measure(&workload, &args.threads, args.rounds, tick)
        .map_err(|error| name_error(name, error))?;
    let comparison = rivals.map(|rivals| compare(args, &workload, &solver, rivals, &progress)).transpose()?;
    Ok(WorkloadReport {
        name: spec.report_name(),
        puzzle: solver.puzzle.name(),
        origin: spec.origin(solver.bytes),
        notes: notes::on_workload(&solver, comparison.as_ref(), args),
        against: comparison.as_ref().map(|comparison| comparison.rivals[0].clone()),
        solver,
        comparison,
    })
}

fn compare(
    args: &Args,
    workload: &Workload,
    solver: &SolverResults,
    rivals: &Rivals,
    progress: &Progress,
) -> Result<ComparisonReport> {
    let name = &workload.name;
    let comparison = rivals
        .compare(workload, solver, |round| progress.show(0, || format!("{name}: round {round}")))
        .map_err(|error| name_error(name, error))?;
    for (rival, command) in comparison.rivals().iter().zip(&args.against) {
        if let Some(FailedRun { result, .. }) = &rival.failed {
            findings::ensure_started(command, result.failure(), &result.stderr)?;
        }
    }
    ComparisonReport::of(&comparison, rivals, solver.puzzle, args).with_context(|| name.to_string())
}

/// Puts the name of the file, or else of the workload, before an error.
fn name_error(workload: &Source, error: BenchError) -> anyhow::Error {
    match error {
        BenchError::BadCase(name, bad) => InvalidInput::case(name, &bad).into(),
        BenchError::Unreadable(name, error) => anyhow!(error).context(name.to_string()),
        BenchError::Io(error) => anyhow!(error).context(workload.to_string()),
        error => InvalidInput(format!("{workload}: {error}")).into(),
    }
}

/// Prints text that is empty or ends with a line feed.
fn print(lines: &str) -> Result<()> {
    lines.strip_suffix('\n').map_or(Ok(()), print_line)
}
