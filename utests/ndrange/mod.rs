//! `clEnqueueNDRangeKernel`: which work-items a launch runs, and which launches are refused.

mod argument_errors;
mod counter;
mod empty;
mod errors;
mod queues;
mod ranges;
mod size_errors;

use cl_utest::{Source, Test};

const AXES: [&str; 3] = ["x", "y", "z"];

fn axis_named(name: &str) -> usize {
    AXES.iter().position(|&axis| axis == name).expect("one of AXES")
}

fn source(kernel: &str) -> Source {
    Source::template("ndrange/launches", kernel)
}

/// The largest value that `size_t` has on both the device and the host.
pub fn size_max(t: &Test) -> usize {
    usize::MAX >> usize::BITS.saturating_sub(t.device().address_bits)
}
