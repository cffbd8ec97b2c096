//! Lines, steps and clouds of points between two axes.

use super::{
    Axis, Joining, Series, Style,
    canvas::{Anchor, Canvas, MARKER, MUTED, Point, SMALL_TEXT, distance},
    fonts::text_width,
    labels::Labels,
    legend::{self, Sample},
    plot::{PLOT_HEIGHT, Plot},
};
use crate::sort::Sort;

/// Along a line with more points than this, markers keep [`MARKER_SPACING`] apart.
const MOST_MARKERS: usize = 12;
const MARKER_SPACING: f64 = 130.0;
/// A point on fewer instances is not joined to those on more, lest it be read as a trend.
pub(crate) const FEWEST_INSTANCES: usize = 3;

pub(crate) fn draw(canvas: &mut Canvas, x: &Axis, y: &Axis, series: &[Series], joining: Joining) {
    let points = || series.iter().flat_map(|series| &series.points);
    let places = series.iter().flat_map(|series| &series.places).map(|place| place.x);
    let across = x.fit(points().map(|point| point[0]).chain(places), 6);
    let counts = counts(series);
    let counts_vary = counts.iter().any(|count| count.1 != counts[0].1);
    let has_both = [true, false]
        .iter()
        .all(|&is_few| counts.iter().any(|count| (count.1 < FEWEST_INSTANCES) == is_few));
    let fewest = if has_both { FEWEST_INSTANCES } else { 0 };
    canvas.bottom += if counts_vary { 1.6 * SMALL_TEXT } else { 0.0 };
    let scales = [
        across,
        y.fit(
            points().map(|point| point[1]).chain(series.iter().flat_map(Series::interval_ends)),
            6,
        ),
    ];
    let plot = Plot::new(canvas, scales, PLOT_HEIGHT, 0.0);
    let mut markers = Vec::new();
    // The first series is the best one, and is drawn last, on top.
    for (rank, line) in series.iter().enumerate().rev() {
        // Each series starts its markers elsewhere, so that close lines do not hide each other.
        let offset = MARKER_SPACING * rank as f64 / series.len() as f64;
        for stretch in line.stretches(fewest) {
            let places = stretch.iter().map(|&point| plot.place(point)).collect();
            let marked = draw_stretch(canvas, &plot, line, places, joining, offset);
            // A line with more points than markers gets error bars only at its markers.
            let ends = |at: Point| {
                let x = stretch.iter().find(|&&point| plot.place(point) == at)?[0];
                Some(line.interval_at(x)?.map(|end| plot.place([x, end])[1]))
            };
            let has_intervals = line.interval_ends().next().is_some();
            markers.extend(
                marked
                    .into_iter()
                    .map(|at| (at, line.style, has_intervals.then(|| ends(at)).flatten())),
            );
        }
    }
    let are_moved = joining == Joining::Straight
        && series.iter().all(|line| line.points.len() <= MOST_MARKERS)
        && set_side_by_side(&mut markers, &plot);
    let size = if joining == Joining::None { 0.7 * MARKER } else { MARKER };
    for (at, style, ends) in markers {
        ends.into_iter()
            .for_each(|ends| canvas.error_bar(ends.map(|y| [at[0], y]), style.colour()));
        canvas.marker(at, size, style);
    }
    legend::draw(
        canvas,
        series,
        if joining == Joining::None { Sample::Marker } else { Sample::Line },
    );
    if counts_vary {
        draw_counts(canvas, &plot, &counts);
        let few = format!(" Points on fewer than {FEWEST_INSTANCES} are not joined.");
        canvas.note(&format!(
            "Above the plot: the number of instances.{}",
            if has_both { &few } else { "" }
        ));
    }
    canvas.note(if are_moved { "Markers that would overlap are set side by side." } else { "" });
    canvas.note(&equal_series(series));
}

