//! A piece as it was found in a photo.

use image::{ImageBuffer, Pixel, RgbImage};

use super::{geometry::Point, raster::bilinear};
use crate::puzzles::jigsaw::colour::Colour;

/// Why an outline may be wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flaw {
    CutOff,
    Parted,
    Large,
    Rejoined,
}

impl Flaw {
    pub fn name(self) -> &'static str {
        match self {
            Self::CutOff => "cut-off",
            Self::Parted => "touching",
            Self::Large => "large",
            Self::Rejoined => "rejoined",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::CutOff => "is cut off by the frame",
            Self::Parted => "touches something, and was parted from it",
            Self::Large => "is large, and may be pieces that touch",
            Self::Rejoined => "was put together across a gap, and may be two pieces",
        }
    }
}

/// Which of a piece's two outlines is matched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tracing {
    Face,
    Silhouette,
}

/// The pixels around a piece, from the photo shrunk by `factor`.
#[derive(Debug, Clone)]
pub(super) struct Cutout {
    pub picture: RgbImage,
    pub origin: Point,
    pub factor: f32,
    /// The colour of the surface there, if the piece lies on one.
    pub surface: Option<Colour>,
}

/// A background darker than this, from 0 to 255, is too noisy to measure the lighting by.
const DARKEST_USABLE: f32 = 90.0;

/// How bright the light is where the surface has this colour, up to a factor.
pub(super) fn light_of(surface: Colour) -> f32 {
    surface.into_iter().fold(DARKEST_USABLE, f32::max)
}

/// Places and lengths are in pixels of the photo, from its top left corner.
#[derive(Debug, Clone)]
pub(crate) struct Piece {
    pub photo: usize,
    pub centre: Point,
    pub area: f32,
    /// The outline of its printed face.
    pub outline: Vec<Point>,
    /// The outline with any visible side wall. Where none is visible, it is the more exact one.
    pub(super) silhouette: Option<Vec<Point>>,
    /// Its pixels, unless it came from a black and white mask.
    pub(super) cutout: Option<Cutout>,
    pub flaw: Option<Flaw>,
}

impl Piece {
    /// The side of a square of the same area.
    pub fn size(&self) -> f32 {
        self.area.sqrt()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.flaw != Some(Flaw::CutOff)
    }

    pub(super) fn may_be_two(&self) -> bool {
        matches!(self.flaw, Some(Flaw::Large | Flaw::Rejoined))
    }

    pub(super) fn traced(&self, tracing: Tracing) -> &[Point] {
        self.silhouette.as_ref().filter(|_| tracing == Tracing::Silhouette).unwrap_or(&self.outline)
    }

    pub(super) fn colour(&self, at: Point) -> Colour {
        const CARDBOARD: Colour = [205.0, 195.0, 170.0];
        let within = |cut: &Cutout| colour_at(&cut.picture, at * (1.0 / cut.factor) - cut.origin);
        self.cutout.as_ref().map_or(CARDBOARD, within)
    }
}

/// The colour at any point, by [`bilinear`] interpolation.
#[inline]
pub(super) fn colour_at<P: Pixel<Subpixel = u8>>(
    picture: &ImageBuffer<P, Vec<u8>>,
    at: Point,
) -> Colour {
    let size = [picture.width() as usize, picture.height() as usize];
    bilinear(size, [at.x, at.y], |x, y| {
        picture.get_pixel(x as u32, y as u32).to_rgb().0.map(f32::from)
    })
}
