//! Miscellaneous vector functions.
//!
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Miscellaneous Vector Functions

use super::engine::{Call, Lanes, Operation, Widths, integer, unsigned, values};
use cl_utest::{Need, Outcome, Test, Type, Vector, Want, make_utest};

/// For each width of the mask, the widths of the sources: its own, and the others in turn.
const WIDTHS: [Widths; 4] = [
    Widths { always: &[2], in_turn: &[4, 8, 16] },
    Widths { always: &[4], in_turn: &[2, 8, 16] },
    Widths { always: &[8], in_turn: &[2, 4, 16] },
    Widths { always: &[16], in_turn: &[2, 4, 8] },
];

fn shuffle(name: &str, element: Type, sources: usize, widths: Widths) -> Operation {
    let mask = Lanes::Fixed(widths.always[0]);
    let mut types = vec![element; sources];
    types.push(unsigned(element));
    let model = move |call: &Call| {
        let index = call.bits(sources) as usize % (sources * call.width);
        Want::Exactly(call.operands[index / call.width][index % call.width])
    };
    Operation::new(name, &types, model)
        .variant(format!("mask{}", widths.always[0]))
        .operand_lanes(&[sources], mask)
        .result_lanes(mask)
        .widths(widths)
        .own_kernel()
        .only_draw(move |rng, _| {
            let mut row = [(); 3].map(|()| values::any(rng, element));
            row[sources] = rng.next_u64() & element.mask();
            row
        })
}

fn functions_of(element: Type) -> Vec<Operation> {
    let step =
        Operation::new("vec_step", &[element], move |call| integer(Vector::new(element, call.width).stride() as i128))
            .returns(Type::Int)
            .result_lanes(Lanes::SCALAR)
            .widths(Widths::ALWAYS_3);
    let shuffles = |widths| [shuffle("shuffle", element, 1, widths), shuffle("shuffle2", element, 2, widths)];
    WIDTHS.into_iter().flat_map(shuffles).chain([step]).collect()
}

/// OpenCL C, Miscellaneous Vector Functions: a shuffle picks components by the low bits of the mask and ignores
/// the rest. `vec_step` counts a 3-vector as 4.
fn vector_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(
    vector_function,
    requires = [Need::Language(1, 1)],
    unnamed_params = Type::ALL.into_iter().flat_map(functions_of)
);
