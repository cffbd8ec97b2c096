//! Matches four-sided pieces side against side, which is faster than matching any stretch.

mod corners;
mod costs;
mod refinement;
mod side;

pub(crate) use costs::{CLOSE_FITS, LEAST_MISFIT, Sides};

use super::{
    camera::{Contact, Shape},
    fit::Penalties,
};
use crate::{
    puzzles::jigsaw::{
        costs::{Costs, Dissimilarity},
        pieces::approach::Approach,
    },
    search::{Budget, Stop},
};

/// Pieces that deviate from a rectangle by no more than this are taken to have four sides.
pub(crate) const MOST_IRREGULAR: f32 = 1.3;

pub(crate) fn likely(
    shapes: &[Shape],
    approach: &Approach,
    budget: &mut Budget,
) -> Result<Vec<Contact>, Stop> {
    let mut sides = Sides::new(shapes, Penalties::LOOSE);
    weigh(&mut sides, approach, budget)?;
    let clear = sides.clear_matches(budget)?;
    Ok(clear.into_iter().map(|[side, mate]| sides.contact(side, mate)).collect())
}

fn weigh(sides: &mut Sides, approach: &Approach, budget: &mut Budget) -> Result<(), Stop> {
    let joins = sides.clear_matches(budget)?;
    sides.weigh_kinks(&joins);
    sides.weigh_colours(approach, &joins, budget)
}

/// The sides of calibrated shapes, ready to be compared. The corners do not depend on `approach`.
pub(crate) fn prepared<'a>(
    shapes: &'a [Shape],
    close_fits: usize,
    approach: &Approach,
    budget: &mut Budget,
) -> Result<Sides<'a>, Stop> {
    let mut sides = Sides::new(shapes, Penalties::TIGHT);
    sides.stagger = approach.stagger;
    sides.refine_corners(budget)?;
    sides.find_gentle_sides();
    weigh(&mut sides, approach, budget)?;
    sides.shortlist(close_fits, budget)?;
    Ok(sides)
}

/// The costs of all pairs of `sides`, as `compare` gives them.
pub(crate) fn costs_of<'a>(
    sides: &Sides,
    compare: &'a dyn Dissimilarity,
    approach: &Approach,
    budget: &mut Budget,
) -> Result<Costs<'a>, Stop> {
    let costs = Costs::new(sides.shapes.len(), true, compare, approach.method.threads, budget)?;
    Ok(costs.with_straight_sides(|side| sides.is_straight(side)))
}
