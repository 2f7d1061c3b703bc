//! Vector widths, and related integer types.

use cl_utest::Type;

/// The components of an operand or result.
#[derive(Clone, Copy, PartialEq)]
pub enum Lanes {
    /// As many as the width under test.
    Width,
    /// The same, for a result in which each component depends on all lanes.
    Whole,
    Fixed(usize),
}

impl Lanes {
    pub const SCALAR: Self = Self::Fixed(1);

    pub fn at(self, width: usize) -> usize {
        match self {
            Self::Width | Self::Whole => width,
            Self::Fixed(lanes) => lanes,
        }
    }
}

/// The widths of an operation: those that every run takes, and those of which a default run takes one.
#[derive(Clone, Copy)]
pub struct Widths {
    pub always: &'static [usize],
    pub in_turn: &'static [usize],
}

impl Widths {
    pub const ANY: Self = Self { always: &[1], in_turn: &[2, 3, 4, 8, 16] };
    /// For library functions, whose 3-vector forms tend to be written apart from the rest.
    pub const ALWAYS_3: Self = Self { always: &[1, 3], in_turn: &[2, 4, 8, 16] };
    pub const VECTORS: Self = Self { always: &[], in_turn: &[2, 3, 4, 8, 16] };
    pub const SCALAR: Self = Self::only(&[1]);

    pub const fn only(always: &'static [usize]) -> Self {
        Self { always, in_turn: &[] }
    }

    /// The turn moves on with the name and with the type, so that a function meets each width in some type.
    pub fn choose(self, name: &str, element: Type, thorough: bool) -> Vec<usize> {
        let turn = name.bytes().map(usize::from).sum::<usize>() + element as usize;
        let chosen = |&(index, _): &(usize, &usize)| thorough || index == turn % self.in_turn.len();
        let sampled = self.in_turn.iter().enumerate().filter(chosen).map(|(_, width)| width);
        self.always.iter().chain(sampled).copied().collect()
    }
}

/// The signed integer type of the same size.
pub fn signed(element: Type) -> Type {
    Type::INTEGERS[element.size().ilog2() as usize * 2]
}

/// The unsigned integer type of the same size.
pub fn unsigned(element: Type) -> Type {
    Type::INTEGERS[element.size().ilog2() as usize * 2 + 1]
}

/// The values of an integer type.
pub fn limits(element: Type) -> std::ops::RangeInclusive<i128> {
    let least = if element.is_signed() { -(1 << (element.width() - 1)) } else { 0 };
    least..=least + i128::from(element.mask())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_meets_every_width_over_the_integer_types() {
        let met = Type::INTEGERS.into_iter().flat_map(|element| Widths::ANY.choose("abs", element, false));
        assert_eq!(met.collect::<std::collections::BTreeSet<_>>(), [1, 2, 3, 4, 8, 16].into());
        assert_eq!(Widths::ANY.choose("abs", Type::Int, true), [1, 2, 3, 4, 8, 16]);
    }
}
