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
fn a_damaged_tiff_is_read_or_refused() {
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

/// A TIFF of 40 by 24 pixels with 8 bits a sample, whose strips or tiles are `chunks`.
fn tiff_of(chunks: &[Vec<u8>], tags: &[(Tag, u16)]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new(&mut bytes).unwrap();
    let mut page = file.image_directory().unwrap();
    let starts = Vec::from_iter(chunks.iter().map(|it| page.write_data(&it[..]).unwrap() as u32));
    let lengths = Vec::from_iter(chunks.iter().map(|it| it.len() as u32));
    let [starts_tag, lengths_tag] = match tags.iter().any(|(tag, _)| *tag == Tag::TileWidth) {
        true => [Tag::TileOffsets, Tag::TileByteCounts],
        false => [Tag::StripOffsets, Tag::StripByteCounts],
    };
    page.write_tag(starts_tag, &starts[..]).unwrap();
    page.write_tag(lengths_tag, &lengths[..]).unwrap();
    let usual = [
        (Tag::ImageWidth, 40),
        (Tag::ImageLength, 24),
        (Tag::BitsPerSample, 8),
        (Tag::PhotometricInterpretation, 2),
    ];
    for &(tag, value) in usual.iter().chain(tags) {
        page.write_tag(tag, value).unwrap();
    }
    page.finish().unwrap();
    bytes.into_inner()
}

#[test]
fn a_spare_channel_is_dropped_and_leaves_the_pixels_as_they_are() {
    let samples = Vec::from_iter(stripes().pixels().flat_map(|&Rgb([r, g, b])| [r, g, b, r ^ g]));
    let difference = |at: usize| match at % (4 * 40) {
        0..4 => samples[at],
        _ => samples[at].wrapping_sub(samples[at - 4]),
    };
    let differences = Vec::from_iter((0..samples.len()).map(difference));
    for (predictor, strip) in [(1, samples.clone()), (2, differences)] {
        let tags = [(Tag::SamplesPerPixel, 4), (Tag::ExtraSamples, 0), (Tag::Predictor, predictor)];
        assert_eq!(decode_any(&tiff_of(&[strip], &tags)), Ok(stripes().into()));
    }
}

#[test]
fn premultiplied_colours_are_restored() {
    let tags = [(Tag::SamplesPerPixel, 4), (Tag::ExtraSamples, 1)];
    let file = tiff_of(&[[40, 20, 0, 51].repeat(40 * 24)], &tags);
    assert_eq!(decode_any(&file).unwrap().into_rgba8()[(0, 0)].0, [200, 100, 0, 51]);
}

#[test]
fn a_tiff_that_the_decoder_would_garble_is_refused() {
    let spare_ink = [
        (Tag::PhotometricInterpretation, 5),
        (Tag::SamplesPerPixel, 5),
        (Tag::ExtraSamples, 0),
        (Tag::Predictor, 2),
    ];
    for tags in [&spare_ink[..], &[(Tag::SamplesPerPixel, 3), (Tag::FillOrder, 2)]] {
        let error = decode(&tiff_of(&[vec![1; 5 * 40 * 24]], tags)).unwrap_err();
        assert!(error.cause().contains("is not read"), "{error}");
    }
}

#[test]
fn a_big_tiff_is_read() {
    let mut bytes = Cursor::new(Vec::new());
    let mut file = TiffEncoder::new_big(&mut bytes).unwrap();
    file.write_image::<colortype::RGB8>(40, 24, &stripes()).unwrap();
    assert_eq!(decode(bytes.get_ref()), Ok(stripes()));
}

#[test]
fn the_profile_of_a_small_tiff_is_applied_and_one_for_cmyk_is_refused() {
    fn saved<C: colortype::ColorType<Inner = u8>>(pixel: &[u8], profile: &[u8]) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        let mut file = TiffEncoder::new(&mut bytes).unwrap();
        let mut page = file.new_image::<C>(1, 1).unwrap();
        page.encoder().write_tag(Tag::IccProfile, profile).unwrap();
        page.write_data(pixel).unwrap();
        bytes.into_inner()
    }
    let mut profile = ColorProfile::new_display_p3().encode().unwrap();
    assert_eq!(
        decode(&saved::<colortype::RGB8>(&[234, 51, 35], &profile)).unwrap()[(0, 0)][0],
        255
    );
    profile[16..20].copy_from_slice(b"CMYK");
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_icc_profile(profile.clone()).unwrap();
    stripes().write_with_encoder(encoder).unwrap();
    for file in [saved::<colortype::CMYK8>(&[0, 255, 255, 0], &profile), jpeg] {
        assert!(decode(&file).unwrap_err().cause().contains("CMYK profile"));
    }
}

#[test]
fn fuzzing_pictures() {
    use image::ImageFormat::{Bmp, Jpeg, Png, Tiff, WebP};
    let picture =
        image::RgbImage::from_fn(9, 7, |x, y| image::Rgb([20 * x as u8, 30 * y as u8, 99]));
    let samples = [Png, Jpeg, Tiff, WebP, Bmp].map(|format| {
        let mut file = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut file, format).unwrap();
        file.into_inner()
    });
    crate::fuzzing::fuzz(&samples, |bytes| {
        drop(super::decode(bytes));
        drop(super::location::without_location(bytes));
    });
}
