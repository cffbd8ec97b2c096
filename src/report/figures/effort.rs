//! The charts of time and nodes that every domain gets.

use super::{Drawing, Family};
use crate::report::{
    chart::{Axis, Body, Joining, Series},
    standings::{Effort, Standing, Standings},
    text::counted,
};

/// A heat map with more rows or columns than these cannot be read at the width of a column.
const LARGEST_HEAT_MAP: (usize, usize) = (60, 12);

/// For each value, how many of them are no larger, divided by `whole`.
fn cumulative(mut values: Vec<f64>, whole: f64) -> Vec<[f64; 2]> {
    values.sort_by(f64::total_cmp);
    let mut count = 0.0;
    let step = |equal: &[f64]| {
        count += equal.len() as f64;
        [equal[0], count / whole]
    };
    values.chunk_by(|a, b| a == b).map(step).collect()
}

/// Says in the legend which solvers have nothing to show, or that none has.
pub(super) fn with_data(mut series: Vec<Series>) -> Result<Vec<Series>, String> {
    if series.iter().all(|series| series.points.is_empty()) {
        return Err("no solved run has this figure".into());
    }
    for empty in series.iter_mut().filter(|series| series.points.is_empty()) {
        empty.label += " (no data)";
    }
    Ok(series)
}

pub(super) fn cactus(standings: &Standings, family: &Family, effort: Effort) -> Drawing {
    let spent =
        |s: &Standing| s.solver.runs.iter().filter_map(|run| effort.to_solve(*run)).collect();
    let series = with_data(family.series(|standing| cumulative(spent(standing), 1.0)))?;
    let unit = standings.comparison.unit();
    let x = Axis::log(
        format!("{}, each {unit}", effort.label(&standings.comparison.info)),
        effort.floor(),
    );
    Ok((
        Body::Lines {
            x,
            y: Axis::counts(format!("{unit}s solved")),
            series,
            joining: Joining::Steps,
        },
        String::new(),
    ))
}

/// Dolan and Moré's profile: the share of puzzles solved within a factor of the best solver shown.
pub(super) fn profile(standings: &Standings, family: &Family, effort: Effort) -> Drawing {
    if family.members.len() < 2 {
        return Err("it takes two solvers".into());
    }
    let puzzles = standings.comparison.puzzles.len();
    let spent = |s: &Standing, puzzle: usize| {
        Some(effort.to_solve(s.solver.runs[puzzle])?.max(effort.floor()))
    };
    let best: Vec<Option<f64>> = (0..puzzles)
        .map(|puzzle| family.members.iter().filter_map(|s| spent(s, puzzle)).reduce(f64::min))
        .collect();
    let ratios = |s: &Standing| {
        (0..puzzles).filter_map(|puzzle| Some(spent(s, puzzle)? / best[puzzle]?)).collect()
    };
    let series = with_data(family.series(|standing| cumulative(ratios(standing), puzzles as f64)))?;
    let x = Axis::log(format!("{} over that of the best solver shown", effort.name()), 1.0);
    Ok((
        Body::Lines {
            x,
            y: Axis::linear(format!("share of {}s solved", standings.comparison.unit())),
            series,
            joining: Joining::Steps,
        },
        String::new(),
    ))
}

pub(super) fn scatter(standings: &Standings, family: &Family, effort: Effort) -> Drawing {
    let counts_it =
        |s: &&&Standing| s.solver.runs.iter().any(|run| effort.to_solve(*run).is_some());
    let [first, second] = family.members.iter().filter(counts_it).take(2).collect::<Vec<_>>()[..]
    else {
        return Err("it takes two solvers that each have this figure for a solved run".into());
    };
    let point = |(puzzle, key): (usize, &&crate::record::RunKey)| {
        let runs = [first.solver.runs[puzzle]?, second.solver.runs[puzzle]?];
        let unknown = runs.iter().any(|row| row.is_solved() && effort.spent(row).is_none());
        (!unknown).then(|| (key.posed(), runs.map(|row| effort.to_solve(Some(row)))))
    };
    let points = standings.comparison.puzzles.iter().enumerate().filter_map(point).collect();
    let [x, y] = [first, second].map(|standing| Axis::log(&standing.solver.label, effort.floor()));
    Ok((
        Body::Scatter { x, y, points },
        format!("Both axes: {}.", effort.label(&standings.comparison.info)),
    ))
}

pub(super) fn heat_map(standings: &Standings) -> Drawing {
    let (comparison, effort) = (standings.comparison, Effort::Nodes);
    let (mut rows, mut columns, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    let place = |names: &mut Vec<String>, name: String| {
        names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        })
    };
    let mut in_plan_order: Vec<&Standing> = standings.ranking.iter().collect();
    in_plan_order.sort_by_key(|standing| standing.place_in_plan);
    for standing in in_plan_order {
        let (solver, Some(typical)) = (standing.solver, standing.typical[effort as usize]) else {
            continue;
        };
        let batch = solver.batch.map(|batch| format!(" @{batch}")).unwrap_or_default();
        let row = format!("{} {}", solver.key.algorithm, solver.key.params).trim_end().to_owned()
            + &batch;
        cells.push((
            place(&mut rows, row),
            place(&mut columns, solver.key.heuristic.clone()),
            typical,
        ));
    }
    if cells.len() < 2 {
        return Err(
            "it takes two solvers that count nodes, and an instance that every solver solved"
                .into(),
        );
    } else if rows.len() > LARGEST_HEAT_MAP.0 || columns.len() > LARGEST_HEAT_MAP.1 {
        return Err("there are too many solvers; select some with `report --algorithm`".into());
    }
    let mut values = vec![vec![None; columns.len()]; rows.len()];
    cells.into_iter().for_each(|(row, column, typical)| values[row][column] = Some(typical));
    let common = counted(standings.common_instances, "instance");
    let remark = format!("Shifted geometric means over the {common} that every solver solved.");
    Ok((Body::HeatMap { unit: comparison.info.work_unit.into(), rows, columns, values }, remark))
}
