//! Memory use as Activity Monitor shows it, which leaves out a program's code.

use std::process::Child;

use rustix::process::{Pid, getpid};

use super::{libproc, machine};
use crate::sys::Bytes;

pub(crate) fn own_resident() -> Option<Bytes> {
    Some(libproc::read(getpid())?.footprint)
}

pub(crate) fn resident_of(child: &Child) -> Option<Bytes> {
    Some(libproc::read(Pid::from_child(child))?.footprint)
}

pub(crate) fn own_peak() -> Option<Bytes> {
    Some(libproc::read(getpid())?.largest_footprint)
}

pub(crate) fn own_data() -> Option<Bytes> {
    own_resident()
}

/// How far the peak lies above an earlier [`own_data`].
pub(crate) fn own_peak_above(earlier: Bytes) -> Option<Bytes> {
    Some(Bytes(own_peak()?.0.saturating_sub(earlier.0)))
}

pub(crate) fn machine_total() -> Option<Bytes> {
    machine::number("hw.memsize").map(Bytes)
}
