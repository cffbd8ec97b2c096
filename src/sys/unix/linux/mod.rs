pub(crate) mod descendants;
pub(crate) mod machine;
pub(crate) mod memory;
