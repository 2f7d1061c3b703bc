//! Valid ranges: offsets, many groups, short last groups, and groups that the driver chooses.
//!
//! Kernel: group_size/roll_call.cl roll_call
//! Spec: OpenCL API, Executing Kernels
//! Spec: OpenCL API, Mapping Work-items Onto an ND-range

use super::counter::Counter;
use super::{AXES, axis_named, source};
use crate::group_size::roll_call::{self, RollCall};
use crate::support::groups::{OFFSETS, offset_if_supported};
use cl_utest::api::on;
use cl_utest::{Kernel, NdRange, Need, Outcome, Test, make_utest};

/// Each of 16 by 8 groups sees its own `get_group_id`, whatever the groups' size.
///
/// Kernel: ndrange/launches.cl workgroup_id
fn workgroup_id(t: &Test) -> Outcome {
    let kernel = t.kernel(source("workgroup_id"))?;
    for local in [[1, 1], kernel.fit([3, 2])?] {
        let (xs, ys) = (t.output::<f32>(16 * 8)?, t.output::<f32>(16 * 8)?);
        kernel.launch(NdRange::of_groups([16, 8], local), (&xs, &ys))?;
        let writer = |i: usize| (i % 8 * local[1] * 16 + i / 8) * local[0];
        t.check(&xs.read()?).title("get_group_id(0)").item_of(writer).each(|i| (i / 8) as f32)?;
        t.check(&ys.read()?).title("get_group_id(1)").item_of(writer).each(|i| (i % 8) as f32)?;
    }
    Ok(())
}
make_utest!(workgroup_id);

/// An offset on one axis moves the global ids on that axis alone, and need not be a multiple of the local size.
fn offset(t: &Test, axis: &str) -> Outcome {
    let (kernel, axis) = (t.kernel(roll_call::source())?, axis_named(axis));
    let local = kernel.fit([4, 3, 2])?;
    for (dimensions, by) in (axis + 1..=3).flat_map(|dimensions| [1, 24, 65_543].map(|by| (dimensions, by))) {
        let mut range = NdRange::of_groups([2, 3, 4], &local[..dimensions]);
        range.offset[axis] = by;
        roll_call::take(t, &kernel, range)?;
    }
    Ok(())
}
make_utest!(offset, requires = [OFFSETS], params = AXES);

/// An axis may have more groups than 16 bits can count; with `--thorough`, more than 20 bits.
fn many_groups(t: &Test, axis: &str) -> Outcome {
    let kernel = t.kernel(roll_call::source())?;
    let mut groups = [1; 3];
    groups[axis_named(axis)] = if t.thorough() { (1 << 20) + 3 } else { (1 << 16) + 3 };
    roll_call::take(t, &kernel, NdRange::of_groups(groups, [1, 1, 1]))
}
make_utest!(many_groups, params = AXES);

/// Launches each global size with no local size, and judges it by the groups that the driver chose, which may have
/// `most` work-items.
fn driver_chooses(t: &Test, kernel: &Kernel, dimensions: usize, must_be_uniform: bool, most: usize) -> Outcome {
    let globals: &[&[usize]] = match dimensions {
        1 => &[&[1], &[96], &[1021], &[8200]],
        2 => &[&[1, 67], &[30, 28]],
        _ => &[&[5, 7, 3], &[2, 1, 130]],
    };
    for (index, global) in globals.iter().enumerate() {
        let range = offset_if_supported(t, NdRange::any_local(global), [3, 10, 21].map(|by| by * (index % 2)));
        let roll = RollCall::launch(t, kernel, range)?;
        let local = roll.local_size(t)?;
        let divides = (0..3).all(|axis| range.global[axis].is_multiple_of(local[axis]));
        let fits = (0..3).all(|axis| (1..=t.device().max_work_item_sizes[axis]).contains(&local[axis]));
        let valid = fits && local.iter().product::<usize>() <= most && (divides || !must_be_uniform);
        t.premise(|| {
            t.expect(valid, || format!("the driver chose groups of {local:?}, which it may not, for {range}"))
        })?;
        roll.check(t, NdRange { local: Some(local), ..range })?;
    }
    Ok(())
}

/// With a NULL local size, an OpenCL C 1.x kernel gets uniform groups within the device's limits.
fn chosen_groups(t: &Test, dimensions: usize) -> Outcome {
    driver_chooses(t, &t.kernel(roll_call::source())?, dimensions, true, t.device().max_work_group_size)
}
make_utest!(chosen_groups, params = 1..=3);

/// Those groups are also within `CL_KERNEL_WORK_GROUP_SIZE`.
fn null_local_size(t: &Test, dimensions: usize) -> Outcome {
    let kernel = t.kernel(roll_call::source())?;
    driver_chooses(t, &kernel, dimensions, true, kernel.max_group_size()?)
}
make_utest!(
    null_local_size,
    known_issue = "CL_KERNEL_WORK_GROUP_SIZE can be read as a limit on every launch, or only on the local sizes that \
                   an application gives",
    params = 1..=3
);

/// Where groups may be non-uniform, a NULL local size still gives groups that tile the range.
fn null_local_size_non_uniform(t: &Test, dimensions: usize) -> Outcome {
    driver_chooses(
        t,
        &t.kernel(roll_call::source().newest_language())?,
        dimensions,
        false,
        t.device().max_work_group_size,
    )
}
make_utest!(null_local_size_non_uniform, requires = [Need::NonUniformGroups], params = 1..=3);

/// What the local size leaves over on an axis forms one short group, which comes last.
fn non_uniform(t: &Test, axes: &str) -> Outcome {
    let kernel = t.kernel(roll_call::source().newest_language())?;
    let local = kernel.fit([8, 3, 4])?;
    for (whole_groups, one_item) in [(2, true), (1, false), (0, false)] {
        let size = |axis: usize| match axes.contains(AXES[axis]) {
            true => whole_groups * local[axis] + if one_item { 1 } else { (local[axis] - 1).max(1) },
            false => 2 * local[axis],
        };
        let range = NdRange::new([0, 1, 2].map(size), local);
        roll_call::take(t, &kernel, if one_item { range } else { range.offset([9, 5, 2]) })?;
    }
    Ok(())
}
make_utest!(non_uniform, requires = [Need::NonUniformGroups], params = ["x", "y", "z", "xyz"]);

/// `clEnqueueTask` runs exactly one work-item.
///
/// Kernel: ndrange/launches.cl count_items
/// Spec: OpenCL API, Executing Kernels
fn task(t: &Test) -> Outcome {
    let counter = Counter::new(t)?;
    on(t.queue()).task(&counter.kernel)?;
    counter.expect(t, 1)
}
make_utest!(task);
