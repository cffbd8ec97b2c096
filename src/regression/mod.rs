//! What has become worse between an old and a new side: the gate, and the trend over many nights.

pub(crate) mod gate;
pub(crate) mod trend;
