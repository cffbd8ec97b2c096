//! Threads that each own one piece of work and carry out the same order at once.
//!
//! Orders come every few hundred microseconds, and waking a sleeping thread can take a tenth of that,
//! so the threads wait by spinning and yielding.

use std::{
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

pub(super) struct Crew<'a, T, Order> {
    members: Vec<Mutex<T>>,
    obey: &'a (dyn Fn(&mut T, Order) + Sync),
    /// The last order; `None` dismisses the threads.
    order: Mutex<Option<Order>>,
    orders_given: AtomicUsize,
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

impl<T: Send, Order: Copy + Send> Crew<'_, T, Order> {
    /// Runs `lead` on this thread, which also works for the first member.
    pub fn lead<R>(
        members: Vec<T>,
        obey: &(dyn Fn(&mut T, Order) + Sync),
        lead: impl FnOnce(&Crew<T, Order>) -> R,
    ) -> R {
        let crew = &Crew {
            members: members.into_iter().map(Mutex::new).collect(),
            obey,
            order: Mutex::new(None),
            orders_given: AtomicUsize::new(0),
            still_working: AtomicUsize::new(0),
        };
        thread::scope(|scope| {
            let _dismiss = Finally(|| crew.announce(None));
            for member in &crew.members[1..] {
                scope.spawn(|| crew.serve(member));
            }
            lead(crew)
        })
    }

    fn serve(&self, member: &Mutex<T>) {
        for heard in 0.. {
            wait_until(|| self.orders_given.load(Ordering::Acquire) > heard);
            let Some(order) = *lock(&self.order) else { return };
            let _report = Finally(|| {
                self.still_working.fetch_sub(1, Ordering::Release);
            });
            (self.obey)(&mut lock(member), order);
        }
    }

    fn announce(&self, order: Option<Order>) {
        *lock(&self.order) = order;
        self.orders_given.fetch_add(1, Ordering::Release);
    }

    /// Has every member carry out `order`, and then hands them all over.
    pub fn carry_out(&self, order: Order) -> Vec<MutexGuard<'_, T>> {
        self.still_working.store(self.members.len() - 1, Ordering::Relaxed);
        self.announce(Some(order));
        (self.obey)(&mut lock(&self.members[0]), order);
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
        Crew::lead(
            vec![1, 0, 1],
            &|member: &mut u32, order: u32| *member = order / *member,
            |crew| {
                crew.carry_out(6);
            },
        );
    }
}
