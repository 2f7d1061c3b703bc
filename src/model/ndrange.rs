//! The shape of a launch, and the ids that it gives each work-item.

use std::array::from_fn;
use std::fmt;

/// A launch shape. Axes past `dimensions` have size 1 and offset 0.
///
/// An *item* is a linear global id: x fastest, with the offset removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct NdRange {
    /// 1, 2 or 3.
    pub dimensions: usize,
    /// Work-items on each axis.
    pub global: [usize; 3],
    /// `None` lets the driver choose.
    pub local: Option<[usize; 3]>,
    /// The first global id on each axis.
    pub offset: [usize; 3],
}

fn padded(sizes: &[usize], filler: usize) -> [usize; 3] {
    assert!((1..=3).contains(&sizes.len()), "an ND-range has 1 to 3 dimensions");
    from_fn(|axis| sizes.get(axis).copied().unwrap_or(filler))
}

fn linear(id: [usize; 3], size: [usize; 3]) -> usize {
    (id[2] * size[1] + id[1]) * size[0] + id[0]
}

impl NdRange {
    /// The offset, the global size and the local size as a launch takes them; an empty list is NULL.
    pub(crate) fn lists(&self) -> [&[usize]; 3] {
        let offset = if self.offset == [0; 3] { &[] } else { &self.offset[..self.dimensions] };
        let local = self.local.as_ref().map_or(&[][..], |local| &local[..self.dimensions]);
        [offset, &self.global[..self.dimensions], local]
    }

    /// `global` work-items in groups of `local`.
    pub fn new(global: impl AsRef<[usize]>, local: impl AsRef<[usize]>) -> Self {
        assert_eq!(global.as_ref().len(), local.as_ref().len(), "global and local sizes differ in dimensions");
        Self { local: Some(padded(local.as_ref(), 1)), ..Self::any_local(global) }
    }

    /// `count` groups of `local` work-items.
    pub fn of_groups(count: impl AsRef<[usize]>, local: impl AsRef<[usize]>) -> Self {
        let global: Vec<usize> = count.as_ref().iter().zip(local.as_ref()).map(|(n, size)| n * size).collect();
        Self::new(global, local)
    }

    /// `global` work-items, with a NULL local size.
    pub fn any_local(global: impl AsRef<[usize]>) -> Self {
        let global = global.as_ref();
        Self { dimensions: global.len(), global: padded(global, 1), local: None, offset: [0; 3] }
    }

    /// The same with a global offset.
    #[must_use]
    pub fn offset(self, offset: impl AsRef<[usize]>) -> Self {
        Self { offset: padded(offset.as_ref(), 0), ..self }
    }

    /// The number of work-items.
    pub fn items(&self) -> usize {
        self.global.iter().product()
    }

    fn position(&self, item: usize) -> [usize; 3] {
        let [x, y, _] = self.global;
        [item % x, item / x % y, item / (x * y)]
    }

    fn enqueued_local(&self) -> [usize; 3] {
        self.local.expect("only the driver knows the groups of a launch without a local size")
    }

    /// `get_global_id` of an item.
    pub fn global_id(&self, item: usize) -> [usize; 3] {
        let position = self.position(item);
        from_fn(|axis| position[axis].wrapping_add(self.offset[axis]))
    }

    /// `get_group_id` of an item.
    pub fn group_id(&self, item: usize) -> [usize; 3] {
        let (position, local) = (self.position(item), self.enqueued_local());
        from_fn(|axis| position[axis] / local[axis])
    }

    /// `get_local_id` of an item.
    pub fn local_id(&self, item: usize) -> [usize; 3] {
        let (position, local) = (self.position(item), self.enqueued_local());
        from_fn(|axis| position[axis] % local[axis])
    }

    /// `get_local_size` of an item: smaller in the last group of a non-uniform range.
    pub fn local_size(&self, item: usize) -> [usize; 3] {
        let (group, local) = (self.group_id(item), self.enqueued_local());
        from_fn(|axis| local[axis].min(self.global[axis] - group[axis] * local[axis]))
    }

    /// `get_num_groups`.
    pub fn num_groups(&self) -> [usize; 3] {
        let local = self.enqueued_local();
        from_fn(|axis| self.global[axis].div_ceil(local[axis]))
    }

    /// `get_local_linear_id` of an item.
    pub fn local_linear_id(&self, item: usize) -> usize {
        linear(self.local_id(item), self.local_size(item))
    }

    /// The number of an item's group, x fastest.
    pub fn group_linear_id(&self, item: usize) -> usize {
        linear(self.group_id(item), self.num_groups())
    }

    /// The items of each group, in the order of their local linear ids.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.num_groups().iter().product()];
        for item in 0..self.items() {
            groups[self.group_linear_id(item)].push(item);
        }
        groups
    }

    fn join(&self, values: [usize; 3], separator: &str) -> String {
        values[..self.dimensions].iter().map(usize::to_string).collect::<Vec<_>>().join(separator)
    }

    pub(crate) fn describe_item(&self, item: usize) -> String {
        let ids = |id| self.join(id, ",");
        let global = format!("work-item ({})", ids(self.global_id(item)));
        match self.local {
            Some(_) => format!("{global} group ({}) local ({})", ids(self.group_id(item)), ids(self.local_id(item))),
            None => global,
        }
    }
}

impl fmt::Display for NdRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let local = self.local.map_or("NULL".into(), |local| self.join(local, "x"));
        write!(f, "global {}, local {local}", self.join(self.global, "x"))?;
        if self.offset != [0; 3] {
            write!(f, ", offset ({})", self.join(self.offset, ","))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::NdRange;

    #[test]
    fn the_short_group_comes_last() {
        let range = NdRange::new([5, 2], [3, 2]).offset([10, 20]);
        assert_eq!(range.groups(), [vec![0, 1, 2, 5, 6, 7], vec![3, 4, 8, 9]]);
        assert_eq!((range.local_size(9), range.local_linear_id(9)), ([2, 2, 1], 3));
        assert_eq!(range.describe_item(9), "work-item (14,21) group (1,0) local (1,1)");
    }
}
