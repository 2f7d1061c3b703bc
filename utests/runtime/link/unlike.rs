//! Links of objects that differ in their options, or that use one name for different things.
//!
//! Spec: OpenCL API, Separate Compilation and Linking of Programs
//! Spec: OpenCL C, Storage-Class Specifiers

use super::{callee, link, object};
use crate::runtime::programs::expect_answer;
use crate::runtime::programs::sample::{VARIABLES, expect_kernels, newest_language, require_group};
use crate::support::tables::Row;
use cl_utest::api::{create_kernel, on};
use cl_utest::{Arg, Handle, NdRange, Need, Outcome, Result, Test, make_utest};

const ITEMS: usize = 4;

/// A file compiled with `SIDE` as 1 and as 2, each with its own further options.
fn sides(t: &Test, file: &str, [first, second]: [&str; 2]) -> Result<[Handle; 2]> {
    let side = |side: u32, options| object(t, &format!("programs/{file}"), &format!("-D SIDE={side} {options}"));
    Ok([side(1, first)?, side(2, second)?])
}

/// The options of each side, and what they need.
type Options = fn(&Test) -> Result<[String; 2]>;

fn given(options: [&str; 2]) -> Result<[String; 2]> {
    Ok(options.map(Into::into))
}

/// Objects link whatever options each was compiled with. Each keeps its own `static` names, and may call the other's
/// kernels, and functions that return structs or hold barriers.
///
/// Kernel: runtime/programs/both_sides.cl first second
fn link_unlike(t: &Test, Row(_, options): Row<Options>) -> Outcome {
    require_group(t, ITEMS)?;
    let (options, seeds) = (options(t)?, t.random::<u16>(2));
    let options = [0, 1].map(|side| format!("-D SEED={} {}", seeds[side], options[side]));
    let [first, second] = sides(t, "both_sides", [&options[0], &options[1]])?;
    let program = link(t, &[&second, &first], "")?;
    first.release()?;
    second.release()?;
    let (kernel, dst) = (create_kernel(&program, "first")?, t.output::<i32>(ITEMS)?);
    dst.set(&kernel, 0)?;
    11.set(&kernel, 1)?;
    on(t.queue()).launch_range(&kernel, NdRange::new([ITEMS], [ITEMS]))?;
    let own = 7 + 14 + 11 * (i32::from(seeds[0]) + i32::from(seeds[1]));
    t.expect_each(&dst.read()?, |item| own + (100 * (11 + item) + 1000 * (ITEMS - 1 - item)) as i32)?;
    expect_kernels(t, &program, &["first", "second"])
}
make_utest!(
    link_unlike,
    requires = [Need::OpenCl(1, 2), Need::Language(1, 2)],
    params = [
        Row::<Options>("relaxed_and_unoptimised", |_| given(["-cl-fast-relaxed-math", "-cl-opt-disable"])),
        Row("languages_and_debugging", |t| {
            t.require(Need::Language(2, 0))?;
            given(["-cl-std=CL1.2 -cl-opt-disable", &format!("{} -g", newest_language(t))])
        }),
    ]
);

/// Two objects may each have a struct of one name, with different members.
///
/// Kernel: runtime/programs/two_structs.cl answer
fn link_structs_of_one_name(t: &Test) -> Outcome {
    let [first, second] = sides(t, "two_structs", ["", ""])?;
    expect_answer(t, &link(t, &[&first, &second], "")?, "answer", 8 + 20 + 700)
}
make_utest!(link_structs_of_one_name, requires = [Need::OpenCl(1, 2)]);

/// An `extern` variable is the other object's, and a `static` one is not. Two executables that were linked from the
/// same objects share none.
///
/// Kernel: runtime/programs/extern_variables.cl answer
fn link_variables(t: &Test) -> Outcome {
    let language = newest_language(t);
    let [first, second] = sides(t, "extern_variables", [&language, &language])?;
    let programs = [link(t, &[&first, &second], "")?, link(t, &[&first, &second], "")?];
    let turns = [(0, 1), (0, 2), (1, 1), (0, 3)];
    turns.into_iter().try_for_each(|(index, runs)| expect_answer(t, &programs[index], "answer", 5300 + 22 * runs))
}
make_utest!(link_variables, requires = [VARIABLES]);

/// A link leaves its inputs as they were, so a library with an undefined function can be completed in two ways.
///
/// Kernel: runtime/caller.cl answer
/// Kernel: runtime/callee.cl
fn link_one_library_twice(t: &Test) -> Outcome {
    let library = link(t, &[&object(t, "caller", "")?], "-create-library")?;
    let first = link(t, &[&library, &callee(t, 31)?], "")?;
    let second = link(t, &[&super::library(t, 32)?, &library], "")?;
    expect_answer(t, &second, "answer", 32 * 11 + 2000)?;
    expect_answer(t, &first, "answer", 31 * 11 + 2000)
}
make_utest!(link_one_library_twice, requires = [Need::OpenCl(1, 2)]);
