//! Closed clockwise curves: area, centroid, resampling, normals and smoothing.

use super::geometry::{Point, point};

fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

pub(crate) fn area(polygon: &[Point]) -> f32 {
    edges(polygon).map(|(a, b)| (a - polygon[0]).cross(b - polygon[0])).sum::<f32>() / 2.0
}

pub(super) fn perimeter(polygon: &[Point]) -> f32 {
    edges(polygon).map(|(a, b)| (b - a).length()).sum()
}

pub(crate) fn centroid(polygon: &[Point]) -> Point {
    let relative = edges(polygon).map(|(a, b)| (a - polygon[0], b - polygon[0]));
    let moment = relative.fold(point(0.0, 0.0), |sum, (a, b)| sum + (a + b) * a.cross(b));
    polygon[0] + moment * (1.0 / (6.0 * area(polygon).max(f32::MIN_POSITIVE)))
}

/// A run of points of an outline. It may go past the end, and on from the start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub first: isize,
    pub last: isize,
}

impl Stretch {
    pub fn steps(self) -> isize {
        self.last - self.first
    }

    pub fn at(self, share: f32) -> isize {
        self.first + (share * self.steps() as f32 + 0.5) as isize
    }

    /// Without this share at either end.
    pub fn inner(self, share: f32) -> Self {
        Self { first: self.at(share), last: self.at(1.0 - share) }
    }

    /// `count` places, evenly spread, with half a space at either end.
    pub fn spread(self, count: usize) -> impl DoubleEndedIterator<Item = isize> + Clone {
        (0..count).map(move |n| self.at((n as f32 + 0.5) / count as f32))
    }
}

/// Evenly spaced points of a closed curve, each with its outward normal.
#[derive(Debug, Clone)]
pub(crate) struct Outline {
    pub points: Vec<Point>,
    normals: Vec<Point>,
}

impl Outline {
    pub fn new(polygon: &[Point], step: f32) -> Self {
        let total = perimeter(polygon);
        let count = ((total / step) as usize).clamp(16, 1 << 16);
        let (mut points, mut ahead) = (Vec::<Point>::with_capacity(count), 0.0);
        for (from, to) in edges(polygon) {
            let length = (to - from).length();
            while ahead < length && points.len() < count {
                points.push(from.toward(to, ahead / length));
                ahead += total / count as f32;
            }
            ahead -= length;
        }
        points.resize(count, polygon[0]);
        let normal =
            |n: usize| (points[(n + 2) % count] - points[(n + count - 2) % count]).unit().outward();
        Self { normals: (0..count).map(normal).collect(), points }
    }

    pub fn count(&self) -> isize {
        self.points.len() as isize
    }

    #[inline]
    pub fn wrap(&self, place: isize) -> usize {
        if (0..self.count()).contains(&place) {
            place as usize
        } else {
            place.rem_euclid(self.count()) as usize
        }
    }

    #[inline]
    pub fn at(&self, place: isize) -> Point {
        self.points[self.wrap(place)]
    }

    #[inline]
    pub fn normal(&self, place: isize) -> Point {
        self.normals[self.wrap(place)]
    }

    /// The points, each moved outward by its own distance.
    pub fn grown(&self, distance: impl Fn(isize) -> f32) -> Vec<Point> {
        (0..self.count()).map(|n| self.at(n) + self.normal(n) * distance(n)).collect()
    }

    pub fn nearest(&self, target: Point) -> isize {
        let distance = |place: &isize| (self.at(*place) - target).squared().to_bits();
        self.nearest_from((0..self.count()).step_by(4).min_by_key(distance).unwrap_or(0), target)
    }

    /// Walks from `place` for as long as that leads nearer to `target`.
    #[inline]
    pub fn nearest_from(&self, mut place: isize, target: Point) -> isize {
        let mut least = (self.at(place) - target).squared();
        for way in [-1, 1] {
            loop {
                let next = (self.at(place + way) - target).squared();
                if next >= least || next.is_nan() {
                    break;
                }
                (place, least) = (place + way, next);
            }
        }
        place
    }
}

/// Each pass averages every point with its two neighbours.
pub(super) fn smoothed(mut polygon: Vec<Point>, passes: usize) -> Vec<Point> {
    let count = polygon.len();
    for _ in 0..passes {
        let around = |n: usize| polygon[(n + count - 1) % count] + polygon[(n + 1) % count];
        polygon = (0..count).map(|n| polygon[n] * 0.5 + around(n) * 0.25).collect();
    }
    polygon
}
