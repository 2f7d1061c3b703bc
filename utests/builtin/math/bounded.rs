//! Math functions with an error bound in ULPs, and their `half_` and `native_` forms.
//!
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Math Functions
//! Spec: OpenCL C, Relative Error as ULPs
//! Spec: OpenCL C, Edge Case Behavior

use super::reference;
use crate::builtin::engine::{Call, Format, Operation, Row, Wanted, Widths, values};
use cl_utest::rand::{Rng, RngExt};
use cl_utest::{Outcome, Test, Type, make_utest};

#[derive(Clone, Copy)]
enum Reference {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// The second operand is an `int`.
    Counted(fn(f64, f64) -> f64),
}
use Reference::{Binary, Counted, Unary};

/// The bounds for half, embedded half, float, embedded float and double. 0 means correctly rounded.
pub type Ulps = [f64; 5];

pub const SINE: Ulps = [2.0, 2.0, 4.0, 4.0, 4.0];
const POWER: Ulps = [4.0, 5.0, 16.0, 16.0, 16.0];
const EXPONENTIAL: Ulps = [2.0, 3.0, 3.0, 4.0, 3.0];
const SPECIAL_FUNCTION: Ulps = [4.0, 4.0, 16.0, 16.0, 16.0];

const fn usual(ulps: f64) -> Ulps {
    [2.0, 3.0, ulps, ulps, ulps]
}

const FUNCTIONS: [(&str, Reference, Ulps); 39] = [
    ("acos", Unary(fpmath::acos), usual(4.0)),
    ("acosh", Unary(fpmath::acosh), usual(4.0)),
    ("acospi", Unary(fpmath::acospi), usual(5.0)),
    ("asin", Unary(fpmath::asin), usual(4.0)),
    ("asinh", Unary(fpmath::asinh), usual(4.0)),
    ("asinpi", Unary(fpmath::asinpi), usual(5.0)),
    ("atan", Unary(fpmath::atan), usual(5.0)),
    ("atan2", Binary(fpmath::atan2), usual(6.0)),
    ("atan2pi", Binary(fpmath::atan2pi), usual(6.0)),
    ("atanh", Unary(fpmath::atanh), usual(5.0)),
    ("atanpi", Unary(fpmath::atanpi), usual(5.0)),
    ("cbrt", Unary(fpmath::cbrt), [2.0, 2.0, 2.0, 4.0, 2.0]),
    ("cos", Unary(fpmath::cos), SINE),
    ("cosh", Unary(fpmath::cosh), usual(4.0)),
    ("cospi", Unary(reference::cospi), SINE),
    ("erf", Unary(fpmath::erf), SPECIAL_FUNCTION),
    ("erfc", Unary(fpmath::erfc), SPECIAL_FUNCTION),
    ("exp", Unary(fpmath::exp), EXPONENTIAL),
    ("exp10", Unary(fpmath::exp10), EXPONENTIAL),
    ("exp2", Unary(fpmath::exp2), EXPONENTIAL),
    ("expm1", Unary(fpmath::exp_m1), EXPONENTIAL),
    ("hypot", Binary(fpmath::hypot), usual(4.0)),
    ("log", Unary(fpmath::ln), EXPONENTIAL),
    ("log10", Unary(fpmath::log10), EXPONENTIAL),
    ("log1p", Unary(fpmath::ln_1p), [2.0, 3.0, 2.0, 4.0, 2.0]),
    ("log2", Unary(fpmath::log2), EXPONENTIAL),
    ("pow", Binary(fpmath::pow), POWER),
    ("pown", Counted(fpmath::pow), POWER),
    ("powr", Binary(reference::powr), POWER),
    // One more for double, for the error of this reference.
    ("rootn", Counted(reference::rootn), [4.0, 5.0, 16.0, 16.0, 17.0]),
    ("rsqrt", Unary(reference::rsqrt), [1.0, 1.0, 2.0, 4.0, 2.0]),
    ("sin", Unary(fpmath::sin), SINE),
    ("sinh", Unary(fpmath::sinh), usual(4.0)),
    ("sinpi", Unary(reference::sinpi), SINE),
    ("sqrt", Unary(f64::sqrt), [1.5, 1.5, 3.0, 4.0, 0.0]),
    ("tan", Unary(fpmath::tan), [2.5, 3.0, 5.0, 5.0, 5.0]),
    ("tanh", Unary(fpmath::tanh), usual(5.0)),
    ("tanpi", Unary(reference::tanpi), usual(6.0)),
    ("tgamma", Unary(fpmath::gamma), SPECIAL_FUNCTION),
];

/// The functions with `half_` and `native_` forms, apart from `divide` and `recip`.
const REDUCED: [&str; 12] =
    ["cos", "exp", "exp10", "exp2", "log", "log10", "log2", "powr", "rsqrt", "sin", "sqrt", "tan"];

/// Whether C99 annex F or Edge Case Behavior sets the result, so that no error is allowed.
fn is_prescribed(name: &str, [x, y]: [f64; 2], result: f64) -> bool {
    let is_special = |value: f64| value == 0.0 || value.is_infinite();
    match name {
        "acos" | "acosh" | "acospi" => x == 1.0,
        "log" | "log2" | "log10" => x == 1.0,
        "erfc" | "exp10" => x.is_infinite(),
        "sinpi" | "tanpi" => x.fract() == 0.0,
        "cospi" => x == 0.0 || result == 0.0,
        // Multiples of pi have to be rounded.
        "atan" | "atan2" => result == 0.0 && (x == 0.0 || y.is_infinite()),
        "pow" | "powr" => x == 1.0 || is_special(x) || is_special(y),
        "atan2pi" | "divide" | "hypot" | "pown" | "rootn" => is_special(x) || is_special(y),
        _ => is_special(x),
    }
}

