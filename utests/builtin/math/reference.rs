//! The functions that OpenCL C has and the reference crates lack, or define otherwise.

pub fn rsqrt(x: f64) -> f64 {
    if x > 0.0 && x.is_finite() { fpmath::pow(x, -0.5) } else { 1.0 / x.sqrt() }
}

pub fn powr(x: f64, y: f64) -> f64 {
    let indeterminate = y == 0.0 && (x == 0.0 || x.is_infinite()) || x == 1.0 && y.is_infinite();
    if x < 0.0 || x.is_nan() || y.is_nan() || indeterminate { f64::NAN } else { fpmath::pow(x.abs(), y) }
}

/// Within about one ULP of a double.
pub fn rootn(x: f64, n: f64) -> f64 {
    let is_even = n % 2.0 == 0.0;
    if n == 0.0 || x < 0.0 && is_even {
        return f64::NAN;
    }
    let mut root = fpmath::pow(x.abs(), 1.0 / n);
    if root.is_normal() {
        // The power magnifies the rounding error of 1 / n by the logarithm of x.
        let lost = libm::fma(-n, 1.0 / n, 1.0) / n;
        root = libm::fma(root, lost * fpmath::ln(x.abs()), root);
    }
    if is_even { root } else { root.copysign(x) }
}

pub fn sinpi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0.0_f64.copysign(x) } else { fpmath::sinpi(x) }
}

pub fn cospi(x: f64) -> f64 {
    if x.fract().abs() == 0.5 { 0.0 } else { fpmath::cospi(x) }
}

pub fn tanpi(x: f64) -> f64 {
    if (2.0 * x.fract()).fract() == 0.0 { sinpi(x) / cospi(x) } else { fpmath::tanpi(x) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tanpi_has_the_signs_that_the_specification_lists() {
        let infinity = f64::INFINITY;
        let listed = [(2.0, 0.0), (-2.0, -0.0), (1.0, -0.0), (-1.0, 0.0), (0.5, infinity), (1.5, -infinity)];
        for (x, expected) in listed.into_iter().chain([(-0.5, -infinity), (-1.5, infinity)]) {
            assert_eq!(tanpi(x).to_bits(), expected.to_bits(), "tanpi({x})");
        }
    }

    #[test]
    fn roots_of_large_powers_are_exact() {
        assert_eq!(rootn(libm::ldexp(-27.0, 999), 3.0), libm::ldexp(-3.0, 333));
        assert_eq!(rootn(libm::ldexp(1.0, -1001), -7.0), libm::ldexp(1.0, 143));
    }
}
