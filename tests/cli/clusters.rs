//! What only a failing or a federated Slurm does, with scripts in place of its commands.
//! `tests/slurm.rs` has the tests on a real one.

use std::process::Command;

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
        site.0.script("sbatch", "echo Welcome; echo \"$(wc -l < sbatch.log);far\"");
        site.0.script("sinfo", "echo 'day* 1-00:00:00 64000'; echo 'short 2:00 64000+'");
        site
    }

    fn run(&self, line: &str, status: i32) -> Finished {
        expect(self.command(line).output().unwrap(), status)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.0.command(line);
        command.env("PATH", self.0.path_with_scripts());
        command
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

    site.0.script("squeue", "echo 'Unable to contact slurm controller' >&2; exit 1");
    assert_contains(&site.run(SUBMIT, 2).stderr, "cannot tell whether");
    site.0.script("squeue", "echo CLUSTER: far; echo 1_3");
    assert_contains(&site.run(SUBMIT, 2).stderr, "still at work");
    assert_contains(&site.0.read("squeue.log"), "--jobs=1 --clusters=far");
    assert_eq!(site.submissions().len(), 2);
    site.0.script(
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
    site.0.script("sbatch", "case \"$*\" in *--dependency*) echo QOSMaxSubmitJobPerUserLimit >&2; exit 1;; *) echo 7;; esac");
    assert_contains(
        &site.run(&format!("{SUBMIT} --tasks 1"), 2).stderr,
        "`run --resume out --slurm` collects them",
    );
    expect(site.0.command("__task out 1").env("SLURM_ARRAY_TASK_ID", "0").output().unwrap(), 0);
    site.0.script("squeue", "");
    assert_contains(&site.run("run --resume out --slurm", 0).stdout, "All 10 runs are done");
}

#[test]
fn a_waiting_command_leaves_the_folder_to_the_collector() {
    for (options, variable) in [("--wait --quiet", "0"), ("-QW", "0"), ("--qui", "1")] {
        let site = Site::new();
        site.0.script("sbatch", "[ -z \"$SBATCH_WAIT\" ] && wc -l < sbatch.log");
        // The jobs run when they are first asked about.
        let jobs = "SLURM_ARRAY_TASK_ID=0 out/program __task out 1 && out/program __collect out";
        site.0.script("squeue", &format!("[ -e ran ] && exit; ({jobs}) >&2 && touch ran; echo 1"));
        let mut command = site.command(&format!("{SUBMIT} --tasks 1 -- {options}"));
        expect(command.env("SBATCH_WAIT", variable).output().unwrap(), 0);
        assert_eq!(site.0.table("out/runs.csv").len(), 10);
        let [array, collector] = &site.submissions()[..] else { panic!() };
        for word in array.split(' ').chain(collector.split(' ')) {
            assert!(
                !["--wait", "--qui", "-Q", "-W"].iter().any(|it| word.starts_with(it)),
                "{word}"
            );
        }
    }
}

#[test]
fn a_waiting_command_fails_if_the_jobs_leave_runs_undone() {
    let site = Site::new();
    site.0.script("squeue", "");
    assert_contains(&site.run(&format!("{SUBMIT} -- -W"), 2).stderr, "10 runs missing");
}

#[test]
fn options_that_would_not_run_the_batch_submit_nothing() {
    let site = Site::new();
    for options in ["--test", "-V", "--wrap=true", "other.sh", "--comment"] {
        site.run(&format!("{SUBMIT} -- {options}"), 2);
    }
    assert!(!site.0.path("sbatch.log").exists());
}

#[test]
fn a_job_is_known_where_a_site_leaves_out_parsable() {
    let site = Site::new();
    site.0.script("sbatch", "echo Submitted batch job 7 on cluster far");
    site.run(SUBMIT, 0);
    assert_contains(&site.submissions()[1], "--clusters=far --dependency=afterany:7 ");
}
