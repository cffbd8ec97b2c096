//! Temporary files for atomic writes. A *draft* is a hidden file that is written and then renamed.
//!
//! A draft's name ends in a checksum of the rest, so no other file is taken for one. Its writer holds
//! a lock on it, so a draft that can be locked has been abandoned.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use sha2::{Digest, Sha256};

use super::place::folder_of;
use crate::sys::{
    files::{self, Lock},
    machine::host,
};

const PREFIX: &str = ".part-";

/// A temporary file, which is removed when it is dropped unless it has been renamed.
pub(super) struct Draft {
    path: PathBuf,
    pub file: File,
    _lock: Lock,
}

impl Draft {
    /// The contents in a hidden file beside `path`. If `durable`, they are on the disk.
    pub fn beside(path: &Path, mut contents: impl Read, durable: bool) -> io::Result<Self> {
        let folder = folder_of(path);
        static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        // Once is enough, and listing the folder for each of many files would take quadratic time.
        if CLEARED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
            remove_abandoned(folder);
        }
        let mut draft = Self::empty_in(folder)?;
        io::copy(&mut contents, &mut draft.file)?;
        if durable {
            files::sync(&draft.file)?;
        }
        Ok(draft)
    }

    fn empty_in(folder: &Path) -> io::Result<Self> {
        const TRIES: usize = 10;
        for _ in 0..TRIES {
            let path = folder.join(new_name());
            let file = File::create_new(&path)?;
            // Until it is locked, another process may take it for abandoned and remove it.
            match Lock::try_take(&file) {
                Ok(Some(_lock)) if path.exists() => return Ok(Self { path, file, _lock }),
                taken => {
                    let _ = fs::remove_file(&path);
                    taken?;
                }
            }
        }
        Err(io::Error::other("no new file there can be locked"))
    }

    /// Takes the place of whatever is at `path`, in one step.
    pub fn replace(self, path: &Path) -> io::Result<()> {
        files::replace(path, &self.path)
    }

    /// Becomes the file at `path`, unless there is one.
    pub fn create(self, path: &Path) -> io::Result<()> {
        match fs::hard_link(&self.path, path) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => self.create_by_renaming(path),
            outcome => outcome,
        }
    }

    /// The fallback for FAT and many network shares, which have no hard links or exclusive rename.
    fn create_by_renaming(self, path: &Path) -> io::Result<()> {
        File::create_new(path)?;
        self.replace(path).inspect_err(|_| drop(fs::remove_file(path)))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // Nothing has this name after a rename.
        let _ = fs::remove_file(&self.path);
    }
}

/// Removes one of the program's own files, if it is there. Windows lets a running program only be
/// renamed, so that becomes an abandoned draft, which a later command removes.
pub(crate) fn discard(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::rename(path, path.with_file_name(new_name())));
}

fn checksum(text: &str) -> String {
    let hash = Sha256::digest(format!("puzzlebench draft {text}"));
    hash[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// How the names of this machine's drafts begin.
fn own_prefix() -> String {
    format!("{PREFIX}{}-", &checksum(&host())[..6])
}

fn new_name() -> String {
    let stem = format!("{}{:016x}", own_prefix(), RandomState::new().hash_one(std::process::id()));
    format!("{stem}-{}", checksum(&stem))
}

fn is_draft(name: &str) -> bool {
    name.starts_with(PREFIX)
        && name.rsplit_once('-').is_some_and(|(stem, sum)| checksum(stem) == sum)
}

/// Removes the drafts of killed processes. Any that cannot be removed stay, without an error.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap_or_default();
        if is_draft(&name)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().read(true).write(true).open(entry.path())
            && let Ok(Some(lock)) = Lock::try_take(&file)
            && (lock.holds_everywhere() || name.starts_with(&own_prefix()))
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_drafts_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        let live = Draft::beside(&at("a"), &b"live"[..], false).unwrap();
        let abandoned = new_name();
        let lookalike = abandoned.replacen(PREFIX, ".part-0", 1);
        let users = [".part-notes", ".part-a1B2c3", &lookalike, &format!("{abandoned}.bak")];
        users.iter().chain([&&*abandoned]).for_each(|name| fs::write(at(name), "x").unwrap());
        remove_abandoned(folder.path());
        assert!(!at(&abandoned).exists() && users.iter().all(|name| at(name).exists()));
        live.replace(&at("a")).unwrap();
        assert_eq!(fs::read(at("a")).unwrap(), b"live");
    }

    #[test]
    fn a_new_file_replaces_none_with_or_without_links() {
        for create in [Draft::create, Draft::create_by_renaming] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("a");
            let write = |text: &[u8]| create(Draft::beside(&path, text, false).unwrap(), &path);
            write(b"first").unwrap();
            assert_eq!(write(b"second").unwrap_err().kind(), ErrorKind::AlreadyExists);
            assert_eq!(fs::read(&path).unwrap(), b"first");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
