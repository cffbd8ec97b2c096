//! The figures of effects and of a portfolio, from the same numbers as their tables.

use super::input::{Drawing, FigureInput};
use crate::{
    analysis::{Goal, Measure, effects::Effect, portfolio::Portfolio},
    report::{
        chart::{Axis, Body, Estimate, Series, Style},
        spec::{items, text},
        tables::analyses::{effects_in, idle_factors},
    },
};

const MOST_EFFECTS: usize = 60;
const MOST_MEMBERS: usize = 8;

pub(super) fn effects(FigureInput { spec, scope, quantity, .. }: &FigureInput) -> Drawing {
    let effects = effects_in(scope, quantity, text(&spec.by), items(&spec.factors))?;
    let estimate = |Effect { factor, value, against, group, difference, .. }: &Effect| {
        let name = match (factor.as_str(), against.as_str()) {
            ("algorithm" | "heuristic", _) => format!("{value} / {against}"),
            (_, "false") => factor.clone(),
            _ => format!("{factor} {value} / {against}"),
        };
        let name = scope.section.shown(&name)
            + &group.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
        let (value, interval) = (*difference)?.ratio();
        Some(Estimate { name, value, interval })
    };
    let estimates = Vec::from_iter(effects.iter().filter_map(estimate));
    if !(1..=MOST_EFFECTS).contains(&estimates.len()) {
        return Err(format!(
            "it would have {} rows; choose `factors`, or see the table",
            estimates.len()
        ));
    }
    let remark = format!(
        "Geometric means, all else equal, with 95% intervals.{}",
        idle_factors(&effects, text(&spec.by))
    );
    Ok((Body::Intervals { x: Axis::ratio(format!("{}: ratio", quantity.noun)), estimates }, remark))
}

pub(super) fn portfolio(FigureInput { scope, .. }: &FigureInput) -> Drawing {
    let measure = Measure::of(scope.comparison, Goal::AnyAnswer);
    let members = Portfolio::of(scope.comparison, measure).ok_or("it takes two solvers")?.members;
    let points = (0..)
        .map(f64::from)
        .zip(members.iter().take(MOST_MEMBERS))
        .map(|(row, it)| [it.marginal, row]);
    let series = vec![Series::new(String::new(), Style::numbered(0), points.collect())];
    let names = members.iter().take(MOST_MEMBERS).map(|it| it.solver.label.clone()).collect();
    let share = if measure.is_ratio() { ", as a share" } else { "" };
    let remark = format!(
        "How much worse the virtual best scores without each solver, in {}{share}.",
        measure.name()
    );
    Ok((Body::Rows { x: Axis::linear("marginal contribution"), names, series }, remark))
}
