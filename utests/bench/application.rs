//! Whole kernels, as programs write them.
//!
//! Spec: OpenCL API, Executing Kernels

use super::support::{busy_items, by_device, expect_same, in_groups, large_size, random_words, tiled};
use cl_utest::{Local, NdRange, Outcome, Result, Source, Test, Work, make_benchmark};

/// Small whole numbers, whose products and sums are exact in any order.
fn small_numbers(t: &Test, len: usize) -> Vec<f32> {
    t.random::<u8>(len).into_iter().map(|byte| f32::from(byte % 16)).collect()
}

/// The side of a square of `float`: a power of two that fits the device.
fn side(t: &Test, on_cpu: usize, on_gpu: usize) -> Result<usize> {
    Ok(by_device(t, on_cpu, on_gpu).min(1 << ((large_size(t)? / 4).ilog2() / 2)))
}

/// The rate of multiply-adds in a product of square `float` matrices, with tiles in local memory.
///
/// Kernel: bench/application.cl matrix_product
fn matrix_product(t: &Test) -> Outcome {
    // The left matrix's rows repeat after so many, and so do the product's.
    const DISTINCT_ROWS: usize = 3;
    let build = |tile: usize| t.kernel(Source::template("bench/application", "matrix_product").define("TILE", tile));
    let usual = build(16)?;
    let (tile, kernel) = if usual.allows([16, 16])? { (16, usual) } else { (4, build(4)?) };
    let side = side(t, 128, 2048)?;
    let (rows, right) = (small_numbers(t, DISTINCT_ROWS * side), tiled(&small_numbers(t, 4099), side * side));
    let (a, b, product) = (t.input(&tiled(&rows, side * side))?, t.input(&right)?, t.output::<f32>(side * side)?);
    let range = NdRange::new([side; 2], [tile; 2]);
    t.time_kernel(Work::Operations(side.pow(3)), &kernel, range, (&a, &b, &product))?;
    let mut expected = vec![0.0; rows.len()];
    for (sums, row) in expected.chunks_mut(side).zip(rows.chunks(side)) {
        for (factor, other) in row.iter().zip(right.chunks(side)) {
            sums.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
        }
    }
    expect_same(t, &product.read()?, &tiled(&expected, side * side))
}
make_benchmark!(matrix_product);

/// The rate of elements in a prefix sum of each work-group's part of a buffer, by steps in local memory.
///
/// Kernel: bench/application.cl scan
fn scan(t: &Test) -> Outcome {
    let kernel = t.kernel(Source::template("bench/application", "scan"))?;
    let mut words = random_words(t, (4 * busy_items(t)?).min(large_size(t)? / 4));
    let (input, sums) = (t.input(&words)?, t.output::<u32>(words.len())?);
    let range = in_groups(&kernel, words.len(), 256)?;
    let group = range.local_size(0)[0];
    t.time_kernel(Work::Operations(words.len()), &kernel, range, (&input, &sums, Local::of::<u32>(group)))?;
    for part in words.chunks_mut(group) {
        (1..group).for_each(|index| part[index] = part[index].wrapping_add(part[index - 1]));
    }
    expect_same(t, &sums.read()?, &words)
}
make_benchmark!(scan);

/// The rate of points in a five-point stencil on a square of `float` that wraps round.
///
/// Kernel: bench/application.cl stencil
fn stencil(t: &Test) -> Outcome {
    // The rows repeat after so many, which divides the side.
    const DISTINCT_ROWS: usize = 8;
    let kernel = t.kernel(Source::template("bench/application", "stencil"))?;
    let side = side(t, 512, 4096)?;
    let rows = small_numbers(t, DISTINCT_ROWS * side);
    let (input, output) = (t.input(&tiled(&rows, side * side))?, t.output::<f32>(side * side)?);
    t.time_kernel(Work::Operations(side * side), &kernel, NdRange::any_local([side; 2]), (&input, &output))?;
    let at = |x: usize, y: usize| rows[y % DISTINCT_ROWS * side + x % side];
    let point = |index: usize| {
        let (x, y) = (side + index % side, side + index / side);
        4.0 * at(x, y) + at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1)
    };
    expect_same(t, &output.read()?, &tiled(&Vec::from_iter((0..rows.len()).map(point)), side * side))
}
make_benchmark!(stencil);
