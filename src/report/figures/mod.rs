//! Which charts a comparison gets, and from which data.

mod declared;
mod effort;
mod rated;
mod trend;

use std::collections::HashSet;

pub(super) use rated::Ratings;

use super::{
    chart::{Body, Chart, Series},
    comparison::Batch,
    standings::{Effort, Standing, Standings},
    text::{slug, unique},
};

/// More lines than this cannot be told apart.
const MOST_LINES: usize = 8;

pub(super) struct Figure {
    pub name: String,
    pub title: String,
    /// It shows one family of solvers, and another figure gives the overview.
    pub is_detail: bool,
    /// Or why there is none.
    pub chart: Result<Chart, String>,
}

/// Solvers that fit one chart.
struct Family<'a> {
    /// The overview has none.
    name: Option<String>,
    members: Vec<&'a Standing<'a>>,
}

impl Family<'_> {
    fn series(&self, points: impl Fn(&Standing) -> Vec<[f64; 2]>) -> Vec<Series> {
        let series = |s: &&Standing| Series {
            label: s.solver.label.clone(),
            style: s.solver.style,
            points: points(s),
        };
        self.members.iter().map(series).collect()
    }
}

/// All solvers if they fit one chart. Otherwise the best of each leading algorithm, and then each
/// algorithm's solvers, with the algorithms that have only one put together.
fn families<'a>(ranking: &'a [Standing<'a>]) -> Vec<Family<'a>> {
    if ranking.len() <= MOST_LINES {
        return vec![Family { name: None, members: ranking.iter().collect() }];
    }
    let mut seen = HashSet::new();
    let leaders: Vec<&Standing> =
        ranking.iter().filter(|s| seen.insert(&s.solver.key.algorithm)).collect();
    let mut overview: Vec<&Standing> =
        if leaders.len() > 2 { leaders.clone() } else { ranking.iter().collect() };
    overview.truncate(MOST_LINES);
    let (mut groups, mut singles) = (Vec::new(), Vec::new());
    for algorithm in leaders.iter().map(|leader| &leader.solver.key.algorithm) {
        let members: Vec<&Standing> =
            ranking.iter().filter(|s| s.solver.key.algorithm == *algorithm).collect();
        if members.len() == 1 {
            singles.extend(members)
        } else {
            groups.push((algorithm.as_str(), members))
        }
    }
    groups.push(("other algorithms", singles));
    let details = groups.iter().flat_map(|(name, members)| {
        members
            .chunks(MOST_LINES)
            .map(|part| Family { name: Some((*name).into()), members: part.to_vec() })
    });
    [Family { name: None, members: overview }].into_iter().chain(details).collect()
}

/// Gathers a comparison's figures, and names them.
struct Gallery<'a> {
    standings: &'a Standings<'a>,
    ratings: &'a Ratings<'a>,
    families: Vec<Family<'a>>,
    figures: Vec<Figure>,
    taken: HashSet<String>,
}

/// A chart's contents with a remark on how to read them, or the reason why there is no chart.
type Drawing = Result<(Body, String), String>;

impl Gallery<'_> {
    fn add(&mut self, name: &str, title: &str, is_detail: bool, drawing: Drawing) {
        let comparison = self.standings.comparison;
        let chart = drawing.map(|(body, remark)| Chart {
            title: title.into(),
            note: format!("{}. {remark}", comparison.conditions()),
            body,
        });
        let name = unique(format!("{}-{name}", comparison.name), &mut self.taken);
        self.figures.push(Figure { name, title: title.into(), is_detail, chart });
    }

    fn add_for_each_family(&mut self, name: &str, title: &str, draw: impl Fn(&Family) -> Drawing) {
        let is_split = self.families.len() > 1;
        let drawings: Vec<_> =
            self.families.iter().map(|family| (family.name.clone(), draw(family))).collect();
        for (family, drawing) in drawings {
            match family {
                Some(family) => self.add(
                    &format!("{name}-{}", slug(&family)),
                    &format!("{title}: {family}"),
                    true,
                    drawing,
                ),
                None if is_split => {
                    self.add(name, &format!("{title}: the leaders"), false, drawing)
                }
                None => self.add(name, title, false, drawing),
            }
        }
    }
}

pub(super) fn of(standings: &Standings, ratings: &Ratings, history: &[Batch]) -> Vec<Figure> {
    let families = families(&standings.ranking);
    let mut gallery =
        Gallery { standings, ratings, families, figures: Vec::new(), taken: HashSet::new() };
    if !standings.comparison.is_measurement {
        for effort in Effort::BOTH {
            let (name, title) =
                (format!("cactus-{}", effort.name()), format!("Solved against {}", effort.name()));
            gallery.add_for_each_family(&name, &title, |family| {
                effort::cactus(standings, family, effort)
            });
        }
        for effort in Effort::BOTH {
            let name = effort.name();
            let profile = effort::profile(standings, &gallery.families[0], effort);
            gallery.add(
                &format!("profile-{name}"),
                &format!("Performance profile: {name}"),
                false,
                profile,
            );
            let scatter = effort::scatter(standings, &gallery.families[0], effort);
            gallery.add(
                &format!("scatter-{name}"),
                &format!("Solver against solver: {name}"),
                false,
                scatter,
            );
        }
        gallery.add(
            "heat-nodes",
            "Nodes by algorithm and heuristic",
            false,
            effort::heat_map(standings),
        );
        if standings.comparison.info.cost_unit.is_some() {
            declared::add_lengths(&mut gallery);
        }
        trend::add(&mut gallery, history);
    }
    for spec in standings.comparison.info.charts {
        declared::add(&mut gallery, spec);
    }
    gallery.figures
}
