use anyhow::Result;
use gridbatch::{
    Puzzle,
    internal::{Batch, BatchNeeds, CheckLevel, Condition, Field, Plan, Size, Source, Subtask, counted},
};

use crate::cli::{exit::Exit, flags::InputArgs, output::print_line, reporter::RunReporter};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch validate data/killbots.in
  gridbatch validate data/killbots.in --require 'rows<=10' --require 'junk<=20'
  gridbatch validate --dump data/knights.in")]
pub(in crate::cli) struct Args {
    /// Test files, folders and archives; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    files: Vec<Source>,

    /// Allow `$`-separated cases of any puzzle
    #[arg(long)]
    dump: bool,

    /// Reject a case that does not meet this condition, such as 'rows<=10'; if you give several, all must be met
    #[arg(long, value_name = "CONDITION")]
    require: Vec<Condition>,

    /// Exit with 42 for valid and 43 for invalid, as a Kattis input validator does
    #[arg(long, requires = "puzzle")]
    kattis: bool,

    #[command(flatten)]
    input_args: InputArgs,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    check_required(&args.require, args.input_args.puzzle)?;
    let needs = BatchNeeds { fields: vec![Field::Rows, Field::Cols], ..BatchNeeds::default() };
    let plan = Plan {
        check: CheckLevel::Strict { dump: args.dump },
        required: args.require,
        needs,
        ..args.input_args.plan()
    };
    let mut reporter =
        RunReporter::start(args.input_args.globs.list(&args.files), plan, largest)?.require_cases();
    let mut exit = Exit::Done;
    while let Some(input) = reporter.next_input() {
        let described = input.and_then(|info| {
            let mut largest = Size::default();
            while let Some(size) = reporter.next_part()? {
                largest = larger(largest, size);
            }
            Ok(format!(
                "{}: valid: {}, {}, largest {largest}",
                info.name,
                info.puzzle,
                counted(reporter.totals().cases, "case")
            ))
        });
        match described {
            Ok(line) => reporter.progress.suspend(|| print_line(line))?,
            Err(error) => exit = exit.max(reporter.progress.suspend(|| Exit::report(&error))),
        }
    }
    Ok(match exit {
        Exit::Done if args.kattis => Exit::KattisValid,
        Exit::Wrong if args.kattis => Exit::KattisInvalid,
        exit => exit,
    })
}

/// Conditions that no case of the puzzle can meet, or of any puzzle, are the user's fault and not the file's.
fn check_required(required: &[Condition], puzzle: Option<Puzzle>) -> Result<()> {
    let is_of_the_case = |condition: &Condition| ![Field::Bytes, Field::Hash].contains(&condition.field);
    let conditions = Vec::from_iter(required.iter().copied().filter(is_of_the_case));
    let has_fields = |&puzzle: &Puzzle| conditions.iter().all(|condition| condition.field.applies_to(puzzle));
    let puzzles = puzzle.as_ref().map_or(Puzzle::ALL, std::slice::from_ref);
    let likeliest = puzzles.iter().copied().find(has_fields).unwrap_or(puzzles[0]);
    if !puzzles.iter().any(|&puzzle| Subtask::new(puzzle, &conditions).is_ok()) {
        Subtask::new(likeliest, &conditions)?;
    }
    Ok(())
}

fn largest(batch: &Batch) -> Size {
    let [rows, cols] = [Field::Rows, Field::Cols].map(|field| batch.column(field).unwrap_or_default());
    let sizes = rows.iter().zip(cols).map(|(&rows, &cols)| Size { rows: rows as usize, cols: cols as usize });
    sizes.fold(Size::default(), larger)
}

/// Returns the size with more cells, or the first if they have as many.
fn larger(first: Size, second: Size) -> Size {
    if second.cells() > first.cells() { second } else { first }
}
