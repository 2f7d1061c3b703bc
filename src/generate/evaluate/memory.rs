//! Local and global memory that notices races and reads of what was never written.

use super::Verdict;
use crate::generate::plan::Op;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    Atomic(Op),
}

/// Who made an access, and after how many barriers that fence its memory.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    pub group: usize,
    pub lid: usize,
    pub barriers: u32,
    pub sub_group: u32,
    pub sub_group_barriers: u32,
}

impl Stamp {
    fn happens_before(self, later: Self) -> bool {
        let in_sub_group = self.sub_group == later.sub_group && self.sub_group_barriers < later.sub_group_barriers;
        self.group == later.group && (self.lid == later.lid || self.barriers < later.barriers || in_sub_group)
    }
}

/// One scalar.
#[derive(Clone, Default)]
pub struct Cell {
    pub value: Option<u64>,
    /// The latest access of each kind by each work-item.
    accesses: Vec<(Access, Stamp)>,
}

impl Cell {
    pub fn holding(value: u64) -> Self {
        Self { value: Some(value), accesses: Vec::new() }
    }

    pub fn read(&self) -> Verdict<u64> {
        self.value.ok_or("a value is read before it is written")
    }

    pub fn record(&mut self, access: Access, stamp: Stamp) -> Verdict<()> {
        let commutes = |earlier| earlier == access && access != Access::Write;
        if self.accesses.iter().any(|&(earlier, when)| !commutes(earlier) && !when.happens_before(stamp)) {
            return Err("two work-items race");
        }
        self.accesses.retain(|&(earlier, when)| (earlier, when.group, when.lid) != (access, stamp.group, stamp.lid));
        self.accesses.push((access, stamp));
        Ok(())
    }
}
