//! Signed distances to an outline, by a grid of nearest points, and contacts between outlines.

use crate::puzzles::jigsaw::pieces::{
    curve::{Outline, Stretch},
    geometry::{Point, Pose, bounds, point},
};

const CELL: f32 = 0.05;
const MARGIN: f32 = 0.1;

/// An outline, with the nearest of its points for each cell of a grid around it.
pub(crate) struct DistanceField<'a> {
    pub outline: &'a Outline,
    /// The radius of the least circle about the origin that holds the outline.
    pub radius: f32,
    origin: Point,
    size: [usize; 2],
    nearest: Vec<isize>,
}

impl<'a> DistanceField<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let [low, high] = bounds(outline.points.iter().copied());
        let origin = low - point(MARGIN, MARGIN);
        let size = [high.x - origin.x, high.y - origin.y]
            .map(|side| ((side + MARGIN) / CELL) as usize + 1);
        let nearest = (0..size[0] * size[1]).map(|cell| {
            let at =
                origin + point((cell % size[0]) as f32 + 0.5, (cell / size[0]) as f32 + 0.5) * CELL;
            outline.nearest(at)
        });
        let radius = outline.points.iter().map(|at| at.length()).fold(0.0, f32::max);
        Self { outline, radius, origin, size, nearest: nearest.collect() }
    }

    /// The nearest place and the distance to it, which is negative inside. Nothing if it is far outside.
    pub fn locate(&self, at: Point) -> Option<(isize, f32)> {
        let within = (at - self.origin) * (1.0 / CELL);
        let [column, row] = [within.x as usize, within.y as usize];
        (within.x >= 0.0 && within.y >= 0.0 && column < self.size[0] && row < self.size[1]).then(
            || {
                let place =
                    self.outline.nearest_from(self.nearest[row * self.size[0] + column], at);
                let away = at - self.outline.at(place);
                (place, away.length().copysign(away.dot(self.outline.normal(place))))
            },
        )
    }

    pub fn holds(&self, at: Point) -> bool {
        self.locate(at).is_some_and(|(_, distance)| distance < 0.0)
    }

    /// Whether `other`, moved here by `pose`, reaches more than `depth` into this piece.
    pub fn is_entered_by(&self, other: &Outline, pose: Pose, depth: f32) -> bool {
        let is_deep =
            |at: &&Point| self.locate(pose.apply(**at)).is_some_and(|found| found.1 < -depth);
        other.points.iter().step_by(3).filter(is_deep).nth(2).is_some()
    }

    /// The longest run of `other` that `pose` lays within `tolerance` of this outline and face to face
    /// with it, and the stretch of this outline that it lies along. A run may have short lapses.
    pub fn meeting(&self, other: &Outline, pose: Pose, tolerance: f32) -> Option<[Stretch; 2]> {
        const LONGEST_LAPSE: isize = 10;
        let touch = |place: isize| {
            let (own, distance) = self.locate(pose.apply(other.at(place)))?;
            let facing = other.normal(place).turned(pose.turn).dot(self.outline.normal(own));
            (distance.abs() < tolerance && facing < -0.8).then_some((place, own))
        };
        let mut touching: Vec<(isize, isize)> =
            (0..other.count()).step_by(2).filter_map(touch).collect();
        let start = touching
            .windows(2)
            .position(|pair| pair[1].0 - pair[0].0 > LONGEST_LAPSE)
            .map_or(0, |n| n + 1);
        touching[..start].iter_mut().for_each(|touch| touch.0 += other.count());
        touching.rotate_left(start);
        let run =
            touching.chunk_by(|a, b| b.0 - a.0 <= LONGEST_LAPSE).max_by_key(|run| run.len())?;
        let (start, end) = (run[0], run[run.len() - 1]);
        let steps = (start.1 - end.1).rem_euclid(self.outline.count());
        Some([
            Stretch { first: start.0, last: end.0 },
            Stretch { first: end.1, last: end.1 + steps },
        ])
    }
}
