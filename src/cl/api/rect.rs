//! Boxes of bytes within linear memory.

use opencl_sys::{
    CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE2D,
};

/// Where a box lies. The default is tightly packed from the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rect {
    /// In bytes, rows and slices.
    pub origin: [usize; 3],
    /// The row pitch; 0 means tightly packed.
    pub row: usize,
    /// The slice pitch; 0 means tightly packed.
    pub slice: usize,
}

impl Rect {
    /// A box at `origin`, with these pitches.
    pub const fn new(origin: [usize; 3], row: usize, slice: usize) -> Self {
        Self { origin, row, slice }
    }

    /// The place of an image's texels in host memory with these pitches. Those that the `CL_MEM_OBJECT_IMAGE*` type
    /// lacks are ignored, and a 1D array's second axis steps by slices.
    pub fn of_image(image_type: u32, [row, slice]: [usize; 2]) -> Self {
        match image_type {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => Self::new([0; 3], if slice == 0 { row } else { slice }, 0),
            CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => Self::default(),
            CL_MEM_OBJECT_IMAGE2D => Self::new([0; 3], row, 0),
            _ => Self::new([0; 3], row, slice),
        }
    }

    /// Saturates, so that a box beyond the address space fits no memory.
    fn row_start(self, [width, height, _]: [usize; 3], y: usize, z: usize) -> usize {
        let row = if self.row == 0 { width } else { self.row };
        let slice = if self.slice == 0 { row.saturating_mul(height) } else { self.slice };
        let [x0, y0, z0] = self.origin;
        let (rows, slices) = (y0.saturating_add(y), z0.saturating_add(z));
        x0.saturating_add(rows.saturating_mul(row)).saturating_add(slices.saturating_mul(slice))
    }

    /// The offset of each byte of a box of this size, x fastest.
    pub fn offsets(self, region @ [width, height, depth]: [usize; 3]) -> impl Iterator<Item = usize> {
        let rows = (0..depth).flat_map(move |z| (0..height).map(move |y| self.row_start(region, y, z)));
        rows.flat_map(move |start| start..start + width)
    }

    /// The bytes that memory needs to hold the box.
    pub fn end(self, region @ [width, height, depth]: [usize; 3]) -> usize {
        if region.contains(&0) { 0 } else { self.row_start(region, height - 1, depth - 1).saturating_add(width) }
    }

    /// The bytes of the box, tightly packed.
    pub fn gather(self, region: [usize; 3], memory: &[u8]) -> Vec<u8> {
        self.offsets(region).map(|offset| memory[offset]).collect()
    }

    /// Stores tightly packed `bytes` in the box.
    pub fn scatter(self, region: [usize; 3], memory: &mut [u8], bytes: &[u8]) {
        self.offsets(region).zip(bytes).for_each(|(offset, &byte)| memory[offset] = byte);
    }
}

#[cfg(test)]
mod tests {
    use super::Rect;

    #[test]
    fn a_box_ends_after_its_last_byte() {
        let (rect, region) = (Rect::new([3, 2, 1], 13, 91), [5, 3, 4]);
        assert_eq!(rect.offsets(region).max(), Some(rect.end(region) - 1));
    }

    #[test]
    fn the_end_of_a_box_does_not_wrap() {
        assert_eq!(Rect::new([0; 3], usize::MAX / 2 + 1, 0).end([1, 3, 1]), usize::MAX);
    }
}
