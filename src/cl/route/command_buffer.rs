//! The route on which a command is recorded in a command buffer, which is then enqueued in its place.

use super::{cannot_carry, working};
use crate::cl::{Device, Handle, NULL, call, create, state, trace};
use crate::model::{NdRange, Outcome, Stop};
use opencl_sys::CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR;

/// Whether the device has command buffers for a queue with no properties, as the case's is.
pub fn is_offered(device: &Device) -> bool {
    let required = || device.info::<u64>(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR);
    device.has("cl_khr_command_buffer") && !required().is_ok_and(|properties| properties != 0)
}

/// Enqueues a command buffer that holds what `record` puts into it.
pub fn replay(queue: &Handle, event: Option<&mut Handle>, record: impl FnOnce(&Handle) -> Outcome) -> Outcome {
    super::mark_taken();
    // SAFETY: there is one queue, as the count says.
    working(|| unsafe {
        let commands = create!(clCreateCommandBufferKHR(1, &[queue], NULL))?;
        record(&commands)?;
        call!(clFinalizeCommandBufferKHR(&commands))?;
        call!(clEnqueueCommandBufferKHR(0, NULL, &commands, 0, NULL, event))?;
        state::current().route.kept.push(commands);
        Ok(())
    })
}

/// Of a kernel whose arguments are set.
pub fn launch(queue: &Handle, kernel: &Handle, range: NdRange, event: &mut Handle) -> Outcome {
    let ([offset, global, local], dimensions) = (range.lists(), range.dimensions as u32);
    // SAFETY: each list of sizes is NULL or as long as `dimensions`.
    replay(queue, Some(event), |commands| unsafe {
        call!(clCommandNDRangeKernelKHR(
            commands, NULL, NULL, kernel, dimensions, offset, global, local, 0, NULL, NULL, NULL
        ))
    })
}

/// For a command that could not be replayed. If the driver refuses to enqueue it too, the case tests an error of the
/// ordinary call, and says nothing about command buffers.
pub fn unless_invalid(stop: Stop, enqueue: impl FnOnce() -> Outcome) -> Outcome {
    let is_invalid = matches!(stop, Stop::Refused { .. }) && trace::paused(enqueue).is_err();
    Err(if is_invalid { cannot_carry("makes an invalid call") } else { stop })
}
