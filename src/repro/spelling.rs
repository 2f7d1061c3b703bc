//! Types and values in C.

use crate::model::trace::Element;
use crate::model::{ObjectKind, ParameterType, Type, Want, status_name};
use opencl_sys::CL_MAX_SIZE_RESTRICTION_EXCEEDED;

pub fn object_type(kind: ObjectKind) -> &'static str {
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
        ObjectKind::CommandBuffer => "struct _cl_command_buffer_khr *",
        ObjectKind::MutableCommand => "struct _cl_mutable_command_khr *",
        ObjectKind::Semaphore => "struct _cl_semaphore_khr *",
        ObjectKind::Pointer | ObjectKind::HostData => "void *",
    }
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
        ParameterType::Pointer => "const void *",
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
    let literal = |bits: u64| match (element.is_float(), element.real(bits), element.integer(bits)) {
        (true, real, _) if real.is_infinite() => format!("{}INFINITY", if real < 0.0 { "-" } else { "" }),
        (true, real, _) => format!("{real:?}"),
        (false, _, integer) if integer == i64::MIN.into() => "CL_LONG_MIN".into(),
        (false, _, integer) if integer > i64::MAX.into() => format!("{integer}u"),
        (false, _, integer) => integer.to_string(),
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

/// The definition of an array of at least `size` bytes that starts with `bytes`, less its storage class. Its elements
/// are the widest words that divide `element_size`.
pub fn array(name: &str, bytes: &[u8], size: usize, element_size: usize) -> String {
    let word = [Type::Ulong, Type::Uint, Type::Ushort]
        .into_iter()
        .find(|word| element_size.is_multiple_of(word.size()))
        .unwrap_or(Type::Uchar);
    let mut values: Vec<u64> = word.decode(bytes).collect();
    let significant = values.iter().rposition(|&value| value != 0).map_or(1, |last| last + 1);
    values.resize(significant, 0);
    let literals: Vec<String> =
        values.iter().map(|&value| if value < 1000 { value.to_string() } else { format!("{value:#x}") }).collect();
    let lines: Vec<String> =
        literals.chunks(if word == Type::Ulong { 4 } else { 8 }).map(|line| line.join(", ")).collect();
    let initialiser = match lines.as_slice() {
        [line] => format!("{{{line}}}"),
        _ => format!("{{\n    {}\n}}", lines.join(",\n    ")),
    };
    format!("cl_{word} {name}[{}] = {initialiser};", size.max(element_size) / word.size())
}

/// Whether [`condition`] uses the element's value, and not only its bits.
pub fn compares_values(want: &Want<u64>) -> bool {
    match want {
        Want::Exactly(_) | Want::Between(..) => true,
        Want::AnyOf(choices) => choices.iter().any(compares_values),
        Want::NonZero | Want::Undefined => false,
    }
}
