//! Prefix sums that are built from several sub-group calls.

use super::functions::SHUFFLE;
use super::shapes::MIXED;
use crate::support::collective::Layout;
use cl_utest::{Local, Need, Outcome, Source, Test, make_utest};

/// Compares with a running sum in the order of sub-group id and lane.
fn prefix_sums(t: &Test, template: &str, spans_the_group: bool) -> Outcome {
    let kernel = t.kernel(Source::template("subgroup/algorithms", template).newest_language())?;
    for local in MIXED.locals {
        let mut range = MIXED.first_range(&kernel, local)?;
        let totals = Local::of::<u32>(range.items());
        range.global[0] *= 3;
        let values = t.random::<u32>(range.items());
        let lane_ids = t.output(range.items() * 4)?;
        let sums = t.output::<u32>(range.items())?;
        kernel.launch(range, (&lane_ids, &t.input(&values)?, &sums, totals))?;
        let layout = Layout::recorded(t, range, &lane_ids.read()?)?;

        let (mut expected, mut sum) = (vec![0; range.items()], 0_u32);
        for &item in layout.groups.iter().flatten() {
            let [sub_group, lane] = layout.lane_of(item);
            let restarts = lane == 0 && (sub_group == 0 || !spans_the_group);
            sum = values[item].wrapping_add(if restarts { 0 } else { sum });
            expected[item] = sum;
        }
        t.check(&sums.read()?).lane_of(|item| layout.lane_of(item)).each(|item| expected[item])?;
    }
    Ok(())
}

/// Results of sub-group functions stay live across a work-group barrier.
///
/// Kernel: subgroup/algorithms.cl two_level_scan
/// Spec: OpenCL C, Sub-Group Functions
fn two_level_scan(t: &Test) -> Outcome {
    prefix_sums(t, "two_level_scan", true)
}
make_utest!(two_level_scan, requires = [Need::SubGroups]);

/// A shuffle in a loop sees what the other lane computed in the trip before.
///
/// Kernel: subgroup/algorithms.cl scan_by_shuffles
/// Spec: OpenCL C, Built-in Sub-Group General Purpose Shuffle Functions
fn scan_by_shuffles(t: &Test) -> Outcome {
    prefix_sums(t, "scan_by_shuffles", false)
}
make_utest!(scan_by_shuffles, requires = [Need::SubGroups, SHUFFLE]);
