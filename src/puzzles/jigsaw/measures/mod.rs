//! Edge measures: how well two sides fit, by the pixels along them.

mod colour_difference;
mod edge_measure;
mod gradient;
mod lab_difference;
mod learned;
mod mahalanobis;
mod residuals;
mod whitening;

pub(super) use colour_difference::ColourDifference;
pub use edge_measure::{EdgeMeasure, SidePixels};
pub(super) use gradient::Gradient;
pub(super) use lab_difference::LabDifference;
pub(super) use learned::Learned;
pub(super) use mahalanobis::Mahalanobis;
pub use residuals::{Pooling, Prediction, Residuals};
