//! Computes each piece's pose from the joins, by pose-graph relaxation, and lays the groups out.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    geometry::{Point, Pose, bounds, point},
    matching::camera::{Contact, STEP, Shape},
};
use crate::puzzles::jigsaw::layout::{Bounds, Frame, PieceId, SideId, Spot};

/// The gap between groups in the layout, in piece sides.
const MARGIN: f32 = 0.4;
/// A doubtful join that fits this well still keeps a crack from opening along it.
const FAIR_MISFIT: f32 = 0.025 * 0.025;

/// How many things may lie beside a full frame of so many pieces. With more, the frame may be a
/// false one, made of the border of a larger puzzle.
pub(super) fn most_extras(pieces: usize) -> usize {
    (pieces / 4).max(2)
}

pub(crate) struct Join {
    pub(super) contact: Contact,
    /// The two sides, if the pieces are four-sided.
    pub(super) sides: Option<[SideId; 2]>,
    pub sure: bool,
}

impl Join {
    pub fn pieces(&self) -> [usize; 2] {
        let [a, b] = self.contact.pieces;
        [a.min(b), a.max(b)]
    }
}

/// The joins and grid places that a solver has found.
#[derive(Default)]
pub(crate) struct JoinSet {
    pub joins: Vec<Join>,
    /// For the pieces that are in a grid, their places within their group.
    pub spots: BTreeMap<usize, Spot>,
    /// Whether the largest group is a full rectangle, with a straight border.
    pub is_framed: bool,
    /// Among four-sided pieces, the share of the sides that have one clearly best mate.
    pub clear_share: Option<f32>,
    /// Whether four-sided pieces have as many straight sides as a frame of them would.
    pub may_be_whole: bool,
}

