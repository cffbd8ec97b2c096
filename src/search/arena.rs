//! A growing array with one item for each stored state.

use std::ops::{Deref, DerefMut};

use crate::sys::memory::{HUGE_PAGE, prefer_huge_pages};

/// A `Vec` that asks for huge pages once it is large: page faults and address translation would
/// otherwise take much of a big search's time. Capacity that is not used yet costs no memory.
pub struct Arena<T>(Vec<T>);

impl<T> Arena<T> {
    /// An empty one.
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Appends an item.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.0.len() == self.0.capacity() {
            self.grow();
        }
        self.0.push(item);
    }

    #[cold]
    fn grow(&mut self) {
        let bytes = (2 * size_of_val(&self.0[..])).next_power_of_two();
        if bytes < HUGE_PAGE / 2 {
            return self.0.reserve(self.0.len().max(256));
        }
        // With the allocator's header this is a whole number of huge pages, which the kernel aligns.
        let bytes = bytes.max(2 * HUGE_PAGE) - 64;
        self.0.reserve_exact(bytes / size_of::<T>() - self.0.len());
        prefer_huge_pages(&self.0);
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self::new()
    }
}

/// Starts loading `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect but on timing, and every x86-64 processor has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the same holds on ARM, where the standard library has no function for it yet.
    unsafe {
        let address = std::ptr::from_ref(item);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, preserves_flags, readonly));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}

impl<T> Deref for Arena<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Arena<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
