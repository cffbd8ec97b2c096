//! The charts that follow from what a domain declares: its cost, its metrics, its [`ChartSpec`]s.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::{Drawing, Gallery, effort::with_data, rated};
use crate::{
    puzzles::{Better, ChartShape, ChartSpec, DomainInfo, Grouping, Metric},
    record::Row,
    report::{
        chart::{Axis, Body, Joining, Series, Style},
        standings::{Effort, Standing, score},
        statistics::{mean, median},
    },
};

/// A dot plot with more rows or series than these is split.
const MOST_ROWS: usize = 36;
const MOST_SERIES: usize = 7;
/// Beyond this many parts, the rest is left to `runs.csv`.
const MOST_PARTS: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Effort(Effort),
    ShareSolved,
    Metric(Metric),
}

impl Quantity {
    fn named(name: &str, info: &DomainInfo) -> Option<Self> {
        match name {
            "expanded" => Some(Self::Effort(Effort::Nodes)),
            "seconds" => Some(Self::Effort(Effort::Time)),
            "solved" => Some(Self::ShareSolved),
            _ => info.metrics.iter().find(|metric| metric.name == name).copied().map(Self::Metric),
        }
    }

    /// Effort is a median with unsolved runs counted as endless, so that giving up cannot look cheap.
    pub fn over(self, runs: &[&Row]) -> Option<f64> {
        match self {
            Self::Effort(effort) => {
                let spent =
                    runs.iter().map(|row| effort.to_solve(Some(row)).unwrap_or(f64::INFINITY));
                median(spent.collect()).filter(|median| median.is_finite())
            }
            Self::ShareSolved => mean(runs.iter().map(|row| f64::from(row.is_solved()))),
            Self::Metric(metric) => mean(runs.iter().filter_map(|row| score(row, &metric))),
        }
    }

    pub fn axis(self, info: &DomainInfo, series: &[Series], along: usize) -> Axis {
        let values = || series.iter().flat_map(|series| &series.points).map(|point| point[along]);
        match self {
            Self::Effort(effort) => Axis::log(effort.label(info), effort.floor()),
            Self::ShareSolved => Axis::linear("share solved"),
            Self::Metric(metric) => {
                let (least, most) =
                    (values().fold(f64::MAX, f64::min), values().fold(0.0, f64::max));
                let is_wide = metric.better != Better::Higher && least > 0.0 && most > 25.0 * least;
                if is_wide { Axis::log(metric.label, least) } else { Axis::linear(metric.label) }
            }
        }
    }

    fn remark(self) -> String {
        let is_median = matches!(self, Self::Effort(_));
        if is_median { "Medians, shown where more than half of the runs were solved." } else { "" }
            .into()
    }
}

pub(super) fn add(gallery: &mut Gallery, spec: &ChartSpec) {
    let comparison = gallery.standings.comparison;
    let Some(quantity) = Quantity::named(spec.quantity, &comparison.info) else {
        return gallery.add(
            spec.name,
            spec.title,
            false,
            Err(format!("there is no metric `{}`", spec.quantity)),
        );
    };
    // Ratings and contests have their own metrics, and each leaves the other's charts alone.
    let mut rows = comparison.solvers.iter().flat_map(|solver| &solver.rows);
    let applies = match quantity {
        Quantity::Metric(metric) if metric.better == Better::Neither => {
            rows.any(|row| row.result.metrics.contains_key(metric.name))
        }
        _ => !comparison.is_measurement,
    };
    let runs =
        || comparison.solvers.iter().flat_map(|solver| solver.runs.iter().flatten().copied());
    let varies = |size: &str| {
        let mut sizes = runs().filter_map(|row| row.result.metrics.get(size));
        sizes.next().is_some_and(|first| sizes.any(|other| other != first))
    };
    match spec.shape {
        _ if !applies => {}
        ChartShape::Against(size) | ChartShape::AgainstBy(size, _) if !varies(size) => {}
        ChartShape::Against(size) => {
            gallery.add_for_each_family(spec.name, spec.title, |family| {
                let own =
                    |s: &Standing| line(s.solver.runs.iter().flatten().copied(), quantity, size);
                against(&comparison.info, family.series(own), quantity, size)
            });
        }
        ChartShape::AgainstBy(size, setting) => {
            let series = lines_by_setting(&Vec::from_iter(runs()), setting, quantity, size);
            let drawing = against(&comparison.info, series, quantity, size);
            gallery.add(spec.name, spec.title, false, drawing);
        }
        ChartShape::AgainstRating(names) => rated::add(gallery, spec, quantity, names),
        ChartShape::By(grouping) => add_dot_plots(gallery, spec, quantity, grouping),
    }
}

