//! Dot plots, in several parts where one could not be read.

use super::{
    input::{Drawing, FigureInput, NO_DATA, with_data},
    marks::{MOST_NAMES, Marks},
};
use crate::{
    analysis::Word,
    report::chart::{Body, Place, Series, Style},
    sort::Sort,
};

/// A dot plot with more rows than this is split, unless it was given a size.
const MOST_ROWS: usize = 36;
/// And so is one with more variants than this.
pub(crate) const MOST_SERIES: usize = 7;
/// Beyond this many parts, the rest is left to `runs.csv`.
const MOST_PARTS: usize = 8;

pub(super) fn draw(input: &FigureInput) -> Vec<Drawing> {
    let Marks { by, across, grouped, series, remark, .. } = match input.marks("instance") {
        Ok(marks) if !marks.series.is_empty() => marks,
        other => return vec![Err(other.err().unwrap_or(NO_DATA.into()))],
    };
    let names = input.names(&by, &grouped.values[0]);
    let variants: Vec<&str> = grouped.values[1].iter().map(String::as_str).collect();
    let is_by_variant =
        across.is(Word::VARIANT) && variants.len() == series.len() && input.spec.size.is_none();
    let families = match is_by_variant {
        true => variant_families(&variants),
        false => Vec::from_iter(0..series.len()).chunks(Style::MARKERS).map(Vec::from).collect(),
    };
    let most_rows = if input.spec.size.is_some() { MOST_NAMES } else { MOST_ROWS };
    let part = |members: &[usize], first: usize| {
        // Instances have no order of their own.
        let sorted_by = by.is(Word::INSTANCE).then(|| &series[members[0]]);
        let rows = order_of_rows(names.len(), sorted_by);
        let rows = &rows[first..names.len().min(first + most_rows)];
        let own = |(place, &number): (usize, &usize)| {
            let Series { label, points, style, .. } = &series[number];
            let point = |&[group, value]: &[f64; 2]| {
                Some([value, rows.iter().position(|&row| row == group as usize)? as f64])
            };
            let mut points = Vec::from_iter(points.iter().filter_map(point));
            points.order_by(|a, b| a[1].total_cmp(&b[1]));
            let style = if is_by_variant { Style::numbered(place) } else { *style };
            let at_row = |(x, &group): (f64, &usize)| Place {
                x,
                instances: None,
                interval: series[number].interval_at(group as f64),
            };
            Series {
                places: (0..).map(f64::from).zip(rows).map(at_row).collect(),
                ..Series::new(label.clone(), style, points)
            }
        };
        let series = with_data(members.iter().enumerate().map(own).collect())?;
        let order = if sorted_by.is_some() && series.len() > 1 {
            " Sorted by the first series."
        } else {
            ""
        };
        let (x, names) =
            (input.axis_of_marks(&series, 0), rows.iter().map(|&row| names[row].clone()));
        Ok((Body::Rows { x, names: names.collect(), series }, format!("{remark}{order}")))
    };
    let starts = || (0..names.len()).step_by(most_rows);
    let parts = families.iter().flat_map(|members| starts().map(move |first| (members, first)));
    let left_out = families.len() * starts().count() > MOST_PARTS;
    let mut drawings: Vec<Drawing> =
        parts.take(MOST_PARTS).map(|(members, first)| part(members, first)).collect();
    for (_, remark) in drawings.iter_mut().flatten().filter(|_| left_out) {
        *remark += " What these parts leave out is in runs.csv.";
    }
    drawings
}

/// The largest value of the series first, and the rows in which it has none last.
fn order_of_rows(count: usize, sorted_by: Option<&Series>) -> Vec<usize> {
    let mut values = vec![f64::NEG_INFINITY; count];
    for &[row, value] in sorted_by.iter().flat_map(|series| &series.points) {
        values[row as usize] = value;
    }
    let mut rows = Vec::from_iter(0..count);
    rows.order_by(|&a, &b| values[b].total_cmp(&values[a]).then(a.cmp(&b)));
    rows
}

/// Variants that share a chart: all if they fit, or else those that differ only in their last setting.
fn variant_families(variants: &[&str]) -> Vec<Vec<usize>> {
    let all: Vec<usize> = (0..variants.len()).collect();
    let stem = |variant: &usize| {
        let stem = variants[*variant].rsplit_once(' ').map(|(stem, _)| stem);
        stem.filter(|_| all.len() > MOST_SERIES)
    };
    all.chunk_by(|a, b| stem(a) == stem(b))
        .flat_map(|group| group.chunks(MOST_SERIES))
        .map(Vec::from)
        .collect()
}
