//! Timing two sides run by run in turn, so that both meet the same machine.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io::Read,
    path::PathBuf,
    sync::atomic::AtomicBool,
};

use anyhow::{Context, Result};
use rand::seq::SliceRandom;
use tempfile::TempDir;

use super::sides::{Pair, Sides, Slots};
use crate::{
    record::{PairedRuns, RunKey, Sample},
    runner::progress::Progress,
    search::{Status, seeded},
    sys::program,
};

/// A shorter run is mostly page faults and cold caches, and is not timed.
const SHORTEST_TIMED_SECONDS: f64 = 0.001;
/// A solver with few runs gets more rounds, so that each stage has this many pairs.
const FEWEST_PAIRS: usize = 12;
/// A run that seems shorter than this may owe most of its time to waiting for a core.
const LONGEST_WAIT_SECONDS: f64 = 0.03;
/// How often the programs are copied anew in a stage.
const COPIES: usize = 12;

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

/// Which runs need further rounds, given the rounds so far.
pub(crate) type Unclear<'a> = &'a dyn Fn(&[Sample]) -> HashSet<RunKey>;

/// Runs every pair once, which also warms both sides up, and then times them in stages.
pub(super) fn time(
    sides: &Sides,
    pairs: &[Pair],
    rounds: usize,
    unclear: Unclear,
) -> Result<PairedRuns> {
    let failed = AtomicBool::new(false);
    let mut slots = sides.slots(&failed)?;
    let (mut measured, mut solvers) = (PairedRuns::default(), HashMap::<_, Vec<usize>>::new());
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
        // The time at which the new side is stopped is less than it needs, so it shows a slowdown.
        let is_stopped = old.is_solved()
            && new.result.status == Status::TimeLimit
            && sides.can_differ(pair, &first);
        if (sides.can_measure(pair, &first) || is_stopped)
            && old.limits.clock == new.limits.clock
            && seconds >= SHORTEST_TIMED_SECONDS
        {
            solvers.entry((old.key.domain.clone(), old.key.solver())).or_default().push(place);
        }
        measured.first.push(first);
        progress.count_run();
    }
    sides.require_working(&measured.first)?;
    if solvers.is_empty() {
        progress
            .warn("nothing is timed, as no run that both sides finish takes a millisecond".into());
    }
    drop(progress);
    let mut chosen = None::<HashSet<RunKey>>;
    for (stage, rounds) in (0..).zip(PairedRuns::stages(rounds)) {
        let mut places = Vec::new();
        for runs in solvers.values() {
            let is_chosen = |place: &&usize| {
                chosen.as_ref().is_none_or(|it| it.contains(&measured.first[**place][0].key))
            };
            let rounds = rounds.max(FEWEST_PAIRS.div_ceil(runs.len()));
            places.extend(
                runs.iter().filter(is_chosen).flat_map(|&place| std::iter::repeat_n(place, rounds)),
            );
        }
        places.sort_unstable();
        // Each run alternates who goes first, and the pairs are then mixed over the whole stage.
        let mut turns = Vec::from_iter(
            places.into_iter().zip(stage..).map(|(place, turn)| (turn % 2, pairs[place])),
        );
        turns.shuffle(&mut seeded(sides.experiments[0].order_seed, stage as u64));
        measured.samples.extend(take_turns(sides, &mut slots, &turns)?);
        chosen = Some(unclear(&measured.samples));
    }
    Ok(measured)
}

/// Each turn has the side that goes first.
fn take_turns(sides: &Sides, slots: &mut Slots, turns: &[(usize, Pair)]) -> Result<Vec<Sample>> {
    let (mut samples, mut progress) = (Vec::new(), None);
    for part in turns.chunks(turns.len().div_ceil(COPIES).max(1)) {
        let copies = Copies::of(&sides.programs)?;
        for (first, pair) in part {
            samples.push(slots.both(&copies.programs, pair, *first)?);
            progress.get_or_insert_with(|| Progress::new(turns.len())).count_run();
        }
    }
    Ok(samples)
}
