use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread::Scope,
};

use crate::search::{Budget, Limits};

/// A solver at work in the background. Dropping it cancels the solver.
pub struct Job<T> {
    result: mpsc::Receiver<T>,
    cancelled: Arc<AtomicBool>,
}

impl<T: Send> Job<T> {
    /// Runs `work` on a new thread, within the limits.
    pub fn start<'scope>(
        scope: &'scope Scope<'scope, '_>,
        limits: Limits,
        work: impl FnOnce(&mut Budget) -> T + Send + 'scope,
    ) -> Self
    where
        T: 'scope,
    {
        let ((sender, result), cancelled) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let mut budget = Budget::new(limits).cancelled_by(cancelled.clone());
        scope.spawn(move || sender.send(work(&mut budget)).is_ok());
        Self { result, cancelled }
    }

    /// If the job in `slot` is done, empties the slot and gives its result.
    pub fn collect(slot: &mut Option<Self>) -> Option<T> {
        slot.as_ref()?.result.try_recv().ok().inspect(|_| *slot = None)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}
