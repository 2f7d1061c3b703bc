//! What a device and a command buffer say about themselves.
//!
//! Kernel: none
//! Spec: OpenCL API, Command-Buffer Queries

use super::support::COMMAND_BUFFER;
use super::support::calls::{create, enqueue, finalize, replay};
use super::support::device::{
    CONTEXT_QUERY, NO_PENDING_STATE, SUPPORTED_PROPERTIES_QUERY, has_revision, queue, require_revision,
    simultaneous_use,
};
use super::support::info::{Subject, expect_state};
use super::support::memory::Kind;
use super::support::recording::record;
use super::support::samples::{COPY, Sample};
use super::support::scene::Scene;
use crate::support::tables::Row;
use cl_utest::api::{Info, UserEvent, finish};
use cl_utest::sys::*;
use cl_utest::{Constant, Outcome, POISON, Result, Test, constant, make_utest};

/// Only before [`NO_PENDING_STATE`].
const CL_COMMAND_BUFFER_STATE_PENDING_KHR: u32 = 2;

/// The queue properties that command buffers require are among those that they support, as is profiling.
///
/// Spec: OpenCL API, Querying Devices
/// Covers: CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR
fn device_queries(t: &Test) -> Outcome {
    let bits = |name| Info::Device(t.device()).value::<u64>(name);
    bits(constant!(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR))?;
    let required = bits(constant!(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR))?;
    t.expect_eq("required properties that no queue has", required & !bits(constant!(CL_DEVICE_QUEUE_PROPERTIES))?, 0)?;
    if has_revision(t, SUPPORTED_PROPERTIES_QUERY)? {
        let supported = bits(constant!(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR))?;
        t.expect_eq("missing supported properties", (required | CL_QUEUE_PROFILING_ENABLE) & !supported, 0)?;
    }
    Ok(())
}
make_utest!(device_queries, requires = [COMMAND_BUFFER], harm = Query);

/// A command buffer gives the queue that it was created with.
fn info_of_queues(t: &Test) -> Outcome {
    let queue = queue(t, 0)?;
    let commands = create(&[&queue], &[])?;
    Subject::Buffer(&commands).expect(t, constant!(CL_COMMAND_BUFFER_NUM_QUEUES_KHR), &[1u32])?;
    Subject::Buffer(&commands).expect_object(t, constant!(CL_COMMAND_BUFFER_QUEUES_KHR), &queue)
}
make_utest!(info_of_queues, requires = [COMMAND_BUFFER], harm = Query);

/// A command buffer gives the context of its queue.
fn info_of_context(t: &Test) -> Outcome {
    require_revision(t, CONTEXT_QUERY)?;
    let queue = queue(t, 0)?;
    Subject::Buffer(&create(&[&queue], &[])?).expect_object(t, constant!(CL_COMMAND_BUFFER_CONTEXT_KHR), t.context())
}
make_utest!(info_of_context, requires = [COMMAND_BUFFER], harm = Query);

type Properties = fn(&Test) -> Result<&'static [u64]>;

const PROPERTIES: [Row<Properties>; 4] = [
    Row("null", |_| Ok(&[])),
    Row("only_the_end", |_| Ok(&[0])),
    Row("no_flags", |_| Ok(&[CL_COMMAND_BUFFER_FLAGS_KHR, 0, 0])),
    Row("simultaneous_use", simultaneous_use),
];

/// A command buffer gives its properties as they were passed; for NULL, none or just the final 0.
///
/// Table: PROPERTIES
fn info_of_properties(t: &Test, Row(_, properties): Row<Properties>) -> Outcome {
    let (queue, properties) = (queue(t, 0)?, properties(t)?);
    let (commands, name) = (create(&[&queue], properties)?, constant!(CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR));
    let gives_the_end = properties.is_empty() && Subject::Buffer(&commands).get::<u8>(name)?.size() > 0;
    Subject::Buffer(&commands).expect(t, name, if gives_the_end { &[0] } else { properties })
}
make_utest!(info_of_properties, requires = [COMMAND_BUFFER], harm = Query, params = PROPERTIES);

/// The reference count starts at 1 and follows each retain and release.
fn reference_count(t: &Test) -> Outcome {
    let queue = queue(t, 0)?;
    let commands = create(&[&queue], &[])?;
    let expect =
        |count: u32| Subject::Buffer(&commands).expect(t, constant!(CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR), &[count]);
    expect(1)?;
    let (second, third) = (commands.retain()?, commands.retain()?);
    expect(3)?;
    second.release()?;
    expect(2)?;
    third.release()?;
    expect(1)
}
make_utest!(reference_count, requires = [COMMAND_BUFFER], harm = Query);

/// A command buffer is recording until it is finalized, and then executable. Before revision 0.9.8 it is pending while
/// a replay is.
///
/// Spec: OpenCL API, Command-Buffer Lifecycle
fn states(t: &Test) -> Outcome {
    let scene = Scene::new(t, Sample(COPY, Kind::Buffer, Kind::Buffer))?;
    let commands = create(&[&scene.queue], &[])?;
    expect_state(t, &commands, CL_COMMAND_BUFFER_STATE_RECORDING_KHR)?;
    scene.record(record(&commands))?;
    expect_state(t, &commands, CL_COMMAND_BUFFER_STATE_RECORDING_KHR)?;
    finalize(&commands)?;
    let executable = CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR;
    expect_state(t, &commands, executable)?;
    replay(&commands, &scene.queue)?;
    expect_state(t, &commands, executable)?;
    let gate = UserEvent::new(t.context())?;
    enqueue(&commands, &[], &[gate.event()], None)?;
    let waiting = if has_revision(t, NO_PENDING_STATE)? { executable } else { CL_COMMAND_BUFFER_STATE_PENDING_KHR };
    expect_state(t, &commands, waiting)?;
    gate.complete()?;
    finish(&scene.queue)?;
    expect_state(t, &commands, executable)
}
make_utest!(states, requires = [COMMAND_BUFFER], harm = Query);

/// A query refuses too little room, and writes only its answer into more than enough.
pub fn expect_sizes(t: &Test, subject: Subject, name: Constant<u32>) -> Outcome {
    let answer = subject.get::<u8>(name)?;
    t.premise(|| t.expect(answer.size() > 0, || "the answer is empty".to_owned()))?;
    let roomy = subject.get_into(name, answer.size() + 8)?;
    t.check(&roomy).title("the bytes after the answer").each(|i| (i >= answer.size()).then_some(POISON))?;
    t.expect_error(subject.get_into(name, answer.size() - 1), &[CL_INVALID_VALUE])
}

/// Each query of a command buffer refuses too little room, and writes only its answer into more than enough.
fn info_size(t: &Test, name: Constant<u32>) -> Outcome {
    if name == constant!(CL_COMMAND_BUFFER_CONTEXT_KHR) {
        require_revision(t, CONTEXT_QUERY)?;
    }
    let queue = queue(t, 0)?;
    expect_sizes(t, Subject::Buffer(&create(&[&queue], &[CL_COMMAND_BUFFER_FLAGS_KHR, 0, 0])?), name)
}
make_utest!(
    info_size,
    requires = [COMMAND_BUFFER],
    harm = Query,
    params = constant!(
        CL_COMMAND_BUFFER_QUEUES_KHR,
        CL_COMMAND_BUFFER_NUM_QUEUES_KHR,
        CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR,
        CL_COMMAND_BUFFER_STATE_KHR,
        CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR,
        CL_COMMAND_BUFFER_CONTEXT_KHR
    )
);
