//! Kernel objects: their creation, their arguments and their queries.

mod null_argument;
mod objects;

use super::fixtures::{ITEMS, Queue, Steps};
use super::programs::built;
use crate::support::tables::{Row, pairs};
use cl_utest::api::{Info, UserEvent, clone_kernel, count_kernels, create_kernel, create_only_kernel, finish, on};
use cl_utest::sys::*;
use cl_utest::{
    Arg, Buffer, Constant, Handle, Kernel, Need, Object, Outcome, Result, Source, Test, constant, make_utest,
};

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
    let user_event = UserEvent::new(t.context())?;
    steps.take(on(&queue).after(&[user_event.event()]), 5)?;
    on(&queue).launch(&steps.kernel, ITEMS)?;
    8_u32.set(steps.kernel.handle(), 1)?;
    on(&queue).launch(&steps.kernel, ITEMS)?;
    other.values.set(steps.kernel.handle(), 0)?;
    on(&queue).launch(&steps.kernel, ITEMS)?;
    13_u32.set(steps.kernel.handle(), 1)?;
    user_event.complete()?;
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
    let original = create_kernel(built(t)?.handle(), "answer")?;
    let results = [t.output::<i32>(1)?, t.output(1)?];
    results[0].set(&original, 0)?;
    7.set(&original, 1)?;
    let clone = clone_kernel(&original)?;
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
    let count = count_kernels(built(t)?.handle())?;
    t.check(&count).title("the number of kernels").each(|_| 2)?;
    let program = t.program(Source::file("runtime/broken", "answer").define("REPAIRED", 2))?;
    let dst = t.output::<i32>(1)?;
    let kernel = create_only_kernel(program.handle())?;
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
    let kernel = create_kernel(program.handle(), "other_answer")?;
    let info = Info::Kernel(&kernel);
    match name.0 {
        CL_KERNEL_FUNCTION_NAME => t.expect_info_text(info, name, "other_answer"),
        CL_KERNEL_NUM_ARGS => t.expect_info(info, name, 2_u32),
        CL_KERNEL_CONTEXT => t.expect_info_address(info, name, t.context()),
        CL_KERNEL_PROGRAM => t.expect_info_address(info, name, program.handle()),
        _ => {
            t.require(Need::OpenCl(1, 2))?;
            t.expect_eq(name.1, &*info.get::<u8>(name)?.text().replace(' ', ""), "reqd_work_group_size(1,1,1)")
        }
    }
}
make_utest!(
    kernel_query,
    harm = Query,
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
            CL_KERNEL_ARG_NAME => t.expect_info_text(info, name, identifier),
            CL_KERNEL_ARG_TYPE_NAME => t.expect_info_text(info, name, type_name),
            CL_KERNEL_ARG_ADDRESS_QUALIFIER => t.expect_info(info, name, space),
            CL_KERNEL_ARG_ACCESS_QUALIFIER => t.expect_info(info, name, access),
            _ => t.expect_info(info, name, u64::from(qualifiers)),
        };
        outcome.map_err(|stop| cl_utest::Stop::fail(format!("argument `{identifier}`: {stop}")))?;
    }
    Ok(())
}
make_utest!(
    argument_info,
    requires = [Need::OpenCl(1, 2)],
    harm = Query,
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