/// The connected components of `pairs`, the largest first, each in breadth-first order.
pub(super) fn groups(pieces: usize, pairs: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    let (mut neighbours, mut seen) = (vec![Vec::new(); pieces], vec![false; pieces]);
    for [a, b] in pairs {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut groups = Vec::new();
    for first in 0..pieces {
        let (mut group, mut next) = (Vec::new(), 0);
        let mut is_new = |piece: &usize| !std::mem::replace(&mut seen[*piece], true);
        group.extend(Some(first).filter(&mut is_new));
        while let Some(&piece) = group.get(next) {
            group.extend(neighbours[piece].iter().copied().filter(&mut is_new));
            next += 1;
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

/// Gauss-Seidel relaxation: aligns each piece of `order` with its neighbours, `sweeps` times over,
/// so that small errors do not add up. Neighbours without a pose yet are ignored.
pub(super) fn relax_poses<'a>(
    shapes: &[Shape],
    joins: impl IntoIterator<Item = &'a Join>,
    order: &[usize],
    poses: &mut [Option<Pose>],
    sweeps: usize,
) {
    // For each piece: a neighbour, and a point that the two share, as each has it.
    let mut ties = vec![Vec::new(); shapes.len()];
    for Join { contact: Contact { pieces: [a, b], stretch, fit, .. }, .. } in joins {
        let count = 2 + (3.0 * STEP * stretch.steps() as f32) as usize;
        for at in stretch.spread(count).map(|place| shapes[*a].outline.at(place)) {
            ties[*a].push((*b, at, fit.pose.apply(at)));
            ties[*b].push((*a, fit.pose.apply(at), at));
        }
    }
    for &piece in order.iter().cycle().take(sweeps * order.len()) {
        let pairs = ties[piece]
            .iter()
            .filter_map(|&(other, own, theirs)| Some([own, poses[other]?.apply(theirs)]));
        poses[piece] = Some(if pairs.clone().count() > 0 {
            Pose::aligning(pairs)
        } else {
            poses[piece].unwrap_or(Pose::STILL)
        });
    }
}

/// The joins that determine the poses: the sure ones, those that fit fairly well, and a minimum
/// spanning forest of the rest. Any others would only distort the assembly.
fn pose_joins(pieces: usize, joins: &[Join]) -> Vec<&Join> {
    let (mut pose_joins, mut doubtful): (Vec<&Join>, Vec<&Join>) =
        joins.iter().partition(|join| join.sure || join.contact.fit.misfit < FAIR_MISFIT);
    let mut part_of = vec![0; pieces];
    for (part, members) in
        groups(pieces, pose_joins.iter().map(|join| join.pieces())).iter().enumerate()
    {
        members.iter().for_each(|&piece| part_of[piece] = part);
    }
    doubtful.sort_by(|a, b| a.contact.fit.misfit.total_cmp(&b.contact.fit.misfit));
    for join in doubtful {
        let [kept, merged] = join.pieces().map(|piece| part_of[piece]);
        if kept != merged {
            part_of.iter_mut().filter(|part| **part == merged).for_each(|part| *part = kept);
            pose_joins.push(join);
        }
    }
    pose_joins
}

pub(crate) struct Placement {
    /// The piece's group, or `None` if it is left over.
    pub group: Option<usize>,
    pub spot: Option<Spot>,
    pub(super) pose: Pose,
}

pub(crate) struct Assembly<'a> {
    pub(super) shapes: Vec<Shape<'a>>,
    /// The side of the median piece, in pixels of the photos.
    pub(super) unit: f32,
    pub placements: Vec<Placement>,
    pub joins: Vec<Join>,
    /// The sizes of the groups of more than one piece, the largest first.
    pub groups: Vec<usize>,
    /// As in [`JoinSet`].
    pub is_framed: bool,
    pub(super) clear_share: Option<f32>,
}

impl<'a> Assembly<'a> {
    /// Lays the groups out in rows, upright, and the pieces that are left over after them.
    pub(super) fn new(
        shapes: Vec<Shape<'a>>,
        unit: f32,
        JoinSet { joins, spots, is_framed, clear_share, .. }: JoinSet,
    ) -> Self {
        let pose_joins = pose_joins(shapes.len(), &joins);
        let groups = groups(shapes.len(), pose_joins.iter().map(|join| join.pieces()));
        let mut placements: Vec<_> = (0..shapes.len())
            .map(|piece| Placement {
                group: None,
                spot: spots.get(&piece).copied(),
                pose: Pose::STILL,
            })
            .collect();
        let (mut poses, width) = (vec![None; shapes.len()], 2.0 * (shapes.len() as f32).sqrt());
        let (mut corner, mut bottom) = (point(0.0, 0.0), 0.0_f32);
        for (number, group) in groups.iter().enumerate() {
            relax_poses(
                &shapes,
                pose_joins.iter().copied(),
                group,
                &mut poses,
                if group.len() > 1 { 200 } else { 1 },
            );
            let pose = |piece: usize| poses[piece].unwrap_or(Pose::STILL);
            let points: Vec<Point> = group
                .iter()
                .flat_map(|&n| {
                    shapes[n].outline.points.iter().step_by(4).map(move |&at| pose(n).apply(at))
                })
                .collect();
            let in_grid = group.iter().filter_map(|&piece| {
                spots
                    .get(&piece)
                    .map(|spot| [pose(piece).shift, point(spot.column as f32, spot.row as f32)])
            });
            let turn = match in_grid.clone().count() {
                0 if group.len() == 1 => Pose::STILL.turn,
                0 => tightest_turn(&points),
                _ => Pose::aligning(in_grid).turn,
            };
            let [low, high] = bounds(points.iter().map(|at| at.turned(turn)));
            if corner.x > 0.0 && corner.x + high.x - low.x > width {
                corner = point(0.0, bottom + MARGIN);
            }
            for &piece in group {
                placements[piece].pose = pose(piece).then(Pose { turn, shift: corner - low });
                placements[piece].group = (group.len() > 1 || shapes.len() == 1).then_some(number);
            }
            (corner.x, bottom) =
                (corner.x + high.x - low.x + MARGIN, bottom.max(corner.y + high.y - low.y));
        }
        let groups = groups.iter().map(Vec::len).filter(|&size| size > 1).collect();
        Self { shapes, unit, placements, joins, groups, is_framed, clear_share }
    }

    /// Lays the assembly out again, with these pieces left over.
    pub(super) fn without(mut self, pieces: &BTreeSet<usize>) -> Self {
        self.joins.retain(|join| !join.pieces().iter().any(|piece| pieces.contains(piece)));
        let spots =
            self.placements.iter().enumerate().filter_map(|(piece, at)| Some((piece, at.spot?)));
        let spots = spots.filter(|(piece, _)| !pieces.contains(piece)).collect();
        Self::new(
            self.shapes,
            self.unit,
            JoinSet {
                joins: self.joins,
                spots,
                clear_share: self.clear_share,
                ..JoinSet::default()
            },
        )
    }

    /// Piece n becomes piece `numbers[n]`.
    pub(super) fn renumbered(mut self, numbers: &[usize]) -> Self {
        fn moved<T>(items: Vec<T>, numbers: &[usize]) -> Vec<T> {
            BTreeMap::from_iter(numbers.iter().zip(items)).into_values().collect()
        }
        let side = |side: SideId| side.on(PieceId(numbers[side.piece().index()] as u32));
        for join in &mut self.joins {
            join.contact.pieces = join.contact.pieces.map(|piece| numbers[piece]);
            join.sides = join.sides.map(|ends| ends.map(side));
        }
        self.joins.sort_by_key(Join::pieces);
        let (shapes, placements) = (moved(self.shapes, numbers), moved(self.placements, numbers));
        Self { shapes, placements, ..self }
    }

    /// Whether sure joins hold all pieces together, apart from the extras. One piece is no puzzle.
    pub fn is_solved(&self) -> bool {
        let holds_all = self.largest_sure_part().len() == self.shapes.len();
        self.shapes.len() > 1
            && (holds_all || !self.extras().is_empty())
            && self.possible_pairs().is_empty()
    }

    /// What may be two pieces, each of which holds other pieces in a false place. A full frame rules
    /// that out.
    pub(super) fn possible_pairs(&self) -> Vec<usize> {
        let may_be_two = |&piece: &usize| !self.is_framed && self.shapes[piece].piece.may_be_two();
        (0..self.shapes.len()).filter(may_be_two).collect()
    }

    /// What lies beside a full frame that sure joins hold together, such as labels and stray pieces.
    pub fn extras(&self) -> Vec<usize> {
        let (&[size, ref others @ ..], true) = (&self.groups[..], self.is_framed) else {
            return Vec::new();
        };
        // A group as long as a side may be a row that the frame skips.
        let side =
            self.frame().map_or(size.isqrt(), |frame| frame.rows.min(frame.columns) as usize);
        let are_extras = self.largest_sure_part().len() == size
            && self.shapes.len() - size <= most_extras(size)
            && others.iter().all(|&it| it < side);
        (0..self.shapes.len())
            .filter(|&piece| are_extras && self.placements[piece].group != Some(0))
            .collect()
    }

    /// The pieces that no sure joins hold to the largest part.
    pub(super) fn loose(&self) -> Vec<usize> {
        let held = BTreeSet::from_iter(self.largest_sure_part());
        (0..self.shapes.len()).filter(|piece| held.len() == 1 || !held.contains(piece)).collect()
    }

    /// The pieces of the puzzle whose backs the photos show.
    pub fn face_down(&self) -> Vec<usize> {
        let is_placed = |&piece: &usize| self.placements[piece].group == Some(0);
        (0..self.shapes.len())
            .filter(|&piece| self.shapes[piece].is_face_down)
            .filter(is_placed)
            .collect()
    }

    pub fn largest_sure_part(&self) -> Vec<usize> {
        let sure = self.joins.iter().filter(|join| join.sure).map(Join::pieces);
        groups(self.shapes.len(), sure).into_iter().next().unwrap_or_default()
    }

    /// The size of the largest group, if that is a grid.
    pub fn frame(&self) -> Option<Frame> {
        let mut spots = self
            .placements
            .iter()
            .filter(|at| at.group == Some(0))
            .filter_map(|at| at.spot)
            .peekable();
        spots.peek().is_some().then(|| Bounds::around(spots).size())
    }

    /// Where a piece's centre ends up, in pixels, and the clockwise degrees by which it is turned.
    pub fn position(&self, piece: usize) -> (Point, f32) {
        let Pose { turn, shift } = self.placements[piece].pose;
        (shift * self.unit, (turn.angle().to_degrees() + 360.0) % 360.0)
    }
}

/// The turn, to a degree, that puts the points in the least upright box.
fn tightest_turn(points: &[Point]) -> Point {
    let boxed =
        (-45..45).map(|degrees| Point::at_angle((degrees as f32).to_radians())).map(|turn| {
            let [low, high] = bounds(points.iter().map(|at| at.turned(turn)));
            ((high.x - low.x) * (high.y - low.y), turn)
        });
    boxed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Pose::STILL.turn, |best| best.1)
}
