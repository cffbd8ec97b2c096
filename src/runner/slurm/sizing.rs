//! How many tasks a batch is cut into, and how long each may take.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::{
    input::describe_duration,
    record::{Run, Shard},
    runner::workload::Workload,
};

/// Array indexes stay below Slurm's default `MaxArraySize`.
pub(crate) const MOST_TASKS: usize = 1000;
/// By default there are enough tasks that none can take much longer than this.
const USUAL_TASK: Duration = Duration::from_mins(30);
const FEWEST_TASKS: usize = 4;
/// For starting and checking, but no more than a fifth of a short limit.
const MARGIN: Duration = Duration::from_mins(5);

pub(super) fn task_shard(index: usize, count: usize) -> Shard {
    Shard { number: index + 1, count }
}

pub(super) struct Tasks {
    pub count: usize,
    /// Those that have a run missing.
    pub needed: Vec<usize>,
    pub runs: usize,
    /// What each asks Slurm for.
    pub time: Duration,
}

/// `schedule` has each run, and whether it is missing. No task may take longer than `limit`.
pub(super) fn tasks(
    schedule: &[(Run, bool)],
    asked: Option<usize>,
    limit: Option<Duration>,
) -> Result<Tasks> {
    let cut_into = |count: usize| {
        let mut work: Vec<Workload> =
            std::iter::repeat_with(Workload::default).take(count).collect();
        let missing = schedule.iter().enumerate().filter(|(_, (_, is_missing))| *is_missing);
        missing.for_each(|(place, (run, _))| work[place % count].add(run, 1));
        Tasks {
            count,
            needed: (0..count).filter(|&index| work[index].runs() > 0).collect(),
            runs: schedule.iter().filter(|(_, is_missing)| *is_missing).count(),
            time: work.iter().map(|work| work.worst_case(1)).max().unwrap_or_default(),
        }
    };
    let (most, whole) = (MOST_TASKS.min(schedule.len()), cut_into(1).time);
    let usual = (whole.div_duration_f64(USUAL_TASK).ceil() as usize).max(FEWEST_TASKS);
    let mut tasks = cut_into(asked.unwrap_or(usual).min(most));
    let Some(limit) = limit else {
        return Ok(Tasks { time: tasks.time.saturating_add(MARGIN), ..tasks });
    };
    let margin = MARGIN.min(limit / 5);
    while tasks.time > limit - margin {
        let (needs, allowed) = (describe_duration(tasks.time), describe_duration(limit));
        ensure!(
            asked.is_none(),
            "each of {} tasks may take {needs}, but a job may take only {allowed}; leave out --tasks",
            tasks.count
        );
        if tasks.count == most {
            bail!(
                "even with {most} tasks one may take {needs}, but a job may take only {allowed}; lower the \
                 time limits, or choose another partition with `-- --partition=NAME`"
            );
        }
        tasks = cut_into((tasks.count + tasks.count.div_ceil(8)).min(most));
    }
    Ok(Tasks { time: (tasks.time + MARGIN).min(limit), ..tasks })
}
