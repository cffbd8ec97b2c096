use std::path::PathBuf;

use anyhow::{Error, Result};
use clap::Args;
use serde_json::{Value, json};

use super::input::{RuleFlags, read_level};
use crate::{
    command::{Exit, LimitFlags, print},
    domain::{Domain, Solver},
    puzzles::sokobond::{
        analyse::{Analysis, Example, INFO, Verdict, analyse},
        format,
        level::Level,
        rules::read_moves,
        solvers::Sokobond,
    },
    search::{Budget, Estimate, Status},
};

#[derive(Args)]
#[command(
    after_help = "Example:\n  puzzlebench sokobond analyse level.txt --heuristic manhattan --heuristic reach"
)]
pub(crate) struct Arguments {
    /// A level in any of the four formats, or - for standard input
    file: PathBuf,
    /// See `puzzlebench list`, or give a Python file (may repeat) [default: all]
    #[arg(long, value_name = "NAME")]
    heuristic: Vec<String>,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    limits: LimitFlags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(domain: &Sokobond, arguments: &Arguments) -> Result<Exit> {
    let level = arguments.rules.apply(read_level(&arguments.file)?);
    let all = || domain.heuristics().iter().map(|info| info.name().to_owned()).collect();
    let names = if arguments.heuristic.is_empty() { all() } else { arguments.heuristic.clone() };
    let mut rated = Vec::new();
    for name in names {
        let solver =
            (domain as &dyn Domain).with_heuristic_named(Solver::new(INFO.name(), None), &name);
        let solver = solver.map_err(Error::msg)?;
        rated.push((domain.heuristic_of(&solver)?, solver));
    }
    let mut budget = Budget::new(arguments.limits.for_one_solver());
    match analyse(&level, &rated, &mut budget) {
        Ok(found) if arguments.json => print(as_json(&level, &found).to_string())?,
        Ok(found) => print(as_text(&level, &found))?,
        Err(stop) => {
            let (status, stored) = (Status::from(stop), budget.counters().stored);
            let stopped =
                format!("stopped after {stored} states; only a whole state space can be judged");
            let detail = budget.failure().unwrap_or(&stopped);
            let object = json!({ "status": status, "detail": detail, "states": null });
            print(if arguments.json { object.to_string() } else { format!("{status}: {detail}") })?;
            return Ok(Exit::Negative);
        }
    }
    Ok(Exit::Done)
}

/// The example's state as a level, which `solve` and `analyse` can read.
fn board(level: &Level, example: &Example) -> String {
    let position = read_moves(&example.moves).and_then(|moves| level.replay(&moves));
    position.map_or_else(|cause| cause, |position| format::write(level, &position))
}

/// A whole number where it is one, and `null` for a dead end.
fn estimate_json(estimate: f64) -> Value {
    if estimate == estimate as i64 as f64 { json!(estimate as i64) } else { json!(estimate) }
}

fn as_json(level: &Level, found: &Analysis) -> Value {
    let example = |it: &Example| json!({ "moves": it.moves, "estimate": estimate_json(it.estimate), "truth": it.truth, "board": board(level, it) });
    let verdict =
        |Verdict { name, claims_admissible, audit, overestimate, inconsistency }: &Verdict| {
            json!({
                "name": name, "claims_admissible": claims_admissible,
                "overestimates": audit.overestimates, "inconsistent": audit.inconsistent,
                "false_dead_ends": audit.false_dead_ends,
                "mean_ratio": audit.mean_ratio, "dead_found": audit.dead_found,
                "overestimate_example": overestimate.as_ref().map(example),
                "inconsistent_example": inconsistency.as_ref().map(|sides| sides.each_ref().map(example)),
            })
        };
    let Analysis { states, dead, pruned_dead, pruned_live, outcome, heuristics } = found;
    json!({
        "status": outcome.status, "detail": outcome.detail, "states": states, "dead": dead,
        "pruned_dead": pruned_dead, "pruned_live": pruned_live,
        "shortest": outcome.answer.as_ref().map(String::len),
        "heuristics": Vec::from_iter(heuristics.iter().map(verdict)),
    })
}

fn as_text(level: &Level, found: &Analysis) -> String {
    let Analysis { states, dead, pruned_dead, pruned_live, outcome, heuristics } = found;
    let ending = match &outcome.answer {
        Some(moves) => format!("the shortest answer has {} moves", moves.len()),
        None => format!("there is no answer: {}", outcome.detail.as_deref().unwrap_or_default()),
    };
    let width = heuristics.iter().map(|it| it.name.len()).fold("heuristic".len(), usize::max);
    let row = |[name, a, b, c, d]: [&str; 5]| {
        format!("{name:width$}  {a:>13}  {b:>12}  {c:>14}  {d:>10}\n")
    };
    let mut text = format!("{states} states, {dead} of them dead; {ending}\n");
    text +=
        &format!("prune drops {pruned_dead} dead states, and {pruned_live} that can be won\n\n");
    text += &row(["heuristic", "overestimates", "inconsistent", "estimate/truth", "dead found"]);
    for Verdict { name, audit, .. } in heuristics {
        let ratio = audit.mean_ratio.map_or("-".into(), |ratio| format!("{ratio:.3}"));
        let found = audit.dead_found.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
        let [over, inconsistent] = [audit.overestimates, audit.inconsistent].map(|n| n.to_string());
        text += &row([name, &over, &inconsistent, &ratio, &found]);
    }
    let place = |it: &Example| {
        if it.moves.is_empty() { "at the start".into() } else { format!("after {}", it.moves) }
    };
    let rating = |it: &Example| match it.estimate {
        f64::INFINITY => "a dead end".into(),
        value if value == Estimate::WORST.value() => "the worst".into(),
        value => value.to_string(),
    };
    let drawn = |it| {
        board(level, it)
            .lines()
            .skip(1)
            .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
            .collect::<String>()
    };
    for Verdict { name, claims_admissible, overestimate, inconsistency, audit } in heuristics {
        if audit.false_dead_ends > 0 {
            text += &format!(
                "\n{name} calls {} states dead ends that can be won\n",
                audit.false_dead_ends
            );
        }
        if let Some(state) = overestimate {
            let claim =
                if *claims_admissible { ", though it claims to be admissible," } else { "" };
            let truth = state.truth.unwrap_or_default();
            text += &format!(
                "\n{name}{claim} overestimates {}: it says {}, and the truth is {truth}\n",
                place(state),
                rating(state)
            );
            text += &drawn(state);
        }
        if let Some([before, after]) = inconsistency {
            let last = &after.moves[before.moves.len()..];
            text += &format!(
                "\n{name} is inconsistent {}: the move {last} takes it from {} to {}\n",
                place(before),
                rating(before),
                rating(after)
            );
            text += &drawn(before);
        }
    }
    text
}
