//! Fits a robust linear model of how far the side walls and shadows of a photo's pieces extend.

use crate::puzzles::jigsaw::{
    least_squares::LeastSquares,
    pieces::geometry::{Point, median, point},
};

/// The rounds of iteratively reweighted least squares.
const ROUNDS: usize = 5;
/// A floor on the squared error of an estimate, in square pixels.
const LEAST_ERROR: f32 = 0.01;
/// The ridge weights. That of `growth` is outweighed only by pieces hundreds of pixels apart.
const REGULARISATION: [f64; 3] = [0.1, 0.1, 1e5];

/// The width and direction of the wall in one photo, in pixels.
pub(super) struct Walls {
    middle: Point,
    in_middle: Point,
    /// The change for each pixel away from the middle, as a camera sees more wall farther out.
    growth: f32,
}

impl Walls {
    /// Fits the model to the place of each piece and the wall that it seems to have.
    pub fn estimate(seen: &[(Point, Point)]) -> Self {
        let middle = Point::mean(seen.iter().map(|one| one.0));
        let mut walls = Self { middle, in_middle: point(0.0, 0.0), growth: 0.0 };
        for _ in 0..ROUNDS {
            let error = |&(place, wall): &(Point, Point)| (wall - walls.at(place)).squared();
            let usual = median(seen.iter().map(error)).unwrap_or(0.0) + LEAST_ERROR;
            let mut problem = LeastSquares::new(REGULARISATION);
            for one @ &(place, wall) in seen {
                let (away, weight) = (place - middle, 1.0 / (1.0 + error(one) / usual));
                problem.add([1.0, 0.0, away.x], wall.x, weight);
                problem.add([0.0, 1.0, away.y], wall.y, weight);
            }
            let [x, y, growth] = problem.solve();
            walls = Self { middle, in_middle: point(x, y), growth };
        }
        walls
    }

    pub fn at(&self, place: Point) -> Point {
        self.in_middle + (place - self.middle) * self.growth
    }
}
