//! The errors of pipes, and the answers of a device that has none.
//!
//! Kernel: none
//! Spec: OpenCL API, Creating Pipe Objects
//! Spec: OpenCL API, Pipe Object Queries

use super::pipes::{INT, PIPES, pipe, source};
use crate::support::tables::{Misuse, try_all};
use cl_utest::api::{Info, create_buffer, create_pipe, create_sub_buffer};
use cl_utest::sys::*;
use cl_utest::{Arg, Need, Object, Outcome, Stop, Test, constant, create, make_utest};

const OBJECT: &[i32] = &[CL_INVALID_MEM_OBJECT];
const ARGUMENT: &[i32] = &[CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE];

#[rustfmt::skip]
static MISUSES: &[Misuse<()>] = &[
    Misuse("clCreatePipe::packet_too_large", &[CL_INVALID_PIPE_SIZE], |t, ()| {
        let size = t.device().info::<u32>(CL_DEVICE_PIPE_MAX_PACKET_SIZE)?.checked_add(1);
        create_pipe(t.context(), 0, size.ok_or(Stop::skip("the device allows packets of any size"))?, 1).map(drop)
    }),
    Misuse("clCreatePipe::properties", &[CL_INVALID_VALUE], |t, ()| {
        // SAFETY: the list ends in 0.
        unsafe { create!(clCreatePipe(t.context(), 0, 4, 8, &[7_isize, 1, 0][..])) }.map(drop)
    }),
    Misuse("clCreateSubBuffer::of_a_pipe", OBJECT, |t, ()| create_sub_buffer(&pipe(t, 4, 8)?, 0, 0, 4).map(drop)),
    Misuse("clSetKernelArg::buffer_for::pipe", ARGUMENT, |t, ()| {
        let kernel = t.kernel(source("count_packets", INT))?;
        create_buffer(t.context(), 0, 1024, None)?.set(kernel.handle(), 0)
    }),
    Misuse("clSetKernelArg::pipe_for::global", ARGUMENT, |t, ()| {
        let kernel = t.kernel(source("count_packets", INT))?;
        pipe(t, 4, 8)?.set(kernel.handle(), 1)
    }),
];

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
///
/// Kernel: runtime/pipes.cl count_packets
fn misuse(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(misuse, requires = [PIPES], harm = ErrorCode, unnamed_params = MISUSES);

/// A pipe takes no flags but `CL_MEM_READ_WRITE` and `CL_MEM_HOST_NO_ACCESS`; others give `CL_INVALID_VALUE`.
fn pipe_flags(t: &Test) -> Outcome {
    let create = |flags| create_pipe(t.context(), flags, 4, 8);
    try_all([0, CL_MEM_READ_WRITE, CL_MEM_HOST_NO_ACCESS], |flags| t.expect_error(create(flags), &[CL_SUCCESS]))?;
    let others = [CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_ALLOC_HOST_PTR, CL_MEM_HOST_READ_ONLY, 1 << 47];
    try_all(others, |flags| t.expect_error(create(flags), &[CL_INVALID_VALUE]))
}
make_utest!(pipe_flags, requires = [PIPES], harm = ErrorCode);

/// A buffer is no pipe, whether or not the device has pipes.
fn pipe_query_of_buffer(t: &Test, _: &str) -> Outcome {
    let buffer = create_buffer(t.context(), 0, 64, None)?;
    t.expect_error(Info::Pipe(&buffer).get_into(constant!(CL_PIPE_PACKET_SIZE), 4), OBJECT)
}
make_utest!(
    pipe_query_of_buffer,
    requires = [Need::OpenCl(2, 0)],
    harm = ErrorCode,
    unnamed_params = ["clGetPipeInfo::error::of_a_buffer"]
);

/// `clCreatePipe` gives `CL_INVALID_OPERATION` exactly if `CL_DEVICE_PIPE_SUPPORT` is false.
fn pipe_support(t: &Test) -> Outcome {
    let code = if t.device().info::<u32>(CL_DEVICE_PIPE_SUPPORT)? == 0 { CL_INVALID_OPERATION } else { CL_SUCCESS };
    t.expect_error(pipe(t, 4, 8), &[code])
}
make_utest!(pipe_support, requires = [Need::OpenCl(3, 0)], harm = ErrorCode);
