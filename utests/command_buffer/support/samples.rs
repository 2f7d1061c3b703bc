//! Commands as data: how each is recorded, and what it does to the bytes of its target.

use super::memory::Kind::{self, *};
use super::memory::{Memory, SIZE, TEXEL};
use super::recording::Recording;
use crate::support::tables::Row;
use Command::*;
use cl_utest::api::{Rect, Texels};
use cl_utest::{Arg, Handle, NdRange, Outcome};

/// In each pair the source comes first.
#[derive(Clone, Copy)]
pub enum Command {
    Barrier,
    CopyBuffer {
        offsets: [usize; 2],
        size: usize,
    },
    CopyRect([Rect; 2], [usize; 3]),
    Fill {
        pattern_size: usize,
        offset: usize,
        size: usize,
    },
    BufferToImage(usize, Texels),
    ImageToBuffer(Texels, usize),
    CopyImage(Texels, [usize; 3]),
    FillImage(Texels),
    SvmCopy {
        offsets: [usize; 2],
        size: usize,
    },
    SvmFill {
        pattern_size: usize,
        offset: usize,
        size: usize,
    },
    /// The kernel `mix_bytes`.
    Launch,
}

/// A command, with the kinds of its source and of its target.
#[derive(Clone, Copy)]
pub struct Sample(pub Command, pub Kind, pub Kind);

const LAUNCHED: std::ops::Range<usize> = 37..37 + 512;

/// No two of its bytes are equal.
fn pattern(size: usize) -> Vec<u8> {
    (0..size).map(|index| (index * 37 + 11) as u8).collect()
}

impl Command {
    /// The one that copies all of a memory to another of its kind.
    pub fn copy_all(kind: Kind) -> Self {
        match kind {
            Null => Barrier,
            Buffer | ReadOnlyBuffer | HostBuffer | SubBuffer => CopyBuffer { offsets: [0; 2], size: SIZE },
            Svm => SvmCopy { offsets: [0; 2], size: SIZE },
            image => CopyImage(image.whole(), [0; 3]),
        }
    }

    pub fn record(self, how: Recording, from: &Memory, to: &Memory, kernel: Option<&Handle>) -> Outcome {
        let (source, target) = (from.object(), to.object());
        match self {
            Barrier => how.barrier(),
            CopyBuffer { offsets, size } => how.copy(source, target, offsets, size),
            CopyRect(rects, region) => how.copy_rect(source, target, rects, region),
            Fill { pattern_size, offset, size } => how.fill(target, &pattern(pattern_size), offset, size),
            BufferToImage(offset, at) => how.buffer_to_image(source, target, offset, at),
            ImageToBuffer(at, offset) => how.image_to_buffer(source, target, at, offset),
            CopyImage(at, origin) => how.copy_image(source, target, at, origin),
            FillImage(at) => how.fill_image(target, std::array::from_fn(|i| pattern(TEXEL)[i].into()), at),
            SvmCopy { offsets, size } => how.svm_copy(from.address(offsets[0]), to.address(offsets[1]), size),
            SvmFill { pattern_size, offset, size } => how.svm_fill(to.address(offset), &pattern(pattern_size), size),
            Launch => {
                let kernel = kernel.expect("a launch has a kernel");
                from.set(kernel, 0)?;
                to.set(kernel, 1)?;
                how.launch(kernel, NdRange::any_local([LAUNCHED.len()]).offset([LAUNCHED.start]))
            }
        }
    }
}

