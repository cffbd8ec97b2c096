//! Pages straight from the system. Every size and offset is a whole number of huge pages.

use std::ptr::{self, NonNull};

/// Its pages cost no memory until they are written.
pub(crate) fn map(bytes: usize) -> Option<NonNull<u8>> {
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANON);
    // SAFETY: the system chooses an address that is not in use.
    let start = mapped(unsafe { libc::mmap(ptr::null_mut(), bytes, access, kind, -1, 0) })?;
    // Page faults and address translation would otherwise take much of a big search's time.
    #[cfg(target_os = "linux")]
    // SAFETY: this advice changes neither the contents nor the validity of any memory.
    unsafe {
        libc::madvise(start.as_ptr().cast(), bytes, libc::MADV_HUGEPAGE)
    };
    Some(start)
}

fn mapped(address: *mut libc::c_void) -> Option<NonNull<u8>> {
    NonNull::new(address.cast()).filter(|_| address != libc::MAP_FAILED)
}

/// Enlarges a mapping without a copy, where the system can. After `None` it is as it was.
///
/// # Safety
/// `start` and `bytes` are a whole mapping, to which nothing refers.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) unsafe fn remap(start: NonNull<u8>, bytes: usize, larger: usize) -> Option<NonNull<u8>> {
    #[cfg(target_os = "linux")]
    // SAFETY: nothing refers to the mapping, so it may move.
    return mapped(unsafe {
        libc::mremap(start.as_ptr().cast(), bytes, larger, libc::MREMAP_MAYMOVE)
    });
    #[cfg(not(target_os = "linux"))]
    None
}

/// Gives back the last `bytes` that a mapping has left, which begin at `offset`.
///
/// # Safety
/// `start` is the mapping's, and nothing uses those bytes again.
pub(crate) unsafe fn unmap_tail(start: NonNull<u8>, offset: usize, bytes: usize) {
    // SAFETY: the range is within the mapping, and no longer in use.
    unsafe { libc::munmap(start.add(offset).as_ptr().cast(), bytes) };
}
