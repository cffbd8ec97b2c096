//! Reads what `image` leaves out of TIFF 6.0: further pages, palettes, YCbCr and extra channels.
//!
//! A page is read from a copy of the file whose header points to it.

use std::io::{Cursor, Read, Seek};

use image::{DynamicImage, ImageFormat, RgbImage, metadata::Orientation};
use tiff::{
    ColorType, TiffResult,
    decoder::{ChunkType, Decoder, DecodingResult, Limits, ifd::Value},
    tags::{ByteOrder, PhotometricInterpretation, Tag},
};

use super::{
    files::{MOST_DECODED_BYTES, check_size},
    panics::caught,
    stored::{Stored, unreadable},
};
use crate::input::InputError;

/// The bits of `NewSubfileType` that mark a thumbnail and a mask.
const NO_PAGE: u32 = 0b101;
const MOST_PAGES: usize = 5000;
/// Values of `ExtraSamples`.
const SPARE_CHANNEL: u16 = 0;
const PREMULTIPLIED_ALPHA: u16 = 1;
const PLAIN_ALPHA: u16 = 2;
const INK_SET: Tag = Tag::Unknown(332);
const YCBCR_COEFFICIENTS: Tag = Tag::Unknown(529);
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

/// Where each page's directory is.
fn directories(file: &mut Decoder<impl Read + Seek>) -> Result<Vec<u64>, InputError> {
    let first = file.ifd_pointer();
    let (mut pages, mut next) = (Vec::new(), first);
    for _ in 0..=MOST_PAGES {
        let Some(at) = next else {
            pages.extend(first.filter(|_| pages.is_empty()).map(|only| only.0));
            return Ok(pages);
        };
        let directory = file.read_directory(at).map_err(unreadable)?;
        let kind = file.read_directory_tags(&directory).find_tag_unsigned(Tag::NewSubfileType);
        pages.extend((kind.map_err(unreadable)?.unwrap_or(0_u32) & NO_PAGE == 0).then_some(at.0));
        next = directory.next();
    }
    Err(InputError::new(format!("the file has more than {MOST_PAGES} pages")))
}

/// The number of pages, which is 1 for a file that is not a TIFF.
pub(crate) fn count_pages(file: impl Read + Seek) -> Result<usize, InputError> {
    caught(|| Decoder::new(file).map_or(Ok(1), |mut file| Ok(directories(&mut file)?.len())))
}

/// Reads one page, or gives `None` if the file is not a TIFF.
pub(super) fn read(bytes: &[u8], page: usize) -> Option<Result<Stored, InputError>> {
    let mut file = Decoder::new(Cursor::new(bytes)).ok()?;
    Some(directories(&mut file).and_then(|pages| {
        let directory = *pages.get(page).ok_or_else(|| unreadable("it lacks a page"))?;
        Page::at(bytes, file.byte_order(), directory).read()
    }))
}

struct Page {
    bytes: Vec<u8>,
    order: ByteOrder,
    /// The bytes of an offset: 4, or 8 in BigTIFF.
    width: usize,
    directory: usize,
}

impl Page {
    fn at(file: &[u8], order: ByteOrder, directory: u64) -> Self {
        const BIG_TIFF: u8 = 43;
        let width = if file[2..4].contains(&BIG_TIFF) { 8 } else { 4 };
        let mut page = Self { bytes: file.to_vec(), order, width, directory: directory as usize };
        let pointer = page.spelled(directory, width);
        page.bytes[width..2 * width].copy_from_slice(&pointer);
        page
    }

    fn spelled(&self, value: u64, width: usize) -> Vec<u8> {
        match self.order {
            ByteOrder::LittleEndian => value.to_le_bytes()[..width].to_vec(),
            ByteOrder::BigEndian => value.to_be_bytes()[8 - width..].to_vec(),
        }
    }

