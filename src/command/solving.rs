//! What every `solve` shares: choosing the solver, and printing how it went.

use std::collections::BTreeMap;

use anyhow::{Context, Error, Result, ensure};
use clap::Args;
use serde_json::{Value, json};

use super::{options::LimitFlags, printing::print};
use crate::{
    domain::{Attempt, Domain, Exit, NO_HEURISTIC, Posed, Setup, Solver, Task},
    input::InputError,
    search::{Budget, Counters, Status, Stop},
    sys::memory,
};

// Not a plain doc comment, for the same reason as on `LimitFlags`.
#[doc = concat!("The flags of a `solve` command: the solver, its settings, its limits and `--json`.")]
#[derive(Args)]
pub struct SolverFlags {
    /// See `puzzlebench list` [default: the best one]
    #[arg(long, value_name = "NAME")]
    pub algorithm: Option<String>,
    /// See `puzzlebench list`, or give a Python file [default: the best one]
    #[arg(long, value_name = "NAME")]
    pub heuristic: Option<String>,
    /// A setting of the algorithm or the heuristic, such as weight=1.5 (may repeat)
    #[arg(long, value_name = "NAME=VALUE")]
    param: Vec<String>,
    /// The limits.
    #[command(flatten)]
    pub limits: LimitFlags,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

impl SolverFlags {
    /// The solver that the flags choose, with `best` as the default. Another algorithm inherits its
    /// heuristic, but none of its settings.
    pub fn solver(&self, domain: &dyn Domain, mut best: Solver) -> Result<Solver> {
        if let Some(name) = self.algorithm.as_ref().filter(|name| **name != best.algorithm) {
            best = Solver::new(name, Some(&best.heuristic));
        }
        let catalog = domain.catalog();
        let algorithm = catalog.algorithm(&best.algorithm).map_err(Error::msg)?;
        if let Some(name) = self.heuristic.as_ref().filter(|name| *name != NO_HEURISTIC) {
            best = domain.with_heuristic_named(best, name).map_err(Error::msg)?;
            if !algorithm.uses_heuristic {
                eprintln!("warning: {} uses no heuristic", algorithm.name);
            }
        } else {
            ensure!(
                self.heuristic.is_none() || !algorithm.uses_heuristic,
                "{} needs a heuristic",
                algorithm.name
            );
        }
        if !algorithm.uses_heuristic {
            (best.heuristic, best.script) = (NO_HEURISTIC.into(), None);
        }
        let catalog = catalog.with(best.script.iter().map(|script| script.info()));
        let offered = catalog.settings_of(&algorithm, &best.heuristic);
        for setting in &self.param {
            let (name, value) = setting
                .split_once('=')
                .with_context(|| format!("`{setting}` is not NAME=VALUE"))?;
            offered.choose(&mut best.params, name, value).map_err(Error::msg)?;
        }
        Ok(best)
    }

    /// Poses the task's puzzle, solves it, and checks the answer.
    pub fn solve(&self, domain: &dyn Domain, task: &Task) -> Result<SolveResult, InputError> {
        self.solve_with(domain, task, |budget| domain.run(task, budget))
    }

    /// The same for a command that does more than one run on the budget.
    pub fn solve_with(
        &self,
        domain: &dyn Domain,
        task: &Task,
        run: impl FnOnce(&mut Budget) -> Result<Attempt, InputError>,
    ) -> Result<SolveResult, InputError> {
        let Task { solver, variant, threads, .. } = task;
        let (algorithm, params) = (&solver.algorithm, &solver.params);
        let setup = Setup { algorithm, params, threads: *threads, variant, is_folder: false };
        domain.ignored_settings(&setup).iter().for_each(|setting| eprintln!("warning: {setting}"));
        let mut budget = Budget::new(self.limits.for_one_solver());
        Ok(SolveResult::new(run(&mut budget)?, solver, &budget))
    }
}

/// A checked attempt, with the time and the nodes that it took.
pub struct SolveResult {
    /// The solver's result, after the check.
    pub attempt: Attempt,
    solver: Solver,
    counters: Counters,
    own_counters: BTreeMap<&'static str, u64>,
    seconds: f64,
}

impl SolveResult {
    /// Checks the attempt of a solver that the command called itself, on input that it had decoded.
    pub fn checked(posed: &dyn Posed, attempt: Attempt, solver: &Solver, budget: &Budget) -> Self {
        let unchecked = Self::new(attempt, solver, budget);
        Self { attempt: posed.judge(unchecked.attempt).attempt, ..unchecked }
    }

    fn new(attempt: Attempt, solver: &Solver, budget: &Budget) -> Self {
        Self {
            attempt: attempt.unless_halted(budget),
            solver: solver.clone(),
            counters: budget.counters(),
            own_counters: budget.own_counters(),
            seconds: budget.elapsed().as_secs_f64(),
        }
    }

    /// For a command that a limit stopped before its solver could start.
    pub fn stopped_reading(stop: Stop, solver: &Solver, budget: &Budget) -> Self {
        let detail = Some("the input was still being read".into());
        Self::new(Attempt { detail, ..Attempt::ended(stop.into()) }, solver, budget)
    }

    /// Prints the puzzle's own `fields` as JSON or its own `lines` as text, with the common figures.
    pub fn print(&self, as_json: bool, fields: Value, lines: &[String]) -> Result<Exit> {
        print(self.describe(as_json, fields, lines)).map(|()| self.exit())
    }

    /// `Done` if it is solved.
    pub fn exit(&self) -> Exit {
        Exit::done_if(self.attempt.status == Status::Solved)
    }

    /// What [`Self::print`] prints. As text, the first line is the status.
    pub fn describe(&self, as_json: bool, mut fields: Value, lines: &[String]) -> String {
        let (Attempt { status, detail, unconfirmed, .. }, Counters { expanded, generated, stored }) =
            (&self.attempt, self.counters);
        let (Solver { algorithm, heuristic, params, .. }, seconds) = (&self.solver, self.seconds);
        if as_json {
            let common = json!({
                "status": status, "detail": detail, "algorithm": algorithm, "heuristic": heuristic,
                "params": params.to_string(), "seconds": seconds, "expanded": expanded, "generated": generated,
                "stored": stored, "peak_bytes": memory::own_peak(), "counters": self.own_counters,
                "unconfirmed": unconfirmed,
            });
            for (name, value) in common.as_object().into_iter().flatten() {
                fields[name] = value.clone();
            }
            fields.to_string()
        } else {
            let reason = detail.as_ref().map(|detail| format!(": {detail}")).unwrap_or_default();
            let solver = format!(
                "{algorithm} {} {params}",
                if heuristic == NO_HEURISTIC { "" } else { heuristic }
            );
            let solver = solver.split_whitespace().collect::<Vec<_>>().join(" ");
            let own = self.own_counters.iter().map(|(name, count)| format!("{count} {name}, "));
            let own: String = own.collect();
            let work =
                format!("{solver}: {expanded} expanded, {stored} stored, {own}{seconds:.3} s");
            [&[format!("{status}{reason}")], lines, &[work]].concat().join("\n")
        }
    }
}
