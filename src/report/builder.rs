//! Makes every figure and table of a `[report]` section from the runs that it selects.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{
    figures::{self, Figure, input::FigureContext},
    scope::Scope,
    spec::{Section, Spec, TableKind, items},
    tables::{self, Table},
};
use crate::{
    analysis::{Comparison, Filter, Name, Quantity, Sources, Standings, place_in},
    input::{InputError, unknown_name},
    sort::Sort,
    text::unique,
};

/// What one part of the page shows.
#[derive(Default)]
pub(super) struct Part {
    pub figures: Vec<Figure>,
    pub tables: Vec<Table>,
}

pub(super) struct Contents {
    /// Those that name no comparison.
    pub own: Part,
    pub by_comparison: Vec<Part>,
    /// What the section's author asked for and did not get, with the reason.
    pub warnings: Vec<String>,
}

pub(super) struct ReportBuilder<'a> {
    pub spec: &'a Spec,
    pub field: Sources<'a>,
    pub standings: &'a [Standings<'a>],
    pub context: FigureContext<'a>,
}

/// Something that was made, the comparison that it belongs to, and what its file's name ends in.
type Made<T> = (Option<usize>, String, T);

impl ReportBuilder<'_> {
    /// `section` is that of the spec, completed with the defaults.
    pub fn make(&self, section: &Section) -> Result<Contents, InputError> {
        let figures = section.figures.par_iter().map(|spec| {
            let quantity = std::slice::from_ref(&spec.quantity);
            self.for_each_scope(spec.filter(), quantity, false, |scope, _| {
                figures::draw(spec, scope, self.context)
            })
        });
        let tables = section.tables.par_iter().map(|spec| {
            let (quantities, is_ranked) = (
                items(&spec.quantities).unwrap_or_default(),
                !matches!(spec.kind, TableKind::Grid | TableKind::Separating),
            );
            self.for_each_scope(spec.filter(), quantities, is_ranked, |scope, standings| {
                tables::make(spec, scope, standings)
            })
        });
        let (figures, tables): (Vec<_>, Vec<_>) = (figures.collect(), tables.collect());
        let by_comparison = self.standings.iter().map(|_| Part::default()).collect();
        let mut all = Contents { own: Part::default(), by_comparison, warnings: Vec::new() };
        let mut names = FileNames::new(section.figures.iter().map(|spec| &spec.file));
        for (spec, made) in section.figures.iter().zip(figures) {
            for (place, suffix, parts) in all.noted(&spec.file, made?) {
                for (number, mut figure) in parts.into_iter().enumerate() {
                    figure.name = names.give(&spec.file, &suffix, number);
                    if let Some(warning) = figure.warning.take() {
                        all.warn(&spec.file, warning);
                    }
                    match (&figure.chart, &spec.size) {
                        (Err(reason), _) => {
                            all.warn(&spec.file, format!("there is no chart: {reason}"))
                        }
                        (Ok(chart), Some(size)) => {
                            chart.check_size().map_err(|cause| self.spec.error(size, cause))?
                        }
                        _ => {}
                    }
                    all.part(place).figures.push(figure);
                }
            }
        }
        let mut names = FileNames::new(section.tables.iter().map(|spec| &spec.file));
        for (spec, made) in section.tables.iter().zip(tables) {
            for (place, suffix, table) in all.noted(&spec.file, made?) {
                match table {
                    Ok(table) => all
                        .part(place)
                        .tables
                        .push(Table { name: names.give(&spec.file, &suffix, 0), ..table }),
                    Err(reason) => all.warn(&spec.file, format!("there is no table: {reason}")),
                }
            }
        }
        Ok(all)
    }

    /// Runs under different limits or with other rivals are never shown together, so what spans
    /// several comparisons is made once for each that has any of the `quantities`.
    fn for_each_scope<T>(
        &self,
        filter: Filter,
        quantities: &[Name],
        is_ranked: bool,
        make: impl for<'s> Fn(&'s Scope<'s>, &'s Standings<'s>) -> T,
    ) -> Result<Vec<Made<T>>, InputError> {
        let section = &self.spec.section;
        let Some(name) = filter.comparison else {
            let mut comparisons = self.field.comparisons(filter);
            if let Some(conditions) = filter.conditions {
                comparisons = Comparison::all_meeting(&Vec::from_iter(&comparisons), conditions);
            }
            let has_data = |comparison: &Comparison| {
                let scope = Scope::whole(comparison, section);
                let mut quantities = quantities.iter().map(|name| scope.quantity(name.get_ref()));
                let is_rated =
                    |it: &Quantity| comparison.info.metrics.iter().any(|m| m.name == it.name);
                quantities.any(|it| scope.has(&it) && (!comparison.is_measurement || is_rated(&it)))
            };
            if comparisons.iter().any(has_data) {
                comparisons.retain(has_data);
            }
            let made = |comparison: &Comparison| {
                let suffix = (comparisons.len() > 1).then(|| format!("-{}", comparison.name));
                let made = make(&Scope::whole(comparison, section), &Standings::new(comparison));
                (None, suffix.unwrap_or_default(), made)
            };
            return Ok(comparisons.iter().map(made).collect());
        };
        let known = || self.standings.iter().map(|it| it.comparison.name.as_str());
        let place = known().position(|known| known == name.get_ref());
        let place = place.ok_or_else(|| {
            self.spec.error(name, unknown_name("comparison", name.get_ref(), known()))
        })?;
        let narrowed =
            match filter.conditions.map(|it| self.standings[place].comparison.meeting(it)) {
                Some(None) => return Ok(Vec::new()),
                found => found.flatten(),
            };
        let own = narrowed.as_ref().map(Standings::new);
        let standings = own.as_ref().unwrap_or(&self.standings[place]);
        let mut scope = Scope::whole(standings.comparison, section);
        if let Some(listed) = filter.solvers {
            if is_ranked {
                return Err(self.spec.error(
                    name,
                    "to rank only some solvers, use `domain` and `corpus` in place of `comparison`",
                ));
            }
            scope.solvers.retain(|it| place_in(listed, it.key, it.batch).is_some());
            scope.solvers.order_by_key(|it| place_in(listed, it.key, it.batch));
        }
        Ok(vec![(Some(place), String::new(), make(&scope, standings))])
    }
}

