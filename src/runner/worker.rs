//! The worker process: the only one that loads a driver.

use super::Suite;
use super::devices;
use super::executor::Executor;
use super::protocol::{Event, Order};
use super::usage::{self, Spent};
use crate::cl::{call, platform};
use std::io::{BufRead, BufReader};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::time::{Duration, Instant};

pub const FLAG: &str = "--worker";

pub fn serve(suite: &Suite) -> ExitCode {
    let channel = take_channel().expect("a worker's standard input is a socket to its supervisor");
    die_with_supervisor(channel.try_clone().expect("cannot watch the supervisor"));
    let mut emit = |event: Event| {
        if matches!(event, Event::Ended { .. } | Event::Ready(_)) {
            await_output_collected();
        }
        if crate::text::write_line(&channel, &event).is_err() || matches!(event, Event::Ended { usable: false, .. }) {
            kill_group();
        }
    };
    let mut executor = None;
    for line in BufReader::new(&channel).lines().map_while(Result::ok) {
        match serde_json::from_str(&line).expect("the supervisor is the same binary") {
            Order::ListDevices(setup) => {
                emit(
                    platform::devices(setup.library.as_deref())
                        .map_or_else(Event::Unavailable, |all| Event::Devices(devices::table(&all))),
                );
            }
            Order::Open(setup) => match Executor::open(suite, setup) {
                Ok(opened) => emit(Event::Ready(executor.insert(opened).identity())),
                Err(reason) => emit(Event::Unavailable(reason)),
            },
            Order::Run { batches, trace } => {
                let executor = executor.as_ref().expect("only a ready worker gets cases");
                let started = Instant::now();
                call::take_driver_time();
                for batch in &batches {
                    executor.run_batch(batch, trace.as_deref(), &mut emit);
                }
                let (build, launch) = call::take_driver_time();
                let host = started.elapsed().saturating_sub(build + launch);
                emit(Event::Done(Spent { build, launch, host, resident: usage::resident() }));
            }
            Order::Quit => break,
        }
    }
    drop(executor);
    emit(Event::Closed);
    ExitCode::SUCCESS
}

/// Moves the socket off standard input, where the driver and its children would find it.
fn take_channel() -> std::io::Result<UnixStream> {
    let channel = std::io::stdin().as_fd().try_clone_to_owned()?;
    let null = std::fs::File::open("/dev/null")?;
    // SAFETY: both descriptors are open, and nothing holds on to what standard input was.
    unsafe { libc::dup2(null.as_raw_fd(), libc::STDIN_FILENO) };
    Ok(channel.into())
}

fn die_with_supervisor(channel: UnixStream) {
    std::thread::spawn(move || {
        let mut hang_up = libc::pollfd { fd: channel.as_raw_fd(), events: 0, revents: 0 };
        // SAFETY: one valid entry is passed, and `channel` keeps its descriptor open.
        while unsafe { libc::poll(&raw mut hang_up, 1, -1) } < 1 {}
        kill_group();
    });
}

/// Ends this process and whatever the driver started; the supervisor made them a group.
fn kill_group() {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(0, libc::SIGKILL) };
}

/// Lets the supervisor read what the driver has printed, so that it goes with the right case.
fn await_output_collected() {
    // SAFETY: NULL asks for every C stream to be flushed.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    for _ in 0..200 {
        let mut unread: libc::c_int = 0;
        // SAFETY: FIONREAD writes one int.
        if unsafe { libc::ioctl(libc::STDERR_FILENO, libc::FIONREAD, &raw mut unread) } != 0 || unread == 0 {
            return;
        }
        std::thread::sleep(Duration::from_micros(250));
    }
}
