//! What generated kernels can contain, and how much of it a device supports.

use super::plan::FloatRules;
use crate::{Device, Need, Type};
use clap::ValueEnum;
use opencl_sys::{CL_DEVICE_DOUBLE_FP_CONFIG, CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_SINGLE_FP_CONFIG};
use opencl_sys::{CL_FP_DENORM, CL_FP_INF_NAN, CL_FP_ROUND_TO_NEAREST};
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
    Integers,
    Floats,
    Halves,
    Doubles,
    Rounding,
    NonFinite,
    Denormals,
    Vectors,
    Conversions,
    Pointers,
    GenericPointers,
    Arrays,
    ArrayLoops,
    Gotos,
    Ballots,
    Shuffles,
    RelativeShuffles,
    Votes,
    NonUniformArithmetic,
    DivergentLanes,
}

impl Feature {
    /// Those that OpenCL C 1.2 lacks.
    pub const OPTIONAL: [Self; 4] = [Self::SubGroups, Self::Collectives, Self::NonUniform, Self::GenericPointers];

    /// The extension that a device must list for it.
    pub fn extension(self) -> Option<&'static str> {
        Some(match self {
            Self::Halves => "cl_khr_fp16",
            Self::Doubles => "cl_khr_fp64",
            Self::Ballots => "cl_khr_subgroup_ballot",
            Self::Shuffles => "cl_khr_subgroup_shuffle",
            Self::RelativeShuffles => "cl_khr_subgroup_shuffle_relative",
            Self::Votes => "cl_khr_subgroup_non_uniform_vote",
            Self::NonUniformArithmetic => "cl_khr_subgroup_non_uniform_arithmetic",
            _ => return None,
        })
    }

    /// That of a type other than `uint`.
    pub fn of_type(element: Type) -> Self {
        match element {
            Type::Half => Self::Halves,
            Type::Float => Self::Floats,
            Type::Double => Self::Doubles,
            _ => Self::Integers,
        }
    }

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
    /// For each of [`Type::FLOATS`].
    pub float_rules: [FloatRules; 3],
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
            (Feature::Integers, Need::Language(1, 1)),
            (Feature::Doubles, Need::Type(Type::Ulong)),
            (Feature::GenericPointers, Need::Feature("__opencl_c_generic_address_space")),
        ];
        let extension = |&feature: &Feature| Some((feature, Need::Extension(feature.extension()?)));
        let needs = needs.into_iter().chain(Feature::value_variants().iter().filter_map(extension));
        let float_rules = |query| {
            let has = |bit| device.info::<u64>(query).is_ok_and(|config| config & bit != 0);
            FloatRules {
                rounding: has(CL_FP_ROUND_TO_NEAREST),
                non_finite: has(CL_FP_INF_NAN),
                denormals: has(CL_FP_DENORM),
            }
        };
        Self {
            languages: device.languages.iter().map(|version| [version.0, version.1]).collect(),
            lacks: needs.filter(|&(_, need)| !device.supports(need)).map(|(feature, _)| feature).collect(),
            has_long: device.supports(Need::Type(Type::Ulong)),
            float_rules: [CL_DEVICE_HALF_FP_CONFIG, CL_DEVICE_SINGLE_FP_CONFIG, CL_DEVICE_DOUBLE_FP_CONFIG]
                .map(float_rules),
            max_group_size: device.max_work_group_size,
            max_axes: device.max_work_item_sizes,
        }
    }
}

#[cfg(test)]
impl DeviceCaps {
    /// A device that has everything.
    pub fn generous() -> Self {
        Self {
            languages: vec![[1, 0], [1, 1], [1, 2], [3, 0]],
            lacks: Vec::new(),
            has_long: true,
            float_rules: [FloatRules { rounding: true, non_finite: true, denormals: true }; 3],
            max_group_size: 4096,
            max_axes: [4096; 3],
        }
    }
}
