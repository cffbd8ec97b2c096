//! Refuses a section that names what the batch does not have, or asks for what makes no sense.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{FigureKind, FigureSpec, Spec, Summaries, TableKind, TableSpec, items};
use crate::{
    analysis::{Dimension, Filter, IgnoredSettings, Name, Quantity, features, renamed, solver_id},
    domain::Registry,
    input::{InputError, unknown_name},
    record::{Experiment, Row, Run, SolverRecord},
    report::chart::{Size, choose_font},
};

const LONGEST_FILE_NAME: usize = 120;

/// Which columns a solver fills is known only once it has run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    BeforeTheRuns,
    AfterTheRuns,
}

type Words = BTreeSet<String>;

/// The names that a section may use.
#[derive(Default)]
pub(crate) struct Vocabulary {
    domains: Words,
    corpora: Words,
    solvers: Words,
    quantities: Words,
    settings: Words,
    /// What else `names` may rename.
    labels: Words,
    /// Some solver is not built in, so it may have counters of any name.
    has_custom_solvers: bool,
}

impl Vocabulary {
    /// `batch` is the label that its solvers bear where several are side by side.
    pub fn learn(
        &mut self,
        registry: &Registry,
        experiment: &Experiment,
        ignored: &IgnoredSettings,
        batch: Option<&str>,
    ) {
        self.quantities.extend(Quantity::own_names().map(String::from));
        for instance in &experiment.instances {
            self.domains.insert(instance.domain.clone());
            if let Ok(domain) = registry.domain(&instance.domain) {
                self.quantities.extend(features::names(&domain.info(), instance));
            }
            self.labels.extend(instance.columns.values().cloned());
            self.corpora.insert(instance.corpus.clone());
            self.labels
                .extend([instance.name.clone(), format!("{}/{}", instance.corpus, instance.name)]);
        }
        for domain in registry.domains().filter(|domain| self.domains.contains(domain.info().name))
        {
            let catalog = domain.catalog();
            self.quantities.extend(domain.info().metrics.iter().map(|metric| metric.name.into()));
            self.quantities.extend(domain.info().curves.iter().map(|curve| curve.name.into()));
            let settings = catalog.all_settings().into_iter();
            self.settings.extend(settings.chain(catalog.variants).map(|spec| spec.name.into()));
        }
        for suite in &experiment.suites {
            let ends = [suite.instances.first(), suite.instances.last()];
            for instance in ends.into_iter().flatten().map(|id| &experiment.instances[id.0]) {
                for (variant, solver) in
                    suite.variants.iter().flat_map(|v| suite.solvers.iter().map(move |s| (v, s)))
                {
                    let key = Run { suite, instance, variant, solver, seed: 0, repeat: 0 }.key();
                    let label = ignored.solver_label(&key);
                    self.solvers.extend(batch.map(|batch| format!("{label} @{batch}")));
                    self.solvers.insert(label);
                    let settings = solver.params.iter().chain(solver.settings.iter());
                    self.settings.extend(settings.map(|(name, _)| name.into()));
                    let values = variant.iter().chain(solver.params.iter());
                    self.labels.extend(values.map(|(_, value)| value.into()));
                    let filing = solver.external.as_ref().and_then(|it| it.filing.as_deref());
                    self.labels.extend(key.filed_under(filing).map(String::from));
                    self.labels.extend([
                        key.algorithm,
                        key.heuristic,
                        key.variant.into(),
                        key.params.into(),
                    ]);
                }
            }
        }
    }

    /// Notes whether any solver is not among the `builtin` ones.
    pub(crate) fn learn_solvers(&mut self, builtin: &Registry, experiment: &Experiment) {
        for suite in &experiment.suites {
            let domain = suite
                .instances
                .first()
                .and_then(|id| builtin.domain(&experiment.instances[id.0].domain).ok());
            let catalog = domain.map(|domain| domain.catalog());
            let is_built_in = |solver: &SolverRecord| {
                catalog.as_ref().is_some_and(|it| {
                    it.algorithm(&solver.algorithm).is_ok_and(|algorithm| {
                        !algorithm.uses_heuristic || it.heuristic(&solver.heuristic).is_ok()
                    })
                })
            };
            self.has_custom_solvers |= !suite.solvers.iter().all(is_built_in);
        }
    }

