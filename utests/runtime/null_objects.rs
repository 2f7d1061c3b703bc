//! NULL in place of the object that a call is about. With an ICD loader, the loader refuses most of these.
//!
//! Kernel: none
//! Spec: OpenCL API, The OpenCL Platform Layer
//! Spec: OpenCL API, The OpenCL Runtime

use crate::support::tables::{Row, try_all};
use cl_utest::sys::*;
use cl_utest::{Data, NULL, Need, Outcome, Test, call, create, make_utest};

/// The code, and the calls that must give it.
type Calls = Row<(i32, &'static [fn(&Test) -> Outcome])>;

fn size() -> Data<usize> {
    Data::poisoned(1)
}

// SAFETY: each pointer is NULL, or leads to room for the one size that is asked for.
#[rustfmt::skip]
const CALLS: [Calls; 9] = unsafe { [
    Row("device", (CL_INVALID_DEVICE, &[
        |_| call!(clGetDeviceInfo(NULL, CL_DEVICE_TYPE, 0, NULL, &mut size())),
        |_| call!(clRetainDevice(NULL)),
        |_| call!(clReleaseDevice(NULL)),
    ])),
    Row("context", (CL_INVALID_CONTEXT, &[
        |_| call!(clGetContextInfo(NULL, CL_CONTEXT_DEVICES, 0, NULL, &mut size())),
        |_| call!(clRetainContext(NULL)),
        |_| call!(clReleaseContext(NULL)),
        |t| create!(clCreateCommandQueue(NULL, t.device(), 0)).map(drop),
        |_| create!(clCreateBuffer(NULL, 0, 64, NULL)).map(drop),
        |_| create!(clCreateSampler(NULL, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST)).map(drop),
        |_| call!(clGetSupportedImageFormats(NULL, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &mut size())),
    ])),
    Row("queue", (CL_INVALID_COMMAND_QUEUE, &[
        |_| call!(clGetCommandQueueInfo(NULL, CL_QUEUE_DEVICE, 0, NULL, &mut size())),
        |_| call!(clRetainCommandQueue(NULL)),
        |_| call!(clReleaseCommandQueue(NULL)),
        |_| call!(clFlush(NULL)),
        |_| call!(clFinish(NULL)),
    ])),
    Row("memory", (CL_INVALID_MEM_OBJECT, &[
        |_| call!(clGetMemObjectInfo(NULL, CL_MEM_SIZE, 0, NULL, &mut size())),
        |_| call!(clGetImageInfo(NULL, CL_IMAGE_WIDTH, 0, NULL, &mut size())),
        |_| call!(clRetainMemObject(NULL)),
        |_| call!(clReleaseMemObject(NULL)),
        |_| create!(clCreateSubBuffer(NULL, 0, CL_BUFFER_CREATE_TYPE_REGION, &Data::new(&[0_usize, 8]))).map(drop),
    ])),
    Row("sampler", (CL_INVALID_SAMPLER, &[
        |_| call!(clGetSamplerInfo(NULL, CL_SAMPLER_CONTEXT, 0, NULL, &mut size())),
        |_| call!(clRetainSampler(NULL)),
        |_| call!(clReleaseSampler(NULL)),
    ])),
    Row("program", (CL_INVALID_PROGRAM, &[
        |_| call!(clGetProgramInfo(NULL, CL_PROGRAM_CONTEXT, 0, NULL, &mut size())),
        |t| call!(clGetProgramBuildInfo(NULL, t.device(), CL_PROGRAM_BUILD_STATUS, 0, NULL, &mut size())),
    ])),
    Row("kernel", (CL_INVALID_KERNEL, &[
        |_| call!(clGetKernelInfo(NULL, CL_KERNEL_CONTEXT, 0, NULL, &mut size())),
        |t| call!(clGetKernelWorkGroupInfo(NULL, t.device(), CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, &mut size())),
        |_| call!(clGetKernelArgInfo(NULL, 0, CL_KERNEL_ARG_NAME, 0, NULL, &mut size())),
        |_| call!(clSetKernelArg(NULL, 0, 4, NULL)),
    ])),
    Row("kernel_of_task", (CL_INVALID_KERNEL, &[|t| call!(clEnqueueTask(t.queue(), NULL, 0, NULL, NULL))])),
    Row("event", (CL_INVALID_EVENT, &[
        |_| call!(clGetEventInfo(NULL, CL_EVENT_CONTEXT, 0, NULL, &mut size())),
        |_| call!(clGetEventProfilingInfo(NULL, CL_PROFILING_COMMAND_END, 0, NULL, &mut size())),
    ])),
] };

/// A NULL object gives the code for an invalid object of its type.
fn null_object(t: &Test, Row(_, (code, calls)): Calls) -> Outcome {
    try_all(calls, |call| t.expect_error(call(t), &[code]))
}
make_utest!(null_object, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, params = CALLS);
