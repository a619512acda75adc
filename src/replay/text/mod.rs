//! A replay as text. Colour only repeats what the symbols say.

mod crop;
mod frame;

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use self::{crop::Window, frame::Frame};
use crate::puzzles::replay::{Look, Replay, Step, Tone};

/// The most frames and the most events of each: for a whole board, and for one that is cropped.
const WHOLE: (usize, usize) = (41, 100);
const CROPPED: (usize, usize) = (12, 10);

/// The most gauges that are listed below a frame.
const GAUGES: usize = 64;

const BOLD: Style = Style::new().bold();

#[derive(Clone, Copy)]
pub(crate) struct View {
    /// Only this frame.
    pub(crate) step: Option<u32>,
    /// Crops nothing.
    pub(crate) all: bool,
}

pub(crate) fn write_text(out: &mut impl Write, replay: &Replay, title: &str, view: View) -> io::Result<()> {
    let mut window =
        if view.all { Window::whole(&replay.ground) } else { Window::round(replay.focus, &replay.ground) };
    let is_whole = window == Window::whole(&replay.ground);
    let (most_frames, most_events) = match (view.all, is_whole || view.step.is_some()) {
        (true, _) => (usize::MAX, usize::MAX),
        (_, true) => WHOLE,
        (_, false) => CROPPED,
    };
    let chosen = view.step.map_or_else(|| crop::telling_steps(&replay.steps, most_frames), |step| vec![step]);

    writeln!(out, "{BOLD}{title}{BOLD:#}")?;
    write_legend(out, replay)?;
    let mut is_cropped = !is_whole;
    for (index, &number) in chosen.iter().enumerate() {
        let step = &replay.steps[number as usize];
        if let Some(first) =
            index.checked_sub(1).map(|before| chosen[before] + 1).filter(|&first| first < number)
        {
            let gap = if first + 1 == number {
                format!("step {first} is")
            } else {
                format!("steps {first} to {} are", number - 1)
            };
            writeln!(out, "\n({gap} left out)")?;
            is_cropped = true;
        }
        window = window.following(step.events.first().map_or(replay.focus, |event| event.at), &replay.ground);
        writeln!(out, "\n{BOLD}step {number} of {}: {}{BOLD:#}", replay.last_step(), step.title)?;
        Frame::new(replay, number, &window).write(out)?;
        is_cropped |= write_events(out, step, &window, most_events)?;
        is_cropped |= write_gauges(out, replay, number, if view.all { usize::MAX } else { GAUGES }, &window)?;
        writeln!(out, "{}: {}", replay.legend.score, step.score)?;
    }
    if is_cropped {
        writeln!(
            out,
            "\nThis is cropped to where the action is. --step K shows any step, --all everything, and"
        )?;
        writeln!(out, "--html FILE a page to zoom and pan in.")?;
    }
    if view.step.is_none() {
        writeln!(out, "\n{BOLD}answer: {}{BOLD:#}", replay.steps[replay.last_step() as usize].score)?;
    }
    Ok(())
}

fn write_legend(out: &mut impl Write, replay: &Replay) -> io::Result<()> {
    let entry = |look: &Look| Some(format!("{0}{1}{0:#} {2}", style(look), look.symbol?, look.name));
    let entries: Vec<_> = replay.legend.looks.iter().filter_map(entry).collect();
    entries.chunks(5).try_for_each(|line| writeln!(out, "{}", line.join("   ")))
}

/// Where there are too many, those in the window go first. Returns whether any was left out.
fn write_events(out: &mut impl Write, step: &Step, window: &Window, most: usize) -> io::Result<bool> {
    let mut events: Vec<_> = step.events.iter().collect();
    events.sort_by_key(|event| !window.holds(event.at));
    events.iter().take(most).try_for_each(|event| writeln!(out, "- {}", event.text))?;
    let more = events.len().saturating_sub(most) as u64 + step.untold;
    if more > 0 {
        writeln!(out, "- and {more} more")?;
    }
    Ok(more > 0)
}

/// Where there are too many, only those in the window. Returns whether any was left out.
fn write_gauges(
    out: &mut impl Write,
    replay: &Replay,
    step: u32,
    most: usize,
    window: &Window,
) -> io::Result<bool> {
    let Some(name) = replay.legend.gauge else { return Ok(false) };
    let is_listed =
        |place: Option<_>| replay.pieces.len() <= most || place.is_some_and(|at| window.holds(at));
    let listed = replay.pieces.iter().zip(1..).filter(|(piece, _)| is_listed(piece.place(step)));
    let entries: Vec<_> = listed
        .map(|(piece, number)| match piece.place(step).and(piece.gauge_after(step)) {
            Some(value) => format!("{number}: {value}"),
            None => format!("{number}: left"),
        })
        .collect();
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
