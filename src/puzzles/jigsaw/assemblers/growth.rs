//! The loop of the greedy assemblers, which fills the open place of highest priority, as in Prim's.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{Bounds, Frame, Layout, Oriented, PieceId, SideId, Spot, Turns},
    },
    search::{Budget, Stop},
};

/// With no more pieces left than this, all are tried at a place, and not only the shortlisted ones.
const FEW_PIECES: usize = 48;
/// Where the shortlists have run out, no more than this many of the pieces left are tried.
const MOST_SCANNED: usize = 512;

/// An open place with its best candidates.
pub(super) struct Opening {
    pub spot: Spot,
    /// The sides that face it, each with the direction in which it lies.
    pub around: Vec<(SideId, Turns)>,
    /// One to three candidates with their total gains, the best first.
    pub candidates: Vec<(f32, Oriented)>,
}

impl Opening {
    /// How far the best candidate is ahead, with a little credit for being good in itself.
    pub fn confidence(&self) -> f32 {
        let best = self.candidates[0].0;
        best - self.candidates.get(1).map_or(best, |second| second.0) + best / 4.0
    }
}

pub(super) type Priority = fn(&Growth, &Opening) -> f32;

pub(super) struct Growth<'a> {
    pub costs: &'a Costs<'a>,
    pub cells: FxHashMap<Spot, Oriented>,
    /// Only its size is known, so it limits the extent of the pieces and not their position.
    frame: Option<Frame>,
    priority: Priority,
    /// Each placed spot in order, with the bounds of all up to it.
    history: Vec<(Spot, Bounds)>,
    free: Vec<PieceId>,
    is_free: Vec<bool>,
    /// Priorities are worked out again when a place comes up, since its candidates may have gone.
    queue: BinaryHeap<(i32, Reverse<Spot>)>,
    /// The empty places that came up and could take no piece.
    shut_out: Vec<Spot>,
}

impl<'a> Growth<'a> {
    pub fn new(costs: &'a Costs, frame: Option<Frame>, start: &Layout, priority: Priority) -> Self {
        let mut growth = Self {
            costs,
            cells: FxHashMap::default(),
            frame,
            priority,
            history: Vec::new(),
            free: (0..costs.pieces as u32).map(PieceId).collect(),
            is_free: vec![true; costs.pieces],
            queue: BinaryHeap::new(),
            shut_out: Vec::new(),
        };
        start.0.iter().for_each(|(&spot, &at)| growth.put(spot, at));
        growth.free.retain(|piece| growth.is_free[piece.index()]);
        start.0.keys().for_each(|&spot| growth.reconsider_around(spot));
        growth
    }

    fn put(&mut self, spot: Spot, at: Oriented) {
        self.cells.insert(spot, at);
        self.is_free[at.piece.index()] = false;
        self.history.push((spot, self.bounds_with(spot)));
    }

    fn bounds_with(&self, spot: Spot) -> Bounds {
        self.history
            .last()
            .map_or(Bounds { first: spot, last: spot }, |last| last.1.including(spot))
    }

    fn reconsider_around(&mut self, spot: Spot) {
        let open = Turns::ALL.map(|way| spot.toward(way)).into_iter();
        self.queue
            .extend(open.filter(|s| !self.cells.contains_key(s)).map(|s| (i32::MAX, Reverse(s))));
    }

    pub fn place(&mut self, spot: Spot, at: Oriented, budget: &mut Budget) -> Result<(), Stop> {
        budget.expand()?;
        self.put(spot, at);
        self.free.retain(|&piece| piece != at.piece);
        self.reconsider_around(spot);
        budget.note_stored(self.cells.len());
        Ok(())
    }

    /// Takes back the last piece.
    pub fn take_back(&mut self) {
        let Some((spot, _)) = self.history.pop() else { return };
        if let Some(Oriented { piece, .. }) = self.cells.remove(&spot) {
            self.is_free[piece.index()] = true;
            self.free.push(piece);
        }
        self.reconsider(spot);
    }

    pub fn reconsider(&mut self, spot: Spot) {
        self.queue.push((i32::MAX, Reverse(spot)));
    }

    /// Queues again the places that the frame ruled out before pieces were taken back.
    pub fn reconsider_all(&mut self) {
        self.queue.extend(self.shut_out.drain(..).map(|spot| (i32::MAX, Reverse(spot))));
    }

