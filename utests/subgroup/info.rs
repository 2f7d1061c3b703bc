//! The queries of `clGetKernelSubGroupInfo` that take no local size, and its errors.
//!
//! Kernel: subgroup/layout.cl survey
//! Spec: OpenCL API, Kernel Object Queries

use super::survey::{self, Survey};
use cl_utest::api::{SIZE_T, sub_group_info};
use cl_utest::sys::*;
use cl_utest::{Data, IntoWant, Kernel, Named, NdRange, Need, Outcome, Result, Test, Want, make_utest, poison};

pub const FAMILY: &str = "subgroup::clGetKernelSubGroupInfo";
pub const QUERY: Need = Need::OpenCl(2, 1);

/// Room for the longest input or answer, so that a driver that ignores their sizes stays inside it.
const ROOM: usize = 4;

/// The `len` values that a query gave, and the untouched room after them.
pub struct Answer {
    values: Data<usize>,
    len: usize,
}

impl Answer {
    pub fn expect<W: IntoWant<u64>>(&self, t: &Test, title: impl Into<String>, want: impl Fn(usize) -> W) -> Outcome {
        t.check(&self.values)
            .title(title)
            .each_as(SIZE_T, |index| if index < self.len { want(index).into_want() } else { Want::Exactly(poison()) })
    }
}

/// Asks for `len` values, and checks the size that the driver reports.
pub fn ask(t: &Test, kernel: &Kernel, query: u32, input: &[usize], len: usize) -> Result<Answer> {
    let (input_size, room) = (size_of_val(input), len * size_of::<usize>());
    // Not 1, which would hide a read past the last axis.
    let input = Data::new(&[input, &[3; ROOM][input.len()..]].concat());
    let (mut values, mut size) = (Data::<usize>::poisoned(ROOM), Data::<usize>::poisoned(1));
    sub_group_info(kernel, t.device(), query, (input_size, Some(&input)), (room, &mut values), Some(&mut size))?;
    t.check(&size).title("param_value_size_ret").each_as(SIZE_T, |_| room as u64)?;
    Ok(Answer { values, len })
}

#[derive(Clone, Copy)]
struct Size(Option<usize>);

impl Named for Size {
    fn name(&self) -> String {
        self.0.map_or("default_size".into(), |size| format!("size{size}"))
    }
}

const SIZES: [Size; 2] = [Size(None), Size(Some(8))];

/// `CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT` gives a one-dimensional local size with exactly that
/// many sub-groups, none of them partial; or zeros if there is none, which cannot be so for one sub-group.
fn local_size_for_count(t: &Test, Size(size): Size) -> Outcome {
    let kernel = survey::kernel(t, size)?;
    let [most] = kernel.fit([kernel.max_group_size()?])?;
    for (count, axes) in [(1, 1), (2, 2), (3, 3), (7, 1)] {
        let local = ask(t, &kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[count], axes)?;
        let known = size.map(|size| size * count);
        let is_refused = local.values[0] == 0 && known.map_or(count > 1, |known| known > most);
        local.expect(t, format!("the local size for {count} sub-groups"), |axis| match axis {
            _ if is_refused => Want::Exactly(0),
            0 => known.map_or(Want::Between(1, most as u64), |known| Want::Exactly(known as u64)),
            _ => Want::Exactly(1),
        })?;
        if !is_refused {
            let survey = Survey::take(t, &kernel, NdRange::of_groups(&[2, 1, 1][..axes], &local.values[..axes]))?;
            let title = format!("with the local size for {count} sub-groups");
            survey.check(t, &format!("get_num_sub_groups() {title}"), &survey.counts, |_| count as u32)?;
            survey.check(t, &format!("get_sub_group_size() {title}"), &survey.sizes, |_| {
                (local.values[0] / count) as u32
            })?;
        }
    }
    Ok(())
}
make_utest!(local_size_for_count, family = FAMILY, requires = [QUERY], harm = Query, params = SIZES);

