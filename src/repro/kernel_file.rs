//! Says a reproducer's failure as a kernel file, where that format can.

use super::body::Body;
use super::code::Code;
use super::variables::Variables;
use super::{calls, reduce};
use crate::generate::save::{comment, join, values};
use crate::model::trace::{Argument, Call, Expectation, Script, Statement};
use crate::model::{Id, Role, Type, Vector, Want};
use opencl_sys::CL_MEM_READ_ONLY;
use std::collections::HashSet;

/// In one argument. Beyond it, a file is too long to paste.
const MOST_VALUES: usize = 1024;
/// Keeps the rounding of a tolerance from excluding the ends of an interval.
const TOLERANCE_MARGIN: f64 = 1.01;

/// For one program that does not build, or one launch on buffers that gives wrong values. `remarks` head the file.
pub fn text(body: &Body, remarks: &[String]) -> Option<String> {
    let script = &body.script;
    let builds: Vec<&Call> = script.calls().filter(|call| call.has_role(Role::Build)).collect();
    let [build] = builds[..] else { return None };
    let source = calls::source(script, build.object(0)?).filter(|source| !source.contains("/*"))?;
    let options = build.argument(3)?.text().unwrap_or_default().trim();
    if options.contains(['#', '\\', '\n', '*']) {
        return None;
    }
    let mut lines: Vec<String> = remarks.iter().map(|remark| comment(remark)).collect();
    lines.extend(["/*!".into(), "[config]".into()]);
    lines.extend((!options.is_empty()).then(|| format!("build_options: {options}")));
    match script.statements.get(script.verdict)? {
        Statement::Call { call, accepted: None, .. } if call == build => {}
        _ => lines.extend(test(body, &Code::parse(source)?)?),
    }
    Some(format!("{}\n!*/\n\n{source}", lines.join("\n")))
}

fn test(body: &Body, code: &Code) -> Option<Vec<String>> {
    let script = &body.script;
    let [(position, bindings)] = &calls::launches(script)[..] else { return None };
    script.statements.iter().all(can_be_said).then_some(())?;
    let launch = script.statements[*position].call()?;
    let (_, kernel) = calls::origin(script, launch.object(1)?)?;
    let mut lines = vec![String::new(), "[test]".into(), format!("kernel_name: {kernel}")];
    lines.push(format!("dimensions: {}", launch.number(2)?));
    for (key, position) in [("global_offset", 3), ("global_size", 4), ("local_size", 5)] {
        match reduce::sizes(launch, position) {
            sizes if sizes.is_empty() => lines.extend((key == "local_size").then(|| format!("{key}: NULL"))),
            sizes => lines.push(format!("{key}: {}", join(sizes.into_iter().chain([0; 2]).take(3)))),
        }
    }

    let (variables, (checked, element)) = (Variables::of(body), checked_buffer(script)?);
    let mut written = HashSet::new();
    for (&index, &position) in bindings {
        let call = script.statements[position].call()?;
        let argument = match *call.argument(3)? {
            Argument::Null => format!("buffer uchar[{}] NULL", call.number(2)?),
            Argument::Data { id, .. } => {
                let data = script.data(id)?;
                let (element, width) = (variables.element(data), data.size / variables.element(data).size());
                [1, 2, 4, 8, 16].contains(&width).then_some(())?;
                format!("{} {}", Vector::new(element, width), values(element, element.decode(&data.all_bytes())))
            }
            Argument::AddressOf(buffer) => {
                let creation = script.creation(buffer)?;
                let is_first = creation.memory_flags()? & CL_MEM_READ_ONLY != 0 || written.insert(buffer);
                // Each argument gets a buffer of its own, so the kernel must not use a second way to a written one.
                (is_first || code.occurrences(code.parameters(kernel).get(index as usize)?) == 1).then_some(())?;
                let data = script.data(creation.contents()?)?;
                let mut bytes = data.all_bytes();
                bytes.truncate(body.hints.guard_bands.get(&buffer).copied().unwrap_or(data.size));
                if is_first && buffer == checked {
                    let wanted = body.hints.wanted.as_ref().filter(|all| all.len() * element.size() == bytes.len())?;
                    lines.push(format!("arg_out: {index} {}", output(element, wanted)?));
                }
                input(variables.element(data), &bytes)?
            }
            _ => return None,
        };
        lines.push(format!("arg_in: {index} {argument}"));
    }
    written.contains(&checked).then_some(lines)
}

fn can_be_said(statement: &Statement) -> bool {
    match statement {
        Statement::Call { call, accepted: None, .. } => {
            let functions = ["clCreateBuffer", "clCreateKernel", "clSetKernelArg", "clEnqueueReadBuffer"];
            let roles = [Role::TakeSource, Role::Build, Role::Launch, Role::Finish];
            functions.iter().any(|name| call.is(name)) || roles.into_iter().any(|role| call.has_role(role))
        }
        Statement::Expect(Expectation::Element { .. }) => true,
        _ => false,
    }
}

