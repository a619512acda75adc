//! Checks and packs a narrow grid as one string of bits, line ends and all, so that a vector of text holds many rows.
//!
//! Eight rows of `stride` bits are `stride` whole bytes. So such a *band* starts at a byte of the string, and the same
//! shuffle and shift put its rows into lanes, band after band. With four cells and an LF to a row:
//!
//! ```text
//! string   aaaa.bbb b.cccc.d ddd.eeee .ffff.gg gg.hhhh.    lowest bit first
//! lane 0   bytes 0.., shifted by 0    aaaa
//! lane 1   bytes 0.., shifted by 5    bbbb
//! lane 2   bytes 1.., shifted by 2    cccc
//! ```

use fearless_simd::{prelude::*, u8x16, u8x64, u16x32, u64x8};

use super::{Alphabet, ends_grid, equal, is_full_width, load, low_bits, padding};

/// A row must fit a word even if it starts at the last bit of a byte.
const MAX_WIDTH: usize = 56;

/// The greatest length of a row with its line end.
const MAX_STRIDE: usize = 63;

/// A band is loaded as a whole vector, which reaches this many words past the last.
const MARGIN: usize = 8;

/// The two planes of the last grid that [`Self::pack`] took.
pub(crate) struct NarrowRows<S: Simd> {
    planes: [Vec<[u8; 8]>; 2],
    stride: usize,
    /// For each lane of a band, `bytes` names the bytes of its load that hold its row, and `shifts` says where in the
    /// first of them the row starts.
    bytes: u8x64<S>,
    shifts: u64x8<S>,
    /// The length of the grid's text.
    len: usize,
    pub(crate) width: usize,
    marks: Marks,
}

impl<S: Simd> NarrowRows<S> {
    /// This many rows are shuffled out of one load. Two always lie within 16 bytes, where any CPU shuffles quickly.
    const ROWS_PER_LOAD: u16 = if is_full_width::<S>() { 8 } else { 2 };

    pub(crate) fn new(simd: S) -> Self {
        let (bytes, shifts) = (u8x64::splat(simd, 0), u64x8::splat(simd, 0));
        Self {
            planes: Default::default(),
            stride: 1,
            bytes,
            shifts,
            len: 0,
            width: 0,
            marks: Marks::default(),
        }
    }

    /// Returns the grid's length, or `None` if it is not narrow, not clean, or has line ends of several lengths.
    #[inline(always)]
    pub(crate) fn pack(&mut self, alphabet: &Alphabet, text: &[u8], max_height: usize) -> Option<usize> {
        let simd = self.bytes.simd;
        let first = load(simd, text, 0);
        let width = first.simd_le(b' ').to_bitmask().trailing_zeros() as usize;
        let stride = equal(first, b'\n').trailing_zeros() as usize + 1;
        if !(1..=MAX_WIDTH).contains(&width) || stride > MAX_STRIDE {
            return None;
        }
        (self.width, self.stride) = (width, stride);
        // The products have 16 bits, which multiply soonest. Each lane of a band is four of these, and each of these is
        // two bytes.
        let lanes = u16x32::from_fn(simd, |quarter| quarter as u16 / 4);
        let (starts, loads) = (lanes * stride as u16, (lanes & !(Self::ROWS_PER_LOAD - 1)) * stride as u16);
        let first_bytes = (starts >> 3) - (loads >> 3);
        let first_bytes: u8x64<S> = (first_bytes | first_bytes << 8).bitcast();
        self.bytes = first_bytes + u8x64::from_fn(simd, |byte| byte as u8 % 8);
        self.shifts = starts.bitcast::<u64x8<S>>() & 7;

        let len = match stride > width + 1 {
            true => self.pack_string::<true>(alphabet, text, max_height * stride)?,
            false => self.pack_string::<false>(alphabet, text, max_height * stride)?,
        };
        if len > max_height * stride || !text[..len].ends_with(b"\n") || !ends_grid(&text[len..]) {
            return None;
        }
        debug_assert!(len.is_multiple_of(stride));
        self.len = len;

        Some(len)
    }

