//! Corpus files to named, archived instances with their known answers.
//!
//! A corpus is named after its folder, and an instance after its path within that folder. A file that
//! is listed on its own belongs to the corpus of the folder that it is in, so it keeps its key.

use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use super::{
    known::KnownAnswers,
    source::{Source, with_slashes},
};
use crate::{
    domain::{Domain, DomainInfo, Instance, Unreadable},
    input::{InputError, bundle, composed, folder_name, without_crlf},
    record::{Archive, ArchiveBuilder, Digest, Features, InstanceId, InstanceRecord},
    runner::trial_pose::may_be_costly,
    search::Params,
    sort::Sort,
};

pub(super) struct Corpora {
    archive: ArchiveBuilder,
    records: Vec<InstanceRecord>,
    /// By domain and name, the folder that has that name.
    names: HashMap<(&'static str, String), Source>,
    /// By domain, corpus and file name.
    loaded: HashMap<(&'static str, String, String), (Source, Vec<InstanceId>)>,
    /// By canonical folder.
    known: HashMap<Source, KnownAnswers>,
    /// The files that a warning has named.
    passed_over: HashSet<Source>,
}

impl Corpora {
    pub fn new() -> Result<Self> {
        let archive = ArchiveBuilder::new()?;
        Ok(Self {
            archive,
            records: Vec::new(),
            names: HashMap::new(),
            loaded: HashMap::new(),
            known: HashMap::new(),
            passed_over: HashSet::new(),
        })
    }

    pub fn finish(self) -> Result<(Vec<InstanceRecord>, Archive)> {
        let mut tables: Vec<_> = self.known.values().map(KnownAnswers::strays).collect();
        tables.order_by(Ord::cmp);
        tables.iter().flatten().for_each(|stray| eprintln!("warning: {stray}"));
        let archive = self.archive.finish(&self.records)?;
        Ok((self.records, archive))
    }

    /// `variants` are all the ways in which the experiment poses this domain's instances.
    pub fn load(
        &mut self,
        domain: &dyn Domain,
        source: &Source,
        variants: &[Params],
    ) -> Result<Vec<InstanceId>> {
        let (info, mut ids) = (domain.info(), Vec::new());
        let files = instance_files(source, &info)?;
        let folder = if files.first() == Some(source) { source.parent() } else { source.clone() };
        let corpus = self.name_of(info.name, &folder);
        for file in files {
            let within = file.path().strip_prefix(folder.path()).unwrap_or(file.path());
            let name = composed(&spelled_out(within));
            let key = (info.name, corpus.clone(), name.clone());
            if !self.loaded.contains_key(&key) {
                let (first, candidates) =
                    (self.records.len(), Candidate::all_in(domain, &file, variants));
                if file != *source && is_stray(&file, &info, &candidates) {
                    eprintln!("warning: passing over {file}, which is no {} instance", info.name);
                } else {
                    self.add_file(info.name, (&file, candidates), &folder, &corpus, &name)?;
                }
                let ids = (first..self.records.len()).map(InstanceId).collect();
                self.loaded.insert(key.clone(), (file.clone(), ids));
            }
            let (namesake, own) = &self.loaded[&key];
            ensure!(
                *namesake == file
                    || namesake.canonical() == file.canonical()
                    || namesake.path().ends_with(within),
                "{namesake} and {file} have the same name in two Unicode spellings; rename one"
            );
            ids.extend(own);
        }
        if let Some(Unreadable { extensions, advice }) = info.unreadable {
            for file in source.files(|_| false)? {
                let is_passed_over = file != *source && extensions.contains(&&*ending_of(&file));
                if is_passed_over && self.passed_over.insert(file.canonical()) {
                    eprintln!("warning: passing over {file}: {advice}");
                }
            }
        }
        if ids.is_empty() {
            eprintln!("warning: {source} holds no {} instance", info.name);
        }
        Ok(ids)
    }

    /// The folder's name, with as many of its parents as tell it from the corpora before it.
    fn name_of(&mut self, domain: &'static str, folder: &Source) -> String {
        let folder = folder.canonical();
        let named = folder.path().ancestors().filter(|it| it.file_name().is_some());
        let mut parts: Vec<_> = named.map(folder_name).collect();
        parts.reverse();
        let longer_and_longer = (0..parts.len()).rev().map(|start| parts[start..].join("/"));
        let mut names = longer_and_longer.chain([folder.to_string(), spelled_out(folder.path())]);
        let is_own = |name: &String| {
            *self.names.entry((domain, name.clone())).or_insert(folder.clone()) == folder
        };
        names.find(is_own).unwrap_or_default()
    }

    fn add_file(
        &mut self,
        domain: &str,
        (file, candidates): (&Source, Result<Vec<Candidate>, InputError>),
        folder: &Source,
        corpus: &str,
        name: &str,
    ) -> Result<()> {
        let record = InstanceRecord {
            domain: domain.into(),
            corpus: corpus.into(),
            name: name.into(),
            file: file.to_string(),
            line: None,
            sha256: None,
            copy_sha256: None,
            lf_sha256: None,
            unreadable: None,
            solvable: None,
            shortest: None,
            columns: Features::new(),
        };
        let candidates = match candidates {
            Ok(candidates) => candidates,
            Err(error) => {
                let unreadable = Some(error.without_long_quotes().to_string());
                self.records.push(InstanceRecord { unreadable, ..record });
                return Ok(());
            }
        };
        // The table beside the file goes before the one at the top of the corpus.
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let mut listed = vec![(None, Features::new()); candidates.len()];
        for (place, name) in [(folder, name), (&file.parent(), file_name)] {
            let table = match self.known.entry(place.canonical()) {
                Entry::Occupied(read) => read.into_mut(),
                Entry::Vacant(unread) => unread.insert(KnownAnswers::read(place)?),
            };
            for (listed, Candidate { instance, .. }) in listed.iter_mut().zip(&candidates) {
                if let Some((known, columns)) = table.look_up(name, instance.line) {
                    listed.0 = Some(known);
                    listed.1.extend(columns);
                }
            }
        }
        for (Candidate { instance, copy }, (listed, columns)) in candidates.into_iter().zip(listed)
        {
            let Instance { source, line, known } = instance;
            let (sha256, copy_sha256, unreadable) = match copy {
                Ok(None) => (self.archive.add(&source)?, None, None),
                Ok(Some(copy)) => (Digest::of(&source[..])?, Some(self.archive.add(&copy)?), None),
                Err(error) => {
                    let error = error.without_long_quotes().on_line(line).in_file(file);
                    (Digest::of(&source[..])?, None, Some(error.to_string()))
                }
            };
            let suffix = line.map(|line| format!(":{line}")).unwrap_or_default();
            // A row that only adds columns leaves the file's own answer standing.
            let own =
                listed.filter(|it| columns.is_empty() || it.solvable.is_some()).unwrap_or(known);
            self.records.push(InstanceRecord {
                name: format!("{name}{suffix}"),
                line,
                sha256: Some(sha256),
                copy_sha256,
                unreadable,
                lf_sha256: without_crlf(&source).map(|text| Digest::of(&text[..])).transpose()?,
                solvable: own.solvable,
                shortest: own.shortest,
                columns,
                ..record.clone()
            });
        }
        Ok(())
    }
}

/// What a file offers as an instance. Only what the domain can read goes into the archive.
struct Candidate {
    instance: Instance,
    /// What is archived in place of its source, or why nothing is.
    copy: Result<Option<Vec<u8>>, InputError>,
}

impl Candidate {
    fn all_in(
        domain: &dyn Domain,
        file: &Source,
        variants: &[Params],
    ) -> Result<Vec<Self>, InputError> {
        let info = domain.info();
        let candidate = |instance: Instance| {
            let source = &instance.source[..];
            // No limit holds here, so what may be costly to pose is left to the runs. A panic is too.
            let is_left = may_be_costly(&info, source) && has_usual_ending(file, &info);
            let fault = |variant| {
                catch_unwind(AssertUnwindSafe(|| domain.pose(source, variant, 0).err())).ok()?
            };
            let faults = (!is_left).then(|| variants.iter().map(fault).collect::<Option<Vec<_>>>());
            let first_fault = faults.flatten().and_then(|faults| faults.into_iter().next());
            let copy = first_fault.map_or_else(|| domain.without_private_data(source), Err);
            Self { instance, copy }
        };
        Ok(split(domain, file)?.into_iter().map(candidate).collect())
    }
}

/// Whether a file was not even meant as an instance, unlike a level with a mistake in it.
fn is_stray(
    file: &Source,
    info: &DomainInfo,
    candidates: &Result<Vec<Candidate>, InputError>,
) -> bool {
    !has_usual_ending(file, info) && !candidates.iter().flatten().any(|it| it.copy.is_ok())
}

fn has_usual_ending(file: &Source, info: &DomainInfo) -> bool {
    const TEXT: [&str; 4] = ["", "txt", "csv", "tsv"];
    file.is_folder() || !info.extensions.is_empty() || TEXT.contains(&&*ending_of(file))
}

/// Bytes that are no UTF-8 are spelled out, so that two such names stay apart.
fn spelled_out(path: &Path) -> String {
    path.to_str().map_or_else(|| format!("{path:?}").replace('"', ""), with_slashes)
}

fn ending_of(file: &Source) -> String {
    file.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn split(domain: &dyn Domain, file: &Source) -> Result<Vec<Instance>, InputError> {
    let info = domain.info();
    let bytes =
        if file.is_folder() { bundled(file, &info)? } else { file.read(info.largest_file)? };
    domain.instances(bytes).map_err(|error| error.in_file(file))
}

/// A folder that is one instance. The limit for a file holds for all of it.
fn bundled(folder: &Source, info: &DomainInfo) -> Result<Vec<u8>, InputError> {
    let (mut files, mut total) = (Vec::new(), 0);
    for file in folder.files(|_| false)? {
        let within = file.path().strip_prefix(folder.path()).unwrap_or(file.path());
        let ending = ending_of(&file);
        if ["csv", "tsv"].contains(&&*ending) || info.extensions.contains(&&*ending) {
            let contents = file.read(info.largest_file)?;
            total += contents.len() as u64;
            if total > info.largest_file.0 {
                return Err(InputError::new(format!(
                    "the folder holds more than {}",
                    info.largest_file
                ))
                .in_file(folder));
            }
            files.push((within.to_owned(), contents));
        }
    }
    Ok(bundle::pack(files))
}

/// A file that is named is an instance. In a folder, notes and stray files are passed over.
fn instance_files(source: &Source, info: &DomainInfo) -> Result<Vec<Source>, InputError> {
    const NOTES: [&str; 8] =
        ["readme", "license", "licence", "credits", "notes", "known", "thumbs", "desktop"];
    const NOT_INSTANCES: [&str; 6] = ["md", "toml", "bak", "swp", "html", "pdf"];
    let is_instance = |file: &Source| {
        let stem = file.path().file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let ending = ending_of(file);
        match info.extensions {
            [] => {
                !NOTES.contains(&&*stem)
                    && !NOT_INSTANCES.contains(&&*ending)
                    && !ending.ends_with('~')
            }
            endings => endings.contains(&&*ending),
        }
    };
    let read = |path: &Path| source.at(path).read(info.largest_file).ok();
    let mut found =
        source.files(|files| info.folder_test.is_some_and(|test| test(files, &read)))?;
    found.retain(|file| file == source || file.is_folder() || is_instance(file));
    Ok(found)
}

/// A file's name within its corpus, and what was read from it.
type Named<T> = (String, Result<T, InputError>);

/// The files that a batch would take from `path`, in its order.
pub fn read_corpus<T>(
    domain: &dyn Domain,
    path: &Path,
    read: fn(&[u8]) -> Result<T, InputError>,
) -> Result<Vec<Named<T>>, InputError> {
    let (source, info) = (Source::of_argument(path), domain.info());
    let named = |file: Source| {
        let within = file.path().strip_prefix(source.path()).ok().filter(|within| within != &"");
        let contents = file.read(info.largest_file).and_then(|bytes| read(&bytes));
        (
            with_slashes(&within.unwrap_or(file.path()).to_string_lossy()),
            contents.map_err(|error| error.in_file(&file)),
        )
    };
    Ok(instance_files(&source, &info)?.into_iter().map(named).collect())
}

/// The domain that can read most of the corpus's first few files.
pub(super) fn likeliest_domain<'a>(
    source: &Source,
    domains: &[&'a dyn Domain],
) -> Result<&'a dyn Domain> {
    anyhow::ensure!(source.exists(), "there is no corpus at {source}");
    if let [only] = domains {
        return Ok(*only);
    }
    let readable = |domain: &dyn Domain| {
        let info = domain.info();
        let reads = |file: &&Source| {
            // No limit holds here, so the name must do where posing may be costly.
            let is_named_so = file.is_folder() || info.extensions.contains(&&*ending_of(file));
            let poses = |Instance { source, .. }: &Instance| {
                (is_named_so && may_be_costly(&info, source))
                    || domain.pose(source, &Params::default(), 0).is_ok()
            };
            split(domain, file).is_ok_and(|all| all.iter().take(8).any(poses))
        };
        instance_files(source, &info).map_or(0, |files| files.iter().take(8).filter(reads).count())
    };
    let counted = domains
        .iter()
        .rev()
        .map(|&domain| (readable(domain), domain))
        .filter(|&(count, _)| count > 0);
    let (_, domain) = (counted.max_by_key(|&(count, _)| count)).with_context(|| {
        format!("cannot tell which puzzle {source} is for; name one with --domain")
    })?;
    Ok(domain)
}
