//! Writes a failure's reproducer at once, and after the run replaces it by the shortest form that still fails.

use super::options::Options;
use crate::exit::Fatal;
use crate::kernel_file::{self, Library};
use crate::model::{CaseResult, Cause, Failure, Isolation, Status};
use crate::report::{Record, Reporter};
use crate::repro::{self, Form, Subject};
use crate::runner::{Entry, Environment, Origin, Pass, Supervisor, try_out};
use crate::source::KernelFolder;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

/// The outer option is absent where no calls were recorded, and the inner where they do not show the failure.
pub type Reproducer = Option<Option<PathBuf>>;

pub struct Reproducers<'a> {
    options: &'a Options,
    /// Absent if none are wanted.
    folder: Option<&'a Path>,
    environment: &'a Environment,
    variables: BTreeMap<String, String>,
    device: String,
    written: Vec<Written>,
}

/// A reproducer that may yet become shorter.
struct Written {
    record: Record,
    /// Of the failure, among the case's.
    position: usize,
    failure: Failure,
    /// The shortest comes first.
    untried: VecDeque<Form>,
}

impl<'a> Reproducers<'a> {
    pub fn new(options: &'a Options, folder: Option<&'a Path>, environment: &'a Environment) -> Self {
        Self {
            options,
            folder,
            environment,
            variables: environment.variables_of_workers(),
            device: String::new(),
            written: Vec::new(),
        }
    }

    fn subject<'s>(&'s self, record: &'s Record, failure: usize) -> Subject<'s> {
        let (variables, timeout) = (&self.variables, self.options.timeout);
        Subject { record, failure, device: &self.device, variables, timeout }
    }

    pub fn write(
        &mut self,
        reporter: &Reporter,
        entry: &Entry,
        result: &CaseResult,
        trace: Option<&Path>,
    ) -> Result<Reproducer, Fatal> {
        let is_wanted = result.has_failed() || self.options.repro_all && result.skip.is_none();
        let Some((folder, trace)) = self.folder.zip(trace).filter(|_| is_wanted) else {
            return Ok(None);
        };
        let (record, position) =
            (reporter.record_of(&entry.name, result), reporter.leading_failure(&entry.name, result));
        self.write_into(folder, reporter.device(), (record, position), result, trace).map(Some)
    }

    /// `record` gives the file its name and heading, and `position` is that of the failure to show.
    pub fn write_into(
        &mut self,
        folder: &Path,
        device: &str,
        (record, position): (Record, usize),
        result: &CaseResult,
        trace: &Path,
    ) -> Result<Option<PathBuf>, Fatal> {
        device.clone_into(&mut self.device);
        let subject = self.subject(&record, position);
        // Each try of a hang would take the whole timeout, and a run in one process is to start no worker.
        if !matches!(record.status, Status::Fail | Status::Crash) || self.options.in_process {
            return repro::write(folder, trace, &subject);
        }
        let Some(whole) = Form::recorded(trace, &subject)? else { return Ok(None) };
        let path = whole.unconfirmed(&subject).write(folder, &subject)?;
        let failure = result.failures[position].clone();
        self.written.push(Written { record, position, failure, untried: whole.shorter().into() });
        Ok(Some(path))
    }

    /// Each form runs in a new process, as its C program would. The workers are not the run's, so that nothing that
    /// goes wrong in them counts as a result.
    pub fn shorten(&mut self, pass: Pass) -> Result<(), Fatal> {
        let mut open = std::mem::take(&mut self.written);
        open.retain(|written| !written.untried.is_empty());
        let Some(folder) = self.folder.filter(|_| !open.is_empty()) else { return Ok(()) };
        let pass = Pass { isolation: Isolation::Process, repeat: 1, fails_fast: false, ..pass };
        let mut supervisor = Supervisor::new(self.options.limits(), self.environment)?;
        supervisor.connect(&[Entry::probe()], pass)?;
        let mut kernel_files = Vec::new();
        while !open.is_empty() && !supervisor.is_interrupted() && !supervisor.driver_is_broken() {
            let forms: Vec<Form> = open.iter_mut().filter_map(|written| written.untried.pop_front()).collect();
            let results = try_out(&mut supervisor, &forms.iter().map(entry_of).collect::<Vec<_>>(), pass)?;
            for ((written, form), result) in open.iter_mut().zip(forms).zip(results) {
                if result.is_some_and(|result| fails_alike(&result, &written.failure)) {
                    let subject = self.subject(&written.record, written.position);
                    let path = form.write(folder, &subject)?.with_extension("cl");
                    kernel_files.extend(form.kernel_file(&subject).map(|text| (path, text, written.failure.clone())));
                    written.untried.clear();
                }
            }
            open.retain(|written| !written.untried.is_empty());
        }
        self.write_those_that_fail(&kernel_files, &mut supervisor, pass)?;
        supervisor.shut_down().map(drop)
    }

    fn write_those_that_fail(
        &self,
        kernel_files: &[(PathBuf, String, Failure)],
        supervisor: &mut Supervisor,
        pass: Pass,
    ) -> Result<(), Fatal> {
        static NO_KERNELS: include_dir::Dir = include_dir::Dir::new("", &[]);
        let library = Library::new(KernelFolder::new(Vec::new(), &NO_KERNELS));
        let (mut tried, mut entries) = (Vec::new(), Vec::new());
        for (number, file @ (_, text, _)) in kernel_files.iter().enumerate() {
            let draft = self.environment.scratch.path().join(format!("reproducer{number}.cl"));
            std::fs::write(&draft, text).map_err(|error| Fatal::file(&draft, error))?;
            // The format has limits, which a file may turn out to exceed.
            for (name, case) in kernel_file::named(&library, &[&draft.to_string_lossy()]).unwrap_or_default() {
                entries.push(Entry { group: name.clone(), name, origin: Origin::File(case) });
                tried.push(file);
            }
        }
        if entries.is_empty() {
            return Ok(());
        }
        for ((path, text, failure), result) in tried.into_iter().zip(try_out(supervisor, &entries, pass)?) {
            if result.is_some_and(|result| result.has(failure.kind()) && fails_alike(&result, failure)) {
                std::fs::write(path, text).map_err(|error| Fatal::file(path, error))?;
            }
        }
        Ok(())
    }
}

fn entry_of(form: &Form) -> Entry {
    Entry { name: "reproducer".into(), group: String::new(), origin: Origin::Script(Box::new(form.script().clone())) }
}

/// Whether a form has ended by the same signal or status as its case, and with one of the same compiler errors.
fn fails_alike(result: &CaseResult, failure: &Failure) -> bool {
    let Some(found) = result.failures.first().map(Failure::symptom) else { return false };
    let original = failure.symptom();
    let has_same_error = match (&failure.cause, &found.error) {
        // Where in the text an error lies has changed with the text.
        (Cause::Build { log, .. }, Some(line)) => line.rsplit("error:").take(1).all(|error| log.contains(error)),
        (Cause::Build { .. }, None) => original.error.is_none(),
        _ => true,
    };
    let is_same_end = found.kind == original.kind || !found.kind.is_fatal() && !original.kind.is_fatal();
    is_same_end && has_same_error && (found.signal, found.code) == (original.signal, original.code)
}
