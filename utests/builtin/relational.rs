//! Relational functions, `select` and `bitselect`.
//!
//! Table: RELATIONS
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Relational Functions

use super::engine::{Call, Format, Lanes, Operation, Wanted, Widths, integer, signed, truth, unsigned, values};
use cl_utest::{Outcome, Test, Type, Want, make_utest};

type Relation = fn(Format, f64, f64) -> bool;

const RELATIONS: [(&str, usize, Relation); 14] = [
    ("isequal", 2, |_, x, y| x == y),
    ("isnotequal", 2, |_, x, y| x != y),
    ("isgreater", 2, |_, x, y| x > y),
    ("isgreaterequal", 2, |_, x, y| x >= y),
    ("isless", 2, |_, x, y| x < y),
    ("islessequal", 2, |_, x, y| x <= y),
    ("islessgreater", 2, |_, x, y| x.partial_cmp(&y).is_some_and(|order| order.is_ne())),
    ("isordered", 2, |_, x, y| x.partial_cmp(&y).is_some()),
    ("isunordered", 2, |_, x, y| x.partial_cmp(&y).is_none()),
    ("isfinite", 1, |_, x, _| x.is_finite()),
    ("isinf", 1, |_, x, _| x.is_infinite()),
    ("isnan", 1, |_, x, _| x.is_nan()),
    ("isnormal", 1, |format, x, _| x.is_finite() && x.abs() >= format.min_normal()),
    ("signbit", 1, |_, x, _| x.is_sign_negative()),
];

fn top_bit(element: Type) -> u64 {
    1 << (element.width() - 1)
}

/// The result of `select(x, y, z)`: a scalar condition is any value but zero, a vector's is its top bit.
pub fn selected(call: &Call) -> Wanted {
    let tested = if call.width == 1 { u64::MAX } else { top_bit(call.types[2]) };
    Want::Exactly(call.bits(usize::from(call.bits(2) & tested != 0)))
}

/// Vectors in which no lane decides the result, and ones in which each lane does in turn.
fn any_or_all(name: &str, element: Type, deciding: bool) -> Operation {
    let top = top_bit(element);
    let decides = move |bits: &u64| (bits & top != 0) == deciding;
    Operation::new(name, &[element], move |call| integer((call.operands[0].iter().any(decides) == deciding).into()))
        .returns(Type::Int)
        .result_lanes(Lanes::SCALAR)
        .widths(Widths::only(&[1, 2, 3, 4, 8, 16]))
        .only_draw(move |rng, slot| {
            let (turn, bits) = (slot.item % (slot.width + 2), values::any(rng, element));
            let is_set = (turn == slot.lane) == deciding;
            [if turn > slot.width { bits } else { bits & !top | if is_set { top } else { 0 } }; 3]
        })
}

fn functions_of(element: Type) -> Vec<Operation> {
    let bitselect = |call: &Call| Want::Exactly(call.bits(0) & !call.bits(2) | call.bits(1) & call.bits(2));
    let mut table = vec![Operation::new("bitselect", &[element; 3], bitselect)];
    for condition in [signed(element), unsigned(element)] {
        table.push(Operation::new("select", &[element, element, condition], selected).variant(condition));
    }
    if element.is_float() {
        table.extend(RELATIONS.map(|(name, operands, holds)| {
            let model = move |call: &Call| call.reals(|[x, y, _]| truth(call, holds(call.format(), x, y)));
            Operation::new(name, &[element; 2][..operands], model).returns_truth().widths(Widths::ALWAYS_3)
        }));
    } else if element.is_signed() {
        table.extend([any_or_all("any", element, true), any_or_all("all", element, false)]);
    }
    table
}

/// OpenCL C, Relational Functions: true is 1 for scalars and -1 for vectors, and NaN is unordered. `any`,
/// `all` and the vector forms of `select` look at the top bit alone.
fn relational_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(relational_function, unnamed_params = Type::ALL.into_iter().flat_map(functions_of));
