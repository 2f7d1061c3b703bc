//! Evaluates expressions and lvalues for one work-item.

use super::memory::{Access, Cell};
use super::{Group, Verdict};
use crate::generate::layout::Leaf;
use crate::generate::plan::*;

impl Op {
    pub(super) fn apply(self, a: u32, b: u32) -> Verdict<u32> {
        let (wide_a, wide_b) = (u64::from(a), u64::from(b));
        Ok(match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div => a.checked_div(b).ok_or("a divisor is zero")?,
            Self::Rem => a.checked_rem(b).ok_or("a divisor is zero")?,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            // OpenCL C takes the count modulo the width too.
            Self::Shl => a.wrapping_shl(b),
            Self::Shr => a.wrapping_shr(b),
            Self::Less => (a < b).into(),
            Self::Greater => (a > b).into(),
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Both => (a != 0 && b != 0).into(),
            Self::Either => (a != 0 || b != 0).into(),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Rotate => a.rotate_left(b),
            Self::MulHi => ((wide_a * wide_b) >> 32) as u32,
            Self::AddSat => a.saturating_add(b),
            Self::SubSat => a.saturating_sub(b),
            Self::Hadd => a.midpoint(b),
        })
    }
}

impl Group<'_> {
    pub(super) fn value(&mut self, lid: usize, expr: &Expr) -> Verdict<u32> {
        match expr {
            Expr::Number(number) => Ok(*number),
            Expr::Query(query) => Ok(self.query(lid, *query) as u32),
            Expr::Load(from) => Ok(self.cells(lid, from, Access::Read)?.1[0].read()? as u32),
            // Both sides of && and || count as evaluated, which can only refuse more plans.
            Expr::Binary(op, operands) => op.apply(self.value(lid, &operands[0])?, self.value(lid, &operands[1])?),
            Expr::Select(operands) => {
                let choice = if self.value(lid, &operands[0])? != 0 { 1 } else { 2 };
                self.value(lid, &operands[choice])
            }
        }
    }

    fn query(&self, lid: usize, query: Query) -> usize {
        let item = self.items[lid];
        match query {
            Query::Lid => lid,
            Query::Gid => self.number * self.plan.launch.group_size() + lid,
            Query::Size => self.items.len(),
            Query::GlobalId(axis) => self.range.global_id(item)[axis],
            Query::LocalId(axis) => self.range.local_id(item)[axis],
            Query::GroupId(axis) => self.range.group_id(item)[axis],
            Query::SubGroupId => self.lanes[item][0] as usize,
            Query::Lane => self.lanes[item][1] as usize,
        }
    }

    pub(super) fn operand(&mut self, lid: usize, operand: &Operand) -> Verdict<Vec<u64>> {
        match operand {
            Operand::Scalar(value) => Ok(vec![self.value(lid, value)?.into()]),
            Operand::Whole(from) => self.cells(lid, from, Access::Read)?.1.iter().map(Cell::read).collect(),
            Operand::Literal(index) => Ok(self.plan.literal(*index)),
        }
    }

    pub(super) fn store(&mut self, lid: usize, to: &Lvalue, leaves: &[u64]) -> Verdict<()> {
        let (ty, cells) = self.cells(lid, to, Access::Write)?;
        for (cell, &value) in cells.iter_mut().zip(leaves) {
            cell.value = Some(match ty {
                Ty::Unsigned { bytes } => Leaf { offset: 0, bytes }.truncate(value),
                Ty::Struct(_) => value,
            });
        }
        Ok(())
    }

    /// Finds an lvalue, and checks that the work-item may access it now.
    pub(super) fn cells(&mut self, lid: usize, lvalue: &Lvalue, access: Access) -> Verdict<(Ty, &mut [Cell])> {
        let plan = self.plan;
        let Variable { space, ty: whole } = plan.variables[lvalue.variable];
        let first = if space > Space::Local { self.query(0, Query::Gid) } else { 0 };
        let element = match &lvalue.element {
            Element::Own if space < Space::Local => 0,
            Element::Own => first + lid,
            Element::Peer(index) => first + self.value(lid, index)? as usize % self.items.len(),
            Element::Any(index) => self.value(lid, index)? as usize % COMMON_ELEMENTS,
        };
        let (mut ty, mut start) = (whole, element * plan.leaf_count(whole));
        for step in &lvalue.path {
            let before = plan.members(ty).iter().take_while(|member| member.id != step.member);
            start += before.map(|member| plan.leaf_count(member.ty) * member.array.unwrap_or(1)).sum::<usize>();
            let member = plan.member(step.member);
            ty = member.ty;
            if let Some((index, length)) = step.index.as_ref().zip(member.array) {
                start += self.value(lid, index)? as usize % length * plan.leaf_count(ty);
            }
        }
        let stamp = matches!(space, Space::Local | Space::Global).then(|| self.stamp(lid, space));
        let storage = if space < Space::Local { &mut self.private[lid] } else { &mut self.shared };
        let all = storage.entry(lvalue.variable).or_insert_with(|| match space {
            Space::Private | Space::Pointer => vec![Cell::default(); plan.leaf_count(whole)],
            Space::Local => vec![Cell::default(); plan.leaf_count(whole) * plan.launch.group_size()],
            _ => plan.initial(lvalue.variable).into_iter().map(Cell::holding).collect(),
        });
        let cells = &mut all[start..][..plan.leaf_count(ty)];
        if let Some(stamp) = stamp {
            cells.iter_mut().try_for_each(|cell| cell.record(access, stamp))?;
        }
        Ok((ty, cells))
    }
}
