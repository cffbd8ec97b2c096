//! `known.csv`: what is known about the answers to a folder's instances. It has the column
//! `instance`, the columns of the answer, and any further ones.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use super::source::Source;
use crate::{
    domain::Known,
    input::{Bytes, InputError, Table, TableRow, composed, decode},
    record::Features,
    sort::Sort,
};

const ANSWER_COLUMNS: [&str; 2] = ["solvable", "shortest"];

struct Listed {
    line: usize,
    known: Known,
    columns: Features,
    is_used: bool,
}

pub(super) struct KnownAnswers {
    folder: Source,
    file: Source,
    rows: HashMap<String, Listed>,
    /// The files whose instances were looked up.
    asked: HashSet<String>,
}

impl KnownAnswers {
    pub fn read(folder: &Source) -> Result<Self, InputError> {
        let (file, mut rows) = (table_in(folder), HashMap::new());
        let listed = if file.exists() { parse(&file) } else { Ok(Vec::new()) };
        for (name, row) in listed.map_err(|error| error.in_file(&file))? {
            let (line, known) = (row.line, row.known);
            if let Some(other) = rows.insert(name.clone(), row).filter(|it| it.known != known) {
                eprintln!("warning: {file}:{line}: this overrides line {} on `{name}`", other.line);
            }
        }
        Ok(Self { folder: folder.clone(), file, rows, asked: HashSet::new() })
    }

    /// The row for the instance on `line` of `file`, or else the one for the whole file.
    pub fn look_up(&mut self, file: &str, line: Option<usize>) -> Option<(Known, Features)> {
        if self.rows.is_empty() {
            return None;
        }
        self.asked.insert(file.to_owned());
        let mut take = |name: &str| {
            let row = self.rows.get_mut(name)?;
            row.is_used = true;
            Some((row.known, row.columns.clone()))
        };
        let rows = [take(file), line.and_then(|line| take(&format!("{file}:{line}")))];
        rows.into_iter()
            .flatten()
            .reduce(|whole, (known, own)| (known, whole.1.into_iter().chain(own).collect()))
    }

    /// A warning for each row that names no instance. A file that the batch leaves out is no fault.
    pub fn strays(&self) -> Vec<String> {
        let is_left_out =
            |file: &str| !self.asked.contains(file) && self.folder.join(file).exists();
        let mut strays: Vec<_> = self.rows.iter().filter(|(_, row)| !row.is_used).collect();
        strays.retain(|(name, _)| {
            let file = name.rsplit_once(':').map_or(name.as_str(), |(file, _line)| file);
            name.is_empty() || name.starts_with("./") || !(is_left_out(name) || is_left_out(file))
        });
        strays.order_by_key(|(_, row)| row.line);
        let file = &self.file;
        let warning = |(name, row): (&String, &Listed)| {
            format!("{file}:{}: `{name}` names no instance, so this row is not used", row.line)
        };
        strays.into_iter().map(warning).collect()
    }
}

/// The folder's table, which may not exist.
fn table_in(folder: &Source) -> Source {
    let mut files = folder.children().unwrap_or_default();
    let Some(path) = Known::table_among(&files).map(Path::to_owned) else {
        return folder.join(Known::TABLE);
    };
    let table = folder.at(&path);
    files.retain(|file| *file != path);
    if let Some(other) = Known::table_among(&files) {
        eprintln!(
            "warning: {}: this table is not read; move its rows to {table}",
            folder.at(other)
        );
    }
    table
}

/// A slip in the header makes an answer a further column, which no run is checked against.
fn doubt_about(header: &[String]) -> Option<String> {
    let count = |wanted: &str| header.iter().filter(|name| *name == wanted).count();
    let doubt = |wanted: &str| {
        let is_alike =
            |name: &&String| name.starts_with(wanted) || strsim::osa_distance(name, wanted) <= 1;
        match count(wanted) {
            0 => (header.iter().find(is_alike))
                .map(|name| format!("`{name}` checks no answer, unless it is called `{wanted}`")),
            1 => None,
            _ => Some(format!("two columns are called `{wanted}`, and only the first counts")),
        }
    };
    let has_none = ANSWER_COLUMNS.into_iter().all(|wanted| count(wanted) == 0);
    let none = has_none.then(|| "without `solvable` or `shortest`, it checks no answer".into());
    ANSWER_COLUMNS.into_iter().find_map(doubt).or(none)
}

fn parse(file: &Source) -> Result<Vec<(String, Listed)>, InputError> {
    let text = decode(&file.read(Bytes::mib(64))?)?;
    let table = Table::find(&text, "instance")?
        .ok_or_else(|| InputError::new("no header with an `instance` column"))?;
    if let Some(doubt) = doubt_about(table.header()) {
        eprintln!("warning: {file}: {doubt}");
    }
    let answer = |row: &TableRow| {
        let (column, shortest) = (table.column("solvable"), row.count(table.column("shortest"))?);
        let solvable = match row.cell(column).to_lowercase().as_str() {
            "" => shortest.map(|_| true),
            "yes" | "true" | "1" => Some(true),
            "no" | "false" | "0" => Some(false),
            other => {
                return Err(
                    row.error(column.unwrap_or(0), format!("`{other}` is neither yes nor no"))
                );
            }
        };
        let further = |(place, name): (usize, &String)| {
            let text = row.cell(place);
            // A decimal comma becomes a point, and other text stays as it is.
            let number = row.number(place).ok().flatten().filter(|_| text.contains(','));
            let is_further = !["", "instance"].iter().chain(&ANSWER_COLUMNS).any(|it| it == name);
            (is_further && !text.is_empty())
                .then(|| (name.clone(), number.map_or_else(|| text.into(), |it| it.to_string())))
        };
        let columns = table.header().iter().enumerate().filter_map(further).collect();
        let listed =
            Listed { line: row.line, known: Known { solvable, shortest }, columns, is_used: false };
        Ok((composed(row.cell(table.column("instance"))), listed))
    };
    table.rows.iter().map(answer).collect()
}
