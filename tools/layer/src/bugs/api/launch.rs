//! Launches, kernel arguments and kernel queries.

use super::Entry;
use crate::arguments::Input;
use crate::calls::{Call, GroupInfo, Launch, Query, SetArg, SubGroupInfo};
use opencl_sys::*;

/// Changes the global size, given the local size, of launches that have both.
fn edit_global(change: fn(&mut usize, usize)) {
    Launch::before(move |c| {
        let local = c.local.read(dims(c));
        c.global.edit(dims(c), |global| global.iter_mut().zip(local).for_each(|(size, local)| change(size, local)));
    });
}

/// The length of a launch's arrays; a launch with too many dimensions is left as it is.
fn dims(launch: &Launch) -> usize {
    if launch.dims > 3 { 0 } else { launch.dims as usize }
}

pub const RANGES: &[Entry] = &[
    ("launch-drops-z-offset", "offset", || Launch::when(|c| c.dims == 3, |c| c.offset.edit(3, |o| o[2] = 0))),
    ("launch-swaps-x-and-y-offsets", "offset", || {
        Launch::when(|c| c.dims == 2, |c| c.offset.edit(2, |o| o.swap(0, 1)))
    }),
    ("launch-offset-has-32-bits", "offset", || {
        Launch::before(|c| c.offset.edit(dims(c), |o| o.iter_mut().for_each(|o| *o &= u32::MAX as usize)))
    }),
    ("launch-drops-offset-without-local-size", "chosen_groups", || {
        Launch::when(|c| c.local.is_null(), |c| c.offset = Input::NULL)
    }),
    ("launch-stops-at-65535-groups", "many", || {
        edit_global(|size, local| *size = (*size).min(local.max(1).saturating_mul(65535)))
    }),
    ("launch-drops-short-group", "non_uniform", || {
        edit_global(|size, local| *size -= if *size > local { *size % local.max(1) } else { 0 })
    }),
    ("launch-of-0-items-runs-a-group", "empty", || {
        edit_global(|size, local| *size = if *size == 0 { local } else { *size })
    }),
    ("launch-of-0-items-is-refused", "empty", || {
        Launch::answer(|c| c.global.read(dims(c)).contains(&0), CL_INVALID_GLOBAL_WORK_SIZE)
    }),
    ("launch-halves-largest-groups", "max largest", || {
        Launch::when(|c| c.dims == 1, |c| c.local.edit(1, |l| l[0] /= if l[0] >= 2048 { 2 } else { 1 }))
    }),
    ("launch-refuses-deep-groups", "max largest", || {
        Launch::answer(|c| c.local.read(dims(c)).get(2) > Some(&64), CL_INVALID_WORK_ITEM_SIZE)
    }),
    ("launch-hides-bad-group-size", "error invalid", || Launch::misreport(CL_INVALID_WORK_GROUP_SIZE, CL_SUCCESS)),
    ("launch-misnames-bad-dimension", "error dimension", || {
        Launch::misreport(CL_INVALID_WORK_DIMENSION, CL_INVALID_VALUE)
    }),
    ("launch-hides-unset-argument", "error arg", || Launch::misreport(CL_INVALID_KERNEL_ARGS, CL_SUCCESS)),
    ("launch-misnames-bad-wait-list", "error wait", || Launch::misreport(CL_INVALID_EVENT_WAIT_LIST, CL_INVALID_VALUE)),
    ("kernel-overstates-group-size", "max largest quer", || {
        GroupInfo::distort(CL_KERNEL_WORK_GROUP_SIZE, |size: usize, _| size * 2)
    }),
    ("kernel-reverses-required-size", "reqd required quer", || {
        GroupInfo::distort(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, |[x, y, z]: [usize; 3], _| [z, y, x])
    }),
];

pub const SUB_GROUP_QUERIES: &[Entry] = &[
    ("sub-group-count-query-reads-only-x", "Info::count_for_ndrange", || {
        SubGroupInfo::when(
            |c| c.name == CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
            |c| c.input_size = c.input_size.min(size_of::<usize>()),
        )
    }),
    ("sub-group-size-query-stops-at-8", "max_size_for_ndrange", || {
        SubGroupInfo::distort(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, |size: usize, _| size.min(8))
    }),
    ("local-size-for-count-is-doubled", "local_size_for_count", || {
        SubGroupInfo::distort(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, |size: usize, _| size * 2)
    }),
];

/// Changes the by-value arguments that are too large to be handles.
fn edit_struct(change: fn(&mut [u8])) {
    SetArg::before(move |c| c.value.edit(if c.size > size_of::<usize>() { c.size } else { 0 }, change));
}

pub const ARGUMENTS: &[Entry] = &[
    ("struct-argument-stops-at-256-bytes", "limit arg value", || {
        edit_struct(|bytes| bytes.iter_mut().skip(256).for_each(|byte| *byte = 0))
    }),
    ("struct-argument-is-copied-in-words", "packed arg value", || {
        edit_struct(|bytes| bytes.as_chunks_mut::<4>().1.fill(0))
    }),
    ("struct-argument-is-copied-in-8-bytes", "arg value", || edit_struct(|bytes| bytes.as_chunks_mut::<8>().1.fill(0))),
    ("struct-argument-near-the-limit-is-refused", "limit", || {
        SetArg::answer(|c| c.size >= 1000 && !c.value.is_null(), CL_INVALID_ARG_SIZE)
    }),
];
