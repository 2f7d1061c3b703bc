//! Requirements, as data.

use super::Type;
use crate::{Device, Version};
use opencl_sys::{CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_MAX_NUM_SUB_GROUPS, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT};
use std::fmt;

/// Something that a device may lack. A case that needs it is then skipped, with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// This OpenCL version or a later one.
    OpenCl(u32, u32),
    /// This OpenCL C version, or a later one.
    Language(u32, u32),
    /// An extension, by name.
    Extension(&'static str),
    /// An `__opencl_c_*` feature that OpenCL C 2.0 has without naming it, and 3.x may list.
    Feature(&'static str),
    /// Arithmetic in this type.
    Type(Type),
    /// The base sub-group functions, from core or from either extension.
    SubGroups,
    /// Global sizes that the local size does not divide.
    NonUniformGroups,
    /// Images and samplers.
    Images,
    /// At least one of these.
    AnyOf(&'static [Need]),
}

impl Device {
    /// Whether the device claims to have `need`.
    pub fn offers(&self, need: Need) -> bool {
        // A query that fails must not turn into a skip: the case runs, and fails if it has to.
        let claims = |name| self.info::<u32>(name).ok() != Some(0);
        let is_2x = self.version.0 == 2 && self.language() >= Version(2, 0);
        let is_3x = self.version.0 >= 3;
        match need {
            Need::OpenCl(major, minor) => self.version >= Version(major, minor),
            Need::Language(major, minor) => self.language() >= Version(major, minor),
            Need::Extension(name) => self.has(name),
            Need::Feature(name) => is_2x || self.has(name),
            Need::Type(Type::Half) => self.has("cl_khr_fp16"),
            Need::Type(Type::Double) => self.has("cl_khr_fp64") || self.has("__opencl_c_fp64"),
            Need::Type(Type::Long | Type::Ulong) => {
                !self.embedded || self.has("cles_khr_int64") || self.has("__opencl_c_int64")
            }
            Need::Type(_) => true,
            Need::SubGroups => {
                self.has("cl_khr_subgroups")
                    || self.has("cl_intel_subgroups")
                    || is_3x && self.has("__opencl_c_subgroups") && claims(CL_DEVICE_MAX_NUM_SUB_GROUPS)
            }
            Need::NonUniformGroups => is_2x || is_3x && claims(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
            Need::Images => claims(CL_DEVICE_IMAGE_SUPPORT),
            Need::AnyOf(needs) => needs.iter().any(|&need| self.offers(need)),
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OpenCl(major, minor) => write!(f, "OpenCL {major}.{minor}"),
            Self::Language(major, minor) => write!(f, "OpenCL C {major}.{minor}"),
            Self::Extension(name) | Self::Feature(name) => f.write_str(name),
            Self::Type(Type::Half) => f.write_str("cl_khr_fp16"),
            Self::Type(Type::Double) => f.write_str("cl_khr_fp64"),
            Self::Type(_) => f.write_str("64-bit integers"),
            Self::SubGroups => f.write_str("sub-groups"),
            Self::NonUniformGroups => f.write_str("non-uniform work-groups"),
            Self::Images => f.write_str("images"),
            Self::AnyOf(needs) => f.write_str(&needs.iter().map(Self::to_string).collect::<Vec<_>>().join(" or ")),
        }
    }
}
