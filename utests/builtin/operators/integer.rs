//! Arithmetic, bitwise and shift operators on integers.
//!
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Operators

use super::assigning;
use crate::builtin::engine::{Call, Lanes, Operation, Widths, integer, limits, values};
use crate::support::address_space::AddressSpace;
use cl_utest::rand::RngExt;
use cl_utest::{Outcome, Test, Type, Vector, Want, make_utest};

/// The mathematical result in a type, or none where C leaves it undefined.
type Reference = fn(Type, i128, i128) -> Option<i128>;

const DIVIDE: Reference = |_, x, y| x.checked_div(y);
const REMAINDER: Reference = |element, x, y| x.checked_div(y).filter(|q| limits(element).contains(q)).map(|_| x % y);
const SHIFT_LEFT: Reference = |element, x, y| Some(element.integer((x << shift_count(element, y)) as u64));
const SHIFT_RIGHT: Reference = |element, x, y| Some(x >> shift_count(element, y));

const BINARY: [(&str, &str, Reference); 10] = [
    ("add", "+", |_, x, y| Some(x + y)),
    ("subtract", "-", |_, x, y| Some(x - y)),
    ("multiply", "*", |_, x, y| Some(x.wrapping_mul(y))),
    ("divide", "/", DIVIDE),
    ("remainder", "%", REMAINDER),
    ("bit_and", "&", |_, x, y| Some(x & y)),
    ("bit_or", "|", |_, x, y| Some(x | y)),
    ("bit_xor", "^", |_, x, y| Some(x ^ y)),
    ("shift_left", "<<", SHIFT_LEFT),
    ("shift_right", ">>", SHIFT_RIGHT),
];

const UNARY: [(&str, &str, Reference); 3] =
    [("plus", "+x", |_, x, _| Some(x)), ("negate", "-x", |_, x, _| Some(-x)), ("bit_not", "~x", |_, x, _| Some(!x))];

fn shift_count(element: Type, count: i128) -> i128 {
    count.rem_euclid(element.width().into())
}

/// The type that an operator works in: narrow scalars become `int`, and vectors stay as they are.
fn promoted(element: Type, width: usize) -> Type {
    if width == 1 && element.size() < 4 { Type::Int } else { element }
}

fn fits(element: Type, value: i128) -> bool {
    !element.is_signed() || limits(element).contains(&value)
}

/// An operator on the rows where it neither divides by zero nor overflows a signed type.
fn operator(
    name: &str,
    types: &[Type],
    reference: impl Fn(Type, i128, i128) -> Option<i128> + Copy + 'static,
) -> Operation {
    let (element, second) = (types[0], types[types.len() - 1]);
    let model = move |call: &Call| {
        let [x, y, _] = call.integers();
        reference(promoted(element, call.width), x, y).map_or(Want::Undefined, integer)
    };
    Operation::new(name, types, model).returns_by_form(promoted(element, 1), element).only_where(
        move |[x, y, _], width| {
            let worked_in = promoted(element, width);
            reference(worked_in, element.integer(x), second.integer(y)).is_some_and(|value| fits(worked_in, value))
        },
    )
}

/// An operator that leaves its result in `*p`, on the rows where that needs no conversion to a signed type.
fn updating(
    operation: Operation,
    element: Type,
    reference: impl Fn(Type, i128, i128) -> Option<i128> + Copy + 'static,
) -> Operation {
    let result = move |x, y, width| reference(promoted(element, width), element.integer(x), element.integer(y));
    let stored = move |call: &Call| {
        result(call.bits(0), call.bits(call.types.len() - 1), call.width).map_or(Want::Undefined, integer)
    };
    operation
        .returns(element)
        .stores(element, AddressSpace::Private, stored)
        .only_where(move |[x, y, _], width| result(x, y, width).is_some_and(|value| fits(element, value)))
}

fn operators_of(element: Type) -> Vec<Operation> {
    let mut table = Vec::new();
    for (name, symbol, reference) in BINARY {
        let mut operation = operator(name, &[element; 2], reference).spelled(format!("x {symbol} y"));
        if matches!(name, "divide" | "remainder") {
            operation = operation.also_draw(move |rng| {
                // A dividend next to a multiple of the divisor, where an estimated quotient is off by one.
                let [x, y] = [rng.next_u64(), values::any(rng, element)].map(|bits| element.integer(bits));
                [x - x.checked_rem(y).unwrap_or(0) + rng.random_range(-1..=1), y, 0].map(|v| v as u64 & element.mask())
            });
        }
        match name {
            "subtract" => table.push(operation.with_scalars(&[0])),
            "divide" | "shift_left" | "shift_right" => table.push(operation.with_scalars(&[1])),
            _ => {}
        }
        table.extend([updating(assigning(operation.clone(), symbol), element, reference), operation]);
    }
    table.extend(UNARY.map(|(name, expression, reference)| operator(name, &[element], reference).spelled(expression)));
    for (name, symbol, step) in [("increment", "++", 1), ("decrement", "--", -1)] {
        for (order, expression, seen) in [("pre", format!("{symbol}*p"), step), ("post", format!("(*p){symbol}"), 0)] {
            let operation = operator(&format!("{order}_{name}"), &[element], move |_, x, _| Some(x + seen));
            table.push(updating(operation.spelled(format!("(*p = x, {expression})")), element, move |_, x, _| {
                Some(x + step)
            }));
        }
    }
    table
}

