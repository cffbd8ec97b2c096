//! The charts in which a mark stands for a group of runs: bars, dots, lines, boxes and heat maps.

use std::collections::{BTreeSet, HashSet};

use super::input::{Drawing, FigureInput, NO_DATA, axis_for, with_data};
use crate::{
    analysis::{Dimension, Meaning, Summary, Word, quantile, reason},
    report::{
        chart::{Axis, Bars, Body, Gap, Joining, Series, Spread, Style},
        scope::{Group, Grouped},
        spec::text,
    },
    sort::Sort,
};

/// A dot plot with more rows or series than these is split, unless it was given a size.
const MOST_ROWS: usize = 36;
const MOST_SERIES: usize = 7;
/// Beyond this many parts, the rest is left to `runs.csv`.
const MOST_PARTS: usize = 8;
/// More than this cannot be read at any size.
const MOST_BARS: usize = 2000;
const MOST_NAMES: usize = 200;
const MOST_HEAT_COLUMNS: usize = 60;

/// The figure of each series in each group.
struct Marks<'a> {
    by: Dimension,
    across: Dimension,
    grouped: Grouped<'a>,
    /// A point's `x` is the place of its group.
    series: Vec<Series>,
    gaps: Vec<Gap>,
    remark: String,
}

impl<'a> FigureInput<'a> {
    fn dimension(&self, name: &str) -> Dimension {
        Dimension::named(name, self.scope.comparison)
    }

    fn names(&self, dimension: &Dimension, values: &[String]) -> Vec<String> {
        values.iter().map(|value| self.scope.shown(dimension, value)).collect()
    }

    /// A style for each value of a dimension, no two alike.
    fn styles(&self, dimension: &Dimension, grouped: &Grouped, number: usize) -> Vec<Style> {
        let mut taken = HashSet::new();
        let style = |(place, value): (usize, &String)| {
            let (styles, domain) = (&self.context.styles, self.scope.comparison.domain);
            let wanted = match grouped.groups.iter().find(|it| it.places[number] == place) {
                Some(group) if dimension.name() == "solver" => styles.of_solver(group.solver),
                _ => styles.of_value(domain, dimension, value, place),
            };
            wanted.and_alternatives().find(|style| taken.insert(*style)).unwrap_or(wanted)
        };
        grouped.values[number].iter().enumerate().map(style).collect()
    }

    fn marks(&self, usually_by: &str) -> Result<Marks<'a>, String> {
        let Self { spec, scope, quantity, .. } = self;
        let by = match (self.dimension(text(&spec.by).unwrap_or(usually_by)), spec.band) {
            (Dimension::Word(_), Some(_)) => return Err("`band` needs a numeric `by`".into()),
            (exact, Some(width)) => Dimension::Band(Box::new(exact), width),
            (exact, None) => exact,
        };
        let across =
            text(&spec.series).map_or_else(|| by.rest_of_solver(), |name| self.dimension(name));
        let grouped = scope.group_by(&[&by, &across]);
        let summaries =
            spec.summary.as_ref().map_or(vec![quantity.usual_summary()], |list| list.0.clone());
        if grouped.values[1].len() > MOST_NAMES {
            return Err(format!("it would have more than {MOST_NAMES} series"));
        }
        let (mut series, mut gaps) = (Vec::new(), Vec::new());
        for &summary in &summaries {
            let (first, labels) = (series.len(), self.names(&across, &grouped.values[1]));
            for (mut label, mut style) in labels.into_iter().zip(self.styles(&across, &grouped, 1))
            {
                if summaries.len() > 1 {
                    label = format!("{label} {}", summary.name()).trim().into();
                    style = Style::numbered(series.len());
                }
                series.push(Series { label, style, points: Vec::new() });
            }
            for group in &grouped.groups {
                let (place, own) = (group.places[0], first + group.places[1]);
                match group.figure(quantity, summary) {
                    Some(figure) => series[own].points.push([place as f64, figure]),
                    None => gaps.extend(reason(&group.runs).map(|status| Gap {
                        series: own,
                        group: place,
                        status,
                    })),
                }
            }
        }
        let is_mixed = |group: &Group| {
            group.runs.iter().any(|row| row.key.solver() != group.solver.key.solver())
        };
        let mixes =
            spec.series.is_some() && scope.solvers.len() > 1 && grouped.groups.iter().any(is_mixed);
        let remarks =
            summaries.first().filter(|_| grouped.is_summarised()).map(|&it| quantity.remark(it));
        let remark = remarks.unwrap_or_default()
            + if mixes { " Several solvers are taken together." } else { "" }
            + &spec.band.map(|width| format!(" In bands of {width}.")).unwrap_or_default();
        Ok(Marks { by, across, grouped, series, gaps, remark })
    }

    /// A total of `solved` is a count, where its mean is a share.
    fn axis_of_marks(&self, series: &[Series], along: usize) -> Axis {
        let is_total = self.spec.summary.as_ref().is_some_and(|list| list.0 == [Summary::Total]);
        match is_total && self.quantity.name == "solved" {
            true => Axis::counts(format!("{}s solved", self.scope.comparison.unit())),
            false => self.axis(series, along),
        }
    }
}

