//! An old and a new side on the same runs: two builds on one experiment, or two experiments.

mod counting;
mod sides;
mod timing;

use std::sync::atomic::AtomicBool;

use anyhow::Result;

pub(crate) use counting::Counting;
pub(crate) use sides::Rivals;
use sides::Sides;

use crate::{domain::Registry, record::Duel, sys::interrupt::Interrupt};

/// What is measured, besides memory.
pub(crate) enum Measure {
    Time { rounds: usize },
    Instructions(Counting),
}

pub(crate) fn duel(registry: &Registry, rivals: &Rivals, measure: &Measure) -> Result<Duel> {
    let interrupt = Interrupt::listen()?;
    let _awake = crate::sys::Awake::keep();
    let sides = Sides::new(registry, rivals, &interrupt)?;
    let (pairs, alone) = sides.pair_up();
    let mut duel = match measure {
        _ if pairs.is_empty() => return Ok(Duel::default()),
        Measure::Time { rounds } => {
            let [first, samples] = timing::time(&sides, &pairs, *rounds)?;
            Duel { first, samples, ..Duel::default() }
        }
        Measure::Instructions(counting) => counting.count(&sides, &pairs)?,
    };
    let failed = AtomicBool::new(false);
    let mut lanes = sides.lanes(&failed)?;
    for (side, runs) in alone.iter().enumerate() {
        for run in runs {
            duel.alone[side].push(lanes.once(side, &sides.programs[side], run)?);
        }
    }
    Ok(duel)
}
