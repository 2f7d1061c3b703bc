//! The errors that the specification defines for the other calls, one mistake at a time.
//!
//! Kernel: runtime/programs.cl answer

use super::kernels::described;
use super::programs::{build, built, unbuilt};
use crate::support::tables::Misuse;
use cl_utest::api::{
    Binary, Info, UserEvent, create_context, create_kernel, on, program_with_binary, set_event_callback, wait,
};
use cl_utest::sys::*;
use cl_utest::{
    AddressOf, Arg, Constant, Local, NULL, Need, Object, Outcome, Stop, Test, call, constant, create, make_utest,
};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const SIZE: &[i32] = &[CL_INVALID_ARG_SIZE];
const UNKNOWN: Constant<u32> = Constant(0, "0");

/// Sets an argument of the kernel `described`.
fn set(t: &Test, index: u32, argument: impl Arg) -> Outcome {
    argument.set(described(t, "described")?.handle(), index)
}

/// OpenCL 3.1 dropped the code for a value that is invalid in no more particular way.
fn set_invalid_value(t: &Test, index: u32, argument: impl Arg) -> Outcome {
    if t.device().supports(Need::OpenCl(3, 1)) {
        return Err(Stop::skip("needs OpenCL 3.0 or older"));
    }
    set(t, index, argument)
}

fn load(t: &Test, bytes: &[u8]) -> Outcome {
    program_with_binary(t.context(), t.device(), &Binary::of(bytes), None).map(drop)
}

fn marker_with_null_list(t: &Test) -> Outcome {
    // SAFETY: no host memory is passed.
    unsafe { call!(clEnqueueMarkerWithWaitList(t.queue(), 1, NULL, NULL)) }
}

fn context_of_no_devices(t: &Test) -> Outcome {
    // SAFETY: the list has more devices than the count says.
    unsafe { create!(clCreateContext(NULL, 0, &[t.device()], NULL, NULL)) }.map(drop)
}

fn program_of_no_strings(t: &Test) -> Outcome {
    // SAFETY: the list has more strings than the count says.
    unsafe { create!(clCreateProgramWithSource(t.context(), 0, &[""], NULL)) }.map(drop)
}

fn kernel_before_build(t: &Test, (): &()) -> Outcome {
    create_kernel(&unbuilt(t, "programs")?, "answer").map(drop)
}

