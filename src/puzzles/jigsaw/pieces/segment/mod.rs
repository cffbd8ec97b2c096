//! Segments a photo, a scan or a mask into one blob of pixels per piece.

mod background;
mod foreground;
mod mending;
mod splitting;
mod surface_colour;

use background::{BLOCK, Background};
use foreground::Scene;
use image::{DynamicImage, GenericImageView, GrayImage, Luma, RgbImage};
pub(super) use splitting::Blob;

use super::{
    geometry::median,
    piece::light_of,
    raster::{Grid, Region, connected_components, shrunk},
};
use crate::puzzles::jigsaw::colour::Colour;

/// The surface is learned, and the size of the pieces guessed, with no longer a side than this.
const ROUGH_SIDE: u32 = 1100;
/// Outlines are traced with pieces of at least this many pixels a side, if the photo has them.
const WORKING_SIZE: f32 = 120.0;
const MOST_WORKING_PIXELS: f32 = 40e6;
/// What is thinner than twice this share of a piece's side is a hair.
const HAIR: f32 = 0.02;
/// A picture is a stencil if this share of it is transparent, or this share black or white.
const LEAST_TRANSPARENT: f32 = 0.03;
const LEAST_BLACK_OR_WHITE: f32 = 0.97;

/// The pieces as blobs of pixels, in a photo that is shrunk by `factor`.
pub(super) struct Segmented {
    pub blobs: Vec<Blob>,
    pub factor: usize,
    pub ground: Ground,
}

/// What the blobs stand out from.
pub(super) enum Ground {
    /// The picture says itself where the pieces are: where `shape` is white.
    Stencil {
        shape: GrayImage,
        colours: Option<RgbImage>,
    },
    Surface(Surface),
}

pub(super) struct Surface {
    pub picture: RgbImage,
    /// The side of the usual piece, in pixels of `picture`.
    pub size: f32,
    pub sharpness: GrayImage,
    /// What has the surface's own colour.
    pub bare: Grid<bool>,
    /// What is print, although it has about that colour.
    bitten: Grid<bool>,
    /// Its colour, for each block of pixels.
    colours: Grid<Colour>,
    /// For each block, the gain that corrects for uneven lighting.
    light_gain: Grid<f32>,
}

impl Segmented {
    /// Whether the background lies along most of the photo's frame, and not within something else.
    pub fn reaches_frame(&self) -> bool {
        let Ground::Surface(Surface { bare, .. }) = &self.ground else { return true };
        let across = (0..bare.width).flat_map(|x| [bare.at(x, 0), bare.at(x, bare.height - 1)]);
        let down = (0..bare.height).flat_map(|y| [bare.at(0, y), bare.at(bare.width - 1, y)]);
        across.chain(down).filter(|&is_bare| is_bare).count() > bare.width + bare.height
    }
}

impl Surface {
    fn nearest(&self, [x, y]: [isize; 2]) -> [usize; 2] {
        let within = |place: isize, count: u32| place.clamp(0, count as isize - 1) as usize;
        [within(x, self.picture.width()), within(y, self.picture.height())]
    }

    /// The colour that the bare surface would have at a pixel.
    pub fn colour(&self, at: [isize; 2]) -> Colour {
        let [x, y] = self.nearest(at);
        self.colours.at(x / BLOCK, y / BLOCK)
    }

    pub fn is_bitten(&self, at: [isize; 2]) -> bool {
        let [x, y] = self.nearest(at);
        self.bitten.at(x, y)
    }

    /// A pixel as it would be if the light were even.
    pub fn flat_fielded(&self, at: [isize; 2]) -> Colour {
        let [x, y] = self.nearest(at);
        let factor = self.light_gain.at(x / BLOCK, y / BLOCK);
        self.picture[(x as u32, y as u32)].0.map(|value| f32::from(value) * factor)
    }
}

/// Segments a photo once for each background that it may have, the likeliest first.
pub(super) fn segmentations(photo: DynamicImage) -> Box<dyn Iterator<Item = Segmented>> {
    if let Some((stencil, is_alpha)) = stencil(&photo) {
        return Box::new(std::iter::once(by_stencil(
            &stencil,
            is_alpha.then(|| photo.into_rgb8()),
        )));
    }
    let photo = photo.into_rgb8();
    let (width, height) = photo.dimensions();
    let rough_factor = width.max(height).div_ceil(ROUGH_SIDE).min(width.min(height) / 8) as usize;
    let rough = grid(&shrunk(&photo, rough_factor));
    let backgrounds = Background::candidates(&rough);
    Box::new(backgrounds.filter_map(move |it| by_surface(&photo, &rough, rough_factor, &it)))
}