    fn opening(&self, spot: Spot, budget: &mut Budget) -> Option<Opening> {
        let (costs, size) = (self.costs, self.bounds_with(spot).size());
        if self.cells.contains_key(&spot)
            || self.frame.is_some_and(|f| !f.holds(size, costs.with_turns))
        {
            return None;
        }
        let facing = |way: Turns| {
            Some((self.cells.get(&spot.toward(way))?.side_facing(way + Turns::HALF), way))
        };
        let around: Vec<_> = Turns::ALL.into_iter().filter_map(facing).collect();
        if around.is_empty() || around.iter().any(|&(side, _)| costs.is_straight(side)) {
            return None;
        }
        let mut tried = Vec::new();
        for &(side, way) in around.iter().filter(|_| self.free.len() > FEW_PIECES) {
            let mates =
                costs.mates(side).iter().filter(|mate| self.is_free[mate.1.piece().index()]);
            tried.extend(mates.map(|&(_, mate)| Oriented::with_side_facing(mate, way)));
        }
        tried.sort_unstable();
        tried.dedup();
        if tried.len() < 2 {
            let ways = Turns::allowed(costs.with_turns);
            let scanned = self.free.iter().take(MOST_SCANNED);
            tried.extend(
                scanned.flat_map(|&piece| ways.iter().map(move |&turns| Oriented { piece, turns })),
            );
        }
        budget.count_generated(tried.len());
        let mut candidates: Vec<(f32, Oriented)> = Vec::with_capacity(4);
        for at in tried {
            let gain =
                around.iter().map(|&(side, way)| costs.gain(side, at.side_facing(way))).sum();
            let is_new = || candidates.iter().all(|known| known.1 != at);
            if candidates.get(2).is_none_or(|third| gain > third.0) && is_new() {
                candidates.insert(candidates.partition_point(|known| known.0 >= gain), (gain, at));
                candidates.truncate(3);
            }
        }
        (!candidates.is_empty()).then_some(Opening { spot, around, candidates })
    }

    /// The open place with the highest priority. It leaves the queue.
    pub fn next(&mut self, budget: &mut Budget) -> Result<Option<Opening>, Stop> {
        while let Some((queued, Reverse(spot))) = self.queue.pop().filter(|_| !self.free.is_empty())
        {
            budget.check()?;
            let Some(opening) = self.opening(spot, budget) else {
                self.shut_out.extend((!self.cells.contains_key(&spot)).then_some(spot));
                continue;
            };
            let priority = (1024.0 * (self.priority)(self, &opening)) as i32;
            if priority >= queued || self.queue.peek().is_none_or(|next| priority >= next.0) {
                return Ok(Some(opening));
            }
            self.queue.push((priority, Reverse(spot)));
        }
        Ok(None)
    }

    pub fn layout(&self) -> Layout {
        Layout(self.cells.iter().map(|(&spot, &at)| (spot, at)).collect())
    }
}

/// Adds the remaining pieces to a layout that fits the frame, never taking one back.
pub(super) fn fill(
    costs: &Costs,
    frame: Option<Frame>,
    layout: &mut Layout,
    priority: Priority,
    budget: &mut Budget,
) -> Result<(), Stop> {
    let mut growth = Growth::new(costs, frame, layout, priority);
    while let Some(Opening { spot, candidates, .. }) = growth.next(budget)? {
        growth.place(spot, candidates[0].1, budget)?;
        layout.0.insert(spot, candidates[0].1);
    }
    Ok(())
}

/// The one piece that `rate` likes best, given how clear the best mate of each of its sides is.
pub(super) fn seed(costs: &Costs, rate: impl Fn(PieceId, [f32; 4]) -> f32) -> Layout {
    let rated = (0..costs.pieces as u32).map(PieceId).map(|piece| {
        let leads = Turns::ALL.map(|way| {
            let side = piece.upright().side_facing(way);
            costs.mates(side).first().map_or(0.0, |&(_, mate)| costs.lead(side, mate).min(3.0))
        });
        (rate(piece, leads), piece)
    });
    let piece = rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(PieceId(0), |best| best.1);
    Layout([(Spot::ORIGIN, piece.upright())].into())
}
