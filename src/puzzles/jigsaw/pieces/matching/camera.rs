//! The camera model, fitted by robust least squares as in bundle adjustment. It has a homography
//! for each photo, the dilation of outlines by side walls and shadows, and the wear of all pieces.
//!
//! Two stretches that fit have the same shape on the table, wherever and however they lie in the
//! photos. So every likely join gives equations for the projections.

use super::{fit::Fit, light::light_gain};
use crate::puzzles::jigsaw::{
    colour::Colour,
    least_squares::LeastSquares,
    pieces::{
        curve::{Outline, Stretch, centroid},
        geometry::{Point, Projection, median},
        piece::{Piece, Tracing},
    },
    vision::Vision,
};

/// The spacing of a [`Shape`]'s points, in units in which the median piece has an area of 1.
pub(crate) const STEP: f32 = 0.0125;
/// A photo with fewer pieces says too little about its camera.
const FEWEST_PIECES: usize = 3;
/// The regularisation weights of the corrections, as multiples of the median misfit.
const PROJECTION_REGULARISATION: f32 = 2000.0;
const DILATION_REGULARISATION: f32 = 1e6;
/// Colours are taken inside the blur of the edge and the bevel of the cut, in lines this far apart.
const BLUR_PIXELS: f32 = 2.5;
pub(crate) const BEVEL: f32 = 0.045;
const LINE_SPACING: f32 = 0.015;

/// A photo's scale, stretch, shear and two tilts, and then the terms of its [`Dilation`].
const UNKNOWNS: usize = 5 + DILATIONS;
const DILATIONS: usize = 4;
/// No step changes a photo by more than this share, and no outline moves by more than this much.
const LONGEST_STEP: f32 = 0.12;
const MOST_WEAR: f32 = 0.04;
/// A smaller correction changes no match.
const NOTICEABLE: f32 = 0.004;

type Changes = [f32; UNKNOWNS];

/// How far a photo's outlines are moved outward, as a linear model. A side wall that shows on one
/// side shifts an outline, which does no harm, and widens it by half as much each way.
#[derive(Clone, Copy, Default)]
struct Dilation([f32; DILATIONS]);

impl Dilation {
    /// The basis functions: a constant, two for a fixed direction such as a shadow's, and a radial
    /// one, since a camera sees more of a piece's side wall the farther out the piece lies.
    fn terms(place: Point, normal: Point) -> [f32; DILATIONS] {
        let doubled = normal.turned(normal);
        [1.0, doubled.x, doubled.y, normal.dot(place).abs()]
    }

    fn at(self, place: Point, normal: Point) -> f32 {
        self.0.iter().zip(Self::terms(place, normal)).map(|(amount, term)| amount * term).sum()
    }
}

#[derive(Clone, Copy)]
struct Camera {
    to_table: Projection,
    /// How far its pieces lie from the middle, if they are enough to correct it by.
    radius: Option<f32>,
    dilation: Dilation,
}

/// What the corrections of a contact's two photos do to the distance between its outlines at a point.
#[derive(Clone, Copy)]
struct Equation {
    effects: [Changes; 2],
    distance: f32,
}

/// A piece as it is on the table, about its centre.
#[derive(Clone)]
pub(crate) struct Shape<'a> {
    pub piece: &'a Piece,
    pub outline: Outline,
    /// Where it lies in its photo's part of the table.
    centre: Point,
    pub to_photo: Projection,
    camera: usize,
    /// The gain of each channel that corrects for uneven lighting.
    light_gain: Colour,
    /// Whether the photo shows its back, so that the outline is the mirror image of what was seen.
    pub is_face_down: bool,
}

