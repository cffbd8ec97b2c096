//! The numeric columns of `runs.csv`, and how several runs become one figure.

use serde::{Deserialize, Serialize};

use super::{
    difference::{ALPHA, FEWEST_INSTANCES},
    effort::Effort,
    statistics::{mean, mean_interval, median, shifted_geometric_mean, wilson_interval},
};
use crate::{
    domain::{Better, DomainInfo},
    record::{
        Row,
        columns::{COLUMNS, Column, Unit},
    },
    search::Status,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Summary {
    Median,
    Mean,
    Geomean,
    Total,
    Worst,
}

impl Summary {
    pub fn name(self) -> &'static str {
        ["median", "mean", "geometric mean", "total", "worst"][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Meaning {
    /// A cost such as time or nodes. An unsolved run has none, so that giving up does not look cheap.
    Spent,
    /// How good an answer is, or with [`Better::Neither`] just a fact.
    Score(Better),
}

#[derive(Clone)]
pub(crate) struct Quantity {
    pub name: String,
    /// A word for titles and tables.
    pub noun: String,
    /// With its unit, for an axis.
    pub label: String,
    pub nature: Meaning,
    pub unit: Unit,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Column(&'static Column),
    Metric,
    Solved,
    LengthRatio,
}

const FACT: Meaning = Meaning::Score(Better::Neither);
/// The quantities that are computed, and not in `runs.csv`.
const DERIVED: [&str; 2] = ["solved", "length_ratio"];

impl Quantity {
    pub fn own_names() -> impl Iterator<Item = &'static str> {
        COLUMNS.iter().filter(|it| it.number.is_some()).map(|it| it.name).chain(DERIVED)
    }

    /// The column that a word such as "memory" stands for in tables.
    pub fn meant_by(noun: &str) -> Option<&'static str> {
        Some(COLUMNS.iter().find(|it| it.number.is_some_and(|it| it.noun == noun))?.name)
    }

    /// Any other name is that of a metric or a counter.
    pub fn named(name: &str, info: &DomainInfo) -> Self {
        let new = |noun: &str, label: &str, nature, unit, source| Self {
            name: name.into(),
            noun: noun.into(),
            label: label.into(),
            nature,
            unit,
            source,
        };
        if let Some((column, number)) = Column::named(name).and_then(|it| Some((it, it.number?))) {
            let label = match (name, info.cost_unit) {
                ("expanded", _) => info.work_unit,
                ("cost", Some(unit)) => &format!("length ({unit})"),
                _ => number.label,
            };
            let nature = if number.is_cost { Meaning::Spent } else { FACT };
            new(number.noun, label, nature, number.unit, Source::Column(column))
        } else if name == DERIVED[0] {
            new(name, "share solved", Meaning::Score(Better::Higher), Unit::Other, Source::Solved)
        } else if name == DERIVED[1] {
            let (label, nature) = ("length ratio to the shortest", Meaning::Score(Better::Lower));
            new("length / shortest", label, nature, Unit::Ratio, Source::LengthRatio)
        } else {
            let declared = info.metrics.iter().find(|metric| metric.name == name);
            let (label, nature) =
                declared.map_or((name, FACT), |it| (it.label, Meaning::Score(it.better)));
            new(&name.replace('_', " "), label, nature, Unit::Other, Source::Metric)
        }
    }

    /// As it stands in `runs.csv`.
    pub fn recorded(&self, row: &Row) -> Option<f64> {
        match self.source {
            Source::Column(column) => column.value(row),
            Source::Metric => row
                .result
                .metrics
                .get(&self.name)
                .copied()
                .or_else(|| super::features::number(row, &self.name)),
            Source::Solved => Some(row.is_solved().into()),
            Source::LengthRatio => length_ratio(row),
        }
    }

    /// As it counts. Where more is better, a run that gave nothing scores 0.
    pub fn of(&self, row: &Row) -> Option<f64> {
        match self.nature {
            Meaning::Spent => self.recorded(row).filter(|_| row.is_solved()),
            Meaning::Score(Better::Higher) => {
                self.recorded(row).or((!row.is_solved()).then_some(0.0))
            }
            Meaning::Score(_) => self.recorded(row),
        }
    }

    /// The logarithm of one run's value over another's. A zero has no ratio, so efforts are then shifted.
    pub fn log_ratio(&self, own: &Row, other: &Row) -> Option<f64> {
        let (own, other) = (self.of(own)?, self.of(other)?);
        let shift = self.effort().filter(|_| own.min(other) <= 0.0).map_or(0.0, Effort::shift);
        if own == other {
            Some(0.0)
        } else {
            Some(libm::log((own + shift) / (other + shift))).filter(|it| it.is_finite())
        }
    }

    /// Times and memory differ from run to run, so none of them is marked as the best.
    pub fn better(&self) -> Better {
        match (self.nature, self.unit) {
            (_, Unit::Seconds | Unit::Bytes) => Better::Neither,
            (Meaning::Spent, _) => Better::Lower,
            (Meaning::Score(better), _) => better,
        }
    }

    pub fn usual_summary(&self) -> Summary {
        match (self.nature, self.unit) {
            (Meaning::Spent, _) => Summary::Median,
            (_, Unit::Ratio) => Summary::Geomean,
            _ => Summary::Mean,
        }
    }

    /// A run is solved or not, so only a count or a share says anything of several.
    pub fn summary_for(&self, asked: Option<Summary>) -> Summary {
        match (self.source, asked) {
            (Source::Solved, Some(Summary::Geomean | Summary::Median)) => Summary::Total,
            _ => asked.unwrap_or(self.usual_summary()),
        }
    }

    /// Whether the summary is fair only over the puzzles that all solvers solved.
    pub fn needs_common_puzzles(&self, summary: Summary) -> bool {
        self.nature == Meaning::Spent && !matches!(summary, Summary::Median | Summary::Worst)
    }

    /// One figure for runs that are in the order of their instances. In a median and in the worst,
    /// an unsolved run counts as infinite. In a mean, each instance counts once.
    pub fn over(&self, runs: &[&Row], summary: Summary) -> Option<f64> {
        let endless = |row: &Row| {
            (self.nature == Meaning::Spent && !row.is_solved()).then_some(f64::INFINITY)
        };
        let all = || runs.iter().filter_map(|row| self.of(row).or(endless(row)));
        let by_instance = |fold: &dyn Fn(Vec<f64>) -> Option<f64>| {
            let instances = runs.chunk_by(|a, b| {
                (&a.key.corpus, &a.key.instance) == (&b.key.corpus, &b.key.instance)
            });
            let one = |runs: &[&Row]| fold(runs.iter().filter_map(|row| self.of(row)).collect());
            fold(instances.filter_map(one).collect())
        };
        let figure = match summary {
            _ if runs.len() == 1 => self.of(runs[0]),
            Summary::Median => median(all().collect()),
            Summary::Worst if self.nature == Meaning::Score(Better::Higher) => {
                all().reduce(f64::min)
            }
            Summary::Worst => all().reduce(f64::max),
            Summary::Total => all().reduce(|sum, value| sum + value),
            Summary::Mean => by_instance(&mean),
            Summary::Geomean => by_instance(&|values| match self.effort() {
                Some(effort) => shifted_geometric_mean(values, effort.shift()),
                None => mean(values.into_iter().map(libm::log)).map(libm::exp),
            }),
        };
        figure.filter(|figure| figure.is_finite())
    }

    /// The 95% interval of a mean or a geometric mean over the instances of `runs`: Wilson's for the
    /// share solved or of another yes or no, and otherwise Student's.
    pub fn interval(&self, runs: &[&Row], summary: Summary) -> Option<[f64; 2]> {
        let instances = runs
            .chunk_by(|a, b| (&a.key.corpus, &a.key.instance) == (&b.key.corpus, &b.key.instance));
        let values = Vec::from_iter(instances.filter_map(|runs| self.over(runs, summary)));
        let shift = self.effort().map_or(0.0, Effort::shift);
        let is_yes_or_no = matches!(self.source, Source::Solved)
            || self.nature != Meaning::Spent
                && [0.0, 1.0].iter().all(|answer| values.contains(answer))
                && values.iter().all(|it| [0.0, 1.0].contains(it));
        let ends = match summary {
            _ if values.len() < FEWEST_INSTANCES => return None,
            Summary::Mean if is_yes_or_no => {
                wilson_interval(mean(values.iter().copied())?, values.len())
            }
            Summary::Mean => mean_interval(&values, ALPHA)?,
            Summary::Geomean => {
                let logs = Vec::from_iter(values.iter().map(|it| libm::log(it + shift)));
                mean_interval(&logs, ALPHA)?.map(|it| libm::exp(it) - shift)
            }
            _ => return None,
        };
        // No mean of shares is above 1, and none of positive values below 0.
        let is_share = self.nature == Meaning::Score(Better::Higher)
            && values.iter().all(|it| (0.0..=1.0).contains(it));
        let least = if values.iter().all(|&it| it >= 0.0) { 0.0 } else { f64::MIN };
        Some(ends.map(|it| it.clamp(least, if is_share { 1.0 } else { f64::MAX })))
            .filter(|it| it.iter().all(|end| end.is_finite()))
    }

    fn effort(&self) -> Option<Effort> {
        match self.unit {
            _ if self.nature != Meaning::Spent || self.name == "cost" => None,
            Unit::Seconds => Some(Effort::Time),
            Unit::Count => Some(Effort::Nodes),
            _ => None,
        }
    }

    /// What the figures are, and over which runs.
    fn method(&self, summary: Summary) -> [&'static str; 2] {
        let how = match summary {
            Summary::Geomean if self.effort().is_some() => "Shifted geometric means",
            Summary::Geomean => "Geometric means",
            Summary::Median => "Medians",
            Summary::Mean => "Means",
            Summary::Total => "Totals",
            Summary::Worst => "The worst values",
        };
        let over = match (self.nature, summary) {
            (Meaning::Spent, Summary::Median) => {
                ", shown where more than half of the runs were solved"
            }
            (Meaning::Spent, Summary::Worst) => ", shown where all runs were solved",
            (Meaning::Spent, _) => " over the instances that every solver shown solved",
            _ if self.unit == Unit::Ratio => {
                " over each solver's own answers, where the shortest is known"
            }
            _ => "",
        };
        [how, over]
    }

    /// How to read the figures of one table or chart. If they were made in several ways, each
    /// remark begins with the quantities that it is about.
    pub fn remarks<'a>(figures: impl IntoIterator<Item = (&'a Self, Summary)>) -> String {
        let mut methods: Vec<([&str; 2], Vec<&str>)> = Vec::new();
        for (quantity, summary) in figures {
            let method = quantity.method(summary);
            match methods.iter_mut().find(|known| known.0 == method) {
                Some((_, nouns)) => nouns.push(&quantity.noun),
                None => methods.push((method, vec![&quantity.noun])),
            }
        }
        let are_of_one = methods.iter().all(|(_, nouns)| *nouns == methods[0].1);
        let sentence = |alike: &[([&str; 2], Vec<&str>)]| {
            let ([how, over], nouns) = &alike[0];
            let others = alike[1..].iter().map(|it| format!(" and {}", it.0[0].to_lowercase()));
            match are_of_one {
                true => format!("{how}{}{over}.", String::from_iter(others)),
                false => format!("For {}: {}{over}.", nouns.join(", "), how.to_lowercase()),
            }
        };
        let sentences = methods.chunk_by(|a, b| are_of_one && a.0[1] == b.0[1]).map(sentence);
        Vec::from_iter(sentences).join(" ")
    }

    /// The least amount that is told from none. A metric has no such limit.
    pub fn resolution(&self) -> Option<f64> {
        match self.unit {
            Unit::Count | Unit::Bytes => Some(1.0),
            Unit::Seconds => Some(1e-6),
            _ => None,
        }
    }
}

pub(super) fn length_ratio(row: &Row) -> Option<f64> {
    Some(row.result.cost? as f64 / row.shortest.filter(|&it| it > 0)? as f64)
}

/// Why some runs have no figure: the commonest way in which they ended other than with an answer.
pub(crate) fn reason(runs: &[&Row]) -> Option<Status> {
    let ended = |status: &Status| runs.iter().filter(|row| row.result.status == *status).count();
    Status::ALL.into_iter().filter(|it| *it != Status::Solved && ended(it) > 0).max_by_key(ended)
}
