//! One use of each command, for the rules that hold for all of them.

use super::stage::Steps;
use crate::support::api::{Command, Mapping, Rect, Texels, buffer_holding, finish, mem_flags, on};
use cl_utest::sys::*;
use cl_utest::{Data, Handle, ImageDescription, NULL, Named, Need, Outcome, Result, Test, constant, create};
use std::cell::RefCell;

const BYTES: usize = 64;
const TEXELS: Texels = Texels { origin: [0; 3], region: [2, 2, 1] };
const PACKED: Rect = Rect::new([0; 3], 0, 0);

/// What the commands work on.
pub struct Props<'t> {
    t: &'t Test<'t>,
    steps: Option<Steps<'t>>,
    a: Handle,
    b: Handle,
    images: Vec<Handle>,
    host: Data<u8>,
    /// A pointer that a map returned, and whether it leads to the first image or to `a`.
    mapped: RefCell<Option<(Handle, bool)>>,
}

pub struct Kind {
    name: &'static str,
    pub code: u32,
    enqueue: fn(&Props, Command) -> Outcome,
}

impl Named for Kind {
    fn name(&self) -> String {
        self.name.into()
    }
}

impl Kind {
    pub fn uses_images(&self) -> bool {
        self.name.contains("Image")
    }

    pub fn prepare<'t>(&self, t: &'t Test<'t>) -> Result<Props<'t>> {
        let launches = matches!(self.code, CL_COMMAND_NDRANGE_KERNEL | CL_COMMAND_TASK);
        let steps = launches.then(|| Steps::new(t)).transpose()?;
        let mut images = Vec::new();
        if self.uses_images() {
            t.require(Need::Images)?;
            images = vec![image(t)?, image(t)?];
        }
        let buffer = || buffer_holding(t.context(), 0, &[1; BYTES]);
        let props =
            Props { t, steps, a: buffer()?, b: buffer()?, images, host: Data::poisoned(BYTES), mapped: None.into() };
        if self.code == CL_COMMAND_UNMAP_MEM_OBJECT {
            props.keep(on(t.queue()).map(&props.a, CL_MAP_WRITE, 0, BYTES)?, false)?;
        }
        Ok(props)
    }

    /// Enqueues the command without blocking.
    pub fn enqueue(&self, props: &Props, command: Command) -> Outcome {
        (self.enqueue)(props, command.non_blocking())
    }
}

fn image(t: &Test) -> Result<Handle> {
    let kind = constant!(CL_MEM_OBJECT_IMAGE2D);
    let described = ImageDescription { kind, extent: [2, 2, 0, 0], pitches: [0; 2], buffer: None };
    let format = Data::new(&[CL_RGBA, CL_UNSIGNED_INT8]);
    // SAFETY: a `cl_image_format` is two `cl_uint`.
    unsafe { create!(clCreateImage(t.context(), mem_flags(0), &format, &described, NULL)) }
}

impl Props<'_> {
    fn keep(&self, mapping: Mapping, is_image: bool) -> Outcome {
        self.mapped.replace(Some((mapping.pointer, is_image)));
        Ok(())
    }

    fn unmap(&self, command: Command) -> Outcome {
        let Some((pointer, is_image)) = self.mapped.take() else { return Ok(()) };
        command.unmap_pointer(if is_image { &self.images[0] } else { &self.a }, pointer.at(0))
    }

    /// Undoes a map, once the command has completed.
    pub fn put_away(self) -> Outcome {
        self.unmap(on(self.t.queue()))?;
        finish(self.t.queue())
    }

    fn steps(&self) -> &Steps<'_> {
        self.steps.as_ref().expect("launches are prepared with a kernel")
    }
}

const fn kind(name: &'static str, code: u32, enqueue: fn(&Props, Command) -> Outcome) -> Kind {
    Kind { name, code, enqueue }
}

#[rustfmt::skip]
pub static COMMANDS: [Kind; 21] = [
    kind("clEnqueueNDRangeKernel", CL_COMMAND_NDRANGE_KERNEL, |p, c| p.steps().take(c, 1)),
    kind("clEnqueueTask", CL_COMMAND_TASK, |p, c| {
        p.steps().kernel.set_args((&p.steps().values, 1_u32))?;
        c.task(&p.steps().kernel)
    }),
    kind("clEnqueueReadBuffer", CL_COMMAND_READ_BUFFER, |p, c| c.read_into(&p.a, 0, BYTES, &p.host)),
    kind("clEnqueueWriteBuffer", CL_COMMAND_WRITE_BUFFER, |p, c| c.write_from(&p.a, 0, &p.host)),
    kind("clEnqueueCopyBuffer", CL_COMMAND_COPY_BUFFER, |p, c| c.copy((&p.a, 0), (&p.b, 0), BYTES)),
    kind("clEnqueueFillBuffer", CL_COMMAND_FILL_BUFFER, |p, c| c.fill(&p.a, &Data::new(&[5]), 0, BYTES)),
    kind("clEnqueueReadBufferRect", CL_COMMAND_READ_BUFFER_RECT, |p, c| c.read_rect((&p.a, PACKED), (&p.host, PACKED), [4, 3, 2])),
    kind("clEnqueueWriteBufferRect", CL_COMMAND_WRITE_BUFFER_RECT, |p, c| c.write_rect((&p.a, PACKED), (&p.host, PACKED), [4, 3, 2])),
    kind("clEnqueueCopyBufferRect", CL_COMMAND_COPY_BUFFER_RECT, |p, c| c.copy_rect((&p.a, PACKED), (&p.b, PACKED), [4, 3, 2])),
    kind("clEnqueueMapBuffer", CL_COMMAND_MAP_BUFFER, |p, c| p.keep(c.map(&p.a, CL_MAP_READ, 0, BYTES)?, false)),
    kind("clEnqueueUnmapMemObject", CL_COMMAND_UNMAP_MEM_OBJECT, |p, c| p.unmap(c)),
    kind("clEnqueueMigrateMemObjects", CL_COMMAND_MIGRATE_MEM_OBJECTS, |p, c| c.migrate(&[&p.a], 0)),
    kind("clEnqueueMarkerWithWaitList", CL_COMMAND_MARKER, |_, c| c.marker()),
    kind("clEnqueueBarrierWithWaitList", CL_COMMAND_BARRIER, |_, c| c.barrier()),
    kind("clEnqueueReadImage", CL_COMMAND_READ_IMAGE, |p, c| c.read_image(&p.images[0], TEXELS, [0; 2], &p.host)),
    kind("clEnqueueWriteImage", CL_COMMAND_WRITE_IMAGE, |p, c| c.write_image(&p.images[0], TEXELS, [0; 2], &p.host)),
    kind("clEnqueueFillImage", CL_COMMAND_FILL_IMAGE, |p, c| c.fill_image(&p.images[0], TEXELS, [5; 4])),
    kind("clEnqueueCopyImage", CL_COMMAND_COPY_IMAGE, |p, c| c.copy_image((&p.images[0], TEXELS), (&p.images[1], [0; 3]))),
    kind("clEnqueueCopyImageToBuffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER, |p, c| c.image_to_buffer((&p.images[0], TEXELS), &p.a, 0)),
    kind("clEnqueueCopyBufferToImage", CL_COMMAND_COPY_BUFFER_TO_IMAGE, |p, c| c.buffer_to_image(&p.a, 0, (&p.images[0], TEXELS))),
    kind("clEnqueueMapImage", CL_COMMAND_MAP_IMAGE, |p, c| p.keep(c.map_image(&p.images[0], CL_MAP_READ, TEXELS, |_| Ok(0))?.0, true)),
];
