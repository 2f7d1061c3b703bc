//! When a buffer is deleted.
//!
//! Kernel: none
//! Spec: OpenCL API, Retaining and Releasing Memory Objects

use super::tracked::{SIZE, base_alignment, bytes_kernel};
use cl_utest::api::{UserEvent, buffer_holding, create_sub_buffer, finish, on, set_memory_destructor_callback};
use cl_utest::{Need, Outcome, Test, let_the_driver_run, make_utest};

fn expect_calls(t: &Test, when: &str, record: &cl_utest::Data<i32>, calls: i32) -> Outcome {
    t.check(record)
        .title(format!("calls of the destructor callback {when}"))
        .each(|field| (field == 0).then_some(calls))
}

/// Destructor callbacks run once, after the last release, in the reverse order of their registration.
fn destructor_callbacks(t: &Test) -> Outcome {
    let buffer = buffer_holding(t.context(), 0, &[1; 16])?;
    let (first, second) = (set_memory_destructor_callback(&buffer)?, set_memory_destructor_callback(&buffer)?);
    buffer.retain()?.release()?;
    let_the_driver_run();
    expect_calls(t, "while a reference is left", second.record(), 0)?;
    buffer.release()?;
    expect_calls(t, "after the last release", first.wait(), 1)?;
    expect_calls(t, "after the last release", second.wait(), 1)?;
    t.expect_at_most("the turns of the later and the earlier callback", (second.record(), 2), (first.record(), 2))
}
make_utest!(destructor_callbacks, requires = [Need::OpenCl(1, 1)]);

/// A released parent lives on until its sub-buffers are released too.
fn sub_buffer_outlives_parent(t: &Test) -> Outcome {
    let origin = base_alignment(t)?;
    let bytes = t.random::<u8>(origin + SIZE);
    let parent = buffer_holding(t.context(), 0, &bytes)?;
    let (part, deleted) = (create_sub_buffer(&parent, 0, origin, SIZE)?, set_memory_destructor_callback(&parent)?);
    parent.release()?;
    let _reuses_freed_memory = buffer_holding(t.context(), 0, &vec![0; bytes.len()])?;
    t.expect_bytes("the sub-buffer", &on(t.queue()).read(&part, 0, SIZE)?, &bytes[origin..])?;
    expect_calls(t, "while a sub-buffer is left", deleted.record(), 0)?;
    finish(t.queue())?;
    part.release()?;
    expect_calls(t, "after the sub-buffer's release", deleted.wait(), 1)
}
make_utest!(sub_buffer_outlives_parent, requires = [Need::OpenCl(1, 1)]);

/// A released buffer lives on until the commands that use it have finished.
///
/// Kernel: memory/bytes.cl copy_bytes
fn commands_outlive_buffer(t: &Test) -> Outcome {
    let (kernel, bytes) = (bytes_kernel(t, "copy_bytes")?, t.random::<u8>(SIZE));
    let (source, target) = (buffer_holding(t.context(), 0, &bytes)?, t.output::<u8>(SIZE)?);
    kernel.set_args((&source, &target))?;
    let user_event = UserEvent::new(t.context())?;
    on(t.queue()).after(&[user_event.event()]).launch(&kernel, SIZE)?;
    source.release()?;
    let _reuses_freed_memory = buffer_holding(t.context(), 0, &[0; SIZE])?;
    user_event.complete()?;
    t.expect_bytes("the kernel's copy", &target.read()?, &bytes)
}
make_utest!(commands_outlive_buffer, requires = [Need::OpenCl(1, 1)]);
