//! The runner's side of a watchdog.

use std::{path::Path, process::Command, time::Duration};

use anyhow::{Context, Result};

use super::{Job, Observed};
use crate::{runner::role, sys::process::Helper};

const PATIENCE_STEP: Duration = Duration::from_millis(50);
/// A watchdog that is this late has been stopped by someone.
const OVERDUE: Duration = Duration::from_secs(60);

pub(in crate::runner) struct Watchdog(Helper);

/// No reply came: the batch was stopped, or the watchdog died.
pub(in crate::runner) struct WatchdogLost {
    pub killed: bool,
}

impl Watchdog {
    pub fn start(program: &Path) -> Result<Self> {
        (Helper::start(Command::new(program).arg(role::WATCHDOG)).map(Self))
            .with_context(|| format!("cannot start {}", program.display()))
    }

    /// Runs one job, unless `stopped` says to give up on it.
    pub fn run(
        &mut self,
        job: &Job,
        input: &[u8],
        stopped: impl Fn() -> bool,
    ) -> Result<Observed, WatchdogLost> {
        self.exchange(job, input, stopped).ok_or_else(|| WatchdogLost { killed: self.0.dismiss() })
    }

    fn exchange(
        &mut self,
        job: &Job,
        input: &[u8],
        stopped: impl Fn() -> bool,
    ) -> Option<Observed> {
        let order = [&serde_json::to_vec(job).ok()?[..], b"\n", input].concat();
        self.0.send(&order).ok()?;
        // Counted in steps and not by the clock, so that suspending the runner does not make it late.
        let mut waited = Duration::ZERO;
        loop {
            if let Some(reply) = self.0.reply_within(PATIENCE_STEP).ok()? {
                return serde_json::from_str(&reply).ok();
            }
            waited += PATIENCE_STEP;
            if waited > job.kill_after.saturating_add(OVERDUE) {
                self.0.kill().ok()?;
            } else if stopped() {
                return None;
            }
        }
    }
}
