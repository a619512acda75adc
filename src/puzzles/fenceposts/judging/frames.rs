//! A yard for watching: first the candidates that fall, then the posts that stand.

use crate::{
    puzzles::{
        Size,
        fenceposts::{
            DASH, PIPE, Yard,
            reference::{Candidate, cover, each_candidate},
        },
        judging::replay::{Budget, Legend, Look, Recorder, Replay, Shape, Tone},
    },
    text::{Cell, Grid, counted},
};

const LEGEND: Legend = Legend {
    looks: &[
        Look::new("rubble", '#', Shape::Bare, Tone::Faint),
        Look::new("pipe", '|', Shape::Upright, Tone::Grey),
        Look::new("dash", '-', Shape::Level, Tone::Grey),
        Look::new("rejected pipe", '!', Shape::Upright, Tone::Amber),
        Look::new("rejected dash", '~', Shape::Level, Tone::Amber),
        Look::new("shared pipe", 'X', Shape::Upright, Tone::Red),
        Look::new("shared dash", 'x', Shape::Level, Tone::Red),
        Look::new("real pipe", 'I', Shape::Upright, Tone::Green),
        Look::new("real dash", '=', Shape::Level, Tone::Green),
        Look { name: "rejected candidate", symbol: None, shape: Shape::Outline, tone: Tone::Amber },
        Look { name: "real post", symbol: None, shape: Shape::Outline, tone: Tone::Green },
    ],
    score: "real posts",
    gauge: None,
    lettered: true,
};

/// These are indices into the legend. Each of the first four is a pipe's look, and the dash's follows it.
const LOOSE: u8 = 1;
const REJECTED: u8 = 3;
const SHARED: u8 = 5;
const REAL: u8 = 7;
const REJECTED_OUTLINE: u8 = 9;
const REAL_OUTLINE: u8 = 10;

/// Records the yard's two steps. Both are always recorded, whatever the budget skips.
pub(super) fn replay(Yard(grid): &Yard, budget: Budget) -> Replay {
    let look = |cell: Cell, pipe: u8| match grid[cell] {
        PIPE => pipe,
        DASH => pipe + 1,
        _ => 0,
    };
    let ground = Grid::from_fn(grid.rows, grid.cols, |cell| look(cell, LOOSE));
    let mut record = Recorder::new(&LEGEND, ground, 0, Budget { skipped: 0, ..budget });
    let cover = cover(grid, each_candidate(grid));
    let CandidateCounts { rejected, real, in_real_post } = CandidateCounts::new(grid, &cover);
    // The real posts are the answer, so they are kept first, in up to half of the room.
    let kept_real = real.min(budget.events / 2);
    let kept_rejected = rejected.min(budget.events - kept_real);
    let those = |are_real: bool| {
        let cover = &cover;
        each_candidate(grid).filter(move |candidate| candidate.first_shared(cover).is_none() == are_real)
    };

    record.begin_step(format!("{rejected} of {} rejected", counted(rejected + real, "candidate")));
    for cell in grid.places().filter(|&cell| cover[cell] > 0 && !in_real_post[cell]) {
        record.paint(cell, look(cell, if cover[cell] > 1 { SHARED } else { REJECTED }));
    }
    let index = CandidateIndex::new(those(false).take(kept_rejected), Size::of(grid));
    for (piece, candidate) in those(false).take(kept_rejected).enumerate() {
        outline(&mut record, candidate, REJECTED_OUTLINE);
        record_rejected(&mut record, (piece, candidate), &index, &cover);
    }
    record.omit_events(rejected - kept_rejected);

    record.begin_step(counted(real, "real post"));
    *record.score() = real as u64;
    for cell in grid.places().filter(|&cell| in_real_post[cell]) {
        record.paint(cell, look(cell, REAL));
    }
    for (piece, post) in (kept_rejected..).zip(those(true).take(kept_real)) {
        outline(&mut record, post, REAL_OUTLINE);
        record.add_event(&[name(post.vertical), " is a real post: it shares no cell"].concat(), [piece], []);
    }
    record.omit_events(real - kept_real);
    record.finish(each_candidate(grid).next().map(|first| first.start).unwrap_or_default(), Some(2))
}

