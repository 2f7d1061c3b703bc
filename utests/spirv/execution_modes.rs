//! Execution modes that fix the sizes of groups.
//!
//! Kernel: SPIR-V
//! Spec: OpenCL API, Kernel Object Queries
//! Spec: OpenCL API, Executing Kernels

use super::built_ins::SOURCE_LANGUAGE;
use super::module::device::SUB_GROUPS;
use super::module::{ANY_VERSION, Module};
use crate::support::collective::usable_sizes;
use cl_utest::api::{self, Info};
use cl_utest::sys::*;
use cl_utest::{Data, Kernel, NdRange, Need, Object, Outcome, Result, Stop, Test, Version, constant, make_utest};

/// A kernel with `modes`, in which `%kernel` is its function. Each work-item stores the `%value` that `load` defines.
fn storing<'t>(t: &Test<'t>, name: &str, since: Version, modes: &str, load: &str) -> Result<Kernel<'t>> {
    let text = format!(
        "{SOURCE_LANGUAGE}
         {modes}
         OpEntryPoint Kernel %kernel \"{name}\"
         %kernel = OpFunction %void None %void(global_uint)
         %out = OpFunctionParameter %global_uint
         %entry = OpLabel
         {load}
         %item = OpLoad %size_t %GlobalLinearId
         %slot = OpInBoundsPtrAccessChain %global_uint %out %item
         OpStore %slot %value
         OpReturn
         OpFunctionEnd"
    );
    let module = Module::new(t, since, &text.replace("%kernel", &format!("%{name}")))?;
    t.kernel_of(&module.built(t)?, name)
}

fn expect_stored(t: &Test, kernel: &Kernel, range: NdRange, expected: impl Fn(usize) -> usize) -> Outcome {
    let out = t.output::<u32>(range.items())?;
    kernel.launch(range, (&out,))?;
    t.check(&out.read()?).title("the built-in variable").each(|item| expected(item) as u32)
}

/// `LocalSize` and `LocalSizeId` are the kernel's required work-group size, and `LocalSizeHint` is not.
fn local_size(t: &Test, form: &str) -> Outcome {
    const SIZE: [usize; 3] = [4, 3, 2];
    let device = t.device();
    if device.max_work_group_size < 24 || SIZE.iter().zip(device.max_work_item_sizes).any(|(&size, most)| size > most) {
        return Err(Stop::skip("the device's work-groups are too small"));
    }
    let (since, modes, required) = match form {
        "literals" => (ANY_VERSION, "OpExecutionMode %kernel LocalSize 4 3 2", SIZE),
        "ids" => (Version(1, 2), "OpExecutionModeId %kernel LocalSizeId %uint_4 %uint_3 %uint_2", SIZE),
        _ => (ANY_VERSION, "OpExecutionMode %kernel LocalSizeHint 2 3 2", [0; 3]),
    };
    let index = "%index = OpLoad %size_t %LocalInvocationIndex\n%value = OpUConvert %uint %index";
    let kernel = storing(t, &format!("spirv_local_size_{form}"), since, modes, index)?;
    t.expect_info(Info::WorkGroup(kernel.handle(), device), constant!(CL_KERNEL_COMPILE_WORK_GROUP_SIZE), required)?;
    let range = NdRange::of_groups([2, 1, 3], SIZE);
    expect_stored(t, &kernel, range, |item| range.local_linear_id(item))?;
    let out = t.output::<u32>(range.items())?;
    let other_size = kernel.launch_on(t.queue(), NdRange::new(range.global, [2, 3, 2]), (&out,));
    t.expect_error(other_size, &[if required == SIZE { CL_INVALID_WORK_GROUP_SIZE } else { CL_SUCCESS }])
}
make_utest!(local_size, params = ["literals", "ids", "hint"]);

fn sub_group_query(t: &Test, kernel: &Kernel, name: u32, input: Option<usize>) -> Result<Data<usize>> {
    let (input, mut answer) = (input.map(|value| Data::new(&[value])), Data::poisoned(1));
    let input = (input.as_ref().map_or(0, Data::size), input.as_ref());
    api::sub_group_info(kernel, t.device(), name, input, (answer.size(), &mut answer), None)?;
    Ok(answer)
}

/// `SubgroupSize` gives the kernel sub-groups of a size that the device lists.
///
/// Spec: SPIR-V Environment, SPIR-V 1.1
/// Spec: cl_intel_required_subgroup_size
fn required_sub_group_size(t: &Test) -> Outcome {
    let sizes = usable_sizes(t)?;
    let size = sizes.iter().copied().find(|&size| size >= 4).unwrap_or(sizes[0]);
    let modes = format!("OpCapability SubgroupDispatch\nOpExecutionMode %kernel SubgroupSize {size}");
    let kernel = storing(t, "spirv_sub_group_size", Version(1, 1), &modes, "%value = OpLoad %uint %SubgroupSize")?;
    expect_stored(t, &kernel, NdRange::of_groups([2], [3 * size]), |_| size)
}
make_utest!(required_sub_group_size, requires = [Need::OpenCl(2, 2), SUB_GROUPS]);

/// `SubgroupsPerWorkgroup` is the kernel's required number of sub-groups.
///
/// Spec: SPIR-V Environment, SPIR-V 1.1
/// Spec: OpenCL API, Kernel Object Queries
fn required_sub_group_count(t: &Test) -> Outcome {
    let count = t.device().info::<u32>(CL_DEVICE_MAX_NUM_SUB_GROUPS)?.min(2) as usize;
    let modes = format!("OpCapability SubgroupDispatch\nOpExecutionMode %kernel SubgroupsPerWorkgroup {count}");
    let kernel = storing(t, "spirv_sub_group_count", Version(1, 1), &modes, "%value = OpLoad %uint %NumSubgroups")?;
    let required = sub_group_query(t, &kernel, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, None)?;
    t.check(&required).title("CL_KERNEL_COMPILE_NUM_SUB_GROUPS").each_as(api::SIZE_T, |_| count as u64)?;
    // The answer is 0 if no work-group of one dimension has that many sub-groups.
    let local = sub_group_query(t, &kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, Some(count))?;
    t.given(&local);
    match local[0] {
        0 => Ok(()),
        local => expect_stored(t, &kernel, NdRange::of_groups([2], [local]), |_| count),
    }
}
make_utest!(required_sub_group_count, requires = [Need::OpenCl(2, 2), SUB_GROUPS]);
