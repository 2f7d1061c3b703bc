//! `--list-devices`.

use crate::exit::Fatal;
use crate::report::{one_line, wording};
use crate::runner::Environment;
use crate::runner::devices::{self, Summary};
use std::fmt::Write;
use std::time::Duration;

pub fn list(environment: &Environment, limit: Duration) -> Result<String, Fatal> {
    match devices::ask(environment, limit)? {
        Ok(devices) => Ok(table(&devices)),
        Err(result) => Err(Fatal::nothing_tested(format!("{}\n{}", wording::message(&result, 0), result.output))),
    }
}

fn table(devices: &[Summary]) -> String {
    let mut text = String::new();
    for (index, device) in devices.iter().enumerate() {
        let yes_no = |has: bool| if has { "yes" } else { "no" }.to_owned();
        let [x, y, z] = device.max_work_item_sizes;
        let rows = [
            ("driver", device.driver.clone()),
            ("version", device.version.clone()),
            ("OpenCL C", device.languages.join(" ")),
            ("work-groups", format!("up to {} items, {x}x{y}x{z}", device.max_work_group_size)),
            ("non-uniform", yes_no(device.has_non_uniform_groups)),
            ("sub-groups", yes_no(device.has_sub_groups)),
            ("images", yes_no(device.has_images)),
            ("supports", device.capabilities.join(" ")),
        ];
        let _ = writeln!(text, "{index}: {}", one_line(&device.name));
        for (name, value) in rows {
            let _ = writeln!(text, "   {name:<12} {}", one_line(&value));
        }
    }
    text
}
