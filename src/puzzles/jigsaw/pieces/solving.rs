//! The pipeline from outlines to an answer: calibrate, match, assemble, verify and perhaps retry.

use super::{
    approach::Approach,
    assemble::{grid, groups},
    assembly::{Assembly, Join, JoinSet},
    diagnosis::{Shortfall, few_of},
    judge::{frame::fills_rectangle, overlap},
    listing::Listing,
    matching::{
        calibration::{Likely, calibrated},
        camera::{CameraModel, Shape},
        fit::Penalties,
        sides, stretches,
    },
    piece::{Piece, Tracing},
};
use crate::{
    domain::Attempt,
    search::{Budget, Status, Stop},
};

/// A grid that is in doubt is tried again by stretches up to this many pieces, since that is slow.
const MOST_RETRIED: usize = 120;
/// Pieces that are more regular than this are tried again only if they are as few as `FEW`.
const PLAINLY_FOUR_SIDED: f32 = 0.5;
const FEW: usize = 20;
/// Many pieces are not tried again once this share of them holds together.
const GOOD_ENOUGH: f32 = 0.95;

type Assemble = fn(&[Shape], &Approach, &mut JoinSet, &mut Budget) -> Result<(), Stop>;

fn attempt<'a>(
    pieces: &[&'a Piece],
    by_sides: bool,
    approach: &Approach,
    budget: &mut Budget,
) -> (Assembly<'a>, usize, Result<(), Stop>) {
    let (likely, assemble) = match by_sides {
        true => (sides::likely as Likely, grid::assemble as Assemble),
        false => (stretches::likely as Likely, groups::assemble as Assemble),
    };
    let (model, ended) = match calibrated(pieces, likely, approach, budget) {
        Ok(model) => (model, Ok(())),
        Err(stop) => (CameraModel::new(pieces, Tracing::Face), Err(stop)),
    };
    let mut assembled = |shapes: Vec<Shape<'a>>, ended: Result<(), Stop>| {
        let mut join_set = JoinSet::default();
        let ended = ended.and_then(|()| assemble(&shapes, approach, &mut join_set, budget));
        let mut assembly = without_overlaps(Assembly::new(shapes, model.unit, join_set));
        assembly.is_framed |= !by_sides && fills_rectangle(&assembly);
        (assembly, ended)
    };
    let (mut assembly, mut ended) = assembled(model.shapes(), ended);
    let loose = assembly.loose();
    if ended.is_ok() && !assembly.is_solved() && loose.len() <= few_of(pieces.len()) {
        // The last pieces may lie face down. Only a full frame in which they fit all round shows that.
        let mut shapes = model.shapes();
        loose.into_iter().for_each(|piece| shapes[piece].turn_over());
        let other;
        (other, ended) = assembled(shapes, ended);
        let is_turned =
            |join: &&Join| join.pieces().iter().any(|&it| other.shapes[it].is_face_down);
        let fit_all_round = other.joins.iter().filter(is_turned).all(|join| join.sure);
        if other.is_solved() && other.is_framed && fit_all_round {
            assembly = other;
        }
    }
    let sure = assembly.joins.iter().filter(|join| join.sure).count();
    (assembly, sure, ended)
}

fn without_overlaps(mut assembly: Assembly) -> Assembly {
    loop {
        let overlapping = overlap::overlapping(&assembly);
        if overlapping.is_empty() {
            return assembly;
        }
        assembly = assembly.without(&overlapping);
    }
}

/// The numbers of the pieces, with the photos in an order that depends only on what they show.
fn by_content(pieces: &[Piece]) -> Vec<usize> {
    let numbers: Vec<usize> = (0..pieces.len()).collect();
    let mut photos: Vec<_> =
        numbers.chunk_by(|&a, &b| pieces[a].photo == pieces[b].photo).collect();
    let looks = |&number: &usize| {
        let Piece { area, centre, .. } = pieces[number];
        [area, centre.x, centre.y].map(f32::to_bits)
    };
    photos.sort_by_cached_key(|photo| Vec::from_iter(photo.iter().map(looks)));
    photos.concat()
}

/// The best that was found, also when a limit ended the search. `photos` counts those without
/// pieces too.
pub(crate) fn solve<'a>(
    pieces: &'a [Piece],
    photos: usize,
    approach: &Approach,
    budget: &mut Budget,
) -> (Assembly<'a>, Attempt) {
    let order = by_content(pieces);
    let pieces = &Vec::from_iter(order.iter().map(|&number| &pieces[number]));
    let irregularity =
        sides::Sides::new(&CameraModel::new(pieces, Tracing::Face).shapes(), Penalties::LOOSE)
            .irregularity;
    let by_sides = approach.by_sides.unwrap_or(irregularity <= sides::MOST_IRREGULAR);
    let (mut assembly, sure, mut ended) = attempt(pieces, by_sides, approach, budget);
    let count = pieces.len();
    let is_good = assembly.is_solved()
        || assembly.largest_sure_part().len() as f32 >= GOOD_ENOUGH * count as f32;
    // The knobs of four-sided pieces are so alike that stretches of them fit by chance.
    let may_be_irregular = irregularity > PLAINLY_FOUR_SIDED;
    let is_worth_retrying = match by_sides {
        false => !is_good,
        true if count <= FEW => !(assembly.is_solved() && assembly.is_framed),
        true => !is_good && count <= MOST_RETRIED && may_be_irregular,
    };
    if ended.is_ok() && approach.by_sides.is_none() && is_worth_retrying {
        let (other, other_sure, other_ended) = attempt(pieces, !by_sides, approach, budget);
        let is_credible = may_be_irregular || other.is_solved() && other.is_framed;
        (assembly, ended) = (
            if (other_sure > sure || other.is_solved() && !assembly.is_solved()) && is_credible {
                other
            } else {
                assembly
            },
            other_ended,
        );
    }
    let assembly = assembly.renumbered(&order);
    let shortfall = Shortfall::of(&assembly, photos);
    let (status, detail) = match (ended, shortfall) {
        (Err(stop), _) => (stop.into(), None),
        (Ok(()), None) => (Status::Solved, None),
        (Ok(()), Some(shortfall)) => (Status::Incomplete, Some(shortfall.to_string())),
    };
    let answer = Some(Listing::of(&assembly).to_csv());
    (assembly, Attempt { answer, detail, ..Attempt::ended(status) })
}
