//! One level while it is being played.

use std::{
    collections::VecDeque,
    thread::Scope,
    time::{Duration, Instant},
};

use ratatui::crossterm::event::KeyCode;

use super::board;
use crate::{
    command::game::{Job, Screen},
    domain::{Attempt, Domain, Solver, Task},
    puzzles::sokobond::{
        format,
        level::{Direction, Level, Position},
        rules::read_moves,
        solve::{finding_any, proving_shortest},
    },
    search::{Limits, Status},
};

const REPLAY_INTERVAL: Duration = Duration::from_millis(160);
/// After each move, this many nodes are spent on whether the level can still be won.
const DEAD_END_CHECK_NODES: u64 = 2_000_000;
const LOST: &str = "This position can no longer be won. Undo or restart.";

#[derive(Clone, Copy)]
pub(super) struct Context<'scope, 'env> {
    pub scope: &'scope Scope<'scope, 'env>,
    pub domain: &'env dyn Domain,
    pub limits: Limits,
}

#[derive(Clone, Copy, PartialEq)]
enum Request {
    Hint,
    Finish,
}

pub(super) struct Round<'scope, 'env> {
    context: Context<'scope, 'env>,
    name: String,
    level: Level,
    solver: Solver,
    /// From the start to the present position.
    history: Vec<Position>,
    /// The chosen solver's moves from the present position, as far as they are known.
    plan: VecDeque<Direction>,
    request: Option<Request>,
    requested_search: Option<Job<Attempt>>,
    /// Looks for a dead end, or after a win for the fewest moves.
    background_check: Option<Job<Attempt>>,
    moved: Instant,
    message: String,
}

impl<'scope, 'env> Round<'scope, 'env> {
    pub fn new(context: Context<'scope, 'env>, name: String, level: Level, solver: Solver) -> Self {
        let (history, plan, moved, message) =
            (vec![level.start()], VecDeque::new(), Instant::now(), String::new());
        let mut round = Self {
            context,
            name,
            level,
            solver,
            history,
            plan,
            request: None,
            requested_search: None,
            background_check: None,
            moved,
            message,
        };
        round.position_changed();
        round
    }

    fn position(&self) -> &Position {
        &self.history[self.history.len() - 1]
    }

    pub fn is_won(&self) -> bool {
        self.level.is_won(self.position())
    }

    fn start_solver(
        &self,
        from: &Position,
        solver: Solver,
        nodes: Option<u64>,
    ) -> Option<Job<Attempt>> {
        let (puzzle, Context { scope, domain, limits }) =
            (format::write(&self.level, from), self.context);
        let variant = self.level.variant();
        Some(Job::start(scope, Limits { nodes: nodes.or(limits.nodes), ..limits }, move |budget| {
            let task = Task { variant, ..Task::new(puzzle.as_bytes(), solver) };
            domain.run(&task, budget).unwrap_or(Attempt::ended(Status::BadInput))
        }))
    }

    fn position_changed(&mut self) {
        (self.requested_search, self.background_check, self.moved) = (None, None, Instant::now());
        self.message.clear();
        if self.is_won() {
            self.message =
                format!("Won in {} moves; looking for the fewest…", self.history.len() - 1);
            (self.request, self.background_check) =
                (None, self.start_solver(&self.history[0], proving_shortest(), None));
        } else if self.plan.is_empty() {
            self.background_check =
                self.start_solver(self.position(), finding_any(), Some(DEAD_END_CHECK_NODES));
        }
    }

    fn step(&mut self, direction: Direction) {
        let Some(next) =
            self.level.after_move(self.position(), direction).filter(|_| !self.is_won())
        else {
            return;
        };
        if self.plan.pop_front() != Some(direction) {
            self.plan.clear();
        }
        self.history.push(next);
        self.position_changed();
    }

    fn go_back_to(&mut self, moves: usize) {
        self.history.truncate(moves + 1);
        self.plan.clear();
        self.position_changed();
    }

    fn ask(&mut self, request: Request) {
        self.request = Some(request);
        if self.plan.is_empty() {
            self.message = format!("{} is searching; esc cancels.", self.solver.algorithm);
            self.requested_search = self.start_solver(self.position(), self.solver.clone(), None);
        }
    }

    /// Any key takes over from the solver. Returns false to leave the level.
    pub fn press(&mut self, key: KeyCode) -> bool {
        let was_busy = self.request.take().is_some();
        if was_busy {
            (self.requested_search, self.message) = (None, "Cancelled.".into());
        }
        match key {
            KeyCode::Up => self.step(Direction::Up),
            KeyCode::Left => self.step(Direction::Left),
            KeyCode::Right => self.step(Direction::Right),
            KeyCode::Down => self.step(Direction::Down),
            KeyCode::Char('u' | 'z') | KeyCode::Backspace => {
                self.go_back_to(self.history.len().saturating_sub(2))
            }
            KeyCode::Char('n') | KeyCode::Home => self.go_back_to(0),
            KeyCode::Char('t') if !self.is_won() => self.ask(Request::Hint),
            KeyCode::Char('r') if !self.is_won() => self.ask(Request::Finish),
            _ => {}
        }
        was_busy || key != KeyCode::Esc
    }

    pub fn tick(&mut self) {
        match Job::collect(&mut self.background_check) {
            Some(attempt) if self.is_won() => {
                let fewest = attempt
                    .answer
                    .filter(|_| attempt.optimal)
                    .map_or("not known".into(), |moves| moves.len().to_string());
                self.message = format!(
                    "Won in {} moves; the fewest is {fewest}. Enter: next level.",
                    self.history.len() - 1
                );
            }
            Some(attempt) if attempt.status == Status::Unsolvable => {
                (self.requested_search, self.request, self.message) = (None, None, LOST.into())
            }
            _ => {}
        }
        if let Some(attempt) = Job::collect(&mut self.requested_search) {
            self.plan = attempt
                .solution()
                .and_then(|answer| read_moves(answer).ok())
                .unwrap_or_default()
                .into();
            self.request = self.request.filter(|_| !self.plan.is_empty());
            self.message = match attempt.status {
                Status::Solved => String::new(),
                Status::Unsolvable if !attempt.unconfirmed => LOST.into(),
                status => {
                    let cause = attempt.detail.as_deref().and_then(|detail| detail.lines().next());
                    let cause = cause.map_or(status.to_string(), str::to_owned);
                    format!("{} found no answer: {cause}.", self.solver.algorithm)
                }
            };
        }
        match (self.request, self.plan.front()) {
            (Some(Request::Hint), Some(&next)) => {
                let way = ["up", "left", "right", "down"][next as usize];
                (self.request, self.message) = (
                    None,
                    format!("Hint: {way}. The solver needs {} moves from here.", self.plan.len()),
                );
            }
            (Some(Request::Finish), Some(&next)) if self.moved.elapsed() >= REPLAY_INTERVAL => {
                self.step(next)
            }
            _ => {}
        }
    }

    pub fn screen(&self) -> Screen {
        let (body, focus) = board::draw(&self.level, self.position());
        Screen {
            title: format!("{}   moves: {}", self.name, self.history.len() - 1),
            body,
            focus,
            message: self.message.clone(),
            help: &[
                "arrows: move  t: hint  r: solve  u: undo  n: restart  esc: back  q: quit",
                board::LEGEND,
            ],
            ..Screen::default()
        }
    }
}
