//! What runs can be grouped by.

use super::{
    comparison::{Comparison, Contestant, in_batch},
    quantity::Quantity,
};
use crate::{
    catalog::{NO_HEURISTIC, ParamSpec, Params},
    record::Row,
};

#[derive(Clone)]
pub(crate) enum Dimension {
    Word(Word),
    /// One setting of the solver.
    Setting(String),
    /// One setting of the variant.
    Variant(ParamSpec),
    Number(Quantity),
    /// A number, rounded to the nearest multiple of a width.
    Band(Box<Dimension>, f64),
    /// The solver, less the part of it that another dimension shows.
    RestOfSolver(Box<Dimension>),
}

/// The columns of `runs.csv` that hold text, and the batch.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Word {
    Instance,
    Solver,
    Algorithm,
    Heuristic,
    Params,
    Variant,
    Corpus,
    Domain,
    Batch,
    Status,
    Detail,
    InstanceHash,
    Clock,
}

const WORDS: [(&str, Word); 13] = [
    ("instance", Word::Instance),
    ("solver", Word::Solver),
    ("algorithm", Word::Algorithm),
    ("heuristic", Word::Heuristic),
    ("params", Word::Params),
    ("variant", Word::Variant),
    ("corpus", Word::Corpus),
    ("domain", Word::Domain),
    ("batch", Word::Batch),
    ("status", Word::Status),
    ("detail", Word::Detail),
    ("instance_hash", Word::InstanceHash),
    ("clock", Word::Clock),
];

impl Dimension {
    pub fn own_names() -> impl Iterator<Item = &'static str> {
        WORDS.iter().map(|word| word.0)
    }

    /// Where a metric and a variant have one name, what was measured comes first.
    pub fn named(name: &str, comparison: &Comparison) -> Self {
        let number = Quantity::named(name, &comparison.info);
        let mut rows = comparison.solvers.iter().flat_map(|solver| &solver.rows);
        let is_a_setting =
            || comparison.solvers.iter().any(|it| it.settings.chosen::<String>(name).is_some());
        if let Some(&(_, word)) = WORDS.iter().find(|word| word.0 == name) {
            Self::Word(word)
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
            Self::Word(word) => WORDS[*word as usize].0,
            Self::Setting(name) => name,
            Self::Variant(spec) => spec.name,
            Self::Number(quantity) => &quantity.name,
            Self::Band(exact, _) => exact.name(),
            Self::RestOfSolver(less) if less.is(Word::Heuristic) => "algorithm",
            Self::RestOfSolver(less) if less.is(Word::Algorithm) => "heuristic",
            Self::RestOfSolver(_) => "solver",
        }
    }

    /// Whether all runs of a solver have one value of it.
    pub fn is_of_solver(&self) -> bool {
        match self {
            Self::Word(word) => matches!(
                word,
                Word::Solver | Word::Algorithm | Word::Heuristic | Word::Params | Word::Batch
            ),
            Self::Setting(_) | Self::RestOfSolver(_) => true,
            Self::Number(quantity) => quantity.name == "threads",
            Self::Band(exact, _) => exact.is_of_solver(),
            Self::Variant(_) => false,
        }
    }

    /// What tells the solvers apart within one of its groups.
    pub fn rest_of_solver(&self) -> Self {
        if self.is_of_solver() {
            Self::RestOfSolver(Box::new(self.clone()))
        } else {
            Self::Word(Word::Solver)
        }
    }

    /// A run without one belongs to no group.
    pub fn value(&self, comparison: &Comparison, solver: &Contestant, row: &Row) -> Option<String> {
        let key = &row.key;
        Some(match self {
            Self::Word(Word::Instance) if comparison.corpora.len() > 1 => {
                format!("{}/{}", key.corpus, key.instance)
            }
            Self::Word(Word::Instance) => key.instance.clone(),
            Self::Word(Word::Solver) => solver.label.clone(),
            Self::Word(Word::Algorithm) => key.algorithm.clone(),
            Self::Word(Word::Heuristic) => key.heuristic.clone(),
            Self::Word(Word::Params) => key.params.clone(),
            Self::Word(Word::Variant) => key.variant.clone(),
            Self::Word(Word::Corpus) => key.corpus.clone(),
            Self::Word(Word::Domain) => key.domain.clone(),
            Self::Word(Word::Batch) => solver.batch.unwrap_or("").into(),
            Self::Word(Word::Status) => row.result.status.to_string(),
            Self::Word(Word::Detail) => row.result.detail.clone().unwrap_or_default(),
            Self::Word(Word::InstanceHash) => row.instance_hash.as_ref()?.as_str().into(),
            Self::Word(Word::Clock) => row.limits.clock.name().into(),
            Self::Setting(name) => solver.settings.chosen(name).unwrap_or(NO_HEURISTIC.into()),
            Self::Variant(spec) => row.variant().get(spec),
            Self::Number(quantity) => quantity.recorded(row)?.to_string(),
            Self::Band(exact, width) => {
                let value = exact.value(comparison, solver, row)?;
                value.parse().map_or(value, |number| nearest_multiple(number, *width).to_string())
            }
            Self::RestOfSolver(less) if less.is(Word::Solver) => String::new(),
            Self::RestOfSolver(less) => {
                let mut rest = key.clone();
                rest.params = Params::of_key(&key.params).without(&[less.name()]).to_string();
                match **less {
                    Self::Word(Word::Algorithm) => rest.algorithm.clear(),
                    Self::Word(Word::Heuristic) => rest.heuristic.clear(),
                    Self::Word(Word::Params) => rest.params.clear(),
                    _ => {}
                }
                let batch = solver.batch.filter(|_| !less.is(Word::Batch));
                let label = Some(rest.solver())
                    .filter(|it| !it.is_empty())
                    .unwrap_or("no heuristic".into());
                in_batch(label, batch)
            }
        })
    }
}

/// To twelve digits, so that three tenths are spelled 0.3.
fn nearest_multiple(number: f64, width: f64) -> f64 {
    format!("{:.11e}", (number / width).round() * width + 0.0).parse().unwrap_or(number)
}
