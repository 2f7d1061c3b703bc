//! Where the results of a campaign's rounds go.

use super::progress::Progress;
use super::specimen::Generator;
use crate::app::results::Results;
use crate::exit::Fatal;
use crate::model::{CaseResult, Kind};
use crate::runner::{Ended, Entry, Sink};
use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;

/// Passes results on to the reports, and keeps the generated cases that failed unexpectedly.
pub struct Watcher<'a, 'r> {
    pub results: &'a mut Results<'r>,
    /// By the case's number and its name, which has its route.
    pub failures: BTreeMap<(u64, String), (Entry, CaseResult)>,
    /// The last words of the crashes so far.
    pub familiar: &'a mut HashSet<String>,
    pub progress: &'a mut Progress,
}

fn last_words(result: &CaseResult) -> Option<&String> {
    (result.has(Kind::Crash) && !result.output.trim().is_empty()).then_some(&result.output)
}

impl Sink for Watcher<'_, '_> {
    fn ended(&mut self, ended: Ended) -> Result<ControlFlow<()>, Fatal> {
        let Ended { entry, result, .. } = &ended;
        if let Some((_, number)) = Generator::of(entry) {
            let failed = result.has_failed() && !self.results.reporter.expects(&entry.name, result);
            if failed {
                self.failures.entry((number, entry.name.clone())).or_insert_with(|| ((*entry).clone(), result.clone()));
            }
            self.progress.count(failed).iter().for_each(|news| self.results.reporter.say(news));
        }
        self.familiar.extend(last_words(result).cloned());
        self.results.ended(ended)
    }

    /// A second look at a crash costs a new worker, and adds nothing if the driver's last words are familiar.
    fn needs_retry(&self, entry: &Entry, failure: &CaseResult) -> bool {
        self.results.needs_retry(entry, failure)
            && last_words(failure).is_none_or(|words| !self.familiar.contains(words))
    }

    fn started(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.results.started(entry)
    }

    fn set_aside(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.results.set_aside(entry)
    }

    fn driver_loaded(&mut self, libraries: Vec<String>) {
        self.results.driver_loaded(libraries);
    }
}