pub(super) fn bars(input: &FigureInput) -> Drawing {
    let Marks { by, grouped, series, gaps, remark, .. } = input.marks("instance")?;
    let (series, names) = (with_data(series)?, input.names(&by, &grouped.values[0]));
    if names.len() > MOST_NAMES || names.len() * series.len() > MOST_BARS {
        return Err(format!("it would have more than {MOST_NAMES} groups or {MOST_BARS} bars"));
    }
    let is_alone = series.len() == 1 && series[0].label.is_empty();
    let group_styles = is_alone.then(|| input.styles(&by, &grouped, 0));
    let y = input.axis_of_marks(&series, 1);
    Ok((Body::Bars(Bars { by: by.name().into(), y, names, series, group_styles, gaps }), remark))
}

pub(super) fn lines(input: &FigureInput) -> Drawing {
    let Marks { by, grouped, mut series, remark, .. } = input.marks("instance")?;
    let values = &grouped.values[0];
    let numbers: Vec<Option<f64>> =
        values.iter().map(|value| value.parse().ok().filter(|n: &f64| n.is_finite())).collect();
    let label = input.scope.quantity(by.name()).label;
    let x = if matches!(by, Dimension::Word(_)) || numbers.iter().all(Option::is_none) {
        Axis::names(label, input.names(&by, values))
    } else {
        // A solver that lacks the setting has no place on its axis.
        for Series { points, .. } in &mut series {
            *points = points
                .iter()
                .filter_map(|&[place, y]| Some([numbers[place as usize]?, y]))
                .collect();
        }
        let is_whole = numbers.iter().flatten().all(|number| number.fract() == 0.0);
        if is_whole { Axis::counts(label) } else { Axis::linear(label) }
    };
    let series = with_data(series)?;
    let y = input.axis_of_marks(&series, 1);
    Ok((Body::Lines { x, y, series, joining: Joining::Straight }, remark))
}

pub(super) fn dots(input: &FigureInput) -> Vec<Drawing> {
    let Marks { by, across, grouped, series, remark, .. } = match input.marks("instance") {
        Ok(marks) if !marks.series.is_empty() => marks,
        other => return vec![Err(other.err().unwrap_or(NO_DATA.into()))],
    };
    let names = input.names(&by, &grouped.values[0]);
    let variants: Vec<&str> = grouped.values[1].iter().map(String::as_str).collect();
    let is_by_variant =
        across.is(Word::VARIANT) && variants.len() == series.len() && input.spec.size.is_none();
    let families =
        if is_by_variant { series_groups(&variants) } else { vec![(0..series.len()).collect()] };
    let most_rows = if input.spec.size.is_some() { MOST_NAMES } else { MOST_ROWS };
    let part = |members: &Vec<usize>, first: usize| {
        let rows = first..names.len().min(first + most_rows);
        let (shared, labels) = match is_by_variant {
            true => split_settings(&members.iter().map(|&n| variants[n]).collect::<Vec<_>>()),
            false => (String::new(), members.iter().map(|&n| series[n].label.clone()).collect()),
        };
        let own = members.iter().zip(labels).enumerate().map(|(look, (&number, label))| {
            let Series { points, style, .. } = &series[number];
            let shown = points.iter().filter(|point| rows.contains(&(point[0] as usize)));
            let points = shown.map(|&[row, value]| [value, row - first as f64]).collect();
            Series {
                label,
                style: if is_by_variant { Style::numbered(look) } else { *style },
                points,
            }
        });
        let series = with_data(own.collect())?;
        let x = input.axis_of_marks(&series, 0);
        Ok((Body::Rows { x, names: names[rows].to_vec(), series }, format!("{shared} {remark}")))
    };
    let starts = || (0..names.len()).step_by(most_rows);
    let parts = families.iter().flat_map(|members| starts().map(move |first| (members, first)));
    let left_out = families.len() * starts().count() > MOST_PARTS;
    let mut drawings: Vec<Drawing> =
        parts.take(MOST_PARTS).map(|(members, first)| part(members, first)).collect();
    for (_, remark) in drawings.iter_mut().flatten().filter(|_| left_out) {
        *remark += " The rows that these parts leave out are in runs.csv.";
    }
    drawings
}