impl Contents {
    fn part(&mut self, place: Option<usize>) -> &mut Part {
        place.map_or(&mut self.own, |place| &mut self.by_comparison[place])
    }

    /// A default that cannot be made is nobody's mistake.
    fn warn(&mut self, file: &Name, warning: String) {
        self.warnings.extend((!file.span().is_empty()).then(|| format!("{file}: {warning}")));
    }

    fn noted<T>(&mut self, file: &Name, made: Vec<Made<T>>) -> Vec<Made<T>> {
        let files: Vec<String> =
            made.iter().map(|(_, suffix, _)| format!("{file}{suffix}")).collect();
        match files.len() {
            0 => self.warn(file, "no run matches its domain, corpus, solvers and `where`".into()),
            1 => {}
            _ => self.warn(file, format!(
                "its runs differ in puzzle, limits or rivals, so it is made as {}; `domain`, `corpus` or `solvers` can narrow it to one",
                files.join(", ")
            )),
        }
        made
    }
}

/// A file has the name that it was given. Its parts and copies get names that no other was given.
struct FileNames(HashSet<String>);

impl FileNames {
    fn new<'a>(given: impl Iterator<Item = &'a Name>) -> Self {
        Self(given.map(|name| name.get_ref().clone()).collect())
    }

    fn give(&mut self, file: &Name, suffix: &str, part: usize) -> String {
        let name = format!("{file}{suffix}");
        if suffix.is_empty() && part == 0 { name } else { unique(name, &mut self.0) }
    }
}
