//! Greedy additive edge contraction: finds the parts of an assembly that the evidence holds together.

use std::collections::BTreeMap;

/// The part of each piece. The two parts with the largest summed weight between them are merged, for
/// as long as that is above `least`. So a join that looks good by chance is outweighed by those beside it.
pub(super) fn parts(
    pieces: usize,
    joins: impl Iterator<Item = ([usize; 2], f32)>,
    least: f32,
) -> Vec<usize> {
    let add = |weights: &mut BTreeMap<_, f32>, ([a, b], weight): ([usize; 2], f32)| {
        *weights.entry([a.min(b), a.max(b)]).or_default() += weight;
    };
    let (mut part_of, mut weights) = (Vec::from_iter(0..pieces), BTreeMap::new());
    joins.for_each(|join| add(&mut weights, join));
    while let Some((&ends @ [kept, merged], _)) =
        weights.iter().max_by(|a, b| a.1.total_cmp(b.1)).filter(|best| *best.1 > least)
    {
        let renamed = |part: usize| if part == merged { kept } else { part };
        weights.remove(&ends);
        let moved = Vec::from_iter(weights.extract_if(.., |ends, _| ends.contains(&merged)));
        moved.into_iter().for_each(|(ends, weight)| add(&mut weights, (ends.map(renamed), weight)));
        part_of.iter_mut().for_each(|part| *part = renamed(*part));
    }
    part_of
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_joins_between_two_parts_count_together() {
        let ring = |across: [f32; 2]| {
            let joins = [([0, 1], 5.0), ([2, 3], 5.0), ([1, 2], across[0]), ([3, 0], across[1])];
            parts(4, joins.into_iter(), 1.0)
        };
        assert_eq!(ring([3.0, -2.5]), [0, 0, 2, 2]);
        assert_eq!(ring([0.6, 0.6]), [0; 4]);
    }
}