    pub fn learn_columns(&mut self, rows: &[Row]) {
        let found: HashSet<&String> =
            rows.iter().flat_map(|row| row.result.metrics.keys()).collect();
        self.quantities.extend(found.into_iter().cloned());
        for alike in rows.chunk_by(|a, b| std::sync::Arc::ptr_eq(&a.features, &b.features)) {
            self.quantities.extend(alike[0].features.keys().cloned());
            self.labels.extend(alike[0].features.values().cloned());
        }
        // A night that is only a `runs.csv` has no experiment to learn its solvers from.
        let mut seen = HashSet::new();
        for row @ Row { key, .. } in
            rows.iter().filter(|row| seen.insert(solver_id(&row.key, None)))
        {
            self.solvers.insert(key.solver());
            self.labels.extend(row.filed_under().map(String::from));
            self.labels.extend([key.algorithm.clone(), key.heuristic.clone()]);
            for (name, value) in key.params.values.iter() {
                self.settings.insert(name.into());
                self.labels.insert(value.into());
            }
        }
    }
}

struct Check<'a> {
    spec: &'a Spec,
    known: &'a Vocabulary,
    moment: Stage,
    /// All that can be grouped by or tabled.
    columns: Words,
}

impl Spec {
    pub(crate) fn check(&self, known: &Vocabulary, moment: Stage) -> Result<(), InputError> {
        let own = Dimension::own_names().map(String::from);
        let columns = own.chain(known.settings.union(&known.quantities).cloned()).collect();
        let (check, section) = (Check { spec: self, known, moment, columns }, &self.section);
        let listed = items(&section.solvers);
        check.among(
            "solver",
            listed.into_iter().flatten().chain(&section.baseline),
            &known.solvers,
        )?;
        if let (Some(listed), Some(baseline)) = (listed, &section.baseline)
            && !listed.contains(baseline)
        {
            return Err(self.error(baseline, "the baseline must be among `solvers`"));
        }
        if let Some(font) = &section.font {
            choose_font(font.get_ref()).map_err(|cause| self.error(font, cause))?;
        }
        if !section.names.is_empty() || !section.colours.is_empty() {
            let all = [&known.solvers, &known.labels, &known.corpora, &check.columns];
            check.among(
                "name",
                section.names.keys().chain(section.colours.keys()),
                &all.into_iter().flatten().cloned().collect(),
            )?;
        }
        check.names_differ()?;
        if section.all_charts && section.defaults == Some(false) {
            let cause =
                "`all_charts` adds to the default charts, which `defaults = false` leaves out";
            return Err(InputError::new(cause).in_file(&self.file.name));
        }
        check.files(section.figures.iter().map(|figure| &figure.file))?;
        check.files(section.tables.iter().map(|table| &table.file))?;
        section.figures.iter().try_for_each(|figure| check.figure(figure))?;
        section.tables.iter().try_for_each(|table| check.table(table))
    }
}

