//! Jigsaws of shaped pieces, from photos.
//!
//! | Stage | In | Out |
//! | --- | --- | --- |
//! | `segment` | a photo | `Segmented`: which pixels are which piece |
//! | `outline` | that | `Piece`s, each with the outline of its face and its silhouette |
//! | `matching` | the pieces of all photos | `Sides` or `Matcher`: what each join costs, corrected for perspective |
//! | `assemble` | those | groups that might be right |
//! | `judge` | a group | `JoinSet`: its joins, sure or doubtful |

mod approach;
mod assemble;
mod assembly;
mod canvas;
mod curve;
pub(crate) mod diagnosis;
mod distance_field;
pub(crate) mod drawing;
pub(crate) mod finding;
mod geometry;
mod illustration;
mod judge;
mod legend;
mod listing;
mod matching;
mod outline;
pub(crate) mod photos;
mod piece;
mod raster;
pub(crate) mod rating;
mod segment;
mod solving;
mod synthetic;
#[cfg(test)]
mod tests;

pub(crate) use approach::Approach;
pub(crate) use assembly::Assembly;
pub(crate) use drawing::Style;
pub(crate) use finding::{no_pieces, pieces_in};
pub(crate) use legend::with_legend;
pub(crate) use listing::Listing;
pub(crate) use photos::numbered;
pub(crate) use piece::Piece;
pub(crate) use solving::solve;
pub(crate) use synthetic::scatter;
