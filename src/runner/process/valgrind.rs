//! Counting a program's instructions with Valgrind's tool Cachegrind.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{self, Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

use crate::{
    record::{Profile, StoredPath},
    sys::program,
};
use serde::{Deserialize, Serialize};

const OPTIONS: [&str; 6] = [
    // No `.valgrindrc` or VALGRIND_OPTS may change what is counted.
    "--command-line-only=yes",
    "--tool=cachegrind",
    "--cache-sim=no",
    "--branch-sim=no",
    "--trace-children=yes",
    "--vgdb=no",
];
/// Each process leaves a log as it starts, and its counts as it ends. Their names end in its number.
const LOG: &str = "log.";
const COUNTS: &str = "counts.";

pub(in crate::runner) struct Valgrind(PathBuf);

impl Valgrind {
    pub fn find() -> Result<Self> {
        program::require_linux("Valgrind", "leave out --instructions to compare by time")?;
        let found = program::find("valgrind", &env::current_dir()?).context(
            "--instructions needs Valgrind, and there is no `valgrind` on the PATH; install it with \
             `sudo apt-get install valgrind` or `sudo dnf install valgrind`, or without root by \
             `conda install -c conda-forge valgrind`",
        )?;
        let asked = Command::new(&found).args(OPTIONS).arg("--help").output();
        let asked = asked.with_context(|| format!("cannot start {}", found.display()))?;
        let said = String::from_utf8_lossy(&asked.stderr);
        ensure!(asked.status.success(), "{} does not work: {}", found.display(), said.trim());
        Ok(Self(found))
    }
}

/// Counts one program with all its descendants.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(in crate::runner) struct Counter {
    valgrind: StoredPath,
    folder: String,
}

impl Counter {
    /// `folder` is empty, and takes Valgrind's files.
    pub fn new(valgrind: &Valgrind, folder: &Path) -> Result<Self> {
        let folder = path::absolute(folder)?.into_os_string().into_string().ok();
        Ok(Self {
            valgrind: StoredPath(valgrind.0.clone()),
            folder: folder.context("the name of the temporary folder is not UTF-8")?,
        })
    }

    /// Starts `program`, which takes any further arguments.
    pub(super) fn command(&self, program: &Path) -> Command {
        let folder = PathBuf::from(self.folder.replace('%', "%%"));
        let file = |option: &str, start: &str| {
            OsString::from_iter([OsString::from(option), folder.join(format!("{start}%p")).into()])
        };
        let mut command = Command::new(&*self.valgrind);
        command.args(OPTIONS);
        command.args([file("--log-file=", LOG), file("--cachegrind-out-file=", COUNTS)]);
        // Python otherwise seeds its hash tables anew in each process.
        command.env("PYTHONHASHSEED", env::var_os("PYTHONHASHSEED").unwrap_or("0".into()));
        command.arg(program);
        command
    }

    /// The sum over all the processes, once they have ended.
    pub fn profile(&self) -> Result<Profile, String> {
        let folder = Path::new(&self.folder);
        let mut profile = None;
        for file in fs::read_dir(folder).map_err(|error| error.to_string())? {
            let name = file.map_err(|error| error.to_string())?.file_name();
            let Some(process) = name.to_str().and_then(|it| it.strip_prefix(LOG)) else { continue };
            let counts = fs::read(folder.join(format!("{COUNTS}{process}"))).unwrap_or_default();
            add_counts(profile.get_or_insert_default(), &String::from_utf8_lossy(&counts))
                .ok_or("one of its processes was killed before Valgrind had written its count")?;
        }
        profile.ok_or("Valgrind wrote no count".into())
    }
}

/// In Cachegrind's file, `fn=` names the function of the lines that follow, each of which has a
/// line number and a count. The last line has the total, so a file without it was cut short.
fn add_counts(profile: &mut Profile, counts: &str) -> Option<()> {
    let last = counts.strip_suffix('\n')?.lines().next_back()?;
    profile.total.0 +=
        last.strip_prefix("summary:")?.split_whitespace().next()?.parse::<u64>().ok()?;
    for part in counts.split("\nfn=").skip(1) {
        let (function, lines) = part.split_once('\n')?;
        let count = |line: &str| line.split_whitespace().nth(1)?.parse::<u64>().ok();
        let lines = lines.lines().filter(|line| line.starts_with(|it: char| it.is_ascii_digit()));
        *profile.functions.entry(function.into()).or_default() +=
            lines.filter_map(count).sum::<u64>();
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_file_gives_counts() {
        let whole = "cmd: x\nevents: Ir\nfl=a\nfn=b\n0 1200\n7 4\nfn=c\n1 20\nfl=d\nfn=b\n3 10\nsummary: 1234\n";
        let mut profile = Profile::default();
        add_counts(&mut profile, whole).unwrap();
        assert_eq!(
            (profile.total.0, profile.functions["b"], profile.functions["c"]),
            (1234, 1214, 20)
        );
        assert!((0..whole.len()).all(|end| add_counts(&mut profile, &whole[..end]).is_none()));
    }
}
