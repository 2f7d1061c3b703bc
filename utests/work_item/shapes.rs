//! Ranges whose ids and sizes need more bits, or other arithmetic, than ordinary ones.
//!
//! Table: work_item/function.rs FUNCTIONS
//! Kernel: work_item/functions.cl ask
//! Spec: OpenCL C, Work-Item Functions

use super::function::{FUNCTIONS, Function, ask};
use crate::ndrange::size_max;
use crate::support::groups::OFFSETS;
use crate::support::languages::Languages;
use cl_utest::{Kernel, Named, NdRange, Need, Outcome, Result, Test, make_utest};

#[derive(Clone, Copy)]
struct Shapes(&'static str, fn(&Test, &Kernel) -> Result<Vec<NdRange>>);

impl Named for Shapes {
    fn name(&self) -> String {
        self.0.into()
    }
}

const SHAPES: [Shapes; 6] = [
    Shapes("offset_31_bits", |_, kernel| straddling(kernel, 1 << 31)),
    Shapes("offset_32_bits", |t, kernel| straddling(kernel, (1 << 32).min(size_max(t) as u64 - 64) as usize)),
    Shapes("largest_offset", largest_offset),
    Shapes("largest_group", largest_group),
    Shapes("many_groups", many_groups),
    Shapes("non_uniform", non_uniform),
];

fn small_range(kernel: &Kernel) -> Result<NdRange> {
    Ok(NdRange::of_groups([4, 2, 3], kernel.fit([5, 3, 2])?))
}

/// Global ids that pass `boundary` in the middle of a group, and ids that start past it.
fn straddling(kernel: &Kernel, boundary: usize) -> Result<Vec<NdRange>> {
    let range = small_range(kernel)?;
    Ok(vec![
        range.offset([7, 4, 1].map(|before| boundary - before)),
        range.offset([2, 9, 0].map(|past| boundary + past)),
    ])
}

/// Ids that pass the sign bit of `size_t`, and ids that end as high as a launch may go.
fn largest_offset(t: &Test, kernel: &Kernel) -> Result<Vec<NdRange>> {
    let range = small_range(kernel)?;
    let mut ranges = straddling(kernel, size_max(t) / 2 + 1)?;
    ranges.push(range.offset(range.global.map(|size| size_max(t) - size)));
    Ok(ranges)
}

fn largest_group(_: &Test, kernel: &Kernel) -> Result<Vec<NdRange>> {
    let longest = |axis| kernel.fit([0, 1, 2].map(|other| if other == axis { usize::MAX } else { 1 }));
    (0..3).map(|axis| longest(axis).map(|local| NdRange::new(local, local))).collect()
}

/// More groups than 8 bits count on each axis in turn; `ndrange::many_groups` goes past 16 bits.
fn many_groups(_: &Test, _: &Kernel) -> Result<Vec<NdRange>> {
    Ok([[1031, 2, 1], [1, 521, 2], [2, 1, 263]].map(|groups| NdRange::of_groups(groups, [1, 1, 1])).into())
}

fn non_uniform(_: &Test, kernel: &Kernel) -> Result<Vec<NdRange>> {
    let block = kernel.fit([5, 4, 3])?;
    Ok(vec![
        NdRange::new([45], kernel.fit([16])?),
        NdRange::new([7], kernel.fit([16])?),
        NdRange::new([17, 9], kernel.fit([8, 6])?).offset([3, 100]),
        NdRange::new([13, 10, 7], block),
        NdRange::new([10, 3, 8], block).offset([1, 2, 4]),
    ])
}

/// Each function has the whole width of `size_t`, and allows for the short last groups of a non-uniform range.
fn shaped(t: &Test, (function, Shapes(name, ranges)): (Function, Shapes)) -> Outcome {
    let has_short_groups = name == "non_uniform";
    if has_short_groups {
        t.require(Need::NonUniformGroups)?;
    }
    if name.contains("offset") {
        t.require(OFFSETS)?;
    }
    let languages = if has_short_groups { Languages::NEWEST } else { Languages::UNNAMED };
    function.each_kernel(t, ask("n"), languages, |kernel| {
        ranges(t, kernel)?
            .into_iter()
            .try_for_each(|range| function.check(t, kernel, range, [0, 1, 2], |_, n| n as u32))
    })
}
make_utest!(
    shaped,
    unnamed_params = SHAPES.into_iter().flat_map(|shapes| FUNCTIONS.map(|function| (function, shapes)))
);
