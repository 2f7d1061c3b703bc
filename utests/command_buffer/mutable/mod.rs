//! `cl_khr_command_buffer_mutable_dispatch`: recorded launches that change between replays.

mod arguments;
mod config;
mod errors;
mod queries;
mod ranges;

use super::support::calls::{create, finalize, replay};
use super::support::device::skip_unless;
use super::support::recording::record;
use super::support::shapes::Shapes;
use cl_utest::sys::*;
use cl_utest::{Handle, NdRange, Outcome, Result, Test};

const MUTABLE: &[u64] = &[CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0];

const OFFSET: u64 = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR;
const GLOBAL: u64 = CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR;
const LOCAL: u64 = CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR;
const ARGUMENTS: u64 = CL_MUTABLE_DISPATCH_ARGUMENTS_KHR;
const EXEC_INFO: u64 = CL_MUTABLE_DISPATCH_EXEC_INFO_KHR;

fn mutable_fields(t: &Test) -> Result<u64> {
    t.device().info(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR)
}

fn require_fields(t: &Test, fields: u64) -> Outcome {
    let missing = fields & !mutable_fields(t)?;
    let names = ["global offset", "global size", "local size", "arguments", "exec info"];
    let name = names.get(missing.trailing_zeros() as usize).unwrap_or(&"fields");
    skip_unless(missing == 0, &format!("mutable dispatch of the {name}"))
}

/// The properties of a launch in which just these fields can be updated.
const fn updatable(fields: u64) -> [u64; 3] {
    [CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, fields, 0]
}

/// A finalized command buffer with one launch of `write_shape`.
struct Dispatch<'t> {
    commands: Handle,
    command: Handle,
    shapes: Shapes<'t>,
}

impl<'t> Dispatch<'t> {
    /// Records the first of the ranges that the launch will have. The properties are those of the command buffer, and
    /// those of the launch.
    fn new(t: &Test<'t>, ranges: &[NdRange], properties: [&[u64]; 2]) -> Result<Self> {
        let shapes = Shapes::new(t, ranges)?;
        let commands = create(&[&shapes.queue], properties[0])?;
        let command = shapes.record_mutable(record(&commands).with(properties[1]), ranges[0])?;
        finalize(&commands)?;
        Ok(Self { commands, command, shapes })
    }

    fn expect_replay(&self, t: &Test, title: &str, range: NdRange) -> Outcome {
        replay(&self.commands, &self.shapes.queue)?;
        self.shapes.expect(t, title, range)
    }
}
