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

pub(crate) const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tif", "tiff", "webp", "bmp"];

pub(crate) fn is_named_as_one(path: &std::path::Path) -> bool {
    let is_hidden = path.file_name().is_none_or(|name| name.as_encoded_bytes().starts_with(b"."));
    let has_ending =
        |known| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(known));
    !is_hidden && EXTENSIONS.iter().any(has_ending)
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), InputError> {
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(InputError::new(format!(
            "the picture has {width}×{height} pixels; the limit is {MOST_MEGAPIXELS} megapixels"
        )));
    }
    Ok(())
}

pub(crate) fn decode(bytes: &[u8]) -> Result<RgbImage, InputError> {
    decode_any(bytes).map(DynamicImage::into_rgb8)
}

/// Decodes a picture, upright as its EXIF orientation says.
pub(crate) fn decode_any(bytes: &[u8]) -> Result<DynamicImage, InputError> {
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
    check_size(width, height)?;
    // The JPEG decoder fills in what is missing from a file that was cut short.
    let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
    if bytes.starts_with(b"\xff\xd8") && last([0xff, 0xd9]) < last([0xff, 0xda]) {
        return Err(unreadable(&"the file ends in the middle of the picture"));
    }
    let orientation = decoder.orientation().map_err(|e| unreadable(&e))?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(|e| unreadable(&e))?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// Turns a colour grey and tints it: not at all for one attempt, yellow for 3, red for 10, and dark
/// purple for 30 or more.
pub(super) fn heat_tint(attempts: f64) -> impl Fn([u8; 3]) -> [u8; 3] {
    const SCALE: [[f64; 3]; 4] =
        [[255.0, 255.0, 255.0], [255.0, 214.0, 60.0], [226.0, 50.0, 30.0], [90.0, 0.0, 110.0]];
    let along = (2.0 * libm::log10(attempts)).clamp(0.0, 2.999);
    let [low, high] = [SCALE[along as usize], SCALE[along as usize + 1]];
    let tint = [0, 1, 2].map(|c| low[c] + (high[c] - low[c]) * along.fract());
    move |colour| {
        let grey = colour.map(f64::from).iter().sum::<f64>() / 765.0;
        tint.map(|value| (value * (0.5 + 0.5 * grey)) as u8)
    }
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
pub(super) fn quick_png(picture: &DynamicImage) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(
        &mut bytes,
        CompressionType::Uncompressed,
        FilterType::NoFilter,
    );
    picture.write_with_encoder(encoder).expect("writing a sheet to memory does not fail");
    bytes
}
