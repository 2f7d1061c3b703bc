//! Calls from several host threads at once.

use cl_utest::{Kernel, NdRange, Need, Outcome, Source, Test, make_utest};
use std::sync::Barrier;
use std::thread;

const ITEMS: usize = 64;
const LAUNCHES: usize = 8;

/// Two threads that create buffers, launch kernels and read results on one queue each get their own results.
///
/// Kernel: threads.cl mix_in
/// Spec: OpenCL API, Multiple Host Threads
fn shared_queue(t: &Test) -> Outcome {
    let source = Source::file("threads", "mix_in");
    let kernels = t.kernels([source.clone(), source])?;
    let start = Barrier::new(kernels.len());
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for (number, kernel) in (1..).zip(&kernels) {
            let (values, amounts, start) = (t.random(ITEMS), t.random(LAUNCHES), &start);
            threads.push(scope.spawn(move || {
                start.wait();
                mix_in(t, kernel, &format!("thread {number}"), values, &amounts)
            }));
        }
        threads.into_iter().try_for_each(|thread| thread.join().expect("a thread of the test has panicked"))
    })
}
// OpenCL 1.0 does not promise that a queue is thread-safe.
make_utest!(shared_queue, requires = [Need::OpenCl(1, 1)]);

fn mix_in(t: &Test, kernel: &Kernel, title: &str, mut expected: Vec<u32>, amounts: &[u32]) -> Outcome {
    let values = t.buffer(&expected)?;
    for &amount in amounts {
        kernel.launch(NdRange::any_local([ITEMS]), (&values, amount))?;
        expected.iter_mut().for_each(|value| *value = value.wrapping_mul(31).wrapping_add(amount));
        t.check(&values.read()?).title(title).each(|i| expected[i])?;
    }
    Ok(())
}
