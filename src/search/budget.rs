//! The limits on a run's nodes, time and memory, and the counters of its work.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    input::{Bytes, describe_duration},
    sys::{clock, memory, process::own_cpu_time},
};

/// What one run may spend. `None` means no limit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// The time of the solver itself, by [`Self::clock`].
    #[serde(with = "optional_seconds", rename = "seconds")]
    pub time: Option<Duration>,
    /// The most that [`Counters::expanded`] may reach.
    pub nodes: Option<u64>,
    /// Resident memory of the whole process.
    #[serde(rename = "bytes")]
    pub memory: Option<Bytes>,
    /// The time that is limited, and that solvers are ranked by.
    #[serde(default, skip_serializing_if = "Clock::is_wall")]
    pub clock: Clock,
}

/// A way to tell how long a run took.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Clock {
    /// The time that passed.
    #[default]
    Wall,
    /// The processor time of the whole process and its children, which other work on the machine
    /// hardly changes.
    Cpu,
}

impl Clock {
    fn is_wall(&self) -> bool {
        *self == Self::Wall
    }

    pub(crate) fn name(self) -> &'static str {
        ["wall", "cpu"][self as usize]
    }
}

impl Limits {
    /// With this share of the time and the nodes.
    #[must_use]
    pub fn share(self, share: f64) -> Self {
        let nodes = self.nodes.map(|nodes| (nodes as f64 * share).ceil() as u64);
        Self { time: self.time.map(|time| time.mul_f64(share)), nodes, ..self }
    }

    /// These limits, with those of `fallback` where one is not set.
    pub(crate) fn or(self, fallback: Self) -> Self {
        Self {
            time: self.time.or(fallback.time),
            nodes: self.nodes.or(fallback.nodes),
            memory: self.memory.or(fallback.memory),
            clock: if self.clock.is_wall() { fallback.clock } else { self.clock },
        }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.time.map(|time| {
                describe_duration(time)
                    + if self.clock.is_wall() { "" } else { " of processor time" }
            }),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.memory.map(|bytes| bytes.to_string()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        out.write_str(&if parts.is_empty() { "no limits".into() } else { parts.join(", ") })
    }
}

mod optional_seconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    pub fn serialize<S: Serializer>(time: &Option<Duration>, out: S) -> Result<S::Ok, S::Error> {
        time.map(|time| time.as_secs_f64()).serialize(out)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Duration>, D::Error> {
        let seconds = Option::<f64>::deserialize(from)?;
        seconds.map(Duration::try_from_secs_f64).transpose().map_err(D::Error::custom)
    }
}

/// The work done so far. The meanings are the same for every algorithm.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counters {
    /// Units of work: in a search, the times that a state had its successors made.
    pub expanded: u64,
    /// Successors made, duplicates included.
    pub generated: u64,
    /// The most states held at one time.
    pub stored: u64,
}

/// A count that a component keeps for itself, from [`Budget::counter`].
/// Its clones share one value, so any thread may add to it.
#[derive(Debug, Clone, Default)]
pub struct Counter(Arc<AtomicU64>);

impl Counter {
    /// Raises the count.
    #[inline]
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Ordering::Relaxed);
    }

    /// The count so far.
    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}

/// What ended a run early.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// [`Limits::nodes`]
    Nodes,
    /// [`Limits::time`]
    Time,
    /// [`Limits::memory`]
    Memory,
    /// No limit: a component in another process has failed, and [`Budget::failure`] says how.
    Failed,
}

/// Why a component in another process can no longer answer.
#[derive(Debug)]
pub(crate) enum Halt {
    Limit(Stop),
    Failure(String),
}

/// The part of a [`Budget`] that another thread needs to hold a process to the run's limits.
#[derive(Clone)]
pub(crate) struct Watch {
    limits: Limits,
    started: Instant,
    cancelled: Option<Arc<AtomicBool>>,
    halted: Arc<OnceLock<Halt>>,
}

