//! Types and values in C.

use crate::model::trace::Element;
use crate::model::{ObjectKind, ParameterType, Type, Want, status_name};
use opencl_sys::CL_MAX_SIZE_RESTRICTION_EXCEEDED;

/// The longest line that a reproducer is meant to have.
pub const WIDTH: usize = 120;
/// So many equal elements in a row are written as one range.
const SHORTEST_RUN: usize = 8;

fn object_type(kind: ObjectKind) -> &'static str {
    match kind {
        ObjectKind::Platform => "cl_platform_id",
        ObjectKind::Device | ObjectKind::SubDevice => "cl_device_id",
        ObjectKind::Context => "cl_context",
        ObjectKind::Queue => "cl_command_queue",
        ObjectKind::Memory => "cl_mem",
        ObjectKind::Sampler => "cl_sampler",
        ObjectKind::Program => "cl_program",
        ObjectKind::Kernel => "cl_kernel",
        ObjectKind::Event | ObjectKind::LaunchEvent => "cl_event",
        // The system's headers may lack an extension.
        ObjectKind::CommandBuffer | ObjectKind::MutableCommand | ObjectKind::Semaphore => "void *",
        ObjectKind::Pointer | ObjectKind::HostData => "void *",
    }
}

pub fn declarator(kind: ObjectKind, name: &str) -> String {
    format!("{} {name}", object_type(kind)).replace("* ", "*")
}

pub fn source_name(position: usize) -> String {
    if position == 0 { "source".into() } else { format!("source{}", position + 1) }
}

pub fn element_type(element: Element) -> &'static str {
    match element {
        Element::Object(kind) => object_type(kind),
        Element::Size => "size_t",
        Element::Ulong => "cl_ulong",
        Element::Intptr => "intptr_t",
        Element::Text => "const char *",
        Element::Bytes => "const unsigned char *",
        Element::Address => "void *",
    }
}

pub fn parameter_type(parameter: ParameterType) -> &'static str {
    match parameter {
        ParameterType::Int => "cl_int",
        ParameterType::Uint => "cl_uint",
        ParameterType::Ulong => "cl_ulong",
        ParameterType::Size => "size_t",
        ParameterType::Pointer => "void *",
    }
}

pub fn unsigned(value: u64) -> String {
    if i32::try_from(value).is_ok() { value.to_string() } else { format!("{value:#x}") }
}

/// Whether a constant's name ends in the tag of an extension, or is the one that was given none.
pub fn is_of_extension(constant: &str) -> bool {
    let tags = ["_KHR", "_EXT", "_INTEL", "_NV", "_AMD", "_ARM", "_IMG", "_QCOM"];
    constant == "CL_DEVICE_SPIR_VERSIONS" || tags.iter().any(|tag| constant.ends_with(tag))
}

/// By name only if it is in `CL/cl.h`.
pub fn status(code: i32) -> String {
    if code < CL_MAX_SIZE_RESTRICTION_EXCEEDED {
        format!("{code} /* {} */", status_name(code))
    } else {
        status_name(code)
    }
}

/// Text that cannot end its `//` comment early or, by a backslash or its trigraph, late.
pub fn comment(line: &str) -> String {
    line.replace(|c: char| c.is_control() || c == '\\', " ").replace("??/", "?? /")
}

/// A condition on `got`, the value of an element, that holds for the allowed values.
pub fn condition(want: &Want<u64>, element: Type, got: &str) -> String {
    let literal = |bits: u64| match (element.is_float(), element.real(bits)) {
        (true, real) if real.is_infinite() => format!("{}INFINITY", if real < 0.0 { "-" } else { "" }),
        (true, real) if element == Type::Half => format!("{real:?}"),
        _ => value(element, bits & element.mask()),
    };
    match want {
        Want::Exactly(bits) if element.is_float() && element.real(*bits).is_nan() => format!("isnan({got})"),
        Want::Exactly(bits) if element.is_float() && element.real(*bits) == 0.0 => {
            format!("{got} == 0 && {}signbit({got})", if *bits == 0 { "!" } else { "" })
        }
        Want::Exactly(bits) => format!("{got} == {}", literal(*bits)),
        Want::Between(low, high) if low == high => format!("{got} == {}", literal(*low)),
        Want::Between(low, high) => format!("{got} >= {} && {got} <= {}", literal(*low), literal(*high)),
        Want::NonZero => "got != 0".into(),
        Want::AnyOf(choices) => choices
            .iter()
            .map(|choice| format!("({})", condition(choice, element, got)))
            .collect::<Vec<_>>()
            .join(" || "),
        Want::Undefined => "1".into(),
    }
}

