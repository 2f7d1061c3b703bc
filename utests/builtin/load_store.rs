//! Vector loads and stores, with their half forms.
//!
//! Table: accesses
//! Kernel: builtin/load_store.cl access
//! Spec: OpenCL C, Vector Data Load and Store Functions

mod page_end;

use super::convert;
use super::engine::{Call, Format, Formats, Rounding, Wanted, Widths, range_for, values};
use crate::support::address_space::AddressSpace;
use crate::support::build::Build;
use crate::support::languages::Languages;
use crate::support::tables::pairs;
use crate::support::vectors::supported_widths;
use cl_utest::sys::CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE;
use cl_utest::{Kernel, Named, Need, Outcome, Source, Test, Type, Vector, Want, make_utest};

/// The elements that each work-item has to itself: room for offsets 0 to 2 behind a pointer up to 16 elements in.
const REGION: usize = 64;
/// Two regions of doubles fit the least local memory that a device may have.
const GROUP_WITH_LOCAL: usize = 2;
const GROUP: usize = 16;
/// Enough for every pair of offset and misalignment.
const LEAST_ITEMS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// `vloadn` and `vstoren`.
    Plain,
    /// `vload_halfn` and `vstore_halfn`.
    Half,
    /// `vloada_halfn` and `vstorea_halfn`.
    AlignedHalf,
}

#[derive(Clone, Copy)]
struct Access {
    stores: bool,
    layout: Layout,
    rounding: (&'static str, Option<Rounding>),
    /// The type of the vector's components.
    element: Type,
    space: AddressSpace,
}

impl Named for Access {
    fn name(&self) -> String {
        format!("{}::{}::{}", self.function(1), self.element, self.space.name())
    }
}

impl Access {
    fn function(self, width: usize) -> String {
        let verb = if self.stores { "vstore" } else { "vload" };
        format!(
            "{verb}{}{}{}",
            ["", "_half", "a_half"][self.layout as usize],
            self.vector(width).suffix(),
            self.rounding.0
        )
    }

    fn vector(self, width: usize) -> Vector {
        Vector::new(self.element, width)
    }

    fn in_memory(self) -> Type {
        if self.layout == Layout::Plain { self.element } else { Type::Half }
    }

    fn widths(self) -> Widths {
        match self.layout {
            Layout::Half => Widths::ANY,
            _ if self.space == AddressSpace::Global && self.rounding.1.is_none() => Widths::only(&[2, 3, 4, 8, 16]),
            Layout::Plain => Widths { always: &[3], in_turn: &[2, 4, 8, 16] },
            Layout::AlignedHalf => Widths::VECTORS,
        }
    }

    fn source(self, width: usize) -> Source {
        // Without cl_khr_fp16 there are no arrays of half, and only bytes may alias it.
        let held_as = if self.layout == Layout::Plain { self.element } else { Type::Uchar };
        self.source_on(held_as, REGION * self.in_memory().size() / held_as.size(), width)
    }

    /// The kernel's memory is declared as an array of `held_as`, with `region` of them for each work-item.
    fn source_on(self, held_as: Type, region: usize, width: usize) -> Source {
        let source = Source::template("builtin/load_store", "access")
            .define("ELEMENT", held_as)
            .define("REGION", region)
            .define("SPACE", self.space.qualifier())
            .define("BUFFER_SPACE", if self.space == AddressSpace::Constant { "constant" } else { "global" })
            .part("POINTEE", self.in_memory())
            .part("VECTOR", self.vector(width))
            .part(if self.stores { "STORE" } else { "LOAD" }, self.function(width));
        match self.space {
            AddressSpace::Local => source.define("IN_LOCAL", 1).define("LOCAL_SIZE", GROUP_WITH_LOCAL),
            AddressSpace::Private => source.define("IN_PRIVATE", 1),
            AddressSpace::Global | AddressSpace::Constant | AddressSpace::Generic => source,
        }
    }

    /// The elements from one offset to the next.
    fn stride(self, width: usize) -> usize {
        if self.layout == Layout::AlignedHalf { self.vector(width).stride() } else { width }
    }

