//! Draws a progress bar, but only in a long run, and only on a terminal.

use std::{
    fmt,
    io::{self, IsTerminal},
    sync::OnceLock,
    time::{Duration, Instant},
};

use indicatif::{DecimalBytes, HumanCount, HumanDuration, ProgressBar, ProgressState, ProgressStyle};

/// A run that is shorter than this draws nothing.
const DELAY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
enum Unit {
    Bytes,
    Steps,
}

pub(super) struct Progress {
    /// This is `None` if the bar is never drawn.
    started: Option<Instant>,
    unit: Unit,
    total: Option<u64>,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    pub(super) fn bytes(total: Option<u64>) -> Self {
        Self::new(Unit::Bytes, total)
    }

    pub(super) fn steps(total: Option<u64>) -> Self {
        Self::new(Unit::Steps, total)
    }

    pub(super) fn hidden() -> Self {
        Self { started: None, unit: Unit::Steps, total: None, bar: OnceLock::new() }
    }

    fn new(unit: Unit, total: Option<u64>) -> Self {
        Self { started: io::stderr().is_terminal().then(Instant::now), unit, total, bar: OnceLock::new() }
    }

    /// Sets the total, which a run may learn only after its start.
    pub(super) fn set_total(&mut self, total: Option<u64>) {
        if std::mem::replace(&mut self.total, total) != total
            && let Some(bar) = self.bar.get()
        {
            bar.set_length(total.unwrap_or(0));
            bar.set_style(self.style());
        }
    }

    pub(super) fn show_cases(&self, position: u64, cases: u64) {
        self.show(position, || format!("{} cases", HumanCount(cases)));
    }

    pub(super) fn show(&self, position: u64, message: impl FnOnce() -> String) {
        let Some(elapsed) = self.started.map(|started| started.elapsed()).filter(|&time| time > DELAY) else {
            return;
        };
        let bar = self.bar.get_or_init(|| {
            let bar = ProgressBar::new(self.total.unwrap_or(0)).with_style(self.style());
            let bar = bar.with_elapsed(elapsed).with_position(position);
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        bar.set_position(position);
        bar.set_message(message());
    }

    /// Takes the bar away while `print` writes to the terminal.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// The rate and the time left come from the whole run so far. indicatif's own estimates know only the time since
    /// the bar appeared, and are far off for seconds.
    fn style(&self) -> ProgressStyle {
        let template = match (self.unit, self.total) {
            (Unit::Bytes, Some(_)) => {
                "{bar:14} {decimal_bytes}/{decimal_total_bytes}  {rate}  {left} left  {wide_msg}"
            }
            (Unit::Bytes, None) => "{spinner} {decimal_bytes}  {rate}  {wide_msg}",
            (Unit::Steps, Some(_)) => "{wide_bar} {human_pos}/{human_len} {msg}  {left} left",
            (Unit::Steps, None) => "{spinner} {msg}  {elapsed}",
        };
        ProgressStyle::with_template(template)
            .expect("the templates are valid")
            .with_key("rate", |state: &ProgressState, out: &mut dyn fmt::Write| {
                let _ = out.write_str(&rate(state.pos(), state.elapsed()));
            })
            .with_key("left", |state: &ProgressState, out: &mut dyn fmt::Write| {
                let _ = out.write_str(&time_left(state.pos(), state.len().unwrap_or(0), state.elapsed()));
            })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}

fn rate(bytes: u64, elapsed: Duration) -> String {
    format!("{}/s", DecimalBytes((bytes as f64 / elapsed.as_secs_f64()) as u64))
}

/// Rounds up, so that `0s` means done. While nothing is done, the time is unknown.
fn time_left(done: u64, total: u64, elapsed: Duration) -> String {
    let seconds = elapsed.as_secs_f64() * total.saturating_sub(done) as f64 / done as f64;
    Duration::try_from_secs_f64(seconds.ceil())
        .map_or("?".into(), |left| format!("{:#}", HumanDuration(left)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_and_the_time_left_follow_from_the_run_so_far() {
        let elapsed = Duration::from_millis(500);
        assert_eq!(rate(26_500_000, elapsed), "53.00 MB/s");
        let left = [0, 1, 100, 999, 1000, 1001].map(|done| time_left(done, 1000, elapsed));
        assert_eq!(left, ["?", "8m", "5s", "1s", "0s", "0s"]);
    }
}
