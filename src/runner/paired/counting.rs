//! Counting the instructions of two sides.
//!
//! Every run is first done as usual, which settles its result and its memory under the real limits.
//! Those that ended by themselves are done again under Valgrind, with the limits out of the way.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    path::Path,
    time::Duration,
};

use anyhow::{Context, Error, Result};

use super::sides::{Pair, Sides, Slots};
use crate::{
    input::Bytes,
    record::{Count, Counted, PairedRuns, Profile, Row, Run, RunResult, Sample, Suite, Uncounted},
    runner::{
        batch::Slot,
        choose_jobs,
        external::{has_placeholder, original::Original},
        judge::{job_for, judge},
        process::{Counter, End, Valgrind},
        worker::Turn,
    },
    search::Limits,
    sort::Sort,
    sys::files::Scratch,
};

/// Under Valgrind a run gets this many times its time limit, and [`START_UP`] more.
const SLOWDOWN: u32 = 100;
const START_UP: Duration = Duration::from_secs(60);
/// Under Valgrind a run is killed at twice its memory limit, and this much more.
const VALGRIND_MEMORY: Bytes = Bytes::mib(1024);
/// Peaks that differ by more are measured three times, so that one stray peak cannot fail the gate.
const DOUBTFUL_PEAK: Bytes = Bytes::mib(1);

pub(crate) struct Counting {
    valgrind: Valgrind,
    rounds: usize,
    /// Only so many runs of each solver are counted.
    largest: Option<usize>,
}

/// One start of Valgrind.
#[derive(Clone, Copy)]
struct Task<'a> {
    side: usize,
    run: Run<'a>,
    /// What the run gave without Valgrind. Without it, the solver is given an empty puzzle.
    expected: Option<&'a RunResult>,
}

type Tally = Result<Profile, String>;

impl Counting {
    /// Fails if there is no Valgrind.
    pub fn new(rounds: usize, largest: Option<usize>) -> Result<Self> {
        Ok(Self { valgrind: Valgrind::find()?, rounds, largest })
    }

    pub(super) fn count(&self, sides: &Sides, pairs: &[Pair]) -> Result<PairedRuns> {
        let [old, new] = sides.experiments.map(|experiment| choose_jobs(None, experiment));
        let jobs = old?.min(new?);
        let threads = pairs.iter().map(|[run, _]| run.suite.threads).max().unwrap_or(1);
        let tries =
            sides.in_parallel(pairs, jobs / threads, |slots, pair| natively(sides, slots, pair))?;
        let first: Vec<Sample> = tries.iter().map(|tries| tries[0].clone()).collect();
        sides.require_working(&first)?;
        let obstacles = self.obstacles(sides, pairs, &first);

        // For each run and side, where its empty run and its own rounds are among the tasks.
        let (mut tasks, mut empties, mut places) = (Vec::new(), HashMap::new(), Vec::new());
        for ((pair, rows), obstacle) in pairs.iter().zip(&first).zip(obstacles) {
            let mut plan = |side: usize| {
                let (run, key) = (pair[side], &rows[side].key);
                let external_solver = run.solver.external.is_some().then(|| key.solver());
                // Nothing promises that an outside solver repeats itself, so that is put to the test.
                let rounds = self.rounds.max(if external_solver.is_some() { 2 } else { 1 });
                let empty =
                    *empties.entry((side, &key.domain, external_solver)).or_insert_with(|| {
                        tasks.push(Task { side, run, expected: None });
                        tasks.len() - 1
                    });
                let task = Task { side, run, expected: Some(&rows[side].result) };
                tasks.extend(std::iter::repeat_n(task, rounds));
                (empty, tasks.len() - rounds..tasks.len(), run.solver.external.is_some())
            };
            places.push(obstacle.map_or_else(|| Ok([plan(0), plan(1)]), Err));
        }
        let tallies = sides.in_parallel(&tasks, jobs, |slots, task| {
            self.tally(&mut slots.0[task.side], &sides.programs[task.side], task)
        })?;

        let counted = first.iter().zip(places).map(|([row, _], places)| {
            let counts = places.and_then(|places| {
                let [old, new] = places.map(|(empty, rounds, is_outside)| {
                    // An outside solver owes no sensible reply to an empty puzzle.
                    let empty = tallies[empty].clone();
                    let start_up = if is_outside { empty.unwrap_or_default() } else { empty? };
                    let profiles = tallies[rounds]
                        .iter()
                        .map(Result::as_ref)
                        .collect::<Result<Vec<_>, _>>()?;
                    let (rounds, functions) = (
                        profiles.iter().map(|it| it.total).collect(),
                        profiles[0].functions.clone(),
                    );
                    Ok::<_, String>(Count {
                        rounds,
                        start_up: start_up.total,
                        functions,
                        is_outside,
                    })
                });
                Ok([old.map_err(Uncounted::Failed)?, new.map_err(Uncounted::Failed)?])
            });
            Counted { key: row.key.clone(), counts }
        });
        let counted = Some(counted.collect());
        let measurable =
            pairs.iter().zip(tries).filter(|(pair, it)| sides.can_measure(pair, &it[0]));
        let samples = measurable.flat_map(|(_, tries)| tries).collect();
        Ok(PairedRuns { first, samples, counted, ..PairedRuns::default() })
    }

