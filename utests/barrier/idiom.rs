//! Runs a kernel that has the parameters of idioms.cl against a model of one work-item.

use crate::support::build::Build;
use crate::support::groups::most_items_with_local;
use crate::support::languages::Languages;
use cl_utest::{Kernel, Local, Named, NdRange, Need, Outcome, Source, Test};

/// The kernels' argument `n`, which also fills `scratch`.
pub const N: u32 = 5;

/// The templates that use atomics or 3-vectors.
const SINCE_1_1: [&str; 4] = ["sum_by_atomics", "sort_until_settled", "vectors", "atomic_result"];

/// What the work-item `me` stores, given the inputs of its group.
pub type Model = fn(inputs: &[u32], me: usize) -> u32;

/// A template's name, and its model.
#[derive(Clone, Copy)]
pub struct Idiom(pub &'static str, pub Model);

impl Named for Idiom {
    fn name(&self) -> String {
        self.0.into()
    }
}

pub fn mirrored(inputs: &[u32], me: usize) -> u32 {
    inputs[inputs.len() - 1 - me]
}

/// Every idiom in every build, with those that can share a program side by side.
pub fn in_builds(idioms: &'static [Idiom], builds: &'static [Build]) -> impl Iterator<Item = (Idiom, Build)> {
    builds.iter().flat_map(move |&build| idioms.iter().map(move |&idiom| (idiom, build)))
}

/// Only the plain build gets more than the first size, unless `--thorough`.
pub fn run(t: &Test, file: &str, (idiom, build): (Idiom, Build), sizes: &[usize]) -> Outcome {
    let sampled = if build == Build::Plain || t.thorough() { sizes } else { &sizes[..1] };
    let source = build.apply(t, Source::template(file, idiom.0))?;
    run_as(t, source, idiom, build.languages(Languages::UNNAMED), sampled)
}

/// For a case whose name says nothing of its build.
pub fn run_as(t: &Test, source: Source, Idiom(name, model): Idiom, languages: Languages, sizes: &[usize]) -> Outcome {
    if SINCE_1_1.contains(&name) {
        t.require(Need::Language(1, 1))?;
    }
    languages.each(t, source, |kernel| launch(t, kernel, model, sizes))
}

/// Launches three groups of each size.
fn launch(t: &Test, kernel: &Kernel, model: Model, sizes: &[usize]) -> Outcome {
    for &size in sizes.iter().chain(if t.thorough() { &[1, 2, 4, 128][..] } else { &[] }) {
        let [fitted] = kernel.fit([size.min(most_items_with_local(t, 2 * size_of::<u32>())?)])?;
        let size = if size.is_power_of_two() { 1 << fitted.ilog2() } else { fitted };
        let range = NdRange::of_groups([3], [size]);
        let inputs = t.random::<u32>(range.items());
        let out = t.output::<u32>(range.items())?;
        let scratch = t.buffer(&vec![N; range.items()])?;
        kernel.launch(range, (&out, &t.input(&inputs)?, &scratch, Local::of::<u32>(2 * size), N))?;
        t.expect_each(&out.read()?, |item| model(&inputs[item / size * size..][..size], item % size))?;
    }
    Ok(())
}
