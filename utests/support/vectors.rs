//! The vector widths that a device has.

use cl_utest::{Need, Test};

/// Vectors of three components.
pub const THREE_COMPONENTS: Need = Need::Language(1, 1);

/// `widths`, with 4 in place of 3 on a device that has no such vectors.
pub fn supported_widths(t: &Test, mut widths: Vec<usize>) -> Vec<usize> {
    if widths.contains(&3) && !t.device().supports(THREE_COMPONENTS) {
        widths.retain(|&width| width != 3 && width != 4);
        widths.push(4);
    }
    widths
}
