//! How many runs there are, and how long they can take.

use std::{collections::BTreeMap, time::Duration};

use super::judge::longest_time;
use crate::record::Run;

/// Starting, posing and checking, counted generously.
const OVERHEAD_PER_RUN: Duration = Duration::from_millis(50);

/// How many of `runs` with so many threads each are done at once.
pub(super) fn slots(jobs: usize, threads: usize, runs: usize) -> usize {
    (jobs / threads).clamp(1, runs)
}

/// Counts and time limits of runs, grouped by the threads that each takes.
#[derive(Default)]
pub(crate) struct Workload(BTreeMap<usize, Phase>);

#[derive(Default)]
struct Phase {
    runs: usize,
    total: Duration,
    longest: Duration,
}

impl Workload {
    pub fn add(&mut self, run: &Run, times: u32) {
        let phase = self.0.entry(run.suite.threads).or_default();
        let each = longest_time(run).saturating_add(OVERHEAD_PER_RUN);
        phase.runs += times as usize;
        phase.total = phase.total.saturating_add(each.saturating_mul(times));
        phase.longest = phase.longest.max(each);
    }

    pub fn runs(&self) -> usize {
        self.0.values().map(|phase| phase.runs).sum()
    }

    /// The longest that the runs can take, if every one of them has to be killed.
    pub fn worst_case(&self, jobs: usize) -> Duration {
        let phases = self.0.iter().map(|(&threads, &Phase { runs, total, longest })| {
            (total - longest) / slots(jobs, threads, runs) as u32 + longest
        });
        phases.fold(Duration::ZERO, Duration::saturating_add)
    }
}
