//! The runs of one figure or table, and their sorting into groups.

use std::collections::{BTreeSet, HashMap};

use super::spec::Section;
use crate::{
    analysis::{
        Comparison, Dimension, Meaning, Quantity, SolverRuns, Summary, Word, instances_of,
        puzzle_id, renamed,
    },
    record::Row,
    sort::Sort,
};

/// Some solvers of a comparison, in the order in which they are shown.
pub(super) struct Scope<'a> {
    pub comparison: &'a Comparison<'a>,
    pub solvers: Vec<&'a SolverRuns<'a>>,
    pub section: &'a Section,
}

/// The runs that have one value of each dimension.
pub(super) struct Group<'a> {
    /// For each dimension, the position of its value.
    pub places: Vec<usize>,
    /// The first solver that has a run in it.
    pub solver: &'a SolverRuns<'a>,
    pub runs: Vec<&'a Row>,
    /// Those of them whose puzzle every solver of the scope solved.
    pub common: Vec<&'a Row>,
}

impl<'a> Group<'a> {
    fn runs_for(&self, quantity: &Quantity, summary: Summary) -> &[&'a Row] {
        if quantity.needs_common_puzzles(summary) { &self.common } else { &self.runs }
    }

    pub fn figure(&self, quantity: &Quantity, summary: Summary) -> Option<f64> {
        quantity.over(self.runs_for(quantity, summary), summary)
    }

    pub fn interval(&self, quantity: &Quantity, summary: Summary) -> Option<[f64; 2]> {
        quantity.interval(self.runs_for(quantity, summary), summary)
    }

    /// How many instances the figure rests on. An unsolved run has no value, but may yet count.
    pub fn instances(&self, quantity: &Quantity, summary: Summary) -> usize {
        let runs = self.runs_for(quantity, summary).iter().copied();
        instances_of(
            runs.filter(|row| quantity.nature == Meaning::Spent || quantity.of(row).is_some()),
        )
    }
}

pub(super) struct Grouped<'a> {
    /// For each dimension, its values in order: numbers by size, and others as they come.
    pub values: Vec<Vec<String>>,
    /// In the order of their places.
    pub groups: Vec<Group<'a>>,
}

impl Grouped<'_> {
    /// Whether some figure stands for more than one run.
    pub fn is_summarised(&self) -> bool {
        self.groups.iter().any(|group| group.runs.len() > 1)
    }
}

impl<'a> Scope<'a> {
    pub fn whole(comparison: &'a Comparison<'a>, section: &'a Section) -> Self {
        Self { comparison, solvers: comparison.solvers.iter().collect(), section }
    }

    pub fn quantity(&self, name: &str) -> Quantity {
        let mut quantity = Quantity::named(name, &self.comparison.info);
        if let Some(shown) = self.section.names.get(name) {
            (quantity.noun, quantity.label) = (shown.clone(), shown.clone());
        }
        quantity
    }

    pub fn has(&self, quantity: &Quantity) -> bool {
        self.solvers
            .iter()
            .flat_map(|solver| &solver.rows)
            .any(|row| quantity.recorded(row).is_some())
    }

    /// A value of a dimension, as the reader is to see it.
    pub fn shown(&self, dimension: &Dimension, value: &str) -> String {
        match value {
            // A solver's label is already the name that it was given.
            _ if dimension.is(Word::SOLVER) => value.into(),
            "" if dimension.is(Word::VARIANT) || dimension.is(Word::PARAMS) => "default".into(),
            _ if dimension.is(Word::VARIANT) || dimension.is_of_solver() => {
                renamed(&self.section.names, value)
            }
            _ => self.section.shown(value),
        }
    }

    pub fn group_by(&self, dimensions: &[&Dimension]) -> Grouped<'a> {
        let comparison = self.comparison;
        let common = comparison.solved_by_all(&self.solvers);
        let mut numbers = vec![HashMap::new(); dimensions.len()];
        let mut groups: HashMap<Vec<usize>, Group> = HashMap::new();
        for &solver in &self.solvers {
            let mut runs = Vec::from_iter(
                solver.runs.iter().zip(&common).filter_map(|(run, &is)| Some(((*run)?, is))),
            );
            if dimensions.iter().any(|dimension| dimension.name() == "repeat") {
                let common: BTreeSet<_> =
                    runs.iter().filter(|run| run.1).map(|run| puzzle_id(&run.0.key)).collect();
                let is_common = |row: &'a Row| common.contains(&puzzle_id(&row.key));
                runs = solver.rows.iter().map(|&row| (row, is_common(row))).collect();
            }
            for (row, is_common) in runs {
                let values =
                    dimensions.iter().map(|dimension| dimension.value(comparison, solver, row));
                let Some(values) = values.collect::<Option<Vec<String>>>() else { continue };
                let number = |(value, known): (String, &mut HashMap<String, usize>)| {
                    let next = known.len();
                    *known.entry(value).or_insert(next)
                };
                let places = values.into_iter().zip(&mut numbers).map(number).collect();
                let new =
                    || Group { places: Vec::new(), solver, runs: Vec::new(), common: Vec::new() };
                let group = groups.entry(places).or_insert_with(new);
                group.runs.push(row);
                group.common.extend(is_common.then_some(row));
            }
        }
        let (values, places): (Vec<_>, Vec<_>) = dimensions
            .iter()
            .zip(numbers)
            .map(|(dimension, numbers)| in_order(dimension, numbers))
            .unzip();
        let placed = |(numbers, group): (Vec<usize>, Group<'a>)| Group {
            places: numbers.iter().zip(&places).map(|(&number, places)| places[number]).collect(),
            ..group
        };
        let mut groups: Vec<Group> = groups.into_iter().map(placed).collect();
        groups.order_by(|a, b| a.places.cmp(&b.places));
        Grouped { values, groups }
    }

    /// Names each setting in which the solvers differ, unless the comparison's title does. One that
    /// only some of them take counts if it was chosen.
    pub fn unlike_settings(&self) -> String {
        let differs = |name: &&str| {
            let values: BTreeSet<Option<String>> =
                self.solvers.iter().map(|it| it.settings.chosen(name)).collect();
            values.len() > 1 && !self.comparison.swept.contains(name)
        };
        let chosen = self.solvers.iter().flat_map(|solver| solver.key.params.values.iter());
        let names: BTreeSet<&str> = chosen.map(|(name, _)| name).collect();
        let names = names.into_iter().filter(differs).map(|name| self.section.shown(name));
        match Vec::from_iter(names).join(", ") {
            none if none.is_empty() => none,
            names => format!("These solvers differ in {names}. "),
        }
    }
}

/// The values in order, and for each one's number its place in that order.
fn in_order(dimension: &Dimension, numbers: HashMap<String, usize>) -> (Vec<String>, Vec<usize>) {
    let is_numeric = !matches!(dimension, Dimension::Word(_) | Dimension::RestOfSolver(_));
    let size = |value: &str| value.parse().ok().filter(|_| is_numeric).unwrap_or(f64::NEG_INFINITY);
    let mut values: Vec<(String, usize)> = numbers.into_iter().collect();
    values.order_by(|a, b| size(&a.0).total_cmp(&size(&b.0)).then(a.1.cmp(&b.1)));
    let mut places = vec![0; values.len()];
    values.iter().enumerate().for_each(|(place, (_, number))| places[*number] = place);
    (values.into_iter().map(|(value, _)| value).collect(), places)
}
