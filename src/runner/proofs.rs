//! Lets each domain's default solver prove the shortest lengths that a batch has left unknown.

use std::{
    collections::HashSet,
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::batch::Batch;
use crate::{
    domain::{Registry, Solver},
    input::Bytes,
    record::{Archive, Proof, Results, Run, RunKey, SolverRecord, Suite},
    search::{Clock, Limits},
    sys::{interrupt::Interrupt, program},
};

const EACH: Limits = Limits {
    time: Some(Duration::from_secs(5)),
    nodes: Some(1_000_000),
    memory: Some(Bytes::mib(1024)),
    clock: Clock::Wall,
};
/// No further proof is begun after this long.
const IN_ALL: Duration = Duration::from_secs(60);

fn puzzle(key: &RunKey) -> RunKey {
    RunKey {
        algorithm: String::new(),
        heuristic: String::new(),
        params: Default::default(),
        repeat: 0,
        ..key.clone()
    }
}

/// Tries each puzzle that has an answer but no known shortest, once. Tells whether it tried any.
pub(crate) fn prove_shortest(registry: &Registry, results: &Results) -> Result<bool> {
    let default_of =
        |name: &str| registry.domain(name).ok()?.info().default_solver.map(|solver| solver());
    let open =
        results.rows.iter().filter(|row| row.result.cost.is_some() && row.shortest.is_none());
    let mut open: HashSet<RunKey> = open.map(|row| puzzle(&row.key)).collect();
    let mut proofs = Proof::read_all(&results.folder)?;
    proofs.iter().for_each(|proof| _ = open.remove(&puzzle(&proof.key)));
    open.retain(|key| default_of(&key.domain).is_some());
    if open.is_empty() {
        return Ok(false);
    }
    eprintln!("looking for the shortest answers that are not known: {}", open.len());
    let (interrupt, archive, failed) =
        (Interrupt::listen()?, Archive::open(&results.folder)?, AtomicBool::new(false));
    let batch =
        Batch { registry, archive: &archive, program: program::own(), interrupt: &interrupt };
    let (mut slot, started) = (batch.slot(&failed)?, Instant::now());
    let runs = results
        .manifest
        .experiment
        .runs()
        .into_iter()
        .filter(|run| open.remove(&puzzle(&run.key())));
    for run in runs.take_while(|_| started.elapsed() < IN_ALL) {
        let Some(Solver { algorithm, heuristic, params, .. }) = default_of(&run.instance.domain)
        else {
            continue;
        };
        let solver = &SolverRecord {
            algorithm,
            heuristic,
            params,
            settings: Default::default(),
            external: None,
            script: None,
        };
        let suite = &Suite { limits: EACH, threads: 1, ..run.suite.clone() };
        let run = Run { suite, solver, repeat: 0, ..run };
        let Some(result) = slot.perform(&run, batch.program)? else { break };
        proofs.push(Proof { key: run.key(), result });
    }
    Proof::write_all(&results.folder, &proofs).map(|()| true)
}
