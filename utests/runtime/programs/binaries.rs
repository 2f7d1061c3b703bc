//! Programs made of binaries, whole and damaged.
//!
//! Kernel: runtime/programs.cl answer
//! Spec: OpenCL API, Creating Program Objects
//! Spec: OpenCL API, Program Object Queries

use super::{build, built, expect_answer, reloaded};
use cl_utest::api::{
    Binary, Info, buffer_holding, create_context, create_kernel, create_queue, on, program_binary, program_with_binary,
};
use cl_utest::sys::*;
use cl_utest::{
    AddressOf, Arg, Data, Handle, Need, Object, Outcome, POISON, Result, Test, call, constant, create, make_utest,
};

fn executable_binary(t: &Test) -> Result<Binary> {
    program_binary(built(t)?.handle())
}

/// The size, for a test that rests on it.
fn given_size(t: &Test, binary: &Binary) -> usize {
    t.given(&binary.size);
    binary.size[0]
}

/// Loads the first `length` bytes, and gives `binary_status` too.
fn load_first(t: &Test, binary: &Data<u8>, length: usize) -> (Result<Handle>, Data<i32>) {
    assert!(length <= binary.size());
    let mut status = Data::poisoned(1);
    // SAFETY: each list has one entry, and the binary has at least the length given.
    let program =
        unsafe { create!(clCreateProgramWithBinary(t.context(), 1, &[t.device()], &[length], &[binary], &mut status)) };
    (program, status)
}

/// `CL_PROGRAM_BINARIES` writes no more than the announced size, and reports the size of the list of pointers.
fn binary_fits_its_size(t: &Test) -> Outcome {
    let program = built(t)?;
    let size = given_size(t, &program_binary(program.handle())?);
    let (binary, mut size_ret) = (Data::<u8>::poisoned(size + 256), Data::<usize>::poisoned(1));
    let room = size_of::<usize>();
    // SAFETY: the one pointer leads to more bytes than the binary has.
    unsafe { call!(clGetProgramInfo(program.handle(), CL_PROGRAM_BINARIES, room, &[&binary], &mut size_ret)) }?;
    t.expect_eq("param_value_size_ret", size_ret[0], room)?;
    t.check(&binary).title("the bytes after the binary").each(|index| (index >= size).then_some(POISON))
}
make_utest!(binary_fits_its_size);

/// The driver has loaded a binary when `clCreateProgramWithBinary` returns, so the memory may then be used again.
/// The program's source is the original or empty.
fn binary_is_copied(t: &Test) -> Outcome {
    let mut binary = executable_binary(t)?;
    let program = program_with_binary(t.context(), t.device(), &binary, None)?;
    binary.bytes.fill_from(0, POISON);
    build(t, &program, "")?;
    expect_answer(t, &program, "answer", 34)?;
    let source = Info::Program(&program).get::<u8>(constant!(CL_PROGRAM_SOURCE))?.text();
    t.expect(source.is_empty() || source.contains("other_answer"), || format!("CL_PROGRAM_SOURCE is {source:?}"))
}
make_utest!(binary_is_copied);

/// A binary serves its device in any context.
fn binary_in_other_context(t: &Test) -> Outcome {
    let (binary, context) = (executable_binary(t)?, create_context(t.device())?);
    let program = program_with_binary(&context, t.device(), &binary, None)?;
    build(t, &program, "")?;
    t.expect_info_address(Info::Program(&program), constant!(CL_PROGRAM_CONTEXT), &context)?;
    let (kernel, queue) = (create_kernel(&program, "answer")?, create_queue(&context, t.device(), 0)?);
    let dst = buffer_holding(&context, 0, &[POISON; 4])?;
    // SAFETY: the size is that of a handle.
    unsafe { call!(clSetKernelArg(&kernel, 0, size_of::<usize>(), AddressOf(&dst))) }?;
    20.set(&kernel, 1)?;
    on(&queue).launch(&kernel, 1)?;
    t.expect_bytes("the result", &on(&queue).read(&dst, 0, 4)?, &61_i32.to_ne_bytes())
}
make_utest!(binary_in_other_context);

