//! Cuts a picture into square tiles, shuffles them, and draws them in a layout.

use image::{DynamicImage, GenericImageView, Rgb, RgbImage, RgbaImage, imageops};
use rand::{Rng, RngExt, seq::SliceRandom};

use crate::{
    input::InputError,
    puzzles::jigsaw::{
        colour::Colour,
        layout::{Frame, Layout, Oriented, PieceId, SideId, Spot, Turns},
    },
};

/// The smallest side that leaves a gradient at each edge once the outermost ring is removed.
pub(crate) const SMALLEST_TILE: u64 = 4;
pub(crate) const LARGEST_TILE: u64 = 4096;
pub(crate) const MOST_TILES: u64 = 25_000;

/// Tiles in reading order. If there are fewer than the frame holds, its last cells are empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Sheet {
    pub frame: Frame,
    pub tiles: Vec<RgbImage>,
}

fn corner(spot: Spot, size: u32) -> (u32, u32) {
    (spot.column as u32 * size, spot.row as u32 * size)
}

fn square(picture: &RgbImage, (left, top): (u32, u32), size: u32) -> RgbImage {
    let start = |y: u32| 3 * ((top + y) as usize * picture.width() as usize + left as usize);
    let lines: Vec<&[u8]> =
        (0..size).map(|y| &picture.as_raw()[start(y)..][..3 * size as usize]).collect();
    RgbImage::from_raw(size, size, lines.concat()).expect("the lines make a square")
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
        let tiles = frame.spots().map(|spot| square(picture, corner(spot, size), size));
        Ok(Self { frame, tiles: tiles.collect() })
    }

    /// Takes apart a picture that is made of tiles and nothing else. A cell that is wholly transparent
    /// holds no tile. Also gives the number of each tile's cell.
    pub fn of_tiles(picture: DynamicImage, size: u32) -> Result<(Self, Vec<usize>), InputError> {
        let (width, height) = picture.dimensions();
        if size == 0 || width % size != 0 || height % size != 0 {
            return Err(InputError::new(format!(
                "{width}×{height} pixels are no whole number of {size}-pixel tiles"
            )));
        }
        let alpha = picture.color().has_alpha().then(|| picture.to_rgba8());
        let Self { frame, tiles } = Self::cut(&picture.into_rgb8(), size)?;
        let is_empty = |spot: Spot| {
            let (left, top) = corner(spot, size);
            alpha
                .as_ref()
                .is_some_and(|all| all.view(left, top, size, size).pixels().all(|p| p.2[3] == 0))
        };
        let filled = frame.spots().zip(tiles).enumerate().filter(|(_, (spot, _))| !is_empty(*spot));
        let (cells, tiles): (Vec<usize>, Vec<RgbImage>) =
            filled.map(|(n, (_, tile))| (n, tile)).unzip();
        if tiles.len() < 2 {
            return Err(InputError::new("fewer than 2 tiles are not transparent"));
        }
        Ok((Self { frame, tiles }, cells))
    }

    pub fn tile_size(&self) -> u32 {
        self.tiles[0].width()
    }

    /// A shuffled sheet of `kept` of the tiles, and the layout that puts them back.
    pub fn shuffled(&self, kept: usize, with_turns: bool, random: &mut impl Rng) -> (Self, Layout) {
        let mut spots: Vec<(Spot, &RgbImage)> = self.frame.spots().zip(&self.tiles).collect();
        spots.shuffle(random);
        let (mut tiles, mut truth) = (Vec::new(), Layout::default());
        for (piece, (spot, tile)) in (0..).map(PieceId).zip(spots).take(kept) {
            let turns = Turns::new(if with_turns { random.random_range(0..4) } else { 0 });
            tiles.push(turned(tile, turns.inverse()));
            truth.0.insert(spot, Oriented { piece, turns });
        }
        (Self { frame: self.frame, tiles }, truth)
    }

    pub fn tile(&self, at: Oriented) -> RgbImage {
        turned(&self.tiles[at.piece.index()], at.turns)
    }

    pub fn worn(&self, pixels: u32) -> Self {
        let inner = |tile| square(tile, (pixels, pixels), self.tile_size() - 2 * pixels);
        Self { frame: self.frame, tiles: self.tiles.iter().map(inner).collect() }
    }

    /// The pixels `depth` in from a side, clockwise around the tile.
    pub fn line(&self, side: SideId, depth: usize) -> Vec<Colour> {
        let (pixels, _) = self.tiles[side.piece().index()].as_raw().as_chunks::<3>();
        let (size, depth) = (self.tile_size() as isize, depth as isize);
        let last = size - 1;
        let (first, step) = match side.side().count() {
            0 => (depth * size, 1),
            1 => (last - depth, size),
            2 => ((last - depth) * size + last, -1),
            _ => (last * size + depth, -size),
        };
        (0..size).map(|along| pixels[(first + along * step) as usize].map(f32::from)).collect()
    }

    /// The sheet itself, with its empty cells transparent.
    pub fn picture(&self) -> DynamicImage {
        let size = self.tile_size();
        let upright = (0..self.tiles.len() as u32).map(|n| PieceId(n).upright());
        let drawn = DynamicImage::from(
            self.draw(&Layout(self.frame.spots().zip(upright).collect()), self.frame),
        );
        if self.tiles.len() == self.frame.area() {
            return drawn;
        }
        let mut clear = drawn.into_rgba8();
        for (left, top) in self.frame.spots().skip(self.tiles.len()).map(|spot| corner(spot, size))
        {
            imageops::replace(&mut clear, &RgbaImage::new(size, size), left.into(), top.into());
        }
        clear.into()
    }

    /// The tiles as `layout` has them, from row and column 0, on grey.
    pub fn draw(&self, layout: &Layout, frame: Frame) -> RgbImage {
        let size = self.tile_size();
        let (width, height) = corner(Spot { row: frame.rows, column: frame.columns }, size);
        let mut picture = RgbImage::from_pixel(width, height, Rgb([128; 3]));
        for (&spot, &at) in &layout.0 {
            let (left, top) = corner(spot, size);
            imageops::replace(&mut picture, &self.tile(at), left.into(), top.into());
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
