//! What it costs to join two pieces, once the camera is undone.

pub(super) mod fit;
pub(super) mod lens;
pub(super) mod sides;
pub(super) mod stretches;
