//! The instruction sets that this CPU can run.

use std::{fmt, str::FromStr};

use fearless_simd::Level;

/// An instruction set that this CPU has. The default is the widest.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    pub(crate) level: Level,
}

impl SimdLevel {
    /// All instruction sets that the CPU has, widest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", avx512()),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("sse2", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [(if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }, Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? }))
    }
}

/// `fearless_simd` also asks for XSAVES and RDSEED. Some hypervisors hide the first from guests that do have AVX-512,
/// and Linux hides the second on some Zen 5 machines.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[allow(unsafe_code)]
fn avx512() -> Option<Level> {
    macro_rules! has {
        ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    let supported = has!(
        "adx" "aes" "avx512bitalg" "avx512bw" "avx512cd" "avx512dq" "avx512f" "avx512ifma" "avx512vbmi" "avx512vbmi2"
        "avx512vl" "avx512vnni" "avx512vpopcntdq" "bmi1" "bmi2" "cmpxchg16b" "fma" "fxsr" "gfni" "lzcnt" "movbe"
        "pclmulqdq" "popcnt" "rdrand" "sha" "vaes" "vpclmulqdq" "xsave" "xsavec" "xsaveopt"
    );
    // SAFETY: this goes against the token's stated contract, which has those two features as well. They add only the
    // instructions `xsaves`, `xrstors` and `rdseed`, which the compiler emits only where their intrinsics are called.
    // `fearless_simd` calls none of them. Its version is pinned exactly, so that this and the list above stay true.
    supported.then(|| Level::Avx512(unsafe { fearless_simd::x86::Avx512::assume_supported() }))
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
