//! The names of a results folder's files, and how its tables are written.

use std::borrow::Cow;

use anyhow::Result;

pub(crate) use crate::output::write_atomically;

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const ARCHIVE: &str = "instances.tar";
pub(crate) const JOURNAL: &str = "journal.jsonl";
pub(crate) const RUNS_CSV: &str = "runs.csv";

/// CSV in which no cell is a formula to a spreadsheet.
pub(crate) fn csv_bytes<Cell: AsRef<str>>(
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut record = csv::ByteRecord::new();
    for row in rows {
        record.clear();
        row.iter().for_each(|cell| record.push_field(as_text(cell.as_ref()).as_bytes()));
        writer.write_byte_record(&record)?;
    }
    Ok(writer.into_inner()?)
}

fn looks_like_formula(cell: &str) -> bool {
    let bare = cell.trim_start_matches('\'');
    bare.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r'])
        && bare.parse::<f64>().is_err()
}

fn as_text(cell: &str) -> Cow<'_, str> {
    if looks_like_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// Undoes the protection of [`csv_bytes`].
pub(super) fn unprotected(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_come_back() {
        assert_eq!(
            csv_bytes([vec!["=1+1", "-2.5", "a,\"b", "@x"]]).unwrap(),
            b"'=1+1,-2.5,\"a,\"\"b\",'@x\n"
        );
        for name in ["=1+1", "'=1", "'plain", "-", "-3", " +x"] {
            assert_eq!(unprotected(&as_text(name)), name);
        }
    }
}
