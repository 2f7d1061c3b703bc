//! Writes a plan as a self-describing kernel file, in the format of piglit's program tester.

use super::evaluate::{Lanes, evaluate, lanes_of_width};
use super::feature::Feature;
use super::known::FEATURES;
use super::plan::{Plan, Space, Ty};
use super::render::{KERNEL, LANE_RADIX, LARGEST_LANE, Printer};
use crate::{Type, Vector, Version};

const VALUES_IN_LINE: usize = 16;

/// `remarks` head the file. `lanes` are those that the kernel recorded on `device`, if it got that far.
pub fn kernel_file(plan: &Plan, remarks: &[String], device: &str, lanes: &Lanes) -> String {
    let printer = Printer::new(plan);
    let has = |feature| printer.usage.has(feature);
    let mut lines: Vec<String> = remarks.iter().flat_map(|remark| remark.lines()).map(comment).collect();
    lines.extend(["/*!".into(), "[config]".into()]);
    lines.push(
        printer.usage.features.iter().fold(FEATURES.into(), |line, feature| format!("{line} {}", feature.word())),
    );
    lines.extend(plan.language.map(|[major, minor]| format!("clc_version_min: {major}{minor}")));
    lines.extend(
        Some(plan.build_options()).filter(|options| !options.is_empty()).map(|all| format!("build_options: {all}")),
    );
    let features = [
        ("int64", [Type::Long, Type::Ulong].iter().any(|wide| printer.usage.elements.contains(wide))),
        ("generic_address_space", has(Feature::GenericPointers) && plan.version() >= Version(3, 0)),
        ("work_group_collective_functions", has(Feature::Collectives) && plan.version() >= Version(3, 0)),
    ];
    let features: Vec<&str> = features.into_iter().filter_map(|(name, used)| used.then_some(name)).collect();
    if !features.is_empty() {
        lines.push(format!("require_device_features: {}", features.join(" ")));
    }
    let extensions: Vec<&str> = printer.usage.features.iter().filter_map(|feature| feature.extension()).collect();
    if !extensions.is_empty() {
        lines.push(format!("require_device_extensions: {}", extensions.join(" ")));
    }
    if has(Feature::SubGroups) || has(Feature::NonUniform) || has(Feature::Denormals) {
        lines.push("# Other devices may lack this launch shape or denormals, or form other sub-groups.".into());
        let plain = |c: char| if c.is_ascii_alphanumeric() || " -_".contains(c) { c.to_string() } else { ".+".into() };
        lines.push(format!("device_regex: {}", device.chars().map(plain).collect::<String>()));
    }
    let padded = |sizes: &[usize]| join((0..3).map(|axis| sizes.get(axis).copied().unwrap_or(0).to_string()));
    lines.extend([
        String::new(),
        "[test]".into(),
        "name: shrunk".into(),
        format!("kernel_name: {KERNEL}"),
        format!("dimensions: {}", plan.launch.local.len()),
        format!("global_size: {}", padded(&plan.launch.global)),
        format!("local_size: {}", padded(&plan.launch.local)),
    ]);
    lines.extend(has(Feature::Offsets).then(|| format!("global_offset: {}", padded(&plan.launch.offset))));
    lines.extend(arguments(plan, &printer, lanes));
    lines.extend(["!*/".into(), String::new(), printer.source()]);
    lines.join("\n")
}

/// A driver wrote some of this text, and it must not end the comment or begin a description.
pub fn comment(line: &str) -> String {
    let harmless = line.replace(|c: char| c.is_control() || c == '\\', " ").replace("??", "? ?");
    format!("// {}", harmless.replace("/*", "/ *").replace("*/", "* /")).trim_end().to_owned()
}

fn arguments(plan: &Plan, printer: &Printer, lanes: &Lanes) -> Vec<String> {
    let has_sub_groups = printer.usage.has(Feature::SubGroups);
    let expected = if has_sub_groups && lanes.is_empty() {
        None
    } else {
        evaluate(plan, if has_sub_groups { lanes.to_vec() } else { lanes_of_width(plan, 1) }.as_slice()).ok()
    };
    let (ids, mut lines) = (printer.usage.arguments(plan), Vec::new());
    for (index, &id) in ids.iter().enumerate() {
        let variable = plan.variables[id];
        let layout = plan.layout(variable.ty);
        let initial = layout.encode(&plan.initial(id));
        if variable.space == Space::Argument {
            let ty = if let Ty::Number(ty) = variable.ty { ty } else { vector_of_size(initial.len()) };
            lines.push(format!(
                "arg_in: {index} {ty} {}",
                values(ty.element, ty.element.decode(&initial).take(ty.width))
            ));
            continue;
        }
        let element = variable.ty.shown_as();
        lines.push(format!("arg_in: {index} {}", buffer(element, &initial)));
        if let Some(leaves) = expected.as_ref().and_then(|buffers| buffers.get(&id)) {
            lines.push(format!("arg_out: {index} {}", buffer(element, &layout.encode(leaves))));
        }
    }
    if has_sub_groups {
        lines.extend(recorded_lanes(plan, ids.len(), lanes));
    }
    lines
}

fn recorded_lanes(plan: &Plan, index: usize, lanes: &Lanes) -> Vec<String> {
    let argument = |key: &str, of_item: &dyn Fn(usize) -> u32| {
        let mut values = vec![0; plan.launch.elements()];
        plan.launch.own_elements().into_iter().enumerate().for_each(|(item, element)| values[element] = of_item(item));
        format!("{key}: {index} {}", buffer(Type::Uint, bytemuck::cast_slice(&values)))
    };
    let mut lines = vec![argument("arg_in", &|_| u32::MAX)];
    if lanes.is_empty() {
        lines.push("# The kernel never told its sub-groups, so only that it does so is checked.".into());
        lines.push(format!("{} tolerance {LARGEST_LANE}", argument("arg_out", &|_| 0)));
    } else {
        lines.push(argument("arg_out", &|item| lanes[item][0] * LANE_RADIX + lanes[item][1]));
    }
    lines
}

pub fn values(element: Type, bits: impl Iterator<Item = u64>) -> String {
    join(bits.map(|bits| match element {
        Type::Float => format!("{:?}", element.real(bits) as f32).to_lowercase(),
        Type::Half | Type::Double => format!("{:?}", element.real(bits)).to_lowercase(),
        _ => element.integer(bits).to_string(),
    }))
}

pub fn join(values: impl Iterator<Item = impl ToString>) -> String {
    let words: Vec<String> = values.map(|value| value.to_string()).collect();
    words.chunks(VALUES_IN_LINE).map(|line| line.join(" ")).collect::<Vec<_>>().join(" \\\n    ")
}

fn buffer(element: Type, bytes: &[u8]) -> String {
    format!("buffer {element}[{}] {}", bytes.len() / element.size(), values(element, element.decode(bytes)))
}

/// A scalar or vector type with this many bytes, which is a power of two.
fn vector_of_size(size: usize) -> Vector {
    let element = match size {
        ..4 => Type::Uchar,
        4..=64 => Type::Uint,
        _ => Type::Ulong,
    };
    Vector::new(element, size / element.size())
}
