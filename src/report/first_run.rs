//! What is kept of the first of several runs, to judge a later one by.

use super::expected::{Expected, steady_status};
use super::record::Record;
use super::results::Run;
use crate::model::{Capabilities, Header};
use std::collections::{HashMap, HashSet};

/// The run that a later one is compared with. Its failures may come again, and may also be fixed.
pub struct FirstRun {
    pub failures: HashMap<String, Expected>,
    /// The cases that did not build, which is all that a file from before 0.5.0 says of a failure.
    unbuilt: HashSet<String>,
    /// With other inputs, a bug may show in other checks.
    has_same_inputs: bool,
    /// Only where both runs are on one platform: another vendor's driver has not lost what it never had.
    pub capabilities: Option<Capabilities>,
}

impl FirstRun {
    pub fn new(first: &Run, later: &Header) -> Self {
        let (header, inputs) = (&first.header, first.header.inputs());
        let failed = first.records.iter().filter(|record| record.status.is_failure());
        Self {
            unbuilt: failed.clone().filter(|record| record.build_failed).map(|record| record.name.clone()).collect(),
            failures: failed.map(|record| (record.name.clone(), Expected::of(record, inputs))).collect(),
            has_same_inputs: inputs == later.inputs(),
            capabilities: header.capabilities().filter(|_| header.platform() == later.platform()).cloned(),
        }
    }

    /// Whether the case failed in the first run, and in this way.
    pub fn failed_alike(&self, record: &Record) -> bool {
        self.failures.get(&record.name).is_some_and(|before| {
            let has_same_kinds =
                !self.has_same_inputs && !record.failures.is_empty() && before.has_kinds_of(&record.failures);
            let builds_alike = self.unbuilt.contains(&record.name) == record.build_failed;
            builds_alike
                && before.status == steady_status(record.status, &record.failures)
                && (has_same_kinds || before.covers_record(record))
        })
    }
}
