//! Floating-point formats as a device has them: rounding, ULPs and flushing to zero.

use super::Wanted;
use cl_utest::sys::*;
use cl_utest::{Device, Need, Result, Type, Want};

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}

impl Rounding {
    /// The suffixes of conversions; without one the mode is the default of the target type.
    pub const SUFFIXES: [(&str, Option<Self>); 5] = [
        ("", None),
        ("_rte", Some(Self::NearestEven)),
        ("_rtz", Some(Self::TowardZero)),
        ("_rtp", Some(Self::Up)),
        ("_rtn", Some(Self::Down)),
    ];

    pub fn to_integer(self, value: f64) -> f64 {
        match self {
            Self::NearestEven => value.round_ties_even(),
            Self::TowardZero => value.trunc(),
            Self::Up => value.ceil(),
            Self::Down => value.floor(),
        }
    }

    fn shrinks(self, negative: bool) -> bool {
        self == Self::TowardZero || self == if negative { Self::Up } else { Self::Down }
    }
}

/// One floating-point type on one device.
#[derive(Clone, Copy)]
pub struct Format {
    pub element: Type,
    /// Subnormal operands and results may become zero.
    pub flushes: bool,
    /// The default mode.
    pub rounding: Rounding,
    pub has_inf_nan: bool,
    pub embedded: bool,
}

/// The formats of half, float and double.
pub struct Formats([Format; 3]);

impl Formats {
    pub fn of(device: &Device) -> Result<Self> {
        let mut formats = Type::FLOATS.map(|element| Format { embedded: device.embedded, ..Format::ieee(element) });
        // Double has no optional behaviour.
        for (format, query) in formats.iter_mut().zip([CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_SINGLE_FP_CONFIG]) {
            if device.supports(Need::Type(format.element)) {
                let config: u64 = device.info(query)?;
                format.flushes = config & CL_FP_DENORM == 0;
                format.has_inf_nan = config & CL_FP_INF_NAN != 0;
                if config & CL_FP_ROUND_TO_NEAREST == 0 {
                    format.rounding = Rounding::TowardZero;
                }
            }
        }
        Ok(Self(formats))
    }

    pub fn get(&self, element: Type) -> Option<Format> {
        self.0.into_iter().find(|format| format.element == element)
    }
}

impl Format {
    pub fn ieee(element: Type) -> Self {
        Self { element, flushes: false, rounding: Rounding::NearestEven, has_inf_nan: true, embedded: false }
    }

    /// The entry for this type in a list for half, float and double.
    pub fn pick<V: Copy>(self, by_type: [V; 3]) -> V {
        by_type[self.element.size().ilog2() as usize - 1]
    }

    /// The bits of the significand, with the hidden one.
    pub fn precision(self) -> i32 {
        self.pick([11, 24, 53])
    }

    pub fn max_exponent(self) -> i32 {
        self.pick([15, 127, 1023])
    }

    pub fn epsilon(self) -> f64 {
        self.ulp(1.0)
    }

    pub fn min_normal(self) -> f64 {
        libm::ldexp(1.0, 1 - self.max_exponent())
    }

    pub fn max(self) -> f64 {
        self.pick([65504.0, f32::MAX.into(), f64::MAX])
    }

    pub fn is_subnormal(self, value: f64) -> bool {
        value != 0.0 && value.abs() < self.min_normal()
    }

    /// The distance between values in the binade of a finite `value`.
    pub fn ulp(self, value: f64) -> f64 {
        libm::ldexp(1.0, libm::ilogb(value).max(1 - self.max_exponent()) + 1 - self.precision())
    }

    pub fn round(self, value: f64, mode: Rounding) -> f64 {
        if !value.is_finite() {
            return value;
        }
        let ulp = self.ulp(value);
        let rounded = mode.to_integer(value / ulp) * ulp;
        if rounded.abs() <= self.max() {
            return rounded;
        }
        if mode.shrinks(value < 0.0) { self.max() } else { f64::INFINITY }.copysign(value)
    }

    /// As [`round`](Self::round), for integers that `f64` cannot hold.
    pub fn round_integer(self, value: i128, mode: Rounding) -> f64 {
        let digits = 128 - value.unsigned_abs().leading_zeros() as i32;
        let unit = 1 << (digits - self.precision()).max(0);
        let (below, rest) = (value.div_euclid(unit), value.rem_euclid(unit));
        let up = match mode {
            Rounding::NearestEven => 2 * rest + (below & 1) > unit,
            _ => rest != 0 && mode.shrinks(value < 0) == (value < 0),
        };
        self.round(((below + i128::from(up)) * unit) as f64, mode)
    }

    /// The bits of the nearest value.
    pub fn bits(self, value: f64) -> u64 {
        self.element.bits_of(self.round(value, Rounding::NearestEven))
    }

    /// `a * b + c`, such that rounding it to this format in any mode gives the correctly rounded result.
    pub fn fused(self, a: f64, b: f64, c: f64) -> f64 {
        let sum = libm::fma(a, b, c);
        if self.element == Type::Double || !sum.is_finite() {
            return sum;
        }
        // The product is exact. Knuth's two-sum finds what the sum lost, and an odd last bit records it.
        let (product, c_part) = (a * b, sum - a * b);
        let lost = (product - (sum - c_part)) + (c - c_part);
        match lost {
            _ if lost == 0.0 || sum.to_bits() & 1 == 1 => sum,
            ..0.0 => sum.next_down(),
            _ => sum.next_up(),
        }
    }

    /// `exact`, correctly rounded in the default mode.
    pub fn rounded(self, exact: f64) -> Wanted {
        self.rounded_by(exact, self.rounding)
    }