    /// For each pair, why it is not to be counted.
    fn obstacles(&self, sides: &Sides, pairs: &[Pair], first: &[Sample]) -> Vec<Option<Uncounted>> {
        let (mut obstacles, mut solvers) = (Vec::new(), BTreeMap::<_, Vec<usize>>::new());
        for (place, (pair, rows)) in pairs.iter().zip(first).enumerate() {
            obstacles.push(if !sides.can_measure(pair, rows) {
                Some(Uncounted::NotComparable)
            } else if rows[0].threads > 1 {
                Some(Uncounted::Threads)
            } else if pair.iter().zip(rows).any(|(run, row)| may_watch_the_clock(run, row)) {
                Some(Uncounted::WatchesTheClock)
            } else {
                solvers.entry((&rows[0].key.domain, rows[0].key.solver())).or_default().push(place);
                None
            });
        }
        for mut places in solvers.into_values() {
            // By nodes and not by time, so that the same runs are chosen every time.
            places.order_by_key(|&place| Reverse(first[place][0].result.expanded));
            for &place in places.iter().skip(self.largest.unwrap_or(usize::MAX)) {
                obstacles[place] = Some(Uncounted::NotChosen);
            }
        }
        obstacles
    }

    fn tally(&self, slot: &mut Slot, worker: &Path, task: &Task) -> Result<Tally> {
        let Task { run, expected, .. } = *task;
        let (batch, limits) = (slot.batch, run.suite.limits);
        let domain = batch.registry.domain(&run.instance.domain).map_err(Error::msg)?;
        let digest = run.instance.archived().context("the instance was not read")?;
        let source = batch.archive.read(digest)?;
        let posed = domain.pose(&source, run.variant, run.seed)?;
        let mut original = Original::of(&run, domain, source)?;
        let time = limits.time.map(|time| time.saturating_mul(SLOWDOWN).saturating_add(START_UP));
        // A worker would take Valgrind's memory for its own. An outside solver may size its tables
        // by the limit, so it is told the real one.
        let [told, held_to] = [limits.memory.filter(|_| run.solver.external.is_some()), None]
            .map(|memory| Suite { limits: Limits { time, memory, ..limits }, ..run.suite.clone() });
        let (mut job, mut input) =
            job_for(&Run { suite: &told, ..run }, domain, &*posed, worker, Turn::First)?;
        if expected.is_none() {
            input.truncate(input.len() - posed.puzzle().len());
            (job.input_bytes, job.kill_after) = (input.len(), START_UP);
            original.iter_mut().for_each(|it| it.contents.clear());
        }
        original.iter().for_each(|it| it.add_to(&mut job, &mut input));
        let most = limits.memory.map_or(u64::MAX, |limit| limit.0.saturating_mul(2));
        job.kill_above = Bytes(most.saturating_add(VALGRIND_MEMORY.0));
        let folder = Scratch::new().context("cannot make a temporary folder")?;
        let counter = Counter::new(&self.valgrind, folder.path())?;
        job.counter = Some(counter.clone());
        let observed = slot.watch(&run, &job, &input)?.context("interrupted")?;
        let result = judge(&Run { suite: &held_to, ..run }, domain, &*posed, &observed);
        let work = |result: &RunResult| (result.status, result.cost, result.expanded);
        let is_sound = match expected {
            Some(expected) => work(expected) == work(&result),
            None if run.solver.external.is_some() => matches!(observed.end, End::Exited(_)),
            None => observed.end == End::Exited(0),
        };
        Ok(if is_sound {
            counter.profile()
        } else if expected.is_some_and(|expected| expected.status == result.status) {
            Err("under Valgrind it gave other nodes or another answer".into())
        } else {
            let detail = result.detail.map(|detail| format!(" ({detail})")).unwrap_or_default();
            Err(format!("under Valgrind it ended as {}{detail}", result.status))
        })
    }
}

/// The pair without Valgrind: once, or three times if its peaks of memory differ.
fn natively(sides: &Sides, slots: &mut Slots, pair: &Pair) -> Result<Vec<Sample>> {
    let mut tries = vec![slots.both(&sides.programs, pair, 0)?];
    let [old, new] = tries[0].each_ref().map(|row| row.result.peak_bytes.unwrap_or(0));
    if sides.can_measure(pair, &tries[0]) && old.abs_diff(new) > DOUBTFUL_PEAK.0 {
        for first in [1, 0] {
            tries.push(slots.both(&sides.programs, pair, first)?);
        }
    }
    Ok(tries)
}

/// An outside solver that is told its time limit and uses most of it may work until the time is up.
fn may_watch_the_clock(run: &Run, row: &Row) -> bool {
    run.solver.external.as_ref().is_some_and(|it| has_placeholder(&it.command, "time_limit"))
        && row.time().zip(row.limits.time).is_some_and(|(used, all)| used > all.as_secs_f64() / 2.0)
}
