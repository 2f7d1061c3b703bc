//! OpenCL's objects and commands, without `unsafe`.
//!
//! A wrapper leaves it to the driver to judge the arguments, so it serves tests of error codes too. It panics only
//! where the driver could be led to host memory that is not its to use.
//! Host memory that a command uses is out of reach until the command has completed; see [`Pending`].
//!
//! The wrappers cannot see what the device does. A test must not let a kernel store out of bounds, nor let a kernel or
//! a command change a region while it is mapped.
//!
//! ```no_run
//! use cl_utest::api::{UserEvent, buffer_holding, on};
//! use cl_utest::{Data, Handle, Outcome, Test};
//!
//! fn read_waits_for_its_event(t: &Test) -> Outcome {
//!     let buffer = buffer_holding(t.context(), 0, &[7; 16])?;
//!     let (start, mut done) = (UserEvent::new(t.context())?, Handle::event());
//!     let command = on(t.queue()).non_blocking().after(&[start.event()]).recording(&mut done);
//!     let read = command.read_into(&buffer, 0, 16, Data::poisoned(16))?;
//!     start.complete()?;
//!     t.expect_bytes("the read", &read.wait()?, &[7; 16])
//! }
//! ```

mod command;
mod event;
mod flags;
mod host;
mod il;
mod image;
mod info;
mod kernel;
mod mapping;
mod objects;
mod pending;
mod program;
mod rect;
mod svm;

pub use command::{Command, finish, flush, on};
pub use event::{UserEvent, poll, set_event_callback, wait};
pub(crate) use flags::{map_flags, mem_flags};
pub use host::HostMemory;
pub use il::program_with_il;
pub(crate) use image::mapped_span;
pub use image::{Image, Texels, supported_image_formats};
pub use info::{Info, SIZE_T, device_ids};
pub use kernel::{clone_kernel, count_kernels, create_kernel, create_only_kernel, sub_group_info};
pub use mapping::{MappedPointer, Mapping};
pub use objects::{
    buffer_holding, create_buffer, create_buffer_with_properties, create_context, create_context_on_platform,
    create_pipe, create_queue, create_queue_with_properties, create_sampler, create_sampler_with_properties,
    create_sub_buffer, set_context_destructor_callback, set_memory_destructor_callback,
};
pub use pending::Pending;
pub use program::{
    Binary, build_program, compile_program, link_program, program_binary, program_with_binary, program_with_source,
    unload_compiler, with_build_log,
};
pub use rect::Rect;
pub use svm::SvmAllocation;
