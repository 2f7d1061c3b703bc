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
    pub places: Data<u32>,
    pub sizes: Data<u32>,
    pub counts: Data<u32>,
    pub enqueued_counts: Data<u32>,
    /// For each work-item, how many recorded the same sub-group of the same work-group.
    pub members: Vec<u32>,
    /// For each work-item, how many different sub-groups its work-group recorded.
    pub teams: Vec<u32>,
}

impl Survey {
    pub fn take(t: &Test, kernel: &Kernel, range: NdRange) -> Result<Self> {
        let items = range.items();
        let (places, sizes, counts, enqueued) =
            (t.output(items * 4)?, t.output(items)?, t.output(items)?, t.output(items)?);
        kernel.launch(range, (&places, &sizes, &counts, &enqueued))?;
        let places = places.read()?;
        let layout = Layout::recorded(t, range, &places)?;
        let (mut members, mut teams) = (vec![0; items], vec![0; items]);
        for team in &layout.teams {
            team.iter().for_each(|&item| members[item] = team.len() as u32);
        }
        for group in range.groups() {
            let count = group.iter().filter(|&&item| layout.lane_of(item)[1] == 0).count();
            group.iter().for_each(|&item| teams[item] = count as u32);
        }
        let (sizes, counts, enqueued_counts) = (sizes.read()?, counts.read()?, enqueued.read()?);
        Ok(Self { layout, places, sizes, counts, enqueued_counts, members, teams })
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

    /// Compares `places`; `want` is given the work-item and the field.
    pub fn check_places<W: IntoWant<u32>>(&self, t: &Test, title: &str, want: impl Fn(usize, usize) -> W) -> Outcome {
        let check = t.check(&self.places).title(title).per_item(4).lane_of(|item| self.layout.lane_of(item));
        check.each(|index| want(index / 4, index % 4))
    }
}
