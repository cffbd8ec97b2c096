//! Pieces with four sides: the tile assemblers lay the grid.

use crate::{
    puzzles::jigsaw::{
        costs::{Costs, Dissimilarity},
        layout::{Frame, Layout, Oriented, PieceId, SideId, Turns},
        pieces::{
            approach::Approach,
            assembly::Joining,
            geometry::median,
            judge::grid::Judge,
            matching::{
                fit::snug_misfit,
                lens::Shape,
                sides::{LEAST_MISFIT, Sides, prepared},
            },
        },
    },
    search::{Budget, Stop},
};

/// A join is plausible if its misfit is within this multiple of the usual one, and these bounds.
const TOLERANCE: f32 = 6.0;
const PLAUSIBLE: [f32; 2] = [0.008 * 0.008, 0.022 * 0.022];

/// The frame that has as many places as there are pieces, and just about as long a border.
fn frame_of(sides: &Sides, pieces: usize) -> Option<Frame> {
    let border = sides.ids().filter(|&side| sides.is_straight(side)).count();
    let rows = (1..=pieces.isqrt()).find(|rows| {
        pieces.is_multiple_of(*rows) && (2 * (rows + pieces / rows)).abs_diff(border) <= border / 50
    })?;
    Some(Frame { rows: rows as i32, columns: (pieces / rows) as i32 })
}

/// Some of the pieces, numbered afresh.
struct Subset<'a>(&'a Costs<'a>, &'a [PieceId]);

impl Subset<'_> {
    fn whole(&self, side: SideId) -> SideId {
        Oriented { piece: self.1[side.piece().index()], turns: Turns::NONE }
            .side_facing(side.side())
    }
}

impl Dissimilarity for Subset<'_> {
    fn between(&self, side: SideId, mate: SideId) -> f32 {
        self.0.between(self.whole(side), self.whole(mate))
    }
}

/// Assembles, keeps what holds together, and does the same with the rest for as long as that helps.
pub(crate) fn assemble(
    shapes: &[Shape],
    approach: &Approach,
    joining: &mut Joining,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let sides = prepared(shapes, approach, budget)?;
    let costs = Costs::new(shapes.len(), true, &sides, approach.method.threads, budget)?
        .with_straight_sides(|side| sides.is_straight(side));
    let buddies = sides.ids().filter(|&side| !sides.is_straight(side)).filter_map(|side| {
        let (_, mate) = *costs.mates(side).first()?;
        (side < mate && costs.lead(side, mate) > 0.0).then(|| sides.fit(side, mate).misfit)
    });
    let buddies: Vec<f32> = buddies.collect();
    let snug = snug_misfit(&buddies);
    let tolerance = (TOLERANCE * (median(buddies).unwrap_or(0.0) + LEAST_MISFIT))
        .clamp(PLAUSIBLE[0], PLAUSIBLE[1]);
    let (mut rest, mut frame): (Vec<PieceId>, _) =
        ((0..shapes.len() as u32).map(PieceId).collect(), frame_of(&sides, shapes.len()));
    while rest.len() > 1 {
        // Where the count of pieces and straight sides says that none is missing, the best will do.
        let snug = if frame.is_some() { tolerance } else { snug };
        let judge = Judge { sides: &sides, costs: &costs, tolerance, snug };
        let (subset, mut layout) = (Subset(&costs, &rest), Layout::default());
        let fewer = (rest.len() < shapes.len())
            .then(|| Costs::new(rest.len(), true, &subset, 1, budget))
            .transpose()?
            .map(|fewer| fewer.with_straight_sides(|side| costs.is_straight(subset.whole(side))));
        let ended = (approach.method.assemble)(
            fewer.as_ref().unwrap_or(&costs),
            frame,
            &mut layout,
            budget,
        );
        layout.0.values_mut().for_each(|at| at.piece = rest[at.piece.index()]);
        // The count of straight sides may have suggested a wrong frame.
        if frame.is_some() && ended.is_ok() && !judge.is_convincing(&layout) {
            frame = None;
            continue;
        }
        let kept = judge.keep(&layout, frame.take(), joining);
        ended?;
        if kept.is_empty() {
            break;
        }
        rest.retain(|piece| !kept.contains(piece));
    }
    Ok(())
}
