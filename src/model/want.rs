//! The values that the specification allows for one result.

use super::{Scalar, Type};

/// What one element may be. A plain value means [`Exactly`](Self::Exactly) it, and `None` means
/// [`Undefined`](Self::Undefined).
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Want<T> {
    /// These bits; for a NaN, any NaN.
    Exactly(T),
    /// This closed interval, compared by value: +0 equals -0, and a NaN is outside.
    Between(T, T),
    /// Any true value.
    NonZero,
    /// Any of these.
    AnyOf(Vec<Want<T>>),
    /// The result is undefined. It is not compared, and does not count as checked.
    Undefined,
}

/// A [`Want`], a value or an optional value.
pub trait IntoWant<T> {
    /// The same as a [`Want`].
    fn into_want(self) -> Want<T>;
}

impl<T: Scalar> IntoWant<T> for T {
    fn into_want(self) -> Want<T> {
        Want::Exactly(self)
    }
}

impl<T: Scalar> IntoWant<T> for Option<T> {
    fn into_want(self) -> Want<T> {
        self.map_or(Want::Undefined, Want::Exactly)
    }
}

impl<T: Scalar> IntoWant<T> for Want<T> {
    fn into_want(self) -> Want<T> {
        self
    }
}

impl<T: Copy> Want<T> {
    /// Equal by value: either zero will do for a zero.
    pub fn equal(value: T) -> Self {
        Self::Between(value, value)
    }

    /// The same with each value converted, as from bits to a type.
    pub fn map<U>(&self, convert: &impl Fn(T) -> U) -> Want<U> {
        match self {
            Self::Exactly(value) => Want::Exactly(convert(*value)),
            Self::Between(low, high) => Want::Between(convert(*low), convert(*high)),
            Self::NonZero => Want::NonZero,
            Self::AnyOf(choices) => Want::AnyOf(choices.iter().map(|choice| choice.map(convert)).collect()),
            Self::Undefined => Want::Undefined,
        }
    }
}

/// Whether nothing wrote this element. Narrow types take the poison's value too often to tell.
pub(crate) fn is_unwritten(element: Type, bits: u64) -> bool {
    element.size() >= 4 && bits == element.poison()
}

/// Here the values are bit patterns of a type known at run time.
impl Want<u64> {
    pub(crate) fn allows(&self, element: Type, got: u64) -> bool {
        match *self {
            Self::Exactly(bits) => {
                bits & element.mask() == got
                    || element.is_float() && element.real(bits).is_nan() && element.real(got).is_nan()
            }
            // The poison is non-zero and, as a float, within most tolerances of zero.
            Self::Between(low, high) if is_unwritten(element, got) => {
                [low, high].iter().any(|end| end & element.mask() == got)
            }
            Self::Between(low, high) if element.is_float() => {
                (element.real(low)..=element.real(high)).contains(&element.real(got))
            }
            Self::Between(low, high) => (element.integer(low)..=element.integer(high)).contains(&element.integer(got)),
            Self::NonZero => got != 0 && !is_unwritten(element, got),
            Self::AnyOf(ref choices) => choices.iter().any(|choice| choice.allows(element, got)),
            Self::Undefined => true,
        }
    }

    pub(crate) fn show(&self, element: Type) -> String {
        let show = |bits: &u64| element.show(bits & element.mask());
        match self {
            Self::Exactly(bits) => show(bits),
            Self::Between(low, high) if low == high => show(low),
            Self::Between(low, high) => format!("{} to {}", show(low), show(high)),
            Self::NonZero => "non-zero".into(),
            Self::AnyOf(choices) => choices.iter().map(|choice| choice.show(element)).collect::<Vec<_>>().join(" or "),
            Self::Undefined => "anything".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::poison;

    fn allows<T: Scalar>(want: Want<T>, got: T) -> bool {
        want.map(&T::bits).allows(T::TYPE, got.bits())
    }

    #[test]
    fn nan_matches_only_nan() {
        assert!(allows(Want::Exactly(f32::NAN), -f32::NAN));
        assert!(!allows(Want::Exactly(f32::NAN), 1.0));
        assert!(!allows(Want::Between(f32::NEG_INFINITY, f32::INFINITY), f32::NAN));
    }

    #[test]
    fn the_sign_of_zero_counts_only_when_exact() {
        assert!(!allows(Want::Exactly(0.0_f64), -0.0));
        assert!(allows(Want::equal(0.0_f64), -0.0));
    }

    #[test]
    fn an_unwritten_element_is_neither_true_nor_near_zero() {
        assert!(!allows(Want::<i32>::NonZero, poison()));
        assert!(!allows(Want::Between(-1e-6_f32, 1e-6), poison()));
    }

    #[test]
    fn intervals_follow_signedness() {
        assert!(allows(Want::Between(-2_i8, 3), -1));
        assert!(!allows(Want::Between(0_u64, u64::MAX - 1), u64::MAX));
    }
}
