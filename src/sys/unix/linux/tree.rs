//! Tracks a solver's process tree. The supervisor is a subreaper, so orphans stay its descendants
//! and none can escape.

use std::{io, os::unix::process::CommandExt, process::Command, time::Duration};

use rustix::process::{Pid, WaitOptions, getpid, set_child_subreaper, waitpid};

use super::descendants::{self, Waits, children, with_descendants};
use crate::sys::{Bytes, unix::process::kill_all};

/// Descendants that lose their parent become this process's children, not init's.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// Keeps the terminal's signals away from a helper, a child process such as the supervisor.
pub(crate) fn detach(helper: &mut Command) {
    helper.process_group(0);
}

/// Kills what a helper that has ended left behind: any child of this process but the `others`.
pub(crate) fn kill_orphans(_helper: Pid, others: &[Pid]) {
    loop {
        let mut orphans = children(getpid());
        orphans.retain(|child| !others.contains(child));
        if orphans.is_empty() {
            return;
        }
        kill_all(&with_descendants(orphans.clone()));
        for orphan in orphans {
            let _ = waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

#[derive(Default)]
pub(crate) struct ProcessTree {
    waits: Waits,
}

impl ProcessTree {
    /// The living processes of the tree, with parents before their children.
    pub fn members(&mut self) -> Vec<Pid> {
        with_descendants(children(getpid()))
    }

    /// Whether a member lives although the supervisor has no child left.
    pub fn has_orphans(&mut self) -> bool {
        false
    }

    /// The members' resident memory. Shared pages may count twice while the sum is within `above`.
    pub fn memory(&mut self, above: Bytes) -> Bytes {
        let members = descendants::descendants_with_own_memory();
        self.waits.update(&members);
        descendants::resident(&members, above)
    }

    /// How long the members waited for a core, up to the last time that memory was measured.
    pub fn waited(&self) -> Option<Duration> {
        self.waits.total()
    }

    /// The processor time of the members, with that of the children which they have reaped.
    pub fn cpu(&mut self) -> Duration {
        // Parents are read first, so a child that is reaped meanwhile is not counted twice.
        descendants::cpu_time(&self.members())
    }

    /// Always zero, since on Linux reaping accounts for all processor time.
    pub fn most_cpu_seen(&self) -> Duration {
        Duration::ZERO
    }
}
