use anyhow::{Result, ensure};
use gridbatch::{
    Engine,
    internal::{Batch, BatchNeeds, Field, Plan, Source},
};

use crate::{
    cli::{
        exit::Exit,
        flags::{self, InputArgs, SimdArgs},
        output::OutputArgs,
        reporter::RunReporter,
        select::SelectArgs,
    },
    records::{ExtraColumn, RecordFormat},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch solve data/killbots.in
  gridbatch solve data/knights.in --case 2-3 --format jsonl
  gridbatch solve data --where 'answer>=3' --format csv --fields rows,cols,hash")]
pub(in crate::cli) struct Args {
    /// Dumps, folders and archives; `-` is standard input
    #[arg(value_name = "PATH", default_value = "-")]
    files: Vec<Source>,

    #[command(flatten)]
    destination: OutputArgs,

    /// How answers are printed [default: csv for -o NAME.csv, jsonl for -o NAME.jsonl, else plain]
    #[arg(long, value_enum)]
    format: Option<RecordFormat>,

    /// Add these fields to jsonl and csv records, such as rows,cols,hash; jsonl also takes text, the case itself
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    fields: Vec<ExtraColumn>,

    /// Print `error` in a bad case's place, and go on
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    input_args: InputArgs,

    /// The solver; the reference follows the rules word for word, and is slow
    #[arg(long, default_value = "fast", value_parser = flags::engine())]
    engine: Engine,

    #[command(flatten)]
    simd: SimdArgs,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let format = args
        .format
        .or(args.destination.output.as_deref().map(RecordFormat::of_path))
        .unwrap_or(RecordFormat::Plain);
    ensure!(
        args.fields.is_empty() || format != RecordFormat::Plain,
        "--fields needs --format csv or --format jsonl"
    );
    let has_text = args.fields.contains(&ExtraColumn::Text);
    ensure!(
        !has_text || format == RecordFormat::Jsonl,
        "the field `text` needs --format jsonl: in CSV, a spreadsheet would run a row that starts with +, - or @"
    );
    // Every record has the answer already.
    let mut fields = Vec::new();
    for field in args.fields.into_iter().filter(|&field| field != ExtraColumn::Field(Field::Answer)) {
        fields.extend((!fields.contains(&field)).then_some(field));
    }
    let plan = Plan {
        filter: args.select.filter(&args.files)?,
        needs: BatchNeeds {
            fields: fields.iter().map(|field| field.needed_field()).collect(),
            text: has_text,
            numbers: format != RecordFormat::Plain,
        },
        keep_going: args.keep_going,
        engine: args.engine,
        simd: args.simd.level(),
        ..args.input_args.plan()
    };
    let sources = args.input_args.globs.list(&args.files);
    let mut output = args.destination.open(args.select.files_read(&sources), &plan.pool)?;
    let mut header = format.header(&fields);

    let mut reporter = RunReporter::start(sources, plan, move |batch: &Batch| format.write(batch, &fields))?;
    while reporter.next_input().transpose()?.is_some() {
        output.write(std::mem::take(&mut header).as_bytes(), &reporter.progress)?;
        while let Some(records) = reporter.next_part()? {
            output.write(&records, &reporter.progress)?;
        }
    }
    let exit = reporter.finish()?;
    output.write_whole(header.as_bytes())?;
    Ok(exit)
}
