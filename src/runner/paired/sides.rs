//! The old and the new side of a comparison, and doing a run on each.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{
        LazyLock, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use anyhow::{Context, Result, ensure};

use crate::{
    domain::Registry,
    record::{Archive, Experiment, Redaction, Row, Run, Sample},
    runner::{
        batch::{Batch, Slot},
        progress::Progress,
    },
    search::Status,
    sort::Sort,
    sys::{interrupt::Interrupt, program},
};

/// What differs between the old side and the new.
pub(crate) enum Versions<'a> {
    Builds([&'a Path; 2], &'a (Experiment, Archive)),
    Experiments([&'a (Experiment, Archive); 2]),
    /// Each side has its own program and its own outside solvers, for the same instances.
    Revisions([&'a Path; 2], [&'a Experiment; 2], &'a Archive),
}

/// The old and the new side's run with one key.
pub(super) type Pair<'a> = [Run<'a>; 2];

pub(super) struct Sides<'a> {
    pub experiments: [&'a Experiment; 2],
    /// The programs whose workers run the built-in solvers.
    pub programs: [PathBuf; 2],
    batches: [Batch<'a>; 2],
    are_builds: bool,
}

impl<'a> Sides<'a> {
    pub fn new(
        registry: &'a Registry,
        versions: &Versions<'a>,
        interrupt: &'a Interrupt,
    ) -> Result<Self> {
        let locate = |program: &Path| {
            dunce::canonicalize(program)
                .with_context(|| format!("cannot find {}", program.display()))
        };
        let parts = |(experiment, archive): &'a (Experiment, Archive)| (experiment, archive);
        let ([old, new], loaded) = match *versions {
            Versions::Builds(programs, loaded) => (programs, [parts(loaded); 2]),
            Versions::Experiments(loaded) => ([program::own(); 2], loaded.map(parts)),
            Versions::Revisions(programs, experiments, archive) => {
                (programs, experiments.map(|it| (it, archive)))
            }
        };
        Ok(Self {
            experiments: loaded.map(|(experiment, _)| experiment),
            programs: [locate(old)?, locate(new)?],
            batches: loaded.map(|(_, archive)| Batch {
                registry,
                archive,
                program: program::own(),
                interrupt,
            }),
            are_builds: matches!(versions, Versions::Builds(..)),
        })
    }

    /// The runs that both sides have, and those that only the old or only the new has.
    pub fn pair_up(&self) -> (Vec<Pair<'a>>, [Vec<Run<'a>>; 2]) {
        let [old, mut new] = self.experiments.map(Experiment::runs);
        let mut unmatched: HashMap<_, _> = new.iter().map(|run| (run.key(), *run)).collect();
        let (mut pairs, mut gone) = (Vec::new(), Vec::new());
        for run in old {
            match unmatched.remove(&run.key()) {
                Some(partner) => pairs.push([run, partner]),
                None => gone.push(run),
            }
        }
        new.retain(|run| unmatched.contains_key(&run.key()));
        (pairs, [gone, new])
    }

    /// Between two builds, an outside solver is the same program on both sides.
    pub fn can_differ(&self, [run, _]: &Pair, [old, new]: &Sample) -> bool {
        old.has_instance_of(new) && !(self.are_builds && run.solver.external.is_some())
    }

    /// Whether both sides did the same job to its end, and could differ in what it took.
    pub fn can_measure(&self, pair: &Pair, sample @ [old, new]: &Sample) -> bool {
        let has_ended = match old.result.ending() {
            Status::NodeLimit => old.limits.nodes == new.limits.nodes,
            status => status.is_settled() || status == Status::Incomplete,
        };
        has_ended && old.result.status == new.result.status && self.can_differ(pair, sample)
    }

    /// Anything would pass against a side that only crashes.
    pub fn require_working(&self, first: &[Sample]) -> Result<()> {
        for (side, program) in self.programs.iter().enumerate() {
            let results = || first.iter().map(|pair| &pair[side].result);
            let fault = results().find_map(|result| result.detail.as_deref()).unwrap_or("");
            let works = results().any(|result| result.status != Status::Crashed);
            let program = program.display();
            if self.are_builds {
                ensure!(works, "{program} does no run; is it a puzzlebench program? {fault}");
            } else {
                ensure!(works || side == 1, "every run of the old experiment crashes: {fault}");
            }
        }
        Ok(())
    }

    pub fn slots<'b>(&'b self, failed: &'b AtomicBool) -> Result<Slots<'b>> {
        Ok(Slots([self.batches[0].slot(failed)?, self.batches[1].slot(failed)?]))
    }

    /// What `work` gives for each task, in their order, with `jobs` of them under way at a time.
    pub fn in_parallel<T: Sync, R: Send>(
        &self,
        tasks: &[T],
        jobs: usize,
        work: impl Fn(&mut Slots, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let shared = Mutex::new((Vec::new(), Progress::new(tasks.len()), None));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let serve = || -> Result<()> {
            let mut slots = self.slots(&failed)?;
            loop {
                let place = next.fetch_add(1, SeqCst);
                let Some(task) = tasks.get(place) else { return Ok(()) };
                let result = work(&mut slots, task)?;
                let (results, progress, _) = &mut *lock();
                results.push((place, result));
                progress.count_run();
            }
        };
        let threads = jobs.min(tasks.len()).max(1);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.broadcast(|_| {
            if let Err(error) = serve() {
                // The first error is the cause, and the others say only that they were stopped.
                lock().2.get_or_insert(error);
                failed.store(true, SeqCst);
            }
        });
        let (mut results, _, error) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.order_by_key(|(place, _)| *place);
        error.map_or(Ok(results.into_iter().map(|(_, result)| result).collect()), Err)
    }
}

/// A job slot for each side, of which one works at a time.
pub(super) struct Slots<'a>(pub [Slot<'a>; 2]);

impl Slots<'_> {
    pub fn once(&mut self, side: usize, program: &Path, run: &Run) -> Result<Row> {
        static REDACTION: LazyLock<Redaction> =
            LazyLock::new(|| Redaction::of_this_machine().with_environment());
        let mut result = self.0[side].perform(run, program)?.context("interrupted")?;
        REDACTION.apply_to_run(run, &mut result);
        let mut key = run.key();
        REDACTION.apply_to_key(&mut key);
        Ok(Row::new(key, run, result))
    }

    /// The side `first` goes first.
    pub fn both(&mut self, programs: &[PathBuf; 2], pair: &Pair, first: usize) -> Result<Sample> {
        let mut once = |side: usize| self.once(side, &programs[side], &pair[side]);
        let mut rows = [once(first)?, once(1 - first)?];
        rows.rotate_left(first);
        Ok(rows)
    }
}
