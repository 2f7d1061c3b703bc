//! The ways of making a plan's expressions and lvalues simpler.

use super::edits::{edited, replacing};
use crate::Vector;
use crate::generate::feature::DeviceCaps;
use crate::generate::plan::*;
use crate::generate::usage::Usage;
use crate::generate::walk::{self, Node};

pub fn expressions(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    replacing(plan, |node| if let Node::Expr(expr) = node { Some(expr) } else { None }, |expr| simpler(plan, expr))
}

fn simpler(plan: &Plan, expr: &Expr) -> Vec<Expr> {
    let whole = plan.type_of(expr);
    let parts = descendants(expr);
    // One load is often all that matters in a long sum.
    let loads = parts.iter().rev().copied().filter(|part| is_load(part));
    let mut found: Vec<Expr> =
        loads.chain(parts.iter().copied()).filter(|part| plan.type_of(part) == whole).cloned().collect();
    let Ty::Number(ty) = whole else { return found };
    let constant = |value: i32| Expr::constant(ty, value);
    match expr {
        _ if *expr == constant(0) || *expr == constant(1) => return Vec::new(),
        Expr::Number(_) | Expr::Literal(..) => return vec![constant(1), constant(2)],
        Expr::Query(Query::Lid) => found.extend([constant(1), constant(0)]),
        Expr::Query(_) | Expr::Load(_) => {
            found.extend([constant(1), constant(0)].into_iter().chain((whole == UINT).then(|| Query::Lid.into())))
        }
        _ => found.push(constant(1)),
    }
    // What is left of a chain of conversions and swizzles.
    let inner =
        expr.operands().iter().flat_map(descendants).filter(|part| !part.operands().is_empty() || is_load(part));
    found.extend(
        inner.filter_map(|part| adapted(plan, part, ty)).filter(|other| descendants(other).len() < parts.len()),
    );
    if let Expr::Convert(Conversion::Modified { .. }, _, operand) = expr {
        found.push(operand.clone().convert(Conversion::Plain, ty));
    }
    found
}

/// Outer ones first.
fn descendants(expr: &Expr) -> Vec<&Expr> {
    expr.operands().iter().chain(expr.operands().iter().flat_map(descendants)).collect()
}

fn is_load(expr: &Expr) -> bool {
    match expr {
        Expr::Convert(Conversion::Plain, _, operand) => matches!(**operand, Expr::Load(_)),
        _ => matches!(expr, Expr::Load(_)),
    }
}

/// An expression of another type as one of this type, if that takes one step.
fn adapted(plan: &Plan, expr: &Expr, to: Vector) -> Option<Expr> {
    let Ty::Number(from) = plan.type_of(expr) else { return None };
    match (from.element == to.element, from.width == to.width) {
        (false, true) => Some(expr.clone().convert(Conversion::Plain, to)),
        (true, false) if from.width == 1 => Some(Expr::Compose(to, vec![expr.clone()])),
        (true, false) => Some(expr.clone().swizzle((0..to.width).map(|lane| lane % from.width).collect())),
        _ => None,
    }
}

/// Puts the value of a private variable that is set once in the place where it is read once.
pub fn substitutions(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    let substituted = |id: VariableId| {
        let (mut values, mut uses) = (Vec::new(), 0);
        let is_store =
            |statement: &Stmt| matches!(statement, Stmt::Assign(to, Operand::Value(_)) if *to == Lvalue::of(id));
        walk::plan(&mut plan.clone(), &mut |node| match node {
            Node::Stmt(statement) if is_store(statement) => values.push(statement.clone()),
            Node::Lvalue(lvalue) if lvalue.variable == id => uses += 1,
            _ => {}
        });
        let [Stmt::Assign(_, Operand::Value(value))] = &values[..] else { return None };
        (uses == 2 && plan.variables[id].space == Space::Private).then(|| {
            edited(plan, |plan| {
                walk::plan(plan, &mut |node| match node {
                    Node::Block(block) => block.retain(|statement| !is_store(statement)),
                    Node::Expr(expr) if *expr == Expr::of(id) => *expr = value.clone(),
                    _ => {}
                });
            })
        })
    };
    (0..plan.variables.len()).filter_map(substituted).collect()
}

/// Uses a work-item's own element, or an earlier variable of the same type.
pub fn lvalues(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    let used = Usage::of(plan).variables;
    let simpler = |lvalue: &Lvalue| {
        let variable = plan.variables[lvalue.variable];
        let is_alike = |&&other: &&VariableId| variable.space == Space::Global && plan.variables[other] == variable;
        let alike =
            used.range(..lvalue.variable).filter(is_alike).map(|&variable| Lvalue { variable, ..lvalue.clone() });
        alike.chain([Lvalue { element: Element::Own, ..lvalue.clone() }]).filter(|other| other != lvalue).collect()
    };
    replacing(plan, |node| if let Node::Lvalue(lvalue) = node { Some(lvalue) } else { None }, simpler)
}

/// Shortens all arrays of one length, with the loops over them.
pub fn lengths(plan: &Plan, _: &DeviceCaps) -> Vec<Plan> {
    let shortened = |old: usize, new: usize| {
        edited(plan, |plan| {
            for variable in &mut plan.variables {
                if let Ty::Array(_, length) = &mut variable.ty
                    && *length == old
                {
                    *length = new;
                }
            }
            walk::plan(plan, &mut |node| match node {
                Node::Expr(Expr::Number(number)) if *number as usize == old => *number = new as u32,
                Node::Expr(Expr::Literal(element, bits)) if !element.is_float() && *bits == old as u64 => {
                    *bits = new as u64
                }
                _ => {}
            });
        })
    };
    let lengths = Usage::of(plan).variables.into_iter().map(|id| plan.variables[id].ty.length());
    let shorter = |old: usize| [2, 4, old / 4, old / 2].into_iter().filter(move |new| (2..old).contains(new));
    lengths.flat_map(|old| shorter(old).map(move |new| shortened(old, new))).collect()
}
