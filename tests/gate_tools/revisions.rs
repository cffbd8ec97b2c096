//! `compare --against` and `bisect`.

use std::{fs, process::Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// Wide enough that only answers and nodes can fail.
const CALM: &str = "--rounds 1 --time-tolerance 10000 --memory-tolerance 10000";

/// A repository whose outside solver, in `folder`, takes its count of nodes from a module.
fn project(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git("init --quiet");
    let experiment = "[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\nalgorithms = []\n\
                      [[suite.external]]\nname = 'mine'\ncommand = ['sh', 'solve.sh']\n";
    let solver = ". ./module.sh; echo expanded: $nodes; echo RRDD";
    let files = [("experiment.toml", experiment), ("solve.sh", solver), ("module.sh", "nodes=10")];
    for (name, text) in files.into_iter().chain([("levels/a.txt", LEVEL), ("levels/b.txt", LEVEL)])
    {
        sandbox.write(&format!("{folder}/{name}"), text);
    }
    sandbox
}

fn against(sandbox: &Sandbox, rest: &str, status: i32) -> Finished {
    sandbox.run(&format!("compare {CALM} --against {rest}"), status)
}

#[test]
fn an_uncommitted_edit_of_a_module_fails_from_a_hook_in_a_subfolder() {
    let sandbox = project("sub");
    sandbox.commit("first");
    sandbox.git("update-ref refs/heads/-odd HEAD");
    against(&sandbox, "-odd sub/experiment.toml", 0);
    sandbox.write("sub/module.sh", "nodes=20");
    let before = sandbox.git_state();
    let mut command =
        sandbox.command(&format!("compare {CALM} --against HEAD --markdown ../.git/v.md"));
    command.current_dir(sandbox.path("sub")).env("GIT_INDEX_FILE", ".git/index");
    command.env("GIT_DIR", sandbox.path(".git"));
    assert_contains(&expect(command.output().unwrap(), 1).stdout, "expanded 10 -> 20");
    assert_contains(&sandbox.read(".git/v.md"), "mine");
    assert_eq!(sandbox.git_state(), before);
    assert_contains(&against(&sandbox, "--all sub/experiment.toml", 2).stderr, "no commit");
}

#[test]
fn a_linked_worktree_and_a_submodule_give_each_side_its_own_code() {
    let (sandbox, library) = (project("."), project("."));
    library.commit("first");
    let local = "-c protocol.file.allow=always";
    sandbox.git(&format!("{local} submodule add {} library", library.path("").display()));
    sandbox.write("module.sh", ". library/module.sh");
    sandbox.commit("first");
    sandbox.git("worktree add --quiet linked");
    sandbox.git(&format!("-C linked {local} submodule update --init"));
    sandbox.write("linked/library/module.sh", "nodes=30");
    assert_contains(&against(&sandbox, "HEAD linked/experiment.toml", 1).stdout, "10 -> 30");
}

#[test]
fn editing_the_experiment_or_the_corpus_hides_nothing() {
    let sandbox = project(".");
    sandbox.commit("first");
    sandbox.write("module.sh", "nodes=20");
    fs::remove_file(sandbox.path("levels/b.txt")).unwrap();
    let lenient = sandbox.read("experiment.toml") + "[gate]\ntolerances = { expanded = '900%' }\n";
    sandbox.write("experiment.toml", lenient);
    let verdict = against(&sandbox, "HEAD --json", 1).stdout;
    let verdict: serde_json::Value = serde_json::from_str(&verdict).unwrap();
    assert_eq!(verdict["quantities"]["expanded"]["worse"], 2);
    assert_eq!(verdict["remarks"].as_array().unwrap().len(), 1);
    sandbox.replace_in("experiment.toml", "'mine'", "'renamed'");
    against(&sandbox, "HEAD", 2);
}

#[test]
fn a_revision_from_before_the_experiment_runs_its_own_solver() {
    let sandbox = project(".");
    sandbox.git("add solve.sh module.sh");
    sandbox.git("commit --quiet --message first");
    sandbox.write("module.sh", "nodes=20");
    assert_contains(&against(&sandbox, "HEAD", 1).stdout, "10 -> 20");
}

#[test]
fn sides_that_would_share_their_code_are_refused() {
    let sandbox = project(".");
    sandbox.replace_in("experiment.toml", "solve.sh", sandbox.path("solve.sh").to_str().unwrap());
    sandbox.shell_experiment("builtin.toml", "algorithms = ['bfs']", &[]);
    sandbox.commit("first");
    assert_contains(&against(&sandbox, "HEAD", 2).stderr, "on both sides");
    assert_contains(&against(&sandbox, "HEAD builtin.toml", 2).stderr, "the same code");
}

#[test]
fn a_program_with_components_of_its_own_plans_the_runs() {
    let sandbox = Sandbox::new();
    sandbox.git("init --quiet");
    let build = format!(
        "algorithms = ['greedy']\nheuristics = ['walk']\n[build]\n\
         command = ['ln', '-s', '{}', 'mine']\nprogram = 'mine'",
        example("sokobond_heuristic").display()
    );
    sandbox.shell_experiment("experiment.toml", &build, &[]);
    sandbox.commit("first");
    assert_contains(&against(&sandbox, "HEAD", 0).stdout, "greedy walk");
    assert_eq!(fs::read_dir(sandbox.path(".git/puzzlebench")).unwrap().count(), 1);
}

#[test]
fn an_interrupted_build_leaves_no_checkout() {
    let sandbox = project(".");
    let build = "[build]\ncommand = ['sh', '-c', 'touch started; exec sleep 600']\n";
    sandbox.write("experiment.toml", sandbox.read("experiment.toml") + build);
    sandbox.commit("first");
    let mut child =
        sandbox.command("compare --against HEAD").stderr(Stdio::null()).spawn().unwrap();
    eventually("it builds", || sandbox.path(".git/puzzlebench/new/started").exists());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!sandbox.path(".git/puzzlebench/new").exists());
}

