//! Fills the last holes of a complete puzzle greedily, each with the piece that suits it best.

use std::collections::BTreeSet;

use super::places::suit;
use crate::puzzles::jigsaw::{
    costs::Costs,
    layout::{Layout, Oriented, Spot, Turns},
};

/// The lead that a piece needs over the next best, in costs, which are roughly log odds.
const CLEAR_LEAD: f32 = 1.0;
/// With more pieces in doubt, it says little that one is the best of them.
const MOST_HOLES: usize = 40;

struct Filling {
    hole: Spot,
    from: Spot,
    piece: Oriented,
    lead: f32,
}

struct Holes<'a> {
    layout: &'a mut Layout,
    costs: &'a Costs<'a>,
    open: BTreeSet<Spot>,
}

impl Holes<'_> {
    /// Whether two of its sides are known, and a settled piece lies at one.
    fn is_framed(&self, hole: Spot) -> bool {
        let mut known =
            Turns::ALL.iter().map(|&way| hole.toward(way)).filter(|spot| !self.open.contains(spot));
        known.clone().count() >= 2 && known.any(|spot| self.layout.0.contains_key(&spot))
    }

    /// The loose piece that suits a hole best, from where it lies now, and by how much it leads.
    fn best_for(&self, hole: Spot) -> Option<Filling> {
        let ways = |&from: &Spot| Turns::ALL.map(|more| (from, self.layout.0[&from].turned(more)));
        let is_open = |spot| self.open.contains(&spot);
        let mut rated: Vec<_> = self
            .open
            .iter()
            .flat_map(ways)
            .map(|(from, piece)| (suit(piece, hole, self.layout, is_open, self.costs), from, piece))
            .collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let [(best, from, piece), (second, ..), ..] = rated[..] else { return None };
        Some(Filling { hole, from, piece, lead: best - second })
    }

    fn fill_the_clearest(&mut self) -> Option<Spot> {
        let fillings = self
            .open
            .iter()
            .filter(|&&hole| self.is_framed(hole))
            .filter_map(|&hole| self.best_for(hole));
        let Filling { hole, from, piece, lead } =
            fillings.max_by(|a, b| a.lead.total_cmp(&b.lead))?;
        if lead < CLEAR_LEAD && self.open.len() > 1 {
            return None;
        }
        self.layout.0.insert(from, self.layout.0[&hole]);
        self.layout.0.insert(hole, piece);
        self.open.take(&hole)
    }
}

/// Moves the pieces outside `settled` to where they clearly belong, and gives those spots in turn.
pub(super) fn fill(layout: &mut Layout, settled: &Layout, costs: &Costs) -> Vec<Spot> {
    let open: BTreeSet<_> =
        layout.0.keys().filter(|spot| !settled.0.contains_key(spot)).copied().collect();
    if open.len() > MOST_HOLES {
        return Vec::new();
    }
    let mut holes = Holes { layout, costs, open };
    std::iter::from_fn(|| holes.fill_the_clearest()).collect()
}
