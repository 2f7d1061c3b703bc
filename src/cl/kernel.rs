//! Kernels, their typed arguments and their launches.

use super::api::{Command, on};
use super::state::{self, lock};
use super::{AddressOf, Data, Device, Handle, NULL, Null, Object, Program, Session, call, create, query, route, trace};
use crate::model::trace::Hint;
use crate::model::{Id, NdRange, Outcome, Result, Route, Scalar, Stop, Version};
use bytemuck::Pod;
use once_cell::sync::OnceCell;
use opencl_sys::{CL_KERNEL_WORK_GROUP_SIZE, cl_mem};
use std::sync::Mutex;

/// A kernel, ready to launch.
pub struct Kernel<'t> {
    handle: Handle,
    session: &'t Session,
    /// In a kernel that serves several cases, the value of the last argument that picks this one's part.
    part: Option<u32>,
    max_group_size: OnceCell<usize>,
    /// The program, if its variables order its launches on the `out_of_order` route.
    variables: Option<Id>,
    /// Held from a launch's first argument until it is enqueued, so that threads do not mix their arguments.
    binding: Mutex<()>,
}

impl<'t> Kernel<'t> {
    pub(crate) fn new(session: &'t Session, program: &Program, name: &str, part: Option<u32>) -> Result<Self> {
        // SAFETY: the name is passed with its NUL.
        let handle = unsafe { create!(clCreateKernel(program, program.name_of(name))) }?;
        part.into_iter().for_each(|number| trace::hint(Hint::Part(handle.id, number)));
        let is_ordered = route::current() == Some(Route::OutOfOrder) && program.may_have_variables(&session.device);
        let variables = is_ordered.then_some(program.handle().id);
        Ok(Self { handle, session, part, max_group_size: OnceCell::new(), variables, binding: Mutex::new(()) })
    }

    /// Sets the arguments and enqueues the kernel. Reading a buffer waits for it, and fails if the
    /// launch ended in an error.
    ///
    /// Skips the case if the groups are larger than the device allows this kernel; to adapt
    /// instead, see [`fit`](Self::fit).
    pub fn launch(&self, range: NdRange, arguments: impl Args) -> Outcome {
        if let Some(local) = range.local
            && !self.allows(local)?
        {
            return Err(Stop::skip("the device's work-groups are too small"));
        }
        if range.offset != [0; 3] && self.device().version < Version(1, 1) {
            return Err(Stop::skip("needs OpenCL 1.1"));
        }
        let mut event = Handle::launch_event();
        match route::current() {
            Some(Route::CommandBuffer) => {
                let _binding = lock(&self.binding);
                self.bind(arguments, Some(range))?;
                route::command_buffer::launch(&self.session.queue, &self.handle, range, &mut event)?;
            }
            Some(Route::OutOfOrder) => {
                let written = arguments.list().into_iter().filter_map(Arg::writable_object).chain(self.variables);
                let written: Vec<Id> = written.collect();
                event = route::out_of_order::launch(self.session, &written, |to| self.enqueue(to, range, arguments))?;
            }
            _ => self.enqueue(on(&self.session.queue).recording(&mut event), range, arguments)?,
        }
        self.session.watch(event, range);
        Ok(())
    }

    /// As [`launch`](Self::launch) on any queue and with no event, leaving it to the driver to refuse a shape.
    pub fn launch_on(&self, queue: &Handle, range: NdRange, arguments: impl Args) -> Outcome {
        self.enqueue(on(queue), range, arguments)
    }

    fn enqueue(&self, command: Command, range: NdRange, arguments: impl Args) -> Outcome {
        let _binding = lock(&self.binding);
        self.bind(arguments, Some(range))?;
        command.launch_range(self, range)
    }

    /// Sets the arguments, for a launch through a [`Command`].
    pub fn set_args(&self, arguments: impl Args) -> Outcome {
        let _binding = lock(&self.binding);
        self.bind(arguments, None)
    }

    fn bind(&self, arguments: impl Args, range: Option<NdRange>) -> Outcome {
        let mut arguments = arguments.list();
        arguments.extend(self.part.as_ref().map(|part| part as &dyn Arg));
        for (index, argument) in (0..).zip(arguments) {
            argument.launched(range);
            let outcome = argument.set(&self.handle, index);
            state::current().checks.refused_argument = outcome.is_err().then_some(index);
            outcome?;
        }
        Ok(())
    }

    /// `CL_KERNEL_WORK_GROUP_SIZE`.
    pub fn max_group_size(&self) -> Result<usize> {
        self.max_group_size.get_or_try_init(|| self.query_max_group_size()).copied()
    }

    fn query_max_group_size(&self) -> Result<usize> {
        let device = self.device();
        // SAFETY: `query!` sizes the answer.
        let answer: Data<usize> =
            trace::paused(|| unsafe { query!(clGetKernelWorkGroupInfo(self, device, CL_KERNEL_WORK_GROUP_SIZE)) })?;
        match answer.peek() {
            // A limit of 0 would turn every launch into a skip.
            &[size] if size > 0 => Ok(size),
            other => Err(Stop::fail(format!("CL_KERNEL_WORK_GROUP_SIZE is {other:?}"))),
        }
    }

