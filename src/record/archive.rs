//! A batch's instances in one tar file: each under its hash, and `index.json` with their names and
//! known answers.

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    io::{self, Seek},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use super::{ARCHIVE, Digest, InstanceRecord, write_atomically};
use crate::sys::files::read_exact_at;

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
            self.append(digest.as_str(), source)?;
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
            let name = Digest::parse(&String::from_utf8_lossy(&member.path_bytes()));
            members.extend(name.zip(Some((member.raw_file_position(), member.size().min(length)))));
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
