//! The figures and tables that a report has unless told otherwise, described as a user would.

mod choices;
mod tables;

use std::collections::HashSet;

use choices::{has_analyses, main_quantity, names, rivals, runs};
use tables::tables;

use super::{
    chart::round_step,
    figures::{MOST_SERIES, input::FigureContext},
    spec::{FigureKind, FigureSpec, Section, unplaced},
};
use crate::{
    analysis::{Effort, Meaning, Quantity, SolverRuns, Standings, Summary, effects},
    domain::{Better, ChartSpec},
    input::List,
    sort::Sort,
    text::{slug, unique},
};

/// More lines than this cannot be told apart.
const MOST_LINES: usize = 8;
/// Bars by instance can be read up to these numbers, at the width of a page.
const MOST_BAR_GROUPS: usize = 36;
const MOST_BARS: usize = 90;
const MOST_BARS_IN_A_COLUMN: usize = 40;
const PAGE_WIDTH: &str = "7in";
const LARGEST_HEAT_MAP: usize = 60;
/// A band should hold about this many instances.
const INSTANCES_IN_A_BAND: usize = 5;
/// The charts of a comparison that the page shows at once.
const LEADING_CHARTS: usize = 2;

type Solvers<'a> = Vec<&'a SolverRuns<'a>>;

pub(crate) fn defaults(all: &[Standings], context: FigureContext, wanted: &Section) -> Section {
    let (mut section, mut taken) = (Section::default(), HashSet::new());
    for standings in all {
        let ranked = standings.ranking.iter().map(|standing| standing.solver);
        let solvers: Solvers = if wanted.solvers.is_some() {
            standings.comparison.solvers.iter().collect()
        } else {
            ranked.collect()
        };
        let mut defaults = DefaultFigures {
            standings,
            context,
            families: families(&solvers),
            solvers,
            all_charts: wanted.all_charts,
            figures: Vec::new(),
        };
        defaults.add_all();
        for (number, figure) in defaults.figures.iter_mut().filter(|it| !it.folded).enumerate() {
            figure.folded = number >= LEADING_CHARTS && figure.kind != FigureKind::Trend;
        }
        for figure in &mut defaults.figures {
            figure.file = unplaced(unique(figure.file.get_ref().clone(), &mut taken));
        }
        section.figures.extend(defaults.figures);
        section.tables.extend(tables(standings));
    }
    section
}

/// Solvers that fit one chart. The overview has no name.
#[derive(Clone)]
struct Family<'a> {
    name: Option<&'a str>,
    members: Solvers<'a>,
}

/// All solvers if they fit one chart. Otherwise the best of each leading algorithm, and then each
/// algorithm's solvers, with the algorithms that have only one put together.
fn families<'a>(solvers: &[&'a SolverRuns<'a>]) -> Vec<Family<'a>> {
    if solvers.len() <= MOST_LINES {
        return vec![Family { name: None, members: solvers.to_vec() }];
    }
    let mut seen = HashSet::new();
    let leaders: Solvers =
        solvers.iter().copied().filter(|it| seen.insert(&it.key.algorithm)).collect();
    let mut overview = if leaders.len() > 2 { leaders.clone() } else { solvers.to_vec() };
    overview.truncate(MOST_LINES);
    let (mut groups, mut singles) = (Vec::new(), Vec::new());
    for algorithm in leaders.iter().map(|leader| leader.key.algorithm.as_str()) {
        let members: Solvers =
            solvers.iter().copied().filter(|it| it.key.algorithm == algorithm).collect();
        if members.len() == 1 { singles.extend(members) } else { groups.push((algorithm, members)) }
    }
    groups.push(("other algorithms", singles));
    let details = groups.iter().flat_map(|(name, members)| {
        members.chunks(MOST_LINES).map(|part| Family { name: Some(name), members: part.to_vec() })
    });
    [Family { name: None, members: overview }].into_iter().chain(details).collect()
}

/// Gathers a comparison's figures, the most informative first.
struct DefaultFigures<'a> {
    standings: &'a Standings<'a>,
    context: FigureContext<'a>,
    solvers: Solvers<'a>,
    families: Vec<Family<'a>>,
    all_charts: bool,
    figures: Vec<FigureSpec>,
}