fn line<'a>(runs: impl Iterator<Item = &'a Row>, quantity: Quantity, size: &str) -> Vec<[f64; 2]> {
    let mut runs: Vec<(f64, &Row)> =
        runs.filter_map(|row| Some((*row.result.metrics.get(size)?, row))).collect();
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let point = |equal: &[(f64, &Row)]| {
        Some([equal[0].0, quantity.over(&equal.iter().map(|&(_, row)| row).collect::<Vec<_>>())?])
    };
    runs.chunk_by(|a, b| a.0 == b.0).filter_map(point).collect()
}

fn against(info: &DomainInfo, series: Vec<Series>, quantity: Quantity, size: &str) -> Drawing {
    let series = with_data(series)?;
    let x = Axis::counts(
        info.metrics.iter().find(|metric| metric.name == size).map_or(size, |metric| metric.label),
    );
    let y = quantity.axis(info, &series, 1);
    Ok((Body::Lines { x, y, series, joining: Joining::Straight }, quantity.remark()))
}

/// A line for each value that the runs have for the setting `name` of their variant.
fn lines_by_setting(runs: &[&Row], name: &str, quantity: Quantity, size: &str) -> Vec<Series> {
    let value = |row: &Row| {
        let mut settings = row.key.variant.split(' ').filter_map(|pair| pair.split_once('='));
        settings.find(|setting| setting.0 == name).map_or("default", |setting| setting.1).to_owned()
    };
    let mut seen = BTreeSet::new();
    let values = runs.iter().map(|row| value(row)).filter(|value| seen.insert(value.clone()));
    let series = |(look, label): (usize, String)| {
        let points = line(runs.iter().copied().filter(|row| value(row) == label), quantity, size);
        Series { label, style: Style::new(look, 0, 0), points }
    };
    values.enumerate().map(series).collect()
}

fn add_dot_plots(gallery: &mut Gallery, spec: &ChartSpec, quantity: Quantity, grouping: Grouping) {
    let standings = gallery.standings;
    let (mut names, mut places, mut variants) = (Vec::new(), HashMap::new(), Vec::new());
    let mut cells: BTreeMap<(usize, usize), Vec<&Row>> = BTreeMap::new();
    for solver in standings.ranking.iter().map(|standing| standing.solver) {
        for &row in solver.runs.iter().flatten() {
            let name = match grouping {
                Grouping::Solver => solver.label.clone(),
                Grouping::Instance if standings.comparison.corpora.len() == 1 => {
                    row.key.instance.clone()
                }
                Grouping::Instance => format!("{}/{}", row.key.corpus, row.key.instance),
            };
            let place = *places.entry(name.clone()).or_insert(names.len());
            names.extend((place == names.len()).then_some(name));
            let variant = variants
                .iter()
                .position(|known| *known == row.key.variant)
                .unwrap_or(variants.len());
            variants.extend((variant == variants.len()).then_some(row.key.variant.as_str()));
            cells.entry((variant, place)).or_default().push(row);
        }
    }
    let mut parts = Vec::new();
    for members in series_groups(&variants) {
        parts.extend(
            (0..names.len())
                .step_by(MOST_ROWS)
                .map(|first| (members.clone(), first..names.len().min(first + MOST_ROWS))),
        );
    }
    for (number, (members, rows)) in parts.iter().enumerate().take(MOST_PARTS) {
        let (shared, labels) =
            split_settings(&members.iter().map(|&variant| variants[variant]).collect::<Vec<_>>());
        let series = members.iter().zip(labels).enumerate().map(|(look, (&variant, label))| {
            let own = cells.range((variant, rows.start)..(variant, rows.end));
            let points = own.filter_map(|((_, row), runs)| {
                Some([quantity.over(runs)?, (row - rows.start) as f64])
            });
            Series { label, style: Style::new(look, 0, 0), points: points.collect() }
        });
        let drawing = with_data(series.collect()).map(|series| {
            let x = quantity.axis(&standings.comparison.info, &series, 0);
            (
                Body::Rows { x, names: names[rows.clone()].to_vec(), series },
                format!("{shared} {}", quantity.remark()),
            )
        });
        let part = if parts.len() > 1 {
            format!(" ({} of {})", number + 1, parts.len())
        } else {
            String::new()
        };
        gallery.add(spec.name, &format!("{}{part}", spec.title), number > 0, drawing);
    }
}

