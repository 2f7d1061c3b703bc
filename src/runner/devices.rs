//! `--list-devices`.

use super::environment::Environment;
use super::process::{Process, TICK, death_of, wait_readable};
use super::protocol::{Event, Order};
use crate::exit::Fatal;
use crate::model::{CaseResult, Cause, Note};
use crate::report::{one_line, wording};
use crate::{Device, Need};
use std::fmt::Write;
use std::time::{Duration, Instant};

/// Asks a worker for its [`table`].
pub fn list(environment: &Environment, limit: Duration) -> Result<String, Fatal> {
    let (mut process, began) = (Process::spawn(environment)?, Instant::now());
    process.send(&Order::ListDevices(environment.setup.clone()));
    while !process.gone && began.elapsed() < limit {
        wait_readable(process.descriptors(), TICK);
        if process.has_output() {
            process.collect_output();
        }
        match process.events().pop() {
            Some(Event::Devices(table)) => return Ok(table),
            Some(Event::Unavailable(reason)) => return Err(Fatal::nothing_tested(reason)),
            _ => {}
        }
    }
    let cause =
        if process.gone { Cause::Crash(death_of(process.end(Duration::from_secs(1)))) } else { Cause::Hang(limit) };
    let message = wording::message(&CaseResult::from(cause).noting(Note::WhileLoading), 0);
    Err(Fatal::nothing_tested(format!("{message}\n{}", process.take_output())))
}

pub fn table(devices: &[Device]) -> String {
    let mut text = String::new();
    for (index, device) in devices.iter().enumerate() {
        let yes_no = |need| if device.offers(need) { "yes" } else { "no" }.to_owned();
        let [x, y, z] = device.max_work_item_sizes;
        let rows = [
            ("driver", format!("{} {}", device.platform_name, device.driver_version)),
            ("version", device.version_text.clone()),
            ("OpenCL C", device.languages.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")),
            ("work-groups", format!("up to {} items, {x}x{y}x{z}", device.max_work_group_size)),
            ("non-uniform", yes_no(Need::NonUniformGroups)),
            ("sub-groups", yes_no(Need::SubGroups)),
            ("images", yes_no(Need::Images)),
            ("offers", device.capabilities.iter().cloned().collect::<Vec<_>>().join(" ")),
        ];
        let _ = writeln!(text, "{index}: {}", one_line(&device.name));
        for (name, value) in rows {
            let _ = writeln!(text, "   {name:<12} {}", one_line(&value));
        }
    }
    text
}
