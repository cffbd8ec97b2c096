//! A batch on a real Slurm. `just test-slurm` starts one on this machine and runs this.

#[expect(dead_code, reason = "shared with the other tests")]
mod support;

use std::path::Path;

use support::*;

fn slurm(sandbox: &Sandbox, program: &str, arguments: &str) -> String {
    expect(sandbox.command_of(Path::new(program), arguments).output().unwrap(), 0).stdout
}

fn job_numbers(said: &str) -> Vec<&str> {
    said.split("job ").skip(1).filter_map(|rest| rest.split_whitespace().next()).collect()
}

#[test]
fn a_cancelled_task_is_submitted_again_and_the_rows_are_those_of_a_calm_batch() {
    let sandbox = Sandbox::new();
    let gated = "echo $1 >> log; if [ $1 = 5 ]; then echo $SLURM_ARRAY_TASK_ID > t; mv t task; until [ -e go ]; do sleep 0.01; done; fi; echo RRDD";
    let settings = "algorithms = ['bfs', 'ids']\nseeds = [0, 1, 2, 3, 4, 5, 6, 7]\nlimits = { time = '5m', memory = '256MiB' }";
    sandbox.shell_experiment("e.toml", settings, &[("gated", gated)]);
    let submit = "run e.toml --slurm --tasks 3 --out 100%'s -- --comment=passed-on";
    let wait_for = |job: &str| {
        eventually("the report is written", || {
            !slurm(&sandbox, "squeue", "-h -o %i").lines().any(|live| live == job)
        })
    };

    let said = sandbox.run(submit, 0).stdout;
    assert_contains(&said, "submitted 24 runs in 3 tasks");
    let [array, report] = job_numbers(&said)[..] else { panic!("{said}") };
    eventually("a task is held up", || sandbox.path("task").exists());
    assert_contains(&slurm(&sandbox, "squeue", &format!("-h -o %k -j {report}")), "passed-on");
    assert_contains(&sandbox.run(submit, 2).stderr, "still at work");
    slurm(&sandbox, "scancel", &format!("{array}_{}", sandbox.read("task")));
    wait_for(report);
    assert_contains(&sandbox.read("100%'s/index.html"), "(partial)");
    let done = sandbox.table("100%'s/runs.csv").len();

    sandbox.write("go", "");
    let said = sandbox.run(submit, 0).stdout;
    assert_contains(&said, &format!("submitted {} runs in 1 tasks", 24 - done));
    wait_for(job_numbers(&said)[1]);
    assert_eq!(
        sandbox.read("log").lines().count(),
        9,
        "only the run that was cut off is done again"
    );
    sandbox.run("run e.toml --out calm", 0);
    assert_eq!(sandbox.steady_rows("100%'s"), sandbox.steady_rows("calm"));
    assert_contains(&sandbox.run(submit, 0).stdout, "All 24 runs are done");
}

#[test]
fn tasks_fit_a_partition_of_one_minute_and_an_array_option_makes_one_collector() {
    let sandbox = Sandbox::new();
    let settings = "algorithms = ['bfs']\nseeds = [0, 1, 2, 3, 4, 5]\nlimits = { time = '30s', memory = '256MiB' }";
    sandbox.shell_experiment("e.toml", settings, &[]);
    let refusal =
        sandbox.run("run e.toml --slurm --out long --time-limit 2m -- -p short", 2).stderr;
    assert_contains(&refusal, "a job may take only 1min");

    let said = sandbox.run("run e.toml --slurm --out out -- -p short --array=0-9%1", 0).stdout;
    assert_contains(&said, "submitted 6 runs in 6 tasks");
    let report = job_numbers(&said)[1];
    eventually("the report is written", || {
        !slurm(&sandbox, "squeue", "-h -o %F").lines().any(|live| live == report)
    });
    assert_eq!(sandbox.table("out/runs.csv").len(), 6);
    let logs = std::fs::read_dir(sandbox.path("out/slurm"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    assert_eq!(logs.filter(|name| name.to_string_lossy().ends_with("-report.log")).count(), 1);
}

#[test]
fn wait_returns_when_the_report_is_written_and_quiet_loses_no_job() {
    let sandbox = Sandbox::new();
    let settings = "algorithms = ['bfs']\nseeds = [0, 1]\nlimits = { memory = '256MiB' }";
    sandbox.shell_experiment("e.toml", settings, &[]);
    for (out, options, variable) in [("a", "-vQW", "no"), ("b", "--qui", "yes")] {
        let mut command = sandbox.command(&format!("run e.toml --slurm --out {out} -- {options}"));
        let said = expect(command.env("SBATCH_WAIT", variable).output().unwrap(), 0).stdout;
        assert_eq!(sandbox.table(&format!("{out}/runs.csv")).len(), 2);
        let log = sandbox.read(&format!("{out}/slurm/{}-report.log", job_numbers(&said)[1]));
        assert!(!log.is_empty() && !log.contains("error"), "{log}");
    }
}
