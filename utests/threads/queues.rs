//! Launches that several threads enqueue and wait for.
//!
//! Kernel: threads.cl mix_in
//! Spec: OpenCL API, Multiple Host Threads

use super::mixing::{ITEMS, Values, set_args, shared_kernel};
use super::race::{self, THREAD_SAFETY, THREADS};
use crate::support::tables::Row;
use cl_utest::api::{Info, finish, flush, on, wait};
use cl_utest::sys::*;
use cl_utest::{Handle, Need, Outcome, Result, Stop, Test, constant, make_utest};
use std::sync::Mutex;

const LAUNCHES: u32 = 40;

const ORDERS: [Row<u64>; 2] = [Row("in_order", 0), Row("out_of_order", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)];

fn queue_with(t: &Test, properties: u64) -> Result<Handle> {
    if properties & !t.device().info::<u64>(CL_DEVICE_QUEUE_PROPERTIES)? != 0 {
        return Err(Stop::skip("needs out-of-order queues"));
    }
    t.new_queue(properties)
}

fn kernels_and_values(t: &Test) -> Result<Vec<(Handle, Values)>> {
    (0..THREADS).map(|_| Ok((shared_kernel(t)?, Values::new(t, t.context())?))).collect()
}

/// An in-order queue runs each launch once and alone, when threads enqueue one kernel on one buffer.
fn shared_kernel_and_buffer(t: &Test) -> Outcome {
    let (kernel, mut values) = (shared_kernel(t)?, Values::new(t, t.context())?);
    set_args(&kernel, (&values.buffer, 7_u32))?;
    race::all(|_| (0..LAUNCHES).try_for_each(|_| on(t.queue()).launch(&kernel, ITEMS)))?;
    (0..LAUNCHES * THREADS as u32).for_each(|_| values.note_mix(7));
    values.expect(t, "after all launches", on(t.queue()))
}
make_utest!(shared_kernel_and_buffer, requires = [THREAD_SAFETY]);

/// `clFinish` waits for the commands of the calling thread, while others enqueue, flush and finish on that queue.
///
/// Table: ORDERS
fn finishes(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    let queue = queue_with(t, properties)?;
    race::each(kernels_and_values(t)?, |thread, (kernel, mut values)| {
        for amount in 0..LAUNCHES {
            let mut event = Handle::event();
            values.mix(on(&queue).recording(&mut event), &kernel, amount)?;
            if thread % 2 == 0 {
                flush(&queue)?;
            }
            finish(&queue)?;
            let status = Info::Event(&event).get::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS))?;
            t.check(&status).title(format!("the status in {}", race::title(thread))).each(|_| CL_COMPLETE)?;
        }
        values.expect(t, &race::title(thread), on(&queue))
    })
}
make_utest!(finishes, requires = [THREAD_SAFETY], params = ORDERS);

/// A barrier orders the launches of its thread, whatever other threads put into the queue.
///
/// Table: ORDERS
fn barriers(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    let queue = queue_with(t, properties)?;
    race::each(kernels_and_values(t)?, |thread, (kernel, mut values)| {
        for amount in 0..LAUNCHES {
            values.mix(on(&queue), &kernel, amount)?;
            on(&queue).barrier()?;
        }
        values.expect(t, &race::title(thread), on(&queue))
    })?;
    finish(&queue)
}
make_utest!(barriers, requires = [Need::OpenCl(1, 2)], params = ORDERS);

/// Threads with queues of their own take turns on one buffer. Each launch waits for the event of the one before, which
/// is completing and being released meanwhile.
///
/// Table: ORDERS
fn event_chain(t: &Test, Row(_, properties): Row<u64>) -> Outcome {
    let (kernel, mut values, mut first) = (shared_kernel(t)?, Values::new(t, t.context())?, Handle::event());
    let queues = (0..THREADS).map(|_| queue_with(t, properties)).collect::<Result<Vec<_>>>()?;
    values.mix(on(&queues[0]).recording(&mut first), &kernel, 1)?;
    flush(&queues[0])?;
    let chain = Mutex::new((values, first));
    race::each(&queues, |thread, queue| {
        for turn in 0..LAUNCHES {
            let (mut event, mut link) = (Handle::event(), chain.lock().expect("no thread has panicked"));
            let (values, latest) = &mut *link;
            values.mix(on(queue).after(&[latest]).recording(&mut event), &kernel, turn * 8 + thread as u32)?;
            let before = std::mem::replace(latest, event.retain()?);
            drop(link);
            flush(queue)?;
            before.release()?;
            if turn % 4 == 0 {
                wait(&[&event])?;
            }
        }
        finish(queue)
    })?;
    let (values, _) = chain.into_inner().expect("no thread has panicked");
    values.expect(t, "after all launches", on(t.queue()))
}
make_utest!(event_chain, requires = [THREAD_SAFETY], params = ORDERS);

/// Threads create, use and release queues of one context at once. The release flushes the launch.
fn short_lived_queues(t: &Test) -> Outcome {
    race::each(kernels_and_values(t)?, |thread, (kernel, mut values)| {
        for amount in 0..12 {
            let (queue, mut event) = (t.new_queue(0)?, Handle::event());
            values.mix(on(&queue).recording(&mut event), &kernel, amount)?;
            queue.release()?;
            wait(&[&event])?;
        }
        values.expect(t, &race::title(thread), on(t.queue()))
    })
}
make_utest!(short_lived_queues, requires = [THREAD_SAFETY]);
