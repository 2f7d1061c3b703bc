//! The options of `clBuildProgram`.
//!
//! Kernel: compiler/options.cl evaluate

mod effects;
mod spelling;

use cl_utest::sys::*;
use cl_utest::{Named, NdRange, Need, Outcome, Result, Source, Stop, Test, Type, make_utest};
use tempfile::TempDir;

const FILE: &str = "compiler/options";
const ITEMS: usize = 256;

fn evaluate(expression: &str, options: &str) -> Source {
    Source::template(FILE, "evaluate").part("EXPRESSION", expression).option(options)
}

/// Each work-item gets two floats: whole numbers, small enough for exact products.
fn expect_results(t: &Test, source: Source, expected: impl Fn(f32, f32) -> u32) -> Outcome {
    let kernel = t.kernel(source.own_options_only())?;
    let inputs: Vec<f32> = t.random::<u16>(2 * ITEMS).into_iter().map(|bits| f32::from(1 + bits % 2000)).collect();
    let out = t.output::<u32>(ITEMS)?;
    kernel.launch(NdRange::new([ITEMS], kernel.fit([32])?), (&out, &t.input(&inputs)?))?;
    t.check(&out.read()?)
        .note(|item| format!("x = {}, y = {}", inputs[2 * item], inputs[2 * item + 1]))
        .each(|item| expected(inputs[2 * item], inputs[2 * item + 1]))
}

/// A name, an expression that uses the macros of [`DEFINITIONS`], and its value.
#[derive(Clone, Copy)]
struct Use(&'static str, &'static str, u32);

impl Named for Use {
    fn name(&self) -> String {
        self.0.into()
    }
}

const DEFINITIONS: &str =
    "-D BARE  -D NUMBER=0x2a -D EMPTY= -D SUM=1+2 -D COMPARISON=3==3 -D INDIRECT=LATER -D LATER=9";

/// `-D name` defines a macro as 1, and `-D name=definition` as the tokens after the first equals sign.
///
/// Spec: OpenCL API, Preprocessor Options
fn option_define(t: &Test, Use(_, expression, value): Use) -> Outcome {
    expect_results(t, evaluate(expression, DEFINITIONS), |_, _| value)
}
make_utest!(
    option_define,
    requires = [Need::FrontEnd],
    params = [
        Use("bare", "BARE", 1),
        Use("number", "NUMBER", 42),
        Use("empty", "EMPTY 5", 5),
        Use("tokens", "SUM * 10", 21),
        Use("equals_sign", "COMPARISON", 1),
        Use("other_macro", "INDIRECT", 9),
    ],
);

/// A temporary folder that holds these files, each with its text.
fn folder_with(files: &[(&str, &str)]) -> Result<TempDir> {
    let create = || -> std::io::Result<TempDir> {
        let folder = tempfile::tempdir()?;
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            std::fs::write(path, text)?;
        }
        Ok(folder)
    };
    create().map_err(|error| Stop::skip(format!("needs a temporary folder: {error}")))
}

fn include_option(folder: &TempDir) -> String {
    let path = folder.path().display().to_string();
    if path.contains(' ') { format!("-I \"{path}\"") } else { format!("-I {path}") }
}

/// `-I` adds a folder to those searched for headers.
///
/// Kernel: compiler/included.cl included
/// Spec: OpenCL API, Preprocessor Options
fn option_include(t: &Test) -> Outcome {
    let folder = folder_with(&[("seven.h", "#define SEVEN 7\n")])?;
    let option = include_option(&folder);
    // The folder goes with the case, so a reproducer would fail on every driver.
    cl_utest::untraced(|| expect_results(t, Source::file("compiler/included", "included").option(option), |_, _| 7))
}
make_utest!(option_include, requires = [Need::FrontEnd]);

