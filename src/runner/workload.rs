//! How many runs there are, and how long they can take.

use std::{collections::BTreeMap, time::Duration};

use super::judge::longest_time;
use crate::record::Run;

/// A generous allowance for starting a worker, setting up the instance and checking the answer.
const OVERHEAD_PER_RUN: Duration = Duration::from_millis(50);

/// How many of `runs` fit on `jobs` cores at once, if each takes `threads`.
pub(super) fn slots(jobs: usize, threads: usize, runs: usize) -> usize {
    (jobs / threads).clamp(1, runs)
}

/// Counts and time limits of runs, grouped by the threads that each takes.
#[derive(Default)]
pub(crate) struct Workload(BTreeMap<usize, Group>);

#[derive(Default)]
struct Group {
    runs: usize,
    total: Duration,
    longest: Duration,
}

impl Workload {
    pub fn add(&mut self, run: &Run, times: u32) {
        let group = self.0.entry(run.suite.threads).or_default();
        let each = longest_time(run).saturating_add(OVERHEAD_PER_RUN);
        group.runs += times as usize;
        group.total = group.total.saturating_add(each.saturating_mul(times));
        group.longest = group.longest.max(each);
    }

    pub fn runs(&self) -> usize {
        self.0.values().map(|group| group.runs).sum()
    }

    /// The longest that the runs can take, if every one of them has to be killed. The groups run
    /// one after another, and each gets Graham's bound for list scheduling.
    pub fn worst_case(&self, jobs: usize) -> Duration {
        let groups = self.0.iter().map(|(&threads, &Group { runs, total, longest })| {
            (total - longest) / slots(jobs, threads, runs) as u32 + longest
        });
        groups.fold(Duration::ZERO, Duration::saturating_add)
    }
}
