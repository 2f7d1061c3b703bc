//! A worker process, as its supervisor sees it: a socket, a pipe of output, and an end.

use super::environment::Environment;
use super::output::Output;
use super::protocol::{Event, Order};
use crate::exit::Fatal;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Signal, kill_process_group};
use std::io::{PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

const CHUNK_BYTES: usize = 1 << 16;
/// How often a silent worker's time limit is looked at.
pub const TICK: Duration = Duration::from_millis(50);

pub struct Process {
    child: Child,
    channel: UnixStream,
    unparsed: Vec<u8>,
    pipe: Option<PipeReader>,
    pub output: Output,
    forward_output: bool,
    /// The worker has closed its socket, or has written something that is no event.
    pub gone: bool,
    _cache: tempfile::TempDir,
}

/// Waits until one of the descriptors can be read, and tells whether one can.
pub fn wait_readable<'a>(descriptors: impl IntoIterator<Item = BorrowedFd<'a>>, longest: Duration) -> bool {
    let mut entries: Vec<_> = descriptors.into_iter().map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
    poll(&mut entries, longest.try_into().ok().as_ref()).is_ok_and(|ready| ready > 0)
}

impl Process {
    pub fn spawn(environment: &Environment) -> Result<Self, Fatal> {
        let (wrapper, cache) = (&environment.setup.wrapper, environment.scratch.cache_folder()?);
        let spawn = || -> std::io::Result<_> {
            let mut command = environment.setup.command();
            let (channel, theirs) = UnixStream::pair()?;
            let (pipe, printed) = std::io::pipe()?;
            command.arg(super::worker::FLAG).process_group(0);
            command.stdin(OwnedFd::from(theirs)).stdout(printed.try_clone()?).stderr(printed);
            environment.set_variables(&mut command, cache.path());
            Ok((command.spawn()?, channel, Some(pipe)))
        };
        let program = wrapper.first().map_or("a worker", String::as_str);
        let (child, channel, pipe) =
            spawn().map_err(|error| Fatal::usage(format!("cannot start {program}: {error}")))?;
        Ok(Self {
            child,
            channel,
            unparsed: Vec::new(),
            pipe,
            output: Output::default(),
            forward_output: environment.shows_output,
            gone: false,
            _cache: cache,
        })
    }

    /// A worker that cannot be written to has died, which reading its events will show.
    pub fn send(&self, order: &Order) {
        let _ = crate::text::write_line(&self.channel, order);
    }

    pub fn descriptors(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.pipe.iter().map(AsFd::as_fd).chain([self.channel.as_fd()])
    }

    pub fn has_output(&self) -> bool {
        self.pipe.as_ref().is_some_and(|pipe| wait_readable([pipe.as_fd()], Duration::ZERO))
    }

    /// The events that have arrived; does not wait.
    pub fn events(&mut self) -> Vec<Event> {
        let mut chunk = [0; CHUNK_BYTES];
        while !self.gone && wait_readable([self.channel.as_fd()], Duration::ZERO) {
            let read = self.channel.read(&mut chunk).unwrap_or(0);
            self.unparsed.extend_from_slice(&chunk[..read]);
            self.gone = read == 0;
        }
        let complete = self.unparsed.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let lines: Vec<u8> = self.unparsed.drain(..complete).collect();
        let parsed = lines.split_inclusive(|&byte| byte == b'\n').map(serde_json::from_slice);
        parsed.map_while(|event| event.inspect_err(|_| self.gone = true).ok()).collect()
    }

    /// Call only after [`has_output`](Self::has_output) has said so.
    pub fn collect_output(&mut self) {
        let mut chunk = [0; CHUNK_BYTES];
        let read = self.pipe.as_mut().and_then(|pipe| pipe.read(&mut chunk).ok()).unwrap_or(0);
        if read == 0 {
            self.pipe = None;
        }
        if self.forward_output {
            let _ = std::io::stderr().write_all(&chunk[..read]);
        }
        self.output.add(&chunk[..read]);
    }

    /// Gives the worker `grace` to end by itself, then kills it with all that it started.
    /// The status is absent if it did not end by itself.
    pub fn end(&mut self, grace: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + grace;
        let status = loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline && self.has_output() => self.collect_output(),
                Ok(None) if Instant::now() < deadline => std::thread::sleep(Duration::from_micros(200)),
                waited => break waited.ok().flatten(),
            }
        };
        self.kill();
        // A pipe holds one chunk, unless the driver has enlarged it.
        for _ in 0..32 {
            if self.has_output() {
                self.collect_output();
            }
        }
        status
    }

    fn kill(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        // A process stuck in a kernel driver may never die, and must not hold the run up.
        let deadline = Instant::now() + Duration::from_secs(2);
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_micros(500));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.kill();
        }
    }
}
