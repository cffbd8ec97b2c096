//! `where`: the runs whose columns have certain values.

use std::collections::HashSet;

use glob::Pattern;
use toml::Value;

use super::{
    comparison::{Comparison, SolverRuns, puzzle_id},
    dimension::{Dimension, Word},
    names::Conditions,
};
use crate::record::Row;

fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn admits(wanted: &Value, text: &str) -> bool {
    match wanted {
        Value::Array(all) => all.iter().any(|wanted| admits(wanted, text)),
        Value::Integer(_) | Value::Float(_) => {
            text.parse::<f64>().ok() == bare(wanted).parse().ok()
        }
        Value::Boolean(flag) => {
            [flag.to_string(), u8::from(*flag).to_string()].iter().any(|it| it == text)
        }
        _ => bare(wanted) == text || Pattern::new(&bare(wanted)).is_ok_and(|it| it.matches(text)),
    }
}

impl<'a> Comparison<'a> {
    /// The solvers that meet the conditions on solvers, on the puzzles where all their runs meet the rest.
    pub fn meeting(&self, conditions: &Conditions) -> Option<Self> {
        let tests = Vec::from_iter(
            conditions
                .iter()
                .map(|(name, wanted)| (Dimension::named(name.get_ref(), self), wanted)),
        );
        let passes = |solver: &SolverRuns, row: &Row, of_solver: bool| {
            tests.iter().filter(|(it, _)| it.is_of_solver() == of_solver).all(
                |(dimension, wanted)| {
                    // These may be shown as something else.
                    let plain = [
                        (Word::INSTANCE, &row.key.instance),
                        (Word::SOLVER, &solver.id),
                        (Word::ALGORITHM, &row.key.algorithm),
                    ];
                    plain.iter().any(|(word, text)| dimension.is(*word) && admits(wanted, text))
                        || dimension
                            .value(self, solver, row)
                            .is_some_and(|text| admits(wanted, &text))
                },
            )
        };
        let solvers = Vec::from_iter(
            self.solvers
                .iter()
                .filter(|it| it.rows.first().is_some_and(|row| passes(it, row, true))),
        );
        let is_kept = |&place: &usize| {
            solvers.iter().all(|it| it.runs[place].is_some_and(|row| passes(it, row, false)))
        };
        let kept: HashSet<_> = (0..self.puzzles.len())
            .filter(is_kept)
            .map(|place| puzzle_id(self.puzzles[place]))
            .collect();
        let ids = Vec::from_iter(solvers.iter().map(|it| it.id.as_str()));
        let selection = Vec::from_iter(
            conditions.iter().map(|(name, wanted)| format!("{name} = {}", bare(wanted))),
        )
        .join(", ");
        (!ids.is_empty() && !kept.is_empty()).then(|| Self {
            selection,
            ..Self::pooled(&[self], &ids, &|key| kept.contains(&puzzle_id(key)))
        })
    }

    /// Each comparison's runs that meet the conditions. Those that then have the same solvers and
    /// limits become one.
    pub fn all_meeting(all: &[&Self], conditions: &Conditions) -> Vec<Self> {
        let parts = Vec::from_iter(all.iter().filter_map(|it| it.meeting(conditions)));
        let mut groups: Vec<Vec<&Self>> = Vec::new();
        for part in &parts {
            let is_like = |other: &Self| {
                (other.domain, other.limits, other.solvers.len())
                    == (part.domain, part.limits, part.solvers.len())
                    && other.solvers.iter().all(|it| part.solver(&it.id).is_some())
            };
            match groups.iter_mut().find(|group| is_like(group[0])) {
                Some(group) => group.push(part),
                None => groups.push(vec![part]),
            }
        }
        let pooled = |group: Vec<&Self>| {
            Self::pooled(
                &group,
                &Vec::from_iter(group[0].solvers.iter().map(|it| it.id.as_str())),
                &|_| true,
            )
        };
        groups.into_iter().map(pooled).collect()
    }
}
