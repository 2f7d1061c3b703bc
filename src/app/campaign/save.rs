//! Writes a finding's file, and gives a line about it.

use super::Campaign;
use super::findings::Signature;
use super::specimen::{Generator, Specimen};
use crate::app::reproducers::Reproducers;
use crate::exit::Fatal;
use crate::generate::{self, Plan, Printer, Usage};
use crate::model::trace::{self, Action};
use crate::model::{CaseResult, Failure, Route};
use crate::report::{Record, wording};
use crate::runner::{Ended, Entry, Environment, Identity, Pass, Runner, Sink, Supervisor, Wishes};
use std::ops::ControlFlow;
use std::path::Path;

/// Gives a case's result and its recorded calls to a function.
struct Traced<F>(F);

impl<F: FnMut(&CaseResult, &Path) -> Result<(), Fatal>> Sink for Traced<F> {
    fn ended(&mut self, Ended { result, trace, .. }: Ended) -> Result<ControlFlow<()>, Fatal> {
        trace.map_or(Ok(()), |trace| self.0(&result, trace)).map(ControlFlow::Continue)
    }

    fn needs_retry(&self, _: &Entry, _: &CaseResult) -> bool {
        false
    }
}

/// Such as `seed1_3_beb2`. With the hash, a finding on another driver does not replace this one.
fn stem(name: &str, contents: &str) -> String {
    let seed_and_number = Vec::from_iter(Route::ordinary(name).split("::").skip(1).take(2));
    format!("{}_{:04x}", seed_and_number.join("_"), crate::stable_hash(contents) as u16)
}

/// How many calls a case has made up to one of its failures.
fn count_calls(trace: &Path, failure: usize) -> Result<usize, Fatal> {
    let steps = trace::parse(&std::fs::read(trace).map_err(|error| Fatal::file(trace, error))?);
    let leading = steps.iter().take_while(|step| step.action != Action::Failed(failure));
    Ok(leading.filter(|step| matches!(step.action, Action::Call(_))).count())
}

impl Campaign<'_> {
    /// Runs a specimen alone, and saves it if it fails with the signature's symptom.
    pub(super) fn confirm_and_save(
        &self,
        supervisor: &mut Supervisor,
        name: &str,
        specimen: &Specimen,
        signature: &Signature,
    ) -> Result<Option<String>, Fatal> {
        let Specimen::Kernel(plan) = specimen else { return self.save_sequence(name, specimen, signature) };
        let result = self.try_all(supervisor, Route::split(name).0, std::slice::from_ref(specimen))?.remove(0);
        let alike = result.filter(|result| signature.symptom.shows_in(result));
        alike.map(|result| self.save_kernel(name, plan, signature, &result)).transpose()
    }

    fn folder(&self) -> Result<&Path, Fatal> {
        let folder = self.options.generation.findings_folder();
        std::fs::create_dir_all(folder).map(|()| folder).map_err(|error| Fatal::file(folder, error))
    }

    fn save_kernel(
        &self,
        name: &str,
        plan: &Plan,
        signature: &Signature,
        result: &CaseResult,
    ) -> Result<String, Fatal> {
        let Identity { device, driver, .. } = &self.identity;
        let extra = self.options.build_options.join(" ");
        let mut remarks = vec![
            format!("Shrunk from {name}: {signature}."),
            format!("On {device} ({driver}):"),
            wording::message(result, Generator::Kernels.leading_failure(result)),
        ];
        remarks.extend((!extra.is_empty()).then(|| format!("Run it with --build-options \"{extra}\".")));
        remarks.extend(Route::split(name).0.map(|route| format!("Run it with --via {route}.")));
        let lanes = result.failures.iter().find_map(Failure::picture).map_or(&[][..], |picture| &picture.lanes);
        let text = generate::kernel_file(plan, &remarks, device, lanes);

        let path = self.folder()?.join(stem(name, &text) + ".cl");
        std::fs::write(&path, text).map_err(|error| Fatal::file(&path, error))?;
        let similar = generate::similar_bugs(self.files, signature.symptom.kind, &Usage::of(plan).features);
        let likeness =
            if similar.is_empty() { String::new() } else { format!("; it looks like {}", similar.join(" or ")) };
        Ok(format!("{} ({} lines, from {name}){likeness}", path.display(), Printer::new(plan).source().lines().count()))
    }

    /// The campaign's workers record no calls, so this has a new one, which is also what the C program will have.
    fn save_sequence(&self, name: &str, specimen: &Specimen, signature: &Signature) -> Result<Option<String>, Fatal> {
        let (Identity { device, driver, .. }, entries) = (&self.identity, [specimen.entry()]);
        let environment = Environment::prepare(Wishes { records_traces: true, ..self.options.wishes() })?;
        let mut reproducers =
            Reproducers::new(self.options, Some(self.options.generation.findings_folder()), &environment);
        let mut line = None;
        let save = |result: &CaseResult, trace: &Path| {
            if !signature.symptom.shows_in(result) {
                return Ok(());
            }
            let failure = Generator::Sequences.leading_failure(result);
            let mut record = Record::of(&stem(name, &format!("{driver} {:?}", entries[0].origin)), result, failure);
            record.message = format!("Shrunk from {name}: {signature}.\nOn {device} ({driver}):\n{}", record.message);
            line = Some(match reproducers.write_into(self.folder()?, device, (record, failure), result, trace)? {
                Some(path) => format!("{} ({} calls, from {name})", path.display(), count_calls(trace, failure)?),
                None => format!("{name} (no program: the recorded calls do not show this failure)"),
            });
            Ok(())
        };
        let pass = Pass { repeat: 1, stops_if_broken: false, ..self.pass };
        let mut supervisor = Supervisor::new(self.options.limits(), &environment)?;
        supervisor.connect(&entries, pass)?;
        let _ = supervisor.run(&entries, pass, &mut Traced(save))?;
        supervisor.shut_down()?;
        reproducers.shorten(pass)?;
        Ok(line)
    }
}
