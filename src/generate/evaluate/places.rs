//! Evaluates lvalues for one work-item.

use super::memory::{Access, Cell};
use super::{Group, Verdict};
use crate::generate::layout::POINTER_LEAVES;
use crate::generate::plan::*;

const OUT_OF_BOUNDS: &str = "an index is out of bounds";

impl Group<'_> {
    pub(super) fn store(&mut self, lid: usize, to: &Lvalue, leaves: &[u64]) -> Verdict<()> {
        let (ty, cells) = self.cells(lid, to, Access::Write)?;
        // A `uint` may be assigned to a narrower member.
        let mask = if let Ty::Number(ty) = ty { ty.element.mask() } else { u64::MAX };
        for (position, value) in leaves.iter().enumerate() {
            let leaf = if let Part::Components(chosen) = &to.part { chosen[position] } else { position };
            cells[leaf].value = Some(value & mask);
        }
        Ok(())
    }

    /// The variable, the element and the index that an lvalue starts from. The index may be just past the end.
    pub(super) fn place(&mut self, lid: usize, lvalue: &Lvalue) -> Verdict<[usize; POINTER_LEAVES]> {
        let Variable { space, ty } = self.plan.variables[lvalue.variable];
        let first = if space > Space::Local { self.query(0, Query::Gid) } else { 0 };
        let element = match &lvalue.element {
            Element::Own if space < Space::Local => 0,
            Element::Own => first + lid,
            Element::Peer(index) => first + self.uint(lid, index)? as usize % self.items.len(),
            Element::Any(index) => self.uint(lid, index)? as usize % COMMON_ELEMENTS,
        };
        let Some(index) = &lvalue.index else { return Ok([lvalue.variable, element, 0]) };
        let [variable, element, start] = if let Ty::Pointer(_) = ty {
            let pointer = self.value(lid, &Expr::of(lvalue.variable))?;
            std::array::from_fn(|leaf| pointer.lanes[leaf] as usize)
        } else {
            [lvalue.variable, element, 0]
        };
        let index = self.value(lid, index)?;
        let index = start as i128 + index.ty.element.integer(index.lanes[0]);
        let is_inside = (0..=self.plan.variables[variable].ty.length() as i128).contains(&index);
        is_inside.then_some([variable, element, index as usize]).ok_or(OUT_OF_BOUNDS)
    }

    /// Finds an lvalue, and checks that the work-item may access it now. Of components, it finds the whole vector.
    pub(super) fn cells(&mut self, lid: usize, lvalue: &Lvalue, access: Access) -> Verdict<(Ty, &mut [Cell])> {
        let plan = self.plan;
        let [variable, element, index] = self.place(lid, lvalue)?;
        let Variable { space, ty: whole } = plan.variables[variable];
        let (mut ty, mut start) = (whole, element * plan.leaf_count(whole));
        if let Some(indexed) = whole.numbers().filter(|_| lvalue.index.is_some()) {
            let count = if let Part::Run(width) = lvalue.part { width } else { 1 };
            if index + count > whole.length() {
                return Err(OUT_OF_BOUNDS);
            }
            start += index * indexed.width;
            ty = Ty::Number(crate::Vector { width: count * indexed.width, ..indexed });
        }
        for step in &lvalue.path {
            let before = plan.members(ty).iter().take_while(|member| member.id != step.member);
            start += before.map(|member| plan.leaf_count(member.ty) * member.array.unwrap_or(1)).sum::<usize>();
            let member = plan.member(step.member);
            ty = member.ty;
            if let Some((index, length)) = step.index.as_ref().zip(member.array) {
                start += self.uint(lid, index)? as usize % length * plan.leaf_count(ty);
            }
        }
        let stamp = matches!(space, Space::Local | Space::Global).then(|| self.stamp(lid, space));
        let storage = if space < Space::Local { &mut self.private[lid] } else { &mut self.shared };
        let all = storage.entry(variable).or_insert_with(|| match space {
            Space::Private | Space::Pointer => vec![Cell::default(); plan.leaf_count(whole)],
            Space::Local => vec![Cell::default(); plan.leaf_count(whole) * plan.launch.group_size()],
            _ => plan.initial(variable).into_iter().map(Cell::holding).collect(),
        });
        let cells = &mut all[start..][..plan.leaf_count(ty)];
        if let Some(stamp) = stamp {
            cells.iter_mut().try_for_each(|cell| cell.record(access, stamp))?;
        }
        Ok((ty, cells))
    }
}
