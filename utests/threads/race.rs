//! Starts threads so that their first calls meet.

use cl_utest::{Need, Outcome};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

/// OpenCL 1.0 does not promise that calls are thread-safe.
pub const THREAD_SAFETY: Need = Need::OpenCl(1, 1);
pub const THREADS: usize = 4;

/// Gives each input to a thread of its own, together with the thread's number.
pub fn each<I: Send>(inputs: impl IntoIterator<Item = I>, work: impl Fn(usize, I) -> Outcome + Sync) -> Outcome {
    let inputs: Vec<I> = inputs.into_iter().collect();
    let missing = AtomicUsize::new(inputs.len());
    let run = |number, input| {
        missing.fetch_sub(1, SeqCst);
        // A barrier would wake the threads one by one, further apart than most calls take.
        while missing.load(SeqCst) > 0 {
            thread::yield_now();
        }
        work(number, input)
    };
    thread::scope(|scope| {
        let run = &run;
        let start = |(number, input)| scope.spawn(move || run(number, input));
        let threads: Vec<_> = inputs.into_iter().enumerate().map(start).collect();
        threads.into_iter().try_for_each(|thread| thread.join().expect("a thread of the test has panicked"))
    })
}

/// Runs `work` in [`THREADS`] threads.
pub fn all(work: impl Fn(usize) -> Outcome + Sync) -> Outcome {
    each(0..THREADS, |thread, _| work(thread))
}

/// What a thread calls its checks.
pub fn title(thread: usize) -> String {
    format!("thread {}", thread + 1)
}