impl Shape<'_> {
    pub fn turn_over(&mut self) {
        let points = Vec::from_iter(self.outline.points.iter().rev().map(|at| at.mirrored()));
        self.outline = Outline::new(&points, STEP);
        let mirror = Projection([[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0]]);
        self.to_photo = mirror.then(&self.to_photo);
        self.is_face_down = !self.is_face_down;
    }

    /// The colour `depth` lines in from the outline. The first line is clear of `bevel`.
    pub fn colour(&self, place: isize, bevel: f32, depth: usize, vision: Vision) -> Colour {
        let inward = (BLUR_PIXELS / self.piece.size()).max(bevel) + LINE_SPACING * depth as f32;
        self.colour_within(place, inward, vision)
    }

    /// The colours from the first line out to the edge, as far as blur allows. The bevel may tint them.
    pub fn colours_to_edge(&self, place: isize, vision: Vision) -> [Colour; 4] {
        let blur = BLUR_PIXELS / self.piece.size();
        [0.25, 0.5, 0.75, 1.0]
            .map(|share| self.colour_within(place, blur.max(share * BEVEL), vision))
    }

    fn colour_within(&self, place: isize, inward: f32, vision: Vision) -> Colour {
        let mut sum = [0.0; 3];
        for place in place - 1..=place + 1 {
            let at = self.outline.at(place) - self.outline.normal(place) * inward;
            let colour = self.piece.colour(self.to_photo.apply(at));
            sum = [0, 1, 2].map(|n| sum[n] + self.light_gain[n] * colour[n] / 3.0);
        }
        vision.see(sum.map(|value| (value + 0.5) as u8)).map(f32::from)
    }
}

/// Two stretches that are likely to belong together.
pub(crate) struct Contact {
    pub pieces: [usize; 2],
    /// The stretch of the first piece's outline.
    pub stretch: Stretch,
    pub fit: Fit,
    /// If the contact runs between corners, the corner of each piece at either end.
    pub tips: Option<[[Point; 2]; 2]>,
}

pub(crate) struct CameraModel<'a> {
    /// Each piece, with the index of its camera and its lighting gain.
    pieces: Vec<(&'a Piece, usize, Colour)>,
    cameras: Vec<Camera>,
    tracing: Tracing,
    /// How much every outline is grown.
    wear: f32,
    /// The pixels that a length of 1 has in the usual photo.
    pub unit: f32,
}

impl<'a> CameraModel<'a> {
    /// The pieces of each photo must be consecutive in `pieces`.
    pub fn new(pieces: &[&'a Piece], tracing: Tracing) -> Self {
        /// Within this range of the usual size, a photo may simply hold the larger or the smaller pieces.
        const SAME_SCALE: std::ops::Range<f32> = 0.87..1.15;
        let sizes = |pieces: &[&Piece]| {
            Vec::from_iter(pieces.iter().filter(|piece| piece.is_whole()).map(|piece| piece.size()))
        };
        let unit = median(sizes(pieces)).unwrap_or(1.0);
        let mut model = Self { pieces: Vec::new(), cameras: Vec::new(), tracing, wear: 0.0, unit };
        let light_gain = light_gain(pieces);
        for own in pieces.chunk_by(|a, b| a.photo == b.photo) {
            let middle = Point::mean(own.iter().map(|piece| piece.centre));
            let own_sizes = sizes(own);
            let has_enough = own_sizes.len() >= FEWEST_PIECES;
            let differs = |size: &f32| has_enough && !SAME_SCALE.contains(&(size / unit));
            let size = median(own_sizes).filter(differs).unwrap_or(unit);
            let farthest =
                own.iter().map(|piece| (piece.centre - middle).length()).fold(size, f32::max);
            model
                .pieces
                .extend(own.iter().map(|&piece| (piece, model.cameras.len(), light_gain(piece))));
            model.cameras.push(Camera {
                to_table: Projection::scaling(1.0 / size, -middle * (1.0 / size)),
                radius: has_enough.then_some(farthest / size),
                dilation: Dilation::default(),
            });
        }
        model
    }

    pub fn shapes(&self) -> Vec<Shape<'a>> {
        let shape = |&(piece, camera, light_gain): &(&'a Piece, usize, Colour)| {
            let Camera { to_table, radius, dilation } = self.cameras[camera];
            let flat: Vec<Point> =
                piece.traced(self.tracing).iter().map(|&at| to_table.apply(at)).collect();
            let centre = centroid(&flat);
            let seen = Outline::new(&Vec::from_iter(flat.iter().map(|&at| at - centre)), STEP);
            let in_photo = centre * (1.0 / radius.unwrap_or(1.0));
            let grown = seen.grown(|place| {
                (self.wear + dilation.at(in_photo, seen.normal(place))).clamp(-MOST_WEAR, MOST_WEAR)
            });
            let to_photo = Projection::scaling(1.0, centre).then(&to_table.inverse());
            Shape {
                piece,
                outline: Outline::new(&grown, STEP),
                centre,
                to_photo,
                camera,
                light_gain,
                is_face_down: false,
            }
        };
        self.pieces.iter().map(shape).collect()
    }

