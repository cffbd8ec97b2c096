//! All writing of files. A command names its inputs, claims its destinations before it starts to
//! work, and writes each of them atomically.

mod destination;
mod draft;
mod names;
mod place;
#[cfg(test)]
mod tests;
mod whole;

pub use destination::{Destination, Outputs, write_together};
pub(crate) use draft::discard;
pub(crate) use names::{is_device_name, portable_part};
pub use whole::make_folder;
pub(crate) use whole::{require_writable, write_atomically};