/// A constant with exactly these bits. A `cl_half` is an integer.
pub fn value(element: Type, bits: u64) -> String {
    let (real, integer) = (element.real(bits), element.integer(bits));
    let (suffix, quiet) = if element == Type::Float { ("f", 1 << 22) } else { ("", 1 << 51) };
    let sign = if bits >> (element.width() - 1) == 1 { "-" } else { "" };
    match element {
        Type::Half => format!("{bits:#06x}"),
        Type::Float | Type::Double if real.is_nan() => {
            let signalling = if bits & quiet == 0 { "s" } else { "" };
            format!("{sign}__builtin_nan{signalling}{suffix}(\"{:#x}\")", bits & (quiet - 1))
        }
        Type::Float | Type::Double if real.is_infinite() => format!("{sign}__builtin_inf{suffix}()"),
        Type::Float => format!("{:?}f", real as f32),
        Type::Double => format!("{real:?}"),
        _ if integer == i64::MIN.into() => "CL_LONG_MIN".into(),
        _ if !element.is_signed() && bits > u16::MAX.into() => format!("{bits:#x}"),
        _ => integer.to_string(),
    }
}

/// For an array that starts with these bytes and goes on with zeros.
pub fn initialiser(element: Type, bytes: &[u8]) -> String {
    let mut whole = bytes.to_vec();
    whole.resize(bytes.len().next_multiple_of(element.size()), 0);
    let values: Vec<u64> = element.decode(&whole).collect();
    let (mut items, mut index, mut has_skipped) = (Vec::new(), 0, false);
    for run in values.chunk_by(|a, b| a == b) {
        let (text, first) = (value(element, run[0]), index);
        index += run.len();
        if run[0] == 0 && (run.len() >= SHORTEST_RUN || run.len() == values.len()) {
            has_skipped = true;
            continue;
        }
        let remark = if element.is_signed() && run[0] == element.poison() { " /* poison */" } else { "" };
        let place = if std::mem::take(&mut has_skipped) { format!("[{first}] = ") } else { String::new() };
        if run.len() >= SHORTEST_RUN || run.len() > 1 && run[0] == element.poison() {
            items.push(format!("[{first} ... {}] = {text}{remark}", index - 1));
        } else {
            items.push(format!("{place}{text}{}", if element.size() > 1 { remark } else { "" }));
            items.extend(std::iter::repeat_n(text, run.len() - 1));
        }
    }
    if items.is_empty() { "{0}".into() } else { format!("{{{}}}", items.join(", ")) }
}

/// An array without a name.
pub fn array_literal(element: Type, bytes: &[u8]) -> String {
    format!("(cl_{element}[{}]){}", bytes.len() / element.size(), initialiser(element, bytes))
}

/// As the function of that name in the C program, which is 32-bit FNV-1a.
pub fn checksum(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |sum, &byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Cuts after each comma and `||`, but not in strings, and in braces only if asked.
fn pieces(statement: &str, cuts_lists: bool) -> Vec<&str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, c) in statement.char_indices() {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        depth += if is_quoted { 0 } else { i32::from(c == '{') - i32::from(c == '}') };
        let is_break = c == ' ' && [",", "||"].iter().any(|end| statement[..at].ends_with(end));
        if is_break && !is_quoted && (cuts_lists || depth == 0) && !statement.starts_with("//") {
            pieces.push(&statement[std::mem::replace(&mut start, at)..at]);
        }
    }
    pieces.push(&statement[start..]);
    pieces
}

/// A statement of `main`, indented, and on several lines if it is long.
pub fn wrapped(statement: &str) -> String {
    let is_long = |piece: &str| piece.len() > WIDTH - 8;
    let pieces = pieces(statement, false).into_iter().flat_map(|piece| pieces(piece, is_long(piece)));
    let (mut text, mut line) = (String::new(), "    ".to_owned());
    for (position, piece) in pieces.enumerate() {
        if position > 0 && line.len() + piece.len() > WIDTH {
            text += &(std::mem::replace(&mut line, " ".repeat(7)) + "\n");
        }
        line += piece;
    }
    text + &line + "\n"
}

/// Whether [`condition`] uses the element's value, and not only its bits.
pub fn compares_values(want: &Want<u64>) -> bool {
    match want {
        Want::Exactly(_) | Want::Between(..) => true,
        Want::AnyOf(choices) => choices.iter().any(compares_values),
        Want::NonZero | Want::Undefined => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_keep_their_bits() {
        let spelled = [0x8000_0000, 1, 0xff80_0000, 0x7fc0_0001, 0xff80_0002].map(|bits| value(Type::Float, bits));
        let nans = [r#"__builtin_nanf("0x1")"#, r#"-__builtin_nansf("0x2")"#];
        assert_eq!(spelled, ["-0.0f", "1e-45f", "-__builtin_inff()", nans[0], nans[1]]);
    }

    #[test]
    fn runs_of_equal_elements_are_said_once() {
        let bytes = [&[1, 1][..], &[0; 9], &[2], &[7; 8], &[3], &[0; 8]].concat();
        assert_eq!(initialiser(Type::Uchar, &bytes), "{1, 1, [11] = 2, [12 ... 19] = 7, 3}");
    }

    #[test]
    fn a_line_is_not_broken_in_a_string() {
        let text = format!(r#""\", {}""#, "a, ".repeat(50));
        assert_eq!(wrapped(&format!("f(1, {text}, 2);")), format!("    f(1,\n        {text},\n        2);\n"));
    }
}
