//! The event loop of a game. The terminal is restored however it ends.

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

use super::screen::Screen;
use crate::{
    domain::Exit,
    sys::{Interruption, interrupt::Interrupt},
};

const TICK: Duration = Duration::from_millis(40);

/// A game that is played with the keyboard.
pub trait Game {
    /// What to draw now.
    fn screen(&self) -> Screen;

    /// Handles a key, with letters in lower case. Returns false to quit.
    fn press(&mut self, key: KeyCode) -> bool;

    /// Called before each frame, to collect the results of background jobs.
    fn tick(&mut self);
}

struct Restoring(DefaultTerminal);

impl Drop for Restoring {
    fn drop(&mut self) {
        let _ = ratatui::try_restore();
    }
}

/// Plays until the game ends, or the player presses q or Ctrl-C. It fails without a terminal.
pub fn run(mut game: impl Game) -> Result<Exit> {
    ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), "`play` needs a terminal");
    let interrupt = Interrupt::listen_at_terminal()?;
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let mut terminal = Restoring(ratatui::try_init()?);
    while interrupt.received().is_none() {
        game.tick();
        terminal.0.draw(|frame| {
            game.screen().draw(frame);
            for cell in frame.buffer_mut().content.iter_mut().filter(|_| plain) {
                cell.set_fg(Color::Reset).set_bg(Color::Reset);
            }
        })?;
        let event = event::poll(TICK)?.then(event::read).transpose()?;
        let Some(Event::Key(key)) = event else { continue };
        let code = match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Ok(Exit::Interrupted(Interruption::CTRL_C));
            }
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            other => other,
        };
        if key.kind != KeyEventKind::Release && (code == KeyCode::Char('q') || !game.press(code)) {
            return Ok(Exit::Done);
        }
    }
    Ok(interrupt.received().map_or(Exit::Done, Exit::Interrupted))
}