    /// An item's offset, and how many elements into its region its pointer is.
    fn offset_and_shift(self, item: usize, width: usize) -> [usize; 2] {
        let alignment = if self.layout == Layout::AlignedHalf { self.vector(width).stride() } else { 1 };
        [item % 3, (item / 3 % 16).next_multiple_of(alignment)]
    }

    /// The index in memory of an item's first component.
    fn start(self, item: usize, width: usize) -> usize {
        let [offset, shift] = self.offset_and_shift(item, width);
        item * REGION + shift + offset * self.stride(width)
    }

    /// What a component may become on its way.
    fn moved(self, formats: &Formats, bits: u64) -> Wanted {
        if self.layout == Layout::Plain {
            return Want::Exactly(bits);
        }
        let (from, to) = if self.stores { (self.element, Type::Half) } else { (Type::Half, self.element) };
        let call = Call { formats, types: &[from], operands: [&[bits], &[], &[]], width: 1, lane: 0 };
        // Subnormal halves survive whatever the device's half arithmetic does, except in the embedded profile.
        let target = Format { flushes: call.format().embedded, ..call.format_of(to) };
        let flushes = if self.stores { call.format().flushes } else { target.embedded };
        let mode = self.rounding.1.unwrap_or(call.format_of(Type::Float).rounding);
        call.reals_flushing(flushes, |[x, ..]| target.rounded_by(x, mode))
    }

    /// The components to move: the boundary values, then random ones.
    fn components(self, t: &Test, width: usize) -> Vec<u64> {
        let rng = &mut *t.rng();
        let least = LEAST_ITEMS * width * if t.thorough() { 64 } else { 1 };
        let from = if self.stores { self.element } else { self.in_memory() };
        let converts = self.stores && self.layout != Layout::Plain;
        let mut components = if converts { convert::edges(from, Type::Half) } else { from.boundaries() };
        components.resize_with((components.len() + least).next_multiple_of(GROUP * width), || match converts {
            true => values::near_tie(rng, from, Type::Half),
            false => values::any(rng, from),
        });
        components
    }

