//! Requirements, as data.

use super::Type;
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
    /// The driver's own compiler of OpenCL C, for a test of its preprocessor, its options or its diagnostics.
    FrontEnd,
    /// At least one of these.
    AnyOf(&'static [Need]),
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
            Self::FrontEnd => f.write_str("a compiler"),
            Self::AnyOf(needs) => f.write_str(&needs.iter().map(Self::to_string).collect::<Vec<_>>().join(" or ")),
        }
    }
}
