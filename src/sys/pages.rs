//! Zeroed anonymous memory mappings for large tables.

use std::io;

use memmap2::MmapMut;

/// Below this size, a huge page would be mostly waste.
pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Memory straight from the system, which gets it back at once when this is dropped.
pub(crate) type Pages = MmapMut;

/// Maps zeroed memory for a table that will be written all over.
pub(crate) fn zeroed_pages(bytes: usize) -> io::Result<Pages> {
    let pages = MmapMut::map_anon(bytes)?;
    // Both are only hints. Populating a small table saves two faults per page.
    #[cfg(target_os = "linux")]
    let _ = pages.advise(match bytes {
        ..HUGE_PAGE => memmap2::Advice::PopulateWrite,
        _ => memmap2::Advice::HugePage,
    });
    Ok(pages)
}
