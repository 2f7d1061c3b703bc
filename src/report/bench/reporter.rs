//! Takes a live run of benchmarks to the terminal and the output files.

use super::{against, conclude, set_against, table};
use crate::exit::{Exit, Fatal};
use crate::model::{Header, LOADING};
use crate::report::journal::Claim;
use crate::report::results::Run;
use crate::report::terminal::{details, one_line, print};
use crate::report::verdict::Expectations;
use crate::report::{Record, ReportOptions, conclusion, driver_files, files};
use indicatif::{ProgressBar, ProgressFinish};

pub struct BenchReporter<'a> {
    options: &'a ReportOptions,
    expectations: Expectations,
    run: Run,
    /// It is drawn only between samples: a ticking thread would disturb them.
    progress: ProgressBar,
    _claim: Option<Claim>,
}

impl<'a> BenchReporter<'a> {
    /// Refuses unwritable outputs, and clears the others, so that the last run's cannot pass for this one's.
    pub fn open(options: &'a ReportOptions) -> Result<Self, Fatal> {
        let expectations = conclusion::prepare(options)?;
        let claim = options.json.clone().map(Claim::new).transpose()?;
        options.json.as_deref().map(files::empty).transpose()?;
        conclusion::clear_reports(options)?;
        let progress = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        Ok(Self { options, expectations, run: Run::default(), progress, _claim: claim })
    }

    /// `drivers` are the one under test and then any other, each with the libraries that it has loaded.
    pub fn start<'b>(&mut self, drivers: impl Iterator<Item = (Header, &'b [String])>, benchmarks: usize) {
        let mut headers = drivers.map(|(mut header, libraries)| {
            if self.options.json.is_some() {
                let hashes = libraries.iter().map(|path| (path.clone(), driver_files::hash(path)));
                header.conditions.get_or_insert_default().driver_files = hashes.collect();
            }
            header
        });
        let mut header = headers.next().expect("a driver is under test");
        set_against(&mut header, headers.next());
        self.run = Run { header, cases: benchmarks, ..Run::default() };
        table::print_heading(&self.run);
    }

    pub fn skips(&self, name: &str) -> bool {
        self.expectations.skips.matches_any([name].into_iter())
    }

    pub fn show_progress(&self, round: usize, open: usize, name: &str) {
        self.progress.set_message(format!("round {round}, {open} open: {}", one_line(name)));
    }

    /// `failures` and `others_failures` are what each driver did wrong outside any benchmark.
    pub fn finish(
        mut self,
        records: Vec<Record>,
        failures: Vec<Record>,
        others_failures: &[Record],
        is_complete: bool,
    ) -> Result<Exit, Fatal> {
        self.progress.finish_and_clear();
        let of_other = |name: &str| others_failures.iter().find(|record| record.name == name);
        if let Some(failure) = of_other(LOADING).filter(|_| !is_complete) {
            return Err(Fatal::nothing_tested(format!(
                "the driver of --against does not load: {}",
                details(failure, None)
            )));
        }
        self.run.records = records;
        self.run.records.extend(failures.into_iter().map(|failure| match of_other(&failure.name) {
            Some(other) => failure.compared_with(other.clone(), None),
            None => failure,
        }));
        self.run.open_ended = !is_complete;
        let is_undecided =
            |record: &Record| record.comparison().is_some_and(|it| it.verdict == super::Verdict::Undecided);
        let needs_time = is_complete && against(&self.run).is_some() && self.run.records.iter().any(is_undecided);
        let exit = conclude(self.options, &[self.run]);
        if needs_time {
            print("To decide more, give a longer --bench-for, or fewer benchmarks to share it.");
        }
        exit
    }
}
