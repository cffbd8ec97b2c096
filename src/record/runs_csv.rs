//! `runs.csv`: one row a run. Columns that are not listed here are the domains' metrics.

use std::{collections::HashMap, path::Path, time::Duration};

use anyhow::Result;
use rayon::prelude::*;

use super::{
    Digest, MachineKind, Redaction, Row, RunKey, RunResult, csv_bytes, files::unprotected,
};
use crate::{
    input::{Bytes, InputError, Table, TableRow, read_text},
    search::{Clock, Limits, Params},
};

const ROWS_AT_A_TIME: usize = 2000;

const KEY: [&str; 9] = [
    "domain",
    "corpus",
    "instance",
    "variant",
    "algorithm",
    "heuristic",
    "params",
    "seed",
    "repeat",
];
const FIGURES: [&str; 10] = [
    "status",
    "cost",
    "expanded",
    "generated",
    "stored",
    "seconds",
    "peak_bytes",
    "cpu_seconds",
    "optimal",
    "shortest",
];
const SETTINGS: [&str; 13] = [
    "time_limit_seconds",
    "node_limit",
    "memory_limit_bytes",
    "threads",
    "detail",
    "solver_bytes",
    "instance_hash",
    "solver",
    "clock",
    "instance_lf_hash",
    "machine_kind",
    "all_params",
    "all_variants",
];

/// Whether every `runs.csv` has this column, so that no metric may have its name.
pub(crate) fn is_own_column(name: &str) -> bool {
    KEY.iter().chain(&FIGURES).chain(&SETTINGS).any(|own| own.eq_ignore_ascii_case(name))
}

/// The file's contents, with the `metrics` columns in that order, and `label` for a run's solver.
pub(crate) fn to_bytes(
    rows: &[Row],
    metrics: &[&str],
    label: impl Fn(&RunKey) -> String + Sync,
) -> Result<Vec<u8>> {
    let header =
        [&KEY[..], &FIGURES, metrics, &SETTINGS].concat().into_iter().map(str::to_owned).collect();
    let lines =
        |rows: &[Row]| csv_bytes(rows.iter().map(|row| cells(row, metrics, label(&row.key))));
    let parts: Vec<Vec<u8>> = rows.par_chunks(ROWS_AT_A_TIME).map(lines).collect::<Result<_>>()?;
    let mut file = csv_bytes::<String>([header])?;
    parts.iter().for_each(|part| file.extend_from_slice(part));
    Ok(file)
}

