//! Draws a progress bar, but only in a long run, and only on a terminal.

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_millis(500);

pub(super) struct Progress {
    /// `None` where standard error is no terminal.
    started: Option<Instant>,
    template: &'static str,
    total: Option<u64>,
    bar: std::sync::OnceLock<ProgressBar>,
}

impl Progress {
    pub(super) fn bytes(total: Option<u64>) -> Self {
        Self::new(
            total,
            match total {
                Some(_) => {
                    "{wide_bar} {decimal_bytes}/{decimal_total_bytes}  {msg}  {decimal_bytes_per_sec}  {eta} left"
                }
                None => "{spinner} {decimal_bytes}  {msg}  {decimal_bytes_per_sec}",
            },
        )
    }

    pub(super) fn steps(total: Option<u64>) -> Self {
        Self::new(
            total,
            match total {
                Some(_) => "{wide_bar} {human_pos}/{human_len} {msg}  {eta} left",
                None => "{spinner} {msg}  {elapsed}",
            },
        )
    }

    /// For a run whose length turns out to be known.
    pub(super) fn set_total_bytes(&mut self, total: u64) {
        if self.total.is_none() && self.bar.get().is_none() {
            (self.template, self.total) = (Self::bytes(Some(total)).template, Some(total));
        }
    }

    pub(super) fn hidden() -> Self {
        Self { started: None, template: "", total: None, bar: Default::default() }
    }

    fn new(total: Option<u64>, template: &'static str) -> Self {
        Self {
            started: io::stderr().is_terminal().then(Instant::now),
            template,
            total,
            bar: Default::default(),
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
            let style = ProgressStyle::with_template(self.template).expect("the templates are valid");
            let bar = self.total.map_or_else(ProgressBar::no_length, ProgressBar::new);
            let bar = bar.with_style(style).with_elapsed(elapsed).with_position(position);
            bar.reset_eta();
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        bar.set_message(message());
        bar.set_position(position);
    }

    /// Takes the bar away while `print` writes to the terminal.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = self.bar.get() {
            bar.finish_and_clear();
        }
    }
}
