//! Intel's block reads and writes of global memory, local memory and images.
//!
//! Table: blocks
//! Kernel: subgroup/memory.cl block image_block
//! Spec: cl_intel_subgroups
//! Spec: cl_intel_subgroups_char
//! Spec: cl_intel_subgroups_short
//! Spec: cl_intel_subgroups_long
//! Spec: cl_intel_subgroup_local_block_io

use super::functions::{INTEL, INTEL_CHAR, INTEL_SHORT};
use super::shapes::FULL_UP_TO_64;
use crate::support::address_space::AddressSpace;
use crate::support::collective::Layout;
use crate::support::tables::pairs;
use cl_utest::Need::{self, AnyOf, Extension};
use cl_utest::api::{HostMemory, Image, Texels, on};
use cl_utest::sys::{CL_MEM_COPY_HOST_PTR, CL_MEM_OBJECT_IMAGE2D, CL_RGBA, CL_UNSIGNED_INT8};
use cl_utest::{
    Arg, Buffer, Data, ImageDescription, Kernel, Local, Named, Outcome, Result, Source, Stop, Test, Type, Vector,
    constant, make_utest,
};

const INTEL_LONG: Need = Extension("cl_intel_subgroups_long");
/// Of writes, and of everything in local memory or of `ulong`. Other reads need 4 bytes.
const ALIGNMENT: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Memory {
    Buffer(AddressSpace),
    Image,
}

const GLOBAL: Memory = Memory::Buffer(AddressSpace::Global);
const LOCAL: Memory = Memory::Buffer(AddressSpace::Local);

#[derive(Clone, Copy)]
struct Block {
    writes: bool,
    memory: Memory,
    suffix: &'static str,
    element: Type,
    need: Need,
    /// Whether the last block ends before a closed page, as far as its alignment allows.
    at_page_end: bool,
}

impl Block {
    fn function(self) -> String {
        format!("block_{}{}", if self.writes { "write" } else { "read" }, self.suffix)
    }

    fn source(self, value: Vector) -> Source {
        let source = match self.memory {
            Memory::Image => Source::template("subgroup/memory", "image_block")
                .define("ACCESS", if self.writes { "write_only" } else { "read_only" }),
            memory => Source::template("subgroup/memory", "block").define("IS_LOCAL", u8::from(memory == LOCAL)),
        };
        source
            .newest_language()
            .part("WRITES", u8::from(self.writes))
            .part("FUNCTION", format!("intel_sub_group_{}{}", self.function(), value.suffix()))
            .part("ELEMENT", self.element)
            .part("T", value)
    }
}

impl Named for Block {
    fn name(&self) -> String {
        let memory = match self.memory {
            Memory::Buffer(space) => space.name(),
            Memory::Image => "image".into(),
        };
        format!("intel_{}::{memory}{}", self.function(), if self.at_page_end { "::page_end" } else { "" })
    }
}

fn blocks() -> Vec<Block> {
    let kinds = [
        ("", Type::Uint, INTEL),
        ("_ui", Type::Uint, AnyOf(&[INTEL_CHAR, INTEL_SHORT, INTEL_LONG])),
        ("_uc", Type::Uchar, INTEL_CHAR),
        ("_us", Type::Ushort, INTEL_SHORT),
        ("_ul", Type::Ulong, INTEL_LONG),
    ];
    let of = |((memory, at_page_end), writes)| {
        kinds.map(|(suffix, element, need)| Block { writes, memory, suffix, element, need, at_page_end })
    };
    let places = [(GLOBAL, false), (GLOBAL, true), (LOCAL, false), (Memory::Image, false)];
    pairs(places, [false, true]).into_iter().flat_map(of).collect()
}

/// Component `k` of each lane's value is element `lane + k * get_max_sub_group_size()` from the
/// pointer, in every width; in an image it is `k` rows down. A write changes nothing else, and the `page_end` cases
/// show that nothing after a block is read.
///
/// Covers: intel_block_read intel_block_read_uc intel_block_read_ui intel_block_read_ul intel_block_read_us
/// Covers: intel_block_write intel_block_write_uc intel_block_write_ui intel_block_write_ul intel_block_write_us
fn block(t: &Test, block: Block) -> Outcome {
    t.require(block.need)?;
    match block.memory {
        LOCAL => t.require(Extension("cl_intel_subgroup_local_block_io"))?,
        Memory::Buffer(_) => {}
        Memory::Image => t.require(Need::Images)?,
    }
    let widths: &[usize] = if block.element == Type::Uchar { &[1, 2, 4, 8, 16] } else { &[1, 2, 4, 8] };
    let types = Vector::each(&[block.element], widths);
    let mut any_ran = false;
    for (kernel, &value) in t.kernels(types.iter().map(|&value| block.source(value)))?.iter().zip(&types) {
        for local in FULL_UP_TO_64.locals {
            let group = survey(t, kernel, block, local)?;
            // In a partial sub-group the functions are undefined.
            if group.groups.iter().all(|sub_group| sub_group.len() == group.max_of(sub_group[0])) {
                transfer(t, kernel, block, value, &group)?;
                any_ran = true;
            } else {
                group.expect_room_for_groups(t)?;
            }
        }
    }
    if any_ran { Ok(()) } else { Err(Stop::skip("the device's work-groups have no room for a full sub-group")) }
}
make_utest!(block, unnamed_params = blocks());

