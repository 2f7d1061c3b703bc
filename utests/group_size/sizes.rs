//! Local sizes from one work-item to the most that the device takes.
//!
//! Kernel: group_size/roll_call.cl roll_call
//! Spec: OpenCL API, Executing Kernels

use super::roll_call;
use cl_utest::{NdRange, Outcome, Test, make_utest};

/// Runs a few groups of each size, shrunk to what the device allows.
fn groups_of(t: &Test, locals: &[&[usize]]) -> Outcome {
    let kernel = t.kernel(roll_call::source())?;
    locals.iter().try_for_each(|wanted| {
        let fitted = kernel.fit(NdRange::any_local(wanted).global)?;
        let groups = if fitted.iter().product::<usize>() > 256 { [2, 1, 1] } else { [3, 2, 4] };
        roll_call::take(t, &kernel, NdRange::of_groups(groups, &fitted[..wanted.len()]))
    })
}

fn longest_on(t: &Test, axis: usize) -> Outcome {
    let kernel = t.kernel(roll_call::source())?;
    let mut local = [1; 3];
    local[axis] = usize::MAX;
    let local = kernel.fit(local)?;
    roll_call::take(t, &kernel, NdRange::new(local, local))?;
    let mut groups = [1; 3];
    (groups[axis], groups[(axis + 1) % 3]) = (2, 2);
    roll_call::take(t, &kernel, NdRange::of_groups(groups, local))
}

/// A group may be as wide as both `CL_DEVICE_MAX_WORK_ITEM_SIZES[0]` and `CL_KERNEL_WORK_GROUP_SIZE` allow.
fn max_local_size_x(t: &Test) -> Outcome {
    longest_on(t, 0)
}
make_utest!(max_local_size_x);

/// A group may be as tall as both `CL_DEVICE_MAX_WORK_ITEM_SIZES[1]` and `CL_KERNEL_WORK_GROUP_SIZE` allow.
fn max_local_size_y(t: &Test) -> Outcome {
    longest_on(t, 1)
}
make_utest!(max_local_size_y);

/// A group may be as deep as both `CL_DEVICE_MAX_WORK_ITEM_SIZES[2]` and `CL_KERNEL_WORK_GROUP_SIZE` allow.
fn max_local_size_z(t: &Test) -> Outcome {
    longest_on(t, 2)
}
make_utest!(max_local_size_z);

/// The largest group may spread over several axes, and one item less is as good as the limit.
fn largest_groups(t: &Test) -> Outcome {
    let most = t.kernel(roll_call::source())?.max_group_size()?;
    let share = |divisor: usize| (most / divisor).max(1);
    groups_of(t, &[&[share(16), 16], &[4, share(32), 8], &[3, share(15), 5], &[(most - 1).max(1)]])
}
make_utest!(largest_groups);

/// A local size may be prime on every axis.
fn prime_groups(t: &Test) -> Outcome {
    groups_of(t, &[&[13], &[251], &[11, 5], &[3, 7, 5]])
}
make_utest!(prime_groups);

/// A group may be one work-item wide on any of its axes.
fn one_wide_groups(t: &Test) -> Outcome {
    groups_of(t, &[&[1], &[1, 1], &[1, 1, 1], &[1, 19], &[1, 1, 9], &[1, 6, 5], &[10, 1, 3]])
}
make_utest!(one_wide_groups);

/// A group may be one item more or less than a vector width; `--thorough` tries every size up to 260.
fn odd_groups(t: &Test) -> Outcome {
    let sizes = if t.thorough() { (1..=260).collect() } else { vec![3, 9, 15, 31, 33, 63, 65, 129] };
    groups_of(t, &sizes.chunks(1).collect::<Vec<_>>())
}
make_utest!(odd_groups);
