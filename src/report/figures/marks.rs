//! The figure of each series in each group of runs, from which bars, dots, lines and heat maps are drawn.

use super::input::FigureInput;
use crate::{
    analysis::{Dimension, Quantity, Summary, Word, instances_of, reason},
    report::{
        chart::{Axis, Gap, Place, Series, Style},
        scope::{Group, Grouped},
        spec::{FigureKind, text},
    },
    text::counted,
};

/// More than this cannot be read at any size.
pub(super) const MOST_NAMES: usize = 200;

pub(super) struct Marks<'a> {
    pub by: Dimension,
    pub across: Dimension,
    pub grouped: Grouped<'a>,
    /// A point's `x` is the place of its group.
    pub series: Vec<Series>,
    pub gaps: Vec<Gap>,
    pub remark: String,
}

impl<'a> FigureInput<'a> {
    pub fn dimension(&self, name: &str) -> Dimension {
        Dimension::named(name, self.scope.comparison)
    }

    /// For an axis, whose label says what they are values of.
    pub fn values(&self, dimension: &Dimension, values: &[String]) -> Vec<String> {
        values.iter().map(|value| self.scope.shown(dimension, value)).collect()
    }

    /// What to call the dimension, unless its values are names that speak for themselves.
    pub fn heading(&self, dimension: &Dimension) -> Option<String> {
        let is_number = |name: &str| ["seed", "repeat"].contains(&name);
        let speaks = matches!(dimension, Dimension::Word(_) | Dimension::RestOfSolver(_));
        (!speaks || is_number(dimension.name())).then(|| self.scope.section.shown(dimension.name()))
    }

    /// Each value with the dimension's heading, as in `prune=true`.
    pub fn names(&self, dimension: &Dimension, values: &[String]) -> Vec<String> {
        let heading = self.heading(dimension).map(|name| name + "=").unwrap_or_default();
        self.values(dimension, values).iter().map(|value| format!("{heading}{value}")).collect()
    }

    /// The style that each value of the `number`th dimension has throughout the report.
    pub fn styles(&self, dimension: &Dimension, grouped: &Grouped, number: usize) -> Vec<Style> {
        let (styles, domain) = (&self.context.styles, self.scope.comparison.domain);
        let style = |(place, value): (usize, &String)| match grouped
            .groups
            .iter()
            .find(|it| it.places[number] == place)
        {
            Some(group) if dimension.name() == "solver" => styles.of_solver(group.solver),
            _ => styles.of_value(domain, dimension, value, place),
        };
        grouped.values[number].iter().enumerate().map(style).collect()
    }

    pub fn marks(&self, usually_by: &str) -> Result<Marks<'a>, String> {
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
                series.push(Series::new(label, style, Vec::new()));
            }
            for group in &grouped.groups {
                let (place, own) = (group.places[0], first + group.places[1]);
                let instances = Some(group.instances(quantity, summary));
                let interval = (spec.intervals != Some(false))
                    .then(|| group.interval(quantity, summary))
                    .flatten();
                series[own].places.push(Place { x: place as f64, instances, interval });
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
        let mut remark = self.remark(&by, &grouped, &summaries);
        if spec.kind != FigureKind::Heat
            && series.iter().flat_map(Series::interval_ends).next().is_some()
        {
            remark += " Error bars: 95% intervals.";
        }
        Ok(Marks { by, across, grouped, series, gaps, remark })
    }

    fn remark(&self, by: &Dimension, grouped: &Grouped, summaries: &[Summary]) -> String {
        let Self { spec, scope, quantity, .. } = self;
        let mut sentences = Vec::new();
        if grouped.is_summarised() {
            sentences.push(Quantity::remarks(summaries.iter().map(|&it| (quantity, it))));
            let is_common = summaries.iter().any(|&it| quantity.needs_common_puzzles(it));
            if is_common && !by.is(Word::INSTANCE) {
                let common = grouped.groups.iter().flat_map(|group| &group.common);
                let count = instances_of(common.copied());
                sentences.push(format!("That is {}.", counted(count, "instance")));
            }
        }
        let is_mixed = |group: &Group| {
            group.runs.iter().any(|row| row.key.solver() != group.solver.key.solver())
        };
        if spec.series.is_some() && scope.solvers.len() > 1 && grouped.groups.iter().any(is_mixed) {
            sentences.push("Several solvers are taken together.".into());
        }
        sentences.extend(spec.band.map(|width| format!("In bands of {width}.")));
        sentences.join(" ")
    }

    /// A total of `solved` is a count, where its mean is a share.
    pub fn axis_of_marks(&self, series: &[Series], along: usize) -> Axis {
        let is_total = self.spec.summary.as_ref().is_some_and(|list| list.0 == [Summary::Total]);
        match is_total && self.quantity.name == "solved" {
            true => Axis::counts(format!("{}s solved", self.scope.comparison.unit())),
            false => self.axis(series, along),
        }
    }
}
