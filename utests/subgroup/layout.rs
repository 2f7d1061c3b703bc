//! How work-groups are divided into sub-groups, and what kernels and the host are told about it.
//!
//! Kernel: subgroup/layout.cl survey
//! Spec: OpenCL C, Work-Item Functions
//! Spec: OpenCL API, Mapping Work-items Onto an ND-range

use super::info::{FAMILY, QUERY, ask};
use super::shapes::FULL_UP_TO_64;
use super::survey::{self, Survey};
use crate::support::collective::{Shapes, listed_sizes, sample_of, sized, usable_sizes, with_required_size};
use cl_utest::sys::{CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE};
use cl_utest::{Kernel, Named, NdRange, Need, Outcome, Stop, Test, Want, make_utest};

/// Cut down to the most that the device allows.
const LARGEST: usize = 1 << 16;
const PARTIAL: &str = "partial";
/// The first four are also launched with a required size.
const CLASSES: [Shapes; 6] = [
    FULL_UP_TO_64,
    Shapes::uniform(PARTIAL, &[&[1], &[3], &[19], &[67]]),
    Shapes::uniform("ragged", &[&[12, 2], &[13, 3], &[3, 5, 2], &[20, 1, 3]]),
    Shapes::NON_UNIFORM,
    Shapes::uniform("tall", &[&[1, 256], &[1, 1, 64], &[1, 7, 9], &[1, 2]]),
    Shapes::uniform("large", &[&[LARGEST], &[LARGEST, 2], &[1021], &[64, 4, 4]]),
];

#[derive(Clone, Copy)]
struct Launches {
    size: Option<usize>,
    shapes: Shapes,
}

impl Named for Launches {
    fn name(&self) -> String {
        self.size.map_or(self.shapes.name.into(), |size| format!("size{size}::{}", self.shapes.name))
    }
}

fn launches() -> impl Iterator<Item = Launches> {
    let required = CLASSES.into_iter().take(4).map(|shapes| Launches { size: Some(8), shapes });
    CLASSES.into_iter().map(|shapes| Launches { size: None, shapes }).chain(required)
}

/// Surveys several groups on each axis, with an offset, for each local size.
fn each_survey(t: &Test, launches: Launches, rule: impl Fn(&Kernel, &Survey) -> Outcome) -> Outcome {
    if launches.shapes.non_uniform {
        t.require(Need::NonUniformGroups)?;
    }
    let kernel = survey::kernel(t, launches.size)?;
    for local in launches.shapes.locals {
        let mut range = launches.shapes.first_range(&kernel, local)?.offset(&[5, 3, 7][..local.len()]);
        if !launches.shapes.non_uniform {
            range.global[..local.len()].iter_mut().for_each(|extent| *extent *= 2);
        }
        t.with_own_givens(|| rule(&kernel, &Survey::take(t, &kernel, range)?))?;
    }
    Ok(())
}

/// `get_sub_group_id` and `get_sub_group_local_id` count from 0, and map work-items the same way in
/// every whole work-group and every launch of a kernel with one local size.
fn get_sub_group_id(t: &Test, launches: Launches) -> Outcome {
    each_survey(t, launches, |kernel, survey| {
        let range = survey.layout.range;
        let alone = Survey::take(t, kernel, NdRange { global: range.local_size(0), offset: [0; 3], ..range })?;
        survey.check_lane_ids(t, "the id and lane in a launch of one group", |item, field| {
            let is_whole = range.local_size(item) == range.local_size(0);
            (is_whole && field < 2).then(|| alone.layout.lane_of(range.local_linear_id(item))[field])
        })
    })
}
make_utest!(get_sub_group_id, params = launches());

/// `get_sub_group_size` is the number of work-items in the caller's own sub-group. In a partial one it may also be
/// `get_max_sub_group_size`.
fn get_sub_group_size(t: &Test, launches: Launches) -> Outcome {
    each_survey(t, launches, |_, survey| sizes_are_possible(t, survey))
}
make_utest!(get_sub_group_size, params = launches().filter(|launches| launches.shapes.name != PARTIAL));

