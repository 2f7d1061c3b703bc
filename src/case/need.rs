//! Requirements, as data.

use super::Type;
use crate::{Device, Version};
use opencl_sys::{CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT};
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
    /// 3D images, which the embedded profile may lack before OpenCL 2.0.
    Images3d,
    /// Kernels that write to 2D image arrays, which the embedded profile may lack before OpenCL 2.0.
    ImageArrayWrites,
    /// Linear filtering of half and float images, which the embedded profile lacks before OpenCL 2.0.
    FloatFiltering,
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
        let is_early_embedded = self.embedded && self.version < Version(2, 0);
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
                ["cl_khr_subgroups", "cl_intel_subgroups", "__opencl_c_subgroups"].iter().any(|name| self.has(name))
            }
            Need::NonUniformGroups => is_2x || is_3x && claims(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT),
            Need::Images => claims(CL_DEVICE_IMAGE_SUPPORT),
            Need::Images3d => {
                self.offers(Need::Images)
                    && !(is_early_embedded && self.info::<usize>(CL_DEVICE_IMAGE3D_MAX_WIDTH).ok() == Some(0))
            }
            Need::ImageArrayWrites => !is_early_embedded || self.has("cles_khr_2d_image_array_writes"),
            Need::FloatFiltering => !is_early_embedded,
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
            Self::Images3d => f.write_str("3D images"),
            Self::ImageArrayWrites => f.write_str("cles_khr_2d_image_array_writes"),
            Self::FloatFiltering => f.write_str("linear filtering of floating-point images"),
            Self::AnyOf(needs) => f.write_str(&needs.iter().map(Self::to_string).collect::<Vec<_>>().join(" or ")),
        }
    }
}
