//! JUnit XML: a suite for each family, in which only unexpected results are failures.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::conclusion::Conclusion;
use super::groups::{self, Group};
use super::terminal::{details, headline, one_line};
use super::verdict::{Judged, Verdict};
use crate::exit::Exit;
use crate::model::Status;

/// The suite for what went wrong with the run as a whole.
const RUN_SUITE: &str = "run_utests";
const IS_COMPLETE: &str = "the run is complete";

fn run_error(name: &str, kind: &str, message: &str, lines: &[&str]) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_type(kind).set_message(&*one_line(message));
    status.set_description(lines.iter().map(|line| one_line(line) + "\n").collect::<String>());
    let mut case = TestCase::new(name, status);
    case.set_classname(RUN_SUITE);
    case
}

/// The report of a run that has no results to give.
pub fn write_unfinished(reason: &str, out: &mut dyn Write) -> io::Result<()> {
    let (mut suite, mut report) = (TestSuite::new(RUN_SUITE), Report::new("cl-utest"));
    suite.add_test_case(run_error(IS_COMPLETE, "missing result", &headline(reason), &Vec::from_iter(reason.lines())));
    report.add_test_suite(suite).serialize(out).map_err(io::Error::other)
}

pub fn write(conclusion: &Conclusion, judged: &[Judged], groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let groups = groups::by_name(groups);
    for case in judged {
        let name = case.record.name.as_str();
        families.entry(crate::family_of(name)).or_default().push(test_case(case, groups.get(name).copied()));
    }
    let gaps = conclusion.gaps();
    let mut add_error = |name, kind, message: &str, lines: &[&str]| {
        families.entry(RUN_SUITE).or_default().push(run_error(name, kind, message, lines));
    };
    if !gaps.is_empty() {
        add_error(IS_COMPLETE, "missing result", &gaps.join("; "), &conclusion.missing);
    }
    for (label, lines) in conclusion.losses() {
        add_error(label, label, &lines[0], &lines.iter().map(String::as_str).collect::<Vec<_>>());
    }
    if conclusion.exit() == Exit::NothingTested && conclusion.run.header.shard.is_none() {
        add_error("the run tested something", "nothing tested", "every case was skipped", &[]);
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

fn test_case(judged: &Judged, group: Option<&Group>) -> TestCase {
    let Judged { record, verdict, cause } = judged;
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
            let group = group.map(|it| format!("\ngroup {}: {}", it.rank, one_line(&it.heading()))).unwrap_or_default();
            status.set_message(message.trim_end()).set_description(details(record, cause.as_ref()) + &group)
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
