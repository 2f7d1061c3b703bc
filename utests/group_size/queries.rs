//! `clGetKernelWorkGroupInfo`, against the device's limits and what really launches.
//!
//! Kernel: group_size/roll_call.cl roll_call
//! Spec: OpenCL API, Kernel Object Queries

use super::{heavy, roll_call};
use cl_utest::api::Info;
use cl_utest::sys::*;
use cl_utest::{Kernel, Local, NdRange, Need, Object, Outcome, Test, constant, make_utest};

pub fn group_info<'a>(t: &Test<'a>, kernel: &'a Kernel) -> Info<'a> {
    Info::WorkGroup(kernel.handle(), t.device())
}

/// `CL_KERNEL_WORK_GROUP_SIZE` is from 1 to `CL_DEVICE_MAX_WORK_GROUP_SIZE`.
fn query_work_group_size(t: &Test) -> Outcome {
    let size: usize = group_info(t, &t.kernel(roll_call::source())?).value(constant!(CL_KERNEL_WORK_GROUP_SIZE))?;
    let most = t.device().max_work_group_size;
    t.expect((1..=most).contains(&size), || {
        format!("CL_KERNEL_WORK_GROUP_SIZE is {size}; the device's limit is {most}")
    })
}
make_utest!(query_work_group_size, harm = Query);

/// The preferred multiple is only a hint: groups of that size run, and so do groups of one item more.
fn query_preferred_multiple(t: &Test) -> Outcome {
    let kernel = t.kernel(roll_call::source())?;
    let multiple: usize = group_info(t, &kernel).value(constant!(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE))?;
    t.premise(|| t.expect(multiple > 0, || "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE is 0".into()))?;
    [multiple, multiple.saturating_add(1)]
        .into_iter()
        .try_for_each(|size| roll_call::take(t, &kernel, NdRange::of_groups([3], kernel.fit([size])?)))
}
make_utest!(query_preferred_multiple, requires = [Need::OpenCl(1, 1)], harm = Query);

/// `CL_KERNEL_LOCAL_MEM_SIZE` includes the kernel's local variables, and its local arguments as last set.
///
/// Kernel: group_size/heavy.cl local_table
fn query_local_mem_size(t: &Test, counted: &str) -> Outcome {
    let declared_words = if counted == "variable" { 150 } else { 0 };
    let kernel = t.kernel(heavy::local_table(declared_words))?;
    let out = t.output::<u32>(1)?;
    let argument_sizes: &[usize] = if declared_words > 0 { &[4] } else { &[36, 900] };
    argument_sizes.iter().try_for_each(|&bytes| {
        kernel.set_args((&out, 1_u32, Local(bytes)))?;
        let used: u64 = group_info(t, &kernel).value(constant!(CL_KERNEL_LOCAL_MEM_SIZE))?;
        let least = bytes.max(declared_words * 4) as u64;
        t.expect(used >= least, || format!("CL_KERNEL_LOCAL_MEM_SIZE is {used}, but the {counted} has {least} bytes"))
    })
}
make_utest!(query_local_mem_size, harm = Query, params = ["variable", "argument"]);

/// The device may be NULL when the kernel has only one, and the answer is then that device's.
fn query_without_device(t: &Test) -> Outcome {
    let kernel = t.kernel(roll_call::source())?;
    let answer = Info::WorkGroupOfOnlyDevice(kernel.handle()).get::<usize>(constant!(CL_KERNEL_WORK_GROUP_SIZE))?;
    t.expect_eq("CL_KERNEL_WORK_GROUP_SIZE", &answer[..], &[kernel.max_group_size()?])
}
make_utest!(query_without_device, harm = Query);

/// `CL_KERNEL_GLOBAL_WORK_SIZE` is for built-in kernels, and gives `CL_INVALID_VALUE` for others.
fn query_global_work_size(t: &Test) -> Outcome {
    let kernel = t.kernel(roll_call::source())?;
    t.expect_error(group_info(t, &kernel).get::<usize>(constant!(CL_KERNEL_GLOBAL_WORK_SIZE)), &[CL_INVALID_VALUE])
}
make_utest!(query_global_work_size, requires = [Need::OpenCl(1, 2)], harm = Query);
