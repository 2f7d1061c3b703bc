//! Kernels that state their work-group size.
//!
//! Kernel: group_size/roll_call.cl roll_call
//! Spec: OpenCL C, Optional Attribute Qualifiers
//! Spec: OpenCL API, Executing Kernels

use super::queries::group_info;
use super::roll_call::{self, RollCall};
use crate::support::groups::offset_if_supported;
use cl_utest::sys::*;
use cl_utest::{Kernel, Named, NdRange, Outcome, Result, Source, Stop, Test, Version, constant, make_utest};

/// A local size that a kernel demands.
#[derive(Clone, Copy)]
pub struct Required(pub [usize; 3]);

const SIZES: [Required; 5] =
    [Required([1, 1, 1]), Required([24, 1, 1]), Required([1, 7, 1]), Required([8, 6, 1]), Required([5, 3, 2])];

impl Named for Required {
    fn name(&self) -> String {
        self.0.map(|size| size.to_string()).join("x")
    }
}

impl Required {
    /// Builds a template that has an `ATTRIBUTE` with this size; skips if the device has no such groups.
    pub fn kernel<'t>(self, t: &Test<'t>, source: Source) -> Result<Kernel<'t>> {
        let (device, [x, y, z]) = (t.device(), self.0);
        let too_long = self.0.iter().zip(device.max_work_item_sizes).any(|(&size, limit)| size > limit);
        if too_long || x * y * z > device.max_work_group_size {
            return Err(Stop::skip("the device's work-groups are too small"));
        }
        t.kernel(source.define("ATTRIBUTE", format!("__attribute__((reqd_work_group_size({x}, {y}, {z})))")))
    }

    /// A few groups, in each number of dimensions that can hold one.
    fn ranges(self) -> impl Iterator<Item = NdRange> {
        let fewest = self.0.iter().rposition(|&size| size > 1).map_or(1, |axis| axis + 1);
        (fewest..=3).map(move |dimensions| NdRange::of_groups([4, 2, 3], &self.0[..dimensions]))
    }
}

/// A kernel runs in groups of its required size, with or without an offset.
fn reqd_work_group_size(t: &Test, size: Required) -> Outcome {
    let kernel = size.kernel(t, roll_call::source())?;
    size.ranges().try_for_each(|range| {
        roll_call::take(
            t,
            &kernel,
            if range.dimensions == 3 { offset_if_supported(t, range, [11, 13, 17]) } else { range },
        )
    })
}
make_utest!(reqd_work_group_size, params = SIZES);

/// With a NULL local size the groups have the required size. Before OpenCL 3.1 the launch may be refused instead.
fn reqd_work_group_size_null_local(t: &Test, size: Required) -> Outcome {
    let kernel = size.kernel(t, roll_call::source())?;
    size.ranges().try_for_each(|range| match RollCall::launch(t, &kernel, NdRange { local: None, ..range }) {
        refused @ Err(Stop::Refused { .. }) if t.device().version < Version(3, 1) => {
            t.expect_error(refused, &[CL_INVALID_WORK_GROUP_SIZE])?;
            roll_call::take(t, &kernel, range)
        }
        launched => launched?.check(t, range),
    })
}
make_utest!(reqd_work_group_size_null_local, params = [SIZES[1], SIZES[4]]);

/// `CL_KERNEL_COMPILE_WORK_GROUP_SIZE` is the required size.
///
/// Spec: OpenCL API, Kernel Object Queries
fn reqd_work_group_size_query(t: &Test, size: Required) -> Outcome {
    let kernel = size.kernel(t, roll_call::source())?;
    t.expect_info(group_info(t, &kernel), constant!(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), size.0)
}
make_utest!(reqd_work_group_size_query, harm = Query, params = SIZES);

/// `work_group_size_hint` binds nobody: other sizes run, and no size is reported as required.
fn work_group_size_hint(t: &Test) -> Outcome {
    let kernel = t.kernel(roll_call::source().define("ATTRIBUTE", "__attribute__((work_group_size_hint(4, 2, 1)))"))?;
    roll_call::take(t, &kernel, NdRange::of_groups([2, 3], kernel.fit([7, 3])?))?;
    t.expect_info(group_info(t, &kernel), constant!(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), [0_usize; 3])
}
make_utest!(work_group_size_hint);
