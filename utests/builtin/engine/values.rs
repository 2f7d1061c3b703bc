//! Boundary and random values of each type, as bit patterns.

use super::{Format, limits};
use cl_utest::Type;
use cl_utest::rand::{Rng, RngExt};
use std::f64::consts::{FRAC_PI_2, LN_2, LOG10_2, PI};

/// Where operations tend to go wrong. The more operands, the shorter the list, as all combinations are tried.
pub fn edges(element: Type, operands: usize) -> Vec<u64> {
    let mut edges = element.boundaries();
    if !element.is_float() {
        match operands {
            1 => edges.extend(around_powers_of_two(element)),
            2 => edges.extend([3, u64::from(element.width()) - 1, element.width().into(), element.width() as u64 + 1]),
            _ => edges.truncate(9),
        }
        return edges;
    }
    let format = Format::ieee(element);
    let integral = 1.0 / format.epsilon();
    match operands {
        1 => {
            let overflow = format.max_exponent() + 1;
            let underflow = format.max_exponent() + format.precision() - 2;
            let exponents = [overflow, overflow - 2, underflow, underflow + 1].map(f64::from);
            let limits = exponents.into_iter().flat_map(|exponent| [exponent, exponent * LN_2, exponent * LOG10_2]);
            let small = [0.25, 0.5, 0.75, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 10.0, FRAC_PI_2, PI, 2.0 * PI, 100.0 * PI];
            let large = [integral / 2.0, integral - 1.0, integral, integral * 2.0, 2_f64.powi(31), 2_f64.powi(63)];
            edges.extend(with_neighbours(element, limits.chain(small).chain(large)));
        }
        2 => edges.extend(both_signs(element, [0.5, 2.0, 3.0, 2.5, integral + 1.0])),
        _ => {
            edges = both_signs(element, [0.0, format.ulp(0.0), 1.0, format.max(), f64::INFINITY]).collect();
            edges.push(format.bits(f64::NAN));
        }
    }
    edges
}

fn around_powers_of_two(element: Type) -> impl Iterator<Item = u64> {
    let around = |power: u64| [power - 1, power, power + 1, !power, power.wrapping_neg()];
    (0..element.width()).flat_map(move |bit| around(1 << bit)).map(move |bits| bits & element.mask())
}

fn both_signs(element: Type, values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = u64> {
    values.into_iter().flat_map(|value| [value, -value]).map(move |value| Format::ieee(element).bits(value))
}

/// Each value that the floating-point type can hold, with either sign and the values next to it.
pub fn with_neighbours(element: Type, values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = u64> {
    both_signs(element, values)
        .filter(move |&bits| element.real(bits).is_finite() && element.real(bits) != 0.0)
        .flat_map(|bits| [bits - 1, bits, bits + 1])
}

/// A value of any magnitude. NaNs are quiet, since devices need not support signalling ones.
pub fn any(rng: &mut dyn Rng, element: Type) -> u64 {
    let bits = rng.next_u64() & element.mask();
    if !element.is_float() {
        let shift = if rng.random() { 0 } else { rng.random_range(0..element.width()) };
        return (element.integer(bits) >> shift) as u64 & element.mask();
    }
    let format = Format::ieee(element);
    let unit = rng.random_range(-1.0..1.0);
    format.bits(match rng.random_range(0..8) {
        0 | 1 if element.real(bits).is_nan() => f64::NAN,
        0 | 1 => element.real(bits),
        2 => unit,
        3 => 1.0_f64.copysign(element.real(bits)) + libm::ldexp(unit, -rng.random_range(0..format.precision())),
        4 => libm::ldexp(unit, rng.random_range(1..=format.precision())).round() / 2.0,
        5 => libm::ldexp(unit, -rng.random_range(0..format.precision())),
        _ => libm::ldexp(unit, rng.random_range(1..=format.max_exponent().ilog2() as i32 + 1)),
    })
}

/// A value of a floating-point type in `-bound..bound`.
pub fn up_to(rng: &mut dyn Rng, element: Type, bound: f64) -> u64 {
    Format::ieee(element).bits(rng.random_range(-1.0..1.0) * bound)
}

/// A value of `source` on or next to a value of `target`, or the midpoint of two: where rounding modes differ.
pub fn near_tie(rng: &mut dyn Rng, source: Type, target: Type) -> u64 {
    let half_steps = rng.random_range(0..2);
    let bits = if source.is_float() {
        let value = target.real(any(rng, target));
        let step = if target.is_float() && value.is_finite() { Format::ieee(target).ulp(value) } else { 1.0 };
        Format::ieee(source).bits(value + step / 2.0 * f64::from(half_steps))
    } else if target.is_float() {
        let value = source.integer(any(rng, source));
        let step = (Format::ieee(target).ulp(value as f64) as i128).max(1);
        (value / step * step + step / 2 * i128::from(half_steps)) as u64
    } else {
        rng.random_range(limits(target)) as u64
    };
    let moved = bits.wrapping_add_signed(rng.random_range(-1..=1)) & source.mask();
    if source.real(moved).is_nan() { bits } else { moved }
}