    /// Takes one Gauss-Newton step on the contacts, and tells whether it changed anything
    /// noticeably.
    pub fn adjust(&mut self, shapes: &[Shape], contacts: &[Contact]) -> bool {
        if contacts.len() < FEWEST_PIECES {
            return false;
        }
        let gap = median(contacts.iter().map(|contact| contact.fit.gap)).unwrap_or(0.0);
        self.wear = (self.wear + gap / 2.0).clamp(-MOST_WEAR, MOST_WEAR);
        let changes = self.changes(shapes, contacts, gap);
        for (camera, change) in self.cameras.iter_mut().zip(&changes) {
            let Some(radius) = camera.radius else { continue };
            let [scale, stretch, shear, across, down, dilation @ ..] =
                change.map(|value| value.clamp(-LONGEST_STEP, LONGEST_STEP));
            camera.to_table = camera.to_table.then(&Projection([
                [1.0 + scale + stretch, shear, 0.0],
                [shear, 1.0 + scale - stretch, 0.0],
                [across / radius, down / radius, 1.0],
            ]));
            camera.dilation.0.iter_mut().zip(dilation).for_each(|(amount, more)| *amount += more);
        }
        changes.as_flattened().iter().chain([&gap]).any(|change| change.abs() > NOTICEABLE)
    }

    /// The Jacobian: how far each of a photo's corrections moves a point of a piece along `normal`.
    fn effects(&self, shape: &Shape, at: Point, normal: Point) -> Changes {
        let Some(radius) = self.cameras[shape.camera].radius else { return [0.0; UNKNOWNS] };
        let at = shape.centre + at;
        let (outward, doubled) = (normal.dot(at), normal.turned(at));
        let tilt = at * (-outward / radius);
        let [round, first, second, radial] = Dilation::terms(shape.centre * (1.0 / radius), normal);
        [outward, doubled.x, doubled.y, tilt.x, tilt.y, round, first, second, radial]
    }

    /// The equations for points along a contact, with rigid motion and `gap` projected out.
    fn equations(&self, shapes: &[Shape], contact: &Contact, gap: f32) -> Vec<Equation> {
        const POINTS: usize = 24;
        let ([moving, fixed], pose) =
            (contact.pieces.map(|piece| &shapes[piece]), contact.fit.pose);
        let row = |own: Point, other: Point, normal: Point, is_across: bool| {
            let at = pose.apply(own);
            // Dilation moves each outline along its own outward normal.
            let mut ours = self.effects(moving, own, -normal.turned(pose.turn.mirrored()));
            let mut theirs = self.effects(fixed, at, normal);
            if !is_across {
                ours[UNKNOWNS - DILATIONS..].fill(0.0);
                theirs[UNKNOWNS - DILATIONS..].fill(0.0);
            }
            let distance = normal.dot(other - at) + if is_across { gap } else { 0.0 };
            (Equation { effects: [ours, theirs], distance }, [at.cross(normal), normal.x, normal.y])
        };
        let along = contact.stretch.spread(POINTS).map(|place| {
            let own = moving.outline.at(place);
            let other = fixed.outline.nearest(pose.apply(own));
            row(own, fixed.outline.at(other), fixed.outline.normal(other), true)
        });
        let ends = contact.tips.iter().flat_map(|&[[own, other], [own_end, other_end]]| {
            let way = (other_end - other).unit();
            [row(own, other, way, false), row(own_end, other_end, way, false)]
        });
        let (mut rows, mut motions): (Vec<Equation>, Vec<[f32; 3]>) = along.chain(ends).unzip();
        for free in 0..3 {
            let motion: Vec<f32> = motions.iter().map(|motion| motion[free]).collect();
            project_out(&motion, &mut motions, |motion| &mut motion[..]);
            project_out(&motion, &mut rows, |row| row.effects.as_flattened_mut());
            project_out(&motion, &mut rows, |row| std::slice::from_mut(&mut row.distance));
        }
        rows
    }

