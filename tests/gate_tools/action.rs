//! `init` and the GitHub action, against a bare repository and a mock of GitHub on loopback.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    path::Path,
    process::Command,
    sync::{Arc, Mutex},
};

use serde_json::{Value, json};

use crate::support::*;

const ACTION: &str = ".github/actions/puzzlebench";

/// Serves what `reply` gives for a method with its path, and a body. Gives its address.
fn serve(reply: impl Fn(&str, &[u8]) -> Vec<u8> + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let lines = reader.by_ref().lines().map(Result::unwrap);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: "));
            let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
            reader.read_exact(&mut body).unwrap();
            let answer = reply(head[0].trim_end_matches(" HTTP/1.1"), &body);
            write!(stream, "HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", answer.len()).unwrap();
            stream.write_all(&answer).unwrap();
        }
    });
    address
}

/// The action's own step with the defaults of its inputs, as a runner whose files are in `runner`
/// would start it in `project`.
fn step(project: &Sandbox, runner: &Sandbox, task: &str) -> Command {
    let action = project.read(&format!("{ACTION}/action.yml"));
    let script = action.lines().find_map(|line| line.trim().strip_prefix("run: ")).unwrap();
    let mut command = project.command_of(Path::new("bash"), "-e -c");
    let mut input = String::new();
    for line in action.lines().take_while(|line| *line != "runs:") {
        if let Some(name) = line.strip_suffix(':') {
            input = format!("INPUT_{}", name.trim().to_uppercase());
        } else if let Some(default) = line.trim().strip_prefix("default: ") {
            assert_contains(&action, &format!("{input}: "));
            command.env(&input, default.trim_matches('"'));
        }
    }
    let path =
        format!("{}:{}", program().parent().unwrap().display(), std::env::var("PATH").unwrap());
    command.arg(script).env("INPUT_TASK", task).env("PATH", path).env("no_proxy", "127.0.0.1");
    command.env("GITHUB_ACTION_PATH", project.path(ACTION)).env("RUNNER_TEMP", runner.path(""));
    command.env("GITHUB_STEP_SUMMARY", runner.path("summary.md"));
    command.env("GITHUB_RUN_ATTEMPT", "1");
    command
}

fn new_project() -> Sandbox {
    let project = Sandbox::new();
    project.run("init --ci github", 0);
    project
}

/// The walk-through of docs/ci.md.
#[test]
fn a_planted_regression_is_named_by_the_gate_by_bisect_and_by_the_trend() {
    let (project, origin) = (new_project(), Sandbox::new());
    origin.git("init --quiet --bare");
    project.git("init --quiet --initial-branch main");
    project.git(&format!("remote add origin {}", origin.path("").display()));
    project.commit("start");
    let outside_step = |runner: &Sandbox, task: &str| {
        let mut command = step(&project, runner, task);
        command.env("INPUT_EXPERIMENT", "outside.toml");
        command
    };
    let night = |number: u32| {
        let (runner, before) = (Sandbox::new(), project.git("rev-parse HEAD"));
        let mut night = outside_step(&runner, "night");
        let output = night.env("GITHUB_RUN_NUMBER", number.to_string()).output().unwrap();
        assert_eq!([project.git("rev-parse HEAD"), project.git("status -s")], [before, "".into()]);
        assert!(runner.path("puzzlebench/site/index.html").exists(), "{output:?}");
        (runner, output)
    };
    expect(night(1).1, 0);
    project.commit("harmless");
    // A busy machine may show as a change in time, and in nothing else.
    let changes = night(2).0.table("puzzlebench/site/changes.csv");
    assert!(changes.iter().all(|row| row["quantity"].ends_with("seconds")), "{changes:?}");

    project.git("checkout --quiet -b change");
    project.replace_in("bricks.py", "0b1111 << 7 | 0b1111 << 3", "0b1111 << 7");
    let planted = project.commit("planted");
    project.commit("later");
    project.git("checkout --quiet main");
    project.git("merge --quiet --no-ff --message merge change");
    let runner = Sandbox::new();
    let said = expect(outside_step(&runner, "gate").output().unwrap(), 1).stdout;
    assert_contains(&said, "with mine: expanded");
    assert_contains(&runner.read("summary.md"), "| mine | expanded");
    assert_contains(&runner.read("puzzlebench/verdicts/gate.txt"), "with mine: expanded");

    let found =
        project.run("bisect start main outside.toml --rounds 1 --time-tolerance 10000", 0).stdout;
    assert_eq!(found.trim(), planted);

    let ((runner, output), merge) = (night(3), project.git("rev-parse HEAD"));
    expect(output, 1);
    let changes = runner.table("puzzlebench/site/changes.csv");
    let change = changes.iter().find(|row| row["quantity"] == "expanded").unwrap();
    assert_eq!([&change["solver"], &change["verdict"]], ["mine", "worse"]);
    assert_contains(&change["commit"], &merge[..7]);
    assert_contains(&runner.read("summary.md"), "expanded");
    let stored = origin.git("ls-tree -r --name-only puzzlebench-nights");
    let names = Vec::from_iter(stored.lines().map(|line| line.split_once('/').unwrap().1));
    assert_eq!(names, ["night.json", "runs.csv"].repeat(3));
}

