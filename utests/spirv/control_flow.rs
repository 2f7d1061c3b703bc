//! Control flow in SSA form, which need not be structured.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Validation Rules

use super::probe::Probe;
use cl_utest::sys::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_VALUE};
use cl_utest::{Outcome, Stop, Test, make_utest};

/// `OpPhi` gives the value of the block that control came from, and the phis of one block all read before any writes.
fn phis(t: &Test) -> Outcome {
    Probe::new("phis")
        .gives(
            "%less = OpULessThan %bool %x %y
             %odd.bit = OpBitwiseAnd %uint %y %uint_1
             %odd = OpINotEqual %bool %odd.bit %uint_0
             OpBranchConditional %less %left %right
             %right = OpLabel
             OpBranchConditional %odd %left %join
             %left = OpLabel
             %crossed = OpPhi %uint %x %entry %y %right
             OpBranch %join
             %join = OpLabel
             OpPhi %uint %crossed %left %uint_77 %right",
            |it| match (it.x < it.y, it.y % 2 == 1) {
                (true, _) => it.x,
                (false, true) => it.y,
                (false, false) => 77,
            },
        )
        .gives(
            "%turns = OpUMod %uint %x %uint_7
             OpBranch %swap
             %swap = OpLabel
             %a = OpPhi %uint %x %join %b %swap
             %b = OpPhi %uint %y %join %a %swap
             %turn = OpPhi %uint %uint_0 %join %next %swap
             %next = OpIAdd %uint %turn %uint_1
             %again = OpULessThan %bool %turn %turns
             OpBranchConditional %again %swap %swapped
             %swapped = OpLabel
             OpISub %uint %a %b",
            |it| if it.x % 7 % 2 == 0 { it.x.wrapping_sub(it.y) } else { it.y.wrapping_sub(it.x) },
        )
        .gives("%before_the_last_increment = OpCopyObject %uint %turn", |it| it.x % 7)
        .gives(
            "%Pair = OpTypeStruct %uchar %uint
             %pair.0 = OpCompositeInsert %Pair %uchar_3 %null_Pair 0
             %pair = OpCompositeInsert %Pair %y %pair.0 1
             %third = OpInBoundsPtrAccessChain %global_uint %mine %uint_2
             OpBranchConditional %odd %detour %merged
             %detour = OpLabel
             OpBranch %merged
             %merged = OpLabel
             %pointer = OpPhi %global_uint %third %detour %mine %swapped
             %flag = OpPhi %bool %less %detour %true %swapped
             %struct = OpPhi %Pair %pair %detour %null_Pair %swapped
             OpLoad %uint %pointer",
            |it| if it.y % 2 == 1 { it.words[2] } else { it.x },
        )
        .holds("OpLogicalNot %bool %flag", |it| it.y % 2 == 1 && it.x >= it.y)
        .gives("OpCompositeExtract %uint %struct 1", |it| if it.y % 2 == 1 { it.y } else { 0 })
        .run(t)
}
make_utest!(phis);

/// `OpSwitch` takes a selector of any width, targets that share a block or fall through, and no target but the default.
fn switches(t: &Test) -> Outcome {
    Probe::new("switches")
        .gives(
            "%choice = OpUMod %uint %i %uint_6
             OpSwitch %choice %other 4 %shared 0 %falls 1 %shared 2 %fallen
             %falls = OpLabel
             OpBranch %fallen
             %fallen = OpLabel
             %first = OpPhi %uint %x %falls %y %entry
             OpBranch %done
             %shared = OpLabel
             OpBranch %done
             %other = OpLabel
             OpBranch %done
             %done = OpLabel
             OpPhi %uint %first %fallen %uint_14 %shared %uint_35 %other",
            |it| [it.x, 14, it.y, 35, 14, 35][it.i as usize % 6],
        )
        .gives(
            "%negated = OpSNegate %uint %choice
             %narrow = OpUConvert %uchar %negated
             OpSwitch %narrow %narrow.done 255 %minus_one 0 %zero
             %minus_one = OpLabel
             OpBranch %narrow.done
             %zero = OpLabel
             OpSwitch %x %narrow.done
             %narrow.done = OpLabel
             OpPhi %uint %x %minus_one %y %zero %uint_9 %done",
            |it| [it.y, it.x, 9, 9, 9, 9][it.i as usize % 6],
        )
        .gives(
            "%wide = OpUConvert %ulong %choice
             %high = OpShiftLeftLogical %ulong %wide %ulong_32
             OpSwitch %high %wide.done 0x300000000 %three 3 %never
             %three = OpLabel
             OpBranch %wide.done
             %never = OpLabel
             OpBranch %wide.done
             %wide.done = OpLabel
             OpPhi %uint %x %three %uint_1 %never %y %narrow.done",
            |it| if it.i % 6 == 3 { it.x } else { it.y },
        )
        .run(t)
}
make_utest!(switches);

/// A phi has one entry for a block, however many edges come from that block.
fn several_edges_from_one_block(t: &Test) -> Outcome {
    Probe::new("several_edges_from_one_block")
        .gives(
            "%choice = OpUMod %uint %i %uint_5
             OpSwitch %choice %other 1 %done 3 %done
             %other = OpLabel
             OpBranch %done
             %done = OpLabel
             OpPhi %uint %x %entry %y %other",
            |it| if it.i % 5 % 2 == 1 { it.x } else { it.y },
        )
        .run(t)
}
make_utest!(several_edges_from_one_block);