/// OpenCL C, Operators: integer arithmetic is exact, or modular in unsigned types; division rounds towards zero;
/// shifts take their count modulo the width. Narrow scalars are promoted to `int`, and vectors are not.
///
/// Table: BINARY
fn integer_operator(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(integer_operator, family = "compiler", params = Type::INTEGERS.into_iter().flat_map(operators_of));

/// Compilers turn these into multiplications and shifts, and split the 64-bit ones into halves.
fn by_constants(element: Type) -> Vec<Operation> {
    let width = i128::from(element.width());
    let large = *limits(element).end() / 3 + 2;
    let divisors = [7, 16, large, if element.is_signed() { -10 } else { *limits(element).end() - 4 }];
    let counts = [1, width / 2, width / 2 + 1, width - 1];
    let mut table = Vec::new();
    for (name, symbol, reference, constants) in [
        ("divide", "/", DIVIDE, divisors),
        ("remainder", "%", REMAINDER, divisors),
        ("shift_left", "<<", SHIFT_LEFT, counts),
        ("shift_right", ">>", SHIFT_RIGHT, counts),
    ] {
        // The second operand picks the constant.
        let choice = |index: usize| {
            let suffix = if element.is_signed() { "" } else { "u" };
            format!("x {symbol} ({element})({}{suffix})", constants[index])
        };
        let picked = move |worked_in, x, y: i128| reference(worked_in, x, constants[y as usize % 4]);
        table.push(
            operator(name, &[element, Type::Uchar], picked)
                .spelled(format!(
                    "y & 2 ? (y & 1 ? {} : {}) : (y & 1 ? {} : {})",
                    choice(3),
                    choice(2),
                    choice(1),
                    choice(0)
                ))
                .operand_lanes(&[1], Lanes::SCALAR)
                .edges(1, || vec![0, 1, 2, 3]),
        );
    }
    table
}

/// OpenCL C, Operators: division, remainder and shifts by a constant give what they give for a variable.
///
/// Table: by_constants
fn constant_operand(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(constant_operand, family = "compiler", params = Type::INTEGERS.into_iter().flat_map(by_constants));

fn by_zero(element: Type) -> Operation {
    let model = move |call: &Call| {
        let [x, y, _] = call.integers();
        x.checked_div(y).filter(|&value| fits(element, value)).map_or(Want::Undefined, integer)
    };
    Operation::new("divide", &[element; 2], model).spelled("x / y").widths(Widths::SCALAR).own_kernel()
}

/// OpenCL C, Arithmetic Operators: a division by zero, or one that overflows, raises no exception. Its value is
/// unspecified, and the other work-items get theirs.
///
/// Spec: OpenCL C, Arithmetic Operators
fn unspecified_quotient(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(
    unspecified_quotient,
    family = "compiler",
    params = [Type::Int, Type::Uint, Type::Long, Type::Ulong].map(by_zero)
);

/// The type that C99's usual arithmetic conversions give two scalars.
fn common_type(a: Type, b: Type) -> Type {
    // The types are listed by size, and the unsigned one of a size comes last.
    promoted(a, 1).max(promoted(b, 1))
}

fn mixed_pairs() -> Vec<Operation> {
    use Type::*;
    let mut table = Vec::new();
    for (a, b) in [(Char, Uchar), (Short, Uint), (Int, Uint), (Int, Long), (Uint, Long), (Int, Ulong), (Long, Ulong)] {
        let common = common_type(a, b);
        let converted = move |value: i128| common.integer(value as u64);
        let less = operator("less", &[a, b], move |_, x, y| Some((converted(x) < converted(y)).into()));
        let divide = operator("divide", &[a, b], move |_, x, y| converted(x).checked_div(converted(y)));
        let forms = [less.spelled("x < y").returns(Int), divide.spelled("x / y").returns(common)];
        table.extend(forms.map(|form| form.variant(b).widths(Widths::SCALAR)));
    }
    table
}

/// OpenCL C, Usual Arithmetic Conversions: scalars of different types meet in the type that C99 gives them.
///
/// Table: mixed_pairs
/// Spec: OpenCL C, Usual Arithmetic Conversions
fn mixed_operands(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(mixed_operands, family = "compiler", params = mixed_pairs());

fn size_of(element: Type) -> Operation {
    Operation::new("operand", &[element], move |call| integer(Vector::new(element, call.width).size() as i128))
        .spelled("sizeof x")
        .returns(Type::Uint)
        .result_lanes(Lanes::SCALAR)
        .widths(Widths::ALWAYS_3)
}

/// OpenCL C, Sizeof Operator: a vector is as large as its components, and a 3-vector as four of them.
///
/// Spec: OpenCL C, Sizeof Operator
fn sizeof(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(sizeof, family = "compiler", params = Type::ALL.map(size_of));
