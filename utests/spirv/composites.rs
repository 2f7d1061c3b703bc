//! Structs, arrays and vectors as values, and constants.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Supported Types

use super::probe::Probe;
use cl_utest::{Outcome, Test, make_utest};

/// Structs and arrays are built, changed and taken apart as values, and a change leaves the original alone.
fn composite_values(t: &Test) -> Outcome {
    Probe::new("composite_values")
        .code(
            "%Inner = OpTypeStruct %uchar %v2uint
             %Outer = OpTypeStruct %Inner[2] %uint
             %pair = OpCompositeConstruct %v2uint %x %y
             %inner = OpCompositeConstruct %Inner %uchar_9 %pair
             %array = OpCompositeConstruct %Inner[2] %null_Inner %inner
             %outer = OpCompositeConstruct %Outer %array %i
             %copy = OpCopyObject %Outer %outer
             %changed = OpCompositeInsert %Outer %uchar_200 %copy 0 1 0
             %replaced = OpCompositeInsert %Outer %inner %outer 0 0",
        )
        .gives("OpCompositeExtract %uchar %changed 0 1 0", |_| 200u8)
        .gives("OpCompositeExtract %uchar %outer 0 1 0", |_| 9u8)
        .gives("OpCompositeExtract %uint %changed 1", |it| it.i)
        .gives(
            "%moved = OpCompositeExtract %v2uint %replaced 0 0 1
             OpCompositeExtract %uint %moved 1",
            |it| it.y,
        )
        .gives(
            "%nothing = OpUndef %Outer
             %partial = OpCompositeInsert %Outer %x %nothing 1
             OpCompositeExtract %uint %partial 1",
            |it| it.x,
        )
        .run(t)
}
make_utest!(composite_values);

/// The indices of `OpCompositeExtract` and `OpCompositeInsert` can go on from a struct into a vector.
fn indices_into_nested_vector(t: &Test) -> Outcome {
    Probe::new("indices_into_nested_vector")
        .code(
            "%Holder = OpTypeStruct %uint %v4uint
             %pointer = OpBitcast %global_Holder %mine
             %holder = OpLoad %Holder %pointer
             %changed = OpCompositeInsert %Holder %i %holder 1 2",
        )
        .gives("OpCompositeExtract %uint %changed 1 2", |it| it.i)
        .gives("OpCompositeExtract %uint %changed 1 3", |it| it.words[7])
        .run(t)
}
make_utest!(indices_into_nested_vector);

/// Vectors take computed indices, shuffles of two lengths with undefined components, and casts to other lengths.
fn vector_values(t: &Test) -> Outcome {
    Probe::new("vector_values")
        .code(
            "%pointer = OpBitcast %global_v16uint %mine
             %all = OpLoad %v16uint %pointer
             %pick = OpUMod %uint %i %uint_16
             %changed = OpVectorInsertDynamic %v16uint %all %uint_7 %pick
             %three.0 = OpCompositeInsert %v3uint %i %null_v3uint 0
             %three.1 = OpCompositeInsert %v3uint %y %three.0 1
             %three = OpCompositeInsert %v3uint %x %three.1 2
             %eight = OpVectorShuffle %v8uint %all %all 15 0xffffffff 3 3 20 0 9 31
             %bytes = OpBitcast %v4uchar %y
             %reversed = OpVectorShuffle %v4uchar %bytes %bytes 3 2 1 0
             %pick3 = OpUMod %uint %i %uint_3
             OpStore %pointer %changed",
        )
        .gives("OpVectorExtractDynamic %uint %all %pick", |it| it.words[it.i as usize % 16])
        .gives("OpVectorExtractDynamic %uint %three %pick3", |it| [it.i, it.y, it.x][it.i as usize % 3])
        .gives("OpCompositeExtract %uint %eight 4", |it| it.words[4])
        .gives("OpCompositeExtract %uint %eight 7", |it| it.words[15])
        .gives("OpBitcast %uint %reversed", |it| it.y.swap_bytes())
        .leaves(|it, words| words[it.i as usize % 16] = 7)
        .run(t)
}
make_utest!(vector_values);

/// A vector can be constructed from shorter vectors, and shuffled from two vectors of different lengths.
fn vectors_of_mixed_lengths(t: &Test) -> Outcome {
    Probe::new("vectors_of_mixed_lengths")
        .code(
            "%two = OpCompositeConstruct %v2uint %x %y
             %four = OpCompositeConstruct %v4uint %i %two %uint_5
             %three = OpVectorShuffle %v3uint %two %four 1 5 3
             %pick3 = OpUMod %uint %i %uint_3
             %pick4 = OpUMod %uint %i %uint_4",
        )
        .gives("OpVectorExtractDynamic %uint %four %pick4", |it| [it.i, it.x, it.y, 5][it.i as usize % 4])
        .gives("OpVectorExtractDynamic %uint %three %pick3", |it| [it.y, 5, it.x][it.i as usize % 3])
        .run(t)
}
make_utest!(vectors_of_mixed_lengths);

/// Constants of each kind have their values, as operands and as the initializer of a table in constant memory.
fn constants(t: &Test) -> Outcome {
    let rows = [(200u8, [1.5f32, -0.0], 0xfffeu16), (0, [0.0; 2], 0), (3, [0.0; 2], 0x8000)];
    Probe::new("constants")
        .declare(
            "%Row = OpTypeStruct %uchar %v2float %ushort
             %reals = OpConstantComposite %v2float %float_1.5 %float_-0.0
             %full = OpConstantComposite %Row %uchar_200 %reals %ushort_-2
             %sparse = OpConstantComposite %Row %uchar_3 %null_v2float %ushort_0x8000
             %rows = OpConstantComposite %Row[3] %full %null_Row %sparse
             %table = OpVariable %constant_Row[3] UniformConstant %rows
             OpDecorate %table Constant",
        )
        .code(
            "%pick = OpUMod %uint %i %uint_3
             %place = OpInBoundsAccessChain %constant_Row %table %pick
             %row = OpLoad %Row %place
             %vector = OpCompositeExtract %v2float %row 1",
        )
        .gives("OpCompositeExtract %uchar %row 0", move |it| rows[it.i as usize % 3].0)
        .gives("OpCompositeExtract %float %vector 1", move |it| rows[it.i as usize % 3].1[1])
        .gives("OpCompositeExtract %ushort %row 2", move |it| rows[it.i as usize % 3].2)
        .gives("OpCompositeExtract %ushort %rows 2 2", |_| 0x8000u16)
        .gives("OpCopyObject %float %float_0x7f7fffff", |_| f32::MAX)
        .holds("OpLogicalOr %bool %null_bool %false", |_| false)
        .gives(
            "%anything = OpUndef %uint
             %in_group = OpULessThan %bool %lid %n
             OpSelect %uint %in_group %x %anything",
            |it| it.x,
        )
        .run(t)
}
make_utest!(constants);
