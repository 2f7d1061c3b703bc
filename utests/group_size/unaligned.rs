//! Groups that leave the last hardware thread partly empty.
//!
//! Kernel: compiler_group_size.cl compiler_group_size
//! Spec: OpenCL API, Mapping Work-items Onto an ND-range

use bytemuck::{Pod, Zeroable};
use cl_utest::rand::RngExt;
use cl_utest::{Kernel, NdRange, Outcome, Source, Stop, Test, make_utest, poison};

fn each_item_runs_once<const N: usize>(t: &Test, global: [usize; N], locals: [[usize; N]; 3]) -> Outcome {
    let kernel = t.kernel("compiler_group_size")?;
    for local in locals {
        let local = kernel.fit(local)?;
        // Only a device too small for the wanted groups changes the global size.
        let range = NdRange::of_groups(std::array::from_fn::<_, N, _>(|axis| global[axis] / local[axis]), local);
        let dst = t.output::<u32>(range.items())?;
        kernel.launch(range, (&dst,))?;
        t.expect_each(&dst.map()?, |i| i as u32)?;
    }
    Ok(())
}

/// Every work-item of a 1D range runs once, whatever the group size.
fn compiler_group_size1(t: &Test) -> Outcome {
    each_item_runs_once(t, [3808], [[7], [17], [32]])
}
make_utest!(compiler_group_size1);

/// Every work-item of a 2D range runs once, whatever the group size.
fn compiler_group_size2(t: &Test) -> Outcome {
    each_item_runs_once(t, [68, 8], [[2, 2], [4, 4], [17, 4]])
}
make_utest!(compiler_group_size2);

/// Every work-item of a 3D range runs once, whatever the group size.
fn compiler_group_size3(t: &Test) -> Outcome {
    each_item_runs_once(t, [68, 8, 4], [[2, 2, 2], [4, 4, 1], [17, 4, 2]])
}
make_utest!(compiler_group_size3);

/// The elements from `origin + begin` to `origin + end`, laid out 16:16:32.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Span {
    begin: u16,
    end: u16,
    origin: u32,
}

/// Gives each item a span of its own, and lets only the first `active` of them paint it.
fn paint_spans(t: &Test, kernel: &Kernel) -> Outcome {
    const STRIDE: usize = 8;
    for (groups, local, active) in [(1, 1, 1), (5, 7, 30), (3, 17, 35), (4, 32, 97)] {
        let range = NdRange::of_groups([groups], kernel.fit([local])?);
        let active = range.items().min(active);
        let colour = t.rng().random_range(1..1_u32 << 31);
        let first_and_last = |item: usize| (item * STRIDE + item % 3, item * STRIDE + item % 3 + (item + 2) % 5);
        let span = |item| {
            let (first, last) = first_and_last(item);
            // Bit 15 of `begin` and `end` shows a sign extension; the origin wraps to make up for it.
            let begin = if item == 0 { 0 } else { t.rng().random_range(1..0xfff0_u16) };
            Span { begin, end: begin + (last - first) as u16, origin: (first as u32).wrapping_sub(begin.into()) }
        };
        let src = t.input(&(0..range.items()).map(span).collect::<Vec<_>>())?;
        let dst = t.output::<u32>(range.items() * STRIDE)?;
        kernel.launch(range, (&src, &dst, active as u32, colour))?;
        t.check(&dst.map()?).per_item(STRIDE).each(|i| {
            let (first, last) = first_and_last(i / STRIDE);
            if i / STRIDE < active && (first..=last).contains(&i) { colour } else { poison() }
        })?;
    }
    Ok(())
}

/// Items that return early write nothing, and the others loop over bounds from a 16:16:32 struct.
///
/// Kernel: compiler_group_size.cl compiler_group_size4
fn compiler_group_size4(t: &Test) -> Outcome {
    paint_spans(t, &t.kernel(Source::file("compiler_group_size", "compiler_group_size4"))?)
}
make_utest!(compiler_group_size4);

/// The same with true bit-fields, which OpenCL C forbids unless the compiler has Clang's extension.
///
/// Kernel: compiler_group_size.cl has_bit_fields compiler_group_size4
/// Spec: OpenCL C, Restrictions
fn compiler_group_size4_bitfields(t: &Test) -> Outcome {
    let source = |kernel| Source::file("compiler_group_size", kernel).define("WANT_BIT_FIELDS", 1);
    let supported = t.output::<u32>(1)?;
    t.kernel(source("has_bit_fields"))?.launch(NdRange::new([1], [1]), (&supported,))?;
    let supported = supported.read()?;
    t.expect_each(&supported, |_| cl_utest::Want::Between(0, 1))?;
    if supported[0] == 0 {
        return Err(Stop::skip("needs bit-fields (__cl_clang_bitfields), which OpenCL C does not have"));
    }
    paint_spans(t, &t.kernel(source("compiler_group_size4"))?)
}
make_utest!(compiler_group_size4_bitfields);
