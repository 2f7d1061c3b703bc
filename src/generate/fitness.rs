//! The reasons for which a valid plan cannot judge a device.

use super::plan::{Plan, Space};
use super::usage::Usage;
use crate::{Outcome, Result, Source, Stop, Test};
use opencl_sys::{
    CL_DEVICE_LOCAL_MEM_SIZE, CL_DEVICE_MAX_CONSTANT_ARGS, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
    CL_DEVICE_MAX_PARAMETER_SIZE,
};

/// A device may pad each local variable to the size of the largest type.
const LOCAL_ALIGNMENT: usize = 128;

const SIZE_PROBE: &str = "
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void sub_group_sizes(global uint4 *out) {
    size_t item = 0;
    for (int axis = 2; axis >= 0; axis--)
        item = item * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    out[item] = (uint4)(get_sub_group_local_id(), get_sub_group_size(), get_max_sub_group_size(), 0);
}
";

/// Skips a plan that needs more local or constant memory, or more arguments, than the device has, as an embedded one may.
pub fn require_memory(t: &Test, plan: &Plan, usage: &Usage) -> Outcome {
    let sizes_in = |space| {
        let variables = usage.variables.iter().map(|&id| plan.variables[id]);
        variables.filter(move |variable| variable.space == space).map(|variable| plan.layout(variable.ty).size)
    };
    let local = sizes_in(Space::Local).map(|size| (size * plan.launch.group_size()).next_multiple_of(LOCAL_ALIGNMENT));
    let constant = sizes_in(Space::Constant).map(|size| size * plan.launch.elements());
    let needs: [(_, _, usize); 2] = [
        ("local", CL_DEVICE_LOCAL_MEM_SIZE, local.sum()),
        ("constant", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constant.sum()),
    ];
    let arguments = usage.arguments(plan);
    let by_value: usize = sizes_in(Space::Argument).sum();
    // One more buffer may record the sub-groups.
    if by_value + (arguments.len() + 1) * size_of::<u64>() > t.device().info(CL_DEVICE_MAX_PARAMETER_SIZE)? {
        return Err(Stop::skip("needs more room for arguments"));
    }
    if sizes_in(Space::Constant).count() > t.device().info::<u32>(CL_DEVICE_MAX_CONSTANT_ARGS)? as usize {
        return Err(Stop::skip("needs more constant arguments"));
    }
    for (space, limit, bytes) in needs {
        if bytes as u64 > t.device().info(limit)? {
            return Err(Stop::skip(format!("needs more {space} memory")));
        }
    }
    Ok(())
}

/// Whether `get_sub_group_size` gives the maximum in a partial sub-group of the plan's launch. The specification can
/// be read to allow that, and a broadcast from a lane below that size may then name one that does not exist.
pub fn counts_absent_lanes(t: &Test, plan: &Plan) -> Result<bool> {
    let range = plan.launch.range();
    let kernel =
        t.kernel(Source::text("sub_group_sizes.cl", SIZE_PROBE, "sub_group_sizes").option(plan.build_options()))?;
    let out = t.output::<[u32; 4]>(range.items())?;
    kernel.launch(range, (&out,))?;
    let answers = out.read()?;
    let counted: u64 = answers.iter().filter(|[lane, ..]| *lane == 0).map(|&[_, size, ..]| u64::from(size)).sum();
    Ok(counted > range.items() as u64 && answers.iter().all(|[_, size, max, _]| size == max))
}
