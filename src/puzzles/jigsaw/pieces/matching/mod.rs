//! Calibrates the cameras, and computes the cost of joining two pieces.

pub(super) mod calibration;
pub(super) mod camera;
pub(super) mod fit;
mod light;
pub(super) mod seam;
pub(super) mod sides;
pub(super) mod stretches;
