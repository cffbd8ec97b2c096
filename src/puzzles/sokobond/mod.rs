//! Sokobond: steer one atom so that all of them bond into a molecule.
//!
//! To add a heuristic, write a function of a [`View`] or a [`HeuristicComponent`], and pass it to
//! [`Sokobond::with_heuristic`].

mod analyse;
mod analysis;
pub mod bitboard;
mod commands;
mod component;
mod drawing;
mod format;
#[cfg(feature = "games")]
mod game;
mod generate;
mod heuristics;
mod level;
mod packed;
mod random_play;
mod rules;
mod script;
pub(crate) mod solve;
mod solvers;
mod spoiler;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod variant;
mod view;

pub use analysis::{GoalAtom, GoalShape};
pub use component::{HeuristicComponent, PackedLevel, Rating, SokobondHeuristic};
use level::Level;
pub use level::{Cell, Element, Mechanics, Modifier};
pub use solvers::Sokobond;
use variant::Rules;
pub use view::{Atom, MoleculeId, View};

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::{
    catalog::Settings,
    domain::{
        Ask, Attempt, Better, ChartSpec, Curve, Domain, DomainInfo, Exit, FigureKind,
        HeuristicInfo, Illustration, Metric, Metrics, Posed, Question, Task, Verified,
    },
    input::InputError,
    search::{AlgorithmInfo, Budget, Params},
};

const CLASSIC: &[&str] = &["manhattan", "prioritise-electrons", "minimise-electrons"];

const QUESTIONS: &[Question] = &[
    Question {
        id: "shortest",
        text: "Which search is best for an answer that is proved shortest?",
        ask: Ask::BestOptimal,
        evidence: &["instances"],
    },
    Question {
        id: "any",
        text: "Which search is best for any answer?",
        ask: Ask::Best,
        evidence: &["performance", "length"],
    },
    Question {
        id: "astar-heuristic",
        text: "Which of the classic heuristics helps A* most?",
        ask: Ask::Heuristics { algorithm: "astar", among: CLASSIC },
        evidence: &["instances"],
    },
    Question {
        id: "greedy-heuristic",
        text: "Which of the classic heuristics helps greedy search most?",
        ask: Ask::Heuristics { algorithm: "greedy", among: CLASSIC },
        evidence: &["instances"],
    },
    Question {
        id: "default",
        text: "Which levels defeat the default solver?",
        ask: Ask::DefaultSolver { size: Some("atoms"), least_score: 0.0 },
        evidence: &["instances"],
    },
];

const CONTESTED: Metric =
    Metric::new("contested_moves", "moves with a contested bond", Better::Neither);

const METRICS: [Metric; 9] = {
    let [a, b, c, d, e, f] = analyse::METRICS;
    [
        Metric::new("atoms", "atoms in the level", Better::Neither),
        a,
        b,
        c,
        d,
        e,
        f,
        CONTESTED,
        solve::LOWER_BOUND,
    ]
};

const fn curve_chart(curve: Curve, title: &'static str) -> ChartSpec {
    ChartSpec::new(curve.name, title, FigureKind::Curve, curve.name)
}

const INFO: DomainInfo = DomainInfo::new("sokobond", "states expanded")
    .with_cost("moves")
    .with_scripts(script::INTERFACE)
    .with_features(&["mechanics", "floor_cells", "splitters", "doublers", "rotators", "helium"])
    .with_default_solver(solve::proving_shortest)
    .with_metrics(&METRICS)
    .with_measurement_table("analysis")
    .with_ignored_settings(|name, setup| {
        (["prune", "mirrors"].contains(&name) && setup.algorithm == analyse::INFO.name())
            .then_some("to an analysis")
    })
    .with_settings::<solve::Pruning>()
    .with_variant_settings::<Rules>()
    .with_variants_changing_answers()
    .with_unrecorded_variant("contests=reading")
    .with_curves(&[analyse::ESTIMATES, analyse::TOTALS, solve::LENGTHS])
    .with_charts(&[
        ChartSpec::against("effort-by-atoms", "Effort against atoms", "expanded", "atoms")
            .on_request(),
        curve_chart(analyse::ESTIMATES, "Estimate against truth"),
        curve_chart(analyse::TOTALS, "Nodes by f-value"),
        curve_chart(solve::LENGTHS, "Length against nodes"),
    ])
    .with_questions(QUESTIONS)
    .with_largest_file(format::LARGEST_FILE)
    .with_answer_letters("ULDR");

impl Domain for Sokobond {
    fn info(&self) -> DomainInfo {
        INFO
    }

    fn algorithms(&self) -> Vec<AlgorithmInfo> {
        self.algorithms.infos()
    }

    fn heuristics(&self) -> Vec<HeuristicInfo> {
        self.heuristics.infos()
    }

    fn check_original(&self, source: &[u8]) -> Result<(), String> {
        if spoiler::holds_answer(source) {
            return Err("a comment in its file has the moves that win it".into());
        }
        Ok(())
    }

    fn features(&self, source: &[u8]) -> Result<Vec<String>, InputError> {
        let level = format::read(source)?;
        let count = |kind| level.modifiers.values().filter(|&&it| it == kind).count();
        let helium = level.drawn.atoms.values().filter(|&&it| it == Element::Helium).count();
        let counts =
            [count(Modifier::Splitter), count(Modifier::Doubler), count(Modifier::Rotator), helium];
        let used = ["splitter", "doubler", "rotator", "helium"]
            .into_iter()
            .zip(counts)
            .filter(|it| it.1 > 0);
        let mechanics = Vec::from_iter(used.map(|it| it.0)).join("+");
        let numbers = [level.floor.len()].into_iter().chain(counts).map(|it| it.to_string());
        Ok([if mechanics.is_empty() { "plain".into() } else { mechanics }]
            .into_iter()
            .chain(numbers)
            .collect())
    }

    fn pose(&self, source: &[u8], variant: &Params, _: u64) -> Result<Box<dyn Posed>, InputError> {
        Ok(Box::new(format::read(source)?.under(Rules::from_params(variant))))
    }

    fn solve(&self, task: &Task<'_>, budget: &mut Budget) -> Result<Attempt, InputError> {
        let solve = self.algorithms.get(&task.solver.algorithm)?;
        let heuristic = self.heuristic_of(&task.solver)?;
        let level = format::read(task.puzzle)?.under(Rules::from_params(&task.variant));
        Ok(solve(&level, &heuristic, task, budget))
    }

    fn command(&self) -> Option<clap::Command> {
        Some(commands::Command::command())
    }

    fn run_command(&self, arguments: &ArgMatches) -> anyhow::Result<Exit> {
        commands::run(self, commands::Command::from_arg_matches(arguments)?)
    }
}

impl Posed for Level {
    fn puzzle(&self) -> Vec<u8> {
        format::write(self, &self.drawn).into_bytes()
    }

    fn check(&self, answer: &str) -> Result<Verified, String> {
        let moves = rules::read_moves(answer)?;
        Level::check(self, &moves)?;
        let metrics =
            Metrics::from([(CONTESTED.name().into(), self.contested_moves(&moves).len() as f64)]);
        Ok(Verified { metrics, ..Verified::costing(moves.len() as u64) })
    }

    fn illustrate(&self, answer: Option<&str>) -> Option<Illustration> {
        Some(drawing::replay(self, answer))
    }

    fn facts(&self) -> Metrics {
        Metrics::from([("atoms".into(), self.drawn.atoms.len() as f64)])
    }
}
