//! Tells whether an edited plan is still a correct program that a kernel file can describe.

use crate::generate::evaluate::{evaluate, lanes_of_width};
use crate::generate::feature::Feature;
use crate::generate::layout::LARGEST_ARGUMENT;
use crate::generate::plan::{Jump, LoopForm, Plan, Space, Stmt};
use crate::generate::usage::Usage;

/// Only the device knows its sub-groups, so a plan must be right for all of these widths, and its row length.
const SUB_GROUP_WIDTHS: [usize; 6] = [1, 3, 4, 8, 16, 32];

pub fn is_valid(plan: &Plan) -> bool {
    let usage = Usage::of(plan);
    let in_space = |space| {
        let variables = usage.variables.iter().map(|&id| plan.variables[id]);
        variables.filter(move |variable| variable.space == space).map(|variable| plan.layout(variable.ty))
    };
    let mut widths = SUB_GROUP_WIDTHS.into_iter().filter(|&width| width < plan.launch.group_size());
    let is_defined = |width| evaluate(plan, &lanes_of_width(plan, width)).is_ok();
    plan.functions.iter().all(|function| jumps_have_targets(&function.body, &[Jump::Return]))
        && in_space(Space::Argument).all(|layout| layout.size.is_power_of_two() && layout.size <= LARGEST_ARGUMENT)
        && in_space(Space::Global).any(|layout| !layout.has_padding())
        && is_defined(plan.launch.group_size())
        && (!usage.has(Feature::SubGroups) || is_defined(plan.launch.local[0]) && widths.all(is_defined))
}

fn jumps_have_targets(block: &[Stmt], possible: &[Jump]) -> bool {
    block.iter().all(|statement| match statement {
        Stmt::Jump(jump) => possible.contains(jump),
        Stmt::If(_, then, otherwise) => jumps_have_targets(then, possible) && jumps_have_targets(otherwise, possible),
        Stmt::Loop { form: LoopForm::Goto, body, .. } => {
            let far = possible.iter().copied().filter(|jump| !matches!(jump, Jump::Break | Jump::Continue));
            jumps_have_targets(body, &far.collect::<Vec<_>>())
        }
        Stmt::Loop { body, .. } | Stmt::For { body, .. } => {
            jumps_have_targets(body, &[possible, &[Jump::Break, Jump::Continue]].concat())
        }
        Stmt::Labelled(label, body) => jumps_have_targets(body, &[possible, &[Jump::Goto(*label)]].concat()),
        Stmt::Switch(_, arms) => {
            arms.iter().all(|arm| jumps_have_targets(&arm.body, &[possible, &[Jump::Break]].concat()))
        }
        _ => true,
    })
}
