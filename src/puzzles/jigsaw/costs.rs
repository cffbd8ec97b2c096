//! The cost of joining every side to every other.

use image::RgbImage;

use super::{
    layout::{SideId, Turns},
    measures::{Colour, Expectation, Measure},
    sheet::Sheet,
};
use crate::{
    input::Bytes,
    search::{Budget, Stop},
};

/// A symmetric table. Two sides of one tile cost infinity.
pub(super) struct Costs {
    pub pieces: usize,
    pub with_turns: bool,
    /// A row for each side, and in it a column for each of that side's [`Costs::mates`].
    table: Vec<f32>,
}

impl Costs {
    pub fn new(
        sheet: &Sheet,
        measure: &Measure,
        with_turns: bool,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let mut costs = Self { pieces: sheet.tiles.len(), with_turns, table: Vec::new() };
        let (sides, width) = (costs.sides(), costs.width());
        budget.reserve(Bytes((4 * sides.len() * width) as u64))?;
        costs.table = vec![0.0; sides.len() * width];
        let line = |side: SideId, depth| {
            pixels_along(&sheet.tiles[side.piece().index()], side.side(), depth)
        };
        // The mates' edges, one pixel and channel at a time, so that a row is summed in vector lanes.
        let edges_facing = |side: u32| {
            let edges: Vec<Vec<Colour>> =
                costs.mates(SideId(side)).map(|mate| line(mate, 0)).collect();
            let across =
                |pixel: usize| [0, 1, 2].map(|c| edges.iter().map(|edge| edge[pixel][c]).collect());
            (0..edges[0].len()).rev().map(across).collect()
        };
        let facing: Vec<Vec<[Vec<f32>; 3]>> =
            (0..if with_turns { 1 } else { 4 }).map(edges_facing).collect();
        for (side, row) in sides.clone().zip(costs.table.chunks_mut(width)) {
            budget.check()?;
            let expectation = (measure.expect)(&line(side, 0), &line(side, 1));
            add_surprise(&expectation, &facing[side.0 as usize % facing.len()], row);
        }
        for side in sides {
            budget.check()?;
            for mate in costs.mates(side).filter(|&mate| mate >= side) {
                let (there, back) = (costs.index(side, mate), costs.index(mate, side));
                let own = mate.piece() == side.piece();
                let sum = if own { f32::INFINITY } else { costs.table[there] + costs.table[back] };
                (costs.table[there], costs.table[back]) = (sum, sum);
            }
        }
        Ok(costs)
    }

    pub fn sides(&self) -> impl ExactSizeIterator<Item = SideId> + Clone + use<> {
        (0..4 * self.pieces as u32).map(SideId)
    }

    /// The sides that could touch `side`.
    pub fn mates(&self, side: SideId) -> impl Iterator<Item = SideId> + use<> {
        let (first, step) =
            if self.with_turns { (0, 1) } else { ((side.side() + Turns::HALF).count(), 4) };
        self.sides().skip(first.into()).step_by(step)
    }

    #[inline]
    pub fn between(&self, side: SideId, mate: SideId) -> f32 {
        self.table[self.index(side, mate)]
    }

    fn width(&self) -> usize {
        self.pieces * Turns::allowed(self.with_turns).len()
    }

    #[inline]
    fn index(&self, side: SideId, mate: SideId) -> usize {
        side.0 as usize * self.width()
            + if self.with_turns { mate.0 as usize } else { mate.piece().index() }
    }
}

/// The pixels `depth` in from a side, clockwise around the tile.
fn pixels_along(tile: &RgbImage, side: Turns, depth: u32) -> Vec<Colour> {
    let last = tile.width() - 1;
    let pixel = |along: u32| {
        let (x, y) = match side.count() {
            0 => (along, depth),
            1 => (last - depth, along),
            2 => (last - along, last - depth),
            _ => (depth, last - along),
        };
        tile.get_pixel(x, y).0.map(f32::from)
    };
    (0..=last).map(pixel).collect()
}

fn add_surprise(expectation: &Expectation, mates: &[[Vec<f32>; 3]], row: &mut [f32]) {
    let w = expectation.weights;
    for (expected, [reds, greens, blues]) in expectation.pixels.iter().zip(mates) {
        for (((cost, red), green), blue) in row.iter_mut().zip(reds).zip(greens).zip(blues) {
            let (r, g, b) = (red - expected[0], green - expected[1], blue - expected[2]);
            let (x, y, z) = (w[0] * r, w[1] * r + w[2] * g, w[3] * r + w[4] * g + w[5] * b);
            *cost += x * x + y * y + z * z;
        }
    }
}