#[test]
fn the_gate_of_a_new_project_judges_its_heuristic() {
    let (project, runner) = (new_project(), Sandbox::new());
    project.git("init --quiet");
    project.commit("start");
    project.write("heuristic.py", "def estimate(state):\n    return 0\n");
    project.commit("planted");
    let mut gate = step(&project, &runner, "gate");
    expect(gate.env("INPUT_ARGUMENTS", "--rounds 1").output().unwrap(), 1);
    assert_contains(&runner.read("summary.md"), "| astar heuristic | expanded");
}

#[test]
fn a_fork_gets_one_comment_in_which_its_verdict_is_only_text() {
    let (project, runner) = (new_project(), Sandbox::new());
    // A full first page, of comments by someone else that look like the action's own.
    let other = json!({ "id": 1, "user": { "login": "visitor" }, "body": "<!-- puzzlebench -->" });
    let comments = Arc::new(Mutex::new(vec![other; 100]));
    let stored = comments.clone();
    let address = serve(move |request, body| {
        let mut comments = stored.lock().unwrap();
        let own = || {
            let body = &serde_json::from_slice::<Value>(body).unwrap()["body"];
            json!({ "id": 2, "user": { "login": "github-actions[bot]" }, "body": body })
        };
        let pull = |number, id| json!({ "number": number, "head": { "sha": "abc", "repo": { "id": id } } });
        let answer = match request {
            "GET /repos/o/r/pulls?state=open&head=fork%3Aa%26b&per_page=100&page=1" => {
                json!([pull(6, 1), pull(7, 5)])
            }
            "GET /repos/o/r/issues/7/comments?per_page=100&page=1" => json!(comments[..100]),
            "GET /repos/o/r/issues/7/comments?per_page=100&page=2" => json!(comments[100..]),
            "POST /repos/o/r/issues/7/comments" => {
                comments.push(own());
                own()
            }
            "PATCH /repos/o/r/issues/comments/2" => {
                comments[100] = own();
                own()
            }
            _ => panic!("unexpected: {request}"),
        };
        answer.to_string().into()
    });
    let post = |sha: &str, verdict: &str| {
        let run = json!({
            "event": "pull_request", "conclusion": "failure", "html_url": "run", "head_sha": sha,
            "head_branch": "a&b", "head_repository": { "id": 5, "owner": { "login": "fork" } },
        });
        runner.write("event.json", json!({ "workflow_run": run }).to_string());
        runner.write("puzzlebench/verdicts/gate.txt", verdict);
        let mut command = step(&project, &runner, "comment");
        command.env("GITHUB_API_URL", &address).env("GITHUB_REPOSITORY", "o/r");
        expect(command.env("GITHUB_EVENT_PATH", runner.path("event.json")).output().unwrap(), 0);
        let comments = comments.lock().unwrap();
        assert_eq!(comments.len(), 101);
        comments[100]["body"].as_str().unwrap().to_owned()
    };
    assert!(post("abc", "```\n@everyone").ends_with("````text\ngate:\n```\n@everyone\n````\n"));
    assert!(post("abc", &"`".repeat(100_000)).len() < 65_536);
    assert_contains(&post("abc", "newest"), "newest");
    assert_contains(&post("an older commit", "late"), "newest");
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_release_runs_only_if_its_checksum_is_right() {
    let (project, release) = (new_project(), Sandbox::new());
    release.executable("puzzlebench", "#!/bin/sh\necho the released program\n");
    let pack = "tar -czf puzzlebench-x86_64-unknown-linux-gnu.tar.gz puzzlebench && \
                sha256sum puzzlebench-*.tar.gz > SHA256SUMS";
    expect(release.command_of(Path::new("sh"), "-c").arg(pack).output().unwrap(), 0);
    let address =
        serve(move |request, _| fs::read(release.path(&request["GET /".len()..])).unwrap());
    for (checksum, status) in [("", 0), ("1234", 2)] {
        let runner = Sandbox::new();
        let mut gate = step(&project, &runner, "gate");
        gate.env("INPUT_RELEASE", &address).env("INPUT_SHA256", checksum);
        let said = expect(gate.output().unwrap(), status).stdout;
        assert_eq!(said.contains("the released program"), status == 0);
    }
}

#[test]
fn init_replaces_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a/solve.py", "mine");
    sandbox.run("init a", 2);
    assert_eq!(fs::read_dir(sandbox.path("a")).unwrap().count(), 1);
    sandbox.write("b/README.md", "mine");
    sandbox.run("init b", 0);
    sandbox.run("init b --ci github --action o/r/action@v1 --release https://example.org/v1", 0);
    assert_eq!([sandbox.read("a/solve.py"), sandbox.read("b/README.md")], ["mine"; 2]);
    let workflow = sandbox.read("b/.github/workflows/puzzlebench.yml");
    assert_contains(&workflow, "uses: \"o/r/action@v1\"");
    assert_contains(&workflow, "RELEASE: \"https://example.org/v1\"");
    assert!(!sandbox.path("b/.github/actions").exists());
    sandbox.run("init c --ci github --release a/${{secrets.X}}", 2);
}
