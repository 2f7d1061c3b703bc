//! A command buffer keeps what it uses alive, and no longer than it lives itself.
//!
//! Kernel: command_buffer.cl mix_bytes
//! Spec: OpenCL API, Command-Buffers

use super::support::calls::{create, enqueue, enqueue_with_event, finalize, replay};
use super::support::device::{other_context, queue, skip_unless};
use super::support::memory::Kind::{Buffer, Image2d, SubBuffer, Svm};
use super::support::memory::Memory;
use super::support::recording::record;
use super::support::samples::{AREA, COPY, Command, FUNCTIONS, RECT, Sample};
use super::support::scene::Scene;
use super::support::{COMMAND_BUFFER, poll};
use crate::support::tables::Row;
use cl_utest::api::{
    UserEvent, build_program, create_kernel, finish, program_with_source, set_context_destructor_callback,
    set_memory_destructor_callback, wait,
};
use cl_utest::{Callback, Handle, Need, Outcome, Result, Test, make_utest};

fn expect_destroyed(t: &Test, what: &str, destructor: &Callback) -> Outcome {
    poll(|| Ok(destructor.record()[0] > 0))?;
    t.check(destructor.record()).title(format!("calls of the destructor of {what}")).each(|i| (i == 0).then_some(1))
}

/// The kernel `mix_bytes`, as the only owner of its program.
fn own_kernel(t: &Test, context: &Handle) -> Result<Handle> {
    skip_unless(t.device().has_compiler, "a compiler")?;
    let program = program_with_source(context, &[&t.kernel_text("command_buffer")?], &[])?;
    build_program(&program, &[], None, None)?;
    let kernel = create_kernel(&program, "mix_bytes")?;
    program.release().map(|()| kernel)
}

/// A replay that has not yet completed still runs when its command buffer is released.
///
/// Table: command_buffer/support/samples.rs FUNCTIONS
fn released_while_pending(t: &Test, Row(_, sample): Row<Sample>) -> Outcome {
    let mut scene = Scene::new(t, sample)?;
    let (commands, gate) = (scene.recorded()?, UserEvent::new(t.context())?);
    enqueue(&commands, &[], &[gate.event()], None)?;
    // Nothing but events may be released while a user event is not set.
    gate.complete()?;
    commands.release()?;
    finish(&scene.queue)?;
    scene.expect_run(t, "after the replay")
}
make_utest!(released_while_pending, requires = [COMMAND_BUFFER], params = FUNCTIONS);

const COPIES: [Row<Sample>; 6] = [
    Row("buffer", Sample(COPY, Buffer, Buffer)),
    Row("sub_buffer", Sample(COPY, SubBuffer, Buffer)),
    Row("rectangle", Sample(RECT, Buffer, Buffer)),
    Row("buffer_to_image", Sample(Command::BufferToImage(20, AREA), Buffer, Image2d)),
    Row("image_to_buffer", Sample(Command::ImageToBuffer(AREA, 20), Image2d, Buffer)),
    Row("image", Sample(Command::CopyImage(AREA, [5, 6, 0]), Image2d, Image2d)),
];

/// A recorded copy keeps its source alive.
///
/// Kernel: none
/// Table: COPIES
fn source_released(t: &Test, Row(_, sample): Row<Sample>) -> Outcome {
    let mut scene = Scene::new(t, sample)?;
    let commands = scene.recorded()?;
    std::mem::replace(&mut scene.from, Memory::Null).release()?;
    // New memory would take the place of a source that has been freed.
    let _other = Scene::new(t, sample)?;
    (1..=2).try_for_each(|round| scene.expect_replay(t, &commands, &format!("after replay {round}")))
}
make_utest!(source_released, requires = [COMMAND_BUFFER], params = COPIES);

