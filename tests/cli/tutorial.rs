//! Follows `docs/tutorial.md`, with the files and commands that the page itself shows.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{example, in_repository, support::*};

/// The fenced blocks of a page: the words after the opening fence, and the text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// Runs one line in the reader's `folder`, which `cd` changes. The example stands in for the
/// reader's crate, which would otherwise compile the library a second time.
fn run_line(sandbox: &Sandbox, folder: &mut PathBuf, line: &str) {
    let mut command = match line.split_once(' ').unwrap() {
        ("cd", name) => return folder.push(name),
        ("puzzlebench", arguments) => sandbox.command(arguments),
        ("cargo", arguments) => {
            let arguments = arguments.strip_prefix("run --release -- ").unwrap();
            sandbox.command_of(&example("custom_heuristic"), arguments)
        }
        // `.ci/run` installs it, but `cargo test` does not ask for it.
        ("pdflatex", _) if Command::new("pdflatex").arg("--version").output().is_err() => {
            eprintln!("pdflatex is not installed, so this was not run: {line}");
            return;
        }
        (program, arguments) => sandbox.command_of(Path::new(program), arguments),
    };
    expect(command.current_dir(folder).output().unwrap(), 0);
}

#[test]
#[cfg_attr(windows, ignore = "its commands are a Unix shell's")]
fn the_tutorial_ends_in_a_paper_with_a_table_and_a_chart() {
    let page = fs::read_to_string(in_repository("docs/tutorial.md")).unwrap();
    let sandbox = Sandbox::new();
    #[cfg(unix)]
    std::os::unix::fs::symlink(in_repository(""), sandbox.path("puzzlebench")).unwrap();
    let mut folder = sandbox.path("");
    for (heading, text) in blocks(&page) {
        if let Some((_, name)) = heading.split_once(" file=") {
            sandbox.write(&format!("my-search/{name}"), text);
        } else {
            assert_eq!(heading, "sh", "a block is a file or commands");
            text.lines().for_each(|line| run_line(&sandbox, &mut folder, line));
        }
    }

    let source = fs::read_to_string(in_repository("examples/custom_heuristic.rs")).unwrap();
    let (_header, program) = source.split_once("\n\n").unwrap();
    assert_eq!(sandbox.read("my-search/src/main.rs"), program);
    let mut cargo = sandbox.command_of(
        Path::new(env!("CARGO")),
        "metadata --no-deps --offline --format-version 1 --manifest-path my-search/Cargo.toml",
    );
    assert_contains(&expect(cargo.output().unwrap(), 0).stdout, r#""name":"puzzlebench""#);

    let bars = sandbox.table("my-search/results/first/charts/heuristics.csv");
    for name in ["heuristic", "manhattan", "prioritise-electrons", "minimise-electrons"] {
        let own =
            bars.iter().filter(|bar| bar["series"] == name && !bar["states expanded"].is_empty());
        assert_eq!(own.count(), 2, "{name} in {bars:?}");
    }
    let runs = sandbox.table("my-search/results/paper/runs.csv");
    assert_eq!(runs.len(), 12);
    assert!(runs.iter().all(|run| run["status"] == "solved"));
    let ablation = sandbox.table("my-search/study/tables/ablation.csv");
    assert!(ablation.iter().any(|row| row["mechanics"] == "plain" && row["verdict"] == "less"));
    let paper = sandbox.read("my-search/paper.tex");
    let included = |command: &str| {
        let (_, rest) = paper.split_once(&format!("\\{command}{{")).unwrap();
        format!("my-search/{}", rest.split_once('}').unwrap().0)
    };
    let table = sandbox.read(&included("input"));
    for part in ["water", "BFS", "(Manhattan)", "(ours)"] {
        assert_contains(&table, part);
    }
    assert!(fs::read(sandbox.path(&included("includegraphics"))).unwrap().starts_with(b"%PDF"));
}
