//! Loopy belief propagation: how probable each join of a complete puzzle is, given that a side has
//! one mate and that four joins close a loop around every inner corner.

use rustc_hash::FxHashMap;

use crate::{
    puzzles::jigsaw::{
        costs::Costs,
        layout::{SideId, Turns},
    },
    search::{Budget, Stop},
};

/// A side has no more candidates than this. The loops grow with its fourth power.
const MOST_CANDIDATES: usize = 36;
/// This bounds the memory where many sides are exactly alike.
const MOST_LOOPS: usize = 3_000_000;
const ROUNDS: usize = 60;
/// The rounds of the messages about mates, for each round of those about loops.
const MATE_ROUNDS: usize = 3;
/// Turns a gain into a logarithm of odds.
const BY_GAIN: f64 = 1.5;
/// The log odds of a chance match against a side's staying without a mate.
const UNMATCHED: f64 = 6.0;
/// The weight of a corner without a loop, since a true join may be no candidate.
const OPEN_CORNER: f64 = 0.01;
const FIRST_MESSAGE: f64 = 1e-3;
const MESSAGE_BOUNDS: [f64; 2] = [1e-30, 1e8];

/// The next side of the same piece, clockwise.
fn next(side: SideId) -> SideId {
    side.beside(Turns::new(1))
}

fn previous(side: SideId) -> SideId {
    side.beside(Turns::new(3))
}

/// The candidate joins, each once from either side. Edges `n` and `n ^ 1` are one join.
struct Graph {
    edges: Vec<[SideId; 2]>,
    /// For each side, the edges that start at it.
    from: Vec<Vec<usize>>,
}

impl Graph {
    /// The joins of highest gain, for as long as both sides have room.
    fn new(costs: &Costs, budget: &mut Budget) -> Result<Self, Stop> {
        let open = Vec::from_iter(costs.sides().filter(|&side| !costs.is_straight(side)));
        let mut rated = Vec::new();
        for &side in &open {
            budget.check()?;
            let others = open.iter().filter(|mate| mate.piece() != side.piece());
            let mut mates = Vec::from_iter(others.map(|&mate| (costs.between(side, mate), mate)));
            mates.sort_by(|a, b| a.0.total_cmp(&b.0));
            let best = mates.iter().take(MOST_CANDIDATES);
            rated.extend(best.map(|&(cost, mate)| {
                (costs.gain_at(cost, side, mate), [side.min(mate), side.max(mate)])
            }));
        }
        rated.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        rated.dedup_by_key(|join| join.1);
        let mut graph = Self { edges: Vec::new(), from: vec![Vec::new(); costs.sides().len()] };
        for (_, [side, mate]) in rated {
            if [side, mate].iter().all(|it| graph.from[it.index()].len() < MOST_CANDIDATES) {
                for edge in [[side, mate], [mate, side]] {
                    graph.from[edge[0].index()].push(graph.edges.len());
                    graph.edges.push(edge);
                }
            }
        }
        Ok(graph)
    }

    /// The edges that may follow one around its corner.
    fn after(&self, edge: usize) -> impl Iterator<Item = usize> {
        self.from[next(self.edges[edge][1]).index()].iter().copied()
    }

    /// The cycles of four edges around a corner, each from its lowest edge.
    fn loops(&self, budget: &mut Budget) -> Result<Vec<[u32; 4]>, Stop> {
        let (mut loops, mut closing) = (Vec::new(), vec![None; self.from.len()]);
        let piece = |edge: usize| self.edges[edge][0].piece();
        for (first, &[start, _]) in self.edges.iter().enumerate() {
            budget.check()?;
            let back = &self.from[previous(start).index()];
            back.iter().for_each(|&edge| closing[self.edges[edge][1].index()] = Some(edge ^ 1));
            for second in self.after(first).filter(|&it| it > first) {
                for third in self.after(second).filter(|&it| it > first) {
                    if let Some(fourth) = closing[next(self.edges[third][1]).index()]
                        && fourth > first
                        && piece(first) != piece(third)
                        && piece(second) != piece(fourth)
                        && loops.len() < MOST_LOOPS
                    {
                        loops.push([first, second, third, fourth].map(|edge| edge as u32));
                    }
                }
            }
            back.iter().for_each(|&edge| closing[self.edges[edge][1].index()] = None);
        }
        Ok(loops)
    }
}

/// The sum-product messages, as odds.
struct Messages<'a> {
    graph: &'a Graph,
    loops: Vec<[u32; 4]>,
    /// For each edge, the odds from its cost.
    evidence: Vec<f64>,
    /// For each edge, the weight of its corner without a loop. On the border there is none to close.
    open: Vec<f64>,
    /// From each loop to its four edges.
    from_loops: Vec<[f64; 4]>,
    /// For each edge, the sum of those and of `open`.
    from_corner: Vec<f64>,
    /// For each edge, from the side at which it starts.
    from_side: Vec<f64>,
}

