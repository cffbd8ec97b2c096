//! Files on disk and files built into the program, alike.

use std::{
    collections::HashSet,
    fmt, fs,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use include_dir::{Dir, DirEntry, include_dir};

use crate::{
    input::{Bytes, InputError, read_bytes},
    sort::Sort,
};

static CORPORA: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpora");

pub(super) const BUILTIN_PREFIX: &str = "builtin:";

/// A path's text as it is on every system.
pub(super) fn with_slashes(path: &str) -> String {
    path.replace(MAIN_SEPARATOR, "/")
}

/// A file or a folder.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Source {
    Disk(PathBuf),
    /// A path within `corpora/`.
    Builtin(PathBuf),
}

impl Source {
    pub fn of_argument(path: &Path) -> Self {
        let builtin = path.to_str().and_then(|text| text.strip_prefix(BUILTIN_PREFIX));
        builtin.map_or_else(|| Self::Disk(path.to_owned()), |within| Self::Builtin(within.into()))
    }

    pub fn path(&self) -> &Path {
        let (Self::Disk(path) | Self::Builtin(path)) = self;
        path
    }

    pub fn at(&self, path: &Path) -> Self {
        match self {
            Self::Disk(_) => Self::Disk(path.to_owned()),
            Self::Builtin(_) => Self::Builtin(path.to_owned()),
        }
    }

    pub fn parent(&self) -> Self {
        self.at(self.path().parent().filter(|parent| parent != &"").unwrap_or(Path::new(".")))
    }

    pub fn join(&self, name: &str) -> Self {
        self.at(&self.path().join(name))
    }

    /// The same for every path to one place.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Disk(path) => dunce::canonicalize(path).map_or_else(|_| self.clone(), Self::Disk),
            Self::Builtin(_) => self.clone(),
        }
    }

    pub fn exists(&self) -> bool {
        match self {
            Self::Disk(path) => path.exists(),
            Self::Builtin(path) => CORPORA.contains(path),
        }
    }

    pub fn is_folder(&self) -> bool {
        match self {
            Self::Disk(path) => path.is_dir(),
            Self::Builtin(path) => CORPORA.get_dir(path).is_some(),
        }
    }

    pub fn read(&self, limit: Bytes) -> Result<Vec<u8>, InputError> {
        let fault = |cause: &str| InputError::new(cause).in_file(self);
        match self {
            // Opening a named pipe could wait for ever.
            Self::Disk(path) if path.exists() && !path.is_file() => {
                Err(fault("this is no ordinary file"))
            }
            Self::Disk(path) => read_bytes(path, limit),
            Self::Builtin(path) => {
                Ok(CORPORA.get_file(path).ok_or_else(|| fault("no such file"))?.contents().into())
            }
        }
    }

    /// The files in and below a folder, in natural order, less hidden ones. Each folder is entered once.
    /// One whose own files pass `is_whole` is not entered, and is listed in place of its files.
    pub fn files(&self, is_whole: impl Fn(&[PathBuf]) -> bool) -> Result<Vec<Self>, InputError> {
        let (mut files, mut entered, mut waiting) =
            (Vec::new(), HashSet::new(), vec![self.clone()]);
        while let Some(source) = waiting.pop() {
            if !source.is_folder() {
                files.push(source);
            } else if entered.insert(source.canonical()) {
                let mut children = source.children()?;
                children.retain(|path| {
                    path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
                });
                // As text, since a mix of natural order and byte order would be no order at all.
                children.order_by(|a, b| {
                    alphanumeric_sort::compare_str(a.to_string_lossy(), b.to_string_lossy())
                        .then_with(|| a.cmp(b))
                });
                if is_whole(&children) {
                    files.push(source);
                } else {
                    waiting.extend(children.iter().rev().map(|path| self.at(path)));
                }
            }
        }
        Ok(files)
    }

    pub fn children(&self) -> Result<Vec<PathBuf>, InputError> {
        match self {
            Self::Disk(path) => (fs::read_dir(path)
                .and_then(|entries| entries.map(|e| Ok(e?.path())).collect()))
            .map_err(|error| InputError::new(error.to_string()).in_file(self)),
            Self::Builtin(path) => {
                let entries = CORPORA.get_dir(path).map_or(&[][..], Dir::entries);
                Ok(entries.iter().map(DirEntry::path).map(Path::to_owned).collect())
            }
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if matches!(self, Self::Builtin(_)) { BUILTIN_PREFIX } else { "" };
        write!(out, "{prefix}{}", with_slashes(&self.path().to_string_lossy()))
    }
}
