use crate::{
    puzzles::jigsaw::{costs::Costs, layout::SideId},
    search::{Budget, Stop},
};

/// The mates of each side that are worth trying.
const SHORTLIST: usize = 4;

/// Likely joins, the surest first. A join is sure when it costs much less than the best other join
/// of either of its sides.
pub(super) fn surest_joins(costs: &Costs, budget: &mut Budget) -> Result<Vec<[SideId; 2]>, Stop> {
    let mut shortlists = Vec::new();
    for side in costs.sides() {
        budget.check()?;
        let mut best = [(f32::INFINITY, side); SHORTLIST];
        for mate in costs.mates(side) {
            let cost = costs.between(side, mate);
            if cost < best[SHORTLIST - 1].0 {
                best[SHORTLIST - 1] = (cost, mate);
                best.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
        }
        shortlists.push(best);
    }
    let rival = |side: SideId, mate: SideId| {
        let [first, second, ..] = shortlists[side.0 as usize];
        if first.1 == mate { second.0 } else { first.0 }
    };
    let mut joins = Vec::new();
    for (side, shortlist) in costs.sides().zip(&shortlists) {
        for &(cost, mate) in shortlist.iter().filter(|(cost, _)| cost.is_finite()) {
            let doubt = (cost + 1.0) / (rival(side, mate).min(rival(mate, side)) + 1.0);
            joins.push((doubt, [side.min(mate), side.max(mate)]));
        }
    }
    joins.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    joins.dedup_by_key(|(_, join)| *join);
    budget.count_generated(joins.len());
    Ok(joins.into_iter().map(|(_, join)| join).collect())
}
