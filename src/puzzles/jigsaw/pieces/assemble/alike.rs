//! Assembles a complete puzzle whose cuts are so alike that few sides have a clear mate. Loops of
//! joins then say what single joins cannot.

use super::{
    annealing::anneal,
    beliefs::Beliefs,
    frames::{likely_frames, top_up},
};
use crate::{
    puzzles::jigsaw::{
        layout::Layout,
        pieces::{
            approach::Approach,
            assembly::JoinSet,
            geometry::median,
            judge::{grid::Judge, places::in_place},
            matching::{
                calibration::adjust,
                camera::{CameraModel, Contact, Shape},
                sides::{costs_of, prepared},
            },
        },
    },
    search::{Budget, Stop},
};

/// Each side is fitted closely to so many others while the cameras are calibrated, and then to more,
/// as its true mate may be far down its list.
const FIRST_CLOSE_FITS: usize = 64;
const LAST_CLOSE_FITS: usize = 256;
/// What a certain join's cost falls by, for the assembler.
const BY_BELIEF: f32 = 1.0;
/// Gains are clipped a little below that of a side's tenth best mate, and here many true mates are
/// worse. Smaller costs move that bound out.
const SCALE: f32 = 0.3;
/// The rows are staggered if at least this share of the corners miss their mates' by the second value.
const STAGGERED_SHARE: f32 = 0.3;
const LEAST_STAGGER: f32 = 0.08;

/// The usual distance between corners of mates that do not meet, or 0 if nearly all do.
fn stagger(likely: &[Contact]) -> f32 {
    let apart = |Contact { fit, tips, .. }: &Contact| {
        tips.map(|tips| tips.map(|[own, other]| (fit.pose.apply(own) - other).length()))
    };
    let distances = Vec::from_iter(likely.iter().filter_map(apart).flatten());
    let wide = distances.iter().copied().filter(|&distance| distance > LEAST_STAGGER);
    let are_many = wide.clone().count() as f32 >= STAGGERED_SHARE * distances.len() as f32;
    median(wide).filter(|_| are_many).unwrap_or(0.0)
}

fn likely(
    shapes: &[Shape],
    approach: &Approach,
    budget: &mut Budget,
) -> Result<Vec<Contact>, Stop> {
    let sides = prepared(shapes, FIRST_CLOSE_FITS, approach, budget)?;
    let beliefs = Beliefs::new(&costs_of(&sides, &sides, approach, budget)?, budget)?;
    Ok(beliefs.firm().into_iter().map(|[side, mate]| sides.contact(side, mate)).collect())
}

/// Calibrates the cameras again on the joins that loops support, which also show any stagger.
pub(crate) fn recalibrate<'a>(
    model: &mut CameraModel,
    approach: &Approach<'a>,
    budget: &mut Budget,
) -> Result<Approach<'a>, Stop> {
    let shapes = model.shapes();
    let mut contacts = likely(&shapes, &approach.by_everything(), budget)?;
    let approach = Approach { stagger: stagger(&contacts), ..*approach };
    if approach.stagger > 0.0 {
        contacts = likely(&shapes, &approach.by_everything(), budget)?;
    }
    adjust(model, shapes, contacts, likely, &approach.by_everything(), budget)?;
    Ok(approach)
}

/// Adds a full frame, if there is a convincing one, and otherwise nothing.
pub(crate) fn assemble(
    shapes: &[Shape],
    approach: &Approach,
    join_set: &mut JoinSet,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let sides = prepared(shapes, LAST_CLOSE_FITS, approach, budget)?;
    let costs = costs_of(&sides, &sides, approach, budget)?;
    let (beliefs, judge) = (Beliefs::new(&costs, budget)?, Judge::new(&sides, &costs));
    join_set.clear_share = Some(judge.clear_share());
    let scaled = |side, mate| SCALE * costs.between(side, mate);
    // Beliefs are overconfident, so they only guide the assembler. The judge goes by the costs.
    let guided = |side, mate| scaled(side, mate) - SCALE * BY_BELIEF * beliefs.of(side, mate);
    let guided = costs_of(&sides, &guided, approach, budget)?;
    let scaled = costs_of(&sides, &scaled, approach, budget)?;
    for frame in likely_frames(&sides) {
        let mut layout = Layout::default();
        (approach.method.assemble)(&guided, Some(frame), &mut layout, budget)?;
        if layout.extent().area() != frame.area() {
            continue;
        }
        top_up(&mut layout, shapes.len());
        anneal(&mut layout, &scaled, budget)?;
        if judge.keep_by_places(&layout, &in_place(&layout, &scaled), join_set) {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::jigsaw::pieces::{
        curve::Stretch,
        geometry::{Pose, point},
        matching::fit::Fit,
    };

    #[test]
    fn a_stagger_is_measured_only_if_many_corners_show_it() {
        let contact = |apart: f32| Contact {
            pieces: [0, 1],
            stretch: Stretch { first: 0, last: 80 },
            fit: Fit { pose: Pose::STILL, misfit: 0.0, gap: 0.0, growth: 0.0 },
            tips: Some([0.0, 1.0].map(|x| [point(x, 0.0), point(x + apart, 0.0)])),
        };
        let staggered = stagger(&[0.01, 0.02, 0.0, 0.14, -0.15, 0.17].map(contact));
        assert!((staggered - 0.15).abs() < 1e-3, "{staggered}");
        assert_eq!(stagger(&[0.01, 0.02, 0.0, 0.03, -0.15].map(contact)), 0.0);
        assert_eq!(stagger(&[]), 0.0);
    }
}
