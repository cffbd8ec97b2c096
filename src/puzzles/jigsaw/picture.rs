//! Pictures to and from files.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{
    DynamicImage, ImageDecoder, ImageReader, RgbImage,
    codecs::{
        jpeg::JpegEncoder,
        png::{CompressionType, FilterType, PngEncoder},
    },
    imageops,
};

use crate::{
    input::{Bytes, InputError},
    puzzles::Illustration,
};

pub(crate) const LARGEST_FILE: Bytes = Bytes::mib(1024);
const MOST_MEGAPIXELS: u64 = 120;

/// Decodes a picture to 8-bit RGB, upright as its EXIF orientation says.
pub(crate) fn decode(bytes: &[u8]) -> Result<RgbImage, InputError> {
    let unreadable = |error: &dyn std::fmt::Display| {
        InputError::new(format!("not a readable PNG, JPEG, TIFF, WebP or BMP picture: {error}"))
    };
    let mut reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|e| unreadable(&e))?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(16 * MOST_MEGAPIXELS * 1_000_000);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(|e| unreadable(&e))?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(InputError::new(format!(
            "the picture has {width}×{height} pixels; the limit is {MOST_MEGAPIXELS} megapixels"
        )));
    }
    // The JPEG decoder fills in what is missing from a file that was cut short.
    let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
    if bytes.starts_with(b"\xff\xd8") && last([0xff, 0xd9]) < last([0xff, 0xda]) {
        return Err(unreadable(&"the file ends in the middle of the picture"));
    }
    let orientation = decoder.orientation().map_err(|e| unreadable(&e))?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(|e| unreadable(&e))?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgb8())
}

/// A small JPEG of the picture, for the report's page.
pub(super) fn thumbnail(picture: &RgbImage) -> Option<Illustration> {
    const LONGEST_SIDE: u32 = 400;
    let (width, height) = picture.dimensions();
    let [width, height] = [width, height]
        .map(|side| (side * LONGEST_SIDE / width.max(height).max(LONGEST_SIDE)).max(1));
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
pub(super) fn quick_png(picture: &RgbImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(
        &mut bytes,
        CompressionType::Uncompressed,
        FilterType::NoFilter,
    );
    picture.write_with_encoder(encoder).expect("writing a sheet to memory does not fail");
    bytes
}
