//! Kernels with `intel_reqd_sub_group_size`.

use cl_utest::sys::CL_DEVICE_SUB_GROUP_SIZES_INTEL;
use cl_utest::{Kernel, Need, Outcome, Result, Source, Stop, Test};

/// The sizes that a kernel may require.
pub fn listed_sizes(t: &Test) -> Result<Vec<usize>> {
    t.require(Need::Extension("cl_intel_required_subgroup_size"))?;
    t.device().info_list(CL_DEVICE_SUB_GROUP_SIZES_INTEL)
}

/// Defines `ATTRIBUTES` to require `size`, or as nothing.
pub fn sized(source: Source, size: Option<usize>) -> Source {
    source.define(
        "ATTRIBUTES",
        size.map_or(String::new(), |n| format!("__attribute__((intel_reqd_sub_group_size({n})))")),
    )
}

/// The listed sizes above 0. A device that has the extension must have one.
pub fn usable_sizes(t: &Test) -> Result<Vec<usize>> {
    let sizes: Vec<usize> = listed_sizes(t)?.into_iter().filter(|&size| size > 0).collect();
    if sizes.is_empty() {
        return Err(Stop::fail("the device has cl_intel_required_subgroup_size, but lists no size to require"));
    }
    Ok(sizes)
}

/// The first few of `sizes`, and about `spread` of the rest at even distances.
pub fn sample_of(sizes: &[usize], spread: usize) -> Vec<usize> {
    let step = sizes.len().div_ceil(spread);
    let sample = (0..sizes.len()).filter(|index| *index < 5 || (sizes.len() - 1 - index).is_multiple_of(step));
    sample.map(|index| sizes[index]).collect()
}

/// Builds `sources` with a required sub-group size, if one is given. The extension lets a kernel fail to compile
/// for a listed size, so that is a skip provided that it builds without one, and that the attribute works at all.
pub fn with_required_size<'t>(t: &Test<'t>, sources: &[Source], size: Option<usize>) -> Result<Vec<Kernel<'t>>> {
    let build = |size| t.kernels(sources.iter().map(|source| sized(source.clone(), size)));
    let Some(lanes) = size else { return build(None) };
    let sizes = usable_sizes(t)?;
    if !sizes.contains(&lanes) {
        return Err(Stop::skip(format!("needs sub-groups of {lanes}")));
    }
    match build(size) {
        Err(Stop::Build { .. }) => {
            build_with_any_size(t, &[vec![lanes], sample_of(&sizes, 8)].concat())?;
            build(None)?;
            Err(Stop::skip(format!("the kernel does not compile for sub-groups of {lanes}")))
        }
        other => other,
    }
}

/// Fails with the compiler's last refusal if a kernel that has nothing to object to builds with none of `sizes`.
fn build_with_any_size(t: &Test, sizes: &[usize]) -> Outcome {
    let mut outcome = Ok(());
    for &size in sizes {
        outcome =
            t.program(sized(Source::template("subgroup/layout", "trivial").newest_language(), Some(size))).map(drop);
        if !matches!(outcome, Err(Stop::Build { .. })) {
            break;
        }
    }
    outcome
}
