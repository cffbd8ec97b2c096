//! Sokobond's menus.

mod board;
mod round;

use anyhow::Result;
use ratatui::crossterm::event::KeyCode;
use round::{Round, Tools};

use super::{level::Level, proving_shortest};
use crate::{
    command::game::{
        Ending,
        menu::Menu,
        page::Page,
        terminal::{self, Game},
    },
    domain::{Domain, NO_HEURISTIC, Solver},
    input::InputError,
    search::Limits,
};

pub(crate) type Named = (String, Result<Level, InputError>);

enum Screen<'scope, 'env> {
    Main(Menu),
    Algorithms(Menu),
    Heuristics(Menu),
    Levels,
    Playing(Box<Round<'scope, 'env>>),
}

struct Menus<'scope, 'env> {
    tools: Tools<'scope, 'env>,
    levels: Vec<Named>,
    level_menu: Menu,
    solver: Solver,
    screen: Screen<'scope, 'env>,
}

/// There is at least one level. A single one is opened at once.
pub(crate) fn play(domain: &dyn Domain, levels: Vec<Named>, limits: Limits) -> Result<Ending> {
    std::thread::scope(|scope| {
        let entry = |(name, level): &Named| {
            format!("{name}{}", if level.is_ok() { "" } else { " (cannot be read)" })
        };
        let level_menu = Menu::new("Choose a level", levels.iter().map(entry), 0);
        let tools = Tools { scope, domain, limits };
        let mut menus =
            Menus { tools, levels, level_menu, solver: proving_shortest(), screen: main_menu(0) };
        if menus.levels.len() == 1 {
            menus.screen = menus.chosen_level();
        }
        terminal::run(menus)
    })
}

fn main_menu<'scope, 'env>(chosen: usize) -> Screen<'scope, 'env> {
    let entries = ["Play a level", "Choose the algorithm and heuristic", "Quit"];
    Screen::Main(Menu::new(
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
    fn chosen_level(&self) -> Screen<'scope, 'env> {
        let (name, level) = &self.levels[self.level_menu.chosen];
        let round = |level: &Level| {
            Round::new(self.tools, name.clone(), level.clone(), self.solver.clone())
        };
        level.as_ref().map_or(Screen::Levels, |level| Screen::Playing(Box::new(round(level))))
    }
}

impl Game for Menus<'_, '_> {
    fn page(&self) -> Page {
        let heuristic = Some(&self.solver.heuristic).filter(|name| *name != NO_HEURISTIC);
        let solver = format!(
            "Solver: {}{}",
            self.solver.algorithm,
            heuristic.map_or(String::new(), |name| format!(" with {name}"))
        );
        match &self.screen {
            Screen::Main(menu) | Screen::Algorithms(menu) | Screen::Heuristics(menu) => {
                menu.page(solver)
            }
            Screen::Levels => {
                let fault = self.levels[self.level_menu.chosen].1.as_ref().err();
                self.level_menu.page(fault.map_or(solver, InputError::to_string))
            }
            Screen::Playing(round) => round.page(),
        }
    }

    fn press(&mut self, key: KeyCode) -> bool {
        let (mut algorithms, heuristics) =
            (self.tools.domain.algorithms(), self.tools.domain.heuristics());
        algorithms.retain(|algorithm| !algorithm.given_truth);
        let next = match &mut self.screen {
            Screen::Playing(round) if round.is_won() && key == KeyCode::Enter => {
                self.level_menu.press(KeyCode::Down);
                Some(self.chosen_level())
            }
            Screen::Playing(round) => (!round.press(key)).then_some(Screen::Levels),
            Screen::Main(_) if key == KeyCode::Esc => return false,
            _ if key == KeyCode::Esc => Some(main_menu(0)),
            Screen::Levels => self.level_menu.press(key).then(|| self.chosen_level()),
            Screen::Main(menu) => match menu.press(key).then_some(menu.chosen) {
                None => None,
                Some(0) => Some(Screen::Levels),
                Some(1) => {
                    let entries = algorithms.iter().map(|info| (info.name, info.about));
                    Some(Screen::Algorithms(choice(
                        "Choose an algorithm",
                        entries,
                        &self.solver.algorithm,
                    )))
                }
                Some(_) => return false,
            },
            Screen::Algorithms(menu) => menu.press(key).then(|| {
                let (algorithm, best) = (algorithms[menu.chosen], proving_shortest().heuristic);
                self.solver.algorithm = algorithm.name.into();
                self.solver.heuristic =
                    if algorithm.uses_heuristic { best } else { NO_HEURISTIC.into() };
                let entries = heuristics.iter().map(|info| (info.name, info.about));
                match algorithm.uses_heuristic {
                    true => Screen::Heuristics(choice(
                        "Choose a heuristic",
                        entries,
                        &self.solver.heuristic,
                    )),
                    false => main_menu(0),
                }
            }),
            Screen::Heuristics(menu) => menu.press(key).then(|| {
                self.solver.heuristic = heuristics[menu.chosen].name.into();
                main_menu(0)
            }),
        };
        if let Some(next) = next {
            self.screen = next;
        }
        true
    }

    fn tick(&mut self) {
        if let Screen::Playing(round) = &mut self.screen {
            round.tick();
        }
    }
}
