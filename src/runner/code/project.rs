//! The source files of an outside solver's project.
//!
//! No language is parsed, since a program can compute what it imports. Every file that it could
//! load counts.

use std::{
    collections::BTreeSet,
    env,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use super::{named_files, patterns::Patterns};
use crate::{record::JOURNAL, sys::program};

const SHELL_SCRIPTS: &[&str] = &["sh", "bash", "zsh", "fish", "bat", "cmd", "ps1"];
/// Other scripts, and compiled code that a program can load or start.
const LOADABLE: &[&str] = &[
    "py", "pyw", "pyx", "js", "mjs", "cjs", "ts", "rb", "pl", "pm", "lua", "r", "jl", "m", "php",
    "tcl", "awk", "lisp", "scm", "rkt", "clj", "exs", "mzn", "lp", "pddl", "so", "pyd", "dylib",
    "dll", "exe", "jar", "class", "wasm",
];
/// These count only for a solver that one of [`BUILD_TOOLS`] starts. Otherwise its program does.
const COMPILED: &[&str] = &[
    "c", "h", "cc", "cpp", "cxx", "hpp", "rs", "go", "java", "kt", "scala", "cs", "fs", "hs", "ml",
    "swift", "zig", "nim", "ex", "dart",
];
const BUILD_TOOLS: &[&str] = &[
    "cargo", "rustc", "make", "cmake", "cc", "gcc", "g++", "clang", "clang++", "go", "java",
    "javac", "gradle", "gradlew", "mvn", "kotlin", "scala", "sbt", "dotnet", "runghc", "stack",
    "cabal", "ocaml", "dune", "swift", "zig", "nim", "mix", "dart",
];
/// How a script, and a program of Linux or macOS, begin. Their names need have no ending.
const PROGRAM_STARTS: [&[u8]; 3] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe"];
const INSTALLED_PACKAGES: [&str; 3] = ["node_modules", "site-packages", "__pycache__"];
/// What marks a folder of results, a virtual or conda environment, and a build's cache.
const NO_SOURCE_MARKERS: [&str; 4] = [JOURNAL, "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
const PROJECT_MARKERS: [&str; 3] = [".git", ".hg", "pyproject.toml"];
/// Interpreters also load from the folders that these name.
const SEARCH_PATHS: [&str; 5] = ["PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB", "CLASSPATH"];
const MOST_FILES: usize = 200_000;

/// Where a solver's code is looked for. All its paths are canonical.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Project {
    folders: BTreeSet<PathBuf>,
    /// Scripts and programs that the command names, wherever they lie.
    entry_points: BTreeSet<PathBuf>,
    is_built_on_the_fly: bool,
}

impl Project {
    /// `named` are the files and folders that `command` names, and `folder` its working folder.
    pub fn of(command: &[String], named: &[PathBuf], folder: &Path) -> Self {
        let variables = SEARCH_PATHS.into_iter().filter_map(env::var_os);
        let searched = variables.flat_map(|list| Vec::from_iter(env::split_paths(&list)));
        let mut project = Self {
            folders: BTreeSet::from([root_of(folder)]),
            entry_points: BTreeSet::new(),
            is_built_on_the_fly: names_a_build_tool(command),
        };
        let mut waiting = Vec::from_iter(searched.map(|it| folder.join(it)).chain(named.to_vec()));
        while let Some(path) = waiting.pop() {
            let Ok(path) = dunce::canonicalize(path) else { continue };
            if path.is_dir() {
                project.folders.insert(path);
            } else if project.is_source(&path) && project.entry_points.insert(path.clone()) {
                let beside = path.parent().unwrap_or(folder);
                // A compiled program that lies elsewhere loads no sources from there.
                let Ok(text) = fs::read_to_string(&path) else { continue };
                project.folders.insert(root_of(beside));
                if has_ending(&path, SHELL_SCRIPTS) || path.extension().is_none() {
                    // What a wrapper starts may lie in a build's cache. `$DIR/` is its own folder.
                    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
                    let lines = Vec::from_iter(lines.map(String::from));
                    project.is_built_on_the_fly |= names_a_build_tool(&lines);
                    for name in lines.iter().flat_map(|line| named_files::possible_names(line)) {
                        let rest = name.split_once('/').map_or(name, |(_, rest)| rest);
                        let places = [folder.join(name), beside.join(name), beside.join(rest)];
                        let is_own =
                            |it: &PathBuf| it.starts_with(folder) || it.starts_with(beside);
                        waiting.extend(places.into_iter().filter(|it| is_own(it) && it.is_file()));
                    }
                }
            }
        }
        project
    }

    /// The files that count as the solver's code.
    pub fn files(&self, patterns: &Patterns) -> Result<BTreeSet<PathBuf>> {
        let mut files = self.entry_points.clone();
        for folder in &self.folders {
            let is_entered = |entry: &DirEntry| {
                let is_elsewhere = entry.depth() > 0 && self.folders.contains(entry.path());
                !is_elsewhere && may_hold_sources(entry) && !patterns.removes(entry.path())
            };
            // A home folder is no project, and all of it would take minutes.
            let depth = if is_general_purpose(folder) { 2 } else { usize::MAX };
            let entries = WalkDir::new(folder).follow_links(true).max_depth(depth).into_iter();
            for entry in entries.filter_entry(is_entered).flatten() {
                if entry.file_type().is_file() && self.is_source(entry.path()) {
                    files.insert(entry.into_path());
                }
                ensure!(
                    files.len() <= MOST_FILES,
                    "{} has more than {MOST_FILES} source files; leave out those that the solver \
                     does not load, as with `watch = [\"!vendor\"]`",
                    folder.display()
                );
            }
        }
        for added in patterns.added()? {
            let entries = WalkDir::new(dunce::canonicalize(added)?).follow_links(true);
            let entries = entries.into_iter().filter_entry(may_hold_sources).flatten();
            files.extend(entries.filter(|it| it.file_type().is_file()).map(DirEntry::into_path));
        }
        // A newer build of puzzlebench beside the solver is no change to the solver.
        let own = dunce::canonicalize(program::own()).ok();
        files.retain(|file| !patterns.removes(file) && Some(file) != own.as_ref());
        Ok(files)
    }

    fn is_source(&self, file: &Path) -> bool {
        if file.extension().is_some() {
            return has_ending(file, SHELL_SCRIPTS)
                || has_ending(file, LOADABLE)
                || (self.is_built_on_the_fly && has_ending(file, COMPILED));
        }
        let mut start = Vec::new();
        File::open(file).and_then(|file| file.take(4).read_to_end(&mut start)).is_ok()
            && PROGRAM_STARTS.iter().any(|magic| start.starts_with(magic))
            // A results folder keeps a copy of puzzlebench, and the solver's folder may be one.
            && !(file.ends_with("program") && file.with_file_name(JOURNAL).exists())
    }
}

pub(super) fn has_ending(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn names_a_build_tool(lines: &[String]) -> bool {
    let mut words = lines.iter().flat_map(|line| named_files::possible_names(line));
    words.any(|word| {
        Path::new(word).file_stem().is_some_and(|it| BUILD_TOOLS.iter().any(|&tool| it == tool))
    })
}

/// The top of the checkout or package that `folder` is in, or else `folder`.
fn root_of(folder: &Path) -> PathBuf {
    let mut parents = folder.ancestors().take_while(|parent| !is_general_purpose(parent));
    let root = parents.find(|parent| PROJECT_MARKERS.iter().any(|it| parent.join(it).exists()));
    root.unwrap_or(folder).to_owned()
}

/// Whether it is the home folder, the temporary folder, or above one of them.
fn is_general_purpose(folder: &Path) -> bool {
    let mut general = env::home_dir().into_iter().chain([env::temp_dir()]);
    general.any(|it| dunce::canonicalize(it).is_ok_and(|it| it.starts_with(folder)))
}

fn may_hold_sources(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_marked = || NO_SOURCE_MARKERS.iter().any(|marker| entry.path().join(marker).exists());
    let is_passed_over = || INSTALLED_PACKAGES.contains(&&*name) || is_marked();
    entry.depth() == 0
        || !(name.starts_with('.') || (entry.file_type().is_dir() && is_passed_over()))
}