    /// Packs up to the first byte that does not belong where it stands, and returns its position.
    /// Returns `None` if there is no such byte near the first `max_len` bytes.
    #[inline(always)]
    fn pack_string<const PADDED: bool>(
        &mut self,
        alphabet: &Alphabet,
        text: &[u8],
        max_len: usize,
    ) -> Option<usize> {
        let (simd, stride) = (self.bytes.simd, self.stride as u32);
        let (row_starts, drift) = STRIDE_MASKS[self.stride];
        let in_next_word = |places: u64| places >> drift | places << (stride - drift);
        // These masks say where the LFs and the padding must be.
        let mut feeds = row_starts << (stride - 1);
        let mut pads = if PADDED { feeds.wrapping_sub(row_starts << self.width) } else { 0 };
        let (mut word, mut marks) = (0, Marks::default());
        loop {
            let [first, second] = &mut self.planes;
            let room = first.len().min(second.len()).saturating_sub(MARGIN);
            let (first, second) = (&mut first[..], &mut second[..]);
            while word < room {
                let bytes = load(simd, text, word * 64);
                let classes = alphabet.classes(bytes);
                let cells = classes.cells() & !(feeds | pads);
                let in_place = cells | equal(bytes, b'\n') & feeds | padding(bytes) & pads;
                let [in_first, in_second] = classes.planes();
                let marked = if alphabet.has_mark { classes.with(Alphabet::MARKED) & cells } else { 0 };
                if in_place != u64::MAX {
                    let kept = low_bits(in_place.trailing_ones() as usize);
                    for (plane, bits) in [(first, in_first), (second, in_second)] {
                        plane[word] = (bits & kept).to_le_bytes();
                        plane[word + 1..][..MARGIN].fill([0; 8]);
                    }
                    marks.add(word, marked & kept);
                    self.marks = marks;
                    return Some(word * 64 + in_place.trailing_ones() as usize);
                }
                (first[word], second[word]) = (in_first.to_le_bytes(), in_second.to_le_bytes());
                marks.add(word, marked);
                (word, feeds, pads) = (word + 1, in_next_word(feeds), in_next_word(pads));
            }
            if word * 64 > max_len {
                return None;
            }
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        for plane in &mut self.planes {
            plane.resize((2 * plane.len()).max(MAX_STRIDE + MARGIN), [0; 8]);
        }
    }

    /// The row and the column of the marked cell, if there is exactly one.
    #[inline(always)]
    pub(crate) fn only_mark(&self) -> Option<(usize, usize)> {
        let (at, stride) =
            ((self.marks.word * 64) as u32 + self.marks.bits.trailing_zeros(), self.stride as u32);
        (self.marks.count == 1).then(|| ((at / stride) as usize, (at % stride) as usize))
    }

    #[inline(always)]
    pub(crate) fn height(&self) -> usize {
        (self.len as u32 / self.stride as u32) as usize
    }

    /// Whether the grid has this row. That is known sooner than [`Self::height`], which divides.
    #[inline(always)]
    pub(crate) fn has_row(&self, row: usize) -> bool {
        row * self.stride < self.len
    }

    #[inline(always)]
    pub(crate) fn bands(&self) -> impl Iterator<Item = usize> + use<S> {
        let (stride, len) = (self.stride, self.len);
        (0..).take_while(move |band| 8 * band * stride < len)
    }

    /// Both planes of eight rows. Rows past the last are zero. The first eight bands can be asked for
    /// even if the grid has fewer, and then hold anything.
    #[inline(always)]
    pub(crate) fn band(&self, band: usize) -> [u64x8<S>; 2] {
        debug_assert!(band < 8 || self.has_row(8 * band));
        [self.rows(&self.planes[0], band), self.rows(&self.planes[1], band)]
    }

    #[inline(always)]
    fn rows(&self, plane: &[[u8; 8]], band: usize) -> u64x8<S> {
        let (simd, string) = (self.bytes.simd, &plane.as_flattened()[band * self.stride..][..64]);
        let rows = if is_full_width::<S>() {
            u8x64::from_slice(simd, string).swizzle_dyn(self.bytes)
        } else {
            let upper = self.two_rows(string, 0).combine(self.two_rows(string, 2));
            let lower = self.two_rows(string, 4).combine(self.two_rows(string, 6));
            upper.combine(lower).swizzle_dyn_within_blocks(self.bytes)
        };
        rows.bitcast::<u64x8<S>>() >> self.shifts & low_bits(self.width)
    }

    #[inline(always)]
    fn two_rows(&self, band: &[u8], first: usize) -> u8x16<S> {
        u8x16::from_slice(self.bytes.simd, &band[first * self.stride.min(MAX_STRIDE) / 8..][..16])
    }
}

/// The marked cells of a string. If there is exactly one, `word` and `bits` say where it is.
#[derive(Clone, Copy, Default)]
struct Marks {
    count: u32,
    word: usize,
    bits: u64,
}

impl Marks {
    #[inline(always)]
    fn add(&mut self, word: usize, bits: u64) {
        self.count += bits.count_ones();
        self.word += bits.count_ones() as usize * word;
        self.bits |= bits;
    }
}

/// For each stride, this has a word with a bit at every multiple of it, and how far that pattern drifts from word to
/// word.
const STRIDE_MASKS: [(u64, u32); MAX_STRIDE + 1] = {
    let (mut combs, mut stride) = ([(0, 0); _], 1);
    while stride < combs.len() {
        let mut bit = 0;
        while bit < 64 {
            combs[stride].0 |= 1 << bit;
            bit += stride;
        }
        combs[stride].1 = 64 % stride as u32;
        stride += 1;
    }
    combs
};