impl Messages<'_> {
    /// The odds of an edge from all but its own corner.
    fn to_corner(&self, edge: usize) -> f64 {
        let from_sides = self.from_side[edge] * self.from_side[edge ^ 1];
        self.evidence[edge] * from_sides * self.from_corner[edge ^ 1]
    }

    fn update_corners(&mut self) {
        self.from_corner.clone_from(&self.open);
        for (&edge, message) in self.loops.as_flattened().iter().zip(self.from_loops.as_flattened())
        {
            self.from_corner[edge as usize] += message;
        }
    }

    fn update_sides(&mut self) {
        for edges in &self.graph.from {
            let to_side = |&edge: &usize| {
                let from_corners = self.from_corner[edge] * self.from_corner[edge ^ 1];
                self.evidence[edge] * from_corners * self.from_side[edge ^ 1]
            };
            let odds = Vec::from_iter(edges.iter().map(to_side));
            let total: f64 = odds.iter().sum();
            for (&edge, own) in edges.iter().zip(odds) {
                self.from_side[edge] = damped(self.from_side[edge], 1.0 / (1.0 + (total - own)));
            }
        }
    }

    fn update_loops(&mut self) {
        let to_corner = Vec::from_iter((0..self.evidence.len()).map(|edge| self.to_corner(edge)));
        for (edges, messages) in self.loops.iter().zip(&mut self.from_loops) {
            let [a, b, c, d] = std::array::from_fn(|n| {
                let edge = edges[n] as usize;
                to_corner[edge] / (1.0 + to_corner[edge] * (self.from_corner[edge] - messages[n]))
            });
            for (old, new) in messages.iter_mut().zip([b * c * d, a * c * d, a * b * d, a * b * c])
            {
                *old = damped(*old, new.clamp(MESSAGE_BOUNDS[0], MESSAGE_BOUNDS[1]));
            }
        }
    }
}

/// The geometric mean. Messages that change at once oscillate.
fn damped(old: f64, new: f64) -> f64 {
    (old * new).sqrt()
}

/// The probability of each candidate join, from either side.
pub(super) struct Beliefs(FxHashMap<[SideId; 2], f32>);

impl Beliefs {
    pub fn new(costs: &Costs, budget: &mut Budget) -> Result<Self, Stop> {
        let graph = &Graph::new(costs, budget)?;
        let loops = graph.loops(budget)?;
        let evidence = |&[side, mate]: &[SideId; 2]| {
            let gain = costs.chance_between(side, mate) - costs.between(side, mate);
            libm::exp(BY_GAIN * f64::from(gain) + UNMATCHED)
        };
        let open = |&[side, mate]: &[SideId; 2]| {
            let is_border = costs.is_straight(previous(side)) && costs.is_straight(next(mate));
            if is_border { 1.0 } else { OPEN_CORNER }
        };
        let mut messages = Messages {
            graph,
            evidence: graph.edges.iter().map(evidence).collect(),
            open: graph.edges.iter().map(open).collect(),
            from_loops: vec![[FIRST_MESSAGE; 4]; loops.len()],
            from_corner: Vec::new(),
            from_side: vec![FIRST_MESSAGE; graph.edges.len()],
            loops,
        };
        for _ in 0..ROUNDS {
            budget.check()?;
            messages.update_corners();
            (0..MATE_ROUNDS).for_each(|_| messages.update_sides());
            messages.update_loops();
        }
        let belief = |(edge, &ends): (usize, &[SideId; 2])| {
            let odds = messages.to_corner(edge) * messages.from_corner[edge];
            (ends, (odds / (1.0 + odds)) as f32)
        };
        Ok(Self(graph.edges.iter().enumerate().map(belief).collect()))
    }

    pub fn of(&self, side: SideId, mate: SideId) -> f32 {
        self.0.get(&[side, mate]).copied().unwrap_or(0.0)
    }

    /// The probable joins that have a loop of probable joins at both ends, in order.
    pub fn firm(&self) -> Vec<[SideId; 2]> {
        let mut probable =
            Vec::from_iter(self.0.iter().filter(|(_, belief)| **belief > 0.5).map(|it| *it.0));
        probable.sort();
        let mates = FxHashMap::from_iter(probable.iter().map(|&[side, mate]| (side, mate)));
        let is_closed = |side: SideId| {
            (0..4).try_fold(side, |side, _| Some(next(*mates.get(&side)?))) == Some(side)
        };
        probable.retain(|&[side, mate]| side < mate && is_closed(side) && is_closed(mate));
        probable
    }
}
