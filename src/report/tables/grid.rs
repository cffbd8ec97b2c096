//! A table of any quantities, by any rows and columns.
//!
//! With `columns`, each row has a line for each quantity, so that the table stays narrow enough for a
//! page. Without, the quantities are the columns.

use std::collections::BTreeSet;

use super::table::{Cell, Table, mark_best};
use crate::{
    analysis::{Dimension, Quantity, Summary, Word, reason},
    record::columns::Unit,
    report::{
        scope::{Group, Scope},
        spec::{TableSpec, items, text},
    },
    text::{figure, whole_or_figure},
};

const MOST_CELLS: usize = 2_000_000;
const BYTES_PER_MIB: f64 = 1_048_576.0;
const USUAL_QUANTITIES: [&str; 4] = ["cost", "expanded", "seconds", "solver_bytes"];

/// What a cell shows.
enum Entry {
    Figure(Quantity, Summary),
    Words(Dimension),
}

impl Entry {
    fn name(&self) -> &str {
        match self {
            Self::Figure(quantity, _) => &quantity.name,
            Self::Words(dimension) => dimension.name(),
        }
    }

    fn heading(&self) -> String {
        match self {
            Self::Figure(Quantity { noun, unit: Unit::Seconds, .. }, _) => format!("{noun} (s)"),
            Self::Figure(Quantity { noun, unit: Unit::Bytes, .. }, _) => format!("{noun} (MiB)"),
            Self::Figure(quantity, _) => quantity.noun.clone(),
            Self::Words(dimension) => dimension.name().into(),
        }
    }

    fn cell(&self, scope: &Scope, group: Option<&Group>) -> Cell {
        match (self, group) {
            (_, None) => Cell::name(""),
            (Self::Figure(quantity, summary), Some(group)) => Cell::shown(
                group.figure(quantity, *summary),
                match quantity.unit {
                    Unit::Bytes => |bytes| figure(bytes / BYTES_PER_MIB),
                    Unit::Count | Unit::Other => whole_or_figure,
                    _ => figure,
                },
            ),
            (Self::Words(dimension), Some(group)) => {
                let value = |row| dimension.value(scope.comparison, group.solver, row);
                let values: BTreeSet<String> =
                    group.runs.iter().copied().filter_map(value).collect();
                Cell::name(&Vec::from_iter(values).join(", "))
            }
        }
    }
}

pub(super) fn of(spec: &TableSpec, scope: &Scope) -> Result<Table, String> {
    let named = |name: &str| Dimension::named(name, scope.comparison);
    let names = |list, usual: &[&'static str]| match items(list) {
        Some(list) => list.iter().map(|name| name.get_ref().as_str()).collect(),
        None => usual.to_vec(),
    };
    let mut rows: Vec<Dimension> =
        names(&spec.rows, &["instance"]).into_iter().map(named).collect();
    let columns = text(&spec.columns).map(named);
    // Solvers are never averaged together unless the table is about a part of them.
    if scope.solvers.len() > 1 && !rows.iter().chain(&columns).any(Dimension::is_of_solver) {
        rows.push(Dimension::Word(Word::SOLVER));
    }
    let entry = |name| match named(name) {
        Dimension::Number(_) => {
            let quantity = scope.quantity(name);
            let summary = quantity.summary_for(spec.summary.as_ref().and_then(|it| it.of(name)));
            Entry::Figure(quantity, summary)
        }
        words => Entry::Words(words),
    };
    let entries: Vec<Entry> =
        names(&spec.quantities, &USUAL_QUANTITIES).into_iter().map(entry).collect();
    let grouped = scope.group_by(&rows.iter().chain(&columns).collect::<Vec<_>>());
    let lines: Vec<&[Group]> =
        grouped.groups.chunk_by(|a, b| a.places[..rows.len()] == b.places[..rows.len()]).collect();
    let across = grouped.values.get(rows.len());
    if lines.len() * across.map_or(1, Vec::len) * entries.len() > MOST_CELLS {
        return Err(format!("it would have more than {MOST_CELLS} cells"));
    }

    let mut caption = format!("{}. {}", scope.comparison.conditions(), scope.unlike_settings());
    let remarks = entries.iter().filter_map(|entry| match entry {
        Entry::Figure(quantity, summary) if grouped.is_summarised() => Some((quantity, *summary)),
        _ => None,
    });
    caption = format!("{} ", (caption + &Quantity::remarks(remarks)).trim_end());
    caption += "Where a run has no figures, it says how the run ended.";
    let by: Vec<&str> = rows.iter().chain(&columns).map(Dimension::name).collect();
    let mut layout = Layout {
        table: Table::new(&format!("By {}", by.join(" and ")), caption, [].into_iter()),
        data: Vec::new(),
    };
    let mut heads: Vec<Heading> =
        rows.iter().map(|it| (it.name().into(), scope.section.shown(it.name()))).collect();
    let names_of = |group: &Group| -> Vec<Heading> {
        let value = |(number, dimension): (usize, &Dimension)| {
            let value = &grouped.values[number][group.places[number]];
            (value.clone(), scope.shown(dimension, value))
        };
        rows.iter().enumerate().map(value).collect()
    };
    if let (Some(columns), Some(across)) = (&columns, across) {
        heads.extend((entries.len() > 1).then(|| ("quantity".into(), String::new())));
        layout.head(heads, across.iter().map(|value| (value.clone(), scope.shown(columns, value))));
        for line in lines {
            let mut groups = vec![None; across.len()];
            line.iter().for_each(|group| groups[group.places[rows.len()]] = Some(group));
            layout.lines_across(scope, names_of(&line[0]), &entries, &groups);
        }
    } else {
        layout.head(heads, entries.iter().map(|entry| (entry.name().into(), entry.heading())));
        layout.data[0].push("reason".into());
        for group in &grouped.groups {
            layout.line_down(scope, &names_of(group), &entries, group);
        }
    }
    Ok(Table { data: Some(layout.data), ..layout.table })
}

