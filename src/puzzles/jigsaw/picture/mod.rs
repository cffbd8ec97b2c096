//! Pictures to and from files.

mod decoding;
mod encoding;
mod files;
mod location;
mod panics;
mod profile;
mod stored;
#[cfg(test)]
mod tests;
mod tiff_pages;

pub(crate) use decoding::{decode, decode_any, decode_page, opaque};
pub(super) use encoding::{quick_png, thumbnail, thumbnail_within};
pub(super) use files::check_size;
pub(crate) use files::{EXTENSIONS, HEIC, LARGEST_FILE, has_ending, is_named_as_one};
pub(super) use location::without_location;
pub(crate) use tiff_pages::count_pages;
