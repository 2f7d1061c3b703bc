//! Boxes of bytes within linear memory.

/// Where a box lies. The origin's x is in bytes, and a pitch of 0 means tightly packed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub origin: [usize; 3],
    pub row: usize,
    pub slice: usize,
}

impl Rect {
    pub const fn new(origin: [usize; 3], row: usize, slice: usize) -> Self {
        Self { origin, row, slice }
    }

    /// The offset of each byte of a box of this size, x fastest.
    pub fn offsets(self, [width, height, depth]: [usize; 3]) -> impl Iterator<Item = usize> {
        let row = if self.row == 0 { width } else { self.row };
        let slice = if self.slice == 0 { row * height } else { self.slice };
        let [x0, y0, z0] = self.origin;
        let rows = (z0..z0 + depth).flat_map(move |z| (y0..y0 + height).map(move |y| z * slice + y * row));
        rows.flat_map(move |start| start + x0..start + x0 + width)
    }

    /// The bytes that memory needs to hold the box.
    pub fn end(self, region: [usize; 3]) -> usize {
        self.offsets(region).last().map_or(0, |last| last + 1)
    }

    pub fn gather(self, region: [usize; 3], memory: &[u8]) -> Vec<u8> {
        self.offsets(region).map(|offset| memory[offset]).collect()
    }

    pub fn scatter(self, region: [usize; 3], memory: &mut [u8], bytes: &[u8]) {
        self.offsets(region).zip(bytes).for_each(|(offset, &byte)| memory[offset] = byte);
    }
}
