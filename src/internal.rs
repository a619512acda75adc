//! All that the command uses of the library beyond its public interface. Any release may change any of it.

use crate::{
    Engine, Puzzle, Solver,
    puzzles::{Rules, judging::Judging},
};
pub use crate::{
    batch::{
        BatchNeeds, CheckLevel, Plan,
        events::{InputInfo, Part, Totals},
        filter::{CaseFilter, CaseList, CaseSelector, range},
        floor,
        rows::{Batch, Row},
        run::BatchRun,
    },
    bits::level::SimdLevel,
    compression::{
        Format,
        compressor::Compressor,
        decode,
        names::{is_named_as_archive, is_named_as_packed},
        stream::Stream,
    },
    files::id::{FileId, duplicate, is_device},
    generate::{
        dump::{CaseRanges, DumpSize},
        spec::{GenSpec, profile_named},
        subtask::{MAX_GENERATED_SIDE, Subtask},
    },
    input::{
        blocks::ReadMode,
        name::{Name, Source},
        shard::Shard,
        sources::{
            answers::{AnswerFiles, AnswerLocation},
            filter::MemberFilter,
            glob::Glob,
            item::WalkItem,
            layout::{is_input_name, is_named_as_test, path_key},
            list::Sources,
        },
    },
    parallel::{lock, pool::Pool},
    puzzles::{
        bounds::PerField,
        field::{Condition, Field},
        form::Form,
        judging::{
            mistake::{CombinedSolver, Mistake, SolverFailure, SolverOutput, WrongSolver, right_output},
            naming::{NamingSet, Variant},
            replay::{
                Leg, Replay, Step,
                budget::Budget,
                legend::{Look, Tone},
            },
            shrink::spans,
            suite::{Cases, SuiteTest},
        },
        random::{Profile, Rng, Sides},
        rules::{Case, Size},
    },
    text::{
        blank::{self, BOM},
        grid::{Cell, Grid},
        wording::{counted, printable, shown},
    },
};

/// What the command needs of a puzzle. As public methods of `Puzzle` itself, these would be in the public interface.
pub trait PuzzleExt {
    fn rules(self) -> &'static dyn Rules;
    fn judging(self) -> &'static dyn Judging;
    fn solver(self, engine: Engine, simd: SimdLevel) -> Solver;
}

impl PuzzleExt for Puzzle {
    fn rules(self) -> &'static dyn Rules {
        Puzzle::rules(self)
    }

    fn judging(self) -> &'static dyn Judging {
        Puzzle::judging(self)
    }

    fn solver(self, engine: Engine, simd: SimdLevel) -> Solver {
        Solver::with_engine(self, engine, simd)
    }
}