/// Merge instructions, their controls and branch weights change no result. Neither does a block that is never reached.
fn merges_and_unreachable_blocks(t: &Test) -> Outcome {
    let mut probe = Probe::new("merges_and_unreachable_blocks");
    for (selection, control) in [("Flatten", "Unroll"), ("DontFlatten", "DontUnroll")] {
        let text = "
            OpBranch %@.start
            %@.start = OpLabel
            OpBranch %@.head
            %@.head = OpLabel
            %@.k = OpPhi %uint %uint_0 %@.start %@.next %@.continue
            %@.sum = OpPhi %uint %y %@.start %@.new %@.continue
            %@.more = OpULessThan %bool %@.k %uint_5
            OpLoopMerge %@.end %@.continue @
            OpBranchConditional %@.more %@.body %@.end 5 1
            %@.body = OpLabel
            %@.less = OpULessThan %bool %@.sum %x
            OpSelectionMerge %@.merge SELECTION
            OpBranchConditional %@.less %@.then %@.merge 0 9
            %@.then = OpLabel
            OpBranch %@.merge
            %@.merge = OpLabel
            %@.term = OpPhi %uint %x %@.then %@.k %@.body
            OpBranch %@.continue
            %@.continue = OpLabel
            %@.new = OpIAdd %uint %@.sum %@.term
            %@.next = OpIAdd %uint %@.k %uint_1
            OpBranch %@.head
            %@.end = OpLabel
            OpCopyObject %uint %@.sum";
        probe = probe.gives(&text.replace('@', control).replace("SELECTION", selection), |it| {
            (0..5).fold(it.y, |sum, k| sum.wrapping_add(if sum < it.x { it.x } else { k }))
        });
    }
    probe
        .gives(
            "%parity = OpBitwiseAnd %uint %x %uint_1
             OpSwitch %parity %impossible 0 %even 1 %odd
             %impossible = OpLabel
             OpUnreachable
             %even = OpLabel
             OpBranch %done
             %odd = OpLabel
             OpBranch %done
             %orphan = OpLabel
             OpStore %mine %uint_1
             OpBranch %done
             %done = OpLabel
             OpPhi %uint %y %even %i %odd %uint_1 %orphan",
            |it| if it.x % 2 == 0 { it.y } else { it.i },
        )
        .run(t)
}
make_utest!(merges_and_unreachable_blocks);

/// A loop can have two back edges, and an inner loop can leave both loops at once.
fn unstructured_loops(t: &Test) -> Outcome {
    Probe::new("unstructured_loops")
        .gives(
            "%start = OpUMod %uint %x %uint_23
             OpBranch %outer
             %outer = OpLabel
             %k = OpPhi %uint %start %entry %j.next %inner %j.skipped %latch
             %sum = OpPhi %uint %y %entry %total %inner %j %latch
             OpBranch %inner
             %inner = OpLabel
             %j = OpPhi %uint %k %outer %j.next %body
             %acc = OpPhi %uint %sum %outer %total %body
             %j.next = OpIAdd %uint %j %uint_1
             %tripled = OpIMul %uint %acc %uint_3
             %total = OpIAdd %uint %tripled %j
             %residue = OpUMod %uint %j %uint_11
             OpSwitch %residue %body 3 %outer 7 %latch
             %body = OpLabel
             %finished = OpUGreaterThan %bool %j %uint_20
             OpBranchConditional %finished %done %inner
             %latch = OpLabel
             %j.skipped = OpIAdd %uint %j %uint_2
             %early = OpULessThan %bool %total %x
             OpBranchConditional %early %done %outer
             %done = OpLabel
             OpPhi %uint %total %body %acc %latch",
            |it| {
                let (mut j, mut acc) = (it.x % 23, it.y);
                loop {
                    let total = acc.wrapping_mul(3).wrapping_add(j);
                    (j, acc) = match j % 11 {
                        3 => (j + 1, total),
                        7 if total < it.x => return acc,
                        7 => (j + 2, j),
                        _ if j > 20 => return total,
                        _ => (j + 1, total),
                    };
                }
            },
        )
        .run(t)
}
make_utest!(unstructured_loops);

/// A driver may refuse a loop with two entries. One that builds it computes what it says.
fn irreducible_loop(t: &Test) -> Outcome {
    let probe = Probe::new("irreducible_loop").gives(
        "%turns = OpUMod %uint %i %uint_7
         %less = OpULessThan %bool %x %y
         OpBranchConditional %less %add %triple
         %add = OpLabel
         %a = OpPhi %uint %x %entry %tripled %triple
         %left = OpPhi %uint %turns %entry %fewer %triple
         %added = OpIAdd %uint %a %y
         OpBranch %triple
         %triple = OpLabel
         %b = OpPhi %uint %x %entry %added %add
         %count = OpPhi %uint %turns %entry %left %add
         %tripled = OpIMul %uint %b %uint_3
         %fewer = OpISub %uint %count %uint_1
         %last = OpIEqual %bool %count %uint_0
         OpBranchConditional %last %done %add
         %done = OpLabel
         OpCopyObject %uint %tripled",
        |it| {
            let first = if it.x < it.y { it.x.wrapping_add(it.y) } else { it.x };
            (0..it.i % 7).fold(first.wrapping_mul(3), |value, _| value.wrapping_add(it.y).wrapping_mul(3))
        },
    );
    match probe.module(t)?.built(t) {
        Err(Stop::Refused { code: CL_INVALID_VALUE, .. } | Stop::Build { code: CL_BUILD_PROGRAM_FAILURE, .. }) => {
            Err(Stop::skip("the driver does not take irreducible control flow"))
        }
        program => probe.check(t, &program?, ""),
    }
}
make_utest!(irreducible_loop);
