//! How each solver would look in a chart by itself. Its colour is its heuristic's, and its marker
//! and dashes are its algorithm's, by their places in the catalog. A chart changes what two of its
//! series would share.

use std::collections::{BTreeMap, HashMap};

use rustc_hash::FxHashMap;

use crate::{
    analysis::{Batch, Dimension, Name, SolverId, SolverRuns, Word, solver_id},
    catalog::{Catalog, Values},
    domain::Registry,
    record::RunKey,
    report::{chart::Style, spec::Colour},
};

pub(crate) struct Styles<'a> {
    of_solvers: FxHashMap<SolverId<'a>, Style>,
    palettes: HashMap<&'a str, Palette<'a>>,
    /// The user's, by a solver or another value.
    colours: &'a BTreeMap<Name, Colour>,
}

/// The names of one domain, in the order in which they get their looks.
#[derive(Default)]
struct Palette<'a> {
    heuristics: Vec<&'a str>,
    informed: Vec<&'a str>,
    uninformed: Vec<&'a str>,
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
        Self { heuristics, informed: algorithms(true), uninformed: algorithms(false) }
    }

    fn style_of(&mut self, key: &'a RunKey) -> Style {
        if key.heuristic == crate::catalog::NO_HEURISTIC {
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
        }
    }
}

impl<'a> Styles<'a> {
    pub fn new(
        registry: &Registry,
        batches: &'a [Batch<'a>],
        colours: &'a BTreeMap<Name, Colour>,
    ) -> Self {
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
                    palettes.entry(key.domain.as_str()).or_insert_with(new).style_of(key)
                });
            }
        }
        Self { of_solvers, palettes, colours }
    }

    pub fn of_solver(&self, solver: &SolverRuns<'a>) -> Style {
        let [algorithm, heuristic] = solver.filed_under();
        let names = [&solver.id, &solver.key.solver(), heuristic, &solver.key.algorithm, algorithm];
        let own_colour = names.into_iter().find_map(|name| self.colour_of(name));
        self.of_solvers[&solver_id(solver.key, solver.batch)].with_colour(own_colour)
    }

    fn colour_of(&self, name: &str) -> Option<[u8; 3]> {
        self.colours.get(name).map(|colour| colour.0)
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
        Style::numbered(number.unwrap_or(ordinal)).with_colour(self.colour_of(value))
    }
}
