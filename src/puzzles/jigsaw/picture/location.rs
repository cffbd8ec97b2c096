//! Strips the metadata that can say where a photo was taken: Exif, XMP, IPTC, comments and embedded
//! pictures. The pixels, orientation and colour profile stay.

use image::{ImageFormat, metadata::Orientation};
use img_parts::{Bytes, ImageEXIF, png::Png, webp::WebP};

use super::{decode_any, quick_png};
use crate::input::InputError;

/// The chunks of a PNG that bear on its pixels.
const PNG_CHUNKS: [&[u8; 4]; 10] =
    [b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP"];
const WEBP_CHUNKS: [&[u8; 4]; 7] = [b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP", b"ANIM", b"ANMF"];

pub(crate) fn without_location(file: &[u8]) -> Result<Vec<u8>, InputError> {
    let copy = match image::guess_format(file).ok() {
        Some(ImageFormat::Jpeg) => jpeg(file),
        Some(ImageFormat::Png) => png(file),
        Some(ImageFormat::WebP) => webp(file),
        Some(ImageFormat::Bmp) => Some(file.to_vec()),
        _ => Tiff::blanked(file),
    };
    // Decoding also gives the usual message for a file that is damaged or no picture.
    copy.map_or_else(|| Ok(quick_png(&decode_any(file)?)), Ok)
}

/// Exif that holds only the orientation of `exif`, or nothing for an upright picture.
fn orientation_of(exif: &[u8]) -> Option<Vec<u8>> {
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
    let turned =
        Orientation::from_exif_chunk(exif).filter(|it| *it != Orientation::NoTransforms)?;
    // A big-endian header, a directory of one 16-bit entry with tag 0x112, and no next directory.
    let start = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    Some([&start[..], &[turned.to_exif()], &[0; 6]].concat())
}

fn png(file: &[u8]) -> Option<Vec<u8>> {
    let mut png = Png::from_bytes(Bytes::copy_from_slice(file)).ok()?;
    // The decoder heeds only Exif that comes before the pixels.
    let mut before = png.chunks().iter().take_while(|chunk| chunk.kind() != *b"IDAT");
    let exif = before.find(|it| it.kind() == *b"eXIf").and_then(|it| orientation_of(it.contents()));
    png.chunks_mut().retain(|chunk| PNG_CHUNKS.contains(&&chunk.kind()));
    png.set_exif(exif.map(Bytes::from));
    Some(png.encoder().bytes().into())
}

/// Gives `None` for a rotated picture, as the library writes Exif that the decoder ignores.
fn webp(file: &[u8]) -> Option<Vec<u8>> {
    let mut webp = WebP::from_bytes(Bytes::copy_from_slice(file)).ok()?;
    let exif = webp.chunk_by_id(*b"EXIF").and_then(|chunk| chunk.content().data());
    if exif.is_some_and(|exif| orientation_of(exif).is_some()) {
        return None;
    }
    webp.chunks_mut().retain(|chunk| WEBP_CHUNKS.contains(&&chunk.id()));
    webp.set_exif(None);
    Some(webp.encoder().bytes().into())
}

/// Copies a JPEG segment by segment up to its end marker. `img_parts` would keep what follows,
/// where phones put a second picture or a film with a location of its own.
fn jpeg(file: &[u8]) -> Option<Vec<u8>> {
    const END_OF_IMAGE: u8 = 0xd9;
    let (mut copy, mut rest) = (Vec::with_capacity(file.len()), file);
    loop {
        // Within a scan, 0xff is followed by 0, by a restart marker or by padding.
        let is_marker = |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd8 | 0xff);
        let (data, marked) = rest.split_at(rest.windows(2).position(is_marker)?);
        copy.extend(data);
        if marked[1] == END_OF_IMAGE {
            copy.extend(&marked[..2]);
            return Some(copy);
        }
        let length = usize::from(u16::from_be_bytes([*marked.get(2)?, *marked.get(3)?]));
        let (segment, after) = marked.split_at_checked(2 + length)?;
        match (marked[1], segment.get(4..)?) {
            (0xe1, exif @ [b'E', b'x', b'i', b'f', ..]) => {
                if let Some(exif) = orientation_of(exif) {
                    copy.extend([0xff, 0xe1, 0, exif.len() as u8 + 8]);
                    copy.extend([b"Exif\0\0", &exif[..]].concat());
                }
            }
            // JFIF, the colour profile and Adobe's colour transform bear on the pixels.
            (0xe0 | 0xee, _) | (0xe2, [b'I', b'C', b'C', ..]) => copy.extend(segment),
            (0xe1..=0xef | 0xfe, _) => {}
            _ => copy.extend(segment),
        }
        rest = after;
    }
}

/// A TIFF is all offsets, so its metadata is overwritten with zeros where it lies.
struct Tiff {
    bytes: Vec<u8>,
    is_big_endian: bool,
    /// The bytes of an offset: 4, or 8 in BigTIFF.
    width: usize,
}

impl Tiff {
    const MOST_DIRECTORIES: usize = 20_000;
    const EXIF: usize = 34665;
    const GPS: usize = 34853;
    /// The tags for a description, XMP, IPTC and Photoshop's resources.
    const METADATA: [usize; 4] = [270, 700, 33723, 34377];
    /// The size of one value of each type, by the type's number.
    const SIZES: [usize; 19] = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];

    fn blanked(file: &[u8]) -> Option<Vec<u8>> {
        let (is_big_endian, width) = match file.get(..4)? {
            b"II*\0" => (false, 4),
            b"MM\0*" => (true, 4),
            b"II+\0" => (false, 8),
            b"MM\0+" => (true, 8),
            _ => return None,
        };
        let mut tiff = Self { bytes: file.to_vec(), is_big_endian, width };
        let mut directory = tiff.number(width, width)?;
        for _ in 0..Self::MOST_DIRECTORIES {
            if directory == 0 {
                return Some(tiff.bytes);
            }
            let end = tiff.blank_directory(directory, false)?;
            directory = tiff.number(end, width)?;
        }
        None
    }

    fn number(&self, at: usize, length: usize) -> Option<usize> {
        let bytes = self.bytes.get(at..)?.get(..length)?.iter();
        let append = |number: usize, &byte: &u8| number << 8 | usize::from(byte);
        Some(if self.is_big_endian { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
    }

    /// Blanks the metadata among a directory's entries, or all of them, and gives where they end.
    fn blank_directory(&mut self, at: usize, is_all_metadata: bool) -> Option<usize> {
        let (width, count_width) = (self.width, if self.width == 8 { 8 } else { 2 });
        let mut entry = at.checked_add(count_width)?;
        for _ in 0..self.number(at, count_width)? {
            let (tag, field) = (self.number(entry, 2)?, entry + 4 + width);
            let pointer = self.number(field, width)?;
            if !is_all_metadata && [Self::EXIF, Self::GPS].contains(&tag) {
                let end = self.blank_directory(pointer, true)?;
                self.bytes.get_mut(pointer..end)?.fill(0);
            } else if is_all_metadata || Self::METADATA.contains(&tag) {
                let size = *Self::SIZES.get(self.number(entry + 2, 2)?)?;
                let length = size.checked_mul(self.number(entry + 4, width)?)?;
                let start = if length <= width { field } else { pointer };
                self.bytes.get_mut(start..)?.get_mut(..length)?.fill(0);
            }
            entry = field + width;
        }
        Some(entry)
    }
}