    fn decoder(&self) -> Result<Decoder<Cursor<&[u8]>>, InputError> {
        let mut limits = Limits::default();
        limits.decoding_buffer_size = MOST_DECODED_BYTES as usize;
        limits.intermediate_buffer_size = MOST_DECODED_BYTES as usize;
        limits.ifd_value_size = self.bytes.len();
        Ok(Decoder::new(Cursor::new(&self.bytes[..])).map_err(unreadable)?.with_limits(limits))
    }

    /// Changes a tag that has one value of 16 bits.
    fn set(&mut self, tag: Tag, value: u16) {
        let [tag, value] = [tag.to_u16(), value].map(|short| self.spelled(short.into(), 2));
        // After their count come entries of a tag, a type, a count and a value.
        let first = self.directory + if self.width == 8 { 8 } else { 2 };
        let mut entries = self.bytes[first..].chunks_exact_mut(4 + 2 * self.width);
        if let Some(entry) = entries.find(|entry| entry.starts_with(&tag)) {
            entry[4 + self.width..][..2].copy_from_slice(&value);
        }
    }

    /// Refuses the layouts for which the decoder gives wrong pixels and no error.
    fn require_known_layout(&self) -> Result<(), InputError> {
        let mut page = self.decoder()?;
        let channels = page.colortype().map_or(u16::MAX, |colours| colours.num_samples());
        let is_tiled = page.get_chunk_type() == ChunkType::Tile;
        // Each of these tags is 1 if it is left out.
        let mut value = |tag| page.get_tag_unsigned::<u16>(tag).unwrap_or(1);
        let drops_channels =
            value(Tag::SamplesPerPixel) > channels && value(Tag::PlanarConfiguration) == 1;
        let layout = if drops_channels && (is_tiled || value(Tag::Predictor) != 1) {
            "these extra channels"
        } else if value(Tag::FillOrder) != 1 {
            "its bits in reverse order"
        } else if value(INK_SET) != 1 {
            "other inks than CMYK"
        } else {
            return Ok(());
        };
        Err(unreadable(format!("a TIFF with {layout} is not read; save it as PNG")))
    }

    /// A page whose colours `image` knows.
    fn read_direct(mut self, is_rgb: bool) -> Result<Stored, InputError> {
        let extra = self.decoder()?.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
        // The decoder garbles the pixels when it drops a channel, so it is told to keep this one.
        let has_spare = is_rgb && extra == [SPARE_CHANNEL];
        if has_spare {
            self.set(Tag::ExtraSamples, PLAIN_ALPHA);
        }
        self.require_known_layout()?;
        let Stored { mut picture, orientation, .. } =
            Stored::read(&self.bytes, Some(ImageFormat::Tiff))?;
        if has_spare {
            picture = picture.into_rgb8().into();
        } else if extra.first() == Some(&PREMULTIPLIED_ALPHA) {
            picture = divided_by_alpha(picture);
        }
        // `image` loses a profile that is large beside its picture.
        let profile = self.decoder()?.get_tag_u8_vec(Tag::IccProfile).ok();
        Ok(Stored { picture, orientation, profile })
    }

    fn read(mut self) -> Result<Stored, InputError> {
        let kind = self.decoder()?.get_tag_unsigned(Tag::PhotometricInterpretation);
        let colours = match kind.ok().and_then(PhotometricInterpretation::from_u16) {
            Some(PhotometricInterpretation::RGBPalette) => {
                // The decoder refuses a palette, but hands over its indices if it takes them for greys.
                let grey = PhotometricInterpretation::BlackIsZero.to_u16();
                self.set(Tag::PhotometricInterpretation, grey);
                from_palette
            }
            Some(PhotometricInterpretation::YCbCr) => from_ycbcr,
            kind => return self.read_direct(kind == Some(PhotometricInterpretation::RGB)),
        };
        self.require_known_layout()?;
        let mut page = self.decoder()?;
        let (width, height) = page.dimensions().map_err(unreadable)?;
        check_size(width, height)?;
        let pixels = colours(&mut page).map_err(unreadable)?;
        let picture =
            pixels.and_then(|pixels| RgbImage::from_raw(width, height, pixels.into_flattened()));
        let orientation =
            page.get_tag_unsigned(Tag::Orientation).ok().and_then(Orientation::from_exif);
        Ok(Stored {
            picture: picture
                .ok_or_else(|| unreadable("this kind of TIFF is not read; save it as RGB"))?
                .into(),
            orientation: orientation.unwrap_or(Orientation::NoTransforms),
            profile: page.get_tag_u8_vec(Tag::IccProfile).ok(),
        })
    }
}

