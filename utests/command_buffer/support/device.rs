//! What the device offers, by the rules of its revision.

use cl_utest::api::{Info, create_context, create_queue};
use cl_utest::sys::*;
use cl_utest::{Constant, Device, Handle, Outcome, Result, Revision, Stop, Test, constant, untraced};

pub const BASE: &str = "cl_khr_command_buffer";
pub const MUTABLE: &str = "cl_khr_command_buffer_mutable_dispatch";

pub const FINALIZES_ONCE: Revision = Revision(0, 9, 1);
pub const CONTEXT_QUERY: Revision = Revision(0, 9, 2);
pub const SUPPORTED_PROPERTIES_QUERY: Revision = Revision(0, 9, 6);
/// Before, a substitute queue had to have the properties of the one that it replaces.
pub const ANY_SUPPORTED_QUEUE: Revision = Revision(0, 9, 7);
/// Before, a command buffer was pending until its replay had completed, and any replay meanwhile was simultaneous use.
pub const NO_PENDING_STATE: Revision = Revision(0, 9, 8);

/// Only before [`SUPPORTED_PROPERTIES_QUERY`].
const CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR: u64 = 1 << 3;

pub const OUT_OF_ORDER: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
pub const SIMULTANEOUS: [u64; 3] = [CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0];

pub fn skip_unless(holds: bool, need: &str) -> Outcome {
    if holds { Ok(()) } else { Err(Stop::skip(format!("needs {need}"))) }
}

pub fn revision_of(t: &Test, extension: &str) -> Result<Revision> {
    t.device().revision(extension).ok_or_else(|| Stop::skip(format!("needs to know the revision of {extension}")))
}

pub fn has_revision(t: &Test, wanted: Revision) -> Result<bool> {
    Ok(revision_of(t, BASE)? >= wanted)
}

pub fn require_revision(t: &Test, wanted: Revision) -> Outcome {
    skip_unless(has_revision(t, wanted)?, &format!("{BASE} {wanted}"))
}

pub fn require_revision_before(t: &Test, changed: Revision) -> Outcome {
    skip_unless(!has_revision(t, changed)?, &format!("{BASE} before {changed}"))
}

pub fn has_capability(t: &Test, capability: u64) -> Result<bool> {
    Ok(t.device().info::<u64>(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR)? & capability != 0)
}

pub fn require_capability(t: &Test, Constant(capability, name): Constant<u64>) -> Outcome {
    skip_unless(has_capability(t, capability)?, name)
}

pub fn require_of_platform(t: &Test, Constant(capability, name): Constant<u64>) -> Outcome {
    let platform = Info::Platform(&t.device().platform);
    let capabilities: u64 = untraced(|| platform.value(constant!(CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR)))?;
    skip_unless(capabilities & capability != 0, name)
}

/// The properties of a command buffer that allow simultaneous use.
pub fn simultaneous_use(t: &Test) -> Result<&'static [u64]> {
    require_capability(t, constant!(CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR))?;
    Ok(&SIMULTANEOUS)
}

/// The properties of a command buffer that may be enqueued behind a replay of its own.
pub fn repeated_use(t: &Test) -> Result<&'static [u64]> {
    if has_revision(t, NO_PENDING_STATE)? { Ok(&[]) } else { simultaneous_use(t) }
}

fn supported_properties(t: &Test) -> Result<u64> {
    if has_revision(t, SUPPORTED_PROPERTIES_QUERY)? {
        return t.device().info(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR);
    }
    let out_of_order = has_capability(t, CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR)?;
    Ok(CL_QUEUE_PROFILING_ENABLE | if out_of_order { OUT_OF_ORDER } else { 0 })
}

/// A queue that command buffers can use, with `properties` beside those that they require.
pub fn queue(t: &Test, properties: u64) -> Result<Handle> {
    let is_supported = properties == 0 || properties & !supported_properties(t)? == 0;
    skip_unless(is_supported, &format!("command buffers on queues with the properties {properties:#x}"))?;
    t.new_queue(properties | t.device().info::<u64>(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)?)
}

/// As [`queue`], elsewhere and with only the required properties.
pub fn queue_in(context: &Handle, device: &Device) -> Result<Handle> {
    create_queue(context, device, device.info(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)?)
}

/// A context beside the case's, and a queue in it.
pub fn other_context(t: &Test) -> Result<(Handle, Handle)> {
    let context = create_context(t.device())?;
    let queue = queue_in(&context, t.device())?;
    Ok((context, queue))
}
