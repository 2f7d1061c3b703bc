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
        if let Some(run) = job.replay_of {
            schedule.replayed(run, breaks(&runs));
            continue;
        }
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

/// The statuses after a shared build of two cases ended as `together`, and each then as given.
fn after_incident(together: Record, apart: [Status; 2]) -> Vec<Status> {
    let entries = entries(2);
    let mut schedule = Schedule::new(&entries, &Options::parse_from(["run_utests"]));
    schedule.failed_together(vec![0, 1], together);
    (0..).zip(apart).for_each(|(run, status)| schedule.settle(run, Record::new("", status, ""), false));
    schedule.replayed(0, true);
    schedule.settled.sort_by_key(|settled| settled.run);
    schedule.settled.into_iter().map(|settled| settled.record.status).collect()
}

#[test]
fn a_wrong_value_does_not_hide_a_crash_of_the_shared_build() {
    let crash = || Record::new("", Status::Crash, "");
    assert_eq!(after_incident(crash(), [Status::Pass, Status::Fail]), [Status::Crash, Status::Fail]);
    assert_eq!(after_incident(crash(), [Status::Fail, Status::Pass]), [Status::Crash, Status::Pass]);
    assert_eq!(after_incident(crash(), [Status::Pass, Status::Crash]), [Status::Pass, Status::Crash]);
}

#[test]
fn a_kernel_that_may_be_refused_fails_no_case_that_shared_its_build() {
    let refused = Record { build_failed: true, ..Record::new("", Status::Fail, "") };
    assert_eq!(after_incident(refused, [Status::Pass, Status::Skip]), [Status::Pass, Status::Skip]);
}

#[test]
fn the_crash_that_takes_the_device_down_keeps_its_record() {
    let entries = entries(2);
    let mut schedule = Schedule::new(&entries, &Options::parse_from(["run_utests"]));
    schedule.queue.clear();
    let attempt =
        Attempt { worker: 0, history: Vec::new(), first: false, shared: false, single: false, expected: false };
    schedule.ended(0, Record::new("", Status::Crash, "own"), attempt);
    schedule.put_back(vec![1]);
    schedule.abandon(&Record::new("", Status::Fail, "no device"));
    assert!(schedule.settled.iter().map(|settled| &settled.record.message).eq(["own", "no device"]));
}
