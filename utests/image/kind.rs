//! The six types of image.

use cl_utest::api::{Rect, Texels};
use cl_utest::sys::*;
use cl_utest::{Constant, Named, Need, Outcome, Test, constant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kind {
    name: &'static str,
    pub code: Constant<u32>,
    /// The axes that samplers address and filter. An array's index follows them.
    pub axes: usize,
    pub is_array: bool,
}

const fn kind(name: &'static str, code: Constant<u32>, axes: usize, is_array: bool) -> Kind {
    Kind { name, code, axes, is_array }
}

pub const IMAGE_1D: Kind = kind("image1d", constant!(CL_MEM_OBJECT_IMAGE1D), 1, false);
pub const IMAGE_1D_BUFFER: Kind = kind("image1d_buffer", constant!(CL_MEM_OBJECT_IMAGE1D_BUFFER), 1, false);
pub const IMAGE_1D_ARRAY: Kind = kind("image1d_array", constant!(CL_MEM_OBJECT_IMAGE1D_ARRAY), 1, true);
pub const IMAGE_2D: Kind = kind("image2d", constant!(CL_MEM_OBJECT_IMAGE2D), 2, false);
pub const IMAGE_2D_ARRAY: Kind = kind("image2d_array", constant!(CL_MEM_OBJECT_IMAGE2D_ARRAY), 2, true);
pub const IMAGE_3D: Kind = kind("image3d", constant!(CL_MEM_OBJECT_IMAGE3D), 3, false);
pub const KINDS: [Kind; 6] = [IMAGE_1D, IMAGE_1D_BUFFER, IMAGE_1D_ARRAY, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D];
/// Those that have memory of their own and take samplers.
pub const SAMPLED_KINDS: [Kind; 5] = [IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D];

/// Host memory that is enough for a box in any format.
pub fn host_size(Texels { region: [width, height, depth], .. }: Texels, [row, slice]: [usize; 2]) -> usize {
    const LARGEST_TEXEL: usize = 16;
    slice.max(row.max(width * LARGEST_TEXEL) * height) * depth
}

impl Named for Kind {
    fn name(&self) -> String {
        self.name.into()
    }
}

impl Kind {
    /// Skips the case unless the device has images of this type.
    pub fn require(self, t: &Test) -> Outcome {
        t.require(if self == IMAGE_3D { Need::Images3d } else { Need::Images })
    }

    /// Skips the case unless kernels can also write them.
    pub fn require_writes(self, t: &Test) -> Outcome {
        self.require(t)?;
        match self {
            IMAGE_3D => t.require(Need::Extension("cl_khr_3d_image_writes")),
            IMAGE_2D_ARRAY => t.require(Need::ImageArrayWrites),
            _ => Ok(()),
        }
    }

    /// The number of coordinates that locate a texel.
    pub fn coordinates(self) -> usize {
        self.axes + usize::from(self.is_array)
    }

    pub fn has_slices(self) -> bool {
        self.is_array || self.axes == 3
    }

    fn cut(self, values: [usize; 3], unused: usize) -> [usize; 3] {
        std::array::from_fn(|axis| if axis < self.coordinates() { values[axis] } else { unused })
    }

    /// The size of most tests' images: odd, and different on each axis.
    pub fn size(self) -> [usize; 3] {
        self.cut([13, 7, 5], 1)
    }

    pub fn texels(self, origin: [usize; 3], region: [usize; 3]) -> Texels {
        Texels { origin: self.cut(origin, 0), region: self.cut(region, 1) }
    }

    /// Boxes within [`size`](Self::size): an inner one, the last texel, and everything.
    pub fn boxes(self) -> [Texels; 3] {
        [self.texels([3, 2, 1], [6, 4, 3]), self.texels([12, 6, 4], [1, 1, 1]), self.texels([0; 3], self.size())]
    }

    /// Width, height, depth and array size, with 0 for those that the type lacks.
    pub fn extent(self, size: [usize; 3]) -> [usize; 4] {
        let axis = |axis| if axis < self.axes { size[axis] } else { 0 };
        [axis(0), axis(1), axis(2), if self.is_array { size[self.axes] } else { 0 }]
    }

    /// Row and slice pitches that leave gaps after the rows and slices of a region.
    pub fn padded_pitches(self, region: [usize; 3], texel_size: usize) -> [usize; 2] {
        let row = (region[0] + 3) * texel_size;
        [row, if self == IMAGE_1D_ARRAY { row } else { usize::from(self.has_slices()) * row * (region[1] + 2) }]
    }

    /// The place of a box in host memory with these pitches.
    pub fn in_host(self, pitches: [usize; 2]) -> Rect {
        Rect::of_image(self.code.0, pitches)
    }

    /// The components of a 4-vector that hold a coordinate.
    pub fn swizzle(self) -> &'static str {
        ["x", "xy", "xyzw"][self.coordinates() - 1]
    }
}
