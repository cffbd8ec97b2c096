//! An old and a new side on the same runs: two builds on one experiment, or two experiments.

mod counting;
mod sides;
mod timing;

use std::sync::atomic::AtomicBool;

use anyhow::Result;

pub(crate) use counting::Counting;
use sides::Sides;
pub(crate) use sides::Versions;

use crate::{domain::Registry, record::PairedRuns, sys::interrupt::Interrupt};

/// What is measured, besides memory.
pub(crate) enum Measure<'a> {
    Time { rounds: usize, unclear: timing::Unclear<'a> },
    Instructions(Counting),
}

pub(crate) fn run_in_turn(
    registry: &Registry,
    versions: &Versions,
    measure: &Measure,
) -> Result<PairedRuns> {
    let interrupt = Interrupt::listen()?;
    let _awake = crate::sys::Awake::keep();
    let sides = Sides::new(registry, versions, &interrupt)?;
    let (pairs, alone) = sides.pair_up();
    let mut measured = match measure {
        _ if pairs.is_empty() => return Ok(PairedRuns::default()),
        Measure::Time { rounds, unclear } => timing::time(&sides, &pairs, *rounds, unclear)?,
        Measure::Instructions(counting) => counting.count(&sides, &pairs)?,
    };
    let failed = AtomicBool::new(false);
    let mut slots = sides.slots(&failed)?;
    for (side, runs) in alone.iter().enumerate() {
        for run in runs {
            measured.alone[side].push(slots.once(side, &sides.programs[side], run)?);
        }
    }
    Ok(measured)
}
