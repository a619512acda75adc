//! Writes a replay as text. Colour only repeats what the symbols say.

mod crop;
mod frame;

use std::{
    io::{self, Write},
    ops::Range,
};

use anstyle::{AnsiColor, Style};
use gridbatch::internal::{Look, Replay, Step, Tone};

use self::{crop::Viewport, frame::Frame};

/// These pairs limit the number of frames, and the number of events in each frame.
const UNCROPPED_LIMITS: (usize, usize) = (41, 100);
const CROPPED_LIMITS: (usize, usize) = (12, 10);

/// At most this many gauges are listed below a frame.
const MAX_GAUGES: usize = 64;

const BOLD: Style = Style::new().bold();

#[derive(Clone, Copy)]
pub(crate) struct TextOptions {
    /// Only the frame after this step is written.
    pub(crate) step: Option<u32>,
    /// Nothing is cropped or left out.
    pub(crate) all: bool,
}

/// A step that `options` names must be in the record.
pub(crate) fn write_text(
    out: &mut impl Write,
    replay: &Replay,
    title: &str,
    options: TextOptions,
) -> io::Result<()> {
    let board = &replay.ground.first;
    let mut viewport =
        if options.all { Viewport::whole(board) } else { Viewport::centered_on(replay.focus, board) };
    let is_whole = viewport == Viewport::whole(board);
    let (max_frames, max_events) = match (options.all, is_whole || options.step.is_some()) {
        (true, _) => (usize::MAX, usize::MAX),
        (_, true) => UNCROPPED_LIMITS,
        (_, false) => CROPPED_LIMITS,
    };
    let chosen = match options.step {
        Some(number) => vec![number - replay.skipped],
        None => crop::key_steps(&replay.steps, max_frames),
    };

    writeln!(out, "{BOLD}{title}{BOLD:#}")?;
    write_legend(out, replay)?;
    let of_length = replay.length.map(|length| format!(" of {length}")).unwrap_or_default();
    let mut is_cropped = !is_whole;
    for (index, &step) in chosen.iter().enumerate() {
        let (number, Step { title, score, .. }) = (replay.skipped + step, &replay.steps[step as usize]);
        if let Some(before) = index.checked_sub(1) {
            is_cropped |= write_gap(out, replay.skipped + chosen[before] + 1..number)?;
        }
        let action = replay.events_of(step).next().map_or(replay.focus, |event| replay.scene(event, step));
        viewport = viewport.following(action, board);
        writeln!(out, "\n{BOLD}step {number}{of_length}: {title}{BOLD:#}")?;
        Frame::new(replay, step, &viewport).write(out)?;
        is_cropped |= write_events(out, replay, step, max_events, &viewport)?;
        is_cropped |=
            write_gauges(out, replay, step, if options.all { usize::MAX } else { MAX_GAUGES }, &viewport)?;
        writeln!(out, "{}: {score}", replay.legend.score)?;
    }
    if is_cropped {
        writeln!(
            out,
            "\nThis is cropped to where the action is. --step K shows any step, --all everything, and"
        )?;
        writeln!(out, "--html FILE a page to zoom and pan in.")?;
    }
    if options.step.is_none() { write_ending(out, replay) } else { Ok(()) }
}

/// Writes a line on the steps that are left out, and returns whether there are any.
fn write_gap(out: &mut impl Write, gap: Range<u32>) -> io::Result<bool> {
    match gap.len() {
        0 => {}
        1 => writeln!(out, "\n(step {} is left out)", gap.start)?,
        _ => writeln!(out, "\n(steps {} to {} are left out)", gap.start, gap.end - 1)?,
    }
    Ok(!gap.is_empty())
}

/// Writes the answer, unless the game is unfinished: its score is then no answer.
fn write_ending(out: &mut impl Write, replay: &Replay) -> io::Result<()> {
    if replay.is_finished() {
        return writeln!(out, "\n{BOLD}answer: {}{BOLD:#}", replay.steps[replay.last_step() as usize].score);
    }
    writeln!(
        out,
        "\n{BOLD}The game is too long for one replay, which stops after step {}.{BOLD:#}",
        replay.reach()
    )?;
    writeln!(out, "--step K shows a later step, and `gridbatch solve` gives the answer.")
}

fn write_legend(out: &mut impl Write, replay: &Replay) -> io::Result<()> {
    let entry = |look: &Look| Some(format!("{0}{1}{0:#} {2}", style(look), look.symbol?, look.name));
    let entries: Vec<_> = replay.legend.looks.iter().filter_map(entry).collect();
    entries.chunks(5).try_for_each(|line| writeln!(out, "{}", line.join("   ")))
}

/// Writes a step's events, those in the viewport first. Returns whether any was left out.
fn write_events(
    out: &mut impl Write,
    replay: &Replay,
    step: u32,
    limit: usize,
    viewport: &Viewport,
) -> io::Result<bool> {
    let those = |inside: bool| {
        replay.events_of(step).filter(move |&event| viewport.contains(replay.scene(event, step)) == inside)
    };
    for event in those(true).chain(those(false)).take(limit) {
        writeln!(out, "- {}", replay.words(event, step))?;
    }
    let Step { events, omitted, .. } = &replay.steps[step as usize];
    let more = events.len().saturating_sub(limit) as u64 + omitted;
    if more > 0 {
        writeln!(out, "- and {more} more")?;
    }
    Ok(more > 0)
}

/// Writes the gauges, or only those in the viewport if there are too many. Returns whether any was left out.
fn write_gauges(
    out: &mut impl Write,
    replay: &Replay,
    step: u32,
    limit: usize,
    viewport: &Viewport,
) -> io::Result<bool> {
    let Some(name) = replay.legend.gauge else { return Ok(false) };
    let lists_all = replay.pieces.len() <= limit;
    let entry = |piece: u32| match replay.place(piece, step) {
        Some(at) if lists_all || viewport.contains(at) => {
            Some(format!("{}: {}", piece + 1, replay.gauge(piece, step)))
        }
        None if lists_all => Some(format!("{}: out", piece + 1)),
        _ => None,
    };
    let entries: Vec<_> = (0..replay.pieces.len() as u32).filter_map(entry).collect();
    entries.chunks(10).try_for_each(|line| writeln!(out, "{name}  {}", line.join(", ")))?;
    Ok(entries.len() < replay.pieces.len())
}

fn style(look: &Look) -> Style {
    match look.tone {
        Tone::Faint => Style::new().dimmed(),
        Tone::Grey => Style::new(),
        Tone::Blue => AnsiColor::Cyan.on_default().bold(),
        Tone::Green => AnsiColor::Green.on_default().bold(),
        Tone::Amber => AnsiColor::Yellow.on_default().bold(),
        Tone::Red => AnsiColor::Red.on_default().bold(),
    }
}
