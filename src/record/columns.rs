//! The columns that every `runs.csv` has, in order. The file's writer and reader, the report's
//! quantities and the tuning's objectives all come from this table.

use std::{mem, str::FromStr, sync::Arc, time::Duration};

use super::{Digest, Filing, MachineKind, Row};
use crate::{
    catalog::NO_HEURISTIC,
    input::Bytes,
    search::{Clock, Params},
};

pub(crate) struct Column {
    pub name: &'static str,
    pub access: Access,
    /// For a column that can be plotted.
    pub number: Option<Number>,
}

/// How a column's value is got from a row, and put into one. An empty cell is `None`.
pub(crate) enum Access {
    /// Text whose spaces belong to it.
    Name(fn(&Row) -> &str, fn(&mut Row) -> &mut String),
    Text(fn(&Row) -> Option<String>, fn(&mut Row, &str) -> Result<(), String>),
    Count(fn(&Row) -> Option<u64>, fn(&mut Row, u64)),
    /// A measured time, which the file has to the microsecond.
    Measured(fn(&Row) -> Option<f64>, fn(&mut Row, f64)),
    Duration(fn(&Row) -> Option<Duration>, fn(&mut Row, Duration)),
    Flag(fn(&Row) -> Option<bool>, fn(&mut Row, bool)),
}

#[derive(Clone, Copy)]
pub(crate) struct Number {
    /// A word for titles and tables.
    pub noun: &'static str,
    /// With its unit, for an axis.
    pub label: &'static str,
    pub unit: Unit,
    /// Whether it is what solving took, of which less is better.
    pub is_cost: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Seconds,
    Bytes,
    Count,
    Ratio,
    Other,
}

/// The first columns are a run's key, and the domains' metrics come after the results.
pub(crate) const KEY_COLUMNS: usize = 9;
pub(crate) const BEFORE_METRICS: usize = 19;
pub(crate) const SOLVER: &str = "solver";

macro_rules! field {
    ($access:ident, $($field:ident).+) => {
        Access::$access(|row| row.$($field).+, |row, value| row.$($field).+ = Some(value))
    };
}

macro_rules! name {
    ($field:ident) => {
        column(stringify!($field), Access::Name(|row| &row.key.$field, |row| &mut row.key.$field))
    };
}

/// A column of text for a field, with the expressions that spell its `value` and parse its `text`.
macro_rules! text {
    ($name:expr, $($field:ident).+, |$value:ident| $spell:expr, |$text:ident| $parse:expr) => {
        column($name, Access::Text(
            |row| { let $value = &row.$($field).+; $spell.map(|it| it.to_string()) },
            |row, $text| { row.$($field).+ = $parse; Ok(()) },
        ))
    };
}

#[rustfmt::skip]
pub(crate) static COLUMNS: [Column; 34] = [
    name!(domain),
    name!(corpus),
    name!(instance),
    text!("variant", key.variant, |it| Some(it), |text| text.to_owned().into()),
    column("algorithm", Access::Name(|row| row.filed_under()[0], |row| &mut row.key.algorithm)),
    column("heuristic", Access::Name(|row| row.filed_under()[1], |row| &mut row.key.heuristic)),
    text!("params", key.params, |it| Some(it), |text| text.to_owned().into()),
    column("seed", Access::Count(|row| Some(row.key.seed), |row, it| row.key.seed = it)).fact("seed", "seed", Unit::Count),
    column("repeat", Access::Count(|row| Some(row.key.repeat), |row, it| row.key.repeat = it)).fact("repeat", "repeat", Unit::Count),
    text!("status", result.status, |it| Some(it), |text| FromStr::from_str(text)?),
    column("cost", field!(Count, result.cost)).cost("length", "length", Unit::Count),
    column("expanded", field!(Count, result.expanded)).cost("nodes", "nodes", Unit::Count),
    column("generated", field!(Count, result.generated)).cost("generated", "successors generated", Unit::Count),
    column("stored", field!(Count, result.stored)).cost("stored", "states stored", Unit::Count),
    column("seconds", field!(Measured, result.seconds)).cost("time", "solver time (s)", Unit::Seconds),
    column("peak_bytes", field!(Count, result.peak_bytes)).cost("memory", "peak memory (bytes)", Unit::Bytes),
    column("cpu_seconds", field!(Measured, result.cpu_seconds)).cost("processor time", "processor time (s)", Unit::Seconds),
    column("optimal", field!(Flag, result.optimal)).fact("proved shortest", "share proved shortest", Unit::Other),
    column("shortest", field!(Count, shortest)).fact("shortest", "shortest length", Unit::Count),
    column("time_limit_seconds", field!(Duration, limits.time)).fact("time limit", "time limit (s)", Unit::Seconds),
    column("node_limit", field!(Count, limits.nodes)).fact("node limit", "node limit", Unit::Count),
    column("memory_limit_bytes", Access::Count(|row| Some(row.limits.memory?.0), |row, it| row.limits.memory = Some(Bytes(it))))
        .fact("memory limit", "memory limit (bytes)", Unit::Bytes),
    column("threads", Access::Count(|row| Some(row.threads as u64), |row, it| row.threads = it as usize)).fact("threads", "threads", Unit::Count),
    text!("detail", result.detail, |it| it.as_ref(), |text| Some(text.into())),
    column("solver_bytes", field!(Count, result.solver_bytes)).cost("solver memory", "memory added by solving (bytes)", Unit::Bytes),
    text!("instance_hash", instance_hash, |it| it.as_ref().map(Digest::as_str), |text| Some(hash(text)?)),
    column(SOLVER, Access::Text(|row| Some(row.key.solver()), |_, _| Ok(()))),
    text!("clock", limits.clock, |it| Some(it.name()), |text| clock(text)),
    text!("instance_lf_hash", instance_lf_hash, |it| it.as_ref().map(Digest::as_str), |text| Some(hash(text)?)),
    column("outside_solver", Access::Text(|row| row.is_outside.then(|| row.key.algorithm.clone()), read_outside_solver)),
    text!("machine_kind", machine, |it| it.as_ref(), |text| Some(MachineKind(text.into()))),
    text!("source_hash", source_hash, |it| it.as_ref().map(Digest::as_str), |text| Some(hash(text)?)),
    text!("all_params", settings, |it| Some(it), |text| Params::of_key(text).into()),
    column("all_variants", Access::Text(|row| Some(row.variant().to_string()), read_variant_defaults)),
];

