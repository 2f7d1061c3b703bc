//! A run of the selected cases, from loading the driver to releasing it.

use super::against::OtherDriver;
use super::campaign::Campaign;
use super::options::Options;
use super::order::{self, LastFailures};
use super::results::Results;
use crate::exit::Fatal;
use crate::model::{CaseResult, Conditions, Header, RunOptions, Selection};
use crate::report::{KnownCases, Reporter};
use crate::runner::{
    Catalog, Entry, Environment, Identity, InProcess, Pass, Runner, Suite, Supervisor, Wishes, scratch, try_out,
};
use std::ops::ControlFlow;

pub struct TestRun<'a> {
    pub suite: &'a Suite,
    pub options: &'a Options,
    pub catalog: &'a Catalog,
    pub selected: Vec<Entry>,
    pub selection: Selection,
}

impl<'a> TestRun<'a> {
    /// Breaks if the run was stopped early.
    pub fn carry_out(self, reporter: &mut Reporter) -> Result<(ControlFlow<()>, Option<Campaign<'a>>), Fatal> {
        let options = self.options;
        reporter.clear_outputs()?;
        // An empty shard still writes its results, or merging would find it missing.
        if self.selected.is_empty() && options.shard.is_none() {
            return Err(Fatal::nothing_tested("no case is selected"));
        }
        options.generation.check_findings_folder()?;
        if let Some(folder) = &options.repro {
            let file = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
            file.map_err(|error| Fatal::file(folder, error))?;
        }
        if options.generation.budget().is_some() {
            reporter.leave_open();
        }
        let environment = Environment::prepare(options.wishes())?;
        if options.in_process {
            let (mut runner, identity) = InProcess::open(self.suite, &environment)?;
            let pass = self.start(&mut runner, &identity, None, &environment, reporter)?;
            let flow = Results::new(&self, pass, &environment, reporter).run(&mut runner, self.selected)?;
            return Ok((flow, None));
        }
        let mut supervisor = Supervisor::new(options.limits(), &environment)?;
        let identity = supervisor.connect(&self.selected, options.pass(&Identity::default()))?;
        let of_other = |driver| Wishes { driver: Some(driver), records_traces: false, ..options.wishes() };
        let other_environment = options.against.as_deref().map(of_other).map(Environment::prepare).transpose()?;
        let other = other_environment.as_ref().map(|it| OtherDriver::connect(options, it)).transpose()?;
        let pass = self.start(&mut supervisor, &identity, other.as_ref(), &environment, reporter)?;
        let mut results = Results::new(&self, pass, &environment, reporter);
        results.other_driver = other;
        let mut campaign =
            options.generation.is_campaign().then(|| Campaign::new(options, &self.catalog.files, pass, identity));
        let flow = match &mut campaign {
            Some(campaign) => campaign.run(&mut supervisor, self.selected, &mut results)?,
            None => match LastFailures::of(self.suite, results.reporter.header(), self.selected.len()) {
                Some(last) => {
                    let quick_list = (!options.quick).then_some(self.suite.quick);
                    let arranged = order::arrange(self.selected, quick_list, &last, results.reporter)?;
                    results.run(&mut supervisor, arranged).inspect(|_| last.write(results.reporter))?
                }
                None => results.run(&mut supervisor, self.selected)?,
            },
        };
        supervisor.shut_down()?.iter().try_for_each(|(name, result)| results.driver_failed(name, result))?;
        if options.timing {
            eprint!("{}", supervisor.usage());
        }
        Ok((if supervisor.is_interrupted() { ControlFlow::Break(()) } else { flow }, campaign))
    }

    /// Starts the reports, and tells how the cases are to be run on this device.
    fn start(
        &self,
        runner: &mut dyn Runner,
        identity: &Identity,
        other: Option<&OtherDriver>,
        environment: &Environment,
        reporter: &mut Reporter,
    ) -> Result<Pass, Fatal> {
        let pass = self.options.pass(identity);
        // Only some drivers load code from there, so the others may go on.
        if environment.scratch.forbids_execution() {
            let probed = try_out(runner, &[Entry::probe()], pass)?;
            if probed.iter().flatten().any(CaseResult::has_failed) {
                return Err(scratch::unusable("it is mounted noexec, and the driver cannot run a kernel"));
            }
        }
        let selected: Vec<_> = self.selected.iter().map(|entry| (entry.name.as_str(), entry.piglit_name())).collect();
        let known = KnownCases { could_have: &|name| self.catalog.could_have(name), names: &|| self.catalog.names() };
        reporter.start(
            self.header(identity, other, environment, pass),
            identity.libraries.clone(),
            &selected,
            &known,
        )?;
        Ok(pass)
    }

    /// All but the driver's files, which the reporter adds if it has a use for them.
    pub fn header(
        &self,
        identity: &Identity,
        other: Option<&OtherDriver>,
        environment: &Environment,
        pass: Pass,
    ) -> Header {
        let given = self.options;
        let options = RunOptions {
            thorough: given.thorough,
            build_options: environment.setup.build_options.clone(),
            isolate: given.isolate,
            share_programs: pass.shares_programs,
            repeat: given.repeat,
            timeout: given.timeout.as_secs_f64(),
            driver: match &environment.setup.libraries[..] {
                [library] => Some(library.clone()),
                _ => given.driver.as_ref().map(|folder| folder.display().to_string()),
            },
            against: given.against.as_ref().map(|path| path.display().to_string()),
            device: given.device.clone(),
            wrapper: given.wrapper.clone(),
            spirv: given.routes.spirv(),
        };
        let Identity { device, driver, opencl, platform, capabilities, .. } = identity.clone();
        // Another vendor's driver has not lost what it never had.
        let same_platform = other.map(|other| &other.identity).filter(|other| other.platform == platform);
        let conditions = Conditions {
            capabilities_against: same_platform.and_then(|other| other.capabilities.clone()),
            suite: self.suite.name.to_owned(),
            started: std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            platform,
            options,
            selection: self.selection.clone(),
            variables: environment.variables.clone(),
            capabilities,
            ..Conditions::default()
        };
        Header { device, driver, opencl, seed: given.seed, shard: given.shard, conditions: Some(conditions) }
    }
}
