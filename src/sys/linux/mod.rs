//! Linux, without privileges: `/proc` to see processes, and a subreaper to keep hold of them.

pub(super) mod descendants;
pub(super) mod family;
pub(super) mod files;
pub(super) mod helper;
pub(super) mod interrupt;
pub(super) mod lock;
pub(super) mod machine;
pub(super) mod memory;
pub(super) mod program;
pub(super) mod scratch;
