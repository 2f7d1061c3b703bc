//! Builds a case's kernel, launches it in each shape and compares the results.

use super::inputs::{InputGenerator, Inputs};
use super::{Case, Flow, Layout, Operand, Rule, Scope, Values, with_required_size};
use crate::support::build::Build;
use cl_utest::sys::{CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN};
use cl_utest::{Buffer, Data, Kernel, NdRange, Need, Outcome, Result, Separable, Source, Stop, Test, Type, Vector};

pub fn run(t: &Test, case: Case) -> Outcome {
    let members = &case.types.members;
    let types = if t.thorough() { members } else { &members[..case.types.sampled] };
    let sources = types.iter().map(|&input| source(t, &case, input)).collect::<Result<Vec<_>>>()?;
    for (kernel, &input) in with_required_size(t, &sources, case.size)?.iter().zip(types) {
        run_shapes(t, &case, kernel, input)?;
    }
    Ok(())
}

fn run_shapes(t: &Test, case: &Case, kernel: &Kernel, input: Vector) -> Outcome {
    let mut generator = InputGenerator::new(t, case, input);
    let mut any_defined = false;
    let mut run_shape = |local: &[usize]| {
        let range = case.shapes.first_range(kernel, local)?;
        let (_, lane_ids) = launch(t, kernel, case, range, &generator.zeros(range.items()))?;
        let mut layout = Layout::recorded(t, range, &lane_ids)?;
        if !case.shapes.non_uniform {
            layout = layout.repeated(generator.work_groups_wanted(&layout));
        }
        let inputs = generator.generate(&layout);
        let (results, lane_ids) = launch(t, kernel, case, layout.range, &inputs)?;
        layout.expect_again(t, &lane_ids)?;
        if judge(t, case, &layout, &inputs, &results.read()?)? {
            any_defined = true;
        } else if case.op.scope == Scope::SubGroup {
            layout.expect_room_for_groups(t)?;
        }
        Ok(())
    };
    case.shapes.locals.iter().try_for_each(|local| t.with_own_givens(|| run_shape(local)))?;
    if any_defined { Ok(()) } else { Err(Stop::skip("the call has no defined result in sub-groups of this size")) }
}

fn source(t: &Test, case: &Case, input: Vector) -> Result<Source> {
    for &need in case.op.needs.iter().chain([&Need::Type(input.element)]) {
        t.require(need)?;
    }
    let has_non_finite = matches!(case.op.values, Values::Extreme(_) | Values::NearlyEqual);
    if has_non_finite
        && input.element == Type::Float
        && t.device().embedded
        && t.device().info::<u64>(CL_DEVICE_SINGLE_FP_CONFIG)? & CL_FP_INF_NAN == 0
    {
        return Err(Stop::skip("needs CL_FP_INF_NAN"));
    }
    if case.shapes.non_uniform {
        t.require(Need::NonUniformGroups)?;
    }
    let ids = if case.op.scope == Scope::SubGroup { "SUB_GROUP_IDS" } else { "WORK_GROUP_IDS" };
    let source = Source::template("collective", case.flow.template()).define("LANE_IDS", ids);
    let source = if matches!(case.build, Build::Language(_)) { source } else { source.newest_language() };
    let mut source = case.build.apply(t, source)?;
    if !case.op.clusters.is_empty() && matches!(case.op.rule, Rule::Move(_)) {
        // The rotation of a cluster size that does not fit is dead code, which has made a compiler drop the whole kernel.
        source = source.apart(&case.op.name);
    }
    if case.size.is_some_and(|size| size >= 64) {
        // Each call becomes several vectors wide, and a compiler's time grows faster than the kernel.
        source = source.apart(&case.op.name);
    }
    let is_fused = !case.own_kernel && matches!(case.flow, Flow::Straight | Flow::Diverged);
    let result = case.op.result(input);
    for (name, value) in [("T", input.to_string()), ("R", result.to_string()), ("CALL", case.op.call.clone())] {
        source = if is_fused { source.part(name, value) } else { source.define(name, value) };
    }
    Ok(source)
}

/// Gives the results, still on the device, and the recorded lane ids.
fn launch<'t>(
    t: &Test<'t>,
    kernel: &Kernel,
    case: &Case,
    range: NdRange,
    inputs: &Inputs,
) -> Result<(Buffer<'t, u8>, Data<u32>)> {
    let element = inputs.input.element;
    let upload = |values: &[u64]| t.input(&element.encode(values.iter().copied())).map(|it| it.of_type(element));
    let (xs, operands) = (upload(&inputs.xs)?, t.input(&inputs.operands)?);
    let ys = (!inputs.ys.is_empty()).then(|| upload(&inputs.ys)).transpose()?;
    let result = case.op.result(inputs.input);
    let results = t.output::<u8>(range.items() * result.size())?.of_type(result.element);
    let lane_ids = t.output::<u32>(range.items() * 4)?;
    t.separable(Separable::WorkGroups);
    kernel.launch(range, (&xs, ys.as_ref().unwrap_or(&xs), &operands, &results, &lane_ids))?;
    Ok((results, lane_ids.read()?))
}

/// Tells whether any result was defined.
fn judge(t: &Test, case: &Case, layout: &Layout, inputs: &Inputs, results: &Data<u8>) -> Result<bool> {
    let (wants, any_defined) = inputs.expected(case, layout);
    let (input, result) = (inputs.input, case.op.result(inputs.input));
    let arguments = |index: usize| {
        let item = index / result.stride();
        if inputs.operands[item].active == 0 {
            return "it does not reach the call, so its element must keep the poison".to_owned();
        }
        let x = inputs.xs[item * input.stride()..][..input.width].iter().map(|&bits| input.element.show(bits));
        let mut note = if case.op.call.ends_with("()") {
            "no arguments".into()
        } else {
            format!("x = {}", x.collect::<Vec<_>>().join(", "))
        };
        if case.op.operand != Operand::Unused {
            note += &format!("; n = {}", inputs.operands[item].n as i32);
        }
        if !case.op.clusters.is_empty() {
            note += &format!("; cluster size {}", inputs.operands[item].m);
        }
        note
    };
    let call = if case.op.clusters.is_empty() { &case.op.call } else { &case.op.name };
    let title = if case.types.members.len() > 1 { format!("{call} with {input}") } else { call.clone() };
    let mut check = t.check(results).title(title).per_item(result.stride()).note(arguments);
    if case.op.scope == Scope::SubGroup {
        check = check.lane_of(|item| layout.lane_of(item));
    }
    check.each_as(result.element, |index| wants[index].clone())?;
    Ok(any_defined)
}
