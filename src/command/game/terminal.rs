//! The loop of a game, and giving the terminal back however that ends.

use std::{
    io::{self, IsTerminal},
    time::Duration,
};

use anyhow::{Result, ensure};
use ratatui::{
    DefaultTerminal,
    crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    style::Color,
};

use super::page::Page;
use crate::sys::{Interruption, interrupt::Interrupt};

const TICK: Duration = Duration::from_millis(40);

pub(crate) trait Game {
    fn page(&self) -> Page;

    /// Returns false to leave.
    fn press(&mut self, key: KeyCode) -> bool;

    /// Collects what was done in the background.
    fn tick(&mut self);
}

pub(crate) enum Ending {
    Left,
    Interrupted(Interruption),
}

struct Restoring(DefaultTerminal);

impl Drop for Restoring {
    fn drop(&mut self) {
        let _ = ratatui::try_restore();
    }
}

pub(crate) fn run(mut game: impl Game) -> Result<Ending> {
    ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), "`play` needs a terminal");
    let interrupt = Interrupt::listen_at_terminal()?;
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let mut terminal = Restoring(ratatui::try_init()?);
    while interrupt.received().is_none() {
        game.tick();
        terminal.0.draw(|frame| {
            game.page().draw(frame);
            for cell in frame.buffer_mut().content.iter_mut().filter(|_| plain) {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
        })?;
        let event = event::poll(TICK)?.then(event::read).transpose()?;
        let Some(Event::Key(key)) = event else { continue };
        let code = match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Ok(Ending::Interrupted(Interruption::CTRL_C));
            }
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            other => other,
        };
        if key.kind != KeyEventKind::Release && (code == KeyCode::Char('q') || !game.press(code)) {
            return Ok(Ending::Left);
        }
    }
    Ok(interrupt.received().map_or(Ending::Left, Ending::Interrupted))
}
