//! Builds a case's kernel, launches it in each shape and compares the results.

use super::deal::{Dealer, Hands};
use super::{Case, Flow, Layout, Operand, Scope, Values, with_required_size};
use crate::support::build::Build;
use cl_utest::sys::{CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN};
use cl_utest::{Buffer, Data, Kernel, NdRange, Need, Outcome, Result, Source, Stop, Test, Type, Vector};

pub fn run(t: &Test, case: Case) -> Outcome {
    let members = &case.types.members;
    let inputs = if t.thorough() { members } else { &members[..case.types.sampled] };
    let sources = inputs.iter().map(|&input| source(t, &case, input)).collect::<Result<Vec<_>>>()?;
    for (kernel, &input) in with_required_size(t, &sources, case.size)?.iter().zip(inputs) {
        run_shapes(t, &case, kernel, input)?;
    }
    Ok(())
}

fn run_shapes(t: &Test, case: &Case, kernel: &Kernel, input: Vector) -> Outcome {
    let mut dealer = Dealer::new(t, case, input);
    let mut any_defined = false;
    for local in case.shapes.locals {
        let range = case.shapes.first_range(kernel, local)?;
        let (_, places) = launch(t, kernel, case, range, &dealer.zeros(range.items()))?;
        let mut layout = Layout::recorded(t, range, &places)?;
        if !case.shapes.non_uniform {
            layout = layout.repeated(dealer.groups_wanted(&layout));
        }
        let hands = dealer.deal(&layout);
        let (results, places) = launch(t, kernel, case, layout.range, &hands)?;
        layout.expect_again(t, &places)?;
        if judge(t, case, &layout, &hands, &results.read()?)? {
            any_defined = true;
        } else if case.op.scope == Scope::SubGroup {
            layout.expect_room_for_teams(t)?;
        }
    }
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
    let place = if case.op.scope == Scope::SubGroup { "IN_SUB_GROUP" } else { "IN_WORK_GROUP" };
    let source = Source::template("collective", case.flow.spelling().1).define("PLACE", place);
    let source = if matches!(case.build, Build::Language(_)) { source } else { source.newest_language() };
    let mut source = case.build.apply(t, source)?;
    let is_fused = !case.own_kernel && matches!(case.flow, Flow::Straight | Flow::Diverged);
    let result = case.op.result(input);
    for (name, value) in [("T", input.to_string()), ("R", result.to_string()), ("CALL", case.op.call.clone())] {
        source = if is_fused { source.part(name, value) } else { source.define(name, value) };
    }
    Ok(source)
}

/// Gives the results, still on the device, and the recorded places.
fn launch<'t>(
    t: &Test<'t>,
    kernel: &Kernel,
    case: &Case,
    range: NdRange,
    hands: &Hands,
) -> Result<(Buffer<'t, u8>, Data<u32>)> {
    let upload = |values: &[u64]| t.input(&hands.input.element.encode(values.iter().copied()));
    let (xs, operands) = (upload(&hands.xs)?, t.input(&hands.operands)?);
    let ys = (!hands.ys.is_empty()).then(|| upload(&hands.ys)).transpose()?;
    let result = case.op.result(hands.input);
    let results = t.output::<u8>(range.items() * result.size())?;
    let places = t.output::<u32>(range.items() * 4)?;
    kernel.launch(range, (&xs, ys.as_ref().unwrap_or(&xs), &operands, &results, &places))?;
    Ok((results, places.read()?))
}

/// Tells whether any result was defined.
fn judge(t: &Test, case: &Case, layout: &Layout, hands: &Hands, results: &Data<u8>) -> Result<bool> {
    let (wants, any_defined) = hands.expected(case, layout);
    let (input, result) = (hands.input, case.op.result(hands.input));
    let arguments = |index: usize| {
        let item = index / result.stride();
        if hands.operands[item].active == 0 {
            return "it does not reach the call, so its element must keep the poison".to_owned();
        }
        let x = hands.xs[item * input.stride()..][..input.width].iter().map(|&bits| input.element.show(bits));
        let mut note = if case.op.call.ends_with("()") {
            "no arguments".into()
        } else {
            format!("x = {}", x.collect::<Vec<_>>().join(", "))
        };
        if case.op.operand != Operand::Unused {
            note += &format!("; n = {}", hands.operands[item].n as i32);
        }
        if !case.op.clusters.is_empty() {
            note += &format!("; cluster size {}", hands.operands[item].m);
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
