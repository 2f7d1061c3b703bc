//! Pointers, and the instructions that go through them.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Supported Types
//! Spec: SPIR-V Environment, Alignment of Types

use super::probe::{Item, Probe, Words};
use cl_utest::{Outcome, Test, bytemuck, make_utest};

fn bytes(words: &mut Words) -> &mut [u8] {
    bytemuck::bytes_of_mut(words)
}

/// Access chains walk structs, arrays and vectors by their natural layout, with signed indices of any width.
fn access_chains(t: &Test) -> Outcome {
    let pick = |it: &Item| it.x as usize % 3;
    Probe::new("access_chains")
        .code(
            "%Inner = OpTypeStruct %uchar %uint
             %Outer = OpTypeStruct %ushort %v3uint %Inner[3] %uchar
             %all = OpBitcast %global_Outer %data
             %outer = OpPtrAccessChain %global_Outer %all %i
             %pick = OpUMod %uint %x %uint_3
             %pick8 = OpUConvert %uchar %pick
             %lane = OpAccessChain %global_uint %outer %uint_1 %pick
             %nested = OpInBoundsAccessChain %global_uint %outer %uint_2 %pick8 %uint_1
             %last = OpInBoundsPtrAccessChain %global_uchar %all %i %uint_3
             %same = OpAccessChain %global_uint %y.pointer
             %back = OpPtrAccessChain %global_uint %nested %uchar_-2
             %further_back = OpInBoundsPtrAccessChain %global_uint %nested %uint_-9",
        )
        .gives("OpLoad %uint %lane", move |it| it.words[4 + pick(it)])
        .gives("OpLoad %uint %nested", move |it| it.words[9 + 2 * pick(it)])
        .gives("OpLoad %uchar %last", |it| it.at::<u8>(56))
        .gives("OpLoad %uint %same", |it| it.y)
        .gives("OpLoad %uint %back", move |it| it.words[7 + 2 * pick(it)])
        .gives("OpLoad %uint %further_back", move |it| it.words[2 * pick(it)])
        .gives(
            "%address = OpConvertPtrToU %size_t %mine
             %moved = OpIAdd %size_t %address %size_t_60
             %made = OpConvertUToPtr %global_uint %moved
             OpLoad %uint %made",
            |it| it.words[15],
        )
        .code("OpStore %lane %i")
        .leaves(move |it, words| words[4 + pick(it)] = it.i)
        .run(t)
}
make_utest!(access_chains);

/// A struct with `CPacked` has no padding, in an array or in another struct.
fn packed_structs(t: &Test) -> Outcome {
    let start = |it: &Item| 1 + 7 * (it.x as usize % 4);
    Probe::new("packed_structs")
        .code(
            "%Packed = OpTypeStruct %uchar %uint %ushort
             OpDecorate %Packed CPacked
             %Holder = OpTypeStruct %uchar %Packed[4] %uint %Packed
             %holder = OpBitcast %global_Holder %mine
             %pick = OpUMod %uint %x %uint_4
             %element = OpAccessChain %global_Packed %holder %uint_1 %pick
             %member = OpAccessChain %global_uint %element %uint_1
             %aligned = OpAccessChain %global_uint %holder %uint_2
             %tail = OpAccessChain %global_Packed %holder %uint_3
             %whole = OpLoad %Packed %element Aligned 1",
        )
        .gives("OpLoad %uint %member Aligned 1", move |it| it.at::<u32>(start(it) + 1))
        .gives("OpCompositeExtract %ushort %whole 2", move |it| it.at::<u16>(start(it) + 5))
        .gives("OpLoad %uint %aligned", |it| it.words[8])
        .code(
            "OpStore %tail %whole Aligned 1
             OpStore %member %i Aligned 1",
        )
        .leaves(move |it, words| {
            bytes(words).copy_within(start(it)..start(it) + 7, 36);
            bytes(words)[start(it) + 1..][..4].copy_from_slice(&it.i.to_ne_bytes());
        })
        .run(t)
}
make_utest!(packed_structs);

/// `OpCopyMemory` copies one whole object, also between storage classes.
fn copy_memory(t: &Test) -> Outcome {
    Probe::new("copy_memory")
        .gives(
            "%Record = OpTypeStruct %uint %ushort[4]
             %first = OpBitcast %global_Record %mine
             %third = OpInBoundsPtrAccessChain %global_Record %first %uint_2
             %copy = OpVariable %private_Record Function
             OpCopyMemory %copy %first
             OpCopyMemory %third %copy Aligned 4
             %member = OpAccessChain %private_ushort %copy %uint_1 %uint_3
             OpLoad %ushort %member",
            |it| it.at::<u16>(10),
        )
        .leaves(|_, words| words.copy_within(0..3, 6))
        .run(t)
}
make_utest!(copy_memory);

