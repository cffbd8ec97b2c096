//! From a finished run to its line in the journal.

use anyhow::Result;

use super::{
    code::Guard, environment::machine_kind, judge::WRONG_KNOWN_ANSWER, progress::Progress,
};
use crate::{
    record::{Entry, Journal, MachineKind, Redaction, Run, RunResult},
    search::Status,
    sys::machine::host,
};

pub(super) struct Recorder<'a, Note> {
    journal: &'a mut Journal,
    progress: &'a mut Progress,
    /// Is given each entry once it is in the journal.
    note: Note,
    host: String,
    machine: MachineKind,
    redaction: Redaction,
    guard: Guard<'a>,
    /// Results of outside solvers, which wait until their code is known to be unchanged.
    unverified: Vec<Entry>,
}

impl<'a, Note: FnMut(Entry)> Recorder<'a, Note> {
    pub fn new(
        runs: &[Run<'a>],
        journal: &'a mut Journal,
        progress: &'a mut Progress,
        note: Note,
    ) -> Self {
        Self {
            journal,
            progress,
            note,
            host: host(),
            machine: machine_kind(),
            redaction: Redaction::of_this_machine().with_environment(),
            guard: Guard::new(runs),
            unverified: Vec::new(),
        }
    }

    pub fn record(&mut self, run: &Run, mut result: RunResult) -> Result<()> {
        self.warn(run, &result);
        self.redaction.apply_to_run(run, &mut result);
        let (host, machine) = (self.host.clone(), Some(self.machine.clone()));
        let entry = Entry { key: run.key(), host, machine, build: None, edition: 0, result };
        if run.solver.external.is_some() || run.solver.script.is_some() {
            self.unverified.push(entry);
        } else {
            self.append(entry)?;
        }
        if self.guard.is_due() { self.verify() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<()> {
        self.verify()?;
        self.journal.sync()
    }

    fn verify(&mut self) -> Result<()> {
        let entries = std::mem::take(&mut self.unverified);
        if !entries.is_empty() {
            self.guard.check()?;
        }
        entries.into_iter().try_for_each(|entry| self.append(entry))
    }

    fn append(&mut self, mut entry: Entry) -> Result<()> {
        self.journal.append(&mut entry)?;
        self.progress.count_run();
        (self.note)(entry);
        Ok(())
    }

    fn warn(&mut self, run: &Run, result: &RunResult) {
        let detail = result.detail.as_deref().unwrap_or("");
        match result.status {
            Status::BadInput => self.progress.warn(detail.to_owned()),
            status if status.is_fault() => {
                self.progress.warn(format!("{}: {status}: {detail}", run.key()))
            }
            Status::TimeLimit | Status::MemoryLimit if result.seconds.is_none() => {
                self.progress.warn(format!("{}: {detail}", run.instance.file))
            }
            Status::Solved if detail.starts_with(WRONG_KNOWN_ANSWER) => {
                self.progress.warn(format!("{}: {detail}", run.instance.name))
            }
            _ => {}
        }
    }
}
