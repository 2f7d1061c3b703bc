//! OpenCL C's vector types.

use crate::Type;
use std::fmt;

/// A vector type or, with a width of 1, a scalar type. It displays as its OpenCL C name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Vector {
    /// The type of each component.
    pub element: Type,
    /// The number of components.
    pub width: usize,
}

impl Vector {
    /// `width` components of type `element`.
    pub const fn new(element: Type, width: usize) -> Self {
        Self { element, width }
    }

    /// Each of `elements` in each of `widths`.
    pub fn each(elements: &[Type], widths: &[usize]) -> Vec<Self> {
        elements.iter().flat_map(|&element| widths.iter().map(move |&width| Self { element, width })).collect()
    }

    /// The elements that a value takes up in memory: four for a 3-vector.
    pub const fn stride(self) -> usize {
        self.width.next_power_of_two()
    }

    /// The size in bytes, which is also the alignment.
    pub const fn size(self) -> usize {
        self.stride() * self.element.size()
    }

    /// The width as it ends a name such as `int4` or `vload4`; nothing for a scalar.
    pub fn suffix(self) -> String {
        if self.width == 1 { String::new() } else { self.width.to_string() }
    }
}

impl From<Type> for Vector {
    fn from(element: Type) -> Self {
        Self { element, width: 1 }
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.element, self.suffix())
    }
}
