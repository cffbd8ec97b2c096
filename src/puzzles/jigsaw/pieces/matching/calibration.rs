//! Self-calibration: alternates between finding likely joins and fitting the cameras to them.

use super::camera::{CameraModel, Contact, Shape};
use crate::{
    puzzles::jigsaw::{
        costs::rough_ln,
        pieces::{
            approach::Approach,
            piece::{Piece, Tracing},
        },
    },
    search::{Budget, Stop},
};

const MOST_STEPS: usize = 8;
/// A tracing is judged by this share of its likely joins, since the worse ones may be false.
const TRUSTED_SHARE: f32 = 0.5;
/// A bias toward the face's outline, in log misfit, since it has fewer gross faults.
const FACE_CREDIT: f32 = 0.2;

/// Gives joins that are likely to be true, although the camera is not yet known.
pub(crate) type Likely = fn(&[Shape], &Approach, &mut Budget) -> Result<Vec<Contact>, Stop>;

/// The mean logarithm of the misfits of the best joins.
fn mean_log_misfit(contacts: &[Contact]) -> f32 {
    let mut misfits: Vec<f32> =
        contacts.iter().map(|contact| rough_ln(contact.fit.misfit)).collect();
    misfits.sort_by(f32::total_cmp);
    misfits.truncate((TRUSTED_SHARE * contacts.len() as f32).ceil() as usize);
    misfits.iter().sum::<f32>() / misfits.len().max(1) as f32
}

pub(crate) fn calibrated<'a>(
    pieces: &[&'a Piece],
    likely: Likely,
    approach: &Approach,
    budget: &mut Budget,
) -> Result<CameraModel<'a>, Stop> {
    let approach = approach.by_everything();
    let mut begin = |tracing| {
        let model = CameraModel::new(pieces, tracing);
        let shapes = model.shapes();
        likely(&shapes, &approach, budget).map(|contacts| (model, shapes, contacts))
    };
    let (mut model, mut shapes, mut contacts) = begin(Tracing::Face)?;
    if pieces.iter().any(|piece| piece.silhouette.is_some()) {
        let other = begin(Tracing::Silhouette)?;
        if mean_log_misfit(&other.2) + FACE_CREDIT < mean_log_misfit(&contacts) {
            (model, shapes, contacts) = other;
        }
    }
    adjust(&mut model, shapes, contacts, likely, &approach, budget)?;
    Ok(model)
}

/// Goes on with a calibration, from some likely `contacts` of the model's `shapes`.
pub(crate) fn adjust<'a>(
    model: &mut CameraModel<'a>,
    mut shapes: Vec<Shape<'a>>,
    mut contacts: Vec<Contact>,
    likely: Likely,
    approach: &Approach,
    budget: &mut Budget,
) -> Result<(), Stop> {
    for step in 1..=MOST_STEPS {
        if !model.adjust(&shapes, &contacts) || step == MOST_STEPS {
            break;
        }
        shapes = model.shapes();
        contacts = likely(&shapes, approach, budget)?;
    }
    Ok(())
}
