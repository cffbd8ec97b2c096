//! Difficulty: the attempts that a reference player needs. `docs/jigsaw.md` defines it.

use super::{
    costs::Costs,
    frontier::Frontier,
    layout::{Layout, Oriented, PieceId, Spot, Turns},
    measures::MAHALANOBIS,
    sheet::Sheet,
};
use crate::search::{AlgorithmInfo, Budget, Stop};

pub(super) const INFO: AlgorithmInfo = AlgorithmInfo::new(
    "reference-player",
    "rates difficulty; it is told which piece is the true one",
)
.given_truth();

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Difficulty {
    pub attempts: f64,
    pub attempts_per_piece: f64,
}

/// Rates a sheet whose tiles are in their true places, so that no shuffle can matter.
pub(crate) fn rate(
    solved: &Sheet,
    with_turns: bool,
    budget: &mut Budget,
) -> Result<Difficulty, Stop> {
    let costs = Costs::new(&solved.without_outer_ring(), &MAHALANOBIS, with_turns, budget)?;
    let frame = solved.frame;
    let true_piece = |spot: Spot| Oriented {
        piece: PieceId((spot.row * frame.columns + spot.column) as u32),
        turns: Turns::NONE,
    };
    let inside = |spot: Spot| {
        (0..frame.rows).contains(&spot.row) && (0..frame.columns).contains(&spot.column)
    };
    let sixths = |length: i32| [1, 3, 5].map(|k| length * k / 6);
    let starts =
        sixths(frame.rows).map(|row| sixths(frame.columns).map(|column| Spot { row, column }));
    let mut total = 0.0;
    for &start in starts.as_flattened() {
        let mut layout = Layout([(start, true_piece(start))].into());
        let mut frontier = Frontier::new(&costs, &mut layout);
        while let Some((spot, _)) = frontier.surest(inside) {
            budget.expand()?;
            budget.count_generated(frontier.candidates_left());
            let rated: Vec<(f32, Oriented)> = frontier.rated(spot).collect();
            let own =
                rated.iter().find(|(_, at)| *at == true_piece(spot)).map_or(0.0, |&(cost, _)| cost);
            let cheaper = rated.iter().filter(|&&(cost, _)| cost < own).count();
            let tied = rated.iter().filter(|&&(cost, _)| cost == own).count();
            total += cheaper as f64 + (tied + 1) as f64 / 2.0;
            frontier.place(spot, true_piece(spot));
        }
        budget.note_stored(layout.0.len());
    }
    let attempts = total / 9.0;
    Ok(Difficulty { attempts, attempts_per_piece: attempts / (costs.pieces - 1) as f64 })
}
