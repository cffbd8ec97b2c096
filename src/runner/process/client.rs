//! The runner's side of a warden.

use std::{
    io::{BufRead, BufReader, Write},
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result};
use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{Pid, Signal, WaitOptions, getpid, kill_process, waitpid},
};

use super::{Job, Observed, family};
use crate::runner::role;

/// This process's wardens. Any other child of it is the orphan of one that was killed.
static ON_DUTY: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

const PATIENCE_STEP: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
/// A warden that is this late has been stopped by someone.
const OVERDUE: Duration = Duration::from_secs(60);

pub(in crate::runner) struct Warden {
    child: Child,
    replies: BufReader<ChildStdout>,
}

/// No reply came: the batch was stopped, or the warden died.
pub(in crate::runner) struct WardenLost {
    pub killed: bool,
}

impl Warden {
    pub fn start(program: &Path) -> Result<Self> {
        let mut on_duty = ON_DUTY.lock().unwrap_or_else(PoisonError::into_inner);
        let mut command = Command::new(program);
        // In a group of its own, so that Ctrl-C reaches the runner alone.
        command.arg(role::WARDEN).process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child =
            command.spawn().with_context(|| format!("cannot start {}", program.display()))?;
        on_duty.push(Pid::from_child(&child));
        let replies = BufReader::new(child.stdout.take().context("no pipe from the warden")?);
        Ok(Self { child, replies })
    }

    /// Runs one job, unless `stopped` says to give up on it.
    pub fn run(
        &mut self,
        job: &Job,
        input: &[u8],
        stopped: impl Fn() -> bool,
    ) -> Result<Observed, WardenLost> {
        self.exchange(job, input, stopped).ok_or_else(|| WardenLost { killed: self.dismiss() })
    }

    fn exchange(
        &mut self,
        job: &Job,
        input: &[u8],
        stopped: impl Fn() -> bool,
    ) -> Option<Observed> {
        let order = [&serde_json::to_vec(job).ok()?[..], b"\n", input].concat();
        self.child.stdin.as_mut()?.write_all(&order).ok()?;
        // Counted in steps and not by the clock, so that suspending the runner does not make it late.
        let mut waited = Duration::ZERO;
        while poll(&mut [PollFd::new(self.replies.get_ref(), PollFlags::IN)], Some(&PATIENCE_STEP))
            != Ok(1)
        {
            waited += Duration::try_from(PATIENCE_STEP).ok()?;
            if waited > job.kill_after.saturating_add(OVERDUE) {
                self.child.kill().ok()?;
            } else if stopped() {
                return None;
            }
        }
        let mut reply = String::new();
        self.replies.read_line(&mut reply).ok()?;
        serde_json::from_str(&reply).ok()
    }

    /// Lets the warden clean up and end, or cleans up after it. Tells whether it died unnaturally.
    fn dismiss(&mut self) -> bool {
        let Some(orders) = self.child.stdin.take() else { return false };
        drop(orders);
        let _ = kill_process(Pid::from_child(&self.child), Signal::CONT);
        let _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        let killed =
            self.child.wait().is_ok_and(|status| status.code().is_none_or(|code| code == 0));
        let mut on_duty = ON_DUTY.lock().unwrap_or_else(PoisonError::into_inner);
        on_duty.retain(|&warden| warden != Pid::from_child(&self.child));
        loop {
            let mut orphans = family::children(getpid());
            orphans.retain(|child| !on_duty.contains(child));
            if orphans.is_empty() {
                return killed;
            }
            family::kill_all(&family::with_descendants(orphans.clone()));
            for orphan in orphans {
                let _ = waitpid(Some(orphan), WaitOptions::empty());
            }
        }
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.dismiss();
    }
}
