//! Instructions that OpenCL C has no spelling for, or that it reaches only through its integer promotions.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Basic Scalar and Vector Types

use super::probe::{Item, Probe};
use cl_utest::{Outcome, Test, Type, Want, make_utest};

/// The remainder with the sign of the divisor.
fn modulo(a: i32, b: i32) -> i32 {
    (a % b + b) % b
}

/// Defines `%p`, a signed number of 8 bits, and `%q`, an odd one of 4 bits, as `%uint`. Every type holds their product.
const SMALL_OPERANDS: &str = "
    %p = OpShiftRightArithmetic %uint %x %uint_24
    %q.bits = OpShiftRightArithmetic %uint %y %uint_28
    %q = OpBitwiseOr %uint %q.bits %uint_1";

fn small_operands(item: &Item) -> (i32, i32) {
    (item.x as i32 >> 24, item.y as i32 >> 28 | 1)
}

/// The instruction, not the type, has the sign, and narrow integers are computed in their own width.
fn integer_instructions(t: &Test) -> Outcome {
    let of_small = |rule: fn(i32, i32) -> i32| move |it: &Item| rule(small_operands(it).0, small_operands(it).1);
    Probe::new("integer_instructions")
        .code(SMALL_OPERANDS)
        .gives("OpSDiv %uint %p %q", of_small(|p, q| p / q))
        .gives("OpSRem %uint %p %q", of_small(|p, q| p % q))
        .gives("OpSMod %uint %p %q", of_small(modulo))
        .gives("OpUMod %uint %p %q", of_small(|p, q| (p as u32 % q as u32) as i32))
        .gives("OpSNegate %uint %x", |it| it.x.wrapping_neg())
        .gives("OpNot %uint %x", |it| !it.x)
        .gives("OpBitCount %uint %x", |it| it.x.count_ones())
        .gives("%x8 = OpUConvert %uchar %x", |it| it.x as u8)
        .gives("%y8 = OpSConvert %uchar %y", |it| it.y as u8)
        .gives("%x16 = OpSConvert %ushort %x8", |it| i16::from(it.x as i8))
        .gives("%y16 = OpUConvert %ushort %y", |it| it.y as u16)
        .gives("OpIMul %uchar %x8 %y8", |it| (it.x as u8).wrapping_mul(it.y as u8))
        .gives("OpSNegate %uchar %x8", |it| (it.x as u8).wrapping_neg())
        .gives("OpUDiv %uchar %x8 %uchar_200", |it| it.x as u8 / 200)
        .gives("OpSDiv %uchar %x8 %uchar_-3", |it| it.x as i8 / -3)
        .gives("OpIMul %ushort %x16 %y16", |it| i16::from(it.x as i8).wrapping_mul(it.y as i16))
        .gives("OpShiftRightArithmetic %uchar %y8 %uchar_3", |it| it.y as i8 >> 3)
        .gives("OpShiftRightLogical %ushort %y16 %ushort_9", |it| it.y as u16 >> 9)
        .holds("OpSLessThan %bool %x8 %y8", |it| (it.x as i8) < it.y as i8)
        .holds("OpUGreaterThanEqual %bool %x16 %y16", |it| it.x as i8 as u16 >= it.y as u16)
        .gives("OpSatConvertSToU %uchar %x", |it| (it.x as i32).clamp(0, 255) as u8)
        .gives("OpSatConvertUToS %ushort %x", |it| it.x.min(0x7fff) as i16)
        .run(t)
}
make_utest!(integer_instructions);

/// The amount of a shift may have another width than the value.
fn shifts_of_mixed_widths(t: &Test) -> Outcome {
    Probe::new("shifts_of_mixed_widths")
        .code(
            "%x16 = OpUConvert %ushort %x
             %amount = OpUMod %uint %y %uint_16
             %amount8 = OpUConvert %uchar %amount",
        )
        .gives("OpShiftRightArithmetic %ushort %x16 %amount", |it| it.x as i16 >> (it.y % 16))
        .gives("OpShiftLeftLogical %uint %x %amount8", |it| it.x << (it.y % 16))
        .run(t)
}
make_utest!(shifts_of_mixed_widths);

/// `OpIAddCarry` and `OpISubBorrow` give a struct of both parts of the result.
fn carry_and_borrow(t: &Test) -> Outcome {
    Probe::new("carry_and_borrow")
        .code(
            "%Parts = OpTypeStruct %uint %uint
             %sum = OpIAddCarry %Parts %x %y
             %difference = OpISubBorrow %Parts %x %y",
        )
        .gives("OpCompositeExtract %uint %sum 0", |it| it.x.wrapping_add(it.y))
        .gives("OpCompositeExtract %uint %sum 1", |it| u32::from(it.x.overflowing_add(it.y).1))
        .gives("OpCompositeExtract %uint %difference 0", |it| it.x.wrapping_sub(it.y))
        .gives("OpCompositeExtract %uint %difference 1", |it| u32::from(it.x < it.y))
        .run(t)
}
make_utest!(carry_and_borrow);

