//! The names that a module may use without defining them. Each brings the capability that it needs.
//!
//! | Name | Is |
//! |---|---|
//! | `%void`, `%bool`, `%uchar` to `%ulong`, `%size_t`, `%half` to `%double` | a type |
//! | `%v4uint`, `%uint[8]` | a vector type, an array type |
//! | `%global_T`, `%local_T`, `%constant_T`, `%private_T`, `%generic_T` | a pointer to `%T` |
//! | `%uint(float,global_uint)` | a function type |
//! | `%uint_5`, `%uchar_-1`, `%float_0.5`, `%true`, `%false`, `%null_T` | a constant |
//! | `%Workgroup`, `%Subgroup`, `%Device` | a scope |
//! | `%GlobalInvocationId`, `%SubgroupId` and so on | a built-in variable |
//! | `%std` | the instruction set `OpenCL.std` |

use cl_utest::Type;
use rspirv::spirv::{BuiltIn, Scope};

const STORAGE_CLASSES: [(&str, &str); 6] = [
    ("global", "CrossWorkgroup"),
    ("local", "Workgroup"),
    ("constant", "UniformConstant"),
    ("private", "Function"),
    ("generic", "Generic"),
    ("input", "Input"),
];

/// SPIR-V's integer types have no sign in OpenCL, so only the unsigned names are types.
pub fn scalar(name: &str) -> Option<Type> {
    Type::ALL.into_iter().find(|element| element.name() == name && (element.is_float() || !element.is_signed()))
}

/// The instructions that define `id`.
pub fn declaration(id: &str) -> Option<String> {
    let name = id.strip_prefix('%')?;
    let definition = function_type(name)
        .or_else(|| prefixed(name))
        .or_else(|| composite_type(name))
        .or_else(|| scalar(name).map(scalar_type))
        .or_else(|| name.parse().ok().map(|scope: Scope| format!("OpConstant %uint {}", scope as u32)))
        .or_else(|| name.parse().ok().map(built_in))
        .or_else(|| word(name).map(str::to_owned))?;
    Some(format!("{id} = {definition}"))
}

fn word(name: &str) -> Option<&'static str> {
    Some(match name {
        "void" => "OpTypeVoid",
        "bool" => "OpTypeBool",
        "true" => "OpConstantTrue %bool",
        "false" => "OpConstantFalse %bool",
        "std" => "OpExtInstImport \"OpenCL.std\"",
        _ => return None,
    })
}

fn function_type(name: &str) -> Option<String> {
    let types = name.strip_suffix(')')?.split(['(', ',']).filter(|part| !part.is_empty());
    Some(types.fold("OpTypeFunction".to_owned(), |text, part| format!("{text} %{part}")))
}

/// A pointer type or a constant.
fn prefixed(name: &str) -> Option<String> {
    let (prefix, rest) = name.split_once('_')?;
    match STORAGE_CLASSES.iter().find(|&&(space, _)| space == prefix) {
        Some(("generic", class)) => Some(format!("OpTypePointer {class} %{rest}\nOpCapability GenericPointer")),
        Some((_, class)) => Some(format!("OpTypePointer {class} %{rest}")),
        None if prefix == "null" => Some(format!("OpConstantNull %{rest}")),
        None => scalar(prefix).map(|_| format!("OpConstant %{prefix} {rest}")),
    }
}

fn composite_type(name: &str) -> Option<String> {
    if let Some((element, length)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
        return Some(format!("OpTypeArray %{element} %uint_{length}"));
    }
    let name = name.strip_prefix('v')?;
    let (count, component) = name.split_at(name.find(char::is_alphabetic)?);
    let capability = if count.parse::<u32>().ok()? > 4 { "OpCapability Vector16" } else { "" };
    Some(format!("OpTypeVector %{component} {count}\n{capability}"))
}

fn scalar_type(element: Type) -> String {
    let (kind, signedness) = if element.is_float() { ("Float", "") } else { ("Int", "0") };
    let width = element.width();
    let capability = if width == 32 { String::new() } else { format!("OpCapability {kind}{width}") };
    format!("OpType{kind} {width} {signedness}\n{capability}")
}

/// With the type that the environment requires.
fn built_in(variable: BuiltIn) -> String {
    use BuiltIn::*;
    let pointer = match variable {
        GlobalSize | GlobalInvocationId | GlobalOffset | NumWorkgroups | WorkgroupId => "%input_v3size_t",
        WorkgroupSize | EnqueuedWorkgroupSize | LocalInvocationId => "%input_v3size_t",
        GlobalLinearId | LocalInvocationIndex => "%input_size_t",
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => "%input_v4uint",
        _ => "%input_uint",
    };
    format!("OpVariable {pointer} Input\nOpDecorate %{variable:?} BuiltIn {variable:?}")
}
