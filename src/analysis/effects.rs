//! What each setting, variant, algorithm or heuristic changes, all else being equal.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{
    comparison::{Comparison, SolverRuns, varying},
    difference::{Difference, Observation},
    dimension::Dimension,
    quantity::Quantity,
    statistics::mean,
};
use crate::{record::Row, search::Params, sort::Sort};

/// One value of a factor against another, on one group of instances.
pub(crate) struct Effect {
    pub factor: String,
    pub value: String,
    pub against: String,
    /// A value of the `by` column, or none for all instances.
    pub group: Option<String>,
    /// Of the logarithms, on the pairs of runs that both have the quantity.
    pub difference: Option<Difference>,
    /// The pairs of runs, and how many were solved with the value and with the other.
    pub pairs: usize,
    pub solved: [usize; 2],
    /// Whether both runs of every pair ended alike, with the same quantity.
    pub is_nil: bool,
}

/// A run with the solver that did it, and the number of its instance.
type Run<'a> = (&'a SolverRuns<'a>, &'a Row, usize);

/// Runs that differ only in one factor, by its value.
struct Factor<'a> {
    name: String,
    /// The usual one first, and then as the experiment has them.
    values: Vec<String>,
    runs: Vec<FxHashMap<[usize; 2], Run<'a>>>,
}

/// For each solver or each puzzle: its value of a factor, a number for all else, and whether that
/// value is the default.
type Levels = Vec<Option<(String, usize, bool)>>;

fn numbered<K: Ord>(all: impl Iterator<Item = Option<(String, K, bool)>>) -> Levels {
    let mut numbers = BTreeMap::new();
    let mut number = |rest| {
        let next = numbers.len();
        *numbers.entry(rest).or_insert(next)
    };
    all.map(|it| it.map(|(value, rest, is_default)| (value, number(rest), is_default))).collect()
}

fn of_solvers(comparison: &Comparison, name: &str) -> Levels {
    let usual = comparison
        .info
        .params
        .specs()
        .into_iter()
        .find(|it| it.name == name)
        .map(|it| it.default_value());
    numbered(comparison.solvers.iter().map(|solver| {
        let (key, chosen) = (solver.key, &solver.key.params.values);
        let part = ["algorithm", "heuristic"].iter().position(|it| *it == name);
        // A setting is compared within one program, and no two programs may count as one.
        let outside = comparison.solvers.iter().filter(|it| it.is_outside());
        let is_by_name = part.is_none() || solver.needs_its_name(outside);
        let mut parts = if is_by_name { key.filed_under(None) } else { solver.filed_under() };
        let mut rest = chosen.clone();
        let (value, is_default) = match part {
            Some(part) => (
                std::mem::take(&mut parts[part]).to_owned(),
                comparison.baseline.is_some_and(|it| comparison.solvers[it].id == solver.id),
            ),
            None => {
                rest = solver.settings.clone().without(&[name]);
                let value: String =
                    solver.settings.chosen(name).or((name == "threads").then(|| "1".into()))?;
                let is_default =
                    chosen.chosen::<String>(name).is_none() || usual.as_ref() == Some(&value);
                (value, is_default)
            }
        };
        Some((value, (parts, rest.to_string(), solver.batch, solver.is_outside()), is_default))
    }))
}

fn of_puzzles(comparison: &Comparison, name: &str) -> Levels {
    let spec = comparison.info.variants.specs().into_iter().find(|it| it.name == name);
    numbered(comparison.puzzles.iter().enumerate().map(|(place, key)| {
        let variant: Params = comparison.solvers.iter().find_map(|it| it.runs[place])?.variant();
        let (value, spec): (String, _) = (variant.chosen(name)?, spec.as_ref()?);
        let is_default = value == spec.default_value();
        Some((
            value,
            (&key.corpus, &key.instance, key.seed, variant.without(&[name]).to_string()),
            is_default,
        ))
    }))
}

