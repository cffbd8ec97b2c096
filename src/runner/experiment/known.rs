//! `known.csv`: what is known about the answers to a folder's instances.

use std::collections::{HashMap, HashSet};

use super::source::Source;
use crate::{
    domain::Known,
    input::{Bytes, InputError, Table, TableRow, composed, decode},
    record::Features,
    sort::Sort,
};

/// Beside the instances, and optional: a table with the columns `instance`, `solvable` and `shortest`,
/// and any further ones.
const FILE_NAME: &str = "known.csv";

struct Listed {
    line: usize,
    known: Known,
    columns: Features,
    is_used: bool,
}

pub(super) struct KnownAnswers {
    folder: Source,
    rows: HashMap<String, Listed>,
    /// The files whose instances were looked up.
    asked: HashSet<String>,
}

impl KnownAnswers {
    pub fn read(folder: &Source) -> Result<Self, InputError> {
        let (file, mut rows) = (folder.join(FILE_NAME), HashMap::new());
        let listed = if file.exists() { parse(&file) } else { Ok(Vec::new()) };
        for (name, row) in listed.map_err(|error| error.in_file(&file))? {
            let (line, known) = (row.line, row.known);
            if let Some(other) = rows.insert(name.clone(), row).filter(|it| it.known != known) {
                eprintln!("warning: {file}:{line}: this overrides line {} on `{name}`", other.line);
            }
        }
        Ok(Self { folder: folder.clone(), rows, asked: HashSet::new() })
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
        let file = self.folder.join(FILE_NAME);
        let warning = |(name, row): (&String, &Listed)| {
            format!("{file}:{}: `{name}` names no instance, so this row is not used", row.line)
        };
        strays.into_iter().map(warning).collect()
    }
}

fn parse(file: &Source) -> Result<Vec<(String, Listed)>, InputError> {
    let text = decode(&file.read(Bytes::mib(64))?)?;
    let table = Table::find(&text, "instance")?
        .ok_or_else(|| InputError::new("no header with an `instance` column"))?;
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
            let is_further = !["", "instance", "solvable", "shortest"].contains(&name.as_str());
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
