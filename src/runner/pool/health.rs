//! What goes wrong with the driver as a whole, outside any case.

use crate::report::{Record, Status};
use crate::runner::catalog::{LOADING, TEARDOWN};
use std::collections::BTreeMap;

const LOAD_ATTEMPTS: usize = 3;

#[derive(Default)]
pub struct Health {
    /// Since the last load that worked.
    failed_loads: usize,
    /// Why the latest worker that found no device did not.
    unavailable: Option<String>,
    /// The first of each name.
    failures: BTreeMap<&'static str, Record>,
}

impl Health {
    /// Whether starting another worker is pointless.
    pub fn is_broken(&self) -> bool {
        self.failed_loads >= LOAD_ATTEMPTS
    }

    pub fn unavailable(&self) -> Option<&str> {
        self.unavailable.as_deref()
    }

    pub fn loaded(&mut self) {
        self.failed_loads = 0;
    }

    /// A device may have room for fewer contexts than we have workers, so this only stops new ones.
    pub fn found_no_device(&mut self, reason: String) {
        self.failed_loads = LOAD_ATTEMPTS;
        self.unavailable = Some(reason);
    }

    /// A worker's going may be what lets the next one load.
    pub fn context_freed(&mut self) {
        self.failed_loads = self.failed_loads.min(LOAD_ATTEMPTS - 1);
    }

    pub fn failed_to_load(&mut self, mut record: Record) {
        self.failed_loads += 1;
        record.message = format!("while the driver was loading: {}", record.message);
        self.keep(LOADING, record);
    }

    pub fn failed_to_tear_down(&mut self, mut record: Record, last_case: Option<&str>) {
        record.message = format!("while the driver was releasing its objects: {}", record.message);
        if let Some(case) = last_case {
            record.message += &format!("\nthe worker's last case was {case}; --isolate process gives it no other");
        }
        self.keep(TEARDOWN, record);
    }

    /// The result of a case for which a [broken](Self::is_broken) driver has no worker.
    pub fn verdict(&mut self) -> Record {
        if let Some(reason) = self.unavailable.take() {
            self.failed_to_load(Record::new("", Status::Fail, reason));
        }
        self.failures[LOADING].clone()
    }

    pub fn take_failures(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.failures).into_values().collect()
    }

    fn keep(&mut self, name: &'static str, record: Record) {
        self.failures.entry(name).or_insert(Record { name: name.into(), ..record });
    }
}
