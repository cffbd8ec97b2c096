//! From an experiment to a journal: corpora, the plan's runs, worker processes, limits, clusters.

pub(crate) mod batch;
pub(crate) mod code;
pub(crate) mod defaults;
mod edited_scripts;
pub(crate) mod environment;
pub(crate) mod experiment;
mod external;
pub(crate) mod folder;
pub(crate) mod growth;
mod judge;
pub(crate) mod merge;
pub(crate) mod paired;
mod process;
mod progress;
pub(crate) mod proofs;
mod recorder;
pub(crate) mod revisions;
pub(crate) mod slurm;
pub(crate) mod spot_check;
pub(crate) mod trial_pose;
#[cfg(feature = "tune")]
pub(crate) mod tune;
mod worker;
pub(crate) mod workload;

pub(crate) use environment::{checkout_of, choose_jobs, new_manifest};
pub(crate) use process::watchdog;
pub(crate) use worker::serve as serve_as_worker;

/// The first arguments by which the program is started again in another role.
pub(crate) mod role {
    pub const WORKER: &str = "__worker";
    pub const POSER: &str = "__poser";
    pub const WATCHDOG: &str = "__watchdog";
    pub const CLUSTER_TASK: &str = "__task";
    pub const CLUSTER_COLLECT: &str = "__collect";
}
