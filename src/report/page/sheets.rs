//! A table on the page: its heading and files, and its cells as data, which the script lays out when
//! the table is opened.

use anyhow::Result;
use maud::{Markup, html};
use serde::Serialize;

use super::embedding::{downloads, embedded, link};
use crate::{
    report::{
        folder::TABLES,
        tables::{Cell, Table},
    },
    sort::Sort,
    text::whole_or_figure,
};

/// The page holds no more of one table. Its files hold all.
const MOST_CELLS: usize = 200_000;
/// A larger table starts closed.
const MOST_OPEN_CELLS: usize = 2000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Sheet<'a> {
    header: &'a [String],
    name_columns: usize,
    rows: Vec<Vec<Entry<'a>>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Entry<'a> {
    Words(&'a str),
    /// As shown, in full, and 1 if it is the best.
    Figure(&'a str, f64, u8),
}

fn entry(cell: &Cell) -> Entry<'_> {
    let text = cell.text.as_str();
    cell.value.map_or(Entry::Words(text), |value| Entry::Figure(text, value, cell.is_best.into()))
}

/// A table of the report, whose files are in the folder of tables.
pub(super) fn of_table(table: &Table, is_leading: bool) -> Result<Markup> {
    let files = downloads(&table.title, &format!("{TABLES}/{}", table.name), &["csv", "md", "tex"]);
    let is_open = is_leading && table.rows.len() * table.header.len() <= MOST_OPEN_CELLS;
    sheet(table, table.rows.len(), &format!("table-{}", table.name), is_open, files)
}

/// A CSV file beside the page.
pub(super) struct DataFile<'a> {
    pub name: &'a str,
    pub title: String,
    pub caption: &'a str,
    /// The columns that name a row, which go to the front.
    pub names: &'a [&'a str],
    /// The first is the header.
    pub lines: Vec<Vec<String>>,
}

impl DataFile<'_> {
    /// Columns that never change go last, and empty ones are left out.
    pub fn sheet(self, id: &str) -> Result<Markup> {
        let Some((header, lines)) = self.lines.split_first() else { return Ok(html! {}) };
        let mut columns: Vec<usize> =
            (0..header.len()).filter(|&it| lines.iter().any(|line| !line[it].is_empty())).collect();
        let place = |column: usize| self.names.iter().position(|name| *name == header[column]);
        let is_constant = |column: usize| lines.iter().all(|line| line[column] == lines[0][column]);
        columns.order_by_key(|&it| (place(it).unwrap_or(usize::MAX), is_constant(it)));
        let name_columns = columns.iter().filter(|&&column| place(column).is_some()).count();
        let is_name = |column: usize| place(column).is_some() || NAMES.contains(&&*header[column]);
        let cell = |line: &[String], column: usize| match line[column].parse::<f64>() {
            Ok(value) if !is_name(column) => Cell::shown(Some(value), whole_or_figure),
            _ => Cell::name(&line[column]),
        };
        let held = lines.iter().take(MOST_CELLS / columns.len().max(1));
        let table = Table {
            name: self.name.into(),
            title: self.title,
            caption: self.caption.into(),
            header: columns.iter().map(|&column| header[column].replace('_', " ")).collect(),
            name_columns,
            rows: held.map(|line| columns.iter().map(|&it| cell(line, it)).collect()).collect(),
            is_long: false,
            data: None,
        };
        sheet(&table, lines.len(), id, false, downloads(&table.title, self.name, &["csv"]))
    }
}

/// Columns of the data files that hold names, even where those look like numbers.
const NAMES: [&str; 3] = ["corpus", "batch", "seed"];

fn sheet(table: &Table, rows: usize, id: &str, is_open: bool, files: Markup) -> Result<Markup> {
    let held = table.rows.iter().take(MOST_CELLS / table.header.len().max(1));
    let data = Sheet {
        header: &table.header,
        name_columns: table.name_columns,
        rows: held.map(|row| row.iter().map(entry).collect()).collect(),
    };
    Ok(html! {
        details .table id=(id) open[is_open] {
            summary { (table.title) }
            p .note .caption { (table.caption) }
            @if data.rows.len() < rows {
                p .partial { "The page holds the first " (data.rows.len()) " of " (rows) " rows. The file has all." }
            }
            p .files { "Download" (files) " · " (link(&table.title, id)) }
            (embedded(None, &data)?)
        }
    })
}
