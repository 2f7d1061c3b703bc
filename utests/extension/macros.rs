//! The macros of extensions, beyond those of floating-point types and atomics that the compiler's family checks.

use crate::support::groups::any_groups;
use cl_utest::api::Info;
use cl_utest::sys::CL_DEVICE_EXTENSIONS;
use cl_utest::{Need, Outcome, Source, Test, constant, make_utest};

const LANGUAGE_EXTENSIONS: [&str; 27] = [
    "cl_ext_float_atomics",
    "cl_intel_required_subgroup_size",
    "cl_intel_subgroup_local_block_io",
    "cl_intel_subgroups",
    "cl_intel_subgroups_char",
    "cl_intel_subgroups_long",
    "cl_intel_subgroups_short",
    "cl_khr_3d_image_writes",
    "cl_khr_async_work_group_copy_fence",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_extended_async_copies",
    "cl_khr_extended_bit_ops",
    "cl_khr_integer_dot_product",
    "cl_khr_kernel_clock",
    "cl_khr_mipmap_image",
    "cl_khr_mipmap_image_writes",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_rotate",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_subgroups",
    "cl_khr_work_group_uniform_arithmetic",
];

/// An extension that affects OpenCL C has a macro of its name if the device lists it, and none otherwise.
///
/// Kernel: compiler/macros.cl values
/// Spec: OpenCL C, Preprocessor Directives for Optional Extensions
/// Table: LANGUAGE_EXTENSIONS
fn macro_of(t: &Test, extension: &str) -> Outcome {
    // All cases build the same list, and so share one kernel.
    let list = LANGUAGE_EXTENSIONS.map(|name| format!("IS_DEFINED({name})")).join(", ");
    let source = Source::template("compiler/macros", "values").newest_language();
    let kernel = t.kernel(source.define("T", "uint").define("LIST", list))?;
    let defined = t.output::<u32>(LANGUAGE_EXTENSIONS.len())?;
    kernel.launch(any_groups(&kernel, [LANGUAGE_EXTENSIONS.len()])?, (&defined,))?;
    t.given(&Info::Device(t.device()).get::<u8>(constant!(CL_DEVICE_EXTENSIONS))?);
    t.check(&defined.read()?)
        .title("whether the macro is defined")
        .each(|row| (LANGUAGE_EXTENSIONS[row] == extension).then(|| u32::from(t.device().has(extension))))
}
make_utest!(macro_of, requires = [Need::FrontEnd], harm = Query, params = LANGUAGE_EXTENSIONS);
