//! A model under construction, with all that follows at once from the bricks placed so far.
//!
//! Placing a shape says exactly where its neighbours are. Each such place is a *site*: it will hold
//! a brick, so it already keeps others away, and two sites that touch are joined. Cycles are thus
//! seen, and dead ends found, a step before their bricks are chosen.

use super::{
    counts::Ledger,
    evaluation::{Promise, Weights},
    shapes::{Shape, ShapeId, Shapes},
    space::{DIRECTIONS, Demands, Influence, OF_PLACED, OF_SITE, Spot, step},
};
use crate::{
    puzzles::brickoku::{model::Brick, puzzle::Puzzle},
    search::tuned::{Bits, Cpu},
};

#[derive(Debug, Clone, Copy)]
pub(super) struct Site {
    pub spot: Spot,
    pub demands: Demands,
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
pub(super) struct Scaffold<const W: usize> {
    pub placed: Vec<Placed>,
    pub sites: Vec<Site>,
    pub ledger: Ledger,
    /// Higher for scaffolds that are likelier to be finished.
    pub promise: i32,
    /// The index of the site to fill next.
    pub next: usize,
    /// The shapes that can go there.
    pub choices: Bits<W>,
    pub copies_left: Vec<u16>,
    /// The shapes of the kinds that have copies left.
    pub available: Bits<W>,
    /// The part of `promise` that comes from the placed bricks.
    pub earned: i32,
}

impl<const W: usize> Scaffold<W> {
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
        (self.ledger, self.available, self.earned) = (other.ledger, other.available, other.earned);
        (self.promise, self.next, self.choices) = (other.promise, other.next, other.choices);
    }
}

/// A way to go from a scaffold to the next, and to rate it.
pub(super) trait Grower<const W: usize> {
    /// Makes `child` from `parent` and a shape at its next site. False if that is a dead end.
    fn extend(&self, parent: &Scaffold<W>, shape: ShapeId, child: &mut Scaffold<W>) -> bool;
}

/// Makes the scaffolds of one puzzle.
pub(super) struct Builder<'a, const W: usize> {
    pub puzzle: &'a Puzzle,
    pub shapes: Shapes<W>,
    pub promise: Promise,
    pub order: Order,
    /// Whether an overdrawn [`Ledger`] ends a scaffold.
    pub keeps_ledger: bool,
    /// Shapes that may not come before the origin, so that no model is found at two shifts.
    pub anchored: Bits<W>,
    steps: [Brick; DIRECTIONS],
    of_site: &'static Influence,
    of_placed: &'static Influence,
    pub cpu: Cpu,
}

impl<'a, const W: usize> Builder<'a, W> {
    pub fn new(puzzle: &'a Puzzle, shapes: Vec<Shape>, weights: Weights) -> Self {
        Self {
            puzzle,
            promise: Promise::new(puzzle, weights),
            shapes: Shapes::new(puzzle, shapes),
            order: Order::FewestShapes,
            keeps_ledger: true,
            anchored: Bits::EMPTY,
            steps: std::array::from_fn(step),
            of_site: &OF_SITE,
            of_placed: &OF_PLACED,
            cpu: Cpu::detect(),
        }
    }

    /// One site at the origin, for the puzzle's root.
    pub fn start(&self) -> Scaffold<W> {
        Scaffold {
            placed: Vec::new(),
            sites: vec![Site { spot: Spot::ORIGIN, demands: Demands::default() }],
            ledger: Ledger::new(self.puzzle, &self.shapes.list),
            promise: 0,
            next: 0,
            choices: self.shapes.of_kind[usize::from(self.puzzle.root.0)],
            copies_left: self.puzzle.kinds.iter().map(|kind| kind.copies).collect(),
            available: (0..self.shapes.list.len() as u32).collect(),
            earned: 0,
        }
    }

