//! Converts a picture to sRGB by its ICC colour profile.

use image::{DynamicImage, RgbImage, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};

use crate::input::InputError;

/// A profile that moves no value by more than this, in 255ths, is sRGB but for rounding.
const ROUNDING: u8 = 1;
/// The values at which that is tried, in each channel.
const PROBES: [u8; 6] = [0, 51, 102, 153, 204, 255];

/// Gives `None` if the picture can stay as it is: its profile is sRGB, or is damaged or made for
/// another kind of picture, in which cases viewers ignore it too.
pub(super) fn in_srgb(
    picture: &DynamicImage,
    profile: &[u8],
) -> Result<Option<DynamicImage>, InputError> {
    let refusal = |kind: &str| {
        InputError::new(format!("its {kind} profile cannot be applied; save the picture in sRGB"))
    };
    // The decoders have turned the inks into RGB by then. These bytes name a profile's colour space.
    if profile.get(16..20) == Some(b"CMYK") {
        return Err(refusal("CMYK"));
    }
    let Ok(profile) = ColorProfile::new_from_slice(profile) else { return Ok(None) };
    let is_grey = profile.color_space == DataColorSpace::Gray && !picture.color().has_color();
    if !is_grey && profile.color_space != DataColorSpace::Rgb {
        return Ok(None);
    }
    let from = if is_grey { Layout::GrayAlpha } else { Layout::Rgba };
    let transform = profile
        .create_transform_8bit(
            from,
            &ColorProfile::new_srgb(),
            Layout::Rgba,
            TransformOptions::default(),
        )
        .map_err(|_| refusal("colour"))?;
    let convert = |picture: &DynamicImage| {
        let values = if is_grey {
            picture.to_luma_alpha8().into_raw()
        } else {
            picture.to_rgba8().into_raw()
        };
        let mut converted = RgbaImage::new(picture.width(), picture.height());
        transform.transform(&values, &mut converted).map_err(|_| refusal("colour"))?;
        Ok::<_, InputError>(DynamicImage::from(converted))
    };
    let count = PROBES.len() as u32;
    let probes = RgbImage::from_fn(count * count, count, |x, y| {
        let places = if is_grey { [y; 3] } else { [x / count, x % count, y] };
        places.map(|place| PROBES[place as usize]).into()
    });
    let seen = convert(&probes.clone().into())?.into_rgb8();
    if seen.iter().zip(probes.iter()).all(|(seen, probe)| seen.abs_diff(*probe) <= ROUNDING) {
        return Ok(None);
    }
    let converted = convert(picture)?;
    Ok(Some(if picture.color().has_alpha() { converted } else { converted.into_rgb8().into() }))
}
