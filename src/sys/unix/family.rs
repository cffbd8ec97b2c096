//! Starts, measures and kills a *family*: a process with all its descendants.

use std::{
    fs::File,
    io::{self, Read},
    os::{
        fd::{AsFd, OwnedFd},
        unix::{
            net::UnixStream,
            process::{CommandExt, ExitStatusExt},
        },
    },
    process::{Command, ExitStatus, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{Pid, Signal, kill_process_group},
};
use signal_hook::consts::{SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGTERM};

use super::{
    interrupt::Interrupt,
    kernel::tree::{ProcessTree, adopt_orphans},
    process::{self, Reaping},
};
use crate::sys::{
    Bytes, clock,
    ending::{Death, Exit, Usage},
};

/// Makes this process supervise one family at a time, while its standard input stays open.
pub(crate) struct Supervisor {
    /// Becomes readable when a child ends.
    child_ended: UnixStream,
    dismissal: Interrupt,
    continued: Arc<AtomicBool>,
}

impl Supervisor {
    pub fn new() -> io::Result<Self> {
        adopt_orphans()?;
        let (child_ended, notifier) = UnixStream::pair()?;
        child_ended.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
        let continued = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register(SIGCONT, continued.clone())?;
        Ok(Self { child_ended, dismissal: Interrupt::on(&[SIGTERM, SIGINT, SIGHUP])?, continued })
    }

    pub fn start(&mut self, command: &mut Command) -> io::Result<Family<'_>> {
        self.continued.store(false, Ordering::Relaxed);
        let started = clock::now();
        let mut child =
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0).spawn()?;
        let mut family = Family {
            supervisor: self,
            leader: Pid::from_child(&child),
            pipes: [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)]
                .map(|pipe| pipe.map(File::from)),
            usage: Usage { cpu: Duration::ZERO, waited: None, peak: Bytes(0) },
            tree: ProcessTree::default(),
            started,
        };
        let unblocked = family
            .pipes
            .iter()
            .flatten()
            .try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true));
        unblocked.inspect_err(|_| {
            family.kill();
        })?;
        Ok(family)
    }
}

/// A running process with its descendants. They live until [`Self::kill`].
pub(crate) struct Family<'a> {
    supervisor: &'a Supervisor,
    leader: Pid,
    /// Standard output and standard error, until they close.
    pipes: [Option<File>; 2],
    usage: Usage,
    tree: ProcessTree,
    /// When it started, by [`clock::now`].
    pub started: Instant,
}

impl Family<'_> {
    /// Sleeps until there is output, a member ends, or `longest` has passed. Gives `None` if the
    /// supervisor has been dismissed.
    pub fn wait(&self, longest: Duration) -> Option<()> {
        let (orders, mut child_ended) = (io::stdin(), &self.supervisor.child_ended);
        let pipes = self.pipes.iter().flatten().map(File::as_fd);
        let sources =
            [orders.as_fd(), self.supervisor.child_ended.as_fd()].into_iter().chain(pipes);
        let mut watched: Vec<PollFd> =
            sources.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        // A signal that cuts the sleep short is one more reason to look.
        let _ = poll(&mut watched, Timespec::try_from(longest).ok().as_ref());
        let _ = child_ended.read(&mut [0; 256]);
        (watched[0].revents().is_empty() && self.supervisor.dismissal.received().is_none())
            .then_some(())
    }

    /// Appends what has come on standard output and standard error, without waiting. It takes no more
    /// than a pipe can hold, so that endless output cannot keep it busy.
    pub fn read_output(&mut self, outputs: &mut [Vec<u8>; 2]) {
        const PIPE_CAPACITY: usize = 1 << 20;
        for (pipe, bytes) in self.pipes.iter_mut().zip(outputs) {
            pipe.take_if(|pipe| {
                let read = pipe.take(PIPE_CAPACITY as u64).read_to_end(bytes);
                read.is_ok_and(|read| read < PIPE_CAPACITY)
            });
        }
    }

    /// How the process that was started ended, if it just has.
    pub fn exit(&mut self) -> Option<Exit> {
        while let Reaping::Reaped { process, status, .. } = self.reap_one() {
            if process == self.leader.as_raw_pid() {
                let status = ExitStatus::from_raw(status);
                return Some(
                    status.signal().map_or(Exit::Status(status.code().unwrap_or(1)), |signal| {
                        Exit::Killed(death_by(signal))
                    }),
                );
            }
        }
        None
    }

    /// The memory that its members hold now.
    pub fn measure_memory(&mut self) -> Bytes {
        let held = self.tree.memory(self.usage.peak);
        (self.usage.peak, self.usage.waited) = (self.usage.peak.max(held), self.tree.waited());
        held
    }

    /// How long its members had waited for a core when memory was last measured.
    pub fn waited(&self) -> Duration {
        self.usage.waited.unwrap_or_default()
    }

    /// The processor time of all its members so far, the dead ones included.
    pub fn measure_cpu(&mut self) -> Duration {
        self.usage.cpu + self.tree.cpu()
    }

    /// Whether the supervisor was stopped and continued meanwhile, however briefly.
    pub fn was_suspended(&self) -> bool {
        self.supervisor.continued.load(Ordering::Relaxed)
    }

    /// Ends every member that is left. Their last output can still be read.
    pub fn kill(&mut self) -> Usage {
        loop {
            match self.reap_one() {
                Reaping::NoChildren if !self.tree.has_orphans() => {
                    return Usage {
                        cpu: self.usage.cpu.max(self.tree.most_cpu_seen()),
                        ..self.usage
                    };
                }
                Reaping::Reaped { .. } => {}
                Reaping::StillRunning | Reaping::NoChildren => {
                    // Those outside the group are found through their parents, so before these die.
                    let members = self.tree.members();
                    // The group dies at one stroke, which no chain of forks can outrun.
                    let _ = kill_process_group(self.leader, Signal::KILL);
                    process::kill_all(&members);
                    std::thread::sleep(Duration::from_micros(500));
                }
            }
        }
    }

    fn reap_one(&mut self) -> Reaping {
        let reaping = process::reap_one();
        if let Reaping::Reaped { cpu, peak, .. } = reaping {
            (self.usage.cpu, self.usage.peak) = (self.usage.cpu + cpu, self.usage.peak.max(peak));
        }
        reaping
    }
}

fn death_by(signal: i32) -> Death {
    let name = signal_hook::low_level::signal_name(signal).unwrap_or("unnamed");
    let may_be_external = matches!(signal, SIGINT | SIGTERM | SIGKILL);
    Death { cause: format!("signal {signal} ({name})"), may_be_external }
}