impl Check<'_> {
    /// Two solvers with one name would be taken for one.
    fn names_differ(&self) -> Result<(), InputError> {
        let section = &self.spec.section;
        let lists = section.figures.iter().map(|it| &it.solvers);
        let lists = lists.chain(section.tables.iter().map(|it| &it.solvers));
        let listed = lists.chain([&section.solvers]).filter_map(items).flatten();
        let shown: BTreeSet<&String> = match section.solvers {
            Some(_) => listed.map(Name::get_ref).collect(),
            None => self.known.solvers.iter().collect(),
        };
        let mut taken = HashMap::new();
        for solver in shown {
            let name = renamed(&section.names, solver);
            let Some(other) = taken.insert(name.clone(), solver) else { continue };
            let mut keys = section.names.keys();
            let key = keys.rfind(|key| [solver, other].iter().any(|it| it.contains(key.get_ref())));
            if let Some(key) = key {
                return Err(self.spec.error(key, format!("two solvers are named `{name}`")));
            }
        }
        Ok(())
    }

    fn among<'a>(
        &self,
        kind: &str,
        names: impl IntoIterator<Item = &'a Name>,
        known: &Words,
    ) -> Result<(), InputError> {
        let Some(name) = names.into_iter().find(|name| !known.contains(name.get_ref())) else {
            return Ok(());
        };
        Err(self
            .spec
            .error(name, unknown_name(kind, name.get_ref(), known.iter().map(String::as_str))))
    }

    /// Before the runs, a name that is unlike any known one may yet be a solver's own counter.
    fn columns<'a>(
        &self,
        kind: &str,
        names: impl IntoIterator<Item = &'a Name>,
        known: &Words,
    ) -> Result<(), InputError> {
        let is_slip = |name: &&Name| {
            let name = name.get_ref().to_lowercase();
            let is_near = |column: &String| {
                strsim::damerau_levenshtein(&name, column) <= (name.len() / 4).clamp(1, 2)
            };
            self.moment == Stage::AfterTheRuns
                || Quantity::meant_by(&name).is_some()
                || self.columns.iter().any(is_near)
        };
        for name in names.into_iter().filter(is_slip).filter(|name| !known.contains(name.get_ref()))
        {
            let cause = match Quantity::meant_by(name.get_ref()) {
                Some(column) => format!("unknown {kind} `{name}`; did you mean `{column}`?"),
                None => unknown_name(kind, name.get_ref(), known.iter().map(String::as_str)),
            };
            let error = self.spec.error(name, cause);
            if self.moment == Stage::AfterTheRuns || !self.known.has_custom_solvers {
                return Err(error);
            }
            eprintln!("warning: unless a solver reports it, {error}");
        }
        Ok(())
    }

    fn files<'a>(&self, files: impl Iterator<Item = &'a Name>) -> Result<(), InputError> {
        let mut taken = HashSet::new();
        for file in files {
            let name = file.get_ref();
            let is_plain = name.starts_with(char::is_alphanumeric)
                && name.len() <= LONGEST_FILE_NAME
                && name.chars().all(|symbol| symbol.is_alphanumeric() || "-_".contains(symbol));
            if !is_plain {
                let rule = "`file` is a short name of letters, digits, - and _, with no folder and no ending";
                return Err(self.spec.error(file, rule));
            } else if crate::output::is_device_name(name) {
                return Err(self
                    .spec
                    .error(file, format!("Windows allows no file named `{name}`")));
            } else if !taken.insert(name.to_lowercase()) {
                return Err(self.spec.error(file, format!("the file `{name}` is named twice")));
            }
        }
        Ok(())
    }

    fn filter(&self, filter: Filter) -> Result<(), InputError> {
        let Filter { comparison, domains, corpora, solvers, conditions } = filter;
        self.columns("column", conditions.into_iter().flat_map(|it| it.keys()), &self.columns)?;
        if let Some(comparison) = comparison
            && (domains.is_some() || corpora.is_some())
        {
            return Err(self
                .spec
                .error(comparison, "`comparison` takes the place of `domain` and `corpus`"));
        }
        self.among("domain", domains.into_iter().flatten(), &self.known.domains)?;
        self.among("corpus", corpora.into_iter().flatten(), &self.known.corpora)?;
        self.among("solver", solvers.into_iter().flatten(), &self.known.solvers)
    }

    fn figure(&self, figure: &FigureSpec) -> Result<(), InputError> {
        use FigureKind::{Bars, Box, Cactus, Dots, Effects, Heat, Line, Scatter};
        let FigureSpec { file, kind, quantity, by, series, summary, control, scale, size, .. } =
            figure;
        self.filter(figure.filter())?;
        self.columns("quantity", [quantity].into_iter().chain(control), &self.known.quantities)?;
        self.columns(
            "column",
            by.iter()
                .chain(series)
                .chain(&figure.panels)
                .chain(items(&figure.factors).unwrap_or_default()),
            &self.columns,
        )?;
        if let Some(size) = size {
            size.get_ref().parse::<Size>().map_err(|cause| self.spec.error(size, cause))?;
        }
        let is_grouped = matches!(kind, Bars | Dots | Heat | Line);
        let summaries = summary.as_ref().map(|list| list.0.len());
        let pairs_solvers = *kind == Scatter
            && by.as_ref().is_none_or(|by| by.get_ref() == "instance" || by.get_ref() == "solver");
        let is_band = |width: f64| by.is_some() && width.is_normal() && width > 0.0;
        let ignored = [
            ("`series` does nothing to this kind", series.is_some() && !is_grouped),
            ("`summary` does nothing to this kind", summary.is_some() && !is_grouped),
            ("`factors` does nothing to this kind", figure.factors.is_some() && *kind != Effects),
            (
                "`virtual_best` does nothing to this kind",
                figure.virtual_best.is_some() && *kind != Cactus,
            ),
            ("`summary` is empty", summaries == Some(0)),
            (
                "several summaries take the place of `series`, in bars and dots",
                summaries > Some(1) && (series.is_some() || !matches!(kind, Bars | Dots)),
            ),
            (
                "`control` needs a scatter plot `by` a column",
                control.is_some() && (*kind != Scatter || pairs_solvers),
            ),
            ("`band` does nothing to this kind", figure.band.is_some() && !is_grouped),
            ("`band` needs `by`, and a number above 0", !figure.band.is_none_or(is_band)),
            ("`scale` does nothing to a heat map", scale.is_some() && *kind == Heat),
            ("a line needs `by`, such as a setting or a size", by.is_none() && *kind == Line),
            (
                "this kind is always by solver",
                !is_grouped
                    && !matches!(kind, Box | Effects | Scatter)
                    && by
                        .as_ref()
                        .is_some_and(|by| by.get_ref() != "instance" && by.get_ref() != "solver"),
            ),
        ];
        ignored
            .iter()
            .find(|(_, applies)| *applies)
            .map_or(Ok(()), |(cause, _)| Err(self.spec.error(file, *cause)))
    }

    fn table(&self, table: &TableSpec) -> Result<(), InputError> {
        let TableSpec { file, kind, rows, columns, quantities, summary, .. } = table;
        self.filter(table.filter())?;
        let names = items(rows).into_iter().chain(items(quantities)).flatten().chain(columns);
        self.columns("column", names.clone(), &self.columns)?;
        self.columns("quantity", &table.quantity, &self.known.quantities)?;
        self.columns(
            "column",
            table.by.iter().chain(items(&table.factors).unwrap_or_default()),
            &self.columns,
        )?;
        let summarised = if let Some(Summaries::ByQuantity(all)) = summary {
            all.keys().collect()
        } else {
            Vec::new()
        };
        let is_shown = |name: &str| {
            items(quantities).is_some_and(|all| all.iter().any(|it| it.get_ref() == name))
        };
        if let Some(name) = summarised.into_iter().find(|name| !is_shown(name)) {
            Err(self
                .spec
                .error(file, format!("`summary` names `{name}`, which is not among `quantities`")))
        } else if *kind != TableKind::Effects && (table.by.is_some() || table.factors.is_some()) {
            Err(self.spec.error(file, "`by` and `factors` are for the kind `effects`"))
        } else if table.quantity.is_some()
            && !matches!(kind, TableKind::Effects | TableKind::Separating)
        {
            Err(self.spec.error(
                file,
                "`quantity` is for the kinds `effects` and `separating`; a grid has `quantities`",
            ))
        } else if *kind == TableKind::Separating
            && items(&table.solvers).is_some_and(|it| it.len() != 2)
        {
            Err(self.spec.error(file, "this kind takes two `solvers`"))
        } else if *kind != TableKind::Grid && (names.count() > 0 || summary.is_some()) {
            Err(self.spec.error(file, "this kind of table has rows and columns of its own"))
        } else if [rows, quantities]
            .into_iter()
            .any(|list| items(list).is_some_and(<[_]>::is_empty))
        {
            Err(self
                .spec
                .error(file, "a table needs at least one of `rows` and one of `quantities`"))
        } else {
            Ok(())
        }
    }
}
