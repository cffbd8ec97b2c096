//! Brickoku: build any model that has the numbers.

mod hint;
mod view;

use std::{collections::BTreeSet, thread::Scope};

use anyhow::Result;
use hint::Hint;
use ratatui::crossterm::event::KeyCode;

use super::{
    model::{Brick, Model},
    number::Number,
};
use crate::{
    command::Exit,
    command::game::{self, Game, Job, Screen},
    domain::Domain,
    search::{Limits, Status},
};

struct Building<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    domain: &'env dyn Domain,
    limits: Limits,
    name: &'env str,
    numbers: &'env [Number],
    built: BTreeSet<Brick>,
    /// What was built before each change.
    history: Vec<BTreeSet<Brick>>,
    cursor: Brick,
    models: Vec<Vec<Brick>>,
    asked: Option<Job<Result<Vec<Vec<Brick>>, Status>>>,
    message: String,
}

/// `numbers` are sorted.
pub(crate) fn play(
    domain: &dyn Domain,
    name: &str,
    numbers: &[Number],
    limits: Limits,
) -> Result<Exit> {
    std::thread::scope(|scope| {
        game::run(Building {
            scope,
            domain,
            limits,
            name,
            numbers,
            built: BTreeSet::new(),
            history: Vec::new(),
            cursor: Brick::ORIGIN,
            models: Vec::new(),
            asked: None,
            message: String::new(),
        })
    })
}

impl Building<'_, '_> {
    fn toggle(&mut self) {
        let before = self.built.clone();
        if self.built.remove(&self.cursor) {
            self.history.push(before);
        } else if self.cursor.footprint_sharers(0).any(|other| self.built.contains(&other)) {
            self.message = "Another brick is in the way.".into();
        } else if self.built.len() == self.numbers.len() {
            self.message = "All bricks are in use. Remove one first.".into();
        } else {
            self.history.push(before);
            self.built.insert(self.cursor);
        }
    }

    fn give_hint(&mut self) {
        let (domain, numbers) = (self.domain, self.numbers);
        let (cursor, advice) = match hint::hint(&self.models, &self.built, self.cursor) {
            Some(Hint::Place(at)) => (at, "Hint: place a brick at the cursor."),
            Some(Hint::Remove(at)) => {
                (at, "Hint: remove the brick at the cursor; the nearest model found has none here.")
            }
            None if self.models.is_empty() => {
                self.asked = Some(Job::start(self.scope, self.limits, move |budget| {
                    hint::models(domain, numbers, budget)
                }));
                (self.cursor, "The solver is searching; esc cancels.")
            }
            None => (self.cursor, ""),
        };
        (self.cursor, self.message) = (cursor, advice.into());
    }
}

impl Game for Building<'_, '_> {
    fn screen(&self) -> Screen {
        let (met, (body, focus)) = (
            view::met(&self.built, self.numbers),
            view::layer(&self.built, self.cursor, self.numbers),
        );
        let (count, all) = (met.iter().filter(|met| **met).count(), self.numbers.len());
        let message = match count == all {
            true if Model::new(&Vec::from_iter(self.built.clone())).is_ok() => {
                "Won: this model has the right numbers."
            }
            true => "The numbers are met, but the bricks do not hold together.",
            false => &self.message,
        };
        Screen {
            title: format!(
                "{}   layer {}   placed: {} of {all}   met: {count}",
                self.name,
                self.cursor.z,
                self.built.len()
            ),
            body,
            focus,
            aside: view::decoded(self.numbers, &met),
            message: message.into(),
            help: &[
                "arrows: move  w, s: layer up, down  space: place or remove  t: hint",
                "u: undo  n: restart  esc: quit   o: a stud below  ^: a brick above",
            ],
        }
    }

    fn press(&mut self, key: KeyCode) -> bool {
        let was_busy = self.asked.take().is_some();
        self.message = if was_busy { "Cancelled." } else { "" }.into();
        match key {
            KeyCode::Up => self.cursor.y += 1,
            KeyCode::Down => self.cursor.y -= 1,
            KeyCode::Left => self.cursor.x -= 1,
            KeyCode::Right => self.cursor.x += 1,
            KeyCode::Char('w') | KeyCode::PageUp => self.cursor.z += 1,
            KeyCode::Char('s') | KeyCode::PageDown => self.cursor.z -= 1,
            KeyCode::Char(' ') | KeyCode::Enter => self.toggle(),
            KeyCode::Char('u' | 'z') | KeyCode::Backspace => {
                self.built = self.history.pop().unwrap_or_default()
            }
            KeyCode::Char('n') => self.history.push(std::mem::take(&mut self.built)),
            KeyCode::Char('t') => self.give_hint(),
            _ => {}
        }
        was_busy || key != KeyCode::Esc
    }

    fn tick(&mut self) {
        match Job::collect(&mut self.asked) {
            Some(Ok(models)) => {
                self.models = models;
                self.give_hint();
            }
            Some(Err(Status::Unsolvable)) => self.message = "No model has these numbers.".into(),
            Some(Err(status)) => self.message = format!("The solver found no model: {status}."),
            None => {}
        }
    }
}
