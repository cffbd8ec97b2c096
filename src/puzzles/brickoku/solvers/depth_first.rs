//! Depth-first backtracking that can be paused and resumed.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::{
    shapes::ShapeId,
    state::{Builder, Expander, State},
};
use crate::{
    puzzles::brickoku::model::Brick,
    search::{Budget, Stop},
};

/// The order in which the shapes for a site are tried.
pub(super) enum Values {
    AsListed,
    BestFirst,
    /// As `BestFirst`, with random noise of up to this much added to each score.
    Noisy(Box<ChaCha8Rng>, i32),
}

pub(super) enum Progress<'a, const W: usize> {
    Found(&'a State<W>),
    Exhausted,
    Paused,
}

impl<const W: usize> Progress<'_, W> {
    /// A model, or the proof that there is none, unless the search has only paused.
    pub fn verdict(self) -> Option<Option<Vec<Brick>>> {
        match self {
            Self::Found(model) => Some(Some(model.bricks())),
            Self::Exhausted => Some(None),
            Self::Paused => None,
        }
    }
}

pub(super) struct DepthFirst<const W: usize> {
    /// The states from the root to the present one.
    path: Vec<State<W>>,
    /// The rank, depth and shape of each step not yet taken, the next one last.
    untried: Vec<(i32, usize, ShapeId)>,
    values: Values,
}

impl<const W: usize> DepthFirst<W> {
    pub fn new(builder: &Builder<W>, values: Values) -> Self {
        let mut search = Self { path: vec![builder.start()], untried: Vec::new(), values };
        search.restart();
        search
    }

    pub fn restart(&mut self) {
        self.untried.clear();
        self.untried.extend(self.path[0].choices().map(|shape| (0, 0, shape)));
    }

    /// Goes on to the next model, for at most `nodes` expansions.
    pub fn advance(
        &mut self,
        builder: &Builder<W>,
        mut nodes: u64,
        budget: &mut Budget,
    ) -> Result<Progress<'_, W>, Stop> {
        while nodes > 0 {
            let Some((_, depth, shape)) = self.untried.pop() else {
                return Ok(Progress::Exhausted);
            };
            while self.path.len() < depth + 3 {
                self.path.push(self.path[0].clone());
            }
            let [parent, child, trial, ..] = &mut self.path[depth..] else { unreachable!() };
            if !builder.extend(parent, shape, child) {
                continue;
            }
            budget.note_stored(depth + 1);
            if child.is_finished() {
                return Ok(Progress::Found(&self.path[depth + 1]));
            }
            budget.expand()?;
            budget.count_generated(child.choices.count() as usize);
            nodes -= 1;
            let first = self.untried.len();
            for shape in child.choices() {
                let rank = match &mut self.values {
                    Values::AsListed => 0,
                    _ if !builder.extend(child, shape, trial) => continue,
                    Values::BestFirst => trial.score,
                    Values::Noisy(random, noise) => trial.score + random.random_range(0..*noise),
                };
                self.untried.push((rank, depth + 1, shape));
            }
            self.untried[first..].sort_unstable();
        }
        Ok(Progress::Paused)
    }
}
