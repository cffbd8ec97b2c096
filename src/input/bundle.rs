//! Packs the files of a folder into a reproducible tar archive, and unpacks it.

use std::path::PathBuf;

/// Bundles files, which have relative paths.
pub fn pack<B: AsRef<[u8]>>(files: impl IntoIterator<Item = (PathBuf, B)>) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.as_ref().len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, path, contents.as_ref()).expect("the path is a relative one");
    }
    tar.into_inner().expect("writing to memory does not fail")
}

/// Whether the bytes are a bundle.
pub fn is_one(bytes: &[u8]) -> bool {
    bytes.get(257..262) == Some(b"ustar")
}

/// The files in order, or nothing if this is no bundle.
pub fn unpack(bytes: &[u8]) -> Option<Vec<(PathBuf, &[u8])>> {
    let mut tar = is_one(bytes).then(|| tar::Archive::new(bytes))?;
    let file = |entry: std::io::Result<tar::Entry<&[u8]>>| {
        let entry = entry.ok()?;
        let contents =
            bytes.get(entry.raw_file_position() as usize..)?.get(..entry.size() as usize)?;
        Some((entry.path().ok()?.into_owned(), contents))
    };
    tar.entries().ok()?.map(file).collect()
}
