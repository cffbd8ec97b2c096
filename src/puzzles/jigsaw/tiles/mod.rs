//! Jigsaws of square tiles, as the research literature has them.

pub(crate) mod marking;
mod resampling;
pub(crate) mod sampling;
mod score;
pub(crate) mod sheet;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use image::{RgbImage, imageops};
use sheet::{SMALLEST_TILE, Sheet};

use super::{
    costs::{Costs, Dissimilarity},
    damage,
    difficulty::{Candidate, Difficulty, Game, starting_spots},
    layout::{Frame, Layout, Oriented, PieceId, Spot, Turns},
    measures::{Mahalanobis, Pooling, SidePixels},
    method::Method,
    picture,
    variant::{FrameKnowledge, Variant},
};
use crate::{
    domain::{Attempt, Illustration, Metrics, Posed, Verified},
    input::InputError,
    search::{Budget, Status, Stop, seeded},
};

/// What a solver is told besides the tiles.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rules {
    pub frame: Option<Frame>,
    pub with_turns: bool,
}

impl Rules {
    /// Reads a complete and legal placement.
    pub fn read_answer(self, sheet: &Sheet, answer: &str) -> Result<Layout, String> {
        let (layout, pieces) =
            (Layout::read(answer, sheet.tiles.len(), self.with_turns)?, sheet.tiles.len());
        match self.frame {
            _ if layout.0.len() < pieces => {
                Err(format!("only {} of {pieces} pieces are placed", layout.0.len()))
            }
            Some(frame) if !frame.holds(layout.extent(), self.with_turns) => {
                Err(format!("the pieces do not form {} rows of {}", frame.rows, frame.columns))
            }
            None if layout.parts(|_| true).len() > 1 => {
                Err("the pieces do not hold together".into())
            }
            _ => Ok(layout.turned(Turns::NONE)),
        }
    }
}

/// Refuses a truth without joins, since no answer could be scored against it.
pub(crate) fn require_joins(truth: &Layout) -> Result<(), InputError> {
    let none = || InputError::new("the truth has no joins: no two tiles lie side by side");
    truth.touching_sides().next().map(drop).ok_or_else(none)
}

fn with_side_pixels<R>(sheet: &Sheet, work: impl FnOnce(&SidePixels) -> R) -> R {
    let (sides, depth) = (4 * sheet.tiles.len(), sheet.tile_size() as usize);
    work(&SidePixels::new(sides, depth, &|side, depth| sheet.line(side, depth)))
}

pub(crate) fn solve(sheet: &Sheet, rules: Rules, method: &Method, budget: &mut Budget) -> Attempt {
    let mut layout = Layout::default();
    let ended =
        with_side_pixels(sheet, |pixels| (method.measure)(pixels, budget)).and_then(|edges| {
            let costs =
                Costs::new(sheet.tiles.len(), rules.with_turns, &*edges, method.threads, budget)?;
            (method.assemble)(&costs, rules.frame, &mut layout, budget)
        });
    let on_its_side = rules.frame.is_some_and(|frame| !frame.holds(layout.extent(), false));
    let answer = layout.turned(Turns::new(u8::from(on_its_side))).to_string();
    let status = ended.map_or_else(Status::from, |()| Status::Solved);
    Attempt { answer: Some(answer), ..Attempt::ended(status) }
}

/// The difficulty of the largest part of `truth` that holds together, and the spot of each place.
pub(crate) fn rate(
    sheet: &Sheet,
    truth: &Layout,
    with_turns: bool,
    budget: &mut Budget,
) -> Result<(Difficulty, Vec<Spot>), Stop> {
    let whole = truth.parts(|_| true).swap_remove(0).turned(Turns::NONE);
    let solved = Sheet {
        frame: whole.extent(),
        tiles: whole.0.values().map(|&at| sheet.tile(at)).collect(),
    };
    // The definition of difficulty does not change with the measures that are registered.
    let edges = with_side_pixels(&solved.worn(1), |pixels| {
        Mahalanobis::pooled(pixels, Pooling::Sum, budget)
    })?;
    let spots: Vec<Spot> = whole.0.keys().copied().collect();
    let places: HashMap<Spot, usize> = spots.iter().copied().zip(0..).collect();
    let side = |piece: usize, way: u8, facing: Turns| {
        Oriented { piece: PieceId(piece as u32), turns: Turns::new(way) }.side_facing(facing)
    };
    let prices = |placed: usize, open: usize, candidates: &[Candidate], out: &mut [f32]| {
        let way = spots[open].direction_to(spots[placed]);
        let sides: Vec<_> = candidates.iter().map(|c| side(c.piece, c.way, way)).collect();
        edges.block(&sides, &[side(placed, 0, way + Turns::HALF)], out);
    };
    let around = |spot: &Spot| {
        Turns::ALL.iter().filter_map(|&way| places.get(&spot.toward(way))).copied().collect()
    };
    let place_from = |start: Spot| spots.partition_point(|&spot| spot < start).min(spots.len() - 1);
    let game = Game {
        neighbours: spots.iter().map(around).collect(),
        ways: Turns::allowed(with_turns).len() as u8,
        starts: starting_spots(solved.frame).map(place_from).collect(),
        prices: &prices,
    };
    Ok((game.rate(budget)?, spots))
}

