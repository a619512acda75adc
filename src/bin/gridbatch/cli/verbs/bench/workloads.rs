//! Lists the workloads that the flags ask for, and makes each when its turn comes.

use std::fs::File;

use anyhow::{Context, Result, ensure};
use gridbatch::{
    Puzzle,
    internal::{GenSpec, Name, Profile, PuzzleExt, Sides, Source, Subtask, profile_named},
};
use serde::Serialize;

use super::args::Args;
use crate::{
    cli::{exit::print_message, flags::sides_text, progress::Progress},
    measure::{BenchError, Rivals, Workload},
};

/// A workload that is still to be opened or generated.
pub(super) struct WorkloadSpec {
    /// The path, or the name of a generated workload.
    pub(super) name: Source,
    gen_args: Option<GenArgs>,
}

/// The arguments of the `gen` command that makes a workload, without its size.
struct GenArgs {
    puzzle: Puzzle,
    profile: &'static Profile,
    /// The sides that `--side` gives in place of the profile's.
    sides: Option<Sides>,
}

/// How a reader of the report can get the same cases again.
#[derive(Default, Serialize)]
pub(super) struct Origin {
    path: Option<String>,
    #[serde(rename = "gen")]
    gen_command: Option<String>,
    /// The range that `--side` gave.
    pub(super) side: Option<SideRange>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct SideRange {
    pub(super) min: usize,
    pub(super) max: usize,
}

impl WorkloadSpec {
    /// Checks all paths at once, so that a mistake in the last one does not show only after minutes.
    pub(super) fn list(args: &Args) -> Result<Vec<Self>> {
        if !args.files.is_empty() {
            return args.files.iter().map(Self::of_path).collect();
        }
        let mut specs = Vec::new();
        for gen_args in all_gen_args(args)? {
            let name = gen_args.name();
            if args.per_case && !gen_args.is_within_limits() {
                print_message(format_args!("{name}: note: left out, as it is past the judge's limits"));
            } else {
                specs.push(Self { name: name.into(), gen_args: Some(gen_args) });
            }
        }
        ensure!(!specs.is_empty(), "no workload is left: --per-case needs sides within the judge's limits");
        Ok(specs)
    }

    fn of_path(path: &Source) -> Result<Self> {
        let is_file_or_folder = !path.is_stdin()
            && (path.identity().is_some() || path.0.metadata().with_context(|| path.to_string())?.is_dir());
        ensure!(is_file_or_folder, "{path}: expected a regular file, as it is read many times");
        Ok(Self { name: path.clone(), gen_args: None })
    }

    /// The name as the report has it.
    pub(super) fn report_name(&self) -> String {
        Name::of(&self.name).for_records().into_owned()
    }

    /// A generated workload gets the size of `--size`, or less if the rivals are slow.
    pub(super) fn open(&self, args: &Args, rivals: Option<&Rivals>) -> Result<Workload, BenchError> {
        let workload = |generated: Option<File>| Workload {
            name: self.name.clone(),
            members: args.globs.pick(),
            generated,
            puzzle: self.gen_args.as_ref().map(|gen_args| gen_args.puzzle).or(args.puzzle),
            simd: args.simd.level(),
            access: args.mapping.access(),
        };
        let Some(GenArgs { puzzle, profile, sides }) = &self.gen_args else { return Ok(workload(None)) };
        let spec = GenSpec::new(Subtask::whole(*puzzle), profile, 1, sides.as_ref())
            .map_err(std::io::Error::other)?;
        let progress = Progress::steps(None);
        let generate = |size| {
            progress.show(0, || format!("finding a size for {}", self.name));
            Workload::generate_dump(&spec, size).map(Some).map(workload)
        };
        match rivals {
            Some(rivals) => rivals.fit(*puzzle, args.size, generate),
            None => Ok(generate(args.size)?),
        }
    }

    /// `bytes` is the size that the workload turned out to have.
    pub(super) fn origin(&self, bytes: u64) -> Origin {
        let Some(GenArgs { puzzle, profile, sides }) = &self.gen_args else {
            return Origin { path: Some(self.report_name()), ..Origin::default() };
        };
        let side = sides.as_ref().map_or(String::new(), |sides| format!(" --side {}", sides_text(sides)));
        Origin {
            path: None,
            gen_command: Some(format!(
                "gridbatch gen {puzzle} --profile {}{side} --size {bytes}",
                profile.name
            )),
            side: sides.as_ref().map(|sides| SideRange { min: *sides.start(), max: *sides.end() }),
        }
    }
}

/// The arguments for each range of `--side`, or else for each standard workload.
fn all_gen_args(args: &Args) -> Result<Vec<GenArgs>> {
    let mut all = Vec::new();
    for &puzzle in args.puzzle.as_ref().map_or(Puzzle::ALL, std::slice::from_ref) {
        if args.side.is_empty() {
            let standard = puzzle.rules().profiles().iter().filter(|profile| profile.is_workload);
            all.extend(standard.map(|profile| GenArgs { puzzle, profile, sides: None }));
        } else {
            let profile = profile_named(puzzle, None)?;
            all.extend(args.side.iter().map(|sides| GenArgs { puzzle, profile, sides: Some(sides.clone()) }));
        }
    }
    Ok(all)
}

impl GenArgs {
    fn name(&self) -> String {
        match &self.sides {
            Some(sides) => format!("{}-side-{}", self.puzzle, sides_text(sides)),
            None => format!("{}-{}", self.puzzle, self.profile.name),
        }
    }

    /// Whether a case of the smallest side and one of the largest keep to the judge's limits.
    fn is_within_limits(&self) -> bool {
        let sides = self.sides.as_ref().unwrap_or(&self.profile.sides);
        let is_within =
            |side: usize| self.puzzle.rules().is_within_limits(&*self.profile.case(1, 0, &(side..=side)));
        is_within(*sides.start()) && is_within(*sides.end())
    }
}