/// A recorded launch keeps its kernel and the kernel's program alive.
fn kernel_released(t: &Test) -> Outcome {
    let mut scene = Scene::in_context(t, Sample(Command::Launch, Buffer, Buffer), t.context(), queue(t, 0)?)?;
    scene.kernel = Some(own_kernel(t, t.context())?);
    let commands = scene.recorded()?;
    scene.kernel.take().map_or(Ok(()), Handle::release)?;
    (1..=2).try_for_each(|round| scene.expect_replay(t, &commands, &format!("after replay {round}")))?;
    commands.release()
}
make_utest!(kernel_released, requires = [COMMAND_BUFFER]);

/// A command buffer keeps its queue alive, for recording and for replays.
fn queue_released(t: &Test) -> Outcome {
    let mut scene = Scene::new(t, Sample(Command::Launch, Buffer, Buffer))?;
    let queue = queue(t, 0)?;
    let commands = create(&[&queue], &[])?;
    queue.release()?;
    scene.record(record(&commands))?;
    finalize(&commands)?;
    let event = enqueue_with_event(&commands, &[], &[])?;
    commands.release()?;
    wait(&[&event])?;
    scene.expect_run(t, "after the replay")
}
make_utest!(
    queue_released,
    requires = [COMMAND_BUFFER],
    known_issue = "that a command buffer should retain its queue can be read as a rule or as advice"
);

/// Takes command buffers with the scene's sample to each stage of their life, and releases them there.
fn use_and_release(t: &Test, scene: &mut Scene) -> Outcome {
    let unfinished = create(&[&scene.queue], &[])?;
    scene.record(record(&unfinished))?;
    unfinished.release()?;
    scene.recorded()?.release()?;
    let commands = scene.recorded()?;
    replay(&commands, &scene.queue)?;
    scene.expect_run(t, "after the replay without an event")?;
    let event = enqueue_with_event(&commands, &[], &[])?;
    commands.release()?;
    finish(&scene.queue)?;
    scene.expect_run(t, "after the replay with an event")?;
    event.release()
}

fn release_scene(Scene { kernel, from, to, queue, .. }: Scene) -> Outcome {
    kernel.map_or(Ok(()), Handle::release)?;
    from.release()?;
    to.release()?;
    queue.release()
}

fn samples_with_objects() -> impl Iterator<Item = Row<Sample>> {
    FUNCTIONS.into_iter().filter(|&Row(_, Sample(_, _, target))| target != Svm)
}

/// Released command buffers leave the memory of their commands alive, and its own last release then destroys it.
///
/// Table: command_buffer/support/samples.rs FUNCTIONS
fn memory_destroyed(t: &Test, Row(_, sample): Row<Sample>) -> Outcome {
    let mut scene = Scene::new(t, sample)?;
    let objects = [&scene.to, &scene.from].into_iter().filter_map(Memory::object);
    let destructors = objects.map(set_memory_destructor_callback).collect::<Result<Vec<_>>>()?;
    use_and_release(t, &mut scene)?;
    for destructor in &destructors {
        t.premise(|| t.check(destructor.record()).title("early destructor calls").each(|i| (i == 0).then_some(0)))?;
    }
    release_scene(scene)?;
    destructors
        .iter()
        .zip(["the target", "the source"])
        .try_for_each(|(called, what)| expect_destroyed(t, what, called))
}
make_utest!(memory_destroyed, requires = [COMMAND_BUFFER], params = samples_with_objects());

/// A context is destroyed once its command buffers and all its other objects have been released.
fn context_destroyed(t: &Test, Row(_, command): Row<Command>) -> Outcome {
    let (context, queue) = other_context(t)?;
    let destructor = set_context_destructor_callback(&context)?;
    let mut scene = Scene::in_context(t, Sample(command, Buffer, Buffer), &context, queue)?;
    scene.kernel = matches!(command, Command::Launch).then(|| own_kernel(t, &context)).transpose()?;
    use_and_release(t, &mut scene)?;
    release_scene(scene)?;
    context.release()?;
    expect_destroyed(t, "the context", &destructor)
}
make_utest!(
    context_destroyed,
    requires = [COMMAND_BUFFER, Need::OpenCl(3, 0)],
    params = [Row("barrier", Command::Barrier), Row("copy", COPY), Row("launch", Command::Launch)]
);
