//! The calls on a command buffer as a whole.

use cl_utest::api::finish;
use cl_utest::{Handle, NULL, Outcome, Result, call, create};

/// A list of properties is empty for NULL, or has pairs and then 0.
pub fn assert_terminated(properties: &[u64]) {
    assert!(properties.is_empty() || properties.len() % 2 == 1 && properties.ends_with(&[0]), "properties end in 0");
}

/// `clCreateCommandBufferKHR`.
pub fn create(queues: &[&Handle], properties: &[u64]) -> Result<Handle> {
    assert_terminated(properties);
    // SAFETY: the count is that of the list, and the properties are terminated.
    unsafe { create!(clCreateCommandBufferKHR(queues.len() as u32, queues, properties)) }
}

/// `clFinalizeCommandBufferKHR`.
pub fn finalize(commands: &Handle) -> Outcome {
    // SAFETY: no host memory is passed.
    unsafe { call!(clFinalizeCommandBufferKHR(commands)) }
}

/// `clEnqueueCommandBufferKHR`. With no queues it uses those of the command buffer.
pub fn enqueue(commands: &Handle, queues: &[&Handle], after: &[&Handle], event: Option<&mut Handle>) -> Outcome {
    // SAFETY: the counts are those of the lists.
    unsafe { call!(clEnqueueCommandBufferKHR(queues.len() as u32, queues, commands, after.len() as u32, after, event)) }
}

/// As [`enqueue`], and gives the event.
pub fn enqueue_with_event(commands: &Handle, queues: &[&Handle], after: &[&Handle]) -> Result<Handle> {
    let mut event = Handle::event();
    enqueue(commands, queues, after, Some(&mut event)).map(|()| event)
}

/// Enqueues with no event, and finishes the command buffer's `queue`.
pub fn replay(commands: &Handle, queue: &Handle) -> Outcome {
    enqueue(commands, &[], &[], None)?;
    finish(queue)
}

/// `clRemapCommandBufferKHR` with no handles.
pub fn remap(commands: &Handle, automatic: bool, queues: &[&Handle]) -> Result<Handle> {
    let count = queues.len() as u32;
    // SAFETY: the count is that of the list.
    unsafe { create!(clRemapCommandBufferKHR(commands, u32::from(automatic), count, queues, 0, NULL, NULL)) }
}