/// White where there is a piece, if the picture is transparent around them or only black and white.
/// Also says which of the two it is.
fn stencil(photo: &DynamicImage) -> Option<(GrayImage, bool)> {
    let (width, height) = photo.dimensions();
    let step = (width.max(height) / 150).max(1) as usize;
    let line = |y| (0..width).step_by(step).map(move |x| photo.get_pixel(x, y).0);
    let samples: Vec<[u8; 4]> = (0..height).step_by(step).flat_map(line).collect();
    let share = |test: fn(&&[u8; 4]) -> bool| {
        samples.iter().filter(test).count() as f32 / samples.len() as f32
    };
    if share(|pixel| pixel[3] < 16) > LEAST_TRANSPARENT {
        return Some((
            GrayImage::from_fn(width, height, |x, y| Luma([photo.get_pixel(x, y)[3]])),
            true,
        ));
    } else if share(|p| p[..3].iter().all(|&v| v < 12) || p[..3].iter().all(|&v| v > 243))
        < LEAST_BLACK_OR_WHITE
    {
        return None;
    }
    let mut grey = photo.to_luma8();
    let corners = [(0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)];
    if corners.into_iter().filter(|&corner| grey[corner][0] > 127).count() > 2 {
        image::imageops::invert(&mut grey);
    }
    Some((grey, false))
}

fn working_factor(size: f32, (width, height): (u32, u32)) -> usize {
    let for_memory = (width as f32 * height as f32 / MOST_WORKING_PIXELS).sqrt().ceil();
    ((size / WORKING_SIZE).max(for_memory) as usize).clamp(1, width.min(height) as usize / 8)
}

fn by_stencil(stencil: &GrayImage, colours: Option<RgbImage>) -> Segmented {
    let mask = |grey: &GrayImage| {
        Grid::from_fn(grey.width() as usize, grey.height() as usize, |x, y| {
            grey[(x as u32, y as u32)][0] > 127
        })
    };
    let rough = working_factor(4.0 * WORKING_SIZE, stencil.dimensions());
    let size = splitting::usual_area(&connected_components(mask(&shrunk(stencil, rough))))
        .unwrap_or(0.0)
        .sqrt();
    let factor = working_factor(size * rough as f32 / 2.0, stencil.dimensions());
    let (grey, colours) =
        (shrunk(stencil, factor), colours.map(|colours| shrunk(&colours, factor)));
    // A mask may be cropped to its piece, so there the frame is no flaw and counts as outside.
    let (bare, [width, height]) =
        (mask(&grey), [grey.width(), grey.height()].map(|side| side as usize));
    let is_within = |x: usize, y: usize| (1..=width).contains(&x) && (1..=height).contains(&y);
    let framed =
        Grid::from_fn(width + 2, height + 2, |x, y| is_within(x, y) && bare.at(x - 1, y - 1));
    let mut blobs = splitting::blobs(&framed, None);
    blobs.retain(|blob| blob.area < width * height * 19 / 20);
    blobs.iter_mut().for_each(|blob| blob.origin = blob.origin.map(|place| place - 1));
    Segmented { blobs, factor, ground: Ground::Stencil { shape: grey, colours } }
}

fn grid(picture: &RgbImage) -> Grid<[u8; 3]> {
    Grid {
        width: picture.width() as usize,
        height: picture.height() as usize,
        cells: picture.as_raw().as_chunks().0.to_vec(),
    }
}

/// `background` was learned from `rough`, which is the photo shrunk by `rough_factor`.
fn by_surface(
    photo: &RgbImage,
    rough: &Grid<[u8; 3]>,
    rough_factor: usize,
    background: &Background,
) -> Option<Segmented> {
    let things = Scene::new(rough, background, 1.0).things(ROUGH_SIDE as f32 / 16.0);
    let size = splitting::usual_area(&connected_components(things))?.sqrt() * rough_factor as f32;
    let factor = working_factor(size, photo.dimensions());
    let (working, size) = (shrunk(photo, factor), size / factor as f32);
    let scene = Scene::new(&grid(&working), background, factor as f32 / rough_factor as f32);
    let bare = scene.bare();
    let colours =
        background.colour.blocks([bare.width, bare.height], factor as f32 / rough_factor as f32);
    let light = |cell: usize| {
        let (x, y) = (cell % bare.width, cell / bare.width);
        let own: f32 = working[(x as u32, y as u32)].0.map(f32::from).iter().sum();
        own / colours.at(x / BLOCK, y / BLOCK).iter().sum::<f32>().max(1.0)
    };
    let unmended = scene.things(size);
    let mut bitten = mending::bites(&unmended, &bare, &scene.sharpness, light, size);
    let mut things = unmended.like(|cell| unmended[cell] || bitten[cell]);
    for cell in mending::stripes(&things, size).iter().flat_map(Region::cells) {
        (things[cell], bitten[cell]) = (true, true);
    }
    let mut blobs =
        splitting::blobs(&splitting::opened(&things, (HAIR * size).max(1.0)), Some(&bare));
    mending::mark_rejoined(&mut blobs, unmended, size);
    let blobs = blobs.into_iter().map(|blob| mending::without_spikes(blob, size)).collect();
    let sharpness = GrayImage::from_raw(working.width(), working.height(), scene.sharpness.cells)?;
    let usual = median(colours.cells.iter().copied().map(light_of))?;
    let light_gain = colours.map(|colour| usual / light_of(colour));
    let surface = Surface { picture: working, size, sharpness, bare, bitten, colours, light_gain };
    Some(Segmented { blobs, factor, ground: Ground::Surface(surface) })
}
