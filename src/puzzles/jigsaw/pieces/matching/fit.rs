//! How well a stretch of one outline lies against another outline.

use crate::puzzles::jigsaw::{
    costs::rough_ln,
    least_squares::LeastSquares,
    pieces::{
        curve::{Outline, Stretch},
        geometry::{Point, Pose, point},
    },
};

/// Points farther off than this count less and less, since an outline may have a fault.
const WILD: f32 = 0.015;
const ROUNDS: usize = 4;
/// What keeps a step small where the outlines do not fix it: turn, two shifts, gap and growth.
const DAMPING: [f64; 5] = [1e-3, 1e-2, 1e-2, 1e-6, 1e-6];
/// A sketch's squared difference of radius costs this many times as much as growth does in a fit.
const SKETCH_GROWTH: f32 = 20.0;

/// What a gap and a change of scale cost, as shares of their squares.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slack {
    gap: f32,
    growth: f32,
}

impl Slack {
    /// While the camera is unknown.
    pub const LOOSE: Self = Self { gap: 0.01, growth: 0.0005 };
    pub const TIGHT: Self = Self { gap: 0.06, growth: 0.1 };
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Fit {
    /// Takes the first outline to the second.
    pub pose: Pose,
    /// A robust mean of the squared distances, with the price of the two figures below.
    pub misfit: f32,
    /// The even gap that is left between the two.
    pub gap: f32,
    /// The share by which the first had to grow.
    pub growth: f32,
}

/// Iterated closest points, point to line. `pose` roughly lays `stretch` along `mate`, backward.
pub(crate) fn fit(
    moving: &Outline,
    stretch: Stretch,
    fixed: &Outline,
    mate: Stretch,
    pose: Pose,
    slack: Slack,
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
            let wildness = 1.0 + (error / WILD).powi(2);
            total += rough_ln(wildness) / std::f32::consts::LN_2;
            if round < ROUNDS {
                let terms = [arm.cross(normal), normal.x, normal.y, -1.0, arm.dot(normal)];
                problem.add(terms, -error, 1.0 / wildness);
            }
        }
        misfit = total * WILD * WILD / POINTS as f32
            + slack.gap * gap * gap
            + slack.growth * growth * growth;
        if round < ROUNDS {
            problem.add([0.0, 0.0, 0.0, 1.0, 0.0], -gap, slack.gap * POINTS as f32);
            problem.add([0.0, 0.0, 0.0, 0.0, 1.0], -growth, slack.growth * POINTS as f32);
            let [spin, x, y, wider, larger] = problem.solve();
            (turn, target) = (turn.turned(point(1.0, spin)).unit(), target + point(x, y));
            (gap, growth) = (gap + wider, growth + larger);
        }
    }
    Fit { pose: Pose { turn, shift: target - centre.turned(turn) }, misfit, gap, growth }
}

/// `N` evenly spaced points of a stretch, about their centre, for a quick comparison.
#[derive(Clone)]
pub(crate) struct Sketch<const N: usize> {
    x: [f32; N],
    y: [f32; N],
    centre: Point,
    /// The root of the mean square distance from the centre.
    pub radius: f32,
}

impl<const N: usize> Sketch<N> {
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

    /// The mean square distance under the best motion, with a difference in size priced by `slack`.
    #[inline]
    pub fn misfit(&self, other: &Self, slack: Slack) -> f32 {
        let of_shape = 2.0 * (self.radius * other.radius - self.correlation(other).length());
        of_shape.max(0.0) + (SKETCH_GROWTH * slack.growth) * (self.radius - other.radius).powi(2)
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