/// What is known of all candidates, however few of them the budget keeps.
struct CandidateCounts {
    rejected: usize,
    real: usize,
    in_real_post: Grid<bool>,
}

impl CandidateCounts {
    fn new(grid: &Grid, cover: &Grid<u8>) -> Self {
        let mut counts =
            Self { rejected: 0, real: 0, in_real_post: Grid::filled(grid.rows, grid.cols, false) };
        each_candidate(grid).for_each(|candidate| {
            if candidate.first_shared(cover).is_some() {
                counts.rejected += 1;
            } else {
                counts.real += 1;
                candidate.cells().for_each(|cell| counts.in_real_post[cell] = true);
            }
        });
        counts
    }
}

fn outline(record: &mut Recorder, Candidate { start, vertical, len }: Candidate, look: u8) {
    let (rows, cols) = if vertical { (len, 1) } else { (1, len) };
    record.add_piece(look, start, Size { rows, cols });
}

fn record_rejected(
    record: &mut Recorder,
    (piece, candidate): (usize, Candidate),
    index: &CandidateIndex,
    cover: &Grid<u8>,
) {
    let shared = candidate.first_shared(cover).expect("it is rejected");
    let mut sharers: Vec<_> = index.covering(shared).collect();
    if sharers.len() < cover[shared].into() {
        // A rival lies past the budget.
        return record.omit_events(1);
    }
    sharers.sort_unstable_by_key(|&(other, _)| (other != piece, other));
    let rivals: Vec<_> = sharers[1..].iter().map(|&(_, vertical)| name(vertical)).collect();
    let phrase = [name(candidate.vertical), " is rejected: it shares {cell} with ", &rivals.join(" and ")];
    record.add_event(&phrase.concat(), sharers.iter().map(|&(piece, _)| piece), [shared]);
}

fn name(vertical: bool) -> &'static str {
    if vertical { "the vertical {ends}" } else { "the horizontal {ends}" }
}

/// An index that finds the candidates that cover a cell.
struct CandidateIndex {
    size: Size,
    /// The horizontals, with the rows laid end to end, and the verticals, with the columns laid end to end. Both lists
    /// are sorted.
    spans: [Vec<IndexEntry>; 2],
}

#[derive(Clone, Copy)]
struct IndexEntry {
    start: u32,
    end: u32,
    piece: u32,
}

impl CandidateIndex {
    fn new(candidates: impl Iterator<Item = Candidate>, size: Size) -> Self {
        let mut index = Self { size, spans: Default::default() };
        for (Candidate { start, vertical, len }, piece) in candidates.zip(0..) {
            let start = index.along(start, vertical);
            index.spans[usize::from(vertical)].push(IndexEntry { start, end: start + len as u32, piece });
        }
        index.spans.iter_mut().for_each(|spans| spans.sort_unstable_by_key(|span| span.start));
        index
    }

    fn along(&self, Cell { row, col }: Cell, vertical: bool) -> u32 {
        (if vertical { col * self.size.rows + row } else { row * self.size.cols + col }) as u32
    }

    /// Returns the piece of each candidate on the cell, and whether it is vertical. Candidates in one line share only
    /// their ends, so each direction has at most two.
    fn covering(&self, cell: Cell) -> impl Iterator<Item = (usize, bool)> {
        [false, true].into_iter().flat_map(move |vertical| {
            let (spans, at) = (&self.spans[usize::from(vertical)], self.along(cell, vertical));
            let begun = spans[..spans.partition_point(|span| span.start <= at)].iter().rev();
            begun.take_while(move |span| at < span.end).map(move |span| (span.piece as usize, vertical))
        })
    }
}
