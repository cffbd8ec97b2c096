//! Which Python runs a component.

use std::{
    env,
    path::{Path, PathBuf},
};

use crate::sys::program;

/// The path of a Python program.
#[derive(Clone)]
pub(crate) struct Interpreter(pub(super) PathBuf);

impl Interpreter {
    /// A program's name or path, or a virtual environment's folder.
    pub fn named(name: &str, folder: &Path) -> Result<Self, String> {
        let found = program::find(name, folder).or_else(|| in_environment(&folder.join(name)));
        found.map(Self).ok_or_else(|| format!("there is no Python `{name}`, here or on the PATH"))
    }

    /// That of the active environment, of the one that this program is installed in, or on the PATH.
    pub fn active() -> Result<Self, String> {
        let active = env::var_os("VIRTUAL_ENV").filter(|it| !it.is_empty()).map(PathBuf::from);
        let own = env::current_exe().ok().and_then(|it| Some(it.parent()?.parent()?.to_owned()));
        let own = own.filter(|folder| folder.join("pyvenv.cfg").exists());
        // On Windows, `python3` is often only a link to the store.
        let names = if cfg!(windows) { ["python", "py"] } else { ["python3", "python"] };
        let here = env::current_dir().unwrap_or_default();
        (active.into_iter().chain(own).find_map(|folder| in_environment(&folder)))
            .or_else(|| names.iter().find_map(|name| program::find(name, &here)))
            .map(Self)
            .ok_or_else(|| "there is no Python on the PATH; install 3.10 or later".into())
    }
}

fn in_environment(folder: &Path) -> Option<PathBuf> {
    ["bin/python", "Scripts/python"].iter().find_map(|name| program::find(name, folder))
}