    pub fn rounded_by(self, exact: f64, mode: Rounding) -> Wanted {
        self.or_zero(Want::Exactly(self.element.bits_of(self.round(exact, mode))), self.is_subnormal(exact))
    }

    /// Within `ulps` of the true result, of which `reference` is the nearest double.
    pub fn within(self, reference: f64, ulps: f64) -> Wanted {
        if !reference.is_finite() {
            return self.rounded(reference);
        }
        let (size, ulp) = (reference.abs(), self.ulp(reference));
        let (least, most) = if self.element == Type::Double {
            // The reference is itself up to half an ULP off, which shows in the finer binade below.
            let reach = (ulps + 0.51).floor() * ulp;
            let finer = self.ulp((size - reach).next_down()) < ulp;
            (size - reach - if finer { ulp / 2.0 } else { 0.0 }, size + reach)
        } else {
            let reach = (ulps + 1e-6) * ulp;
            let overflows = size + reach >= libm::ldexp(2.0, self.max_exponent());
            let most = if overflows { f64::INFINITY } else { self.round(size + reach, Rounding::Down) };
            (self.round(size - reach, Rounding::Up), most)
        };
        if reference < 0.0 { self.between(-most, -least) } else { self.between(least, most) }
    }

    /// Within an absolute `error` of `reference`.
    pub fn near(self, reference: f64, error: f64) -> Wanted {
        self.between(self.round(reference - error, Rounding::Down), self.round(reference + error, Rounding::Up))
    }

    fn between(self, low: f64, high: f64) -> Wanted {
        let range = Want::Between(self.element.bits_of(low), self.element.bits_of(high));
        self.or_zero(range, self.is_subnormal(low) || self.is_subnormal(high))
    }

    fn or_zero(self, want: Wanted, is_subnormal: bool) -> Wanted {
        if self.flushes && is_subnormal { Want::AnyOf(vec![want, Want::equal(0)]) } else { want }
    }

    /// For a result whose accuracy the implementation defines: anything but the poison of an unwritten one.
    pub fn any_value(self) -> Wanted {
        let negative_poison = self.element.poison();
        Want::AnyOf(vec![
            Want::Between(self.bits(f64::NEG_INFINITY), negative_poison + 1),
            Want::Between(negative_poison - 1, self.bits(f64::INFINITY)),
            self.rounded(f64::NAN),
        ])
    }

    /// As [`any_value`](Self::any_value), unless a sensible result is so near the poison that it may be the poison.
    pub fn any_value_like(self, sensible: &[f64]) -> Wanted {
        let poison = self.element.real(self.element.poison());
        let is_near = |value: &f64| (value / poison - 1.0).abs() < 0.01;
        if sensible.iter().any(is_near) { Want::Undefined } else { self.any_value() }
    }
}

#[cfg(test)]
mod tests {
    use super::Rounding::*;
    use super::*;

    fn float_range(low: f32, high: f32) -> Wanted {
        Want::Between(low.to_bits().into(), high.to_bits().into())
    }

    #[test]
    fn nearest_rounding_agrees_with_the_host() {
        let float = Format::ieee(Type::Float);
        for step in 0..20_000_u64 {
            let bits = step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (step % 40) << (step % 37);
            assert_eq!(float.round_integer((bits as i64).into(), NearestEven), f64::from(bits as i64 as f32));
            assert_eq!(Format::ieee(Type::Double).round_integer(bits.into(), NearestEven), bits as f64);
            let value = libm::ldexp(bits as i64 as f64, (step % 320) as i32 - 230);
            assert_eq!(float.round(value, NearestEven).to_bits(), f64::from(value as f32).to_bits());
        }
    }

    #[test]
    fn directed_rounding_stops_at_the_largest_value() {
        let round = |value| [TowardZero, Up, Down].map(|mode| Format::ieee(Type::Half).round_integer(value, mode));
        assert_eq!(round(70_000), [65504.0, f64::INFINITY, 65504.0]);
        assert_eq!(round(-2049), [-2048.0, -2048.0, -2050.0]);
    }

    #[test]
    fn a_fused_sum_is_rounded_once() {
        let (float, factor) = (Format::ieee(Type::Float), 1.0 + libm::ldexp(1.0, -12));
        let once = float.round(float.fused(factor, factor, 1e-30), NearestEven);
        assert_eq!(once, f64::from((factor as f32).mul_add(factor as f32, 1e-30)));
        assert_ne!(once, float.round(factor * factor + 1e-30, NearestEven));
    }

    #[test]
    fn a_tolerance_is_measured_from_the_exact_result() {
        let (float, ulp) = (Format::ieee(Type::Float), f32::EPSILON);
        assert_eq!(float.within(1.5 + f64::from(ulp) / 4.0, 2.0), float_range(1.5 - ulp, 1.5 + 2.0 * ulp));
        assert_eq!(float.within(f32::MAX.into(), 1.0), float_range(f32::MAX.next_down(), f32::INFINITY));
        let steps = |count: i64| (-1.5_f64).to_bits().wrapping_add_signed(count);
        assert_eq!(Format::ieee(Type::Double).within(-1.5, 3.0), Want::Between(steps(3), steps(-3)));
    }

    #[test]
    fn only_a_device_without_denormals_may_flush() {
        let float = Format::ieee(Type::Float);
        let exact = float.rounded(1e-40);
        assert!(matches!(exact, Want::Exactly(_)));
        assert_eq!(Format { flushes: true, ..float }.rounded(1e-40), Want::AnyOf(vec![exact, Want::equal(0)]));
    }
}
