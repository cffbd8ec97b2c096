//! An edge measure that fits a linear predictor to the puzzle's own pixels, by least squares.
//!
//! The predictor is trained inside the pieces, across as wide a gap as the joins seem to have. Each
//! side weighs an error by the covariance of the predictor's errors just inside it.

use super::{
    edge_measure::{EdgeMeasure, SidePixels},
    residuals::{Pooling, Prediction, Residuals, whitening},
};
use crate::{
    catalog::HeuristicInfo,
    puzzles::jigsaw::{
        colour::{Colour, minus},
        costs::Dissimilarity,
        layout::SideId,
        least_squares::LeastSquares,
    },
    search::{Budget, Stop},
};

crate::settings! {
    pub(crate) struct Learned {}
}

impl EdgeMeasure for Learned {
    const INFO: HeuristicInfo =
        HeuristicInfo::new("learned", "a predictor fitted to the puzzle; robust to noise and wear");

    fn build(
        &self,
        pixels: &SidePixels,
        budget: &mut Budget,
    ) -> Result<impl Dissimilarity + 'static, Stop> {
        let distance = distance_across_joins(pixels);
        let predictor = Predictor::fit(pixels, distance);
        Residuals::new(pixels, Pooling::MeanOfLogs, budget, |side| {
            predict(pixels, side, &predictor, distance)
        })
    }
}

/// The predictor sees three lines, each at the pixel and at one and two to either side.
const TERMS: usize = 9;
const SIDES_STUDIED: usize = 192;
const SIDES_PROBED: usize = 32;
/// The candidate gaps across a join, in pixels. It is 1 if nothing is worn off.
const DISTANCES: [usize; 4] = [1, 2, 3, 5];
/// The variance of an error is never taken to be less, for rounding alone makes some.
const LEAST_VARIANCE: f64 = 0.3;
/// The scale of the robust loss: a squared error of this many variances counts as an outlier.
const TAIL: f64 = 6.0;

/// Brightness and two colour differences, which noise and compression treat differently.
fn opponent([red, green, blue]: Colour) -> Colour {
    [0.577 * (red + green + blue), 0.707 * (red - blue), 0.408 * (red + blue - 2.0 * green)]
}

/// A side's lines, each with two pixels repeated at either end.
struct Strip(Vec<Vec<Colour>>);

impl Strip {
    fn new(pixels: &SidePixels, side: SideId, lines: usize) -> Self {
        let line = |depth: usize| {
            let line = pixels.line(side, depth.min(pixels.depth() - 1));
            let padded = (0..line.len() + 4).map(|n| line[n.clamp(2, line.len() + 1) - 2]);
            padded.map(opponent).collect()
        };
        Self((0..lines).map(line).collect())
    }

    fn line(&self, depth: usize) -> &[Colour] {
        &self.0[depth][2..self.0[depth].len() - 2]
    }

    /// For each term and each pixel and channel of the line at `depth`: a nearby value less its own.
    fn term(&self, depth: usize, term: usize) -> impl Iterator<Item = f32> {
        let (line, aside) = (&self.0[depth + term / 3], term % 3);
        let pairs = line[2 - aside..].as_flattened().iter().zip(line[2 + aside..].as_flattened());
        pairs.zip(self.line(depth).as_flattened()).map(|((a, b), own)| 0.5 * (a + b) - own)
    }
}

/// For each term, its factor for every pixel and channel of a line.
struct Predictor(Vec<Vec<f32>>);

impl Predictor {
    fn fit(pixels: &SidePixels, distance: usize) -> Self {
        let mut problems = [(); 3].map(|()| LeastSquares::new([1.0; TERMS]));
        let mut length = 0;
        for side in sample(pixels, SIDES_STUDIED).filter(|_| distance + 3 <= pixels.depth()) {
            let strip = Strip::new(pixels, side, distance + 3);
            let terms: [Vec<f32>; TERMS] =
                std::array::from_fn(|n| strip.term(distance, n).collect());
            let (beyond, own) = (strip.line(0).as_flattened(), strip.line(distance).as_flattened());
            for value in (0..own.len()).step_by(2) {
                let terms = terms.each_ref().map(|term| term[value]);
                // Without weights, the few sharp edges would decide everything.
                let weight = 1.0 / (4.0 + terms.iter().map(|term| term * term).sum::<f32>() / 8.0);
                problems[value % 3].add(terms, beyond[value] - own[value], weight);
            }
            length = own.len();
        }
        let factors = problems.map(LeastSquares::solve);
        Self((0..TERMS).map(|term| (0..length).map(|n| factors[n % 3][term]).collect()).collect())
    }

