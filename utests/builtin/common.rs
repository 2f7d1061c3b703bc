//! Common functions.
//!
//! Table: functions_of
//! Kernel: builtin/expression.cl evaluate
//! Spec: OpenCL C, Common Functions
//! Spec: OpenCL C, Relative Error as ULPs

use super::engine::{Format, Operation, Wanted, Widths, values};
use cl_utest::rand::RngExt;
use cl_utest::{Outcome, Test, Type, Want, make_utest};

/// 180 / pi and pi / 180, each as the sum of two doubles.
const DEGREES: [f64; 2] = [57.29577951308232, -1.9878495670576283e-15];
const RADIANS: [f64; 2] = [0.017453292519943295, 2.9486522708701687e-19];

fn function(name: &str, element: Type, operands: usize, rule: fn(Format, [f64; 3]) -> Wanted) -> Operation {
    Operation::new(name, &[element; 3][..operands], move |call| call.reals(|reals| rule(call.format(), reals)))
        .widths(Widths::ALWAYS_3)
}

fn scaled(format: Format, x: f64, [high, low]: [f64; 2]) -> Wanted {
    format.within(if x.is_finite() { libm::fma(x, high, x * low) } else { x }, 2.0)
}

/// The result of a choice between operands, where zeros of either sign compare equal.
pub fn chosen(format: Format, value: f64) -> Wanted {
    if value == 0.0 { Want::equal(0) } else { format.rounded(value) }
}

/// Only float in the full profile has a bound. Elsewhere the defining formula is held to operands for which
/// each of its steps is exact, with room for an inexact division.
fn blended(format: Format, value: f64, bound: f64, is_exact: bool) -> Wanted {
    match format.element {
        Type::Float if !format.embedded => format.near(value, bound),
        _ if is_exact => format.near(value, 16.0 * format.epsilon()),
        _ => Want::Undefined,
    }
}

fn is_eighths(value: f64) -> bool {
    (value * 8.0).fract() == 0.0
}

fn mix(element: Type) -> Operation {
    function("mix", element, 3, |format, [x, y, a]| {
        blended(format, x + (y - x) * a, 1e-3, [x, y, a].into_iter().all(is_eighths))
    })
    .only_draw(move |rng, slot| {
        let [x, y, a] = [rng.random_range(-4.0..4.0), rng.random_range(-4.0..4.0), rng.random_range(0.0..1.0)];
        let coarse = |value: f64| if slot.item % 2 == 0 { (value * 8.0).round() / 8.0 } else { value };
        [x, y, a].map(|value| Format::ieee(element).bits(coarse(value)))
    })
}

fn smoothstep(element: Type) -> Operation {
    function("smoothstep", element, 3, |format, [low, high, x]| {
        let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
        blended(format, t * t * (3.0 - 2.0 * t), 1e-5, [low, high, x, t].into_iter().all(is_eighths))
    })
    .only_draw(move |rng, slot| {
        let [low, span, t]: [f64; 3] = if slot.item % 2 == 0 {
            let eighths = f64::from(rng.random_range(-2..=10));
            [rng.random_range(-4..4).into(), (1 << rng.random_range(0..3)).into(), eighths / 8.0]
        } else {
            [rng.random_range(-4.0..4.0), rng.random_range(0.5..8.0), rng.random_range(-0.25..1.25)]
        };
        [low, low + span, low + span * t].map(|value| Format::ieee(element).bits(value))
    })
}

fn functions_of(element: Type) -> Vec<Operation> {
    let finite = move |row: [u64; 3], _| row.iter().all(|&bits| element.real(bits).is_finite());
    let [step, step_at_nan] =
        function("step", element, 2, |format, [edge, x, _]| format.rounded(if x < edge { 0.0 } else { 1.0 }))
            .also_draw(move |rng| [values::any(rng, element); 3])
            .split(move |row| row.iter().any(|&bits| element.real(bits).is_nan()));
    let overloaded: [(Operation, &[usize]); 6] = [
        (function("min", element, 2, |format, [x, y, _]| chosen(format, x.min(y))).only_where(finite), &[1]),
        (function("max", element, 2, |format, [x, y, _]| chosen(format, x.max(y))).only_where(finite), &[1]),
        (
            function("clamp", element, 3, |format, [x, low, high]| chosen(format, x.max(low).min(high)))
                .only_where(move |[_, low, high], _| element.real(low) <= element.real(high)),
            &[1, 2],
        ),
        (step, &[0]),
        (mix(element), &[2]),
        (smoothstep(element), &[0, 1]),
    ];
    let sign = function("sign", element, 1, |format, [x, ..]| match x {
        _ if x.is_nan() => Want::equal(0),
        0.0 => format.rounded(x),
        _ => format.rounded(x.signum()),
    });
    let mut table = vec![
        step_at_nan,
        function("degrees", element, 1, |format, [x, ..]| scaled(format, x, DEGREES)),
        function("radians", element, 1, |format, [x, ..]| scaled(format, x, RADIANS)),
    ];
    table.extend(sign.split_at_specials());
    table.extend(overloaded.into_iter().flat_map(|(operation, scalars)| [operation.with_scalars(scalars), operation]));
    table
}

/// OpenCL C, Common Functions: each follows its definition, within the bound in Relative Error as ULPs.
fn common_function(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(common_function, unnamed_params = Type::FLOATS.into_iter().flat_map(functions_of));
