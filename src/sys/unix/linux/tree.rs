//! Who belongs to a family. Orphans are handed to the supervisor, so none can slip away, and every
//! descendant of the supervisor belongs to its one family.

use std::{io, os::unix::process::CommandExt, process::Command, time::Duration};

use rustix::process::{Pid, WaitOptions, getpid, set_child_subreaper, waitpid};

use super::descendants::{self, Waits, children, with_descendants};
use crate::sys::{Bytes, unix::process::kill_all};

/// Descendants that lose their parent become this process's children, not init's.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// Keeps the terminal's signals away from a helper.
pub(crate) fn set_apart(helper: &mut Command) {
    helper.process_group(0);
}

/// Kills what a helper that has ended left behind: any child of this process but the `others`.
pub(crate) fn sweep_after(_helper: Pid, others: &[Pid]) {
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
pub(crate) struct Kin {
    waits: Waits,
}

impl Kin {
    /// Parents come before their children.
    pub fn members(&mut self) -> Vec<Pid> {
        with_descendants(children(getpid()))
    }

    /// Whether a member lives although the supervisor has no child left.
    pub fn has_strays(&mut self) -> bool {
        false
    }

    /// What the members hold. It is exact if that decides whether they are `above` some amount.
    pub fn memory(&mut self, above: Bytes) -> Bytes {
        let members = descendants::descendants_with_own_memory();
        self.waits.update(&members);
        descendants::resident(&members, above)
    }

    /// For a core, up to the last time that memory was measured.
    pub fn waited(&self) -> Option<Duration> {
        self.waits.total()
    }

    /// The processor time of the members, with that of the children which they have reaped.
    pub fn cpu(&mut self) -> Duration {
        // Parents are read first, so a child that is reaped meanwhile is not counted twice.
        descendants::cpu_time(&self.members())
    }

    /// Reaping tells all of it here, so none is kept.
    pub fn most_cpu_seen(&self) -> Duration {
        Duration::ZERO
    }
}
