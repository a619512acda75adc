use std::{
    collections::{HashMap, HashSet},
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering},
};

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use crate::{
    batch::Plan,
    cli::{
        exit::{Exit, tell},
        flags::{Extension, Scan},
        output::{cannot_write, say},
        progress::Progress,
        reading::{Reading, Source, shown},
        records::push_answers,
    },
    files::{AtomicFile, Identity, answer_path, find_inputs, follow_links},
    judge::{Comparison, Tally},
    text::counted,
};

/// Write NAME.ans beside each NAME.in
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridbatch expect data
  gridbatch expect data --check")]
pub(in crate::cli) struct Args {
    /// Input files, and folders to search for .in, .in.gz and .in.zst
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    extension: Extension,

    /// Replace files that exist and differ
    #[arg(long)]
    force: bool,

    /// Write nothing, and name the answer files that differ or are missing
    #[arg(long, conflicts_with = "force")]
    check: bool,

    #[command(flatten)]
    scan: Scan,
}

struct Pair {
    input: Source,
    answers: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Written,
    Replaced,
    Right,
    Differs,
    Missing,
    Failed,
}

/// What became of one input, and what is to be said about it.
struct Report {
    verdict: Verdict,
    finding: Option<String>,
    notes: Vec<String>,
}

pub(in crate::cli) fn run(args: Args) -> Result<Exit> {
    let pairs = pairs(&args)?;
    let (progress, done) = (Progress::steps(Some(pairs.len() as u64)), AtomicU64::new(0));
    let each = |pair| {
        let report = expect(&args, pair, &args.scan.plan());
        progress.show(done.fetch_add(1, Ordering::Relaxed) + 1, || "files".into());
        report
    };
    let reports: Vec<_> = args.scan.threads.pool()?.install(|| pairs.par_iter().map(each).collect());
    drop(progress);

    let (mut exit, mut verdicts) = (Exit::Done, Vec::new());
    for report in reports {
        verdicts.push(match report {
            Ok(Report { verdict, finding, notes }) => {
                notes.into_iter().for_each(tell);
                finding.map_or(Ok(()), say)?;
                exit = exit.max(Exit::verdict(!matches!(verdict, Verdict::Differs | Verdict::Missing)));
                verdict
            }
            Err(error) => {
                exit = exit.max(Exit::report(&error));
                Verdict::Failed
            }
        });
    }
    say(summary(&verdicts, &args))?;
    Ok(exit)
}

/// Finds the inputs, and refuses before anything is written if an answer file would destroy another file.
fn pairs(args: &Args) -> Result<Vec<Pair>> {
    let mut pairs: Vec<Pair> = Vec::new();
    let mut folders = HashMap::new();
    let mut by_answers: HashMap<_, usize> = HashMap::new();
    for path in &args.paths {
        for input in find_inputs(path).with_context(|| shown(path))? {
            let answers = answer_path(&input, &args.extension.ext);
            let target = follow_links(&answers).with_context(|| shown(&answers))?;
            let folder = folders
                .entry(target.with_file_name("."))
                .or_insert_with_key(|folder| folder.canonicalize().unwrap_or_else(|_| folder.clone()));
            let key = folder.join(target.file_name().unwrap_or_default());
            match by_answers.get(&key).map(|&first| &pairs[first].input) {
                // Links, and paths that overlap, find one file twice.
                Some(first) if first.identity() == Identity::of_path(&input) => {}
                Some(first) => {
                    bail!("{first} and {} would both be answered in {}", shown(&input), shown(&answers))
                }
                None => {
                    by_answers.insert(key, pairs.len());
                    pairs.push(Pair { input: Source(input), answers });
                }
            }
        }
    }
    if pairs.is_empty() {
        bail!("found no .in, .in.gz or .in.zst file");
    }

    let existing: HashMap<_, _> =
        pairs.iter().filter_map(|pair| Some((Identity::of_path(&pair.answers)?, pair))).collect();
    if !existing.is_empty() {
        let inputs: HashSet<_> = pairs.iter().filter_map(|pair| pair.input.identity()).collect();
        if let Some((_, pair)) = existing.iter().find(|(answers, _)| inputs.contains(answers)) {
            bail!("the answer file {} is also an input, and would overwrite it", shown(&pair.answers));
        }
    }
    Ok(pairs)
}

fn expect(args: &Args, pair: &Pair, plan: &Plan) -> Result<Report> {
    let name = shown(&pair.answers);
    let start = || Reading::answers(&pair.input, plan).map(Reading::quietly);
    let mut reading = start()?;
    let (verdict, finding) = match pair.answers.metadata() {
        Ok(old) if !old.is_file() => bail!("{name}: expected a regular file"),
        Ok(_) => match difference(&compare(&mut reading, &pair.answers).with_context(|| name.clone())?) {
            None => (Verdict::Right, None),
            Some(how) if args.force => {
                write(&mut start()?, &pair.answers)?;
                (Verdict::Replaced, Some(format!("{name}: replaced, as {how}")))
            }
            Some(how) => (Verdict::Differs, Some(format!("{name}: differs: {how}"))),
        },
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error).context(name),
        Err(_) if args.check => {
            reading.each(|_| Ok(()))?;
            reading.require_a_case()?;
            (Verdict::Missing, Some(format!("{name}: missing")))
        }
        Err(_) => {
            write(&mut reading, &pair.answers)?;
            (Verdict::Written, None)
        }
    };
    Ok(Report { verdict, finding, notes: reading.notes().collect() })
}

fn compare(reading: &mut Reading<u64>, old: &Path) -> Result<Tally> {
    let mut comparison = Comparison::of_file(File::open(old)?)?;
    reading.each(|answer| Ok(comparison.expect(answer)?))?;
    reading.require_a_case()?;
    Ok(comparison.finish()?)
}

fn write(reading: &mut Reading<u64>, path: &Path) -> Result<()> {
    let mut file = AtomicFile::create(path).with_context(|| cannot_write(path))?;
    let mut text = Vec::new();
    reading.each(|answer| {
        push_answers(&mut text, &[answer]);
        if text.len() >= 64 << 10 {
            file.write_all(&text).with_context(|| cannot_write(path))?;
            text.clear();
        }
        Ok(())
    })?;
    reading.require_a_case()?;
    file.write_all(&text).and_then(|()| file.commit()).with_context(|| cannot_write(path))
}

fn difference(tally: &Tally) -> Option<String> {
    match tally.examples.first() {
        _ if tally.agrees() => None,
        Some(first) => Some(format!("case {} has {}, expected {}", first.case, first.got, first.expected)),
        None if tally.missing > 0 => Some(format!("it lacks the last {}", counted(tally.missing, "answer"))),
        None => Some(format!("it has {} too many", counted(tally.extra, "line"))),
    }
}

fn summary(verdicts: &[Verdict], args: &Args) -> String {
    let names = [
        (Verdict::Written, "written"),
        (Verdict::Replaced, "replaced"),
        (Verdict::Right, "already right"),
        (Verdict::Differs, if args.check { "different" } else { "different (--force replaces)" }),
        (Verdict::Missing, "missing"),
        (Verdict::Failed, "failed"),
    ];
    let counts =
        names.map(|(kind, name)| (verdicts.iter().filter(|&&verdict| verdict == kind).count(), name));
    let parts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, name)| format!("{count} {name}"))
        .collect();
    format!("{}: {}", counted(verdicts.len(), "input"), parts.join(", "))
}
