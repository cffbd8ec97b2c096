//! Pages straight from the system. Every size and offset is a whole number of huge pages.

use std::ptr::{self, NonNull};

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc, VirtualFree,
};

/// Its pages are in no working set until they are written.
pub(crate) fn map(bytes: usize) -> Option<NonNull<u8>> {
    // SAFETY: the system chooses an address that is not in use.
    let start =
        unsafe { VirtualAlloc(ptr::null(), bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) };
    NonNull::new(start.cast())
}

/// Windows cannot enlarge a mapping.
///
/// # Safety
/// It asks for nothing here.
pub(crate) unsafe fn remap(_: NonNull<u8>, _bytes: usize, _larger: usize) -> Option<NonNull<u8>> {
    None
}

/// Gives back the last `bytes` that a mapping has left, which begin at `offset`.
///
/// # Safety
/// `start` is the mapping's, and nothing uses those bytes again.
pub(crate) unsafe fn unmap_tail(start: NonNull<u8>, offset: usize, bytes: usize) {
    // The addresses can only be released all at once, and that call takes no size.
    let (bytes, how) = if offset == 0 { (0, MEM_RELEASE) } else { (bytes, MEM_DECOMMIT) };
    // SAFETY: the range is within the mapping, and no longer in use.
    unsafe { VirtualFree(start.add(offset).as_ptr().cast(), bytes, how) };
}
