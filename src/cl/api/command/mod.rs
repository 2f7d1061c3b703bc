//! Enqueues commands.

use super::Pending;
use super::host::assert_fits;
use super::pending::Completion;
use crate::cl::route;
use crate::model::{Result, Route};
use crate::{At, Constant, Data, Handle, Outcome, call, constant};
use opencl_sys::{CL_FALSE, CL_TRUE};

/// How a command is enqueued: blocking, with no wait list and no event, unless said otherwise.
#[must_use]
pub struct Command<'a> {
    queue: &'a Handle,
    blocking: Constant<u32>,
    wait_list: Vec<&'a Handle>,
    is_miscounted: bool,
    event: Option<&'a mut Handle>,
}

/// Begins a command for this queue.
pub fn on(queue: &Handle) -> Command<'_> {
    Command { queue, blocking: constant!(CL_TRUE), wait_list: Vec::new(), is_miscounted: false, event: None }
}

/// `clFlush`.
pub fn flush(queue: &Handle) -> Outcome {
    // SAFETY: no host memory is passed.
    unsafe { call!(clFlush(queue)) }
}

/// `clFinish`.
pub fn finish(queue: &Handle) -> Outcome {
    // SAFETY: no host memory is passed.
    unsafe { call!(clFinish(queue)) }
}

/// Puts the queue before the arguments, and the wait list and the event after them.
macro_rules! enqueue {
    ($how:ident, $command:ident, $function:ident($($argument:expr),*)) => {
        // SAFETY: each wrapper asserts that its sizes fit the host memory, and keeps memory that the command uses
        // later allocated and out of the test's reach.
        unsafe {
            crate::$how!($function(
                $command.queue,
                $($argument,)*
                $command.count(),
                &$command.wait_list[..],
                $command.event.as_deref_mut()
            ))
        }
    };
    ($command:ident, $($rest:tt)*) => { enqueue!(call, $command, $($rest)*) };
}

/// As `enqueue!`, for a command that the `command_buffer` route records with the second function.
macro_rules! enqueue_or_record {
    ($command:ident, $enqueue:ident | $record:ident($($argument:expr),*)) => {
        if $command.is_to_be_recorded()? {
            // SAFETY: as in `enqueue!`.
            let record = |commands: &Handle| unsafe {
                crate::call!($record(commands, crate::NULL, crate::NULL, $($argument,)* 0, crate::NULL, crate::NULL, crate::NULL))
            };
            crate::cl::route::command_buffer::replay($command.queue, None, record).or_else(|stop| {
                crate::cl::route::command_buffer::unless_invalid(stop, || enqueue!($command, $enqueue($($argument),*)))
            })
        } else {
            enqueue!($command, $enqueue($($argument),*))
        }
    };
}

mod buffer;
mod image;
mod launch;
mod svm;

/// The start of host memory that a command will use `size` bytes of. It lasts, in case a faulty driver runs a command
/// that it has refused.
fn start_of(host: &Data<u8>, size: usize) -> At {
    assert_fits(size, host.size());
    host.lasting().at(0)
}

impl<'a> Command<'a> {
    /// Lets a read, a write or a map return before it has completed.
    pub fn non_blocking(self) -> Self {
        Self { blocking: constant!(CL_FALSE), ..self }
    }

    /// Sets the wait list.
    pub fn after(self, events: &[&'a Handle]) -> Self {
        Self { wait_list: events.to_vec(), ..self }
    }

    /// Gives the wait list a count that the driver has to refuse: 1 if the list is NULL, and otherwise 0.
    pub fn miscounted(self) -> Self {
        Self { is_miscounted: true, ..self }
    }

    /// Asks for the command's event, in a [`Handle::event`].
    pub fn recording(self, event: &'a mut Handle) -> Self {
        Self { event: Some(event), ..self }
    }

    /// `clEnqueueMarkerWithWaitList`.
    pub fn marker(mut self) -> Outcome {
        enqueue!(self, clEnqueueMarkerWithWaitList())
    }

    /// `clEnqueueBarrierWithWaitList`.
    pub fn barrier(mut self) -> Outcome {
        enqueue!(self, clEnqueueBarrierWithWaitList())
    }

    /// `clEnqueueMarker`, which has no wait list.
    pub fn legacy_marker(self) -> Outcome {
        // SAFETY: no host memory is passed.
        unsafe { call!(clEnqueueMarker(self.queue, self.event)) }
    }

    /// `clEnqueueBarrier`, which has neither a wait list nor an event.
    pub fn legacy_barrier(self) -> Outcome {
        // SAFETY: no host memory is passed.
        unsafe { call!(clEnqueueBarrier(self.queue)) }
    }

    /// `clEnqueueWaitForEvents` for the wait list. It has no event.
    pub fn wait_for_events(self) -> Outcome {
        // SAFETY: the count exceeds the length of no list but NULL.
        unsafe { call!(clEnqueueWaitForEvents(self.queue, self.count(), &self.wait_list[..])) }
    }

    fn count(&self) -> u32 {
        if self.is_miscounted { self.wait_list.is_empty().into() } else { self.wait_list.len() as u32 }
    }

    /// A command buffer has events of its own, and needs a queue of the kind that it was made for.
    fn is_to_be_recorded(&self) -> Result<bool> {
        match route::current() {
            Some(Route::CommandBuffer)
                if self.queue.id.is_of_session()
                    && self.count() == 0
                    && self.wait_list.is_empty()
                    && self.event.is_none() =>
            {
                Ok(true)
            }
            Some(Route::CommandBuffer) => Err(route::cannot_carry("gives a command an event or a queue of its own")),
            _ => Ok(false),
        }
    }

    /// For a command that has been enqueued.
    fn completion(self) -> Completion<'a> {
        match (self.blocking, self.event) {
            (Constant(CL_TRUE, _), _) => Completion::Blocked,
            (_, Some(event)) => Completion::Event(event),
            (_, None) => Completion::Queue(self.queue),
        }
    }

    /// Withholds the host memory of a command that has been enqueued.
    fn using(self, host: Data<u8>) -> Pending<'a, Data<u8>> {
        Pending::new(host, self.completion(), std::mem::forget)
    }
}
