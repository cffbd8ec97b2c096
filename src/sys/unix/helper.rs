//! A helper process, which takes requests on its standard input and starts processes of its own.

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Write},
    process::{Child, ChildStdout, Command, Stdio},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use rustix::{
    event::{PollFd, PollFlags, Timespec, poll},
    process::{Pid, Signal, kill_process, kill_process_group},
};

use super::kernel::tree;

/// This process's helpers. Any other child of it is the orphan of one that was killed.
static HELPERS: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// A running helper. Ctrl-C does not reach it, and nothing that it started outlives this value.
pub(crate) struct Helper {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Helper {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        tree::adopt_orphans()?;
        tree::detach(command);
        let mut helpers = HELPERS.lock().unwrap_or_else(PoisonError::into_inner);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        helpers.push(Pid::from_child(&child));
        let replies = BufReader::new(child.stdout.take().ok_or(ErrorKind::BrokenPipe)?);
        Ok(Self { child, replies })
    }

    pub fn send(&mut self, order: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(ErrorKind::BrokenPipe)?.write_all(order)
    }

    /// Its one line in reply to an order, or `None` if that has not begun after this long. The line
    /// is empty if the helper has ended.
    pub fn reply_within(&mut self, patience: Duration) -> io::Result<Option<String>> {
        let mut watched = [PollFd::new(self.replies.get_ref(), PollFlags::IN)];
        if poll(&mut watched, Timespec::try_from(patience).ok().as_ref()) != Ok(1) {
            return Ok(None);
        }
        let mut reply = String::new();
        self.replies.read_line(&mut reply).map(|_| Some(reply))
    }

    pub fn kill(&mut self) -> io::Result<()> {
        self.child.kill()
    }

    /// Kills it with the children that have stayed in its process group.
    pub(super) fn kill_group(&mut self) {
        // They may have ended by themselves. The number is still theirs, as it has not been reaped.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
    }

    /// Lets it clean up and end, or cleans up after it. Tells whether it was ended from outside and
    /// not by an error of its own.
    pub fn dismiss(&mut self) -> bool {
        let Some(orders) = self.child.stdin.take() else { return false };
        drop(orders);
        let _ = kill_process(Pid::from_child(&self.child), Signal::CONT);
        let _ = io::copy(&mut self.replies, &mut io::sink());
        let killed =
            self.child.wait().is_ok_and(|status| status.code().is_none_or(|code| code == 0));
        let mut helpers = HELPERS.lock().unwrap_or_else(PoisonError::into_inner);
        helpers.retain(|&helper| helper != Pid::from_child(&self.child));
        tree::kill_orphans(Pid::from_child(&self.child), &helpers);
        killed
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.dismiss();
    }
}
