//! Explicit conversions, casts and reinterpretation.
//!
//! Kernel: builtin/expression.cl evaluate

use super::engine::{Call, Format, Operation, Rounding, Wanted, Widths, integer, limits, values};
use cl_utest::rand::RngExt;
use cl_utest::{Need, Outcome, Test, Type, Want, make_utest};

fn converted(call: &Call, target: Type, saturates: bool, mode: Option<Rounding>) -> Wanted {
    let from_float = call.types[0].is_float();
    if let Some(format) = call.formats.get(target) {
        let mode = mode.unwrap_or(format.rounding);
        return match from_float {
            true => call.reals(|[x, ..]| format.rounded_by(x, mode)),
            false => format.rounded(format.round_integer(call.integers()[0], mode)),
        };
    }
    let range = limits(target);
    let fitted = |value: i128| match () {
        () if saturates => integer(value.clamp(*range.start(), *range.end())),
        () if range.contains(&value) || !from_float && !target.is_signed() => integer(value),
        () => Want::Undefined,
    };
    if !from_float {
        return fitted(call.integers()[0]);
    }
    call.reals(|[x, ..]| match x.is_nan() {
        true => Want::Undefined,
        false => fitted(mode.unwrap_or(Rounding::TowardZero).to_integer(x) as i128),
    })
}

/// The source's own boundaries, and its values around the target's.
pub fn edges(source: Type, target: Type) -> Vec<u64> {
    let mut edges = values::edges(source, 1);
    if source.is_float() {
        let step = |value: f64| if target.is_float() { Format::ieee(target).ulp(value) } else { 1.0 };
        let ends = target.boundaries().into_iter().map(|bits| target.real(bits)).filter(|end| end.is_finite());
        let around = ends.flat_map(|end| [0.0, 0.5, 1.0].map(|steps| end.abs() + steps * step(end)));
        edges.extend(values::with_neighbours(source, around));
    } else if target == Type::Half {
        edges.extend([65504, 65505, 65519, 65520, -65519, -65520].map(|value: i64| value as u64 & source.mask()));
    }
    edges.sort_unstable();
    edges.dedup();
    edges
}

fn conversion(name: &str, source: Type, target: Type, saturates: bool, mode: Option<Rounding>) -> Operation {
    Operation::new(name, &[source], move |call| converted(call, target, saturates, mode))
        .returns(target)
        .edges(0, move || edges(source, target))
        .also_draw(move |rng| [values::near_tie(rng, source, target); 3])
}

/// Whether the rounding mode can change a result.
fn rounds(source: Type, target: Type) -> bool {
    match (source.is_float(), target.is_float()) {
        (false, false) => false,
        (true, false) => true,
        (false, true) => source.size() >= target.size(),
        (true, true) => source.size() > target.size(),
    }
}

fn pairs() -> impl Iterator<Item = (Type, Type)> {
    Type::ALL.into_iter().flat_map(|source| Type::ALL.map(|target| (source, target)))
}

fn conversions((source, target): (Type, Type)) -> Vec<Operation> {
    let mut table = Vec::new();
    for sat in if target.is_float() { &[""][..] } else { &["", "_sat"] } {
        let named =
            |suffix, mode| conversion(&format!("convert_{target}{sat}{suffix}"), source, target, !sat.is_empty(), mode);
        let call = |suffix| format!("convert_{target}#{sat}{suffix}(x)");
        if rounds(source, target) {
            table.extend(Rounding::SUFFIXES.map(|(suffix, mode)| named(suffix, mode).spelled(call(suffix))));
        } else {
            table.push(named("", None).spelled_in_turn(Rounding::SUFFIXES.map(|(suffix, _)| call(suffix))));
        }
    }
    table
}

