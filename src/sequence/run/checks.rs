//! Compares what the host sees with the model.

use super::{Shown, Thread};
use crate::api::{self, Info};
use crate::cl::checks::Label;
use crate::cl::trace;
use crate::model::trace::{Action, Expectation, HostAction};
use crate::sequence::model::{Answer, Kind, Progress, Reading, Subject, Value};
use crate::sequence::step::Name;
use crate::{Callback, Data, Handle, NULL, Outcome, POISON, Result, Test, Want, constant};
use opencl_sys::*;
use std::time::Duration;

/// Gives a faulty driver time to start a command that has to wait. No right driver depends on it.
const PAUSE: Duration = Duration::from_millis(1);

/// Waits for a callback that is due, which has to come once and with this status.
pub fn expect_called(t: &Test, title: &str, callback: &Callback, status: i32) -> Outcome {
    t.check(callback.wait_while_busy()).title(title).each(|field| [Some(1), Some(status), None][field])
}

impl Thread<'_, '_> {
    pub(super) fn expect_reading(&self, Reading { name, bytes, .. }: &Reading) -> Outcome {
        let Shown { data, offsets } = &self.shown[name];
        let is_map = self.model.mapping(*name).is_some();
        let mut expected = vec![(!is_map).then_some(POISON); data.size()];
        offsets.iter().zip(bytes).for_each(|(&offset, &byte)| expected[offset] = byte);
        if expected.iter().all(Option::is_none) {
            return Ok(());
        }
        self.t
            .check(data)
            .title(if is_map { "the mapped bytes" } else { "the bytes read" })
            .each(|index| expected[index])
    }

    pub(super) fn expect_event(&self, event: &Handle) -> Outcome {
        let missing =
            || (Action::Mismatch(None, vec![Expectation::NotNull(event.id)]), "a command gave no event".into());
        self.t.rule(Label::Title("the command's event"), !event.raw().is_null(), missing)
    }

    pub(super) fn expect_progress(&self, name: Name) -> Outcome {
        let event = self.handle(name);
        let (title, lowest, highest) = match self.model.progress(name).expect("the model has accepted the step") {
            Progress::Unset => ("the status of an unset user event", CL_SUBMITTED, CL_SUBMITTED),
            Progress::UnderWay => ("the status of a command", CL_COMPLETE, CL_QUEUED),
            Progress::Complete => ("the status after a wait", CL_COMPLETE, CL_COMPLETE),
            Progress::Held => {
                trace::record(|| Action::Host(HostAction::Sleep(PAUSE)));
                std::thread::sleep(PAUSE);
                ("the status behind an unset user event", CL_SUBMITTED, CL_QUEUED)
            }
            Progress::Terminated => {
                api::poll(&[event]);
                ("the status behind a failed event", i32::MIN, -1)
            }
        };
        let mut status = Data::<u8>::poisoned(size_of::<i32>());
        Info::Event(event).ask(constant!(CL_EVENT_COMMAND_EXECUTION_STATUS), status.size(), Some(&mut status), None)?;
        let bits = |status: i32| u64::from(status as u32);
        self.t.check(&status).title(title).each_as(crate::Type::Int, |_| Want::Between(bits(lowest), bits(highest)))
    }

    /// Once every command has finished and every object is released.
    pub(super) fn expect_callbacks(&self) -> Outcome {
        self.callbacks.iter().try_for_each(|(object, status, callback)| {
            let is_of_event = matches!(self.model.kind(*object), Kind::Event(_));
            expect_called(
                self.t,
                if is_of_event { "an event's callback" } else { "a destructor callback" },
                callback,
                *status,
            )
        })
    }

    /// Of an object that the application is about to release.
    pub(super) fn expect_not_deleted(&self, name: Name) -> Outcome {
        let is_memory = matches!(self.model.kind(name), Kind::Memory(_));
        self.callbacks.iter().filter(|(object, ..)| is_memory && *object == name).try_for_each(|(_, _, callback)| {
            self.t.check(callback.record()).title("a destructor callback before the release").each(|_| 0)
        })
    }

    pub(super) fn expect_answer(&self, object: Name, name: u32, index: usize) -> Outcome {
        let Answer { subject, name, value, .. } =
            self.model.answer(object, name, index).expect("the model has accepted it");
        let (t, object, home) = (self.t, self.handle(object), self.surroundings);
        let info = match subject {
            Subject::Context => Info::Context(home.context()),
            Subject::Queue => Info::Queue(object),
            Subject::Memory => Info::Memory(object),
            Subject::Image => Info::Image(object),
            Subject::Sampler => Info::Sampler(object),
            Subject::Event => Info::Event(object),
            Subject::Profiling => Info::Profiling(object),
            Subject::Program => Info::Program(object),
            Subject::Build => Info::Build(object, home.device(false)),
            Subject::Kernel => Info::Kernel(object),
            Subject::Argument => Info::Argument(object, index as u32),
        };
        match value {
            Value::Uint(expected) => t.expect_info(info, name, expected),
            Value::Ulong(expected) => t.expect_info(info, name, expected),
            Value::Size(expected) => t.expect_info(info, name, expected),
            Value::Bits { bits, mask } => t.expect_eq(name.1, info.value::<u64>(name)? & mask, bits & mask),
            Value::Text(expected) => t.expect_info_text(info, name, expected),
            Value::Options(options) => t.expect_info_text(info, name, &self.options_text(options)),
            Value::Object(Some(expected)) => t.expect_info_address(info, name, self.handle(expected)),
            Value::Object(None) => t.expect_info_address(info, name, NULL),
            Value::Context => t.expect_info_address(info, name, home.context()),
            Value::DeviceCount => t.expect_info(info, name, home.devices().len() as u32),
            Value::Device { is_last } => t.expect_info_address(info, name, home.device(is_last)),
            Value::Ascending => self.expect_ascending_times(info),
            Value::Any => info.get::<u8>(name).map(drop),
        }
    }

    fn expect_ascending_times(&self, info: Info) -> Outcome {
        let names = constant!(
            CL_PROFILING_COMMAND_QUEUED,
            CL_PROFILING_COMMAND_SUBMIT,
            CL_PROFILING_COMMAND_START,
            CL_PROFILING_COMMAND_END
        );
        let times = names.iter().map(|&name| info.get::<u64>(name)).collect::<Result<Vec<_>>>()?;
        self.t.expect_eq(
            "the sizes of profiling times",
            times.iter().all(|time| time.size() == size_of::<u64>()),
            true,
        )?;
        times
            .array_windows()
            .try_for_each(|[a, b]| self.t.expect_at_most("the order of profiling times", (a, 0), (b, 0)))
    }
}
