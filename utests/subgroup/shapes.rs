//! The local sizes that sub-group cases launch.
//!
//! A driver that compiles for each local size takes longer for each axis above 1, so most sets
//! have one shape with several axes, and those of three axes have cases of their own.

use crate::support::collective::Shapes;

/// Rows that the usual sub-group sizes divide.
pub const FULL: Shapes = Shapes::uniform("full", &[&[128], &[64], &[96], &[32, 3]]);
/// Rows that no usual size divides; 65 leaves a sub-group of one lane.
pub const PARTIAL: Shapes = Shapes::uniform("partial", &[&[47], &[37, 2], &[65], &[3]]);
/// Some of each, for cases whose point is something else.
pub const MIXED: Shapes = Shapes::uniform("", &[&[64], &[19], &[33], &[32, 2]]);
/// Rows that every size up to 64 divides, if it is a power of two.
pub const FULL_UP_TO_64: Shapes = Shapes::uniform("full", &[&[64], &[128], &[320], &[64, 3]]);
/// Three axes, or rows shorter than a sub-group.
pub const STACKED: Shapes = Shapes::uniform("stacked", &[&[32, 2, 2], &[3, 5, 2], &[1, 9], &[4, 1, 6]]);
