//! Evaluates expressions for one work-item.

use super::memory::{Access, Cell};
use super::{Group, Verdict, convert, floats, integers};
use crate::generate::layout::POINTER_LEAVES;
use crate::generate::plan::*;
use crate::{Type, Vector};

const WIDEST: usize = 16;

/// A scalar, a vector or a pointer, as the bits of each component.
#[derive(Clone, Copy)]
pub struct Value {
    pub ty: Vector,
    pub lanes: [u64; WIDEST],
}

const POINTER: Vector = Vector::new(Type::Ulong, POINTER_LEAVES);

impl Value {
    fn from_lanes(ty: Vector, mut lane: impl FnMut(usize) -> Verdict<u64>) -> Verdict<Self> {
        let mut lanes = [0; WIDEST];
        for (index, bits) in lanes[..ty.width].iter_mut().enumerate() {
            *bits = lane(index)?;
        }
        Ok(Self { ty, lanes })
    }

    fn scalar(element: Type, bits: u64) -> Self {
        Self { ty: element.into(), lanes: [bits; WIDEST] }
    }

    pub fn leaves(&self) -> &[u64] {
        &self.lanes[..self.ty.width]
    }

    fn top_bit(&self, lane: usize) -> bool {
        self.lanes[lane] >> (self.ty.element.width() - 1) == 1
    }

    /// A scalar condition holds if it is not zero, and a vector's component if its top bit is set.
    fn holds(&self, lane: usize) -> bool {
        if self.ty.width == 1 { self.lanes[0] != 0 } else { self.top_bit(lane) }
    }

    fn select(&self, then: &Self, otherwise: &Self) -> Verdict<Self> {
        Self::from_lanes(then.ty, |lane| Ok(if self.holds(lane) { then } else { otherwise }.lanes[lane]))
    }
}

impl Group<'_> {
    pub(super) fn uint(&mut self, lid: usize, expr: &Expr) -> Verdict<u32> {
        Ok(self.value(lid, expr)?.lanes[0] as u32)
    }

    pub(super) fn value(&mut self, lid: usize, expr: &Expr) -> Verdict<Value> {
        match expr {
            Expr::Number(number) => Ok(Value::scalar(Type::Uint, (*number).into())),
            Expr::Literal(element, bits) => Ok(Value::scalar(*element, *bits)),
            Expr::Query(query) => Ok(Value::scalar(Type::Uint, self.query(lid, *query) as u64)),
            Expr::Load(from) => {
                let (ty, cells) = self.cells(lid, from, Access::Read)?;
                Value::from_lanes(if let Ty::Number(ty) = ty { ty } else { POINTER }, |lane| cells[lane].read())
            }
            Expr::Address(_, of) => {
                let place = self.place(lid, of)?;
                Value::from_lanes(POINTER, |lane| Ok(place[lane] as u64))
            }
            // Both sides of && and || count as evaluated, which can only refuse more plans.
            Expr::Binary(op, operands) => {
                let (a, b) = (self.value(lid, &operands[0])?, self.value(lid, &operands[1])?);
                self.binary(*op, &a, &b)
            }
            Expr::Select(operands) => match self.value(lid, &operands[0])? {
                condition if condition.ty.width == 1 => {
                    self.value(lid, &operands[if condition.holds(0) { 1 } else { 2 }])
                }
                condition => condition.select(&self.value(lid, &operands[1])?, &self.value(lid, &operands[2])?),
            },
            Expr::Apply(builtin, operands) => {
                let operands = self.values(lid, operands)?;
                self.apply(*builtin, &operands)
            }
            Expr::Convert(how, to, operand) => {
                let (from, rules) = (self.value(lid, operand)?, self.plan.float_rules);
                Value::from_lanes(*to, |lane| {
                    convert::scalar(*how, from.ty.element, to.element, from.lanes[lane], rules)
                })
            }
            Expr::Compose(ty, parts) => {
                let lanes: Vec<u64> = self.values(lid, parts)?.iter().flat_map(Value::leaves).copied().collect();
                Value::from_lanes(*ty, |lane| Ok(lanes[lane % lanes.len()]))
            }
            Expr::Swizzle(whole, chosen) => {
                let whole = self.value(lid, whole)?;
                Value::from_lanes(Vector { width: chosen.len(), ..whole.ty }, |lane| Ok(whole.lanes[chosen[lane]]))
            }
        }
    }

    fn values(&mut self, lid: usize, exprs: &[Expr]) -> Verdict<Vec<Value>> {
        exprs.iter().map(|expr| self.value(lid, expr)).collect()
    }

    fn binary(&self, op: Op, a: &Value, b: &Value) -> Verdict<Value> {
        let ty = if op.is_truth() { truth_type(a.ty) } else { a.ty };
        let is_mask = op.is_truth() && ty.width > 1;
        Value::from_lanes(ty, |lane| {
            let bits = if a.ty.element.is_float() {
                floats::binary(op, a.ty.element, a.lanes[lane], b.lanes[lane], self.plan.float_rules)?
            } else {
                integers::binary(op, a.ty, a.lanes[lane], b.lanes[lane])?
            };
            Ok(if is_mask { bits * ty.element.mask() } else { bits })
        })
    }

    fn apply(&self, builtin: Builtin, operands: &[Value]) -> Verdict<Value> {
        let first = &operands[0];
        if builtin == Builtin::Select {
            return operands[2].select(&operands[1], first);
        }
        let (element, width) = (first.ty.element, first.ty.width);
        Value::from_lanes(builtin.result_type(first.ty), |lane| {
            let bits = std::array::from_fn(|position| operands.get(position).map_or(0, |value| value.lanes[lane]));
            match builtin {
                Builtin::Any => Ok((0..width).any(|lane| first.top_bit(lane)).into()),
                Builtin::All => Ok((0..width).all(|lane| first.top_bit(lane)).into()),
                Builtin::Shuffle => Ok(first.lanes[(bits[1] % width as u64) as usize]),
                _ if element.is_float() => floats::apply(builtin, element, bits, self.plan.float_rules),
                _ => integers::apply(builtin, element, bits),
            }
        })
    }

    pub(super) fn query(&self, lid: usize, query: Query) -> usize {
        let item = self.items[lid];
        match query {
            Query::Lid => lid,
            Query::Gid => self.number * self.plan.launch.group_size() + lid,
            Query::Size => self.items.len(),
            Query::GlobalId(axis) => self.range.global_id(item)[axis],
            Query::LocalId(axis) => self.range.local_id(item)[axis],
            Query::GroupId(axis) => self.range.group_id(item)[axis],
            Query::SubGroupId => self.lanes[item][0] as usize,
            Query::SubGroupSize => self.sub_group_size(lid),
            Query::Lane => self.lanes[item][1] as usize,
        }
    }

    pub(super) fn operand(&mut self, lid: usize, operand: &Operand) -> Verdict<Vec<u64>> {
        match operand {
            Operand::Value(value) => Ok(self.value(lid, value)?.leaves().into()),
            Operand::Whole(from) => self.cells(lid, from, Access::Read)?.1.iter().map(Cell::read).collect(),
            Operand::Literal(index) => Ok(self.plan.literal(*index)),
        }
    }
}
