//! CSV as spreadsheets save it: any common delimiter, a title above the header, empty rows.

use super::{InputError, lines};

/// How far down a header is looked for.
pub const TITLE_LINES: usize = 20;

/// A table whose columns are found by name.
pub struct Table {
    header: Vec<String>,
    /// The rows below the header that are not empty.
    pub rows: Vec<TableRow>,
    /// What separates the cells.
    pub delimiter: u8,
}

/// A row of a [`Table`].
pub struct TableRow {
    /// Its line in the file, from 1.
    pub line: usize,
    cells: csv::StringRecord,
    delimiter: u8,
}

impl Table {
    /// Reads the table under the first line that has a column called `key`, if there is such a line.
    pub fn find(text: &str, key: &str) -> Result<Option<Self>, InputError> {
        let mut offset = 0;
        for line in lines(text).take(TITLE_LINES) {
            for delimiter in *b",;\t|" {
                let first = records(line.text, delimiter).next().and_then(Result::ok);
                if first.is_some_and(|cells| cells.iter().any(|cell| column_name(cell) == key)) {
                    return Self::read(&text[offset..], line.number, delimiter).map(Some);
                }
            }
            offset += line.text.len() + 1;
        }
        Ok(None)
    }

    fn read(text: &str, first_line: usize, delimiter: u8) -> Result<Self, InputError> {
        let mut table = Self { header: Vec::new(), rows: Vec::new(), delimiter };
        for cells in records(text, delimiter) {
            let cells = cells.map_err(|error| InputError::new(error.to_string()))?;
            // A record's position is that of the empty lines above it.
            let (line, start) = cells.position().map_or((1, 0), |at| (at.line(), at.byte()));
            let skipped = text.bytes().skip(start as usize).take_while(|&b| b == b'\n').count();
            let row = TableRow { line: first_line - 1 + line as usize + skipped, cells, delimiter };
            if table.header.is_empty() {
                table.header = row.cells.iter().map(column_name).collect();
            } else if row.cells.iter().skip(table.header.len()).any(|cell| !cell.trim().is_empty())
            {
                return Err(row.error(table.header.len(), "more cells than the header has"));
            } else if row.cells.iter().any(|cell| !cell.trim().is_empty()) {
                table.rows.push(row);
            }
        }
        Ok(table)
    }

    /// The column names, in lower case and with `_` for spaces.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The index of a column.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|column| column == name)
    }
}

impl TableRow {
    /// The cell without surrounding spaces; empty past the end of the row or without a column.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        self.verbatim(column).trim()
    }

    /// The cell with any spaces around it.
    pub fn verbatim(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).unwrap_or("")
    }

    /// The cell as a number, with a decimal point or, outside comma-separated files, a decimal comma.
    pub fn number(&self, column: impl Into<Option<usize>>) -> Result<Option<f64>, InputError> {
        let Some(column) = column.into().filter(|&column| !self.cell(column).is_empty()) else {
            return Ok(None);
        };
        let cell = self.cell(column);
        let pointed = if self.delimiter == b',' { cell.into() } else { cell.replace(',', ".") };
        match pointed.parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(Some(value)),
            _ => Err(self.error(column, format!("`{cell}` is not a plain number"))),
        }
    }

    /// The cell as a whole number. `1.000` and `1,000` are refused, as they may mean 1 or 1000.
    pub fn count(&self, column: impl Into<Option<usize>>) -> Result<Option<u64>, InputError> {
        let Some(column) = column.into().filter(|&column| !self.cell(column).is_empty()) else {
            return Ok(None);
        };
        let cell = self.cell(column);
        // Data frames write whole numbers as `12.0` in a column that has gaps.
        let whole = cell.strip_suffix(".0").or(cell.strip_suffix(",0")).unwrap_or(cell);
        whole.parse().map(Some).map_err(|_| {
            self.error(column, format!("`{cell}` is not a whole number written in digits alone"))
        })
    }

    /// An error that points at a cell.
    pub fn error(&self, column: usize, cause: impl Into<String>) -> InputError {
        let cells: Vec<&str> = self.cells.iter().collect();
        let start: usize = cells.iter().take(column).map(|cell| cell.chars().count() + 1).sum();
        let text = cells.join(&char::from(self.delimiter).to_string()).replace('\n', " ");
        InputError::new(cause).at(self.line, start + 1, &text)
    }
}

fn records(text: &str, delimiter: u8) -> csv::StringRecordsIntoIter<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    builder.from_reader(text.as_bytes()).into_records()
}

fn column_name(cell: &str) -> String {
    cell.trim().to_lowercase().replace(' ', "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spreadsheet_export_is_read() {
        let text = "My results;;\n\nName;Seconds;Nodes\n\"a;b\";1,5;12\n;;\n\nc;;1.000\n";
        let table = Table::find(text, "name").unwrap().unwrap();
        let [first, second] = &table.rows[..] else { panic!("two rows expected") };
        assert_eq!(first.cell(0), "a;b");
        assert_eq!(first.number(table.column("seconds")), Ok(Some(1.5)));
        assert_eq!(second.number(1), Ok(None));
        assert!(second.count(2).unwrap_err().to_string().starts_with("line 7, column 4:"));
    }
}
