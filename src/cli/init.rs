//! `init`: writes a small project that runs as it is.

use std::{
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};

use crate::{
    command::{Exit, print},
    output::make_folder,
};

const PROJECT: [(&str, &str); 6] = [
    ("experiment.toml", include_str!("../../templates/project/experiment.toml")),
    ("heuristic.py", include_str!("../../templates/project/heuristic.py")),
    ("outside.toml", include_str!("../../templates/project/outside.toml")),
    ("solve.py", include_str!("../../templates/project/solve.py")),
    ("bricks.py", include_str!("../../templates/project/bricks.py")),
    ("puzzles/small.txt", include_str!("../../templates/project/puzzles/small.txt")),
];
/// The project runs without these, so a repository keeps any that it has.
const OPTIONAL: [(&str, &str); 2] = [
    ("README.md", include_str!("../../templates/project/README.md")),
    (".gitignore", include_str!("../../templates/project/gitignore")),
];
const WORKFLOWS: [(&str, &str); 2] = [
    (".github/workflows/puzzlebench.yml", include_str!("../../templates/github/puzzlebench.yml")),
    (
        ".github/workflows/puzzlebench-comment.yml",
        include_str!("../../templates/github/puzzlebench-comment.yml"),
    ),
];
const ACTION: [(&str, &str); 2] = [
    (".github/actions/puzzlebench/action.yml", include_str!("../../action/action.yml")),
    (".github/actions/puzzlebench/action.py", include_str!("../../action/action.py")),
];
/// How the workflows name the action when it is in the project.
const LOCAL_ACTION: &str = "./.github/actions/puzzlebench";

#[derive(Args)]
#[command(after_help = "Examples:\n  puzzlebench init my-search\n  puzzlebench init --ci github")]
pub(super) struct Arguments {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// Also write the workflows that gate pull requests and follow the trend
    #[arg(long, value_name = "SERVICE")]
    ci: Option<Service>,
    /// The address of the folder from which the workflows download a release of puzzlebench
    #[arg(long, value_name = "URL", requires = "ci", value_parser = address)]
    release: Option<String>,
    /// A published copy of the action, as OWNER/REPOSITORY/action@REF [default: a copy in the project]
    #[arg(long, value_name = "ACTION", requires = "ci", value_parser = address)]
    action: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Service {
    Github,
}

/// Takes only text that has no meaning of its own in a workflow.
fn address(text: &str) -> Result<String, String> {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-._~:/@%+".contains(letter);
    (text.contains('/') && text.chars().all(is_plain))
        .then(|| text.to_owned())
        .ok_or("give an address with a `/`, of letters, digits and -._~:/@%+".into())
}

pub(super) fn run(Arguments { folder, ci, release, action }: Arguments) -> Result<Exit> {
    let is_taken = |name: &str| folder.join(name).symlink_metadata().is_ok();
    let owned = |(name, text): (&'static str, &str)| (name, text.to_owned());
    let mut files = Vec::from(PROJECT.map(owned));
    if let Some(Service::Github) = ci {
        let uses = action.as_ref().map_or(LOCAL_ACTION.into(), |action| format!("{action:?}"));
        let from = format!("RELEASE: {:?}", release.as_deref().unwrap_or_default());
        files.extend(WORKFLOWS.map(|(name, text)| {
            (name, text.replace(LOCAL_ACTION, &uses).replace("RELEASE: \"\"", &from))
        }));
        if action.is_none() {
            files.extend(ACTION.map(owned));
        }
    }
    // A folder that has an experiment is a project already, and gets only the workflows.
    if ci.is_some() && is_taken(PROJECT[0].0) {
        files.drain(..PROJECT.len());
    } else {
        files.extend(OPTIONAL.into_iter().filter(|(name, _)| !is_taken(name)).map(owned));
    }
    let taken = Vec::from_iter(files.iter().map(|(name, _)| *name).filter(|name| is_taken(name)));
    ensure!(
        taken.is_empty(),
        "{} already has {}, so nothing was written; choose another folder",
        folder.display(),
        taken.join(", ")
    );
    for (name, text) in &files {
        let path = folder.join(name);
        make_folder(path.parent().unwrap_or(Path::new(".")))?;
        (File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())))
            .with_context(|| format!("cannot write {}", path.display()))?;
        print(path.display().to_string())?;
    }
    eprintln!("Next, in that folder: puzzlebench run experiment.toml");
    if ci.is_some() && release.is_none() {
        eprintln!("Before you push, set RELEASE in {} to a release's address.", WORKFLOWS[0].0);
    }
    Ok(Exit::Done)
}
