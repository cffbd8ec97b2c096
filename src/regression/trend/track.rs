//! One solver's runs over the nights, and the one figure per night that text and charts both show.

use std::collections::{BTreeMap, HashMap};

use crate::{analysis::statistics::mean, record::Row};

/// A corpus, an instance, a variant, a seed and the instance's hash, so that an edited one is another.
pub(super) type RunId<'a> = (&'a str, &'a str, &'a str, u64, Option<&'a str>);

pub(super) fn run_id(Row { key, instance_hash, instance_lf_hash, .. }: &Row) -> RunId<'_> {
    let hash = instance_lf_hash.as_ref().or(instance_hash.as_ref()).map(|hash| hash.as_str());
    // A puzzle that moved to another line of its file is the same one.
    let file = key.file_of_line().filter(|_| hash.is_some());
    (&key.corpus, file.unwrap_or(&key.instance), &key.variant, key.seed, hash)
}

/// The runs of one solver in one comparison.
pub(super) struct Track<'a> {
    pub domain: &'a str,
    pub solver: String,
    /// Its place among the newest night's comparisons. Runs that are no longer done have none.
    pub comparison: Option<usize>,
    /// For each run, its row on each night.
    pub runs: BTreeMap<RunId<'a>, Vec<Option<&'a Row>>>,
}

/// For each run, the value to show where a solver has none on any night.
pub(super) type Fillers<'a> = HashMap<RunId<'a>, f64>;

impl<'a> Track<'a> {
    pub fn rows(&self) -> impl Iterator<Item = &'a Row> {
        self.runs.values().flatten().flatten().copied()
    }

    /// The mean for each night on which any run has a value. A run that has none on a night keeps
    /// its last one, so that the mean is always over the same runs and moves only when they do.
    pub fn levels(
        &self,
        value: &dyn Fn(&Row) -> Option<f64>,
        fillers: &Fillers,
        is_geometric: bool,
    ) -> Vec<Option<f64>> {
        let nights = self.runs.values().next().map_or(0, Vec::len);
        let (mut columns, mut has_value) = (vec![Vec::new(); nights], vec![false; nights]);
        for (id, rows) in &self.runs {
            let values = Vec::from_iter(rows.iter().map(|row| row.and_then(value)));
            let Some(mut last) = values.iter().flatten().next().or(fillers.get(id)).copied() else {
                continue;
            };
            for (night, own) in values.into_iter().enumerate() {
                (last, has_value[night]) = (own.unwrap_or(last), has_value[night] || own.is_some());
                columns[night].push(if is_geometric { libm::log(last) } else { last });
            }
        }
        let level = |(column, has_value): (Vec<f64>, bool)| {
            mean(column)
                .filter(|_| has_value)
                .map(|it| if is_geometric { libm::exp(it) } else { it })
        };
        columns.into_iter().zip(has_value).map(level).collect()
    }
}

/// Which nights a change is between.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Span {
    /// Its night, and the last one before that could be judged.
    Step,
    /// The newest night and the oldest.
    Whole,
}

/// What a detector found, before it is given its figures.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Event {
    pub span: Span,
    pub night: usize,
    pub quantity: String,
    pub is_worse: bool,
    /// A run that changed and how, or nothing if it is the solver as a whole.
    pub run: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Change {
    pub domain: String,
    pub solver: String,
    pub span: Span,
    /// Whether a change since the oldest night only repeats a step that is listed too.
    pub is_one_step: bool,
    pub night: usize,
    /// A column of `runs.csv`, or `solved`.
    pub quantity: String,
    pub is_worse: bool,
    /// The solver's figures, as the chart has them.
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// Each run that changed, and how.
    pub runs: Vec<String>,
}