/// OpenCL C, Explicit Conversions: the result is correctly rounded in the named mode, and `_sat` clamps it.
/// Results that are out of range without `_sat` are compared only where C99 defines them, and an integer made from
/// a NaN is not. Where no mode can change a result, one case covers all five suffixes.
///
/// Table: conversions
/// Spec: OpenCL C, Explicit Conversions
/// Covers: convert_char convert_char_rte convert_char_rtn convert_char_rtp convert_char_rtz convert_char_sat
/// Covers: convert_char_sat_rte convert_char_sat_rtn convert_char_sat_rtp convert_char_sat_rtz convert_double
/// Covers: convert_double_rte convert_double_rtn convert_double_rtp convert_double_rtz convert_float convert_float_rte
/// Covers: convert_float_rtn convert_float_rtp convert_float_rtz convert_half convert_half_rte convert_half_rtn
/// Covers: convert_half_rtp convert_half_rtz convert_int convert_int_rte convert_int_rtn convert_int_rtp
/// Covers: convert_int_rtz convert_int_sat convert_int_sat_rte convert_int_sat_rtn convert_int_sat_rtp
/// Covers: convert_int_sat_rtz convert_long convert_long_rte convert_long_rtn convert_long_rtp convert_long_rtz
/// Covers: convert_long_sat convert_long_sat_rte convert_long_sat_rtn convert_long_sat_rtp convert_long_sat_rtz
/// Covers: convert_short convert_short_rte convert_short_rtn convert_short_rtp convert_short_rtz convert_short_sat
/// Covers: convert_short_sat_rte convert_short_sat_rtn convert_short_sat_rtp convert_short_sat_rtz convert_uchar
/// Covers: convert_uchar_rte convert_uchar_rtn convert_uchar_rtp convert_uchar_rtz convert_uchar_sat
/// Covers: convert_uchar_sat_rte convert_uchar_sat_rtn convert_uchar_sat_rtp convert_uchar_sat_rtz convert_uint
/// Covers: convert_uint_rte convert_uint_rtn convert_uint_rtp convert_uint_rtz convert_uint_sat convert_uint_sat_rte
/// Covers: convert_uint_sat_rtn convert_uint_sat_rtp convert_uint_sat_rtz convert_ulong convert_ulong_rte
/// Covers: convert_ulong_rtn convert_ulong_rtp convert_ulong_rtz convert_ulong_sat convert_ulong_sat_rte
/// Covers: convert_ulong_sat_rtn convert_ulong_sat_rtp convert_ulong_sat_rtz convert_ushort convert_ushort_rte
/// Covers: convert_ushort_rtn convert_ushort_rtp convert_ushort_rtz convert_ushort_sat convert_ushort_sat_rte
/// Covers: convert_ushort_sat_rtn convert_ushort_sat_rtp convert_ushort_sat_rtz
fn convert(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(convert, unnamed_params = pairs().flat_map(conversions));

fn saturated_nan((source, target): (Type, Type)) -> Operation {
    let model = |call: &Call| call.reals(|[x, ..]| if x.is_nan() { integer(0) } else { Want::Undefined });
    let nan = Format::ieee(source).bits(f64::NAN);
    Operation::new(&format!("convert_{target}_sat"), &[source], model)
        .variant("nan")
        .returns(target)
        .spelled_in_turn(Rounding::SUFFIXES.map(|(suffix, _)| format!("convert_{target}#_sat{suffix}(x)")))
        .only_draw(move |rng, _| {
            [[nan, nan ^ 1 << (source.width() - 1), values::any(rng, source)][rng.random_range(0..3)]; 3]
        })
        .needs_newer(Need::Language(3, 1))
}

/// OpenCL C 3.1, Out-of-Range Behavior and Saturated Conversions: `_sat` takes NaN to 0. Earlier versions only say
/// that it should.
///
/// Spec: OpenCL C, Out-of-Range Behavior and Saturated Conversions
fn convert_nan(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(
    convert_nan,
    harm = EdgeValue,
    unnamed_params = pairs().filter(|(source, target)| source.is_float() && !target.is_float()).map(saturated_nan)
);

fn reinterpretation((source, target): (Type, Type)) -> Operation {
    Operation::new(&format!("as_{target}"), &[source], |call| Want::Exactly(call.bits(0)))
        .spelled(format!("as_{target}#(x)"))
        .returns(target)
}

/// OpenCL C, Reinterpreting Types Using as_type(): between types of the same shape, no bit changes.
///
/// Spec: OpenCL C, Reinterpreting Data as Another Type
/// Covers: as_char as_double as_float as_half as_int as_long as_short as_uchar as_uint as_ulong as_ushort
fn reinterpret(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(
    reinterpret,
    unnamed_params =
        pairs().filter(|(source, target)| source != target && source.size() == target.size()).map(reinterpretation)
);

fn cast_of((source, target): (Type, Type)) -> Operation {
    let cast = conversion(&format!("to_{target}"), source, target, false, None)
        .spelled(format!("({target}#)x"))
        .widths(Widths::SCALAR);
    if !source.is_float() || target.is_float() {
        return cast;
    }
    // C99 leaves a cast of a value out of range undefined.
    cast.only_where(move |[x, ..], _| !source.real(x).is_nan() && limits(target).contains(&(source.real(x) as i128)))
}

/// OpenCL C, Explicit Casts: a cast rounds towards zero to an integer, and in the default mode to a float.
///
/// Spec: OpenCL C, Explicit Casts
fn cast(t: &Test, operation: Operation) -> Outcome {
    operation.run(t)
}
make_utest!(cast, family = "compiler", params = pairs().filter(|(source, target)| source != target).map(cast_of));
