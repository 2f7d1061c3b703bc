//! What generated kernels can contain, and how much of it a device supports.

use crate::{Device, Need, Type};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// Something that can be left out of generated kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
pub enum Feature {
    Branches,
    Loops,
    Switches,
    Returns,
    Calls,
    Barriers,
    SubGroups,
    DivergentSubGroups,
    Collectives,
    Structs,
    Packed,
    StructArguments,
    Atomics,
    Builtins,
    Dimensions,
    Offsets,
    NonUniform,
    Unoptimised,
}

impl Feature {
    /// Those that OpenCL C 1.2 lacks.
    pub const OPTIONAL: [Self; 3] = [Self::SubGroups, Self::Collectives, Self::NonUniform];

    /// As `--without` takes it.
    pub fn word(self) -> String {
        self.to_possible_value().expect("no feature is hidden").get_name().to_owned()
    }
}

/// All that the generator needs to know about a device.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DeviceCaps {
    /// Ascending.
    pub languages: Vec<[u32; 2]>,
    pub lacks: Vec<Feature>,
    pub has_long: bool,
    pub max_group_size: usize,
    pub max_axes: [usize; 3],
}

impl DeviceCaps {
    pub fn of(device: &Device) -> Self {
        let needs = [
            (Feature::SubGroups, Need::SubGroups),
            (Feature::Collectives, Need::Feature("__opencl_c_work_group_collective_functions")),
            (Feature::NonUniform, Need::NonUniformGroups),
            (Feature::Atomics, Need::Language(1, 1)),
            (Feature::Offsets, Need::Language(1, 1)),
        ];
        Self {
            languages: device.languages.iter().map(|version| [version.0, version.1]).collect(),
            lacks: needs.into_iter().filter(|&(_, need)| !device.supports(need)).map(|(feature, _)| feature).collect(),
            has_long: device.supports(Need::Type(Type::Ulong)),
            max_group_size: device.max_work_group_size,
            max_axes: device.max_work_item_sizes,
        }
    }
}
