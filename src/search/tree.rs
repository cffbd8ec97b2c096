//! The search tree: stored states with parent pointers, from which paths are reconstructed.

use super::{Budget, Entry, PackedState, Problem, StateId, StateStore, Stop, arena::Arena};

/// A [`StateStore`] in which each state has a parent and a note of the algorithm's own.
pub struct SearchTree<S, Note> {
    store: StateStore<S>,
    nodes: Arena<Node<Note>>,
}

/// What a [`SearchTree`] keeps beside a state.
#[derive(Debug, Clone, Copy)]
pub struct Node<Note> {
    /// The state that it was reached from. The root is its own.
    pub parent: StateId,
    /// Whatever the algorithm needs, such as the depth.
    pub note: Note,
}

/// The first state of a [`SearchTree`].
pub const ROOT: StateId = StateId(0);

impl<S: PackedState, Note> SearchTree<S, Note> {
    /// A tree of one state.
    ///
    /// # Errors
    /// The memory limit leaves no room.
    pub fn new(root: &S, note: Note, budget: &mut Budget) -> Result<Self, Stop> {
        let mut tree = Self { store: StateStore::new(), nodes: Arena::new() };
        tree.insert(root, ROOT, note, budget)?;
        Ok(tree)
    }

    /// Counts an expansion and replaces the contents of `children` with the successors of `id`.
    ///
    /// # Errors
    /// A limit is reached.
    #[inline(always)]
    pub fn expand<P: Problem<State = S>>(
        &self,
        problem: &P,
        id: StateId,
        children: &mut Vec<S>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        budget.expand()?;
        children.clear();
        problem.successors(self.state(id), children);
        budget.count_generated(children.len());
        for child in children {
            self.store.prefetch(child.fingerprint());
        }
        Ok(())
    }

    /// Adds `state` under `parent`. A known state keeps its parent and its note.
    ///
    /// # Errors
    /// The memory limit leaves no room.
    #[inline(always)]
    pub fn insert(
        &mut self,
        state: &S,
        parent: StateId,
        note: Note,
        budget: &mut Budget,
    ) -> Result<Entry, Stop> {
        let entry = self.store.insert(state, budget)?;
        if matches!(entry, Entry::New(_)) {
            self.nodes.push(Node { parent, note });
        }
        Ok(entry)
    }

    /// Whether `state` was inserted before.
    pub fn contains(&self, state: &S) -> bool {
        self.store.contains(state)
    }

    /// The state with this number.
    #[inline(always)]
    pub fn state(&self, id: StateId) -> &S {
        self.store.get(id)
    }

    /// Its parent and its note, which may be changed.
    #[inline(always)]
    pub fn node(&mut self, id: StateId) -> &mut Node<Note> {
        &mut self.nodes[id.index()]
    }

    /// The states from the root to `id`.
    pub fn path_to(&self, id: StateId) -> Vec<S> {
        let upward = |&id: &StateId| (id != ROOT).then(|| self.nodes[id.index()].parent);
        let mut path: Vec<S> =
            std::iter::successors(Some(id), upward).map(|id| *self.state(id)).collect();
        path.reverse();
        path
    }

    /// The states from the root to `parent`, and then `goal`.
    pub fn path_through(&self, parent: StateId, goal: &S) -> Vec<S> {
        let mut path = self.path_to(parent);
        path.push(*goal);
        path
    }
}
