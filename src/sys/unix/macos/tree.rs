//! Tracks a solver's process tree: the processes in the supervisor's session, those that were seen
//! in the tree before, and their descendants.

use std::{
    collections::HashMap, io, os::unix::process::CommandExt, process::Command, time::Duration,
};

use rustix::process::{Pid, getpid, setsid};

use super::libproc::{self, Ticks};
use crate::sys::{Bytes, unix::process::kill_all};

/// Does nothing, as macOS has no subreaper. Orphans stay in the session, though.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

/// Gives a helper a session of its own, which the terminal's signals do not reach.
pub(crate) fn detach(helper: &mut Command) {
    // SAFETY: between fork and exec this makes one system call, and allocates nothing.
    unsafe { helper.pre_exec(|| Ok(setsid().map(drop)?)) };
}

/// Kills what a helper that has ended left in its session.
pub(crate) fn kill_orphans(helper: Pid, _others: &[Pid]) {
    let mut tree = ProcessTree { session: helper, ..ProcessTree::default() };
    while tree.has_orphans() {
        kill_all(&tree.members());
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub(crate) struct ProcessTree {
    session: Pid,
    /// The members at the last look, and when each began.
    known: HashMap<Pid, Ticks>,
    /// The most processor time that the members had together at one look.
    most_cpu: Duration,
}

impl Default for ProcessTree {
    fn default() -> Self {
        Self { session: getpid(), known: HashMap::new(), most_cpu: Duration::ZERO }
    }
}

impl ProcessTree {
    /// The living processes of the tree, with parents before their children.
    pub fn members(&mut self) -> Vec<Pid> {
        let started = |process| libproc::read(process).map(|reading| reading.started);
        let mut waiting = libproc::session_of(self.session);
        let earlier = self.known.drain().filter(|&(process, then)| started(process) == Some(then));
        waiting.extend(earlier.map(|(process, _)| process));
        while let Some(process) = waiting.pop() {
            if started(process).is_some_and(|time| self.known.insert(process, time).is_none()) {
                waiting.extend(libproc::children(process));
            }
        }
        let mut members = Vec::from_iter(self.known.keys().copied());
        members.sort_by_key(|process| self.known[process]);
        members
    }

    /// Whether a member lives although the supervisor has no child left.
    pub fn has_orphans(&mut self) -> bool {
        !self.members().is_empty()
    }

    fn look(&mut self) -> (Bytes, Duration) {
        // Parents are read first, so a child that is reaped meanwhile is not counted twice.
        let readings = Vec::from_iter(self.members().into_iter().filter_map(libproc::read));
        let cpu = readings.iter().map(|reading| Duration::from(reading.cpu)).sum();
        self.most_cpu = self.most_cpu.max(cpu);
        (Bytes(readings.iter().map(|reading| reading.footprint.0).sum()), cpu)
    }

    pub fn memory(&mut self, _above: Bytes) -> Bytes {
        self.look().0
    }

    pub fn waited(&self) -> Option<Duration> {
        None
    }

    /// The processor time of the members, with that of the children which they have reaped.
    pub fn cpu(&mut self) -> Duration {
        self.look().1
    }

    /// An orphan takes its time with it when it ends, so this may be more than reaping tells.
    pub fn most_cpu_seen(&self) -> Duration {
        self.most_cpu
    }
}