/// Floating-point instructions are exact for small whole numbers, and the unordered comparisons hold for a NaN.
///
/// Spec: SPIR-V Environment, ULP Values for Math Instructions - Full Profile
fn float_instructions(t: &Test, element: Type) -> Outcome {
    type Rule = fn(i32, i32) -> i32;
    let typed = |text: &str| text.replace('@', element.name());
    let exact: [(&str, Rule); 9] = [
        ("%a = OpConvertSToF %@ %p", |p, _| p),
        ("%b = OpConvertSToF %@ %q", |_, q| q),
        ("OpFAdd %@ %a %b", |p, q| p + q),
        ("OpFSub %@ %a %b", |p, q| p - q),
        ("OpFMul %@ %a %b", |p, q| p * q),
        ("OpFNegate %@ %a", |p, _| -p),
        ("OpFRem %@ %a %b", |p, q| p % q),
        ("OpFMod %@ %a %b", modulo),
        (
            "%vector = OpCompositeInsert %v3@ %a %null_v3@ 2
             %scaled = OpVectorTimesScalar %v3@ %vector %b
             OpCompositeExtract %@ %scaled 2",
            |p, q| p * q,
        ),
    ];
    let mut probe = Probe::new(&typed("@_instructions")).code(SMALL_OPERANDS);
    for (text, rule) in exact {
        probe = probe.gives_bits(&typed(text), element, move |it| {
            let (p, q) = small_operands(it);
            // Either sign of zero will do.
            let bits = element.bits_of(rule(p, q).into());
            Want::Between(bits, bits)
        });
    }
    // An embedded device may have no NaN.
    if !t.device().embedded {
        let is_nan = |it: &Item| it.i.is_multiple_of(3);
        let is_less = |it: &Item| small_operands(it).0 < small_operands(it).1;
        probe = probe
            .code(&typed(&format!(
                "%nan = OpConstant %@ {:#x}
                 %third = OpUMod %uint %i %uint_3
                 %is_third = OpIEqual %bool %third %uint_0
                 %c = OpSelect %@ %is_third %nan %a",
                element.bits_of(f64::NAN)
            )))
            .holds("OpFUnordLessThan %bool %c %b", move |it| is_nan(it) || is_less(it))
            .holds("OpFOrdGreaterThanEqual %bool %c %b", move |it| !is_nan(it) && !is_less(it))
            .holds("OpFUnordEqual %bool %c %a", |_| true)
            .holds("OpFOrdNotEqual %bool %c %a", |_| false)
            .holds("OpUnordered %bool %b %c", is_nan)
            .holds("OpIsNan %bool %c", is_nan);
    }
    probe.run(t)
}
make_utest!(float_instructions, params = Type::FLOATS);

/// Booleans are a type of their own, also in vectors and in variables.
fn booleans(t: &Test) -> Outcome {
    let less = |it: &Item, lane: usize| it.words[lane] < it.words[4 + lane];
    Probe::new("booleans")
        .code(
            "%vectors = OpBitcast %global_v4uint %mine
             %second = OpInBoundsPtrAccessChain %global_v4uint %vectors %uint_1
             %left = OpLoad %v4uint %vectors
             %right = OpLoad %v4uint %second
             %less = OpULessThan %v4bool %left %right
             %more = OpLogicalNot %v4bool %less",
        )
        .holds("%any = OpAny %bool %less", move |it| (0..4).any(|lane| less(it, lane)))
        .holds("OpAll %bool %more", move |it| (0..4).all(|lane| !less(it, lane)))
        .holds("%last = OpCompositeExtract %bool %less 3", move |it| less(it, 3))
        .holds("%first = OpCompositeExtract %bool %less 0", move |it| less(it, 0))
        .holds("OpLogicalEqual %bool %first %last", move |it| less(it, 0) == less(it, 3))
        .holds("OpLogicalNotEqual %bool %first %true", move |it| !less(it, 0))
        .holds("OpLogicalOr %bool %first %last", move |it| less(it, 0) || less(it, 3))
        .holds("OpLogicalAnd %bool %first %last", move |it| less(it, 0) && less(it, 3))
        .gives(
            "%least = OpSelect %v4uint %less %left %right
             OpCompositeExtract %uint %least 2",
            |it| it.words[2].min(it.words[6]),
        )
        .holds(
            "%flag = OpVariable %private_bool Function
             OpStore %flag %last
             OpLoad %bool %flag",
            move |it| less(it, 3),
        )
        .run(t)
}
make_utest!(booleans);
