//! One use of each command, for the rules that hold for all of them.

mod fixture;
mod memory;

pub use fixture::{Fixture, Home};
pub use memory::small_image;

use super::fixtures::steps_kernel;
use super::svm::require_svm;
use crate::support::tables::Row;
use cl_utest::api::{Command, Rect};
use cl_utest::sys::*;
use cl_utest::{Data, Named, Need, Object, Outcome, Result, Stop, Test};
use fixture::{AMOUNT, Effect, FILLER, PART, PART_TEXELS, source_on_host, target_on_host};
use memory::Storage::{self, Buffer, Host, Image, Map, Svm, Unused};

const PACKED: Rect = Rect::new([0; 3], 0, 0);
const PART_REGION: [usize; 3] = [8, 3, 2];

pub struct CommandType {
    name: &'static str,
    pub code: u32,
    /// What the command reads and what it writes.
    storage: [Storage; 2],
    effect: Effect,
    enqueue: fn(&Fixture, Command) -> Outcome,
}

impl Named for CommandType {
    fn name(&self) -> String {
        self.name.into()
    }
}

impl CommandType {
    pub fn uses_images(&self) -> bool {
        self.storage.contains(&Image)
    }

    pub fn uses_svm(&self) -> bool {
        self.name.starts_with("clEnqueueSVM")
    }

    pub fn launches(&self) -> bool {
        matches!(self.code, CL_COMMAND_NDRANGE_KERNEL | CL_COMMAND_TASK)
    }

    pub fn can_block(&self) -> bool {
        self.code == CL_COMMAND_SVM_MEMCPY || self.storage.iter().any(|storage| matches!(storage, Host | Map))
    }

    /// Whether the host sees the effect with no further command.
    pub fn ends_on_host(&self) -> bool {
        matches!(self.storage[1], Host | Map)
    }

    /// Skips the case if the device does not have the command.
    pub fn require(&self, t: &Test) -> Outcome {
        match self.code {
            CL_COMMAND_NATIVE_KERNEL => require_native_kernels(t),
            CL_COMMAND_SVM_MIGRATE_MEM => t.require(Need::OpenCl(2, 1)).and_then(|()| require_svm(t)),
            _ if self.uses_svm() => require_svm(t),
            _ if self.uses_images() => t.require(Need::Images),
            _ => Ok(()),
        }
    }

    pub fn prepare<'t>(&self, t: &'t Test<'t>) -> Result<Fixture<'t>> {
        self.require(t)?;
        let kernel = self.launches().then(|| steps_kernel(t, "take_step")?.handle().retain()).transpose()?;
        Fixture::new(self, Home { context: t.context(), queue: t.queue() }, kernel)
    }

    /// Enqueues the command without blocking.
    pub fn enqueue(&self, fixture: &Fixture, command: Command) -> Outcome {
        (self.enqueue)(fixture, command.non_blocking())
    }

    /// Enqueues a command that [can block](Self::can_block), and has it do so.
    pub fn enqueue_blocking(&self, fixture: &Fixture, command: Command) -> Outcome {
        (self.enqueue)(fixture, command)
    }
}

pub fn require_native_kernels(t: &Test) -> Outcome {
    let has_them = t.device().info::<u64>(CL_DEVICE_EXECUTION_CAPABILITIES)? & CL_EXEC_NATIVE_KERNEL != 0;
    if has_them { Ok(()) } else { Err(Stop::skip("needs native kernels")) }
}

pub fn of_type(code: u32) -> &'static CommandType {
    all_commands().find(|kind| kind.code == code).expect("a command of the tables")
}

pub fn all_commands() -> impl Iterator<Item = &'static CommandType> {
    COMMANDS.iter().chain(&OPTIONAL_COMMANDS)
}

/// Some of the commands.
pub type Group = Row<fn(&CommandType) -> bool>;