impl Watch {
    /// The limit that is passed, given the memory that the other process holds.
    pub fn passed_limit(&self, held: impl FnOnce() -> Option<Bytes>) -> Option<Stop> {
        let Limits { time, memory, clock, .. } = self.limits;
        let is_cancelled = self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        // Only a batch limits processor time, and its watchdog measures that of all processes.
        let is_late = clock.is_wall() && time.is_some_and(|it| clock::since(self.started) >= it);
        let total =
            || [memory::own_resident(), held()].iter().flatten().map(|it| it.0).sum::<u64>();
        match is_cancelled || is_late {
            true => Some(Stop::Time),
            false => memory.is_some_and(|limit| total() > limit.0).then_some(Stop::Memory),
        }
    }

    /// Ends the run at its next check. The first cause counts.
    pub fn halt(&self, cause: Halt) {
        let _ = self.halted.set(cause);
    }

    pub fn stop(&self) -> Option<Stop> {
        self.halted.get().map(Halt::stop)
    }

    /// Whether the run is a game's, whose screen no output may disturb.
    pub fn is_in_background(&self) -> bool {
        self.cancelled.is_some()
    }
}

impl Halt {
    fn stop(&self) -> Stop {
        match self {
            Self::Limit(stop) => *stop,
            Self::Failure(_) => Stop::Failed,
        }
    }
}

/// Counts a solver's work and tells it when to stop.
#[derive(Debug)]
pub struct Budget {
    limits: Limits,
    counters: Counters,
    own_counters: BTreeMap<&'static str, Counter>,
    search_counters: BTreeMap<&'static str, Counter>,
    halted: Arc<OnceLock<Halt>>,
    lower_bound: u64,
    answers: Vec<[f64; 2]>,
    started: Instant,
    /// The clock is read every `stride` expansions, adjusted so that cheap nodes do not pay for it
    /// and costly ones do not overrun.
    stride: u64,
    next_check: u64,
    clock_read: Duration,
    memory_read: Duration,
    cancelled: Option<Arc<AtomicBool>>,
}

/// The counter of the states that were dropped because a heuristic called them dead ends.
pub const DEAD_ENDS: &str = "dead_ends";

const CLOCK_INTERVAL: Duration = Duration::from_micros(500);
const MEMORY_INTERVAL: Duration = Duration::from_millis(5);
/// Smaller allocations are left to the periodic check.
const NOTABLE_ALLOCATION: Bytes = Bytes::mib(1);

