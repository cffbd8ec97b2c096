//! How each solver looks, throughout a report. Its colour is its heuristic's, and its marker and
//! dashes are its algorithm's. These follow from their places in the catalog, so they are the same
//! in other reports too. A solver whose look is taken, as by itself with other settings, gets the next.

use std::collections::{HashMap, HashSet};

use rustc_hash::FxHashMap;

use crate::{
    analysis::{Batch, Dimension, SolverId, SolverRuns, Word, solver_id},
    catalog::{Catalog, Values},
    domain::Registry,
    record::RunKey,
    report::chart::Style,
};

pub(crate) struct Styles<'a> {
    of_solvers: FxHashMap<SolverId<'a>, Style>,
    palettes: HashMap<&'a str, Palette<'a>>,
}

/// The names of one domain, in the order in which they get their looks.
#[derive(Default)]
struct Palette<'a> {
    heuristics: Vec<&'a str>,
    informed: Vec<&'a str>,
    uninformed: Vec<&'a str>,
    taken: HashSet<Style>,
    taken_by_points: HashSet<Style>,
}

fn place<'a>(known: &mut Vec<&'a str>, name: &'a str) -> usize {
    known.iter().position(|other| *other == name).unwrap_or_else(|| {
        known.push(name);
        known.len() - 1
    })
}

impl<'a> Palette<'a> {
    fn new(catalog: &Catalog) -> Self {
        let algorithms = |informed: bool| {
            let contestants = catalog.algorithms.iter().filter(|it| !it.is_measurement);
            contestants.filter(|it| it.uses_heuristic == informed).map(|it| it.name).collect()
        };
        let heuristics = catalog.heuristics.iter().map(|it| it.name).collect();
        Self {
            heuristics,
            informed: algorithms(true),
            uninformed: algorithms(false),
            ..Self::default()
        }
    }

    fn next_for(&mut self, key: &'a RunKey) -> Style {
        let wanted = if key.heuristic == crate::catalog::NO_HEURISTIC {
            let number = place(&mut self.uninformed, &key.algorithm);
            // From the far end, so that a heuristic which is added takes no colour that is in use.
            Style::new(
                Style::COLOURS - 1 - number % Style::COLOURS,
                self.informed.len() + number,
                0,
            )
        } else {
            let number = place(&mut self.informed, &key.algorithm);
            Style::new(place(&mut self.heuristics, &key.heuristic), number, number)
        };
        // A marker of its own is best, since not every chart has lines; but the colour matters more.
        let mut of_its_colour =
            wanted.and_alternatives().take_while(|it| it.colour() == wanted.colour());
        let unmarked =
            of_its_colour.find(|style| !self.taken_by_points.contains(&style.of_points()));
        let any = || wanted.and_alternatives().find(|style| !self.taken.contains(style));
        let free = unmarked.or_else(any).unwrap_or(wanted);
        self.taken.insert(free);
        self.taken_by_points.insert(free.of_points());
        free
    }
}

impl<'a> Styles<'a> {
    pub fn new(registry: &Registry, batches: &'a [Batch<'a>]) -> Self {
        let (mut of_solvers, mut palettes) = (FxHashMap::default(), HashMap::new());
        for batch in batches {
            let label = (batches.len() > 1).then_some(batch.label.as_str());
            for (key, ..) in batch.planned() {
                of_solvers.entry(solver_id(key, label)).or_insert_with(|| {
                    let new = || {
                        registry
                            .domain(&key.domain)
                            .map(|it| Palette::new(&it.catalog()))
                            .unwrap_or_default()
                    };
                    palettes.entry(key.domain.as_str()).or_insert_with(new).next_for(key)
                });
            }
        }
        Self { of_solvers, palettes }
    }

    pub fn of_solver(&self, solver: &SolverRuns<'a>) -> Style {
        self.of_solvers[&solver_id(solver.key, solver.batch)]
    }

    /// For a series that stands for a value of a dimension, and is the `ordinal`th of its chart.
    pub fn of_value(
        &self,
        domain: &str,
        dimension: &Dimension,
        value: &str,
        ordinal: usize,
    ) -> Style {
        let palette = &self.palettes[domain];
        let among = |names: &[&str]| names.iter().position(|name| *name == value);
        let number = match dimension {
            _ if dimension.name() == "heuristic" => {
                among(&palette.heuristics).or(Some(palette.heuristics.len() + ordinal))
            }
            Dimension::Word(Word::ALGORITHM) => {
                among(&[&palette.informed[..], &palette.uninformed].concat())
            }
            Dimension::Variant(spec) => match spec.values {
                Values::Word { words, .. } => among(words),
                _ => None,
            },
            _ => None,
        };
        Style::numbered(number.unwrap_or(ordinal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_solvers_look_alike_and_a_heuristic_has_one_colour() {
        let registry = Registry::builtin();
        let catalog = registry.domain("sokobond").unwrap().catalog();
        let mut keys = Vec::new();
        for setting in 0..4 {
            for algorithm in catalog.algorithms.iter().filter(|it| it.uses_heuristic) {
                keys.extend(catalog.heuristics.iter().map(|heuristic| RunKey {
                    algorithm: algorithm.name.into(),
                    heuristic: heuristic.name.into(),
                    params: format!("setting={setting}").into(),
                    ..RunKey::default()
                }));
            }
        }
        let mut palette = Palette::new(&catalog);
        let styles: Vec<Style> = keys.iter().map(|key| palette.next_for(key)).collect();
        assert_eq!(HashSet::<_>::from_iter(&styles).len(), keys.len());
        let colours = keys.iter().zip(&styles).map(|(key, style)| (&key.heuristic, style.colour()));
        assert_eq!(colours.collect::<HashSet<_>>().len(), catalog.heuristics.len());
    }
}
