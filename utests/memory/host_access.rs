//! The flags that restrict what the host may do with a memory object.
//!
//! Kernel: none
//! Spec: OpenCL API, Creating Buffer Objects
//! Spec: OpenCL API, Creating Image Objects

use super::operands::{Arguments, BUFFER_COMMANDS, IMAGE_COMMANDS, MemoryCommand, Operand};
use crate::image::plain::{as_memory, image_of};
use crate::support::tables::{Row, pairs, try_all};
use cl_utest::api::create_sub_buffer;
use cl_utest::sys::*;
use cl_utest::{Handle, Named, Need, Outcome, Result, Test, make_utest};

/// Makes an object that has these flags.
type Restricted = Row<fn(&Test, Operand, u64) -> Result<Handle>>;

fn derived(t: &Test, operand: Operand, parent_flags: u64, flags: u64) -> Result<Handle> {
    let parent = Operand::Buffer.create(t, t.context(), parent_flags)?;
    match operand {
        Operand::Image => image_of(t, t.context(), &parent, flags).and_then(as_memory),
        _ => create_sub_buffer(&parent, flags, 0, 256),
    }
}

const RESTRICTED: [Restricted; 3] = [
    Row("own", |t, operand, flags| operand.create(t, t.context(), flags)),
    Row("inherited", |t, operand, flags| derived(t, operand, flags, 0)),
    Row("narrowed", |t, operand, flags| derived(t, operand, 0, flags)),
];

impl Named for MemoryCommand {
    fn name(&self) -> String {
        format!("{}::host_access", self.function)
    }
}

/// Where a flag comes from matters only to the commands that it restricts.
fn cases(commands: &[MemoryCommand]) -> impl Iterator<Item = (&MemoryCommand, Restricted)> {
    pairs(commands, RESTRICTED)
        .into_iter()
        .filter(|(command, Row(origin, _))| command.host_access != 0 || *origin == "own")
}

/// A `CL_MEM_HOST_*` flag makes the reads, writes and maps that it forbids give `CL_INVALID_OPERATION`, and restricts no
/// other command. Sub-buffers and images of buffers inherit it, or set their own. The flags for kernels restrict none.
///
/// Table: memory/operands.rs BUFFER_COMMANDS
fn host_access(t: &Test, (command, Row(_, create)): (&MemoryCommand, Restricted)) -> Outcome {
    let forbidding = [
        (CL_MEM_HOST_READ_ONLY, CL_MAP_WRITE),
        (CL_MEM_HOST_WRITE_ONLY, CL_MAP_READ),
        (CL_MEM_HOST_NO_ACCESS, CL_MAP_READ | CL_MAP_WRITE),
        (CL_MEM_READ_ONLY, 0),
        (CL_MEM_WRITE_ONLY, 0),
    ];
    try_all(forbidding, |(flag, forbidden)| {
        let objects: Vec<Handle> = command.operands.iter().map(|&it| create(t, it, flag)).collect::<Result<_>>()?;
        match command.host_access & forbidden {
            0 => command.expect_accepted(t, Arguments::on(&objects)),
            _ => command.expect_refused(t, Arguments::on(&objects), &[CL_INVALID_OPERATION]),
        }
    })
}
make_utest!(host_access, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, unnamed_params = cases(BUFFER_COMMANDS));
make_utest!(
    host_access,
    family = "image",
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    unnamed_params = cases(IMAGE_COMMANDS)
);
