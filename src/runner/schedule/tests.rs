use super::*;
use crate::runner::catalog::Origin;
use clap::Parser;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn entries(count: usize) -> Vec<Entry> {
    (0..count).map(|n| Entry { name: format!("case{n}"), group: String::new(), origin: Origin::Registered }).collect()
}

/// Plays a driver whose shared programs fail as `breaks` says, and gives each case's status.
fn statuses(count: usize, breaks: impl Fn(&[Run]) -> bool) -> Vec<Status> {
    let entries = entries(count);
    let mut schedule = Schedule::new(&entries, &Options::parse_from(["run_utests"]));
    while let Some(job) = schedule.queue.pop_front() {
        let runs = job.batches.concat();
        let record = Record::new("", if breaks(&runs) { Status::Fail } else { Status::Pass }, "");
        if record.status == Status::Fail && runs.len() > 1 {
            schedule.failed_together(runs, record);
            continue;
        }
        for &run in &runs {
            let attempt =
                Attempt { worker: 0, history: Vec::new(), first: true, shared: false, single: true, expected: false };
            schedule.ended(run, record.clone(), attempt);
        }
    }
    schedule.settled.sort_by_key(|settled| settled.run);
    assert!(schedule.settled.iter().map(|settled| settled.run).eq(0..count), "each run settles once");
    schedule.settled.into_iter().map(|settled| settled.record.status).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn only_the_culprits_of_a_broken_build_fail(guilty in prop::collection::vec(prop::bool::weighted(0.05), 1..150)) {
        let failed = statuses(guilty.len(), |runs| runs.iter().any(|&run| guilty[run]));
        prop_assert_eq!(failed.iter().map(|status| status.is_failure()).collect::<Vec<_>>(), guilty);
    }

    #[test]
    fn a_build_that_breaks_only_in_company_fails_one_case(a in 0..30_usize, b in 30..60_usize) {
        let failed = statuses(60, |runs| runs.contains(&a) && runs.contains(&b));
        prop_assert_eq!(failed.iter().filter(|status| status.is_failure()).count(), 1);
    }
}
