//! Tries posing an instance under the limits, in a process of its own.
//!
//! The runner poses each puzzle itself, since it keeps the truth, and cannot be stopped halfway. So
//! where posing may be costly, a process that a watchdog watches tries it first.

use std::{
    collections::HashSet,
    io::{self, BufRead, Read},
    sync::{Mutex, PoisonError},
};

use anyhow::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{
    judge::{cpu_time_for, memory_with_margin, time_with_margin, wall_time_for},
    process::{End, Job, Observed, Program},
};
use crate::{
    domain::{DomainInfo, Registry},
    input::Bytes,
    record::{Digest, Run, RunResult},
    search::{Limits, Params, Status},
    sys::process::end_with_parent,
};

/// Up to this size, text is posed in no time.
const SMALL_SOURCE: usize = 256 << 10;
/// A domain that takes larger files than this reads pictures or the like, of which a small one may
/// unpack to a great deal.
const LARGEST_TEXT: Bytes = Bytes::mib(16);

pub(super) fn may_be_costly(info: &DomainInfo, source: &[u8]) -> bool {
    info.largest_file > LARGEST_TEXT || source.len() > SMALL_SOURCE
}

/// What decides the cost of posing. The seed hardly does.
#[derive(PartialEq, Eq, Hash)]
struct Posing {
    source: Option<Digest>,
    variant: String,
    limits: Limits,
}

impl Posing {
    fn of(run: &Run) -> Self {
        let (source, limits) = (run.instance.sha256.clone(), run.suite.limits);
        Self { source, variant: run.variant.to_string(), limits }
    }
}

/// The instances that were posed within their limits, and need not be tried again.
#[derive(Default)]
pub(super) struct TestedPoses(Mutex<HashSet<Posing>>);

impl TestedPoses {
    pub fn has(&self, run: &Run) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).contains(&Posing::of(run))
    }

    pub fn add(&self, run: &Run) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(Posing::of(run));
    }
}

#[derive(Serialize, Deserialize)]
struct Request {
    domain: String,
    variant: Params,
    seed: u64,
}

/// The job, and its standard input: a line of JSON and then the instance.
pub(super) fn job_for(run: &Run, source: &[u8]) -> Result<(Job, Vec<u8>)> {
    let request = Request {
        domain: run.instance.domain.clone(),
        variant: run.variant.clone(),
        seed: run.seed,
    };
    let input = [&serde_json::to_vec(&request)?[..], b"\n", source].concat();
    let limit = time_with_margin(run.suite.limits);
    let job = Job {
        counter: None,
        program: Program::Poser,
        input_bytes: input.len(),
        kill_after: wall_time_for(limit, run.suite.limits),
        most_cpu: cpu_time_for(limit, run.suite.limits),
        kill_above: memory_with_margin(run.suite.limits.memory.unwrap_or(Bytes(u64::MAX))),
        most_output: Bytes::mib(16),
    };
    Ok((job, input))
}

/// The result of a run whose instance could not be posed within the limits. No solver ran, so it has no time and no memory.
pub(super) fn failure(job: &Job, observed: &Observed) -> Option<RunResult> {
    let (status, what) = match observed.end {
        End::OutOfTime => (Status::TimeLimit, "passed the time limit"),
        _ if observed.peak > job.kill_above => (Status::MemoryLimit, "passed the memory limit"),
        End::Exited(0) => return None,
        _ => (Status::Crashed, "crashed"),
    };
    let output = Some(observed.stderr.clone()).filter(|text| !text.is_empty());
    Some(RunResult { output, ..RunResult::because(status, format!("posing the instance {what}")) })
}

pub(crate) fn serve(registry: &Registry) -> Result<()> {
    end_with_parent()?;
    let (mut input, mut line, mut source) = (io::stdin().lock(), String::new(), Vec::new());
    input.read_line(&mut line)?;
    input.read_to_end(&mut source)?;
    let Request { domain, variant, seed } = serde_json::from_str(&line)?;
    // An instance that is not valid is the runner's to report.
    if let Ok(posed) = registry.domain(&domain).map_err(Error::msg)?.pose(&source, &variant, seed) {
        std::hint::black_box(posed.puzzle());
    }
    Ok(())
}