fn divided_by_alpha(picture: DynamicImage) -> DynamicImage {
    let mut picture = picture.into_rgba8();
    for [colour @ .., alpha] in picture.as_chunks_mut::<4>().0 {
        let alpha = u32::from(*alpha).max(1);
        *colour = colour.map(|value| ((255 * u32::from(value) + alpha / 2) / alpha).min(255) as u8);
    }
    picture.into()
}

/// Decoded pixels, or `None` if the samples are of an unsupported kind.
type Pixels = TiffResult<Option<Vec<[u8; 3]>>>;

fn from_palette(page: &mut Decoder<Cursor<&[u8]>>) -> Pixels {
    let (ColorType::Gray(bits @ (1 | 2 | 4 | 8)), DecodingResult::U8(packed)) =
        (page.colortype()?, page.read_image()?)
    else {
        return Ok(None);
    };
    let (width, bits) = (page.dimensions()?.0 as usize, usize::from(bits));
    // All reds come first, then the greens and the blues.
    let (palette, count) = (page.get_tag_u16_vec(Tag::ColorMap)?, 1 << bits);
    let colour = |row: &[u8], x: usize| {
        let index = usize::from(row[x * bits / 8] >> (8 - bits - x * bits % 8)) % count;
        [0, 1, 2].map(|channel| (palette[channel * count + index] >> 8) as u8)
    };
    let rows = packed.chunks_exact((width * bits).div_ceil(8));
    let pixels = rows.flat_map(|row| (0..width).map(move |x| colour(row, x)));
    Ok((palette.len() == 3 * count).then(|| pixels.collect()))
}

fn from_ycbcr(page: &mut Decoder<Cursor<&[u8]>>) -> Pixels {
    let [red_share, green_share, blue_share] =
        fractions(page, YCBCR_COEFFICIENTS).unwrap_or([0.299, 0.587, 0.114]);
    let levels =
        fractions(page, REFERENCE_BLACK_WHITE).unwrap_or([0.0, 255.0, 128.0, 255.0, 128.0, 255.0]);
    let (ColorType::YCbCr(8), DecodingResult::U8(samples)) =
        (page.colortype()?, page.read_image()?)
    else {
        return Ok(None);
    };
    let colour = |sample: &[u8; 3]| {
        let [luma, blueness, redness] = [(0, 255.0), (1, 127.0), (2, 127.0)].map(|(n, range)| {
            (f32::from(sample[n]) - levels[2 * n]) * range / (levels[2 * n + 1] - levels[2 * n])
        });
        let red = luma + redness * (2.0 - 2.0 * red_share);
        let blue = luma + blueness * (2.0 - 2.0 * blue_share);
        let green = (luma - red_share * red - blue_share * blue) / green_share;
        [red, green, blue].map(|value| (value + 0.5) as u8)
    };
    Ok(Some(samples.as_chunks().0.iter().map(colour).collect()))
}

fn fractions<const N: usize>(page: &mut Decoder<Cursor<&[u8]>>, tag: Tag) -> Option<[f32; N]> {
    let Ok(Value::List(values)) = page.get_tag(tag) else { return None };
    let fraction = |value| match value {
        Value::Rational(above, below) => Some(above as f32 / below as f32),
        _ => None,
    };
    values.into_iter().map(fraction).collect::<Option<Vec<_>>>()?.try_into().ok()
}
