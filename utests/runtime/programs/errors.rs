//! The errors that the specification defines for programs and kernel objects, one mistake at a time.
//!
//! Kernel: runtime/programs.cl answer

use super::queries::with_built_in_kernels;
use super::{build, built, from_text, reloaded, unbuilt};
use crate::runtime::kernels::described;
use crate::runtime::link::{compile_with, link, object};
use crate::support::tables::Misuse;
use cl_utest::api::{Info, count_kernels, create_kernel};
use cl_utest::sys::*;
use cl_utest::{Constant, Data, Handle, NULL, Need, Object, Outcome, Result, Test, call, constant, create, make_utest};

const VALUE: &[i32] = &[CL_INVALID_VALUE];
const OPERATION: &[i32] = &[CL_INVALID_OPERATION];
const NO_EXECUTABLE: &[i32] = &[CL_INVALID_PROGRAM_EXECUTABLE];
/// A program that is no object or library is not valid as an input, and cannot be linked either.
const NO_INPUT: &[i32] = &[CL_INVALID_OPERATION, CL_INVALID_PROGRAM, CL_LINK_PROGRAM_FAILURE];
const LINKER_OPTIONS: &[i32] = &[CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE];
const UNKNOWN: Constant<u32> = Constant(0, "0");

/// Makes a call that the safe wrappers cannot express.
macro_rules! raw {
    ($how:ident, $($call:tt)*) => {
        // SAFETY: each list is NULL or has as many entries as its count says, and each string ends in a NUL.
        unsafe { $how!($($call)*) }.map(drop)
    };
}

fn bytes() -> Data<u8> {
    Data::new(&[0xfe; 16])
}

/// A compiled object with a kernel.
fn compiled(t: &Test) -> Result<Handle> {
    object(t, "programs", "")
}

fn kernel(t: &Test) -> Result<Handle> {
    create_kernel(built(t)?.handle(), "answer")
}

fn ask(info: Info, name: Constant<u32>, room: usize) -> Outcome {
    info.get_into(name, room).map(drop)
}