/// For the CSV file, and for people.
type Heading = (String, String);

/// The table for people, where a reason stands in a cell, and its data, where it has a line or a
/// column of its own, so that the figures' cells hold numbers or nothing.
struct Layout {
    table: Table,
    data: Vec<Vec<String>>,
}

/// Writes the reason into the first of a group's cells that is empty, and gives it.
fn explain<'a>(mut cells: impl Iterator<Item = &'a mut Cell>, group: Option<&Group>) -> String {
    let empty = cells.find(|cell| cell.text.is_empty());
    let Some((cell, status)) = empty.zip(group.and_then(|group| reason(&group.runs))) else {
        return String::new();
    };
    cell.text = status.to_string();
    status.to_string()
}

impl Layout {
    fn head(&mut self, names: Vec<Heading>, figures: impl Iterator<Item = Heading>) {
        self.table.name_columns = names.len();
        let (exact, shown) = names.into_iter().chain(figures).unzip();
        (self.data, self.table.header) = (vec![exact], shown);
    }

    fn add_data(&mut self, names: &[Heading], cells: impl Iterator<Item = String>) {
        self.data.push(names.iter().map(|name| name.0.clone()).chain(cells).collect());
    }

    fn add_row(&mut self, names: &[Heading], cells: Vec<Cell>) {
        self.table.rows.push(names.iter().map(|name| Cell::name(&name.1)).chain(cells).collect());
    }

    fn lines_across(
        &mut self,
        scope: &Scope,
        names: Vec<Heading>,
        entries: &[Entry],
        groups: &[Option<&Group>],
    ) {
        let named = |own: Heading| [&names[..], &[own][..usize::from(entries.len() > 1)]].concat();
        let mut lines: Vec<(Vec<Heading>, Vec<Cell>)> = Vec::new();
        for entry in entries {
            let mut cells: Vec<Cell> =
                groups.iter().map(|&group| entry.cell(scope, group)).collect();
            if let Entry::Figure(quantity, _) = entry {
                mark_best(&mut cells, quantity.better());
            }
            let names = named((entry.name().into(), entry.heading()));
            self.add_data(&names, cells.iter().map(Cell::exact));
            lines.push((names, cells));
        }
        let explained = |(column, &group)| {
            explain(lines.iter_mut().map(|line| -> &mut Cell { &mut line.1[column] }), group)
        };
        let reasons: Vec<String> = groups.iter().enumerate().map(explained).collect();
        if entries.len() > 1 && reasons.iter().any(|reason| !reason.is_empty()) {
            self.add_data(&named(("reason".into(), String::new())), reasons.into_iter());
        }
        lines.into_iter().for_each(|(names, cells)| self.add_row(&names, cells));
    }

    fn line_down(&mut self, scope: &Scope, names: &[Heading], entries: &[Entry], group: &Group) {
        let mut cells: Vec<Cell> = entries.iter().map(|it| it.cell(scope, Some(group))).collect();
        let mut data: Vec<String> = cells.iter().map(Cell::exact).collect();
        data.push(explain(cells.iter_mut(), Some(group)));
        self.add_data(names, data.into_iter());
        self.add_row(names, cells);
    }
}
