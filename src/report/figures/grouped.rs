//! The charts in which a mark stands for a group of runs: bars, lines, boxes and heat maps.

use super::{
    input::{Drawing, FigureInput, NO_DATA, axis_for, with_data},
    marks::{MOST_NAMES, Marks},
};
use crate::{
    analysis::{Dimension, Meaning, Word},
    report::{
        chart::{Axis, Bars, Body, Joining, Place, Series, Spread, Style},
        scope::Group,
        spec::text,
    },
    sort::Sort,
    text::counted,
};

const MOST_HEAT_COLUMNS: usize = 60;

pub(super) fn bars(input: &FigureInput) -> Drawing {
    let Marks { by, grouped, series, gaps, remark, .. } = input.marks("instance")?;
    let (series, names) = (with_data(series)?, input.values(&by, &grouped.values[0]));
    let is_alone = series.len() == 1 && series[0].label.is_empty();
    let group_styles =
        (is_alone && names.len() <= Style::PATTERNS).then(|| input.styles(&by, &grouped, 0));
    let (y, label) = (input.axis_of_marks(&series, 1), input.heading(&by).unwrap_or_default());
    let bars = Bars { by: by.name().into(), label, y, names, series, group_styles, gaps };
    Ok((Body::Bars(bars), remark))
}

pub(super) fn lines(input: &FigureInput) -> Drawing {
    let Marks { by, grouped, mut series, mut remark, .. } = input.marks("instance")?;
    let values = &grouped.values[0];
    let numbers: Vec<Option<f64>> =
        values.iter().map(|value| value.parse().ok().filter(|n: &f64| n.is_finite())).collect();
    let size = input.scope.quantity(by.name());
    let x = if matches!(by, Dimension::Word(_)) || numbers.iter().all(Option::is_none) {
        Axis::names(size.label, input.values(&by, values))
    } else {
        series.iter_mut().for_each(|line| place_by_number(line, &numbers, input.spec.band));
        axis_for(&size, size.label.clone(), None, numbers.iter().flatten().copied())
    };
    let places = series.iter().flat_map(|line| &line.places);
    let mut counts = Vec::from_iter(places.filter_map(|it| it.instances).filter(|&it| it > 0));
    counts.dedup();
    if let ([count], false) = (&counts[..], by.is(Word::INSTANCE)) {
        remark += &format!(" Each point is of {}.", counted(*count, "instance"));
    }
    let series = with_data(series)?;
    let y = input.axis_of_marks(&series, 1);
    Ok((Body::Lines { x, y, series, joining: Joining::Straight }, remark))
}

/// Puts each group at its number. A solver that lacks the setting has none, and so no place.
fn place_by_number(line: &mut Series, numbers: &[Option<f64>], band: Option<f64>) {
    let number = |group: f64| numbers[group as usize];
    line.points = line.points.iter().filter_map(|&[x, y]| Some([number(x)?, y])).collect();
    line.places =
        line.places.iter().filter_map(|it| Some(Place { x: number(it.x)?, ..*it })).collect();
    // A band with no instance is a gap too.
    let Some(width) = band else { return };
    let skips = line.places.windows(2).filter(|pair| pair[1].x - pair[0].x > 1.5 * width);
    let empty = Vec::from_iter(skips.map(|pair| Place {
        x: pair[0].x + width,
        instances: Some(0),
        interval: None,
    }));
    line.places.extend(empty);
    line.places.order_by(|a, b| a.x.total_cmp(&b.x));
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
        let (count, summary) = quantity.quartiles(&group.runs)?;
        let (runs, place) = (group.runs.len(), group.places[0]);
        let part = if count < runs { format!(" ({count} of {runs})") } else { String::new() };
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
