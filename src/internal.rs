//! All that the command uses of the library beyond its public interface. Any release may change any of it.

use std::sync::Arc;

use crate::{
    Engine, Puzzle, Solver,
    puzzles::{CaseBuilder, Rules, ValueRange, judging::Judging},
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
        names::{has_extension, is_named_as_archive, is_named_as_packed, without_compression},
        stream::Stream,
    },
    files::{
        TEMP_DIR_VAR,
        atomic::{AtomicFile, follow_links},
        identity::FileId,
        unfinished::abandon_all,
    },
    generate::{
        dump::{Amount, Selection},
        spec::{GenSpec, profile_named},
        subtask::{MAX_GENERATED_SIDE, Subtask},
    },
    input::{
        blocks::ReadMode,
        name::{Name, Source},
        shard::Shard,
        sources::{
            answers::{AnswerFiles, AnswerLocation},
            found::WalkItem,
            glob::Glob,
            layout::{is_input_name, with_answer_extension},
            list::Sources,
            member::Member,
            pick::MemberFilter,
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
            suite::{Cases, Test},
        },
        random::{Profile, Rng, Sides},
        rules::{Case, Size},
    },
    text::{
        blank::{self, BOM},
        grid::{Cell, Grid},
        wording::{cannot_write, counted, printable, shown},
    },
};

/// What the command needs of a puzzle. As public methods of `Puzzle` itself, these would be in the public interface.
pub trait PuzzleExt {
    fn rules(self) -> &'static dyn Rules;
    fn judging(self) -> &'static dyn Judging;
    fn builder(self) -> &'static dyn CaseBuilder;
    fn judge_interval(self, field: Field) -> Option<ValueRange>;
    fn is_within_limits(self, case: &dyn Case) -> bool;
    fn naming_sets(self) -> Vec<NamingSet>;
    fn variants(self) -> Vec<Variant>;
    fn solver_with(self, variants: &[usize]) -> Option<CombinedSolver>;
    fn rivals_of(self, mistake: &Mistake) -> impl Iterator<Item = WrongSolver>;
    fn most_eventful(self, cases: impl Iterator<Item = Arc<dyn Case>>) -> Arc<dyn Case>;
    fn solver(self, engine: Engine, simd: SimdLevel) -> Solver;
}

impl PuzzleExt for Puzzle {
    fn rules(self) -> &'static dyn Rules {
        Puzzle::rules(self)
    }

    fn judging(self) -> &'static dyn Judging {
        Puzzle::judging(self)
    }

    fn builder(self) -> &'static dyn CaseBuilder {
        Puzzle::builder(self)
    }

    fn judge_interval(self, field: Field) -> Option<ValueRange> {
        Puzzle::judge_interval(self, field)
    }

    fn is_within_limits(self, case: &dyn Case) -> bool {
        Puzzle::is_within_limits(self, case)
    }

    fn naming_sets(self) -> Vec<NamingSet> {
        Puzzle::naming_sets(self)
    }

    fn variants(self) -> Vec<Variant> {
        Puzzle::variants(self)
    }

    fn solver_with(self, variants: &[usize]) -> Option<CombinedSolver> {
        Puzzle::solver_with(self, variants)
    }

    fn rivals_of(self, mistake: &Mistake) -> impl Iterator<Item = WrongSolver> {
        Puzzle::rivals_of(self, mistake)
    }

    fn most_eventful(self, cases: impl Iterator<Item = Arc<dyn Case>>) -> Arc<dyn Case> {
        Puzzle::most_eventful(self, cases)
    }

    fn solver(self, engine: Engine, simd: SimdLevel) -> Solver {
        Solver::with_engine(self, engine, simd)
    }
}
