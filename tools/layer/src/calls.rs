//! The intercepted calls: a struct of arguments for each, which a hook may change and forward.

use crate::arguments::{Input, Output, Text};
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{CL_OUT_OF_RESOURCES, CL_SUCCESS, cl_image_desc, cl_image_format};
use std::ffi::c_void;
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// Any OpenCL object, or a pointer that the layer does not follow.
pub type Handle = *mut c_void;
type Sizes = Input<usize>;
type Hook<C> = Box<dyn Fn(C) -> (<C as Call>::Value, i32) + Send + Sync>;

static DRIVER: OnceLock<cl_icd_dispatch> = OnceLock::new();
static DEVICE_LOST: AtomicBool = AtomicBool::new(false);
static HOOK_LOST: AtomicBool = AtomicBool::new(false);

/// A call has one hook, so a second has no effect.
pub fn has_lost_a_hook() -> bool {
    HOOK_LOST.load(Ordering::Relaxed)
}

/// Makes every later call fail.
pub fn lose_device() {
    DEVICE_LOST.store(true, Ordering::Relaxed);
}

/// The arguments of one OpenCL call.
pub trait Call: Copy + 'static {
    /// What the call gives besides its status.
    type Value: Default;

    fn hook() -> &'static OnceLock<Hook<Self>>;

    fn front_hook() -> &'static OnceLock<Hook<Self>>;

    /// Passes the call to the driver.
    fn forward(self) -> (Self::Value, i32);

    /// Answers every such call with `hook`.
    fn replace(hook: impl Fn(Self) -> (Self::Value, i32) + Send + Sync + 'static) {
        HOOK_LOST.fetch_or(Self::hook().set(Box::new(hook)).is_err(), Ordering::Relaxed);
    }

    /// Changes the arguments on their way to the driver.
    fn before(change: impl Fn(&mut Self) + Send + Sync + 'static) {
        Self::replace(move |mut call| {
            change(&mut call);
            call.forward()
        });
    }

    /// Changes the arguments of the calls that meet `condition`.
    fn when(condition: fn(&Self) -> bool, change: fn(&mut Self)) {
        Self::before(move |call| {
            if condition(call) {
                change(call);
            }
        });
    }

    /// Runs `action` after each call that succeeds.
    fn after(action: impl Fn(Self) + Send + Sync + 'static) {
        Self::replace(move |call| {
            let result = call.forward();
            if result.1 == CL_SUCCESS {
                action(call);
            }
            result
        });
    }

    /// Reports `wrong` where the driver says `right`.
    fn misreport(right: i32, wrong: i32) {
        Self::replace(move |call| {
            let (value, status) = call.forward();
            (value, if status == right { wrong } else { status })
        });
    }

    /// Returns `status` for the calls that meet `condition`, which never reach the driver.
    fn answer(condition: fn(&Self) -> bool, status: i32) {
        Self::replace(move |call| match condition(&call) {
            true => (Self::Value::default(), status),
            false => call.forward(),
        });
    }

    /// Gives every such call to `hook` first, which passes it on to any other hook with [`Call::dispatch`].
    fn screen(hook: impl Fn(Self) -> (Self::Value, i32) + Send + Sync + 'static) {
        Self::front_hook().get_or_init(|| Box::new(hook));
    }

    fn enter(self) -> (Self::Value, i32) {
        Self::front_hook().get().map_or_else(|| self.dispatch(), |hook| hook(self))
    }

    fn dispatch(self) -> (Self::Value, i32) {
        if DEVICE_LOST.load(Ordering::Relaxed) {
            return (Self::Value::default(), CL_OUT_OF_RESOURCES);
        }
        Self::hook().get().map_or_else(|| self.forward(), |hook| hook(self))
    }
}

/// A `clGet...Info` call.
pub trait Query: Call {
    /// The parameter's name, and the size and place of its value.
    fn parts(self) -> (u32, usize, Output<u8>);

    /// The place for the size of the value.
    fn size_ret(self) -> Output<usize>;

    /// The same question, with other places for the answer.
    fn to(self, size: usize, value: Output<u8>, size_ret: Output<usize>) -> Self;