/// What the function `name` may give for these operands, if its true result is `result`.
pub fn allowed(name: &str, format: Format, operands: [f64; 2], result: f64, ulps: Ulps) -> Wanted {
    let embedded = usize::from(format.embedded);
    let ulps = ulps[format.pick([embedded, 2 + embedded, 4])];
    if ulps == 0.0 || is_prescribed(name, operands, result) {
        format.rounded(result)
    } else {
        format.within(result, ulps)
    }
}

/// The boundary values of an `int` that counts: small ones, ones near the type's exponents, and the extremes.
pub fn counts(element: Type) -> Vec<u64> {
    let exponent = Format::ieee(element).max_exponent();
    let precision = Format::ieee(element).precision();
    let sizes = [1, 2, 3, 4, exponent, exponent + 1, exponent + precision, 2 * exponent + precision - 2, i32::MAX];
    sizes.into_iter().flat_map(|size| [size, -size]).chain([0, i32::MIN]).map(|n| (n as u32).into()).collect()
}

/// Operands whose power is finite, up to the ends of the type's range, where errors are largest.
fn finite_power(rng: &mut dyn Rng, element: Type, exponent: Type) -> Row {
    let base = element.real(values::any(rng, element)).abs();
    let power = rng.random_range(-1.0..1.0) * f64::from(Format::ieee(element).max_exponent()) / fpmath::log2(base);
    [
        element.bits_of(base),
        if exponent.is_float() { Format::ieee(exponent).bits(power) } else { (power as i32 as u32).into() },
        0,
    ]
}

fn function(
    prefix: &'static str,
    (name, reference, ulps): (&'static str, Reference, Ulps),
    element: Type,
) -> Operation {
    let model = move |call: &Call| {
        let format = Format { flushes: call.format().flushes || prefix == "half_", ..call.format() };
        if prefix == "native_" {
            return format.any_value();
        }
        call.reals_flushing(format.flushes, |[x, y, _]| {
            let result = match reference {
                Unary(reference) => reference(x),
                Binary(reference) | Counted(reference) => reference(x, y),
            };
            allowed(name, format, [x, y], result, ulps)
        })
    };
    let types = match reference {
        Unary(_) => vec![element],
        Binary(_) => vec![element; 2],
        Counted(_) => vec![element, Type::Int],
    };
    let mut operation = Operation::new(&format!("{prefix}{name}"), &types, model);
    if let Counted(_) = reference {
        operation = operation.edges(1, move || counts(element));
    }
    match name {
        "pow" | "powr" | "pown" => operation.also_draw(move |rng| finite_power(rng, element, types[1])),
        "rootn" => {
            operation.also_draw(move |rng| [values::any(rng, element), (rng.random_range(-9..=9) as u32).into(), 0])
        }
        _ => operation,
    }
}

fn functions_of(element: Type) -> impl Iterator<Item = Operation> {
    let widths = if element == Type::Float { Widths::ALWAYS_3 } else { Widths::ANY };
    FUNCTIONS.into_iter().flat_map(move |entry| {
        let operation = function("", entry, element).widths(widths);
        match entry.0 {
            "sinpi" | "cospi" | "tanpi" => operation.split(move |[x, ..]| {
                let half_turns = element.real(x).fract() * 2.0;
                half_turns.is_nan() || half_turns.fract() == 0.0
            }),
            _ => operation.split_at_specials(),
        }
    })
}

/// OpenCL C, Relative Error as ULPs: each function is within the bound for its type and the device's profile.
/// The results that Edge Case Behavior prescribes are exact, and subnormals are flushed only on a device
/// without `CL_FP_DENORM`. The `special` cases have an operand that is zero, infinite or NaN, or for
/// `sinpi`, `cospi` and `tanpi` a multiple of a half.
///
/// Table: FUNCTIONS
fn bounded_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(bounded_function, unnamed_params = Type::FLOATS.into_iter().flat_map(functions_of));

fn reduced(prefix: &'static str) -> impl Iterator<Item = Operation> {
    let shared =
        FUNCTIONS.into_iter().filter(|(name, ..)| REDUCED.contains(name)).map(|(name, reference, _)| (name, reference));
    shared.chain([("divide", Binary(|x, y| x / y)), ("recip", Unary(f64::recip))]).map(move |(name, reference)| {
        let operation = function(prefix, (name, reference, [8192.0; 5]), Type::Float);
        match name {
            "cos" | "sin" | "tan" => operation.only_where(|[x, ..], _| Type::Float.real(x).abs() <= 65536.0),
            _ => operation,
        }
    })
}

/// OpenCL C, Math Functions: a `half_` function is within 8192 ULPs, has the edge cases of the full function,
/// and may flush subnormals on any device.
///
/// Table: REDUCED
/// Covers: half_cos half_divide half_exp half_exp10 half_exp2 half_log half_log10 half_log2 half_powr half_recip
/// Covers: half_rsqrt half_sin half_sqrt half_tan
fn half_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(half_function, unnamed_params = reduced("half_").flat_map(Operation::split_at_specials));

/// OpenCL C, Math Functions: a `native_` function exists and gives a result in every component. The
/// implementation defines its range and accuracy, so the value is not compared.
///
/// Table: REDUCED
/// Spec: OpenCL C, Math Functions
/// Covers: native_cos native_divide native_exp native_exp10 native_exp2 native_log native_log10 native_log2 native_powr
/// Covers: native_recip native_rsqrt native_sin native_sqrt native_tan
fn native_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(native_function, unnamed_params = reduced("native_"));