    fn device(&self) -> &Device {
        &self.session.device
    }

    /// Whether groups of this size are within the limits of the device and the kernel.
    pub fn allows(&self, local: impl AsRef<[usize]>) -> Result<bool> {
        let local = local.as_ref();
        Ok(self.fit_slice(local)? == local)
    }

    /// `local`, with its longest axes halved until the device and the kernel allow it.
    pub fn fit<const N: usize>(&self, local: [usize; N]) -> Result<[usize; N]> {
        let fitted = self.fit_slice(&local)?;
        Ok(std::array::from_fn(|axis| fitted[axis]))
    }

    fn fit_slice(&self, local: &[usize]) -> Result<Vec<usize>> {
        let most = self.max_group_size()?;
        let limits = self.device().max_work_item_sizes;
        let mut local: Vec<usize> = local.iter().zip(limits).map(|(&size, limit)| size.min(limit).min(most)).collect();
        while local.iter().fold(1, |items: usize, &size| items.saturating_mul(size)) > most {
            let longest = local.iter_mut().max().expect("an empty product is 1");
            *longest = longest.div_ceil(2);
        }
        Ok(local)
    }
}

impl Object for Kernel<'_> {
    fn handle(&self) -> &Handle {
        &self.handle
    }
}

/// A kernel argument: a buffer, a [`Handle`] of an image or sampler, a scalar, an array (as a
/// vector; give a 3-vector four elements), [`ByValue`], a byte slice, [`Local`] or [`NULL`].
pub trait Arg {
    /// Makes this the argument at `index`.
    fn set(&self, kernel: &Handle, index: u32) -> Outcome;
    /// Tells a buffer which launch is about to write it, for failure reports.
    fn launched(&self, _range: Option<NdRange>) {}
    /// The object that a kernel can write through this argument, if any.
    #[doc(hidden)]
    fn writable_object(&self) -> Option<Id> {
        None
    }
}

/// A struct passed by value.
pub struct ByValue<T>(pub T);

/// Local memory of the given size in bytes.
pub struct Local(pub usize);

impl Local {
    /// Room for `len` elements of `T`.
    pub fn of<T>(len: usize) -> Self {
        Self(len * size_of::<T>())
    }
}

fn set_value<T: Pod>(kernel: &Handle, index: u32, values: &[T]) -> Outcome {
    let data = Data::new(values);
    // SAFETY: the driver copies exactly the bytes of `data` before it returns.
    unsafe { call!(clSetKernelArg(kernel, index, data.size(), &data)) }
}

macro_rules! scalar_args {
    ($($scalar:ty),*) => {$(
        impl Arg for $scalar {
            fn set(&self, kernel: &Handle, index: u32) -> Outcome {
                set_value(kernel, index, &[*self])
            }
        }
    )*};
}
scalar_args!(i8, u8, i16, u16, i32, u32, i64, u64, half::f16, f32, f64);

impl<T: Scalar, const N: usize> Arg for [T; N] {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        set_value(kernel, index, self)
    }
}

impl Arg for &[u8] {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        set_value(kernel, index, self)
    }
}

impl<T: Pod> Arg for ByValue<T> {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        set_value(kernel, index, &[self.0])
    }
}

impl Arg for Local {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        // SAFETY: no host memory is passed.
        unsafe { call!(clSetKernelArg(kernel, index, self.0, NULL)) }
    }
}

impl Arg for Null {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        Local(size_of::<cl_mem>()).set(kernel, index)
    }
}

impl Arg for Handle {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        // SAFETY: the size is that of the handle whose address is passed.
        unsafe { call!(clSetKernelArg(kernel, index, size_of::<cl_mem>(), AddressOf(self))) }
    }

    fn writable_object(&self) -> Option<Id> {
        Some(self.id)
    }
}

impl<A: Arg + ?Sized> Arg for &A {
    fn set(&self, kernel: &Handle, index: u32) -> Outcome {
        (**self).set(kernel, index)
    }

    fn launched(&self, range: Option<NdRange>) {
        (**self).launched(range);
    }

    fn writable_object(&self) -> Option<Id> {
        (**self).writable_object()
    }
}

/// All of a kernel's arguments: a tuple of [`Arg`]s, or a `&[&dyn Arg]`.
pub trait Args {
    /// The arguments in order.
    fn list(&self) -> Vec<&dyn Arg>;
}

impl Args for &[&dyn Arg] {
    fn list(&self) -> Vec<&dyn Arg> {
        self.to_vec()
    }
}

macro_rules! tuple_args {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: Arg),*> Args for ($($name,)*) {
            fn list(&self) -> Vec<&dyn Arg> {
                vec![$(&self.$index),*]
            }
        }
    )*};
}
tuple_args! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
