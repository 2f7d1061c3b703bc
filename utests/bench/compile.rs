//! The CPU time from a kernel's source to its first result. The launch counts because some drivers compile only then.
//!
//! Kernel: bench/compile.cl compiled
//! Spec: OpenCL API, Building Program Executables

use super::support::in_groups;
use cl_utest::{Data, Outcome, Result, Source, Test, make_benchmark};

const ITEMS: usize = 64;

/// A macro of the kernel file.
#[derive(Clone, Copy)]
enum Step {
    Plain,
    Branch,
    Exchange,
    Gather,
}

/// So many steps, one after the other.
#[derive(Clone, Copy)]
pub struct Body(Step, usize);

pub const SMALL: Body = Body(Step::Plain, 1);

pub struct Ran {
    body: Body,
    salt: u32,
    group: usize,
    input: Vec<u32>,
    output: Data<u32>,
}

/// Each `repetition` has a program of its own.
pub fn build_and_run(t: &Test, body @ Body(step, count): Body, repetition: usize) -> Result<Ran> {
    let text = match step {
        Step::Plain => "PLAIN ".repeat(count),
        Step::Branch => "BRANCH ".repeat(count),
        Step::Exchange => "EXCHANGE ".repeat(count),
        Step::Gather => format!("UNROLLED_GATHERS({count})"),
    };
    let salt = 1001 + 2 * repetition as u32;
    let source = Source::file("bench/compile", "compiled").define("ITEMS", ITEMS).define("SALT", salt);
    let kernel = t.kernel(source.define("BODY", text))?;
    let (input, range) = (t.random::<u32>(ITEMS), in_groups(&kernel, ITEMS, ITEMS)?);
    let (values, output) = (t.input(&input)?, t.output::<u32>(ITEMS)?);
    kernel.launch(range, (&values, &output))?;
    Ok(Ran { body, salt, group: range.local_size(0)[0], input, output: output.read()? })
}

impl Ran {
    pub fn expect(&self, t: &Test) -> Outcome {
        let Body(step, count) = self.body;
        let mix = |x: u32| x.rotate_left(7).wrapping_mul(0x9E37_79B1).wrapping_add(self.salt);
        let load = |index: u32| self.input[index as usize % ITEMS];
        let next = |x: &[u32], item: usize| match step {
            Step::Plain => mix(x[item]),
            Step::Branch if x[item] & 256 == 0 => x[item].wrapping_add(load(x[item] >> 9)),
            Step::Branch | Step::Gather => mix(x[item]) ^ load(x[item]),
            Step::Exchange => mix(x[item]) ^ x[item - item % self.group + (item + 1) % self.group],
        };
        let expected = (0..count).fold(self.input.clone(), |x, _| (0..ITEMS).map(|item| next(&x, item)).collect());
        t.expect_each(&self.output, |item| expected[item])
    }
}

fn time(t: &Test, body: Body) -> Outcome {
    t.time_cpu(|repetition| build_and_run(t, body, repetition))?.expect(t)
}

/// The CPU time to build and first launch a kernel of one statement.
fn small(t: &Test) -> Outcome {
    time(t, SMALL)
}
make_benchmark!(small);

/// The CPU time to build and first launch a kernel of 64 branches with loads.
fn large(t: &Test) -> Outcome {
    time(t, Body(Step::Branch, 64))
}
make_benchmark!(large);

/// The CPU time to build and first launch a kernel with this many barriers.
fn barriers(t: &Test, count: usize) -> Outcome {
    time(t, Body(Step::Exchange, count / 2))
}
make_benchmark!(barriers, params = [4_usize, 32]);

/// The CPU time to build and first launch a loop of this many trips that asks to be unrolled.
fn unrolling(t: &Test, trips: usize) -> Outcome {
    time(t, Body(Step::Gather, trips))
}
make_benchmark!(unrolling, params = [16_usize, 128]);