/// A program from a binary has not been built, compiled or linked, so it has no status, options or log.
fn binary_before_build(t: &Test) -> Outcome {
    let program = reloaded(t, built(t)?.handle())?;
    let info = Info::Build(&program, t.device());
    t.expect_info(info, constant!(CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE)?;
    t.expect_info_text(info, constant!(CL_PROGRAM_BUILD_OPTIONS), "")?;
    t.expect_info_text(info, constant!(CL_PROGRAM_BUILD_LOG), "")
}
make_utest!(binary_before_build);

/// A program from a binary has one to give, even before it is built.
fn binary_of_unbuilt_binary(t: &Test) -> Outcome {
    let program = reloaded(t, &reloaded(t, built(t)?.handle())?)?;
    build(t, &program, "")?;
    expect_answer(t, &program, "answer", 34)
}
make_utest!(binary_of_unbuilt_binary);

/// A program from a binary may be built again.
///
/// Spec: OpenCL API, Building Program Executables
fn binary_twice_built(t: &Test) -> Outcome {
    let program = reloaded(t, built(t)?.handle())?;
    build(t, &program, "")?;
    build(t, &program, "")?;
    expect_answer(t, &program, "answer", 34)
}
make_utest!(binary_twice_built);

/// A kernel from a binary reports no attributes, or else those of its source.
///
/// Kernel: runtime/programs.cl other_answer
/// Spec: OpenCL API, Kernel Object Queries
fn binary_kernel_attributes(t: &Test) -> Outcome {
    let program = reloaded(t, built(t)?.handle())?;
    build(t, &program, "")?;
    let kernel = create_kernel(&program, "other_answer")?;
    let text = Info::Kernel(&kernel).get::<u8>(constant!(CL_KERNEL_ATTRIBUTES))?.text().replace(' ', "");
    t.expect(text.is_empty() || text.contains("reqd_work_group_size(1,1,1)"), || format!("the attributes are {text:?}"))
}
make_utest!(binary_kernel_attributes, requires = [Need::OpenCl(1, 2)], harm = Query);

/// `binary_status` is `CL_INVALID_BINARY` for bytes that are no binary, and `CL_INVALID_VALUE` for a length of 0.
///
/// Kernel: none
fn binary_status(t: &Test, mistake: &str) -> Outcome {
    let bytes = Data::new(&[0xfe; 300]);
    let ((program, status), codes) = match mistake {
        "not_a_binary" => (load_first(t, &bytes, 300), &[CL_INVALID_BINARY][..]),
        _ => (load_first(t, &bytes, 0), &[CL_INVALID_VALUE, CL_INVALID_BINARY][..]),
    };
    t.expect_error(program, codes)?;
    t.check(&status).title("binary_status").each(|_| codes[0])
}
make_utest!(binary_status, harm = ErrorCode, params = ["not_a_binary", "length_0"]);

fn expect_start_refused(t: &Test, mut binary: Data<u8>, length: usize) -> Outcome {
    // A driver that reads past the length then finds the same in every run.
    binary.fill_from(length, 0);
    let program = match load_first(t, &binary, length).0 {
        Ok(program) => program,
        refused => return t.expect_error(refused, &[CL_INVALID_BINARY]),
    };
    match build(t, &program, "") {
        Ok(()) => expect_answer(t, &program, "answer", 34),
        refused => t.expect_error(refused, &[CL_INVALID_BINARY, CL_BUILD_PROGRAM_FAILURE]),
    }
}

/// The start of a binary is refused when it is loaded or built, unless the driver can do without the rest.
fn binary_truncated(t: &Test) -> Outcome {
    expect_start_refused(t, executable_binary(t)?.bytes, 3)?;
    // A driver that trusts a whole header can spend seconds on what follows it.
    if t.thorough() {
        let binary = executable_binary(t)?;
        let half = given_size(t, &binary).div_ceil(2);
        expect_start_refused(t, binary.bytes, half)?;
    }
    Ok(())
}
make_utest!(binary_truncated, harm = ErrorCode);
