//! The instruction sets that this CPU can run.

use std::{fmt, str::FromStr};

use fearless_simd::Level;

/// An instruction set that this CPU has. The default is the widest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SimdLevel {
    name: &'static str,
    pub(crate) level: Level,
}

impl SimdLevel {
    /// All that the CPU has, widest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("sse2", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [(if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }, Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? }))
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::available().next().expect("the baseline is always available")
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for SimdLevel {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::available().find(|level| level.name == name).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(|level| level.name).collect();
            format!("this CPU has {}", names.join(", "))
        })
    }
}
