//! Where a [use](super::uses) of the API takes place, and the objects that it leaves to be released.

use crate::threads::memory::require_svm;
use crate::threads::mixing::shared_program;
use cl_utest::api::{build_program, create_buffer, create_kernel, create_queue, finish, on};
use cl_utest::api::{program_binary, program_with_binary};
use cl_utest::sys::*;
use cl_utest::{At, Callback, Data, Handle, ImageDescription, NULL, Need, Outcome, Result, Stop, Test};
use cl_utest::{call, constant, create};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// Of each buffer, image and allocation, and of each half of the host memory.
pub const SIZE: usize = 256;
pub const ORIGIN: &[usize; 3] = &[0; 3];
/// All of a 2D image.
pub const REGION: &[usize; 3] = &[4, 4, 1];

pub struct Made {
    pub object: Rc<Handle>,
    pub is_memory: bool,
}

/// Nothing here keeps host memory from one use to the next, so that a heap which grows is the driver's doing.
pub struct Scene<'t> {
    pub t: &'t Test<'t>,
    /// Whether each command gives an event, and waits for that of the one before.
    pub has_events: Cell<bool>,
    latest_event: RefCell<Option<Rc<Handle>>>,
    made: RefCell<Vec<Made>>,
    program: OnceCell<Handle>,
    pub queue: Handle,
    pub context: Handle,
    /// For callbacks whose calls do not matter.
    pub callback: Callback,
    host: Data<u8>,
}

/// Enqueues a command in a scene. Leave out the queue, the wait list and the event.
macro_rules! enqueue {
    ($how:ident, $scene:ident, $function:ident($($argument:expr),*)) => {
        $scene.command(|events, event| {
            // SAFETY: no command touches more than `SIZE` bytes, which the scene's lasting host memory and each of its
            // allocations have.
            unsafe { cl_utest::$how!($function(&$scene.queue, $($argument,)* events.len() as u32, events, event)) }
        })
    };
    ($scene:ident, $($rest:tt)*) => { enqueue!(call, $scene, $($rest)*) };
}
pub(super) use enqueue;

impl<'t> Scene<'t> {
    pub fn new(t: &'t Test<'t>, context: Handle) -> Result<Self> {
        let (queue, host) = (create_queue(&context, t.device(), 0)?, Data::new(&[1; 2 * SIZE]));
        host.lasting();
        let (has_events, latest_event, made, program, callback) = Default::default();
        Ok(Self { t, has_events, latest_event, made, program, queue, context, callback, host })
    }

    pub fn shared(t: &'t Test<'t>) -> Result<Self> {
        Self::new(t, t.context().retain()?)
    }

    /// The objects made since this was last called, in their order.
    pub fn take_made(&self) -> Vec<Made> {
        self.latest_event.take();
        self.made.take()
    }

    /// The context, the queue and the program.
    pub fn into_objects(self) -> Vec<Handle> {
        [self.context, self.queue].into_iter().chain(self.program.into_inner()).collect()
    }

    pub fn keep(&self, object: Handle) -> Rc<Handle> {
        self.note(object, false)
    }

    pub fn keep_memory(&self, object: Handle) -> Rc<Handle> {
        self.note(object, true)
    }

    fn note(&self, object: Handle, is_memory: bool) -> Rc<Handle> {
        let object = Rc::new(object);
        self.made.borrow_mut().push(Made { object: Rc::clone(&object), is_memory });
        object
    }

    /// Makes the next command wait for this event.
    pub fn follow(&self, event: Handle) -> Rc<Handle> {
        let event = self.keep(event);
        self.latest_event.replace(Some(Rc::clone(&event)));
        event
    }

    pub fn latest_event(&self) -> Option<Rc<Handle>> {
        self.latest_event.borrow().clone()
    }

    pub fn command<T>(&self, enqueue: impl FnOnce(&[&Handle], Option<&mut Handle>) -> Result<T>) -> Result<T> {
        let (latest, mut event) = (self.latest_event(), Handle::event());
        let result = enqueue(latest.as_deref().as_slice(), self.has_events.get().then_some(&mut event))?;
        if self.has_events.get() {
            self.follow(event);
        }
        Ok(result)
    }

    /// Host memory for the driver to read.
    pub fn host(&self) -> At {
        self.host.at(0)
    }

