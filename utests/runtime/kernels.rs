//! Kernel objects: their creation, their arguments and their queries.

use super::programs::built;
use super::stage::{ITEMS, Queue, Steps};
use crate::support::api::{Gate, Info, Row, expect_text, expect_value, finish, on, pairs};
use cl_utest::sys::*;
use cl_utest::{
    Arg, Buffer, Constant, Data, Handle, Kernel, NULL, Need, Object, Outcome, Result, Source, Test, call, constant,
    create, make_utest,
};

pub fn kernel_named(program: &Handle, name: &str) -> Result<Handle> {
    // SAFETY: the name is passed with its NUL.
    unsafe { create!(clCreateKernel(program, name)) }
}

/// Launches a kernel like those of `programs.cl`; without a number, that argument stays as it is.
pub fn answer_with(t: &Test, kernel: &Handle, dst: &Buffer<i32>, number: Option<i32>) -> Outcome {
    dst.set(kernel, 0)?;
    number.map_or(Ok(()), |number| number.set(kernel, 1))?;
    on(t.queue()).launch(kernel, 1)
}

/// A launch takes the arguments as they are when it is enqueued, and they stay set for the next one.
///
/// Kernel: runtime/steps.cl take_step
/// Spec: OpenCL API, Setting Kernel Arguments
fn kernel_arguments_are_captured(t: &Test) -> Outcome {
    let (steps, other, queue) = (Steps::new(t)?, Steps::new(t)?, Queue::new(t, 0)?);
    let gate = Gate::new(t.context())?;
    steps.take(on(&queue).after(&[gate.event()]), 5)?;
    on(&queue).launch(&steps.kernel, ITEMS)?;
    8_u32.set(steps.kernel.handle(), 1)?;
    on(&queue).launch(&steps.kernel, ITEMS)?;
    other.values.set(steps.kernel.handle(), 0)?;
    on(&queue).launch(&steps.kernel, ITEMS)?;
    13_u32.set(steps.kernel.handle(), 1)?;
    gate.open()?;
    finish(&queue)?;
    steps.expect(t, &[5, 5, 8])?;
    other.expect(t, &[8])
}
make_utest!(kernel_arguments_are_captured, requires = [Need::OpenCl(1, 1)]);

/// A clone starts with the arguments of its original, and from then on has its own.
///
/// Kernel: runtime/programs.cl answer
/// Spec: OpenCL API, Copying Kernel Objects
fn kernel_clone(t: &Test) -> Outcome {
    let original = kernel_named(built(t)?.handle(), "answer")?;
    let results = [t.output::<i32>(1)?, t.output(1)?];
    results[0].set(&original, 0)?;
    7.set(&original, 1)?;
    // SAFETY: no host memory is passed.
    let clone = unsafe { create!(clCloneKernel(&original)) }?;
    answer_with(t, &original, &results[1], Some(20))?;
    on(t.queue()).launch(&clone, 1)?;
    t.expect_each(&results[0].read()?, |_| 22)?;
    t.expect_each(&results[1].read()?, |_| 61)
}
make_utest!(kernel_clone, requires = [Need::OpenCl(2, 1)]);

/// `clCreateKernelsInProgram` counts the kernels of a program, and creates one that works.
///
/// Kernel: runtime/programs.cl answer other_answer
/// Kernel: runtime/broken.cl answer
/// Spec: OpenCL API, Creating Kernel Objects
fn kernels_in_program(t: &Test) -> Outcome {
    let mut count = Data::<u32>::poisoned(1);
    // SAFETY: only the count is asked for.
    unsafe { call!(clCreateKernelsInProgram(built(t)?.handle(), 0, NULL, &mut count)) }?;
    t.check(&count).title("the number of kernels").each(|_| 2)?;
    let program = t.program(Source::file("runtime/broken", "answer").define("REPAIRED", 2))?;
    let (mut kernel, dst) = (Handle::kernel(), t.output::<i32>(1)?);
    // SAFETY: there is room for one kernel, as the count says.
    unsafe { call!(clCreateKernelsInProgram(program.handle(), 1, &mut kernel, NULL)) }?;
    answer_with(t, &kernel, &dst, Some(4))?;
    t.expect_each(&dst.read()?, |_| 22)
}
make_utest!(kernels_in_program);

