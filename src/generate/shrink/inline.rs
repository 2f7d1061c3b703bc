//! Replaces the only call of a function by its body.

use crate::generate::feature::{DeviceCaps, Feature};
use crate::generate::plan::{Function, Lvalue, Operand, Plan, Space, Stmt};
use crate::generate::usage::Usage;
use crate::generate::walk::{self, Node};

pub fn calls(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    (0..plan.functions.len() - 1).filter_map(|function| inlined(plan, function)).collect()
}

fn inlined(original: &Plan, index: usize) -> Option<Plan> {
    let called = &original.functions[index];
    if Usage::within(original, &called.body).has(Feature::Returns) {
        return None;
    }
    let (mut plan, mut calls) = (original.clone(), 0);
    let mut expand = |statement: Stmt| {
        let Stmt::Call { function, arguments, to } = &statement else { return vec![statement] };
        if *function != index {
            return vec![statement];
        }
        calls += 1;
        let pairs = || called.parameters.iter().copied().zip(arguments);
        let copy = |to: &Lvalue, from| Stmt::Assign(to.clone(), Operand::Whole(Lvalue::of(from)));
        let copied_in = pairs().map(|(parameter, argument)| Stmt::Assign(Lvalue::of(parameter), argument.clone()));
        let copied_out = pairs().filter_map(|(parameter, argument)| match argument {
            Operand::Whole(target) if original.variables[parameter].space == Space::Pointer => {
                Some(copy(target, parameter))
            }
            _ => None,
        });
        let result = to.as_ref().zip(called.result).map(|(to, result)| copy(to, result));
        copied_in.chain(called.body.iter().cloned()).chain(copied_out).chain(result).collect()
    };
    walk::plan(&mut plan, &mut |node| {
        if let Node::Block(block) = node {
            *block = block.drain(..).flat_map(&mut expand).collect();
        }
    });
    called.parameters.iter().for_each(|&parameter| plan.variables[parameter].space = Space::Private);
    plan.functions[index] = Function::default();
    (calls == 1).then_some(plan)
}
