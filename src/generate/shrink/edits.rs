//! The ways of making a plan simpler. They keep its types right, but may make it undefined.

use super::values;
use crate::generate::feature::{DeviceCaps, Feature};
use crate::generate::plan::*;
use crate::generate::usage::Usage;
use crate::generate::walk::{self, Node};

/// Gives every plan that is one edit of its kind away.
type Pass = fn(&Plan, &DeviceCaps) -> Vec<Plan>;

/// Those that remove most come first.
pub const PASSES: [Pass; 11] = [
    halves,
    variables,
    statements,
    super::inline::calls,
    values::expressions,
    values::substitutions,
    values::lvalues,
    launch,
    values::lengths,
    declarations,
    options,
];

pub fn edited(plan: &Plan, edit: impl FnOnce(&mut Plan)) -> Plan {
    let mut plan = plan.clone();
    edit(&mut plan);
    plan
}

/// A plan for each replacement that `simpler` gives for each of the nodes that `pick` accepts.
pub fn replacing<T>(plan: &Plan, pick: fn(Node<'_>) -> Option<&mut T>, simpler: impl Fn(&T) -> Vec<T>) -> Vec<Plan> {
    let mut replacements = Vec::new();
    walk::plan(&mut plan.clone(), &mut |node| replacements.extend(pick(node).map(|found| simpler(found))));
    let replace = |target: usize, replacement: T| {
        let (mut numbers, mut replacement) = (0.., Some(replacement));
        edited(plan, |plan| {
            walk::plan(plan, &mut |node| {
                if let Some(found) = pick(node).filter(|_| numbers.next() == Some(target)) {
                    *found = replacement.take().expect("only one node has this number");
                }
            });
        })
    };
    let numbered =
        replacements.into_iter().enumerate().flat_map(|(target, all)| all.into_iter().map(move |one| (target, one)));
    numbered.map(|(target, replacement)| replace(target, replacement)).collect()
}

fn blocks(plan: &Plan, simpler: impl Fn(&Block) -> Vec<Block>) -> Vec<Plan> {
    replacing(plan, |node| if let Node::Block(block) = node { Some(block) } else { None }, simpler)
}

fn spliced(block: &[Stmt], start: usize, length: usize, replacement: &[Stmt]) -> Block {
    [&block[..start], replacement, &block[start + length..]].concat()
}

fn halves(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    blocks(plan, |block| {
        let lengths = [1, 2, 4].into_iter().map(|parts| block.len() / parts).filter(|&length| length > 1);
        let starts = |length: usize| (0..=block.len() - length).rev().step_by(length);
        lengths.flat_map(|length| starts(length).map(move |start| spliced(block, start, length, &[]))).collect()
    })
}

/// Drops a variable's stores, and reads a number in its place.
fn variables(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    let forget = |id| {
        let involves = |statement: &Stmt| match statement {
            Stmt::Assign(to, Operand::Whole(from)) => to.variable == id || from.variable == id,
            Stmt::Assign(to, _) | Stmt::Atomic(_, to, _) | Stmt::Collective { to, .. } => to.variable == id,
            _ => false,
        };
        edited(plan, |edited| {
            walk::plan(edited, &mut |node| match node {
                Node::Block(block) => block.retain(|statement| !involves(statement)),
                Node::Expr(expr) if matches!(&*expr, Expr::Load(from) if from.variable == id) => {
                    if let Ty::Number(ty) = plan.type_of(expr) {
                        *expr = Expr::constant(ty, 1);
                    }
                }
                _ => {}
            });
        })
    };
    // The position in this list must not shift when a variable goes.
    (0..plan.variables.len()).rev().map(forget).collect()
}

fn statements(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    blocks(plan, |block| {
        let replacements = |index: usize| [Vec::new()].into_iter().chain(simpler_statements(&block[index]));
        (0..block.len()).flat_map(|index| replacements(index).map(move |new| spliced(block, index, 1, &new))).collect()
    })
}

fn simpler_statements(statement: &Stmt) -> Vec<Block> {
    match statement.clone() {
        Stmt::If(condition, then, otherwise) => {
            let negated = Stmt::If(condition.with(Op::Equal, 0), otherwise.clone(), Vec::new());
            let flipped = (then.is_empty() && !otherwise.is_empty()).then(|| vec![negated]);
            [then, otherwise].into_iter().chain(flipped).collect()
        }
        Stmt::Loop { form, counter, count, body } => {
            let once = spliced(&body, 0, 0, &[Lvalue::of(counter).set(u32::from(form == LoopForm::While).into())]);
            let guarded = Stmt::If(count.clone(), once.clone(), Vec::new());
            vec![once, vec![guarded], vec![Stmt::Loop { form: LoopForm::For, counter, count, body }]]
        }
        Stmt::For { counter, start, body, .. } => vec![spliced(&body, 0, 0, &[Lvalue::of(counter).set(start)])],
        Stmt::Labelled(_, body) => vec![body],
        Stmt::Switch(selector, arms) => {
            let unbroken = |arm: &Arm| arm.body.strip_suffix(&[Stmt::Jump(Jump::Break)]).unwrap_or(&arm.body).to_vec();
            let as_branch = |arm: &Arm| {
                Some(vec![Stmt::If(selector.clone().with(Op::Equal, arm.label?), unbroken(arm), Vec::new())])
            };
            let without = |index| vec![Stmt::Switch(selector.clone(), [&arms[..index], &arms[index + 1..]].concat())];
            arms.iter()
                .map(unbroken)
                .chain(arms.iter().filter_map(as_branch))
                .chain((0..arms.len()).map(without))
                .collect()
        }
        Stmt::Call { function, arguments, to: Some(_) } => vec![vec![Stmt::Call { function, arguments, to: None }]],
        Stmt::Collective { execution_scope, kind, to, value, only_if: Some(_) } => {
            vec![
                vec![to.clone().set(value.clone())],
                vec![Stmt::Collective { execution_scope, kind, to, value, only_if: None }],
            ]
        }
        Stmt::Collective { to, value, .. } | Stmt::Atomic(_, to, value) => vec![vec![to.set(value)]],
        Stmt::Barrier(execution_scope, _) => vec![vec![Stmt::Barrier(execution_scope, Fence::Local)]],
        _ => Vec::new(),
    }
}

fn launch(plan: &Plan, caps: &DeviceCaps) -> Vec<Plan> {
    let Launch { global, local, offset } = &plan.launch;
    let one_group = |local: Vec<usize>| Launch { global: local.clone(), offset: vec![0; local.len()], local };
    let rows = [1, 2, 3, 4, 8, plan.launch.group_size()].into_iter();
    let rows = rows.filter(|&size| size <= plan.launch.group_size().min(caps.max_axes[0]));
    let mut launches: Vec<Launch> = rows.map(|size| one_group(vec![size])).chain([one_group(local.clone())]).collect();
    launches.push(Launch { offset: vec![0; offset.len()], ..plan.launch.clone() });
    for axis in 0..local.len() {
        let (groups, size) = (global[axis] / local[axis], local[axis]);
        let smaller = [1, 2, size / 2, size - 1].into_iter().filter(|smaller| (1..size).contains(smaller));
        for (groups, size) in [(1, size), (groups, size)].into_iter().chain(smaller.map(|smaller| (groups, smaller))) {
            let mut launch = plan.launch.clone();
            (launch.global[axis], launch.local[axis]) = (groups * size, size);
            launches.push(launch);
        }
    }
    launches.into_iter().map(|launch| Plan { launch, ..plan.clone() }).collect()
}

/// Simplifies structs and the signatures of functions.
fn declarations(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    let mut named = std::collections::BTreeSet::new();
    plan.functions.iter().for_each(|function| named.extend(Usage::within(plan, &function.body).members));
    let mut plans = Vec::new();
    for (index, declared) in plan.structs.iter().enumerate() {
        for (position, member) in declared.members.iter().enumerate() {
            if declared.members.len() > 1 && !named.contains(&member.id) {
                plans.push(edited(plan, |plan| _ = plan.structs[index].members.remove(position)));
            }
            plans.push(edited(plan, |plan| {
                plan.structs[index].members[position].array = None;
                walk::plan(plan, &mut |node| {
                    if let Node::Lvalue(lvalue) = node {
                        lvalue
                            .path
                            .iter_mut()
                            .filter(|step| step.member == member.id)
                            .for_each(|step| step.index = None);
                    }
                });
            }));
        }
        plans.push(edited(plan, |plan| plan.structs[index].packed = false));
        plans.push(edited(plan, |plan| plan.structs[index].rounded = false));
    }
    for (index, function) in plan.functions.iter().enumerate() {
        for position in 0..function.parameters.len() {
            plans.push(at_calls(
                plan,
                index,
                |arguments, _| drop(arguments.remove(position)),
                |plan| {
                    let parameter = plan.functions[index].parameters.remove(position);
                    plan.variables[parameter].space = Space::Private;
                },
            ));
        }
        plans.push(at_calls(plan, index, |_, to| *to = None, |plan| plan.functions[index].result = None));
    }
    plans
}

fn at_calls(
    plan: &Plan,
    called: usize,
    edit_call: impl Fn(&mut Vec<Operand>, &mut Option<Lvalue>),
    edit_plan: impl FnOnce(&mut Plan),
) -> Plan {
    edited(plan, |plan| {
        edit_plan(plan);
        walk::plan(plan, &mut |node| match node {
            Node::Stmt(Stmt::Call { function, arguments, to }) if *function == called => edit_call(arguments, to),
            _ => {}
        });
    })
}

/// Moves towards the options that most devices take.
fn options(plan: &Plan, caps: &DeviceCaps) -> Vec<Plan> {
    let usage = Usage::of(plan);
    let is_plain = !Feature::OPTIONAL.into_iter().any(|feature| usage.has(feature));
    let common =
        (is_plain && caps.languages.contains(&[1, 2])).then(|| Plan { language: Some([1, 2]), ..plan.clone() });
    let rules = plan.float_rules;
    let stricter = [
        FloatRules { denormals: false, ..rules },
        FloatRules { non_finite: false, ..rules },
        FloatRules { rounding: false, denormals: false, ..rules },
    ];
    let stricter = stricter.map(|float_rules| Plan { float_rules, ..plan.clone() });
    [Plan { optimised: true, ..plan.clone() }].into_iter().chain(common).chain(stricter).collect()
}