const fn column(name: &'static str, access: Access) -> Column {
    Column { name, access, number: None }
}

/// The columns `algorithm` and `heuristic` are read by now. The key takes the name in their place.
fn read_outside_solver(row: &mut Row, name: &str) -> Result<(), String> {
    row.is_outside = true;
    if (row.key.algorithm.trim(), &*row.key.heuristic) != (name, NO_HEURISTIC) {
        row.filing = Some(Arc::new(Filing {
            algorithm: mem::replace(&mut row.key.algorithm, name.into()),
            heuristic: mem::replace(&mut row.key.heuristic, NO_HEURISTIC.into()),
        }));
    }
    Ok(())
}

fn hash(text: &str) -> Result<Digest, String> {
    Digest::parse(text).ok_or_else(|| format!("`{text}` is no hash"))
}

fn clock(text: &str) -> Clock {
    if text.eq_ignore_ascii_case(Clock::Cpu.name()) { Clock::Cpu } else { Clock::Wall }
}

fn read_variant_defaults(row: &mut Row, text: &str) -> Result<(), String> {
    row.variant_defaults = Params::of_key(text).into();
    Ok(())
}

/// Whether every `runs.csv` has this column, so that no metric may have its name.
pub(crate) fn is_own_column(name: &str) -> bool {
    COLUMNS.iter().any(|own| own.name.eq_ignore_ascii_case(name))
}

impl Column {
    pub fn named(name: &str) -> Option<&'static Self> {
        COLUMNS.iter().find(|column| column.name == name)
    }

    const fn cost(self, noun: &'static str, label: &'static str, unit: Unit) -> Self {
        Self { number: Some(Number { noun, label, unit, is_cost: true }), ..self }
    }

    const fn fact(self, noun: &'static str, label: &'static str, unit: Unit) -> Self {
        Self { number: Some(Number { noun, label, unit, is_cost: false }), ..self }
    }

    /// The cell as the file has it.
    pub fn text(&self, row: &Row) -> Option<String> {
        match self.access {
            Access::Name(get, _) => Some(get(row).into()),
            Access::Text(get, _) => get(row),
            Access::Count(get, _) => get(row).map(|count| count.to_string()),
            Access::Measured(get, _) => get(row).map(|seconds| format!("{seconds:.6}")),
            Access::Duration(get, _) => get(row).map(|time| time.as_secs_f64().to_string()),
            Access::Flag(get, _) => get(row).map(|flag| flag.to_string()),
        }
    }

    /// The same cell as a number.
    pub fn value(&self, row: &Row) -> Option<f64> {
        match self.access {
            Access::Name(..) | Access::Text(..) => None,
            Access::Count(get, _) => get(row).map(|count| count as f64),
            Access::Measured(get, _) => get(row),
            Access::Duration(get, _) => get(row).map(|time| time.as_secs_f64()),
            Access::Flag(get, _) => get(row).map(f64::from),
        }
    }
}
