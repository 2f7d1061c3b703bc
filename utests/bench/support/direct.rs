//! Calls straight into the loader, where the harness's own work on each call would be much of the time.

use cl_utest::{Handle, Kernel, Object, Outcome, Result, Stop, Test};
use std::ffi::c_void;
use std::mem::transmute;
use std::ptr::null;

type Raw = *const c_void;
type Launch = unsafe extern "system" fn(Raw, Raw, u32, Raw, *const usize, *const usize, u32, Raw, Raw) -> i32;
type Finish = unsafe extern "system" fn(Raw) -> i32;
type SetArgument = unsafe extern "system" fn(Raw, u32, usize, *const u32) -> i32;

pub struct Direct<'a> {
    queue: &'a Handle,
    kernel: &'a Handle,
    launch: Launch,
    finish: Finish,
    set_argument: SetArgument,
}

fn status(call: &str, code: i32) -> Outcome {
    if code == 0 { Ok(()) } else { Err(Stop::Refused { call: call.into(), code }) }
}

impl<'a> Direct<'a> {
    pub fn new(t: &Test<'a>, kernel: &'a Kernel) -> Result<Self> {
        let find = |name| t.device().core_function(name);
        // SAFETY: each type has the signature of its function.
        unsafe {
            Ok(Self {
                queue: t.queue(),
                kernel: kernel.handle(),
                launch: transmute::<Raw, Launch>(find("clEnqueueNDRangeKernel")?),
                finish: transmute::<Raw, Finish>(find("clFinish")?),
                set_argument: transmute::<Raw, SetArgument>(find("clSetKernelArg")?),
            })
        }
    }

    /// Enqueues one work-item.
    pub fn launch(&self) -> Outcome {
        let (queue, kernel) = (self.queue.raw(), self.kernel.raw());
        // SAFETY: both objects are alive, and each list of sizes has its one dimension.
        status("clEnqueueNDRangeKernel", unsafe { (self.launch)(queue, kernel, 1, null(), &1, &1, 0, null(), null()) })
    }

    pub fn finish(&self) -> Outcome {
        // SAFETY: the queue is alive.
        status("clFinish", unsafe { (self.finish)(self.queue.raw()) })
    }

    pub fn set_argument(&self, index: u32, value: u32) -> Outcome {
        // SAFETY: the kernel is alive, and the size is that of the value.
        status("clSetKernelArg", unsafe { (self.set_argument)(self.kernel.raw(), index, size_of::<u32>(), &value) })
    }
}