fn cells(row: &Row, metrics: &[&str], solver: String) -> Vec<String> {
    let Row { key, limits, threads, instance_hash, instance_lf_hash, shortest, result, .. } = row;
    fn cell(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let seconds = |value: Option<f64>| cell(value.map(|seconds| format!("{seconds:.6}")));
    let names = [
        &key.domain,
        &key.corpus,
        &key.instance,
        &key.variant,
        &key.algorithm,
        &key.heuristic,
        &key.params,
    ];
    let mut cells = Vec::from(names.map(String::clone));
    cells.extend([key.seed.to_string(), key.repeat.to_string(), result.status.to_string()]);
    cells.extend([result.cost, result.expanded, result.generated, result.stored].map(cell));
    cells.extend([seconds(result.seconds), cell(result.peak_bytes), seconds(result.cpu_seconds)]);
    cells.extend([cell(result.optimal), cell(*shortest)]);
    cells.extend(metrics.iter().map(|&name| cell(result.metrics.get(name))));
    cells.extend([cell(limits.time.map(|time| time.as_secs_f64())), cell(limits.nodes)]);
    cells.extend([
        cell(limits.memory.map(|bytes| bytes.0)),
        threads.to_string(),
        cell(result.detail.as_ref()),
        cell(result.solver_bytes),
        cell(instance_hash.as_ref().map(Digest::as_str)),
        solver,
        limits.clock.name().into(),
        cell(instance_lf_hash.as_ref().map(Digest::as_str)),
        cell(row.machine.as_ref()),
        row.settings.to_string(),
        row.variant().to_string(),
    ]);
    cells
}

pub(crate) fn read(path: &Path) -> Result<Vec<Row>, InputError> {
    let text = read_text(path, Bytes::mib(4096))?;
    let mut rows = parse(&text).map_err(|error| error.in_file(path.display()))?;
    let redaction = Redaction::of_this_machine();
    rows.iter_mut().for_each(|row| redaction.apply_to_row(row));
    Ok(rows)
}

fn parse(text: &str) -> Result<Vec<Row>, InputError> {
    let table = Table::find(text, "status")?
        .ok_or_else(|| InputError::new("no header with a `status` column"))?;
    if let Some(absent) = KEY.iter().find(|name| table.column(name).is_none()) {
        return Err(InputError::new(format!("the column `{absent}` is missing")));
    }
    let mut lines = HashMap::new();
    let mut read_row = |cells: &TableRow| {
        let row = row(&table, cells)?;
        match lines.insert(row.key.clone(), cells.line) {
            Some(first) => Err(cells.error(0, format!("this run is on line {first} already"))),
            None => Ok(row),
        }
    };
    table.rows.iter().map(&mut read_row).collect()
}

fn row(table: &Table, cells: &TableRow) -> Result<Row, InputError> {
    let text = |name| unprotected(cells.cell(table.column(name))).to_owned();
    // Spaces around a name belong to it, unless the file pads every cell.
    let status = table.column("status");
    let is_padded = cells.verbatim(status) != cells.cell(status);
    let name = |name| match is_padded {
        true => text(name),
        false => unprotected(cells.verbatim(table.column(name))).to_owned(),
    };
    let (count, number) =
        (|name| cells.count(table.column(name)), |name| cells.number(table.column(name)));
    let fault = |name, cause: String| cells.error(table.column(name).unwrap_or(0), cause);
    let mut result =
        RunResult::new(text("status").parse().map_err(|cause| fault("status", cause))?);
    (result.cost, result.expanded) = (count("cost")?, count("expanded")?);
    (result.generated, result.stored) = (count("generated")?, count("stored")?);
    (result.seconds, result.cpu_seconds) = (number("seconds")?, number("cpu_seconds")?);
    (result.peak_bytes, result.solver_bytes) = (count("peak_bytes")?, count("solver_bytes")?);
    result.optimal = text("optimal").to_lowercase().parse().ok();
    result.detail = Some(text("detail")).filter(|detail| !detail.is_empty());
    for (column, name) in table.header().iter().enumerate().filter(|(_, name)| !is_own_column(name))
    {
        // A column of words is somebody's notes.
        if cells
            .cell(column)
            .starts_with(|first: char| first.is_ascii_digit() || "+-.,".contains(first))
        {
            result.metrics.extend(cells.number(column)?.map(|value| (name.clone(), value)));
        }
    }
    let time = number("time_limit_seconds")?.map(Duration::try_from_secs_f64).transpose();
    let hash = |name| match text(name) {
        text if text.is_empty() => Ok(None),
        text => Digest::parse(&text)
            .map(Some)
            .ok_or_else(|| fault(name, format!("`{text}` is no hash"))),
    };
    Ok(Row {
        instance_hash: hash("instance_hash")?,
        instance_lf_hash: hash("instance_lf_hash")?,
        key: RunKey {
            domain: text("domain"),
            corpus: name("corpus"),
            instance: name("instance"),
            variant: text("variant"),
            algorithm: name("algorithm"),
            heuristic: text("heuristic"),
            params: text("params"),
            seed: count("seed")?.unwrap_or(0),
            repeat: count("repeat")?.unwrap_or(0),
        },
        limits: Limits {
            time: time.map_err(|error| fault("time_limit_seconds", error.to_string()))?,
            nodes: count("node_limit")?,
            memory: count("memory_limit_bytes")?.map(Bytes),
            clock: if text("clock").eq_ignore_ascii_case(Clock::Cpu.name()) {
                Clock::Cpu
            } else {
                Clock::Wall
            },
        },
        threads: count("threads")?.unwrap_or(1) as usize,
        shortest: count("shortest")?,
        build: None,
        machine: Some(text("machine_kind"))
            .filter(|kind| !kind.is_empty())
            .map(|kind| MachineKind(kind.into())),
        settings: Params::of_key(&text("all_params")).into(),
        variant_defaults: Params::of_key(&text("all_variants")).into(),
        result,
    })
}
