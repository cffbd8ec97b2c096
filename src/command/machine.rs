//! What a command may ask of the operating system.

use crate::{input::Bytes, sys};

/// How many threads this process can run at once.
pub fn cores() -> usize {
    sys::machine::cores()
}

/// The machine's memory, or less where a container or a cluster job is given less.
pub fn machine_memory() -> Option<Bytes> {
    sys::memory::machine_total()
}

/// The path under which [`read_bytes`](crate::input::read_bytes) reads standard input.
pub fn standard_input() -> &'static std::path::Path {
    sys::files::standard_input()
}
