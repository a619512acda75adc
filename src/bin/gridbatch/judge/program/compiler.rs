//! The compilers that make a binary, with a judge's usual flags.

use std::{ffi::OsString, path::Path};

/// On Windows the linker sets the size of the stack. A 32-bit program has room for this one too.
const MINGW_STACK: Option<&str> = if cfg!(windows) { Some("-Wl,--stack,268435456") } else { None };

#[derive(Clone, Copy)]
pub(super) enum Compiler {
    C,
    Cpp,
    Rust,
}

impl Compiler {
    /// Returns a flag for each version of the language. Each version accepts programs that the others refuse.
    ///
    /// The usual version comes first. The newest comes last, since the last errors are the ones that are shown.
    pub(super) fn standards(self) -> &'static [&'static str] {
        match self {
            Self::C => &["-std=gnu11", "-std=gnu2x"],
            // C++17 took the names `data` and `size`, and C++14 removed `gets`.
            Self::Cpp => &["-std=gnu++17", "-std=gnu++14", "-std=gnu++11", "-std=gnu++20", "-std=gnu++2b"],
            Self::Rust => &["--edition=2021", "--edition=2024"],
        }
    }

    pub(super) fn command(self, standard: &str, source: &Path, built: &Path) -> Vec<OsString> {
        let gcc = |name, language| {
            words![name, "-O2", standard, "-DONLINE_JUDGE", "-o", built, "-x", language, source]
        };
        let stack = || MINGW_STACK.map(OsString::from).into_iter().collect();
        match self {
            Self::C => [gcc("gcc", "c"), words!["-lm"], stack()].concat(),
            Self::Cpp => [gcc("g++", "c++"), stack()].concat(),
            Self::Rust => {
                words![
                    "rustc",
                    "-O",
                    standard,
                    "--cfg=ONLINE_JUDGE",
                    "--crate-name=solution",
                    "-o",
                    built,
                    source
                ]
            }
        }
    }
}
