//! What the runs that rated the instances say: which are hardest, and what a variant adds.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{
    comparison::Comparison,
    difference::{ALPHA, Difference, Observation},
    features,
    statistics::{mean, mean_interval, rank_correlation},
};
use crate::{
    record::{Row, RunKey},
    sort::Sort,
};

/// A comparison's ratings, by the value of one variant.
pub(crate) struct Ratings<'a> {
    comparison: &'a Comparison<'a>,
    /// One for each puzzle.
    rated: Vec<Rated<'a>>,
}

struct Rated<'a> {
    row: Option<&'a Row>,
    rating: Option<f64>,
    /// Of the variant in question, unless that is its default.
    value: Option<String>,
    /// The other settings of its variant.
    rest: String,
}

/// What one value of the variant does to the rating, against the default.
pub(crate) struct Effect {
    pub value: String,
    /// Of the logarithms.
    pub difference: Difference,
    /// The largest ratio on any puzzle.
    pub most: f64,
}

impl<'a> Ratings<'a> {
    pub fn of(comparison: &'a Comparison<'a>, rating: &str, variant: &str) -> Option<Self> {
        let spec =
            comparison.info.variants.specs().into_iter().find(|spec| spec.name == variant)?;
        let runs = &comparison.solvers.first()?.runs;
        let of_puzzle = |(place, row): (usize, Option<&'a Row>)| {
            let params = comparison.puzzles[place].variant.values.clone();
            let value: String =
                row.map_or_else(|| params.get(&spec), |row| row.variant().get(&spec));
            Rated {
                row,
                rating: row
                    .filter(|row| row.is_solved())
                    .and_then(|row| row.result.metrics.get(rating).copied()),
                value: Some(value).filter(|value| *value != spec.default_value()),
                rest: params.without(&[variant]).to_string(),
            }
        };
        Some(Self { comparison, rated: runs.iter().copied().enumerate().map(of_puzzle).collect() })
    }

    /// The settings of the other variants that the ratings are over.
    pub fn other_variants(&self) -> BTreeSet<&str> {
        self.rated.iter().filter(|it| it.value.is_none()).map(|it| it.rest.as_str()).collect()
    }

    /// Each instance's mean rating under the variant's default, the highest first. One that lacks a
    /// rating under any of the other variants is left out, so that all means are over the same.
    pub fn by_instance(&self) -> Vec<(&'a str, f64)> {
        let wanted = self.other_variants();
        let of_instance = |puzzles: &Vec<usize>| {
            let own = || puzzles.iter().map(|&it| &self.rated[it]).filter(|it| it.value.is_none());
            let ratings: Vec<f64> = own().map(|it| it.rating).collect::<Option<_>>()?;
            let is_whole = BTreeSet::from_iter(own().map(|it| it.rest.as_str())) == wanted;
            Some((
                self.comparison.puzzles[puzzles[0]].instance.as_str(),
                mean(ratings).filter(|_| is_whole)?,
            ))
        };
        let mut all = Vec::from_iter(self.comparison.instances.iter().filter_map(of_instance));
        all.order_by(|a, b| b.1.total_cmp(&a.1));
        all
    }

    /// For each instance and variant, the mean over its seeds with an interval, which ends at `least`.
    pub fn over_seeds(&self, least: f64) -> Vec<(&'a RunKey, f64, Option<[f64; 2]>)> {
        let mut all = BTreeMap::new();
        for (&key, rated) in self.comparison.puzzles.iter().zip(&self.rated) {
            all.entry((&key.corpus, &key.instance, &key.variant))
                .or_insert((key, Vec::new()))
                .1
                .extend(rated.rating);
        }
        let figures = |(key, ratings): (_, Vec<f64>)| {
            Some((
                key,
                mean(ratings.iter().copied())?,
                mean_interval(&ratings, ALPHA).map(|ends| ends.map(|it| it.max(least))),
            ))
        };
        all.into_values().filter_map(figures).collect()
    }

