//! Odd folders, and corpora that are not what they seem.

use std::path::Path;

use crate::support::*;

// The disks of the other systems take no such names.
#[cfg(target_os = "linux")]
#[test]
fn no_folder_needs_a_name_in_utf8() {
    use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt};

    let sandbox = Sandbox::new();
    let script = "[[suite.external]]\nname = 'reads'\ncommand = ['sh', 's.sh', '{instance}']";
    sandbox.experiment("e.toml", &format!("algorithms = ['bfs']\n{script}"), &[]);
    sandbox.write("s.sh", "test -s \"$1\" && echo RRDD");
    let odd = sandbox.path("").join(OsStr::from_bytes(b"caf\xe9"));
    fs::create_dir(&odd).unwrap();
    for name in ["e.toml", "s.sh", "levels"] {
        fs::rename(sandbox.path(name), odd.join(name)).unwrap();
    }
    let run = |arguments: &[&Path]| {
        let mut command = sandbox.command("run");
        expect(command.args(arguments).env("TMPDIR", &odd).output().unwrap(), 0).stdout
    };
    let (out, other) = (odd.join("out"), odd.join("other"));
    assert_contains(&run(&[&odd.join("e.toml"), "--out".as_ref(), &out]), "2 solved");
    fs::write(out.join("journal.jsonl"), "").unwrap();
    fs::remove_file(out.join("runs.csv")).unwrap();
    assert_contains(&run(&[&odd.join("e.toml"), "--out".as_ref(), &out]), "2 solved");
    let corpus = odd.join("levels").join(OsStr::from_bytes(b"\xff"));
    fs::create_dir(&corpus).unwrap();
    fs::write(corpus.join("a.txt"), LEVEL).unwrap();
    let flags = ["--algorithm=bfs", "--corpus"].map(Path::new);
    assert_contains(&run(&[flags[0], flags[1], &corpus, "--out".as_ref(), &other]), "1 solved");
}

#[test]
fn a_corpus_in_which_nothing_can_be_read_is_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.txt", "Dear diary");
    sandbox.experiment("e.toml", "algorithms = ['bfs']", &[]);
    for arguments in ["e.toml --out out", "--resume out"] {
        let refusal = sandbox.run(&format!("run {arguments}"), 2).stderr;
        assert_contains(&refusal, "no instance could be read; levels/a.txt");
    }
}

#[test]
fn a_known_answer_is_used_or_named() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['dfs']", &[]);
    sandbox.write("levels/more/b.txt", LEVEL);
    sandbox
        .write("levels/known.csv", "instance,shortest\na.txt,4\nmore/b.txt,4\nc.txt,9\na.txt:7,9");
    let warnings = sandbox.run("run e.toml --out out", 0).stderr;
    assert_contains(&warnings, "levels/known.csv:4: `c.txt` names no instance");
    assert_contains(&warnings, "levels/known.csv:5: `a.txt:7` names no instance");
    assert_eq!(warnings.matches("names no instance").count(), 2);
    assert!(sandbox.table("out/runs.csv").iter().all(|row| row["shortest"] == "4"));
    let of_one_file = sandbox.run("run e.toml --corpus levels/a.txt --dry-run", 0).stderr;
    assert!(!of_one_file.contains("b.txt"), "{of_one_file}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux limits the address space")]
fn millions_of_runs_are_counted_in_little_memory() {
    let sandbox = Sandbox::new();
    sandbox.experiment("e.toml", "algorithms = ['bfs']\nrepeats = 9000000", &[]);
    let mut limited = sandbox.command_of(Path::new("sh"), "-c");
    limited.arg("ulimit -v 300000; exec \"$0\" run e.toml --dry-run").arg(program());
    assert_contains(&expect(limited.output().unwrap(), 0).stdout, "total: 9000000 runs");
}
