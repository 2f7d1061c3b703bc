//! The objects and the host memory of a case, as its trace knows them.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ObjectKind {
    Platform,
    /// A root device, which has no reference count.
    Device,
    SubDevice,
    Context,
    Queue,
    Memory,
    Sampler,
    Program,
    Kernel,
    Event,
    /// An event that orders nothing: it only tells the harness how a launch ended.
    LaunchEvent,
    CommandBuffer,
    /// A command in a command buffer, which owns it.
    MutableCommand,
    Semaphore,
    /// Mapped or shared memory, which has no release call.
    Pointer,
    /// An array that the case owns.
    HostData,
}

/// Tells an object from the others of its case. It displays as a name such as `buffer3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Id {
    /// From 1, in the order of creation.
    pub number: u32,
    pub kind: ObjectKind,
}

impl Id {
    /// The platform, device, context or queue that is there before a case starts.
    pub const fn of_session(kind: ObjectKind) -> Self {
        Self { number: 0, kind }
    }

    pub fn is_of_session(self) -> bool {
        self.number == 0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind {
            ObjectKind::Platform => "platform",
            ObjectKind::Device => "device",
            ObjectKind::SubDevice => "sub_device",
            ObjectKind::Context => "context",
            ObjectKind::Queue => "queue",
            ObjectKind::Memory => "buffer",
            ObjectKind::Sampler => "sampler",
            ObjectKind::Program => "program",
            ObjectKind::Kernel => "kernel",
            ObjectKind::Event => "event",
            ObjectKind::LaunchEvent => "launch",
            ObjectKind::CommandBuffer => "command_buffer",
            ObjectKind::MutableCommand => "command",
            ObjectKind::Semaphore => "semaphore",
            ObjectKind::Pointer => "mapped",
            ObjectKind::HostData => "data",
        })?;
        if self.is_of_session() { Ok(()) } else { write!(f, "{}", self.number) }
    }
}
