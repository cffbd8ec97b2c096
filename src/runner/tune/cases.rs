//! Which instances are tuned on, and which are held out.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use rand::{Rng, seq::SliceRandom};

use crate::{
    record::{Digest, Experiment, Run},
    sort::Sort,
};

/// One part of the instances, as the runs that the experiment's own solver has on them.
pub(super) type Cases<'a> = Vec<Run<'a>>;

/// The part to tune on, and the one that is held out. Instances with the same contents stay
/// together. Each part is shuffled, and has every instance once before it has any twice.
pub(super) fn split<'a>(
    experiment: &'a Experiment,
    held_out_share: f64,
    random: &mut impl Rng,
) -> Result<[Cases<'a>; 2]> {
    let (mut groups, mut places) = (Vec::<Cases>::new(), HashMap::<&Digest, usize>::new());
    for run in experiment.runs() {
        let Some(contents) = run.instance.archived() else { continue };
        let place = *places.entry(contents).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(run);
    }
    ensure!(
        groups.len() >= 2,
        "tuning needs at least two different instances that can be read, as some are held out; \
         there are {}",
        groups.len()
    );
    groups.shuffle(random);
    groups.iter_mut().for_each(|group| group.shuffle(random));
    let held_out = (groups.len() as f64 * held_out_share).round() as usize;
    let (held_out, tuning) = groups.split_at(held_out.clamp(1, groups.len() - 1));
    Ok([tuning, held_out].map(|groups| {
        let mut turns: Vec<_> = groups.iter().flat_map(|group| group.iter().enumerate()).collect();
        turns.order_by_key(|&(turn, _)| turn);
        turns.into_iter().map(|(_, run)| *run).collect()
    }))
}
