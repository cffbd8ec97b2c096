//! What is stored in a results folder. The manifest, the archive and the journal are the record;
//! everything else is made from them.

mod archive;
mod busy;
mod chosen;
pub(crate) mod columns;
mod current;
mod entry;
mod experiment;
mod external;
mod files;
mod gate_settings;
mod growth;
mod history;
mod journal;
mod loss;
mod manifest;
mod paired_runs;
mod plan;
mod proofs;
mod redaction;
mod results;
mod row;
mod run;
pub(crate) mod runs_csv;
mod script;
mod series;
mod spelling;

pub(crate) use crate::input::Digest;
pub(crate) use archive::{Archive, ArchiveBuilder};
pub(crate) use chosen::Chosen;
pub(crate) use current::Current;
pub(crate) use entry::{BuildId, Entry};
pub(crate) use experiment::{
    Experiment, Features, InstanceId, InstanceRecord, SolverRecord, Suite,
};
pub(crate) use external::{External, Filing, Moves, Sources};
pub(crate) use files::{ARCHIVE, JOURNAL, MANIFEST, RUNS_CSV, csv_bytes, write_atomically};
pub(crate) use gate_settings::{GateSettings, parse_percentage};
pub(crate) use history::{NIGHT, nights_in};
pub(crate) use journal::Journal;
pub(crate) use loss::require_journal;
pub(crate) use manifest::{Build, Checkout, Machine, MachineKind, Manifest, Shard};
#[cfg(test)]
pub(crate) use paired_runs::Instructions;
pub(crate) use paired_runs::{Count, Counted, PairedRuns, Profile, Uncounted};
pub(crate) use plan::Run;
pub(crate) use proofs::{PROOFS, Proof};
pub(crate) use redaction::Redaction;
pub(crate) use results::Results;
pub(crate) use row::{Row, Sample};
pub(crate) use run::{RunKey, RunResult};
pub(crate) use script::SharedScript;
pub(crate) use spelling::Resolved;

pub(crate) use crate::sys::StoredPath;
