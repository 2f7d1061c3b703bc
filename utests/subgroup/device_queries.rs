//! What a kernel can ask about the sub-groups of a block that it might enqueue.
//!
//! Kernel: subgroup/layout.cl ask_about_block
//! Spec: OpenCL C, Sub-Group Functions

use cl_utest::{NdRange, Need, Outcome, Source, Test, Want, make_utest};

/// All sub-groups but the last have the size that `get_kernel_max_sub_group_size_for_ndrange`
/// gives, so the count for a local size follows from it.
fn get_kernel_sub_group_count_for_ndrange(t: &Test) -> Outcome {
    let kernel = t.kernel(Source::template("subgroup/layout", "ask_about_block").newest_language())?;
    for wanted in [1, 19, 64, 67] {
        let (local_size, answers) = (kernel.fit([wanted])?[0] as u32, t.output::<u32>(3)?);
        kernel.launch(NdRange::new([1], [1]), (&answers, local_size))?;
        let answers = answers.read()?;
        t.check(&answers).title(format!("the size and count for a local size of {local_size}")).each(|index| {
            match index {
                0 => Want::NonZero,
                1 => Want::Exactly(local_size.div_ceil(answers[0].max(1))),
                _ => Want::Undefined,
            }
        })?;
    }
    Ok(())
}
make_utest!(
    get_kernel_sub_group_count_for_ndrange,
    requires = [
        Need::AnyOf(&[Need::Extension("cl_khr_subgroups"), Need::Feature("__opencl_c_subgroups")]),
        Need::Feature("__opencl_c_device_enqueue")
    ],
);
