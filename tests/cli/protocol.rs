//! The worker protocol, against a request and a reply of version 1.

use std::fs;

use serde_json::Value;

use crate::{in_repository, support::*};

fn sample(name: &str) -> String {
    fs::read_to_string(in_repository("tests/formats/worker-1").join(name)).unwrap()
}

fn first_line(text: &str) -> Value {
    serde_json::from_str(text.lines().next().unwrap()).unwrap()
}

#[test]
fn a_worker_answers_the_stored_request_and_refuses_a_later_version() {
    let ask = |request: String, status| {
        let mut worker = assert_cmd::Command::new(program());
        expect(worker.arg("__worker").write_stdin(request).output().unwrap(), status).stdout
    };
    let (reply, stored) =
        (first_line(&ask(sample("request.txt"), 0)), first_line(&sample("reply.json")));
    for field in ["status", "optimal", "expanded", "generated", "stored", "answer"] {
        assert!(!stored[field].is_null() && reply[field] == stored[field], "{field}");
    }
    ask(sample("request.txt").replacen('{', "{\"protocol\":2,", 1), 2);
}

#[test]
#[cfg(unix)]
fn the_runner_sends_every_stored_field_and_reads_the_stored_reply() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.txt", "H--h");
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    sandbox.write("reply.json", sample("reply.json"));
    sandbox.write("old", "#!/bin/sh\ncat > request.txt; cat reply.json");
    expect(sandbox.command_of("chmod".as_ref(), "+x old").output().unwrap(), 0);
    let compare =
        format!("compare --builds ./old {} e.toml --memory-tolerance 1000", program().display());
    assert_contains(
        &sandbox.run(&format!("{compare} --time-tolerance 1000000"), 0).stdout,
        "Judged 1 run",
    );
    let sent = first_line(&sandbox.read("request.txt"));
    for (field, value) in first_line(&sample("request.txt")).as_object().unwrap() {
        assert_eq!(sent.get(field), Some(value), "{field}");
    }
}