/// Each standard option is accepted, and leaves exact arithmetic and builtins on small whole numbers right.
///
/// Spec: OpenCL API, Compiler Options
fn option_accepted(t: &Test, name: &'static str) -> Outcome {
    let (options, since) = match name {
        "no_warnings" => ("-w", Need::OpenCl(1, 0)),
        "relaxations" => {
            ("-cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero -cl-finite-math-only", Need::OpenCl(1, 0))
        }
        "unsafe_math" => ("-cl-unsafe-math-optimizations", Need::OpenCl(1, 0)),
        "debugging" => ("-g", Need::OpenCl(2, 0)),
        "uniform_work_group_size" => ("-cl-uniform-work-group-size", Need::OpenCl(2, 0)),
        _ => ("-cl-no-subgroup-ifp", Need::OpenCl(2, 1)),
    };
    t.require(since)?;
    // A driver's library of builtins was built without the option, and has to link with the kernel all the same.
    let expression = "convert_uint_sat(x * y + fmax(x, y)) + rotate((uint)x, 1u) + (uint)ldexp(y, 2)";
    expect_results(t, evaluate(expression, options), |x, y| (x * y + x.max(y) + 2.0 * x + 4.0 * y) as u32)
}
make_utest!(
    option_accepted,
    requires = [Need::FrontEnd],
    params = ["no_warnings", "relaxations", "unsafe_math", "uniform_work_group_size", "no_subgroup_ifp", "debugging"]
);

/// `__FAST_RELAXED_MATH__` is 1 with `-cl-fast-relaxed-math`, and undefined without it.
///
/// Kernel: compiler/options.cl relaxed_macro
/// Spec: OpenCL API, Optimization Options
fn option_fast_relaxed_math(t: &Test, state: &'static str) -> Outcome {
    let option = if state == "on" { "-cl-fast-relaxed-math" } else { "" };
    expect_results(t, Source::template(FILE, "relaxed_macro").option(option), |_, _| u32::from(state == "on"))
}
make_utest!(option_fast_relaxed_math, requires = [Need::FrontEnd], params = ["on", "off"]);

/// A literal such as `0.1` is a `double`, and with `-cl-single-precision-constant` a `float`.
///
/// Spec: OpenCL API, Math Intrinsics Options
fn option_single_precision_constant(t: &Test, state: &'static str) -> Outcome {
    let option = if state == "on" { "-cl-single-precision-constant" } else { "" };
    expect_results(t, evaluate("0.1 == 0.1f", option), |_, _| u32::from(state == "on"))
}
make_utest!(
    option_single_precision_constant,
    requires = [Need::FrontEnd, Need::Type(Type::Double), Need::Language(1, 2)],
    params = ["on", "off"],
);

/// `-cl-fp32-correctly-rounded-divide-sqrt` makes both exact to the last bit, on a device that reports it.
///
/// Spec: OpenCL API, Math Intrinsics Options
fn option_correctly_rounded(t: &Test, operation: &'static str) -> Outcome {
    if t.device().info::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)? & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT == 0 {
        return Err(Stop::skip("needs CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"));
    }
    let expression = if operation == "divide" { "as_uint(x / y)" } else { "as_uint(sqrt(x))" };
    let expected = |x: f32, y| if operation == "divide" { x / y } else { x.sqrt() }.to_bits();
    expect_results(t, evaluate(expression, "-cl-fp32-correctly-rounded-divide-sqrt"), expected)
}
make_utest!(option_correctly_rounded, params = ["divide", "sqrt"]);

/// `-Werror` fails a program that builds with a warning, and has no effect on the next build.
///
/// Kernel: compiler/warned.cl warned
/// Spec: OpenCL API, Options to Request or Suppress Warnings
fn option_werror(t: &Test) -> Outcome {
    let source = Source::file("compiler/warned", "warned");
    expect_results(t, source.clone(), |_, _| 7)?;
    t.may_spoil_process();
    t.expect_error(t.program(source.clone().option("-Werror").own_options_only()), &[CL_BUILD_PROGRAM_FAILURE])?;
    // With the same text, the harness would not build again.
    t.program(source.define("AFTER_WERROR", 1)).map(drop)
}
make_utest!(option_werror, requires = [Need::FrontEnd], harm = ErrorCode);
