//! Bytes to bits: vector loads, line ends, clean rows of a grid, tiny grids, transposes, and the choice of instruction set.
//!
//! Every function that takes a [`Simd`] token is `#[inline(always)]`, so that it is compiled with the
//! instruction set of the `vectorize` call it ends up in. Without optimisation nothing in such a call shares a slot of
//! the stack, and its frame can reach a megabyte. So a solver makes one such call for each part of its work.

mod alphabet;
mod ends;
pub(crate) mod level;
mod narrow;
pub(crate) mod pairs;
mod rows;
pub(crate) mod tiny;

use fearless_simd::{prelude::*, u8x64};

pub(crate) use alphabet::{Alphabet, Classes};
pub(crate) use ends::{after_line_end, ends_grid, padding};
pub(crate) use level::SimdLevel;
pub(crate) use narrow::NarrowRows;
pub(crate) use rows::CleanRows;

/// Whether 64 bytes are one register, as with AVX-512. Elsewhere a shuffle of all 64, or a count of each lane's ones,
/// takes many instructions.
pub(crate) const fn is_full_width<S: Simd>() -> bool {
    size_of::<S::u8s>() == 64
}

/// The 64 bytes from `at` on, with zeros past the end of the text.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, text: &[u8], at: usize) -> u8x64<S> {
    #[cold]
    #[inline(never)]
    fn padded(text: &[u8], at: usize) -> [u8; 64] {
        let (mut bytes, rest) = ([0; 64], text.get(at..).unwrap_or_default());
        bytes[..rest.len()].copy_from_slice(rest);
        bytes
    }

    read_ahead(text, at);
    match text.get(at..at + 64) {
        Some(bytes) => u8x64::from_slice(simd, bytes),
        None => u8x64::load_array(simd, padded(text, at)),
    }
}

/// Asks for the text one page after `at`: the CPU's own prefetcher stops at the end of each page.
#[inline(always)]
pub(crate) fn read_ahead(text: &[u8], at: usize) {
    prefetch(text, at + 4096);
}

/// Hints that `items[index]` is needed soon. The index may be out of bounds.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code, unused_unsafe)]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Bit `i` says whether byte `i` is `symbol`.
#[inline(always)]
pub(crate) fn equal<S: Simd>(bytes: u8x64<S>, symbol: u8) -> u64 {
    bytes.simd_eq(symbol).to_bitmask()
}

/// Whether any bit of any lane is set.
#[inline(always)]
pub(crate) fn any<S: Simd, V: SimdBase<S, Element = u64>>(lanes: V) -> bool {
    lanes.simd_ne(0).any_true()
}

/// A word with its lowest `count` bits set. All are set if `count` is 64 or more.
#[inline(always)]
pub(crate) const fn low_bits(count: usize) -> u64 {
    if count < 64 { (1 << count) - 1 } else { u64::MAX }
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
