//! The picture files that a command writes.

use std::{
    ffi::OsString,
    io::Cursor,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use image::{
    DynamicImage, ImageEncoder, ImageFormat, RgbImage,
    codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder},
};
use sha2::{Digest, Sha256};

use super::inputs::{contents, is_drawing};
use crate::{
    output::{Destination, Outputs},
    puzzles::jigsaw::own_drawings::{MARK, has_note},
};

/// A picture's destination. The format follows the name's ending.
pub(super) struct PictureFile {
    pub destination: Destination,
    format: ImageFormat,
}

impl PictureFile {
    pub fn path(&self) -> &Path {
        self.destination.path()
    }

    /// The file for a puzzle, with the checksum of its truth. One with transparent cells needs a format
    /// that keeps them.
    pub fn encode(&self, picture: &DynamicImage, truth: &[u8]) -> Result<Vec<u8>> {
        ensure!(
            !(self.format == ImageFormat::Jpeg && picture.color().has_alpha()),
            "{}: JPEG cannot hold the empty cells; use PNG",
            self.path().display()
        );
        self.encode_with(picture, exif_naming(&checksum(truth)))
    }

    /// Encodes a drawing, with the EXIF mark that identifies it as this program's output.
    pub fn with_drawing(self, drawing: RgbImage) -> Result<(Self, Vec<u8>)> {
        self.encode_with(&drawing.into(), exif_naming(MARK)).map(|bytes| (self, bytes))
    }

    fn encode_with(&self, picture: &DynamicImage, exif: Vec<u8>) -> Result<Vec<u8>> {
        fn by(mut encoder: impl ImageEncoder, picture: &DynamicImage, exif: Vec<u8>) -> Result<()> {
            encoder.set_exif_metadata(exif)?;
            Ok(picture.write_with_encoder(encoder)?)
        }
        let mut bytes = Vec::new();
        match self.format {
            // The usual quality of 75 is too little for edges.
            ImageFormat::Jpeg => by(JpegEncoder::new_with_quality(&mut bytes, 92), picture, exif),
            ImageFormat::Png => by(PngEncoder::new(&mut bytes), picture, exif),
            ImageFormat::WebP => by(WebPEncoder::new_lossless(&mut bytes), picture, exif),
            // Readers of TIFF and BMP go by offsets, and never see what follows the picture.
            other => (picture.write_to(Cursor::new(&mut bytes), other).map_err(Into::into))
                .map(|()| bytes.extend(exif)),
        }
        .with_context(|| format!("cannot write {}", self.path().display()))?;
        Ok(bytes)
    }
}

/// A file without metadata is recognised by this checksum, kept in the picture written with it.
pub(super) fn checksum(contents: &[u8]) -> String {
    let digest = Sha256::digest(contents);
    let digits: String = digest[..16].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("puzzlebench wrote {digits}")
}

/// Whether the file at `path` is still just what was written together with `picture`.
pub(super) fn was_written_with(path: &Path, picture: &Path) -> bool {
    contents(path).zip(contents(picture)).is_some_and(|(file, it)| has_note(&it, &checksum(&file)))
}

/// Refuses to replace a file that this program did not draw.
pub(super) fn require_ours(path: &Path, is_ours: impl FnOnce() -> bool) -> Result<()> {
    ensure!(
        !path.exists() || is_ours(),
        "{} would be overwritten, and puzzlebench did not draw it; move it, or choose another --out",
        path.display()
    );
    Ok(())
}

/// EXIF data with one field, `Software`.
fn exif_naming(software: &str) -> Vec<u8> {
    const HEADER: &[u8] = b"II*\0\x08\0\0\0";
    const ONE_FIELD_OF_TEXT: &[u8] = b"\x01\0\x31\x01\x02\0";
    let [length, offset, next_directory] = [software.len() as u32 + 1, 26, 0].map(u32::to_le_bytes);
    [HEADER, ONE_FIELD_OF_TEXT, &length, &offset, &next_directory, software.as_bytes(), b"\0"]
        .concat()
}

/// Chooses and checks the paths of one command's output files.
pub(super) struct OutputFiles {
    pub outputs: Outputs,
    pictures: Vec<PathBuf>,
}

impl OutputFiles {
    /// For a command that reads these pictures, and perhaps a truth.
    pub fn sparing(pictures: &[PathBuf], truth: Option<&PathBuf>) -> Self {
        Self {
            outputs: Outputs::sparing(pictures.iter().chain(truth)),
            pictures: pictures.to_vec(),
        }
    }

    /// At the path that the user gave.
    pub fn chosen(&mut self, path: &Path) -> Result<PictureFile> {
        let destination = self.outputs.claim(path)?;
        let format = ImageFormat::from_path(path).ok().filter(ImageFormat::writing_enabled);
        let format = format.with_context(|| {
            format!("{}: the name must end in .png, .jpg, .tif, .webp or .bmp", path.display())
        })?;
        Ok(PictureFile { destination, format })
    }

    /// In `folder`, under the name of `input` with `suffix`. As the user did not choose that name,
    /// only a drawing is replaced.
    pub fn derived(&mut self, folder: &Path, input: &Path, suffix: &str) -> Result<PictureFile> {
        let mut name = OsString::from(input.file_stem().unwrap_or("jigsaw".as_ref()));
        name.push(format!("-{suffix}.png"));
        let path = folder.join(name);
        require_ours(&path, || is_drawing(&path))?;
        self.chosen(&path)
    }

    /// At the path that the user gave. Without one it goes in the current folder, unless `json` is set.
    pub fn for_main(
        &mut self,
        chosen: Option<&Path>,
        json: bool,
        input: &Path,
        suffix: &str,
    ) -> Result<Option<PictureFile>> {
        match chosen {
            Some(path) => self.chosen(path).map(Some),
            None if json => Ok(None),
            None => self.derived("".as_ref(), input, suffix).map(Some),
        }
    }

    /// One for each picture that is read. Where a name is taken, the picture's number is added.
    pub fn for_each(&mut self, folder: &Path, suffix: &str) -> Result<Vec<PictureFile>> {
        let pictures = self.pictures.clone();
        let place = |(number, input): (usize, PathBuf)| {
            self.derived(folder, &input, suffix).or_else(|error| {
                self.derived(folder, &input, &format!("{number}-{suffix}")).map_err(|_| error)
            })
        };
        pictures.into_iter().enumerate().map(place).collect()
    }
}
