//! Solves huge dumps of three grid puzzles, Killbots, Fenceposts and the Knights' duel, in parallel. Large
//! grids run at close to the speed of memory.
//!
//! [`solve`] answers one case, and a [`Solver`] many:
//!
//! ```
//! use gridbatch::Puzzle;
//!
//! assert_eq!(gridbatch::solve(Puzzle::Fenceposts, "|--|#|-|")?, 2);
//! # Ok::<(), gridbatch::BadCase>(())
//! ```
//!
//! [`Dump`] streams the answers of a file or a reader, whose cases are separated by `$` lines:
//!
//! ```
//! for answer in gridbatch::Dump::open("data/killbots.in")?.answers()? {
//!     let answer = answer?;
//!     println!("case {}: {}", answer.case, answer.value);
//! }
//! # Ok::<(), gridbatch::Error>(())
//! ```
//!
//! Every byte is checked. A case that breaks the format gets a [`BadCase`], and never an answer.
//!
//! # Features
//!
//! | feature | gives |
//! | --- | --- |
//! | `cli` (default) | the `gridbatch` command, and `zstd` |
//! | `zstd` | reading zstd, which needs a C compiler |
//!
//! With `default-features = false` the library is Rust alone.

// Without `cli` only the public interface is exported, and so only that must have docs.
#![cfg_attr(not(feature = "cli"), warn(missing_docs))]

mod batch;
mod bits;
mod compression;
mod dump;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(all(test, feature = "cli", not(fuzzing)))]
mod fuzzing;
mod generate;
mod input;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal;
mod parallel;
mod puzzles;
mod text;

pub use batch::{BadCase, Error, Fields};
pub use dump::{Answer, Answers, Dump};
pub use generate::{Generator, Refusal};
pub use puzzles::{Engine, Puzzle, Solver, UnknownPuzzle};

/// Solves one case, which may end with a `$` line.
///
/// # Errors
///
/// If the text is not exactly one valid case of the puzzle.
///
/// ```
/// use gridbatch::Puzzle;
///
/// assert_eq!(gridbatch::solve(Puzzle::Killbots, "+.@.#\n")?, 2);
///
/// let bad = gridbatch::solve(Puzzle::Killbots, "+.@\n.R.\n").unwrap_err();
/// assert_eq!((bad.line(), bad.column()), (Some(2), 2));
/// # Ok::<(), gridbatch::BadCase>(())
/// ```
pub fn solve(puzzle: Puzzle, case: impl AsRef<[u8]>) -> Result<u64, BadCase> {
    Solver::new(puzzle).solve(case)
}

/// A random case within the judge's limits, without a `$` line. It is the first case of `gridbatch gen PUZZLE --seed`
/// with this seed, on every platform and in every later release.
///
/// ```
/// use gridbatch::Puzzle;
///
/// for &puzzle in Puzzle::ALL {
///     assert!(gridbatch::solve(puzzle, gridbatch::generate(puzzle, 7)).is_ok());
/// }
/// ```
pub fn generate(puzzle: Puzzle, seed: u64) -> String {
    let profile = &puzzle.rules().profiles()[0];
    String::from_utf8(profile.case(seed, 0, &profile.sides).text()).expect("a case is ASCII")
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
