use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

/// A count that a component keeps for itself, from [`Budget::counter`](super::Budget::counter).
/// Its clones share one value, so any thread may add to it.
#[derive(Debug, Clone, Default)]
pub struct Counter(Arc<AtomicU64>);

impl Counter {
    /// Raises the count.
    #[inline]
    pub fn add(&self, amount: u64) {
        self.0.fetch_add(amount, Ordering::Relaxed);
    }

    /// The count so far.
    pub fn get(&self) -> u64 {
        self.0.load(Ordering::Relaxed)
    }
}
