use std::io::Cursor;

use image::{
    ImageEncoder, Rgb, RgbImage,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};
use moxcms::ColorProfile;
use tiff::{
    encoder::{Rational, TiffEncoder, colortype},
    tags::Tag,
};

use super::*;

fn stripes() -> RgbImage {
    RgbImage::from_fn(40, 24, |x, y| Rgb([(6 * x) as u8, (10 * y) as u8, 90]))
}

fn jpeg(picture: &RgbImage, exif: Vec<u8>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(exif).unwrap();
    picture.write_with_encoder(encoder).unwrap();
    bytes
}

fn assert_near(pixel: Rgb<u8>, wanted: [u8; 3]) {
    assert!(
        pixel.0.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2),
        "{pixel:?} for {wanted:?}"
    );
}

#[test]
fn a_jpeg_may_have_a_video_after_it_but_may_not_end_early() {
    let with_thumbnail = jpeg(&stripes(), jpeg(&RgbImage::new(8, 8), Vec::new()));
    let motion = [&with_thumbnail[..], b"\0\0\0\x18ftypmp42\xff\xd9 \xff\xda frames"].concat();
    assert_eq!(decode(&motion).unwrap(), decode(&with_thumbnail).unwrap());
    for length in (2..with_thumbnail.len()).step_by(7) {
        assert!(
            decode(&with_thumbnail[..length]).unwrap_err().cause().contains("ends in the middle")
        );
    }
}

#[test]
fn a_profile_is_applied_unless_it_is_srgb_or_damaged() {
    let saved = |picture: &RgbImage, profile: Vec<u8>| {
        let mut bytes = Vec::new();
        let mut encoder = PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(profile).unwrap();
        picture.write_with_encoder(encoder).unwrap();
        decode(&bytes).unwrap()
    };
    // The red of sRGB is (0.9175, 0.2003, 0.1386) in Display P3.
    let red = RgbImage::from_pixel(1, 1, Rgb([234, 51, 35]));
    let seen = saved(&red, ColorProfile::new_display_p3().encode().unwrap())[(0, 0)];
    assert!(seen[0] == 255 && seen[1] < 8 && seen[2] < 8, "{seen:?}");
    for profile in [ColorProfile::new_srgb().encode().unwrap(), b"no profile".to_vec()] {
        assert_eq!(saved(&stripes(), profile), stripes());
    }
}

/// Pages in RGB, with a palette, and in YCbCr of the range of video; and a thumbnail among them.
fn pages() -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    file.write_image::<colortype::RGB8>(40, 24, &stripes()).unwrap();

    let mut thumbnail = file.new_image::<colortype::Gray8>(1, 1).unwrap();
    thumbnail.encoder().write_tag(Tag::NewSubfileType, 1_u32).unwrap();
    thumbnail.write_data(&[0]).unwrap();

    let mut indexed = file.new_image::<colortype::Gray8>(2, 1).unwrap();
    let palette = Vec::from_iter((0..3 * 256_u16).map(|n| 257 * (n % 256 / (1 + n / 256))));
    indexed.encoder().write_tag(Tag::PhotometricInterpretation, 3_u16).unwrap();
    indexed.encoder().write_tag(Tag::ColorMap, &palette[..]).unwrap();
    indexed.write_data(&[0, 240]).unwrap();

    let mut video = file.new_image::<colortype::YCbCr8>(2, 1).unwrap();
    let levels = [16, 235, 128, 240, 128, 240].map(|n| Rational { n, d: 1 });
    video.encoder().write_tag(Tag::Unknown(532), &levels[..]).unwrap();
    video.write_data(&[235, 128, 128, 81, 90, 240]).unwrap();
    bytes.into_inner()
}

#[test]
fn every_page_of_a_tiff_is_read_in_its_own_colours() {
    let file = pages();
    let page = |number| decode_page(&file, number).unwrap().into_rgb8();
    assert_eq!((count_pages(Cursor::new(&file)), page(0)), (Ok(3), stripes()));
    assert_eq!(page(1).into_raw(), [0, 0, 0, 240, 120, 80]);
    assert_near(page(2)[(0, 0)], [255, 255, 255]);
    assert_near(page(2)[(1, 0)], [255, 0, 0]);
    assert!(decode(&file).unwrap_err().cause().contains("3 pages"));
}

#[test]
fn no_damaged_byte_of_a_tiff_makes_the_reader_panic() {
    let (file, mut refused) = (pages(), 0);
    for (place, value) in (0..file.len()).flat_map(|place| [(place, 0), (place, 4)]) {
        let mut damaged = file.clone();
        damaged[place] = value;
        refused += (1..3).filter(|&page| decode_page(&damaged, page).is_err()).count();
    }
    assert!(refused > 0);
}

#[test]
fn heic_is_known_by_its_contents() {
    assert!(decode(b"\0\0\0\x18ftypheic\0\0\0\0").unwrap_err().cause().contains("heif-convert"));
}
