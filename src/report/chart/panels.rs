//! Several plots side by side, with shared axes and one legend.

use super::{
    Axis, Bars, Body, Panels, Series, Style,
    canvas::Canvas,
    legend::{self, Sample},
};

/// About two inches.
const NARROWEST_PANEL: f64 = 620.0;

impl Body {
    fn series_mut(&mut self) -> &mut [Series] {
        match self {
            Self::Lines { series, .. }
            | Self::Rows { series, .. }
            | Self::Bars(Bars { series, .. }) => series,
            _ => &mut [],
        }
    }

    /// The horizontal (0) or the vertical (1) axis, with the values that it must hold.
    fn axis_mut(&mut self, along: usize) -> Option<(&mut Axis, Vec<f64>)> {
        let points = |series: &[Series]| {
            Vec::from_iter(series.iter().flat_map(|it| &it.points).map(|it| it[along]))
        };
        let with_intervals = |series: &[Series]| {
            points(series)
                .into_iter()
                .chain(series.iter().flat_map(Series::interval_ends))
                .collect()
        };
        Some(match (self, along) {
            (Self::Lines { x, series, .. }, 0) => (x, points(series)),
            (Self::Lines { y, series, .. } | Self::Bars(Bars { y, series, .. }), 1) => {
                (y, with_intervals(series))
            }
            (Self::Rows { x, series, .. }, 0) => (x, with_intervals(series)),
            (Self::Scatter { x, points, .. }, 0) | (Self::Scatter { y: x, points, .. }, 1) => {
                (x, points.iter().flat_map(|it| it.1).flatten().collect())
            }
            (Self::Boxes { x, spreads }, 0) => {
                (x, spreads.iter().flat_map(|it| it.summary).collect())
            }
            (Self::Intervals { x, estimates }, 0) => (
                x,
                estimates
                    .iter()
                    .flat_map(|it| it.interval.into_iter().flatten().chain([it.value]))
                    .collect(),
            ),
            _ => return None,
        })
    }
}

impl Panels {
    /// Gives the panels the same axes, and each series one style in all of them.
    pub fn new(mut panels: Vec<(String, Body)>) -> Self {
        for along in [0, 1] {
            Axis::share(panels.iter_mut().filter_map(|(_, body)| body.axis_mut(along)).collect());
        }
        let mut legend: Vec<Series> = Vec::new();
        for series in panels.iter_mut().flat_map(|(_, body)| body.series_mut()) {
            series.label = series.label.trim_end_matches(Series::NO_DATA).into();
            if legend.iter().all(|it| it.label != series.label) {
                legend.push(Series::new(series.label.clone(), series.style, Vec::new()));
            }
        }
        Style::tell_apart(legend.iter_mut().map(|it| &mut it.style));
        for series in panels.iter_mut().flat_map(|(_, body)| body.series_mut()) {
            series.style = legend
                .iter()
                .find(|it| it.label == series.label)
                .map_or(series.style, |it| it.style);
        }
        Self { panels, legend }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let most = ((canvas.width / NARROWEST_PANEL) as usize).max(1);
        let columns = self.panels.len().div_ceil(self.panels.len().div_ceil(most));
        let mut notes = Vec::new();
        for row in self.panels.chunks(columns) {
            let panel = |(heading, body): &(String, Body)| {
                let mut panel = canvas.panel(columns, heading);
                body.draw(&mut panel);
                panel
            };
            let row = row.iter().map(panel).collect();
            notes.extend(canvas.add_row(row));
        }
        let sample = match self.panels[0].1 {
            Body::Bars(_) => Sample::Bar,
            Body::Lines { .. } => Sample::Line,
            _ => Sample::Marker,
        };
        legend::draw(canvas, &self.legend, sample);
        for (place, note) in notes.iter().enumerate() {
            canvas.note(if notes[..place].contains(note) { "" } else { note });
        }
    }
}