impl<'a> Factor<'a> {
    fn new(comparison: &'a Comparison<'a>, name: &str, is_variant: bool) -> Self {
        let levels =
            if is_variant { of_puzzles(comparison, name) } else { of_solvers(comparison, name) };
        let (usual, others): (Vec<_>, Vec<_>) = levels.iter().flatten().partition(|it| it.2);
        let mut values: Vec<String> = Vec::new();
        for (value, ..) in usual.into_iter().chain(others) {
            values.extend((!values.contains(value)).then(|| value.clone()));
        }
        let mut runs = vec![FxHashMap::default(); values.len()];
        for (instance, puzzles) in comparison.instances.iter().enumerate() {
            for (&puzzle, (number, solver)) in puzzles.iter().flat_map(|it| {
                comparison.solvers.iter().enumerate().map(move |solver| (it, solver))
            }) {
                let [own, other] = if is_variant { [puzzle, number] } else { [number, puzzle] };
                if let (Some((value, rest, _)), Some(row)) = (&levels[own], solver.runs[puzzle])
                    && let Some(place) = values.iter().position(|it| it == value)
                {
                    runs[place].entry([*rest, other]).or_insert((solver, row, instance));
                }
            }
        }
        Self { name: name.into(), values, runs }
    }

    /// Each value is set against the first one before it that differs from it in nothing else.
    fn pairs(&self, value: usize) -> Option<(usize, Vec<[Run<'a>; 2]>)> {
        (0..value).find_map(|against| {
            let paired = |(rest, run): (&[usize; 2], &Run<'a>)| {
                Some((*rest, [*run, *self.runs[against].get(rest)?]))
            };
            let pairs: BTreeMap<_, _> = self.runs[value].iter().filter_map(paired).collect();
            (!pairs.is_empty()).then(|| (against, pairs.into_values().collect()))
        })
    }
}

/// The settings and the variants that differ within the comparison.
pub(crate) fn varied<'a>(comparison: &Comparison<'a>) -> [BTreeSet<&'a str>; 2] {
    [
        comparison.solvers.iter().map(|it| &*it.key.params).collect(),
        comparison.puzzles.iter().map(|key| &*key.variant).collect(),
    ]
    .map(varying)
}

/// The effects of the settings, the variants, the heuristics and the algorithms, in that order. The
/// intervals of one factor hold together.
pub(crate) fn effects(
    comparison: &Comparison,
    quantity: &Quantity,
    by: Option<&Dimension>,
    only: &dyn Fn(&str) -> bool,
) -> Vec<Effect> {
    let [settings, variants] = varied(comparison);
    let factors =
        settings.into_iter().map(|it| (it, false)).chain(variants.into_iter().map(|it| (it, true)));
    let mut all = Vec::new();
    for (name, is_variant) in
        factors.chain([("heuristic", false), ("algorithm", false)]).filter(|it| only(it.0))
    {
        let (factor, mut rows) = (Factor::new(comparison, name, is_variant), Vec::new());
        for (value, (against, pairs)) in
            (0..factor.values.len()).filter_map(|it| Some((it, factor.pairs(it)?)))
        {
            let mut groups = BTreeMap::<String, Vec<_>>::new();
            for pair @ [(solver, row, _), _] in &pairs {
                by.and_then(|it| it.value(comparison, solver, row))
                    .into_iter()
                    .for_each(|it| groups.entry(it).or_default().push(*pair));
            }
            let mut groups = Vec::from_iter(groups);
            groups.order_by(|a, b| alphanumeric_sort::compare_str(&a.0, &b.0));
            let groups = groups.into_iter().map(|(group, pairs)| (Some(group), pairs));
            rows.extend(
                [(None, pairs)]
                    .into_iter()
                    .chain(groups)
                    .map(|(group, pairs)| ([value, against], group, pairs)),
            );
        }
        let tests = rows.len();
        all.extend(rows.into_iter().map(|(values, group, pairs)| {
            let [value, against] = values.map(|it| factor.values[it].clone());
            let mut logs = BTreeMap::<usize, Vec<f64>>::new();
            for [(_, own, instance), (_, other, _)] in &pairs {
                logs.entry(*instance).or_default().extend(quantity.log_ratio(own, other));
            }
            let logs = Vec::from_iter(logs.into_values().filter_map(mean).map(Observation::from));
            let outcome = |run: &Run| (run.1.result.status, quantity.of(run.1));
            Effect {
                factor: factor.name.clone(),
                value,
                against,
                group,
                difference: Difference::of(&logs, tests, 0.0),
                pairs: pairs.len(),
                solved: [0, 1]
                    .map(|side| pairs.iter().filter(|pair| pair[side].1.is_solved()).count()),
                is_nil: !logs.is_empty()
                    && pairs.iter().all(|[own, other]| outcome(own) == outcome(other)),
            }
        }));
    }
    all
}

#[cfg(test)]
mod tests;
