//! The pipeline from outlines to an answer: calibrate, match, assemble, verify and perhaps retry.

use super::{
    approach::Approach,
    assemble::{alike, grid, groups},
    assembly::{Assembly, Join, JoinSet},
    diagnosis::{Shortfall, few_of},
    judge::{arrangements::MOST_ARRANGED, frame::fills_rectangle, overlap},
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

/// An assembly with how its search ended.
struct Outcome<'a> {
    assembly: Assembly<'a>,
    ended: Result<(), Stop>,
    /// As in [`JoinSet`].
    may_be_whole: bool,
}

impl<'a> Outcome<'a> {
    fn of(
        shapes: Vec<Shape<'a>>,
        unit: f32,
        assemble: impl FnOnce(&[Shape], &mut JoinSet) -> Result<(), Stop>,
    ) -> Self {
        let mut join_set = JoinSet::default();
        let ended = assemble(&shapes, &mut join_set);
        let (may_be_whole, is_grid) = (join_set.may_be_whole, join_set.clear_share.is_some());
        let mut assembly = without_overlaps(Assembly::new(shapes, unit, join_set));
        assembly.is_framed |= !is_grid && fills_rectangle(&assembly);
        Self { assembly, ended, may_be_whole }
    }

    fn sure_joins(&self) -> usize {
        self.assembly.joins.iter().filter(|join| join.sure).count()
    }

    /// Takes the other's assembly if that `is_better`. A limit that stopped it holds either way.
    fn after(self, other: Self, is_better: bool) -> Self {
        if is_better { other } else { Self { ended: other.ended, ..self } }
    }

    /// Whether more pieces are loose than faults of their own explain, though none may be missing.
    fn has_alike_cuts(&self) -> bool {
        let (assembly, pieces) = (&self.assembly, self.assembly.shapes.len());
        self.may_be_whole && pieces > MOST_ARRANGED && assembly.loose().len() > few_of(pieces)
    }
}

fn attempt<'a>(
    pieces: &[&'a Piece],
    by_sides: bool,
    approach: &Approach,
    budget: &mut Budget,
) -> Outcome<'a> {
    let (likely, assemble) = match by_sides {
        true => (sides::likely as Likely, grid::assemble as Assemble),
        false => (stretches::likely as Likely, groups::assemble as Assemble),
    };
    let (mut model, ended) = match calibrated(pieces, likely, approach, budget) {
        Ok(model) => (model, Ok(())),
        Err(stop) => (CameraModel::new(pieces, Tracing::Face), Err(stop)),
    };
    let first = Outcome::of(model.shapes(), model.unit, |shapes, joins| {
        ended.and_then(|()| assemble(shapes, approach, joins, budget))
    });
    let loose = first.assembly.loose();
    if first.ended.is_err() || first.assembly.is_solved() {
        first
    } else if first.has_alike_cuts() {
        let approach = alike::recalibrate(&mut model, approach, budget);
        let other = Outcome::of(model.shapes(), model.unit, |shapes, joins| {
            alike::assemble(shapes, &approach?, joins, budget)
        });
        let is_better = other.sure_joins() > first.sure_joins();
        first.after(other, is_better)
    } else if loose.len() <= few_of(pieces.len()) {
        // The last pieces may lie face down. Only a full frame in which they fit all round shows that.
        let mut shapes = model.shapes();
        loose.into_iter().for_each(|piece| shapes[piece].turn_over());
        let other =
            Outcome::of(shapes, model.unit, |it, joins| assemble(it, approach, joins, budget));
        let turned = &other.assembly;
        let is_turned =
            |join: &&Join| join.pieces().iter().any(|&it| turned.shapes[it].is_face_down);
        let fit_all_round = turned.joins.iter().filter(is_turned).all(|join| join.sure);
        let is_better = turned.is_solved() && turned.is_framed && fit_all_round;
        first.after(other, is_better)
    } else {
        first
    }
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
    let mut outcome = attempt(pieces, by_sides, approach, budget);
    let (assembly, count) = (&outcome.assembly, pieces.len());
    let is_good = assembly.is_solved()
        || assembly.largest_sure_part().len() as f32 >= GOOD_ENOUGH * count as f32;
    // The knobs of four-sided pieces are so alike that stretches of them fit by chance.
    let may_be_irregular = irregularity > PLAINLY_FOUR_SIDED;
    let is_worth_retrying = match by_sides {
        false => !is_good,
        true if count <= FEW => !(assembly.is_solved() && assembly.is_framed),
        true => !is_good && count <= MOST_RETRIED && may_be_irregular,
    };
    if outcome.ended.is_ok() && approach.by_sides.is_none() && is_worth_retrying {
        let other = attempt(pieces, !by_sides, approach, budget);
        let is_solved = other.assembly.is_solved();
        let is_credible = may_be_irregular || is_solved && other.assembly.is_framed;
        let is_ahead =
            other.sure_joins() > outcome.sure_joins() || is_solved && !assembly.is_solved();
        outcome = outcome.after(other, is_credible && is_ahead);
    }
    let Outcome { assembly, ended, .. } = outcome;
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