fn sizes_are_possible(t: &Test, survey: &Survey) -> Outcome {
    survey.check(t, "get_sub_group_size()", &survey.sizes, |item| {
        match (survey.members[item], survey.layout.max_of(item) as u32) {
            (members, max) if members < max => Want::AnyOf(vec![Want::Exactly(members), Want::Exactly(max)]),
            (members, _) => Want::Exactly(members),
        }
    })
}

/// In a partial sub-group, `get_sub_group_size` counts only the work-items that exist.
fn size_of_partial_sub_group(t: &Test, (_, launches): (&str, Launches)) -> Outcome {
    each_survey(t, launches, |_, survey| {
        survey.check(t, "get_sub_group_size()", &survey.sizes, |item| survey.members[item])
    })
}
make_utest!(
    size_of_partial_sub_group,
    known_issue = "the number of work-items in a partial sub-group can be read as those that exist, or as the size \
                   that the implementation gave it",
    unnamed_params =
        launches().filter(|launches| launches.shapes.name == PARTIAL).map(|launches| ("get_sub_group_size", launches))
);

/// `get_num_sub_groups` is the number of sub-groups in the caller's own work-group.
fn get_num_sub_groups(t: &Test, launches: Launches) -> Outcome {
    each_survey(t, launches, |_, survey| {
        survey.check(t, "get_num_sub_groups()", &survey.counts, |item| survey.sub_groups_seen[item])
    })
}
make_utest!(get_num_sub_groups, params = launches());

/// `get_enqueued_num_sub_groups` is what `get_num_sub_groups` gives in a whole work-group, also in a short one.
fn get_enqueued_num_sub_groups(t: &Test, launches: Launches) -> Outcome {
    each_survey(t, launches, |_, survey| {
        survey.check(t, "get_enqueued_num_sub_groups()", &survey.enqueued_counts, |_| survey.counts[0])
    })
}
make_utest!(get_enqueued_num_sub_groups, requires = [Need::Language(2, 0)], params = launches());

/// `get_max_sub_group_size` is the same throughout a launch, no sub-group is larger, and it is
/// the required size if the kernel has one.
fn get_max_sub_group_size(t: &Test, launches: Launches) -> Outcome {
    each_survey(t, launches, |_, survey| maximum_holds(t, survey, launches.size))
}
make_utest!(get_max_sub_group_size, params = launches());

fn maximum_holds(t: &Test, survey: &Survey, required: Option<usize>) -> Outcome {
    let max = required.unwrap_or(survey.layout.max_of(0)) as u32;
    survey.check_lane_ids(t, "get_max_sub_group_size()", |_, field| (field == 2).then_some(max))?;
    survey.check_lane_ids(t, "a lane past get_max_sub_group_size()", |_, field| match field {
        1 => Want::Between(0, max.saturating_sub(1)),
        2 => Want::NonZero,
        _ => Want::Undefined,
    })
}

/// All sub-groups of a work-group have the same number of members, except that the one with the
/// highest id may have fewer.
fn equal_sizes(t: &Test, launches: Launches) -> Outcome {
    each_survey(t, launches, |_, survey| {
        let range = survey.layout.range;
        for sub_groups in survey.layout.groups.chunk_by(|a, b| range.group_id(a[0]) == range.group_id(b[0])) {
            let sizes: Vec<usize> = sub_groups.iter().map(Vec::len).collect();
            let (last, others) = sizes.split_last().expect("a work-group has a sub-group");
            t.expect(others.iter().all(|&size| size == sizes[0]) && *last <= sizes[0], || {
                let group = range.group_linear_id(sub_groups[0][0]);
                let shown = &sizes[..sizes.len().min(16)];
                format!("the sub-groups of work-group {group} have {shown:?} members; only the last may have fewer\nlaunch: {range}")
            })?;
        }
        Ok(())
    })
}
make_utest!(equal_sizes, params = launches());