/// The commands of a group that the device has. Skips the case if there is none.
pub fn offered(t: &Test, is_in_group: fn(&CommandType) -> bool) -> Result<Vec<&'static CommandType>> {
    let (mut offered, mut lack) = (Vec::new(), None);
    for kind in all_commands().filter(|kind| is_in_group(kind)) {
        match kind.require(t) {
            Ok(()) => offered.push(kind),
            Err(skip @ Stop::Skip(_)) => lack = lack.or(Some(skip)),
            Err(other) => return Err(other),
        }
    }
    lack.filter(|_| offered.is_empty()).map_or(Ok(offered), Err)
}

const fn command(
    name: &'static str,
    code: u32,
    storage: [Storage; 2],
    effect: Effect,
    enqueue: fn(&Fixture, Command) -> Outcome,
) -> CommandType {
    CommandType { name, code, storage, effect, enqueue }
}

/// The commands of OpenCL 1.2 that a device with images has.
#[rustfmt::skip]
pub static COMMANDS: [CommandType; 21] = [
    command("clEnqueueNDRangeKernel", CL_COMMAND_NDRANGE_KERNEL, [Unused, Buffer], Effect::Steps(PART / 4),
        |f, c| c.launch(f.kernel()?, PART / 4)),
    command("clEnqueueTask", CL_COMMAND_TASK, [Unused, Buffer], Effect::Steps(1), |f, c| c.task(f.kernel()?)),
    command("clEnqueueReadBuffer", CL_COMMAND_READ_BUFFER, [Buffer, Host], Effect::Copies,
        |f, c| f.keep(c.read_into(f.source.buffer(), 0, PART, target_on_host()))),
    command("clEnqueueWriteBuffer", CL_COMMAND_WRITE_BUFFER, [Host, Buffer], Effect::Copies,
        |f, c| c.write_from(f.target.buffer(), 0, source_on_host()).map(drop)),
    command("clEnqueueCopyBuffer", CL_COMMAND_COPY_BUFFER, [Buffer, Buffer], Effect::Copies,
        |f, c| c.copy((f.source.buffer(), 0), (f.target.buffer(), 0), PART)),
    command("clEnqueueFillBuffer", CL_COMMAND_FILL_BUFFER, [Unused, Buffer], Effect::Fills, |f, c| {
        let mut pattern = Data::new(&[FILLER; 4]);
        c.fill(f.target.buffer(), &pattern, 0, PART)?;
        // The driver has to have copied it.
        pattern.write(0, &[!FILLER; 4]);
        Ok(())
    }),
    command("clEnqueueReadBufferRect", CL_COMMAND_READ_BUFFER_RECT, [Buffer, Host], Effect::Copies,
        |f, c| f.keep(c.read_rect((f.source.buffer(), PACKED), (target_on_host(), PACKED), PART_REGION))),
    command("clEnqueueWriteBufferRect", CL_COMMAND_WRITE_BUFFER_RECT, [Host, Buffer], Effect::Copies,
        |f, c| c.write_rect((f.target.buffer(), PACKED), (source_on_host(), PACKED), PART_REGION).map(drop)),
    command("clEnqueueCopyBufferRect", CL_COMMAND_COPY_BUFFER_RECT, [Buffer, Buffer], Effect::Copies,
        |f, c| c.copy_rect((f.source.buffer(), PACKED), (f.target.buffer(), PACKED), PART_REGION)),
    command("clEnqueueMapBuffer", CL_COMMAND_MAP_BUFFER, [Buffer, Map], Effect::Copies, |f, c| f.map(c)),
    command("clEnqueueUnmapMemObject", CL_COMMAND_UNMAP_MEM_OBJECT, [Unused, Buffer], Effect::Unmaps, |f, c| f.unmap(c)),
    command("clEnqueueMigrateMemObjects", CL_COMMAND_MIGRATE_MEM_OBJECTS, [Unused, Buffer], Effect::None,
        |f, c| c.migrate(&[f.target.buffer()], 0)),
    command("clEnqueueMarkerWithWaitList", CL_COMMAND_MARKER, [Unused, Buffer], Effect::None, |_, c| c.marker()),
    command("clEnqueueBarrierWithWaitList", CL_COMMAND_BARRIER, [Unused, Buffer], Effect::None, |_, c| c.barrier()),
    command("clEnqueueReadImage", CL_COMMAND_READ_IMAGE, [Image, Host], Effect::Copies,
        |f, c| f.keep(c.read_image(f.source.image(), PART_TEXELS, [0; 2], target_on_host()))),
    command("clEnqueueWriteImage", CL_COMMAND_WRITE_IMAGE, [Host, Image], Effect::Copies,
        |f, c| c.write_image(f.target.image(), PART_TEXELS, [0; 2], source_on_host()).map(drop)),
    command("clEnqueueFillImage", CL_COMMAND_FILL_IMAGE, [Unused, Image], Effect::Fills,
        |f, c| c.fill_image(f.target.image(), PART_TEXELS, [FILLER.into(); 4])),
    command("clEnqueueCopyImage", CL_COMMAND_COPY_IMAGE, [Image, Image], Effect::Copies,
        |f, c| c.copy_image((f.source.image(), PART_TEXELS), (f.target.image(), [0; 3]))),
    command("clEnqueueCopyImageToBuffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER, [Image, Buffer], Effect::Copies,
        |f, c| c.image_to_buffer((f.source.image(), PART_TEXELS), f.target.buffer(), 0)),
    command("clEnqueueCopyBufferToImage", CL_COMMAND_COPY_BUFFER_TO_IMAGE, [Buffer, Image], Effect::Copies,
        |f, c| c.buffer_to_image(f.source.buffer(), 0, (f.target.image(), PART_TEXELS))),
    command("clEnqueueMapImage", CL_COMMAND_MAP_IMAGE, [Image, Map], Effect::Copies, |f, c| f.map(c)),
];

