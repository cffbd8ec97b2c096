//! The names of a results folder's files, and how they are written.

use std::{
    borrow::Cow,
    fs::Permissions,
    io::{self, Read},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use anyhow::{Context, Result};

pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const ARCHIVE: &str = "instances.tar";
pub(crate) const JOURNAL: &str = "journal.jsonl";
pub(crate) const RUNS_CSV: &str = "runs.csv";

/// Replaces the file at `path` whole or not at all. If `durable`, it also survives a power cut.
pub(crate) fn write_atomically(path: &Path, mut contents: impl Read, durable: bool) -> Result<()> {
    let mut write = || -> io::Result<()> {
        let folder = path.parent().filter(|parent| parent != &"").unwrap_or(Path::new("."));
        let mut builder = tempfile::Builder::new();
        let mut file = builder
            .prefix(".part-")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        io::copy(&mut contents, file.as_file_mut())?;
        if durable {
            file.as_file().sync_all()?;
        }
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// CSV in which no cell is a formula to a spreadsheet.
pub(crate) fn csv_bytes<Cell: AsRef<str>>(
    rows: impl IntoIterator<Item = Vec<Cell>>,
) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| as_text(cell.as_ref()).into_owned()))?;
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
