//! The macros that the compiler defines.
//!
//! Kernel: compiler/macros.cl values
//! Spec: OpenCL C, Preprocessor Directives and Macros

use crate::support::groups::any_groups;
use cl_utest::{Need, Outcome, Source, Stop, Test, Type, Version, make_utest};

fn values() -> Source {
    Source::template("compiler/macros", "values")
}

/// Checks that each expression has the given bits in the type `element`.
fn expect_values(t: &Test, source: Source, element: Type, rows: &[(impl AsRef<str>, u64)]) -> Outcome {
    t.require(Need::Type(element))?;
    let list: Vec<&str> = rows.iter().map(|row| row.0.as_ref()).collect();
    let kernel = t.kernel(source.define("T", element).define("LIST", list.join(", ")))?;
    let out = t.output::<u8>(rows.len() * element.size())?;
    kernel.launch(any_groups(&kernel, [rows.len()])?, (&out,))?;
    t.check(&out.read()?).note(|row| list[row].into()).each_as(element, |row| rows[row].1)
}

fn is_defined(name: &str, defined: bool) -> (String, u64) {
    (format!("IS_DEFINED({name})"), defined.into())
}

fn number(Version(major, minor): Version) -> u64 {
    (100 * major + 10 * minor).into()
}

const VERSIONS: [Version; 6] =
    [Version(1, 0), Version(1, 1), Version(1, 2), Version(2, 0), Version(3, 0), Version(3, 1)];

/// `__OPENCL_C_VERSION__` is the version that `-cl-std` names, and each version up to it has a `CL_VERSION_` macro.
fn macro_language_version(t: &Test, version: Version) -> Outcome {
    if !t.device().languages.contains(&version) {
        return Err(Stop::skip(format!("needs OpenCL C {version}")));
    }
    let earlier = VERSIONS.into_iter().filter(|&earlier| earlier <= version);
    let mut rows: Vec<_> =
        earlier.map(|known| (format!("CL_VERSION_{}_{}", known.0, known.1), number(known))).collect();
    rows.extend((version >= Version(1, 2)).then(|| ("__OPENCL_C_VERSION__".into(), number(version))));
    expect_values(t, values().language(version), Type::Uint, &rows)
}
make_utest!(macro_language_version, requires = [Need::FrontEnd], params = VERSIONS.into_iter().skip(1));

/// Without `-cl-std`, the language is the newest 1.x that the device has.
///
/// Spec: OpenCL API, Options Controlling the OpenCL C Version
fn macro_default_language(t: &Test) -> Outcome {
    expect_values(t, values().own_options_only(), Type::Uint, &[("__OPENCL_C_VERSION__", 120)])
}
make_utest!(macro_default_language, requires = [Need::FrontEnd, Need::Language(1, 2)]);

/// `__OPENCL_VERSION__` is the device's version up to 2.0, and above 200 after it. `__ENDIAN_LITTLE__` and
/// `__IMAGE_SUPPORT__` are defined just where they are true.
fn macro_device(t: &Test, name: &'static str) -> Outcome {
    let device = t.device();
    let row = match name {
        "__ENDIAN_LITTLE__" => is_defined(name, cfg!(target_endian = "little")),
        "__IMAGE_SUPPORT__" => is_defined(name, device.supports(Need::Images)),
        _ if device.version > Version(2, 0) => (format!("{name} > 200"), 1),
        _ => (name.into(), number(device.version)),
    };
    expect_values(t, values(), Type::Uint, &[row])
}
make_utest!(
    macro_device,
    requires = [Need::FrontEnd],
    params = ["__OPENCL_VERSION__", "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__"]
);

