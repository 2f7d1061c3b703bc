//! Async copies between global and local memory.
//!
//! Spec: OpenCL C, Async Copies From Global to Local Memory, Local to Global Memory, and Prefetch

use super::idiom::{Idiom, in_builds, mirrored, run};
use crate::support::build::Build;
use crate::support::languages::Languages;
use crate::support::tables::pairs;
use crate::support::vectors::supported_widths;
use cl_utest::sys::CL_DEVICE_LOCAL_MEM_SIZE;
use cl_utest::{Kernel, Local, Named, NdRange, Need, Outcome, Source, Test, Type, Vector, Version, make_utest};

const FILE: &str = "barrier/async";
const WIDTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];
/// Where the kernel starts its copy, in each group's global memory and in its tile.
const GLOBAL_START: usize = 1;
const LOCAL_START: usize = 2;

#[derive(Clone, Copy)]
struct Transfer {
    strided: bool,
    to_local: bool,
    /// Whether global memory ends with the last element that is copied, before a closed page.
    at_page_end: bool,
}

impl Transfer {
    fn function(self) -> &'static str {
        if self.strided { "async_work_group_strided_copy" } else { "async_work_group_copy" }
    }

    fn source(self, element: Type, width: usize) -> Source {
        let ends = if self.to_local { "in_local, in_global" } else { "in_global, in_local" };
        let call = format!("{}({ends}, n, {}0)", self.function(), if self.strided { "stride, " } else { "" });
        let vector = Vector::new(element, width);
        Source::template(FILE, "async_copy").define("T", vector).part("COPY(in_global, in_local, n)", call)
    }

    /// Copies `count` vectors in each of two groups, and checks all of both memories.
    fn check(self, t: &Test, kernel: &Kernel, (element, width): (Type, usize), count: usize, stride: usize) -> Outcome {
        let lanes = width.next_power_of_two();
        let stride = if self.strided { stride } else { 1 };
        let vector_size = lanes * element.size();
        let spare = (t.device().info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)? as usize / 2 / vector_size).saturating_sub(3);
        let count = count.min(spare / stride).max(1);
        let room = count * stride + 3;
        let [mut memory, mut tiles] = [(); 2].map(|()| t.random::<u64>(2 * room * lanes));
        let bytes = |bits: &[u64]| element.encode(bits.iter().copied());
        let on_device = if self.at_page_end {
            memory.truncate((room + GLOBAL_START + (count - 1) * stride + 1) * lanes);
            t.buffer_at_page_end(&bytes(&memory))?
        } else {
            t.buffer(&bytes(&memory))?
        };
        let tiles_on_device = t.buffer(&bytes(&tiles))?;
        let tile = Local(room * vector_size);
        let range = NdRange::of_groups([2], kernel.fit([12])?);
        kernel.launch(range, (&on_device, &tiles_on_device, tile, room as u32, count as u32, stride as u32))?;
        for (first, n) in [0, room].into_iter().flat_map(|first| (0..count).map(move |n| (first, n))) {
            let in_global = &mut memory[(first + GLOBAL_START + n * stride) * lanes..][..lanes];
            let in_local = &mut tiles[(first + LOCAL_START + n) * lanes..][..lanes];
            if self.to_local { in_local.copy_from_slice(in_global) } else { in_global.copy_from_slice(in_local) }
        }
        [("global", on_device, memory), ("local", tiles_on_device, tiles)].iter().try_for_each(
            |(space, buffer, bits)| {
                let title =
                    format!("{space} memory after copying {count} elements of {width} lanes with stride {stride}");
                t.check(&buffer.read()?).title(title).each_as(element, |i| (i % lanes < width).then_some(bits[i]))
            },
        )
    }
}

impl Named for Transfer {
    fn name(&self) -> String {
        let direction = if self.to_local { "to_local" } else { "to_global" };
        format!("{}::{direction}{}", self.function(), if self.at_page_end { "::page_end" } else { "" })
    }
}

