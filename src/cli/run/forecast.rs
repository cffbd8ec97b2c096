//! What a dry run tells.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::{
    command::print,
    input::describe_duration,
    record::{Manifest, Run},
    runner::workload::Workload,
};

#[derive(Default)]
pub(super) struct Forecast<'a> {
    domains: BTreeMap<&'a str, Workload>,
    total: Workload,
}

impl<'a> Forecast<'a> {
    pub fn of(manifest: &'a Manifest) -> Self {
        let (mut forecast, experiment) = (Self::default(), &manifest.experiment);
        match manifest.shard {
            // Which runs a shard has is known only from their shuffled order.
            Some(_) => manifest.schedule().iter().for_each(|run| forecast.add(run, 1)),
            None => experiment.each_series(|runs| forecast.add(&runs.first, runs.length as u32)),
        }
        forecast
    }

    pub fn add(&mut self, run: &Run<'a>, times: u32) {
        self.domains.entry(&run.instance.domain).or_default().add(run, times);
        self.total.add(run, times);
    }

    pub fn print(&self, jobs: usize) -> Result<()> {
        let line = |work: &Workload| {
            format!("{} runs, at most {}", work.runs(), describe_duration(work.worst_case(jobs)))
        };
        for (domain, work) in &self.domains {
            print(format!("{domain}: {}", line(work)))?;
        }
        print(format!("total: {} with {jobs} job(s)", line(&self.total)))
    }
}