/// A kernel reports its name, arguments, owners and attributes.
///
/// Kernel: runtime/programs.cl other_answer
/// Spec: OpenCL API, Kernel Object Queries
fn kernel_query(t: &Test, name: Constant<u32>) -> Outcome {
    let program = built(t)?;
    let kernel = kernel_named(program.handle(), "other_answer")?;
    let info = Info::Kernel(&kernel);
    match name.0 {
        CL_KERNEL_FUNCTION_NAME => expect_text(t, info, name, "other_answer"),
        CL_KERNEL_NUM_ARGS => expect_value(t, info, name, 2_u32),
        CL_KERNEL_CONTEXT => info.expect_address(t, name, t.context()),
        CL_KERNEL_PROGRAM => info.expect_address(t, name, program.handle()),
        _ => {
            t.require(Need::OpenCl(1, 2))?;
            t.expect_eq(name.1, &*info.get::<u8>(name)?.text().replace(' ', ""), "reqd_work_group_size(1,1,1)")
        }
    }
}
make_utest!(
    kernel_query,
    params = constant!(
        CL_KERNEL_FUNCTION_NAME,
        CL_KERNEL_NUM_ARGS,
        CL_KERNEL_CONTEXT,
        CL_KERNEL_PROGRAM,
        CL_KERNEL_ATTRIBUTES
    )
);

/// An argument's name, type name, address space, access and type qualifiers.
type Argument = (&'static str, &'static str, u32, u32, u32);

/// A kernel's name and its arguments.
type Signature = Row<(&'static str, &'static [Argument])>;

const NO_ACCESS: u32 = CL_KERNEL_ARG_ACCESS_NONE;
const GLOBAL: u32 = CL_KERNEL_ARG_ADDRESS_GLOBAL;
const PRIVATE: u32 = CL_KERNEL_ARG_ADDRESS_PRIVATE;

const PLAIN: &[Argument] = &[
    ("input", "float4*", GLOBAL, NO_ACCESS, CL_KERNEL_ARG_TYPE_CONST),
    ("table", "int*", CL_KERNEL_ARG_ADDRESS_CONSTANT, NO_ACCESS, CL_KERNEL_ARG_TYPE_CONST),
    ("scratch", "uint*", CL_KERNEL_ARG_ADDRESS_LOCAL, NO_ACCESS, CL_KERNEL_ARG_TYPE_VOLATILE),
    ("bytes", "uchar*", GLOBAL, NO_ACCESS, CL_KERNEL_ARG_TYPE_RESTRICT),
    ("count", "ushort", PRIVATE, NO_ACCESS, 0),
    ("point", "int2", PRIVATE, NO_ACCESS, 0),
    ("by_value", "pair", PRIVATE, NO_ACCESS, 0),
    ("fixed", "real*", GLOBAL, NO_ACCESS, 0),
];

const IMAGES: &[Argument] = &[
    ("source", "image2d_t", GLOBAL, CL_KERNEL_ARG_ACCESS_READ_ONLY, 0),
    ("target", "image2d_t", GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0),
    ("sampler", "sampler_t", PRIVATE, NO_ACCESS, 0),
];

pub fn described<'t>(t: &Test<'t>, kernel: &str) -> Result<Kernel<'t>> {
    t.kernel(Source::file("runtime/arguments", kernel).option("-cl-kernel-arg-info"))
}

/// With `-cl-kernel-arg-info`, each argument is described as it was declared. Unsigned types get their
/// short names, and only a pointer's target has qualifiers other than `restrict`.
///
/// Kernel: runtime/arguments.cl described described_images
/// Spec: OpenCL API, Kernel Object Queries
fn argument_info(t: &Test, ((_, name), Row(_, (kernel, arguments))): ((&str, Constant<u32>), Signature)) -> Outcome {
    if arguments == IMAGES {
        t.require(Need::Images)?;
    }
    let kernel = described(t, kernel)?;
    for (index, &(identifier, type_name, space, access, qualifiers)) in (0..).zip(arguments) {
        let info = Info::Argument(kernel.handle(), index);
        let outcome = match name.0 {
            CL_KERNEL_ARG_NAME => expect_text(t, info, name, identifier),
            CL_KERNEL_ARG_TYPE_NAME => expect_text(t, info, name, type_name),
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => expect_value(t, info, name, space),
            CL_KERNEL_ARG_ACCESS_QUALIFIER => expect_value(t, info, name, access),
            _ => expect_value(t, info, name, u64::from(qualifiers)),
        };
        outcome.map_err(|stop| cl_utest::Stop::fail(format!("argument `{identifier}`: {stop}")))?;
    }
    Ok(())
}
make_utest!(
    argument_info,
    requires = [Need::OpenCl(1, 2)],
    unnamed_params = pairs(
        pairs(
            ["clGetKernelArgInfo"],
            constant!(
                CL_KERNEL_ARG_NAME,
                CL_KERNEL_ARG_TYPE_NAME,
                CL_KERNEL_ARG_ADDRESS_QUALIFIER,
                CL_KERNEL_ARG_ACCESS_QUALIFIER,
                CL_KERNEL_ARG_TYPE_QUALIFIER,
            )
        ),
        [Row("plain", ("described", PLAIN)), Row("images", ("described_images", IMAGES))]
    )
);
