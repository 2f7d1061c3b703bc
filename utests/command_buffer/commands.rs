//! What each recordable command does when it is replayed.
//!
//! Kernel: command_buffer.cl mix_bytes
//! Spec: OpenCL API, Recording Commands to a Command-Buffer

use super::support::COMMAND_BUFFER;
use super::support::calls::{create, finalize, replay};
use super::support::device::queue;
use super::support::memory::{Kind, Memory, SIZE};
use super::support::recording::record;
use super::support::samples::{FUNCTIONS, Sample, VARIANTS};
use super::support::scene::Scene;
use crate::support::tables::Row;
use cl_utest::api::finish;
use cl_utest::{Outcome, Test, make_utest};

/// A command does nothing when it is recorded. Each replay works on what the memory then holds, with the origins, sizes
/// and pattern of the recording, and changes no other byte.
///
/// Table: command_buffer/support/samples.rs FUNCTIONS
fn command(t: &Test, Row(_, sample): Row<Sample>) -> Outcome {
    let mut scene = Scene::new(t, sample)?;
    let commands = scene.recorded()?;
    finish(&scene.queue)?;
    scene.expect_unchanged(t, "after recording")?;
    for replay in 1..=3 {
        scene.refill(t)?;
        scene.expect_replay(t, &commands, &format!("after replay {replay}"))?;
    }
    commands.release()?;
    scene.expect_unchanged(t, "after the release")
}
make_utest!(command, requires = [COMMAND_BUFFER], params = FUNCTIONS.into_iter().chain(VARIANTS));

/// Commands in one command buffer may copy between parts of one buffer, and each sees what the one before has written.
///
/// Kernel: none
fn copies_within_a_buffer(t: &Test) -> Outcome {
    const PART: usize = 101;
    let (queue, mut expected) = (queue(t, 0)?, t.random::<u8>(SIZE));
    let (mut memory, commands) = (Memory::new(t, t.context(), Kind::Buffer)?, create(&[&queue], &[])?);
    memory.write(&queue, &expected)?;
    for from in (0..SIZE - 2 * PART).step_by(PART + 1) {
        record(&commands).copy(memory.object(), memory.object(), [from, from + PART], PART)?;
        expected.copy_within(from..from + PART, from + PART);
    }
    finalize(&commands)?;
    replay(&commands, &queue)?;
    memory.expect(t, &queue, "the buffer", &expected)
}
make_utest!(copies_within_a_buffer, requires = [COMMAND_BUFFER]);
