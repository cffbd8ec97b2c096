//! The points of one line or set of markers, with its label and style.

use super::style::Style;

/// What is drawn from one point of a series to the next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Joining {
    Straight,
    Steps,
    None,
}

pub(crate) struct Series {
    pub label: String,
    pub style: Style,
    pub points: Vec<[f64; 2]>,
}