/// Unless the figure says otherwise, its columns are what it is `by`, and its rows the solvers.
pub(super) fn heat_map(input: &FigureInput) -> Drawing {
    let Marks { by, across, grouped, series, remark, .. } = input.marks("heuristic")?;
    let (mut rows, mut columns) =
        (input.names(&across, &grouped.values[1]), input.names(&by, &grouped.values[0]));
    let mut values = vec![vec![None; columns.len()]; rows.len()];
    for (row, Series { points, .. }) in with_data(series)?.iter().enumerate() {
        points.iter().for_each(|&[column, value]| values[row][column as usize] = Some(value));
    }
    let mut axes = [across.name(), by.name()].map(String::from);
    // Instances are many, and have long names.
    if by.is(Word::INSTANCE) || by.is(Word::SOLVER) {
        values = (0..columns.len())
            .map(|column| values.iter().map(|row| row[column]).collect())
            .collect();
        (rows, columns) = (columns, rows);
        axes.reverse();
    }
    if rows.len() > MOST_NAMES || columns.len() > MOST_HEAT_COLUMNS {
        return Err(format!(
            "it would have more than {MOST_NAMES} rows or {MOST_HEAT_COLUMNS} columns"
        ));
    }
    Ok((
        Body::HeatMap { by: axes, unit: input.quantity.label.clone(), rows, columns, values },
        remark,
    ))
}

pub(super) fn boxes(input: &FigureInput) -> Drawing {
    let FigureInput { spec, scope, quantity, .. } = input;
    let by = input.dimension(text(&spec.by).unwrap_or("solver"));
    let grouped = scope.group_by(&[&by]);
    let (names, styles) = (input.names(&by, &grouped.values[0]), input.styles(&by, &grouped, 0));
    let spread = |group: &Group| {
        let mut values: Vec<f64> = group.runs.iter().filter_map(|row| quantity.of(row)).collect();
        values.order_by(f64::total_cmp);
        let (count, runs, place) = (values.len(), group.runs.len(), group.places[0]);
        let part = if count < runs { format!(" ({count} of {runs})") } else { String::new() };
        let summary = (count > 0)
            .then(|| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&values, share)))?;
        Some(Spread { name: names[place].clone() + &part, style: styles[place], count, summary })
    };
    let spreads: Vec<Spread> = grouped.groups.iter().filter_map(spread).collect();
    if spreads.is_empty() {
        return Err(NO_DATA.into());
    } else if spreads.len() > MOST_NAMES {
        return Err(format!("it would have more than {MOST_NAMES} boxes"));
    }
    let x = axis_for(
        quantity,
        quantity.label.clone(),
        spec.scale,
        spreads.iter().flat_map(|it| it.summary),
    );
    let mut remark =
        String::from(if quantity.nature == Meaning::Spent { "Over the solved runs." } else { "" });
    if spreads.len() < names.len() {
        remark += &format!(" {} with no figure are left out.", names.len() - spreads.len());
    }
    Ok((Body::Boxes { x, spreads }, remark))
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
