//! Kernels that are created together or cloned, and the descriptions of unusual ones.
//!
//! Kernel: runtime/programs/signatures.cl no_arguments hinted cloned
//! Spec: OpenCL API, Kernel Object Queries

use crate::runtime::programs::sample::expect_kernels;
use crate::support::tables::Row;
use cl_utest::api::{Info, clone_kernel, create_kernel, finish, on};
use cl_utest::sys::*;
use cl_utest::{
    Arg, Buffer, Handle, Local, NULL, Need, Object, Outcome, Program, Result, Source, Test, constant, make_utest,
};
use std::rc::Rc;

const ARGUMENT_INFO: &str = "-cl-kernel-arg-info";
/// Only some cases have that kernel, so that a compiler that fails on it fails no other.
const WITH_NO_ARGUMENTS: &str = "-DWITH_NO_ARGUMENTS";

fn signatures(t: &Test, options: &[&str]) -> Result<Rc<Program>> {
    t.require(Need::OpenCl(1, 2))?;
    t.program(Source::file("runtime/programs/signatures", "hinted").option(options.join(" ")))
}

fn kernel(t: &Test, name: &str) -> Result<Handle> {
    create_kernel(signatures(t, &[ARGUMENT_INFO])?.handle(), name)
}

/// `clCreateKernelsInProgram` makes each kernel once, even with room for more.
///
/// Spec: OpenCL API, Creating Kernel Objects
fn kernels_all_at_once(t: &Test) -> Outcome {
    let (program, mut found) = (signatures(t, &[WITH_NO_ARGUMENTS])?, Vec::new());
    for kernel in program.create_kernels(5)? {
        let info = Info::Kernel(&kernel);
        t.expect_info_address(info, constant!(CL_KERNEL_PROGRAM), program.handle())?;
        found.push((
            info.get::<u8>(constant!(CL_KERNEL_FUNCTION_NAME))?.text(),
            info.value(constant!(CL_KERNEL_NUM_ARGS))?,
        ));
    }
    found.sort_unstable();
    let expected = [("cloned", 5_u32), ("hinted", 6), ("no_arguments", 0)];
    t.expect_eq("the kernels and their arguments", found, expected.map(|(name, count)| (name.into(), count)).into())?;
    expect_kernels(t, program.handle(), &expected.map(|(name, _)| name))
}
make_utest!(kernels_all_at_once);

/// A kernel with no arguments and no attributes says so, and it and its clone can be launched.
fn kernel_without_arguments(t: &Test) -> Outcome {
    let kernel = create_kernel(signatures(t, &[ARGUMENT_INFO, WITH_NO_ARGUMENTS])?.handle(), "no_arguments")?;
    t.expect_info_text(Info::Kernel(&kernel), constant!(CL_KERNEL_ATTRIBUTES), "")?;
    let first_argument = Info::Argument(&kernel, 0).size(constant!(CL_KERNEL_ARG_NAME));
    t.expect_error(first_argument, &[CL_INVALID_ARG_INDEX, CL_KERNEL_ARG_INFO_NOT_AVAILABLE])?;
    on(t.queue()).launch(&kernel, 1)?;
    if t.device().supports(Need::OpenCl(2, 1)) {
        on(t.queue()).launch(&clone_kernel(&kernel)?, 1)?;
    }
    finish(t.queue())
}
make_utest!(kernel_without_arguments);

/// Several attributes are listed with spaces between them. A hint is not a required size.
fn kernel_hints(t: &Test) -> Outcome {
    let kernel = kernel(t, "hinted")?;
    let text = Info::Kernel(&kernel).get::<u8>(constant!(CL_KERNEL_ATTRIBUTES))?.text();
    for attribute in ["vec_type_hint(uint4)", "work_group_size_hint(2,3,4)"] {
        t.expect(text.split(' ').any(|word| word == attribute), || format!("{text:?} lacks {attribute}"))?;
    }
    t.expect_info(Info::WorkGroup(&kernel, t.device()), constant!(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), [0_usize; 3])
}
make_utest!(kernel_hints, harm = Query);

