//! Bulk-synchronous threads: each owns one piece of work, and a barrier ends each phase.
//!
//! A phase begins every few hundred microseconds, and waking a sleeping thread can take a tenth of that,
//! so the threads wait by spinning and yielding.

use std::{
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

/// One thread for each member. Between phases, the leading thread has all members to itself.
pub struct ThreadTeam<'a, T, Phase> {
    members: Vec<Mutex<T>>,
    work: &'a (dyn Fn(&mut T, Phase) + Sync),
    /// The last phase; `None` dismisses the threads.
    phase: Mutex<Option<Phase>>,
    phases_begun: AtomicUsize,
    still_working: AtomicUsize,
}

/// Runs on every way out of its scope, so that a panic leaves no thread waiting.
struct Finally<F: Fn()>(F);

impl<F: Fn()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

fn wait_until(done: impl Fn() -> bool) {
    for spins in 0_u64.. {
        match spins {
            _ if done() => return,
            ..200 => std::hint::spin_loop(),
            _ => thread::yield_now(),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("a search thread has panicked")
}

impl<T: Send, Phase: Copy + Send> ThreadTeam<'_, T, Phase> {
    /// Runs `lead` on this thread, which also does the `work` of the first member.
    ///
    /// # Panics
    /// There is no member, or `work` panics.
    pub fn scope<R>(
        members: Vec<T>,
        work: &(dyn Fn(&mut T, Phase) + Sync),
        lead: impl FnOnce(&ThreadTeam<T, Phase>) -> R,
    ) -> R {
        let team = &ThreadTeam {
            members: members.into_iter().map(Mutex::new).collect(),
            work,
            phase: Mutex::new(None),
            phases_begun: AtomicUsize::new(0),
            still_working: AtomicUsize::new(0),
        };
        thread::scope(|scope| {
            let _dismiss = Finally(|| team.announce(None));
            for member in &team.members[1..] {
                scope.spawn(|| team.serve(member));
            }
            lead(team)
        })
    }

    fn serve(&self, member: &Mutex<T>) {
        for heard in 0.. {
            wait_until(|| self.phases_begun.load(Ordering::Acquire) > heard);
            let Some(phase) = *lock(&self.phase) else { return };
            let _report = Finally(|| {
                self.still_working.fetch_sub(1, Ordering::Release);
            });
            (self.work)(&mut lock(member), phase);
        }
    }

    fn announce(&self, phase: Option<Phase>) {
        *lock(&self.phase) = phase;
        self.phases_begun.fetch_add(1, Ordering::Release);
    }

    /// Has every member do `phase`, and then hands them all over.
    pub fn run_phase(&self, phase: Phase) -> Vec<MutexGuard<'_, T>> {
        self.still_working.store(self.members.len() - 1, Ordering::Relaxed);
        self.announce(Some(phase));
        (self.work)(&mut lock(&self.members[0]), phase);
        wait_until(|| self.still_working.load(Ordering::Acquire) == 0);
        self.members.iter().map(lock).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "a search thread has panicked")]
    fn a_panic_on_a_helper_ends_the_search_and_does_not_hang_it() {
        ThreadTeam::scope(
            vec![1, 0, 1],
            &|member: &mut u32, phase: u32| *member = phase / *member,
            |team| {
                team.run_phase(6);
            },
        );
    }
}
