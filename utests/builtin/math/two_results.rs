//! Math functions that store a second result through a pointer.
//!
//! Table: FUNCTIONS
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Math Functions
//! Spec: OpenCL C, Edge Case Behavior

use super::bounded::{SINE, allowed};
use super::exact::{Rule, function, lgamma, remainder};
use crate::builtin::engine::{Format, Operation, Wanted, integer};
use crate::support::address_space::AddressSpace;
use crate::support::languages::Languages;
use cl_utest::{Outcome, Test, Type, Want, make_utest};

/// Each with its operands, whether it stores an `int`, and the rules for what it returns and stores.
const FUNCTIONS: [(&str, usize, bool, Rule, Rule); 6] = [
    ("fract", 1, false, fract, |format, [x, ..]| format.rounded(x.floor())),
    ("modf", 1, false, |format, [x, ..]| format.rounded(libm::modf(x).0), |format, [x, ..]| format.rounded(x.trunc())),
    (
        "sincos",
        1,
        false,
        |format, [x, y, _]| allowed("sin", format, [x, y], fpmath::sin(x), SINE),
        |format, [x, y, _]| allowed("cos", format, [x, y], fpmath::cos(x), SINE),
    ),
    (
        "frexp",
        1,
        true,
        |format, [x, ..]| format.rounded(libm::frexp(x).0),
        |_, [x, ..]| integer(libm::frexp(x).1.into()),
    ),
    ("remquo", 2, true, remainder, quotient),
    ("lgamma_r", 1, true, lgamma, sign_of_gamma),
];

fn fract(format: Format, [x, ..]: [f64; 3]) -> Wanted {
    match x {
        _ if x == 0.0 || x.is_infinite() => format.rounded(0.0_f64.copysign(x)),
        _ if x.is_nan() => format.rounded(x),
        _ => format.rounded(format.fused(x, 1.0, -x.floor()).min(1.0 - format.epsilon() / 2.0)),
    }
}

/// The kernel keeps the sign and the low seven bits, since an implementation may give more.
fn quotient(_: Format, [x, y, _]: [f64; 3]) -> Wanted {
    integer((libm::remquo(x, y).1 % 128).into())
}

fn sign_of_gamma(_: Format, [x, ..]: [f64; 3]) -> Wanted {
    match x {
        _ if !x.is_finite() => Want::Undefined,
        _ if is_pole(x) => integer(0),
        _ => integer(if x < 0.0 && x.floor() % 2.0 != 0.0 { -1 } else { 1 }),
    }
}

fn is_pole(x: f64) -> bool {
    x <= 0.0 && x.fract() == 0.0
}

fn functions_of(element: Type, space: AddressSpace) -> Vec<Operation> {
    let mut table = Vec::new();
    for (name, operands, stores_int, returned, stored) in FUNCTIONS {
        let operation = function(name, &[element; 2][..operands], returned)
            .spelled(if name == "remquo" {
                "(x = remquo(x, y, p), *p %= 128, x)".into()
            } else {
                format!("{name}(x, p)")
            })
            .stores(if stores_int { Type::Int } else { element }, space, move |call| {
                call.reals(|reals| stored(call.format(), reals))
            })
            .languages(Languages::reaching(space))
            .variant(space);
        let [ordinary, special] = match name {
            "lgamma_r" => operation.split(move |[x, ..]| is_pole(element.real(x)) || !element.real(x).is_finite()),
            _ => operation.split_at_specials(),
        };
        // The other spaces differ only in where the result goes.
        if space == AddressSpace::Private { table.extend([ordinary, special]) } else { table.push(ordinary) }
    }
    table
}

/// OpenCL C, Math Functions and Edge Case Behavior: both results are right, with the pointer in each address
/// space. The `special` cases have operands that are zero, infinite or NaN, or poles of the gamma function.
fn two_results(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(
    two_results,
    unnamed_params = AddressSpace::WRITABLE
        .into_iter()
        .flat_map(|space| Type::FLOATS.map(|element| functions_of(element, space)))
        .flatten()
);
