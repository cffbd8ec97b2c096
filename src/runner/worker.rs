//! The process that does one run of a built-in solver.
//!
//! Its standard input is a line of JSON and then the puzzle; its standard output is a line of JSON.
//! `compare --builds` speaks this protocol to other builds; `docs/architecture.md` describes it.

use std::io::{self, Read, Write};

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    domain::{Attempt, Registry, Solver, Task},
    input::Bytes,
    record::{Run, RunResult, columns::is_own_column},
    search::{Budget, Limits, Params, Status},
    sys::{clock, memory, process::end_with_parent, program::take_standard_output},
};

/// Raised only for a change that an older worker would misread. A new optional field needs none.
const PROTOCOL: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Request {
    /// Releases before 0.2 speak version 1 without saying so.
    #[serde(default)]
    protocol: u32,
    domain: String,
    variant: Params,
    solver: Solver,
    seed: u64,
    threads: usize,
    limits: Limits,
    truth: Option<String>,
    /// Other builds, which `compare --builds` drives, may neither send nor know it.
    #[serde(default)]
    turn: Turn,
}

/// A run that a suspension has disturbed is done once more.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Turn {
    #[default]
    First,
    /// This one counts whatever happens, so its clock leaves out suspensions, at the price of a thread.
    Last,
}

/// What a worker is to read.
pub(super) fn input_for(
    run: &Run,
    puzzle: &[u8],
    truth: Option<String>,
    turn: Turn,
) -> Result<Vec<u8>> {
    let mut solver = Solver::new(&run.solver.algorithm, Some(&run.solver.heuristic));
    solver.params = run.solver.params.clone();
    solver.script = run.solver.script.as_ref().map(|shared| shared.script.clone());
    let request = Request {
        protocol: PROTOCOL,
        domain: run.instance.domain.clone(),
        variant: run.variant.clone(),
        solver,
        seed: run.seed,
        threads: run.suite.threads,
        limits: run.suite.limits,
        truth,
        turn,
    };
    Ok([&serde_json::to_vec(&request)?[..], b"\n", puzzle].concat())
}

pub(crate) fn serve(registry: &Registry) -> Result<()> {
    end_with_parent()?;
    // Whatever a solver prints goes to standard error, and cannot garble the reply.
    let mut reply = take_standard_output()?;
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let end = input.iter().position(|&byte| byte == b'\n').context("no request")?;
    let Request { protocol, domain, variant, solver, seed, threads, limits, truth, turn } =
        serde_json::from_slice(&input[..end])?;
    ensure!(
        protocol <= PROTOCOL,
        "the request has protocol version {protocol}; this build knows {PROTOCOL}"
    );
    let domain = registry.domain(&domain).map_err(Error::msg)?;
    let task = Task { puzzle: &input[end + 1..], variant, solver, seed, threads, truth };
    if turn == Turn::Last {
        clock::leave_out_suspensions()?;
    }
    let held = memory::own_data();
    let mut budget = Budget::new(limits);
    let result = match domain.attempt(&task, &mut budget) {
        // A script's memory is in another process, which only the watchdog measures.
        Ok(attempt) if task.solver.script.is_some() => {
            RunResult { peak_bytes: None, ..measured(attempt, &budget, None) }
        }
        Ok(attempt) => measured(attempt, &budget, held),
        Err(error) => RunResult::because(Status::BadInput, error.to_string()),
    };
    for name in budget.own_counters().into_keys() {
        let is_metric = domain.info().metrics.iter().any(|metric| metric.name == name);
        ensure!(
            !is_metric && !is_own_column(name),
            "the counter `{name}` has another column's name"
        );
    }
    Ok(reply.write_all(&serde_json::to_vec(&result)?)?)
}

fn measured(attempt: Attempt, budget: &Budget, held_before: Option<Bytes>) -> RunResult {
    let counters = budget.counters();
    RunResult {
        seconds: Some(budget.elapsed().as_secs_f64()),
        optimal: Some(attempt.optimal),
        unconfirmed: attempt.unconfirmed,
        expanded: Some(counters.expanded),
        generated: Some(counters.generated),
        stored: Some(counters.stored),
        peak_bytes: memory::own_peak().map(|bytes| bytes.0),
        solver_bytes: held_before.and_then(memory::own_peak_above).map(|bytes| bytes.0),
        metrics: attempt.metrics.into_iter().filter(|(_, value)| value.is_finite()).collect(),
        curves: attempt.curves,
        detail: attempt.detail,
        answer: attempt.answer,
        ..RunResult::new(attempt.status)
    }
}
