//! The instruction set `OpenCL.std`, and the instructions of SPIR-V's extensions.
//!
//! Kernel: SPIR-V
//! Spec: SPIR-V Environment, Extended Instruction Sets

use super::module::device::require_listed;
use super::module::{ANY_VERSION, Module};
use super::probe::{Item, Probe};
use cl_utest::{NdRange, Outcome, Test, f16, make_utest};

/// An extended instruction has the sign in its name, and takes pointers to any storage class that it allows.
fn extended_instructions(t: &Test) -> Outcome {
    let signed = |it: &Item| (it.x as i32, it.y as i32);
    let real = |it: &Item| (it.x as i32 >> 20) as f32 / 4.0;
    Probe::new("extended_instructions")
        .gives("OpExtInst %uint %std s_abs %x", move |it| signed(it).0.unsigned_abs())
        .gives("OpExtInst %uint %std u_abs %x", |it| it.x)
        .gives("OpExtInst %uint %std s_max %x %y", move |it| signed(it).0.max(signed(it).1))
        .gives("OpExtInst %uint %std u_max %x %y", |it| it.x.max(it.y))
        .gives("OpExtInst %uint %std s_add_sat %x %y", move |it| signed(it).0.saturating_add(signed(it).1))
        .gives("OpExtInst %uint %std u_sub_sat %x %y", |it| it.x.saturating_sub(it.y))
        .gives("OpExtInst %uint %std u_mul_hi %x %y", |it| ((u64::from(it.x) * u64::from(it.y)) >> 32) as u32)
        .gives("OpExtInst %uint %std clz %x", |it| it.x.leading_zeros())
        .gives("OpExtInst %uint %std ctz %x", |it| it.x.trailing_zeros())
        .gives("OpExtInst %uint %std rotate %x %y", |it| it.x.rotate_left(it.y))
        .gives("OpExtInst %uint %std select %i %y %x", |it| if it.x == 0 { it.i } else { it.y })
        .code(
            "%whole = OpShiftRightArithmetic %uint %x %uint_20
             %converted = OpConvertSToF %float %whole",
        )
        .gives("%real = OpExtInst %float %std ldexp %converted %uint_-2", real)
        .gives("OpExtInst %float %std rint %real", move |it| real(it).round_ties_even())
        .gives("OpExtInst %float %std fma %real %float_3 %float_0.125", move |it| real(it) * 3.0 + 0.125)
        .gives("OpExtInst %float %std fclamp %real %float_-7 %float_100", move |it| real(it).clamp(-7.0, 100.0))
        .gives(
            "%integral = OpVariable %private_float Function
             %fraction = OpExtInst %float %std modf %real %integral
             OpLoad %float %integral",
            move |it| real(it).trunc(),
        )
        .gives(
            "%three = OpExtInst %v3uint %std vloadn %size_t_1 %mine 3
             %mask.0 = OpCompositeInsert %v2uint %y %null_v2uint 0
             %mask = OpCompositeInsert %v2uint %x %mask.0 1
             %four = OpVectorShuffle %v4uint %three %three 2 1 0 0
             %picked = OpExtInst %v2uint %std shuffle %four %mask
             %stored = OpExtInst %void %std vstoren %three %size_t_3 %mine
             OpCompositeExtract %uint %picked 1",
            |it| it.words[[5, 4, 3, 3][it.x as usize % 4]],
        )
        .leaves(|_, words| words.copy_within(3..6, 9))
        .run(t)
}
make_utest!(extended_instructions);

/// Every device loads and stores halves through `Float16Buffer`, with the rounding mode as an operand.
///
/// Spec: SPIR-V Environment, SPIR-V 1.0
fn half_buffers(t: &Test) -> Outcome {
    // Halves from 2048 to 4096 are the even numbers.
    let whole = |it: &Item| it.x % 2048 + 2048;
    Probe::new("half_buffers")
        .declare(
            "OpCapability Float16Buffer
             %half = OpTypeFloat 16",
        )
        .gives(
            "%halves = OpBitcast %global_half %mine
             %low = OpUMod %uint %x %uint_2048
             %whole = OpIAdd %uint %low %uint_2048
             %real = OpConvertUToF %float %whole
             %down = OpExtInst %void %std vstore_half_r %real %size_t_4 %halves RTZ
             %up = OpExtInst %void %std vstore_half_r %real %size_t_5 %halves RTP
             OpExtInst %float %std vload_half %size_t_5 %halves",
            move |it| whole(it).next_multiple_of(2) as f32,
        )
        .leaves(move |it, words| {
            let halves = [whole(it) & !1, whole(it).next_multiple_of(2)].map(|even| f16::from_f32(even as f32));
            words[2] = cl_utest::bytemuck::cast(halves);
        })
        .run(t)
}
make_utest!(half_buffers);

