//! The errors of the semaphores' functions.
//!
//! Kernel: none
//! Covers: cl_khr_semaphore
//! Spec: OpenCL API, Semaphores

use super::{
    BINARY, FAMILY, SEMAPHORES, answer, binary, drain, properties, properties_with_device, semaphore_with, signal,
};
use crate::extension::command::{Command, enqueue};
use crate::support::tables::{Misuse, pairs};
use cl_utest::sys::*;
use cl_utest::{Data, NULL, Outcome, Test, call, create, make_utest};

const SEMAPHORE: &[i32] = &[CL_INVALID_SEMAPHORE_KHR];
const VALUE: &[i32] = &[CL_INVALID_VALUE];
const PROPERTY: &[i32] = &[CL_INVALID_PROPERTY];

const MISUSES: &[Misuse<()>] = &[
    Misuse("clCreateSemaphoreWithPropertiesKHR::null_context", &[CL_INVALID_CONTEXT], |_, ()| {
        // SAFETY: the list ends in 0.
        unsafe { create!(clCreateSemaphoreWithPropertiesKHR(NULL, &properties(&[]))) }.map(drop)
    }),
    Misuse("clCreateSemaphoreWithPropertiesKHR::null_properties", VALUE, |t, ()| {
        // SAFETY: no host memory is passed.
        unsafe { create!(clCreateSemaphoreWithPropertiesKHR(t.context(), NULL)) }.map(drop)
    }),
    Misuse("clCreateSemaphoreWithPropertiesKHR::no_type", VALUE, |t, ()| semaphore_with(t, &Data::new(&[0])).map(drop)),
    Misuse("clCreateSemaphoreWithPropertiesKHR::unknown_type", PROPERTY, |t, ()| {
        semaphore_with(t, &Data::new(&[CL_SEMAPHORE_TYPE_KHR.into(), 0x7777, 0])).map(drop)
    }),
    Misuse("clCreateSemaphoreWithPropertiesKHR::unknown_property", PROPERTY, |t, ()| {
        semaphore_with(t, &properties(&[0x7777, 1])).map(drop)
    }),
    Misuse("clCreateSemaphoreWithPropertiesKHR::repeated_property", PROPERTY, |t, ()| {
        semaphore_with(t, &properties(&BINARY)).map(drop)
    }),
    Misuse(
        "clCreateSemaphoreWithPropertiesKHR::no_device_in_list",
        &[CL_INVALID_DEVICE, CL_INVALID_PROPERTY],
        |t, ()| semaphore_with(t, &properties_with_device(t, 0)?).map(drop),
    ),
    Misuse("clGetSemaphoreInfoKHR::null_semaphore", SEMAPHORE, |_, ()| {
        // SAFETY: only the size is asked for, and there is room for it.
        unsafe { call!(clGetSemaphoreInfoKHR(NULL, CL_SEMAPHORE_TYPE_KHR, 0, NULL, &mut Data::<usize>::poisoned(1))) }
    }),
    Misuse("clGetSemaphoreInfoKHR::unknown_query", VALUE, |t, ()| answer(&binary(t)?, CL_DEVICE_NAME).map(drop)),
    Misuse("clGetSemaphoreInfoKHR::short_answer", VALUE, |t, ()| {
        let (semaphore, mut room) = (binary(t)?, Data::<u32>::poisoned(4));
        // SAFETY: the answer has more room than the driver is told.
        unsafe { call!(clGetSemaphoreInfoKHR(&semaphore, CL_SEMAPHORE_TYPE_KHR, 3, &mut room, NULL)) }
    }),
    // SAFETY: no host memory is passed.
    Misuse("clRetainSemaphoreKHR::null_semaphore", SEMAPHORE, |_, ()| unsafe { call!(clRetainSemaphoreKHR(NULL)) }),
    // SAFETY: no host memory is passed.
    Misuse("clReleaseSemaphoreKHR::null_semaphore", SEMAPHORE, |_, ()| unsafe { call!(clReleaseSemaphoreKHR(NULL)) }),
];

/// A wrong call gives the error that the specification lists.
///
/// Table: MISUSES
fn semaphore_error(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(semaphore_error, family = FAMILY, requires = [SEMAPHORES], harm = ErrorCode, unnamed_params = MISUSES);

const WAIT: &str = "clEnqueueWaitSemaphoresKHR::error";
const SIGNAL: &str = "clEnqueueSignalSemaphoresKHR::error";

/// A signal and a wait each refuse a NULL queue, no semaphores, a NULL semaphore, and a count without its wait list.
fn command_error(t: &Test, (function, mistake): (&str, &str)) -> Outcome {
    let (queue, semaphore) = (t.new_queue(0)?, binary(t)?);
    // A wait that a faulty driver lets through must be able to end.
    if function == WAIT {
        signal(Command::on(&queue), &[&semaphore])?;
        drain(&queue)?;
    }
    let (mut command, mut count, mut list) = (Command::on(&queue), 1, Data::new(&[0_usize]));
    if mistake != "null_semaphore" {
        list.write_address(0, &semaphore);
    }
    let code = match mistake {
        "null_queue" => {
            command.queue = None;
            CL_INVALID_COMMAND_QUEUE
        }
        "no_semaphores" => {
            count = 0;
            CL_INVALID_VALUE
        }
        "count_without_list" => {
            command.num_events = 1;
            CL_INVALID_EVENT_WAIT_LIST
        }
        _ => CL_INVALID_SEMAPHORE_KHR,
    };
    // SAFETY: the list is no shorter than its count.
    let outcome = unsafe {
        if function == WAIT {
            enqueue!(command, clEnqueueWaitSemaphoresKHR(count, &list, NULL))
        } else {
            enqueue!(command, clEnqueueSignalSemaphoresKHR(count, &list, NULL))
        }
    };
    t.expect_error(outcome, &[code])
}
make_utest!(
    command_error,
    family = FAMILY,
    requires = [SEMAPHORES],
    harm = ErrorCode,
    unnamed_params = pairs([SIGNAL, WAIT], ["null_queue", "no_semaphores", "null_semaphore", "count_without_list"])
);
