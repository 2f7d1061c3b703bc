//! JUnit XML: a suite for each family, in which only unexpected results are failures.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::conclusion::Conclusion;
use super::record::{Record, Status};
use super::terminal::{details, headline, one_line};
use super::verdict::Verdict;

/// The suite for what went wrong with the run as a whole.
const RUN_SUITE: &str = "run_utests";

pub fn write(conclusion: &Conclusion, judged: &[(&Record, Verdict)], out: &mut dyn Write) -> io::Result<()> {
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &(record, verdict) in judged {
        families.entry(crate::family_of(&record.name)).or_default().push(test_case(record, verdict));
    }
    let gaps = conclusion.gaps();
    if !gaps.is_empty() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_type("missing result").set_message(gaps.join("; "));
        status.set_description(conclusion.missing.iter().map(|name| one_line(name) + "\n").collect::<String>());
        families.entry(RUN_SUITE).or_default().push(TestCase::new("the run is complete", status));
    }

    let header = &conclusion.run.header;
    let seed = header.seed.to_string();
    let mut report = Report::new("cl-utest");
    for (family, mut cases) in families {
        let family = one_line(family);
        let mut suite = TestSuite::new(&*family);
        for (name, value) in [("device", &header.device), ("driver", &header.driver), ("seed", &seed)] {
            suite.add_property((name, &*one_line(value)));
        }
        for case in &mut cases {
            case.set_classname(&*family);
        }
        suite.set_time(cases.iter().filter_map(|case| case.time).fold(Duration::ZERO, Duration::saturating_add));
        suite.add_test_cases(cases);
        report.add_test_suite(suite);
    }
    report.serialize(out).map_err(io::Error::other)
}

fn test_case(record: &Record, verdict: Verdict) -> TestCase {
    let mut status = match (verdict, record.status) {
        (Verdict::Passed, _) => TestCaseStatus::success(),
        _ if !verdict.is_unexpected() => TestCaseStatus::skipped(),
        (_, Status::Crash | Status::Timeout) => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let summary = headline(&record.message);
    match verdict {
        Verdict::Passed => &mut status,
        Verdict::Skipped => status.set_message(&*summary),
        _ => {
            let message = format!("{:?} ({}) {summary}", record.status, verdict.describe());
            status.set_message(message.trim_end()).set_description(details(record))
        }
    };
    // Jenkins' schema allows no type on a skip.
    if verdict.is_unexpected() {
        status.set_type(verdict.label());
    }
    let mut case = TestCase::new(&*one_line(&record.name), status);
    case.set_time(Duration::try_from_secs_f64(record.seconds).unwrap_or_default());
    case
}
