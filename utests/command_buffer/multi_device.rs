//! `cl_khr_command_buffer_multi_device`: command buffers with several queues.
//!
//! Kernel: none
//! Spec: OpenCL API, Command-Buffers and Multiple Devices

use super::support::MULTI_DEVICE;
use super::support::calls::{create, enqueue, enqueue_with_event, finalize, remap};
use super::support::device::{other_context, queue, queue_in, require_capability, require_of_platform, skip_unless};
use super::support::info::Subject;
use super::support::memory::{Kind, Memory, SIZE};
use super::support::recording::record;
use super::support::samples::{COPY, Sample};
use super::support::scene::Scene;
use crate::support::tables::Row;
use cl_utest::api::{Info, UserEvent, finish, flush, wait};
use cl_utest::sys::*;
use cl_utest::{Data, Device, Handle, NULL, Object, Outcome, Result, Test, constant, create, make_utest};

/// The number of devices to synchronize with is that of their list, and automatic remapping implies remapping.
///
/// Spec: cl_khr_command_buffer_multi_device
fn multi_device_queries(t: &Test) -> Outcome {
    let device = Info::Device(t.device());
    let count: u32 = device.value(constant!(CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR))?;
    let size = device.size(constant!(CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR))?;
    t.expect_eq("the size of the list of devices", size, count as usize * size_of::<usize>())?;
    let platform = Info::Platform(&t.device().platform);
    let bits: u64 = platform.value(constant!(CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR))?;
    let holds = bits & CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR == 0
        || bits & CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR != 0;
    t.expect(holds, || "the platform remaps automatically, but does not remap".to_owned())
}
make_utest!(multi_device_queries, requires = [MULTI_DEVICE], harm = Query);

/// Two devices, or one twice, in a context.
struct Pair {
    context: Handle,
    /// Empty for the device under test. Sub-devices are never released: a driver that frees one too early would crash
    /// in its own time, during some later case.
    devices: &'static [Device],
}

impl Pair {
    fn of_one_device(t: &Test) -> Result<Self> {
        require_capability(t, constant!(CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR))?;
        Ok(Self { context: t.context().retain()?, devices: &[] })
    }

    fn of_sub_devices(t: &Test) -> Result<Self> {
        let ways = t.device().info_list::<isize>(CL_DEVICE_PARTITION_PROPERTIES)?;
        let most: u32 = t.device().info(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)?;
        skip_unless(most >= 2 && ways.contains(&CL_DEVICE_PARTITION_BY_COUNTS), "two sub-devices")?;
        Self::of(t, t.device().sub_devices(&[CL_DEVICE_PARTITION_BY_COUNTS, 1, 1])?)
    }

    fn of_platform(t: &Test) -> Result<Self> {
        let mut devices = t.device().platform_devices()?;
        devices.retain(|device| device.supports(MULTI_DEVICE));
        devices.sort_by_key(|device| device.handle().raw() != t.device().handle().raw());
        skip_unless(devices.len() >= 2, "a second device")?;
        Self::of(t, devices)
    }

    fn of(t: &Test, devices: Vec<Device>) -> Result<Self> {
        require_of_platform(t, constant!(CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR))?;
        // SAFETY: two devices are passed, as the count says.
        let context = unsafe { create!(clCreateContext(NULL, 2, &[&devices[0], &devices[1]], NULL, NULL)) }?;
        Ok(Self { context, devices: devices.leak() })
    }

    fn queue(&self, t: &Test, which: usize) -> Result<Handle> {
        queue_in(&self.context, self.devices.get(which).unwrap_or(t.device()))
    }

    fn queues(&self, t: &Test) -> Result<[Handle; 2]> {
        Ok([self.queue(t, 0)?, self.queue(t, 1)?])
    }
}

type MakePair = fn(&Test) -> Result<Pair>;

const PAIRS: [Row<MakePair>; 3] = [
    Row("one_device", Pair::of_one_device),
    Row("sub_devices", Pair::of_sub_devices),
    Row("two_devices", Pair::of_platform),
];

