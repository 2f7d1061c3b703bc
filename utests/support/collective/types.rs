//! The types that a case passes to its function.

use cl_utest::{Type, Vector};

/// The types of one case. Most have one; several share a case where drivers tend to lack them all.
#[derive(Clone)]
pub struct Types {
    pub label: String,
    pub members: Vec<Vector>,
    /// How many of the members run unless the run is thorough.
    pub sampled: usize,
}

impl Types {
    pub fn all_of(label: impl Into<String>, members: Vec<Vector>) -> Self {
        Self { label: label.into(), sampled: members.len(), members }
    }

    /// Vectors of each width. The sample has each width once, with the elements taking turns from `turn` on.
    pub fn vector_sample(label: impl Into<String>, elements: &[Type], widths: &[usize], turn: usize) -> Self {
        let of_round = |round: usize| {
            let element = move |index: usize| elements[(turn + round + index) % elements.len()];
            widths.iter().enumerate().map(move |(index, &width)| Vector { element: element(index), width })
        };
        Self { label: label.into(), members: (0..elements.len()).flat_map(of_round).collect(), sampled: widths.len() }
    }
}

impl From<Vector> for Types {
    fn from(only: Vector) -> Self {
        Self::all_of(only.to_string(), vec![only])
    }
}

impl From<Type> for Types {
    fn from(only: Type) -> Self {
        Vector::from(only).into()
    }
}
