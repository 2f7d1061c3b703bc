//! Shapes that a launch must refuse. Each has one fault, and must run nothing.
//!
//! Kernel: ndrange/launches.cl count_items
//! Spec: OpenCL API, Executing Kernels

use super::counter::Counter;
use super::{AXES, axis_named, size_max};
use crate::group_size::required::Required;
use cl_utest::api::on;
use cl_utest::sys::*;
use cl_utest::{NdRange, Need, Outcome, Source, Stop, Test, make_utest};

fn refuses(t: &Test, counter: &Counter, ranges: &[NdRange], codes: &[i32]) -> Outcome {
    ranges.iter().try_for_each(|&range| t.expect_error(counter.enqueue(t, range), codes))?;
    counter.expect_none_ran(t)
}

/// `size` on one axis and 1 on the others.
fn along(axis: usize, size: usize) -> [usize; 3] {
    std::array::from_fn(|other| if other == axis { size } else { 1 })
}

/// No dimensions, or more than `CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS`, give `CL_INVALID_WORK_DIMENSION`.
fn error_work_dimension(t: &Test, fault: &str) -> Outcome {
    let counter = Counter::new(t)?;
    let most: u32 = t.device().info(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)?;
    let dimensions = if fault == "zero" { 0 } else { most + 1 };
    t.expect_error(counter.enqueue_sizes(t, dimensions, &vec![1; most as usize + 1]), &[CL_INVALID_WORK_DIMENSION])?;
    counter.expect_none_ran(t)
}
make_utest!(error_work_dimension, harm = ErrorCode, params = ["zero", "too_many"]);

/// An offset that, with the global size, exceeds the device's `size_t` gives `CL_INVALID_GLOBAL_OFFSET`.
fn error_offset_overflow(t: &Test, axis: &str) -> Outcome {
    let (counter, axis) = (Counter::new(t)?, axis_named(axis));
    let mut range = NdRange::any_local(&along(axis, 6)[..=axis]);
    range.offset[axis] = size_max(t) - 2;
    let mut by_one = NdRange::new(along(axis, 6), [1, 1, 1]);
    by_one.offset[axis] = size_max(t) - 5;
    refuses(t, &counter, &[range, by_one], &[CL_INVALID_GLOBAL_OFFSET])
}
make_utest!(error_offset_overflow, requires = [Need::OpenCl(1, 1)], harm = ErrorCode, params = AXES);

/// A global size that exceeds the device's `size_t` gives `CL_INVALID_GLOBAL_WORK_SIZE`.
fn error_global_size_overflow(t: &Test) -> Outcome {
    let size = size_max(t).checked_add(2).ok_or(Stop::skip("needs a narrower size_t than the host's"))?;
    let codes = [CL_INVALID_GLOBAL_WORK_SIZE, CL_INVALID_GLOBAL_OFFSET];
    refuses(t, &Counter::new(t)?, &[NdRange::new([size], [1])], &codes)
}
make_utest!(error_global_size_overflow, harm = ErrorCode);

fn refuses_short_groups(t: &Test, source: Source) -> Outcome {
    let counter = Counter::of(t, t.kernel(source)?)?;
    let mut ranges = Vec::new();
    for axis in 0..3 {
        let local = along(axis, 4);
        if counter.kernel.allows(local)? {
            ranges.extend([9, 3].map(|global| NdRange::new(&along(axis, global)[..=axis], &local[..=axis])));
        }
    }
    if ranges.is_empty() {
        return Err(Stop::skip("the device's work-groups are too small"));
    }
    refuses(t, &counter, &ranges, &[CL_INVALID_WORK_GROUP_SIZE])
}

/// In OpenCL C 1.x, a local size that does not divide the global size gives `CL_INVALID_WORK_GROUP_SIZE`.
fn error_indivisible(t: &Test) -> Outcome {
    // Named, so that a -cl-std for the whole run does not replace it.
    let oldest = t.device().languages.iter().rfind(|language| language.0 == 1);
    let source = Counter::source(t)?;
    refuses_short_groups(t, oldest.map_or(source.clone(), |&language| source.language(language)))
}
make_utest!(error_indivisible, harm = ErrorCode);

