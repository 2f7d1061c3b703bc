//! Arithmetic operators on half, float and double.
//!
//! Table: BINARY
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Arithmetic Operators
//! Spec: OpenCL C, Relative Error as ULPs

use super::assigning;
use crate::builtin::engine::{Call, Format, Operation, Wanted, values};
use crate::support::address_space::AddressSpace;
use cl_utest::{Outcome, Test, Type, Want, make_utest};

type Reference = fn(Format, f64, f64) -> f64;

const BINARY: [(&str, &str, Reference); 4] = [
    ("add", "+", |format, x, y| format.fused(x, 1.0, y)),
    ("subtract", "-", |format, x, y| format.fused(x, 1.0, -y)),
    ("multiply", "*", |_, x, y| x * y),
    ("divide", "/", |_, x, y| x / y),
];

fn allowed(call: &Call, divides: bool, reference: Reference) -> Wanted {
    let format = call.format();
    call.reals(|[x, y, _]| {
        let exact = reference(format, x, y);
        let is_ordinary = [x, y, exact].iter().all(|value| value.abs() <= format.max());
        match format.element {
            _ if !format.has_inf_nan && !is_ordinary => Want::Undefined,
            Type::Half | Type::Float if divides && x != 0.0 && y.is_finite() => {
                format.within(exact, format.pick([1.0, if format.embedded { 3.0 } else { 2.5 }, 0.0]))
            }
            // The embedded profile may give +0 for any zero.
            Type::Float if format.embedded && format.round(exact, format.rounding) == 0.0 => Want::equal(0),
            _ => format.rounded(exact),
        }
    })
}

fn operators_of(element: Type) -> Vec<Operation> {
    let unary = |name, expression, reference: Reference| {
        Operation::new(name, &[element], move |call| allowed(call, false, reference)).spelled(expression)
    };
    let mut table = vec![unary("plus", "+x", |_, x, _| x), unary("negate", "-x", |_, x, _| -x)];
    for (name, symbol, reference) in BINARY {
        let model = move |call: &Call| allowed(call, name == "divide", reference);
        let operation = Operation::new(name, &[element; 2], model)
            .spelled(format!("x {symbol} y"))
            .also_draw(move |rng| [(); 3].map(|()| values::up_to(rng, element, 4.0)));
        table.extend([
            operation.with_scalars(&[usize::from(matches!(name, "add" | "divide"))]),
            assigning(operation.clone(), symbol).stores(element, AddressSpace::Private, model),
            operation,
        ]);
    }
    table
}

/// OpenCL C, Relative Error as ULPs: sums, differences and products are correctly rounded. So are quotients
/// of doubles; those of floats are within 2.5 ULPs (3 in the embedded profile), and of halves within 1.
fn float_operator(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(float_operator, family = "compiler", params = Type::FLOATS.into_iter().flat_map(operators_of));
