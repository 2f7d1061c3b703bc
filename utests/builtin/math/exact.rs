//! Math functions that are exact or correctly rounded.
//!
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Math Functions
//! Spec: OpenCL C, Edge Case Behavior

use super::bounded::counts;
use crate::builtin::common::chosen;
use crate::builtin::engine::{Format, Operation, Rounding, Row, Wanted, Widths, integer, unsigned, values};
use cl_utest::rand::{Rng, RngExt};
use cl_utest::{Need, Outcome, Test, Type, Want, make_utest};
use std::cmp::Ordering;

pub type Rule = fn(Format, [f64; 3]) -> Wanted;

const FUNCTIONS: [(&str, usize, Rule); 19] = [
    ("ceil", 1, |format, [x, ..]| format.rounded(x.ceil())),
    ("floor", 1, |format, [x, ..]| format.rounded(x.floor())),
    ("rint", 1, |format, [x, ..]| format.rounded(x.round_ties_even())),
    ("round", 1, |format, [x, ..]| format.rounded(x.round())),
    ("trunc", 1, |format, [x, ..]| format.rounded(x.trunc())),
    ("fabs", 1, |format, [x, ..]| format.rounded(x.abs())),
    ("logb", 1, logb),
    ("copysign", 2, |format, [x, y, _]| format.rounded(x.copysign(y))),
    ("fdim", 2, |format, [x, y, _]| format.rounded(if x <= y { 0.0 } else { format.fused(x, 1.0, -y) })),
    ("fmax", 2, |format, [x, y, _]| either(format, [x, y], x.max(y))),
    ("fmin", 2, |format, [x, y, _]| either(format, [x, y], x.min(y))),
    ("maxmag", 2, |format, [x, y, _]| either(format, [x, y], by_magnitude(x, y, Ordering::Greater, x.max(y)))),
    ("minmag", 2, |format, [x, y, _]| either(format, [x, y], by_magnitude(x, y, Ordering::Less, x.min(y)))),
    ("fmod", 2, |format, [x, y, _]| format.rounded(libm::fmod(x, y))),
    ("remainder", 2, remainder),
    ("nextafter", 2, nextafter),
    ("fma", 3, |format, [x, y, z]| format.rounded(format.fused(x, y, z))),
    ("mad", 3, mad),
    ("lgamma", 1, lgamma),
];

/// OpenCL C leaves open which of two zeros is the larger, or the next.
fn either(format: Format, operands: [f64; 2], value: f64) -> Wanted {
    if operands == [0.0; 2] { chosen(format, value) } else { format.rounded(value) }
}

/// `x` if its magnitude has this order to that of `y`, `y` if it has the opposite one, and otherwise `tie`.
fn by_magnitude(x: f64, y: f64, order: Ordering, tie: f64) -> f64 {
    match x.abs().partial_cmp(&y.abs()) {
        None | Some(Ordering::Equal) => tie,
        Some(found) if found == order => x,
        Some(_) => y,
    }
}

/// On a device that flushes `y`, the sign of a zero result is left to [`remainder_by_subnormal`].
pub fn remainder(format: Format, [x, y, _]: [f64; 3]) -> Wanted {
    let rest = libm::remainder(x, y);
    if format.flushes && format.is_subnormal(y) { chosen(format, rest) } else { format.rounded(rest) }
}

fn logb(format: Format, [x, ..]: [f64; 3]) -> Wanted {
    match x {
        0.0 => format.rounded(f64::NEG_INFINITY),
        _ if x.is_finite() => chosen(format, libm::ilogb(x).into()),
        _ => format.rounded(x.abs()),
    }
}

/// The implementation chooses `FP_ILOGB0` and `FP_ILOGBNAN`, each from two values.
fn ilogb(_: Format, [x, ..]: [f64; 3]) -> Wanted {
    let one_of = |values: [i32; 2]| Want::AnyOf(values.map(|value| integer(value.into())).into());
    match x {
        0.0 => one_of([i32::MIN, -i32::MAX]),
        _ if x.is_nan() => one_of([i32::MIN, i32::MAX]),
        _ => integer(libm::ilogb(x).into()),
    }
}

fn nextafter(format: Format, [x, y, _]: [f64; 3]) -> Wanted {
    let (next, mode) = match x.partial_cmp(&y) {
        None => return format.rounded(f64::NAN),
        Some(Ordering::Equal) => return either(format, [x, y], y),
        Some(Ordering::Less) => (x.next_up(), Rounding::Up),
        Some(Ordering::Greater) => (x.next_down(), Rounding::Down),
    };
    let want = format.rounded(format.round(next, mode));
    if format.flushes && x == 0.0 {
        Want::AnyOf(vec![want, format.rounded(format.min_normal().copysign(y))])
    } else {
        want
    }
}

