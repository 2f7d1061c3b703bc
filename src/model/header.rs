//! What a run was: the driver's build, its configuration, the options and the selection.

use super::{Benchmarking, Capabilities, SpirvOptions};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const DEFAULT_SEED: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// `CL_DEVICE_NAME`.
    pub device: String,
    /// The platform's name and `CL_DRIVER_VERSION`.
    pub driver: String,
    /// `CL_DEVICE_VERSION`.
    pub opencl: String,
    pub seed: u64,
    /// `[K, N]` of `--shard K/N`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<[u32; 2]>,
    /// Absent in the files of releases before 0.5.0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    /// The suite's package and version.
    pub suite: String,
    /// In seconds since 1970.
    pub started: u64,
    /// `CL_PLATFORM_NAME`.
    pub platform: String,
    pub options: RunOptions,
    pub selection: Selection,
    /// Those that configure drivers, loaders and layers.
    pub variables: BTreeMap<String, String>,
    /// A hash of each library that came with the driver's first context, by path.
    pub driver_files: BTreeMap<String, String>,
    /// The same for those that it loaded later. Which these are depends on the cases.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub later_driver_files: BTreeMap<String, String>,
    /// Absent if the driver never loaded.
    pub capabilities: Option<Capabilities>,
    /// Those of the driver of `--against`, if it is of the same platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capabilities_against: Option<Capabilities>,
    /// Present in a run of benchmarks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bench: Option<Benchmarking>,
}

/// The options that can change a result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunOptions {
    pub thorough: bool,
    pub build_options: String,
    pub isolate: Isolation,
    /// What `--share-programs` came to on this driver.
    pub share_programs: bool,
    pub repeat: u16,
    /// In seconds.
    pub timeout: f64,
    /// The library that `--driver` led to.
    pub driver: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    pub device: Option<String>,
    pub wrapper: Option<String>,
    pub spirv: SpirvOptions,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// Cases share processes, programs and kernels
    #[default]
    Batch,
    /// Each case has its own programs
    Program,
    /// Each case has its own process
    Process,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    /// The arguments that chose the cases, for people to read.
    pub arguments: Vec<String>,
    /// A hash of the names that they chose, before sharding.
    pub names: String,
    /// A hash of the suite's tests and kernels, and of the kernel files that were given.
    pub sources: String,
    /// They choose at least the default run's cases.
    pub is_whole: bool,
}

/// What decides the values and shapes that a case tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Inputs {
    pub thorough: bool,
    pub seed: u64,
}

impl Default for Inputs {
    fn default() -> Self {
        Self { thorough: false, seed: DEFAULT_SEED }
    }
}

impl Header {
    pub fn inputs(&self) -> Inputs {
        let thorough = self.conditions.as_ref().is_some_and(|conditions| conditions.options.thorough);
        Inputs { thorough, seed: self.seed }
    }

    /// Files from before 0.5.0 have it only in front of the driver's version.
    pub fn platform(&self) -> &str {
        match &self.conditions {
            Some(conditions) => &conditions.platform,
            None => self.driver.rsplit_once(' ').map_or(&self.driver, |(platform, _)| platform),
        }
    }

    pub fn capabilities(&self) -> Option<&Capabilities> {
        self.conditions.as_ref()?.capabilities.as_ref()
    }
}
