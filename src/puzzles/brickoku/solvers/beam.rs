//! One pass of a beam: add a brick to each scaffold in every way, and keep the most promising.

use super::state::{Grower, Scaffold};
use crate::search::{Budget, Stop};

pub(super) struct Swept<'a, const W: usize> {
    /// A finished scaffold, or else the most promising of those that got farthest.
    pub farthest: &'a Scaffold<W>,
    /// Whether the beam was wide enough for every scaffold.
    pub complete: bool,
}

/// The memory of a beam, kept from one pass to the next.
#[derive(Default)]
pub(super) struct Sweeper<const W: usize> {
    parents: Vec<Scaffold<W>>,
    children: Vec<Scaffold<W>>,
}

impl<const W: usize> Sweeper<W> {
    /// `noise` is added to each promise. Ties go to the scaffold that was made first.
    pub fn sweep(
        &mut self,
        grower: &impl Grower<W>,
        start: &Scaffold<W>,
        width: usize,
        mut noise: impl FnMut() -> i32,
        budget: &mut Budget,
    ) -> Result<Swept<'_, W>, Stop> {
        match self.parents.first_mut() {
            Some(first) => first.copy_from(start),
            None => self.parents.push(start.clone()),
        }
        let (mut kept, mut made, mut complete) = (vec![(0, 0)], Vec::new(), true);
        loop {
            for &(_, parent) in &kept {
                let parent: &Scaffold<W> = &self.parents[parent];
                budget.expand()?;
                budget.count_generated(parent.choices.count() as usize);
                for shape in parent.choices() {
                    let slot = made.len();
                    if slot == self.children.len() {
                        self.children.push(start.clone());
                    }
                    if grower.extend(parent, shape, &mut self.children[slot]) {
                        if self.children[slot].is_finished() {
                            return Ok(Swept { farthest: &self.children[slot], complete });
                        }
                        made.push((-self.children[slot].promise - noise(), slot));
                    }
                }
            }
            budget.note_stored(kept.len() + made.len());
            if made.is_empty() {
                return Ok(Swept { farthest: &self.parents[kept[0].1], complete });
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