impl Budget {
    /// Starts the clock.
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            counters: Counters::default(),
            own_counters: BTreeMap::new(),
            search_counters: BTreeMap::new(),
            halted: Arc::default(),
            lower_bound: 0,
            answers: Vec::new(),
            started: clock::now(),
            stride: 1,
            next_check: 0,
            clock_read: Duration::ZERO,
            memory_read: Duration::ZERO,
            cancelled: None,
        }
    }

    /// For a game's run in the background. Once the flag is set, the time is up.
    pub(crate) fn cancelled_by(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    /// Counts one unit of work. Call it before doing that work.
    ///
    /// # Errors
    /// A limit is reached; the unit is then not counted.
    #[inline(always)]
    pub fn expand(&mut self) -> Result<(), Stop> {
        if self.counters.expanded >= self.next_check {
            self.checkpoint()?;
        }
        self.counters.expanded += 1;
        Ok(())
    }

    #[cold]
    fn checkpoint(&mut self) -> Result<(), Stop> {
        if self.nodes_left() == 0 {
            return Err(Stop::Nodes);
        }
        let before = self.clock_read;
        self.check()?;
        let quick = self.clock_read - before < CLOCK_INTERVAL;
        self.stride = if quick { self.stride * 2 } else { self.stride / 4 }.clamp(1, 1024);
        self.next_check = self.counters.expanded + self.stride.min(self.nodes_left());
        Ok(())
    }

    /// Counts work that was done in bulk, within [`Self::nodes_left`].
    pub fn count_expanded(&mut self, units: u64) {
        self.counters.expanded += units;
    }

    /// The units of work that the node limit still allows.
    pub fn nodes_left(&self) -> u64 {
        self.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.counters.expanded)
    }

    /// Looks at time and memory without counting work, for long stretches of preparation.
    ///
    /// # Errors
    /// One of them has run out.
    pub fn check(&mut self) -> Result<(), Stop> {
        self.halted().map_or(Ok(()), Err)?;
        self.clock_read = self.elapsed();
        let is_cancelled = self.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed));
        let used = if self.limits.clock.is_wall() { self.clock_read } else { own_cpu_time() };
        if is_cancelled || self.limits.time.is_some_and(|limit| used >= limit) {
            return Err(Stop::Time);
        }
        if self.clock_read - self.memory_read < MEMORY_INTERVAL {
            return Ok(());
        }
        self.memory_read = self.clock_read;
        self.room_for(Bytes(0))
    }

    /// [`Self::check`] for a loop of cheap steps, given the number of this one.
    pub fn check_now_and_then(&mut self, step: usize) -> Result<(), Stop> {
        if step % 4096 == 4095 { self.check() } else { Ok(()) }
    }

    /// Asks before a large allocation.
    ///
    /// # Errors
    /// It would take the process past its memory limit.
    pub fn reserve(&self, more: Bytes) -> Result<(), Stop> {
        if more < NOTABLE_ALLOCATION { Ok(()) } else { self.room_for(more) }
    }

    fn room_for(&self, more: Bytes) -> Result<(), Stop> {
        let exceeded = self.limits.memory.is_some_and(|limit| {
            memory::own_resident().map_or(0, |held| held.0).saturating_add(more.0) > limit.0
        });
        if exceeded { Err(Stop::Memory) } else { Ok(()) }
    }

    /// Adds to [`Counters::generated`].
    #[inline(always)]
    pub fn count_generated(&mut self, successors: usize) {
        self.counters.generated += successors as u64;
    }

    /// Raises [`Counters::stored`] to `states`.
    #[inline(always)]
    pub fn note_stored(&mut self, states: usize) {
        self.counters.stored = self.counters.stored.max(states as u64);
    }

    /// A counter that becomes the column `name` of `runs.csv`, however the run ends. Ask for it once,
    /// outside the inner loop. A run fails if `name` is that of another column.
    pub fn counter(&mut self, name: &'static str) -> Counter {
        self.own_counters.entry(name).or_default().clone()
    }

    /// One that all searches share. A component's own counter of that name takes its column.
    pub(super) fn search_counter(&mut self, name: &'static str) -> Counter {
        self.search_counters.entry(name).or_default().clone()
    }

    pub(crate) fn has_dropped_dead_ends(&self) -> bool {
        self.search_counters.get(DEAD_ENDS).is_some_and(|counter| counter.get() > 0)
    }

    pub(crate) fn own_counters(&self) -> BTreeMap<&'static str, u64> {
        let all = self.search_counters.iter().chain(&self.own_counters);
        all.map(|(name, counter)| (*name, counter.get())).collect()
    }

    pub(crate) fn watch(&self) -> Watch {
        let (cancelled, halted) = (self.cancelled.clone(), self.halted.clone());
        Watch { limits: self.limits, started: self.started, cancelled, halted }
    }

    /// What has stopped a component in another process. Nothing that the run found since counts.
    pub fn halted(&self) -> Option<Stop> {
        self.halted.get().map(Halt::stop)
    }

    /// The message that goes with [`Stop::Failed`].
    pub fn failure(&self) -> Option<&str> {
        match self.halted.get()? {
            Halt::Failure(message) => Some(message),
            Halt::Limit(_) => None,
        }
    }

    /// The limits in force.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Does a part of the run under lower limits, which count from the start of the whole run.
    pub fn within<R>(&mut self, limits: Limits, work: impl FnOnce(&mut Self) -> R) -> R {
        let whole = std::mem::replace(&mut self.limits, limits);
        self.next_check = 0;
        let result = work(self);
        (self.limits, self.next_check) = (whole, 0);
        result
    }

    /// Notes that no answer is shorter than this, if the heuristic is admissible.
    #[inline]
    pub fn raise_lower_bound(&mut self, moves: u64) {
        self.lower_bound = self.lower_bound.max(moves);
    }

    /// The highest bound that was noted.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// Notes an answer that is shorter than all before it.
    pub fn note_answer(&mut self, moves: usize) {
        self.answers.push([self.counters.expanded as f64, moves as f64]);
    }

    /// The nodes and the length of each answer that was noted.
    pub fn answers(&self) -> &[[f64; 2]] {
        &self.answers
    }

    /// The work so far.
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// The time since the budget was made.
    pub fn elapsed(&self) -> Duration {
        clock::since(self.started)
    }
}