    /// Iteratively reweighted least squares, one photo at a time, which discounts false contacts.
    fn changes(&self, shapes: &[Shape], contacts: &[Contact], gap: f32) -> Vec<Changes> {
        const SWEEPS: usize = 12;
        let cameras = |contact: &Contact| contact.pieces.map(|piece| shapes[piece].camera);
        let all: Vec<_> = contacts
            .iter()
            .map(|contact| (cameras(contact), self.equations(shapes, contact, gap)))
            .collect();
        let mut changes = vec![[0.0; UNKNOWNS]; self.cameras.len()];
        let dot = |a: &Changes, b: &Changes| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let residual = |changes: &[Changes], [a, b]: [usize; 2], row: &Equation| {
            row.distance + dot(&row.effects[0], &changes[a]) + dot(&row.effects[1], &changes[b])
        };
        for _ in 0..SWEEPS {
            let misfit = |(cameras, rows): &([usize; 2], Vec<Equation>)| {
                rows.iter().map(|row| residual(&changes, *cameras, row).powi(2)).sum::<f32>()
                    / rows.len() as f32
            };
            let misfits: Vec<f32> = all.iter().map(misfit).collect();
            let usual = median(misfits.iter().copied()).unwrap_or(0.0).max(1e-6);
            for camera in (0..changes.len()).filter(|&camera| self.cameras[camera].radius.is_some())
            {
                let weights = std::array::from_fn(|n| {
                    if n < UNKNOWNS - DILATIONS {
                        PROJECTION_REGULARISATION
                    } else {
                        DILATION_REGULARISATION
                    }
                });
                let mut problem =
                    LeastSquares::new(weights.map(|weight| f64::from(weight * usual)));
                for ((cameras, rows), misfit) in
                    all.iter().zip(&misfits).filter(|(one, _)| one.0.contains(&camera))
                {
                    let [ours, theirs] = cameras.map(|other| f32::from(other == camera));
                    for row in rows {
                        let terms: Changes = std::array::from_fn(|n| {
                            ours * row.effects[0][n] + theirs * row.effects[1][n]
                        });
                        let target =
                            dot(&terms, &changes[camera]) - residual(&changes, *cameras, row);
                        problem.add(terms, target, (1.0 + misfit / usual).powi(-2));
                    }
                }
                changes[camera] = problem.solve();
            }
        }
        changes
    }
}

/// Makes each of some columns orthogonal to `direction`, which has a value for each row.
fn project_out<R>(direction: &[f32], rows: &mut [R], columns: fn(&mut R) -> &mut [f32]) {
    let norm = direction.iter().map(|value| value * value).sum::<f32>() + 1e-6;
    for column in 0..columns(&mut rows[0]).len() {
        let along = rows.iter_mut().zip(direction).map(|(row, value)| columns(row)[column] * value);
        let share = along.sum::<f32>() / norm;
        rows.iter_mut()
            .zip(direction)
            .for_each(|(row, value)| columns(row)[column] -= share * value);
    }
}
