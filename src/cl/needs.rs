//! Whether a device meets a requirement.

use super::Device;
use crate::model::{Need, Type, Version};
use opencl_sys::{CL_DEVICE_IMAGE_SUPPORT, CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT};

impl Device {
    /// Whether the device claims to have `need`.
    pub fn supports(&self, need: Need) -> bool {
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
                self.supports(Need::Images)
                    && !(is_early_embedded && self.info::<usize>(CL_DEVICE_IMAGE3D_MAX_WIDTH).ok() == Some(0))
            }
            Need::ImageArrayWrites => !is_early_embedded || self.has("cles_khr_2d_image_array_writes"),
            Need::FloatFiltering => !is_early_embedded,
            Need::FrontEnd => self.has_compiler,
            Need::AnyOf(needs) => needs.iter().any(|&need| self.supports(need)),
        }
    }

    /// The extensions by which the device meets `need`.
    pub(crate) fn extensions_for(&self, need: Need) -> Vec<&'static str> {
        let mut names = match need {
            Need::Extension(name) => vec![name],
            Need::Type(Type::Half) => vec!["cl_khr_fp16"],
            Need::Type(Type::Double) => vec!["cl_khr_fp64"],
            Need::Type(Type::Long | Type::Ulong) => vec!["cles_khr_int64"],
            Need::SubGroups => vec!["cl_khr_subgroups", "cl_intel_subgroups"],
            Need::ImageArrayWrites => vec!["cles_khr_2d_image_array_writes"],
            Need::AnyOf(needs) => needs.iter().flat_map(|&need| self.extensions_for(need)).collect(),
            _ => Vec::new(),
        };
        names.retain(|name| self.has(name));
        names
    }
}
