//! Prints expressions so that each has the type `uint`, in which nothing overflows.

use super::Printer;
use crate::generate::plan::*;

pub enum Spelling {
    Arithmetic(&'static str),
    /// Its result is an `int`.
    Truth(&'static str),
    Function(&'static str),
}

pub fn spelling(op: Op) -> Spelling {
    use Spelling::{Arithmetic, Function, Truth};
    match op {
        Op::Add => Arithmetic("+"),
        Op::Sub => Arithmetic("-"),
        Op::Mul => Arithmetic("*"),
        Op::Div => Arithmetic("/"),
        Op::Rem => Arithmetic("%"),
        Op::And => Arithmetic("&"),
        Op::Or => Arithmetic("|"),
        Op::Xor => Arithmetic("^"),
        Op::Shl => Arithmetic("<<"),
        Op::Shr => Arithmetic(">>"),
        Op::Less => Truth("<"),
        Op::Greater => Truth(">"),
        Op::Equal => Truth("=="),
        Op::Unequal => Truth("!="),
        Op::Both => Truth("&&"),
        Op::Either => Truth("||"),
        Op::Min => Function("min"),
        Op::Max => Function("max"),
        Op::Rotate => Function("rotate"),
        Op::MulHi => Function("mul_hi"),
        Op::AddSat => Function("add_sat"),
        Op::SubSat => Function("sub_sat"),
        Op::Hadd => Function("hadd"),
    }
}

pub fn query(query: Query) -> String {
    match query {
        Query::Lid => "lid".into(),
        Query::Gid => "gid".into(),
        Query::Size => "size".into(),
        Query::GlobalId(axis) => format!("(uint)get_global_id({axis})"),
        Query::LocalId(axis) => format!("(uint)get_local_id({axis})"),
        Query::GroupId(axis) => format!("(uint)get_group_id({axis})"),
        Query::SubGroupId => "get_sub_group_id()".into(),
        Query::Lane => "get_sub_group_local_id()".into(),
    }
}

fn is_truth(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(op, _) if matches!(spelling(*op), Spelling::Truth(_)))
}

impl Printer<'_> {
    pub(super) fn value(&self, expr: &Expr) -> String {
        if is_truth(expr) { format!("(uint)({})", self.bare(expr)) } else { self.bare(expr) }
    }

    /// A value that can be an operator's operand.
    pub(super) fn term(&self, expr: &Expr) -> String {
        match expr {
            Expr::Binary(op, _) if !matches!(spelling(*op), Spelling::Arithmetic(_)) => self.value(expr),
            Expr::Binary(..) | Expr::Select(_) => format!("({})", self.bare(expr)),
            _ => self.bare(expr),
        }
    }

    /// For where only its truth matters: it may be an `int`.
    pub(super) fn bare(&self, expr: &Expr) -> String {
        let condition = |expr: &Expr| if is_truth(expr) { format!("({})", self.bare(expr)) } else { self.term(expr) };
        match expr {
            Expr::Number(number @ ..256) => format!("{number}u"),
            Expr::Number(number) => format!("{number:#x}u"),
            Expr::Query(asked) => query(*asked),
            Expr::Load(from) if self.type_of(from) == UINT => self.lvalue(from),
            Expr::Load(from) => format!("(uint){}", self.lvalue(from)),
            Expr::Binary(op, operands) => {
                let [a, b] = &**operands;
                match spelling(*op) {
                    Spelling::Function(name) => format!("{name}({}, {})", self.value(a), self.value(b)),
                    Spelling::Truth(symbol @ ("&&" | "||")) => format!("{} {symbol} {}", condition(a), condition(b)),
                    Spelling::Arithmetic(symbol) | Spelling::Truth(symbol) => {
                        format!("{} {symbol} {}", self.term(a), self.term(b))
                    }
                }
            }
            Expr::Select(operands) => {
                format!("{} ? {} : {}", condition(&operands[0]), self.term(&operands[1]), self.term(&operands[2]))
            }
        }
    }

    pub(super) fn operand(&self, operand: &Operand) -> String {
        match *operand {
            Operand::Scalar(ref value) => self.value(value),
            Operand::Whole(ref from) => self.lvalue(from),
            Operand::Literal(index) => {
                let (ty, leaves) = (Ty::Struct(index), self.plan.literal(index));
                format!("({}){}", self.type_name(ty), self.initialiser(ty, &mut leaves.into_iter()))
            }
        }
    }

    fn initialiser(&self, ty: Ty, leaves: &mut dyn Iterator<Item = u64>) -> String {
        let list = |parts: Vec<String>| format!("{{{}}}", parts.join(", "));
        if let Ty::Unsigned { .. } = ty {
            return leaves.next().unwrap_or_default().to_string();
        }
        let member = |member: &Member| match member.array {
            Some(length) => list((0..length).map(|_| self.initialiser(member.ty, leaves)).collect()),
            None => self.initialiser(member.ty, leaves),
        };
        list(self.plan.members(ty).iter().map(member).collect())
    }

    pub(super) fn type_of(&self, lvalue: &Lvalue) -> Ty {
        lvalue.path.last().map_or(self.plan.variables[lvalue.variable].ty, |step| self.plan.member(step.member).ty)
    }

    fn modulo(&self, index: &Expr, length: usize) -> String {
        match index {
            Expr::Number(number) => (*number as usize % length).to_string(),
            _ => format!("{} % {length}", self.term(index)),
        }
    }

    pub(super) fn lvalue(&self, lvalue: &Lvalue) -> String {
        let name = self.name(lvalue.variable);
        let mut text = match (&lvalue.element, self.plan.variables[lvalue.variable].space) {
            (_, Space::Private | Space::Argument) => name,
            (_, Space::Pointer) => format!("(*{name})"),
            (Element::Own, Space::Local) => format!("{name}[lid]"),
            (Element::Own, _) => format!("{name}[gid]"),
            (Element::Peer(index), Space::Local) => format!("{name}[{} % size]", self.term(index)),
            (Element::Peer(index), _) => format!("{name}[gid - lid + {} % size]", self.term(index)),
            (Element::Any(index), _) => format!("{name}[{}]", self.modulo(index, COMMON_ELEMENTS)),
        };
        for step in &lvalue.path {
            text += &format!(".m{}", step.member);
            if let Some((index, length)) = step.index.as_ref().zip(self.plan.member(step.member).array) {
                text += &format!("[{}]", self.modulo(index, length));
            }
        }
        text
    }
}
