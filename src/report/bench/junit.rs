//! JUnit XML for benchmarks, in which a slower one is a failure.

use super::wording;
use crate::model::Status;
use crate::report::Record;
use crate::report::results::Run;
use crate::report::terminal::{details, one_line};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::io::{self, Write};
use std::time::Duration;

pub fn write(run: &Run, out: &mut dyn Write) -> io::Result<()> {
    let mut suite = TestSuite::new("bench");
    suite.add_test_cases(run.records.iter().map(case));
    for gap in run.gaps() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(gap);
        suite.add_test_case(TestCase::new("the run is complete", status));
    }
    let mut report = Report::new("run_utests");
    report.add_test_suite(suite);
    report.serialize(out).map_err(io::Error::other)
}

fn case(record: &Record) -> TestCase {
    let mut status = if record.is_slower() || record.has_newly_failed() {
        TestCaseStatus::non_success(NonSuccessKind::Failure)
    } else if record.status == Status::Pass {
        TestCaseStatus::success()
    } else {
        TestCaseStatus::skipped()
    };
    status.set_message(wording::sentence(record)).set_description(details(record, None));
    let mut case = TestCase::new(one_line(&record.name).into_owned(), status);
    case.set_classname("bench").set_time(Duration::try_from_secs_f64(record.seconds).unwrap_or_default());
    case.set_system_out(wording::sentence(record));
    case
}