/// Only float in the full profile has a rule: fused, or rounded twice.
fn mad(format: Format, [x, y, z]: [f64; 3]) -> Wanted {
    if format.element != Type::Float || format.embedded {
        return format.any_value_like(&[x * y + z, format.round(x * y, format.rounding) + z]);
    }
    let mut products = vec![format.round(x * y, format.rounding)];
    if format.flushes && format.is_subnormal(x * y) {
        products.extend([0.0, -0.0]);
    }
    let sums = products.into_iter().map(|product| format.fused(product, 1.0, z)).chain([format.fused(x, y, z)]);
    Want::AnyOf(sums.map(|sum| format.rounded(sum)).collect())
}

/// There is no bound on its error, which leaves the results that C99 prescribes.
pub fn lgamma(format: Format, [x, ..]: [f64; 3]) -> Wanted {
    match x {
        1.0 | 2.0 => format.rounded(0.0),
        _ if !x.is_finite() => format.rounded(x.abs()),
        _ if x <= 0.0 && x.fract() == 0.0 => format.rounded(f64::INFINITY),
        _ => format.any_value_like(&[libm::lgamma(x)]),
    }
}

pub fn function(name: &str, types: &[Type], rule: Rule) -> Operation {
    Operation::new(name, types, move |call| call.reals(|reals| rule(call.format(), reals)))
}

/// An addend that cancels the product, so that its low half decides the result.
fn cancelling(rng: &mut dyn Rng, element: Type) -> Row {
    let [x, y] = [(); 2].map(|()| values::up_to(rng, element, 16.0));
    [x, y, Format::ieee(element).bits(-element.real(x) * element.real(y))]
}

fn ldexp(element: Type) -> Operation {
    let reach = Format::ieee(element).max_exponent() * 2;
    // Beyond this a half or float has overflowed or vanished, while its reference has not.
    let limit = f64::from(reach * 2);
    let model =
        move |format: Format, [x, n, _]: [f64; 3]| format.rounded(libm::ldexp(x, n.clamp(-limit, limit) as i32));
    Operation::new("ldexp", &[element, Type::Int], move |call| call.reals(|reals| model(call.format(), reals)))
        .edges(1, move || counts(element))
        .also_draw(move |rng| [values::any(rng, element), (rng.random_range(-reach..reach) as u32).into(), 0])
}

fn functions_of(element: Type) -> Vec<Operation> {
    let mut table = Vec::new();
    for (name, operands, rule) in FUNCTIONS {
        let mut operation = function(name, &[element; 3][..operands], rule);
        match name {
            "fmin" | "fmax" => table.push(operation.with_scalars(&[1])),
            "maxmag" | "minmag" => operation = operation.needs(Need::Language(1, 1)),
            "fma" | "mad" => operation = operation.also_draw(move |rng| cancelling(rng, element)),
            _ => {}
        }
        table.extend(operation.split_at_specials());
    }
    table.extend(function("ilogb", &[element], ilogb).returns(Type::Int).split_at_specials());
    table.extend(ldexp(element).split_at_specials());
    table.push(ldexp(element).with_scalars(&[1]));
    let nan = Operation::new("nan", &[unsigned(element)], move |call| call.format_of(element).rounded(f64::NAN));
    table.push(nan.returns(element).widths(Widths::ALWAYS_3));
    table
}

/// OpenCL C, Math Functions and Edge Case Behavior: each result is exact or correctly rounded, with the right
/// sign of zero. The `special` cases have an operand that is zero, infinite or NaN. Only the prescribed results
/// of `lgamma` are compared, and `mad` only for float in the full profile: the rest has no bound.
///
/// Table: FUNCTIONS
fn exact_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(exact_function, unnamed_params = Type::FLOATS.into_iter().flat_map(functions_of));

/// A zero remainder has the sign of `x`, also where `y` is a subnormal that the device may flush.
fn remainder_by_subnormal(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(
    remainder_by_subnormal,
    harm = EdgeValue,
    known_issue = "when an operand is flushed, the zero of undefined sign can be read as that operand alone, or as a \
                   zero result too",
    unnamed_params = [Type::Half, Type::Float].map(|element| {
        function("remainder", &[element; 2], |format, [x, y, _]| format.rounded(libm::remainder(x, y)))
            .only_edges_where(move |[_, y, _]| Format::ieee(element).is_subnormal(element.real(y)))
            .variant("by_subnormal")
    })
);
