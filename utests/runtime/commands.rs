//! One use of each command, for the rules that hold for all of them.

use super::fixtures::Steps;
use cl_utest::api::{Command, Image, MappedPointer, Mapping, Pending, Rect, Texels, buffer_holding, finish, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, ImageDescription, Named, Need, Outcome, Result, Test, constant};
use std::cell::RefCell;

const BYTES: usize = 64;
const TEXELS: Texels = Texels { origin: [0; 3], region: [2, 2, 1] };
const PACKED: Rect = Rect::new([0; 3], 0, 0);

/// What the commands work on.
pub struct Fixture<'t> {
    t: &'t Test<'t>,
    steps: Option<Steps<'t>>,
    a: Handle,
    b: Handle,
    images: Vec<Image>,
    /// A pointer that a map returned, and whether it leads to the first image or to `a`.
    mapped: RefCell<Option<(MappedPointer, bool)>>,
}

pub struct CommandType {
    name: &'static str,
    pub code: u32,
    enqueue: fn(&Fixture, Command) -> Outcome,
}

impl Named for CommandType {
    fn name(&self) -> String {
        self.name.into()
    }
}

impl CommandType {
    pub fn uses_images(&self) -> bool {
        self.name.contains("Image")
    }

    pub fn prepare<'t>(&self, t: &'t Test<'t>) -> Result<Fixture<'t>> {
        let launches = matches!(self.code, CL_COMMAND_NDRANGE_KERNEL | CL_COMMAND_TASK);
        let steps = launches.then(|| Steps::new(t)).transpose()?;
        let mut images = Vec::new();
        if self.uses_images() {
            t.require(Need::Images)?;
            images = vec![image(t)?, image(t)?];
        }
        let buffer = || buffer_holding(t.context(), 0, &[1; BYTES]);
        let fixture = Fixture { t, steps, a: buffer()?, b: buffer()?, images, mapped: None.into() };
        if self.code == CL_COMMAND_UNMAP_MEM_OBJECT {
            fixture.keep(on(t.queue()).map(&fixture.a, CL_MAP_WRITE, 0, BYTES)?, false)?;
        }
        Ok(fixture)
    }

    /// Enqueues the command without blocking.
    pub fn enqueue(&self, fixture: &Fixture, command: Command) -> Outcome {
        (self.enqueue)(fixture, command.non_blocking())
    }
}

fn host() -> Data<u8> {
    Data::poisoned(BYTES)
}

fn image(t: &Test) -> Result<Image> {
    let kind = constant!(CL_MEM_OBJECT_IMAGE2D);
    let described = ImageDescription { kind, extent: [2, 2, 0, 0], pitches: [0; 2], buffer: None };
    Image::new(t.context(), 0, [CL_RGBA, CL_UNSIGNED_INT8], &described, None)
}

impl Fixture<'_> {
    fn keep(&self, map: Pending<Mapping>, is_image: bool) -> Outcome {
        self.mapped.replace(Some((map.into_pointer(), is_image)));
        Ok(())
    }

    fn unmap(&self, command: Command) -> Outcome {
        let Some((pointer, is_image)) = self.mapped.take() else { return Ok(()) };
        command.unmap_pointer(if is_image { &self.images[0] } else { &self.a }, pointer)
    }

    /// Undoes a map, once the command has completed.
    pub fn clean_up(self) -> Outcome {
        self.unmap(on(self.t.queue()))?;
        finish(self.t.queue())
    }

    fn steps(&self) -> &Steps<'_> {
        self.steps.as_ref().expect("launches are prepared with a kernel")
    }
}

const fn command(name: &'static str, code: u32, enqueue: fn(&Fixture, Command) -> Outcome) -> CommandType {
    CommandType { name, code, enqueue }
}

#[rustfmt::skip]
pub static COMMANDS: [CommandType; 21] = [
    command("clEnqueueNDRangeKernel", CL_COMMAND_NDRANGE_KERNEL, |f, c| f.steps().take(c, 1)),
    command("clEnqueueTask", CL_COMMAND_TASK, |f, c| {
        f.steps().kernel.set_args((&f.steps().values, 1_u32))?;
        c.task(&f.steps().kernel)
    }),
    command("clEnqueueReadBuffer", CL_COMMAND_READ_BUFFER, |f, c| c.read_into(&f.a, 0, BYTES, host()).map(drop)),
    command("clEnqueueWriteBuffer", CL_COMMAND_WRITE_BUFFER, |f, c| c.write_from(&f.a, 0, host()).map(drop)),
    command("clEnqueueCopyBuffer", CL_COMMAND_COPY_BUFFER, |f, c| c.copy((&f.a, 0), (&f.b, 0), BYTES)),
    command("clEnqueueFillBuffer", CL_COMMAND_FILL_BUFFER, |f, c| c.fill(&f.a, &Data::new(&[5]), 0, BYTES)),
    command("clEnqueueReadBufferRect", CL_COMMAND_READ_BUFFER_RECT, |f, c| c.read_rect((&f.a, PACKED), (host(), PACKED), [4, 3, 2]).map(drop)),
    command("clEnqueueWriteBufferRect", CL_COMMAND_WRITE_BUFFER_RECT, |f, c| c.write_rect((&f.a, PACKED), (host(), PACKED), [4, 3, 2]).map(drop)),
    command("clEnqueueCopyBufferRect", CL_COMMAND_COPY_BUFFER_RECT, |f, c| c.copy_rect((&f.a, PACKED), (&f.b, PACKED), [4, 3, 2])),
    command("clEnqueueMapBuffer", CL_COMMAND_MAP_BUFFER, |f, c| f.keep(c.map(&f.a, CL_MAP_READ, 0, BYTES)?, false)),
    command("clEnqueueUnmapMemObject", CL_COMMAND_UNMAP_MEM_OBJECT, |f, c| f.unmap(c)),
    command("clEnqueueMigrateMemObjects", CL_COMMAND_MIGRATE_MEM_OBJECTS, |f, c| c.migrate(&[&f.a], 0)),
    command("clEnqueueMarkerWithWaitList", CL_COMMAND_MARKER, |_, c| c.marker()),
    command("clEnqueueBarrierWithWaitList", CL_COMMAND_BARRIER, |_, c| c.barrier()),
    command("clEnqueueReadImage", CL_COMMAND_READ_IMAGE, |f, c| c.read_image(&f.images[0], TEXELS, [0; 2], host()).map(drop)),
    command("clEnqueueWriteImage", CL_COMMAND_WRITE_IMAGE, |f, c| c.write_image(&f.images[0], TEXELS, [0; 2], host()).map(drop)),
    command("clEnqueueFillImage", CL_COMMAND_FILL_IMAGE, |f, c| c.fill_image(&f.images[0], TEXELS, [5; 4])),
    command("clEnqueueCopyImage", CL_COMMAND_COPY_IMAGE, |f, c| c.copy_image((&f.images[0], TEXELS), (&f.images[1], [0; 3]))),
    command("clEnqueueCopyImageToBuffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER, |f, c| c.image_to_buffer((&f.images[0], TEXELS), &f.a, 0)),
    command("clEnqueueCopyBufferToImage", CL_COMMAND_COPY_BUFFER_TO_IMAGE, |f, c| c.buffer_to_image(&f.a, 0, (&f.images[0], TEXELS))),
    command("clEnqueueMapImage", CL_COMMAND_MAP_IMAGE, |f, c| f.keep(c.map_image(&f.images[0], CL_MAP_READ, TEXELS)?, true)),
];
