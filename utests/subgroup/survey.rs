//! A launch that records what each work-item is told about its sub-group.

use crate::support::collective::{Layout, with_required_size};
use cl_utest::{Data, IntoWant, Kernel, NdRange, Need, Outcome, Result, Source, Test};

pub fn source() -> Source {
    Source::template("subgroup/layout", "survey").newest_language()
}

pub fn kernel<'t>(t: &Test<'t>, size: Option<usize>) -> Result<Kernel<'t>> {
    t.require(Need::SubGroups)?;
    Ok(with_required_size(t, &[source()], size)?.remove(0))
}

pub struct Survey {
    pub layout: Layout,
    pub lane_ids: Data<u32>,
    pub sizes: Data<u32>,
    pub counts: Data<u32>,
    pub enqueued_counts: Data<u32>,
    /// For each work-item, how many recorded the same sub-group of the same work-group.
    pub members: Vec<u32>,
    /// For each work-item, how many different sub-groups its work-group recorded.
    pub sub_groups_seen: Vec<u32>,
}

impl Survey {
    pub fn take(t: &Test, kernel: &Kernel, range: NdRange) -> Result<Self> {
        let items = range.items();
        let lane_ids = t.output(items * 4)?;
        let sizes = t.output(items)?;
        let counts = t.output(items)?;
        let enqueued = t.output(items)?;
        kernel.launch(range, (&lane_ids, &sizes, &counts, &enqueued))?;
        let lane_ids = lane_ids.read()?;
        let layout = Layout::recorded(t, range, &lane_ids)?;
        let (mut members, mut sub_groups_seen) = (vec![0; items], vec![0; items]);
        for sub_group in &layout.groups {
            sub_group.iter().for_each(|&item| members[item] = sub_group.len() as u32);
        }
        for work_group in range.groups() {
            let count = work_group.iter().filter(|&&item| layout.lane_of(item)[1] == 0).count();
            work_group.iter().for_each(|&item| sub_groups_seen[item] = count as u32);
        }
        let sizes = sizes.read()?;
        let counts = counts.read()?;
        let enqueued_counts = enqueued.read()?;
        Ok(Self { layout, lane_ids, sizes, counts, enqueued_counts, members, sub_groups_seen })
    }

    /// Compares one value of each work-item.
    pub fn check<W: IntoWant<u32>>(
        &self,
        t: &Test,
        title: &str,
        data: &Data<u32>,
        want: impl Fn(usize) -> W,
    ) -> Outcome {
        t.check(data).title(title).lane_of(|item| self.layout.lane_of(item)).each(want)
    }

    /// Compares `lane_ids`; `want` is given the work-item and the field.
    pub fn check_lane_ids<W: IntoWant<u32>>(&self, t: &Test, title: &str, want: impl Fn(usize, usize) -> W) -> Outcome {
        let check = t.check(&self.lane_ids).title(title).per_item(4).lane_of(|item| self.layout.lane_of(item));
        check.each(|index| want(index / 4, index % 4))
    }
}
