//! Repeating a step does not take ever more memory.

use super::programs::PROGRAMS;
use super::scene::Scene;
use super::uses::*;
use crate::support::tables::Row;
use crate::threads::mixing::source_program;
use cl_utest::api::{build_program, create_buffer, create_context, create_queue, finish, on};
use cl_utest::{Handle, Need, Outcome, Result, Stop, Test, make_utest, untraced};
use std::time::{Duration, Instant};

/// Half of the smallest block that `malloc` hands out.
const LEAST_LEAK: i32 = 16;
const SHORT_ROUND: i32 = 16;
const LONG_ROUND: i32 = 256;
/// Where threads free memory late, the heap can grow in eight rounds in a row with no leak.
const LONG_ROUNDS: usize = 16;
const TIME_OF_ROUND: Duration = Duration::from_millis(600);
/// After this time, a round that grows and is cut short ends the case.
const PATIENCE: Duration = Duration::from_secs(4);

const BUILDS: usize = 12;
const STATEMENTS: i32 = 256;
/// In bytes. A compiler's own form of a statement takes far more, and what a driver may note of a build far less.
const LEAST_CODE_OF_STATEMENT: i32 = 200;

/// The bytes that `malloc` has handed out, modulo 2^32. Unlike the resident size, it is exact and falls again.
#[cfg(target_env = "gnu")]
fn heap_in_use() -> Result<i32> {
    // SAFETY: the call only reads the allocator's statistics, under its locks.
    let heap = unsafe { libc::mallinfo() };
    Ok(heap.uordblks.wrapping_add(heap.hblkhd))
}

#[cfg(not(target_env = "gnu"))]
fn heap_in_use() -> Result<i32> {
    Err(Stop::skip("needs the heap statistics of the GNU C library"))
}

/// What repeating a step did to the heap.
struct Round {
    bytes_a_step: i32,
    is_whole: bool,
}

impl Round {
    fn run(steps: i32, step: &impl Fn(i32) -> Outcome) -> Result<Self> {
        let (before, deadline) = (heap_in_use()?, Instant::now() + TIME_OF_ROUND);
        let mut done = 0;
        // Odd and even steps may differ, so a round has both.
        while done < steps && (done < 2 || Instant::now() < deadline) {
            untraced(|| step(done))?;
            done += 1;
        }
        Ok(Self { bytes_a_step: heap_in_use()?.wrapping_sub(before) / done, is_whole: done == steps })
    }

    fn grew(&self) -> bool {
        self.bytes_a_step >= LEAST_LEAK
    }
}

/// Fails if the heap grows with each step in every one of several long rounds. A cache or a pool stops growing.
pub fn expect_no_growth(t: &Test, step: impl Fn(i32) -> Outcome) -> Outcome {
    let started = Instant::now();
    let checked_round = |steps| match Round::run(steps, &step)? {
        round if round.grew() && !round.is_whole && started.elapsed() > PATIENCE => {
            Err(Stop::skip("the heap grows, but the steps are too slow to tell a leak from a cache"))
        }
        round => Ok(round),
    };
    step(1)?;
    Round::run(SHORT_ROUND, &step)?;
    // Memory that a driver's thread frees late can make one round look flat, but not two in a row.
    let is_suspect = checked_round(SHORT_ROUND)?.grew() || checked_round(SHORT_ROUND)?.grew();
    let mut grown = Vec::new();
    while is_suspect && grown.len() < LONG_ROUNDS {
        let round = checked_round(LONG_ROUND)?;
        if !round.grew() {
            break;
        }
        grown.extend(round.is_whole.then_some(round.bytes_a_step));
    }
    t.expect(grown.len() < LONG_ROUNDS, || {
        format!("the heap grew in each round of {LONG_ROUND} steps, by these bytes a step: {grown:?}")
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

/// A context that is released with its queue and its buffer gives its memory back.
///
/// Kernel: none
/// Spec: OpenCL API, Contexts
fn contexts_do_not_grow(t: &Test) -> Outcome {
    expect_no_growth(t, |_| {
        let context = create_context(t.device())?;
        let (queue, buffer) = (create_queue(&context, t.device(), 0)?, create_buffer(&context, 0, 64, None)?);
        on(&queue).copy((&buffer, 0), (&buffer, 32), 32)?;
        finish(&queue)
    })
}
make_utest!(contexts_do_not_grow);

/// A program's code is freed when the program is built again, and when it is released.
///
/// Kernel: lifetime/long_kernel.cl long_kernel
/// Spec: OpenCL API, Building Program Executables
/// Spec: OpenCL API, Retaining and Releasing Program Objects
fn builds_do_not_grow(t: &Test, Row(_, keeps_program): Row<bool>) -> Outcome {
    // Builds are too slow for long rounds, so the program is large enough for its code to stand out in each.
    let create = || source_program(t, t.context(), "lifetime/long_kernel");
    let kept = create()?;
    let build = |program: &Handle| build_program(program, &[t.device()], None, None);
    let step = || if keeps_program { build(&kept) } else { build(&create()?) };
    step()?;
    let mut grown = Vec::new();
    while grown.len() < BUILDS {
        let before = heap_in_use()?;
        untraced(step)?;
        match heap_in_use()?.wrapping_sub(before) {
            bytes if bytes >= STATEMENTS * LEAST_CODE_OF_STATEMENT => grown.push(bytes),
            _ => break,
        }
    }
    t.expect(grown.len() < BUILDS, || format!("the heap grew with each build, by these bytes: {grown:?}"))
}
make_utest!(builds_do_not_grow, params = [Row("same_program", true), Row("new_programs", false)]);