    /// Changes the first `T` of the driver's answer to `name`.
    fn distort<T: Copy + 'static>(name: u32, change: fn(T, Self) -> T) {
        Self::after(move |call| {
            let (asked, size, value) = call.parts();
            if asked == name && size >= size_of::<T>() {
                value.cast().update(|value| change(value, call));
            }
        });
    }
}

/// `status` calls return their status. `create` calls return a handle, and the status through a last argument.
macro_rules! call {
    (status $name:ident $entry:ident($($field:ident: $type:ty),*)) => {
        call!(common $name $entry((), i32, [$($field: $type),*], []), |call, driver| ((), driver($(call.$field),*)));
        impl $name {
            extern "C" fn entry($($field: $type),*) -> i32 {
                Self { $($field),* }.enter().1
            }
        }
    };
    (create $name:ident $entry:ident($($field:ident: $type:ty),*)) => {
        call!(common $name $entry(Handle, Handle, [$($field: $type),*], [&mut i32]), |call, driver| {
            let mut status = CL_SUCCESS;
            (driver($(call.$field,)* &mut status), status)
        });
        impl $name {
            extern "C" fn entry($($field: $type,)* status_ret: Output<i32>) -> Handle {
                let (handle, status) = Self { $($field),* }.enter();
                status_ret.set(status);
                handle
            }
        }
    };
    (enqueue $name:ident $entry:ident($($field:ident: $type:ty),*)) => {
        call!(status $name $entry(queue: Handle, $($field: $type,)* waits: u32, wait_list: Input<Handle>, event: Output<Handle>));
    };
    (map $name:ident $entry:ident($($field:ident: $type:ty),*)) => {
        call!(create $name $entry(queue: Handle, $($field: $type,)* waits: u32, wait_list: Input<Handle>, event: Output<Handle>));
    };
    (query $name:ident $entry:ident($($field:ident: $type:ty),*)) => {
        call!(status $name $entry($($field: $type,)* size: usize, value: Output<u8>, size_ret: Output<usize>));
        impl Query for $name {
            fn parts(self) -> (u32, usize, Output<u8>) {
                (self.name, self.size, self.value)
            }

            fn size_ret(self) -> Output<usize> {
                self.size_ret
            }

            fn to(self, size: usize, value: Output<u8>, size_ret: Output<usize>) -> Self {
                Self { size, value, size_ret, ..self }
            }
        }
    };
    (common $name:ident $entry:ident($value:ty, $returned:ty, [$($field:ident: $type:ty),*], [$($last:ty)?]),
     |$call:ident, $driver:ident| $forward:expr) => {
        #[derive(Clone, Copy)]
        pub struct $name { $(pub $field: $type),* }

        impl Call for $name {
            type Value = $value;

            fn hook() -> &'static OnceLock<Hook<Self>> {
                static HOOK: OnceLock<Hook<$name>> = OnceLock::new();
                &HOOK
            }

            fn front_hook() -> &'static OnceLock<Hook<Self>> {
                static HOOK: OnceLock<Hook<$name>> = OnceLock::new();
                &HOOK
            }

            fn forward(self) -> ($value, i32) {
                type Function = extern "C" fn($($type,)* $($last)?) -> $returned;
                let entry = DRIVER.get().and_then(|driver| driver.$entry).expect("the loader has this call");
                // SAFETY: the signatures differ only in wrappers that have the layout of a pointer.
                let $driver = unsafe { transmute::<*const (), Function>(entry as *const ()) };
                let $call = self;
                $forward
            }
        }
    };
}

macro_rules! calls {
    ($($kind:ident $name:ident $entry:ident $arguments:tt;)*) => {
        $(call!($kind $name $entry $arguments);)*

        /// Remembers the driver's table, and returns one that leads through the hooks.
        #[expect(clippy::missing_transmute_annotations, reason = "each slot has a type of its own")]
        pub fn intercept(driver: cl_icd_dispatch) -> cl_icd_dispatch {
            let mut table = *DRIVER.get_or_init(|| driver);
            // SAFETY: the signatures differ only in wrappers that have the layout of a pointer.
            $(table.$entry = unsafe { transmute($name::entry as *const ()) };)*
            table
        }
    };
}