    /// The share of the log ratings' variance that the instance explains, and each of `variants` that
    /// varies. Only instances with a rating for every puzzle count, and their number comes first.
    pub fn variation<'v>(&self, variants: &[&'v str]) -> Option<(usize, Vec<(&'v str, f64)>)> {
        let most = self.comparison.instances.iter().map(Vec::len).max()?;
        let is_whole = |it: &&Vec<usize>| {
            it.len() == most && it.iter().all(|&n| self.rated[n].rating > Some(0.0))
        };
        let instances = Vec::from_iter(self.comparison.instances.iter().filter(is_whole));
        let of_puzzle = |&n: &usize| Some((self.rated[n].row?, libm::log(self.rated[n].rating?)));
        let logs = Vec::from_iter(instances.iter().copied().flatten().filter_map(of_puzzle));
        let centre = mean(logs.iter().map(|it| it.1))?;
        let total: f64 = logs.iter().map(|it| (it.1 - centre).powi(2)).sum();
        let share = |level: &dyn Fn(&Row) -> Option<String>| {
            let mut groups = BTreeMap::<_, Vec<f64>>::new();
            logs.iter()
                .for_each(|(row, log)| groups.entry(level(row)).or_default().push(log - centre));
            (groups.len() > 1).then(|| {
                groups
                    .values()
                    .map(|it| it.iter().sum::<f64>().powi(2) / it.len() as f64)
                    .sum::<f64>()
                    / total
            })
        };
        let mut shares = vec![(
            "instance",
            share(&|row| Some(format!("{}/{}", row.key.corpus, row.key.instance)))?,
        )];
        shares.extend(
            variants
                .iter()
                .filter_map(|&name| Some((name, share(&|row| row.variant().chosen(name))?))),
        );
        (shares.len() > 1 && total > 0.0).then_some((instances.len(), shares))
    }

    /// The rank correlation of a feature with each instance's mean of a metric, under the variant's
    /// default, after the number of instances that have both.
    pub fn correlation(&self, feature: &str, metric: &str) -> Option<(usize, f64)> {
        let of_instance = |puzzles: &Vec<usize>| {
            let mut rows = puzzles
                .iter()
                .map(|&it| &self.rated[it])
                .filter(|it| it.value.is_none() && it.rating.is_some())
                .filter_map(|it| it.row);
            let own = mean(rows.clone().filter_map(|row| row.result.metrics.get(metric).copied()))?;
            Some([features::number(rows.next()?, feature)?, own])
        };
        let pairs = Vec::from_iter(self.comparison.instances.iter().filter_map(of_instance));
        Some((pairs.len(), rank_correlation(&pairs)?))
    }

    /// How many instances have the metric `flag`.
    pub fn count_flagged(&self, flag: &str) -> usize {
        self.comparison
            .fold(|puzzle| self.rated[puzzle].row?.result.metrics.get(flag).copied())
            .len()
    }

    /// For each value other than the default, on the instances without the metric `unaffected`.
    pub fn effects(&self, unaffected: &str) -> Vec<Effect> {
        let twin = |puzzle: usize| {
            let key = self.comparison.puzzles[puzzle];
            (&key.corpus, &key.instance, key.seed, &self.rated[puzzle].rest)
        };
        let usual = (0..self.rated.len()).filter(|&n| self.rated[n].value.is_none());
        let usual: HashMap<_, f64> =
            usual.filter_map(|n| Some((twin(n), self.rated[n].rating?))).collect();
        let mut values: Vec<&String> = Vec::new();
        for value in self.rated.iter().filter_map(|it| it.value.as_ref()) {
            values.extend((!values.contains(&value)).then_some(value));
        }
        let effect = |&value: &&String| {
            let log = |puzzle: usize| {
                let Rated { row, rating, value: own, .. } = &self.rated[puzzle];
                let counts =
                    own.as_ref() == Some(value) && !(*row)?.result.metrics.contains_key(unaffected);
                Some(libm::log((*rating)? / usual.get(&twin(puzzle))?))
                    .filter(|log| counts && log.is_finite())
            };
            let logs = Vec::from_iter(self.comparison.fold(log).into_iter().map(Observation::from));
            let most = libm::exp((0..self.rated.len()).filter_map(log).reduce(f64::max)?);
            Some(Effect {
                value: value.clone(),
                difference: Difference::of(&logs, values.len(), 0.0)?,
                most,
            })
        };
        values.iter().filter_map(effect).collect()
    }
}
