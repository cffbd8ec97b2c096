//! A batch's instances in one tar file: each under its hash, and `index.json` with their names and
//! known answers.

use std::{
    collections::{HashMap, HashSet},
    fmt::Write,
    fs::File,
    io::{self, Read, Seek},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use super::{ARCHIVE, InstanceRecord, write_atomically};
use crate::sys::files::read_exact_at;

/// A SHA-256 hash in hexadecimal.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

/// Gathers instances in a temporary file, so that a large corpus is read once and is never all in memory.
pub(crate) struct ArchiveBuilder {
    tar: tar::Builder<File>,
    added: HashSet<Digest>,
}

const NO_ROOM: &str = "cannot gather the instances in a temporary file";

impl ArchiveBuilder {
    pub fn new() -> Result<Self> {
        Ok(Self {
            tar: tar::Builder::new(tempfile::tempfile().context(NO_ROOM)?),
            added: HashSet::new(),
        })
    }

    pub fn add(&mut self, source: &[u8]) -> Result<Digest> {
        let digest = Digest::of(source)?;
        if self.added.insert(digest.clone()) {
            self.append(&digest.0, source)?;
        }
        Ok(digest)
    }

    fn append(&mut self, name: &str, contents: &[u8]) -> Result<()> {
        let mut header = tar::Header::new_ustar();
        header.set_size(contents.len() as u64);
        header.set_mode(0o644);
        self.tar.append_data(&mut header, name, contents).context(NO_ROOM)
    }

    pub fn finish(mut self, instances: &[InstanceRecord]) -> Result<Archive> {
        // The index leaves out where each file lay, since an archive may be published.
        let entry = |instance: &InstanceRecord| {
            let InstanceRecord { domain, corpus, name, solvable, shortest, .. } = instance;
            Some(serde_json::json!({
                "domain": domain, "corpus": corpus, "name": name,
                "sha256": instance.archived()?, "solvable": solvable, "shortest": shortest,
            }))
        };
        let index: Vec<_> = instances.iter().filter_map(entry).collect();
        self.append("index.json", &serde_json::to_vec_pretty(&index)?)?;
        Ok(Archive::of_file(self.tar.into_inner().context(NO_ROOM)?)?)
    }
}

pub(crate) struct Archive {
    file: File,
    /// The position and the length of each member.
    members: HashMap<Digest, (u64, u64)>,
}

impl Archive {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(ARCHIVE);
        File::open(&path)
            .and_then(Self::of_file)
            .with_context(|| format!("cannot read {}", path.display()))
    }

    fn of_file(mut file: File) -> io::Result<Self> {
        let (mut members, length) = (HashMap::new(), file.metadata()?.len());
        file.rewind()?;
        for member in tar::Archive::new(&file).entries_with_seek()? {
            let member = member?;
            let name = Digest(String::from_utf8_lossy(&member.path_bytes()).into());
            members.insert(name, (member.raw_file_position(), member.size().min(length)));
        }
        Ok(Self { file, members })
    }

    pub fn read(&self, digest: &Digest) -> Result<Vec<u8>> {
        let damaged =
            || format!("{ARCHIVE} is damaged: the instance {} is not whole", digest.short());
        let &(position, length) = self.members.get(digest).with_context(damaged)?;
        let mut source = vec![0; length as usize];
        read_exact_at(&self.file, &mut source, position).with_context(damaged)?;
        ensure!(Digest::of(&source[..])? == *digest, damaged());
        Ok(source)
    }

    /// Whether the instance is a folder of files. Only its start is read.
    pub fn is_bundle(&self, digest: &Digest) -> bool {
        let mut start = [0; 512];
        self.members.get(digest).is_some_and(|&(position, length)| {
            length >= start.len() as u64
                && read_exact_at(&self.file, &mut start, position).is_ok()
                && crate::input::bundle::is_one(&start)
        })
    }

    /// The instances of `index`, each from whichever of `sources` has it.
    pub fn gathered(index: &[InstanceRecord], sources: [&Self; 2]) -> Result<Self> {
        let mut builder = ArchiveBuilder::new()?;
        for digest in index.iter().filter_map(InstanceRecord::archived) {
            builder.add(&sources[0].read(digest).or_else(|_| sources[1].read(digest))?)?;
        }
        builder.finish(index)
    }

    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        (&self.file).rewind()?;
        write_atomically(&folder.join(ARCHIVE), &self.file, true)
    }
}
