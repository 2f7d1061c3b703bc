//! The types that a case passes to its function.

use cl_utest::Type;
use std::fmt;

/// A scalar or vector type.
#[derive(Clone, Copy, PartialEq)]
pub struct ValueType {
    pub element: Type,
    pub width: usize,
}

impl ValueType {
    /// Each of `elements` in each of `widths`.
    pub fn vectors(elements: &[Type], widths: &[usize]) -> Vec<Self> {
        elements.iter().flat_map(|&element| widths.iter().map(move |&width| Self { element, width })).collect()
    }

    /// The elements that a value takes up in memory.
    pub fn stride(self) -> usize {
        self.width.next_power_of_two()
    }
}

impl From<Type> for ValueType {
    fn from(element: Type) -> Self {
        Self { element, width: 1 }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.width == 1 { write!(f, "{}", self.element) } else { write!(f, "{}{}", self.element, self.width) }
    }
}

/// The types of one case. Most have one; several share a case where drivers tend to lack them all.
#[derive(Clone)]
pub struct Types {
    pub label: String,
    pub members: Vec<ValueType>,
    /// How many of the members run unless the run is thorough.
    pub sampled: usize,
}

impl Types {
    pub fn all_of(label: impl Into<String>, members: Vec<ValueType>) -> Self {
        Self { label: label.into(), sampled: members.len(), members }
    }

    /// Vectors of each width. The sample has each width once, with the elements taking turns from `turn` on.
    pub fn vector_sample(label: impl Into<String>, elements: &[Type], widths: &[usize], turn: usize) -> Self {
        let of_round = |round: usize| {
            let element = move |index: usize| elements[(turn + round + index) % elements.len()];
            widths.iter().enumerate().map(move |(index, &width)| ValueType { element: element(index), width })
        };
        Self { label: label.into(), members: (0..elements.len()).flat_map(of_round).collect(), sampled: widths.len() }
    }
}

impl From<ValueType> for Types {
    fn from(only: ValueType) -> Self {
        Self::all_of(only.to_string(), vec![only])
    }
}

impl From<Type> for Types {
    fn from(only: Type) -> Self {
        ValueType::from(only).into()
    }
}
