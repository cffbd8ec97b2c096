//! The `[build]` section, which `compare --against` and `bisect` run at the top of each checkout.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::input::{InputError, TomlFile};

/// Cargo's folder.
const USUALLY_KEPT: &str = "target";

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table with `command`, and perhaps `program` and `keep`"
)]
pub(crate) struct BuildTable {
    command: Words,
    program: Option<Inside>,
    keep: Option<Vec<Inside>>,
}

/// A program and its arguments.
#[derive(Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Words(String, Vec<String>);

impl TryFrom<Vec<String>> for Words {
    type Error = &'static str;

    fn try_from(words: Vec<String>) -> Result<Self, Self::Error> {
        let (program, arguments) = words.split_first().ok_or("the command is empty")?;
        Ok(Self(program.clone(), arguments.into()))
    }
}

/// A path that cannot lead out of a checkout.
#[derive(Deserialize)]
#[serde(try_from = "PathBuf")]
struct Inside(PathBuf);

impl TryFrom<PathBuf> for Inside {
    type Error = &'static str;

    fn try_from(path: PathBuf) -> Result<Self, Self::Error> {
        let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        (path.file_name().is_some() && path.components().all(is_inside))
            .then_some(Self(path))
            .ok_or("give a path from the top of the repository, without `..`")
    }
}

impl BuildTable {
    /// Reads only this section, since the rest may name components that are yet to be built.
    pub fn of(experiment: &Path) -> Result<Option<Self>, InputError> {
        #[derive(Deserialize)]
        struct Sections {
            build: Option<BuildTable>,
        }
        Ok(TomlFile::read(experiment)?.parse::<Sections>()?.build)
    }

    pub fn command(&self) -> (&str, &[String]) {
        (&self.command.0, &self.command.1)
    }

    pub fn program(&self) -> Option<&Path> {
        self.program.as_ref().map(|path| &*path.0)
    }

    /// The folders that stay from one build to the next.
    pub fn kept(&self) -> impl Iterator<Item = &Path> {
        let usual = self.keep.is_none().then_some(Path::new(USUALLY_KEPT));
        self.keep.iter().flatten().map(|path| &*path.0).chain(usual)
    }
}
