//! A growing array with one item for each stored state.

use std::{
    marker::PhantomData,
    ops::{Deref, DerefMut},
    ptr, slice,
};

use crate::sys::memory::Buffer;

/// Like a `Vec`, but growing never holds its items twice, whatever the allocator, and a large one asks
/// for huge pages. Capacity that is not used yet costs no memory.
pub struct Arena<T> {
    buffer: Buffer,
    /// This many items at the start of the buffer are initialised.
    len: usize,
    capacity: usize,
    items: PhantomData<T>,
}

impl<T> Arena<T> {
    /// An empty one.
    pub fn new() -> Self {
        Self { buffer: Buffer::new::<T>(), len: 0, capacity: 0, items: PhantomData }
    }

    /// Appends an item.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.len == self.capacity {
            self.grow();
        }
        // SAFETY: the place is within the capacity, and holds no item.
        unsafe { self.start().add(self.len).write(item) };
        self.len += 1;
    }

    #[inline(always)]
    fn start(&self) -> *mut T {
        self.buffer.start().cast().as_ptr()
    }

    #[cold]
    fn grow(&mut self) {
        while self.len == self.capacity {
            self.buffer.grow();
            self.capacity = self.buffer.size().checked_div(size_of::<T>()).unwrap_or(usize::MAX);
        }
    }
}

impl<T> Drop for Arena<T> {
    fn drop(&mut self) {
        // SAFETY: the items are initialised, and the buffer frees only their bytes.
        unsafe { ptr::drop_in_place::<[T]>(&mut **self) };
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
        // SAFETY: the buffer is aligned for `T`, and has `len` items.
        unsafe { slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T> DerefMut for Arena<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes this the only reference.
        unsafe { slice::from_raw_parts_mut(self.start(), self.len) }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn items_of_any_size_survive_every_growth() {
        fn check<T: PartialEq>(count: u32, item: fn(u32) -> T) {
            let mut arena = Arena::new();
            assert!(arena.is_empty());
            (0..count).for_each(|number| arena.push(item(number)));
            assert_eq!(arena.len(), count as usize);
            assert!(arena.as_ptr().is_aligned());
            assert!(arena.iter().zip(0..).all(|(stored, number)| *stored == item(number)));
        }
        #[derive(PartialEq)]
        #[repr(align(256))]
        struct Aligned(u32);
        check(800_000, |number| [number; 3]);
        check(500, |number| [number; 5000]);
        check(100, Aligned);
        check(100, |_| ());
    }

    #[test]
    fn each_item_is_dropped_once() {
        let (counted, mut arena) = (Rc::new(()), Arena::new());
        (0..100_000).for_each(|_| arena.push(counted.clone()));
        assert_eq!(Rc::strong_count(&counted), 100_001);
        drop(arena);
        assert_eq!(Rc::strong_count(&counted), 1);
    }
}