/// Spreads the markers that would hide each other, over less than the way to the next `x`. Tells
/// whether there were any.
fn set_side_by_side(markers: &mut [(Point, Style, Option<[f64; 2]>)], plot: &Plot) -> bool {
    markers.order_by(|a, b| a.0[0].total_cmp(&b.0[0]).then(a.0[1].total_cmp(&b.0[1])));
    let steps = markers.windows(2).map(|pair| pair[1].0[0] - pair[0].0[0]);
    let room = 0.6 * steps.filter(|&step| step > 0.0).fold(f64::MAX, f64::min);
    let mut are_moved = false;
    for pile in
        markers.chunk_by_mut(|a, b| a.0[0] == b.0[0] && (b.0[1] - a.0[1] < MARKER || b.2.is_some()))
    {
        let gaps = (pile.len() - 1) as f64;
        let pitch = (1.8 * MARKER).min(room / gaps.max(1.0));
        let first = (pile[0].0[0] - pitch * gaps / 2.0).min(plot.right - pitch * gaps);
        for (number, (at, ..)) in (0..).map(f64::from).zip(pile) {
            at[0] = first.max(plot.left + MARKER) + pitch * number;
        }
        are_moved |= gaps > 0.0;
    }
    are_moved
}

/// Draws the line, and gives the places of its markers.
fn draw_stretch(
    canvas: &mut Canvas,
    plot: &Plot,
    series: &Series,
    mut places: Vec<Point>,
    joining: Joining,
    mut gone: f64,
) -> Vec<Point> {
    let last = places.last().copied();
    places.dedup_by(|next, kept| distance(*next, *kept) < 2.0 && Some(*next) != last);
    let xs = || places.iter().map(|place| place[0]);
    let path: Vec<Point> = match joining {
        Joining::None => return places,
        Joining::Straight => places.clone(),
        Joining::StepsAfter => {
            let ends = xs().skip(1).chain([plot.right]);
            places.iter().zip(ends).flat_map(|(&at, end)| [at, [end, at[1]]]).collect()
        }
        Joining::StepsBefore => {
            let starts = [plot.left].into_iter().chain(xs());
            places.iter().zip(starts).flat_map(|(&at, start)| [[start, at[1]], at]).collect()
        }
    };
    canvas.stroke(&path, series.style);
    let marks_all = joining == Joining::Straight && series.points.len() <= MOST_MARKERS;
    let mut marked = Vec::new();
    for (index, &at) in places.iter().enumerate() {
        gone += distance(places[index.saturating_sub(1)], at);
        if marks_all || gone >= MARKER_SPACING || Some(at) == last {
            marked.push(at);
            gone = 0.0;
        }
    }
    marked
}

/// Each `x` that has instances, with the fewest that any series has there.
fn counts(series: &[Series]) -> Vec<(f64, usize)> {
    let places = series.iter().flat_map(|series| &series.places);
    let mut counts = Vec::from_iter(places.filter_map(|it| Some((it.x, it.instances?))));
    counts.retain(|count| count.1 > 0);
    counts.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    counts.dedup_by_key(|count| count.0);
    counts
}

/// On two levels where they are close. The chart's CSV file also has those that find no room.
fn draw_counts(canvas: &mut Canvas, plot: &Plot, counts: &[(f64, usize)]) {
    let mut taken_to = [0.0; 2];
    for (x, count) in counts {
        let (text, x) = (count.to_string(), plot.place([*x, 1.0])[0]);
        let half = text_width(&text, SMALL_TEXT) / 2.0;
        if let Some(level) = taken_to.iter().position(|&end| x - half > end) {
            let y = plot.top - 16.0 - SMALL_TEXT * level as f64;
            canvas.text(&text, [x, y], SMALL_TEXT, Anchor::Middle, MUTED);
            taken_to[level] = x + half + 10.0;
        }
    }
}

/// A sentence for each set of series that hide each other.
fn equal_series(series: &[Series]) -> String {
    let labels = Labels::new(series.iter().map(|series| &series.label)).own;
    let mut sets: Vec<(&[[f64; 2]], Vec<&str>)> = Vec::new();
    for (Series { points, .. }, label) in series.iter().zip(&labels) {
        match sets.iter_mut().find(|set| set.0 == points && !points.is_empty()) {
            Some(set) => set.1.push(label),
            None => sets.push((points, vec![label])),
        }
    }
    let sentence = |(_, labels): &(_, Vec<&str>)| match labels.len() {
        1 => String::new(),
        all if all == series.len() => "All series are equal.".into(),
        _ => format!("Equal: {}. ", labels.join(" = ")),
    };
    sets.iter().map(sentence).collect()
}
