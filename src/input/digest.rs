//! SHA-256 hashes, which name instances, builds and source files.

use std::{
    fmt::Write,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// A SHA-256 hash in hexadecimal.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Digest(String);

impl Digest {
    pub fn of(mut contents: impl Read) -> io::Result<Self> {
        let (mut hasher, mut buffer) = (Sha256::new(), [0; 1 << 14]);
        loop {
            match contents.read(&mut buffer)? {
                0 => break,
                length => hasher.update(&buffer[..length]),
            }
        }
        Ok(Self(hasher.finalize().iter().fold(String::new(), |mut text, byte| {
            let _ = write!(text, "{byte:02x}");
            text
        })))
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        crate::sys::program::digest_source(path)
            .and_then(Self::of)
            .with_context(|| format!("cannot read {}", path.display()))
    }

    /// Reads what [`Self::as_str`] gives, in either case.
    pub fn parse(text: &str) -> Option<Self> {
        let is_one = text.len() == 64 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
        is_one.then(|| Self(text.to_ascii_lowercase()))
    }

    /// Whether two instances are the same but perhaps for their line ends. Each has its hash, and
    /// the one that it would have with LF for CRLF, where that is another and was noted.
    pub fn agree(one: [&Option<Self>; 2], other: [&Option<Self>; 2]) -> bool {
        let [with_lf, other_with_lf] =
            [one, other].map(|[saved, lf]| lf.as_ref().or(saved.as_ref()));
        one[0] == other[0] || with_lf == other_with_lf
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn short(&self) -> &str {
        self.0.get(..12).unwrap_or(&self.0)
    }
}
