//! A growable buffer that never holds two copies of its contents.
//!
//! Most allocators copy in `realloc`, and the moment with both copies would be a run's peak. So a large
//! buffer is a mapping of its own, which the system enlarges or which moves a piece at a time.

use std::{
    alloc::{self, Layout, handle_alloc_error},
    ptr::{self, NonNull},
};

use super::{
    pages::HUGE_PAGE,
    system::mapping::{map, remap, unmap_tail},
};

const FIRST_BYTES: usize = 4096;
/// Up to this size a buffer is on the heap, which needs no system call.
const MOST_ON_HEAP: usize = HUGE_PAGE / 4;
const FIRST_MAPPING: usize = 2 * HUGE_PAGE;

/// Uninitialised bytes. Those that have never been written cost no memory.
pub(crate) struct Buffer {
    start: NonNull<u8>,
    /// Its size is zero or a power of two.
    layout: Layout,
}

// SAFETY: it owns its bytes, as a `Vec<u8>` does.
unsafe impl Send for Buffer {}
// SAFETY: a shared reference changes nothing.
unsafe impl Sync for Buffer {}

impl Buffer {
    /// An empty one, aligned for `T`.
    pub fn new<T>() -> Self {
        const { assert!(align_of::<T>() <= 4096, "a mapping is aligned to a page only") };
        Self { start: NonNull::<T>::dangling().cast(), layout: Layout::new::<[T; 0]>() }
    }

    #[inline(always)]
    pub fn start(&self) -> NonNull<u8> {
        self.start
    }

    pub fn size(&self) -> usize {
        self.layout.size()
    }

    /// At least doubles it. The contents stay, but may move.
    pub fn grow(&mut self) {
        let size = match (2 * self.size()).max(FIRST_BYTES) {
            size @ ..=MOST_ON_HEAP => size,
            size => size.max(FIRST_MAPPING),
        };
        let layout = Layout::from_size_align(size, self.layout.align()).expect("capacity overflow");
        let (old, old_size) = (self.start, self.size());
        // SAFETY: `size` is not zero, and the old size tells where the old bytes came from. `&mut self`
        // shows that nothing refers to them.
        let start = unsafe {
            match (old_size, size) {
                (0, _) => NonNull::new(alloc::alloc(layout)),
                (_, ..=MOST_ON_HEAP) => {
                    NonNull::new(alloc::realloc(old.as_ptr(), self.layout, size))
                }
                (..=MOST_ON_HEAP, _) => map(size).inspect(|new| {
                    new.copy_from_nonoverlapping(old, old_size);
                    alloc::dealloc(old.as_ptr(), self.layout);
                }),
                _ => remap(old, old_size, size).or_else(|| move_in_pieces(old, old_size, size)),
            }
        };
        (self.start, self.layout) = (start.unwrap_or_else(|| handle_alloc_error(layout)), layout);
    }
}

/// Moves a mapping into a larger one, and gives back each piece as soon as it is copied.
///
/// # Safety
/// `old` and `bytes` are a whole mapping, to which nothing refers.
unsafe fn move_in_pieces(old: NonNull<u8>, bytes: usize, larger: usize) -> Option<NonNull<u8>> {
    let new = map(larger)?;
    for offset in (0..bytes).step_by(HUGE_PAGE).rev() {
        // SAFETY: the piece is within both mappings, and is the last that the old one has left.
        unsafe {
            ptr::copy_nonoverlapping(old.add(offset).as_ptr(), new.add(offset).as_ptr(), HUGE_PAGE);
            unmap_tail(old, offset, HUGE_PAGE);
        }
    }
    Some(new)
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the size tells where the bytes came from, and nothing uses them again.
        unsafe {
            match self.size() {
                0 => {}
                1..=MOST_ON_HEAP => alloc::dealloc(self.start.as_ptr(), self.layout),
                bytes => unmap_tail(self.start, 0, bytes),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mapping_that_moves_in_pieces_keeps_its_bytes() {
        let expected = Vec::from_iter((0..FIRST_MAPPING).map(|place| (place % 251) as u8));
        let old = map(FIRST_MAPPING).unwrap();
        // SAFETY: every range is within its mapping, and is written before it is read.
        unsafe {
            old.as_ptr().copy_from(expected.as_ptr(), FIRST_MAPPING);
            let new = move_in_pieces(old, FIRST_MAPPING, 2 * FIRST_MAPPING).unwrap();
            new.add(2 * FIRST_MAPPING - 1).write(1);
            assert!(std::slice::from_raw_parts(new.as_ptr(), FIRST_MAPPING) == expected);
            unmap_tail(new, 0, 2 * FIRST_MAPPING);
        }
    }
}
