//! The search state of the Brickoku solvers: a partial model with forward checking.
//!
//! Placing a shape says exactly where its neighbours are. Each such place is a *site*: it will hold
//! a brick, so it already keeps others away, and two sites that touch are joined. Cycles are thus
//! seen, and dead ends found, a step before their bricks are chosen.

use super::{
    counts::Counts,
    evaluation::{Evaluation, Weights},
    shapes::{Shape, ShapeId, Shapes},
    space::{ConstraintTable, Constraints, DIRECTIONS, OF_PLACED, OF_SITE, Spot, step},
};
use crate::{
    puzzles::brickoku::{model::Brick, puzzle::Puzzle},
    search::tuned::{Bits, Cpu},
};

#[derive(Debug, Clone, Copy)]
pub(super) struct Site {
    pub spot: Spot,
    pub constraints: Constraints,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Placed {
    pub spot: Spot,
    pub shape: ShapeId,
}

impl Placed {
    /// The square of its distance from a place, where a layer counts `layer_distance` times as much.
    pub fn distance(&self, from: Brick, layer_distance: i32) -> i32 {
        let apart = self.spot.brick().moved(-from.x, -from.y, -from.z);
        apart.x.pow(2) + apart.y.pow(2) + layer_distance * apart.z.pow(2)
    }
}

crate::choice! {
    /// Which site to fill next.
    pub(super) enum Order {
        FewestShapes = "fewest",
        Oldest = "oldest",
        Newest = "newest",
    }
}

#[derive(Debug, Clone)]
pub(super) struct State<const W: usize> {
    pub placed: Vec<Placed>,
    pub sites: Vec<Site>,
    pub counts: Counts,
    /// The evaluation, which is higher for states that are likelier to be finished.
    pub score: i32,
    /// The index of the site to fill next.
    pub next: usize,
    /// The shapes that can go there.
    pub choices: Bits<W>,
    pub copies_left: Vec<u16>,
    /// The shapes of the kinds that have copies left.
    pub available: Bits<W>,
    /// The part of `score` that comes from the placed bricks.
    pub placed_score: i32,
}

impl<const W: usize> State<W> {
    pub fn is_finished(&self) -> bool {
        self.sites.is_empty()
    }

    pub fn choices(&self) -> impl Iterator<Item = ShapeId> + use<W> {
        self.choices.cells().map(|id| ShapeId(id as u16))
    }

    pub fn bricks(&self) -> Vec<Brick> {
        self.placed.iter().map(|placed| placed.spot.brick()).collect()
    }

    /// Like `clone`, but into memory that is there already.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        self.placed.clone_from(&other.placed);
        self.sites.clone_from(&other.sites);
        self.copies_left.clone_from(&other.copies_left);
        (self.counts, self.available, self.placed_score) =
            (other.counts, other.available, other.placed_score);
        (self.score, self.next, self.choices) = (other.score, other.next, other.choices);
    }
}

/// A way to go from a state to the next, and to rate it.
pub(super) trait Expander<const W: usize> {
    /// Makes `child` from `parent` and a shape at its next site. False if that is a dead end.
    fn extend(&self, parent: &State<W>, shape: ShapeId, child: &mut State<W>) -> bool;
}

/// Makes the states of one puzzle.
pub(super) struct Builder<'a, const W: usize> {
    pub puzzle: &'a Puzzle,
    pub shapes: Shapes<W>,
    pub evaluation: Evaluation,
    pub order: Order,
    /// Whether a state with infeasible [`Counts`] is a dead end.
    pub prunes_by_counts: bool,
    /// Symmetry breaking: these shapes may not lie before the origin, so no model is found twice.
    pub anchored: Bits<W>,
    steps: [Brick; DIRECTIONS],
    of_site: &'static ConstraintTable,
    of_placed: &'static ConstraintTable,
    pub cpu: Cpu,
}

impl<'a, const W: usize> Builder<'a, W> {
    pub fn new(puzzle: &'a Puzzle, shapes: Vec<Shape>, weights: Weights) -> Self {
        Self {
            puzzle,
            evaluation: Evaluation::new(puzzle, weights),
            shapes: Shapes::new(puzzle, shapes),
            order: Order::FewestShapes,
            prunes_by_counts: true,
            anchored: Bits::EMPTY,
            steps: std::array::from_fn(step),
            of_site: &OF_SITE,
            of_placed: &OF_PLACED,
            cpu: Cpu::detect(),
        }
    }