/// So it does in later versions, on a device without non-uniform groups or with `-cl-uniform-work-group-size`.
fn error_indivisible_newest_language(t: &Test) -> Outcome {
    let source = Counter::source(t)?.newest_language();
    let must_ask = t.device().supports(Need::NonUniformGroups);
    refuses_short_groups(t, if must_ask { source.option("-cl-uniform-work-group-size") } else { source })
}
make_utest!(error_indivisible_newest_language, requires = [Need::Language(2, 0)], harm = ErrorCode);

/// From OpenCL 3.1, a local size of zero gives `CL_INVALID_WORK_GROUP_SIZE`.
fn error_zero_local_size(t: &Test) -> Outcome {
    let ranges = [0, 1, 2].map(|axis| NdRange::new([2, 2, 2], along(axis, 0)));
    refuses(t, &Counter::new(t)?, &ranges, &[CL_INVALID_WORK_GROUP_SIZE])
}
make_utest!(error_zero_local_size, requires = [Need::OpenCl(3, 1)], harm = ErrorCode);

/// More items in a group than the kernel's or the device's limit give `CL_INVALID_WORK_GROUP_SIZE`.
fn error_group_too_large(t: &Test, limit_of: &str) -> Outcome {
    let (counter, device) = (Counter::new(t)?, t.device());
    let most = if limit_of == "kernel" { counter.kernel.max_group_size()? } else { device.max_work_group_size };
    let [wide, tall, _] = device.max_work_item_sizes;
    let x = wide.min(most / 2 + 1).max(1);
    let y = most / x + 1;
    let codes = [CL_INVALID_WORK_GROUP_SIZE, CL_INVALID_WORK_ITEM_SIZE];
    refuses(t, &counter, &[NdRange::new([x, y], [x, y])], &codes[..if y > tall { 2 } else { 1 }])
}
make_utest!(error_group_too_large, harm = ErrorCode, params = ["kernel", "device"]);

/// An axis longer than `CL_DEVICE_MAX_WORK_ITEM_SIZES` gives `CL_INVALID_WORK_ITEM_SIZE`, unless the group is too
/// large as well.
fn error_axis_too_long(t: &Test, axis: &str) -> Outcome {
    let (counter, axis) = (Counter::new(t)?, axis_named(axis));
    let local = along(axis, t.device().max_work_item_sizes[axis] + 1);
    let codes = [CL_INVALID_WORK_ITEM_SIZE, CL_INVALID_WORK_GROUP_SIZE];
    let applying = if local[axis] > counter.kernel.max_group_size()? { 2 } else { 1 };
    refuses(t, &counter, &[NdRange::new(local, local)], &codes[..applying])
}
make_utest!(error_axis_too_long, harm = ErrorCode, params = AXES);

/// A local size other than the required one gives `CL_INVALID_WORK_GROUP_SIZE`, even with as many items.
fn error_reqd_work_group_size(t: &Test, fault: &str) -> Outcome {
    let counter = Counter::of(t, Required([4, 2, 3]).kernel(t, Counter::source(t)?)?)?;
    let enqueue = |local: &[usize]| counter.enqueue(t, NdRange::of_groups([1, 1, 1], local));
    let launched = match fault {
        "x" => enqueue(&[2, 2, 3]),
        "y" => enqueue(&[4, 1, 3]),
        "z" => enqueue(&[4, 2, 1]),
        "swapped" => enqueue(&[2, 4, 3]),
        "fewer_dimensions" => enqueue(&[4, 2]),
        _ => on(t.queue()).task(&counter.kernel),
    };
    t.expect_error(launched, &[CL_INVALID_WORK_GROUP_SIZE])?;
    enqueue(&[4, 2, 3])?;
    counter.expect(t, 24)
}
make_utest!(
    error_reqd_work_group_size,
    harm = ErrorCode,
    params = ["x", "y", "z", "swapped", "fewer_dimensions", "task"]
);