fn widths(t: &Test, element: Type) -> Vec<usize> {
    supported_widths(t, if t.thorough() { WIDTHS.to_vec() } else { vec![1, WIDTHS[1 + (element as usize + 2) % 5]] })
}

/// An async copy moves exactly the elements asked for, fewer or more than the group has work-items; a 3-vector
/// takes the room of four. Each type is tried as a scalar and in one width, or in all with `--thorough`. In the
/// `page_end` cases nothing can be read or written after the last element in global memory.
///
/// Kernel: barrier/async.cl async_copy
fn copies(t: &Test, (transfer, element): (Transfer, Type)) -> Outcome {
    t.require(Need::Type(element))?;
    if transfer.strided {
        t.require(Need::OpenCl(1, 1))?;
    }
    let widths = widths(t, element);
    // The copies have the same overloads in every version, and `wait_group_events` has cases for 1.2.
    let languages = Languages::in_turn(if element.is_float() { 2 } else { 0 });
    let sizes = [(1, 2), (7, 5), (24, 1), (41, 3)];
    let sizes = if transfer.at_page_end { &sizes[3..] } else { &sizes };
    languages.each_set(t, widths.iter().map(|&width| transfer.source(element, width)), |kernels| {
        kernels.iter().zip(&widths).try_for_each(|(kernel, &width)| {
            sizes.iter().try_for_each(|&(count, stride)| transfer.check(t, kernel, (element, width), count, stride))
        })
    })
}
make_utest!(
    copies,
    unnamed_params = Type::ALL.into_iter().flat_map(|element| {
        pairs([false, true], [(false, true), (false, false), (true, true), (true, false)])
            .into_iter()
            .map(move |(at_page_end, (strided, to_local))| (Transfer { strided, to_local, at_page_end }, element))
    }),
);

const WAITS: &[Idiom] = &[
    Idiom("one_event", mirrored),
    Idiom("shared_event", mirrored),
    Idiom("event_list", mirrored),
    Idiom("round_trip", mirrored),
];

/// Once `wait_group_events` returns, every copy tied to its events is complete for every work-item.
///
/// Table: WAITS
/// Kernel: barrier/async.cl *
fn wait_group_events(t: &Test, case: (Idiom, Build)) -> Outcome {
    run(t, FILE, case, &[21])
}
make_utest!(
    wait_group_events,
    requires = [Need::OpenCl(1, 1)],
    params = in_builds(WAITS, &[Build::Plain, Build::Language(Version(1, 2)), Build::Newest])
        .chain([(WAITS[0], Build::Unoptimised)])
);

/// `prefetch` changes no result, and its arguments may differ between work-items.
///
/// Kernel: barrier/async.cl after_prefetch
fn prefetch(t: &Test) -> Outcome {
    run(t, FILE, (Idiom("after_prefetch", mirrored), Build::Plain), &[21])
}
make_utest!(prefetch);

/// `prefetch` takes a global pointer to every type, and may name the last elements of a buffer.
///
/// Kernel: barrier/async.cl prefetch_rest
fn prefetch_type(t: &Test, (_, element): (&str, Type)) -> Outcome {
    t.require(Need::Type(element))?;
    let vectors = Vector::each(&[element], &widths(t, element));
    let source = |vector| Source::template(FILE, "prefetch_rest").part("T", vector);
    let (bytes, items) = (t.random::<u8>(1024), 7);
    Languages::V1_2.each_set(t, vectors.iter().map(source), |kernels| {
        let memory = t.buffer_at_page_end(&bytes)?;
        kernels.iter().zip(&vectors).try_for_each(|(kernel, vector)| {
            let (first, out) = (bytes.len() - items * vector.size(), t.output::<u8>(items)?);
            kernel.launch(NdRange::new([items], [1]), (&out, &memory, first as u32))?;
            t.check(&out.read()?).title(vector.to_string()).each(|item| bytes[first + item * vector.size()])
        })
    })
}
make_utest!(prefetch_type, unnamed_params = pairs(["prefetch"], Type::ALL));
