//! Two devices, and a context of both.

use super::partition::Scheme;
use crate::support::tables::Row;
use crate::threads::mixing::{shared_program, source_program};
use cl_utest::api::{Binary, Command, build_program, create_kernel, create_queue, flush, on, program_binary};
use cl_utest::sys::*;
use cl_utest::{Device, Handle, NULL, Object, Outcome, Result, Stop, Test, create};

/// Where the two devices come from.
#[derive(Clone, Copy)]
pub enum Origin {
    SubDevices,
    RootDevices,
}

pub const ORIGINS: [Row<Origin>; 2] =
    [Row("sub_devices", Origin::SubDevices), Row("root_devices", Origin::RootDevices)];
pub const ROOT_DEVICES: Row<Origin> = ORIGINS[1];

impl Origin {
    pub fn devices(self, t: &Test) -> Result<[Device; 2]> {
        let (mut devices, lack) = match self {
            Self::SubDevices => (Scheme::any(t.device())?, "needs two sub-devices"),
            Self::RootDevices => (root_devices(t.device())?, "needs a second device of the same kind"),
        };
        devices.truncate(2);
        devices.try_into().map_err(|_| Stop::skip(lack))
    }
}

/// The device under test, and then the others of its type and name. A fault of another kind of device is not its own.
fn root_devices(tested: &Device) -> Result<Vec<Device>> {
    let mut devices = tested.platform_devices()?;
    devices.retain(|device| (device.kind ^ tested.kind) & !CL_DEVICE_TYPE_DEFAULT == 0 && device.name == tested.name);
    devices.sort_by_key(|device| device.handle().raw() != tested.handle().raw());
    Ok(devices)
}

pub fn context_of(devices: &[&Device]) -> Result<Handle> {
    // SAFETY: the count is that of the list.
    unsafe { create!(clCreateContext(NULL, devices.len() as u32, devices, NULL, NULL)) }
}

/// A queue whose device is never released. A driver's own thread may delete the queue after the case has ended, and
/// where that trips over a sub-device that is gone, it would crash whichever case comes next.
pub fn queue_on(context: &Handle, device: &Device) -> Result<Handle> {
    std::mem::forget(device.handle().retain()?);
    create_queue(context, device, 0)
}

/// `mix_in`'s program, as the device under test has built it.
pub fn binary(t: &Test) -> Result<Binary> {
    program_binary(&shared_program(t, "threads")?)
}

pub struct Pair {
    // Fields drop in order.
    pub queues: [Handle; 2],
    pub context: Handle,
    pub devices: [Device; 2],
}

impl Pair {
    pub fn new(t: &Test, Row(_, origin): Row<Origin>) -> Result<Self> {
        let devices = origin.devices(t)?;
        let context = context_of(&devices.each_ref())?;
        let queues = [queue_on(&context, &devices[0])?, queue_on(&context, &devices[1])?];
        Ok(Self { queues, context, devices })
    }

    /// `mix_in`, built from source for both devices.
    pub fn kernel(&self, t: &Test) -> Result<Handle> {
        let program = source_program(t, &self.context, "threads")?;
        build_program(&program, &[], None, None)?;
        create_kernel(&program, "mix_in")
    }

    pub fn relay(&self) -> Relay<'_> {
        Relay { pair: self, latest: None, turns: 0 }
    }
}

/// Commands that go to the two devices in turn, and that only events order.
pub struct Relay<'p> {
    pair: &'p Pair,
    latest: Option<Handle>,
    turns: usize,
}

impl Relay<'_> {
    /// The command goes to the device that the one before did not go to.
    pub fn next(&mut self, enqueue: impl FnOnce(Command) -> Outcome) -> Outcome {
        self.turns += 1;
        self.again(enqueue)
    }

    /// The command goes to the same device as the one before.
    pub fn again(&mut self, enqueue: impl FnOnce(Command) -> Outcome) -> Outcome {
        let (queue, mut event) = (&self.pair.queues[self.turns % 2], Handle::event());
        enqueue(on(queue).after(self.latest.as_ref().as_slice()).recording(&mut event))?;
        self.latest = Some(event);
        flush(queue)
    }
}
