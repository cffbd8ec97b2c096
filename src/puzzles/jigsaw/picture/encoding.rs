//! Encodes JPEG thumbnails for the report, and uncompressed PNGs for solvers.

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{
    DynamicImage, RgbImage,
    codecs::{
        jpeg::JpegEncoder,
        png::{CompressionType, FilterType, PngEncoder},
    },
    imageops,
};

use crate::domain::Illustration;

/// A small JPEG of the picture, for the report's page.
pub(crate) fn thumbnail(picture: &RgbImage) -> Option<Illustration> {
    thumbnail_within(picture, 400)
}

pub(crate) fn thumbnail_within(picture: &RgbImage, longest_side: u32) -> Option<Illustration> {
    let (width, height) = picture.dimensions();
    let [width, height] = [width, height]
        .map(|side| (side * longest_side / width.max(height).max(longest_side)).max(1));
    let mut jpeg = Vec::new();
    imageops::thumbnail(picture, width, height)
        .write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 70))
        .ok()?;
    let data = BASE64_STANDARD.encode(jpeg);
    let element = format!(
        r#"<image width="{width}" height="{height}" href="data:image/jpeg;base64,{data}"/>"#
    );
    Some(Illustration::new([width, height], element))
}

/// A PNG without compression, for handing a sheet to a solver.
pub(crate) fn quick_png(picture: &DynamicImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(
        &mut bytes,
        CompressionType::Uncompressed,
        FilterType::NoFilter,
    );
    picture.write_with_encoder(encoder).expect("writing a sheet to memory does not fail");
    bytes
}
