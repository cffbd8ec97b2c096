//! Beam search: extends each state by one brick in every way, and keeps the highest scores.

use super::state::{Expander, State};
use crate::search::{Budget, Stop};

pub(super) struct BeamResult<'a, const W: usize> {
    /// A finished state, or else the best of those with the most bricks.
    pub farthest: &'a State<W>,
    /// Whether the beam was wide enough for every state.
    pub complete: bool,
}

/// The memory of a beam, kept from one pass to the next.
#[derive(Default)]
pub(super) struct Beam<const W: usize> {
    parents: Vec<State<W>>,
    children: Vec<State<W>>,
}

impl<const W: usize> Beam<W> {
    /// `noise` is added to each score. Ties go to the state that was made first.
    pub fn search(
        &mut self,
        expander: &impl Expander<W>,
        start: &State<W>,
        width: usize,
        mut noise: impl FnMut() -> i32,
        budget: &mut Budget,
    ) -> Result<BeamResult<'_, W>, Stop> {
        match self.parents.first_mut() {
            Some(first) => first.copy_from(start),
            None => self.parents.push(start.clone()),
        }
        let (mut kept, mut made, mut complete) = (vec![(0, 0)], Vec::new(), true);
        loop {
            for &(_, parent) in &kept {
                let parent: &State<W> = &self.parents[parent];
                budget.expand()?;
                budget.count_generated(parent.choices.count() as usize);
                for shape in parent.choices() {
                    let slot = made.len();
                    if slot == self.children.len() {
                        self.children.push(start.clone());
                    }
                    if expander.extend(parent, shape, &mut self.children[slot]) {
                        if self.children[slot].is_finished() {
                            return Ok(BeamResult { farthest: &self.children[slot], complete });
                        }
                        made.push((-self.children[slot].score - noise(), slot));
                    }
                }
            }
            budget.note_stored(kept.len() + made.len());
            if made.is_empty() {
                return Ok(BeamResult { farthest: &self.parents[kept[0].1], complete });
            }
            if made.len() > width {
                complete = false;
                made.select_nth_unstable(width);
                made.truncate(width);
            }
            made.sort_unstable();
            std::mem::swap(&mut kept, &mut made);
            std::mem::swap(&mut self.parents, &mut self.children);
            made.clear();
        }
    }
}
