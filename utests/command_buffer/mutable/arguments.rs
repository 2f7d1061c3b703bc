//! Updates of a launch's arguments and exec info.
//!
//! Spec: OpenCL API, Mutable Commands

use super::config::{Config, update};
use super::{ARGUMENTS, EXEC_INFO, MUTABLE, require_fields, updatable};
use crate::command_buffer::support::MUTABLE_DISPATCH;
use crate::command_buffer::support::arguments::{Arguments, CHANGES, Choice, FIRST, SECOND, Value};
use crate::command_buffer::support::calls::{create, enqueue, finalize, replay};
use crate::command_buffer::support::device::{self, revision_of, skip_unless};
use crate::command_buffer::support::info::expect_state;
use crate::command_buffer::support::memory::Kind;
use crate::command_buffer::support::recording::record;
use crate::command_buffer::support::samples::{Command, Sample};
use crate::command_buffer::support::scene::Scene;
use crate::support::tables::Row;
use cl_utest::sys::*;
use cl_utest::{Handle, Outcome, Result, Revision, Test, make_utest};

/// A finalized command buffer with one launch, and the launch's handle.
fn recorded(arguments: &Arguments) -> Result<(Handle, Handle)> {
    let (commands, mut command) = (create(&[&arguments.queue], MUTABLE)?, Handle::mutable_command());
    arguments.record(record(&commands).with(&updatable(ARGUMENTS)).mutable(&mut command))?;
    finalize(&commands).map(|()| (commands, command))
}

/// An update changes the arguments that it gives and no other, in the command and not in its kernel.
///
/// Kernel: command_buffer.cl combine
/// Table: command_buffer/support/arguments.rs CHANGES
fn update_arguments(t: &Test, Row(_, later): Row<Choice>) -> Outcome {
    require_fields(t, ARGUMENTS)?;
    let arguments = Arguments::new(t)?;
    arguments.set(FIRST)?;
    let (commands, command) = recorded(&arguments)?;
    for (when, old, new) in [("after the update", FIRST, later), ("after the update back", later, FIRST)] {
        update(&commands, [Config::of(&command).arguments(&arguments.changes(old, new))])?;
        for _ in 0..2 {
            replay(&commands, &arguments.queue)?;
            arguments.expect(t, when, &[new])?;
        }
        arguments.launch()?;
        arguments.expect(t, &format!("of the kernel itself {when}"), &[FIRST])?;
    }
    Ok(())
}
make_utest!(update_arguments, requires = [MUTABLE_DISPATCH], params = CHANGES);

/// From revision 0.9.5 on, a launch may be recorded without arguments. Its command buffer is executable once an update
/// has given them all.
///
/// Kernel: command_buffer.cl combine
fn arguments_given_later(t: &Test) -> Outcome {
    skip_unless(revision_of(t, device::MUTABLE)? >= Revision(0, 9, 5), &format!("{} 0.9.5", device::MUTABLE))?;
    require_fields(t, ARGUMENTS)?;
    let arguments = Arguments::new(t)?;
    let (commands, command) = recorded(&arguments)?;
    for some in arguments.changes(FIRST, SECOND).chunks(4) {
        expect_state(t, &commands, CL_COMMAND_BUFFER_STATE_FINALIZED_KHR)?;
        t.expect_error(enqueue(&commands, &[], &[], None), &[CL_INVALID_OPERATION])?;
        update(&commands, [Config::of(&command).arguments(some)])?;
    }
    expect_state(t, &commands, CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR)?;
    replay(&commands, &arguments.queue)?;
    arguments.expect(t, "after the updates", &[SECOND])
}
make_utest!(arguments_given_later, requires = [MUTABLE_DISPATCH]);

/// An update may give a launch other memory, of which the old may then be released. Exec info may go with it.
///
/// Kernel: command_buffer.cl mix_bytes
fn update_source(t: &Test, Row(_, (kind, fields)): Row<(Kind, u64)>) -> Outcome {
    require_fields(t, fields)?;
    let sample = Sample(Command::Launch, kind, kind);
    let (mut scene, mut other) = (Scene::new(t, sample)?, Scene::new(t, sample)?);
    let (commands, mut command) = (create(&[&scene.queue], MUTABLE)?, Handle::mutable_command());
    scene.record(record(&commands).with(&updatable(fields)).mutable(&mut command))?;
    finalize(&commands)?;
    scene.expect_replay(t, &commands, "before the update")?;

    let (config, address) = (Config::of(&command), other.from.address(0));
    let config = match kind {
        Kind::Svm => config.svm_argument(0, address),
        _ => config.arguments(&[(0, Value::Memory(other.from.object()))]),
    };
    update(&commands, [if fields & EXEC_INFO == 0 { config } else { config.svm_pointer(address) }])?;
    std::mem::swap(&mut scene.from, &mut other.from);
    std::mem::swap(&mut scene.expected[0], &mut other.expected[0]);
    other.from.release()?;
    scene.expect_replay(t, &commands, "after the update")
}
make_utest!(
    update_source,
    requires = [MUTABLE_DISPATCH],
    params = [
        Row("buffer", (Kind::Buffer, ARGUMENTS)),
        Row("sub_buffer", (Kind::SubBuffer, ARGUMENTS)),
        Row("svm", (Kind::Svm, ARGUMENTS)),
        Row("svm_with_exec_info", (Kind::Svm, ARGUMENTS | EXEC_INFO)),
    ]
);
