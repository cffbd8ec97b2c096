//! Adding a level to a folder's table of known answers, in the form in which that was saved.

use std::{
    fs,
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::{
    domain::Known,
    input::{Bytes, InputError, Table, decode, read_bytes},
    puzzles::sokobond::generate::Generated,
};

const NEW_HEADER: &str = "instance,solvable,shortest,bfs_states,contests\n";

pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

/// Where the folder's table is, or else is to be made.
pub(super) fn table_in(folder: &Path) -> PathBuf {
    Known::table_among(&files_in(folder)).map_or_else(|| folder.join(Known::TABLE), Path::to_owned)
}

pub(super) struct KnownTable {
    saved: Vec<u8>,
    table: Table,
    ends_in_a_row: bool,
}

impl KnownTable {
    /// A file that is not there counts as an empty table.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let saved = if path.exists() { read_bytes(path, Bytes::mib(64))? } else { Vec::new() };
        Self::of(saved).map_err(|error| error.in_file(path.display()))
    }

    fn of(saved: Vec<u8>) -> Result<Self, InputError> {
        let text = decode(&saved)?;
        if text.trim().is_empty() {
            return Self::of(NEW_HEADER.into());
        }
        let table = Table::find(&text, "instance")?
            .ok_or_else(|| InputError::new("no header with an `instance` column"))?;
        Ok(Self { saved, table, ends_in_a_row: !text.ends_with('\n') })
    }

    /// The file with one more row, which fills those of our columns that the table has.
    pub fn with_row(mut self, name: &str, generated: &Generated) -> Vec<u8> {
        let cell = |column: &String| match column.as_str() {
            "instance" => name.into(),
            "solvable" => "yes".into(),
            "shortest" if generated.is_shortest => generated.moves.len().to_string(),
            "bfs_states" => generated.bfs_states.map(|it| it.to_string()).unwrap_or_default(),
            "contests" => generated.level.contests.to_string(),
            _ => String::new(),
        };
        let cells: Vec<String> = self.table.header().iter().map(cell).collect();
        let line_end = if self.saved.contains(&b'\r') { "\r\n" } else { "\n" };
        let start = if self.ends_in_a_row { line_end } else { "" };
        let row = [start, &cells.join(&char::from(self.table.delimiter).to_string()), line_end];
        let (row, encoding) = (row.concat(), Encoding::for_bom(&self.saved).map(|found| found.0));
        // The row is ASCII, which only UTF-16 spells in another way.
        if encoding == Some(UTF_16LE) {
            self.saved.extend(row.encode_utf16().flat_map(u16::to_le_bytes));
        } else if encoding == Some(UTF_16BE) {
            self.saved.extend(row.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            self.saved.extend(row.bytes());
        }
        self.saved
    }
}
