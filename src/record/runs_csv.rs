//! Writing and reading `runs.csv`: one row for each run, with the fixed columns, the metrics among
//! them, and the features of its instance after them.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
    sync::Arc,
    time::Duration,
};

use anyhow::Result;
use rayon::prelude::*;

use super::{
    Redaction, Row, RunKey, RunResult,
    columns::{Access, BEFORE_METRICS, COLUMNS, Column, KEY_COLUMNS, SOLVER, is_own_column},
    csv_bytes,
    files::unprotected,
};
use crate::{
    input::{Bytes, InputError, Table, TableRow, read_text},
    search::Status,
};

const ROWS_AT_A_TIME: usize = 2000;

/// The file's contents, with the `metrics` columns in that order, and `label` for a run's solver.
pub(crate) fn to_bytes(
    rows: &[Row],
    metrics: &[&str],
    label: impl Fn(&RunKey) -> String + Sync,
) -> Result<Vec<u8>> {
    let (before, after) = COLUMNS.split_at(BEFORE_METRICS);
    let features = BTreeSet::from_iter(
        rows.chunk_by(|a, b| Arc::ptr_eq(&a.features, &b.features))
            .flat_map(|it| it[0].features.keys()),
    );
    let cells = |row: &Row| -> Vec<String> {
        let own =
            |it: &Column| if it.name == SOLVER { Some(label(&row.key)) } else { it.text(row) };
        let metrics = metrics.iter().map(|&name| row.result.metrics.get(name).map(f64::to_string));
        let all = before.iter().map(own).chain(metrics).chain(after.iter().map(own));
        let all = all.chain(features.iter().map(|&name| row.features.get(name).cloned()));
        all.map(Option::unwrap_or_default).collect()
    };
    let name = |column: &Column| column.name;
    let header =
        before.iter().map(name).chain(metrics.iter().copied()).chain(after.iter().map(name));
    let header = header.chain(features.iter().map(|name| name.as_str()));
    let lines = |rows: &[Row]| csv_bytes(rows.iter().map(cells));
    let parts: Vec<Vec<u8>> = rows.par_chunks(ROWS_AT_A_TIME).map(lines).collect::<Result<_>>()?;
    let mut file = csv_bytes([header.collect()])?;
    parts.iter().for_each(|part| file.extend_from_slice(part));
    Ok(file)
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
    if let Some(absent) = COLUMNS[..KEY_COLUMNS].iter().find(|it| table.column(it.name).is_none()) {
        return Err(InputError::new(format!("the column `{}` is missing", absent.name)));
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
    // Spaces around a name belong to it, unless the file pads every cell.
    let status = table.column("status");
    let is_padded = cells.verbatim(status) != cells.cell(status);
    let mut row = Row::bare(RunKey::default(), RunResult::new(Status::Solved));
    for Column { name, access, .. } in &COLUMNS {
        let Some(place) = table.column(name) else { continue };
        let (text, fault) = (unprotected(cells.cell(place)), |cause| cells.error(place, cause));
        match *access {
            Access::Name(_, field) => {
                *field(&mut row) =
                    if is_padded { text } else { unprotected(cells.verbatim(place)) }.into()
            }
            _ if text.is_empty() && Some(place) != status => {}
            Access::Text(_, set) => set(&mut row, text).map_err(fault)?,
            Access::Count(_, set) => {
                cells.count(place)?.into_iter().for_each(|it| set(&mut row, it))
            }
            Access::Measured(_, set) => {
                cells.number(place)?.into_iter().for_each(|it| set(&mut row, it))
            }
            Access::Duration(_, set) => {
                let time = Duration::try_from_secs_f64(cells.number(place)?.unwrap_or_default());
                set(&mut row, time.map_err(|error| fault(error.to_string()))?)
            }
            Access::Flag(_, set) => {
                text.to_lowercase().parse().into_iter().for_each(|it| set(&mut row, it))
            }
        }
    }
    // The features follow the last fixed column, unless the columns were put in another order.
    let last = table.header().iter().rposition(|name| is_own_column(name));
    let last = last
        .filter(|&it| table.header()[it] == COLUMNS[COLUMNS.len() - 1].name)
        .unwrap_or(usize::MAX);
    // pandas and R save the row numbers as a column without a name, which pandas then reads so.
    let is_further =
        |name: &str| !(is_own_column(name) || name.is_empty() || name.starts_with("unnamed:"));
    for (place, name) in table.header().iter().enumerate().filter(|(_, name)| is_further(name)) {
        if place > last {
            Arc::make_mut(&mut row.features).extend(
                Some(unprotected(cells.cell(place)))
                    .filter(|it| !it.is_empty())
                    .map(|it| (name.clone(), it.into())),
            );
            continue;
        }
        // A column of words is somebody's notes.
        if cells
            .cell(place)
            .starts_with(|first: char| first.is_ascii_digit() || "+-.,".contains(first))
        {
            row.result.metrics.extend(cells.number(place)?.map(|value| (name.clone(), value)));
        }
    }
    Ok(row)
}
