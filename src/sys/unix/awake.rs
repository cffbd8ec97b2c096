//! Inhibits system sleep while a batch runs.

use std::process::Stdio;

use super::{helper::Helper, kernel::sleep_inhibitors};

/// Keeps the machine from going to sleep by itself, until this is dropped or the process ends.
pub(crate) struct Awake(Vec<Helper>);

impl Awake {
    /// Does not wait for the system's answer, and says nothing if there is no way.
    pub fn keep() -> Self {
        // `cat` reads a pipe from this process, so it ends however this process does.
        let started = sleep_inhibitors()
            .into_iter()
            .flat_map(|mut inhibitor| Helper::start(inhibitor.arg("cat").stderr(Stdio::null())));
        Self(started.collect())
    }
}

impl Drop for Awake {
    fn drop(&mut self) {
        // One that still waits for the system's answer would hold up the exit.
        self.0.iter_mut().for_each(Helper::kill_group);
    }
}
