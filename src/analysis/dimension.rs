//! What runs can be grouped by.

use super::{
    comparison::{Comparison, SolverRuns, in_batch},
    quantity::Quantity,
};
use crate::{
    catalog::{NO_HEURISTIC, ParamSpec},
    record::{
        Row,
        columns::{COLUMNS, Column},
    },
};

#[derive(Clone)]
pub(crate) enum Dimension {
    Word(Word),
    /// One setting of the solver.
    Setting(String),
    /// One setting of the variant.
    Variant(ParamSpec),
    /// A property of the instance.
    Feature(String),
    Number(Quantity),
    /// A number, rounded to the nearest multiple of a width.
    Band(Box<Dimension>, f64),
    /// The solver, less the part of it that another dimension shows.
    RestOfSolver(Box<Dimension>),
}

/// The name of a column of text, or `batch`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Word(&'static str);

impl Word {
    pub const INSTANCE: Self = Self("instance");
    pub const SOLVER: Self = Self("solver");
    pub const ALGORITHM: Self = Self("algorithm");
    pub const HEURISTIC: Self = Self("heuristic");
    pub const PARAMS: Self = Self("params");
    pub const VARIANT: Self = Self("variant");
    pub const BATCH: Self = Self("batch");
}

impl Dimension {
    pub fn own_names() -> impl Iterator<Item = &'static str> {
        COLUMNS.iter().filter(|it| it.number.is_none()).map(|it| it.name).chain([Word::BATCH.0])
    }

    /// Where a metric and a variant have one name, what was measured comes first.
    pub fn named(name: &str, comparison: &Comparison) -> Self {
        let number = Quantity::named(name, &comparison.info);
        let mut rows = comparison.solvers.iter().flat_map(|solver| &solver.rows);
        let is_a_setting =
            || comparison.solvers.iter().any(|it| it.settings.chosen::<String>(name).is_some());
        if let Some(word) = Self::own_names().find(|word| *word == name) {
            Self::Word(Word(word))
        } else if comparison.solvers[0].rows.iter().any(|row| row.features.contains_key(name)) {
            Self::Feature(name.into())
        } else if rows.any(|row| number.recorded(row).is_some()) {
            Self::Number(number)
        } else if let Some(spec) =
            comparison.info.variants.specs().into_iter().find(|it| it.name == name)
        {
            Self::Variant(spec)
        } else if is_a_setting() {
            Self::Setting(name.into())
        } else {
            Self::Number(number)
        }
    }

    pub fn is(&self, word: Word) -> bool {
        matches!(self, Self::Word(own) if *own == word)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Word(word) => word.0,
            Self::Setting(name) | Self::Feature(name) => name,
            Self::Variant(spec) => spec.name,
            Self::Number(quantity) => &quantity.name,
            Self::Band(exact, _) => exact.name(),
            Self::RestOfSolver(less) if less.is(Word::HEURISTIC) => "algorithm",
            Self::RestOfSolver(less) if less.is(Word::ALGORITHM) => "heuristic",
            Self::RestOfSolver(_) => "solver",
        }
    }

    /// Whether all runs of a solver have one value of it.
    pub fn is_of_solver(&self) -> bool {
        match self {
            Self::Word(word) => matches!(
                *word,
                Word::SOLVER | Word::ALGORITHM | Word::HEURISTIC | Word::PARAMS | Word::BATCH
            ),
            Self::Setting(_) | Self::RestOfSolver(_) => true,
            Self::Number(quantity) => quantity.name == "threads",
            Self::Band(exact, _) => exact.is_of_solver(),
            Self::Variant(_) | Self::Feature(_) => false,
        }
    }

    /// What tells the solvers apart within one of its groups.
    pub fn rest_of_solver(&self) -> Self {
        if self.is_of_solver() {
            Self::RestOfSolver(Box::new(self.clone()))
        } else {
            Self::Word(Word::SOLVER)
        }
    }

    /// A run without one belongs to no group.
    pub fn value(&self, comparison: &Comparison, solver: &SolverRuns, row: &Row) -> Option<String> {
        let key = &row.key;
        Some(match self {
            Self::Word(Word::INSTANCE) if comparison.corpora.len() > 1 => {
                format!("{}/{}", key.corpus, key.instance)
            }
            Self::Word(Word::SOLVER) => solver.label.clone(),
            Self::Word(Word::BATCH) => solver.batch.unwrap_or("").into(),
            Self::Word(Word(name)) => Column::named(name)?.text(row).unwrap_or_default(),
            Self::Setting(name) => solver.settings.chosen(name).unwrap_or(NO_HEURISTIC.into()),
            Self::Feature(name) => row.features.get(name).cloned().unwrap_or("none".into()),
            Self::Variant(spec) => row.variant().get(spec),
            Self::Number(quantity) => quantity.recorded(row)?.to_string(),
            Self::Band(exact, width) => {
                let value = exact.value(comparison, solver, row)?;
                value.parse().map_or(value, |number| nearest_multiple(number, *width).to_string())
            }
            Self::RestOfSolver(less) if less.is(Word::SOLVER) => String::new(),
            Self::RestOfSolver(less) => {
                let mut rest = key.clone();
                rest.params = key.params.without(&[less.name()]);
                let is_by_filing = less.is(Word::ALGORITHM) || less.is(Word::HEURISTIC);
                if is_by_filing {
                    [rest.algorithm, rest.heuristic] = row.filed_under().map(String::from);
                }
                match **less {
                    Self::Word(Word::ALGORITHM) => rest.algorithm.clear(),
                    Self::Word(Word::HEURISTIC) => rest.heuristic.clear(),
                    Self::Word(Word::PARAMS) => rest.params = Default::default(),
                    _ => {}
                }
                let batch = solver.batch.filter(|_| !less.is(Word::BATCH));
                let mut label = Some(rest.solver())
                    .filter(|it| !it.is_empty())
                    .unwrap_or("no heuristic".into());
                if is_by_filing && solver.needs_its_name(&comparison.solvers) {
                    label = format!("{label} ({})", key.algorithm);
                }
                in_batch(label, batch)
            }
        })
    }
}

/// To twelve digits, so that three tenths are spelled 0.3.
fn nearest_multiple(number: f64, width: f64) -> f64 {
    format!("{:.11e}", (number / width).round() * width + 0.0).parse().unwrap_or(number)
}
