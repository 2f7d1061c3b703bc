//! Ranges with no work-items.
//!
//! Kernel: ndrange/launches.cl count_items
//! Spec: OpenCL API, Executing Kernels

use super::counter::Counter;
use cl_utest::api::{Info, UserEvent, on, wait};
use cl_utest::sys::*;
use cl_utest::{Handle, NdRange, Need, Outcome, Test, Version, Want, constant, make_utest};

fn status_of_empty_range(t: &Test) -> i32 {
    if t.device().version >= Version(2, 1) { CL_SUCCESS } else { CL_INVALID_GLOBAL_WORK_SIZE }
}

fn runs_nothing(t: &Test, groups: [usize; 3]) -> Outcome {
    let counter = Counter::new(t)?;
    let larger = NdRange::of_groups(groups, counter.kernel.fit([4, 3, 2])?);
    for range in [NdRange::of_groups(groups, [1, 1, 1]), larger, NdRange::any_local(groups)] {
        t.expect_error(counter.enqueue(t, range), &[status_of_empty_range(t)])?;
    }
    counter.expect_none_ran(t)
}

/// No groups on the x axis: nothing runs. From OpenCL 2.1 the launch succeeds; before, it is refused.
fn empty_workgroup_x(t: &Test) -> Outcome {
    runs_nothing(t, [0, 2, 3])
}
make_utest!(empty_workgroup_x);

/// No groups on the y axis: nothing runs. From OpenCL 2.1 the launch succeeds; before, it is refused.
fn empty_workgroup_y(t: &Test) -> Outcome {
    runs_nothing(t, [2, 0, 3])
}
make_utest!(empty_workgroup_y);

/// No groups on the z axis: nothing runs. From OpenCL 2.1 the launch succeeds; before, it is refused.
fn empty_workgroup_z(t: &Test) -> Outcome {
    runs_nothing(t, [2, 3, 0])
}
make_utest!(empty_workgroup_z);

/// No groups on any axis: nothing runs. From OpenCL 2.1 the launch succeeds; before, it is refused.
fn empty_workgroup_all(t: &Test) -> Outcome {
    runs_nothing(t, [0, 0, 0])
}
make_utest!(empty_workgroup_all);

/// A NULL global size is an empty range.
fn empty_range_null_size(t: &Test) -> Outcome {
    let counter = Counter::new(t)?;
    t.expect_error(counter.enqueue_sizes(t, 2, &[]), &[status_of_empty_range(t)])?;
    counter.expect_none_ran(t)
}
make_utest!(empty_range_null_size);

/// An empty launch has an event, which completes once its wait list has and not before.
fn empty_range_event(t: &Test) -> Outcome {
    let counter = Counter::new(t)?;
    let status = |event: &Handle| Info::Event(event).get::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS));
    let (user_event, mut done) = (UserEvent::new(t.context())?, Handle::event());
    on(t.queue())
        .after(&[user_event.event()])
        .recording(&mut done)
        .launch_range(&counter.kernel, NdRange::any_local([0]))?;
    let waiting = Want::Between(CL_SUBMITTED, CL_QUEUED);
    t.check(&status(&done)?).title("status while the wait list is pending").each(|_| waiting.clone())?;
    user_event.complete()?;
    wait(&[&done])?;
    t.check(&status(&done)?).title("status after the wait").each(|_| CL_COMPLETE)?;
    counter.expect_none_ran(t)
}
make_utest!(empty_range_event, requires = [Need::OpenCl(2, 1)]);
