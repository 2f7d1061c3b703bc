//! Creates, builds and releases objects, and sets arguments and callbacks.

use super::Thread;
use crate::api::{self, HostMemory, mem_flags};
use crate::sequence::kernels::{BUFFER_SOURCE, LOCAL_BYTES, Options};
use crate::sequence::model::{Kind, Memory, Shape};
use crate::sequence::step::{Argument, Creation, ImageLayout, Name, bytes_of};
use crate::{Arg, Data, Handle, ImageDescription, Local, NULL, Outcome, Result, Stop, call, constant, create};
use opencl_sys::*;

const FROM_HOST: u64 = CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR;

impl Thread<'_, '_> {
    /// Of an object that the model has accepted as memory, even if it has been released since.
    pub(super) fn memory(&self, name: Name) -> Memory {
        let Kind::Memory(memory) = self.model.kind(name) else { unreachable!("the model has checked the kind") };
        *memory
    }

    pub(super) fn create(&mut self, name: Name, creation: &Creation) -> Result<Handle> {
        let (context, device) = (self.surroundings.context(), self.surroundings.device(false));
        match *creation {
            Creation::Queue { properties, on_last_device } => {
                api::create_queue(context, self.surroundings.device(on_last_device), properties)
            }
            Creation::Buffer { size, flags } => {
                let host = (flags & FROM_HOST != 0).then(|| HostMemory::new(&bytes_of(name, size)));
                let buffer = api::create_buffer(context, flags, size, host.as_ref());
                self.host_memory.extend(host.filter(|_| flags & CL_MEM_USE_HOST_PTR != 0).map(|host| (name, host)));
                buffer
            }
            Creation::SubBuffer { parent, origin, size, flags } => {
                api::create_sub_buffer(self.handle(parent), flags, origin, size)
            }
            Creation::Image { layout, flags, buffer } => self.create_image(name, layout, flags, buffer),
            Creation::Svm { size, is_fine_grained } => {
                let flags = CL_MEM_READ_WRITE | if is_fine_grained { CL_MEM_SVM_FINE_GRAIN_BUFFER } else { 0 };
                // SAFETY: no host memory is passed.
                let pointer = unsafe { create!(clSVMAlloc(context, flags, size, 0)) }?;
                if pointer.raw().is_null() { Err(Stop::fail("clSVMAlloc returned NULL")) } else { Ok(pointer) }
            }
            Creation::Sampler => {
                api::create_sampler(context, false, constant!(CL_ADDRESS_CLAMP_TO_EDGE), constant!(CL_FILTER_NEAREST))
            }
            // SAFETY: no host memory is passed.
            Creation::UserEvent => unsafe { create!(clCreateUserEvent(context)) },
            Creation::Program => api::program_with_source(context, &[BUFFER_SOURCE], &[]),
            Creation::Linked { input, is_library } => api::link_program(
                context,
                device,
                if is_library { "-create-library" } else { "" },
                &[self.handle(input)],
            ),
            Creation::Reloaded { program } => {
                let binary = api::program_binary(self.handle(program))?;
                let mut status = Data::poisoned(1);
                let reloaded = api::program_with_binary(context, device, &binary, Some(&mut status))?;
                self.t.check(&status).title("binary_status").each(|_| CL_SUCCESS)?;
                api::build_program(&reloaded, &[], None, None).map(|()| reloaded)
            }
            Creation::Kernel { program, function } => api::create_kernel(self.handle(program), function.name()),
            Creation::Clone { kernel } => api::clone_kernel(self.handle(kernel)),
            Creation::CommandBuffer { queue, ref operations } => self.record(queue, operations),
        }
    }

