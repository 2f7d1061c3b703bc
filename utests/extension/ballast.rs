//! Work that keeps a queue busy, so that a command which does not wait for it shows. No right driver depends on it.

use super::answers::max_alloc_size;
use cl_utest::api::{create_buffer, on};
use cl_utest::sys::CL_MEM_READ_WRITE;
use cl_utest::{Data, Handle, Result, Test};

/// Enqueues fills of a large buffer, each after the one before, and gives the event of the last.
pub fn keep_busy(t: &Test, queue: &Handle, after: &[&Handle]) -> Result<Handle> {
    let size = max_alloc_size(t)?.min(16 << 20) & !3;
    let (buffer, pattern) = (create_buffer(t.context(), CL_MEM_READ_WRITE, size, None)?, Data::new(&[1, 2, 3, 4]));
    let fill = |after: &[&Handle]| {
        let mut event = Handle::event();
        on(queue).after(after).recording(&mut event).fill(&buffer, &pattern, 0, size)?;
        Ok(event)
    };
    (0..15).try_fold(fill(after)?, |earlier, _| fill(&[&earlier]))
}
