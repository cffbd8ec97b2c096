//! The report's folder. A report keeps a list of its files there, so that the next one overwrites
//! and removes those, and nothing else.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use super::claims::FINDINGS;
use crate::{
    domain::Registry,
    output::{make_folder, require_writable, write_atomically},
    record::{ARCHIVE, JOURNAL, MANIFEST, NIGHT, PROOFS, RUNS_CSV},
    sort::Sort,
    sys::files::FileId,
    text::slug,
};

pub(crate) const PAGE: &str = "index.html";
pub(super) const DOWNLOADS: &str = "downloads.js";
pub(super) const CHARTS: &str = "charts";
pub(super) const TABLES: &str = "tables";
const FILE_LIST: &str = ".report-files";
const SUMMARY: &str = "summary.csv";
const RECORD: [&str; 5] = [MANIFEST, ARCHIVE, JOURNAL, PROOFS, "program"];

/// The files that reading `path` must spare: itself, or a results folder's record and report.
pub(crate) fn files_of(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    let listed = listed_in(path);
    let names = RECORD.into_iter().chain([RUNS_CSV, SUMMARY, PAGE, FILE_LIST]);
    names.chain(listed.iter().map(String::as_str)).map(|name| path.join(name)).collect()
}

/// Requires, before any work, that a report on these domains can be written into `folder`.
pub(crate) fn check_folder<'a>(
    registry: &Registry,
    domains: impl IntoIterator<Item = &'a str>,
    folder: &Path,
) -> Result<()> {
    let domains: BTreeSet<&str> = domains.into_iter().collect();
    let ratings = (registry.domains().map(|domain| domain.info()))
        .filter(|info| domains.contains(info.name))
        .filter_map(|info| {
            Some(slug(&format!("{} {}", info.name, info.measurement_table?)) + ".csv")
        });
    let earlier = Earlier::in_folder(folder);
    for name in [PAGE, SUMMARY].map(String::from).into_iter().chain(ratings) {
        earlier.require_replaceable(&name)?;
    }
    if earlier.is_batch {
        earlier.require_replaceable(RUNS_CSV)?;
    }
    make_folder(folder)?;
    let parts = [CHARTS, TABLES].map(|part| folder.join(part));
    parts.iter().filter(|part| is_taken(part)).try_for_each(|part| require_writable(part))
}

/// A report's files. None is written until all are known to have a place.
pub(super) struct Output<'a> {
    folder: &'a Path,
    files: BTreeMap<String, Vec<u8>>,
    /// How many rows `runs.csv` may rightly have lost, to a retry that is under way.
    pub withdrawn: usize,
}

impl<'a> Output<'a> {
    pub fn new(folder: &'a Path) -> Result<Self> {
        make_folder(folder).map(|()| Self { folder, files: BTreeMap::new(), withdrawn: 0 })
    }

    pub fn save(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        let is_new = self.files.insert(name.to_owned(), contents.to_owned()).is_none();
        ensure!(is_new, "two files of the report are named {name}");
        Ok(())
    }

    /// Writes the files, and removes those of the last report that were not made again.
    pub fn finish(self) -> Result<()> {
        let Self { folder, files, withdrawn } = self;
        let earlier = Earlier::in_folder(folder);
        let mut spellings = BTreeSet::new();
        for name in files.keys() {
            ensure!(
                spellings.insert(name.to_lowercase()),
                "two files of the report are named {name}, but for case"
            );
            earlier.require_replaceable(name)?;
        }
        let stale = earlier.listed.iter().filter(|name| !files.contains_key(*name));
        // Where case does not count, removing these later would remove the new files.
        let (respelled, stale): (Vec<_>, Vec<_>) =
            stale.partition(|name| spellings.contains(&name.to_lowercase()));
        // The user may have removed them already.
        let remove = |names: Vec<&String>| {
            names.iter().for_each(|name| drop(fs::remove_file(folder.join(name))))
        };
        remove(respelled);
        [CHARTS, TABLES].iter().try_for_each(|part| make_folder(&folder.join(part)))?;
        if let Some(runs) = files.get(RUNS_CSV).filter(|_| earlier.is_batch) {
            keep_longer_runs(folder, runs, withdrawn)?;
        }
        earlier.keep_unlisted(&files)?;
        // The list goes first, so that it covers whatever a report that is killed leaves behind.
        write_list(folder, earlier.listed.iter().chain(files.keys()).collect())?;
        // If the disk fills up, the runs matter most, and the page must not show absent charts.
        let mut names: Vec<&String> = files.keys().collect();
        names.order_by_key(|name| (*name != RUNS_CSV, *name == PAGE, name.contains('/')));
        for name in names {
            write_atomically(&folder.join(name), &files[name][..], false)?;
        }
        remove(stale);
        write_list(folder, files.keys().collect())
    }
}

