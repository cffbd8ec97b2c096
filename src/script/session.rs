//! A component at work on one puzzle.

use std::{collections::BTreeMap, path::Path, process::Command, sync::Arc};

use serde_json::{Value, json};

use super::{
    description::{Interface, Script, Source},
    interpreter::Interpreter,
    process::{Process, Refusal},
};
use crate::{
    catalog::Params,
    search::{Budget, Halt, Stop, Watch},
};

const HOST: &str = include_str!("host.py");
/// The wheel's package, so that a heuristic can import its types with nothing installed.
const PACKAGE: [(&str, &str); 6] = [
    ("__init__", include_str!("../../python/puzzlebench/__init__.py")),
    ("_program", include_str!("../../python/puzzlebench/_program.py")),
    ("_results", include_str!("../../python/puzzlebench/_results.py")),
    ("brickoku", include_str!("../../python/puzzlebench/brickoku.py")),
    ("jigsaw", include_str!("../../python/puzzlebench/jigsaw.py")),
    ("sokobond", include_str!("../../python/puzzlebench/sokobond.py")),
];

impl Script {
    /// Starts its process, and sends the first message: `opening`, with what every such message has.
    pub(super) fn open(
        &self,
        interface: Interface,
        mut opening: Value,
        watch: Watch,
    ) -> Result<(Process, Vec<u8>), Refusal> {
        (opening["puzzle"], opening["function"]) = (json!(self.domain), json!(self.function));
        if self.interpreter.is_some() {
            opening["python"] = self.for_host(interface);
        }
        let loaded = self.loaded.lock().ok().and_then(|mut process| process.take());
        let mut process = match loaded.filter(|_| !watch.is_in_background()) {
            Some(process) => {
                process.hold_to(watch);
                process
            }
            None => self.start_process(watch)?,
        };
        let reply = process.ask(opening.to_string().as_bytes())?;
        Ok((process, reply))
    }

    fn start_process(&self, watch: Watch) -> Result<Process, Refusal> {
        let (mut command, preamble) = match &self.interpreter {
            None => (Command::new(&*self.file), ""),
            Some(stored) => {
                // A batch may be repeated on a machine that has its Python elsewhere.
                let mut command = match stored.exists() {
                    true => Command::new(&**stored),
                    false => Command::new(Interpreter::active()?.0),
                };
                let read_host = format!("sys.stdin.buffer.read({})", HOST.len());
                command.args([
                    "-c",
                    &format!("import sys; exec(compile({read_host}, '<puzzlebench>', 'exec'))"),
                ]);
                (command, HOST)
            }
        };
        command.current_dir(if self.directory.is_dir() { &self.directory } else { Path::new(".") });
        Process::start(command, preamble.as_bytes(), watch)
    }

    fn for_host(&self, interface: Interface) -> Value {
        let own = PACKAGE.map(|(stem, text)| {
            let name = if stem == "__init__" {
                "puzzlebench".into()
            } else {
                format!("puzzlebench.{stem}")
            };
            (
                name,
                Source {
                    path: Path::new("<puzzlebench>").join(format!("{stem}.py")),
                    text: text.into(),
                },
            )
        });
        let sources = BTreeMap::from_iter(own.into_iter().chain(self.declared.sources.clone()));
        // Only a batch has looked for what it depends on, and has noted versions.
        let data = self.data.iter().map(|(path, _)| path.to_string_lossy());
        let data = (!self.declared.versions.is_empty()).then(|| Vec::from_iter(data));
        json!({
            "file": self.file.to_string_lossy(), "module": self.declared.module,
            "sources": sources, "adapter": interface.adapter, "data": data,
        })
    }
}

/// A [`Script`]'s process. If it fails or passes a limit, the run's [`Budget`] says so from then on.
pub struct Session {
    process: Option<Process>,
    watch: Watch,
    name: String,
}

/// All that is needed to start a [`Session`], from any thread.
pub(super) struct Launch {
    script: Arc<Script>,
    interface: Interface,
    opening: Value,
    watch: Watch,
}

impl Launch {
    pub fn new(
        script: &Arc<Script>,
        interface: Interface,
        params: &Params,
        setup: Value,
        budget: &Budget,
    ) -> Self {
        let own = params.of_heuristic(&script.name);
        let specs = script.info().settings.specs();
        let settings = BTreeMap::from_iter(specs.iter().map(|it| (it.name, own.get::<String>(it))));
        let declared = Vec::from_iter(specs.iter().zip(&script.declared.settings).map(|(spec, it)| {
            json!({ "name": it.name, "type": it.kind, "default": spec.default_value() })
        }));
        let opening =
            json!({ "ask": "serve", "settings": settings, "declared": declared, "setup": setup });
        Self { script: script.clone(), interface, opening, watch: budget.watch() }
    }

    pub fn start(&self) -> Session {
        let (name, watch) = (self.script.name.clone(), self.watch.clone());
        let mut session = Session { process: None, watch, name };
        match self.script.open(self.interface, self.opening.clone(), self.watch.clone()) {
            Ok((process, _)) => session.process = Some(process),
            Err(refusal) => _ = session.fail(&refusal.message),
        }
        session
    }
}

impl Session {
    /// Starts `script` with the solver's `params`. `setup` goes to the adapter's `decoder`.
    pub fn start(
        script: &Arc<Script>,
        interface: Interface,
        params: &Params,
        setup: Value,
        budget: &Budget,
    ) -> Self {
        Launch::new(script, interface, params, setup, budget).start()
    }

    /// Sends a request, and gives the answer. `show` describes the request's item of some index.
    ///
    /// # Errors
    /// The component has failed, or has passed a limit.
    pub fn ask(
        &mut self,
        request: &[u8],
        show: impl FnOnce(usize) -> String,
    ) -> Result<Vec<u8>, Stop> {
        let Some(process) = &mut self.process else { return Err(self.fail("it has ended")) };
        process.ask(request).map_err(|Refusal { message, index }| {
            self.fail(&(message + &index.map(show).unwrap_or_default()))
        })
    }

    /// Ends the run as crashed, unless something else has ended it.
    pub fn fail(&mut self, message: &str) -> Stop {
        self.watch.halt(Halt::Failure(format!("{} failed: {message}", self.name)));
        self.process = None;
        self.watch.stop().unwrap_or(Stop::Failed)
    }
}
