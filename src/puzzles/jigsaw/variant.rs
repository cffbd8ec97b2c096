//! The ways in which a picture can be posed as a jigsaw.

use super::{
    tiles::{
        sampling,
        sheet::{LARGEST_TILE, MOST_TILES, SMALLEST_TILE},
    },
    vision::Vision,
};
use crate::{
    catalog::{Params, Settings},
    domain::{Metrics, Setup},
};

crate::settings! {
    pub(crate) struct Variant {
        /// square tiles, or interlocking pieces scattered in a synthetic photo
        pub cut: Cut = Cut::Tiles;
        /// the side of a tile, in pixels
        pub tile: u32 = 28, within SMALLEST_TILE as u32..=LARGEST_TILE as u32;
        /// scale the picture to about this many pieces; with 0, tiles keep its size and a cut has 24
        pub pieces: usize = 0, within 0..=MOST_TILES as usize;
        /// cut `pieces` as `jigsaw difficulty --pieces` does, under one of its 7 grids for each seed
        pub sampled: bool = false;
        /// tiles are turned as well as shuffled
        pub rotations: bool = false;
        /// whether the sheet has the picture's shape
        pub frame: FrameKnowledge = FrameKnowledge::Known;
        /// the percentage of the pieces that are taken away
        pub missing: usize = 0, within 0..=50;
        /// the standard deviation of noise, in 255ths
        pub noise: u8 = 0, within 0..=100;
        /// the pixels worn off each edge
        pub wear: u32 = 0, within 0..=8;
        /// the JPEG quality that the picture went through, or 0
        pub jpeg: u8 = 0, within 0..=100;
        /// the tilt of the camera for a synthetic photo, in degrees
        pub skew: u8 = 0, within 0..=30;
        /// how the picture is seen
        pub vision: Vision = Vision::Colour;
    }
}

crate::choice! {
    pub(crate) enum Cut {
        Tiles = "tiles",
        Regular = "regular",
        Irregular = "irregular",
    }
}

crate::choice! {
    pub(crate) enum FrameKnowledge {
        Known = "known",
        Unknown = "unknown",
    }
}

impl Variant {
    /// A sampled picture has tiles of a fixed size.
    pub fn of(params: &Params) -> Self {
        let variant = Self::from_params(params);
        if variant.sampled { Self { tile: sampling::TILE, ..variant } } else { variant }
    }

    pub fn pieces_asked(&self) -> Option<usize> {
        (self.pieces > 0).then_some(self.pieces)
    }

    pub fn jpeg_quality(&self) -> Option<u8> {
        (self.jpeg > 0).then_some(self.jpeg)
    }

    /// The side of a tile in the sheet.
    pub fn worn_tile(&self) -> u32 {
        self.tile.saturating_sub(2 * self.wear)
    }
}

/// The settings that were chosen and that a chart can have on an axis. A default is left out, so
/// that a sweep of one setting does not blur the chart of another.
pub(super) fn swept(chosen: &Params) -> Metrics {
    let variant = Variant::from_params(chosen);
    let axis = |(name, _)| {
        let (metric, value) = match name {
            "pieces" => ("pieces_asked", variant.pieces as f64),
            "jpeg" => ("jpeg_quality", variant.jpeg_quality()?.into()),
            "skew" if variant.cut != Cut::Tiles => (name, variant.skew.into()),
            "noise" => (name, variant.noise.into()),
            "wear" => (name, variant.wear.into()),
            "missing" => (name, variant.missing as f64),
            _ => return None,
        };
        Some((metric.to_owned(), value))
    };
    chosen.iter().filter_map(axis).collect()
}

/// The kind of instance on which this setting has no effect, if the set-up is of that kind.
pub(super) fn ignored_by(name: &str, setup: &Setup) -> Option<&'static str> {
    if setup.is_folder {
        (!matches!(name, "vision" | "evidence" | "matching")).then_some("to a folder of photos")
    } else if name == "tile" && Variant::from_params(setup.variant).sampled {
        Some("to a sampled picture")
    } else if Variant::from_params(setup.variant).cut == Cut::Tiles {
        matches!(name, "skew" | "evidence" | "matching").then_some("to square tiles")
    } else {
        matches!(name, "tile" | "sampled" | "rotations" | "frame").then_some("to shaped pieces")
    }
}
