//! Doing runs, several at a time, until they are done or the batch is stopped.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use anyhow::{Error, Result, bail};

use super::{
    external::original::Original,
    judge::{job_for, judge},
    process::{End, Job, Observed, Watchdog, WatchdogLost},
    progress::Progress,
    recorder::Recorder,
    trial_pose::{self, TestedPoses},
    worker::Turn,
    workload::slots,
};
use crate::{
    domain::Registry,
    input::InputError,
    record::{Archive, Entry, Journal, Run, RunResult},
    search::Status,
    sys::{interrupt::Interrupt, process::Death},
};

/// A scheduler signals a job's processes one by one. This is how long ours may take to come.
const SIGNAL_LAG: Duration = Duration::from_millis(300);

/// The runs by the number of threads that each takes, with how many of them run at once.
fn phases<'a>(runs: &'a [Run], jobs: usize) -> impl Iterator<Item = (usize, Vec<&'a Run<'a>>)> {
    let mut by_threads: BTreeMap<usize, Vec<&Run>> = BTreeMap::new();
    for run in runs {
        by_threads.entry(run.suite.threads).or_default().push(run);
    }
    by_threads.into_iter().map(move |(threads, runs)| (slots(jobs, threads, runs.len()), runs))
}

/// Starts a process once more if something outside it may have decided how it ended: a suspension,
/// during which its own timers go on, or a kill or a failed start, as when memory is short. If the
/// same happens again, it is taken for the solver's doing.
fn twice_if_disturbed(
    mut take: impl FnMut(Turn) -> Result<Option<Observed>>,
) -> Result<Option<Observed>> {
    let first = take(Turn::First)?;
    let is_disturbed = first.as_ref().is_some_and(|Observed { end, was_suspended, .. }| {
        let was_killed =
            matches!(end, End::WatchdogKilled | End::Killed(Death { may_be_external: true, .. }));
        *was_suspended || was_killed || matches!(end, End::NotStarted(_))
    });
    if is_disturbed { take(Turn::Last) } else { Ok(first) }
}

/// What every run of a batch needs.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub registry: &'a Registry,
    pub archive: &'a Archive,
    /// The program that watchdogs and workers run.
    pub program: &'a Path,
    pub interrupt: &'a Interrupt,
}

impl Batch<'_> {
    /// Does the runs in order, `jobs` at a time, and appends each result. Those that an interrupt cuts
    /// off leave no trace.
    pub fn run(&self, runs: &[Run], jobs: usize, journal: &mut Journal) -> Result<()> {
        self.run_noting(runs, jobs, journal, &mut Progress::new(runs.len()), drop)
    }

    /// The same as a part of larger work: `note` is given each result once it is in the journal.
    pub(super) fn run_noting(
        &self,
        runs: &[Run],
        jobs: usize,
        journal: &mut Journal,
        progress: &mut Progress,
        note: impl FnMut(Entry) + Send,
    ) -> Result<()> {
        let (recorder, failed) =
            (Mutex::new(Recorder::new(runs, journal, progress, note)), AtomicBool::new(false));
        let record = |run, result| {
            recorder.lock().unwrap_or_else(PoisonError::into_inner).record(run, result)
        };
        let tested_poses = Arc::default();
        for (slots, runs) in phases(runs, jobs) {
            let next = AtomicUsize::new(0);
            let work = || {
                let mut slot =
                    Slot { tested_poses: Arc::clone(&tested_poses), ..self.slot(&failed)? };
                while let Some(&run) =
                    runs.get(next.fetch_add(1, SeqCst)).filter(|_| !slot.is_stopped())
                {
                    slot.perform(run, self.program)?
                        .map(|result| record(run, result))
                        .transpose()?;
                }
                Ok(())
            };
            let pool = rayon::ThreadPoolBuilder::new().num_threads(slots).build()?;
            let ends: Vec<Result<()>> =
                pool.broadcast(|_| work().inspect_err(|_| failed.store(true, SeqCst)));
            ends.into_iter().collect::<Result<()>>()?;
        }
        recorder.into_inner().unwrap_or_else(PoisonError::into_inner).finish()
    }

    /// One job slot. It stops when `failed` is set, or on an interrupt.
    pub fn slot<'a>(&'a self, failed: &'a AtomicBool) -> Result<Slot<'a>> {
        Ok(Slot {
            batch: self,
            failed,
            watchdog: Watchdog::start(self.program)?,
            tested_poses: Arc::default(),
        })
    }
}

