//! Running a failure again under the conditions that it had: its command line, and `--rerun-failed`.

use super::options::Options;
use super::sharing::Sharing;
use crate::exit::Fatal;
use crate::model::variables::{self, Role};
use crate::model::{DEFAULT_SEED, Isolation, Route};
use crate::report::EarlierRun;
use crate::runner::{DRIVER_VARIABLES, set_own_variable};
use clap::ArgMatches;
use clap::parser::ValueSource;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

/// A launcher script passes the command that the user typed in this variable.
const COMMAND_VARIABLE: &str = "CL_UTEST_COMMAND";
/// The options and variables that the launcher's command sets by itself, with spaces between them.
const SET_BY_COMMAND_VARIABLE: &str = "CL_UTEST_COMMAND_SETS";

pub fn quoted(word: &str) -> String {
    let plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_.+-/:=".contains(c));
    if plain { word.to_owned() } else { shlex::try_quote(word).unwrap_or_default().into_owned() }
}

/// A shell command that runs what `selectors` name as this run does.
pub fn command(options: &Options, variables: &BTreeMap<String, String>, selectors: &[String]) -> String {
    let implied = std::env::var(SET_BY_COMMAND_VARIABLE).unwrap_or_default();
    let is_needed = |name: &str| !implied.split(' ').any(|other| other == name);
    let needed = variables.iter().filter(|(name, _)| is_needed(name));
    let mut words: Vec<String> = needed.map(|(name, value)| format!("{name}={}", quoted(value))).collect();
    let typed = || quoted(&std::env::args_os().next().unwrap_or_default().to_string_lossy());
    words.push(std::env::var(COMMAND_VARIABLE).unwrap_or_else(|_| typed()));
    let values = [
        ("--driver", options.driver.as_ref().map(|path| path.display().to_string())),
        ("--device", options.device.clone()),
        ("--seed", (options.seed != DEFAULT_SEED).then(|| options.seed.to_string())),
        ("--build-options", (!options.build_options.is_empty()).then(|| options.build_options.join(" "))),
        ("--timeout", (options.timeout != Options::DEFAULT_TIMEOUT).then(|| options.timeout.as_secs_f64().to_string())),
        ("--repeat", (options.repeat > 1).then(|| options.repeat.to_string())),
        ("--share-programs", (options.share_programs == Sharing::Yes).then(|| "yes".into())),
        ("--wrapper", options.wrapper.clone()),
    ];
    let takes_spirv = selectors.iter().any(|name| Route::split(name).0 == Some(Route::Spirv));
    let tools = options.routes.commands().map(|(name, command)| (name, Some(command.to_owned())));
    let version = ("--spirv-version", options.routes.spirv_version.map(|version| version.to_string()));
    let of_spirv = tools.into_iter().chain([version]).filter(|_| takes_spirv);
    words.extend((takes_spirv && options.routes.spirv_optimise).then(|| "--spirv-optimise".to_owned()));
    for (name, value) in values.into_iter().chain(of_spirv).filter(|(name, _)| is_needed(name)) {
        words.extend(value.into_iter().flat_map(|value| [name.to_owned(), quoted(&value)]));
    }
    words.extend(options.thorough.then(|| "--thorough".to_owned()));
    words.extend(selectors.iter().map(|word| quoted(word)));
    words.join(" ")
}

/// Takes over each setting of an earlier run that this command does not give.
pub fn adopt(options: &mut Options, given: &ArgMatches, run: &EarlierRun) -> Result<(), Fatal> {
    let is_open = |option: &str| given.value_source(option) != Some(ValueSource::CommandLine);
    let earlier = &run.header;
    // A case meets its neighbours only in one worker.
    if !run.neighbours.is_empty() && !options.in_process {
        options.jobs.get_or_insert(NonZeroUsize::MIN);
    }
    if is_open("seed") {
        options.seed = earlier.seed;
    }
    let Some(conditions) = &earlier.conditions else { return Ok(()) };
    let before = &conditions.options;
    // A result file may come from anywhere, so no command in it is run.
    if let Some(wrapper) = before.wrapper.as_ref().filter(|wrapper| is_open("wrapper") && !wrapper.is_empty()) {
        let wrapper = quoted(&crate::report::one_line(wrapper));
        return Err(Fatal::usage(format!("that run had --wrapper {wrapper}; give it again, or --wrapper '' for none")));
    }
    options.thorough |= before.thorough && !options.quick;
    options.routes.spirv_optimise |= before.spirv.optimised;
    options.routes.spirv_version = options.routes.spirv_version.or(before.spirv.version);
    if is_open("build_options") {
        options.build_options = Vec::from_iter(Some(before.build_options.clone()).filter(|text| !text.is_empty()));
    }
    if is_open("isolate") {
        options.isolate = before.isolate;
    }
    if is_open("share_programs") && before.isolate == Isolation::Batch {
        options.share_programs = if before.share_programs { Sharing::Yes } else { Sharing::No };
    }
    if is_open("repeat") {
        options.repeat = before.repeat.max(1);
    }
    if let Some(timeout) =
        Duration::try_from_secs_f64(before.timeout).ok().filter(|it| is_open("timeout") && !it.is_zero())
    {
        options.timeout = timeout;
    }
    let names_driver = !is_open("driver")
        || DRIVER_VARIABLES.iter().any(|name| {
            std::env::var(name)
                .is_ok_and(|value| before.driver.is_none() && conditions.variables.get(*name) != Some(&value))
        });
    let mut roles = vec![Role::Configures];
    if !names_driver {
        options.driver = before.driver.as_ref().map(Into::into);
        roles.push(Role::Locates);
    }
    if is_open("device") {
        options.device.clone_from(&before.device);
    }
    for (name, value) in roles.into_iter().flat_map(|role| variables::with_role(&conditions.variables, role)) {
        if std::env::var_os(name).is_none() && !value.contains('\0') {
            eprintln!("note: {name}={}, as in that run", quoted(&crate::report::one_line(value)));
            set_own_variable(name.as_ref(), Some(value.as_ref()))?;
        }
    }
    Ok(())
}
