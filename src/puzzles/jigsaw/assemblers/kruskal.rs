//! Merges groups of tiles along the surest joins first, unless they would overlap; then trims the
//! largest group to the frame and fills the holes greedily.

use super::{Assembler, greedy::fill, joins::surest_joins};
use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Frame, Layout, Oriented, PieceId, SideId, Spot, Turns},
    },
    search::{AlgorithmInfo, Budget, Stop},
};

pub(super) const ASSEMBLER: Assembler = Assembler {
    info: AlgorithmInfo::new(
        "kruskal",
        "merges groups along the surest joins, then trims and fills",
    )
    .informed(),
    assemble,
};

fn assemble(
    costs: &Costs,
    frame: Frame,
    layout: &mut Layout,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let mut forest = Forest::new(costs.pieces);
    let merged = surest_joins(costs, budget)?.into_iter().try_for_each(|join| {
        budget.expand()?;
        budget.note_stored(forest.merge(join));
        Ok(())
    });
    let largest = forest.groups.into_iter().max_by_key(|group| group.0.len()).unwrap_or_default();
    *layout = trimmed(&largest, frame, costs.with_turns);
    merged?;
    fill(costs, frame, layout, budget)
}

struct Forest {
    groups: Vec<Layout>,
    /// For each piece, its group and its spot there.
    homes: Vec<(usize, Spot)>,
}

impl Forest {
    fn new(pieces: usize) -> Self {
        let alone = |piece| Layout([(Spot::ORIGIN, Oriented { piece, turns: Turns::NONE })].into());
        Self {
            groups: (0..pieces as u32).map(PieceId).map(alone).collect(),
            homes: (0..pieces).map(|group| (group, Spot::ORIGIN)).collect(),
        }
    }

    /// Makes the join if it can be made, and gives the size of the group that is left.
    fn merge(&mut self, mut join: [SideId; 2]) -> usize {
        join.sort_by_key(|side| self.groups[self.homes[side.piece().index()].0].0.len());
        let [(small, from, looks), (large, beside, toward)] = join.map(|side| {
            let (group, spot) = self.homes[side.piece().index()];
            (group, spot, side.side() + self.groups[group].0[&spot].turns)
        });
        let turns = toward + Turns::HALF + looks.inverse();
        let carried =
            |spot: &Spot| (*spot + from.turned(Turns::HALF)).turned(turns) + beside.toward(toward);
        let collides = |spot| self.groups[large].0.contains_key(&carried(spot));
        if small != large && !self.groups[small].0.keys().any(collides) {
            for (spot, at) in std::mem::take(&mut self.groups[small].0) {
                self.homes[at.piece.index()] = (large, carried(&spot));
                self.groups[large].0.insert(carried(&spot), at.turned(turns));
            }
        }
        self.groups[large].0.len()
    }
}

/// The part of `group` under the frame, where the frame covers the most tiles.
fn trimmed(group: &Layout, frame: Frame, with_turns: bool) -> Layout {
    let window = |turns: &Turns| {
        let group = group.turned(*turns);
        let Frame { rows, columns } = group.extent();
        let corners = Frame {
            rows: 1.max(rows - frame.rows + 1),
            columns: 1.max(columns - frame.columns + 1),
        };
        let covers = |corner: Spot, spot: &Spot| {
            (0..frame.rows).contains(&(spot.row - corner.row))
                && (0..frame.columns).contains(&(spot.column - corner.column))
        };
        let covered = |&corner: &Spot| group.0.keys().filter(|spot| covers(corner, spot)).count();
        let best = corners.spots().max_by_key(covered).unwrap_or(Spot::ORIGIN);
        Layout(group.0.into_iter().filter(|(spot, _)| covers(best, spot)).collect())
    };
    let windows = Turns::allowed(with_turns).iter().take(2).map(window);
    windows.max_by_key(|layout| layout.0.len()).unwrap_or_default()
}
