//! Random models, in families that differ in how dense and how regular they are.

mod buildings;
mod growth;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use rand::Rng;

use super::model::{Brick, Model};

crate::choice! {
    pub(crate) enum Family {
        Free = "free",
        Packed = "packed",
        Holed = "holed",
        Wall = "wall",
        Tower = "tower",
        Arch = "arch",
        Stairs = "stairs",
    }
}

/// A family with its density.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Recipe {
    family: Family,
    /// The share of the box that is filled for `packed`, and otherwise of the bricks that is kept.
    density: f64,
}

impl Recipe {
    pub fn new(family: Family, density: Option<f64>) -> Result<Self, String> {
        let (usual, range): (f64, RangeInclusive<f64>) = match family {
            Family::Free if density.is_some() => {
                return Err("the family `free` has no density; `packed` has".into());
            }
            // Random growth runs out of free places at little more than this density.
            Family::Free | Family::Packed => (0.6, 0.05..=0.7),
            Family::Holed => (0.8, 0.5..=1.0),
            Family::Wall | Family::Tower | Family::Arch | Family::Stairs => (0.9, 0.5..=1.0),
        };
        match density.unwrap_or(usual) {
            density if range.contains(&density) => Ok(Self { family, density }),
            other => Err(format!(
                "this family has a density from {} to {}, not {other}",
                range.start(),
                range.end()
            )),
        }
    }

    /// `bricks` is from 1 to [`MOST_BRICKS`](super::model::MOST_BRICKS).
    pub fn model(self, bricks: usize, random: &mut impl Rng) -> Model {
        let whole = (bricks as f64 / self.density).round() as usize;
        let building = match self.family {
            Family::Free => return generate(bricks, random),
            Family::Packed => return checked(&growth::packed(bricks, self.density, random)),
            Family::Holed => buildings::block(bricks, whole),
            Family::Wall => buildings::wall(whole, random),
            Family::Tower => buildings::tower(whole, random),
            Family::Arch => buildings::arches(whole, random),
            Family::Stairs => buildings::stairs(whole, random),
        };
        checked(&growth::thinned(building, bricks, random))
    }
}

/// A model of the family `free`.
pub(crate) fn generate(bricks: usize, random: &mut impl Rng) -> Model {
    checked(&growth::free(bricks, random))
}

fn checked(bricks: &[Brick]) -> Model {
    Model::new(bricks).expect("each brick is free and joins the others")
}
