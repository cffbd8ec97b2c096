//! A scratch folder in which to run the real program.

use std::{
    collections::{BTreeMap, BTreeSet},
    env::consts::EXE_EXTENSION,
    fs,
    path::{self, MAIN_SEPARATOR, Path, PathBuf},
    process::{Command, Output},
    sync::LazyLock,
    time::{Duration, Instant},
};

/// Won by `RRDD` and by nothing shorter.
pub const LEVEL: &str = "xxxxxx\nxH--xx\nxxx-xx\nxxx-hx\nxxxxxx\n";

pub type Row = BTreeMap<String, String>;

pub struct Sandbox(tempfile::TempDir);

pub struct Finished {
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `program` with `arguments`, which are parted at spaces.
    pub fn command_of(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        // A batch asks the system to stay awake, which no test may do to the real one.
        let no_bus = format!("unix:path={}", self.path("no-bus").display());
        command.env("DBUS_SYSTEM_BUS_ADDRESS", &no_bus).env("DBUS_SESSION_BUS_ADDRESS", &no_bus);
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.command_of(program(), arguments)
    }

    /// Runs the program, and requires this exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Finished {
        expect(self.command(arguments).output().unwrap(), status)
    }

    /// Writes a shell script to stand in for a program. It notes its arguments in `NAME.log`.
    #[cfg(target_os = "linux")]
    pub fn script(&self, name: &str, text: &str) {
        // Written by a child, so that no other test's fork can hold it open while it is started.
        self.write("draft", format!("#!/bin/sh\necho \"$@\" >> {name}.log\n{text}\n"));
        let mut install = self.command_of(Path::new("install"), &format!("-D draft bin/{name}"));
        expect(install.output().unwrap(), 0);
    }

    /// A `PATH` on which those scripts come first.
    #[cfg(target_os = "linux")]
    pub fn path_with_scripts(&self) -> String {
        format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap())
    }

    /// The rows of a CSV file.
    pub fn table(&self, name: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let header = reader.headers().unwrap();
        assert_eq!(BTreeSet::from_iter(header).len(), header.len(), "{name} repeats a column");
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// The rows of a folder's `runs.csv`, less time and memory.
    pub fn steady_rows(&self, folder: &str) -> Vec<Row> {
        let mut rows = self.table(&format!("{folder}/runs.csv"));
        for row in &mut rows {
            row.retain(|column, _| {
                !["seconds", "cpu_seconds", "peak_bytes", "solver_bytes"].contains(&column.as_str())
            });
        }
        rows
    }

    /// Writes `name`: a Sokobond suite on `levels/`, with `settings`, and with solvers that are scripts
    /// for `puppet.rs`.
    pub fn experiment(&self, name: &str, settings: &str, scripts: &[(&str, &str)]) {
        self.suite(name, settings, scripts, |script| format!("{}, '''{script}'''", puppet()));
    }

    /// The same with shell scripts, for what only Unix has.
    pub fn shell_experiment(&self, name: &str, settings: &str, scripts: &[(&str, &str)]) {
        self.suite(name, settings, scripts, |script| format!("'sh', '-c', '''{script}''', 'sh'"));
    }

    fn suite(
        &self,
        name: &str,
        settings: &str,
        scripts: &[(&str, &str)],
        command: impl Fn(&str) -> String,
    ) {
        if !self.path("levels").exists() {
            self.write("levels/a.txt", LEVEL);
        }
        let mut text = format!("[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\n{settings}\n");
        for (name, script) in scripts {
            let command = command(script);
            text += &format!(
                "[[suite.external]]\nname = '{name}'\ncommand = [{command}, '{{seed}}']\n"
            );
        }
        self.write(name, text);
    }
}

/// An example's program. `cargo test` builds them all.
pub fn example(name: &str) -> PathBuf {
    let built = program().with_file_name("examples").join(name).with_extension(EXE_EXTENSION);
    assert!(built.exists(), "run `cargo build --examples` first");
    built
}

/// The path of `puppet.rs`'s program as a TOML string.
pub fn puppet() -> String {
    format!("'''{}'''", example("puppet").display())
}

pub fn program() -> &'static Path {
    // Under Wine, the path that Cargo gives has no drive, and a sandbox is on another.
    static PROGRAM: LazyLock<PathBuf> =
        LazyLock::new(|| path::absolute(assert_cmd::cargo::cargo_bin!("puzzlebench")).unwrap());
    &PROGRAM
}

#[track_caller]
pub fn expect(output: Output, status: i32) -> Finished {
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(output.status.code(), Some(status), "{stdout}\n{stderr}");
    Finished { stdout, stderr }
}

/// Waits for something that is bound to happen. The deadline only keeps a broken build from hanging.
#[track_caller]
pub fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !happened() {
        assert!(started.elapsed() < Duration::from_secs(180), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    // A message spells a path as its system does.
    let is_there = text.contains(part) || text.replace(MAIN_SEPARATOR, "/").contains(part);
    assert!(is_there, "{part:?} is not in:\n{text}");
}