    /// Host memory for commands to write.
    pub fn target(&self) -> At {
        self.host.at(SIZE)
    }

    pub fn buffer(&self, flags: u64) -> Result<Rc<Handle>> {
        let host = (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0).then(|| self.host());
        // SAFETY: the host memory has this size, and lasts until the case's queues have been finished.
        Ok(self.keep_memory(unsafe { create!(clCreateBuffer(&self.context, flags, SIZE, host)) }?))
    }

    /// A buffer that has contents.
    pub fn source(&self) -> Result<Rc<Handle>> {
        self.buffer(CL_MEM_COPY_HOST_PTR)
    }

    /// A 2D image that has contents, or a 1D image of a buffer.
    pub fn image(&self, buffer: Option<&Handle>) -> Result<Rc<Handle>> {
        self.t.require(Need::Images)?;
        let (kind, extent, flags, host) = match buffer {
            None => (constant!(CL_MEM_OBJECT_IMAGE2D), [4, 4, 0, 0], CL_MEM_COPY_HOST_PTR, Some(self.host())),
            Some(_) => (constant!(CL_MEM_OBJECT_IMAGE1D_BUFFER), [16, 0, 0, 0], 0, None),
        };
        let description = ImageDescription { kind, extent, pitches: [0; 2], buffer };
        let format = Data::new(&[CL_RGBA, CL_UNSIGNED_INT32]);
        // SAFETY: 16 texels of 16 bytes are the size of the host memory, which is only copied.
        Ok(self.keep_memory(unsafe { create!(clCreateImage(&self.context, flags, &format, &description, host)) }?))
    }

    /// Shared virtual memory, which the use has to free.
    pub fn svm(&self) -> Result<Handle> {
        require_svm(self.t)?;
        // SAFETY: no host memory is passed.
        let pointer = unsafe { create!(clSVMAlloc(&self.context, CL_MEM_READ_WRITE, SIZE, 0)) }?;
        if pointer.raw().is_null() { Err(Stop::fail("clSVMAlloc returned NULL")) } else { Ok(pointer) }
    }

    /// Lends `work` an allocation, and frees it with `clSVMFree` once the queue has finished.
    pub fn with_svm(&self, work: impl FnOnce(At) -> Outcome) -> Outcome {
        let pointer = self.svm()?;
        work(pointer.at(0))?;
        finish(&self.queue)?;
        // SAFETY: the pointer is from `clSVMAlloc` in this context, and its commands have completed.
        unsafe { call!(clSVMFree(&self.context, &pointer)) }
    }

    /// `lifetime.cl`, built from the shared context's binary, which spares some drivers a second of setting up.
    pub fn program_from_binary(&self) -> Result<Handle> {
        let binary = program_binary(&shared_program(self.t, "lifetime")?)?;
        let program = program_with_binary(&self.context, self.t.device(), &binary, None)?;
        build_program(&program, &[], None, None).map(|()| program)
    }

    pub fn program(&self) -> Result<&Handle> {
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        let is_shared = self.context.raw() == self.t.context().raw();
        let program = if is_shared { shared_program(self.t, "lifetime") } else { self.program_from_binary() }?;
        Ok(self.program.get_or_init(|| program))
    }

    pub fn kernel(&self, name: &str) -> Result<Rc<Handle>> {
        Ok(self.keep(create_kernel(self.program()?, name)?))
    }

    pub fn launch(&self, kernel: &Handle) -> Outcome {
        enqueue!(self, clEnqueueNDRangeKernel(kernel, 1, NULL, &[4], &[1]))
    }
}

/// Keeps an in-order queue busy for milliseconds, so that the commands behind are very likely pending when their objects
/// are released. A user event would be surer, but releases are undefined while a command waits for one.
/// Gives the last command's event, and the commands' buffer, whose release might wait for them.
pub fn keep_busy(t: &Test, context: &Handle, queue: &Handle) -> Result<(Handle, Handle)> {
    let half = (t.device().info::<u64>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)? / 2).min(2 << 20) as usize;
    let (buffer, mut event) = (create_buffer(context, 0, 2 * half, None)?, Handle::event());
    (0..3).try_for_each(|_| on(queue).copy((&buffer, 0), (&buffer, half), half))?;
    on(queue).recording(&mut event).copy((&buffer, half), (&buffer, 0), half)?;
    Ok((event, buffer))
}