impl Sample {
    /// Does on the host what the command does.
    pub fn apply(self, from: &[u8], to: &mut [u8]) {
        let Self(command, source, target) = self;
        let gather = |(rect, region): (Rect, _)| rect.gather(region, from);
        let line = |offset, size| (Rect::new([offset, 0, 0], 0, 0), [size, 1, 1]);
        let ((rect, region), bytes) = match command {
            Barrier => return,
            CopyBuffer { offsets, size } | SvmCopy { offsets, size } => {
                (line(offsets[1], size), gather(line(offsets[0], size)))
            }
            CopyRect([a, b], region) => ((b, region), gather((a, region))),
            Fill { pattern_size, offset, size } | SvmFill { pattern_size, offset, size } => {
                (line(offset, size), pattern(pattern_size).repeat(size / pattern_size))
            }
            BufferToImage(offset, at) => (target.bytes_of(at), from[offset..].to_vec()),
            ImageToBuffer(at, offset) => {
                let bytes = gather(source.bytes_of(at));
                (line(offset, bytes.len()), bytes)
            }
            CopyImage(at, origin) => (target.bytes_of(Texels { origin, ..at }), gather(source.bytes_of(at))),
            FillImage(at) => (target.bytes_of(at), pattern(TEXEL).repeat(SIZE / TEXEL)),
            Launch => {
                let mixed = LAUNCHED.map(|i| to[i].wrapping_mul(3).wrapping_add(from[i]));
                (line(LAUNCHED.start, LAUNCHED.len()), mixed.collect())
            }
        };
        rect.scatter(region, to, &bytes);
    }
}

pub const COPY: Command = CopyBuffer { offsets: [13, 71], size: 517 };
pub const RECT: Command = CopyRect([Rect::new([3, 2, 1], 17, 119), Rect::new([6, 1, 2], 23, 138)], [9, 4, 3]);
const PACKED_RECT: Command = CopyRect([Rect::new([0, 0, 1], 0, 0), Rect::new([0, 0, 2], 0, 0)], [9, 4, 3]);
pub const FILL: Command = fill(8);
pub const SVM_COPY: Command = SvmCopy { offsets: [13, 71], size: 517 };
pub const SVM_FILL: Command = svm_fill(8);
const ROW: Texels = Texels { origin: [7, 0, 0], region: [101, 1, 1] };
pub const AREA: Texels = Texels { origin: [3, 2, 0], region: [9, 7, 1] };
const VOLUME: Texels = Texels { origin: [3, 1, 2], region: [4, 3, 2] };

const fn fill(pattern_size: usize) -> Command {
    Fill { pattern_size, offset: pattern_size, size: 5 * pattern_size }
}

const fn svm_fill(pattern_size: usize) -> Command {
    SvmFill { pattern_size, offset: pattern_size, size: 5 * pattern_size }
}

/// One sample for each recording call.
pub const FUNCTIONS: [Row<Sample>; 11] = [
    Row("clCommandBarrierWithWaitListKHR", Sample(Barrier, Null, Buffer)),
    Row("clCommandCopyBufferKHR", Sample(COPY, Buffer, Buffer)),
    Row("clCommandCopyBufferRectKHR", Sample(RECT, Buffer, Buffer)),
    Row("clCommandFillBufferKHR", Sample(FILL, Null, Buffer)),
    Row("clCommandCopyBufferToImageKHR", Sample(BufferToImage(20, AREA), Buffer, Image2d)),
    Row("clCommandCopyImageToBufferKHR", Sample(ImageToBuffer(AREA, 20), Image2d, Buffer)),
    Row("clCommandCopyImageKHR", Sample(CopyImage(AREA, [5, 6, 0]), Image2d, Image2d)),
    Row("clCommandFillImageKHR", Sample(FillImage(AREA), Null, Image2d)),
    Row("clCommandSVMMemcpyKHR", Sample(SVM_COPY, Svm, Svm)),
    Row("clCommandSVMMemFillKHR", Sample(SVM_FILL, Null, Svm)),
    Row("clCommandNDRangeKernelKHR", Sample(Launch, Buffer, Buffer)),
];