pub(crate) struct Slot<'a> {
    pub(super) batch: &'a Batch<'a>,
    failed: &'a AtomicBool,
    watchdog: Watchdog,
    tested_poses: Arc<TestedPoses>,
}

impl Slot<'_> {
    fn is_stopped(&self) -> bool {
        self.failed.load(SeqCst) || self.batch.interrupt.received().is_some()
    }

    /// Poses, runs with the program `worker`, and checks. Gives `None` if the batch was stopped first.
    pub fn perform(&mut self, run: &Run, worker: &Path) -> Result<Option<RunResult>> {
        // A domain may be somebody's own, and its fault must not end the night.
        catch_unwind(AssertUnwindSafe(|| self.pose_and_run(run, worker))).unwrap_or_else(|_| {
            Ok(Some(RunResult::because(Status::Crashed, "posing or checking it panicked".into())))
        })
    }

    fn pose_and_run(&mut self, run: &Run, worker: &Path) -> Result<Option<RunResult>> {
        let (Batch { registry, archive, .. }, instance) = (*self.batch, run.instance);
        let domain = registry.domain(&instance.domain).map_err(Error::msg)?;
        let Some(digest) = instance.archived() else {
            return Ok(Some(RunResult::because(
                Status::BadInput,
                instance.unreadable.clone().unwrap_or_default(),
            )));
        };
        let source = archive.read(digest)?;
        if trial_pose::may_be_costly(&domain.info(), &source) && !self.tested_poses.has(run) {
            let (job, input) = trial_pose::job_for(run, &source)?;
            let Some(observed) = twice_if_disturbed(|_| self.watch(run, &job, &input))? else {
                return Ok(None);
            };
            match trial_pose::failure(&job, &observed) {
                None => self.tested_poses.add(run),
                failure => return Ok(failure),
            }
        }
        let posed = match domain.pose(&source, run.variant, run.seed) {
            Ok(posed) => posed,
            Err(error) => {
                let error = error.on_line(instance.line).in_file(&instance.file);
                return Ok(Some(RunResult::because(Status::BadInput, error.to_string())));
            }
        };
        let original = Original::of(run, domain, source)?;
        let observed = twice_if_disturbed(|turn| {
            let (mut job, mut input) = job_for(run, domain, &*posed, worker, turn)?;
            original.iter().for_each(|it| it.add_to(&mut job, &mut input));
            self.watch(run, &job, &input)
        })?;
        let Some(observed) = observed else { return Ok(None) };
        let mut result = judge(run, domain, &*posed, &observed);
        // A worker is not told which file its puzzle is from.
        if result.status == Status::BadInput {
            result.detail = result.detail.map(|cause| {
                InputError::new(cause).on_line(instance.line).in_file(&instance.file).to_string()
            });
        }
        Ok(Some(result))
    }

    /// Has the watchdog do a job. Gives `None` if the batch was stopped first.
    pub(super) fn watch(&mut self, run: &Run, job: &Job, input: &[u8]) -> Result<Option<Observed>> {
        let (failed, Batch { program, interrupt, .. }) = (self.failed, *self.batch);
        let reply =
            self.watchdog.run(job, input, || failed.load(SeqCst) || interrupt.received().is_some());
        let end = reply.as_ref().map(|observed| &observed.end);
        if matches!(end, Err(_) | Ok(End::Killed(Death { may_be_external: true, .. }))) {
            if !self.is_stopped() {
                std::thread::sleep(SIGNAL_LAG);
            }
            if self.is_stopped() {
                return Ok(None);
            }
        }
        let observed = match reply {
            Ok(observed) => observed,
            Err(WatchdogLost { killed: false }) => {
                bail!("cannot start the solver for {}", run.key())
            }
            Err(WatchdogLost { killed: true }) => Observed::nothing(End::WatchdogKilled),
        };
        if observed.watchdog_has_grown || observed.end == End::WatchdogKilled {
            self.watchdog = Watchdog::start(program)?;
        }
        Ok(Some(observed))
    }
}
