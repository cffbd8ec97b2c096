//! Linux, without privileges: `/proc` to see processes, and a subreaper to keep hold of them.

pub(super) mod family;
pub(super) mod files;
pub(super) mod helper;
pub(super) mod interrupt;
mod linux;
pub(super) mod lock;
pub(super) mod program;
pub(super) mod scratch;

pub(super) use linux::{descendants, machine, memory};
