//! Degrades a picture with Gaussian noise or JPEG compression.

use image::{RgbImage, codecs::jpeg::JpegEncoder};
use rand::Rng;

use super::picture;
use crate::input::InputError;

/// Adds noise of this standard deviation to every channel. A sum of four random bytes is near
/// enough to normal, and needs no function that differs between machines.
pub(super) fn add_noise(picture: &mut RgbImage, deviation: f32, random: &mut impl Rng) {
    const MEAN: f32 = 510.0;
    const DEVIATION: f32 = 147.8;
    for value in picture.iter_mut().filter(|_| deviation > 0.0) {
        let sum: f32 = random.next_u32().to_le_bytes().map(f32::from).iter().sum();
        *value = (f32::from(*value) + (sum - MEAN) * (deviation / DEVIATION) + 0.5) as u8;
    }
}

pub(super) fn through_jpeg(picture: &RgbImage, quality: u8) -> Result<RgbImage, InputError> {
    let mut bytes = Vec::new();
    (picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, quality)))
        .map_err(|error| InputError::new(format!("cannot make a JPEG of the picture: {error}")))?;
    picture::decode(&bytes)
}
