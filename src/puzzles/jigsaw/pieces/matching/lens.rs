//! Undoing the camera: its tilt, the scale of each photo, and the wear that all pieces share.
//!
//! Two stretches that fit have the same shape on the table, wherever and however they lie in the
//! photos. So every likely join gives equations for the projections.

use super::fit::Fit;
use crate::puzzles::jigsaw::{
    colour::Colour,
    least_squares::LeastSquares,
    pieces::{
        curve::{Outline, Stretch, centroid},
        geometry::{Point, Projection, median},
        piece::Piece,
    },
    vision::Vision,
};

/// Between the points of a [`Shape`], in which the usual piece has an area of 1.
pub(crate) const STEP: f32 = 0.0125;
/// A photo with fewer pieces says too little about its camera.
const FEWEST_PIECES: usize = 3;
/// How strongly corrections are held back, in usual misfits.
const DOUBT: f32 = 500.0;

/// A piece as it is on the table, about its centre.
#[derive(Clone)]
pub(crate) struct Shape<'a> {
    pub piece: &'a Piece,
    pub outline: Outline,
    /// Where it lies in its photo's part of the table.
    centre: Point,
    pub to_photo: Projection,
}

impl Shape<'_> {
    /// The colour `depth` lines in from the outline. The first line is clear of the cut's bevel.
    pub fn colour(&self, place: isize, depth: usize, vision: Vision) -> Colour {
        let inward = (2.5 / self.piece.size()).max(0.035) + 0.015 * depth as f32;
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
pub(crate) struct Contact {
    pub pieces: [usize; 2],
    /// Of the first piece.
    pub stretch: Stretch,
    pub fit: Fit,
    /// If it runs between corners: at either end, the corner of each piece.
    pub tips: Option<[[Point; 2]; 2]>,
}

pub(crate) struct Lens<'a> {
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

    /// How far each of a photo's five corrections moves a point of a piece along `normal`.
    fn effects(&self, shape: &Shape, at: Point, normal: Point) -> [f32; 5] {
        let Some(radius) = self.radii[shape.piece.photo] else { return [0.0; 5] };
        let at = shape.centre + at;
        let (outward, doubled) = (normal.dot(at), normal.turned(at));
        [outward, doubled.x, doubled.y, -outward * at.x / radius, -outward * at.y / radius]
    }

    /// For points along a contact: the effects of both photos' corrections on the distance between
    /// the outlines, and that distance. What moving a piece or an even gap can explain is taken out.
    fn equations(&self, shapes: &[Shape], contact: &Contact) -> Vec<[f32; 11]> {
        let ([moving, fixed], pose) =
            (contact.pieces.map(|piece| &shapes[piece]), contact.fit.pose);
        let row = |own: Point, other: Point, normal: Point, gap: f32| {
            let at = pose.apply(own);
            let ours = self.effects(moving, own, normal.turned(pose.turn.mirrored()));
            let theirs = self.effects(fixed, at, -normal);
            let free = [at.cross(normal), normal.x, normal.y, gap];
            [&ours[..], &theirs, &[normal.dot(at - other)], &free].concat()
        };
        let along = contact.stretch.spread(24).map(|place| {
            let own = moving.outline.at(place);
            let other = fixed.outline.nearest(pose.apply(own));
            row(own, fixed.outline.at(other), fixed.outline.normal(other), 1.0)
        });
        let ends = contact.tips.iter().flat_map(|&[[own, other], [own_end, other_end]]| {
            let way = (other_end - other).unit();
            [row(own, other, way, 0.0), row(own_end, other_end, way, 0.0)]
        });
        let mut rows: Vec<Vec<f32>> = along.chain(ends).collect();
        for free in (11..15).rev() {
            let norm = rows.iter().map(|row| row[free] * row[free]).sum::<f32>() + 1e-6;
            for column in 0..free {
                let share = rows.iter().map(|row| row[column] * row[free]).sum::<f32>() / norm;
                rows.iter_mut().for_each(|row| row[column] -= share * row[free]);
            }
        }
        rows.iter().map(|row| std::array::from_fn(|n| row[n])).collect()
    }

    /// Least squares, one photo at a time. Contacts that fit badly may be false, and count for little.
    fn changes(&self, shapes: &[Shape], contacts: &[Contact]) -> Vec<[f32; 5]> {
        let photos = |contact: &Contact| contact.pieces.map(|piece| shapes[piece].piece.photo);
        let all: Vec<_> = contacts
            .iter()
            .map(|contact| (photos(contact), self.equations(shapes, contact)))
            .collect();
        let mut changes = vec![[0.0; 5]; self.projections.len()];
        let residual = |changes: &[[f32; 5]], photos: [usize; 2], row: &[f32; 11]| {
            row[10] + (0..10).map(|n| row[n] * changes[photos[n / 5]][n % 5]).sum::<f32>()
        };
        for _ in 0..12 {
            let misfit = |(photos, rows): &([usize; 2], Vec<[f32; 11]>)| {
                rows.iter().map(|row| residual(&changes, *photos, row).powi(2)).sum::<f32>()
                    / rows.len() as f32
            };
            let misfits: Vec<f32> = all.iter().map(misfit).collect();
            let usual = median(misfits.iter().copied()).unwrap_or(0.0).max(1e-6);
            for photo in (0..changes.len()).filter(|&photo| self.radii[photo].is_some()) {
                let mut problem = LeastSquares::new([f64::from(DOUBT * usual); 5]);
                for ((photos, rows), misfit) in
                    all.iter().zip(&misfits).filter(|(one, _)| one.0.contains(&photo))
                {
                    let [ours, theirs] = photos.map(|other| f32::from(other == photo));
                    for row in rows {
                        let terms: [f32; 5] =
                            std::array::from_fn(|n| ours * row[n] + theirs * row[n + 5]);
                        let present: f32 = (0..5).map(|n| terms[n] * changes[photo][n]).sum();
                        let weight = (1.0 + misfit / usual).powi(-2);
                        problem.add(terms, present - residual(&changes, *photos, row), weight);
                    }
                }
                changes[photo] = problem.solve();
            }
        }
        changes
    }
}
