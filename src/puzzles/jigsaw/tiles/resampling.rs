//! Scaling and blurring with the same bits on every system.
//!
//! The filters of `image` take their weights from the system's `sin` and `exp`, which differ in the
//! last bit. These take them from `libm`.

use std::f32::consts::PI;

use image::RgbImage;

/// Both filters reach this many pixels to each side.
const RADIUS: f32 = 3.0;

/// The source pixels that make one pixel along an axis, with weights that add up to 1.
type Taps = Vec<(usize, f32)>;

/// Resizes with the Lanczos filter.
pub(super) fn resize(picture: &RgbImage, width: u32, height: u32) -> RgbImage {
    filter(picture, &lanczos(picture.width(), width), &lanczos(picture.height(), height))
}

/// Blurs with a Gaussian filter whose standard deviation is `sigma` pixels.
pub(super) fn blur(picture: &RgbImage, sigma: f32) -> RgbImage {
    filter(picture, &gaussian(picture.width(), sigma), &gaussian(picture.height(), sigma))
}

fn lanczos(from: u32, to: u32) -> Vec<Taps> {
    let sinc = |x: f32| if x == 0.0 { 1.0 } else { libm::sinf(x * PI) / (x * PI) };
    let kernel = |x: f32| if x.abs() < RADIUS { sinc(x) * sinc(x / RADIUS) } else { 0.0 };
    let ratio = from as f32 / to as f32;
    let scale = ratio.max(1.0);
    let taps = |pixel: u32| {
        let centre = (pixel as f32 + 0.5) * ratio;
        let first = ((centre - RADIUS * scale) as usize).min(from as usize - 1);
        let end = ((centre + RADIUS * scale).ceil() as usize).clamp(first + 1, from as usize);
        normalised((first..end).map(|at| (at, kernel((at as f32 - (centre - 0.5)) / scale))))
    };
    (0..to).map(taps).collect()
}

/// Past the edge, the outermost pixel is repeated.
fn gaussian(length: u32, sigma: f32) -> Vec<Taps> {
    let tap = |pixel: usize, offset: isize| {
        let x = offset as f32 / sigma;
        (pixel.saturating_add_signed(offset).min(length as usize - 1), libm::expf(-0.5 * x * x))
    };
    let offsets = -RADIUS as isize..=RADIUS as isize;
    let taps = |pixel| normalised(offsets.clone().map(|offset| tap(pixel, offset)));
    (0..length as usize).map(taps).collect()
}

fn normalised(taps: impl Iterator<Item = (usize, f32)>) -> Taps {
    let taps: Taps = taps.collect();
    let total: f32 = taps.iter().map(|(_, weight)| weight).sum();
    taps.into_iter().map(|(at, weight)| (at, weight / total)).collect()
}

fn filter(picture: &RgbImage, columns: &[Taps], rows: &[Taps]) -> RgbImage {
    let stride = 3 * picture.width() as usize;
    let mut filtered = RgbImage::new(columns.len() as u32, rows.len() as u32);
    let mut mixed = vec![0.0_f32; stride];
    for (row, taps) in filtered.rows_mut().zip(rows) {
        mixed.fill(0.0);
        for &(y, weight) in taps {
            for (sum, &value) in mixed.iter_mut().zip(&picture.as_raw()[y * stride..]) {
                *sum += f32::from(value) * weight;
            }
        }
        for (pixel, taps) in row.zip(columns) {
            pixel.0 = [0, 1, 2].map(|channel| {
                let terms = taps.iter().map(|&(x, weight)| mixed[3 * x + channel] * weight);
                terms.sum::<f32>().round() as u8
            });
        }
    }
    filtered
}

#[cfg(test)]
mod tests {
    use image::imageops;

    use super::*;

    fn pattern() -> RgbImage {
        RgbImage::from_fn(53, 31, |x, y| [x * x * 7 + y, x * y, 9 * y].map(|n| n as u8).into())
    }

    #[test]
    fn the_filters_are_the_usual_ones() {
        let assert_near = |ours: RgbImage, usual: RgbImage| {
            assert_eq!(ours.dimensions(), usual.dimensions());
            assert!(ours.iter().zip(usual.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
        };
        for (width, height) in [(20, 12), (53, 31), (90, 7), (1, 1)] {
            let usual = imageops::resize(&pattern(), width, height, imageops::Lanczos3);
            assert_near(resize(&pattern(), width, height), usual);
        }
        assert_near(blur(&pattern(), 1.3), imageops::blur(&pattern(), 1.3));
    }

    #[test]
    fn the_weights_and_pixels_have_the_same_bits_on_every_system() {
        let hash = |hash: u32, value: u32| hash.wrapping_mul(31).wrapping_add(value);
        let taps = [lanczos(531, 200), lanczos(31, 90), gaussian(9, 1.3)].concat().concat();
        let weights = taps.iter().map(|(_, weight)| weight.to_bits()).fold(0, hash);
        let picture = blur(&resize(&pattern(), 40, 68), 1.3);
        let pixels = picture.iter().map(|&value| value.into()).fold(0, hash);
        assert_eq!([weights, pixels], [1_805_921_566, 3_324_534_682]);
    }
}
