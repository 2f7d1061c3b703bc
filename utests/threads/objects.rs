//! References that several threads take and give up at once.
//!
//! Kernel: none
//! Spec: OpenCL API, Multiple Host Threads

use super::mixing::{Values, shared_kernel, source_program};
use super::race::{self, THREAD_SAFETY, THREADS};
use crate::lifetime::expect_destroyed;
use crate::support::tables::Row;
use cl_utest::api::{
    Info, UserEvent, create_buffer, create_context, create_queue, create_sampler, create_sub_buffer, on,
    set_memory_destructor_callback,
};
use cl_utest::sys::*;
use cl_utest::{Constant, Handle, Need, Outcome, Result, Test, constant, make_utest};
use std::time::{Duration, Instant};

/// How to make an object, and how to ask for its reference count.
type Counted = (fn(&Test) -> Result<Handle>, fn(&Handle) -> Info, Constant<u32>);

#[rustfmt::skip]
const COUNTED: [Row<Counted>; 7] = [
    Row("context", (|t| create_context(t.device()), |o| Info::Context(o), constant!(CL_CONTEXT_REFERENCE_COUNT))),
    Row("queue", (|t| t.new_queue(0), |o| Info::Queue(o), constant!(CL_QUEUE_REFERENCE_COUNT))),
    Row("buffer", (|t| create_buffer(t.context(), 0, 64, None), |o| Info::Memory(o), constant!(CL_MEM_REFERENCE_COUNT))),
    Row("sampler", (sampler, |o| Info::Sampler(o), constant!(CL_SAMPLER_REFERENCE_COUNT))),
    Row("program", (|t| source_program(t, t.context(), "threads"), |o| Info::Program(o), constant!(CL_PROGRAM_REFERENCE_COUNT))),
    Row("kernel", (shared_kernel, |o| Info::Kernel(o), constant!(CL_KERNEL_REFERENCE_COUNT))),
    Row("event", (|t| UserEvent::completed(t.context())?.event().retain(), |o| Info::Event(o), constant!(CL_EVENT_REFERENCE_COUNT))),
];

fn sampler(t: &Test) -> Result<Handle> {
    t.require(Need::Images)?;
    create_sampler(t.context(), false, constant!(CL_ADDRESS_CLAMP), constant!(CL_FILTER_NEAREST))
}

/// No retain and no release is lost when threads make them on one object at once.
///
/// Kernel: threads.cl mix_in
/// Table: COUNTED
fn reference_count(t: &Test, Row(_, (make, info, name)): Row<Counted>) -> Outcome {
    let object = make(t)?;
    let before = info(&object).get::<u32>(name)?;
    t.given(&before);
    race::all(|_| {
        // The thousands of calls would bury a reproducer.
        cl_utest::untraced(|| {
            let references = (0..2000).map(|_| object.retain()).collect::<Result<Vec<_>>>()?;
            references.into_iter().try_for_each(Handle::release)
        })
    })?;
    t.expect_info(info(&object), name, before[0])
}
make_utest!(reference_count, requires = [THREAD_SAFETY], harm = Query, params = COUNTED);

type Refer = fn(&Handle) -> Result<Handle>;

/// A buffer is destroyed once when threads give up its last references, or its last sub-buffers, at once.
fn last_release(t: &Test, Row(_, refer): Row<Refer>) -> Outcome {
    let mut callbacks = Vec::new();
    for _ in 0..40 {
        let buffer = create_buffer(t.context(), 0, 64, None)?;
        callbacks.push(set_memory_destructor_callback(&buffer)?);
        let mut references = (1..THREADS).map(|_| refer(&buffer)).collect::<Result<Vec<_>>>()?;
        references.push(buffer);
        race::each(references, |_, reference| reference.release())?;
    }
    callbacks.iter().try_for_each(|callback| expect_destroyed(t, "the buffer", callback))
}
make_utest!(
    last_release,
    requires = [THREAD_SAFETY],
    params =
        [Row::<Refer>("references", Handle::retain), Row("sub_buffers", |whole| create_sub_buffer(whole, 0, 0, 16))]
);

/// Threads create, use and release contexts at once.
fn short_lived_contexts(t: &Test) -> Outcome {
    // A context takes microseconds on one driver and over a second on another.
    let deadline = Instant::now() + Duration::from_millis(100);
    race::each((0..3).map(|_| t.random::<u32>(16)), |thread, start| {
        for _ in 0..10 {
            let context = create_context(t.device())?;
            let (queue, values) = (create_queue(&context, t.device(), 0)?, Values::holding(&context, start.clone())?);
            values.expect(t, &race::title(thread), on(&queue))?;
            [values.buffer, queue, context].into_iter().try_for_each(Handle::release)?;
            if Instant::now() > deadline {
                break;
            }
        }
        Ok(())
    })
}
make_utest!(short_lived_contexts, requires = [THREAD_SAFETY]);