    /// What of `kept` holds together with its brick number `anchor`, which moves to the origin.
    /// [`Self::survey`] has to follow.
    pub fn reassemble(&self, scaffold: &mut Scaffold<W>, mut kept: Vec<Placed>, anchor: usize) {
        let anchor = kept[anchor].spot.brick();
        let shift = Brick::ORIGIN.moved(-anchor.x, -anchor.y, -anchor.z);
        kept.iter_mut().for_each(|placed| placed.spot = placed.spot.moved(shift));
        kept.sort_unstable_by_key(|placed| placed.spot);
        let mut site = 0;
        while let Some(open) = scaffold.sites.get(site) {
            match kept.binary_search_by_key(&open.spot, |placed| placed.spot) {
                Ok(index) => self.fill(scaffold, site, kept[index].shape),
                Err(_) => site += 1,
            }
        }
    }

    /// Places a shape that meets the demands of the site. [`Self::survey`] has to follow.
    #[inline(always)]
    pub fn fill(&self, scaffold: &mut Scaffold<W>, site: usize, id: ShapeId) {
        let (Site { spot, demands }, shape) = (scaffold.sites.remove(site), self.shapes.get(id));
        let kind = usize::from(shape.kind.0);
        scaffold.earned += self.promise.of_placing(shape.kind, scaffold.copies_left[kind]);
        scaffold.copies_left[kind] -= 1;
        if scaffold.copies_left[kind] == 0 {
            scaffold.available &= !self.shapes.of_kind[kind];
        }
        scaffold.ledger.choose(shape);
        scaffold.placed.push(Placed { spot, shape: id });
        for other in &mut scaffold.sites {
            other.demands.add(self.of_placed.on(other.spot, spot));
        }
        for direction in shape.joins.without(demands.needed()).directions() {
            let (spot, mut demands) = (spot.moved(self.steps[direction]), Demands::default());
            for placed in &scaffold.placed {
                demands.add(self.of_placed.on(spot, placed.spot));
            }
            for other in &mut scaffold.sites {
                demands.add(self.of_site.on(spot, other.spot));
                other.demands.add(self.of_site.on(other.spot, spot));
            }
            scaffold.ledger.occupy(demands.needed());
            scaffold.sites.push(Site { spot, demands });
        }
    }

    /// Rates the scaffold and picks its next site. False if some site cannot be filled.
    #[inline(always)]
    pub fn survey(&self, scaffold: &mut Scaffold<W>) -> bool {
        let (mut promise, mut most_urgent) = (scaffold.earned, i64::MAX);
        let before_origin = scaffold.available & !self.anchored;
        let fitting = |site: &Site| {
            let stock = if site.spot < Spot::ORIGIN { before_origin } else { scaffold.available };
            stock & self.shapes.meeting(site.demands)
        };
        for (index, site) in (0..).zip(&scaffold.sites) {
            let count = fitting(site).count() as usize;
            if count == 0 {
                return false;
            }
            promise += self.promise.of_site(count, site.demands);
            let rank = match self.order {
                Order::FewestShapes => self.promise.ease(count, site.demands, index).into(),
                Order::Oldest => 0,
                Order::Newest => -i64::from(index),
            };
            most_urgent = most_urgent.min(rank << 16 | i64::from(index));
        }
        if scaffold.is_finished() {
            return scaffold.placed.len() == self.puzzle.bricks;
        }
        scaffold.next = most_urgent as u16 as usize;
        scaffold.choices = fitting(&scaffold.sites[scaffold.next]);
        scaffold.promise = promise + self.promise.of_rest(&scaffold.ledger, scaffold.sites.len());
        true
    }
}

impl<const W: usize> Grower<W> for Builder<'_, W> {
    fn extend(&self, parent: &Scaffold<W>, shape: ShapeId, child: &mut Scaffold<W>) -> bool {
        self.cpu.run::<W, _>(
            #[inline(always)]
            |_| {
                child.copy_from(parent);
                self.fill(child, parent.next, shape);
                !(child.ledger.overdrawn && self.keeps_ledger) && self.survey(child)
            },
        )
    }
}
