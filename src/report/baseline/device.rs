//! What a baseline says of the device that it was recorded on.

use super::line::MARK;
use crate::model::{Capabilities, Header};
use crate::report::driver_files;
use crate::report::expected::fields;
use crate::report::terminal::one_line;
use std::collections::BTreeMap;

/// A hash of all the driver's files.
const BUILD: &str = "build";
const CAPABILITIES: &str = "capabilities";
pub const KEYS: [&str; 5] = ["device", "driver", "opencl", BUILD, CAPABILITIES];
const LINE_WIDTH: usize = 120;

#[derive(Clone, Default, PartialEq)]
pub struct RecordedDevice {
    /// By their keys.
    names: BTreeMap<&'static str, String>,
    /// Absent in a baseline from before 0.5.0.
    pub capabilities: Option<Capabilities>,
}

impl RecordedDevice {
    /// None unless the run knows its device's capabilities.
    pub fn of(header: &Header) -> Option<Self> {
        let conditions = header.conditions.as_ref()?;
        let values = [&header.device, &header.driver, &header.opencl, &driver_files::digest(conditions)];
        let as_read = |value: &String| fields(&one_line(value)).collect::<Vec<_>>().join(", ");
        let names = KEYS.into_iter().zip(values.map(as_read)).filter(|(_, value)| !value.is_empty()).collect();
        // A driver may list anything as an extension.
        let mut capabilities = conditions.capabilities.clone()?;
        capabilities.0.retain(|name, _| name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:-".contains(c)));
        Some(Self { names, capabilities: Some(capabilities) })
    }

    pub fn read(&mut self, key: &'static str, value: &str) -> Result<(), String> {
        if key != CAPABILITIES {
            self.names.insert(key, value.to_owned());
            return Ok(());
        }
        let capabilities = self.capabilities.get_or_insert_default();
        for word in value.split([' ', ',']).filter(|word| !word.is_empty()) {
            let (name, amount) = word.split_once('=').unwrap_or((word, "1"));
            let amount =
                amount.parse().map_err(|_| format!("expected a capability or `name=number`, found {word:?}"))?;
            capabilities.0.insert(name.to_owned(), amount);
        }
        Ok(())
    }

    pub fn names_a_build(&self) -> bool {
        self.names.contains_key(BUILD)
    }

    /// A phrase for each way in which `now` is another device or build.
    pub fn differences(&self, now: &Self) -> Vec<String> {
        let changed = self.names.iter().filter(|&(key, then)| now.names.get(key).is_some_and(|value| value != then));
        let phrase = |(&key, then): (&&str, &String)| match key {
            BUILD => "another build of the driver".to_owned(),
            _ => format!("another {}, {then}", if key == "opencl" { "OpenCL version" } else { key }),
        };
        changed.map(phrase).collect()
    }

    pub fn lines(&self) -> Vec<String> {
        let named = |key: &str| Some(format!("{MARK} {key}: {}", self.names.get(key)?));
        let mut lines: Vec<String> = KEYS.into_iter().filter_map(named).collect();
        let names = lines.len();
        for (name, &amount) in self.capabilities.iter().flat_map(|capabilities| &capabilities.0) {
            let word = if amount == 1 { format!(" {name}") } else { format!(" {name}={amount}") };
            match lines[names..].last_mut().filter(|line| line.len() + word.len() <= LINE_WIDTH) {
                Some(line) => *line += &word,
                None => lines.push(format!("{MARK} {CAPABILITIES}:{word}")),
            }
        }
        lines
    }
}
