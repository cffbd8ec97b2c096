//! Jigsaws of shaped pieces, from photos.
//!
//! | Stage | In | Out |
//! | --- | --- | --- |
//! | `segment` | a photo | `Segmented`: which pixels are which piece |
//! | `outline` | that | `Piece`s, each with the outline of its face and its silhouette |
//! | `matching` | the pieces of all photos | `Sides` or `Matcher`: what each join costs, with the camera undone |
//! | `assemble` | those | groups that might be right |
//! | `judge` | a group | `JoinSet`: its joins, sure or doubtful |

pub(crate) mod approach;
mod assemble;
pub(crate) mod assembly;
mod canvas;
mod curve;
mod distance_field;
pub(crate) mod drawing;
pub(crate) mod finding;
pub(crate) mod geometry;
mod judge;
pub(crate) mod legend;
pub(crate) mod listing;
mod matching;
mod outline;
pub(crate) mod photos;
pub(crate) mod piece;
mod raster;
pub(crate) mod rating;
mod segment;
mod solving;
pub(crate) mod synthetic;
#[cfg(test)]
mod tests;

pub(crate) use solving::solve;