/// Native kernels, and the commands on shared virtual memory.
#[rustfmt::skip]
static OPTIONAL_COMMANDS: [CommandType; 10] = [
    command("clEnqueueNativeKernel", CL_COMMAND_NATIVE_KERNEL, [Unused, Buffer], Effect::Adds,
        |f, c| c.add_to_each(f.target.buffer(), PART / 4, AMOUNT)),
    command("clEnqueueSVMMemcpy::svm_to_svm", CL_COMMAND_SVM_MEMCPY, [Svm, Svm], Effect::Copies,
        |f, c| c.svm_copy((f.source.svm(), 0), (f.target.svm(), 0), PART)),
    command("clEnqueueSVMMemcpy::host_to_svm", CL_COMMAND_SVM_MEMCPY, [Host, Svm], Effect::Copies,
        |f, c| c.svm_write((f.target.svm(), 0), source_on_host()).map(drop)),
    command("clEnqueueSVMMemcpy::svm_to_host", CL_COMMAND_SVM_MEMCPY, [Svm, Host], Effect::Copies,
        |f, c| f.keep(c.svm_read((f.source.svm(), 0), Data::new(&target_on_host()[..PART])))),
    command("clEnqueueSVMMemcpy::host_to_host", CL_COMMAND_SVM_MEMCPY, [Host, Host], Effect::Copies,
        |f, c| f.keep(c.svm_copy_on_host(&source_on_host(), target_on_host()))),
    command("clEnqueueSVMMemFill", CL_COMMAND_SVM_MEMFILL, [Unused, Svm], Effect::Fills,
        |f, c| c.svm_fill((f.target.svm(), 0), &[FILLER; 4], PART)),
    command("clEnqueueSVMMap", CL_COMMAND_SVM_MAP, [Svm, Map], Effect::Copies, |f, c| f.map(c)),
    command("clEnqueueSVMUnmap", CL_COMMAND_SVM_UNMAP, [Unused, Svm], Effect::Unmaps, |f, c| f.unmap(c)),
    command("clEnqueueSVMMigrateMem", CL_COMMAND_SVM_MIGRATE_MEM, [Unused, Svm], Effect::None,
        |f, c| c.svm_migrate(f.target.svm(), 0, 0)),
    command("clEnqueueSVMFree", CL_COMMAND_SVM_FREE, [Unused, Svm], Effect::None, |f, c| f.free_spare(c)),
];