    fn run(self, t: &Test, kernel: &Kernel, width: usize) -> Outcome {
        let formats = Formats::of(t.device())?;
        let in_memory = self.in_memory();
        let stride = self.vector(width).stride();
        let components = self.components(t, width);
        let mut items = components.len() / width;
        if self.space == AddressSpace::Constant {
            let room: u64 = t.device().info(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)?;
            items = items.min(room as usize / (REGION * in_memory.size()));
        }
        let offsets: Vec<[u32; 2]> =
            (0..items).map(|item| self.offset_and_shift(item, width).map(|n| n as u32)).collect();
        let offsets = t.input(&offsets)?;
        let range = range_for(kernel, items, if self.space == AddressSpace::Local { GROUP_WITH_LOCAL } else { GROUP })?;
        // With the top bit of the exponent clear no filler is a NaN, which any other NaN would match.
        let filler = |bits: u64| bits & in_memory.mask() & !(1 << (in_memory.width() - 2));
        let mut memory: Vec<u64> = t.random(items * REGION).into_iter().map(filler).collect();
        let lanes = (0..items).flat_map(|item| (0..width).map(move |lane| (item, lane)));
        let note = |item: usize| {
            let [offset, shift] = self.offset_and_shift(item, width);
            format!("offset {offset}, pointer at element {}", item * REGION + shift)
        };

        if self.stores {
            let vectors = components.chunks(width).flat_map(|vector| vector.iter().cycle().take(stride));
            let vectors = t.input(&self.element.encode(vectors.copied()))?;
            let buffer = t.buffer(&in_memory.encode(memory.iter().copied()))?;
            kernel.launch(range, (&buffer, &vectors, &offsets))?;
            let component = |index: usize| {
                let lane = index.checked_sub(self.start(index / REGION, width))?;
                (lane < self.stride(width)).then(|| (lane < width).then(|| components[index / REGION * width + lane]))
            };
            let stored = |index| component(index).flatten().map_or("nothing".into(), |bits| self.element.show(bits));
            t.check(&buffer.read()?)
                .title(self.function(width))
                .per_item(REGION)
                .note(|index| format!("{}, {} stored here", note(index / REGION), stored(index)))
                .each_as(in_memory, |index| match component(index) {
                    Some(Some(bits)) => self.moved(&formats, bits),
                    // `vstorea_half3` may write its padding.
                    Some(None) => Want::Undefined,
                    None => Want::Exactly(memory[index]),
                })
        } else {
            lanes.for_each(|(item, lane)| memory[self.start(item, width) + lane] = components[item * width + lane]);
            let bytes = in_memory.encode(memory);
            let buffer = if self.space == AddressSpace::Constant { t.input(&bytes) } else { t.buffer(&bytes) }?;
            let vectors = t.output::<u8>(items * stride * self.element.size())?;
            kernel.launch(range, (&buffer, &vectors, &offsets))?;
            t.check(&vectors.read()?)
                .title(self.function(width))
                .per_item(stride)
                .note(|index| note(index / stride))
                .each_as(self.element, |index| match index % stride {
                    lane if lane < width => self.moved(&formats, components[index / stride * width + lane]),
                    _ => Want::Undefined,
                })
        }
    }
}

/// By space and type in memory, which decide the kernel.
fn accesses() -> Vec<Access> {
    let mut table = Vec::new();
    for space in AddressSpace::WRITABLE.into_iter().chain([AddressSpace::Constant]) {
        let load = |layout, element| Access { stores: false, layout, rounding: ("", None), element, space };
        for element in Type::ALL {
            table.extend([load(Layout::Plain, element), Access { stores: true, ..load(Layout::Plain, element) }]);
        }
        for layout in [Layout::Half, Layout::AlignedHalf] {
            table.push(load(layout, Type::Float));
            for element in [Type::Float, Type::Double] {
                table.extend(Rounding::SUFFIXES.map(|rounding| Access {
                    stores: true,
                    rounding,
                    ..load(layout, element)
                }));
            }
        }
    }
    table.retain(|access| !(access.stores && access.space == AddressSpace::Constant));
    table
}

/// OpenCL C, Vector Data Load and Store Functions: n components move at `p + offset * n`, which need only be
/// aligned for one of them, and nothing else is written. The aligned forms count a 3-vector as 4. Halves are
/// correctly rounded in the named mode, and keep their subnormals.
///
/// Covers: vload_half vloada_half vstore_half vstore_half_rte vstore_half_rtn vstore_half_rtp vstore_half_rtz
/// Covers: vstorea_half vstorea_half_rte vstorea_half_rtn vstorea_half_rtp vstorea_half_rtz
fn load_or_store(t: &Test, access: Access) -> Outcome {
    run_as(t, access, Build::Plain)
}
make_utest!(load_or_store, unnamed_params = accesses());

/// A pointer that is aligned for one component will do without the optimiser too, which can hide an assumption about
/// alignment in a driver's library.
fn without_optimiser(t: &Test, (access, build): (Access, Build)) -> Outcome {
    run_as(t, access, build)
}
make_utest!(
    without_optimiser,
    unnamed_params = pairs(accesses().into_iter().filter(is_unaligned_float), [Build::Unoptimised])
);

fn is_unaligned_float(access: &Access) -> bool {
    let is_usual = access.space == AddressSpace::Global && access.rounding.1.is_none();
    is_usual && access.element == Type::Float && access.layout != Layout::AlignedHalf
}

fn run_as(t: &Test, access: Access, build: Build) -> Outcome {
    t.require(Need::Type(access.element))?;
    access.space.require(t)?;
    let widths = access.widths().choose(&(access.function(1) + &access.space.name()), access.element, t.thorough());
    let widths = supported_widths(t, widths);
    let sources = widths.iter().map(|&width| build.add_options(access.source(width)));
    Languages::reaching(access.space).each_set(t, sources, |kernels| {
        widths.iter().zip(kernels).try_for_each(|(&width, kernel)| access.run(t, kernel, width))
    })
}
