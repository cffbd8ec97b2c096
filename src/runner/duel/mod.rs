//! Two builds on one experiment, run by run in turn, so that both meet the same machine.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;
use tempfile::TempDir;

use super::{batch::Batch, progress::Progress};
use crate::{
    puzzles::{Registry, seeded},
    record::{Archive, Experiment, Row, Run, Sample},
    search::Status,
    sys::{interrupt::Interrupt, program},
};

/// A shorter run is mostly page faults and cold caches, and is not timed.
const SHORTEST_TIMED_SECONDS: f64 = 0.001;
/// A solver with few runs gets more rounds, so that its test has this many pairs.
const FEWEST_PAIRS: usize = 40;
/// A run that seems shorter than this may owe most of its time to waiting for a core.
const LONGEST_WAIT_SECONDS: f64 = 0.03;
/// How often the programs are copied anew while they are timed.
const COPIES: usize = 20;

/// Fresh copies of both programs.
///
/// Two files with the same bytes differ in speed by some per cent, with how the page cache holds
/// them, and by more if one is also the running program. New copies turn that bias into noise.
struct Copies {
    programs: [PathBuf; 2],
    _folder: TempDir,
}

impl Copies {
    fn of(originals: &[PathBuf; 2]) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let mut programs = originals.clone();
        for (program, name) in programs.iter_mut().zip(["old", "new"]) {
            let copy = folder.path().join(name);
            fs::copy(&*program, &copy)
                .with_context(|| format!("cannot copy {}", program.display()))?;
            let mut start = Vec::new();
            File::open(&copy)?.take(2).read_to_end(&mut start)?;
            // A script may look for files beside itself, and the folder may forbid programs.
            if start != b"#!" && program::can_start(&copy) {
                *program = copy;
            }
        }
        Ok(Self { programs, _folder: folder })
    }
}

/// The mean of the two builds' least times.
fn typical_seconds(samples: &[Sample]) -> f64 {
    let [old, new] = [0, 1].map(|build| {
        let times = samples.iter().map(|sample| sample[build].result.seconds.unwrap_or(0.0));
        times.fold(f64::INFINITY, f64::min)
    });
    f64::midpoint(old, new)
}

pub(crate) struct Duel {
    /// Every run, once.
    pub first: Vec<Sample>,
    /// The rounds of the runs that can be timed.
    pub samples: Vec<Sample>,
}

/// Runs everything once with each program, which also warms them up, and then times `rounds` more pairs.
pub(crate) fn duel(
    registry: &Registry,
    (experiment, archive): &(Experiment, Archive),
    programs: [&Path; 2],
    rounds: usize,
) -> Result<Duel> {
    let locate = |program: &Path| {
        program.canonicalize().with_context(|| format!("cannot find {}", program.display()))
    };
    let programs: [PathBuf; 2] = [locate(programs[0])?, locate(programs[1])?];
    let (interrupt, failed) = (Interrupt::listen()?, AtomicBool::new(false));
    let batch = Batch { registry, archive, program: program::own(), interrupt: &interrupt };
    let mut lane = batch.lane(&failed)?;
    let mut both = |programs: &[PathBuf; 2], run: &Run, first: usize| -> Result<Sample> {
        let mut once = |build: usize| lane.perform(run, &programs[build])?.context("interrupted");
        let mut results = [once(first)?, once(1 - first)?];
        results.rotate_left(first);
        Ok(results.map(|result| Row::new(run.key(), run, result)))
    };
    let (runs, mut rows, mut timeable) =
        (experiment.runs(), Vec::new(), HashMap::<_, Vec<Run>>::new());
    let mut progress = Progress::new(runs.len());
    for (place, run) in runs.iter().enumerate() {
        let mut tries = vec![both(&programs, run, place % 2)?];
        while tries.len() < 3
            && (SHORTEST_TIMED_SECONDS..LONGEST_WAIT_SECONDS).contains(&typical_seconds(&tries))
        {
            tries.push(both(&programs, run, (place + tries.len()) % 2)?);
        }
        let seconds = typical_seconds(&tries);
        let first = tries.swap_remove(0);
        let (key, [old, new]) = (&first[0].key, first.each_ref().map(|row| &row.result));
        let comparable = old.status == new.status
            && (old.status.is_settled()
                || matches!(old.status, Status::NodeLimit | Status::Incomplete));
        if comparable && seconds >= SHORTEST_TIMED_SECONDS && run.solver.external.is_none() {
            timeable.entry((key.domain.clone(), key.solver())).or_default().push(*run);
        }
        rows.push(first);
        progress.count_run();
    }
    for (build, program) in programs.iter().enumerate() {
        let results = || rows.iter().map(|pair| &pair[build].result);
        let first_fault = results().find_map(|result| result.detail.as_deref()).unwrap_or("");
        let works = results().any(|result| result.status != Status::Crashed);
        ensure!(
            works,
            "{} does no run; is it a puzzlebench program? {first_fault}",
            program.display()
        );
    }
    let mut timed: Vec<Run> = Vec::new();
    for runs in timeable.values() {
        timed.extend(
            runs.iter().cycle().take(runs.len() * rounds.max(FEWEST_PAIRS.div_ceil(runs.len()))),
        );
    }
    timed.sort_by_cached_key(Run::key);
    // Each run alternates who goes first, and the pairs are then mixed over the whole time.
    let mut turns: Vec<(usize, Run)> =
        timed.into_iter().enumerate().map(|(place, run)| (place % 2, run)).collect();
    turns.shuffle(&mut seeded(experiment.order_seed, 0));
    if turns.is_empty() {
        progress
            .warn("nothing is timed, as no run that both builds finish takes a millisecond".into());
    }
    drop(progress);
    let mut progress = Progress::new(turns.len());
    let mut samples = Vec::new();
    for turns in turns.chunks(turns.len().div_ceil(COPIES).max(1)) {
        let copies = Copies::of(&programs)?;
        for (first, run) in turns {
            samples.push(both(&copies.programs, run, *first)?);
            progress.count_run();
        }
    }
    Ok(Duel { first: rows, samples })
}