    fn beyond(&self, strip: &Strip, depth: usize) -> Vec<Colour> {
        let mut line = strip.line(depth).to_vec();
        for (term, factors) in self.0.iter().enumerate().skip(1) {
            let changes = strip.term(depth, term).zip(factors);
            for (value, (term, factor)) in line.as_flattened_mut().iter_mut().zip(changes) {
                *value += term * factor;
            }
        }
        line
    }
}

/// Samples about so many sides. The odd step reaches sides that face every way.
fn sample(pixels: &SidePixels, about: usize) -> impl Iterator<Item = SideId> + use<> {
    pixels.sides().step_by((pixels.sides().len() / about) | 1)
}

/// The distance at which lines inside a piece differ about as much as its side and its best mate do.
fn distance_across_joins(pixels: &SidePixels) -> usize {
    let brightness = |side, depth| -> Vec<i32> {
        pixels.line(side, depth).iter().map(|colour| colour.iter().sum::<f32>() as i32).collect()
    };
    let apart = |a: &[i32], b: &[i32]| 1 + a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<i32>();
    let mut probes: Vec<_> = sample(pixels, 4 * SIDES_PROBED)
        .map(|side| {
            let edge = brightness(side, 0);
            let inside = DISTANCES
                .map(|depth| apart(&edge, &brightness(side, depth.min(pixels.depth() - 1))));
            (inside, side, edge, i32::MAX)
        })
        .collect();
    // Only sides with some structure have a best mate that is likely to be the true one.
    probes.sort_by_key(|(inside, ..)| -inside.iter().sum::<i32>());
    probes.truncate(probes.len().div_ceil(2));
    for mate in pixels.sides() {
        let mut theirs = brightness(mate, 0);
        theirs.reverse();
        for (_, _, edge, best) in probes.iter_mut().filter(|probe| probe.1.piece() != mate.piece())
        {
            *best = apart(edge, &theirs).min(*best);
        }
    }
    let is_farther = |step: &usize| {
        let beyond_middle = |(inside, .., best): &&([i32; 4], SideId, Vec<i32>, i32)| {
            i64::from(*best).pow(2) > i64::from(inside[*step]) * i64::from(inside[step + 1])
        };
        DISTANCES[step + 1] + 4 <= pixels.depth()
            && 2 * probes.iter().filter(beyond_middle).count() > probes.len()
    };
    DISTANCES[(0..DISTANCES.len() - 1).take_while(is_farther).count()]
}

fn predict(
    pixels: &SidePixels,
    side: SideId,
    predictor: &Predictor,
    distance: usize,
) -> Prediction {
    let strip = Strip::new(pixels, side, distance + 4);
    // The slope along the side stands for what a slanted edge would do at the join.
    let slope = |three: &[Colour]| minus(&three[2], &three[0]).map(|step| step * 0.35);
    let mut errors: Vec<Colour> = strip.0[0].windows(3).map(slope).collect();
    for depth in 0..2 {
        let predicted = predictor.beyond(&strip, depth + distance);
        errors.extend(strip.line(depth).iter().zip(&predicted).map(|(a, b)| minus(a, b)));
    }
    let mut sums = [[0.0; 3]; 3];
    for error in errors.iter().map(|error| error.map(f64::from)) {
        (0..3).for_each(|i| (0..=i).for_each(|j| sums[i][j] += error[i] * error[j]));
    }
    let covariance = |i: usize, j: usize| {
        TAIL * (sums[i][j] / errors.len() as f64 + LEAST_VARIANCE * f64::from(i == j))
    };
    let (shown, expected) = (strip.line(0).to_vec(), predictor.beyond(&strip, 0));
    Prediction { shown, expected, weights: whitening(covariance) }
}