const FEATURES: [&str; 14] = [
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_device_enqueue",
    "__opencl_c_fp64",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_pipes",
    "__opencl_c_program_scope_global_variables",
    "__opencl_c_read_write_images",
    "__opencl_c_subgroups",
];
const EXTENSIONS: [&str; 8] = [
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

/// A feature of OpenCL C 3.0 or a language extension has a macro if the device lists it, and has none otherwise.
///
/// Spec: OpenCL C, Features
/// Spec: OpenCL C, Extensions
fn macro_capabilities(t: &Test, (kind, state): (&'static str, &'static str)) -> Outcome {
    let (names, source) = match kind {
        "features" => t.require(Need::Language(3, 0)).map(|()| (&FEATURES[..], values().language(Version(3, 0))))?,
        _ => (&EXTENSIONS[..], values()),
    };
    let is_listed = state == "listed";
    let names = names.iter().filter(|name| t.device().has(name) == is_listed);
    let rows: Vec<_> = names.map(|name| is_defined(name, is_listed)).collect();
    if rows.is_empty() {
        return Err(Stop::skip(format!("needs {state} {kind}")));
    }
    expect_values(t, source, Type::Uint, &rows)
}
make_utest!(
    macro_capabilities,
    requires = [Need::FrontEnd],
    params = ["extensions", "features"].into_iter().flat_map(|kind| [(kind, "listed"), (kind, "unlisted")]),
);

/// The macros for each integer type's limits have the values in the specification's table.
///
/// Spec: OpenCL C, Integer Macros
fn macro_integer_limits(t: &Test) -> Outcome {
    let mut rows = vec![("CHAR_BIT".to_owned(), 8), ("SCHAR_MAX".into(), 127), ("SCHAR_MIN".into(), -128_i64 as u64)];
    let prefixes = ["CHAR", "UCHAR", "SHRT", "USHRT", "INT", "UINT", "LONG", "ULONG"];
    for (prefix, element) in prefixes.into_iter().zip(Type::INTEGERS) {
        let largest = element.mask() >> u32::from(element.is_signed());
        rows.push((format!("{prefix}_MAX"), largest));
        rows.extend(element.is_signed().then(|| (format!("{prefix}_MIN"), !largest)));
    }
    expect_values(t, values(), Type::Long, &rows)
}
make_utest!(macro_integer_limits, requires = [Need::FrontEnd]);

/// The limits of a floating-point type are IEEE 754's, and its mathematical constants are the nearest values.
///
/// Spec: OpenCL C, Floating-point Macros and Pragmas
fn macro_float_constants(t: &Test, element: Type) -> Outcome {
    use std::f64::consts::*;
    macro_rules! limits {
        ($($name:literal $rust:ident),*) => {[$(
            ($name, if element == Type::Float { f64::from(f32::$rust) } else { f64::from(f64::$rust) })
        ),*]};
    }
    let limits = limits!("DIG" DIGITS, "MANT_DIG" MANTISSA_DIGITS, "MAX_10_EXP" MAX_10_EXP, "MAX_EXP" MAX_EXP,
        "MIN_10_EXP" MIN_10_EXP, "MIN_EXP" MIN_EXP, "MAX" MAX, "MIN" MIN_POSITIVE, "EPSILON" EPSILON);
    let names =
        ["E", "LOG2E", "LOG10E", "LN2", "LN10", "PI", "PI_2", "PI_4", "1_PI", "2_PI", "2_SQRTPI", "SQRT2", "SQRT1_2"];
    let constants = [
        E,
        LOG2_E,
        LOG10_E,
        LN_2,
        LN_10,
        PI,
        FRAC_PI_2,
        FRAC_PI_4,
        FRAC_1_PI,
        FRAC_2_PI,
        FRAC_2_SQRT_PI,
        SQRT_2,
        FRAC_1_SQRT_2,
    ];
    let (prefix, suffix) = if element == Type::Float { ("FLT", "_F") } else { ("DBL", "") };
    let limits = limits.map(|(name, value)| (format!("{prefix}_{name}"), value));
    let constants = names.into_iter().map(|name| format!("M_{name}{suffix}")).zip(constants);
    let rows: Vec<_> = constants.chain(limits).map(|(name, value)| (name, element.bits_of(value))).collect();
    expect_values(t, values(), element, &rows)
}
make_utest!(
    macro_float_constants,
    requires = [Need::FrontEnd, Need::Language(1, 1)],
    params = [Type::Float, Type::Double]
);
