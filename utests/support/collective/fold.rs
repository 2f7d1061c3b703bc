//! Reductions and scans, on bit patterns.

use cl_utest::{Type, Want};

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Min,
    Max,
    Mul,
    And,
    Or,
    Xor,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
}

/// The lanes that go into a lane's result.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    Reduce,
    Inclusive,
    Exclusive,
}

impl Span {
    pub const ALL: [Self; 3] = [Self::Reduce, Self::Inclusive, Self::Exclusive];

    pub fn name(self) -> &'static str {
        ["reduce", "scan_inclusive", "scan_exclusive"][self as usize]
    }
}

impl Operator {
    /// Those of the core functions.
    pub const CORE: [Self; 3] = [Self::Add, Self::Min, Self::Max];
    /// Those that extensions add.
    pub const EXTENDED: [Self; 7] =
        [Self::Mul, Self::And, Self::Or, Self::Xor, Self::LogicalAnd, Self::LogicalOr, Self::LogicalXor];

    pub fn name(self) -> &'static str {
        ["add", "min", "max", "mul", "and", "or", "xor", "logical_and", "logical_or", "logical_xor"][self as usize]
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::LogicalAnd | Self::LogicalOr | Self::LogicalXor)
    }

    pub fn takes(self, element: Type) -> bool {
        match self {
            Self::Add | Self::Min | Self::Max | Self::Mul => true,
            Self::And | Self::Or | Self::Xor => !element.is_float(),
            Self::LogicalAnd | Self::LogicalOr | Self::LogicalXor => element == Type::Int,
        }
    }

    fn identity(self, element: Type) -> u64 {
        let largest = element.mask() >> u32::from(element.is_signed());
        match self {
            Self::Add | Self::Or | Self::Xor | Self::LogicalOr | Self::LogicalXor => 0,
            Self::Mul | Self::LogicalAnd => element.bits_of(1.0),
            Self::And => element.mask(),
            Self::Min if element.is_float() => element.bits_of(f64::INFINITY),
            Self::Max if element.is_float() => element.bits_of(f64::NEG_INFINITY),
            Self::Min => largest,
            Self::Max => element.mask() ^ largest,
        }
    }

    pub fn apply(self, element: Type, a: u64, b: u64) -> u64 {
        let is_less = || match element.is_float() {
            true => element.real(a) < element.real(b),
            false => element.integer(a) < element.integer(b),
        };
        match self {
            Self::Add if element.is_float() => element.bits_of(element.real(a) + element.real(b)),
            Self::Mul if element.is_float() => element.bits_of(element.real(a) * element.real(b)),
            Self::Add => a.wrapping_add(b) & element.mask(),
            Self::Mul => a.wrapping_mul(b) & element.mask(),
            Self::Min | Self::Max if is_less() == (self == Self::Min) => a,
            Self::Min | Self::Max => b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::LogicalAnd => (a != 0 && b != 0).into(),
            Self::LogicalOr => (a != 0 || b != 0).into(),
            Self::LogicalXor => ((a != 0) != (b != 0)).into(),
        }
    }

    /// The result of each lane; an inactive one is `None` and adds nothing.
    pub fn fold(self, span: Span, element: Type, lanes: impl Iterator<Item = Option<u64>>) -> Vec<u64> {
        let mut total = self.identity(element);
        let step = |value: Option<u64>| {
            let before = total;
            total = value.map_or(total, |value| self.apply(element, total, value));
            if span == Span::Exclusive { before } else { total }
        };
        let mut results: Vec<u64> = lanes.map(step).collect();
        if span == Span::Reduce {
            results.fill(total);
        }
        results
    }

    /// The order of operations is open, and with it the sign of a zero.
    pub fn want(self, result: u64) -> Want<u64> {
        if self.is_logical() { truth(result != 0) } else { Want::equal(result) }
    }
}

pub fn truth(holds: bool) -> Want<u64> {
    if holds { Want::NonZero } else { Want::Exactly(0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scans_match_the_example_in_the_specification() {
        let scan = |span| Operator::Add.fold(span, Type::Int, [3, 1, 7, 0, 4, 1, 6, 3].map(Some).into_iter());
        assert_eq!(scan(Span::Inclusive), [3, 4, 11, 11, 15, 16, 22, 25]);
        assert_eq!(scan(Span::Exclusive), [0, 3, 4, 11, 11, 15, 16, 22]);
        assert_eq!(scan(Span::Reduce), [25; 8]);
    }

    #[test]
    fn identities_follow_signedness() {
        let ends = |element| [Operator::Min, Operator::Max].map(|operator| operator.identity(element));
        assert_eq!([ends(Type::Char), ends(Type::Uchar)], [[0x7f, 0x80], [0xff, 0]]);
    }
}
