//! A picture as square tiles.

use image::{RgbImage, imageops};
use rand::{Rng, RngExt, seq::SliceRandom};

use super::layout::{Frame, Layout, Oriented, PieceId, Spot, Turns};
use crate::input::InputError;

/// With its outermost ring removed, a tile still has a gradient at each edge.
pub(crate) const SMALLEST_TILE: u64 = 4;
pub(crate) const LARGEST_TILE: u64 = 4096;
const MOST_TILES: u64 = 20_000;

/// Tiles in reading order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sheet {
    pub frame: Frame,
    pub tiles: Vec<RgbImage>,
}

impl Sheet {
    /// Cuts from the top left. What is left over at the right and the bottom is dropped.
    pub fn cut(picture: &RgbImage, size: u32) -> Result<Self, InputError> {
        let (rows, columns) = (picture.height() / size, picture.width() / size);
        let count = u64::from(rows) * u64::from(columns);
        if !(2..=MOST_TILES).contains(&count) {
            return Err(InputError::new(format!(
                "{}×{} pixels make {count} tiles of {size}; a puzzle has from 2 to {MOST_TILES}",
                picture.width(),
                picture.height()
            )));
        }
        let frame = Frame { rows: rows as i32, columns: columns as i32 };
        let tile = |spot: Spot| {
            imageops::crop_imm(
                picture,
                spot.column as u32 * size,
                spot.row as u32 * size,
                size,
                size,
            )
            .to_image()
        };
        Ok(Self { frame, tiles: frame.spots().map(tile).collect() })
    }

    /// Takes apart a picture that is made of tiles and nothing else.
    pub fn of_tiles(picture: &RgbImage, size: u32) -> Result<Self, InputError> {
        let (width, height) = picture.dimensions();
        if width % size != 0 || height % size != 0 {
            return Err(InputError::new(format!(
                "{width}×{height} pixels are no whole number of {size}-pixel tiles"
            )));
        }
        Self::cut(picture, size)
    }

    /// The shuffled sheet, and the layout of its tiles that gives this one back.
    pub fn shuffled(&self, with_turns: bool, random: &mut impl Rng) -> (Self, Layout) {
        let mut spots: Vec<(Spot, &RgbImage)> = self.frame.spots().zip(&self.tiles).collect();
        spots.shuffle(random);
        let (mut tiles, mut truth) = (Vec::new(), Layout::default());
        for (piece, (spot, tile)) in (0..).map(PieceId).zip(spots) {
            let turns = Turns::new(if with_turns { random.random_range(0..4) } else { 0 });
            tiles.push(turned(tile, turns.inverse()));
            truth.0.insert(spot, Oriented { piece, turns });
        }
        (Self { frame: self.frame, tiles }, truth)
    }

    pub fn tile(&self, at: Oriented) -> RgbImage {
        turned(&self.tiles[at.piece.index()], at.turns)
    }

    /// The tiles as a complete `layout` has them.
    pub fn arranged(&self, layout: &Layout) -> Self {
        Self { frame: layout.extent(), tiles: layout.0.values().map(|&at| self.tile(at)).collect() }
    }

    pub fn without_outer_ring(&self) -> Self {
        let inner = |tile: &RgbImage| {
            imageops::crop_imm(tile, 1, 1, tile.width() - 2, tile.height() - 2).to_image()
        };
        Self { frame: self.frame, tiles: self.tiles.iter().map(inner).collect() }
    }

    pub fn picture(&self) -> RgbImage {
        let size = self.tiles[0].width();
        let mut picture =
            RgbImage::new(self.frame.columns as u32 * size, self.frame.rows as u32 * size);
        for (spot, tile) in self.frame.spots().zip(&self.tiles) {
            let [x, y] = [spot.column, spot.row].map(|place| i64::from(place) * i64::from(size));
            imageops::replace(&mut picture, tile, x, y);
        }
        picture
    }
}

fn turned(tile: &RgbImage, turns: Turns) -> RgbImage {
    match turns.count() {
        0 => tile.clone(),
        1 => imageops::rotate90(tile),
        2 => imageops::rotate180(tile),
        _ => imageops::rotate270(tile),
    }
}
