//! The route on which a command is recorded in a command buffer, which is then enqueued in its place.

use super::{cannot_carry, working};
use crate::cl::{Handle, NULL, Session, call, create, state};
use crate::model::{NdRange, Outcome};
use opencl_sys::CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR;

pub(super) const EXTENSION: &str = "cl_khr_command_buffer";

/// Of a kernel whose arguments are set.
pub fn launch(session: &Session, kernel: &Handle, range: NdRange, event: &mut Handle) -> Outcome {
    if session.device.info::<u64>(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR)? != 0 {
        return Err(cannot_carry("has a queue without the properties that this device's command buffers need"));
    }
    let ([offset, global, local], dimensions) = (range.lists(), range.dimensions as u32);
    // SAFETY: there is one queue, and each list of sizes is NULL or as long as `dimensions`.
    working(|| unsafe {
        let commands = create!(clCreateCommandBufferKHR(1, &[&session.queue], NULL))?;
        super::mark_taken();
        call!(clCommandNDRangeKernelKHR(
            &commands, NULL, NULL, kernel, dimensions, offset, global, local, 0, NULL, NULL, NULL
        ))?;
        call!(clFinalizeCommandBufferKHR(&commands))?;
        call!(clEnqueueCommandBufferKHR(0, NULL, &commands, 0, NULL, event))?;
        state::current().route.kept.push(commands);
        Ok(())
    })
}
