//! Decorations that change a result, and those that only promise something.
//!
//! Kernel: SPIR-V

use super::probe::{Item, Probe};
use cl_utest::{Outcome, Test, Version, make_utest};

type Round = fn(f64) -> f64;

const ROUNDING_MODES: [(&str, Round); 4] =
    [("RTE", f64::round_ties_even), ("RTZ", f64::trunc), ("RTP", f64::ceil), ("RTN", f64::floor)];

/// Defines `%real`: a multiple of a quarter from -512 to 512.
const QUARTERS: &str = "
    %quarters = OpShiftRightArithmetic %uint %y %uint_20
    %quarters.float = OpConvertSToF %float %quarters
    %real = OpFMul %float %quarters.float %float_0.25";

fn real(item: &Item) -> f64 {
    f64::from(item.y as i32 >> 20) / 4.0
}

/// `value` in the 24 bits of a float.
fn to_float(value: f64, round: Round) -> f32 {
    let unit = f64::from(1 << (value.abs() as u64).max(1).ilog2().saturating_sub(23));
    (round(value / unit) * unit) as f32
}

/// `FPRoundingMode` sets the rounding of its one conversion.
///
/// Spec: SPIR-V Environment, Rounding Modes for Conversions
fn rounding_modes(t: &Test) -> Outcome {
    let mut probe = Probe::new("rounding_modes").code(QUARTERS);
    for (mode, round) in ROUNDING_MODES {
        let rounded = |name: &str, conversion: &str| {
            format!("OpDecorate %{name}.{mode} FPRoundingMode {mode}\n%{name}.{mode} = {conversion}")
        };
        probe = probe
            .gives(&rounded("whole", "OpConvertFToS %uint %real"), move |it| round(real(it)) as i32)
            .gives(&rounded("signed", "OpConvertSToF %float %x"), move |it| to_float((it.x as i32).into(), round))
            .gives(&rounded("unsigned", "OpConvertUToF %float %x"), move |it| to_float(it.x.into(), round));
    }
    probe.gives("OpConvertFToS %uint %real", |it| real(it) as i32).run(t)
}
make_utest!(rounding_modes);

/// `FPRoundingMode` also sets how `OpFConvert` narrows a double.
///
/// Spec: SPIR-V Environment, Rounding Modes for Conversions
fn rounding_modes_of_double(t: &Test) -> Outcome {
    let mut probe = Probe::new("rounding_modes_of_double").code("%exact = OpConvertSToF %double %x");
    for (mode, round) in ROUNDING_MODES {
        let text = format!("OpDecorate %{mode} FPRoundingMode {mode}\n%{mode} = OpFConvert %float %exact");
        probe = probe.gives(&text, move |it| to_float((it.x as i32).into(), round));
    }
    probe.run(t)
}
make_utest!(rounding_modes_of_double);

/// `SaturatedConversion` clamps to the range of the result, with the sign that the instruction has.
///
/// Spec: SPIR-V Environment, Out-of-Range Conversions
fn saturated_conversions(t: &Test) -> Outcome {
    let saturated =
        |name: &str, conversion: &str| format!("OpDecorate {name} SaturatedConversion\n{name} = {conversion}");
    Probe::new("saturated_conversions")
        .code(QUARTERS)
        .gives(&saturated("%a", "OpConvertFToS %uchar %real"), |it| real(it) as i8)
        .gives(&saturated("%b", "OpConvertFToU %uchar %real"), |it| real(it) as u8)
        .code("%large = OpFMul %float %real %float_16777216")
        .gives(&saturated("%c", "OpConvertFToS %uint %large"), |it| (real(it) * 16777216.0) as i32)
        .gives(&saturated("%d", "OpConvertFToU %uint %large"), |it| (real(it) * 16777216.0) as u32)
        .gives(&saturated("%e", "OpSConvert %uchar %x"), |it| (it.x as i32).clamp(-128, 127) as i8)
        .gives(&saturated("%f", "OpUConvert %ushort %x"), |it| it.x.min(0xffff) as u16)
        .code("OpDecorate %rounded_up FPRoundingMode RTP")
        .gives(&saturated("%rounded_up", "OpConvertFToU %uchar %real"), |it| real(it).ceil() as u8)
        .run(t)
}
make_utest!(saturated_conversions);

/// A decoration group gives its decorations to each of its targets, and to nothing else.
///
/// Spec: SPIR-V Environment, Out-of-Range Conversions
fn decoration_groups(t: &Test) -> Outcome {
    Probe::new("decoration_groups")
        .code(QUARTERS)
        .code(
            "OpDecorate %group SaturatedConversion
             OpDecorate %group FPRoundingMode RTN
             %group = OpDecorationGroup
             OpGroupDecorate %group %signed %unsigned",
        )
        .gives("%signed = OpConvertFToS %uchar %real", |it| real(it).floor() as i8)
        .gives("%unsigned = OpConvertFToU %uchar %real", |it| real(it).floor() as u8)
        .gives("OpConvertFToS %uint %real", |it| real(it) as i32)
        .run(t)
}
make_utest!(decoration_groups);

