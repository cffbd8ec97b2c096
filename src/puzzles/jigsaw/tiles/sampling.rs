//! Resamples a picture to a number of pieces, under several grid offsets, to rate its difficulty.

use image::{RgbImage, imageops};

use super::resampling;
use crate::{
    input::InputError,
    puzzles::jigsaw::{layout::Frame, picture},
};

/// The side of a piece in pixels. It is small, so that most files have the detail that it asks for.
pub(crate) const TILE: u32 = 14;
/// The number of grid offsets. No two share a row or a column.
pub(crate) const GRIDS: u32 = 7;
const STEP: u32 = TILE / GRIDS;
/// With fewer pixels to a piece's side, a file lacks detail that the blur would leave, and rates too easy.
const FEWEST_PIXELS: u32 = 10;
const FEWEST_PIECES: usize = 4;
/// The blur's deviation in pixels. It removes the detail in which small and large files differ.
const BLUR: f32 = 1.3;

pub(crate) struct Sampling {
    /// The scaled picture, which is larger than the frame by the greatest offset.
    scaled: RgbImage,
}

impl Sampling {
    pub fn new(picture: &RgbImage, pieces: usize) -> Result<Self, InputError> {
        let frame = |pieces| Frame::of_about(pieces, picture.dimensions());
        let has_detail = |pieces: &usize| {
            let Frame { rows, columns } = frame(*pieces);
            let (width, height) = picture.dimensions();
            columns as u32 * FEWEST_PIXELS <= width && rows as u32 * FEWEST_PIXELS <= height
        };
        if !has_detail(&pieces) {
            let (width, height) = picture.dimensions();
            let enough = match (FEWEST_PIECES..pieces).rev().find(has_detail) {
                Some(most) => format!("it would do for {most}"),
                None => "it is too small for any puzzle".into(),
            };
            return Err(InputError::new(format!(
                "{width}×{height} pixels are too few to rate {pieces} pieces, which need {FEWEST_PIXELS} pixels a side each; {enough}"
            )));
        }
        let Frame { rows, columns } = frame(pieces);
        let [width, height] = [columns, rows].map(|count| (count as u32 + 1) * TILE - STEP);
        picture::check_size(width, height)?;
        let scaled = resampling::resize(picture, width, height);
        Ok(Self { scaled: resampling::blur(&scaled, BLUR) })
    }

    /// What the grid of this number covers. Grid 0 is in the middle.
    pub fn under_grid(&self, grid: u32) -> RgbImage {
        let [left, top] = [grid, 3 * grid].map(|steps| (steps + GRIDS / 2) % GRIDS * STEP);
        let whole_tiles = |length: u32| length / TILE * TILE;
        let (width, height) = self.scaled.dimensions();
        imageops::crop_imm(&self.scaled, left, top, whole_tiles(width), whole_tiles(height))
            .to_image()
    }
}
