//! The throughput of arithmetic and of math functions.

use super::support::{busy_items, by_device, expect_same, in_groups, tiled};
use cl_utest::rand::RngExt;
use cl_utest::{Named, Outcome, Source, Test, Want, Work, make_benchmark};

const GROUP: usize = 256;
/// The inputs repeat after so many, which are all that the host has to compute.
const DISTINCT: usize = 61;

fn trips(t: &Test) -> usize {
    by_device(t, 64, 512)
}

/// A name, an expression in OpenCL C, and the same on the host.
#[derive(Clone, Copy)]
struct Row<F>(&'static str, &'static str, F);

impl<F> Named for Row<F> {
    fn name(&self) -> String {
        self.0.into()
    }
}

type FloatRow = Row<fn(f64) -> f64>;
type IntegerRow = Row<fn(u32, u32) -> u32>;

/// Each is positive for an `x` from 0.25 to 1.25.
const FLOAT: [FloatRow; 6] = [
    Row("multiply_add", "x * x + 0.5f", |x| x * x + 0.5),
    Row("sqrt", "sqrt(x)", f64::sqrt),
    Row("sin", "sin(x)", f64::sin),
    Row("exp", "exp(x)", f64::exp),
    Row("log", "log(x + 1)", f64::ln_1p),
    Row("pow", "pow(x, x)", |x| x.powf(x)),
];

const INTEGER: [IntegerRow; 2] = [
    Row("multiply_add", "x * x + y", |x, y| x.wrapping_mul(x).wrapping_add(y)),
    Row("divide", "x + y / (x >> 20 | 1)", |x, y| x.wrapping_add(y / (x >> 20 | 1))),
];

/// The rate at which a function of a `float` is computed and added to a sum.
///
/// Kernel: bench/math.cl sum_of_calls
/// Spec: OpenCL C, Math Functions
/// Table: FLOAT
fn float(t: &Test, Row(_, call, function): FloatRow) -> Outcome {
    let (items, trips) = (busy_items(t)?, trips(t));
    let kernel = t.kernel(Source::template("bench/math", "sum_of_calls").define("CALL", call))?;
    // These and their steps are exact in a `float`.
    let starts: Vec<f32> = (0..DISTINCT).map(|_| t.rng().random_range(1024..3072) as f32 / 4096.0).collect();
    let step = 0.5 / trips as f32;
    let (input, sums) = (t.input(&tiled(&starts, items))?, t.output::<f32>(items)?);
    let (work, range) = (Work::Operations(items * trips), in_groups(&kernel, items, GROUP)?);
    t.time_kernel(work, &kernel, range, (&input, &sums, step, trips as u32))?;

    // No call may be more than 16 ulp off, and no addition more than 1. All terms are positive, so these add up.
    let error = (32 + trips) as f64 * f64::from(f32::EPSILON);
    let sum = |&start: &f32| (0..trips).map(|trip| function(f64::from(start + trip as f32 * step))).sum::<f64>();
    let allowed = |sum: f64| [1.0 - error, 1.0 + error].map(|factor| (sum * factor) as f32);
    let bounds: Vec<[f32; 2]> = starts.iter().map(sum).map(allowed).collect();
    t.expect_each(&sums.read()?, |item| Want::Between(bounds[item % DISTINCT][0], bounds[item % DISTINCT][1]))
}
make_benchmark!(float, params = FLOAT);

/// The rate of an operation on `uint`, in a chain in which each needs the result of the one before.
///
/// Kernel: bench/math.cl chain_of_calls
/// Spec: OpenCL C, Arithmetic Operators
/// Table: INTEGER
fn integer(t: &Test, Row(_, call, function): IntegerRow) -> Outcome {
    let (items, trips) = (busy_items(t)?, trips(t));
    let kernel = t.kernel(Source::template("bench/math", "chain_of_calls").define("CALL", call))?;
    let starts = t.random::<u32>(DISTINCT);
    let (input, output) = (t.input(&tiled(&starts, items))?, t.output::<u32>(items)?);
    let (work, range) = (Work::Operations(items * trips), in_groups(&kernel, items, GROUP)?);
    t.time_kernel(work, &kernel, range, (&input, &output, trips as u32))?;
    let end = |&start: &u32| (0..trips as u32).fold(start, |x, trip| function(x, start ^ trip));
    expect_same(t, &output.read()?, &tiled(&Vec::from_iter(starts.iter().map(end)), items))
}
make_benchmark!(integer, params = INTEGER);
