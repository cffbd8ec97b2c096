//! The numbers of a chart, for its CSV file.

use super::{Bars, Body, Estimate, Panels, Series, Spread};
use crate::text::in_full;

impl Body {
    /// The rows of the CSV file, with the header first.
    pub(super) fn data(&self) -> Vec<Vec<String>> {
        let mut lines = Vec::new();
        let mut add =
            |cells: &[&dyn ToString]| lines.push(cells.iter().map(|it| it.to_string()).collect());
        match self {
            Body::Panels(Panels { panels, .. }) => return of_panels(panels),
            Body::Lines { x, y, series, .. } => {
                let is_counted =
                    series.iter().flat_map(|it| &it.places).any(|place| place.instances.is_some());
                let columns = if is_counted { 4 } else { 3 };
                add(&[&"series" as &dyn ToString, &x.label, &y.label, &"instances"][..columns]);
                for line in series {
                    for [at, value] in &line.points {
                        let (name, count) = (x.name_of(*at), line.instances_at(*at).unwrap_or(0));
                        add(&[&line.label as &dyn ToString, &name, value, &count][..columns]);
                    }
                }
            }
            Body::Scatter { x, y, points } => {
                add(&[&"instance", &x.label, &y.label]);
                points.iter().for_each(|(name, [x, y])| add(&[name, &in_full(*x), &in_full(*y)]));
            }
            Body::Rows { x, names, series } => {
                add(&[&"row", &"series", &x.label]);
                for Series { label, points, .. } in series {
                    points.iter().for_each(|[at, row]| add(&[&names[*row as usize], label, at]));
                }
            }
            Body::Bars(Bars { by, y, names, series, gaps, .. }) => {
                add(&[by, &"series", &y.label, &"reason"]);
                for (number, Series { label, points, .. }) in series.iter().enumerate() {
                    points.iter().for_each(|[x, y]| add(&[&names[*x as usize], label, y, &""]));
                    for gap in gaps.iter().filter(|gap| gap.series == number) {
                        add(&[&names[gap.group], label, &"", &gap.status]);
                    }
                }
            }
            Body::Boxes { spreads, .. } => {
                let (lower, upper) = (&"lower quartile", &"upper quartile");
                add(&[&"row", &"runs", &"least", lower, &"median", upper, &"most"]);
                for Spread { name, count, summary: [a, b, c, d, e], .. } in spreads {
                    add(&[name, count, a, b, c, d, e]);
                }
            }
            Body::Intervals { x, estimates } => {
                add(&[&"row", &x.label, &"low", &"high"]);
                for Estimate { name, value, interval } in estimates {
                    let [low, high] = [0, 1].map(|end| in_full(interval.map(|ends| ends[end])));
                    add(&[name, value, &low, &high]);
                }
            }
            Body::HeatMap { by, unit, rows, columns, values } => {
                add(&[&by[0], &by[1], unit]);
                for (row, values) in rows.iter().zip(values) {
                    columns.iter().zip(values).for_each(|(at, it)| add(&[row, at, &in_full(*it)]));
                }
            }
        }
        let (Body::Lines { series, .. }
        | Body::Rows { series, .. }
        | Body::Bars(Bars { series, .. })) = self
        else {
            return lines;
        };
        if series.iter().flat_map(Series::interval_ends).next().is_some() {
            let (along, mut rest) =
                (usize::from(matches!(self, Body::Rows { .. })), lines.iter_mut());
            rest.next()
                .into_iter()
                .for_each(|header| header.extend(["low", "high"].map(String::from)));
            for (number, own) in series.iter().enumerate() {
                let gaps = if let Body::Bars(bars) = self {
                    bars.gaps.iter().filter(|it| it.series == number).count()
                } else {
                    0
                };
                let intervals = own
                    .points
                    .iter()
                    .map(|point| own.interval_at(point[along]))
                    .chain(std::iter::repeat_n(None, gaps));
                intervals.zip(&mut rest).for_each(|(ends, line)| {
                    line.extend([0, 1].map(|end| in_full(ends.map(|it| it[end]))))
                });
            }
        }
        lines
    }
}

/// The panel is the first column. Only some panels may have intervals, which come last.
fn of_panels(panels: &[(String, Body)]) -> Vec<Vec<String>> {
    let all = Vec::from_iter(panels.iter().map(|(heading, body)| (heading, body.data())));
    let header = all
        .iter()
        .map(|(_, lines)| &lines[0])
        .max_by_key(|it| it.len())
        .cloned()
        .unwrap_or_default();
    let line = |first: &str, rest: &[String]| {
        let rest = rest.iter().cloned().chain(std::iter::repeat(String::new())).take(header.len());
        [first.to_owned()].into_iter().chain(rest).collect()
    };
    let lines =
        all.iter().flat_map(|(heading, lines)| lines[1..].iter().map(|it| line(heading, it)));
    [line("panel", &header)].into_iter().chain(lines).collect()
}
