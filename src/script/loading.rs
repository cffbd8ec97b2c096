//! From a name such as `ideas.py:scatter` to a [`Script`], by asking the file to describe itself.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::Deserialize;
use serde_json::json;

use super::{
    description::{Declaration, Interface, Script},
    interpreter::Interpreter,
};
use crate::{
    catalog::{Catalog, NO_HEURISTIC},
    input::{Bytes, Digest},
    search::{Budget, Limits, Status, Stop},
    sys::{StoredPath, memory},
};

const DESCRIBE: &str = include_str!("describe.py");
const DEPENDENCIES: &str = include_str!("dependencies.py");
/// Importing a large library from a cold disk may take longer than a short run is allowed.
const LEAST_TIME: Duration = Duration::from_secs(20);
const USUAL_TIME: Duration = Duration::from_secs(120);

/// The file, and the function if one is named.
fn split(name: &str) -> (&str, Option<&str>) {
    match name.rsplit_once(':') {
        Some((file, function)) if is_python(file) => (file, Some(function)),
        _ => (name, None),
    }
}

fn is_python(file: &str) -> bool {
    Path::new(file).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"))
}

/// Whether a heuristic's name is that of a Python file, or the path of a program.
pub(crate) fn names_a_file(name: &str) -> bool {
    is_python(split(name).0) || name.contains(std::path::is_separator)
}

/// The reply to `describe`.
#[derive(Deserialize)]
struct Description {
    #[serde(flatten)]
    declared: Declaration,
    #[serde(default)]
    data: Vec<PathBuf>,
    /// The real program, where the one that was started is only a launcher.
    interpreter: Option<PathBuf>,
    /// Whether its code uses what this puzzle's states have.
    suits_puzzle: Option<bool>,
}

pub(crate) struct Loaded {
    pub script: Script,
    pub suits_puzzle: bool,
}

/// Where and how the files of one domain are loaded.
pub(crate) struct Loader<'a> {
    pub catalog: &'a Catalog,
    pub interface: Option<Interface>,
    /// What paths are relative to.
    pub folder: &'a Path,
    /// If there is none, the active one is taken.
    pub interpreter: Option<Interpreter>,
    /// The limits of a run, if it is for a batch. Only a batch needs to know all that it depends on.
    pub in_batch: Option<Limits>,
}

impl Loader<'_> {
    pub fn load(&self, name: &str) -> Result<Loaded, String> {
        let ((file, function), domain) = (split(name), self.catalog.domain);
        let interface =
            self.interface.ok_or_else(|| format!("a {domain} heuristic cannot be a file"))?;
        let absolute =
            |path: &Path| std::path::absolute(self.folder.join(path)).map_err(|it| it.to_string());
        let path = absolute(Path::new(file))?;
        if !path.is_file() {
            return Err(format!("there is no file {}", self.folder.join(file).display()));
        }
        let interpreter = || self.interpreter.clone().map_or_else(Interpreter::active, Ok);
        let mut script = Script {
            domain: domain.into(),
            name: self.name_for(&path, function),
            directory: StoredPath(absolute(Path::new("."))?),
            interpreter: is_python(file).then(interpreter).transpose()?.map(|it| StoredPath(it.0)),
            function: function.unwrap_or(interface.function).into(),
            file: StoredPath(path),
            ..Script::default()
        };
        let Description { declared, mut data, interpreter, suits_puzzle } = self
            .describe(&mut script, interface)
            .map_err(|cause| format!("{name} cannot be used: {cause}"))?;
        match &mut script.interpreter {
            Some(started) => started.0 = interpreter.unwrap_or(started.0.clone()),
            None => data.insert(0, script.file.0.clone()),
        }
        if let Some(setting) = declared.settings.iter().find(|it| it.spec().is_none()) {
            return Err(format!("{name}: the default of `{}` is not of its type", setting.name));
        }
        for file in data {
            let file = absolute(&file)?;
            let hash = Digest::of_file(&file).map_err(|cause| format!("{cause:#}"))?;
            script.data.push((StoredPath(file), hash));
        }
        script.declared = declared;
        script.id = identity(&script);
        Ok(Loaded { script, suits_puzzle: suits_puzzle.unwrap_or(true) })
    }

    /// The function's name or else the file's, in full if a built-in heuristic has the short one.
    fn name_for(&self, path: &Path, function: Option<&str>) -> String {
        let [stem, file] =
            [path.file_stem(), path.file_name()].map(|it| it.unwrap_or_default().to_string_lossy());
        let usual = self.interface.map(|interface| interface.function);
        let function = function.filter(|&function| Some(function) != usual);
        let short = function.unwrap_or(&stem);
        let name = match function {
            _ if short != NO_HEURISTIC && self.catalog.heuristic(short).is_err() => short.into(),
            Some(function) => format!("{file}:{function}"),
            None if file == stem => format!("./{file}"),
            None => file.to_string(),
        };
        // A solver's label is its parts with spaces between them.
        name.replace(char::is_whitespace, "-")
    }

    fn describe(&self, script: &mut Script, interface: Interface) -> Result<Description, String> {
        let time = Some(
            self.in_batch.and_then(|it| it.time).map_or(USUAL_TIME, |time| time.max(LEAST_TIME)),
        );
        let half = memory::machine_total().map(|total| Bytes(total.0 / 2));
        let limits = Limits { time, memory: half, ..Limits::default() };
        let mut opening = json!({ "ask": "describe" });
        if script.interpreter.is_some() {
            opening["tools"]["describe"] = DESCRIBE.into();
            if self.in_batch.is_some() {
                opening["tools"]["dependencies"] = DEPENDENCIES.into();
            }
        }
        let budget = Budget::new(limits);
        match (script.open(interface, opening, budget.watch()), budget.halted()) {
            (Ok((process, reply)), _) => {
                if self.in_batch.is_none() && script.interpreter.is_some() {
                    process.hold_to(Budget::new(Limits::default()).watch());
                    script.loaded = Arc::new(Some(process).into());
                }
                serde_json::from_slice(&reply)
                    .map_err(|it| format!("its description is not valid: {it}"))
            }
            (Err(_), Some(stop @ (Stop::Time | Stop::Memory))) => {
                Err(format!("loading it reached the {} ({limits})", Status::from(stop)))
            }
            (Err(refusal), _) => Err(refusal.message),
        }
    }
}

fn identity(script: &Script) -> Digest {
    let Script { domain, name, function, data, declared, .. } = script;
    let sources = Vec::from_iter(declared.sources.iter().map(|(module, it)| (module, &it.text)));
    let data = Vec::from_iter(data.iter().map(|(_, hash)| hash));
    let all = json!([domain, name, function, sources, data, declared.versions, declared.settings]);
    Digest::of(all.to_string().as_bytes()).unwrap_or_default()
}