#[rustfmt::skip]
static MISUSES: &[Misuse<()>] = &[
    Misuse("clGetPlatformInfo::unknown_name", VALUE, |t, ()| Info::Platform(&t.device().platform).get_into(UNKNOWN, 64).map(drop)),
    Misuse("clGetPlatformInfo::short_answer", VALUE, |t, ()| Info::Platform(&t.device().platform).get_into(constant!(CL_PLATFORM_VERSION), 4).map(drop)),
    Misuse("clGetDeviceInfo::unknown_name", VALUE, |t, ()| Info::Device(t.device()).get_into(UNKNOWN, 64).map(drop)),
    Misuse("clGetDeviceInfo::short_answer", VALUE, |t, ()| Info::Device(t.device()).get_into(constant!(CL_DEVICE_TYPE), 7).map(drop)),
    Misuse("clGetContextInfo::unknown_name", VALUE, |t, ()| Info::Context(t.context()).get_into(UNKNOWN, 64).map(drop)),
    Misuse("clGetContextInfo::short_answer", VALUE, |t, ()| Info::Context(t.context()).get_into(constant!(CL_CONTEXT_DEVICES), 3).map(drop)),
    Misuse("clGetCommandQueueInfo::short_answer", VALUE, |t, ()| Info::Queue(t.queue()).get_into(constant!(CL_QUEUE_PROPERTIES), 4).map(drop)),
    Misuse("clCreateContext::no_devices", VALUE, |t, ()| context_of_no_devices(t)),
    Misuse("clCreateCommandQueue::unknown_property", &[CL_INVALID_VALUE, CL_INVALID_QUEUE_PROPERTIES], |t, ()| t.new_queue(1 << 20).map(drop)),
    Misuse("clSetUserEventStatus::set_twice", &[CL_INVALID_OPERATION], |t, ()| UserEvent::completed(t.context())?.complete()),
    Misuse("clSetUserEventStatus::running", VALUE, |t, ()| UserEvent::new(&create_context(t.device())?)?.set_status(CL_RUNNING)),
    Misuse("clSetEventCallback::queued", VALUE, |t, ()| set_event_callback(UserEvent::completed(t.context())?.event(), constant!(CL_QUEUED)).map(drop)),
    Misuse("clWaitForEvents::no_events", VALUE, |_, ()| wait(&[])),
    Misuse("clWaitForEvents::two_contexts", &[CL_INVALID_CONTEXT], |t, ()| wait(&[UserEvent::completed(t.context())?.event(), UserEvent::completed(&create_context(t.device())?)?.event()])),
    Misuse("clEnqueueMarkerWithWaitList::null_list", &[CL_INVALID_EVENT_WAIT_LIST], |t, ()| marker_with_null_list(t)),
    Misuse("clEnqueueReadBuffer::event_of_other_context", &[CL_INVALID_CONTEXT], |t, ()| {
        let (buffer, context) = (t.output::<u8>(4)?, create_context(t.device())?);
        on(t.queue()).after(&[UserEvent::completed(&context)?.event()]).read(buffer.handle(), 0, 4).map(drop)
    }),
    Misuse("clCreateProgramWithSource::no_strings", VALUE, |t, ()| program_of_no_strings(t)),
    Misuse("clCreateProgramWithBinary::length_0", &[CL_INVALID_VALUE, CL_INVALID_BINARY], |t, ()| load(t, &[])),
    Misuse("clCreateProgramWithBinary::not_a_binary", &[CL_INVALID_BINARY], |t, ()| load(t, &[0xfe; 300])),
    Misuse("clBuildProgram::unknown_option", &[CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE], |t, ()| build(t, &unbuilt(t, "programs")?, "-cl-no-such-option")),
    Misuse("clBuildProgram::kernel_attached", &[CL_INVALID_OPERATION], |t, ()| {
        let program = unbuilt(t, "programs")?;
        build(t, &program, "")?;
        let _attached = create_kernel(&program, "answer")?;
        build(t, &program, "")
    }),
    Misuse("clGetProgramInfo::kernels_before_build", &[CL_INVALID_PROGRAM_EXECUTABLE], |t, ()| {
        Info::Program(&unbuilt(t, "programs")?).get_into(constant!(CL_PROGRAM_NUM_KERNELS), 8).map(drop)
    }),
    Misuse("clCreateKernel::no_executable", &[CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME], kernel_before_build),
    Misuse("clCreateKernel::unknown_name", &[CL_INVALID_KERNEL_NAME], |t, ()| create_kernel(built(t)?.handle(), "answe").map(drop)),
    Misuse("clCreateKernel::not_a_kernel", &[CL_INVALID_KERNEL_NAME], |t, ()| create_kernel(built(t)?.handle(), "twice").map(drop)),
    Misuse("clSetKernelArg::index_too_large", &[CL_INVALID_ARG_INDEX], |t, ()| set(t, 8, 1_u32)),
    Misuse("clSetKernelArg::scalar_too_large", SIZE, |t, ()| set(t, 4, 1_u32)),
    Misuse("clSetKernelArg::vector_too_small", SIZE, |t, ()| set(t, 5, 1_u32)),
    Misuse("clSetKernelArg::buffer_too_small", SIZE, |t, ()| {
        let (kernel, buffer) = (described(t, "described")?, t.output::<u32>(4)?);
        // SAFETY: the driver may read a whole handle, and one is there.
        unsafe { call!(clSetKernelArg(kernel.handle(), 0, 2, AddressOf(buffer.handle()))) }
    }),
    Misuse("clSetKernelArg::null_scalar", &[CL_INVALID_ARG_VALUE], |t, ()| set_invalid_value(t, 4, Local(2))),
    Misuse("clSetKernelArg::value_for_local", &[CL_INVALID_ARG_VALUE], |t, ()| set_invalid_value(t, 2, 1_u32)),
    Misuse("clGetKernelArgInfo::index_too_large", &[CL_INVALID_ARG_INDEX], |t, ()| {
        Info::Argument(described(t, "described")?.handle(), 8).get_into(constant!(CL_KERNEL_ARG_NAME), 64).map(drop)
    }),
];

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
///
/// Kernel: runtime/programs.cl answer
/// Kernel: runtime/arguments.cl described
/// Spec: OpenCL API, Querying Devices
/// Spec: OpenCL API, Contexts
/// Spec: OpenCL API, Command-Queues
/// Spec: OpenCL API, Program Objects
/// Spec: OpenCL API, Kernel Objects
/// Spec: OpenCL API, Event Objects
fn misuse(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(misuse, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, unnamed_params = MISUSES);

static BEFORE_BUILD: Misuse<()> =
    Misuse("clCreateKernel::before_build", &[CL_INVALID_PROGRAM_EXECUTABLE], kernel_before_build);

/// Asking an unbuilt program for a kernel of its source gives `CL_INVALID_PROGRAM_EXECUTABLE`, and no other code.
///
/// Spec: OpenCL API, Creating Kernel Objects
fn code_for_unbuilt_kernel(t: &Test, misuse: &Misuse<()>) -> Outcome {
    misuse.check(t, &())
}
make_utest!(
    code_for_unbuilt_kernel,
    requires = [Need::OpenCl(1, 2)],
    harm = ErrorCode,
    known_issue = "an unbuilt program can be read as having the kernels of its source, or as having none, in which \
                   case CL_INVALID_KERNEL_NAME applies too",
    unnamed_params = [&BEFORE_BUILD]
);
