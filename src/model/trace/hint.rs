//! What a case knows and its calls do not show, by which its reproducer can be shorter and clearer.

use crate::model::{Id, Type, Want};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The parts of a launch that have nothing to do with one another. See [`Test::separable`](crate::Test::separable).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Separable {
    /// Each work-item could run alone.
    WorkItems,
    /// Each work-group could run alone.
    WorkGroups,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Hint {
    /// The bytes of this buffer are elements of this type.
    Holds(Id, Type),
    /// The guard band of this buffer begins at this byte.
    GuardBand(Id, usize),
    /// Of its template's parts, this kernel runs the one with this number.
    Part(Id, u32),
    /// What is given from here on matters only until the next `GivensEnd`.
    GivensBegin,
    GivensEnd,
    /// Of the next launch.
    Separable(Separable),
    /// For each expectation of the mismatch that follows, the bytes that it rests on among those that this memory
    /// object was created with.
    RestsOn(Id, Vec<Range<usize>>),
    /// All that the check of the mismatch that follows has expected.
    Wanted(Vec<Want<u64>>),
}
