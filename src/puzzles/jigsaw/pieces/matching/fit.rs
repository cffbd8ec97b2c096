//! Aligns two stretches of outline, by Procrustes analysis and by iterative closest point (ICP).

use crate::puzzles::jigsaw::{
    costs::rough_ln,
    least_squares::LeastSquares,
    pieces::{
        curve::{Outline, Stretch},
        geometry::{Point, Pose, point},
    },
};

/// The scale of the Cauchy loss, which discounts points where an outline has a fault.
const OUTLIER_SCALE: f32 = 0.015;
const ROUNDS: usize = 4;
/// The damping of each step, for the rotation, two shifts, the gap and the scale.
const DAMPING: [f64; 5] = [1e-3, 1e-2, 1e-2, 1e-6, 1e-6];
/// The weight of a squared difference of radius in [`Samples`], relative to growth in a fit.
const RADIUS_WEIGHT: f32 = 20.0;

/// The regularisation weights of the squared gap and the squared change of scale.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Penalties {
    gap: f32,
    growth: f32,
}

impl Penalties {
    /// Weak penalties, for use before the camera is calibrated.
    pub const LOOSE: Self = Self { gap: 0.01, growth: 0.0005 };
    pub const TIGHT: Self = Self { gap: 0.06, growth: 0.1 };
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Fit {
    /// Takes the first outline to the second.
    pub pose: Pose,
    /// The robust mean squared distance, plus the penalties for `gap` and `growth`.
    pub misfit: f32,
    /// The even gap that is left between the two.
    pub gap: f32,
    /// The share by which the first had to grow.
    pub growth: f32,
}

/// Point-to-line ICP. The initial `pose` roughly lays `stretch` along `mate`, backward.
pub(crate) fn fit(
    moving: &Outline,
    stretch: Stretch,
    fixed: &Outline,
    mate: Stretch,
    pose: Pose,
    penalties: Penalties,
) -> Fit {
    const POINTS: usize = 40;
    let mut pairs = [(Point::default(), 0); POINTS];
    for (pair, (own, other)) in
        pairs.iter_mut().zip(stretch.spread(POINTS).zip(mate.spread(POINTS).rev()))
    {
        *pair = (moving.at(own), other);
    }
    let centre = Point::mean(pairs.iter().map(|pair| pair.0));
    let (mut turn, mut target, mut gap, mut growth) = (pose.turn, pose.apply(centre), 0.0, 0.0);
    let mut misfit = 0.0;
    for round in 0..=ROUNDS {
        let (mut problem, mut total) = (LeastSquares::new(DAMPING), 0.0);
        for (own, other) in &mut pairs {
            let arm = (*own - centre).turned(turn) * (1.0 + growth);
            *other = fixed.nearest_from(*other, target + arm);
            let normal = fixed.normal(*other);
            let error = normal.dot(target + arm - fixed.at(*other)) - gap;
            let damping = 1.0 + (error / OUTLIER_SCALE).powi(2);
            total += rough_ln(damping) / std::f32::consts::LN_2;
            if round < ROUNDS {
                let terms = [arm.cross(normal), normal.x, normal.y, -1.0, arm.dot(normal)];
                problem.add(terms, -error, 1.0 / damping);
            }
        }
        misfit = total * OUTLIER_SCALE * OUTLIER_SCALE / POINTS as f32
            + penalties.gap * gap * gap
            + penalties.growth * growth * growth;
        if round < ROUNDS {
            problem.add([0.0, 0.0, 0.0, 1.0, 0.0], -gap, penalties.gap * POINTS as f32);
            problem.add([0.0, 0.0, 0.0, 0.0, 1.0], -growth, penalties.growth * POINTS as f32);
            let [spin, x, y, wider, larger] = problem.solve();
            (turn, target) = (turn.turned(point(1.0, spin)).unit(), target + point(x, y));
            (gap, growth) = (gap + wider, growth + larger);
        }
    }
    Fit { pose: Pose { turn, shift: target - centre.turned(turn) }, misfit, gap, growth }
}

/// `N` evenly spaced points of a stretch, about their centre, for a quick comparison.
#[derive(Clone)]
pub(crate) struct Samples<const N: usize> {
    x: [f32; N],
    y: [f32; N],
    centre: Point,
    /// The root of the mean square distance from the centre.
    pub radius: f32,
}

impl<const N: usize> Samples<N> {
    pub fn new(outline: &Outline, places: impl Iterator<Item = isize> + Clone) -> Self {
        let centre = Point::mean(places.clone().map(|place| outline.at(place)));
        let (mut x, mut y, mut squares) = ([0.0; N], [0.0; N], 0.0);
        for (n, at) in places.map(|place| outline.at(place) - centre).enumerate() {
            (x[n], y[n], squares) = (at.x, at.y, squares + at.squared());
        }
        Self { x, y, centre, radius: (squares / N as f32).sqrt() }
    }

    /// Its angle is the turn that takes these points to the other's. Summed in a fixed order.
    #[inline]
    fn correlation(&self, other: &Self) -> Point {
        let (mut along, mut across) = ([0.0; 4], [0.0; 4]);
        for block in (0..N).step_by(4) {
            for (lane, n) in (block..block + 4).enumerate() {
                along[lane] += self.x[n] * other.x[n] + self.y[n] * other.y[n];
                across[lane] += self.x[n] * other.y[n] - self.y[n] * other.x[n];
            }
        }
        point(along.iter().sum(), across.iter().sum()) * (1.0 / N as f32)
    }

    /// The mean squared distance after Procrustes alignment, plus a penalty for unequal size.
    #[inline]
    pub fn misfit(&self, other: &Self, penalties: Penalties) -> f32 {
        let of_shape = 2.0 * (self.radius * other.radius - self.correlation(other).length());
        of_shape.max(0.0)
            + (RADIUS_WEIGHT * penalties.growth) * (self.radius - other.radius).powi(2)
    }

    pub fn pose(&self, other: &Self) -> Pose {
        let turn = self.correlation(other).unit();
        Pose { turn, shift: other.centre - self.centre.turned(turn) }
    }

    /// The root of the mean square distance from the best straight line.
    pub fn bend(&self) -> f32 {
        let doubled = (0..N).map(|n| point(self.x[n], self.y[n])).map(|at| at.turned(at));
        ((self.radius * self.radius - Point::mean(doubled).length()) / 2.0).max(0.0).sqrt()
    }
}
