//! A disjoint-set forest of rigid groups of pieces, for Kruskal's algorithm.

use rustc_hash::FxHashMap;

use crate::puzzles::jigsaw::{
    costs::Costs,
    layout::{Bounds, Frame, Layout, Oriented, PieceId, SideId, Spot, Turns},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct GroupId(u32);

/// One way to set a smaller group against a larger one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Merger {
    small: GroupId,
    large: GroupId,
    turns: Turns,
    shift: Spot,
}

impl Merger {
    fn carry(&self, spot: Spot) -> Spot {
        spot.turned(self.turns) + self.shift
    }
}

#[derive(Clone, Copy)]
struct Home {
    group: GroupId,
    spot: Spot,
    at: Oriented,
}

struct Group {
    bounds: Bounds,
    members: Vec<PieceId>,
}

pub(super) struct Forest<'a> {
    costs: &'a Costs<'a>,
    frame: Option<Frame>,
    homes: Vec<Home>,
    groups: Vec<Group>,
    cells: FxHashMap<(GroupId, Spot), Oriented>,
    is_open: Vec<bool>,
}

impl<'a> Forest<'a> {
    /// Every piece by itself.
    pub fn new(costs: &'a Costs, frame: Option<Frame>) -> Self {
        let home = |n| Home { group: GroupId(n), spot: Spot::ORIGIN, at: PieceId(n).upright() };
        let homes: Vec<Home> = (0..costs.pieces as u32).map(home).collect();
        let bounds = Bounds { first: Spot::ORIGIN, last: Spot::ORIGIN };
        let alone = |home: &Home| Group { bounds, members: vec![home.at.piece] };
        Self {
            groups: homes.iter().map(alone).collect(),
            cells: homes.iter().map(|home| ((home.group, home.spot), home.at)).collect(),
            is_open: vec![true; 4 * costs.pieces],
            costs,
            frame,
            homes,
        }
    }

    fn group(&self, id: GroupId) -> &Group {
        &self.groups[id.0 as usize]
    }

    pub fn is_open(&self, side: SideId) -> bool {
        self.is_open[side.index()]
    }

    /// The merger that makes this join, if both sides are open and in different groups.
    pub fn merger(&self, join: [SideId; 2]) -> Option<Merger> {
        let mut ends = join.map(|side| {
            let home = self.homes[side.piece().index()];
            (home, side.side() + home.at.turns)
        });
        let rank = |home: &Home| (self.group(home.group).members.len(), home.group.0);
        if rank(&ends[0].0) > rank(&ends[1].0) {
            ends.swap(0, 1);
        }
        let [(small, looks), (large, toward)] = ends;
        let turns = toward + Turns::HALF + looks.inverse();
        let shift = large.spot.toward(toward) + small.spot.turned(turns + Turns::HALF);
        (small.group != large.group && join.iter().all(|&side| self.is_open(side)))
            .then_some(Merger { small: small.group, large: large.group, turns, shift })
    }

    fn bounds_after(&self, merger: &Merger) -> Bounds {
        let Bounds { first, last } = self.group(merger.small).bounds;
        self.group(merger.large).bounds.including(merger.carry(first)).including(merger.carry(last))
    }

    /// Appends every join that the merger makes and gives their total gain, unless the groups would
    /// overlap or outgrow the frame. Two groups that overlap do so at a piece with an open side.
    pub fn contacts(&self, merger: &Merger, joins: &mut Vec<[SideId; 2]>) -> Option<f32> {
        let size = self.bounds_after(merger).size();
        if self.frame.is_some_and(|frame| !frame.holds(size, self.costs.with_turns)) {
            return None;
        }
        let mut gain = 0.0;
        for piece in &self.group(merger.small).members {
            let home = self.homes[piece.index()];
            let (spot, at) = (merger.carry(home.spot), home.at.turned(merger.turns));
            let mut open =
                Turns::ALL.into_iter().filter(|&way| self.is_open(at.side_facing(way))).peekable();
            if open.peek().is_some() && self.cells.contains_key(&(merger.large, spot)) {
                return None;
            }
            for way in open {
                if let Some(other) = self.cells.get(&(merger.large, spot.toward(way))) {
                    let join = at.join_with(*other, way);
                    gain += self.costs.gain(join[0], join[1]);
                    joins.push(join);
                }
            }
        }
        Some(gain)
    }

    /// Makes the join, if the total gain of that merger passes `test`. Gives the size of the group.
    pub fn merge_if(&mut self, join: [SideId; 2], test: impl Fn(f32) -> bool) -> Option<usize> {
        let (merger, mut joins) = (self.merger(join)?, Vec::new());
        self.contacts(&merger, &mut joins).filter(|&gain| test(gain))?;
        joins.as_flattened().iter().for_each(|side| self.is_open[side.index()] = false);
        let bounds = self.bounds_after(&merger);
        let moved = std::mem::take(&mut self.groups[merger.small.0 as usize].members);
        for piece in &moved {
            let home = &mut self.homes[piece.index()];
            self.cells.remove(&(home.group, home.spot));
            let (spot, at) = (merger.carry(home.spot), home.at.turned(merger.turns));
            *home = Home { group: merger.large, spot, at };
            self.cells.insert((merger.large, spot), at);
        }
        let large = &mut self.groups[merger.large.0 as usize];
        large.members.extend(moved);
        large.bounds = bounds;
        Some(large.members.len())
    }

    pub fn largest(&self) -> Layout {
        let largest = self.groups.iter().max_by_key(|group| group.members.len());
        let homes = largest.iter().flat_map(|group| &group.members).map(|p| self.homes[p.index()]);
        Layout(homes.map(|home| (home.spot, home.at)).collect())
    }
}
