//! The group and the non-uniform instructions.
//!
//! Kernel: SPIR-V

use super::probe::{Item, Probe};
use cl_utest::{Need, Outcome, Test, Version, make_utest};

/// An instruction less its prefix, its identity, and how it combines two values.
type Fold = (&'static str, u32, fn(u32, u32) -> u32);

const FOLDS: [Fold; 5] = [
    ("IAdd", 0, u32::wrapping_add),
    ("UMin", u32::MAX, u32::min),
    ("UMax", 0, u32::max),
    ("SMin", i32::MAX as u32, |a, b| (a as i32).min(b as i32) as u32),
    ("SMax", i32::MIN as u32, |a, b| (a as i32).max(b as i32) as u32),
];

const NON_UNIFORM_FOLDS: [Fold; 4] = [
    ("IMul", 1, u32::wrapping_mul),
    ("BitwiseAnd", u32::MAX, |a, b| a & b),
    ("BitwiseOr", 0, |a, b| a | b),
    ("BitwiseXor", 0, |a, b| a ^ b),
];

/// A group operation, and how many of the group's members it takes in.
type Operation = (&'static str, fn(&Item) -> usize);

const OPERATIONS: [Operation; 3] =
    [("Reduce", |it| it.group.len()), ("InclusiveScan", |it| it.lane + 1), ("ExclusiveScan", |it| it.lane)];

/// Defines `%small`, of which no sum overflows with either sign.
const SMALL: &str = "%small = OpShiftRightArithmetic %uint %x %uint_8";

fn small(x: u32) -> u32 {
    (x as i32 >> 8) as u32
}

/// A step for each instruction and operation. Only the members whose `x` is `active` take part.
fn with_folds(mut probe: Probe, (prefix, scope): (&str, &str), folds: &[Fold], active: fn(u32) -> bool) -> Probe {
    for &(name, identity, combine) in folds {
        for (operation, count) in OPERATIONS {
            probe = probe.gives(&format!("{prefix}{name} %uint {scope} {operation} %small"), move |it| {
                let members = it.group[..count(it)].iter().copied().filter(|&x| active(x));
                active(it.x).then(|| members.map(small).fold(identity, combine))
            });
        }
    }
    probe
}

/// The instructions of the capability `Groups`.
fn with_group_instructions(probe: Probe, scope: &str) -> Probe {
    let scoped = |text: &str| text.replace("%scope", scope);
    let probe = probe.declare("OpCapability Groups").code(SMALL);
    with_folds(probe, ("OpGroup", scope), &FOLDS, |_| true)
        .code(
            "%is_zero = OpIEqual %bool %x %uint_0
             %is_other = OpLogicalNot %bool %is_zero
             %whole = OpShiftRightArithmetic %uint %x %uint_20
             %real = OpConvertSToF %float %whole",
        )
        .holds(&scoped("OpGroupAny %bool %scope %is_zero"), |it| it.group.contains(&0))
        .holds(&scoped("OpGroupAll %bool %scope %is_other"), |it| !it.group.contains(&0))
        .gives(&scoped("OpGroupFAdd %float %scope InclusiveScan %real"), |it| {
            it.group[..=it.lane].iter().map(|&x| x as i32 >> 20).sum::<i32>() as f32
        })
}

/// With the scope `Workgroup`, the group instructions combine the work-items of a work-group in the order of their ids.
///
/// Spec: SPIR-V Environment, Validation Rules
fn work_group_instructions(t: &Test) -> Outcome {
    with_group_instructions(Probe::new("work_group_instructions"), "%Workgroup")
        .code("%last = OpISub %size_t %local.size %size_t_1")
        .gives("OpGroupBroadcast %uint %Workgroup %x %last", |it| it.group.last().copied())
        .run(t)
}
make_utest!(work_group_instructions, requires = [Need::Feature("__opencl_c_work_group_collective_functions")]);

/// With the scope `Subgroup`, the group instructions combine the work-items of a sub-group, also of a partial one.
///
/// Spec: SPIR-V Environment, cl_khr_subgroups
fn sub_group_instructions(t: &Test) -> Outcome {
    with_group_instructions(Probe::new("sub_group_instructions").in_sub_groups(), "%Subgroup")
        .gives("%size = OpLoad %uint %SubgroupSize", |it| it.group.len() as u32)
        .code("%last = OpISub %uint %size %uint_1")
        .gives("OpGroupBroadcast %uint %Subgroup %x %last", |it| it.group.last().copied())
        .run(t)
}
make_utest!(sub_group_instructions);

/// `SPV_KHR_uniform_group_instructions` adds products and bitwise operations for work-groups.
///
/// Spec: SPIR-V Environment, cl_khr_work_group_uniform_arithmetic
fn uniform_group_instructions(t: &Test) -> Outcome {
    let probe = Probe::new("uniform_group_instructions").code(SMALL).declare(
        "OpExtension \"SPV_KHR_uniform_group_instructions\"
         OpCapability GroupUniformArithmeticKHR",
    );
    let names = ["IMulKHR", "BitwiseAndKHR", "BitwiseOrKHR", "BitwiseXorKHR"];
    let folds: Vec<Fold> = names.into_iter().zip(NON_UNIFORM_FOLDS).map(|(name, it)| (name, it.1, it.2)).collect();
    with_folds(probe, ("OpGroup", "%Workgroup"), &folds, |_| true).run(t)
}
make_utest!(uniform_group_instructions);

fn non_uniform(name: &str, capability: &str) -> Probe {
    Probe::new(name).since(Version(1, 3)).in_sub_groups().declare(&format!("OpCapability {capability}"))
}

/// Lets only the work-items for which [`is_active`] holds go on.
const DIVERGE: &str = "
    %residue = OpUMod %uint %x %uint_3
    OpSwitch %residue %active 0 %inactive
    %inactive = OpLabel
    OpReturn
    %active = OpLabel";

fn is_active(x: u32) -> bool {
    !x.is_multiple_of(3)
}

/// What `rule` gives for an active work-item, from the lanes of the active members of its sub-group.
fn if_active(rule: fn(&Item, &[usize]) -> u32) -> impl Fn(&Item) -> Option<u32> {
    move |it| {
        let lanes: Vec<usize> = (0..it.group.len()).filter(|&lane| is_active(it.group[lane])).collect();
        is_active(it.x).then(|| rule(it, &lanes))
    }
}

fn as_number(name: &str, condition: &str) -> String {
    format!("{name} = {condition}\nOpSelect %uint {name} %uint_1 %uint_0")
}

/// A vote is among the active work-items, of which the first is elected.
///
/// Spec: SPIR-V Environment, cl_khr_subgroup_non_uniform_vote
fn non_uniform_vote(t: &Test) -> Outcome {
    non_uniform("non_uniform_vote", "GroupNonUniformVote")
        .code(DIVERGE)
        .code(
            "%is_active = OpINotEqual %bool %residue %uint_0
             %is_one = OpIEqual %bool %x %uint_1",
        )
        .gives(
            &as_number("%elected", "OpGroupNonUniformElect %bool %Subgroup"),
            if_active(|it, lanes| (it.lane == lanes[0]).into()),
        )
        .gives(&as_number("%all", "OpGroupNonUniformAll %bool %Subgroup %is_active"), if_active(|_, _| 1))
        .gives(
            &as_number("%any", "OpGroupNonUniformAny %bool %Subgroup %is_one"),
            if_active(|it, _| it.group.contains(&1).into()),
        )
        .gives(
            &as_number("%equal", "OpGroupNonUniformAllEqual %bool %Subgroup %residue"),
            if_active(|it, lanes| lanes.iter().all(|&lane| it.group[lane] % 3 == it.x % 3).into()),
        )
        .run(t)
}
make_utest!(non_uniform_vote);

/// A ballot has a bit for each work-item of the sub-group whose predicate holds.
///
/// Spec: SPIR-V Environment, cl_khr_subgroup_ballot
fn non_uniform_ballot(t: &Test) -> Outcome {
    non_uniform("non_uniform_ballot", "GroupNonUniformBallot")
        .gives(
            "%low_bit = OpBitwiseAnd %uint %x %uint_1
             %is_odd = OpIEqual %bool %low_bit %uint_1
             %ballot = OpGroupNonUniformBallot %v4uint %Subgroup %is_odd
             OpCompositeExtract %uint %ballot 0",
            |it| (0..).zip(&it.group).map(|(lane, x)| (x & 1) << lane).sum::<u32>(),
        )
        .run(t)
}
make_utest!(non_uniform_ballot);

/// The instructions that read a ballot, and the first active work-item's value, follow the active work-items.
///
/// Spec: SPIR-V Environment, cl_khr_subgroup_ballot
fn non_uniform_ballot_queries(t: &Test) -> Outcome {
    non_uniform("non_uniform_ballot_queries", "GroupNonUniformBallot")
        .code("%below = OpLoad %v4uint %SubgroupLtMask")
        .gives("OpCompositeExtract %uint %below 0", |it| (1u32 << it.lane) - 1)
        .gives("OpGroupNonUniformBroadcast %uint %Subgroup %x %uint_0", |it| it.group[0])
        .code(DIVERGE)
        .code("%ballot = OpGroupNonUniformBallot %v4uint %Subgroup %true")
        .gives("OpGroupNonUniformBroadcastFirst %uint %Subgroup %x", if_active(|it, lanes| it.group[lanes[0]]))
        .gives("OpGroupNonUniformBallotFindLSB %uint %Subgroup %ballot", if_active(|_, lanes| lanes[0] as u32))
        .gives(
            "OpGroupNonUniformBallotBitCount %uint %Subgroup ExclusiveScan %ballot",
            if_active(|it, lanes| lanes.partition_point(|&lane| lane < it.lane) as u32),
        )
        .run(t)
}
make_utest!(non_uniform_ballot_queries);

/// Non-uniform reductions and scans combine the active work-items only.
///
/// Spec: SPIR-V Environment, cl_khr_subgroup_non_uniform_arithmetic
fn non_uniform_arithmetic(t: &Test) -> Outcome {
    let probe = non_uniform("non_uniform_arithmetic", "GroupNonUniformArithmetic").code(SMALL).code(DIVERGE);
    with_folds(probe, ("OpGroupNonUniform", "%Subgroup"), &[&FOLDS[..], &NON_UNIFORM_FOLDS].concat(), is_active).run(t)
}
make_utest!(non_uniform_arithmetic);

/// A clustered reduction combines each run of lanes of the cluster's size.
///
/// Spec: SPIR-V Environment, cl_khr_subgroup_clustered_reduce
fn non_uniform_clustered(t: &Test) -> Outcome {
    non_uniform("non_uniform_clustered", "GroupNonUniformClustered")
        .gives(
            "%has_room = OpUGreaterThanEqual %bool %max_size %uint_4
             OpBranchConditional %has_room %reduce %too_small
             %too_small = OpLabel
             OpReturn
             %reduce = OpLabel
             OpGroupNonUniformUMax %uint %Subgroup ClusteredReduce %x %uint_4",
            |it| it.group.iter().skip(it.lane / 4 * 4).take(4).max().copied().filter(|_| it.max_size >= 4),
        )
        .run(t)
}
make_utest!(non_uniform_clustered);

/// A shuffle reads the lane that its operand selects. Where there is no such lane, the result is undefined.
///
/// Spec: SPIR-V Environment, cl_khr_subgroup_shuffle
/// Spec: SPIR-V Environment, cl_khr_subgroup_shuffle_relative
/// Spec: SPIR-V Environment, cl_khr_subgroup_rotate
fn non_uniform_shuffles(t: &Test, kind: &str) -> Outcome {
    let from = |lane: fn(&Item) -> usize| move |it: &Item| it.group.get(lane(it)).copied();
    let probe = |capability| non_uniform(&format!("non_uniform_shuffles_{kind}"), capability);
    match kind {
        "indexed" => probe("GroupNonUniformShuffle")
            .code(
                "%size = OpLoad %uint %SubgroupSize
                 %source = OpUMod %uint %y %size",
            )
            .gives("OpGroupNonUniformShuffle %uint %Subgroup %x %source", from(|it| it.y as usize % it.group.len()))
            .gives("OpGroupNonUniformShuffleXor %uint %Subgroup %x %uint_3", from(|it| it.lane ^ 3)),
        "relative" => probe("GroupNonUniformShuffleRelative")
            .gives("OpGroupNonUniformShuffleUp %uint %Subgroup %x %uint_1", from(|it| it.lane.wrapping_sub(1)))
            .gives("OpGroupNonUniformShuffleDown %uint %Subgroup %x %uint_2", from(|it| it.lane + 2)),
        _ => probe("GroupNonUniformRotateKHR")
            .declare("OpExtension \"SPV_KHR_subgroup_rotate\"")
            .gives("OpGroupNonUniformRotateKHR %uint %Subgroup %x %uint_3", from(|it| (it.lane + 3) % it.max_size)),
    }
    .run(t)
}
make_utest!(non_uniform_shuffles, params = ["indexed", "relative", "rotate"]);