/// `printf` takes its format from an array in constant memory, and a float as it is.
///
/// Spec: SPIR-V Environment, Printf Operands
fn printf(t: &Test) -> Outcome {
    let format = b"%d %#x %.2f %v2hhd\n\0";
    let (length, characters) = (format.len(), format.map(|byte| format!("%uchar_{byte}")).join(" "));
    let text = format!(
        "%text = OpConstantComposite %uchar[{length}] {characters}
         %format = OpVariable %constant_uchar[{length}] UniformConstant %text
         OpDecorate %format Constant
         %pair = OpConstantComposite %v2uchar %uchar_-3 %uchar_100
         OpEntryPoint Kernel %spirv_printf \"spirv_printf\"
         %spirv_printf = OpFunction %void None %void(uint,float)
         %whole = OpFunctionParameter %uint
         %real = OpFunctionParameter %float
         %entry = OpLabel
         %start = OpInBoundsPtrAccessChain %constant_uchar %format %uint_0 %uint_0
         %status = OpExtInst %uint %std printf %start %whole %uint_255 %real %pair
         OpReturn
         OpFunctionEnd"
    );
    let kernel = t.kernel_of(&Module::new(t, ANY_VERSION, &text)?.built(t)?, "spirv_printf")?;
    t.printed(|| kernel.launch(NdRange::new([1], [1]), (-42, 2.25f32)))?.expect("-42 0xff 2.25 -3,100\n")
}
make_utest!(printf);

/// `SPV_KHR_bit_instructions` gives kernels the bit-field instructions.
///
/// Spec: SPIR-V Environment, cl_khr_extended_bit_ops
fn bit_instructions(t: &Test) -> Outcome {
    Probe::new("bit_instructions")
        .declare(
            "OpExtension \"SPV_KHR_bit_instructions\"
             OpCapability BitInstructions",
        )
        .gives("OpBitReverse %uint %x", |it| it.x.reverse_bits())
        .gives("OpBitFieldUExtract %uint %x %lid %uint_8", |it| it.x >> it.lane & 0xff)
        .gives("OpBitFieldSExtract %uint %x %lid %uint_8", |it| i32::from((it.x >> it.lane) as i8))
        .gives("OpBitFieldInsert %uint %x %y %uint_4 %uint_12", |it| it.x & !0xfff0 | it.y << 4 & 0xfff0)
        .run(t)
}
make_utest!(bit_instructions);

/// `SPV_KHR_integer_dot_product` multiplies four bytes that are packed in a word.
///
/// Spec: SPIR-V Environment, cl_khr_integer_dot_product
fn packed_dot_products(t: &Test) -> Outcome {
    type Extend = fn(u8) -> i32;
    let (signed, unsigned): (Extend, Extend) = (|byte| (byte as i8).into(), i32::from);
    let dot = |left: Extend, right: Extend| {
        move |it: &Item| (0..4).map(|byte| left(it.at(byte)) * right(it.at(4 + byte))).sum::<i32>()
    };
    Probe::new("packed_dot_products")
        .declare(
            "OpExtension \"SPV_KHR_integer_dot_product\"
             OpCapability DotProduct
             OpCapability DotProductInput4x8BitPacked",
        )
        .gives("OpSDot %uint %x %y PackedVectorFormat4x8Bit", dot(signed, signed))
        .gives("OpUDot %uint %x %y PackedVectorFormat4x8Bit", dot(unsigned, unsigned))
        .gives("OpSUDot %uint %x %y PackedVectorFormat4x8Bit", dot(signed, unsigned))
        .gives("OpSDotAccSat %uint %x %y %x PackedVectorFormat4x8Bit", move |it| {
            dot(signed, signed)(it).saturating_add(it.x as i32)
        })
        .run(t)
}
make_utest!(packed_dot_products);

/// A true assumption changes nothing, and `OpExpectKHR` gives the value, not the one that was expected.
///
/// Spec: SPIR-V Environment, cl_khr_expect_assume
fn expect_and_assume(t: &Test) -> Outcome {
    Probe::new("expect_and_assume")
        .declare(
            "OpExtension \"SPV_KHR_expect_assume\"
             OpCapability ExpectAssumeKHR",
        )
        .code(
            "%in_group = OpULessThan %bool %lid %n
             OpAssumeTrueKHR %in_group
             %less = OpULessThan %bool %x %y",
        )
        .gives("OpExpectKHR %uint %x %uint_1", |it| it.x)
        .holds("OpExpectKHR %bool %less %true", |it| it.x < it.y)
        .run(t)
}
make_utest!(expect_and_assume);

/// A device that lists `SPV_KHR_non_semantic_info` ignores an instruction set of that kind which it does not know.
///
/// Spec: SPIR-V Environment, cl_khr_spirv_queries
fn non_semantic_instructions(t: &Test) -> Outcome {
    require_listed(t, "SPV_KHR_non_semantic_info")?;
    Probe::simple("non_semantic_instructions")
        .code(
            "OpExtension \"SPV_KHR_non_semantic_info\"
             %notes = OpExtInstImport \"NonSemantic.Unknown\"
             %note = OpExtInst %void %notes 7 %x",
        )
        .run(t)
}
make_utest!(non_semantic_instructions);
