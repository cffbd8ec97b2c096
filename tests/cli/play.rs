//! The games, through a real pseudo-terminal.

use std::{
    fs::File,
    io::{Read, Write},
    process::Child,
    sync::{Arc, Mutex},
};

use rustix::{
    process::{Pid, Signal, kill_process},
    pty::{self, OpenptFlags},
    termios::{self, LocalModes, Winsize},
};

use crate::{in_repository, support::*};

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const ESC: &str = "\x1b";

struct Window {
    child: Child,
    master: File,
    terminal: File,
    screen: Arc<Mutex<vt100::Parser>>,
}

/// The program, and the two ends of its terminal.
fn start(sandbox: &Sandbox, arguments: &str, no_color: &str) -> (Child, File, File) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let master = File::from(pty::openpt(flags).unwrap());
    pty::unlockpt(&master).unwrap();
    let terminal = File::from(pty::ioctl_tiocgptpeer(&master, flags).unwrap());
    termios::tcsetwinsize(&master, Winsize { ws_row: 24, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 })
        .unwrap();
    // `setsid` makes it the program's controlling terminal, in place of the one that runs the tests.
    let mut command = sandbox.command_of(std::path::Path::new("setsid"), "--ctty");
    command.arg(program()).args(arguments.split(' ')).env("NO_COLOR", no_color);
    let end = || terminal.try_clone().unwrap();
    let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
    (child, master, terminal)
}

impl Window {
    fn open(sandbox: &Sandbox, arguments: &str, no_color: &str) -> Self {
        let (child, master, terminal) = start(sandbox, arguments, no_color);
        let screen = Arc::new(Mutex::new(vt100::Parser::new(
            24.try_into().unwrap(),
            100.try_into().unwrap(),
            0,
        )));
        let (mut output, shared) = (master.try_clone().unwrap(), screen.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                shared.lock().unwrap().process(&buffer[..length]);
            }
        });
        Self { child, master, terminal, screen }
    }

    fn text(&self) -> String {
        self.screen.lock().unwrap().screen().contents()
    }

    /// Types the keys, and waits for the screen to show `text`.
    #[track_caller]
    fn press(&mut self, keys: &str, text: &str) {
        self.master.write_all(keys.as_bytes()).unwrap();
        eventually(&format!("the screen shows {text:?}"), || self.text().contains(text));
    }

    fn resize(&self, ws_row: u16, ws_col: u16) {
        termios::tcsetwinsize(&self.master, Winsize { ws_row, ws_col, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
    }

    fn has_colour(&self) -> bool {
        let parser = self.screen.lock().unwrap();
        (0..2400)
            .filter_map(|n| parser.screen().cell(n / 100, n % 100))
            .any(|cell| cell.fgcolor() != vt100::Color::Default)
    }

    #[track_caller]
    fn ends_restored(mut self, keys: &str, status: i32) {
        self.master.write_all(keys.as_bytes()).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(status));
        assert!(
            termios::tcgetattr(&self.terminal)
                .unwrap()
                .local_modes
                .contains(LocalModes::ICANON | LocalModes::ECHO)
        );
        eventually("the screen is given back", || {
            let parser = self.screen.lock().unwrap();
            !parser.screen().alternate_screen() && !parser.screen().hide_cursor()
        });
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn sokobond_is_played_through_its_menus() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/1 corridor", LEVEL);
    sandbox.write("levels/2 trap", "xxxxxx\nxH-hxx\nx--xxx\nx-o-xx\nxxxxxx\n");
    sandbox.write("levels/10 broken", "xxxx\nxH?x\n");
    let mut window = Window::open(&sandbox, "sokobond play levels", "");
    window.press("", "Solver: anytime with assembly");
    window.press(&format!("{DOWN}\r"), "Choose an algorithm");
    window.press(&format!("{}\r", UP.repeat(6)), "Choose a heuristic");
    window.press("\x1b[H\r", "Solver: astar with");
    window.press(&format!("\r{UP}"), "10 broken:2:3");
    window.press(&format!("{DOWN}\r"), "[H1]");
    assert!(window.has_colour());
    window.press("t", "Hint: right. The solver needs 4 moves");
    window.press(&format!("{RIGHT}\x1b[D{RIGHT}{RIGHT}u"), "moves: 3");
    window.press("r", "Won in 6 moves; the fewest is 4.");
    window.press("\r", "2 trap");
    window.press(RIGHT, "can no longer be won");
    window.press("n", "moves: 0");
    window.resize(3, 20);
    window.press("", "too");
    window.resize(24, 100);
    window.press("", "(O2)");
    window.press(ESC, "Choose a level");
    window.press(ESC, "Play a level");
    window.ends_restored(ESC, 0);
}

#[test]
fn a_long_search_is_cancelled_and_every_way_out_restores_the_terminal() {
    let sandbox = Sandbox::new();
    let hardest = std::fs::read_dir(in_repository("corpora/sokobond/hard"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    sandbox.write(
        "levels/a",
        std::fs::read(hardest.filter(|path| path.extension().unwrap() == "txt").max().unwrap())
            .unwrap(),
    );
    for (keys, status) in [("q", 0), ("\x03", 130), ("", 143)] {
        let mut window = Window::open(&sandbox, "sokobond play levels/a", "1");
        window.press("", "moves: 0");
        assert!(!window.has_colour());
        window.press(ESC, "Choose a level");
        window.press(ESC, "Play a level");
        window.press(&format!("{DOWN}\r\x1b[H{}\r\r\rr", DOWN.repeat(3)), "ids is searching");
        window.press(ESC, "Cancelled.");
        window.press("t", "ids is searching");
        if keys.is_empty() {
            kill_process(Pid::from_child(&window.child), Signal::TERM).unwrap();
        }
        window.ends_restored(keys, status);
    }
    assert_contains(&sandbox.run("sokobond play", 2).stderr, "needs a terminal");
}

#[test]
fn brickoku_is_won_by_hand_and_by_hints() {
    let sandbox = Sandbox::new();
    let mut window = Window::open(&sandbox, "brickoku play 41 3328", "");
    window.press("", "41  0 [·]  1 [▌]");
    window.press(&format!(" {RIGHT} "), "in the way");
    window.press("w ", "Won");
    window.press(&format!("u{UP} "), "placed: 2 of 2   met: 0");
    window.press("t", "Hint: remove");
    window.ends_restored(ESC, 0);

    let mut window = Window::open(&sandbox, "brickoku play --seed 4 --bricks 7", "");
    window.press("", "placed: 0");
    for placed in 1..=7 {
        window.press("t", "Hint: place");
        window.press(" ", &format!("placed: {placed}"));
        eventually("the hint is gone", || !window.text().contains("Hint"));
    }
    window.press("", "Won");
    window.ends_restored("q", 0);
}

#[test]
fn a_game_ends_when_its_window_is_closed() {
    let sandbox = Sandbox::new();
    for arguments in ["sokobond play", "brickoku play"] {
        let (mut child, mut master, _terminal) = start(&sandbox, arguments, "");
        let mut shown = Vec::new();
        while !String::from_utf8_lossy(&shown).contains("esc") {
            let mut byte = [0];
            master.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
        drop(master);
        eventually("the game ends", || child.try_wait().unwrap().is_some());
    }
}
