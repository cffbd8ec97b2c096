//! Sokobond's menus.

mod board;
mod round;

use std::sync::Arc;

use anyhow::Result;
use ratatui::crossterm::event::KeyCode;
use round::{Context, Round};

use super::{level::Level, solve::proving_shortest};
use crate::{
    command::Exit,
    command::game::{self, Game, Menu, Screen},
    domain::{Domain, NO_HEURISTIC, Solver},
    input::InputError,
    script::Script,
    search::Limits,
};

pub(crate) type Named = (String, Result<Level, InputError>);

enum Stage<'scope, 'env> {
    Main(Menu),
    Algorithms(Menu),
    Heuristics(Menu),
    Levels,
    Playing(Box<Round<'scope, 'env>>),
}

struct Menus<'scope, 'env> {
    context: Context<'scope, 'env>,
    levels: Vec<Named>,
    level_menu: Menu,
    solver: Solver,
    /// The user's own heuristic, which the menu offers beside the built-in ones.
    script: Option<Arc<Script>>,
    stage: Stage<'scope, 'env>,
}

/// There is at least one level. A single one is opened at once.
pub(crate) fn play(
    domain: &dyn Domain,
    levels: Vec<Named>,
    solver: Solver,
    limits: Limits,
) -> Result<Exit> {
    std::thread::scope(|scope| {
        let entry = |(name, level): &Named| {
            format!("{name}{}", if level.is_ok() { "" } else { " (cannot be read)" })
        };
        let level_menu = Menu::new("Choose a level", levels.iter().map(entry), 0);
        let context = Context { scope, domain, limits };
        let mut menus = Menus {
            context,
            levels,
            level_menu,
            script: solver.script.clone(),
            solver,
            stage: main_menu(0),
        };
        if menus.levels.len() == 1 {
            menus.stage = menus.chosen_level();
        }
        game::run(menus)
    })
}

fn main_menu<'scope, 'env>(chosen: usize) -> Stage<'scope, 'env> {
    let entries = ["Play a level", "Choose the algorithm and heuristic", "Quit"];
    Stage::Main(Menu::new(
        "Sokobond: bond all atoms into a molecule",
        entries.into_iter().map(String::from),
        chosen,
    ))
}

fn choice<'a>(
    title: &'static str,
    entries: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    present: &str,
) -> Menu {
    let chosen = entries.clone().position(|(name, _)| name == present).unwrap_or(0);
    Menu::new(title, entries.map(|(name, about)| format!("{name:<21} {about}")), chosen)
}

impl<'scope, 'env> Menus<'scope, 'env> {
    fn chosen_level(&self) -> Stage<'scope, 'env> {
        let (name, level) = &self.levels[self.level_menu.chosen];
        let round = |level: &Level| {
            Round::new(self.context, name.clone(), level.clone(), self.solver.clone())
        };
        level.as_ref().map_or(Stage::Levels, |level| Stage::Playing(Box::new(round(level))))
    }
}

impl Game for Menus<'_, '_> {
    fn screen(&self) -> Screen {
        let solver = match (&self.solver.algorithm, self.solver.heuristic.as_str()) {
            (algorithm, NO_HEURISTIC) => format!("Solver: {algorithm}"),
            (algorithm, heuristic) => format!("Solver: {algorithm} with {heuristic}"),
        };
        match &self.stage {
            Stage::Main(menu) | Stage::Algorithms(menu) | Stage::Heuristics(menu) => {
                menu.screen(solver)
            }
            Stage::Levels => {
                let fault = self.levels[self.level_menu.chosen].1.as_ref().err();
                self.level_menu.screen(fault.map_or(solver, InputError::to_string))
            }
            Stage::Playing(round) => round.screen(),
        }
    }

    fn press(&mut self, key: KeyCode) -> bool {
        let (mut algorithms, mut heuristics) =
            (self.context.domain.algorithms(), self.context.domain.heuristics());
        heuristics.extend(self.script.iter().map(|script| script.info()));
        algorithms.retain(|algorithm| !algorithm.is_measurement);
        let next = match &mut self.stage {
            Stage::Playing(round) if round.is_won() && key == KeyCode::Enter => {
                self.level_menu.press(KeyCode::Down);
                Some(self.chosen_level())
            }
            Stage::Playing(round) => (!round.press(key)).then_some(Stage::Levels),
            Stage::Main(_) if key == KeyCode::Esc => return false,
            _ if key == KeyCode::Esc => Some(main_menu(0)),
            Stage::Levels => self.level_menu.press(key).then(|| self.chosen_level()),
            Stage::Main(menu) => match menu.press(key).then_some(menu.chosen) {
                None => None,
                Some(0) => Some(Stage::Levels),
                Some(1) => {
                    let entries = algorithms.iter().map(|info| (info.name(), info.about));
                    Some(Stage::Algorithms(choice(
                        "Choose an algorithm",
                        entries,
                        &self.solver.algorithm,
                    )))
                }
                Some(_) => return false,
            },
            Stage::Algorithms(menu) => menu.press(key).then(|| {
                let (algorithm, best) = (algorithms[menu.chosen], proving_shortest().heuristic);
                self.solver.script = None;
                self.solver.algorithm = algorithm.name().into();
                self.solver.heuristic =
                    if algorithm.uses_heuristic { best } else { NO_HEURISTIC.into() };
                let entries = heuristics.iter().map(|info| (info.name(), info.about));
                match algorithm.uses_heuristic {
                    true => Stage::Heuristics(choice(
                        "Choose a heuristic",
                        entries,
                        &self.solver.heuristic,
                    )),
                    false => main_menu(0),
                }
            }),
            Stage::Heuristics(menu) => menu.press(key).then(|| {
                self.solver.heuristic = heuristics[menu.chosen].name().into();
                self.solver.script =
                    self.script.clone().filter(|it| it.info().name() == self.solver.heuristic);
                main_menu(0)
            }),
        };
        if let Some(next) = next {
            self.stage = next;
        }
        true
    }

    fn tick(&mut self) {
        if let Stage::Playing(round) = &mut self.stage {
            round.tick();
        }
    }
}