fn survey(t: &Test, kernel: &Kernel, block: Block, local: &[usize]) -> Result<Layout> {
    let range = FULL_UP_TO_64.first_range(kernel, local)?;
    let (lane_ids, unused) = (t.output::<u32>(range.items() * 4)?, t.output::<u32>(range.items())?);
    let store = Store::new(t, Block { at_page_end: false, ..block }, &[0; ALIGNMENT], ALIGNMENT)?;
    kernel.launch(range, (&lane_ids, &unused, store.argument(), &unused, &*store.detail(0), 0_u32))?;
    Layout::recorded(t, range, &lane_ids.read()?)
}

fn transfer(t: &Test, kernel: &Kernel, block: Block, value: Vector, group: &Layout) -> Outcome {
    const GROUPS: usize = 2;
    let (layout, size, lanes) = (group.repeated(GROUPS), block.element.size(), group.max_of(0));
    let skew = if block.writes || block.memory == LOCAL || size == 8 || block.at_page_end { ALIGNMENT } else { 4 };
    // The bytes from one component to the next.
    let pitch =
        if block.memory == Memory::Image { (lanes * size + skew).next_multiple_of(ALIGNMENT) } else { lanes * size };
    let region = match block.memory {
        Memory::Image => pitch * value.width,
        _ => (pitch * value.width + skew).next_multiple_of(ALIGNMENT),
    };
    let (items, span) = (layout.items(), region * group.groups.len());
    let starts: Vec<u32> = (0..items).map(|item| (layout.lane_of(item)[0] as usize * region + skew) as u32).collect();
    // Where in `memory` each element of `values` belongs.
    let position = |index: usize| {
        let (item, component) = (index / value.width, index % value.width);
        let start = item / group.items() * span + starts[item] as usize;
        (start + component * pitch) / size + layout.lane_of(item)[1] as usize
    };

    let (memory, values) = (t.random::<u8>(span * GROUPS), t.random::<u8>(items * value.width * size));
    let (lane_ids, store, held) = (t.output(items * 4)?, Store::new(t, block, &memory, pitch)?, t.buffer(&values)?);
    let detail = store.detail(if block.memory == LOCAL { span } else { 0 });
    kernel.launch(layout.range, (&lane_ids, &t.input(&starts)?, store.argument(), &held, &*detail, span as u32))?;
    layout.expect_again(t, &lane_ids.read()?)?;

    let title = format!("{} of {value}", block.function());
    let mut memory: Vec<u64> = block.element.decode(&memory).collect();
    if block.writes {
        block.element.decode(&values).enumerate().for_each(|(index, bits)| memory[position(index)] = bits);
        return t.check(&store.read(t)?).title(title).each_as(block.element, |index| memory[index]);
    }
    let got = held.read()?;
    let check = t.check(&got).title(title).per_item(value.width).lane_of(|item| layout.lane_of(item));
    check.each_as(block.element, |index| memory[position(index)])
}

/// The memory that blocks are read from or written to.
enum Store<'t> {
    Buffer(Buffer<'t, u8>),
    /// Of 32-bit pixels, which the functions take as bytes.
    Image {
        image: Image,
        pitch: usize,
        rows: usize,
    },
}

impl<'t> Store<'t> {
    fn new(t: &Test<'t>, block: Block, bytes: &[u8], pitch: usize) -> Result<Self> {
        if block.memory != Memory::Image {
            return if block.at_page_end { t.buffer_at_page_end(bytes) } else { t.buffer(bytes) }.map(Self::Buffer);
        }
        let (kind, rows, pixels) = (constant!(CL_MEM_OBJECT_IMAGE2D), bytes.len() / pitch, HostMemory::new(bytes));
        let described = ImageDescription { kind, extent: [pitch / 4, rows, 0, 0], pitches: [0; 2], buffer: None };
        let image =
            Image::new(t.context(), CL_MEM_COPY_HOST_PTR, [CL_RGBA, CL_UNSIGNED_INT8], &described, Some(&pixels))?;
        Ok(Self::Image { image, pitch, rows })
    }

    fn argument(&self) -> &dyn Arg {
        match self {
            Self::Buffer(buffer) => buffer,
            Self::Image { image, .. } => image,
        }
    }

    /// The kernel's fifth argument: local memory to stage a buffer in, or an image's pitch.
    fn detail(&self, staged: usize) -> Box<dyn Arg> {
        match *self {
            Self::Buffer(_) => Box::new(Local(staged.max(ALIGNMENT))),
            Self::Image { pitch, .. } => Box::new(pitch as u32),
        }
    }

    fn read(&self, t: &Test) -> Result<Data<u8>> {
        match self {
            Self::Buffer(buffer) => buffer.read(),
            Self::Image { image, pitch, rows } => {
                let everything = Texels { origin: [0; 3], region: [pitch / 4, *rows, 1] };
                on(t.queue()).read_image(image, everything, [0; 2], Data::poisoned(pitch * rows))?.wait()
            }
        }
    }
}
