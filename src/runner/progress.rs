//! A bar on a terminal, and a plain line now and then elsewhere.

use std::{
    collections::HashSet,
    io::{self, IsTerminal, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

use crate::input::describe_duration;

const QUIET_SPELL: Duration = Duration::from_secs(30);

pub(super) struct Progress {
    bar: ProgressBar,
    total: u64,
    started: Instant,
    last_line: Instant,
    warned: HashSet<String>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let (total, now) = (total as u64, Instant::now());
        let bar = if io::stderr().is_terminal() {
            ProgressBar::new(total)
        } else {
            ProgressBar::hidden()
        };
        if let Ok(style) =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {elapsed} gone{msg}")
        {
            bar.set_style(style);
        }
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_secs(1));
        }
        Self { bar, total, started: now, last_line: now, warned: HashSet::new() }
    }

    /// So many of the total turn out to be done already.
    pub fn leave_out(&mut self, runs: usize) {
        self.total -= runs as u64;
        self.bar.set_length(self.total);
    }

    pub fn count_run(&mut self) {
        self.bar.inc(1);
        let done = self.bar.position();
        // The order is shuffled, so the runs so far are a fair sample of those to come.
        let left = self.started.elapsed().mul_f64((self.total - done) as f64 / done as f64);
        let left =
            format!(", about {} left", describe_duration(Duration::from_secs(left.as_secs() + 1)));
        let new_tenth = done * 10 / self.total > (done - 1) * 10 / self.total;
        if !self.bar.is_hidden() {
            self.bar.set_message(left);
        } else if new_tenth || self.last_line.elapsed() > QUIET_SPELL {
            self.last_line = Instant::now();
            self.say(&format!(
                "{done}/{} runs{}",
                self.total,
                if done < self.total { &left } else { "" }
            ));
        }
    }

    /// Prints each different warning once.
    pub fn warn(&mut self, warning: String) {
        if !self.warned.contains(&warning) {
            self.say(&format!("warning: {warning}"));
            self.warned.insert(warning);
        }
    }

    /// A terminal that has gone away must not end the batch.
    fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
