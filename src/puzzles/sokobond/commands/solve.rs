//! `sokobond solve`: a proof if the limits allow one, and otherwise the best answer that they do.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::input::{RuleFlags, read_level};
use crate::{
    command::{Exit, SolverFlags, up_to},
    domain::{Attempt, Domain, Posed, Task},
    input::InputError,
    puzzles::sokobond::{
        level::Level,
        rules::read_moves,
        solve::{LOWER_BOUND, finding_short, proving_shortest},
    },
    search::{Budget, Status},
};

/// The share of the time and the nodes that goes on a proof. The rest goes on finding an answer.
const SHARE_FOR_PROOF: f64 = 0.8;

#[derive(Args)]
#[command(
    after_help = "Example:\n  puzzlebench sokobond solve level.txt --algorithm astar --heuristic manhattan"
)]
pub(crate) struct Arguments {
    /// A level in any of the four formats, or - for standard input
    file: PathBuf,
    /// Settle for a short answer without a proof, which is much quicker on hard levels
    #[arg(long)]
    any: bool,
    /// Threads for batch-astar, the default algorithm
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = up_to(256))]
    threads: usize,
    #[command(flatten)]
    flags: SolverFlags,
    #[command(flatten)]
    rules: RuleFlags,
}

pub(super) fn run(domain: &dyn Domain, arguments: &Arguments) -> Result<Exit> {
    let Arguments { file, any, threads, flags, rules } = arguments;
    let level = rules.apply(read_level(file)?);
    let puzzle = level.puzzle();
    let solver = flags.solver(domain, if *any { finding_short() } else { proving_shortest() })?;
    let task = Task { threads: *threads, variant: level.variant(), ..Task::new(&puzzle, solver) };
    let is_default = !any && flags.algorithm.is_none() && flags.heuristic.is_none();
    let result = match is_default {
        true => flags.solve_with(domain, &task, |budget| prove_or_find(domain, &task, budget))?,
        false => flags.solve(domain, &task)?,
    };
    let Attempt { status, answer, optimal, unconfirmed, metrics, .. } = &result.attempt;
    let answer = answer.as_deref().filter(|_| *status != Status::Invalid);
    let contested =
        answer.and_then(|it| read_moves(it).ok()).map(|moves| level.contested_moves(&moves));
    let lower_bound = match answer {
        Some(moves) if *optimal && !unconfirmed => Some(moves.len() as u64),
        _ => metrics.get(LOWER_BOUND.name()).map(|&bound| bound as u64),
    };
    let proof = match optimal {
        true if *unconfirmed => "shortest only if the heuristic is admissible, as it claims",
        true => "proved shortest",
        false => "not proved shortest",
    };
    let mut lines = Vec::from_iter(
        answer.into_iter().flat_map(|it| [it.into(), format!("{} moves, {proof}", it.len())]),
    );
    lines.extend(
        lower_bound
            .filter(|_| !optimal)
            .map(|bound| format!("no answer has fewer than {bound} moves")),
    );
    lines.extend(contested.as_deref().and_then(|moves| about_contests(&level, moves)));
    let fields = json!({
        "solution": answer, "cost": answer.map(str::len), "optimal": optimal, "lower_bound": lower_bound,
        "contests": level.contests.to_string(), "contested_moves": contested,
    });
    result.print(flags.json, fields, &lines)
}

/// If a limit stops the proof, the status is that limit, with any answer that the rest of it finds.
fn prove_or_find(
    domain: &dyn Domain,
    task: &Task,
    budget: &mut Budget,
) -> Result<Attempt, InputError> {
    let proof =
        budget.within(budget.limits().share(SHARE_FOR_PROOF), |budget| domain.run(task, budget))?;
    if !matches!(proof.status, Status::NodeLimit | Status::TimeLimit | Status::MemoryLimit) {
        return Ok(proof);
    }
    let (mut solver, mut limits) = (finding_short(), budget.limits());
    solver.params.insert("proving", "0".into());
    solver.params.insert("enough", "0".into());
    if proof.status == Status::MemoryLimit {
        let nodes = (budget.counters().expanded as f64 / SHARE_FOR_PROOF) as u64;
        limits.nodes = Some(nodes.min(limits.nodes.unwrap_or(u64::MAX)));
    }
    let found =
        budget.within(limits, |budget| domain.run(&Task { solver, ..task.clone() }, budget))?;
    let is_settled = found.optimal || matches!(found.status, Status::Unsolvable | Status::Invalid);
    Ok(if is_settled { found } else { Attempt { answer: found.answer, ..proof } })
}

/// Says which moves depend on the rule for contested bonds, if any do.
pub(super) fn about_contests(level: &Level, contested: &[usize]) -> Option<String> {
    let numbers = Vec::from_iter(contested.iter().map(usize::to_string)).join(", ");
    let moves = if contested.len() == 1 { "move" } else { "moves" };
    (!contested.is_empty()).then(|| {
        format!("a bond is contested after {moves} {numbers}; the rule `{}` settles it, and the game may differ", level.contests)
    })
}
