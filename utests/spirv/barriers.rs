//! `OpControlBarrier` in control flow that OpenCL C's front ends tidy away.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Validation Rules
//! Spec: OpenCL API, Execution Model

use super::probe::{Item, Probe};
use cl_utest::{Outcome, Test, make_utest, poison};

/// A kernel with a cell of local memory for each work-item: `%own` is its own, and `%next` its neighbour's.
/// `%group` is the id of the work-group.
fn with_cells(name: &str) -> Probe {
    Probe::new(name).code(
        "%cells = OpVariable %local_uint[24] Workgroup
         %own = OpInBoundsAccessChain %local_uint %cells %lid
         %after = OpIAdd %uint %lid %uint_1
         %wrapped = OpUMod %uint %after %n
         %next = OpInBoundsAccessChain %local_uint %cells %wrapped
         %group = OpUDiv %uint %i %n",
    )
}

fn group_id(item: &Item) -> usize {
    item.i as usize / item.group.len()
}

/// Whole work-groups may return before, between and after barriers, each by an `OpReturn` of its own.
fn returns_around_barriers(t: &Test) -> Outcome {
    with_cells("returns_around_barriers")
        .gives(
            "%is_first = OpIEqual %bool %group %uint_0
             OpBranchConditional %is_first %early %first_barrier
             %early = OpLabel
             OpReturn
             %first_barrier = OpLabel
             OpStore %own %x
             OpControlBarrier %Workgroup %Workgroup %fence
             %once = OpLoad %uint %next",
            |it| if group_id(it) == 0 { poison() } else { it.neighbour(1) },
        )
        .gives(
            "%is_second = OpIEqual %bool %group %uint_1
             OpBranchConditional %is_second %between %second_barrier
             %between = OpLabel
             OpStore %y.pointer %once
             OpReturn
             %second_barrier = OpLabel
             OpControlBarrier %Workgroup %Workgroup %fence
             OpStore %own %once
             OpControlBarrier %Workgroup %Workgroup %fence
             %is_odd = OpBitwiseAnd %uint %lid %uint_1
             OpSwitch %is_odd %last 1 %divergent
             %divergent = OpLabel
             OpReturn
             %last = OpLabel
             %twice = OpLoad %uint %next",
            |it| if group_id(it) < 2 || it.lane % 2 == 1 { poison() } else { it.neighbour(2) },
        )
        .leaves(|it, words| {
            if group_id(it) == 1 {
                words[1] = it.neighbour(1);
            }
        })
        .run(t)
}
make_utest!(returns_around_barriers);

/// Checks that never fail, each of which ends in `OpUnreachable`, may stand before, in and after a loop with barriers.
fn unreachable_around_barriers(t: &Test) -> Outcome {
    with_cells("unreachable_around_barriers")
        .gives(
            "%in_range = OpULessThan %bool %i %uint_1000
             OpBranchConditional %in_range %loop %before
             %before = OpLabel
             OpStore %mine %uint_1
             OpUnreachable
             %loop = OpLabel
             %value = OpPhi %uint %x %entry %passed %latch
             %turn = OpPhi %uint %uint_0 %entry %turn.next %latch
             OpStore %own %value
             OpControlBarrier %Workgroup %Workgroup %fence
             %passed = OpLoad %uint %next
             %index = OpIAdd %uint %turn %lid
             %fits = OpULessThan %bool %index %uint_500
             OpBranchConditional %fits %latch %within
             %within = OpLabel
             OpStore %mine %index Volatile
             OpUnreachable
             %latch = OpLabel
             OpControlBarrier %Workgroup %Workgroup %fence
             %turn.next = OpIAdd %uint %turn %uint_1
             %again = OpULessThan %bool %turn %group
             OpBranchConditional %again %loop %end
             %end = OpLabel
             %sound = OpULessThan %bool %turn %uint_100
             OpBranchConditional %sound %done %behind
             %behind = OpLabel
             OpControlBarrier %Workgroup %Workgroup %fence
             OpUnreachable
             %done = OpLabel
             OpCopyObject %uint %passed",
            |it| it.neighbour(group_id(it) + 1),
        )
        .run(t)
}
make_utest!(unreachable_around_barriers);

/// Each work-item keeps its own phis across the barriers of a loop that has two exits and two back edges.
fn phis_across_barriers(t: &Test) -> Outcome {
    // `%passed` and `%b` at the end. Each is the `x` of the work-item so many places on, or the complement of that.
    let results = |it: &Item| {
        let (mut a, mut b, mut turn) = ((0, 0), (0, u32::MAX), group_id(it));
        loop {
            let passed = (a.0 + 1, a.1);
            (a, b) = match turn {
                1 | 2 => (b, passed),
                3 => (passed, b),
                _ => return [passed, b].map(|(places, flip)| it.neighbour(places) ^ flip),
            };
            turn += 1;
        }
    };
    with_cells("phis_across_barriers")
        .gives(
            "%complement = OpNot %uint %x
             OpBranch %loop
             %loop = OpLabel
             %a = OpPhi %uint %x %entry %b %middle %passed %latch
             %b = OpPhi %uint %complement %entry %passed %middle %b %latch
             %turn = OpPhi %uint %group %entry %turn.next %middle %turn.next %latch
             %turn.next = OpIAdd %uint %turn %uint_1
             OpStore %own %a
             OpControlBarrier %Workgroup %Workgroup %fence
             %passed = OpLoad %uint %next
             %is_first_group = OpIEqual %bool %turn %uint_0
             OpBranchConditional %is_first_group %done %middle
             %middle = OpLabel
             OpControlBarrier %Workgroup %Workgroup %fence
             %swaps = OpULessThan %bool %turn %uint_3
             OpBranchConditional %swaps %loop %latch
             %latch = OpLabel
             %again = OpULessThan %bool %turn %uint_4
             OpBranchConditional %again %loop %done
             %done = OpLabel
             OpPhi %uint %passed %loop %passed %latch",
            move |it| results(it)[0],
        )
        .gives("OpCopyObject %uint %b", move |it| results(it)[1])
        .run(t)
}
make_utest!(phis_across_barriers);

/// The targets of a uniform `OpSwitch` may have different barriers, also in a function that must not be inlined.
fn barriers_in_switch_and_call(t: &Test) -> Outcome {
    with_cells("barriers_in_switch_and_call")
        .declare(
            "%pass_on = OpFunction %uint DontInline %uint(uint,local_uint,local_uint)
             %value = OpFunctionParameter %uint
             %to = OpFunctionParameter %local_uint
             %from = OpFunctionParameter %local_uint
             %start = OpLabel
             OpStore %to %value
             OpControlBarrier %Workgroup %Workgroup %fence
             %received = OpLoad %uint %from
             OpControlBarrier %Workgroup %Workgroup %fence
             OpReturnValue %received
             OpFunctionEnd",
        )
        .gives(
            "OpSwitch %group %done 1 %falls 2 %fallen
             %falls = OpLabel
             %once = OpFunctionCall %uint %pass_on %x %own %next
             OpBranch %fallen
             %fallen = OpLabel
             %so_far = OpPhi %uint %once %falls %x %entry
             %more = OpFunctionCall %uint %pass_on %so_far %own %next
             OpBranch %done
             %done = OpLabel
             OpPhi %uint %more %fallen %y %entry",
            |it| match group_id(it) {
                1 => it.neighbour(2),
                2 => it.neighbour(1),
                _ => it.y,
            },
        )
        .run(t)
}
make_utest!(barriers_in_switch_and_call);
