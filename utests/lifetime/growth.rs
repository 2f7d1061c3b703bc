//! Repeating a step does not take ever more memory.

use super::programs::PROGRAMS;
use super::scene::Scene;
use super::uses::*;
use crate::support::tables::Row;
use cl_utest::api::finish;
use cl_utest::{Need, Outcome, Result, Test, make_utest, untraced};

/// Half of the smallest block that `malloc` hands out.
const LEAST_LEAK: i32 = 16;
const SHORT_ROUND: i32 = 16;
const LONG_ROUND: i32 = 400;
const LONG_ROUNDS: usize = 8;

/// The bytes that `malloc` has handed out, modulo 2^32. Unlike the resident size, it is exact and falls again.
#[cfg(target_env = "gnu")]
fn heap_in_use() -> Result<i32> {
    // SAFETY: the call only reads the allocator's statistics, under its locks.
    let heap = unsafe { libc::mallinfo() };
    Ok(heap.uordblks.wrapping_add(heap.hblkhd))
}

#[cfg(not(target_env = "gnu"))]
fn heap_in_use() -> Result<i32> {
    Err(cl_utest::Stop::skip("needs the heap statistics of the GNU C library"))
}

/// Fails if the heap grows with each step in every one of several long rounds. A cache or a pool stops growing.
pub fn expect_no_growth(t: &Test, step: impl Fn(i32) -> Outcome) -> Outcome {
    let bytes_per_step = |steps: i32| {
        let before = heap_in_use()?;
        untraced(|| (0..steps).try_for_each(&step))?;
        Result::Ok(heap_in_use()?.wrapping_sub(before) / steps)
    };
    step(1)?;
    bytes_per_step(SHORT_ROUND)?;
    // Memory that a driver's thread frees late can make one round look flat, but not two in a row.
    let mut least = bytes_per_step(SHORT_ROUND)?.max(bytes_per_step(SHORT_ROUND)?);
    for round in 0..LONG_ROUNDS {
        if least >= LEAST_LEAK {
            let bytes = bytes_per_step(LONG_ROUND)?;
            least = if round == 0 { bytes } else { least.min(bytes) };
        }
    }
    t.expect(least < LEAST_LEAK, || {
        format!("the heap grew by at least {least} bytes a step in each of {LONG_ROUNDS} rounds of {LONG_ROUND} steps")
    })
}

fn all_uses() -> Vec<Use> {
    let memory = [BUFFERS, MAPS, SUB_BUFFERS, IMAGES, LAUNCHES, REFUSALS, PIPES];
    [memory.concat(), [EVENTS, SAMPLERS, SVM, SVM_FREE, SVM_FREE_CALLBACK, PROGRAMS].concat()].concat()
}

/// Objects that are released, and commands that have finished, give their memory back.
///
/// Kernel: lifetime.cl stage sample
/// Spec: OpenCL API, Shared OpenCL Objects
/// Table: lifetime/uses.rs BUFFERS
fn no_growth(t: &Test, Row(_, run): Use) -> Outcome {
    let scene = Scene::shared(t)?;
    expect_no_growth(t, |step| {
        scene.has_events.set(step % 2 == 1);
        run(&scene)?;
        finish(&scene.queue).map(|()| drop(scene.take_made()))
    })
}
make_utest!(no_growth, requires = [Need::OpenCl(1, 2)], params = all_uses());
