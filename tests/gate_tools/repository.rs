//! A throwaway git repository in a sandbox.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use crate::support::*;

impl Sandbox {
    /// Runs git with `line`, which is parted at spaces, and gives what it printed.
    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        let line = format!("-c user.name=t -c user.email=t@example.org {line}");
        let mut git = self.command_of(Path::new("git"), &line);
        expect(git.env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap(), 0).stdout.trim().into()
    }

    /// Commits everything, tags it with `name`, and gives its hash.
    pub fn commit(&self, name: &str) -> String {
        self.git("add --all");
        self.git(&format!("commit --quiet --allow-empty --message {name}"));
        self.git(&format!("tag {name}"));
        self.git("rev-parse HEAD")
    }

    pub fn executable(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn replace_in(&self, name: &str, old: &str, new: &str) {
        assert_contains(&self.read(name), old);
        self.write(name, self.read(name).replace(old, new));
    }

    /// All that a comparison must leave as it is.
    pub fn git_state(&self) -> [String; 5] {
        let status = "--no-optional-locks status --porcelain=2 --branch --ignored";
        [status, "diff", "show-ref", "stash list", "worktree list"].map(|line| self.git(line))
    }
}
