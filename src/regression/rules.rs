//! Which quantities are judged, which way each improves, and how much worse still passes.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::{
    domain::{Better, Registry},
    input::unknown_name,
    record::{
        GateSettings, Row,
        columns::{COLUMNS, Column},
    },
    search::Clock,
};

pub(crate) const INSTRUCTIONS: &str = "instructions";
pub(crate) const MEMORY: &str = "peak_bytes";
pub(crate) const TIMES: [&str; 2] = ["seconds", "cpu_seconds"];
pub(crate) const NODES: [&str; 3] = ["expanded", "generated", "stored"];

/// The column that holds the time that a run's limit is about.
pub(crate) fn time_column(row: &Row) -> &'static str {
    TIMES[usize::from(row.limits.clock == Clock::Cpu)]
}

#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub registry: &'a Registry,
    pub settings: &'a GateSettings,
}

/// A number that is the same on every machine, or that `[gate]` asks to have judged as if it were.
#[derive(Clone, Copy)]
pub(super) struct Quantity<'a> {
    pub name: &'a str,
    pub better: Better,
    pub tolerance: f64,
}

impl Quantity<'_> {
    pub fn of(self, row: &Row) -> Option<f64> {
        Column::named(self.name)
            .map_or_else(|| row.result.metrics.get(self.name).copied(), |it| it.value(row))
    }
}

impl<'a> Rules<'a> {
    /// The share by which a quantity may get worse.
    pub fn tolerance(self, name: &str) -> f64 {
        let default = match name {
            MEMORY => 0.1,
            _ if TIMES.contains(&name) => 0.03,
            _ if NODES.contains(&name) || name == INSTRUCTIONS => 0.01,
            _ => 0.0,
        };
        self.settings.tolerances.get(name).copied().unwrap_or(default)
    }

    /// Every such quantity that any of `rows` has. They are all of one domain.
    pub(super) fn quantities<'r>(self, rows: &[&'r Row]) -> Vec<Quantity<'r>>
    where
        'a: 'r,
    {
        let domain = rows.first().and_then(|row| self.registry.domain(&row.key.domain).ok());
        let declared = domain.map_or(&[][..], |domain| domain.info().metrics);
        let is_named = |name: &str| self.settings.tolerances.contains_key(name);
        let quantity = |name: &'r str| {
            let better = match declared.iter().find(|metric| metric.name == name) {
                _ if name == "optimal"
                    || self.settings.higher_is_better.iter().any(|it| it == name) =>
                {
                    Better::Higher
                }
                Some(metric) if metric.better != Better::Neither => metric.better,
                _ if is_named(name) || Column::named(name).is_some() => Better::Lower,
                _ => Better::Neither,
            };
            Quantity { name, better, tolerance: self.tolerance(name) }
        };
        let is_noisy = |name: &str| TIMES.contains(&name) || name == MEMORY;
        let asked =
            COLUMNS.iter().map(|it| it.name).filter(|name| is_named(name) && !is_noisy(name));
        let metrics = rows.iter().flat_map(|row| row.result.metrics.keys()).map(String::as_str);
        let mut further: BTreeSet<&str> = asked.chain(metrics).collect();
        // A file whose columns were reordered has its instances' features among the metrics.
        let features = domain.map_or(&[][..], |domain| domain.info().features);
        further.retain(|name| {
            !features.contains(name) && rows.iter().all(|row| !row.features.contains_key(*name))
        });
        let usual = ["cost", "optimal"].into_iter().chain(NODES).filter(|it| !further.contains(it));
        let all = usual.chain(further.iter().copied()).map(quantity);
        all.filter(|it| rows.iter().any(|row| it.of(row).is_some())).collect()
    }

    /// Refuses a name in `[gate]` that no run has, since nothing would be judged by it.
    pub fn require_known<'r>(self, rows: impl Iterator<Item = &'r Row>) -> Result<()> {
        let mut known: BTreeSet<&str> =
            rows.flat_map(|it| it.result.metrics.keys()).map(String::as_str).collect();
        known.extend(
            COLUMNS.iter().filter(|it| it.number.is_some()).map(|it| it.name).chain([INSTRUCTIONS]),
        );
        let mut named = self.settings.tolerances.keys().chain(&self.settings.higher_is_better);
        match named.find(|name| !known.contains(name.as_str())) {
            Some(name) => bail!("[gate]: {}", unknown_name("column", name, known)),
            None => Ok(()),
        }
    }
}