/// `CL_KERNEL_PRIVATE_MEM_SIZE` is a `cl_ulong`, whose value is the driver's choice.
fn kernel_private_mem_size(t: &Test) -> Outcome {
    let size =
        Info::WorkGroup(&kernel(t, "cloned")?, t.device()).get::<u8>(constant!(CL_KERNEL_PRIVATE_MEM_SIZE))?.size();
    t.expect_eq("the size of CL_KERNEL_PRIVATE_MEM_SIZE", size, size_of::<u64>())
}
make_utest!(kernel_private_mem_size, harm = Query);

const ALL_QUALIFIERS: u32 = CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_VOLATILE | CL_KERNEL_ARG_TYPE_RESTRICT;

/// An argument that the kernel never uses is described too. Its type's name is as declared, but for unsigned types,
/// and drivers differ in whether a space remains after `struct` or `enum`.
fn argument_type(t: &Test, Row(_, (index, type_name, qualifiers)): Row<(u32, &str, u32)>) -> Outcome {
    let kernel = kernel(t, "hinted")?;
    let (info, name) = (Info::Argument(&kernel, index), constant!(CL_KERNEL_ARG_TYPE_NAME));
    t.expect_eq(name.1, info.get::<u8>(name)?.text().replace(' ', ""), type_name.replace(' ', ""))?;
    t.expect_info(info, constant!(CL_KERNEL_ARG_TYPE_QUALIFIER), u64::from(qualifiers))
}
make_utest!(
    argument_type,
    harm = Query,
    params = [
        Row("struct", (0, "struct tagged*", 0)),
        Row("enum", (1, "enum colour", 0)),
        Row("void", (2, "void*", 0)),
        Row("all_qualifiers", (3, "uchar*", ALL_QUALIFIERS)),
        Row("unsigned", (4, "uint", 0)),
        Row("vector_of_3", (5, "float3*", 0)),
    ]
);

fn set_all_but_last(cloned: &Handle, dst: &Buffer<i32>) -> Outcome {
    dst.set(cloned, 0)?;
    Local::of::<i32>(21).set(cloned, 1)?;
    [1, 20].set(cloned, 2)?;
    [0, 0, 0, 300].set(cloned, 3)
}

/// A clone of a clone has arguments of each kind, and needs neither of the kernels that it came from.
///
/// Spec: OpenCL API, Copying Kernel Objects
fn kernel_clone_outlives_original(t: &Test) -> Outcome {
    let (original, dst) = (kernel(t, "cloned")?, t.output::<i32>(1)?);
    set_all_but_last(&original, &dst)?;
    NULL.set(&original, 4)?;
    let further_reference = original.retain()?;
    let clone = clone_kernel(&original)?;
    let second = clone_kernel(&clone)?;
    t.expect_info(Info::Kernel(&second), constant!(CL_KERNEL_REFERENCE_COUNT), 1_u32)?;
    [7, 7].set(&clone, 2)?;
    [original, further_reference, clone].into_iter().try_for_each(Handle::release)?;
    t.expect_info_text(Info::Kernel(&second), constant!(CL_KERNEL_FUNCTION_NAME), "cloned")?;
    t.expect_info_text(Info::Argument(&second, 2), constant!(CL_KERNEL_ARG_NAME), "by_value")?;
    on(t.queue()).launch(&second, 1)?;
    t.expect_each(&dst.read()?, |_| 1321)
}
make_utest!(kernel_clone_outlives_original, requires = [Need::OpenCl(2, 1)]);

/// An argument that was not set is not set in a clone either, and can be set there.
///
/// Spec: OpenCL API, Copying Kernel Objects
fn kernel_clone_partly_set(t: &Test) -> Outcome {
    let (original, dst) = (kernel(t, "cloned")?, t.output::<i32>(1)?);
    set_all_but_last(&original, &dst)?;
    let clone = clone_kernel(&original)?;
    t.expect_error(on(t.queue()).launch(&clone, 1), &[CL_INVALID_KERNEL_ARGS])?;
    dst.set(&clone, 4)?;
    t.expect_error(on(t.queue()).launch(&original, 1), &[CL_INVALID_KERNEL_ARGS])?;
    on(t.queue()).launch(&clone, 1)?;
    t.expect_each(&dst.read()?, |_| 321)
}
make_utest!(kernel_clone_partly_set, requires = [Need::OpenCl(2, 1)]);
