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
/// The shell commands that run a file whatever its name.
const SHELL_LOADERS: [&str; 5] = [".", "source", "sh", "bash", "zsh"];
const NO_SOURCES: [&str; 4] = [".git", "node_modules", "site-packages", "__pycache__"];
/// What marks a virtual environment, and one of conda.
const ENVIRONMENT_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];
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
            is_built_on_the_fly: command.iter().any(|argument| names_a_build_tool(argument)),
        };
        let mut waiting = Vec::from_iter(searched.map(|it| folder.join(it)).chain(named.to_vec()));
        while let Some(path) = waiting.pop() {
            let Ok(path) = dunce::canonicalize(path) else { continue };
            if path.is_dir() {
                project.folders.extend(is_project_folder(&path).then_some(path));
            } else if project.is_source(&path) {
                project.enter(path, folder, &mut waiting);
            }
        }
        project
    }

    /// Adds a script or program, and puts the paths that a script names among the `waiting`.
    fn enter(&mut self, file: PathBuf, folder: &Path, waiting: &mut Vec<PathBuf>) {
        // A compiled program that lies elsewhere loads no sources from there.
        let text = self.entry_points.insert(file.clone()).then(|| fs::read_to_string(&file).ok());
        let (Some(text), Some(beside)) = (text.flatten(), file.parent()) else { return };
        self.folders.insert(root_of(beside));
        let is_shell = !has_ending(&file, LOADABLE) && !has_ending(&file, COMPILED);
        // In other languages, only a line that extends the search path is of interest.
        let is_of_interest =
            |line: &&str| is_shell || line.contains("sys.path") || line.contains("../");
        for line in without_comments(&text).filter(is_of_interest) {
            self.is_built_on_the_fly |= is_shell && names_a_build_tool(line);
            let names = named_files::possible_names(line);
            let words =
                Vec::from_iter(line.split([' ', ';', '&', '|']).filter(|it| !it.is_empty()));
            let loaded =
                words.windows(2).filter(|pair| is_shell && SHELL_LOADERS.contains(&pair[0]));
            let loaded =
                Vec::from_iter(loaded.flat_map(|pair| named_files::possible_names(pair[1])));
            for name in names.into_iter().filter(|name| name.contains(char::is_alphanumeric)) {
                // `$DIR/` usually stands for the script's folder, and `parent / ` for the one above.
                let rest = name
                    .strip_prefix('/')
                    .or(name.strip_prefix('$').and_then(|it| Some(it.split_once('/')?.1)));
                let relative = rest.unwrap_or(name);
                let above = (!is_shell).then(|| beside.join("..").join(relative));
                let absolute =
                    Some(PathBuf::from(name)).filter(|it| it.is_absolute() && is_in_a_checkout(it));
                for path in [folder.join(relative), beside.join(relative)]
                    .into_iter()
                    .chain(above)
                    .chain(absolute)
                {
                    match dunce::canonicalize(&path) {
                        Ok(path) if loaded.contains(&name) && path.is_file() => {
                            self.enter(path, folder, waiting)
                        }
                        found => waiting.extend(found.is_ok().then_some(path)),
                    }
                }
            }
        }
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

pub(super) fn without_comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !["#", "//"].iter().any(|mark| line.trim_start().starts_with(mark)))
}

/// The sources that `pip install -e` has linked into the environment of a Python `program`.
pub(super) fn editable_packages(program: &Path) -> Vec<PathBuf> {
    let is_environment =
        |it: &&Path| ENVIRONMENT_MARKERS.iter().any(|marker| it.join(marker).exists());
    let Some(environment) = program.ancestors().take(3).find(is_environment) else {
        return Vec::new();
    };
    let entries = WalkDir::new(environment).max_depth(4).into_iter().flatten();
    let links = entries.filter(|it| {
        has_ending(it.path(), &["pth"])
            || it.file_name().to_string_lossy().starts_with("__editable__")
    });
    let texts = Vec::from_iter(links.filter_map(|link| fs::read_to_string(link.path()).ok()));
    let paths = texts.iter().flat_map(|text| text.split(['\n', '\r', '\''])).map(PathBuf::from);
    paths.filter(|path| path.is_absolute() && !path.starts_with(environment)).collect()
}

fn names_a_build_tool(line: &str) -> bool {
    let mut words = named_files::possible_names(line).into_iter();
    words.any(|word| {
        Path::new(word).file_stem().is_some_and(|it| BUILD_TOOLS.iter().any(|&tool| it == tool))
    })
}

/// The top of the checkout or package that `path` is in.
fn checkout_of(path: &Path) -> Option<&Path> {
    let mut parents = path.ancestors().take_while(|parent| !is_general_purpose(parent));
    parents.find(|parent| PROJECT_MARKERS.iter().any(|it| parent.join(it).exists()))
}

fn is_in_a_checkout(path: &Path) -> bool {
    checkout_of(path).is_some()
}

fn root_of(folder: &Path) -> PathBuf {
    checkout_of(folder).unwrap_or(folder).to_owned()
}

/// Whether it holds neither results, installed packages, a build's cache nor version control's data.
fn is_project_folder(folder: &Path) -> bool {
    let mut markers = ENVIRONMENT_MARKERS.iter().chain(&[JOURNAL, "CACHEDIR.TAG"]);
    !NO_SOURCES.iter().any(|name| folder.ends_with(name))
        && !markers.any(|it| folder.join(it).exists())
}

/// Whether it is the home folder, the temporary folder, or above one of them.
fn is_general_purpose(folder: &Path) -> bool {
    let mut general = env::home_dir().into_iter().chain([env::temp_dir()]);
    general.any(|it| dunce::canonicalize(it).is_ok_and(|it| it.starts_with(folder)))
}

fn may_hold_sources(entry: &DirEntry) -> bool {
    let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
    entry.depth() == 0
        || (!is_hidden && (!entry.file_type().is_dir() || is_project_folder(entry.path())))
}
