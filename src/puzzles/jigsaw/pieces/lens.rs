//! Undoing the camera: its tilt, the scale of each photo, and the wear that all pieces share.
//!
//! Two stretches that fit are equally long on the table, wherever and however they lie in the photos.
//! So every likely join is one equation for the projections.

use super::{
    fit::Fit,
    geometry::{Point, Projection, median},
    outline::{Outline, Stretch, centroid},
    piece::Piece,
};
use crate::puzzles::jigsaw::{least_squares::LeastSquares, measures::Colour, vision::Vision};

/// Between the points of a [`Shape`], in which the usual piece has an area of 1.
pub(super) const STEP: f32 = 0.0125;
/// A photo with fewer pieces says too little about its camera.
const FEWEST_PIECES: usize = 3;

/// A piece as it is on the table, about its centre.
#[derive(Clone)]
pub(super) struct Shape<'a> {
    pub piece: &'a Piece,
    pub outline: Outline,
    /// Where it lies in its photo's part of the table.
    centre: Point,
    pub to_photo: Projection,
}

impl Shape<'_> {
    /// The colour `depth` lines in from the outline. The first line is clear of the cut's bevel.
    pub fn colour(&self, place: isize, depth: usize, vision: Vision) -> Colour {
        let inward = (2.5 / self.piece.size()).max(0.025) + 0.015 * depth as f32;
        let mut sum = [0.0; 3];
        for place in place - 1..=place + 1 {
            let at = self.outline.at(place) - self.outline.normal(place) * inward;
            let colour = self.piece.colour(self.to_photo.apply(at));
            sum = [0, 1, 2].map(|n| sum[n] + colour[n] / 3.0);
        }
        vision.see(sum.map(|value| (value + 0.5) as u8)).map(f32::from)
    }
}

/// Two stretches that are likely to belong together.
pub(super) struct Contact {
    pub pieces: [usize; 2],
    /// Of the first piece.
    pub stretch: Stretch,
    pub fit: Fit,
}

pub(super) struct Lens<'a> {
    pieces: &'a [Piece],
    /// From each photo to the table.
    projections: Vec<Projection>,
    /// For the photos that can be corrected, how far their pieces lie from the middle.
    radii: Vec<Option<f32>>,
    /// How much every outline is grown.
    wear: f32,
    /// The pixels that a length of 1 has in the usual photo.
    pub unit: f32,
}

impl<'a> Lens<'a> {
    pub fn new(pieces: &'a [Piece]) -> Self {
        let unit = median(pieces.iter().map(Piece::size)).unwrap_or(1.0);
        let photos = pieces.last().map_or(0, |piece| piece.photo + 1);
        let mut lens = Self {
            pieces,
            projections: vec![Projection::scaling(1.0, Point::default()); photos],
            radii: vec![None; photos],
            wear: 0.0,
            unit,
        };
        for own in pieces.chunk_by(|a, b| a.photo == b.photo) {
            let (photo, middle) = (own[0].photo, Point::mean(own.iter().map(|piece| piece.centre)));
            let is_telling = own.len() >= FEWEST_PIECES;
            // Within this range, a photo may simply hold the larger or the smaller pieces.
            let differs = |size: &f32| is_telling && !(0.87..1.15).contains(&(size / unit));
            let size = median(own.iter().map(Piece::size)).filter(differs).unwrap_or(unit);
            lens.projections[photo] = Projection::scaling(1.0 / size, -middle * (1.0 / size));
            let farthest =
                own.iter().map(|piece| (piece.centre - middle).length()).fold(size, f32::max);
            lens.radii[photo] = is_telling.then_some(farthest / size);
        }
        lens
    }