/// For more sub-groups than a work-group can have work-items, every element of that local size is 0.
fn local_size_for_too_many(t: &Test) -> Outcome {
    let kernel = survey::kernel(t, None)?;
    let count = t.device().max_work_group_size + 1;
    for axes in 1..=3 {
        let local = ask(t, &kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &[count], axes)?;
        local.expect(t, format!("the local size for {count} sub-groups"), |_| 0)?;
    }
    Ok(())
}
make_utest!(local_size_for_too_many, family = FAMILY, requires = [QUERY], harm = Query);

/// `CL_KERNEL_MAX_NUM_SUB_GROUPS` is at least the number in the kernel's largest work-group, and at most
/// `CL_DEVICE_MAX_NUM_SUB_GROUPS`.
fn max_num_sub_groups(t: &Test, Size(size): Size) -> Outcome {
    let kernel = survey::kernel(t, size)?;
    let largest = Survey::take(t, &kernel, NdRange::of_groups([1], kernel.fit([kernel.max_group_size()?])?))?;
    let answer = ask(t, &kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, &[], 1)?;
    let most: u32 = t.device().info(CL_DEVICE_MAX_NUM_SUB_GROUPS)?;
    answer.expect(t, "CL_KERNEL_MAX_NUM_SUB_GROUPS", |_| Want::Between(1, most.into()))?;
    let (items, sub_groups) = (largest.sub_groups_seen.len(), largest.sub_groups_seen[0].into());
    let title = format!("CL_KERNEL_MAX_NUM_SUB_GROUPS, given {sub_groups} sub-groups in a work-group of {items}");
    answer.expect(t, title, |_| Want::Between(sub_groups, items.max(most as usize) as u64))
}
make_utest!(max_num_sub_groups, family = FAMILY, requires = [QUERY], harm = Query, params = SIZES);

/// `CL_KERNEL_COMPILE_NUM_SUB_GROUPS` is 0 for a kernel that names no number of sub-groups.
fn compile_num_sub_groups(t: &Test) -> Outcome {
    let answer = ask(t, &survey::kernel(t, None)?, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, &[], 1)?;
    answer.expect(t, "CL_KERNEL_COMPILE_NUM_SUB_GROUPS", |_| 0)
}
make_utest!(compile_num_sub_groups, family = FAMILY, requires = [QUERY], harm = Query);

/// `CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL` is the size that the kernel requires, or 0.
///
/// Spec: cl_intel_required_subgroup_size
fn compile_sub_group_size(t: &Test, Size(size): Size) -> Outcome {
    let answer = ask(t, &survey::kernel(t, size)?, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, &[], 1)?;
    answer.expect(t, "CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL", |_| size.unwrap_or(0) as u64)
}
make_utest!(
    compile_sub_group_size,
    family = FAMILY,
    requires = [QUERY, Need::Extension("cl_intel_required_subgroup_size")],
    harm = Query,
    params = SIZES
);

/// An unknown query, too little room for the answer, and a missing or ill-sized input each give `CL_INVALID_VALUE`.
fn invalid_value(t: &Test, mistake: &str) -> Outcome {
    let (kernel, device) = (survey::kernel(t, None)?, t.device());
    let (input, mut answer) = (Data::new(&[1_usize; 4]), Data::<usize>::poisoned(1));
    let (query, word) = (CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size_of::<usize>());
    let (query, input_size, room) = match mistake {
        "unknown_query" => (CL_KERNEL_NUM_ARGS, word, word),
        "short_answer" => (query, word, word - 1),
        "empty_input" => (query, 0, word),
        "ragged_input" => (query, word + 1, word),
        _ => (query, word, word),
    };
    let input = (mistake != "null_input").then_some(&input);
    let result = sub_group_info(&kernel, device, query, (input_size, input), (room, &mut answer), None);
    t.expect_error(result, &[CL_INVALID_VALUE])
}
make_utest!(
    invalid_value,
    family = FAMILY,
    requires = [QUERY],
    harm = ErrorCode,
    params = ["unknown_query", "short_answer", "empty_input", "ragged_input", "null_input"]
);