/// Sync points order commands across queues, and the event of a replay completes after those of every queue. That holds
/// on substitute queues too.
///
/// Table: PAIRS
fn several_queues(t: &Test, Row(_, pair): Row<MakePair>) -> Outcome {
    const PART: usize = 60;
    let pair = pair(t)?;
    let (queues, substitutes) = (pair.queues(t)?, pair.queues(t)?);
    let (mut memory, commands) = (Memory::new(t, &pair.context, Kind::Buffer)?, create(&queues.each_ref(), &[])?);
    let mut before: Option<Data<u32>> = None;
    for part in 1..SIZE / PART {
        let mut copied = Data::poisoned(1);
        let how = record(&commands).on(&queues[part % 2]).giving(&mut copied, 0);
        let how = if let Some(before) = &before { how.after(before) } else { how };
        how.copy(memory.object(), memory.object(), [(part - 1) * PART, part * PART], PART)?;
        before = Some(copied);
    }
    finalize(&commands)?;
    for (title, used) in [("on its own queues", &[][..]), ("on substitutes", &substitutes.each_ref())] {
        let (bytes, gate) = (t.random::<u8>(SIZE), UserEvent::new(&pair.context)?);
        memory.write(&queues[0], &bytes)?;
        let event = enqueue_with_event(&commands, used, &[gate.event()])?;
        queues.iter().chain(&substitutes).try_for_each(flush)?;
        gate.complete()?;
        wait(&[&event])?;
        memory.expect(t, &queues[0], title, &bytes[..PART].repeat(SIZE / PART))?;
        queues.iter().chain(&substitutes).try_for_each(finish)?;
    }
    Ok(())
}
make_utest!(several_queues, requires = [MULTI_DEVICE], params = PAIRS);

/// A command buffer that is remapped runs on its new queue, which may be another device's.
///
/// Spec: OpenCL API, Remapping Command-Buffers
/// Table: PAIRS
fn remap_to_other_queue(t: &Test, Row(_, pair): Row<MakePair>) -> Outcome {
    require_of_platform(t, constant!(CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR))?;
    let pair = pair(t)?;
    let [first, second] = pair.queues(t)?;
    let mut scene = Scene::in_context(t, Sample(COPY, Kind::Buffer, Kind::Buffer), &pair.context, first)?;
    let remapped = remap(&scene.recorded()?, false, &[&second])?;
    let event = enqueue_with_event(&remapped, &[], &[])?;
    finish(&second)?;
    scene.expect_run(t, "after the replay")?;
    t.expect_info_address(Info::Event(&event), constant!(CL_EVENT_COMMAND_QUEUE), &second)
}
make_utest!(remap_to_other_queue, requires = [MULTI_DEVICE], params = PAIRS);

/// A command buffer gives all its queues, in their order.
///
/// Spec: OpenCL API, Command-Buffer Queries
fn info_of_several_queues(t: &Test) -> Outcome {
    let queues = Pair::of_one_device(t)?.queues(t)?;
    let commands = create(&queues.each_ref(), &[])?;
    Subject::Buffer(&commands).expect(t, constant!(CL_COMMAND_BUFFER_NUM_QUEUES_KHR), &[2u32])?;
    let listed = Subject::Buffer(&commands).get::<usize>(constant!(CL_COMMAND_BUFFER_QUEUES_KHR))?;
    t.expect(*listed == queues.each_ref().map(|queue| queue.raw().addr()), || "the queues are others".to_owned())
}
make_utest!(info_of_several_queues, requires = [MULTI_DEVICE], harm = Query);

/// With several queues, a command has to name its queue, and a replay all queues or none.
fn queue_left_out(t: &Test) -> Outcome {
    let queues = Pair::of_one_device(t)?.queues(t)?;
    let commands = create(&queues.each_ref(), &[])?;
    t.expect_error(record(&commands).barrier(), &[CL_INVALID_COMMAND_QUEUE])?;
    record(&commands).on(&queues[1]).barrier()?;
    finalize(&commands)?;
    t.expect_error(enqueue(&commands, &[&queues[0]], &[], None), &[CL_INVALID_VALUE])
}
make_utest!(queue_left_out, requires = [MULTI_DEVICE], harm = ErrorCode);

/// The queues of a command buffer must be of one context.
///
/// Spec: OpenCL API, Creating Command-Buffer Objects
fn queues_of_two_contexts(t: &Test) -> Outcome {
    require_capability(t, constant!(CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR))?;
    let (_context, other) = other_context(t)?;
    t.expect_error(create(&[&queue(t, 0)?, &other], &[]), &[CL_INVALID_CONTEXT])
}
make_utest!(queues_of_two_contexts, requires = [MULTI_DEVICE], harm = ErrorCode);