    fn create_image(&self, name: Name, layout: ImageLayout, flags: u64, buffer: Option<Name>) -> Result<Handle> {
        let [x, y, z] = layout.extent;
        let (kind, extent) = match layout.kind {
            CL_MEM_OBJECT_IMAGE1D => (constant!(CL_MEM_OBJECT_IMAGE1D), [x, 0, 0, 0]),
            CL_MEM_OBJECT_IMAGE1D_BUFFER => (constant!(CL_MEM_OBJECT_IMAGE1D_BUFFER), [x, 0, 0, 0]),
            CL_MEM_OBJECT_IMAGE1D_ARRAY => (constant!(CL_MEM_OBJECT_IMAGE1D_ARRAY), [x, 0, 0, y]),
            CL_MEM_OBJECT_IMAGE2D => (constant!(CL_MEM_OBJECT_IMAGE2D), [x, y, 0, 0]),
            CL_MEM_OBJECT_IMAGE2D_ARRAY => (constant!(CL_MEM_OBJECT_IMAGE2D_ARRAY), [x, y, 0, z]),
            _ => (constant!(CL_MEM_OBJECT_IMAGE3D), [x, y, z, 0]),
        };
        let channel_type = match layout.element_size {
            4 => CL_UNSIGNED_INT8,
            8 => CL_UNSIGNED_INT16,
            _ => CL_UNSIGNED_INT32,
        };
        let description = ImageDescription { kind, extent, pitches: [0; 2], buffer: buffer.map(|it| self.handle(it)) };
        let host = (flags & FROM_HOST != 0).then(|| Data::new(&bytes_of(name, self.memory(name).size)));
        let (format, host) = (Data::new(&[CL_RGBA, channel_type]), host.as_ref().map(|host| host.lasting().at(0)));
        // SAFETY: a `cl_image_format` is two `cl_uint`. The host memory holds the whole image, and is only copied.
        unsafe { create!(clCreateImage(self.surroundings.context(), mem_flags(flags), &format, &description, host)) }
    }

    pub(super) fn options_text(&self, Options { salt, has_variable }: Options) -> String {
        let variable = format!(" -DVARIABLE -cl-std=CL{}", self.t.device().language());
        format!("-DSALT={salt}{}", if has_variable { &variable } else { "" })
    }

    pub(super) fn build(&self, program: Name, options: Options, only_compiles: bool) -> Outcome {
        let (program, options) = (self.handle(program), self.options_text(options));
        if only_compiles {
            api::compile_program(program, self.surroundings.device(false), &options, &[])
        } else {
            api::build_program(program, &[], Some(&options), None)
        }
    }

    pub(super) fn set_argument(&self, kernel: Name, index: u32, value: Argument) -> Outcome {
        let kernel = self.handle(kernel);
        match value {
            Argument::Memory { memory, offset } if self.memory(memory).shape == Shape::Svm => {
                self.handle(memory).at(offset).set(kernel, index)
            }
            Argument::Memory { memory: object, .. } | Argument::Sampler(object) => {
                self.handle(object).set(kernel, index)
            }
            Argument::Null => NULL.set(kernel, index),
            Argument::Amount(amount) => amount.set(kernel, index),
            Argument::Local => Local::of::<u8>(LOCAL_BYTES).set(kernel, index),
        }
    }

    pub(super) fn set_callback(&mut self, object: Name, status: i32) -> Outcome {
        let statuses = constant!(CL_COMPLETE, CL_RUNNING, CL_SUBMITTED);
        let callback = match self.model.kind(object) {
            Kind::Event(_) => api::set_event_callback(self.handle(object), statuses[status as usize]),
            _ => api::set_memory_destructor_callback(self.handle(object)),
        }?;
        self.callbacks.push((object, status, callback));
        Ok(())
    }

    pub(super) fn release(&mut self, name: Name) -> Outcome {
        self.expect_not_deleted(name)?;
        let handle = self.handles.get_mut(&name).and_then(Vec::pop).expect("the model has counted the references");
        match self.model.kind(name) {
            // SAFETY: the pointer came from `clSVMAlloc` in this context, and the commands that use it have finished.
            Kind::Memory(Memory { shape: Shape::Svm, .. }) => unsafe {
                call!(clSVMFree(self.surroundings.context(), &handle))
            },
            _ => handle.release(),
        }
    }
}
