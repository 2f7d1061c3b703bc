//! Takes a case's builds, buffers and launches to the device by another [`Route`], without the test knowing.
//!
//! The helpers ask here how to do their work. What a test does past them, a route cannot change, so the case is then
//! skipped: it must never pass for one that took the route.

pub(super) mod build;
pub mod command_buffer;
pub(super) mod memory;
pub(super) mod out_of_order;
mod spirv;
pub mod sub_device;

use super::{Device, Handle, state};
use crate::model::{Function, Need, Outcome, Role, Route, Setup, Stop};
use opencl_sys::*;
use std::cell::Cell;
use std::sync::Arc;

/// A route, with the run's settings for it.
#[derive(Clone)]
pub struct Chosen {
    pub route: Route,
    pub setup: Arc<Setup>,
}

/// The route's part of a case's state.
#[derive(Default)]
pub struct Progress {
    pub(super) chosen: Option<Chosen>,
    /// The route has changed something that the case relies on.
    is_taken: bool,
    obstacle: Option<Obstacle>,
    /// Objects of the route's own, which are released once the case's commands have completed.
    kept: Vec<Handle>,
    out_of_order: out_of_order::Dependencies,
}

/// Why the route cannot carry a case.
struct Obstacle {
    reason: String,
    /// How many failures the case had by then.
    earlier_failures: usize,
}

impl Progress {
    pub(super) fn on(chosen: Option<Chosen>) -> Self {
        Self { chosen, ..Self::default() }
    }
}

thread_local! {
    /// The calls of this thread are a route's own, and not the test's.
    static IS_ROUTE_AT_WORK: Cell<bool> = const { Cell::new(false) };
}

/// The running case's.
pub fn current() -> Option<Route> {
    state::current().route.chosen.as_ref().map(|chosen| chosen.route)
}

/// Runs steps of the route's own, which are no obstacle to it.
pub(super) fn working<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_ROUTE_AT_WORK.set(self.0);
        }
    }
    let _restore = Restore(IS_ROUTE_AT_WORK.replace(true));
    work()
}

/// Runs steps of the harness's own by the ordinary route.
pub(super) fn without<R>(work: impl FnOnce() -> R) -> R {
    let chosen = state::current().route.chosen.take();
    let result = work();
    state::current().route.chosen = chosen;
    result
}

pub fn mark_taken() {
    state::current().route.is_taken = true;
}

/// Skips the case, whatever its test does with the result. `what` continues "a case that".
pub fn cannot_carry(what: &str) -> Stop {
    let route = current().map_or(String::new(), |route| route.to_string());
    give_up(format!("the {route} route cannot carry a case that {what}"))
}

/// As [`cannot_carry`], with the whole reason.
pub fn give_up(reason: String) -> Stop {
    // The test is about to release what its launches use, which it would have waited for.
    state::clean_up(out_of_order::finish_queue());
    let mut state = state::current();
    let earlier_failures = state.checks.failures.len();
    Stop::Skip(state.route.obstacle.get_or_insert(Obstacle { reason, earlier_failures }).reason.clone())
}

/// For a helper that cannot fail: on these routes, the test's next call skips the case.
pub fn rules_out(routes: &[Route], what: &str) {
    if !IS_ROUTE_AT_WORK.get() && current().is_some_and(|route| routes.contains(&route)) {
        cannot_carry(what);
    }
}

/// Skips the case instead of making a call of its test that would go round the route.
pub(super) fn admit(function: &Function) -> Outcome {
    let Some(route) = current().filter(|_| !IS_ROUTE_AT_WORK.get()) else { return Ok(()) };
    let obstacle = match (route, function.role) {
        // Whatever has happened, no command may be left waiting.
        (_, Some(Role::Finish | Role::SetEventStatus)) => return Ok(()),
        (_, Some(Role::Build | Role::Compile | Role::Link)) if route.changes_builds() => "builds a program by itself",
        (_, Some(Role::DescribeBuild)) if route.changes_builds() => "asks about a program's source or its build",
        (Route::CommandBuffer, Some(Role::Launch)) => "enqueues a kernel by itself",
        // A command buffer keeps its kernel, and a program that has a kernel cannot be built again.
        (Route::CommandBuffer, Some(Role::Build | Role::Compile)) if !state::current().route.kept.is_empty() => {
            "builds a program by itself after a command"
        }
        (Route::SubDevice, Some(Role::DescribeDevices)) => "asks about the device itself",
        _ => return state::current().route.obstacle.as_ref().map_or(Ok(()), |it| Err(Stop::skip(&it.reason))),
    };
    Err(cannot_carry(obstacle))
}

/// Skips the case if the device does not offer its route.
pub fn require(device: &Device) -> Outcome {
    let has_bits = |query, bits: u64| device.info::<u64>(query).is_ok_and(|offered| offered & bits != 0);
    let (is_offered, need) = match current() {
        None | Some(Route::Binary | Route::SubDevice) => return Ok(()),
        Some(Route::Spirv) => (!device.spirv_versions().is_empty(), "SPIR-V"),
        Some(Route::Link) => (device.supports(Need::OpenCl(1, 2)), "OpenCL 1.2"),
        Some(Route::CommandBuffer) => (command_buffer::is_offered(device), "command buffers for a plain queue"),
        Some(Route::Usm) => (device.has(memory::USM_EXTENSION), memory::USM_EXTENSION),
        Some(Route::Svm) => (
            device.supports(Need::OpenCl(2, 0))
                && has_bits(CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
            "shared virtual memory",
        ),
        Some(Route::OutOfOrder) => (
            has_bits(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
            "out-of-order queues",
        ),
    };
    if is_offered { Ok(()) } else { Err(give_up(format!("needs {need}"))) }
}

/// Why the case that has just ended says nothing about its route, if so. A failure stands once the route was taken,
/// unless it follows from the skip: a call that is not made can make a test panic or a check fail.
pub fn reason_to_skip(has_skipped: bool) -> Option<String> {
    let state = state::current();
    let Progress { chosen, is_taken, obstacle, .. } = &state.route;
    let route = chosen.as_ref()?.route;
    match obstacle {
        Some(obstacle) => (!is_taken || obstacle.earlier_failures == 0).then(|| obstacle.reason.clone()),
        None => (!is_taken && !has_skipped).then(|| format!("the {route} route changes nothing that the case does")),
    }
}

/// For a build between cases.
pub fn start_afresh() {
    state::current().route.obstacle = None;
}

/// Waits for the route's own queue, and releases its objects. To follow a wait for the session's queue.
pub(super) fn settle() -> Outcome {
    let finished = out_of_order::finish_queue();
    let _released_after_the_lock = {
        let progress = &mut state::current().route;
        (std::mem::take(&mut progress.kept), std::mem::take(&mut progress.out_of_order))
    };
    finished
}
