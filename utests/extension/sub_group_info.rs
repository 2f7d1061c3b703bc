//! The function of `cl_khr_subgroups`. The sub-groups' own family has the core function and the builtins.
//!
//! Kernel: extension/sub_group_info.cl report_sub_groups
//! Spec: cl_khr_subgroups

use super::answers::expect_number;
use crate::support::tables::Row;
use cl_utest::api::SIZE_T;
use cl_utest::sys::*;
use cl_utest::{Constant, Data, Kernel, NdRange, Need, Outcome, Result, Source, Test, call, constant, make_utest};

const FAMILY: &str = "extension::clGetKernelSubGroupInfoKHR";
const SUB_GROUPS: Need = Need::Extension("cl_khr_subgroups");
const WORD: usize = size_of::<usize>();

/// In the order of the kernel's report.
const QUERIES: [Constant<u32>; 2] =
    constant!(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR);

fn kernel<'t>(t: &Test<'t>) -> Result<Kernel<'t>> {
    t.kernel(Source::file("extension/sub_group_info", "report_sub_groups").newest_language())
}

/// Asks about a local size of one dimension, with the sizes that the driver is told. Gives the answer and its size.
fn ask(t: &Test, kernel: &Kernel, query: u32, local: usize, [input_size, room]: [usize; 2]) -> Result<[Data<u8>; 2]> {
    // Not 1, which would hide a read past the only axis.
    let (device, input) = (t.device(), Data::new(&[local, 3, 3]));
    let [mut answer, mut size] = [Data::poisoned(WORD), Data::poisoned(WORD)];
    // SAFETY: no caller gives a size above one word.
    unsafe {
        call!(clGetKernelSubGroupInfoKHR(kernel, device, query, input_size, &input, room, &mut answer, &mut size))
    }?;
    Ok([answer, size])
}

/// The largest size and the number of sub-groups for a local size are those that a launch with it has.
fn matches_launch(t: &Test) -> Outcome {
    let (kernel, out) = (kernel(t)?, t.output::<u32>(2)?);
    let [local] = kernel.fit([48])?;
    kernel.launch(NdRange::of_groups([2], [local]), (&out,))?;
    let seen = out.read()?;
    t.given(&seen);
    for (Constant(query, title), &seen) in QUERIES.into_iter().zip(seen.iter()) {
        let [answer, size] = ask(t, &kernel, query, local, [WORD, WORD])?;
        expect_number(t, "param_value_size_ret", &size, SIZE_T, WORD as u64)?;
        expect_number(t, title, &answer, SIZE_T, u64::from(seen))?;
    }
    Ok(())
}
make_utest!(matches_launch, family = FAMILY, requires = [SUB_GROUPS], harm = Query);

/// An unknown query, an empty input and too little room for the answer each give `CL_INVALID_VALUE`.
fn invalid_value(t: &Test, Row(_, (query, sizes)): Row<(u32, [usize; 2])>) -> Outcome {
    t.expect_error(ask(t, &kernel(t)?, query, 1, sizes), &[CL_INVALID_VALUE])
}
make_utest!(
    invalid_value,
    family = FAMILY,
    requires = [SUB_GROUPS],
    harm = ErrorCode,
    params = [
        Row("unknown_query", (CL_KERNEL_NUM_ARGS, [WORD, WORD])),
        Row("empty_input", (CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR, [0, WORD])),
        Row("short_answer", (CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR, [WORD, WORD - 1])),
    ]
);