    /// One site at the origin, for the puzzle's root.
    pub fn start(&self) -> State<W> {
        State {
            placed: Vec::new(),
            sites: vec![Site { spot: Spot::ORIGIN, constraints: Constraints::default() }],
            counts: Counts::new(self.puzzle, &self.shapes.list),
            score: 0,
            next: 0,
            choices: self.shapes.of_kind[usize::from(self.puzzle.root.0)],
            copies_left: self.puzzle.kinds.iter().map(|kind| kind.copies).collect(),
            available: (0..self.shapes.list.len() as u32).collect(),
            placed_score: 0,
        }
    }

    /// Rebuilds the part of `kept` that is connected to `kept[anchor]`, which moves to the origin.
    /// The caller must then call [`Self::evaluate`].
    pub fn reassemble(&self, state: &mut State<W>, mut kept: Vec<Placed>, anchor: usize) {
        let anchor = kept[anchor].spot.brick();
        let shift = Brick::ORIGIN.moved(-anchor.x, -anchor.y, -anchor.z);
        kept.iter_mut().for_each(|placed| placed.spot = placed.spot.moved(shift));
        kept.sort_unstable_by_key(|placed| placed.spot);
        let mut site = 0;
        while let Some(open) = state.sites.get(site) {
            match kept.binary_search_by_key(&open.spot, |placed| placed.spot) {
                Ok(index) => self.fill(state, site, kept[index].shape),
                Err(_) => site += 1,
            }
        }
    }

    /// Places a shape that meets the constraints of the site. [`Self::evaluate`] has to follow.
    #[inline(always)]
    pub fn fill(&self, state: &mut State<W>, site: usize, id: ShapeId) {
        let (Site { spot, constraints }, shape) = (state.sites.remove(site), self.shapes.get(id));
        let kind = usize::from(shape.kind.0);
        state.placed_score += self.evaluation.of_placing(shape.kind, state.copies_left[kind]);
        state.copies_left[kind] -= 1;
        if state.copies_left[kind] == 0 {
            state.available &= !self.shapes.of_kind[kind];
        }
        state.counts.choose(shape);
        state.placed.push(Placed { spot, shape: id });
        for other in &mut state.sites {
            other.constraints.add(self.of_placed.on(other.spot, spot));
        }
        for direction in shape.joins.without(constraints.needed()).directions() {
            let (spot, mut constraints) =
                (spot.moved(self.steps[direction]), Constraints::default());
            for placed in &state.placed {
                constraints.add(self.of_placed.on(spot, placed.spot));
            }
            for other in &mut state.sites {
                constraints.add(self.of_site.on(spot, other.spot));
                other.constraints.add(self.of_site.on(other.spot, spot));
            }
            state.counts.occupy(constraints.needed());
            state.sites.push(Site { spot, constraints });
        }
    }

    /// Rates the state and picks its next site. False if some site cannot be filled.
    #[inline(always)]
    pub fn evaluate(&self, state: &mut State<W>) -> bool {
        let (mut score, mut most_urgent) = (state.placed_score, i64::MAX);
        let before_origin = state.available & !self.anchored;
        let fitting = |site: &Site| {
            let stock = if site.spot < Spot::ORIGIN { before_origin } else { state.available };
            stock & self.shapes.meeting(site.constraints)
        };
        for (index, site) in (0..).zip(&state.sites) {
            let count = fitting(site).count() as usize;
            if count == 0 {
                return false;
            }
            score += self.evaluation.of_site(count, site.constraints);
            let rank = match self.order {
                Order::FewestShapes => self.evaluation.ease(count, site.constraints, index).into(),
                Order::Oldest => 0,
                Order::Newest => -i64::from(index),
            };
            most_urgent = most_urgent.min(rank << 16 | i64::from(index));
        }
        if state.is_finished() {
            return state.placed.len() == self.puzzle.bricks;
        }
        state.next = most_urgent as u16 as usize;
        state.choices = fitting(&state.sites[state.next]);
        state.score = score + self.evaluation.of_rest(&state.counts, state.sites.len());
        true
    }
}

impl<const W: usize> Expander<W> for Builder<'_, W> {
    fn extend(&self, parent: &State<W>, shape: ShapeId, child: &mut State<W>) -> bool {
        self.cpu.run::<W, _>(
            #[inline(always)]
            |_| {
                child.copy_from(parent);
                self.fill(child, parent.next, shape);
                !(child.counts.infeasible && self.prunes_by_counts) && self.evaluate(child)
            },
        )
    }
}
