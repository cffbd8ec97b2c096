//! Reads a picture's raw pixels, orientation and colour profile, within a memory limit.

use std::{fmt::Display, io::Cursor};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, metadata::Orientation};

use super::files::{MOST_DECODED_BYTES, check_size};
use crate::input::InputError;

pub(super) struct Stored {
    pub picture: DynamicImage,
    pub orientation: Orientation,
    /// The ICC profile that says what its colours mean.
    pub profile: Option<Vec<u8>>,
}

pub(super) fn unreadable(cause: impl Display) -> InputError {
    InputError::new(format!("not a readable PNG, JPEG, TIFF, WebP or BMP picture: {cause}"))
}

impl Stored {
    /// Decodes the file. Without a `format`, its first bytes decide.
    pub fn read(bytes: &[u8], format: Option<ImageFormat>) -> Result<Self, InputError> {
        let mut reader = match format {
            Some(format) => ImageReader::with_format(Cursor::new(bytes), format),
            None => {
                ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(unreadable)?
            }
        };
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(MOST_DECODED_BYTES);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(unreadable)?;
        let (width, height) = decoder.dimensions();
        check_size(width, height)?;
        Ok(Self {
            orientation: decoder.orientation().map_err(unreadable)?,
            profile: decoder.icc_profile().ok().flatten(),
            picture: DynamicImage::from_decoder(decoder).map_err(unreadable)?,
        })
    }
}
