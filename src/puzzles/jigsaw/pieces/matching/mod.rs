//! What it costs to join two pieces, once the camera is undone.

pub(super) mod calibration;
pub(super) mod fit;
pub(super) mod camera;
mod light;
pub(super) mod seam;
pub(super) mod sides;
pub(super) mod stretches;
