//! The queue, the wait list and the event of a command that an extension adds.

use cl_utest::Handle;

/// Its fields are open, so that a test of errors can make them wrong.
pub struct Command<'a> {
    pub queue: Option<&'a Handle>,
    pub num_events: u32,
    pub wait_list: Vec<&'a Handle>,
    pub event: Option<&'a mut Handle>,
}

impl<'a> Command<'a> {
    pub fn on(queue: &'a Handle) -> Self {
        Self { queue: Some(queue), num_events: 0, wait_list: Vec::new(), event: None }
    }

    pub fn after(self, events: &[&'a Handle]) -> Self {
        Self { num_events: events.len() as u32, wait_list: events.to_vec(), ..self }
    }

    pub fn recording(self, event: &'a mut Handle) -> Self {
        Self { event: Some(event), ..self }
    }
}

/// As `call!`, with the queue before the arguments, and the wait list and the event after them.
macro_rules! enqueue {
    ($command:ident, $function:ident($($argument:expr),*)) => {{
        let list = &$command.wait_list[..];
        cl_utest::call!($function($command.queue, $($argument,)* $command.num_events, list, $command.event))
    }};
}
pub(crate) use enqueue;