calls! {
    query DeviceInfo clGetDeviceInfo(device: Handle, name: u32);
    create CreateContext clCreateContext(properties: Handle, count: u32, devices: Handle, callback: Handle, data: Handle);
    query ContextInfo clGetContextInfo(context: Handle, name: u32);
    status ReleaseContext clReleaseContext(context: Handle);
    query QueueInfo clGetCommandQueueInfo(queue: Handle, name: u32);
    status Finish clFinish(queue: Handle);

    create CreateBuffer clCreateBuffer(context: Handle, flags: u64, size: usize, host: Input<u8>);
    create CreateSubBuffer clCreateSubBuffer(parent: Handle, flags: u64, kind: u32, region: Sizes);
    query MemInfo clGetMemObjectInfo(memory: Handle, name: u32);
    status OnMemRelease clSetMemObjectDestructorCallback(memory: Handle, callback: Handle, data: Handle);
    enqueue Read clEnqueueReadBuffer(buffer: Handle, blocking: u32, offset: usize, size: usize, host: Handle);
    enqueue Write clEnqueueWriteBuffer(buffer: Handle, blocking: u32, offset: usize, size: usize, host: Handle);
    enqueue CopyBuffer clEnqueueCopyBuffer(src: Handle, dst: Handle, src_offset: usize, dst_offset: usize, size: usize);
    enqueue Fill clEnqueueFillBuffer(buffer: Handle, pattern: Input<u8>, pattern_size: usize, offset: usize, size: usize);
    enqueue ReadRect clEnqueueReadBufferRect(buffer: Handle, blocking: u32, origin: Sizes, host_origin: Sizes,
        region: Sizes, row: usize, slice: usize, host_row: usize, host_slice: usize, host: Handle);
    enqueue WriteRect clEnqueueWriteBufferRect(buffer: Handle, blocking: u32, origin: Sizes, host_origin: Sizes,
        region: Sizes, row: usize, slice: usize, host_row: usize, host_slice: usize, host: Handle);
    enqueue CopyRect clEnqueueCopyBufferRect(src: Handle, dst: Handle, src_origin: Sizes, dst_origin: Sizes,
        region: Sizes, src_row: usize, src_slice: usize, dst_row: usize, dst_slice: usize);
    map Map clEnqueueMapBuffer(buffer: Handle, blocking: u32, flags: u64, offset: usize, size: usize);
    enqueue Unmap clEnqueueUnmapMemObject(memory: Handle, mapped: Handle);
    enqueue SvmCopy clEnqueueSVMMemcpy(blocking: u32, dst: Handle, src: Handle, size: usize);
    enqueue SvmFill clEnqueueSVMMemFill(dst: Handle, pattern: Input<u8>, pattern_size: usize, size: usize);

    create CreateImage clCreateImage(context: Handle, flags: u64, format: Input<cl_image_format>,
        description: Input<cl_image_desc>, host: Handle);
    create CreateImage3d clCreateImage3D(context: Handle, flags: u64, format: Input<cl_image_format>, width: usize,
        height: usize, depth: usize, row: usize, slice: usize, host: Handle);
    status ImageFormats clGetSupportedImageFormats(context: Handle, flags: u64, kind: u32, room: u32, formats: Handle,
        count: Output<u32>);
    query ImageInfo clGetImageInfo(image: Handle, name: u32);
    enqueue ReadImage clEnqueueReadImage(image: Handle, blocking: u32, origin: Sizes, region: Sizes,
        row: usize, slice: usize, host: Handle);
    enqueue WriteImage clEnqueueWriteImage(image: Handle, blocking: u32, origin: Sizes, region: Sizes,
        row: usize, slice: usize, host: Handle);
    enqueue CopyImage clEnqueueCopyImage(src: Handle, dst: Handle, src_origin: Sizes, dst_origin: Sizes, region: Sizes);
    enqueue ImageToBuffer clEnqueueCopyImageToBuffer(src: Handle, dst: Handle, origin: Sizes, region: Sizes, offset: usize);
    enqueue BufferToImage clEnqueueCopyBufferToImage(src: Handle, dst: Handle, offset: usize, origin: Sizes, region: Sizes);
    enqueue FillImage clEnqueueFillImage(image: Handle, colour: Input<u32>, origin: Sizes, region: Sizes);
    map MapImage clEnqueueMapImage(image: Handle, blocking: u32, flags: u64, origin: Sizes, region: Sizes,
        row: Output<usize>, slice: Output<usize>);
    create CreateSampler clCreateSampler(context: Handle, normalized: u32, addressing: u32, filter: u32);
    create CreateSamplerWith clCreateSamplerWithProperties(context: Handle, properties: Input<u64>);
    query SamplerInfo clGetSamplerInfo(sampler: Handle, name: u32);

    create CreateProgram clCreateProgramWithSource(context: Handle, count: u32, strings: Input<Text>, lengths: Sizes);
    create LoadBinary clCreateProgramWithBinary(context: Handle, count: u32, devices: Handle, lengths: Sizes,
        binaries: Handle, statuses: Output<i32>);
    status Build clBuildProgram(program: Handle, count: u32, devices: Handle, options: Text, callback: Handle, data: Handle);
    status Compile clCompileProgram(program: Handle, count: u32, devices: Handle, options: Text, header_count: u32,
        headers: Handle, header_names: Handle, callback: Handle, data: Handle);
    create Link clLinkProgram(context: Handle, count: u32, devices: Handle, options: Text, input_count: u32,
        inputs: Handle, callback: Handle, data: Handle);
    query ProgramInfo clGetProgramInfo(program: Handle, name: u32);
    query BuildInfo clGetProgramBuildInfo(program: Handle, device: Handle, name: u32);

    create CreateKernel clCreateKernel(program: Handle, name: Text);
    status SetArg clSetKernelArg(kernel: Handle, index: u32, size: usize, value: Input<u8>);
    status SetSvmArg clSetKernelArgSVMPointer(kernel: Handle, index: u32, pointer: Handle);
    query KernelInfo clGetKernelInfo(kernel: Handle, name: u32);
    query ArgInfo clGetKernelArgInfo(kernel: Handle, index: u32, name: u32);
    query GroupInfo clGetKernelWorkGroupInfo(kernel: Handle, device: Handle, name: u32);
    query SubGroupInfo clGetKernelSubGroupInfo(kernel: Handle, device: Handle, name: u32, input_size: usize, input: Sizes);
    enqueue Launch clEnqueueNDRangeKernel(kernel: Handle, dims: u32, offset: Sizes, global: Sizes, local: Sizes);

    enqueue Marker clEnqueueMarkerWithWaitList();
    enqueue Barrier clEnqueueBarrierWithWaitList();
    status Wait clWaitForEvents(count: u32, events: Input<Handle>);
    query EventInfo clGetEventInfo(event: Handle, name: u32);
    query ProfilingInfo clGetEventProfilingInfo(event: Handle, name: u32);
    status SetUserEvent clSetUserEventStatus(event: Handle, status: i32);
    status OnEvent clSetEventCallback(event: Handle, status: i32, callback: Handle, data: Handle);
}

/// Reads a string that `ask` gets from the driver, given a size and the places for the value and its size.
pub fn query_text(ask: impl Fn(usize, Output<u8>, Output<usize>) -> ((), i32)) -> String {
    let mut size = 0;
    ask(0, Output::NULL, Output::to(&mut size));
    let mut bytes = vec![0; size + 1];
    ask(size, Output::over(&mut bytes), Output::NULL);
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned()
}

impl CreateProgram {
    pub fn source(self) -> String {
        let lengths = self.lengths.read(self.count as usize).into_iter().chain(std::iter::repeat(0));
        self.strings.read(self.count as usize).into_iter().zip(lengths).map(|(text, len)| text.read(len)).collect()
    }
}

impl Launch {
    /// Enqueues a command that keeps the launch's place in the queue and runs nothing.
    pub fn skip(self) -> ((), i32) {
        let Self { queue, waits, wait_list, event, .. } = self;
        Marker { queue, waits, wait_list, event }.forward()
    }
}
