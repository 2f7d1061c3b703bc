//! Where the results of a campaign's rounds and of the shrinker's candidates go.

use super::plan::Plan;
use super::progress::Progress;
use super::{Generated, Recipe};
use crate::exit::Fatal;
use crate::report::{Record, Status};
use crate::runner::{Entry, Origin, Sink, Supervisor};
use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;

/// Passes results on to the reports, and keeps the generated kernels that failed unexpectedly.
pub struct Watcher<'a> {
    pub sink: &'a mut dyn Sink,
    pub failures: BTreeMap<Recipe, Record>,
    /// The last words of the crashes so far.
    pub familiar: &'a mut HashSet<String>,
    pub progress: &'a mut Progress,
}

fn last_words(record: &Record) -> Option<String> {
    (record.status == Status::Crash && !record.output.trim().is_empty()).then(|| record.output.clone())
}

impl Sink for Watcher<'_> {
    fn started(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.sink.started(entry)
    }

    fn set_aside(&mut self, entry: &Entry) -> Result<(), Fatal> {
        self.sink.set_aside(entry)
    }

    fn ended(&mut self, entry: Option<&Entry>, record: Record, trace: Option<&Path>) -> Result<ControlFlow<()>, Fatal> {
        if let Some(Origin::Generated(Generated::Invented(recipe))) = entry.map(|entry| &entry.origin) {
            let failed = record.status.is_failure() && !self.sink.expects(&record.name, &record);
            if failed {
                self.failures.entry(recipe.clone()).or_insert_with(|| record.clone());
            }
            self.progress.count(failed).iter().for_each(|news| self.sink.say(news));
        }
        self.familiar.extend(last_words(&record));
        self.sink.ended(entry, record, trace)
    }

    /// A second look at a crash costs a new worker, and adds nothing if the driver's last words are familiar.
    fn expects(&self, name: &str, failure: &Record) -> bool {
        self.sink.expects(name, failure) || last_words(failure).is_some_and(|words| self.familiar.contains(&words))
    }
}

/// The results of candidates, which are named by their positions.
struct Trial {
    results: Vec<Option<Record>>,
}

impl Sink for Trial {
    fn started(&mut self, _: &Entry) -> Result<(), Fatal> {
        Ok(())
    }

    fn ended(&mut self, _: Option<&Entry>, record: Record, _: Option<&Path>) -> Result<ControlFlow<()>, Fatal> {
        if let Some(result) = record.name.parse().ok().and_then(|index: usize| self.results.get_mut(index))
            && result.as_ref().is_none_or(|earlier| !earlier.status.is_failure())
        {
            *result = Some(record);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// A second attempt would cost a new worker.
    fn expects(&self, _: &str, _: &Record) -> bool {
        true
    }
}

/// Each plan's result, unless the run is interrupted.
pub fn try_plans(supervisor: &mut Supervisor, plans: &[Plan]) -> Result<Vec<Option<Record>>, Fatal> {
    let entry = |(index, plan): (usize, &Plan)| Entry {
        name: index.to_string(),
        group: String::new(),
        origin: Origin::Generated(Generated::Described(Box::new(plan.clone()))),
    };
    let mut trial = Trial { results: vec![None; plans.len()] };
    supervisor.run(&plans.iter().enumerate().map(entry).collect::<Vec<_>>(), &mut trial)?;
    Ok(trial.results)
}
