//! What changed from night to night. Each run is compared with the last night on which it could be
//! judged, and the newest night also with the oldest.

mod changes;
mod exact;
mod noisy;
mod track;

#[cfg(test)]
pub(crate) use changes::Night;
pub(crate) use changes::Trend;
pub(crate) use track::{Change, Span};