/// A build that answers every run with so many nodes.
fn worker(nodes: u32) -> String {
    format!(
        "#!/bin/sh\necho '{{\"status\":\"solved\",\"answer\":\"RRDD\",\"expanded\":{nodes},\"seconds\":0}}'\n"
    )
}

#[test]
fn bisecting_finds_the_planted_commit_and_leaves_the_checkout_alone() {
    let sandbox = Sandbox::new();
    sandbox.git("init --quiet");
    let build =
        "algorithms = ['bfs']\n[build]\ncommand = ['sh', 'build.sh']\nprogram = 'target/mine'";
    sandbox.shell_experiment("e.toml", build, &[]);
    let mut commits = Vec::new();
    for number in 1..=8 {
        sandbox.executable("program", &worker(if number >= 6 { 20 } else { 10 }));
        let script = match number {
            3 => "true",
            4 => "false",
            _ => "mkdir -p target; echo >> target/builds; cp program target/mine",
        };
        sandbox.write("build.sh", script);
        commits.push(sandbox.commit(&format!("c{number}")));
    }
    sandbox.git("bisect start");
    sandbox.git("bisect good c7");
    sandbox.write("staged", "");
    sandbox.git("add staged");
    sandbox.write("program", "unfinished");
    let before = sandbox.git_state();
    let bisect = |rest: &str, status| sandbox.run(&format!("bisect {rest}"), status);
    for range in ["c1 c8 e.toml", "c5 c6 e.toml"] {
        let said = bisect(range, 0);
        assert_eq!(said.stdout.trim(), commits[5]);
        assert_contains(&said.stderr, "expanded 10 -> 20");
    }
    assert!(sandbox.read(".git/puzzlebench/new/target/builds").len() > 2, "`target` is reused");
    assert_contains(&bisect("c2 c8 e.toml --json", 0).stdout, &commits[5]);
    assert_contains(&bisect("c2 c8 e.toml --node-tolerance 500", 1).stderr, "passes the gate");
    assert_contains(&bisect("c4 c8 e.toml", 2).stderr, "does not build");
    assert_contains(&bisect("c3 c8 e.toml", 2).stderr, "made no program");
    assert_contains(&bisect("c8 c1 e.toml", 2).stderr, "no ancestor");
    assert_eq!(sandbox.git_state(), before);
}

#[test]
fn a_broken_script_is_skipped_and_may_leave_the_answer_open() {
    let sandbox = project(".");
    sandbox.commit("good");
    sandbox.write("module.sh", "if");
    let broken = sandbox.commit("broken");
    sandbox.write("module.sh", "nodes=20");
    let bad = sandbox.commit("bad");
    let said = sandbox.run(&format!("bisect good bad {CALM}"), 2);
    let open = said.stderr.rsplit_once("among these").unwrap().1;
    assert!(said.stdout.is_empty() && open.contains(&broken) && open.contains(&bad), "{open}");
    assert_eq!(sandbox.run(&format!("bisect good broken {CALM}"), 0).stdout.trim(), broken);
}

#[test]
fn a_heuristic_that_is_named_by_its_file_is_each_sides_own() {
    let sandbox = Sandbox::new();
    sandbox.git("init --quiet");
    let suite = "[[suite]]\ndomain = 'sokobond'\ncorpus = 'levels'\nalgorithms = ['greedy']\n";
    sandbox.write("experiment.toml", format!("{suite}heuristics = ['mine.py']"));
    sandbox.write("levels/a.txt", LEVEL);
    sandbox.write("mine.py", "def estimate(state):\n    return 0\n");
    sandbox.commit("first");
    against(&sandbox, "HEAD --heuristic mine.py", 0);
    sandbox.write("mine.py", "def estimate(state):\n    return float('inf')\n");
    against(&sandbox, "HEAD --heuristic mine.py", 1);
}
