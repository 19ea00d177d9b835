//! A bar on standard error, if that is a terminal and the run takes long enough to want one.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// The bar fills in this many steps.
const STEPS: u64 = 1000;
/// A run that is over sooner than this shows no bar.
const FIRST_DELAY: Duration = Duration::from_millis(500);
/// The bar is drawn again this often.
const INTERVAL: Duration = Duration::from_millis(100);

pub struct Progress {
    bar: ProgressBar,
    /// When the bar is next to be drawn.
    next: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:40} {percent}%  {msg}");
        let bar = ProgressBar::new(STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, next: Instant::now() + FIRST_DELAY }
    }

    /// Draws the bar if that is due, after so many simulated `seconds`.
    pub fn show(&mut self, seconds: f64, share_done: impl FnOnce() -> f64) {
        if !self.bar.is_hidden() && Instant::now() > self.next {
            self.next = Instant::now() + INTERVAL;
            self.bar.set_position((share_done() * STEPS as f64) as u64);
            self.bar.set_message(format!("{seconds:.0} s simulated"));
        }
    }

    pub fn finish(self) {
        self.bar.finish_and_clear();
    }
}
