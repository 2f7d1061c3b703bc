//! Contexts of several devices: their queries, their events and their end.
//!
//! Kernel: none
//! Spec: OpenCL API, Contexts
//! Table: devices/pair.rs ORIGINS

use super::pair::{ORIGINS, Origin, Pair, context_of};
use super::partition::PARTITIONS;
use crate::lifetime::expect_destroyed;
use crate::support::tables::{Row, pairs};
use crate::threads::mixing::{BYTES, Values, expect_values};
use cl_utest::api::{Info, UserEvent, create_queue, finish, flush, on, wait};
use cl_utest::api::{set_context_destructor_callback, set_memory_destructor_callback};
use cl_utest::sys::*;
use cl_utest::{Constant, Device, Handle, Need, Object, Outcome, Test, Want, constant, make_utest};

/// Checks the answers that count and list an object's devices. The order is the driver's.
pub fn expect_devices(t: &Test, info: Info, [count, list]: [Constant<u32>; 2], devices: &[&Device]) -> Outcome {
    t.premise(|| t.expect_info(info, count, devices.len() as u32))?;
    if let [device] = devices {
        return t.expect_info_address(info, list, *device);
    }
    let listed = info.get::<usize>(list)?;
    let is_listed = |device: &&Device| listed.contains(&device.handle().raw().addr());
    let is_right = listed.len() == devices.len() && devices.iter().all(is_listed);
    t.expect_eq(&format!("whether {} has just these devices", list.1), is_right, true)
}

const CONTEXT_DEVICES: [Constant<u32>; 2] = constant!(CL_CONTEXT_NUM_DEVICES, CL_CONTEXT_DEVICES);

/// A context lists the devices that it was created with, not their parent, and a repeated one once.
fn context_lists_its_devices(t: &Test, (Row(_, origin), Row(_, given)): (Row<Origin>, Row<&[usize]>)) -> Outcome {
    let devices = origin.devices(t)?;
    let mut given: Vec<&Device> = given.iter().map(|&index| &devices[index]).collect();
    let context = context_of(&given)?;
    given.truncate(2);
    expect_devices(t, Info::Context(&context), CONTEXT_DEVICES, &given)
}
make_utest!(
    context_lists_its_devices,
    harm = Query,
    params = pairs(ORIGINS, [Row("both", &[0, 1][..]), Row("second", &[1][..]), Row("repeated", &[1, 0, 1][..])])
);

/// A queue reports the device that it was created for, and its events that queue.
fn queues_report_their_devices(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    for (queue, device) in pair.queues.iter().zip(&pair.devices) {
        let mut event = Handle::event();
        on(queue).recording(&mut event).marker()?;
        wait(&[&event])?;
        t.expect_info_address(Info::Queue(queue), constant!(CL_QUEUE_DEVICE), device)?;
        t.expect_info_address(Info::Event(&event), constant!(CL_EVENT_COMMAND_QUEUE), queue)?;
    }
    Ok(())
}
make_utest!(queues_report_their_devices, requires = [PARTITIONS], harm = Query, params = ORIGINS);

/// A command waits for an event of the other device, and one wait covers the events of both.
///
/// Spec: OpenCL API, Event Objects
fn events_cross_devices(t: &Test, origin: Row<Origin>) -> Outcome {
    let Pair { queues, context, .. } = &Pair::new(t, origin)?;
    let [a, b, c] = [Values::new(t, context)?, Values::new(t, context)?, Values::new(t, context)?];
    let (mut first, mut second, start) = (Handle::event(), Handle::event(), UserEvent::new(context)?);
    on(&queues[0]).after(&[start.event()]).recording(&mut first).copy((&a.buffer, 0), (&b.buffer, 0), BYTES)?;
    on(&queues[1]).after(&[&first]).recording(&mut second).copy((&b.buffer, 0), (&c.buffer, 0), BYTES)?;
    cl_utest::let_the_driver_run();
    let status = Info::Event(&second).get::<i32>(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS))?;
    t.check(&status).title("the status of the waiting command").each(|_| Want::Between(CL_SUBMITTED, CL_QUEUED))?;
    start.complete()?;
    flush(&queues[0])?;
    wait(&[&second, &first])?;
    expect_values(t, "the second copy", on(&queues[0]), &c.buffer, &a.expected)
}
make_utest!(events_cross_devices, requires = [Need::OpenCl(1, 1)], params = ORIGINS);

/// A sub-device that has been released lives on for its queue.
///
/// Spec: OpenCL API, Partitioning a Device
fn queue_outlives_sub_device(t: &Test) -> Outcome {
    let [part, sibling] = Origin::SubDevices.devices(t)?;
    let context = context_of(&[&part])?;
    let (queue, values) = (create_queue(&context, &part, 0)?, Values::new(t, &context)?);
    drop((part, sibling));
    values.expect(t, "the buffer", on(&queue))?;
    // So that the last release is this thread's, and a crash in it this case's.
    finish(&queue).map(|()| cl_utest::let_the_driver_run())
}
make_utest!(queue_outlives_sub_device, requires = [PARTITIONS]);

/// A buffer that has moved between devices is destroyed on release, and then so is the context.
fn shared_context_destroyed(t: &Test, origin: Row<Origin>) -> Outcome {
    let pair = Pair::new(t, origin)?;
    let (values, mut relay) = (Values::new(t, &pair.context)?, pair.relay());
    let buffer_destroyed = set_memory_destructor_callback(&values.buffer)?;
    let context_destroyed = set_context_destructor_callback(&pair.context)?;
    for _ in 0..2 {
        relay.next(|command| command.write(&values.buffer, 4, &[1; 8]))?;
        relay.next(|command| command.migrate(&[&values.buffer], 0))?;
        relay.next(|command| command.copy((&values.buffer, 0), (&values.buffer, 64), 64))?;
    }
    pair.queues.iter().try_for_each(finish)?;
    drop(relay);
    let Pair { queues: [first, second], context, devices: _devices } = pair;
    [context, first, values.buffer, second].into_iter().try_for_each(Handle::release)?;
    expect_destroyed(t, "the buffer", &buffer_destroyed)?;
    expect_destroyed(t, "the context", &context_destroyed)
}
make_utest!(shared_context_destroyed, requires = [Need::OpenCl(3, 0)], params = ORIGINS);
