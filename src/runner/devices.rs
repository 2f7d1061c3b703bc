//! Asks a worker which devices there are.

use super::environment::Environment;
use super::process::{Process, TICK, wait_readable};
use super::protocol::{Event, Order};
use crate::exit::Fatal;
use crate::model::{CaseResult, Cause, Death, Note};
use crate::{Device, Need};
use serde::{Deserialize, Serialize};
use std::time::{Duration, Instant};

#[derive(Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    pub driver: String,
    pub version: String,
    pub languages: Vec<String>,
    pub max_work_group_size: usize,
    pub max_work_item_sizes: [usize; 3],
    pub has_non_uniform_groups: bool,
    pub has_sub_groups: bool,
    pub has_images: bool,
    /// The extensions and the OpenCL C features.
    pub capabilities: Vec<String>,
}

impl Summary {
    pub fn of(device: &Device) -> Self {
        Self {
            name: device.name.clone(),
            driver: format!("{} {}", device.platform_name, device.driver_version),
            version: device.version_text.clone(),
            languages: device.languages.iter().map(ToString::to_string).collect(),
            max_work_group_size: device.max_work_group_size,
            max_work_item_sizes: device.max_work_item_sizes,
            has_non_uniform_groups: device.supports(Need::NonUniformGroups),
            has_sub_groups: device.supports(Need::SubGroups),
            has_images: device.supports(Need::Images),
            capabilities: device.capabilities.iter().cloned().collect(),
        }
    }
}

/// The inner error is the crash or the hang of the worker.
pub fn ask(environment: &Environment, limit: Duration) -> Result<Result<Vec<Summary>, CaseResult>, Fatal> {
    let (mut process, began) = (Process::spawn(environment)?, Instant::now());
    process.send(&Order::ListDevices(environment.setup.clone()));
    while !process.gone && began.elapsed() < limit {
        wait_readable(process.descriptors(), TICK);
        if process.has_output() {
            process.collect_output();
        }
        match process.events().pop() {
            Some(Event::Devices(devices)) => return Ok(Ok(devices)),
            Some(Event::Unavailable(reason)) => return Err(Fatal::nothing_tested(process.output.explain(reason))),
            _ => {}
        }
    }
    let cause =
        if process.gone { Cause::Crash(Death::of(process.end(Duration::from_secs(1)))) } else { Cause::Hang(limit) };
    Ok(Err(CaseResult { output: process.output.take(), ..cause.into() }.noting(Note::WhileLoading)))
}
