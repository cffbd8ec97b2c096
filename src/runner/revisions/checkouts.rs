//! An old and a new copy of a repository, and building in them.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};

use super::git::{self, Commit, Repository};
use crate::{
    output::make_folder,
    runner::experiment::build::BuildTable,
    sys::{files::Lock, interrupt::Interrupt, program},
};

/// Where the experiment is looked for if none is named.
const USUAL_EXPERIMENTS: [&str; 2] = ["experiment.toml", "experiments/ci.toml"];
/// The folder, within git's own, that holds the copies.
const FOLDER: &str = "puzzlebench";
/// Only Windows needs the ending.
const JUDGE: &str = "judge.exe";

#[derive(Clone, Copy)]
pub(crate) enum Side {
    Old,
    New,
}

/// A copy that has been built.
pub(crate) struct Checkout {
    pub top: PathBuf,
    pub experiment: PathBuf,
    /// The program whose components are the solvers, if `[build]` names one.
    pub program: Option<PathBuf>,
}

/// The place of both copies. Dropping it removes them, except for the folders that `[build]` keeps.
pub(crate) struct Checkouts {
    pub repository: Repository,
    /// The user's own file, in the working tree.
    pub experiment: PathBuf,
    /// The working tree's section. It stands in where a commit has none.
    build: Option<BuildTable>,
    folder: PathBuf,
    interrupt: Interrupt,
    _lock: (Lock, File),
}

impl Checkouts {
    pub fn open(experiment: Option<&Path>, interrupt: &Interrupt) -> Result<Self> {
        let usual = || USUAL_EXPERIMENTS.into_iter().map(Path::new).find(|path| path.exists());
        let named = experiment.or_else(usual).with_context(|| {
            format!("name the experiment's file, as there is no {}", USUAL_EXPERIMENTS.join(" or "))
        })?;
        ensure!(named.is_file(), "{} is no experiment file in a git repository", named.display());
        let experiment = dunce::canonicalize(named)?;
        let build = BuildTable::of(named)?;
        let repository = Repository::around(experiment.parent().unwrap_or(&experiment))?;
        let folder = repository.git_folder()?.join(FOLDER);
        make_folder(&folder)?;
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(folder.join("lock"))?;
        let lock = Lock::try_take(&file)?.with_context(|| {
            format!("another comparison is running in {}; wait for it", repository.top.display())
        })?;
        let interrupt = interrupt.clone();
        Ok(Self { repository, experiment, build, folder, interrupt, _lock: (lock, file) })
    }

    /// Copies a commit, or else the working tree, in place of what that side held, and builds it.
    pub fn prepare(&self, side: Side, commit: Option<&Commit>) -> Result<Checkout> {
        let top = self.top(side);
        self.clear(&top).with_context(|| format!("cannot empty {}", top.display()))?;
        make_folder(&top)?;
        git::init(&top)?;
        match commit {
            Some(commit) => self.repository.export(commit, &top)?,
            None => self.repository.copy_working_tree(&top)?,
        }
        let experiment = top.join(self.experiment.strip_prefix(&self.repository.top)?);
        if experiment.symlink_metadata().is_err() {
            git::copy_file(&self.experiment, &experiment)?;
        }
        let own = BuildTable::of(&experiment)?;
        let program = match own.as_ref().or(self.build.as_ref()) {
            Some(build) => self.build(build, &top)?,
            None => None,
        };
        Ok(Checkout { top, experiment, program })
    }

    /// A copy of `program` that outlasts this value, until the next one is dropped.
    pub fn leave_behind(self, program: &Path) -> Result<PathBuf> {
        let (contents, copy) = (fs::read(program)?, self.folder.join(JUDGE));
        drop(self);
        fs::write(&copy, contents)?;
        program::make_executable(&copy)?;
        Ok(copy)
    }

    /// Both names have one length, which a solver's count of instructions can depend on.
    fn top(&self, side: Side) -> PathBuf {
        self.folder.join(match side {
            Side::Old => "old",
            Side::New => "new",
        })
    }

    fn clear(&self, top: &Path) -> io::Result<()> {
        let kept = self.build.iter().flat_map(BuildTable::kept);
        clear_except(top, &kept.map(|path| top.join(path)).collect())
    }

    fn build(&self, build: &BuildTable, top: &Path) -> Result<Option<PathBuf>> {
        let product = build.program().map(|path| top.join(path));
        let is_kept = |path: &&PathBuf| {
            let mut kept = self.build.iter().flat_map(BuildTable::kept);
            kept.any(|folder| path.starts_with(top.join(folder))) && path.is_file()
        };
        // A build that leaves no program must not be taken for the one before it.
        if let Some(stale) = product.as_ref().filter(is_kept) {
            fs::remove_file(stale)?;
        }
        let (name, arguments) = build.command();
        let tool = program::find(name, top)
            .with_context(|| format!("`{name}` is no executable file, there or on the PATH"))?;
        let mut command = git::command_in(top, &tool);
        // Cargo would otherwise put the programs of both sides in one place.
        command.args(arguments).env_remove("CARGO_TARGET_DIR").stdout(io::stderr());
        let mut child = command.spawn().with_context(|| format!("cannot start `{name}`"))?;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            } else if self.interrupt.received().is_some() {
                child.kill()?;
                child.wait()?;
                bail!("interrupted");
            }
            std::thread::sleep(Duration::from_millis(20));
        };
        ensure!(status.success(), "`{name}` ended with {status}");
        let find = |path: PathBuf| {
            program::find(&path.to_string_lossy(), top)
                .with_context(|| format!("`{name}` made no program {}", path.display()))
        };
        product.map(find).transpose()
    }
}

impl Drop for Checkouts {
    fn drop(&mut self) {
        // What cannot be removed now is removed before the next use.
        let _ = [Side::Old, Side::New].map(|side| self.clear(&self.top(side)));
        let _ = fs::remove_file(self.folder.join(JUDGE));
    }
}

/// Removes `path`, except for the folders `kept` and those that lead to them.
fn clear_except(path: &Path, kept: &BTreeSet<PathBuf>) -> io::Result<()> {
    let Ok(about) = path.symlink_metadata() else { return Ok(()) };
    if !about.is_dir() {
        fs::remove_file(path)
    } else if kept.contains(path) {
        Ok(())
    } else if kept.iter().any(|folder| folder.starts_with(path) && folder.is_dir()) {
        fs::read_dir(path)?.try_for_each(|entry| clear_except(&entry?.path(), kept))
    } else {
        fs::remove_dir_all(path)
    }
}
