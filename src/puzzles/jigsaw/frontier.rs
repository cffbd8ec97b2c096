//! Building outward, always at the open place where the best tile stands out most.

use std::collections::BTreeMap;

use super::{
    costs::Costs,
    layout::{Layout, Oriented, PieceId, SideId, Spot, Turns},
};

pub(super) struct Frontier<'a> {
    costs: &'a Costs,
    layout: &'a mut Layout,
    /// Every way up of every tile that is not placed.
    candidates: Vec<Oriented>,
    /// The empty spots that touch a tile, each with its two best candidates while those hold.
    open: BTreeMap<Spot, Option<[Rated; 2]>>,
}

type Rated = (f32, Oriented);

impl<'a> Frontier<'a> {
    /// Goes on from `layout`, which has at least one tile.
    pub fn new(costs: &'a Costs, layout: &'a mut Layout) -> Self {
        let ways_up = |piece| {
            Turns::allowed(costs.with_turns).iter().map(move |&turns| Oriented { piece, turns })
        };
        let candidates = (0..costs.pieces as u32).map(PieceId).flat_map(ways_up).collect();
        let placed = std::mem::take(&mut layout.0);
        let mut frontier = Self { costs, layout, candidates, open: BTreeMap::new() };
        for (spot, at) in placed {
            frontier.place(spot, at);
        }
        frontier
    }

    pub fn place(&mut self, spot: Spot, at: Oriented) {
        self.layout.0.insert(spot, at);
        self.candidates.retain(|candidate| candidate.piece != at.piece);
        self.open.remove(&spot);
        for best in self.open.values_mut() {
            best.take_if(|best| best.iter().any(|(_, candidate)| candidate.piece == at.piece));
        }
        let beside = Turns::ALL.map(|direction| spot.toward(direction));
        self.open.extend(
            beside.into_iter().filter(|s| !self.layout.0.contains_key(s)).map(|s| (s, None)),
        );
    }

    /// Every candidate, with its mean cost against the tiles around `spot`.
    pub fn rated(&self, spot: Spot) -> impl Iterator<Item = Rated> {
        let facing = |direction: Turns| {
            let neighbour = self.layout.0.get(&spot.toward(direction))?;
            Some((neighbour.side_facing(direction + Turns::HALF), direction))
        };
        let around: Vec<(SideId, Turns)> = Turns::ALL.into_iter().filter_map(facing).collect();
        self.candidates.iter().map(move |&candidate| {
            let each = around
                .iter()
                .map(|&(side, way)| self.costs.between(side, candidate.side_facing(way)));
            (each.sum::<f32>() / around.len() as f32, candidate)
        })
    }

    /// The open spot with the least (best + 1) / (second best + 1), the first in reading order among
    /// equals, and its best candidate. Spots that are not `allowed` are passed over.
    pub fn surest(&mut self, allowed: impl Fn(Spot) -> bool) -> Option<(Spot, Oriented)> {
        let any = *self.candidates.first()?;
        self.open.retain(|&spot, _| allowed(spot));
        let stale: Vec<Spot> =
            self.open.iter().filter(|(_, best)| best.is_none()).map(|(&s, _)| s).collect();
        for spot in stale {
            let best = self.rated(spot).fold([(f32::INFINITY, any); 2], |[first, second], next| {
                if next.0 < first.0 {
                    [next, first]
                } else {
                    [first, if next.0 < second.0 { next } else { second }]
                }
            });
            self.open.insert(spot, Some(best));
        }
        let doubts = self.open.iter().filter_map(|(&spot, best)| {
            best.map(|[first, second]| ((first.0 + 1.0) / (second.0 + 1.0), spot, first.1))
        });
        doubts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot, best)| (spot, best))
    }

    pub fn candidates_left(&self) -> usize {
        self.candidates.len()
    }
}
