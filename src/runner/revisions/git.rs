//! Reads a git repository, and writes nothing to its working tree, index or references.

use std::{
    fmt,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::sys::files::copy_link;

/// Git sets these for a hook. They would lead a command in a copy back to the user's repository.
const LOCATING_VARIABLES: [&str; 7] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];
const SUBMODULE_MODE: &[u8] = b"160000 ";

/// A commit's full hash.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Commit(String);

impl fmt::Display for Commit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

pub(crate) struct Repository {
    /// The top of its working tree.
    pub top: PathBuf,
}

/// A command for which the repository is the one that `folder` is in.
pub(super) fn command_in(folder: &Path, program: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null());
    for name in LOCATING_VARIABLES {
        command.env_remove(name);
    }
    command
}

fn git(folder: &Path) -> Command {
    let mut git = command_in(folder, "git".as_ref());
    // These settings would leave files out of a copy, or write to the repository.
    for setting in ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor"] {
        git.arg("-c").arg(format!("{setting}=false"));
    }
    git
}

fn output_of(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("cannot start git; is it installed?")?;
    ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

fn text_of(git: &mut Command) -> Result<String> {
    Ok(String::from_utf8_lossy(&output_of(git)?).trim_end_matches('\n').into())
}

fn path_of(name: &[u8]) -> Result<&Path> {
    let fault = || format!("the name {} is not UTF-8; rename it", String::from_utf8_lossy(name));
    str::from_utf8(name).map(Path::new).with_context(fault)
}

/// Makes `folder` a repository of its own, so that no tool in it looks further up for its project.
pub(super) fn init(folder: &Path) -> Result<()> {
    output_of(git(folder).args(["init", "--quiet", "--template="])).map(drop)
}

impl Repository {
    pub fn around(folder: &Path) -> Result<Self> {
        let top = text_of(git(folder).args(["rev-parse", "--show-toplevel"]))
            .with_context(|| format!("{} is in no git working tree", folder.display()))?;
        Ok(Self { top: dunce::canonicalize(top)? })
    }

    /// Git's own folder for this working tree.
    pub fn git_folder(&self) -> Result<PathBuf> {
        let folder = text_of(git(&self.top).args(["rev-parse", "--absolute-git-dir"]))?;
        Ok(dunce::canonicalize(folder)?)
    }

    pub fn commit(&self, revision: &str) -> Result<Commit> {
        let verify = |name: &str| {
            text_of(git(&self.top).args(["rev-parse", "--verify", "--end-of-options", name]))
        };
        // In two steps, since a suffix would become part of a search such as `:/text`.
        let hash = verify(revision).and_then(|object| verify(&format!("{object}^{{commit}}")));
        let is_hash = |hash: &String| hash.bytes().all(|it| it.is_ascii_hexdigit());
        hash.ok().filter(is_hash).map(Commit).with_context(|| {
            format!("`{revision}` is no commit here; a shallow clone may need `git fetch --deepen`")
        })
    }

    pub fn is_ancestor(&self, older: &Commit, newer: &Commit) -> bool {
        output_of(git(&self.top).args(["merge-base", "--is-ancestor", &older.0, &newer.0])).is_ok()
    }

    pub fn subject(&self, commit: &Commit) -> Result<String> {
        let lines =
            text_of(git(&self.top).args(["rev-list", "-1", "--format=%s", &commit.0, "--"]))?;
        Ok(lines.lines().nth(1).unwrap_or_default().into())
    }

    /// The commits that may be the first bad one. Those that halve them best come first.
    pub fn candidates(&self, good: &[Commit], bad: &Commit) -> Result<Vec<Commit>> {
        let mut list = git(&self.top);
        list.args(["rev-list", "--bisect-all", &bad.0])
            .args(good.iter().map(|it| format!("^{it}")));
        let lines = text_of(list.arg("--"))?;
        Ok(lines.lines().filter_map(|line| Some(Commit(line.split(' ').next()?.into()))).collect())
    }

    /// The repository at `path` within this one, if it has been cloned.
    fn submodule(&self, path: &Path) -> Option<Self> {
        let top = self.top.join(path);
        top.join(".git").exists().then_some(Self { top })
    }

    /// Writes the files of `commit` into `folder`.
    pub fn export(&self, commit: &Commit, folder: &Path) -> Result<()> {
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let with_own_index = || {
            let mut git = git(&self.top);
            git.env("GIT_INDEX_FILE", scratch.path().join("index")).arg("--work-tree").arg(folder);
            git
        };
        output_of(with_own_index().args(["read-tree", "--no-recurse-submodules", &commit.0]))?;
        output_of(with_own_index().args(["checkout-index", "--all", "--force"]))?;
        // An entry is `MODE TYPE HASH`, a tab, and the path.
        let entries = output_of(git(&self.top).args(["ls-tree", "-r", "-z", &commit.0]))?;
        for entry in entries.split(|&byte| byte == 0).filter(|it| it.starts_with(SUBMODULE_MODE)) {
            let (about, path) = str::from_utf8(entry)?.split_once('\t').unwrap_or_default();
            if let Some(submodule) = self.submodule(path.as_ref()) {
                let commit = Commit(about.rsplit(' ').next().unwrap_or_default().into());
                (submodule.export(&commit, &folder.join(path)))
                    .with_context(|| format!("cannot copy the submodule {path}"))?;
            }
        }
        Ok(())
    }

    /// Copies the working tree into `folder`, less the files that git ignores.
    pub fn copy_working_tree(&self, folder: &Path) -> Result<()> {
        let list =
            ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"];
        let names = output_of(git(&self.top).args(list))?;
        for name in names.split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
            let path = path_of(name)?;
            match self.submodule(path).filter(|it| !it.top.is_symlink()) {
                Some(submodule) => submodule.copy_working_tree(&folder.join(path))?,
                None => copy_file(&self.top.join(path), &folder.join(path))
                    .with_context(|| format!("cannot copy {}", path.display()))?,
            }
        }
        Ok(())
    }
}

/// The copy has the present time, so that no build tool takes an older product for up to date.
/// A file that has been deleted is passed over.
pub(super) fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    let Ok(about) = from.symlink_metadata() else { return Ok(()) };
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    if about.is_symlink() {
        copy_link(from, to)?;
    } else if about.is_file() {
        io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
        fs::set_permissions(to, about.permissions())?;
    }
    Ok(())
}
