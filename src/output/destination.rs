//! Destinations that the user chose, checked before the work starts.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    draft::Draft,
    place::{Identity, Place},
    whole::cannot_write,
};

/// The files that one command reads and writes.
#[derive(Default)]
pub struct Outputs {
    inputs: HashMap<Identity, PathBuf>,
    claimed: HashMap<Identity, PathBuf>,
    /// The outputs by lower-case path, since most disks on Windows and macOS ignore case.
    spelled: HashMap<String, PathBuf>,
}

impl Outputs {
    /// Starts the checks for a command that reads these files, which must not be overwritten.
    pub fn sparing(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let identified = |path: &Path| Some((Identity::of(path)?, path.to_owned()));
        let inputs = inputs.into_iter().filter_map(|path| identified(path.as_ref())).collect();
        Self { inputs, ..Self::default() }
    }

    /// Requires that `path` can be written, and is neither an input nor another output.
    pub fn claim(&mut self, path: &Path) -> Result<Destination> {
        let place = self.check(path).with_context(|| cannot_write(path))?;
        Ok(Destination { path: path.to_owned(), place, replaces: true })
    }

    /// As [`Self::claim`], for a file that must not exist yet.
    pub fn claim_new(&mut self, path: &Path) -> Result<Destination> {
        let destination = Destination { replaces: false, ..self.claim(path)? };
        let exists = matches!(&destination.place, Place::File(file) if file.exists());
        ensure!(!exists, "{}: it exists already", cannot_write(path));
        Ok(destination)
    }

    fn check(&mut self, path: &Path) -> Result<Place> {
        let identity = Identity::of(path);
        if let Some(input) = identity.as_ref().and_then(|identity| self.inputs.get(identity)) {
            bail!("that would overwrite the input {}", input.display());
        }
        let place = Place::of(path)?;
        if let (Place::File(file), Some(identity)) = (&place, identity) {
            let twin = self.spelled.insert(file.to_string_lossy().to_lowercase(), path.to_owned());
            if let Some(other) = self.claimed.insert(identity, path.to_owned()).or(twin) {
                bail!("another output of this command goes to {}", other.display());
            }
            Draft::beside(file, &b"\n"[..], false)?;
        }
        Ok(place)
    }
}

/// A place that was found fit to be written.
#[derive(Debug)]
pub struct Destination {
    path: PathBuf,
    place: Place,
    replaces: bool,
}

impl Destination {
    /// As the user spelled it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the file atomically.
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        write_together(&[(self, contents)])
    }

    fn draft(&self, contents: &[u8]) -> io::Result<Option<Draft>> {
        let Place::File(file) = &self.place else { return Ok(None) };
        // Some file systems tell of a full disk only when they sync.
        let draft = Draft::beside(file, contents, true)?;
        if let Ok(earlier) = file.metadata() {
            // Not every file system has permissions.
            let _ = draft.file.set_permissions(earlier.permissions());
        }
        Ok(Some(draft))
    }

    fn publish(&self, draft: Option<Draft>, contents: &[u8]) -> io::Result<()> {
        let outcome = match (&self.place, draft) {
            (Place::File(file), Some(draft)) if self.replaces => draft.replace(file),
            (Place::File(file), Some(draft)) => draft.create(file),
            (Place::StandardOutput, _) => {
                io::stdout().write_all(contents).and_then(|()| io::stdout().flush())
            }
            _ => File::options().append(true).open(&self.path)?.write_all(contents),
        };
        // A reader that has gone away is no error.
        outcome.or_else(|error| (error.kind() == ErrorKind::BrokenPipe).then_some(()).ok_or(error))
    }
}

/// Writes files that belong together. None is replaced until all are on the disk.
pub fn write_together(files: &[(&Destination, impl AsRef<[u8]>)]) -> Result<()> {
    let mut drafts = Vec::new();
    for (to, contents) in files {
        drafts.push(to.draft(contents.as_ref()).with_context(|| cannot_write(&to.path))?);
    }
    files.iter().zip(drafts).try_for_each(|((to, contents), draft)| {
        to.publish(draft, contents.as_ref()).with_context(|| cannot_write(&to.path))
    })
}
