//! Revises the corners and straight sides of pieces by how well they match the other pieces.

use super::{
    corners::corners,
    costs::{LEAST_MISFIT, Sides},
    side::Side,
};
use crate::{
    puzzles::jigsaw::{
        costs::rough_ln,
        layout::{PieceId, SideId},
        pieces::{
            geometry::median,
            matching::{camera::Contact, fit::Penalties},
        },
    },
    search::{Budget, Stop},
};

/// A side is suspect if its best log misfit is this far above the median.
const ODD_MISMATCH: f32 = 1.5;
/// What a straight side counts for, on the same scale, so that a border is not assumed lightly.
const STRAIGHT_MISMATCH: f32 = 1.0;
/// The weight, on that scale, of the corners' deviation from a rectangle.
const BY_FAULT: f32 = 2.0;
const BY_FAULT_IN_HOLE: f32 = 0.5;
/// The choices of corners that are tried against all sides, and against the few around a hole.
const CHOICES: usize = 16;
const CHOICES_IN_HOLE: usize = 200;
/// A mate must follow a wave to within this share of its height.
const WAVE_SHARE: f32 = 0.5;

impl Sides<'_> {
    /// Where a piece has a side that suits no other, chooses the corners whose sides suit best.
    pub fn refine_corners(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        if self.are_plain {
            return Ok(());
        }
        let mismatch = |sides: &[Side], piece: usize, side: &Side| {
            let others = sides[..4 * piece].iter().chain(&sides[4 * piece + 4..]);
            let least = others
                .map(|other| side.forward.misfit(&other.backward, Penalties::TIGHT))
                .fold(1.0, f32::min);
            (!side.is_straight).then(|| rough_ln(least + LEAST_MISFIT))
        };
        let mut present = Vec::new();
        for (number, side) in self.sides.iter().enumerate() {
            budget.check()?;
            present.push(mismatch(&self.sides, number / 4, side));
        }
        let usual = median(present.iter().flatten().copied()).unwrap_or(0.0);
        let is_odd = |piece: &usize| {
            present[4 * piece..][..4].iter().flatten().any(|&own| own > usual + ODD_MISMATCH)
        };
        for piece in (0..self.shapes.len()).filter(is_odd) {
            budget.check()?;
            let outline = &self.shapes[piece].outline;
            let rated = corners(outline, CHOICES).into_iter().map(|(four, fault)| {
                let sides = Side::between(outline, four);
                let total: f32 = sides
                    .iter()
                    .map(|side| {
                        mismatch(&self.sides, piece, side).unwrap_or(usual + STRAIGHT_MISMATCH)
                    })
                    .sum();
                (total + BY_FAULT * fault, sides)
            });
            if let Some((_, sides)) = rated.min_by(|a, b| a.0.total_cmp(&b.0)) {
                self.sides.splice(4 * piece..4 * piece + 4, sides);
            }
        }
        Ok(())
    }

    /// A nearly straight side is not on the border if another side has the same slight curve.
    pub fn find_gentle_sides(&mut self) {
        for number in 0..self.sides.len() {
            let side = &self.sides[number];
            let close = (WAVE_SHARE * side.forward.bend()).powi(2);
            let suits = |other: &Side| {
                side.forward.misfit(&other.backward, Penalties::TIGHT) + 4.0 * LEAST_MISFIT < close
            };
            self.sides[number].is_straight = side.is_straight && !self.sides.iter().any(suits);
        }
    }

    /// The contacts of a piece with the sides that there are around a hole, given clockwise. Its
    /// corners are chosen anew to suit them.
    pub fn in_hole(&self, piece: PieceId, around: [Option<SideId>; 4]) -> Vec<Contact> {
        let outline = &self.shapes[piece.index()].outline;
        let mismatch = |sides: &[Side; 4], fault: f32| {
            let of_side = |(side, mate): (&Side, Option<SideId>)| {
                let mate = &self.sides[mate?.index()];
                Some(rough_ln(side.forward.misfit(&mate.backward, Penalties::TIGHT) + LEAST_MISFIT))
            };
            sides.iter().zip(around).filter_map(of_side).sum::<f32>() + BY_FAULT_IN_HOLE * fault
        };
        let ways = corners(outline, CHOICES_IN_HOLE).into_iter().flat_map(|(four, fault)| {
            (0..4).map(move |first| (Side::between(outline, four), first, fault))
        });
        let rated = ways.map(|(mut sides, first, fault)| {
            sides.rotate_left(first);
            (mismatch(&sides, fault), sides)
        });
        let best = rated.min_by(|a, b| a.0.total_cmp(&b.0)).into_iter().flat_map(|best| best.1);
        best.zip(around)
            .filter_map(|(side, mate)| Some(self.contact_of(piece, &side, mate?)))
            .collect()
    }
}
