//! What is known about an OpenCL function, so that nothing is guessed from its name.

use super::{ObjectKind, Revision, Version};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: Cow<'static, str>,
    pub provider: Provider,
    pub returns: Returns,
    pub account: Account,
    pub role: Option<Role>,
}

/// The part of OpenCL that has a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Provider {
    /// This version and later ones. The loader exports the function.
    Core(Version),
    /// The platform gives the function's address.
    Extension {
        name: Cow<'static, str>,
        /// Absent if every revision has the function.
        since: Option<Revision>,
    },
}

impl Provider {
    pub const fn extension(name: &'static str, since: Option<Revision>) -> Self {
        Self::Extension { name: Cow::Borrowed(name), since }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Returns {
    Status,
    /// A new object, with the status in `errcode_ret`.
    Object(ObjectKind),
    /// A pointer or NULL, and no status.
    Address,
    Nothing,
}

/// Where a function's time is counted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Account {
    Build,
    /// Every other call, with what a driver compiles at a launch.
    Run,
}

/// What a function does, where the harness or a reproducer has to know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// Creates a memory object, whose `cl_mem_flags` are the argument at this position.
    Allocate { flags: usize },
    /// Creates a program from the strings in its third argument, with the lengths in its fourth.
    TakeSource,
    /// Builds its first argument, with the options in its fourth.
    Build,
    /// As `Build`, without linking.
    Compile,
    /// Creates a program from others. It may give the program together with an error.
    Link,
    /// Sets something on the kernel that is its first argument, for the next launch.
    SetArgument,
    /// Adds a command to the queue that is its first argument.
    Enqueue,
    /// As `Enqueue`, for a kernel over an ND-range.
    Launch,
    /// Enqueues a command buffer, on queues that the call need not name.
    Replay,
    /// Tells of a program's source or its build, which a program from elsewhere need not know.
    DescribeBuild,
    /// Finds, describes or partitions devices.
    DescribeDevices,
    /// Lets the commands go on that wait for a user event.
    SetEventStatus,
    /// Waits for every command of the queue that is its first argument.
    Finish,
}

/// A parameter's type, as far as the calling convention cares.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParameterType {
    Int,
    Uint,
    Ulong,
    Size,
    Pointer,
}
