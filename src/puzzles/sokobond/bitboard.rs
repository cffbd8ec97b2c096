//! Levels and positions as sets of cells, one bit per cell, for heuristics that must be fast.

pub use super::packed::{Bits, Board, Grid, PatternDatabase};
