use anyhow::{Result, ensure};

use crate::{
    Engine,
    batch::{Batch, Field, Needs, Plan},
    cli::{
        choosing::Choosing,
        exit::Exit,
        flags::{self, Scan, Simd},
        output::Destination,
        reading::Reading,
        records::Format,
    },
    input::Source,
};

/// Print the answer of each case, in order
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
    destination: Destination,

    /// How answers are printed
    #[arg(long, value_enum, default_value_t = Format::Plain)]
    format: Format,

    /// Add these fields to jsonl and csv records, such as rows,cols,hash
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    fields: Vec<Field>,

    /// Print `error` in a bad case's place, and go on
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    choosing: Choosing,

    #[command(flatten)]
    scan: Scan,

    /// The solver; the reference follows the rules word for word, and is slow
    #[arg(long, default_value = "fast", value_parser = flags::engine())]
    engine: Engine,

    #[command(flatten)]
    simd: Simd,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let format = args.format;
    ensure!(
        args.fields.is_empty() || format != Format::Plain,
        "--fields needs --format csv or --format jsonl"
    );
    // Every record has the answer already.
    let is_new =
        |&(index, field): &(usize, &Field)| *field != Field::Answer && !args.fields[..index].contains(field);
    let fields: Vec<_> = args.fields.iter().enumerate().filter(is_new).map(|(_, &field)| field).collect();
    let plan = Plan {
        choice: args.choosing.choice(&args.files)?,
        needs: Needs { fields: fields.clone(), numbers: format != Format::Plain, ..Needs::default() },
        keep_going: args.keep_going,
        engine: args.engine,
        simd: args.simd.level(),
        ..args.scan.plan()
    };
    let sources = args.scan.globs.list(&args.files);
    let (mut output, mut header) = (args.destination.open(&sources, &plan.pool)?, format.header(&fields));

    let mut reading = Reading::start(sources, plan, move |batch: &Batch| format.write(batch, &fields))?;
    while reading.next_input().transpose()?.is_some() {
        output.write(std::mem::take(&mut header).as_bytes(), &reading.progress)?;
        while let Some(records) = reading.next_part()? {
            output.write(&records, &reading.progress)?;
        }
    }
    let exit = reading.finish()?;
    output.write_whole(header.as_bytes())?;
    Ok(exit)
}