/// A batch only gains runs. If its `runs.csv` has more than its journal, the journal was cut short.
fn keep_longer_runs(folder: &Path, new: &[u8], withdrawn: usize) -> Result<()> {
    let rows =
        |bytes| csv::ReaderBuilder::new().flexible(true).from_reader(bytes).byte_records().count();
    let old = fs::read(folder.join(RUNS_CSV)).unwrap_or_default();
    let mut names = (1..).map(|number| folder.join(format!("runs-earlier-{number}.csv")));
    if rows(&old[..]) > rows(new) + withdrawn
        && let Some(copy) = names.find(|path| !is_taken(path))
    {
        write_atomically(&copy, &old[..], true)?;
        eprintln!(
            "warning: {RUNS_CSV} had runs that the journal lacks; it is kept as {}",
            copy.display()
        );
    }
    Ok(())
}

/// What earlier reports left in a folder.
struct Earlier<'a> {
    folder: &'a Path,
    listed: BTreeSet<String>,
    is_batch: bool,
    /// A report was here, but its list does not tell all: it was lost in copying, or version 0.1,
    /// which wrote it last, was killed.
    is_list_behind: bool,
}

impl<'a> Earlier<'a> {
    fn in_folder(folder: &'a Path) -> Self {
        let changed = |name| folder.join(name).metadata().and_then(|file| file.modified()).ok();
        let is_list_behind =
            looks_like_ours(folder, SUMMARY) && changed(FILE_LIST) < changed(SUMMARY);
        Self {
            folder,
            listed: listed_in(folder),
            is_batch: folder.join(MANIFEST).exists(),
            is_list_behind,
        }
    }

    /// A file that is on no list only looks like a report's, so a copy is kept before it is replaced.
    fn keep_unlisted(&self, files: &BTreeMap<String, Vec<u8>>) -> Result<()> {
        let mut names = (1..).map(|number| self.folder.join(format!("replaced-{number}")));
        let Some(store) = names.find(|path| !is_taken(path)) else { return Ok(()) };
        for (name, new) in files.iter().filter(|(name, _)| !self.listed.contains(*name)) {
            if let Some(old) = fs::read(self.folder.join(name)).ok().filter(|old| old != new) {
                let copy = store.join(name);
                make_folder(copy.parent().unwrap_or(&store))?;
                write_atomically(&copy, &old[..], true)?;
            }
        }
        if is_taken(&store) {
            eprintln!(
                "note: files that no report is known to have written are kept in {}",
                store.display()
            );
        }
        Ok(())
    }

    fn require_replaceable(&self, name: &str) -> Result<()> {
        let path = self.folder.join(name);
        let is_respelled = |listed: &String| {
            listed.to_lowercase() == name.to_lowercase()
                && FileId::of(&self.folder.join(listed)) == FileId::of(&path)
        };
        let is_listed =
            self.listed.contains(name) || (is_taken(&path) && self.listed.iter().any(is_respelled));
        let is_ours = || match name {
            // A site's own page may have taken the place of a report's.
            PAGE => looks_like_ours(self.folder, name) || (is_listed && head(&path).is_empty()),
            // A `runs.csv` that stands alone is somebody's baseline.
            RUNS_CSV | SUMMARY => {
                is_listed
                    || ((self.is_batch || self.is_list_behind)
                        && looks_like_ours(self.folder, name))
            }
            _ => is_listed || self.is_list_behind,
        };
        ensure!(
            !is_taken(&path) || (path.is_file() && is_ours()),
            "the report would overwrite {}, which no report wrote; move it, or choose another --out",
            path.display()
        );
        Ok(())
    }
}

fn looks_like_ours(folder: &Path, name: &str) -> bool {
    let head = head(&folder.join(name));
    match name {
        PAGE => head.contains("<title>puzzlebench: "),
        RUNS_CSV => head.starts_with("domain,corpus,instance,variant,algorithm,heuristic,"),
        _ => head.contains("comparison,") && head.contains(",par2_seconds"),
    }
}

fn head(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        // What cannot be read is not recognised.
        let _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The names on the folder's list, less any that no report would write.
fn listed_in(folder: &Path) -> BTreeSet<String> {
    let is_possible = |name: &&str| match name.split_once('/') {
        Some((part, file)) => {
            [CHARTS, TABLES].contains(&part) && !file.contains(std::path::is_separator)
        }
        None => {
            [PAGE, DOWNLOADS, NIGHT, FINDINGS].contains(name)
                || (name.ends_with(".csv") && !name.contains(['\\', ':']))
        }
    };
    let list = fs::read_to_string(folder.join(FILE_LIST)).unwrap_or_default();
    list.lines().filter(is_possible).map(String::from).collect()
}

fn write_list(folder: &Path, names: BTreeSet<&String>) -> Result<()> {
    let list: String = names.into_iter().map(|name| format!("{name}\n")).collect();
    write_atomically(&folder.join(FILE_LIST), list.as_bytes(), true)
}
