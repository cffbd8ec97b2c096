//! Which files are pictures, and how large they may be.

use std::path::Path;

use crate::{
    domain::Unreadable,
    input::{Bytes, InputError},
};

pub(crate) const LARGEST_FILE: Bytes = Bytes::mib(1024);
const MOST_MEGAPIXELS: u64 = 120;
/// Enough for the largest picture in four channels of 32 bits.
pub(super) const MOST_DECODED_BYTES: u64 = 16 * MOST_MEGAPIXELS * 1_000_000;

pub(crate) const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp"];
/// HEIC is refused, as its pure-Rust decoders are immature or have incompatible licences.
pub(crate) const HEIC: Unreadable = Unreadable {
    extensions: &["heic", "heif"],
    advice: "HEIC cannot be read; convert it, as with `heif-convert IN.heic OUT.jpg` (libheif) or on a Mac `sips -s format jpeg IN.heic --out OUT.jpg`",
};

pub(crate) fn is_named_as_one(path: &Path) -> bool {
    has_ending(path, EXTENSIONS)
}

/// Whether the file has one of these extensions and is not hidden.
pub(crate) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let is_hidden = path.file_name().is_none_or(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_own = |known| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(known));
    !is_hidden && endings.iter().any(is_own)
}

pub(crate) fn check_size(width: u32, height: u32) -> Result<(), InputError> {
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(InputError::new(format!(
            "the picture has {width}×{height} pixels; the limit is {MOST_MEGAPIXELS} megapixels"
        )));
    }
    Ok(())
}
