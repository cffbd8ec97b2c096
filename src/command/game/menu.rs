use ratatui::{crossterm::event::KeyCode, layout::Position, style::Stylize, text::Line};

use super::screen::Screen;

/// No more entries than this are drawn around the chosen one.
const SHOWN: usize = 400;

/// A list to choose from with the arrow keys.
pub struct Menu {
    title: &'static str,
    entries: Vec<String>,
    /// The index of the highlighted entry.
    pub chosen: usize,
}

impl Menu {
    /// There is at least one entry.
    pub fn new(title: &'static str, entries: impl Iterator<Item = String>, chosen: usize) -> Self {
        Self { title, entries: entries.collect(), chosen }
    }

    /// Says whether the key picked the chosen entry.
    pub fn press(&mut self, key: KeyCode) -> bool {
        let count = self.entries.len();
        self.chosen = match key {
            KeyCode::Up => (self.chosen + count - 1) % count,
            KeyCode::Down => (self.chosen + 1) % count,
            KeyCode::PageUp => self.chosen.saturating_sub(10),
            KeyCode::PageDown => (self.chosen + 10).min(count - 1),
            KeyCode::Home => 0,
            KeyCode::End => count - 1,
            _ => self.chosen,
        };
        matches!(key, KeyCode::Enter | KeyCode::Char(' '))
    }

    /// The list, with a message below it.
    pub fn screen(&self, message: String) -> Screen {
        let first = self.chosen.saturating_sub(SHOWN / 2);
        let line = |(number, entry): (usize, &String)| match number == self.chosen {
            true => Line::from(format!("> {entry}")).reversed(),
            false => Line::from(format!("  {entry}")),
        };
        Screen {
            title: self.title.into(),
            body: self.entries.iter().enumerate().skip(first).take(SHOWN).map(line).collect(),
            focus: Position::new(0, (self.chosen - first) as u16),
            message,
            help: &["up, down: choose   enter: pick   esc: back   q: quit"],
            ..Screen::default()
        }
    }
}
