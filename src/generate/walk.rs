//! Visits the parts of a plan, outer ones first.

use super::plan::{Block, Collective, Element, Expr, Lvalue, Operand, Plan, Stmt};

pub enum Node<'a> {
    Block(&'a mut Block),
    Stmt(&'a mut Stmt),
    Lvalue(&'a mut Lvalue),
    Expr(&'a mut Expr),
}

type Visitor<'v> = &'v mut dyn FnMut(Node);

/// The kernel comes first.
pub fn plan(plan: &mut Plan, visit: Visitor) {
    plan.functions.iter_mut().rev().for_each(|function| block(&mut function.body, visit));
}

pub fn block(block: &mut Block, visit: Visitor) {
    visit(Node::Block(block));
    block.iter_mut().for_each(|statement| stmt(statement, visit));
}

pub fn stmt(statement: &mut Stmt, visit: Visitor) {
    visit(Node::Stmt(statement));
    match statement {
        Stmt::Assign(to, value) => {
            lvalue(to, visit);
            operand(value, visit);
        }
        Stmt::If(condition, then, otherwise) => {
            expr(condition, visit);
            block(then, visit);
            block(otherwise, visit);
        }
        Stmt::Loop { count, body, .. } => {
            expr(count, visit);
            block(body, visit);
        }
        Stmt::For { start, condition, next, body, .. } => {
            [start, condition, next].into_iter().for_each(|part| expr(part, visit));
            block(body, visit);
        }
        Stmt::Labelled(_, body) => block(body, visit),
        Stmt::Switch(selector, arms) => {
            expr(selector, visit);
            arms.iter_mut().for_each(|arm| block(&mut arm.body, visit));
        }
        Stmt::Call { arguments, to, .. } => {
            arguments.iter_mut().for_each(|argument| operand(argument, visit));
            to.iter_mut().for_each(|to| lvalue(to, visit));
        }
        Stmt::Collective { kind, to, value, only_if, .. } => {
            only_if.iter_mut().for_each(|condition| expr(condition, visit));
            lvalue(to, visit);
            expr(value, visit);
            if let Collective::Broadcast(from) | Collective::Shuffle(from) = kind {
                expr(from, visit);
            }
        }
        Stmt::Atomic(_, to, value) => {
            lvalue(to, visit);
            expr(value, visit);
        }
        Stmt::Jump(_) | Stmt::Barrier(..) => {}
    }
}

fn operand(operand: &mut Operand, visit: Visitor) {
    match operand {
        Operand::Value(value) => expr(value, visit),
        Operand::Whole(from) => lvalue(from, visit),
        Operand::Literal(_) => {}
    }
}

fn lvalue(lvalue: &mut Lvalue, visit: Visitor) {
    visit(Node::Lvalue(lvalue));
    if let Element::Peer(index) | Element::Any(index) = &mut lvalue.element {
        expr(index, visit);
    }
    lvalue.index.iter_mut().for_each(|index| expr(index, visit));
    lvalue.path.iter_mut().filter_map(|step| step.index.as_mut()).for_each(|index| expr(index, visit));
}

fn expr(value: &mut Expr, visit: Visitor) {
    visit(Node::Expr(value));
    match value {
        Expr::Load(from) | Expr::Address(_, from) => lvalue(from, visit),
        Expr::Binary(_, operands) => operands.iter_mut().for_each(|operand| expr(operand, visit)),
        Expr::Select(operands) => operands.iter_mut().for_each(|operand| expr(operand, visit)),
        Expr::Apply(_, operands) | Expr::Compose(_, operands) => {
            operands.iter_mut().for_each(|operand| expr(operand, visit))
        }
        Expr::Convert(_, _, operand) | Expr::Swizzle(operand, _) => expr(operand, visit),
        Expr::Number(_) | Expr::Literal(..) | Expr::Query(_) => {}
    }
}
