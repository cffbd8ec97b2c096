//! What only a failing or a federated Slurm does, with scripts in place of its commands.
//! `tests/slurm.rs` has the tests on a real one.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::support::*;

const SUBMIT: &str = "run e.toml --slurm --out out";

struct Site(Sandbox);

impl Site {
    fn new() -> Self {
        let site = Self(Sandbox::new());
        site.0.experiment(
            "e.toml",
            "algorithms = ['bfs']\nseeds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]",
            &[],
        );
        site.script("sbatch", "echo Welcome; echo \"$(wc -l < sbatch.log);far\"");
        site.script("sinfo", "echo 'day* 1-00:00:00 64000'; echo 'short 2:00 64000+'");
        site
    }

    fn script(&self, name: &str, text: &str) {
        let path = format!("bin/{name}");
        // Written by a child, so that no other test's fork can hold it open while it is started.
        self.0.write("draft", format!("#!/bin/sh\necho \"$@\" >> {name}.log\n{text}\n"));
        fs::set_permissions(self.0.path("draft"), fs::Permissions::from_mode(0o755)).unwrap();
        expect(
            self.0.command_of("install".as_ref(), &format!("-D draft {path}")).output().unwrap(),
            0,
        );
    }

    fn run(&self, line: &str, status: i32) -> Finished {
        let path = format!("{}:{}", self.0.path("bin").display(), std::env::var("PATH").unwrap());
        expect(self.0.command(line).env("PATH", path).output().unwrap(), status)
    }

    fn submissions(&self) -> Vec<String> {
        self.0.read("sbatch.log").lines().map(String::from).collect()
    }
}

#[test]
fn a_failed_squeue_submits_nothing_and_a_job_keeps_its_cluster() {
    let site = Site::new();
    site.run(&format!("{SUBMIT} -- -M far,near --array=1-2%3 --time 50 --account=lab"), 0);
    let [array, collector] = &site.submissions()[..] else { panic!() };
    assert_contains(array, "-M far,near --time 50 --account=lab --array=0,1,2,3%3");
    assert_contains(collector, "--time=30 --account=lab --clusters=far --dependency=afterany:1 ");

    site.script("squeue", "echo 'Unable to contact slurm controller' >&2; exit 1");
    assert_contains(&site.run(SUBMIT, 2).stderr, "cannot tell whether");
    site.script("squeue", "echo CLUSTER: far; echo 1_3");
    assert_contains(&site.run(SUBMIT, 2).stderr, "still at work");
    assert_contains(&site.0.read("squeue.log"), "--jobs=1 --clusters=far");
    assert_eq!(site.submissions().len(), 2);
    site.script(
        "squeue",
        "echo CLUSTER: far; echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1",
    );
    site.run(SUBMIT, 0);
}

#[test]
fn tasks_are_cut_to_the_partition_or_refused() {
    let site = Site::new();
    for flags in ["--tasks 2 -- -p short", "-- -p short --time=3", "-- --time=2-0"] {
        site.run(&format!("{SUBMIT} {flags}"), 2);
    }
    assert!(!site.0.path("sbatch.log").exists());
    assert_contains(
        &site.run(&format!("{SUBMIT} -- --partition short"), 0).stdout,
        "10 runs in 10 tasks",
    );
    assert!(site.submissions().iter().all(|job| job.contains("--time=2 ")));
}

#[test]
fn a_rejected_collector_leaves_a_way_to_collect() {
    let site = Site::new();
    site.script("sbatch", "case \"$*\" in *--dependency*) echo QOSMaxSubmitJobPerUserLimit >&2; exit 1;; *) echo 7;; esac");
    assert_contains(
        &site.run(&format!("{SUBMIT} --tasks 1"), 2).stderr,
        "`run --resume out --slurm` collects them",
    );
    expect(site.0.command("__task out 1").env("SLURM_ARRAY_TASK_ID", "0").output().unwrap(), 0);
    site.script("squeue", "");
    assert_contains(&site.run("run --resume out --slurm", 0).stdout, "All 10 runs are done");
}