/// The same calls with other memory and other sizes.
pub const VARIANTS: [Row<Sample>; 41] = [
    Row("copy_from_sub_buffer", Sample(COPY, SubBuffer, Buffer)),
    Row("copy_to_sub_buffer", Sample(COPY, Buffer, SubBuffer)),
    Row("copy_host_buffers", Sample(COPY, HostBuffer, HostBuffer)),
    Row("copy_read_only_buffers", Sample(COPY, ReadOnlyBuffer, ReadOnlyBuffer)),
    Row("copy_last_byte", Sample(CopyBuffer { offsets: [0, SIZE - 1], size: 1 }, Buffer, Buffer)),
    Row("rect_from_sub_buffer", Sample(RECT, SubBuffer, Buffer)),
    Row("rect_to_sub_buffer", Sample(RECT, Buffer, SubBuffer)),
    Row("rect_without_pitches", Sample(PACKED_RECT, Buffer, Buffer)),
    Row("fill_sub_buffer", Sample(FILL, Null, SubBuffer)),
    Row("fill_read_only_buffer", Sample(FILL, Null, ReadOnlyBuffer)),
    Row("fill_pattern_1", Sample(fill(1), Null, Buffer)),
    Row("fill_pattern_2", Sample(fill(2), Null, Buffer)),
    Row("fill_pattern_16", Sample(fill(16), Null, Buffer)),
    Row("fill_pattern_128", Sample(fill(128), Null, Buffer)),
    Row("svm_fill_pattern_1", Sample(svm_fill(1), Null, Svm)),
    Row("svm_fill_pattern_64", Sample(svm_fill(64), Null, Svm)),
    Row("sub_buffer_to_image", Sample(BufferToImage(20, AREA), SubBuffer, Image2d)),
    Row("buffer_to_image1d", Sample(BufferToImage(20, ROW), Buffer, Image1d)),
    Row("buffer_to_image1d_array", Sample(BufferToImage(20, AREA), Buffer, Image1dArray)),
    Row("buffer_to_image1d_buffer", Sample(BufferToImage(20, ROW), Buffer, Image1dBuffer)),
    Row("buffer_to_image2d_array", Sample(BufferToImage(20, VOLUME), Buffer, Image2dArray)),
    Row("buffer_to_image3d", Sample(BufferToImage(20, VOLUME), Buffer, Image3d)),
    Row("image_to_sub_buffer", Sample(ImageToBuffer(AREA, 20), Image2d, SubBuffer)),
    Row("image1d_to_buffer", Sample(ImageToBuffer(ROW, 20), Image1d, Buffer)),
    Row("image1d_array_to_buffer", Sample(ImageToBuffer(AREA, 20), Image1dArray, Buffer)),
    Row("image1d_buffer_to_buffer", Sample(ImageToBuffer(ROW, 20), Image1dBuffer, Buffer)),
    Row("image2d_array_to_buffer", Sample(ImageToBuffer(VOLUME, 20), Image2dArray, Buffer)),
    Row("image3d_to_buffer", Sample(ImageToBuffer(VOLUME, 20), Image3d, Buffer)),
    Row("copy_image1d", Sample(CopyImage(ROW, [33, 0, 0]), Image1d, Image1d)),
    Row("copy_image1d_array", Sample(CopyImage(AREA, [5, 6, 0]), Image1dArray, Image1dArray)),
    Row("copy_image1d_buffer", Sample(CopyImage(ROW, [33, 0, 0]), Image1dBuffer, Image1dBuffer)),
    Row("copy_image2d_array", Sample(CopyImage(VOLUME, [1, 2, 3]), Image2dArray, Image2dArray)),
    Row("copy_image3d", Sample(CopyImage(VOLUME, [1, 2, 3]), Image3d, Image3d)),
    Row("fill_image1d", Sample(FillImage(ROW), Null, Image1d)),
    Row("fill_image1d_array", Sample(FillImage(AREA), Null, Image1dArray)),
    Row("fill_image1d_buffer", Sample(FillImage(ROW), Null, Image1dBuffer)),
    Row("fill_image2d_array", Sample(FillImage(VOLUME), Null, Image2dArray)),
    Row("fill_image3d", Sample(FillImage(VOLUME), Null, Image3d)),
    Row("launch_on_sub_buffers", Sample(Launch, SubBuffer, SubBuffer)),
    Row("launch_on_host_buffers", Sample(Launch, HostBuffer, HostBuffer)),
    Row("launch_on_svm", Sample(Launch, Svm, Svm)),
];