impl<'a> DefaultFigures<'a> {
    fn effort_figure(
        &self,
        name: &str,
        kind: FigureKind,
        effort: Effort,
        solvers: &[&SolverRuns],
    ) -> FigureSpec {
        self.figure(&format!("{name}-{}", effort.name()), kind, self.column(effort), solvers)
    }

    fn column(&self, effort: Effort) -> &'static str {
        effort.column(self.standings.comparison.limits.clock)
    }

    fn figure(
        &self,
        name: &str,
        kind: FigureKind,
        quantity: &str,
        solvers: &[&SolverRuns],
    ) -> FigureSpec {
        let comparison = &self.standings.comparison.name;
        FigureSpec {
            file: unplaced(format!("{comparison}-{name}")),
            kind,
            quantity: unplaced(quantity),
            by: None,
            panels: None,
            factors: None,
            intervals: None,
            virtual_best: None,
            conditions: Default::default(),
            band: None,
            series: None,
            summary: None,
            control: None,
            scale: None,
            title: None,
            note: None,
            size: None,
            folded: false,
            comparison: Some(unplaced(comparison)),
            domain: None,
            corpus: None,
            solvers: names(solvers.iter().map(|solver| solver.id.as_str())),
        }
    }

    fn add_for_each_family(&mut self, figure: &FigureSpec) {
        let (file, title) = (figure.file.get_ref(), figure.title.as_deref().unwrap_or_default());
        let shown = if self.all_charts { self.families.len() } else { 1 };
        for Family { name: family, members } in &self.families[..shown] {
            let (file, title) = match family {
                Some(family) => (format!("{file}-{}", slug(family)), format!("{title}: {family}")),
                None if self.families.len() > 1 => (file.into(), format!("{title}: the leaders")),
                None => (file.into(), title.into()),
            };
            self.figures.push(FigureSpec {
                file: unplaced(file),
                title: Some(title),
                folded: family.is_some(),
                solvers: names(members.iter().map(|solver| solver.id.as_str())),
                ..figure.clone()
            });
        }
    }

    fn add_all(&mut self) {
        let comparison = self.standings.comparison;
        // Where answers have a cost, effort is the first question; elsewhere the domain knows better.
        let effort_leads = comparison.info.cost_unit.is_some() && !comparison.is_measurement;
        if effort_leads {
            self.add_effort();
        }
        for chart in comparison.info.charts {
            if (self.all_charts || self.is_usual(chart)) && self.has_data_for(chart) {
                self.add_chart(chart);
            }
        }
        if !effort_leads && !comparison.is_measurement {
            self.add_effort();
        }
        if has_analyses(self.standings) {
            self.add_analyses();
        }
        if self.context.trend.is_some()
            && self.context.history.len() > 1
            && !comparison.is_measurement
        {
            self.add_trends();
        }
    }

    /// A chart of more variants than one holds would come in parts, and one with instances for
    /// less than two bands would show nothing. Both wait to be asked for.
    fn is_usual(&self, chart: &ChartSpec) -> bool {
        let puzzles = self.standings.comparison.puzzles.iter();
        let variants: HashSet<&str> = puzzles.map(|key| &*key.variant).collect();
        let fills_bands = self.standings.comparison.instances.len() >= 2 * INSTANCES_IN_A_BAND;
        !chart.is_on_request
            && (fills_bands || !chart.band)
            && (chart.series != Some("variant") || variants.len() <= MOST_SERIES)
    }

    fn add_effort(&mut self) {
        let (comparison, leaders) = (self.standings.comparison, self.families[0].members.clone());
        if self.all_charts {
            self.add_bars(&leaders);
        } else if !self.figures.is_empty() {
            // The puzzle's own charts lead, and say enough.
            return;
        }
        let is_timeable = self.standings.is_timed();
        for effort in if is_timeable { Effort::BOTH } else { [Effort::Nodes, Effort::Time] } {
            let title = format!("Solved against {}", effort.name());
            let figure = self.effort_figure("cactus", FigureKind::Cactus, effort, &[]);
            self.add_for_each_family(&FigureSpec { title: Some(title), ..figure });
        }
        for effort in Effort::BOTH.into_iter().filter(|_| self.all_charts && leaders.len() > 1) {
            self.figures.push(self.effort_figure("profile", FigureKind::Profile, effort, &leaders));
            self.figures.push(self.effort_figure("scatter", FigureKind::Scatter, effort, &leaders));
        }
        let in_plan_order: Solvers = comparison.solvers.iter().collect();
        let rows: HashSet<_> = in_plan_order
            .iter()
            .map(|it| (it.filed_under()[0], &it.key.params, it.batch))
            .collect();
        let columns: HashSet<_> = in_plan_order.iter().map(|it| it.filed_under()[1]).collect();
        // Without it, the default charts would not show how the solvers past the leaders did.
        let is_needed = self.families.len() > 1 && columns.len() > 1;
        if (self.all_charts || is_needed)
            && in_plan_order.len() > 1
            && rows.len() <= LARGEST_HEAT_MAP
        {
            self.figures.push(FigureSpec {
                by: Some(unplaced("heuristic")),
                summary: Some(List(vec![Summary::Geomean])),
                title: Some("Nodes by algorithm and heuristic".into()),
                solvers: None,
                ..self.figure("heat-nodes", FigureKind::Heat, "expanded", &[])
            });
        }
        if comparison.info.cost_unit.is_some() {
            self.add_lengths();
        }
    }

    fn add_analyses(&mut self) {
        let (standings, quantity) = (self.standings, main_quantity(self.standings));
        // Settings say more than the algorithms do, if any two solvers differ in just one.
        let (comparison, varied) = (standings.comparison, effects::varied(standings.comparison));
        let is_varied = |name: &str| varied.iter().any(|it| it.contains(name));
        let found = effects::effects(
            comparison,
            &Quantity::named(quantity, &comparison.info),
            None,
            &is_varied,
        );
        let mut varied = Vec::from_iter(found.iter().map(|it| it.factor.as_str()));
        varied.dedup();
        let whole =
            |name, kind| FigureSpec { solvers: None, ..self.figure(name, kind, quantity, &[]) };
        let mut figures = vec![FigureSpec {
            factors: names(varied.iter().copied()).filter(|_| !varied.is_empty()),
            ..whole("effects", FigureKind::Effects)
        }];
        if let Some(pair) = rivals(standings) {
            figures.extend([
                whole("portfolio", FigureKind::Portfolio),
                self.figure("separating", FigureKind::Scatter, quantity, &pair),
            ]);
        }
        self.figures.extend(figures);
    }

    fn add_trends(&mut self) {
        let answers = self.standings.comparison.info.cost_unit.map(|_| ("length", "cost"));
        let quality = self.standings.quality.map(|metric| ("quality", metric.name));
        let always = [
            ("solved", "solved"),
            ("time", self.column(Effort::Time)),
            ("nodes", "expanded"),
            ("memory", "peak_bytes"),
        ];
        for (name, quantity) in always.into_iter().chain(answers).chain(quality) {
            let (name, leaders) = (format!("trend-{name}"), &self.families[0].members);
            self.figures.push(self.figure(&name, FigureKind::Trend, quantity, leaders));
        }
    }

    fn add_bars(&mut self, leaders: &[&SolverRuns]) {
        let instances = self.standings.comparison.instances.len();
        let shown = &leaders[..leaders.len().min(MOST_BARS / instances.max(1))];
        if !(1..=MOST_BAR_GROUPS).contains(&instances) {
            return;
        }
        let counts_nodes = runs(self.standings).any(|row| row.result.expanded.is_some());
        let (effort, noun) =
            if counts_nodes { (Effort::Nodes, "Nodes") } else { (Effort::Time, "Time") };
        let leading = if shown.len() < self.solvers.len() { ": the leaders" } else { "" };
        self.figures.push(FigureSpec {
            by: Some(unplaced("instance")),
            title: Some(format!("{noun} by instance{leading}")),
            size: (instances * shown.len() > MOST_BARS_IN_A_COLUMN).then(|| unplaced(PAGE_WIDTH)),
            ..self.effort_figure("bars", FigureKind::Bars, effort, shown)
        });
    }

    /// The longest answers first. Of many solvers, those that are always shortest are left out.
    fn add_lengths(&mut self) {
        let ranking = &self.standings.ranking;
        let mut measured: Vec<_> =
            ranking.iter().filter_map(|it| Some((it.typical_length_ratio()?, it))).collect();
        measured
            .order_by(|a, b| b.0.total_cmp(&a.0).then(a.1.place_in_plan.cmp(&b.1.place_in_plan)));
        let longer = measured.partition_point(|(ratio, _)| *ratio > 1.0);
        if longer == 0 && !self.all_charts {
            return;
        }
        let mut title = String::from("Solution length against the shortest");
        if measured.len() > 2 * MOST_LINES && (1..measured.len()).contains(&longer) {
            title += &format!(" ({} more solvers were always shortest)", measured.len() - longer);
            measured.truncate(longer);
        }
        let shown: Solvers = measured.iter().map(|it| it.1.solver).collect();
        self.figures.extend((!shown.is_empty()).then_some(FigureSpec {
            by: Some(unplaced("solver")),
            summary: Some(List(vec![Summary::Geomean, Summary::Worst])),
            title: Some(title),
            ..self.figure("length", FigureKind::Dots, "length_ratio", &shown)
        }));
    }

    /// The values that the runs have for the chart's `by`, if that is a metric.
    fn values_of(&self, chart: &ChartSpec) -> Vec<f64> {
        runs(self.standings).filter_map(|row| row.result.metrics.get(chart.by?).copied()).collect()
    }

    fn has_data_for(&self, chart: &ChartSpec) -> bool {
        let (comparison, mut rows) = (self.standings.comparison, runs(self.standings));
        let quantity = Quantity::named(chart.quantity, &comparison.info);
        // Measurements and solvers have different metrics, so a chart suits only one of the two.
        let has_quantity = match (chart.kind, quantity.nature) {
            (FigureKind::Curve, _) => {
                rows.any(|row| row.result.curves.contains_key(chart.quantity))
            }
            (_, Meaning::Score(Better::Neither)) => {
                rows.any(|row| quantity.recorded(row).is_some())
            }
            _ => !comparison.is_measurement,
        };
        has_quantity
            && match (chart.kind, chart.by) {
                (FigureKind::Line, _) => span(&self.values_of(chart)) > 0.0,
                (FigureKind::Scatter, Some(by)) => {
                    let rows = self.standings.ranking[0].solver.runs.iter().flatten();
                    let is_rated = |row| self.context.ratings.of(row).is_some();
                    rows.filter(|row| row.result.metrics.contains_key(by) || is_rated(row)).count()
                        > 1
                }
                _ => true,
            }
    }

    /// Adds one of the puzzle's own charts, with as many solvers as it can show.
    fn add_chart(&mut self, chart: &ChartSpec) {
        let solvers = match (chart.kind, chart.by) {
            (FigureKind::Scatter, Some(_)) => Some(vec![self.standings.ranking[0].solver]),
            _ => chart.series.map(|_| self.solvers.clone()),
        };
        let shown = solvers.as_deref().unwrap_or_default();
        let figure = FigureSpec {
            title: Some(chart.title.into()),
            by: chart.by.map(unplaced),
            band: chart.band.then(|| {
                band_width(&self.values_of(chart), self.standings.comparison.instances.len())
            }),
            series: chart.series.map(unplaced),
            control: chart.control.map(unplaced),
            ..self.figure(chart.file, chart.kind, chart.quantity, shown)
        };
        if solvers.is_some() {
            self.figures.push(figure)
        } else {
            self.add_for_each_family(&figure)
        }
    }
}

/// The largest value less the smallest. It is negative if there are none.
fn span(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max)
        - values.iter().copied().fold(f64::MAX, f64::min)
}

/// A round width that divides the values into a readable number of bins.
fn band_width(values: &[f64], instances: usize) -> f64 {
    let bands = (instances / INSTANCES_IN_A_BAND).clamp(5, 10) as f64;
    let is_whole = values.iter().all(|value| value.fract() == 0.0);
    round_step((span(values) / bands).max(f64::from(is_whole)))
}