/// Variants that share a chart: all if they fit, or else those that differ only in their last setting.
fn series_groups(variants: &[&str]) -> Vec<Vec<usize>> {
    let all: Vec<usize> = (0..variants.len()).collect();
    let stem = |variant: &usize| {
        variants[*variant]
            .rsplit_once(' ')
            .filter(|_| all.len() > MOST_SERIES)
            .map(|(stem, _)| stem)
    };
    all.chunk_by(|a, b| stem(a) == stem(b))
        .flat_map(|group| group.chunks(MOST_SERIES))
        .map(Vec::from)
        .collect()
}

/// The settings that all variants have, as a sentence, and what is left of each.
fn split_settings(variants: &[&str]) -> (String, Vec<String>) {
    let sets: Vec<BTreeSet<&str>> =
        variants.iter().map(|variant| variant.split_whitespace().collect()).collect();
    let shared: BTreeSet<&str> =
        sets[0].iter().copied().filter(|pair| sets.iter().all(|set| set.contains(pair))).collect();
    let own =
        |set: &BTreeSet<&str>| match set.difference(&shared).copied().collect::<Vec<_>>().join(" ")
        {
            rest if rest.is_empty() && sets.len() > 1 => "default".into(),
            rest => rest,
        };
    let sentence = if shared.is_empty() {
        String::new()
    } else {
        format!("With {}.", Vec::from_iter(shared.clone()).join(", "))
    };
    (sentence, sets.iter().map(own).collect())
}

/// How far each solver's answers are from the shortest.
pub(super) fn add_lengths(gallery: &mut Gallery) {
    let (standings, title) = (gallery.standings, "Solution length against the shortest");
    let mut measured: Vec<(f64, &Standing)> =
        standings.ranking.iter().filter_map(|s| Some((s.typical_length_ratio()?, s))).collect();
    measured.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.place_in_plan.cmp(&b.1.place_in_plan)));
    if measured.is_empty() {
        return gallery.add(
            "length",
            title,
            false,
            Err("no shortest length is known or proved".into()),
        );
    }
    // Many solvers are always shortest, and one row can speak for them all.
    let exact =
        measured.iter().filter(|(_, s)| s.length_ratios.iter().all(|&ratio| ratio == 1.0)).count();
    let folded = measured.len() > MOST_ROWS / 2 && exact > 1;
    measured.truncate(measured.len() - if folded { exact - 1 } else { 0 });
    let mut names: Vec<String> =
        measured.iter().map(|(_, standing)| standing.solver.label.clone()).collect();
    if let Some(last) = names.last_mut().filter(|_| folded) {
        *last = format!("the other {exact} solvers");
    }
    for (number, (part, names)) in
        measured.chunks(MOST_ROWS).zip(names.chunks(MOST_ROWS)).enumerate().take(MOST_PARTS)
    {
        let series = |label: &str, style, of: fn(&(f64, &Standing)) -> f64| Series {
            label: label.into(),
            style,
            points: part.iter().zip(0..).map(|(entry, row)| [of(entry), f64::from(row)]).collect(),
        };
        let series = vec![
            series("geometric mean", Style::new(0, 0, 0), |entry| entry.0),
            series("worst", Style::new(8, 0, 0), |entry| {
                entry.1.length_ratios.iter().copied().fold(1.0, f64::max)
            }),
        ];
        let x = Axis::log(
            format!("{} over the fewest", standings.comparison.info.cost_unit.unwrap_or("cost")),
            1e-3,
        );
        let remark = "Over each solver's own answers, where the shortest is known.".into();
        gallery.add(
            "length",
            title,
            number > 0,
            Ok((Body::Rows { x, names: names.to_vec(), series }, remark)),
        );
    }
}