/// True promises about the alignment and the use of a pointer change no result.
///
/// Spec: SPIR-V Environment, Alignment of Types
fn pointer_promises(t: &Test) -> Outcome {
    Probe::new("pointer_promises")
        .code(
            "OpDecorate %data Restrict
             OpDecorate %data Alignment 64
             OpDecorate %data FuncParamAttr NoCapture
             OpDecorate %vector.pointer Alignment 16
             %vectors = OpBitcast %global_v4uint %mine
             %vector.pointer = OpInBoundsPtrAccessChain %global_v4uint %vectors %uint_1
             %vector = OpLoad %v4uint %vector.pointer Aligned|Nontemporal 16",
        )
        .gives("OpCompositeExtract %uint %vector 3", |it| it.words[7])
        .gives("OpLoad %uint %mine Aligned 64", |it| it.x)
        .gives("OpLoad %uint %y.pointer Volatile|Aligned 4", |it| it.y)
        .code("OpStore %vectors %vector Aligned|Nontemporal 64")
        .leaves(|_, words| words.copy_within(4..8, 0))
        .run(t)
}
make_utest!(pointer_promises);

/// A variable is as aligned as its `Alignment` says.
///
/// Spec: SPIR-V Environment, Alignment of Types
fn aligned_variables(t: &Test) -> Outcome {
    let mut probe = Probe::new("aligned_variables").code(
        "%private.before = OpVariable %private_uchar Function
         %private = OpVariable %private_uchar Function
         %local.before = OpVariable %local_uchar Workgroup
         %local = OpVariable %local_uchar Workgroup
         %constant.before = OpVariable %constant_uchar UniformConstant %uchar_1
         %constant = OpVariable %constant_uchar UniformConstant %uchar_2",
    );
    for variable in ["%private", "%local", "%constant"] {
        // The address goes through memory, or the compiler would take its low bits from the decoration.
        let text = "
            OpDecorate @ Alignment 64
            @.cell = OpVariable %private_size_t Function
            OpDecorate @.cell Volatile
            @.other = OpConvertPtrToU %size_t @.before
            OpStore @.cell @.other Volatile
            @.address = OpConvertPtrToU %size_t @
            OpStore @.cell @.address Volatile
            @.loaded = OpLoad %size_t @.cell Volatile
            @.low = OpUConvert %uint @.loaded
            OpUMod %uint @.low %uint_64";
        probe = probe.gives(&text.replace('@', variable), |_| 0u32);
    }
    probe.run(t)
}
make_utest!(
    aligned_variables,
    known_issue = "front ends ask for an alignment this way, but it may be read as their promise and not the driver's",
);

/// `NoSignedWrap` and `NoUnsignedWrap` each promise only their own kind, so the other kind still wraps.
fn without_wrapping(name: &str) -> Probe {
    let halves = |it: &Item| (it.x as i32 >> 16, it.y as i32 >> 16);
    Probe::new(name)
        .code(
            "%a = OpShiftRightArithmetic %uint %x %uint_16
             %b = OpShiftRightArithmetic %uint %y %uint_16
             %c = OpShiftRightLogical %uint %x %uint_1
             %d = OpShiftRightLogical %uint %y %uint_1
             OpDecorate %sum NoSignedWrap
             OpDecorate %difference NoSignedWrap
             OpDecorate %product NoSignedWrap
             OpDecorate %negated NoSignedWrap
             OpDecorate %unsigned_sum NoUnsignedWrap
             OpDecorate %doubled NoUnsignedWrap",
        )
        .gives("%sum = OpIAdd %uint %a %b", move |it| halves(it).0 + halves(it).1)
        .gives("%difference = OpISub %uint %a %b", move |it| halves(it).0 - halves(it).1)
        .gives("%product = OpIMul %uint %a %b", move |it| halves(it).0 * halves(it).1)
        .gives("%negated = OpSNegate %uint %a", move |it| -halves(it).0)
        .gives("%unsigned_sum = OpIAdd %uint %c %d", |it| it.x / 2 + it.y / 2)
        .gives("%doubled = OpShiftLeftLogical %uint %c %uint_1", |it| it.x & !1)
        .holds("OpULessThan %bool %sum %a", move |it| (halves(it).0 as u32).overflowing_add(halves(it).1 as u32).1)
        .holds("OpSLessThan %bool %unsigned_sum %uint_0", |it| it.x / 2 + it.y / 2 >= 1 << 31)
        .holds("OpSLessThan %bool %doubled %uint_0", |it| it.x >= 1 << 31)
}

/// From SPIR-V 1.4, an instruction may promise that it does not wrap as signed, or as unsigned.
///
/// Spec: SPIR-V Environment, SPIR-V 1.4
fn no_wrap(t: &Test) -> Outcome {
    without_wrapping("no_wrap").since(Version(1, 4)).run(t)
}
make_utest!(no_wrap);

/// With an extension, an instruction of any version may promise that it does not wrap.
///
/// Spec: SPIR-V Environment, cl_khr_spirv_no_integer_wrap_decoration
fn no_wrap_by_extension(t: &Test) -> Outcome {
    without_wrapping("no_wrap_by_extension").declare("OpExtension \"SPV_KHR_no_integer_wrap_decoration\"").run(t)
}
make_utest!(no_wrap_by_extension);
