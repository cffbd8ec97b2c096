//! Edge measures: how well two sides fit, by the pixels along them.

mod differences;
mod edge_measure;
mod learned;
mod mahalanobis;
mod residuals;
mod script;

pub(super) use differences::{ColourDifference, Gradient, LabDifference};
pub use edge_measure::{EdgeMeasure, SidePixels};
pub(super) use learned::Learned;
pub(super) use mahalanobis::Mahalanobis;
pub use residuals::{Pooling, Prediction, Residuals};
pub(super) use script::{INTERFACE, measure_by_script};
