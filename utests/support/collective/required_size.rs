//! Kernels with `intel_reqd_sub_group_size`.

use cl_utest::sys::CL_DEVICE_SUB_GROUP_SIZES_INTEL;
use cl_utest::{Kernel, Need, Result, Source, Stop, Test};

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

/// Builds `sources` with a required sub-group size, if one is given. The extension lets a kernel
/// fail to compile for a listed size, so that is a skip provided that it builds without one.
pub fn with_required_size<'t>(t: &Test<'t>, sources: &[Source], size: Option<usize>) -> Result<Vec<Kernel<'t>>> {
    let build = |size| t.kernels(sources.iter().map(|source| sized(source.clone(), size)));
    let Some(lanes) = size else { return build(None) };
    if !listed_sizes(t)?.contains(&lanes) {
        return Err(Stop::skip(format!("needs sub-groups of {lanes}")));
    }
    match build(size) {
        Err(Stop::Build { .. }) => {
            build(None)?;
            Err(Stop::skip(format!("the kernel does not compile for sub-groups of {lanes}")))
        }
        other => other,
    }
}
