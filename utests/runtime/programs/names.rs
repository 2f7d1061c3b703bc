//! Long names, and names that a C library or a driver might use too.
//!
//! Kernel: runtime/programs/named.cl
//! Spec: OpenCL API, Creating Kernel Objects
//! Spec: OpenCL API, Kernel Object Queries

use super::sample::expect_kernels;
use super::{build, expect_answer, from_text, reloaded, unbuilt};
use crate::support::tables::Row;
use cl_utest::api::{Info, build_program, create_kernel};
use cl_utest::sys::*;
use cl_utest::{Handle, Need, Outcome, Result, Test, constant, make_utest};

/// The macros of `named.cl`.
const ROLES: [&str; 6] = ["FIRST", "SECOND", "FUNCTION", "TABLE", "ARGUMENT", "SCRATCH"];

type Names = [String; 6];

/// Names that differ only in their last character.
fn of_length(length: usize) -> Names {
    ['a', 'b', 'c', 'd', 'e', 'f'].map(|last| format!("{}{last}", "q".repeat(length - 1)))
}

/// A built program, and what its first kernel makes of 11.
fn named(t: &Test, names: &Names) -> Result<(Handle, i32)> {
    let seed = i32::from(t.random::<u16>(1)[0]);
    let defines: String = ROLES.iter().zip(names).map(|(role, name)| format!("#define {role} {name}\n")).collect();
    let program = from_text(t, &format!("{defines}{}", t.kernel_text("runtime/programs/named")?))?;
    build(t, &program, &format!("-cl-kernel-arg-info -D SEED={seed}"))?;
    Ok((program, 55 + seed))
}

fn expect_both_kernels(t: &Test, program: &Handle, [first, second, ..]: &Names, answer: i32) -> Outcome {
    expect_answer(t, program, first, answer)?;
    expect_answer(t, program, second, -answer)?;
    expect_kernels(t, program, &[first, second])?;
    t.expect_info_text(Info::Kernel(&create_kernel(program, second)?), constant!(CL_KERNEL_FUNCTION_NAME), second)
}

/// Kernels, functions, variables and arguments may have any name that the language does not reserve, of any length.
fn program_names(t: &Test, Row(_, names): Row<fn() -> Names>) -> Outcome {
    let names = names();
    let (program, answer) = named(t, &names)?;
    expect_both_kernels(t, &program, &names, answer)?;
    let kernel = create_kernel(&program, &names[0])?;
    t.expect_info_text(Info::Argument(&kernel, 1), constant!(CL_KERNEL_ARG_NAME), &names[4])
}
make_utest!(
    program_names,
    requires = [Need::OpenCl(1, 2)],
    params = [
        Row::<fn() -> Names>("1100_characters", || of_length(1100)),
        Row("c_library", || ["write", "index", "getpid", "environ", "optind", "stdout"].map(Into::into)),
        Row("like_generated", || ["k", "k_workgroup", "k_kernel", "local_id_x", "context", "K"].map(Into::into)),
    ]
);

/// Long names survive in a binary.
///
/// Spec: OpenCL API, Creating Program Objects
fn binary_with_long_names(t: &Test) -> Outcome {
    let names = of_length(250);
    let (program, answer) = named(t, &names)?;
    let program = reloaded(t, &program)?;
    build_program(&program, &[], None, None)?;
    expect_both_kernels(t, &program, &names, answer)
}
make_utest!(binary_with_long_names, requires = [Need::OpenCl(1, 2)]);

/// A `static` function that has the name of one in the C library does what the program says.
///
/// Kernel: runtime/programs/library_functions.cl answer
/// Spec: OpenCL C, Storage-Class Specifiers
fn functions_named_as_c_library(t: &Test) -> Outcome {
    let program = unbuilt(t, "programs/library_functions")?;
    build(t, &program, "")?;
    expect_answer(t, &program, "answer", 12 + 31 + 65 + 66 + 311 - 3989 + 22)
}
make_utest!(functions_named_as_c_library, requires = [Need::Language(1, 2)]);