/// `OpCopyMemorySized` copies a constant or a computed number of bytes, at any alignment and from any storage class.
fn copy_memory_sized(t: &Test) -> Outcome {
    Probe::new("copy_memory_sized")
        .gives(
            "%bytes = OpBitcast %global_uchar %mine
             %from = OpInBoundsPtrAccessChain %global_uchar %bytes %uint_3
             %to = OpInBoundsPtrAccessChain %global_uchar %bytes %uint_33
             %rest = OpUMod %uint %i %uint_19
             %count = OpIAdd %uint %rest %uint_1
             %size = OpUConvert %size_t %count
             OpCopyMemorySized %to %from %size Aligned 1
             %array = OpVariable %private_uint[4] Function
             %array.bytes = OpBitcast %private_uchar %array
             %zeros = OpVariable %constant_uchar[16] UniformConstant %null_uchar[16]
             %zeros.bytes = OpBitcast %constant_uchar %zeros
             OpCopyMemorySized %array.bytes %bytes %size_t_16 Aligned 4
             OpCopyMemorySized %array.bytes %zeros.bytes %size_t_8
             %pick = OpUMod %uint %i %uint_4
             %element = OpAccessChain %private_uint %array %pick
             OpLoad %uint %element",
            |it| [0, 0, it.words[2], it.words[3]][it.i as usize % 4],
        )
        .leaves(|it, words| bytes(words).copy_within(3..4 + it.i as usize % 19, 33))
        .run(t)
}
make_utest!(copy_memory_sized);

/// A variable has its initializer, and keeps its value between `OpLifetimeStart` and `OpLifetimeStop`.
fn function_variables(t: &Test) -> Outcome {
    Probe::new("function_variables")
        .gives(
            "%primes = OpConstantComposite %uint[3] %uint_2 %uint_3 %uint_5
             %table = OpVariable %private_uint[3] Function %primes
             %pick = OpUMod %uint %x %uint_3
             %prime = OpAccessChain %private_uint %table %pick
             OpLoad %uint %prime",
            |it| [2u32, 3, 5][it.x as usize % 3],
        )
        .gives(
            "%long_lived = OpVariable %private_uint[3] Function
             %short_lived = OpVariable %private_uint[3] Function
             %kept = OpAccessChain %private_uint %long_lived %pick
             %scratch = OpAccessChain %private_uint %short_lived %pick
             OpLifetimeStart %long_lived 0
             OpStore %kept %y
             OpBranch %loop
             %loop = OpLabel
             %turn = OpPhi %uint %uint_0 %entry %next %loop
             OpLifetimeStart %short_lived 0
             OpStore %scratch %x
             %term = OpLoad %uint %scratch
             OpLifetimeStop %short_lived 0
             %sum = OpLoad %uint %kept
             %new = OpIAdd %uint %sum %term
             OpStore %kept %new
             %next = OpIAdd %uint %turn %uint_1
             %again = OpULessThan %bool %turn %pick
             OpBranchConditional %again %loop %done
             %done = OpLabel
             %total = OpLoad %uint %kept",
            |it| it.y.wrapping_add(it.x.wrapping_mul(it.x % 3 + 1)),
        )
        .code("OpLifetimeStop %long_lived 0")
        .run(t)
}
make_utest!(function_variables);

/// A struct can point to its own type through `OpTypeForwardPointer`, and a pointer can be to an opaque type.
fn forward_and_opaque_pointers(t: &Test) -> Outcome {
    Probe::new("forward_and_opaque_pointers")
        .declare(
            "OpTypeForwardPointer %Link Function
             %Node = OpTypeStruct %uint %Link
             %Link = OpTypePointer Function %Node
             %Hidden = OpTypeOpaque \"hidden\"",
        )
        .gives(
            "%head = OpVariable %Link Function
             %tail = OpVariable %Link Function
             %head.value.0 = OpCompositeInsert %Node %x %null_Node 0
             %head.value = OpCompositeInsert %Node %tail %head.value.0 1
             %tail.value.0 = OpCompositeInsert %Node %y %null_Node 0
             %tail.value = OpCompositeInsert %Node %head %tail.value.0 1
             OpStore %head %head.value
             OpStore %tail %tail.value
             %field = OpAccessChain %private_Link %head %uint_1
             %second = OpLoad %Link %field
             %payload = OpAccessChain %private_uint %second %uint_0
             OpLoad %uint %payload",
            |it| it.y,
        )
        .gives(
            "%hidden = OpBitcast %global_Hidden %mine
             %shown = OpBitcast %global_ushort %hidden
             OpLoad %ushort %shown",
            |it| it.at::<u16>(0),
        )
        .run(t)
}
make_utest!(forward_and_opaque_pointers);