/// The fixture is a program that has not been built.
#[rustfmt::skip]
static MISUSES: &[Misuse<Handle>] = &[
    // These come before any build, which a worker would have to repeat after a crash.
    Misuse("clCreateProgramWithSource::null_strings", VALUE, |t, _| raw!(create, clCreateProgramWithSource(t.context(), 1, NULL, NULL))),
    Misuse("clCreateProgramWithBinary::null_binaries", VALUE, |t, _| raw!(create, clCreateProgramWithBinary(t.context(), 1, &[t.device()], &[16_usize], NULL, NULL))),
    Misuse("clCompileProgram::null_headers", VALUE, |_, program| raw!(call, clCompileProgram(program, 0, NULL, "", 1, NULL, &["a.h"], NULL, NULL))),
    Misuse("clCompileProgram::null_header_names", VALUE, |t, program| raw!(call, clCompileProgram(program, 0, NULL, "", 1, &[&from_text(t, "\n")?], NULL, NULL, NULL))),
    Misuse("clLinkProgram::null_inputs", VALUE, |t, _| raw!(create, clLinkProgram(t.context(), 0, NULL, "", 1, NULL, NULL, NULL))),
    Misuse("clLinkProgram::null_entry", &[CL_INVALID_PROGRAM], |t, _| raw!(create, clLinkProgram(t.context(), 0, NULL, "", 1, &Data::new(&[0_usize]), NULL, NULL))),

    Misuse("clCreateProgramWithSource::null_entry", VALUE, |t, _| raw!(create, clCreateProgramWithSource(t.context(), 1, &Data::new(&[0_usize]), NULL))),
    Misuse("clCreateProgramWithBinary::null_devices", VALUE, |t, _| raw!(create, clCreateProgramWithBinary(t.context(), 1, NULL, &[16_usize], &[&bytes()], NULL))),
    Misuse("clCreateProgramWithBinary::no_devices", VALUE, |t, _| raw!(create, clCreateProgramWithBinary(t.context(), 0, &[t.device()], &[16_usize], &[&bytes()], NULL))),
    Misuse("clCreateProgramWithBinary::null_lengths", VALUE, |t, _| raw!(create, clCreateProgramWithBinary(t.context(), 1, &[t.device()], NULL, &[&bytes()], NULL))),
    Misuse("clCreateProgramWithBinary::null_entry", &[CL_INVALID_VALUE, CL_INVALID_BINARY], |t, _| raw!(create, clCreateProgramWithBinary(t.context(), 1, &[t.device()], &[16_usize], &Data::new(&[0_usize]), NULL))),
    Misuse("clCreateProgramWithBuiltInKernels::unknown_name", VALUE, |t, _| with_built_in_kernels(t, "no_such_kernel").map(drop)),
    Misuse("clCreateProgramWithBuiltInKernels::null_names", VALUE, |t, _| raw!(create, clCreateProgramWithBuiltInKernels(t.context(), 1, &[t.device()], NULL))),
    Misuse("clCreateProgramWithBuiltInKernels::null_devices", VALUE, |t, _| raw!(create, clCreateProgramWithBuiltInKernels(t.context(), 1, NULL, "no_such_kernel"))),
    Misuse("clBuildProgram::null_devices", VALUE, |_, program| raw!(call, clBuildProgram(program, 1, NULL, "", NULL, NULL))),
    Misuse("clBuildProgram::no_devices", VALUE, |t, program| raw!(call, clBuildProgram(program, 0, &[t.device()], "", NULL, NULL))),
    Misuse("clBuildProgram::user_data_without_callback", VALUE, |_, program| raw!(call, clBuildProgram(program, 0, NULL, "", NULL, &mut bytes()))),
    Misuse("clBuildProgram::unknown_language", &[CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE], |t, program| build(t, program, "-cl-std=CL9.9")),
    Misuse("clBuildProgram::language_without_value", &[CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE], |t, program| build(t, program, "-cl-std=")),
    Misuse("clBuildProgram::long_unknown_option", &[CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE], |t, program| build(t, program, &format!("-cl-{}", "q".repeat(3000)))),
    Misuse("clCompileProgram::null_devices", VALUE, |_, program| raw!(call, clCompileProgram(program, 1, NULL, "", 0, NULL, NULL, NULL, NULL))),
    Misuse("clCompileProgram::no_devices", VALUE, |t, program| raw!(call, clCompileProgram(program, 0, &[t.device()], "", 0, NULL, NULL, NULL, NULL))),
    Misuse("clCompileProgram::user_data_without_callback", VALUE, |_, program| raw!(call, clCompileProgram(program, 0, NULL, "", 0, NULL, NULL, NULL, &mut bytes()))),
    Misuse("clCompileProgram::headers_without_count", VALUE, |t, program| raw!(call, clCompileProgram(program, 0, NULL, "", 0, &[&from_text(t, "\n")?], &["a.h"], NULL, NULL))),
    Misuse("clCompileProgram::unknown_option", &[CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE], |t, program| compile_with(t, program, "-cl-no-such-option", &[])),
    Misuse("clCompileProgram::no_source", &[CL_INVALID_OPERATION, CL_COMPILE_PROGRAM_FAILURE], |t, _| compile_with(t, &reloaded(t, built(t)?.handle())?, "", &[])),
    Misuse("clCompileProgram::kernel_attached", OPERATION, |t, program| {
        build(t, program, "")?;
        let _attached = create_kernel(program, "answer")?;
        compile_with(t, program, "", &[])
    }),
    Misuse("clLinkProgram::null_devices", VALUE, |t, _| raw!(create, clLinkProgram(t.context(), 1, NULL, "", 1, &[&compiled(t)?], NULL, NULL))),
    Misuse("clLinkProgram::no_inputs", VALUE, |t, _| link(t, &[], "").map(drop)),
    Misuse("clLinkProgram::inputs_without_count", VALUE, |t, program| raw!(create, clLinkProgram(t.context(), 0, NULL, "", 0, &[program], NULL, NULL))),
    Misuse("clLinkProgram::input_not_compiled", NO_INPUT, |t, program| link(t, &[&compiled(t)?, program], "").map(drop)),
    Misuse("clLinkProgram::unknown_option", LINKER_OPTIONS, |t, _| link(t, &[&compiled(t)?], "-cl-no-such-option").map(drop)),
    Misuse("clLinkProgram::link_options_without_library", LINKER_OPTIONS, |t, _| link(t, &[&compiled(t)?], "-enable-link-options").map(drop)),
    Misuse("clGetProgramInfo::unknown_name", VALUE, |_, program| ask(Info::Program(program), UNKNOWN, 64)),
    Misuse("clGetProgramInfo::short_source", VALUE, |t, program| ask(Info::Program(program), constant!(CL_PROGRAM_SOURCE), t.kernel_text("runtime/programs")?.len())),
    Misuse("clGetProgramInfo::short_kernel_names", VALUE, |t, _| ask(Info::Program(built(t)?.handle()), constant!(CL_PROGRAM_KERNEL_NAMES), "answer;other_answer".len())),
    Misuse("clGetProgramInfo::short_devices", VALUE, |_, program| ask(Info::Program(program), constant!(CL_PROGRAM_DEVICES), 3)),
    Misuse("clGetProgramInfo::names_before_build", NO_EXECUTABLE, |_, program| ask(Info::Program(program), constant!(CL_PROGRAM_KERNEL_NAMES), 64)),
    Misuse("clGetProgramInfo::kernels_of_object", NO_EXECUTABLE, |t, _| ask(Info::Program(&compiled(t)?), constant!(CL_PROGRAM_NUM_KERNELS), 8)),
    Misuse("clGetProgramBuildInfo::unknown_name", VALUE, |t, program| ask(Info::Build(program, t.device()), UNKNOWN, 64)),
    Misuse("clGetProgramBuildInfo::short_answer", VALUE, |t, program| ask(Info::Build(program, t.device()), constant!(CL_PROGRAM_BUILD_STATUS), 3)),
    Misuse("clGetProgramBuildInfo::null_device", &[CL_INVALID_DEVICE], |_, program| raw!(call, clGetProgramBuildInfo(program, NULL, CL_PROGRAM_BUILD_STATUS, 16, &mut bytes(), NULL))),
    Misuse("clCreateKernel::null_name", VALUE, |t, _| raw!(create, clCreateKernel(built(t)?.handle(), NULL))),
    Misuse("clCreateKernel::empty_name", &[CL_INVALID_KERNEL_NAME], |t, _| create_kernel(built(t)?.handle(), "").map(drop)),
    Misuse("clCreateKernel::longer_name", &[CL_INVALID_KERNEL_NAME], |t, _| create_kernel(built(t)?.handle(), "answers").map(drop)),
    Misuse("clCreateKernelsInProgram::before_build", NO_EXECUTABLE, |_, program| count_kernels(program).map(drop)),
    Misuse("clCreateKernelsInProgram::too_little_room", VALUE, |t, _| built(t)?.create_kernels(1).map(drop)),
    Misuse("clCreateKernelsInProgram::library", NO_EXECUTABLE, |t, _| count_kernels(&link(t, &[&compiled(t)?], "-create-library")?).map(drop)),
    Misuse("clGetKernelInfo::unknown_name", VALUE, |t, _| ask(Info::Kernel(&kernel(t)?), UNKNOWN, 64)),
    Misuse("clGetKernelInfo::short_answer", VALUE, |t, _| ask(Info::Kernel(&kernel(t)?), constant!(CL_KERNEL_FUNCTION_NAME), "answer".len())),
    Misuse("clGetKernelWorkGroupInfo::unknown_name", VALUE, |t, _| ask(Info::WorkGroup(&kernel(t)?, t.device()), UNKNOWN, 64)),
    Misuse("clGetKernelWorkGroupInfo::short_answer", VALUE, |t, _| ask(Info::WorkGroup(&kernel(t)?, t.device()), constant!(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), 2 * size_of::<usize>())),
    Misuse("clGetKernelArgInfo::unknown_name", VALUE, |t, _| ask(Info::Argument(described(t, "described")?.handle(), 0), UNKNOWN, 64)),
    Misuse("clGetKernelArgInfo::short_answer", VALUE, |t, _| ask(Info::Argument(described(t, "described")?.handle(), 0), constant!(CL_KERNEL_ARG_NAME), "input".len())),
];

/// Each call refuses the mistake that the case is named after, with the code that the specification lists.
///
/// Kernel: runtime/programs.cl answer
/// Kernel: runtime/arguments.cl described
/// Spec: OpenCL API, Program Objects
/// Spec: OpenCL API, Kernel Objects
fn program_misuse(t: &Test, misuse: &Misuse<Handle>) -> Outcome {
    misuse.check(t, &unbuilt(t, "programs")?)
}
make_utest!(program_misuse, requires = [Need::OpenCl(1, 2)], harm = ErrorCode, unnamed_params = MISUSES);
