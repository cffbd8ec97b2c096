//! Points, rigid motions and homographies. y runs down, so a positive angle is clockwise.

use std::ops::{Add, Mul, Neg, Sub};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f32,
    pub y: f32,
}

pub(crate) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn at_angle(radians: f32) -> Self {
        point(libm::cosf(radians), libm::sinf(radians))
    }

    pub fn mean(points: impl IntoIterator<Item = Self>) -> Self {
        let add = |(sum, count): (Self, f32), next| (sum + next, count + 1.0);
        let (sum, count) = points.into_iter().fold((Self::default(), 0.0), add);
        sum * (1.0 / count.max(1.0))
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    pub fn squared(self) -> f32 {
        self.dot(self)
    }

    pub fn length(self) -> f32 {
        self.squared().sqrt()
    }

    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * (1.0 / length) } else { point(1.0, 0.0) }
    }

    pub fn angle(self) -> f32 {
        libm::atan2f(self.y, self.x)
    }

    pub fn angle_to(self, other: Self) -> f32 {
        libm::atan2f(self.cross(other), self.dot(other))
    }

    /// The outward normal, for a tangent of a clockwise outline.
    pub fn outward(self) -> Self {
        point(self.y, -self.x)
    }

    /// Turned by the angle of `turn` and scaled by its length.
    pub fn turned(self, turn: Self) -> Self {
        point(self.x * turn.x - self.y * turn.y, self.x * turn.y + self.y * turn.x)
    }

    pub fn mirrored(self) -> Self {
        point(self.x, -self.y)
    }

    pub fn toward(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

/// The top left and bottom right corners of the least box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let empty = [point(f32::MAX, f32::MAX), point(f32::MIN, f32::MIN)];
    points.into_iter().fold(empty, |[low, high], at| {
        [point(low.x.min(at.x), low.y.min(at.y)), point(high.x.max(at.x), high.y.max(at.y))]
    })
}

pub(super) fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    quantile(values, 0.5)
}

/// The quantile at `share`, which must be below 1.
pub(super) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    let rank = (values.len() as f32 * share) as usize;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// A turn about the origin, then a shift.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    pub turn: Point,
    pub shift: Point,
}

impl Pose {
    pub const STILL: Self = Self { turn: point(1.0, 0.0), shift: point(0.0, 0.0) };

    /// The motion that takes the first point of each pair nearest to the second, by least squares.
    pub fn aligning(pairs: impl Iterator<Item = [Point; 2]> + Clone) -> Self {
        let [from, to] = [0, 1].map(|end| Point::mean(pairs.clone().map(|pair| pair[end])));
        let turn = Point::mean(pairs.map(|[a, b]| (b - to).turned((a - from).mirrored()))).unit();
        Self { turn, shift: to - from.turned(turn) }
    }

    #[inline]
    pub fn apply(self, at: Point) -> Point {
        at.turned(self.turn) + self.shift
    }

    pub fn then(self, next: Self) -> Self {
        Self { turn: self.turn.turned(next.turn).unit(), shift: next.apply(self.shift) }
    }

    pub fn inverse(self) -> Self {
        let turn = self.turn.mirrored();
        Self { turn, shift: -self.shift.turned(turn) }
    }
}

/// How a camera sees a plane: a homography, row by row.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Projection(pub [[f32; 3]; 3]);

impl Projection {
    pub fn scaling(factor: f32, then_shift: Point) -> Self {
        Pose { turn: point(factor, 0.0), shift: then_shift }.into()
    }

    #[inline]
    pub fn apply(&self, at: Point) -> Point {
        let [x, y, depth] = self.0.map(|row| row[0] * at.x + row[1] * at.y + row[2]);
        point(x / depth, y / depth)
    }

    pub fn then(&self, next: &Self) -> Self {
        let times = |row: [f32; 3]| [0, 1, 2].map(|j| (0..3).map(|k| row[k] * self.0[k][j]).sum());
        Self(next.0.map(times))
    }

    pub fn inverse(&self) -> Self {
        let at = |i: usize, j: usize| self.0[i % 3][j % 3];
        let cofactor = |i: usize, j: usize| {
            at(i + 1, j + 1) * at(i + 2, j + 2) - at(i + 1, j + 2) * at(i + 2, j + 1)
        };
        Self([0, 1, 2].map(|i| [0, 1, 2].map(|j| cofactor(j, i) / cofactor(2, 2))))
    }
}

impl From<Pose> for Projection {
    fn from(Pose { turn, shift }: Pose) -> Self {
        Self([[turn.x, -turn.y, shift.x], [turn.y, turn.x, shift.y], [0.0, 0.0, 1.0]])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_motion_is_recovered_and_a_projection_undone() {
        let pose = Pose { turn: Point::at_angle(2.0), shift: point(3.0, -1.0) };
        let points = [point(0.0, 0.0), point(2.0, 1.0), point(-1.0, 4.0)];
        let found = Pose::aligning(points.iter().map(|&at| [at, pose.apply(at)]));
        let camera = Projection([[1.1, 0.2, 5.0], [0.0, 0.9, -2.0], [0.01, 0.02, 1.0]]);
        for at in points {
            assert!((found.then(pose.inverse()).apply(at) - at).length() < 1e-4);
            assert!((camera.then(&camera.inverse()).apply(at) - at).length() < 1e-4);
        }
    }
}