/// The buffer whose elements the verdict looks at, and their type.
fn checked_buffer(script: &Script) -> Option<(Id, Type)> {
    let &Statement::Expect(Expectation::Element { memory, element, .. }) = script.statements.get(script.verdict)?
    else {
        return None;
    };
    let read = script.calls().filter(|call| call.number(3) == Some(0)).filter_map(Call::transfer);
    read.filter(|read| read.host == memory).map(|read| (read.object, element)).next()
}

fn input(element: Type, bytes: &[u8]) -> Option<String> {
    let all: Vec<u64> = element.decode(bytes).collect();
    let start = format!("buffer {element}[{}]", all.len());
    if all.len() > 1 && all.iter().all(|&value| value == all[0]) {
        return Some(format!("{start} repeat {}", values(element, all.into_iter().take(1))));
    }
    (all.len() <= MOST_VALUES).then(|| format!("{start} {}", values(element, all.into_iter())))
}

/// The format has one tolerance for all values, so this may allow more than the case does, but never less.
fn output(element: Type, wanted: &[Want<u64>]) -> Option<String> {
    let is_padded = wanted.chunks(4).all(|vector| vector.get(3) == Some(&Want::Undefined));
    let wanted: Vec<&Want<u64>> =
        (0..).zip(wanted).filter(|(at, _)| !is_padded || at % 4 != 3).map(|it| it.1).collect();
    let width = if is_padded { 3 } else { 1 };
    let start = |element| format!("buffer {}[{}]", Vector::new(element, width), wanted.len() / width);
    (wanted.len() <= MOST_VALUES).then_some(())?;

    let ends: Vec<[u64; 2]> = wanted.iter().map(|want| ends(element, want)).collect::<Option<_>>()?;
    if !element.is_float() {
        let are_single = ends.iter().all(|[low, high]| low == high);
        return are_single.then(|| format!("{} {}", start(element), values(element, ends.iter().map(|it| it[0]))));
    }
    // Only as an integer does a zero have its sign compared.
    let is_number = |want: &&Want<u64>| matches!(want, Want::Exactly(bits) if !element.real(*bits).is_nan());
    if wanted.iter().all(is_number) && ends.iter().any(|it| element.real(it[0]) == 0.0) {
        let word = Type::INTEGERS.into_iter().find(|word| word.size() == element.size() && !word.is_signed())?;
        return Some(format!("{} {}", start(word), join(ends.iter().map(|it| format!("{:#x}", it[0])))));
    }
    let (mut middles, mut tolerance) = (Vec::new(), 0.0_f64);
    for [low, high] in ends {
        let [least, most] = [low, high].map(|bits| element.real(bits));
        let middle = if low == high { low } else { element.bits_of(least / 2.0 + most / 2.0) };
        if low != high {
            (least.is_finite() && most.is_finite()).then_some(())?;
            tolerance = tolerance.max(element.real(middle) - least).max(most - element.real(middle));
        }
        middles.push(middle);
    }
    let tolerance = (tolerance > 0.0).then(|| format!(" tolerance {:.3e}", tolerance * TOLERANCE_MARGIN));
    Some(format!("{} {}{}", start(element), values(element, middles.into_iter()), tolerance.unwrap_or_default()))
}

/// The least and the greatest allowed value, if there are such.
fn ends(element: Type, want: &Want<u64>) -> Option<[u64; 2]> {
    match want {
        Want::Exactly(bits) => Some([bits & element.mask(); 2]),
        Want::Between(low, high) => Some([low & element.mask(), high & element.mask()]),
        Want::AnyOf(choices) => {
            let mut all = choices.iter().map(|choice| ends(element, choice)).collect::<Option<Vec<_>>>()?.concat();
            all.sort_by(|&a, &b| element.real(a).total_cmp(&element.real(b)));
            Some([*all.first()?, *all.last()?])
        }
        Want::NonZero | Want::Undefined => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_allows_all_that_the_case_does() {
        let between = |low: f32, high: f32| Want::Between(low.to_bits().into(), high.to_bits().into());
        let wanted = [between(1.0, 2.0), between(4.0, 4.5), between(0.5, 0.5), Want::Undefined];
        assert_eq!(output(Type::Float, &wanted).unwrap(), "buffer float3[1] 1.5 4.25 0.5 tolerance 5.050e-1");
        assert_eq!(output(Type::Float, &[Want::Exactly(1 << 31)]).unwrap(), "buffer uint[1] 0x80000000");
        assert_eq!(output(Type::Float, &[between(1.0, f32::INFINITY)]), None);
        assert_eq!(output(Type::Int, &[Want::Exactly(1), Want::NonZero]), None);
    }
}
