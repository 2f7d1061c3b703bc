//! The worker process: the only one that loads a driver.

use super::Suite;
use super::devices::Summary;
use super::executor::Executor;
use super::protocol::{Event, Order};
use super::usage::{self, Spent};
use crate::cl::{platform, state};
use rustix::event::{PollFd, PollFlags, poll};
use std::io::{BufRead, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub const FLAG: &str = "--worker";
/// Ending a job early costs its builds again, so this is longer than most jobs take with a cold compiler.
const SLOW_JOB: Duration = Duration::from_secs(3);

pub fn serve(suite: &Suite) -> ExitCode {
    fill_heap_with(crate::model::FREED_BYTE);
    let channel = take_channel().expect("a worker's standard input is a socket to its supervisor");
    die_with_supervisor(channel.try_clone().expect("cannot watch the supervisor"));
    let answers = channel.try_clone().expect("cannot answer the supervisor");
    let emit = Arc::new(move |event: Event| {
        if matches!(event, Event::Ended { .. } | Event::Ready(_) | Event::Unavailable(_)) {
            await_output_collected();
        }
        if crate::text::write_line(&answers, &event).is_err() || matches!(event, Event::Ended { usable: false, .. }) {
            kill_group();
        }
    });
    let mut executor = None;
    for line in BufReader::new(&channel).lines().map_while(Result::ok) {
        let order = serde_json::from_str(&line).expect("the supervisor is the same binary");
        if matches!(&order, Order::Open(setup) if setup.is_timed) {
            // The filling would be timed as the driver's work.
            fill_heap_with(0);
        }
        match order {
            Order::ListDevices(setup) => {
                emit(
                    platform::devices(&setup.libraries)
                        .map_or_else(Event::Unavailable, |all| Event::Devices(all.iter().map(Summary::of).collect())),
                );
            }
            Order::Open(setup) => match Executor::open(suite, setup, emit.clone()) {
                Ok((opened, identity)) => {
                    executor = Some(opened);
                    emit(Event::Ready(Box::new(identity)));
                }
                Err(reason) => emit(Event::Unavailable(reason)),
            },
            Order::Run { batches, inputs, shares_programs, may_end_early, trace } => {
                let executor = executor.as_ref().expect("only a ready worker gets cases");
                let started = Instant::now();
                state::take_driver_time();
                let last_start = may_end_early.then_some(started + SLOW_JOB);
                for batch in &batches {
                    executor.run_batch(batch, inputs, shares_programs, last_start, trace.as_deref());
                }
                let state::DriverTime { build, run: launch } = state::take_driver_time();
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

/// A driver that reads freed or fresh memory then gets no usable pointer, and no zeros or old values that look right.
/// A byte of 0 ends the filling.
fn fill_heap_with(byte: u8) {
    #[cfg(target_env = "gnu")]
    // SAFETY: no driver is loaded yet, and no other thread allocates.
    unsafe {
        libc::mallopt(libc::M_PERTURB, byte.into());
    }
}

/// Moves the socket off standard input, where the driver and its children would find it.
fn take_channel() -> std::io::Result<UnixStream> {
    let channel = std::io::stdin().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
    Ok(channel.into())
}

fn die_with_supervisor(channel: UnixStream) {
    std::thread::spawn(move || {
        // A hang-up is reported without being asked for.
        let mut hang_up = [PollFd::new(&channel, PollFlags::empty())];
        while poll(&mut hang_up, None).unwrap_or(0) == 0 {}
        kill_group();
    });
}

/// Ends this process and whatever the driver started; the supervisor made them a group.
fn kill_group() {
    let _ = rustix::process::kill_current_process_group(rustix::process::Signal::KILL);
}

/// Lets the supervisor read what the driver has printed, so that it goes with the right case.
fn await_output_collected() {
    // SAFETY: NULL asks for every C stream to be flushed.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    for _ in 0..200 {
        if rustix::io::ioctl_fionread(std::io::stderr()).unwrap_or(0) == 0 {
            return;
        }
        std::thread::sleep(Duration::from_micros(250));
    }
}
