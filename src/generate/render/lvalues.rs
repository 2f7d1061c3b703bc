//! Prints lvalues.

use super::Printer;
use super::values::components;
use crate::generate::plan::*;

impl Printer<'_> {
    fn modulo(&self, index: &Expr, length: usize) -> String {
        match index {
            Expr::Number(number) => (*number as usize % length).to_string(),
            _ => format!("{} % {length}", self.term(index)),
        }
    }

    pub(super) fn lvalue(&self, lvalue: &Lvalue) -> String {
        let (name, Variable { space, ty }) = (self.name(lvalue.variable), self.plan.variables[lvalue.variable]);
        let element = match (&lvalue.element, space) {
            (_, Space::Private | Space::Argument | Space::Pointer) => None,
            (Element::Own, Space::Local) => Some("lid".into()),
            (Element::Own, _) => Some("gid".into()),
            (Element::Peer(index), Space::Local) => Some(format!("{} % size", self.term(index))),
            (Element::Peer(index), _) => Some(format!("gid - lid + {} % size", self.term(index))),
            (Element::Any(index), _) => Some(self.modulo(index, COMMON_ELEMENTS)),
        };
        let mut text = match (element, &lvalue.index) {
            (None, None) if space == Space::Pointer => format!("(*{name})"),
            (None, None) => name,
            (None, Some(index)) => format!("{name}[{}]", self.value(index)),
            (Some(element), None) => format!("{name}[{element}]"),
            (Some(row), Some(index)) => {
                let row = if lvalue.element == Element::Own { row } else { format!("({row})") };
                format!("{name}[{row} * {} + {}]", ty.length(), self.term(index))
            }
        };
        for step in &lvalue.path {
            text += &format!(".m{}", step.member);
            if let Some((index, length)) = step.index.as_ref().zip(self.plan.member(step.member).array) {
                text += &format!("[{}]", self.modulo(index, length));
            }
        }
        if let Part::Components(chosen) = &lvalue.part {
            let whole = Expr::Load(Lvalue { part: Part::Whole, ..lvalue.clone() });
            text += &format!(".{}", components(chosen, self.plan.number_type(&whole).width));
        }
        text
    }
}