    pub fn shapes(&self) -> Vec<Shape<'a>> {
        let shape = |piece: &'a Piece| {
            let projection = &self.projections[piece.photo];
            let flat: Vec<Point> = piece.outline.iter().map(|&at| projection.apply(at)).collect();
            let centre = centroid(&flat);
            let centred: Vec<Point> = flat.iter().map(|&at| at - centre).collect();
            let outline = Outline::new(&Outline::new(&centred, STEP).grown(|_| self.wear), STEP);
            let to_photo = Projection::scaling(1.0, centre).then(&projection.inverse());
            Shape { piece, outline, centre, to_photo }
        };
        self.pieces.iter().map(shape).collect()
    }

    /// Takes a step toward making the contacts fit. Says whether that changed anything of note.
    pub fn adjust(&mut self, shapes: &[Shape], contacts: &[Contact]) -> bool {
        if contacts.len() < 3 {
            return false;
        }
        let gap = median(contacts.iter().map(|contact| contact.fit.gap)).unwrap_or(0.0);
        self.wear = (self.wear + gap / 2.0).clamp(-0.04, 0.04);
        let changes = self.changes(shapes, contacts);
        for ((projection, radius), change) in
            self.projections.iter_mut().zip(&self.radii).zip(&changes)
        {
            let Some(radius) = radius else { continue };
            let [scale, stretch, shear, across, down] =
                change.map(|value| value.clamp(-0.12, 0.12));
            *projection = projection.then(&Projection([
                [1.0 + scale + stretch, shear, 0.0],
                [shear, 1.0 + scale - stretch, 0.0],
                [across / radius, down / radius, 1.0],
            ]));
        }
        gap.abs() > 0.003 || changes.as_flattened().iter().any(|change| change.abs() > 0.004)
    }

    /// Reweighted least squares, one photo at a time, on the logarithms of the lengths of chords.
    fn changes(&self, shapes: &[Shape], contacts: &[Contact]) -> Vec<[f32; 5]> {
        let effects = |piece: usize, [from, to]: [Point; 2]| {
            let (shape, way) = (&shapes[piece], (to - from).unit());
            let Some(radius) = self.radii[shape.piece.photo] else { return (0, [0.0; 5]) };
            let at = (shape.centre + from.toward(to, 0.5)) * (1.0 / radius);
            let (doubled, depth) = (way.turned(way), at + way * at.dot(way));
            (shape.piece.photo, [1.0, doubled.x, doubled.y, -depth.x, -depth.y])
        };
        let equation = |Contact { pieces, stretch, fit }: &Contact| {
            let chord = [stretch.first, stretch.last].map(|end| shapes[pieces[0]].outline.at(end));
            let (other, terms) = effects(pieces[1], chord.map(|end| fit.pose.apply(end)));
            ([effects(pieces[0], chord), (other, terms.map(|term| -term))], fit.growth)
        };
        let equations: Vec<_> = contacts.iter().map(equation).collect();
        let mut changes = vec![[0.0; 5]; self.projections.len()];
        let residual = |changes: &[[f32; 5]], (ends, growth): &([(usize, [f32; 5]); 2], f32)| {
            let explained = ends
                .iter()
                .flat_map(|(photo, terms)| (0..5).map(|n| terms[n] * changes[*photo][n]));
            growth - explained.sum::<f32>()
        };
        for _ in 0..12 {
            let usual = median(equations.iter().map(|e| residual(&changes, e).abs()))
                .unwrap_or(0.0)
                .max(0.002);
            for photo in (0..changes.len()).filter(|&photo| self.radii[photo].is_some()) {
                let mut problem = LeastSquares::new([0.3, 1.0, 1.0, 0.3, 0.3]);
                for equation in &equations {
                    let own = equation.0.iter().filter(|end| end.0 == photo);
                    let terms: [f32; 5] =
                        std::array::from_fn(|n| own.clone().map(|end| end.1[n]).sum());
                    let error = residual(&changes, equation);
                    let present: f32 = (0..5).map(|n| terms[n] * changes[photo][n]).sum();
                    problem.add(
                        terms,
                        error + present,
                        1.0 / (1.0 + (error / (2.0 * usual)).powi(2)),
                    );
                }
                changes[photo] = problem.solve();
            }
        }
        changes
    }
}