fn host_agrees(t: &Test, launches: Launches, (query, name): (u32, &str), seen: fn(&Survey) -> usize) -> Outcome {
    each_survey(t, launches, |kernel, survey| {
        let range = survey.layout.range;
        let answer = ask(t, kernel, query, &range.local_size(0)[..range.dimensions], 1)?;
        let title = format!("{name}, against what the kernel saw with {range}");
        answer.expect(t, title, |_| seen(survey) as u64)
    })
}

/// `CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE` is the number of sub-groups that a launch with that local size has.
///
/// Spec: OpenCL API, Kernel Object Queries
fn count_for_ndrange(t: &Test, launches: Launches) -> Outcome {
    let query = (CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE");
    host_agrees(t, launches, query, |survey| survey.sub_groups_seen[0] as usize)
}
make_utest!(count_for_ndrange, family = FAMILY, requires = [QUERY], harm = Query, params = launches());

/// `CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE` is what `get_max_sub_group_size` gives with that local size.
///
/// Spec: OpenCL API, Kernel Object Queries
fn max_size_for_ndrange(t: &Test, launches: Launches) -> Outcome {
    let query = (CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE");
    host_agrees(t, launches, query, |survey| survey.layout.max_of(0))
}
make_utest!(
    max_size_for_ndrange,
    family = FAMILY,
    requires = [QUERY],
    harm = Query,
    // A device's default size may be no more than 8.
    params = launches().chain([Launches { size: Some(32), shapes: FULL_UP_TO_64 }])
);

/// A kernel that requires one of the listed sizes gets it, if it compiles. Of a long list, the first few sizes and
/// an even spread of the rest are tried.
///
/// Spec: cl_intel_required_subgroup_size
fn each_listed_size(t: &Test) -> Outcome {
    let sizes = sample_of(&usable_sizes(t)?, if t.thorough() { 32 } else { 2 });
    let alone = |size: usize| {
        with_required_size(t, &[survey::source().apart(&size.to_string())], Some(size)).map(|mut one| one.remove(0))
    };
    let kernels = match t.kernels(sizes.iter().map(|&size| sized(survey::source(), Some(size)))) {
        // One refusal fails the whole program, so each size gets its own.
        Err(Stop::Build { .. }) => sizes.iter().map(|&size| alone(size)).collect(),
        built => built?.into_iter().map(Ok).collect::<Vec<_>>(),
    };
    let (mut refusals, count) = (Vec::new(), sizes.len());
    for (kernel, size) in kernels.into_iter().zip(sizes) {
        let kernel = &match kernel {
            Err(refusal @ Stop::Skip(_)) => {
                refusals.push(refusal);
                continue;
            }
            built => built?,
        };
        // Whole sub-groups only, as far as they fit: short ones have other cases.
        let most = (kernel.fit([size * 3])?[0] / size).max(1);
        for count in [1, most] {
            let survey = Survey::take(t, kernel, NdRange::of_groups([2], kernel.fit([size * count])?))?;
            maximum_holds(t, &survey, Some(size))?;
            sizes_are_possible(t, &survey)?;
        }
    }
    if refusals.len() == count { Err(refusals.remove(0)) } else { Ok(()) }
}
make_utest!(each_listed_size, requires = [Need::SubGroups]);

/// `CL_DEVICE_SUB_GROUP_SIZES_INTEL` lists sizes that a sub-group can have, so at least one and never 0.
///
/// Kernel: none
/// Spec: cl_intel_required_subgroup_size
fn listed_sizes_are_possible(t: &Test) -> Outcome {
    let sizes = listed_sizes(t)?;
    t.expect(!sizes.is_empty() && !sizes.contains(&0), || {
        format!("CL_DEVICE_SUB_GROUP_SIZES_INTEL starts with {:?}", &sizes[..sizes.len().min(8)])
    })
}
make_utest!(listed_sizes_are_possible, requires = [Need::SubGroups], harm = Query);