/// A sheet that somebody else has shuffled. An answer can be found legal, but not scored.
pub(crate) struct Given<'a> {
    pub sheet: &'a Sheet,
    pub rules: Rules,
}

impl Posed for Given<'_> {
    fn puzzle(&self) -> Vec<u8> {
        picture::quick_png(&self.sheet.picture())
    }

    fn check(&self, answer: &str) -> Result<Verified, String> {
        self.rules.read_answer(self.sheet, answer).map(|_| Verified::default())
    }
}

/// A picture's tiles, shuffled, with the truth.
pub(crate) struct Shuffled {
    pub sheet: Sheet,
    pub truth: Layout,
    pub rules: Rules,
    pub swept: Metrics,
}

impl Shuffled {
    pub fn new(mut picture: RgbImage, variant: &Variant, seed: u64) -> Result<Self, InputError> {
        if u64::from(variant.worn_tile()) < SMALLEST_TILE {
            return Err(InputError::new(format!(
                "a worn tile needs {SMALLEST_TILE} pixels per side"
            )));
        }
        if variant.sampled {
            let pieces = variant
                .pieces_asked()
                .ok_or_else(|| InputError::new("`sampled` needs the variant `pieces`"))?;
            picture = sampling::Sampling::new(&picture, pieces)?
                .under_grid((seed % u64::from(sampling::GRIDS)) as u32);
        } else if let Some(pieces) = variant.pieces_asked() {
            let Frame { rows, columns } = Frame::of_about(pieces, picture.dimensions());
            let [width, height] = [columns, rows].map(|count| count as u32 * variant.tile);
            picture::check_size(width, height)?;
            picture = imageops::resize(&picture, width, height, imageops::Triangle);
        }
        if let Some(quality) = variant.jpeg_quality() {
            picture = damage::through_jpeg(&picture, quality)?;
        }
        damage::add_noise(&mut picture, variant.noise.into(), &mut seeded(seed, 1));
        variant.vision.apply(&mut picture);
        let whole = Sheet::cut(&picture, variant.tile)?.worn(variant.wear);
        let kept = (whole.tiles.len() - whole.tiles.len() * variant.missing / 100).max(2);
        let (mut sheet, truth) = whole.shuffled(kept, variant.rotations, &mut seeded(seed, 0));
        let is_frame_known = variant.frame == FrameKnowledge::Known;
        if !is_frame_known {
            let columns = (kept - 1).isqrt() + 1;
            sheet.frame = Frame { rows: kept.div_ceil(columns) as i32, columns: columns as i32 };
        }
        let frame = is_frame_known.then_some(whole.frame);
        let rules = Rules { frame, with_turns: variant.rotations };
        Ok(Self { sheet, truth: truth.turned(Turns::NONE), rules, swept: Metrics::new() })
    }
}

pub(crate) use score::scores;

impl Posed for Shuffled {
    fn puzzle(&self) -> Vec<u8> {
        picture::quick_png(&self.sheet.picture())
    }

    fn check(&self, answer: &str) -> Result<Verified, String> {
        let layout = self.rules.read_answer(&self.sheet, answer)?;
        let metrics = scores(&self.sheet, &self.truth, &layout, self.rules.with_turns);
        Ok(Verified { cost: None, metrics })
    }

    fn facts(&self) -> Metrics {
        let pieces = ("pieces".into(), self.sheet.tiles.len() as f64);
        self.swept.clone().into_iter().chain([pieces]).collect()
    }

    fn score_unfinished(&self, answer: &str) -> Metrics {
        Layout::read(answer, self.sheet.tiles.len(), self.rules.with_turns)
            .map(|layout| scores(&self.sheet, &self.truth, &layout, self.rules.with_turns))
            .unwrap_or_default()
    }

    fn illustrate(&self, answer: Option<&str>) -> Option<Illustration> {
        let Some(answer) = answer else {
            return picture::thumbnail(&self.sheet.picture().into_rgb8());
        };
        marking::answer(&self.sheet, answer, &self.truth, self.rules.with_turns)
    }

    fn truth(&self) -> Option<String> {
        Some(self.truth.to_string())
    }
}
