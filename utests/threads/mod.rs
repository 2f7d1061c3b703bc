//! Calls from several host threads at once.

mod callbacks;
pub mod events;
pub mod memory;
pub mod mixing;
mod objects;
mod programs;
mod queues;
mod race;

use cl_utest::{Kernel, NdRange, Need, Outcome, Source, Test, make_utest};
use mixing::{ITEMS, mixed};

const LAUNCHES: usize = 8;

/// Two threads that create buffers, launch kernels and read results on one queue each get their own results.
///
/// Kernel: threads.cl mix_in
/// Spec: OpenCL API, Multiple Host Threads
fn shared_queue(t: &Test) -> Outcome {
    let source = Source::file("threads", "mix_in");
    let kernels = t.kernels([source.clone(), source])?;
    let inputs = kernels.iter().map(|kernel| (kernel, t.random(ITEMS), t.random(LAUNCHES)));
    race::each(inputs, |thread, (kernel, values, amounts)| mix_in(t, kernel, &race::title(thread), values, &amounts))
}
// OpenCL 1.0 does not promise that a queue is thread-safe.
make_utest!(shared_queue, requires = [Need::OpenCl(1, 1)]);

fn mix_in(t: &Test, kernel: &Kernel, title: &str, mut expected: Vec<u32>, amounts: &[u32]) -> Outcome {
    let values = t.buffer(&expected)?;
    for &amount in amounts {
        kernel.launch(NdRange::any_local([ITEMS]), (&values, amount))?;
        expected.iter_mut().for_each(|value| *value = mixed(*value, amount));
        t.check(&values.read()?).title(title).each(|i| expected[i])?;
    }
    Ok(())
}
