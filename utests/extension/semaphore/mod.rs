//! `cl_khr_semaphore` and `cl_khr_external_semaphore`.
//!
//! A driver may block in the call that enqueues a signal or a wait. So each wait comes after its signal has been
//! flushed, and no command waits for a user event. Cases use queues of their own, which a stuck wait cannot spoil for
//! others.

mod errors;
mod external;
mod queries;
mod signals;

use super::command::{Command, enqueue};
use cl_utest::api::{self, Info, flush};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, NULL, Need, Outcome, Result, Revision, Stop, Test, constant, create, query, untraced};
use std::time::{Duration, Instant};

const EXTENSION: &str = "cl_khr_semaphore";
const FAMILY: &str = "extension::cl_khr_semaphore";
const SEMAPHORES: Need = Need::Extension(EXTENSION);

const BINARY: [u64; 2] = [CL_SEMAPHORE_TYPE_KHR as u64, CL_SEMAPHORE_TYPE_BINARY_KHR as u64];

/// The properties of a binary semaphore, then `more`, then 0.
fn properties(more: &[u64]) -> Data<u64> {
    Data::new(&[&BINARY, more, &[0]].concat())
}

/// The properties of a binary semaphore whose list of devices has the one under test `count` times.
fn properties_with_device(t: &Test, count: usize) -> Result<Data<u64>> {
    super::require_revision(t, EXTENSION, Revision(0, 9, 1))?;
    let mut list = properties(&[&[CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR.into()][..], &vec![0; count + 1]].concat());
    (0..count).for_each(|index| list.write_address(8 * (BINARY.len() + 1 + index), t.device()));
    Ok(list)
}

fn semaphore_with(t: &Test, properties: &Data<u64>) -> Result<Handle> {
    assert_eq!(properties.last(), Some(&0), "a list of properties ends in 0");
    // SAFETY: the list ends in 0.
    unsafe { create!(clCreateSemaphoreWithPropertiesKHR(t.context(), properties)) }
}

fn binary(t: &Test) -> Result<Handle> {
    semaphore_with(t, &properties(&[]))
}

fn answer(semaphore: &Handle, name: u32) -> Result<Data<u8>> {
    // SAFETY: `query!` sizes the answer.
    unsafe { query!(clGetSemaphoreInfoKHR(semaphore, name)) }
}

/// Enqueues a signal and flushes its queue.
fn signal(command: Command, semaphores: &[&Handle]) -> Outcome {
    let queue = command.queue;
    // SAFETY: the count is that of the list.
    unsafe { enqueue!(command, clEnqueueSignalSemaphoresKHR(semaphores.len() as u32, semaphores, NULL)) }?;
    queue.map_or(Ok(()), flush)
}

fn wait(command: Command, semaphores: &[&Handle]) -> Outcome {
    // SAFETY: the count is that of the list.
    unsafe { enqueue!(command, clEnqueueWaitSemaphoresKHR(semaphores.len() as u32, semaphores, NULL)) }
}

/// As `clFinish`, but fails if the queue's commands are still not over after some seconds.
fn drain(queue: &Handle) -> Outcome {
    let (mut marker, deadline) = (Handle::event(), Instant::now() + Duration::from_secs(4));
    api::on(queue).recording(&mut marker).marker()?;
    flush(queue)?;
    while untraced(|| Info::Event(&marker).value::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS)))? > CL_COMPLETE {
        if Instant::now() > deadline {
            return Err(Stop::fail("a queue with a semaphore's command does not finish"));
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    api::finish(queue)
}
