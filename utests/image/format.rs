//! Channel orders, channel types, and which of their pairs a device supports.

use super::kind::{IMAGE_2D, KINDS, Kind};
use crate::support::tables::pairs;
use cl_utest::api::supported_image_formats;
use cl_utest::sys::*;
use cl_utest::{Data, Named, Need, Result, Stop, Test, Type};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    pub name: &'static str,
    pub code: u32,
    /// For each channel in memory, the component of a colour that it holds.
    pub components: &'static [usize],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Integer,
    Real,
    Normalized,
    /// Red, green and blue in one word, with this many bits each; red is highest.
    Packed([u32; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChannelType {
    pub name: &'static str,
    pub code: u32,
    pub stored: Type,
    pub encoding: Encoding,
}

const fn order(name: &'static str, code: u32, components: &'static [usize]) -> Order {
    Order { name, code, components }
}

pub const R: Order = order("r", CL_R, &[0]);
const RGB: Order = order("rgb", CL_RGB, &[0, 1, 2]);
pub const RGBA: Order = order("rgba", CL_RGBA, &[0, 1, 2, 3]);
const ORDERS: [Order; 16] = [
    R,
    order("a", CL_A, &[3]),
    order("rg", CL_RG, &[0, 1]),
    order("ra", CL_RA, &[0, 3]),
    RGB,
    order("rgbx", CL_RGBx, &[0, 1, 2]),
    RGBA,
    order("bgra", CL_BGRA, &[2, 1, 0, 3]),
    order("argb", CL_ARGB, &[3, 0, 1, 2]),
    order("abgr", CL_ABGR, &[3, 2, 1, 0]),
    order("intensity", CL_INTENSITY, &[0]),
    order("luminance", CL_LUMINANCE, &[0]),
    order("depth", CL_DEPTH, &[0]),
    order("srgb", CL_sRGB, &[0, 1, 2]),
    order("srgba", CL_sRGBA, &[0, 1, 2, 3]),
    order("sbgra", CL_sBGRA, &[2, 1, 0, 3]),
];

const fn channel(name: &'static str, code: u32, stored: Type, encoding: Encoding) -> ChannelType {
    ChannelType { name, code, stored, encoding }
}

pub const FLOAT: ChannelType = channel("float", CL_FLOAT, Type::Float, Encoding::Real);
pub const HALF: ChannelType = channel("half_float", CL_HALF_FLOAT, Type::Half, Encoding::Real);
pub const UNORM8: ChannelType = channel("unorm_int8", CL_UNORM_INT8, Type::Uchar, Encoding::Normalized);
pub const INT16: ChannelType = channel("signed_int16", CL_SIGNED_INT16, Type::Short, Encoding::Integer);
pub const UINT8: ChannelType = channel("unsigned_int8", CL_UNSIGNED_INT8, Type::Uchar, Encoding::Integer);
pub const UINT32: ChannelType = channel("unsigned_int32", CL_UNSIGNED_INT32, Type::Uint, Encoding::Integer);
/// Those that one builtin serves are neighbours, so that their cases share a kernel.
pub const CHANNEL_TYPES: [ChannelType; 15] = [
    FLOAT,
    HALF,
    UNORM8,
    channel("unorm_int16", CL_UNORM_INT16, Type::Ushort, Encoding::Normalized),
    channel("snorm_int8", CL_SNORM_INT8, Type::Char, Encoding::Normalized),
    channel("snorm_int16", CL_SNORM_INT16, Type::Short, Encoding::Normalized),
    channel("unorm_short_565", CL_UNORM_SHORT_565, Type::Ushort, Encoding::Packed([5, 6, 5])),
    channel("unorm_short_555", CL_UNORM_SHORT_555, Type::Ushort, Encoding::Packed([5, 5, 5])),
    channel("unorm_int_101010", CL_UNORM_INT_101010, Type::Uint, Encoding::Packed([10, 10, 10])),
    channel("signed_int8", CL_SIGNED_INT8, Type::Char, Encoding::Integer),
    INT16,
    channel("signed_int32", CL_SIGNED_INT32, Type::Int, Encoding::Integer),
    UINT8,
    channel("unsigned_int16", CL_UNSIGNED_INT16, Type::Ushort, Encoding::Integer),
    UINT32,
];

impl ChannelType {
    /// The type of the components that kernels read and write.
    pub fn value_type(self) -> Type {
        match self.encoding {
            Encoding::Integer if self.stored.is_signed() => Type::Int,
            Encoding::Integer => Type::Uint,
            _ => Type::Float,
        }
    }

    /// What follows `read_image` and `write_image`.
    pub fn suffix(self) -> &'static str {
        match self.value_type() {
            Type::Int => "i",
            Type::Uint => "ui",
            _ => "f",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format(pub Order, pub ChannelType);

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.0.name, self.1.name)
    }
}

impl Named for Format {
    fn name(&self) -> String {
        self.to_string()
    }
}

impl Format {
    /// Every pair that the specification allows.
    pub fn all() -> impl Iterator<Item = Self> {
        CHANNEL_TYPES.into_iter().flat_map(|channel| ORDERS.map(|order| Self(order, channel))).filter(Self::is_legal)
    }

    fn is_legal(&self) -> bool {
        let Self(order, channel) = *self;
        match (order.code, channel.encoding) {
            (code, encoding) if code == CL_RGB || code == CL_RGBx => matches!(encoding, Encoding::Packed(_)),
            (_, Encoding::Packed(_)) => false,
            (CL_BGRA | CL_ARGB | CL_ABGR, _) => channel.stored.size() == 1,
            (CL_INTENSITY | CL_LUMINANCE, encoding) => encoding != Encoding::Integer,
            (CL_DEPTH, _) => matches!(channel.code, CL_UNORM_INT16 | CL_FLOAT),
            _ => !self.is_srgb() || channel == UNORM8,
        }
    }

    pub fn is_srgb(self) -> bool {
        self.0.name.starts_with('s')
    }

    pub fn is_depth(self) -> bool {
        self.0.code == CL_DEPTH
    }

    /// The stored words in a texel.
    pub fn words(self) -> usize {
        if matches!(self.1.encoding, Encoding::Packed(_)) { 1 } else { self.0.components.len() }
    }

    pub fn texel_size(self) -> usize {
        self.words() * self.1.stored.size()
    }

    /// As a `cl_image_format`.
    pub fn codes(self) -> [u32; 2] {
        [self.0.code, self.1.code]
    }
}

/// The answer of `clGetSupportedImageFormats`.
pub fn listed_formats(t: &Test, kind: Kind, access: u64) -> Result<Data<[u32; 2]>> {
    supported_image_formats(t.context(), access, kind.code)
}

/// Whether every version of the specification makes this device list the format for this access.
pub fn is_required(t: &Test, kind: Kind, access: u64, format: Format) -> bool {
    let is_full = !t.device().embedded;
    let is_possible = match access {
        CL_MEM_READ_ONLY => true,
        CL_MEM_KERNEL_READ_AND_WRITE => is_full && format.0 == RGBA && format.1.encoding == Encoding::Integer,
        _ => kind.require_writes(t).is_ok(),
    };
    is_possible
        && match format.0.code {
            CL_RGBA => !format.1.name.starts_with("snorm"),
            order => order == CL_BGRA && format.1.code == CL_UNORM_INT8 && is_full,
        }
}

const DEPTH_IMAGES: &str = "cl_khr_depth_images";

/// Those of `wanted` that the device supports. If there are none that is a skip, or a failure if one is required.
pub fn supported(t: &Test, kind: Kind, access: u64, wanted: impl IntoIterator<Item = Format>) -> Result<Vec<Format>> {
    kind.require(t)?;
    let listed = cl_utest::untraced(|| listed_formats(t, kind, access).map(|formats| formats.to_vec()))?;
    let usable = |format: &Format| listed.contains(&format.codes()) && (kind.axes == 2 || !format.is_depth());
    let (formats, absent): (Vec<Format>, Vec<Format>) = wanted.into_iter().partition(usable);
    if formats.iter().any(|format| format.is_depth()) && t.device().has(DEPTH_IMAGES) {
        t.require(Need::Extension(DEPTH_IMAGES))?;
    }
    if !formats.is_empty() {
        return Ok(formats);
    }
    Err(match absent.into_iter().find(|&format| is_required(t, kind, access, format)) {
        Some(format) => Stop::fail(format!("the device has images, but does not list the required format {format}")),
        None => Stop::skip("needs an image format that the device does not list"),
    })
}

#[derive(Clone, Copy)]
enum Orders {
    One(Order),
    /// All but the channel type's usual one.
    Others,
}

/// The images of one case: one type and one channel type, in one or several orders.
#[derive(Clone, Copy)]
pub struct Images {
    pub kind: Kind,
    pub channel: ChannelType,
    orders: Orders,
}

fn usual_order(channel: ChannelType) -> Order {
    if matches!(channel.encoding, Encoding::Packed(_)) { RGB } else { RGBA }
}

impl Images {
    /// Every format of every type. Only 2D images have a case for each order.
    pub fn all() -> impl Iterator<Item = Self> {
        let planes =
            Format::all().map(|Format(order, channel)| Self { kind: IMAGE_2D, channel, orders: Orders::One(order) });
        let others = pairs(KINDS.into_iter().filter(|&kind| kind != IMAGE_2D), CHANNEL_TYPES).into_iter();
        planes.chain(
            others.flat_map(|(kind, channel)| {
                [Self::usual(kind, channel), Self { kind, channel, orders: Orders::Others }]
            }),
        )
    }

    pub fn usual(kind: Kind, channel: ChannelType) -> Self {
        Self { kind, channel, orders: Orders::One(usual_order(channel)) }
    }

    pub fn formats(self) -> impl Iterator<Item = Format> {
        Format::all().filter(move |&Format(order, channel)| {
            channel == self.channel
                && match self.orders {
                    Orders::One(wanted) => order == wanted,
                    Orders::Others => order != usual_order(channel),
                }
        })
    }
}

impl Named for Images {
    fn name(&self) -> String {
        let order = match self.orders {
            Orders::One(order) => order.name,
            Orders::Others => "other_orders",
        };
        format!("{}::{order}::{}", self.kind.name(), self.channel.name)
    }
}
