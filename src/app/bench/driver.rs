//! One driver that is measured, in one process at a time.

use crate::app::test_run::TestRun;
use crate::exit::Fatal;
use crate::model::{CaseResult, Header, Isolation};
use crate::report::Record;
use crate::runner::{Entry, Environment, Limits, Pass, Supervisor, try_out};
use std::collections::BTreeMap;

pub struct Driver<'a> {
    pub header: Header,
    pub libraries: Vec<String>,
    supervisor: Supervisor<'a>,
    pass: Pass,
    /// What went wrong outside any benchmark, by the name of its result.
    failures: BTreeMap<&'static str, CaseResult>,
    has_run_any: bool,
}

impl<'a> Driver<'a> {
    pub fn connect(run: &TestRun, environment: &'a Environment) -> Result<Self, Fatal> {
        let mut supervisor = Supervisor::new(Limits { workers: Some(1), ..run.options.limits() }, environment)?;
        let usual = run.options.pass(&Default::default());
        let pass = Pass { repeat: 1, isolation: Isolation::Program, shares_programs: false, ..usual };
        let identity = supervisor.connect(&[], pass)?;
        let header = run.header(&identity, None, environment, pass);
        Ok(Self {
            header,
            libraries: identity.libraries,
            supervisor,
            pass,
            failures: BTreeMap::new(),
            has_run_any: false,
        })
    }

    /// Gives no result if the run is interrupted, or the driver no longer loads.
    pub fn run(&mut self, entry: &Entry) -> Result<Option<CaseResult>, Fatal> {
        self.has_run_any = true;
        Ok(try_out(&mut self.supervisor, std::slice::from_ref(entry), self.pass)?.pop().flatten())
    }

    /// Lets the next benchmark be the first of its process.
    pub fn start_afresh(&mut self) -> Result<(), Fatal> {
        if self.has_run_any { self.end_process() } else { Ok(()) }
    }

    pub fn end_process(&mut self) -> Result<(), Fatal> {
        self.has_run_any = false;
        self.failures.extend(self.supervisor.shut_down()?);
        Ok(())
    }

    pub fn into_failures(self) -> Vec<Record> {
        self.failures
            .iter()
            .map(|(name, result)| Record { whole_driver: true, ..Record::of(name, result, 0) })
            .collect()
    }
}
