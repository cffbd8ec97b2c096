//! An outside solver as the manifest stores it: its command, and the hashes of its code.

use std::{collections::HashMap, path::Path, sync::Arc};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Digest, StoredPath};
use crate::sort::Sort;

/// Files with the hashes of their contents.
pub(crate) type FileHashes = Vec<(StoredPath, Digest)>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct External {
    pub command: Vec<String>,
    pub directory: StoredPath,
    #[serde(rename = "letters")]
    pub moves: Option<Moves>,
    /// The regular expression that finds its answer. Without one, all of its output is the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// A change in this makes no other solver.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filing: Option<Arc<Filing>>,
    /// The program, and each file that its arguments name, as they were at the start.
    pub files: FileHashes,
    /// The patterns that add files to `sources`, or after a `!` remove them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub watch: Vec<String>,
    /// The source files that it can load. Versions 1 and 2 did not record them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sources: Option<Sources>,
}

/// How a solver spells the domain's moves, in the order of the domain's letters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Moves {
    Letters(String),
    Words(Vec<String>),
}

/// The algorithm and heuristic that tables and charts show an outside solver under. Its runs' keys
/// have its name instead, so nothing that looks up a key takes it for a built-in solver.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Filing {
    pub algorithm: String,
    pub heuristic: String,
}

/// Source files by their paths from [`External::directory`]. A solver stores only the hash of the
/// list, since all the solvers of a sweep share one.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Sources {
    pub(super) id: Digest,
    #[serde(skip)]
    pub files: Arc<FileHashes>,
}

impl PartialEq for Sources {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Sources {
    pub fn new(mut files: FileHashes) -> Result<Self> {
        files.order_by(|(a, _), (b, _)| a.cmp(b));
        Ok(Self { id: Digest::of(&serde_json::to_vec(&files)?[..])?, files: files.into() })
    }
}

impl External {
    /// Whether an argument has the placeholder `{name}`.
    pub fn is_told(&self, name: &str) -> bool {
        let placeholder = format!("{{{name}}}");
        self.command.iter().skip(1).any(|argument| argument.contains(&placeholder))
    }

    /// What makes `other` another solver, wherever its folder is. Files that only one of the two
    /// has are not judged here: that takes a look at the disk.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let [our_program, their_program] = [self, other].map(|it| it.files.first());
        if self.command != other.command {
            return Some("its command".into());
        } else if self.moves != other.moves {
            return Some("its `moves`".into());
        } else if self.answer != other.answer {
            return Some("its `answer`".into());
        } else if our_program.map(|file| &file.1) != their_program.map(|file| &file.1) {
            return Some("its program".into());
        }
        let with_sources = self.sources != other.sources;
        let theirs: HashMap<_, _> = other.hashes(with_sources).collect();
        let mut ours = self.hashes(with_sources);
        let changed = ours.find(|(path, hash)| theirs.get(path).is_some_and(|their| their != hash));
        changed.map(|(path, _)| path.display().to_string())
    }

    fn hashes(&self, with_sources: bool) -> impl Iterator<Item = (&Path, &Digest)> {
        let sources = self.sources.iter().filter(move |_| with_sources).flat_map(|it| &*it.files);
        (self.files.iter().skip(1).chain(sources))
            .map(|(path, hash)| (path.strip_prefix(&*self.directory).unwrap_or(path), hash))
    }
}
