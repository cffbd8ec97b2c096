//! One side of a four-sided piece: the outline between two corners, and its fit to a mate.

use super::corners::Corner;
use crate::puzzles::jigsaw::pieces::{
    curve::{Outline, Stretch},
    geometry::{Point, Pose},
    matching::fit::{Fit, Penalties, Samples, fit},
};

/// A side that strays no farther from a line is on the border.
const STRAIGHT: f32 = 0.024;
const POINTS: usize = 24;
/// The shares of a side's ends that are ignored, as corners are worn and may be rounded.
pub(super) const WORN_END: f32 = 0.03;
const ROUNDED_END: f32 = 0.12;
/// The share of a squared distance between two tips that is added to a misfit, up to this distance.
const TIP_WEIGHT: f32 = 0.035;
const MOST_TIP_ERROR: f32 = 0.14;

pub(super) struct Side {
    pub stretch: Stretch,
    tips: [Point; 2],
    /// The ways in which the sides before and after it run at its tips.
    arms: [Point; 2],
    pub forward: Samples<POINTS>,
    pub backward: Samples<POINTS>,
    pub is_straight: bool,
}

impl Side {
    pub fn between(outline: &Outline, corners: [Corner; 4]) -> [Self; 4] {
        std::array::from_fn(|n| {
            let (from, to) = (corners[n], corners[(n + 1) % 4]);
            let stretch = Stretch {
                first: from.place,
                last: to.place + isize::from(n == 3) * outline.count(),
            };
            let middle = stretch.inner(ROUNDED_END);
            Self {
                stretch,
                tips: [from.tip, to.tip],
                arms: [from.arriving, to.leaving],
                forward: Samples::new(outline, stretch.spread(POINTS)),
                backward: Samples::new(outline, stretch.spread(POINTS).rev()),
                is_straight: Samples::<POINTS>::new(outline, middle.spread(POINTS)).bend()
                    < STRAIGHT,
            }
        })
    }

    /// At either end, this side's corner and the place on the mate where it belongs. That is the mate's
    /// corner or, if `pose` puts it nearer there, `stagger` away from that.
    fn tips_with(&self, mate: &Self, pose: Pose, stagger: f32) -> [[Point; 2]; 2] {
        [0, 1].map(|end| {
            let (own, other) = (self.tips[end], mate.tips[1 - end]);
            let apart = pose.apply(own) - other;
            let is_staggered = stagger > 0.0 && apart.length() > stagger / 2.0;
            [own, if is_staggered { other + apart.unit() * stagger } else { other }]
        })
    }

    /// Also gives the [tips](Self::tips_with), whose distances are part of the misfit.
    pub fn fit(
        &self,
        mate: &Self,
        [moving, fixed]: [&Outline; 2],
        penalties: Penalties,
        stagger: f32,
    ) -> (Fit, [[Point; 2]; 2]) {
        let [ours, theirs] = [self, mate].map(|side| side.stretch.inner(WORN_END));
        let mut fit =
            fit(moving, ours, fixed, theirs, self.forward.pose(&mate.backward), penalties);
        let middle = self.tips[0].toward(self.tips[1], 0.5);
        let tips = self.tips_with(mate, fit.pose, stagger);
        for [own, other] in tips {
            let apart = fit.pose.apply(middle.toward(own, 1.0 + fit.growth)) - other;
            fit.misfit += TIP_WEIGHT * apart.squared().min(MOST_TIP_ERROR * MOST_TIP_ERROR);
        }
        (fit, tips)
    }

    /// The cuts that cross a join at its ends run on smoothly. This is the sum of the squares of the
    /// angles, in radians, by which they would not.
    pub fn kink(&self, mate: &Self) -> f32 {
        let turn = self.forward.pose(&mate.backward).turn;
        let at = |own: usize| (self.arms[own].turned(turn) - mate.arms[1 - own]).squared();
        at(0) + at(1)
    }
}
