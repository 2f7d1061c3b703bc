//! Relational, equality, logical and selection operators.
//!
//! Table: RELATIONS
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Operators

use crate::builtin::engine::{Call, Operation, signed, truth};
use crate::builtin::relational::selected;
use cl_utest::{Need, Outcome, Test, Type, Want, make_utest};
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// Gets the order of the operands, which a NaN lacks, and whether each is true.
type Relation = fn(Option<Ordering>, [bool; 2]) -> bool;

const RELATIONS: [(&str, &str, Relation); 9] = [
    ("less", "x < y", |order, _| order == Some(Less)),
    ("greater", "x > y", |order, _| order == Some(Greater)),
    ("less_equal", "x <= y", |order, _| order.is_some_and(Ordering::is_le)),
    ("greater_equal", "x >= y", |order, _| order.is_some_and(Ordering::is_ge)),
    ("equal", "x == y", |order, _| order == Some(Equal)),
    ("not_equal", "x != y", |order, _| order != Some(Equal)),
    ("and", "x && y", |_, [x, y]| x && y),
    ("or", "x || y", |_, [x, y]| x || y),
    ("not", "!x", |_, [x, _]| !x),
];

fn operators_of(element: Type) -> Vec<Operation> {
    let mut table = Vec::new();
    for (name, expression, holds) in RELATIONS {
        let model = move |call: &Call| {
            if !element.is_float() {
                let [x, y, _] = call.integers();
                return truth(call, holds(x.partial_cmp(&y), [x != 0, y != 0]));
            }
            call.reals(|[x, y, _]| match x.partial_cmp(&y) {
                None if !call.format().has_inf_nan => Want::Undefined,
                order => truth(call, holds(order, [x != 0.0, y != 0.0])),
            })
        };
        let operands = if name == "not" { 1 } else { 2 };
        let operation = Operation::new(name, &[element; 2][..operands], model).spelled(expression).returns_truth();
        if name == "less" {
            table.push(operation.with_scalars(&[1]));
        }
        // Compilers for OpenCL C 1.1 take the logical operators to be for integers only.
        let is_newer = element.is_float() && matches!(name, "and" | "or" | "not");
        table.push(if is_newer { operation.needs(Need::Language(1, 2)) } else { operation });
    }
    table.push(Operation::new("ternary", &[element, element, signed(element)], selected).spelled("z ? y : x"));
    table
}

/// OpenCL C, Operators: a true relation is 1 for scalars and -1 for vectors, and NaN is unordered but true.
/// With a vector condition, `?:` looks at the top bit of each component.
fn logical_operator(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(logical_operator, family = "compiler", params = Type::ALL.into_iter().flat_map(operators_of));
