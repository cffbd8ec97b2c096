//! Decodes a picture file, and applies its orientation and colour profile.

use std::io::Cursor;

use image::{DynamicImage, RgbImage, Rgba, RgbaImage, imageops};

use super::{
    files::HEIC,
    panics::caught,
    profile::in_srgb,
    stored::{Stored, unreadable},
    tiff_pages::{self, count_pages},
};
use crate::input::InputError;

pub(crate) fn decode(bytes: &[u8]) -> Result<RgbImage, InputError> {
    decode_any(bytes).map(opaque)
}

/// The picture as it looks on white. The colours under transparent pixels are hidden, and arbitrary.
pub(crate) fn opaque(picture: DynamicImage) -> RgbImage {
    if !picture.color().has_alpha() {
        return picture.into_rgb8();
    }
    let mut white = RgbaImage::from_pixel(picture.width(), picture.height(), Rgba([u8::MAX; 4]));
    imageops::overlay(&mut white, &picture.into_rgba8(), 0, 0);
    DynamicImage::from(white).into_rgb8()
}

/// The file's only picture.
pub(crate) fn decode_any(bytes: &[u8]) -> Result<DynamicImage, InputError> {
    match count_pages(Cursor::new(bytes))? {
        1 => decode_page(bytes, 0),
        pages => Err(InputError::new(format!(
            "the file has {pages} pages, and one picture is wanted here; save that page by itself"
        ))),
    }
}

/// Decodes one page, counted from 0.
pub(crate) fn decode_page(bytes: &[u8], page: usize) -> Result<DynamicImage, InputError> {
    if is_heic(bytes) {
        return Err(InputError::new(HEIC.advice));
    } else if is_jpeg_cut_short(bytes) {
        return Err(unreadable("the file ends in the middle of the picture"));
    }
    caught(|| {
        let Stored { mut picture, orientation, profile } =
            tiff_pages::read(bytes, page).unwrap_or_else(|| Stored::read(bytes, None))?;
        picture.apply_orientation(orientation);
        let converted = profile.map(|profile| in_srgb(&picture, &profile)).transpose()?;
        Ok(converted.flatten().unwrap_or(picture))
    })
}

fn is_heic(bytes: &[u8]) -> bool {
    matches!(bytes.get(4..12), Some(b"ftypheic" | b"ftypheix" | b"ftypmif1"))
}

/// Detects a truncated JPEG, which the decoder would silently pad. A whole one has an end marker
/// after its first scan. Earlier segments may hold a thumbnail's markers, and anything may follow.
fn is_jpeg_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let Some(mut rest) = bytes.strip_prefix(b"\xff\xd8") else { return false };
    loop {
        rest = match *rest {
            [0xff, START_OF_SCAN, ..] => return !rest.windows(2).any(|pair| pair == END_OF_IMAGE),
            [0xff, 0xc0..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ref after_padding @ ..] => after_padding,
            [] => return true,
        };
    }
}
