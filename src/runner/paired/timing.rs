//! Timing two sides run by run in turn, so that both meet the same machine.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Read,
    path::PathBuf,
    sync::atomic::AtomicBool,
};

use anyhow::{Context, Result};
use rand::seq::SliceRandom;
use tempfile::TempDir;

use super::sides::{Pair, Sides};
use crate::{record::Sample, runner::progress::Progress, search::seeded, sort::Sort, sys::program};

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

/// Runs every pair once, which also warms both sides up, and then times `rounds` more of each. Gives
/// the first results, and the rounds of the runs that can be timed.
pub(super) fn time(sides: &Sides, pairs: &[Pair], rounds: usize) -> Result<[Vec<Sample>; 2]> {
    let failed = AtomicBool::new(false);
    let mut slots = sides.slots(&failed)?;
    let (mut rows, mut timeable) = (Vec::new(), HashMap::<_, Vec<Pair>>::new());
    let mut progress = Progress::new(pairs.len());
    for (place, pair) in pairs.iter().enumerate() {
        let mut tries = vec![slots.both(&sides.programs, pair, place % 2)?];
        while tries.len() < 3
            && (SHORTEST_TIMED_SECONDS..LONGEST_WAIT_SECONDS).contains(&typical_seconds(&tries))
        {
            tries.push(slots.both(&sides.programs, pair, (place + tries.len()) % 2)?);
        }
        let seconds = typical_seconds(&tries);
        let first = tries.swap_remove(0);
        let [old, new] = &first;
        if sides.can_measure(pair, &first)
            && old.limits.clock == new.limits.clock
            && seconds >= SHORTEST_TIMED_SECONDS
        {
            timeable.entry((old.key.domain.clone(), old.key.solver())).or_default().push(*pair);
        }
        rows.push(first);
        progress.count_run();
    }
    sides.require_working(&rows)?;
    let mut timed: Vec<Pair> = Vec::new();
    for runs in timeable.values() {
        timed.extend(
            runs.iter().cycle().take(runs.len() * rounds.max(FEWEST_PAIRS.div_ceil(runs.len()))),
        );
    }
    timed.order_by_key(|[old, _]| old.key());
    // Each run alternates who goes first, and the pairs are then mixed over the whole time.
    let mut turns: Vec<(usize, Pair)> =
        timed.into_iter().enumerate().map(|(place, pair)| (place % 2, pair)).collect();
    turns.shuffle(&mut seeded(sides.experiments[0].order_seed, 0));
    if turns.is_empty() {
        progress
            .warn("nothing is timed, as no run that both sides finish takes a millisecond".into());
    }
    drop(progress);
    let mut progress = Progress::new(turns.len());
    let mut samples = Vec::new();
    for turns in turns.chunks(turns.len().div_ceil(COPIES).max(1)) {
        let copies = Copies::of(&sides.programs)?;
        for (first, pair) in turns {
            samples.push(slots.both(&copies.programs, pair, *first)?);
            progress.count_run();
        }
    }
    Ok([rows, samples])
}
