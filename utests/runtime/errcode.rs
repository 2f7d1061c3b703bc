//! What a call that creates an object returns. `create!` always asks for the code and hides what comes with an error,
//! so these calls go straight to the loader, and no reproducer has them.
//!
//! Kernel: none
//! Spec: OpenCL API, The OpenCL Runtime

use crate::image::plain::FORMAT;
use crate::support::tables::{Row, pairs};
use cl_utest::api::create_buffer;
use cl_utest::sys::*;
use cl_utest::{Need, Object, Outcome, Result, Test, make_utest, poison};
use std::ffi::c_void;
use std::ptr::{null, null_mut};

type Pointer = *mut c_void;

/// Calls a core function with arguments of these types.
macro_rules! direct {
    ($t:ident, $function:expr, ($($argument:expr => $type:ty),*) -> $returned:ty) => {{
        let address = $t.device().core_function($function)?;
        // SAFETY: the types are those of the function, and each pointer is NULL or leads to what the function takes.
        Ok(unsafe { std::mem::transmute::<*const c_void, unsafe extern "system" fn($($type),*) -> $returned>(address)($($argument),*) })
    }};
}

/// The function that releases the object, and the call, which is told its name, whether to be valid, and `errcode_ret`.
type Creation = Row<(&'static str, fn(&Test, &str, bool, *mut i32) -> Result<Pointer>)>;

fn device_if(t: &Test, is_valid: bool) -> Pointer {
    if is_valid { t.device().handle().raw() } else { null_mut() }
}

#[rustfmt::skip]
const CREATIONS: [Creation; 8] = [
    Row("clCreateCommandQueue", ("clReleaseCommandQueue", |t, name, is_valid, code| {
        direct!(t, name, (t.context().raw() => Pointer, device_if(t, is_valid) => Pointer, 0 => u64, code => *mut i32) -> Pointer)
    })),
    Row("clCreateCommandQueueWithProperties", ("clReleaseCommandQueue", |t, name, is_valid, code| {
        t.require(Need::OpenCl(2, 0))?;
        direct!(t, name, (t.context().raw() => Pointer, device_if(t, is_valid) => Pointer, null() => *const u64, code => *mut i32) -> Pointer)
    })),
    Row("clCreateBuffer", ("clReleaseMemObject", |t, name, is_valid, code| {
        direct!(t, name, (t.context().raw() => Pointer, 0 => u64, is_valid.into() => usize, null_mut() => Pointer, code => *mut i32) -> Pointer)
    })),
    Row("clCreateSubBuffer", ("clReleaseMemObject", |t, name, is_valid, code| {
        let (parent, region) = (create_buffer(t.context(), 0, 64, None)?, [0, if is_valid { 8 } else { 65 }]);
        direct!(t, name, (parent.raw() => Pointer, 0 => u64, CL_BUFFER_CREATE_TYPE_REGION => u32, &region => &[usize; 2], code => *mut i32) -> Pointer)
    })),
    Row("clCreateImage2D", ("clReleaseMemObject", |t, name, is_valid, code| {
        t.require(Need::Images)?;
        let flags = if is_valid { CL_MEM_READ_ONLY } else { CL_MEM_COPY_HOST_PTR };
        direct!(t, name, (t.context().raw() => Pointer, flags => u64, &FORMAT => &[u32; 2], 4 => usize, 3 => usize, 0 => usize, null_mut() => Pointer, code => *mut i32) -> Pointer)
    })),
    Row("clCreateSampler", ("clReleaseSampler", |t, name, is_valid, code| {
        t.require(Need::Images)?;
        let addressing = if is_valid { CL_ADDRESS_NONE } else { 7 };
        direct!(t, name, (t.context().raw() => Pointer, CL_FALSE => u32, addressing => u32, CL_FILTER_NEAREST => u32, code => *mut i32) -> Pointer)
    })),
    Row("clCreateProgramWithSource", ("clReleaseProgram", |t, name, is_valid, code| {
        let text = c"kernel void nothing(void) {}".as_ptr();
        direct!(t, name, (t.context().raw() => Pointer, is_valid.into() => u32, &text => &*const std::ffi::c_char, null() => *const usize, code => *mut i32) -> Pointer)
    })),
    Row("clCreateContext", ("clReleaseContext", |t, name, is_valid, code| {
        let list = [CL_CONTEXT_PLATFORM, t.device().platform.raw() as isize, if is_valid { 0 } else { 7 }, 1, 0];
        direct!(t, name, (&list => &[isize; 5], 1 => u32, &device_if(t, true) => &Pointer, null_mut() => Pointer, null_mut() => Pointer, code => *mut i32) -> Pointer)
    })),
];

/// A refused creation returns NULL, and `errcode_ret` may be NULL whether or not the call succeeds.
///
/// Table: CREATIONS
fn errcode_ret(t: &Test, (Row(name, (release, create)), _): (Creation, &str)) -> Outcome {
    let mut code = poison::<i32>();
    let refused = create(t, name, false, &raw mut code)?;
    // Accepting the wrong call is a bug of another kind, which the function's own cases report.
    if code != CL_SUCCESS {
        t.expect_eq("whether a refused call returns NULL", refused.is_null(), true)?;
        t.expect_eq("whether it does without errcode_ret", create(t, name, false, null_mut())?.is_null(), true)?;
    }
    let object = create(t, name, true, null_mut())?;
    t.premise(|| t.expect(!object.is_null(), || format!("{name} returns NULL without errcode_ret")))?;
    let released: Result<i32> = direct!(t, release, (object => Pointer) -> i32);
    t.expect_eq(release, released?, CL_SUCCESS)
}
make_utest!(errcode_ret, requires = [Need::OpenCl(1, 1)], unnamed_params = pairs(CREATIONS, ["errcode_ret"]));
