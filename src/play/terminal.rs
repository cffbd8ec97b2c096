//! The loop of a game, and giving the terminal back however that ends.

use std::{
    io::{self, IsTerminal},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use anyhow::{Result, ensure};
use ratatui::{
    DefaultTerminal,
    crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    style::Color,
};
use rustix::{
    event::{PollFd, PollFlags, poll},
    io::retry_on_intr,
};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::page::Page;

const TICK: Duration = Duration::from_millis(40);

pub(super) trait Game {
    fn page(&self) -> Page;

    /// Returns false to leave.
    fn press(&mut self, key: KeyCode) -> bool;

    /// Collects what was done in the background.
    fn tick(&mut self);
}

pub(crate) enum Ending {
    Left,
    Signal(u8),
}

struct Restoring(DefaultTerminal);

impl Drop for Restoring {
    fn drop(&mut self) {
        let _ = ratatui::try_restore();
    }
}

/// crossterm reads for ever from a terminal that has gone, so the loop would never see the signal.
/// There is nothing left to restore then.
fn exit_on_hangup() {
    let input = io::stdin();
    // A hangup is reported without being asked for.
    let mut watched = [PollFd::new(&input, PollFlags::empty())];
    if retry_on_intr(|| poll(&mut watched, None)).is_ok() {
        std::process::exit(128 + SIGHUP);
    }
}

pub(super) fn run(mut game: impl Game) -> Result<Ending> {
    ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), "`play` needs a terminal");
    let received = Arc::new(AtomicUsize::new(0));
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        signal_hook::flag::register_usize(signal, received.clone(), signal as usize)?;
    }
    std::thread::spawn(exit_on_hangup);
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let mut terminal = Restoring(ratatui::try_init()?);
    while received.load(Ordering::Relaxed) == 0 {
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
                return Ok(Ending::Signal(SIGINT as u8));
            }
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            other => other,
        };
        if key.kind != KeyEventKind::Release && (code == KeyCode::Char('q') || !game.press(code)) {
            return Ok(Ending::Left);
        }
    }
    Ok(Ending::Signal(received.load(Ordering::Relaxed) as u8))
}
