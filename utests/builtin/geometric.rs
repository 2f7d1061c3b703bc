//! Geometric functions.
//!
//! Table: functions_of
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Geometric Functions
//! Spec: OpenCL C, Relative Error as ULPs

use super::engine::{Call, Format, Lanes, Operation, Row, Slot, Wanted, Widths, values};
use cl_utest::rand::{Rng, RngExt};
use cl_utest::{Outcome, Test, Type, Want, make_utest};

/// The error allowed at a vector width: for half, float and double, so many ULPs and so many more a component.
type Bound = [(f64, f64); 3];

/// A result with its largest error.
type Reference = fn(&Call) -> Wanted;

fn function(name: &str, element: Type, operands: usize, reference: Reference) -> Operation {
    let model = move |call: &Call| {
        let format = call.format();
        let has_subnormal = || (0..operands).flat_map(|k| call.vector(k)).any(|value| format.is_subnormal(value));
        match () {
            () if format.embedded && element != Type::Double => format.any_value(),
            () if format.flushes && has_subnormal() => Want::Undefined,
            () => reference(call),
        }
    };
    Operation::new(name, &[element; 2][..operands], model)
        .widths(Widths::only(&[2, 3, 4]))
        .result_lanes(Lanes::SCALAR)
        .only_draw(move |rng, slot| with_zeros(rng, slot, element))
}

/// Components whose squares and their sum are normal numbers.
fn moderate(rng: &mut dyn Rng, slot: Slot, element: Type) -> Row {
    let scale = libm::ldexp(1.0, slot.item as i32 % 5);
    let component = |()| rng.random_range(0.125..2.0) * if rng.random() { scale } else { -scale };
    [(); 3].map(component).map(|value| Format::ieee(element).bits(value))
}

/// As [`moderate`], with some components and some whole vectors zero.
fn with_zeros(rng: &mut dyn Rng, slot: Slot, element: Type) -> Row {
    let row = moderate(rng, slot, element);
    row.map(|bits| if slot.item.is_multiple_of(16) || slot.item % 16 < 4 && rng.random() { 0 } else { bits })
}

/// Components whose squares overflow or underflow, though the length does not.
fn extreme(rng: &mut dyn Rng, slot: Slot, element: Type) -> Row {
    let format = Format::ieee(element);
    let (large, small) = (format.max().sqrt(), format.min_normal().sqrt());
    let scale = [format.max() / 8.0, large * 4.0, small / 8.0, format.min_normal() * 32.0][slot.item % 4];
    [(); 3].map(|()| values::up_to(rng, element, scale))
}

fn within(call: &Call, reference: f64, bound: Bound) -> Wanted {
    let (base, each) = call.format().pick(bound);
    call.format().within(reference, base + each * call.width as f64)
}

/// The bounds for double are twice what the arithmetic needs, to leave room for a reference such as this.
fn length(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |length, &component| fpmath::hypot(length, component))
}

fn distance(call: &Call, bound: Bound) -> Wanted {
    let difference: Vec<f64> = call.vector(0).iter().zip(call.vector(1)).map(|(a, b)| a - b).collect();
    let format = call.format();
    if format.flushes && difference.iter().any(|&value| format.is_subnormal(value)) {
        return Want::Undefined;
    }
    within(call, length(&difference), bound)
}

fn normalize(call: &Call, bound: Bound) -> Wanted {
    let mut vector = call.vector(0);
    if vector.iter().any(|value| value.is_nan()) {
        return call.format().rounded(f64::NAN);
    }
    if vector.iter().all(|&value| value == 0.0) {
        return call.format().rounded(vector[call.lane]);
    }
    if vector.iter().any(|value| value.is_infinite()) {
        vector.iter_mut().for_each(|value| *value = if value.is_infinite() { value.signum() } else { 0.0 });
    }
    within(call, vector[call.lane] / length(&vector), bound)
}

/// The absolute error of `operations` steps on products. The table for double also says `FLT_EPSILON`.
fn near_products(call: &Call, reference: f64, operations: usize) -> Wanted {
    let largest = [0, 1].into_iter().flat_map(|k| call.vector(k)).fold(0.0, |most, value| value.abs().max(most));
    let epsilon = call.format().epsilon().max(f32::EPSILON.into());
    call.format().near(reference, largest * largest * operations as f64 * epsilon)
}

fn dot(call: &Call) -> Wanted {
    near_products(call, call.vector(0).iter().zip(call.vector(1)).map(|(a, b)| a * b).sum(), 2 * call.width - 1)
}

fn cross(call: &Call) -> Wanted {
    if call.lane == 3 {
        return Want::equal(0);
    }
    let a = call.vector(0);
    let b = call.vector(1);
    let next = (call.lane + 1) % 3;
    let last = (call.lane + 2) % 3;
    near_products(call, a[next] * b[last] - a[last] * b[next], 3)
}

fn functions_of(element: Type) -> Vec<Operation> {
    let giving_vectors =
        |name, operands, reference| function(name, element, operands, reference).result_lanes(Lanes::Whole);
    let unit = giving_vectors("normalize", 1, |call| normalize(call, [(1.0, 1.0), (2.0, 1.0), (4.5, 1.0)]));
    let specials = unit.clone().variant("special").only_draw(move |rng, _| {
        let choices = [0.0, -0.0, 0.0, 3.0, -0.5, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        [element.bits_of(choices[rng.random_range(0..choices.len())]); 3]
    });
    let mut table = vec![function("dot", element, 2, dot), specials];
    for operation in [
        function("length", element, 1, |call| {
            within(call, length(&call.vector(0)), [(0.25, 0.5), (2.75, 0.5), (5.5, 1.0)])
        }),
        function("distance", element, 2, |call| distance(call, [(0.0, 2.0), (2.5, 2.0), (5.5, 2.0)])),
        unit.only_draw(move |rng, slot| moderate(rng, slot, element)),
    ] {
        let extremes = operation.clone().variant("extreme").only_draw(move |rng, slot| extreme(rng, slot, element));
        table.extend([operation, extremes]);
    }
    if element == Type::Float {
        table.extend([
            function("fast_length", element, 1, |call| within(call, length(&call.vector(0)), [(8191.5, 1.0); 3])),
            function("fast_distance", element, 2, |call| distance(call, [(8191.5, 2.0); 3])),
            giving_vectors("fast_normalize", 1, |call| normalize(call, [(8192.0, 1.0); 3])),
        ]);
    }
    // The scalar forms are degenerate, and drivers write them apart.
    let scalars: Vec<Operation> =
        table.iter().map(|form| form.clone().widths(Widths::SCALAR).variant("scalar")).collect();
    table.extend(scalars);
    table.push(giving_vectors("cross", 2, cross).widths(Widths::only(&[3, 4])));
    table
}

/// OpenCL C, Geometric Functions: each is within its bound in Relative Error as ULPs. By Edge Case Behavior,
/// `length`, `distance` and `normalize` neither overflow nor underflow on the way (`extreme`), and `normalize`
/// has set results for zeros, infinities and NaN (`special`).
fn geometric_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(geometric_function, unnamed_params = Type::FLOATS.into_iter().flat_map(functions_of));
