//! The names and the types in an image format.

use crate::model::Type;
use crate::model::trace::HostData;
use crate::{Constant, constant};
use opencl_sys::*;

const ORDERS: &[Constant<u32>] = &constant!(
    CL_R,
    CL_A,
    CL_RG,
    CL_RA,
    CL_RGB,
    CL_RGBA,
    CL_BGRA,
    CL_ARGB,
    CL_INTENSITY,
    CL_LUMINANCE,
    CL_Rx,
    CL_RGx,
    CL_RGBx,
    CL_DEPTH,
    CL_sRGB,
    CL_sRGBx,
    CL_sRGBA,
    CL_sBGRA,
    CL_ABGR
);

/// Each channel type, with the type in memory and that of a fill's colour.
const CHANNEL_TYPES: [(Constant<u32>, Type, Type); 15] = [
    (constant!(CL_SNORM_INT8), Type::Char, Type::Float),
    (constant!(CL_SNORM_INT16), Type::Short, Type::Float),
    (constant!(CL_UNORM_INT8), Type::Uchar, Type::Float),
    (constant!(CL_UNORM_INT16), Type::Ushort, Type::Float),
    (constant!(CL_UNORM_SHORT_565), Type::Ushort, Type::Float),
    (constant!(CL_UNORM_SHORT_555), Type::Ushort, Type::Float),
    (constant!(CL_UNORM_INT_101010), Type::Uint, Type::Float),
    (constant!(CL_SIGNED_INT8), Type::Char, Type::Int),
    (constant!(CL_SIGNED_INT16), Type::Short, Type::Int),
    (constant!(CL_SIGNED_INT32), Type::Int, Type::Int),
    (constant!(CL_UNSIGNED_INT8), Type::Uchar, Type::Uint),
    (constant!(CL_UNSIGNED_INT16), Type::Ushort, Type::Uint),
    (constant!(CL_UNSIGNED_INT32), Type::Uint, Type::Uint),
    (constant!(CL_HALF_FLOAT), Type::Half, Type::Float),
    (constant!(CL_FLOAT), Type::Float, Type::Float),
];

pub struct Format {
    pub order: &'static str,
    pub channel_type: &'static str,
    pub stored: Type,
    pub colour: Type,
}

impl Format {
    /// None unless the data is a `cl_image_format` of known constants.
    pub fn of(data: &HostData) -> Option<Self> {
        let [order, channel_type] = bytemuck::try_pod_read_unaligned::<[u32; 2]>(&data.bytes).ok()?;
        let order = ORDERS.iter().find(|known| known.0 == order)?.1;
        let &(name, stored, colour) = CHANNEL_TYPES.iter().find(|(known, ..)| known.0 == channel_type)?;
        Some(Self { order, channel_type: name.1, stored, colour })
    }
}
