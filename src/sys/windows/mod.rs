//! Windows 10 and later, without privileges: a job object holds each family.

pub(super) mod awake;
pub(super) mod family;
pub(super) mod files;
mod handles;
pub(super) mod helper;
pub(super) mod interrupt;
mod job;
pub(super) mod lock;
pub(super) mod machine;
pub(super) mod mapping;
pub(super) mod memory;
mod pipe;
pub(super) mod process;
pub(super) mod program;
pub(super) mod scratch;
