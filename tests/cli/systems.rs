//! What the program asks of the system and leaves in it, with scripts in place of the system's tools.

use std::{
    fs::{self, File},
    path::Path,
    process::{Child, Command, Stdio},
};

use crate::support::*;

/// Holds a lock on `asked` for as long as its command runs, as the real one holds an inhibitor.
const INHIBITOR: &str = r#"case "$*" in *--version*) exit $KNOWS_OPTION_STATUS;; esac
    exec 3>>asked; flock --shared 3; echo "$@" >&3
    for last; do :; done; "$last" 3>&-"#;
/// It notes that it has begun, and then waits for the file `go`.
const GATED: &str = "echo >> begun; until [ -e go ]; do sleep 0.01; done; echo RRDD";
const TUNING: &str = "params.w = 6\n[tune]\nminimise = 'seconds'\nruns = 60\nsample = 1\n\
    params = { w = { from = 0.5, to = 8 } }";

fn with_mocks(sandbox: &Sandbox, line: &str) -> Command {
    let mut command = sandbox.command(line);
    command.env("PATH", sandbox.path_with_scripts()).env_remove("XDG_CURRENT_DESKTOP");
    command.env_remove("GIT_DIR").env("KNOWS_OPTION_STATUS", "0");
    command
}

fn laptop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.script("systemd-inhibit", INHIBITOR);
    sandbox.script("gnome-session-inhibit", INHIBITOR);
    sandbox.write("asked", "");
    sandbox.shell_experiment("e.toml", "algorithms = []", &[("gated", GATED)]);
    sandbox
}

fn start_awake(sandbox: &Sandbox, command: &mut Command, inhibitors: usize) -> Child {
    let child = command.stdout(Stdio::null()).spawn().unwrap();
    eventually("sleep is inhibited during a run", || {
        sandbox.read("asked").lines().count() == inhibitors && sandbox.path("begun").exists()
    });
    assert!(is_inhibited(sandbox));
    child
}

fn is_inhibited(sandbox: &Sandbox) -> bool {
    File::open(sandbox.path("asked")).unwrap().try_lock().is_err()
}

#[test]
fn every_command_that_runs_solvers_keeps_the_machine_awake_until_it_ends() {
    let mut lines = vec!["run e.toml --out out", "compare --experiments e.toml e.toml --rounds 1"];
    lines.extend(cfg!(feature = "tune").then_some("tune t.toml --out out"));
    for line in lines {
        let sandbox = laptop();
        for walls in 1..=3 {
            sandbox.write(
                &format!("levels/{walls}.txt"),
                LEVEL.to_owned() + &"xxxxxx\n".repeat(walls),
            );
        }
        let tuned = sandbox.read("e.toml").replace("'{seed}'", "'{w}'");
        sandbox.write("t.toml", tuned + TUNING);
        let mut child = start_awake(&sandbox, &mut with_mocks(&sandbox, line), 2);
        sandbox.write("go", "");
        // The comparison is of times, which may differ by chance.
        assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)), "{line}");
        assert!(!is_inhibited(&sandbox), "{line}");
        let asked = sandbox.read("asked");
        assert_eq!(asked.matches("--no-ask-password").count(), 2, "{asked}");
        assert!(asked.contains("--what=sleep") && asked.contains("--what=idle"), "{asked}");
    }
}

#[test]
fn a_killed_batch_lets_the_machine_sleep_again() {
    let sandbox = laptop();
    let mut command = with_mocks(&sandbox, "run e.toml --out out");
    command.env("XDG_CURRENT_DESKTOP", "ubuntu:GNOME").env("KNOWS_OPTION_STATUS", "1");
    let mut child = start_awake(&sandbox, &mut command, 3);
    assert!(!sandbox.read("asked").contains("--no-ask-password"), "an older systemd refuses it");
    child.kill().unwrap();
    child.wait().unwrap();
    eventually("the inhibitors have ended", || !is_inhibited(&sandbox));
}

#[test]
fn an_inhibitor_that_fails_or_hangs_is_not_noticed() {
    for script in ["echo Access denied; echo Access denied >&2; exit 1", "sleep 100000"] {
        let sandbox = laptop();
        sandbox.script("systemd-inhibit", &format!("touch go; {script}"));
        let said = expect(with_mocks(&sandbox, "run e.toml --out out").output().unwrap(), 0);
        assert!(!(said.stdout + &said.stderr).contains("denied"));
        assert_eq!(sandbox.table("out/runs.csv")[0]["status"], "solved");
    }
}

#[test]
fn git_is_started_only_in_a_checkout() {
    let sandbox = laptop();
    sandbox.script("git", "exit 1");
    sandbox.write("go", "");
    let starts_git = |out: &str| {
        expect(with_mocks(&sandbox, &format!("run e.toml --out {out}")).output().unwrap(), 0);
        sandbox.path("git.log").exists()
    };
    let is_in_checkout = sandbox.path("").ancestors().any(|it| it.join(".git").exists());
    assert_eq!(starts_git("first"), is_in_checkout);
    // A worktree has a file in place of the folder.
    sandbox.write(".git", "gitdir: elsewhere");
    assert!(starts_git("second"));
}

#[test]
fn a_draft_is_removed_once_its_writer_is_killed_and_nothing_else_is() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.run("run e.toml --out out", 0);
    expect(sandbox.command_of(Path::new("mkfifo"), "pipe").output().unwrap(), 0);
    let hidden = |folder: &str| {
        let entries = fs::read_dir(sandbox.path(folder)).unwrap().map(Result::unwrap);
        // The trial of a folder writes one byte.
        let written = entries.filter(|it| it.metadata().is_ok_and(|it| it.len() > 1));
        written.filter(|it| it.file_name().to_string_lossy().starts_with(".part-")).count()
    };
    for (folder, next) in [
        ("out", "report out"),
        ("out/charts", "report out"),
        ("out", "run --resume out"),
        (".", "compare out out --markdown other.md"),
    ] {
        sandbox.write(&format!("{folder}/.part-a1B2c3"), "the user's own");
        // It drafts the second file, and then waits for a reader of the first.
        let line = format!("compare out out --markdown pipe --junit {folder}/verdict.xml");
        let mut writer = sandbox.command(&line).stdout(Stdio::null()).spawn().unwrap();
        eventually("there is a draft", || hidden(folder) == 2);
        sandbox.run(next, 0);
        let while_alive = hidden(folder);
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert_eq!([while_alive, hidden(folder)], [2, 2], "{next}");
        sandbox.run(next, 0);
        assert_eq!(hidden(folder), 1, "{next}");
        assert_eq!(sandbox.read(&format!("{folder}/.part-a1B2c3")), "the user's own");
    }
}
