//! The timers of the device and of the host.
//!
//! Kernel: none
//! Spec: OpenCL API, Querying Devices

use crate::support::tables::Row;
use cl_utest::api::{Info, create_buffer, on, wait};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, Need, Outcome, Result, Stop, Test, call, constant, let_the_driver_run, make_utest};

type Time<'a> = Option<&'a mut Data<u64>>;

fn both_timers(t: &Test, device: Time, host: Time) -> Outcome {
    // SAFETY: each time is NULL or comes from `room`.
    unsafe { call!(clGetDeviceAndHostTimer(t.device(), device, host)) }
}

fn host_timer(t: &Test, host: Time) -> Outcome {
    // SAFETY: as in `both_timers`.
    unsafe { call!(clGetHostTimer(t.device(), host)) }
}

fn room() -> Data<u64> {
    Data::poisoned(1)
}

fn has_timers(t: &Test) -> Result<bool> {
    Ok(Info::Platform(&t.device().platform).value::<u64>(constant!(CL_PLATFORM_HOST_TIMER_RESOLUTION))? != 0)
}

fn require_timers(t: &Test) -> Outcome {
    if has_timers(t)? { Ok(()) } else { Err(Stop::skip("needs device and host timer synchronization")) }
}

/// The host's times from both calls are on one clock, which does not go back.
fn host_timer_advances(t: &Test) -> Outcome {
    require_timers(t)?;
    let [mut first, mut second, mut third] = [room(), room(), room()];
    host_timer(t, Some(&mut first))?;
    let_the_driver_run();
    both_timers(t, Some(&mut room()), Some(&mut second))?;
    let_the_driver_run();
    host_timer(t, Some(&mut third))?;
    t.expect_at_most("clGetHostTimer and a later clGetDeviceAndHostTimer", (&first, 0), (&second, 0))?;
    t.expect_at_most("clGetDeviceAndHostTimer and a later clGetHostTimer", (&second, 0), (&third, 0))?;
    t.expect(first[0] != third[0], || "the host timer stands still".into())
}
make_utest!(host_timer_advances, requires = [Need::OpenCl(2, 1)]);

/// A command's profiling times lie between the device's times from before and after it.
///
/// Spec: OpenCL API, Profiling Operations on Memory Objects and Kernels
fn device_timer_is_that_of_profiling(t: &Test) -> Outcome {
    require_timers(t)?;
    let (queue, buffer) = (t.new_queue(CL_QUEUE_PROFILING_ENABLE)?, create_buffer(t.context(), 0, 64, None)?);
    let (mut before, mut after, mut event) = (room(), room(), Handle::event());
    both_timers(t, Some(&mut before), Some(&mut room()))?;
    // The pauses outlast the timers' resolution.
    let_the_driver_run();
    on(&queue).recording(&mut event).write(&buffer, 0, &[1; 64])?;
    wait(&[&event])?;
    let_the_driver_run();
    both_timers(t, Some(&mut after), Some(&mut room()))?;
    let start = Info::Profiling(&event).get::<u64>(constant!(CL_PROFILING_COMMAND_START))?;
    let end = Info::Profiling(&event).get::<u64>(constant!(CL_PROFILING_COMMAND_END))?;
    t.expect_at_most("the device timer and a later command's start", (&before, 0), (&start, 0))?;
    t.expect_at_most("a command's end and the later device timer", (&end, 0), (&after, 0))
}
make_utest!(device_timer_is_that_of_profiling, requires = [Need::OpenCl(2, 1)]);

type Reading = Row<fn(&Test) -> Outcome>;

const NULL_TIMES: [Reading; 3] = [
    Row("clGetHostTimer::error::null_time", |t| host_timer(t, None)),
    Row("clGetDeviceAndHostTimer::error::null_host_time", |t| both_timers(t, Some(&mut room()), None)),
    Row("clGetDeviceAndHostTimer::error::null_device_time", |t| both_timers(t, None, Some(&mut room()))),
];

/// NULL in place of a time gives `CL_INVALID_VALUE`.
fn null_time(t: &Test, Row(_, read): Reading) -> Outcome {
    require_timers(t)?;
    t.expect_error(read(t), &[CL_INVALID_VALUE])
}
make_utest!(null_time, requires = [Need::OpenCl(2, 1)], harm = ErrorCode, unnamed_params = NULL_TIMES);

const READINGS: [Reading; 2] = [
    Row("clGetHostTimer::as_resolution_says", |t| host_timer(t, Some(&mut room()))),
    Row("clGetDeviceAndHostTimer::as_resolution_says", |t| both_timers(t, Some(&mut room()), Some(&mut room()))),
];

/// The timers give `CL_INVALID_OPERATION` exactly if `CL_PLATFORM_HOST_TIMER_RESOLUTION` is 0.
fn timer_support(t: &Test, Row(_, read): Reading) -> Outcome {
    let code = if has_timers(t)? { CL_SUCCESS } else { CL_INVALID_OPERATION };
    t.expect_error(read(t), &[code])
}
make_utest!(timer_support, requires = [Need::OpenCl(2, 1)], harm = ErrorCode, unnamed_params = READINGS);
