//! The ways in which a picture can be posed as a jigsaw.

use super::{
    pieces::{EVIDENCE, MATCHING},
    tiles::sheet::{LARGEST_TILE, MOST_TILES, SMALLEST_TILE},
    vision::Vision,
};
use crate::{
    puzzles::{Metrics, Setup},
    search::{ParamSpec, Params},
};

pub(crate) const CUT: ParamSpec = ParamSpec::word(
    "cut",
    &["tiles", "regular", "irregular"],
    "square tiles, or interlocking pieces scattered in a synthetic photo",
);
pub(crate) const TILE: ParamSpec =
    ParamSpec::integer("tile", 28, [SMALLEST_TILE, LARGEST_TILE], "the side of a tile, in pixels");
pub(crate) const PIECES: ParamSpec = ParamSpec::integer(
    "pieces",
    0,
    [0, MOST_TILES],
    "scale the picture to about this many pieces; with 0, tiles keep its size and a cut has 24",
);
pub(crate) const ROTATIONS: ParamSpec =
    ParamSpec::switch("rotations", false, "tiles are turned as well as shuffled");
pub(crate) const FRAME: ParamSpec =
    ParamSpec::word("frame", &["known", "unknown"], "whether the sheet has the picture's shape");
pub(crate) const MISSING: ParamSpec =
    ParamSpec::integer("missing", 0, [0, 50], "the per cent of the pieces that are taken away");
pub(crate) const NOISE: ParamSpec =
    ParamSpec::integer("noise", 0, [0, 100], "the standard deviation of noise, in 255ths");
pub(crate) const WEAR: ParamSpec =
    ParamSpec::integer("wear", 0, [0, 8], "the pixels worn off each edge");
pub(crate) const JPEG: ParamSpec =
    ParamSpec::integer("jpeg", 0, [0, 100], "the JPEG quality that the picture went through, or 0");
pub(crate) const SKEW: ParamSpec = ParamSpec::integer(
    "skew",
    0,
    [0, 30],
    "the tilt of the camera for a synthetic photo, in degrees",
);
pub(crate) const VISION: ParamSpec =
    ParamSpec::word("vision", &Vision::NAMES, "how the picture is seen");

pub(super) const ALL: &[ParamSpec] =
    &[CUT, TILE, PIECES, ROTATIONS, FRAME, MISSING, NOISE, WEAR, JPEG, SKEW, VISION];

/// What a variant or a parameter does nothing to.
pub(super) fn idle_for(name: &str, setup: &Setup) -> Option<&'static str> {
    let is_among = |specs: &[ParamSpec]| specs.iter().any(|spec| spec.name == name);
    if setup.is_folder {
        (is_among(ALL) && name != VISION.name).then_some("to a folder of photos")
    } else if Variant::new(setup.variant).cut == Cut::Tiles {
        is_among(&[SKEW, EVIDENCE, MATCHING]).then_some("to square tiles")
    } else {
        is_among(&[TILE, ROTATIONS, FRAME]).then_some("to shaped pieces")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cut {
    Tiles,
    Regular,
    Irregular,
}

#[derive(Debug, Clone)]
pub(crate) struct Variant {
    pub cut: Cut,
    pub tile: u32,
    pub pieces: Option<usize>,
    pub with_turns: bool,
    pub frame_known: bool,
    pub missing_percent: usize,
    pub noise: f32,
    pub wear: u32,
    pub jpeg_quality: Option<u8>,
    pub skew_degrees: f32,
    pub vision: Vision,
    /// The settings that were chosen and that a chart can have on an axis. A default is left out, so
    /// that a sweep of one setting does not blur the chart of another.
    pub swept: Metrics,
}

impl Variant {
    pub fn new(params: &Params) -> Self {
        let axis = |(name, value): (&str, &str)| {
            let metric = match name {
                "pieces" => "pieces_asked",
                "jpeg" if value != "0" => "jpeg_quality",
                "skew" if params.get::<String>(&CUT) != "tiles" => name,
                "noise" | "wear" | "missing" => name,
                _ => return None,
            };
            Some((metric.to_owned(), value.parse().ok()?))
        };
        Self {
            cut: match params.get::<String>(&CUT).as_str() {
                "regular" => Cut::Regular,
                "irregular" => Cut::Irregular,
                _ => Cut::Tiles,
            },
            tile: params.get(&TILE),
            pieces: Some(params.get(&PIECES)).filter(|&pieces| pieces > 0),
            with_turns: params.get(&ROTATIONS),
            frame_known: params.get::<String>(&FRAME) == "known",
            missing_percent: params.get(&MISSING),
            noise: params.get(&NOISE),
            wear: params.get(&WEAR),
            jpeg_quality: Some(params.get(&JPEG)).filter(|&quality| quality > 0),
            skew_degrees: params.get(&SKEW),
            vision: params.get(&VISION),
            swept: params.iter().filter_map(axis).collect(),
        }
    }

    /// The side of a tile in the sheet.
    pub fn worn_tile(&self) -> u32 {
        self.tile.saturating_sub(2 * self.wear)
    }
}
