//! Takes samples in rounds. A round has a fresh process for each driver, and one sample of each open benchmark.

use super::driver::Driver;
use crate::exit::Fatal;
use crate::model::Skip;
use crate::report::Record;
use crate::report::bench::{BenchReporter, Comparison, LOOKS, Look, Samples, Verdict};
use crate::runner::Entry;
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum Plan {
    Rounds(usize),
    /// Until each benchmark has a verdict, or the time is up.
    Compare {
        limit: Duration,
        /// These are taken however long they last.
        least_rounds: usize,
    },
}

pub struct Sampled<'a> {
    pub entry: &'a Entry,
    pub needs_fresh_process: bool,
    /// Those of the driver under test, and then those of the driver that it is compared with.
    sides: Vec<Samples>,
    comparison: Option<Comparison>,
}

impl<'a> Sampled<'a> {
    pub fn new(entry: &'a Entry, needs_fresh_process: bool, drivers: usize, reporter: &BenchReporter) -> Self {
        let mut sides = vec![Samples::default(); drivers];
        if reporter.skips(&entry.name) {
            sides.iter_mut().for_each(|side| side.add(Skip::Listed.into()));
        }
        Self { entry, needs_fresh_process, sides, comparison: None }
    }

    fn is_measurable(&self) -> bool {
        self.sides.iter().all(Samples::is_open)
    }

    fn verdict(&self) -> Verdict {
        self.comparison.map_or(Verdict::Undecided, |comparison| comparison.verdict)
    }

    fn is_open(&self) -> bool {
        self.is_measurable() && self.verdict() == Verdict::Undecided
    }

    /// Whether it makes the run fail, whatever the other benchmarks do.
    fn is_regression(&self) -> bool {
        self.verdict() == Verdict::Slower
            || self.sides[0].has_failed() && !self.sides[1..].iter().any(Samples::has_failed)
    }

    /// Tells whether each driver gave a result.
    fn take_sample(&mut self, drivers: &mut [Driver], is_reversed: bool) -> Result<bool, Fatal> {
        if self.needs_fresh_process {
            drivers.iter_mut().try_for_each(Driver::start_afresh)?;
        }
        let mut order = Vec::from_iter(0..drivers.len());
        if is_reversed {
            order.reverse();
        }
        let mut results = Vec::new();
        for side in order {
            let Some(result) = drivers[side].run(self.entry)? else { return Ok(false) };
            results.push((side, result));
        }
        results.into_iter().for_each(|(side, result)| self.sides[side].add(result));
        Ok(true)
    }

    /// Absent if it never ran.
    pub fn into_record(self) -> Option<Record> {
        let mut records = self.sides.iter().map(|side| side.record(&self.entry.name));
        let record = records.next()??;
        Some(match records.next().flatten() {
            Some(against) => record.compared_with(against, self.comparison),
            None => record,
        })
    }
}

fn compare_open(benchmarks: &mut [Sampled], look: Look) {
    let comparisons = benchmarks.iter().filter(|benchmark| benchmark.is_measurable()).count();
    for benchmark in benchmarks.iter_mut().filter(|benchmark| benchmark.is_open()) {
        let [new, old] = &benchmark.sides[..] else { return };
        let pair = old.series.as_ref().zip(new.series.as_ref());
        benchmark.comparison = pair.and_then(|(old, new)| Comparison::of_pairs(old, new, look, comparisons));
    }
}

/// Tells whether the sampling came to its planned end.
pub fn sample(
    benchmarks: &mut [Sampled],
    drivers: &mut [Driver],
    plan: Plan,
    fails_fast: bool,
    reporter: &BenchReporter,
) -> Result<bool, Fatal> {
    let began = Instant::now();
    let (least_rounds, most_rounds, limit) = match plan {
        Plan::Rounds(rounds) => (rounds, rounds, Duration::MAX),
        Plan::Compare { limit, least_rounds } => (least_rounds, LOOKS[LOOKS.len() - 1], limit),
    };
    let mut is_complete = true;
    'rounds: for round in 1..=most_rounds {
        drivers.iter_mut().try_for_each(Driver::start_afresh)?;
        let open = benchmarks.iter().filter(|benchmark| benchmark.is_open()).count();
        for benchmark in benchmarks.iter_mut().filter(|benchmark| benchmark.is_open()) {
            if round > least_rounds && began.elapsed() > limit {
                break 'rounds;
            }
            reporter.show_progress(round, open, &benchmark.entry.name);
            // Both drivers run a benchmark within moments, so that they meet the same load, and take turns to go first.
            is_complete = benchmark.take_sample(drivers, round % 2 == 0)?;
            if !is_complete || fails_fast && benchmark.is_regression() {
                break 'rounds;
            }
        }
        if LOOKS.contains(&round) {
            compare_open(benchmarks, Look::Planned);
        }
        if !benchmarks.iter().any(Sampled::is_open) || fails_fast && benchmarks.iter().any(Sampled::is_regression) {
            break;
        }
    }
    compare_open(benchmarks, Look::Last);
    drivers.iter_mut().try_for_each(Driver::end_process)?;
    Ok(is_complete)
}
